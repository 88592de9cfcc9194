package toolchain

import "testing"

func TestCheck(t *testing.T) {
	for _, test := range []struct {
		inUse, builtWith string
		ok               bool
	}{
		{"go1.26.8", "go1.26.0", true},
		{"go1.21.0", "go1.26.0", true},
		{"go1.27rc1", "go1.26.8", false},
		{"go1.27.3 X:jsonv2", "go1.26.8-X:jsonv2", false},
		{"devel go1.27-abcdef Mon Jan 5", "go1.26.8", false},
		{"gccgo", "go1.26.8", true},
	} {
		if err := check(test.inUse, test.builtWith); (err == nil) != test.ok {
			t.Errorf("check(%q, %q) = %v", test.inUse, test.builtWith, err)
		}
	}
}
