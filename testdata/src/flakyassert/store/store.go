// Package store is the code under test, in a package of its own.
package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

type Store struct{ Items map[string]int }

func New() *Store                     { return &Store{Items: map[string]int{}} }
func (s *Store) Put(k string, n int)  { s.Items[k] = n }
func (s *Store) Len() int             { return len(s.Items) }
func (s *Store) Copy() map[string]int { return maps.Clone(s.Items) }
func (s *Store) Flush(limit int) bool { return s.sweep(limit) }
func (s *Store) Describe() (text string) {
	for k := range s.Items {
		text += k + ";"
	}
	return strings.TrimSuffix(text, ";")
}

func (s *Store) sweep(limit int) bool {
	for k, n := range s.Items {
		if n > limit {
			return false
		}
		delete(s.Items, k)
	}
	return true
}

func (s *Store) Drain(save func(string) error) error {
	for k := range s.Items {
		if err := save(k); err != nil {
			return err
		}
		delete(s.Items, k)
	}
	return nil
}

type Item struct {
	Name, Kind string
}

func List(m map[string]int) []Item {
	var items []Item
	for k := range m {
		items = append(items, Item{k, "item"})
	}
	return items
}

func Names(m map[string]int) []string {
	var names []string
	for k := range m {
		names = append(names, k)
	}
	return names
}

func Both(first, second map[string]int) []string { return append(Names(first), Names(second)...) }

func (s *Store) Pop() (n int, ok bool) {
	for k, n := range s.Items {
		delete(s.Items, k)
		return n, true
	}
	return 0, false
}

func (s *Store) BySign() (names []string) {
	for k, n := range s.Items {
		if n < 0 {
			names = append(names, k)
		}
	}
	for k, n := range s.Items {
		if n >= 0 {
			names = append(names, k)
		}
	}
	return names
}

func Vendor(devices map[string]int) string {
	for name := range devices {
		if strings.HasPrefix(name, "acme") {
			return "acme"
		}
		if strings.HasPrefix(name, "zenith") {
			return "zenith"
		}
	}
	return ""
}

func Validate(m map[string]int) error {
	for k, n := range m {
		if n < 0 {
			return fmt.Errorf("%s is negative", k)
		}
	}
	return nil
}

func Groups() map[string][]string { return map[string][]string{"all": {"a", "b"}} }

func Members(groups map[string][]string) (members []string) {
	for _, group := range groups {
		for _, member := range group {
			members = append(members, member)
		}
	}
	return members
}

type Job struct{ ID, Kind string }

var jobs map[string]Job

func Jobs() (list []Job) {
	for _, job := range jobs {
		list = append(list, job)
	}
	return list
}

func Without(m map[string]int, all []string, skip string) (names []string) {
	if skip == "" {
		return all
	}
	for k := range m {
		if k != skip {
			names = append(names, k)
		}
	}
	return names
}

type Lister interface{ List() []string }

type MapLister struct{ m map[string]int }

func (l *MapLister) List() []string { return Names(l.m) }

type FixedLister []string

func (l FixedLister) List() []string { return l }

func NewLister(m map[string]int) Lister { return &MapLister{m} }

func NewEitherLister(m map[string]int, fixed bool) Lister {
	if fixed {
		return FixedLister{"a", "b"}
	}
	return &MapLister{m}
}

func ByLength(words ...string) (grouped []string) {
	groups := map[int][]string{}
	for _, word := range words {
		groups[len(word)] = append(groups[len(word)], word)
	}
	for _, group := range groups {
		grouped = append(grouped, group...)
	}
	return grouped
}

type Page struct{ Links []string }

func Annotations() map[string]string { return map[string]string{"link/docs": "link"} }

func (p *Page) Fill(annotations map[string]string) {
	for k, v := range annotations {
		if strings.HasPrefix(k, "link/") {
			p.Links = append(p.Links, v)
		}
	}
	defer addHome(p)
}

var addHome = func(p *Page) { p.Links = append(p.Links, "home") }

func Complaints(m map[string]int) (text string) {
	for k, n := range m {
		if n < 0 {
			text += k + ": bad is bad"
		}
	}
	return text
}

func Pick(m map[string]int, given []string) []string {
	names := given
	if given == nil {
		names = Names(m)
	}
	return names
}

type Route struct {
	Peers map[string]int
	Via   []string
}

func (r *Route) Complete() {
	if len(r.Via) == 0 {
		r.Via = Names(r.Peers)
	}
	r.Via = slices.Clone(r.Via)
}

func (r *Route) Refresh() error {
	if r.Peers == nil {
		return fmt.Errorf("no peers")
	}
	r.Via = Names(r.Peers)
	return nil
}

func Columns(row map[string]int, hidden string) (text string) {
	for name := range row {
		if name != hidden {
			text += name + ","
		}
	}
	return text + hidden
}

func TakeExtensions(labels map[string]int, take func(int) error) error {
	for name, n := range labels {
		if strings.HasPrefix(name, "x-") {
			if err := take(n); err != nil {
				return err
			}
			delete(labels, name)
		}
	}
	return nil
}

func Surplus(versions map[string][]int, keep int) []int {
	crowded := map[string]bool{}
	for name, list := range versions {
		if len(list) > keep {
			crowded[name] = true
		}
	}
	var surplus []int
	for name := range crowded {
		surplus = append(surplus, versions[name][keep:]...)
	}
	return surplus
}

func shrink(m map[string]int, limit int) {
	for k := range m {
		if len(m) <= limit {
			break
		}
		delete(m, k)
	}
}

func Forget(m map[string]int, name string) {
	delete(m, name)
	shrink(m, 1000)
}
