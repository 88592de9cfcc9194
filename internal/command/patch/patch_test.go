package patch

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return string(content)
}

// replacing returns a finding whose fix replaces the first occurrence of each
// old text with the new text after it. An old text that ends in | is kept, and
// the new one inserted behind it.
func replacing(t *testing.T, file string, oldNew ...string) unit.Finding {
	t.Helper()
	content := read(t, file)
	f := unit.Finding{File: file, Fix: new(unit.Fix)}
	for i := 0; i < len(oldNew); i += 2 {
		old, insert := strings.CutSuffix(oldNew[i], "|")
		start := strings.Index(content, old)
		end := start + len(old)
		if insert {
			start = end
		}
		f.Fix.Edits = append(f.Fix.Edits, unit.Edit{File: file, Digest: unit.Digest([]byte(content)), Start: start, End: end, New: oldNew[i+1]})
	}
	return f
}

// apply returns the reasons for the fixes that were not applied.
func apply(guard Guard, findings ...unit.Finding) error {
	patches, refusals := Plan(findings, guard, nil)
	var errs []error
	for _, refusal := range refusals {
		errs = append(errs, refusal.Reason)
	}
	for _, patch := range patches {
		errs = append(errs, patch.Apply())
	}
	return errors.Join(errs...)
}

const small = "package p\n\nvar a = 1\n"

func TestMerge(t *testing.T) {
	file := write(t, filepath.Join(t.TempDir(), "p.go"), "package p\n\nimport (\n\t\"os\"\n)\n\nvar a, b, c, d = 1, 2, 3, 4\n")
	err := apply(Guard{},
		replacing(t, file, "(|", "\n\"slices\"", "1", "one"),
		replacing(t, file, "(|", "\n\"maps\"", "2", "two"),
		replacing(t, file, "(|", "\n\"slices\"", "3", "three"),
		replacing(t, file, "(|", "\n\"unused\"", "3, 4", "overlap, overlap"),
	)
	if !errors.Is(err, errOverlap) {
		t.Errorf("got error %v, want an overlap", err)
	}
	want := "package p\n\nimport (\n\t\"maps\"\n\t\"os\"\n\t\"slices\"\n)\n\nvar a, b, c, d = one, two, three, 4\n"
	if got := read(t, file); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestKeepsStyle(t *testing.T) {
	const (
		before = "package p\n\n// f is é.\nfunc f() {\n\told(`a\nb`) // kept\n}\n"
		after  = "package p\n\n// f is é.\nfunc f() {\n\tif ok {\n\t\tfirst()\n\t}\n\tsecond(`a\nb`) // kept\n}\n"
	)
	toCRLF := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	for name, restyle := range map[string]func(string) string{
		"plain":            func(s string) string { return s },
		"CRLF":             toCRLF,
		"no final newline": strings.TrimSpace,
		"BOM":              func(s string) string { return "\uFEFF" + s },
		"BOM and CRLF":     func(s string) string { return "\uFEFF" + toCRLF(s) },
	} {
		file := write(t, filepath.Join(t.TempDir(), "p.go"), restyle(before))
		must(t, apply(Guard{}, replacing(t, file, "old", "if ok {\nfirst()\r\n}\nsecond")))
		if got, want := read(t, file), restyle(after); got != want {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, want)
		}
	}
}

func TestUnformattedFileGetsOnlyItsEdits(t *testing.T) {
	for name, before := range map[string]string{
		"spaces":          small + "var   x=2\n",
		"mixed line ends": "\uFEFF// first\r\n" + small,
	} {
		file := write(t, filepath.Join(t.TempDir(), "p.go"), before)
		must(t, apply(Guard{}, replacing(t, file, "1", "one")))
		if got, want := read(t, file), strings.Replace(before, "1", "one", 1); got != want {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, want)
		}
	}
}

func TestKeepsModeAndLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs modes and symbolic links")
	}
	target := write(t, filepath.Join(t.TempDir(), "real.go"), small)
	must(t, os.Chmod(target, 0o775))
	link := filepath.Join(t.TempDir(), "link.go")
	must(t, os.Symlink(target, link))

	must(t, apply(Guard{}, replacing(t, link, "1", "2"), replacing(t, target, "1", "2")))
	_, err := os.Readlink(link)
	must(t, err)
	info, err := os.Stat(target)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(target))
	must(t, err)
	if got := read(t, target); !strings.Contains(got, "a = 2") || info.Mode() != 0o775 || len(entries) != 1 {
		t.Errorf("content %q, mode %v, folder %v", got, info.Mode(), entries)
	}
}

func TestLeavesAlone(t *testing.T) {
	dir := t.TempDir()
	guard := Guard{Dir: dir, ModuleCaches: []string{filepath.Join(dir, "mod")}, GoRoots: []string{filepath.Join(dir, "go")}}
	write(t, filepath.Join(dir, "vendor", "modules.txt"), "")
	for _, test := range []struct {
		file, replacement, want string
		link                    bool
	}{
		{file: "mod/m/p.go", replacement: "2", want: "module cache"},
		{file: "mod/m/linked.go", replacement: "2", want: "module cache", link: true},
		{file: "go/src/p.go", replacement: "2", want: "Go installation"},
		{file: "vendor/v/p.go", replacement: "2", want: "vendored"},
		{file: "vendor/v/linked.go", replacement: "2", want: "vendored", link: true},
		{file: "own/p.go", replacement: "(", want: "would not parse"},
	} {
		file := write(t, filepath.Join(dir, test.file), small)
		if test.link {
			link := filepath.Join(t.TempDir(), "link.go")
			if os.Symlink(file, link) != nil {
				continue // Windows needs a privilege for it
			}
			file = link
		}
		err := apply(guard, replacing(t, file, "1", test.replacement))
		if err == nil || !strings.Contains(err.Error(), test.want) || read(t, file) != small {
			t.Errorf("%s: error %v, content %q", test.file, err, read(t, file))
		}
	}
}

func TestChangedFile(t *testing.T) {
	const edited = "package p\n\nvar b = 1\n" // the same size
	file := write(t, filepath.Join(t.TempDir(), "p.go"), small)
	finding := replacing(t, file, "1", "2")
	patches, _ := Plan([]unit.Finding{finding}, Guard{}, nil)
	write(t, file, edited)
	for when, err := range map[string]error{"before planning": apply(Guard{}, finding), "after planning": patches[0].Apply()} {
		if !errors.Is(err, errChanged) || read(t, file) != edited {
			t.Errorf("changed %s: error %v, content %q", when, err, read(t, file))
		}
	}
}

func TestFixOfTwoFilesIsAllOrNothing(t *testing.T) {
	dir := t.TempDir()
	first, second := write(t, filepath.Join(dir, "a.go"), small), write(t, filepath.Join(dir, "b.go"), small)
	must(t, os.Chmod(second, 0o400))
	finding := replacing(t, first, "1", "2")
	finding.Fix.Edits = append(finding.Fix.Edits, replacing(t, second, "1", "2").Fix.Edits...)

	err := apply(Guard{}, finding)
	if err == nil || !strings.Contains(err.Error(), "read-only") || read(t, first) != small || read(t, second) != small {
		t.Errorf("error %v, contents %q and %q", err, read(t, first), read(t, second))
	}
}
