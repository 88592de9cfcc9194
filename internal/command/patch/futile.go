package patch

import (
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

// A Place identifies a finding across edits to its function.
type Place struct{ file, function, text string }

// PlaceOf returns the place of f.
func PlaceOf(f unit.Finding) Place { return Place{f.File, f.Function, f.Text()} }

// Futile returns the places at which p has left as many findings as there were before it.
func (p Patch) Futile(before, after []unit.Finding) []Place {
	change := map[Place]int{}
	for _, f := range before {
		change[PlaceOf(f)]--
	}
	for _, f := range after {
		change[PlaceOf(f)]++
	}
	var places []Place
	for _, f := range p.Fixed {
		if place := PlaceOf(f); change[place] >= 0 && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}
