// Package toolchain tells whether this binary can read what a go command builds.
package toolchain

import (
	"fmt"
	"go/version"
	"runtime"
	"strings"
)

// Check refuses a toolchain whose standard library is written in a
// newer language than the type checker in this binary knows.
func Check(inUse string) error { return check(inUse, runtime.Version()) }

func check(inUse, builtWith string) error {
	need, have := Language(inUse), Language(builtWith)
	if need == "" || have == "" || version.Compare(need, have) <= 0 {
		return nil
	}
	return fmt.Errorf("this code is built with %s, but mapmutcheck was built with %s and cannot read it; install mapmutcheck again with %s or later",
		inUse, builtWith, need)
}

// Language finds "go1.26" in "go1.26.8 X:exp" or "devel go1.26-abcdef date".
func Language(toolchain string) string {
	for word := range strings.FieldsSeq(toolchain) {
		if lang := version.Lang(word); lang != "" {
			return lang
		}
	}
	return ""
}

// AtLeast reports whether a toolchain is of the given release or a later one.
func AtLeast(toolchain, release string) bool {
	return version.Compare(Language(toolchain), release) >= 0
}
