// Package lib is a dependency that lists, converts, sorts and hashes.
package lib

import (
	"crypto/sha256"
	"encoding/json"
	"io"
	"slices"
	"sort"
	"strings"
)

type Set[T comparable] map[T]struct{}

func (s Set[T]) UnsortedList() []T {
	list := make([]T, 0, len(s))
	for item := range s {
		list = append(list, item)
	}
	return list
}

func NewSet[T comparable](items ...T) Set[T] {
	s := Set[T]{}
	for _, item := range items {
		s[item] = struct{}{}
	}
	return s
}

func Map[T, U any](in []T, convert func(T) U) []U {
	out := make([]U, len(in))
	for i, item := range in {
		out[i] = convert(item)
	}
	return out
}

func Tidy(names []string) { sort.Strings(names) }

func Checksum(object any) [32]byte {
	data, _ := json.Marshal(object)
	return sha256.Sum256(data)
}

func Dump(w io.Writer, m map[string]string) {
	for k, v := range m {
		io.WriteString(w, k+v)
	}
}

type Config struct {
	Hosts []string
	Owner string
}

func (c *Config) AddHost(host string) *Config {
	c.Hosts = append(c.Hosts, host)
	return c
}

func (c *Config) Render() string    { return strings.Join(c.Hosts, ",") }
func (c *Config) OwnerName() string { return c.Owner }

func Invert[K, V comparable](m map[K]V) map[V]K {
	inverse := map[V]K{}
	for k, v := range m {
		inverse[v] = k
	}
	return inverse
}

func Patch(from, to []string) []string {
	if slices.Equal(from, to) {
		return nil
	}
	return to
}
