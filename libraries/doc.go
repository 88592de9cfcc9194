// Package libraries checks what mapmutcheck takes on trust about libraries against
// the libraries themselves.
//
// Each exported method of a probe type uses one library on a map. The test runs it
// under many orders, and expects -strict to report it exactly if its outcome varies.
// So a probe has no label that could be wrong, and a new row needs only a new method.
package libraries

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Probes has the probes whose outcome is their result.
type Probes struct{}

// A Table is what every probe is given: a=1, b=2, c=1 and d=3.
type Table = map[string]int

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func line(key string) string { return strings.ToUpper(key) + "\n" }
