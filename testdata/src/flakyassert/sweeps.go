package flakyassert

import (
	"errors"
	"sync"
	"time"
)

type closer interface{ Close(name string) }

type session struct{ busy, ended bool }

type pool struct {
	mu       sync.Mutex
	sessions map[string]*session
	closer   closer
	onEnd    func(string)
	ended    int
	free     []string
	limit    int
}

func newPool(names ...string) *pool {
	p := &pool{sessions: map[string]*session{}}
	for _, name := range names {
		p.sessions[name] = &session{}
	}
	return p
}

func (p *pool) put(name string, busy bool) { p.sessions[name] = &session{busy: busy} }

func (p *pool) drain() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name, s := range p.sessions {
		if s.busy {
			return false
		}
		delete(p.sessions, name)
		s.ended = true
		p.ended++
		p.free = append(p.free, name)
		p.closer.Close(name)
		p.onEnd(name)
	}
	return true
}

func (p *pool) size() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.sessions)
}

func (p *pool) room() int { return p.limit - len(p.sessions) }

func (p *pool) lacks(name string) bool {
	_, ok := p.sessions[name]
	return !ok
}

var errTaken = errors.New("taken")

func (p *pool) claim(name string) error {
	if _, ok := p.sessions[name]; ok {
		return errTaken
	}
	p.put(name, true)
	return nil
}

func (p *pool) drainOn(signals <-chan struct{}) {
	for range signals {
		p.drain()
	}
}

func (p *pool) drainEvery(period time.Duration) {
	for range time.Tick(period) {
		p.drain()
	}
}

var leases = map[string]bool{}

func lease(name string, held bool) { leases[name] = held }

func release() bool {
	for name, held := range leases {
		if held {
			return false
		}
		delete(leases, name)
	}
	return true
}

func expire(ages *sync.Map) bool {
	for name, age := range ages.Range {
		if age.(int) < 10 {
			return false
		}
		ages.Delete(name)
	}
	return true
}

type archive struct {
	sizes, quotas map[string]int
	freed         int
}

func (a *archive) prune(limit int) {
	for name, size := range a.sizes {
		if limit < size {
			return
		}
		a.freed += size
		delete(a.sizes, name)
	}
}

func count(m *sync.Map) (n int) {
	m.Range(func(_, _ any) bool {
		n++
		return true
	})
	return n
}
