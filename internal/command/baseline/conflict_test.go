package baseline

import (
	"bytes"
	"os/exec"
	"slices"
	"testing"
)

func TestConflictKeepsEntriesOfBothSides(t *testing.T) {
	// Each letter is the package of one entry.
	for _, test := range []struct{ base, ours, theirs, want string }{
		{"az", "abz", "acz", "abcz"},
		{"a", "ab", "acc", "abcc"},
		{"", "a", "b", "ab"},
		{"ab", "a", "ac", "ac"},
		{"amz", "bmx", "cmy", "bcmxy"},
	} {
		for _, style := range []string{"--no-diff3", "--diff3"} {
			for _, newline := range []string{"\n", "\r\n"} {
				save := func(packages string) string {
					b := New(nil)
					for _, name := range packages {
						b.Findings = append(b.Findings, Entry{Package: string(name), File: "x.go", Check: "orderleak", Source: "range m[a,]"})
					}
					return writeTemp(t, string(bytes.ReplaceAll(b.encode(), []byte("\n"), []byte(newline))))
				}
				file := save(test.ours)
				out, err := exec.CommandContext(t.Context(), "git", "merge-file", style, file, save(test.base), save(test.theirs)).CombinedOutput()
				if err == nil || len(out) > 0 {
					t.Fatalf("%v: want a conflict from git, got %v %s", test, err, out)
				}
				b, err := ReadToRenew(file)
				if err != nil {
					t.Fatalf("%v %s %q: %v", test, style, newline, err)
				}
				var got []byte
				for _, e := range b.Findings {
					got = append(got, e.Package...)
				}
				if slices.Sort(got); string(got) != test.want {
					t.Errorf("%v %s %q: got the entries %s", test, style, newline, got)
				}
			}
		}
	}
}
