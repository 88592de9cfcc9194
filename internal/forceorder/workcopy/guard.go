package workcopy

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
)

// Guard calls run, and returns an error if the user's own files change meanwhile. Some
// systems cannot confine a command, and Landlock lets it set any file's mode and time.
// What is watched may change, and so may git's files, which other worktrees share.
func (p *Process) Guard(run func() error) error {
	before, err := p.scanOriginals()
	if err != nil {
		return err
	}
	if err := run(); err != nil {
		return err
	}
	after, err := p.scanOriginals()
	touched := touchedFiles(before, after)
	if err != nil || len(touched) == 0 {
		return err
	}
	name, others := touched[0], ""
	if len(touched) > 1 {
		others = fmt.Sprintf(", and %d more changed too", len(touched)-1)
	}
	return fmt.Errorf("stopped, since %s itself, and not its copy, %s while the command ran%s", name, describeChange(before[name], after[name]), others)
}

func describeChange(before, after stamp) string {
	switch {
	case !before.exists:
		return "was created"
	case !after.exists:
		return "was removed"
	case before.mode != after.mode:
		return fmt.Sprintf("went from %v to %v", before.mode, after.mode)
	}
	return "was changed"
}

func (p *Process) scanOriginals() (map[string]stamp, error) {
	mayChange := slices.Clone(p.Copy.leaveOut)
	for _, root := range p.Watch.roots {
		mayChange = append(mayChange, root, paths.Real(root))
	}
	skip := func(name string) bool { return slices.Contains(mayChange, name) || p.Copy.isGits(name) }
	all := make(map[string]stamp)
	for _, root := range p.Copy.trees {
		stamps, err := scan(root, skip)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, stamps)
	}
	return all, nil
}
