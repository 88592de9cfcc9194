package blame

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// A Control gives plans to processes, one at a time, and reads what their loops did.
type Control struct {
	TempDir string
	// Own holds the folders of the user's code, as [ordered.Plan] does.
	Own []string
	// InDependency reports whether a loop is outside that code.
	InDependency func(loop string) bool
	// Progress is told what is being done.
	Progress func(doing string)

	started      bool // a traced process had loops under control
	unrepeatable map[string]bool
}

// under calls run with the environment entry that imposes a plan. If traced, it
// returns what the loops did.
func (c *Control) under(plan ordered.Plan, traced bool, run func(env string) error) ([]ordered.Visit, error) {
	plan.Own = c.Own
	if traced {
		plan.Trace = filepath.Join(c.TempDir, "trace")
		if err := os.WriteFile(plan.Trace, nil, 0o666); err != nil {
			return nil, err
		}
	}
	encoded, err := json.Marshal(plan)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(c.TempDir, "plan")
	if err := os.WriteFile(file, encoded, 0o666); err != nil {
		return nil, err
	}
	if err := run(ordered.PlanEnv + "=" + file); err != nil || !traced {
		return nil, err
	}

	trace, err := os.ReadFile(plan.Trace)
	var visits []ordered.Visit
	for line := range bytes.Lines(trace) {
		var visit ordered.Visit
		if json.Unmarshal(line, &visit) != nil {
			continue // the process died while writing it
		}
		if c.started = true; visit.Loop != "" {
			visits = append(visits, visit)
		}
		if visit.Unrepeatable {
			if c.unrepeatable == nil {
				c.unrepeatable = make(map[string]bool)
			}
			c.unrepeatable[visit.Loop] = true
		}
	}
	return visits, err
}

// unrepeatableLoops returns the loops that met keys which differ only in an address.
// Dependencies have many, which are of interest only if something is left unexplained.
func (c *Control) unrepeatableLoops(unexplained bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.unrepeatable)), func(loop string) bool {
		return c.InDependency(loop) && !unexplained
	})
}
