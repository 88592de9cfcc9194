package blame

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// A Cause is a set of loops whose order decides a test or a command's outcome.
type Cause struct {
	Passing, Failing ordered.Order // the result changes when Loops alone are given Failing
	Loops            []Loop
}

// A Loop is one of the loops of a [Cause], with its runs over the keys that matter.
type Loop struct {
	Name             string
	Callers          []string // for a dependency's loop, FILE:LINE of the user's calls that matter
	Passing, Failing []ordered.Visit
}

// An observation is the result of one run. A command has failed if its outcome is
// not the usual one.
type observation struct {
	status  gotest.Status
	output  string
	elapsed time.Duration
	visits  []ordered.Visit
}

// An experiment compares two orders.
type experiment struct {
	observe          func(plan ordered.Plan, traced bool) (observation, error)
	inDependency     func(loop string) bool
	passing, failing ordered.Order
	byCaller         []string
	err              error // once set, nothing more runs
}

func (e *experiment) runPlan(plan ordered.Plan, traced bool) observation {
	var o observation
	if e.err == nil {
		o, e.err = e.observe(plan, traced)
	}
	return o
}

// plan gives the targets the failing order, and every other loop the passing one.
func (e *experiment) plan(targets []string) ordered.Plan {
	return ordered.Plan{Order: e.passing, Loops: each(targets, e.failing), ByCaller: e.byCaller}
}

func each(targets []string, order ordered.Order) map[string]ordered.Order {
	orders := make(map[string]ordered.Order)
	for _, target := range targets {
		orders[target] = order
	}
	return orders
}

func (e *experiment) run(targets []string, traced bool) observation {
	return e.runPlan(e.plan(targets), traced)
}

func (e *experiment) fails(targets []string) bool {
	return e.run(targets, false).status == gotest.Failed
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

// describe finds the key orders to show. A loop may run over many maps, and a
// dependency's for many callers, so it narrows once more to the runs that matter.
func (e *experiment) describe(loops []string) Cause {
	e.byCaller = slices.DeleteFunc(slices.Clone(loops), func(loop string) bool { return !e.inDependency(loop) })
	defer func() { e.byCaller = nil }()
	passing := e.run(nil, true).visits
	failing := slices.DeleteFunc(e.run(loops, true).visits, func(v ordered.Visit) bool { return !slices.Contains(loops, v.Loop) })
	decisive := distinct(withChoice(failing), ordered.Visit.Target)
	// Keys that are new in each run, or too many to trace, cannot be singled out.
	if len(decisive) > 1 && e.fails(decisive) {
		decisive = smallest(decisive, e.fails)
	}

	cause := Cause{Passing: e.passing, Failing: e.failing}
	for _, name := range loops {
		loop := Loop{Name: name}
		if at := slices.IndexFunc(failing, func(v ordered.Visit) bool { return v.Loop == name && slices.Contains(decisive, v.Target()) }); at >= 0 {
			isOther := func(v ordered.Visit) bool { return v.Target() != failing[at].Target() }
			loop.Passing = slices.DeleteFunc(slices.Clone(passing), isOther)
			loop.Failing = slices.DeleteFunc(slices.Clone(failing), isOther)
			loop.Callers = e.callers(name, loops, withChoice(failing))
		}
		cause.Loops = append(cause.Loops, loop)
	}
	return cause
}

// callers returns the user's lines for which the order of one of the loops matters.
func (e *experiment) callers(loop string, loops []string, visits []ordered.Visit) []string {
	visits = slices.DeleteFunc(slices.Clone(visits), func(v ordered.Visit) bool { return v.Loop != loop })
	callers := distinct(visits, func(v ordered.Visit) string { return v.Caller })
	if len(callers) > 1 {
		fails := func(callers []string) bool {
			targets := slices.DeleteFunc(slices.Clone(loops), func(other string) bool { return other == loop })
			for _, caller := range callers {
				targets = append(targets, ordered.Visit{Loop: loop, Caller: caller}.Call())
			}
			return e.fails(targets)
		}
		enough := slices.DeleteFunc(slices.Clone(callers), func(caller string) bool { return !fails([]string{caller}) })
		if len(enough) == 0 {
			enough = smallest(callers, fails)
		}
		callers = enough
	}
	return slices.DeleteFunc(callers, func(caller string) bool { return caller == "" })
}

func distinct(visits []ordered.Visit, key func(ordered.Visit) string) []string {
	var keys []string
	for _, visit := range visits {
		keys = append(keys, key(visit))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func loopsOf(visits []ordered.Visit) []string {
	return distinct(visits, func(v ordered.Visit) string { return v.Loop })
}

func withChoice(visits []ordered.Visit) []ordered.Visit {
	return slices.DeleteFunc(slices.Clone(visits), func(v ordered.Visit) bool { return !v.HadChoice() })
}

// candidates returns the loops that had an order to choose.
func candidates(visits []ordered.Visit) []string { return loopsOf(withChoice(visits)) }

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
