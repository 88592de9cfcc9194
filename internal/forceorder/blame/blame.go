// Package blame runs one package's tests under several map orders, and for each
// test that fails, decides whether map order is the reason and which loops.
package blame

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// A Verdict says why a test fails.
type Verdict string

const (
	// OrderDependent tests pass under one order and fail under another, every time.
	OrderDependent Verdict = "order-dependent"
	// Failing tests fail under every order, and with no control too.
	Failing Verdict = "failing"
	// Unexplained tests both pass and fail while the order stays the same.
	Unexplained Verdict = "unexplained"
	// Disturbed tests fail under every order tried, but can pass with no control.
	Disturbed Verdict = "disturbed"
)

// A Failure is a test that did not pass under every order.
type Failure struct {
	Test    string // "" if the binary failed outside any test
	Verdict Verdict
	Output  string
	Cause   *Cause // only if OrderDependent
}

// A Result is what became of one package's tests.
type Result struct {
	Tests        int      // how many tests and subtests ran
	Loops        int      // how many loops had keys to put in order
	Unrepeatable []string // the loops that met keys which differ only in an address
	Failures     []Failure
}

// A Suite is one package's tests.
type Suite struct {
	Binary  *gotest.Binary
	Flags   *gotest.Flags
	TempDir string
	// Plain builds the tests with no loop under control.
	Plain func() (*gotest.Binary, error)
	// Progress is told what is being done.
	Progress func(doing string)

	unrepeatable map[string]bool
	hung         bool
	calm         time.Duration // the longest run that reached the end, or 0
}

// Orders returns the first n orders to try.
func Orders(n int, seed uint64) []ordered.Order {
	orders := []ordered.Order{{Kind: ordered.Ascending}, {Kind: ordered.Descending}}
	for kinds := []ordered.Kind{ordered.Shuffle, ordered.Reshuffle}; len(orders) < n; seed++ {
		orders = append(orders, ordered.Order{Kind: kinds[len(orders)%2], Seed: seed})
	}
	return orders[:n]
}

// Judge runs the tests under each order and explains the failures.
func (s *Suite) Judge(ctx context.Context, orders []ordered.Order) (*Result, error) {
	s.unrepeatable = make(map[string]bool)
	var rounds rounds
	for i, order := range orders {
		s.Progress(fmt.Sprintf("order %d of %d, %v", i+1, len(orders), order))
		var (
			r   *round
			err error
		)
		if i > 0 && len(rounds.suspects()) == 0 {
			r, err = s.quickRound(ctx, order)
		} else {
			r, err = s.round(ctx, s.Binary, order, i == 0)
		}
		if err != nil {
			return nil, err
		}
		if r != nil {
			rounds = append(rounds, r)
		}
	}
	result := &Result{Tests: rounds.countTests(), Loops: len(loopsOf(rounds[0].visits))}

	// A test may expect the order in which it filled a small map. Go gives it that
	// most of the time, and a shuffle hardly ever.
	if slices.ContainsFunc(rounds.suspects(), rounds.neverPassed) {
		s.Progress("trying insertion order")
		r, err := s.round(ctx, s.Binary, ordered.Order{Kind: ordered.Insertion}, false)
		if err != nil {
			return nil, err
		}
		rounds = append(rounds, r)
	}
	suspects := rounds.suspects()
	plain, err := s.plainRounds(ctx, slices.DeleteFunc(slices.Clone(suspects), rounds.everPassed))
	if err != nil {
		return nil, err
	}

	for i, test := range suspects {
		failure := Failure{Test: test, Verdict: Failing, Output: rounds.output(test)}
		if rounds.everPassed(test) {
			s.Progress(fmt.Sprintf("finding the cause of failure %d of %d, %s", i+1, len(suspects), cmp.Or(test, "outside any test")))
			if failure.Cause, err = s.findCause(ctx, test, rounds); err != nil {
				return nil, err
			}
			failure.Verdict = Unexplained
			if failure.Cause != nil {
				failure.Verdict, failure.Output = OrderDependent, failure.Cause.output
			}
		} else if plain.everPassed(test) {
			failure.Verdict = Disturbed
		}
		result.Failures = append(result.Failures, failure)
	}
	result.Unrepeatable = slices.Sorted(maps.Keys(s.unrepeatable))
	return result, nil
}

// plainRounds finds out whether tests that have never passed can do so when their
// loops are left alone, as one that counts allocations can.
func (s *Suite) plainRounds(ctx context.Context, tests []string) (rounds, error) {
	const tries = 3
	if len(tests) == 0 {
		return nil, nil
	}
	s.Progress("running with no loop under control")
	binary, err := s.Plain()
	if err != nil {
		return nil, err
	}
	var plain rounds
	for len(plain) < tries && slices.ContainsFunc(tests, plain.neverPassed) {
		r, err := s.round(ctx, binary, ordered.Order{}, false)
		if err != nil {
			return nil, err
		}
		plain = append(plain, r)
	}
	return plain, nil
}

// findCause returns nil if no order makes the test fail repeatably.
func (s *Suite) findCause(ctx context.Context, test string, rounds rounds) (*Cause, error) {
	// The test alone is quickest to run, but it may need its siblings, or all the tests.
	scopes := []*gotest.Flags{s.Flags}
	if crashed := slices.DeleteFunc(rounds.crashed(), func(name string) bool { return name == gotest.TopLevel(test) }); len(crashed) > 0 {
		scopes[0] = s.Flags.Without(crashed)
	}
	if test != "" {
		for _, name := range slices.Compact([]string{gotest.TopLevel(test), test}) {
			scopes = slices.Insert(scopes, 0, s.Flags.Only(name))
		}
	}
	search := search{
		scopes:  scopes,
		passing: rounds.ordersWith(test, gotest.Passed)[0],
		failing: rounds.ordersWith(test, gotest.Failed),
		hangs:   slices.ContainsFunc(rounds, func(r *round) bool { return r.hung[gotest.TopLevel(test)] }),
		observe: func(flags *gotest.Flags, plan ordered.Plan, traced bool) (observation, error) {
			run, visits, err := s.run(ctx, s.Binary, flags, plan, traced)
			if err != nil {
				return observation{}, err
			}
			return observation{statusOf(run, test), run.Output(test), run.Elapsed, visits}, nil
		},
	}
	return search.find()
}

// statusOf is like [gotest.Run.Status], but counts dying as failing, and takes ""
// to mean whatever happens outside the tests.
func statusOf(run *gotest.Run, test string) gotest.Status {
	switch status := run.Status(test); {
	case test != "" && status == gotest.Interrupted && run.Panicker() != "":
		return gotest.NotRun // another test panicked
	case test != "" && status == gotest.Interrupted:
		return gotest.Failed
	case test != "":
		return status
	case run.OK:
		return gotest.Passed
	case len(run.Leaves(gotest.Failed)) > 0:
		return gotest.NotRun // that is reason enough for the exit status
	}
	return gotest.Failed
}

// hangLimit returns how long to wait, once a hang has been seen, for tests that
// can finish in the given time. Waiting out the whole timeout in each of dozens
// of runs would take hours.
func hangLimit(flags *gotest.Flags, finishesIn time.Duration) *gotest.Flags {
	limit := max(20*finishesIn, 3*time.Second).Round(time.Second)
	if limit >= flags.Timeout() {
		return flags
	}
	return flags.With("timeout", limit.String())
}
