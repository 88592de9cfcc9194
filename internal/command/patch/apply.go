package patch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/mapmutcheck/mapmutcheck/internal/command/atomicfile"
)

// Apply writes the files of p. If one fails, it restores those before it.
func (p Patch) Apply() error {
	for i, c := range p.Changes {
		if err := replace(c.File, c.Old, c.New); err != nil {
			return errors.Join(err, Patch{Changes: p.Changes[:i]}.Undo())
		}
	}
	return nil
}

// Undo restores the files that Apply wrote, except any edited since.
func (p Patch) Undo() error {
	var errs []error
	for _, c := range p.Changes {
		errs = append(errs, replace(c.File, c.New, c.Old))
	}
	return errors.Join(errs...)
}

func replace(file string, from, to []byte) error {
	current, err := os.ReadFile(file)
	switch {
	case err != nil:
		return err
	case bytes.Equal(current, to):
		return nil // already written under another name, through a link
	case !bytes.Equal(current, from):
		return fmt.Errorf("%s: %w", file, errChanged)
	}
	return atomicfile.Write(file, to)
}

// Diff returns c as a unified diff for git apply or patch -p1, calling the file
// by the given name, which has forward slashes.
func (c Change) Diff(name string) []byte {
	if strings.Contains(name, " ") {
		name += "\t" // tells patch where the name ends
	}
	_, unified, _ := bytes.Cut(diff.Diff("a/"+name, c.Old, "b/"+name, c.New), lf) // drop the "diff a b" line
	return unified
}
