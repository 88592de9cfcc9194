package load

import (
	"fmt"
	"go/build"
	"path/filepath"
)

// A Target is what some of the arguments mean to the go command.
type Target struct {
	Dir      string   // where to run it
	GOWORK   string   // the value to give it, or empty to leave that alone
	Patterns []string // a file stands for its package
	Err      error    // if not nil, Patterns is an argument that means nothing
}

// Targets sorts arguments by module as [Load] does, for a caller that runs the go
// command itself. It also returns notes on the arguments that were passed over.
func Targets(dir string, args []string) (targets []Target, notes []string) {
	p := &plan{cfg: Config{Dir: dir}}
	for _, arg := range args {
		if err := p.add(arg); err != nil {
			targets = append(targets, Target{Patterns: []string{arg}, Err: err})
		}
	}
	here := findRoot(dir)
	for _, q := range p.queries {
		t := Target{Dir: q.root.dir, GOWORK: q.root.gowork, Patterns: q.patterns}
		if q.loose {
			t.Err = fmt.Errorf("%s is in no module", q.root.dir)
		} else if q.root == here {
			// The go command's messages give positions from the folder that it runs in.
			t.Dir = dir
			for i, pattern := range t.Patterns {
				if build.IsLocalImport(pattern) {
					t.Patterns[i] = root{dir: dir}.pattern(filepath.Join(q.root.dir, pattern))
				}
			}
		}
		targets = append(targets, t)
	}
	return targets, p.notes
}
