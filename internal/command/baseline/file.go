// Package baseline records the findings that a project has accepted for now, so
// that only new ones are reported.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mapmutcheck/mapmutcheck/internal/command/atomicfile"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// version is that of the file format. It changes when an older mapmutcheck
// would misread a file; new fields that it can ignore do not change it.
const version = 1

// A Baseline is a list of accepted findings.
type Baseline struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// An Entry accepts one finding. It has no line number, so it survives edits
// around the finding, and no message, so it survives a change of wording.
type Entry struct {
	Package  string `json:"package"`
	File     string `json:"file"` // without its folder
	Function string `json:"function,omitempty"`
	Check    string `json:"check"`
	Source   string `json:"source"`
	Review   bool   `json:"review,omitempty"` // reported only under -review or -strict
	Strict   bool   `json:"strict,omitempty"` // reported only under -strict
}

// EntryFor returns the entry that accepts f.
func EntryFor(f unit.Finding) Entry {
	e := entryAt(f.Anchor())
	e.Review, e.Strict = f.Level == finding.Review, f.Level == finding.Strict
	return e
}

func (e Entry) level() finding.Level {
	return finding.LevelFlags{Review: e.Review, Strict: e.Strict}.Level()
}

func entryAt(a unit.Anchor) Entry {
	return Entry{Package: a.Package, File: filepath.Base(a.File), Function: a.Function, Check: a.Check, Source: a.Source}
}

// New returns the baseline that accepts exactly the given findings.
func New(findings []unit.Finding) Baseline {
	b := Baseline{Version: version, Findings: []Entry{}}
	for _, f := range findings {
		b.Findings = append(b.Findings, EntryFor(f))
	}
	b.sort()
	return b
}

func (b Baseline) sort() {
	slices.SortStableFunc(b.Findings, func(x, y Entry) int {
		return cmp.Or(
			cmp.Compare(x.Package, y.Package),
			cmp.Compare(x.File, y.File),
			cmp.Compare(x.Function, y.Function),
			cmp.Compare(x.Check, y.Check),
			cmp.Compare(x.Source, y.Source),
		)
	})
}

// Read reads a baseline file.
func Read(file string) (Baseline, error) {
	data, err := readText(file)
	if errors.Is(err, fs.ErrNotExist) {
		return Baseline{}, fmt.Errorf("baseline %s does not exist; -write-baseline creates it", file)
	} else if err != nil {
		return Baseline{}, fmt.Errorf("baseline: %w", err)
	}
	b, err := parse(data)
	if err != nil {
		return Baseline{}, fmt.Errorf("baseline %s: %w", file, err)
	}
	return b, nil
}

// readText returns a file as UTF-8, however an editor or a shell has saved it.
func readText(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

func parse(data []byte) (Baseline, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return Baseline{}, errors.New("the file is empty; -write-baseline fills it")
	}
	// A later version may have another shape, so its number comes first.
	var header struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return Baseline{}, locate(data, err)
	}
	switch {
	case header.Version < 1:
		return Baseline{}, errors.New(`"version" is missing or not positive, so this is not a mapmutcheck baseline`)
	case header.Version > version:
		return Baseline{}, fmt.Errorf("format version %d needs a newer mapmutcheck; this one reads version %d", header.Version, version)
	}
	var b Baseline
	if err := json.Unmarshal(data, &b); err != nil {
		return Baseline{}, locate(data, err)
	}
	if b.Findings == nil {
		return Baseline{}, errors.New(`the list "findings" is missing`)
	}
	for i, e := range b.Findings {
		if e.Package == "" || e.File == "" || e.Check == "" {
			return Baseline{}, fmt.Errorf(`finding %d needs "package", "file" and "check"`, i+1)
		}
	}
	return b, nil
}

// locate puts a JSON error in the terms of the file.
func locate(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:max(offset-1, 0)], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if hasConflictMarker(data) {
			return fmt.Errorf("line %d: unresolved merge conflict", line(syntax.Offset))
		}
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: unexpected %s for %s", line(mismatch.Offset), mismatch.Value, cmp.Or(mismatch.Field, "the whole file"))
	}
	return err
}

// ReadToRenew reads a file that is about to be replaced. It returns an error if that
// would lose something, as it would in: mapmutcheck -write-baseline main.go
func ReadToRenew(file string) (Baseline, error) {
	data, err := readText(file)
	if errors.Is(err, fs.ErrNotExist) {
		if info, err := os.Stat(filepath.Dir(file)); err != nil || !info.IsDir() {
			return Baseline{}, fmt.Errorf("cannot write baseline %s: no such folder", file)
		}
		return Baseline{}, nil
	} else if err != nil {
		return Baseline{}, fmt.Errorf("baseline: %w", err)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return Baseline{}, nil
	}
	read := parse
	if hasConflictMarker(data) {
		read = parseConflicted
	}
	b, err := read(data)
	if err != nil {
		return b, fmt.Errorf("%s exists and is not a baseline that can be read (%w); repair it, remove it or choose another name", file, err)
	}
	return b, nil
}

// Write replaces file with b.
func (b Baseline) Write(file string) error {
	return atomicfile.Write(file, b.encode())
}

func (b Baseline) encode() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // keep && and < readable
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(b) // strings and numbers into a buffer cannot fail
	return out.Bytes()
}
