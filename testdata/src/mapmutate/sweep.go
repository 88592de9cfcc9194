package mapmutate

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"strings"
	"sync"
	"time"

	expmaps "golang.org/x/exp/maps"

	"example.com/fixtures/mapmutate/set"
)

type id struct{ zone, name string }

type tracker struct {
	pending map[id]int
	inner   *struct{ jobs map[string]bool }
	poll    func(id) (bool, error)
}

func (t *tracker) keepsErrorExit() (bool, error) {
	// reason: delete-or-stop
	for key := range t.pending { // want `loop deletes from t.pending but can return early`
		done, err := t.poll(key)
		if err != nil {
			return false, err
		}
		if !done {
			return false, nil
		}
		delete(t.pending, key)
	}
	return true, nil
}

func (t *tracker) throughAlias() bool {
	jobs := t.inner.jobs
	for name, done := range jobs { // want `loop deletes from jobs`
		if !done {
			return false
		}
		delete(t.inner.jobs, name)
	}
	return true
}

func (t *tracker) forget(key id) { delete(t.pending, key) }

func (t *tracker) throughMethod(limit int) {
	for key, age := range t.pending { // want `loop deletes from t.pending but can stop early`
		if age < limit {
			break
		}
		t.forget(key)
	}
}

func (t *tracker) forgetIfOld(key id) bool {
	if t.pending[key] > 3 {
		delete(t.pending, key)
		return true
	}
	return false
}

func (t *tracker) helperDecides() bool {
	for key := range t.pending { // want `loop deletes from t.pending`
		if !t.forgetIfOld(key) {
			return false
		}
	}
	return true
}

func throughClosure(m map[string]int) bool {
	drop := func(k string) { delete(m, k) }
	for k, v := range m { // want `loop deletes from m`
		if v > 0 {
			return false
		}
		drop(k)
	}
	return true
}

func behindPointer[M ~map[K]int, K comparable](m *M) bool {
	for k, v := range *m { // want `loop deletes from \*m`
		if v > 0 {
			return false
		}
		delete(*m, k)
	}
	return true
}

func setType(s set.Of[string], ready func(string) bool) bool {
	for name := range s { // want `loop deletes from s`
		if !ready(name) {
			return false
		}
		s.Remove(name)
	}
	return true
}

func throughGetter(g *set.Guarded[int]) bool {
	for n := range g.Items() { // want `loop deletes from g.Items\(\)`
		if n > 9 {
			return false
		}
		g.Remove(n)
	}
	return true
}

func ownIterator(g *set.Guarded[int]) bool {
	for n := range g.All() { // want `loop deletes from g but can return early`
		if n > 9 {
			return false
		}
		g.Remove(n)
	}
	return true
}

func ownCallback(g *set.Guarded[int]) {
	g.Each(func(n int) bool { // want `loop deletes from g but can stop early`
		if n > 9 {
			return true
		}
		g.Remove(n)
		return false
	})
}

func labelledBreak(workers map[string]chan struct{}) (busy bool) {
scan:
	for name, done := range maps.All(workers) { // want `loop deletes from workers but can stop early`
		select {
		case <-done:
			delete(workers, name)
		default:
			busy = true
			break scan
		}
	}
	return busy
}

func snapshot(m map[string]int) bool {
	for _, k := range expmaps.Keys(m) { // want `loop deletes from m but can return early`
		if m[k] > 0 {
			return false
		}
		delete(m, k)
	}
	return true
}

func syncMap(m *sync.Map) {
	m.Range(func(k, v any) bool { // want `loop deletes from m but can stop early`
		if v != nil {
			return false
		}
		m.Delete(k)
		return true
	})
}

// An error that is built on the spot is a verdict.
func verdictError(m map[string]bool) error {
	for k, ready := range m { // want `loop deletes from m`
		if !ready {
			return fmt.Errorf("%s is not ready", k)
		}
		delete(m, k)
	}
	return nil
}

var inVariable = func(m map[int]bool) {
	for k, keep := range m { // want `loop deletes from m`
		if keep {
			return
		}
		delete(m, k)
	}
}

// The caller sees the error, and can try again.
func errorExit(m map[string]func() error) error {
	for k, stop := range m {
		if err := stop(); err != nil {
			return errors.Join(errors.New(k), err)
		}
		delete(m, k)
	}
	return nil
}

func cancelled(ctx context.Context, m map[string]int) {
	for k := range m {
		select {
		case <-ctx.Done():
			return
		default:
		}
		delete(m, k)
	}
}

func quota(m map[string]int, limit int) {
	for k, v := range m {
		if len(m) <= limit {
			break
		}
		if v == 0 {
			delete(m, k)
		}
	}
}

func die(message string) { log.Fatal(message) }

// Failure exits leave nothing to look at.
func failures(m map[string]int, t interface{ Fatal(...any) }) {
	for k, v := range m {
		switch v {
		case 1:
			panic(k)
		case 2:
			die(k)
			return
		case 3:
			t.Fatal(k)
			return
		}
		delete(m, k)
	}
}

// The break leaves only the switch, and the return only the literal.
func innerExits(m map[string]int) {
	for k, v := range m {
		switch {
		case v > 0:
			break
		default:
			func() {
				if v < -1 {
					return
				}
				delete(m, k)
			}()
		}
	}
}

func clearedAfterwards(m map[string]bool) bool {
	all := true
	// reason: leftovers-dropped
	for k, v := range m {
		if !v {
			all = false
			break
		}
		delete(m, k)
	}
	clear(m)
	return all
}

type transaction struct{ locks map[string]bool }

func (t *transaction) droppedOnReturn() bool {
	defer func() { t.locks = nil }()
	// reason: leftovers-dropped
	for k, held := range t.locks {
		if !held {
			return false
		}
		delete(t.locks, k)
	}
	return true
}

func clearedOnReturn(m map[string]bool) bool {
	defer clear(m)
	// reason: leftovers-dropped
	for k, v := range m {
		if !v {
			return false
		}
		delete(m, k)
	}
	return true
}

func (t *transaction) abort() { t.locks = nil }

func (t *transaction) droppedByHelper() bool {
	// reason: leftovers-dropped
	for k, held := range t.locks {
		if !held {
			t.abort()
			return false
		}
		delete(t.locks, k)
	}
	return true
}

func untilEmpty(m map[string]func() bool, wait func()) {
	for len(m) > 0 {
		// reason: leftovers-dropped
		for k, isDone := range m {
			if !isDone() {
				break
			}
			delete(m, k)
		}
		wait()
	}
}

func rolledBack(m map[string]bool) bool {
	saved := maps.Clone(m)
	for k, v := range m {
		if !v {
			maps.Copy(m, saved)
			return false
		}
		delete(m, k)
	}
	return true
}

func oneAtATime(m map[string]bool) {
	for again := true; again; {
		again = false
		for k, isDone := range m {
			if isDone {
				delete(m, k)
				again = true
				break
			}
		}
	}
}

func deletedOnReturn(m map[string]bool) bool {
	var done []string
	defer func() {
		for _, k := range done {
			delete(m, k)
		}
	}()
	for k, v := range m { // want `\[partial-sweep\]`
		if !v {
			return false
		}
		done = append(done, k)
	}
	return true
}

func allOrNothing(m map[string]bool) bool {
	var done []string
	for k, v := range m {
		if !v {
			return false
		}
		done = append(done, k)
	}
	for _, k := range done {
		delete(m, k)
	}
	return true
}

func allOrNothingByFlag(m map[string]bool) {
	var done []string
	all := true
	for k, v := range m {
		if !v {
			all = false
			break
		}
		done = append(done, k)
	}
	if !all {
		return
	}
	for _, k := range done {
		delete(m, k)
	}
}

func localMap(names []string) bool {
	m := map[string]bool{}
	for _, name := range names {
		m[name] = name != ""
	}
	for k, v := range m {
		if !v {
			return false
		}
		delete(m, k)
	}
	return true
}

// The exit gives the entry that blocks the sweep.
func blocker(m map[string]*int) *int {
	for k, v := range m { // want `\[partial-sweep\]`
		if v != nil {
			return v
		}
		delete(m, k)
	}
	return nil
}

func anotherMap(m map[string]map[string]bool, a, b string) bool {
	for k, v := range m[a] {
		if !v {
			return false
		}
		delete(m[b], k)
	}
	return true
}

// The error comes after the delete, so it is no verdict on whether to delete.
func resolve(symbols map[string]bool, find func(string) *int) error {
	for name, temporary := range symbols {
		if temporary {
			delete(symbols, name)
		}
		if find(name) == nil {
			return errors.New("missing symbol")
		}
	}
	return nil
}

// The caller gives up on an error, and with that on the map.
func dropInherited(settings, inherited map[string]string) error {
	for name, value := range settings {
		parent, ok := inherited[name]
		if !ok {
			continue
		}
		if parent != value {
			return fmt.Errorf("%s contradicts its parent", name)
		}
		delete(settings, name)
	}
	return nil
}

// One known entry ends the loop. Such a job is meant to be running alone.
func cancelOthers(jobs map[string]func()) bool {
	// reason: one-match
	for name, cancel := range jobs {
		if name == "shutdown" {
			return false
		}
		delete(jobs, name)
		cancel()
	}
	return true
}

type pool struct{ idle map[string]int }

// The error is about a broken key, and has no part in choosing what goes.
func (p *pool) expire(now int) error {
	for address, until := range p.idle {
		if address == "" || address[0] == ':' {
			return fmt.Errorf("%q has no host", address)
		}
		if until < now {
			delete(p.idle, address)
		}
	}
	return nil
}

type response struct{ status int }

func reject(status int) *response { return &response{status} }

// The request is turned down, and its query goes with it.
func tidyQuery(query map[string]string, allowed map[string]bool) *response {
	for name, value := range query {
		if !allowed[name] {
			return reject(400)
		}
		if value == "" {
			delete(query, name)
		}
	}
	return nil
}

type upload struct{ parts map[string][]byte }

// An upload that fails validation is thrown away.
func dropEmptyParts(u *upload, required map[string]bool) error {
	// reason: any-error
	for name, part := range u.parts {
		if len(part) == 0 {
			if required[name] {
				return fmt.Errorf("%s is empty", name)
			}
			delete(u.parts, name)
		}
	}
	return nil
}

// The search drops what has expired on its way, and the next one will go on with that.
func (p *pool) has(prefix string, now int) bool {
	for address, until := range p.idle {
		if until < now {
			delete(p.idle, address)
			continue
		}
		if strings.HasPrefix(address, prefix) {
			return true
		}
	}
	return false
}

// The keys are made by this package, so the first test is only a precaution.
func (p *pool) dropHost(host string) {
	for address := range p.idle {
		parts := strings.Split(address, ":")
		if len(parts) != 2 {
			log.Printf("bad address %q", address)
			return
		}
		if parts[0] == host {
			delete(p.idle, address)
		}
	}
}

// A busy entry ends the sweep, although another test says what goes.
func (p *pool) trim(now int) {
	// reason: stops-for-state
	for address, until := range p.idle { // want `loop deletes from p.idle`
		if until < 0 {
			return
		}
		if until < now {
			delete(p.idle, address)
		}
	}
}

// Only the last entry can find the map empty.
func drain(m map[string]int, idle func()) {
	// reason: last-entry
	for k := range m {
		delete(m, k)
		if len(m) < 1 {
			idle()
			break
		}
	}
}

// That the deadline has not passed does not make the second exit one too.
func sweepsUntil(m map[string]bool, deadline time.Time) bool {
	for k, done := range m { // want `\[partial-sweep\]`
		if time.Now().After(deadline) {
			return false
		}
		if !done {
			return false
		}
		delete(m, k)
	}
	return true
}

func noneRunning(pending map[string]int, state func(string) string) bool {
	for id := range pending { // want `loop deletes from pending`
		if state(id) == "running" {
			return false
		}
		delete(pending, id)
	}
	return true
}
