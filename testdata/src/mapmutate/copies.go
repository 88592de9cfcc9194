package mapmutate

import (
	"maps"
	"slices"
	"sort"
	"sync"

	"example.com/fixtures/mapmutate/set"
)

type task struct {
	name string
	done bool
}

type board struct {
	mu    sync.Mutex
	tasks map[string]*task
}

func (b *board) remove(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.tasks, name)
}

func (b *board) overClone() bool {
	b.mu.Lock()
	snapshot := maps.Clone(b.tasks)
	b.mu.Unlock()
	for name, t := range snapshot { // want `loop deletes from b.tasks but can return early`
		if !t.done {
			return false
		}
		b.remove(name)
	}
	return true
}

func (b *board) overCopy() bool {
	snapshot := make(map[string]*task)
	maps.Copy(snapshot, b.tasks)
	for name, t := range snapshot { // want `loop deletes from b.tasks`
		if !t.done {
			return false
		}
		delete(b.tasks, name)
	}
	return true
}

func (b *board) states() map[string]bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	states := map[string]bool{}
	for name, t := range b.tasks {
		states[name] = t.done
	}
	return states
}

func (b *board) overHelper() bool {
	for name, done := range b.states() { // want `loop deletes from the map behind b.states\(\)`
		if !done {
			return false
		}
		b.remove(name)
	}
	return true
}

func (b *board) overCollectedKeys() bool {
	names := slices.Collect(maps.Keys(b.tasks))
	for _, name := range names { // want `loop deletes from b.tasks`
		if !b.tasks[name].done {
			return false
		}
		delete(b.tasks, name)
	}
	return true
}

func (b *board) overAppendedKeys(done func(string) bool) bool {
	names := make([]string, 0, len(b.tasks))
	for name := range b.tasks {
		names = append(names, name)
	}
	for _, name := range names { // want `loop deletes from b.tasks`
		if !done(name) {
			return false
		}
		b.remove(name)
	}
	return true
}

func (b *board) overIndexedKeys() bool {
	names, n := make([]string, len(b.tasks)), 0
	for name := range b.tasks {
		names[n] = name
		n++
	}
	for i := range names { // want `loop deletes from b.tasks`
		if !b.tasks[names[i]].done {
			return false
		}
		delete(b.tasks, names[i])
	}
	return true
}

func (b *board) overValues() bool {
	var tasks []*task
	for _, t := range b.tasks {
		tasks = append(tasks, t)
	}
	for _, t := range tasks { // want `loop deletes from b.tasks`
		if !t.done {
			return false
		}
		delete(b.tasks, t.name)
	}
	return true
}

func overImportedList(g *set.Guarded[int]) bool {
	for _, n := range g.List() { // want `loop deletes from the map behind g.List\(\)`
		if n > 9 {
			return false
		}
		g.Remove(n)
	}
	return true
}

func overSyncMapKeys(m *sync.Map, done func(any) bool) bool {
	var keys []any
	m.Range(func(k, _ any) bool {
		keys = append(keys, k)
		return true
	})
	for _, k := range keys { // want `loop deletes from m`
		if !done(k) {
			return false
		}
		m.Delete(k)
	}
	return true
}

func (b *board) byField() *task {
	for _, t := range b.tasks { // want `loop deletes from b.tasks`
		if !t.done {
			return t
		}
		delete(b.tasks, t.name)
	}
	return nil
}

func (b *board) overSortedKeys() bool {
	var names []string
	for name := range b.tasks {
		names = append(names, name)
	}
	sort.Strings(names)
	for _, name := range names {
		if !b.tasks[name].done {
			return false
		}
		delete(b.tasks, name)
	}
	return true
}

func (b *board) sortedNames() []string {
	names := slices.Collect(maps.Keys(b.tasks))
	slices.Sort(names)
	return names
}

func (b *board) overSortingHelper() bool {
	for _, name := range b.sortedNames() {
		if !b.tasks[name].done {
			return false
		}
		delete(b.tasks, name)
	}
	return true
}

// Only the copy loses entries, and nobody looks at it again.
func (b *board) sweepsTheCopy() bool {
	snapshot := maps.Clone(b.tasks)
	for name, t := range snapshot {
		if !t.done {
			return false
		}
		delete(snapshot, name)
	}
	return true
}

func (b *board) forget(t *task) { delete(b.tasks, t.name) }

func (b *board) byFieldInHelper() bool {
	for _, t := range b.tasks { // want `loop deletes from b.tasks`
		if !t.done {
			return false
		}
		b.forget(t)
	}
	return true
}

type node struct {
	id, parent string
	busy       bool
}

// There is no fix, since a blocking entry may be deleted by another.
func byAnotherField(nodes map[string]node) bool {
	for _, n := range nodes { // want `loop deletes from nodes`
		if n.busy {
			return false
		}
		delete(nodes, n.parent)
	}
	return true
}

// The first entry is not the map's to choose.
func (b *board) overLongerList() bool {
	names := []string{"first"}
	for name := range b.tasks {
		names = append(names, name)
	}
	for _, name := range names {
		if !b.tasks[name].done {
			return false
		}
		delete(b.tasks, name)
	}
	return true
}
