package store

import (
	"maps"
	"slices"
	"strings"
)

func Format(m map[string]int, sorted bool) string {
	if sorted {
		return strings.Join(slices.Sorted(maps.Keys(m)), ";")
	}
	return strings.Join(Names(m), ";")
}

type Response struct{ Names []string }

func Listing(m map[string]int, sorted bool) Response {
	names := Names(m)
	if !sorted {
		return Response{names}
	}
	slices.Sort(names)
	return Response{names}
}

type Rated struct {
	Name  string
	Score int
}

func Ranked(m map[string]int) (ranked []Rated) {
	for name, score := range m {
		ranked = append(ranked, Rated{name, score})
	}
	slices.SortFunc(ranked, func(a, b Rated) int { return b.Score - a.Score })
	return ranked
}

func Table(m map[string]string) []string {
	rows := make([]string, len(m)+1)
	rows[0] = "NAME"
	i := 0
	for name := range m {
		i++
		rows[i] = name
	}
	return rows
}
