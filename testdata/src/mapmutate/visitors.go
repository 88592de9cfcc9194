package mapmutate

import (
	"errors"
	"fmt"
	"iter"

	"example.com/fixtures/mapmutate/set"
)

var errBusy = errors.New("busy")

func tellsWhetherStopped(m map[string]int) bool {
	return !set.Visit(m, func(k string, n int) bool { // want `loop deletes from m`
		if n == 0 {
			delete(m, k)
			return false
		}
		return true
	})
}

func stopsOnConstant(g *set.Guarded[int]) (busy bool) {
	g.Walk(func(n int) set.Step { // want `loop deletes from g`
		if n > 9 {
			busy = true
			return set.Halt
		}
		g.Remove(n)
		return set.Next
	})
	return busy
}

func stopsOnError(g *set.Guarded[int]) error {
	return g.Try(func(n int) error { // want `loop deletes from g`
		if n > 9 {
			return errBusy
		}
		g.Remove(n)
		return nil
	})
}

func stopsOnNamedError(g *set.Guarded[int], poll func(int) (bool, error)) error {
	err := g.Try(func(n int) error { // want `loop deletes from g`
		done, err := poll(n)
		if err != nil {
			return err
		}
		if !done {
			return fmt.Errorf("%d is busy", n)
		}
		g.Remove(n)
		return nil
	})
	return errors.Join(err)
}

func stopsOnFirstOfTwo(g *set.Guarded[int]) error {
	return g.Scan(func(n int) (bool, error) { // want `loop deletes from g`
		if n > 9 {
			return false, nil
		}
		g.Remove(n)
		return true, nil
	})
}

func visitsSnapshot(g *set.Guarded[int]) {
	g.Range(func(n int) bool { // want `loop deletes from g`
		if n > 9 {
			return false
		}
		g.Remove(n)
		return true
	})
}

func neverStops(g *set.Guarded[int]) {
	g.Walk(func(n int) set.Step {
		if n > 9 {
			return set.Next
		}
		g.Remove(n)
		return set.Next
	})
}

// No type in view implements it.
type outbox interface {
	Unsent() map[int]bool
	Acknowledge(id int)
	Annotate(id int, note string)
}

func throughUnknownInterface(o outbox) bool {
	for id, sent := range o.Unsent() { // want `loop hands entries of o.Unsent\(\) back to their owner but can return early`
		if !sent {
			return false
		}
		o.Acknowledge(id)
	}
	return true
}

func annotates(o outbox) bool {
	for id, sent := range o.Unsent() {
		if !sent {
			return false
		}
		o.Annotate(id, "sent")
	}
	return true
}

type Roster interface {
	Ages() map[string]int
	Names() []string
	All() iter.Seq2[string, int]
	Each(visit func(string, int) bool)
	Drop(name, reason string)
	Greet(name string)
}

type roster struct {
	ages    map[string]int
	greeted int
}

func (r *roster) Ages() map[string]int        { return r.ages }
func (r *roster) All() iter.Seq2[string, int] { return r.Each }
func (r *roster) Drop(name, _ string)         { delete(r.ages, name) }
func (r *roster) Greet(string)                { r.greeted++ }

func (r *roster) Names() (names []string) {
	for name := range r.ages {
		names = append(names, name)
	}
	return names
}

func (r *roster) Each(visit func(string, int) bool) {
	for name, age := range r.ages {
		if !visit(name, age) {
			return
		}
	}
}

func ByGetter(r Roster) bool {
	for name, age := range r.Ages() { // want `loop hands entries of r.Ages\(\) back`
		if age < 18 {
			return false
		}
		r.Drop(name, "adult")
	}
	return true
}

func ByList(r Roster, adult func(string) bool) bool {
	for _, name := range r.Names() { // want `loop hands entries of the map behind r.Names\(\) back`
		if !adult(name) {
			return false
		}
		r.Drop(name, "adult")
	}
	return true
}

func ByIterator(r Roster) bool {
	for name, age := range r.All() { // want `loop hands entries of r back`
		if age < 18 {
			return false
		}
		r.Drop(name, "adult")
	}
	return true
}

func ByVisitor(r Roster) {
	r.Each(func(name string, age int) bool { // want `loop hands entries of r back`
		if age < 18 {
			return false
		}
		r.Drop(name, "adult")
		return true
	})
}

// The implementation shows that nothing is deleted.
func Greets(r Roster) bool {
	for name, age := range r.Ages() {
		if age < 18 {
			return false
		}
		r.Greet(name)
	}
	return true
}

func testsErrorInHeader(g *set.Guarded[int]) bool {
	if err := g.Try(func(n int) error { // want `loop deletes from g`
		if n > 9 {
			return errBusy
		}
		g.Remove(n)
		return nil
	}); err != nil {
		return false
	}
	return true
}

func dropsError(g *set.Guarded[int]) (busy bool) {
	_ = g.Try(func(n int) error { // want `loop deletes from g`
		if n > 9 {
			busy = true
			return errBusy
		}
		g.Remove(n)
		return nil
	})
	return busy
}
