package flakyassert

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/onsi/gomega"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/mock"
)

type fakeCloser struct {
	closed []string
	owner  string
}

func (f *fakeCloser) Close(name string) { f.closed = append(f.closed, name) }

type mockCloser struct{ mock.Mock }

func (m *mockCloser) Close(name string) { m.Called(name) }

func TestAllThatIsDoneForAnEntry(t *testing.T) {
	idle, fake, calls := &session{}, &fakeCloser{owner: "me"}, 0
	p := &pool{sessions: map[string]*session{"a": idle, "b": {busy: true}}, closer: fake, onEnd: func(string) { calls++ }, limit: 2}
	assert.False(t, p.drain())

	// reason: sweep-cut-short
	assert.Equal(t, 1, p.ended)                    // want `stops half way through p.sessions`
	assert.ElementsMatch(t, []string{"a"}, p.free) // want `flaky assertion`
	assert.Contains(t, fake.closed, "a")           // want `flaky assertion`
	assert.Equal(t, 1, calls)                      // want `flaky assertion`
	assert.True(t, idle.ended)                     // want `flaky assertion`
	assert.Equal(t, 1, p.room())                   // want `flaky assertion`
	assert.True(t, p.lacks("a"))                   // want `flaky assertion`

	// These hold in any order.
	assert.NotContains(t, fake.closed, "b")
	assert.Equal(t, "me", fake.owner)
	assert.False(t, p.lacks("b"))
	assert.LessOrEqual(t, p.ended, 1)
	assert.Equal(t, 2, p.limit)

	assert.NoError(t, p.claim("a")) // want `flaky assertion`
}

func TestBlockerStays(t *testing.T) {
	p := &pool{sessions: map[string]*session{"a": {}, "b": {busy: true}}}
	p.drain()
	assert.Error(t, p.claim("b"))
}

func TestMock(t *testing.T) {
	m := new(mockCloser)
	p := &pool{sessions: map[string]*session{"a": {}, "b": {busy: true}}, closer: m}
	p.drain()
	m.AssertCalled(t, "Close", "a")      // want `flaky assertion`
	m.AssertNumberOfCalls(t, "Close", 1) // want `flaky assertion`
	m.AssertNotCalled(t, "Close", "b")
	m.AssertCalled(t, "Open")
}

func TestNoEntryBlocks(t *testing.T) {
	p := &pool{sessions: map[string]*session{"a": {}, "b": {}}}
	p.drain()
	assert.Equal(t, 2, p.ended)
	assert.NotContains(t, p.sessions, "a")
}

func TestVerdictSaysThatNoEntryBlocks(t *testing.T) {
	p := newPool("a", "b")
	assert.True(t, p.drain())
	assert.Equal(t, 2, p.ended)
	assert.True(t, p.lacks("a"))
}

func TestEveryEntryBlocks(t *testing.T) {
	p := &pool{sessions: map[string]*session{"a": {busy: true}, "b": {busy: true}}}
	assert.False(t, p.drain())
	assert.Len(t, p.sessions, 2)
}

func TestFilledByConstructor(t *testing.T) {
	p := newPool("a", "b")
	p.put("c", true)
	p.drain()
	assert.Equal(t, 1, p.size()) // want `flaky assertion`
}

func TestInGoroutine(t *testing.T) {
	p, signals := &pool{sessions: map[string]*session{"a": {}, "b": {busy: true}}}, make(chan struct{})
	go p.drainOn(signals)
	signals <- struct{}{}
	assert.Eventually(t, func() bool { return p.size() == 1 }, time.Second, time.Millisecond) // want `flaky assertion`
	g := gomega.NewWithT(t)
	g.Eventually(func() int { return p.size() }).Should(gomega.Equal(1)) // want `flaky assertion`
	g.Eventually(p.size).Should(gomega.Equal(1))                         // want `flaky assertion`
}

func TestByTheClock(t *testing.T) {
	p := &pool{sessions: map[string]*session{"a": {}, "b": {busy: true}}}
	go p.drainEvery(time.Millisecond)
	assert.Eventually(t, func() bool { return p.size() == 1 }, time.Second, time.Millisecond)
}

func TestUntilDone(t *testing.T) {
	p := &pool{sessions: map[string]*session{"a": {}, "b": {busy: true}}}
	assert.Eventually(t, func() bool { p.drain(); return p.size() == 1 }, time.Second, time.Millisecond)
}

func TestPackageLevelMap(t *testing.T) {
	lease("a", false)
	lease("b", true)
	release()
	assert.Len(t, leases, 1) // want `flaky assertion`
}

func TestSyncMap(t *testing.T) {
	var ages sync.Map
	ages.Store("a", 1)
	ages.Store("b", 20)
	expire(&ages)
	assert.Equal(t, 1, count(&ages)) // want `flaky assertion`
}

func TestLimitIsAnArgument(t *testing.T) {
	a := &archive{sizes: map[string]int{"a": 10, "b": 30}, quotas: map[string]int{"a": 1}}
	a.prune(20)
	assert.Equal(t, 10, a.freed) // want `flaky assertion`
}

func TestLimitLetsAllGo(t *testing.T) {
	a := &archive{sizes: map[string]int{"a": 10, "b": 30}}
	a.prune(50)
	assert.Equal(t, 40, a.freed)
	assert.NotContains(t, a.sizes, "a")
}

func Example_drain() {
	p := &pool{sessions: map[string]*session{"a": {}, "b": {busy: true}}}
	p.drain()
	fmt.Println(p.size())
	// want +2 `flaky assertion`

	// Output: 1
}

func TestGoneFromFixtureThatCannotBeRead(t *testing.T) {
	p := newPool("a", "b")
	p.drain()
	assert.NotContains(t, p.sessions, "a") // want `flaky assertion`
}

func waitFor(t *testing.T, done func() bool) {
	for range 3 {
		if done() {
			return
		}
	}
	t.Fatal("timed out")
}

func TestOwnPoller(t *testing.T) {
	p := newPool("a", "b")
	p.drain()
	waitFor(t, func() bool { return p.size() == 1 }) // want `flaky assertion`
}

type owner struct{ pool *pool }

func newOwner(p *pool) *owner { return &owner{p} }

func TestSweptThroughItsOwner(t *testing.T) {
	p, q := newPool("a", "b"), newPool("a", "b")
	newOwner(p).pool.drain()
	assert.Equal(t, 1, p.size()) // want `flaky assertion`
	o := &owner{pool: q}
	o.pool.drain()
	assert.Equal(t, 1, q.size()) // want `flaky assertion`
}

func TestNothingIsLeft(t *testing.T) {
	p := newPool("a", "b")
	p.drain()
	assert.Zero(t, p.size())
	assert.NotContains(t, p.sessions, "a")
}

func TestHoldsInAnyOrder(t *testing.T) {
	p := newPool("a", "b")
	p.drain()
	assert.False(t, p.sessions["b"].busy)
	if n := p.size(); n != 1 && n != 2 {
		t.Error(n)
	}
}

func TestLimits(t *testing.T) {
	p := &pool{sessions: map[string]*session{"a": {}, "b": {busy: true}}}
	p.drain()
	assert.LessOrEqual(t, p.size(), 2)
	assert.Less(t, p.size(), 2) // want `flaky assertion`
	if 1 < p.size() {           // want `flaky assertion`
		t.Fail()
	}
	if p.size() < 1 || p.size() > 2 {
		t.Fail()
	}
}

func TestAllThatALoopStoredRemain(t *testing.T) {
	p := &pool{sessions: map[string]*session{}}
	names := []string{"a", "b", "c"}
	for _, name := range names {
		p.sessions[name] = &session{busy: true}
	}
	p.drain()
	assert.Len(t, p.sessions, len(names))
	assert.Len(t, p.sessions, 2) // want `flaky assertion`
}
