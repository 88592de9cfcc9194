package blame

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// Replay runs the tests once under a plan.
func (s *Suite) Replay(ctx context.Context, plan ordered.Plan) (*gotest.Run, error) {
	run, _, err := s.run(ctx, s.Binary, s.Flags, plan, false)
	return run, err
}

// run starts one process. If traced, it also returns what the loops did.
func (s *Suite) run(ctx context.Context, binary *gotest.Binary, flags *gotest.Flags, plan ordered.Plan, traced bool) (*gotest.Run, []ordered.Visit, error) {
	if traced {
		plan.Trace = filepath.Join(s.TempDir, "trace")
		if err := os.WriteFile(plan.Trace, nil, 0o666); err != nil {
			return nil, nil, err
		}
	}
	encoded, err := json.Marshal(plan)
	if err != nil {
		return nil, nil, err
	}
	run, err := binary.Run(ctx, flags, ordered.PlanEnv+"="+string(encoded))
	if err != nil || !traced {
		return run, nil, err
	}
	trace, err := os.ReadFile(plan.Trace)
	var visits []ordered.Visit
	for line := range bytes.Lines(trace) {
		var visit ordered.Visit
		if json.Unmarshal(line, &visit) != nil {
			continue // the process died while writing it
		}
		visits = append(visits, visit)
		if visit.Unrepeatable {
			s.unrepeatable[visit.Loop] = true
		}
	}
	return run, visits, err
}

// A round is the outcome of every test under one order.
type round struct {
	order    ordered.Order
	status   map[string]gotest.Status // Passed or Failed
	failures []string                 // the tests that failed other than through a subtest
	outputs  map[string]string        // of the tests that failed
	crashed  map[string]bool          // the top-level tests that ended a process
	hung     map[string]bool          // those that did so by timing out
	visits   []ordered.Visit
}

func newRound(order ordered.Order) *round {
	return &round{
		order:   order,
		status:  make(map[string]gotest.Status),
		outputs: make(map[string]string),
		crashed: make(map[string]bool),
		hung:    make(map[string]bool),
	}
}

// quickRound is for when every test has been seen to pass, so that only a failure
// is news. It returns nil if there is none.
func (s *Suite) quickRound(ctx context.Context, order ordered.Order) (*round, error) {
	run, _, err := s.run(ctx, s.Binary.Quiet(), s.Flags, ordered.Plan{Order: order}, false)
	if err != nil || run.OK {
		return nil, err
	}
	s.hung = s.hung || run.TimedOut
	r, err := s.round(ctx, s.Binary, order, false)
	if err != nil {
		return nil, err
	}
	// A failure that did not happen again must not be forgotten for that.
	if len(r.failures) == 0 {
		r.add(run)
	}
	for _, test := range run.Leaves(gotest.Failed) {
		if r.status[test] != gotest.Failed {
			r.fail(test, run)
		}
	}
	return r, nil
}

// round runs all the tests. When one brings the process down, the rest go on in
// another.
func (s *Suite) round(ctx context.Context, binary *gotest.Binary, order ordered.Order, traced bool) (*round, error) {
	r := newRound(order)
	runOnce := func(flags *gotest.Flags) (*gotest.Run, error) {
		if s.hung && s.calm > 0 {
			flags = hangLimit(flags, s.calm)
		}
		run, visits, err := s.run(ctx, binary, flags, ordered.Plan{Order: order, Brief: true}, traced)
		if err != nil {
			return nil, err
		}
		r.visits = append(r.visits, visits...)
		s.hung = s.hung || run.TimedOut
		return run, nil
	}

	for flags, done := s.Flags, 0; ; flags = s.Flags.Without(r.topLevelTests()) {
		run, err := runOnce(flags)
		if err != nil {
			return nil, err
		}
		if done == 0 && run.Finished && !run.TimedOut {
			s.calm = max(s.calm, run.Elapsed)
		}
		// If several were running when the process died, each gets one to itself.
		running := r.add(run)
		for _, test := range running {
			alone, err := runOnce(s.Flags.Only(test))
			if err != nil {
				return nil, err
			}
			r.add(alone)
		}
		if len(running) > 0 && !slices.ContainsFunc(running, func(test string) bool { return r.crashed[test] }) {
			r.fail("", run)
		}
		before := done
		if done = len(r.topLevelTests()); run.OK || run.Finished || done == before {
			return r, nil
		}
	}
}

// add records what a process did. If it died while several top-level tests were
// running, and so which is to blame is not known, add returns them.
func (r *round) add(run *gotest.Run) (running []string) {
	for _, test := range run.Tests {
		if run.Status(test) == gotest.Passed {
			r.status[test] = max(r.status[test], gotest.Passed)
		}
	}
	failed := run.Leaves(gotest.Failed)
	for _, test := range failed {
		r.fail(test, run)
	}
	if run.OK {
		r.status[""] = max(r.status[""], gotest.Passed)
		return nil
	}
	if culprit := run.Panicker(); culprit != "" {
		r.crashed[culprit] = true
		return nil
	}

	interrupted := run.Leaves(gotest.Interrupted)
	if len(interrupted) == 0 {
		if len(failed) == 0 {
			r.fail("", run)
			r.hung[""] = run.TimedOut
		}
		return nil
	}
	culprit := interrupted[0]
	for _, test := range interrupted {
		for culprit != "" && !within(test, culprit) {
			culprit = gotest.Parent(culprit)
		}
		running = append(running, gotest.TopLevel(test))
	}
	if culprit == "" {
		slices.Sort(running)
		return slices.Compact(running)
	}
	r.fail(culprit, run)
	r.crashed[gotest.TopLevel(culprit)], r.hung[gotest.TopLevel(culprit)] = true, run.TimedOut
	return nil
}

// within reports whether test is ancestor or one of its subtests.
func within(test, ancestor string) bool {
	for len(test) > len(ancestor) {
		test = gotest.Parent(test)
	}
	return test == ancestor
}

func (r *round) fail(test string, run *gotest.Run) {
	r.failures = append(r.failures, test)
	for {
		r.status[test], r.outputs[test] = gotest.Failed, run.Output(test)
		if test = gotest.Parent(test); test == "" {
			return
		}
	}
}

func (r *round) topLevelTests() []string {
	tests := slices.Sorted(maps.Keys(r.status))
	return slices.DeleteFunc(tests, func(test string) bool { return test == "" || gotest.Parent(test) != "" })
}

type rounds []*round

// ordersWith returns the orders under which a test had the status, with those
// last that depend on what has run before.
func (rs rounds) ordersWith(test string, status gotest.Status) []ordered.Order {
	var orders []ordered.Order
	for _, r := range rs {
		if r.status[test] == status {
			orders = append(orders, r.order)
		}
	}
	slices.SortStableFunc(orders, func(a, b ordered.Order) int { return cmp.Compare(a.Kind, b.Kind) })
	return orders
}

func (rs rounds) everPassed(test string) bool  { return len(rs.ordersWith(test, gotest.Passed)) > 0 }
func (rs rounds) neverPassed(test string) bool { return !rs.everPassed(test) }

// suspects returns the tests that failed, in a fixed order. A subtest that exists
// only under the orders where it fails is replaced by a parent that can pass.
func (rs rounds) suspects() []string {
	var tests []string
	for _, r := range rs {
		for _, test := range r.failures {
			suspect := test
			for suspect != "" && rs.neverPassed(suspect) {
				suspect = gotest.Parent(suspect)
			}
			tests = append(tests, cmp.Or(suspect, test))
		}
	}
	slices.Sort(tests)
	return slices.Compact(tests)
}

// output returns what the test printed the first time that it failed.
func (rs rounds) output(test string) string {
	for _, r := range rs {
		if r.status[test] == gotest.Failed {
			return r.outputs[test]
		}
	}
	return ""
}

func (rs rounds) crashed() []string {
	all := make(map[string]bool)
	for _, r := range rs {
		maps.Copy(all, r.crashed)
	}
	return slices.Sorted(maps.Keys(all))
}

func (rs rounds) countTests() int {
	all := make(map[string]gotest.Status)
	for _, r := range rs {
		maps.Copy(all, r.status)
	}
	delete(all, "")
	return len(all)
}
