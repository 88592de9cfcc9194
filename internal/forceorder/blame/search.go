package blame

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// Loops are blamed only after a trial in which the test passes [Confirmations]
// times under one plan and fails as often under the other, in fresh runs whose
// sequence is drawn at random.
//
// Suppose that the plan makes no difference to the test. Then its 20 results do
// not depend on the draw, and whatever they are, at most one of the C(20,10) =
// 184,756 equally likely sequences agrees with them. This holds for any rate of
// failure, and for a test that carries state from run to run. A search holds at
// most maxTrials trials, so it blames such a test at most once in 30,792 times.
const (
	Confirmations = 10

	maxScopes        = 3
	maxFailingOrders = 2
	maxTrials        = maxScopes * maxFailingOrders
)

// A Cause is a set of loops whose order decides a test.
type Cause struct {
	Passing, Failing ordered.Order // the test fails when Loops alone are given Failing
	Loops            []Loop
	Flags            *gotest.Flags // select the tests that show it

	output string
}

// A Loop is one of the loops of a [Cause], with its runs over the keys that matter.
type Loop struct {
	Name             string
	Passing, Failing []ordered.Visit
}

// An observation is what became of the test in one run.
type observation struct {
	status  gotest.Status
	output  string
	elapsed time.Duration
	visits  []ordered.Visit
}

// A search looks for the cause of one test's failure.
type search struct {
	scopes  []*gotest.Flags // ever wider selections of tests, each with this one in it
	passing ordered.Order
	failing []ordered.Order
	hangs   bool
	observe func(flags *gotest.Flags, plan ordered.Plan, traced bool) (observation, error)
}

// find returns nil if no trial confirms a cause.
func (s *search) find() (*Cause, error) {
	trials := 0
	for _, flags := range s.scopes {
		e := &experiment{observe: s.observe, flags: flags, passing: s.passing}
		first := e.run(nil, false)
		if s.hangs {
			e.flags = flags.With("timeout", HangLimit(flags.Timeout(), first.elapsed).String())
		}
		for _, e.failing = range s.failing[:min(len(s.failing), maxFailingOrders)] {
			if first.status != gotest.Passed || trials == maxTrials {
				break
			}
			if loops := e.narrow(); loops != nil {
				trials++
				output, ok := e.confirm(loops)
				if ok && e.flags.Timeout() != flags.Timeout() {
					// So far the test is only known to be slow under these loops' order.
					patient := *e
					patient.flags = flags
					o := patient.run(loops, false)
					output, ok, e.err = o.output, o.status == gotest.Failed, patient.err
				}
				if ok {
					described := e.describe(loops)
					return &Cause{e.passing, e.failing, described, flags, output}, e.err
				}
			}
		}
		if e.err != nil {
			return nil, e.err
		}
	}
	return nil, nil
}

// An experiment compares two orders on one selection of tests.
type experiment struct {
	observe          func(*gotest.Flags, ordered.Plan, bool) (observation, error)
	flags            *gotest.Flags
	passing, failing ordered.Order
	err              error // once set, nothing more runs
}

func (e *experiment) runPlan(plan ordered.Plan, traced bool) observation {
	var o observation
	if e.err == nil {
		o, e.err = e.observe(e.flags, plan, traced)
	}
	return o
}

// run gives the targets the failing order, and every other loop the passing one.
func (e *experiment) run(targets []string, traced bool) observation {
	plan := ordered.Plan{Order: e.passing, Loops: make(map[string]ordered.Order)}
	for _, target := range targets {
		plan.Loops[target] = e.failing
	}
	return e.runPlan(plan, traced)
}

func (e *experiment) fails(targets []string) bool {
	return e.run(targets, false).status == gotest.Failed
}

// narrow returns the fewest loops that seem to make the test fail, or nil.
func (e *experiment) narrow() []string {
	all := ordered.Plan{Order: e.failing}
	if e.runPlan(all, false).status != gotest.Failed {
		return nil
	}
	return smallest(loopsOf(slices.Concat(e.run(nil, true).visits, e.runPlan(all, true).visits)), e.fails)
}

// confirm holds one trial, and returns the output of a failure.
func (e *experiment) confirm(loops []string) (output string, ok bool) {
	for _, n := range rand.Perm(2 * Confirmations) {
		targets, want := loops, gotest.Failed
		if n < Confirmations {
			targets, want = nil, gotest.Passed
		}
		o := e.run(targets, false)
		if o.status != want {
			return "", false
		}
		if want == gotest.Failed {
			output = o.output
		}
	}
	return output, true
}

// describe finds the key orders to show. A loop may run over many maps in one
// test, so it narrows once more, to the sets of keys that matter.
func (e *experiment) describe(loops []string) []Loop {
	passing, failing := e.run(nil, true).visits, e.run(loops, true).visits
	targets := make(map[string]bool)
	for _, visit := range failing {
		if slices.Contains(loops, visit.Loop) {
			targets[visit.Target()] = true
		}
	}
	decisive := smallest(slices.Sorted(maps.Keys(targets)), e.fails)

	described := make([]Loop, len(loops))
	for i, name := range loops {
		described[i].Name = name
		at := slices.IndexFunc(failing, func(v ordered.Visit) bool { return v.Loop == name && slices.Contains(decisive, v.Target()) })
		if at < 0 {
			continue
		}
		isOther := func(v ordered.Visit) bool { return v.Target() != failing[at].Target() }
		described[i].Passing = slices.DeleteFunc(slices.Clone(passing), isOther)
		described[i].Failing = slices.DeleteFunc(slices.Clone(failing), isOther)
	}
	return described
}

func loopsOf(visits []ordered.Visit) []string {
	var loops []string
	for _, visit := range visits {
		loops = append(loops, visit.Loop)
	}
	slices.Sort(loops)
	return slices.Compact(loops)
}

// smallest returns one item for which fails holds, if there is one. Otherwise it
// returns a set for which fails holds, and from which no item can be dropped. It
// assumes that fails holds for all the items together.
func smallest(items []string, fails func([]string) bool) []string {
	set := items
	for size := (len(set) + 1) / 2; len(set) > 1; size = (size + 1) / 2 {
		dropped := false
		for start := 0; start < len(set); {
			rest := slices.Concat(set[:start], set[min(start+size, len(set)):])
			if len(rest) > 0 && fails(rest) {
				set, dropped = rest, true
			} else {
				start += size
			}
		}
		if size == 1 && !dropped {
			break
		}
	}
	if len(set) > 1 {
		for _, item := range items {
			if fails([]string{item}) {
				return []string{item}
			}
		}
	}
	return set
}
