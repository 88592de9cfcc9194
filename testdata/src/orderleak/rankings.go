package orderleak

import (
	"cmp"
	"slices"
	"sort"
)

type hit struct {
	page   string
	count  int
	rating float64
	line   int
}

func Busiest(counts map[string]int) (hits []hit) {
	// reason: ranked-by-count
	for page, n := range counts { // want `a sort that compares count alone`
		hits = append(hits, hit{page: page, count: n})
	}
	sort.Slice(hits, func(i, j int) bool { return hits[i].count > hits[j].count })
	return hits
}

// Fractions tie less often than counts, so it takes a cut to matter.
func ByRating(ratings map[string]float64) (hits []hit) {
	for page, rating := range ratings {
		hits = append(hits, hit{page: page, rating: rating})
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(b.rating, a.rating) })
	return hits
}

func TopRated(ratings map[string]float64) []hit {
	var hits []hit
	// reason: ranked-and-cut
	for page, rating := range ratings { // want `compares rating alone and is cut by position`
		hits = append(hits, hit{page: page, rating: rating})
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(b.rating, a.rating) })
	return hits[:3]
}

type options struct{ timeout string }

func (o *options) read(m map[string]string) {
	for k, v := range m {
		switch k {
		case "timeout":
			o.timeout = v
		case "deadline":
			o.timeout = v
		}
	}
}

func removeDeepestFirst(depths map[string]int, remove func(string)) {
	var hits []hit
	// reason: separate-entries
	for dir, depth := range depths {
		hits = append(hits, hit{page: dir, count: depth})
	}
	sort.Slice(hits, func(i, j int) bool { return hits[i].count > hits[j].count })
	for _, h := range hits {
		remove(h.page)
	}
}

// Whoever gave the priorities has made them differ.
func ByPriority(routes map[string]route) []route {
	var all []route
	for _, r := range routes {
		all = append(all, r)
	}
	sort.Slice(all, func(i, j int) bool { return all[i].priority < all[j].priority })
	return all
}

func soleWinner(votes map[string]int) (winner string, ok bool) {
	most := 0
	for name, n := range votes {
		if n > most {
			winner, most, ok = name, n, true
		} else if n == most {
			ok = false
		}
	}
	return winner, ok
}

func majority(votes map[string]int, voters int) string {
	winner, most := "", 0
	for name, n := range votes {
		if n > most {
			winner, most = name, n
		}
	}
	if 2*most <= voters {
		return ""
	}
	return winner
}
