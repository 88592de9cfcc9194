package outcome

import "slices"

// A run is a[a0:a1] and its counterpart b[b0:b1].
type run struct{ a0, a1, b0, b1 int }

// maxEdits bounds the time and memory of an alignment. Beyond it, all that lies
// between the common beginning and end is one run.
const maxEdits = 1500

// align divides two lists into runs of the same shapes, and the runs between those.
func align(a, b []string) []run {
	start, end := 0, 0
	same := func(x, y string) bool { return x == y || shape(x) == shape(y) }
	for start < min(len(a), len(b)) && same(a[start], b[start]) {
		start++
	}
	for start+end < min(len(a), len(b)) && same(a[len(a)-1-end], b[len(b)-1-end]) {
		end++
	}
	shapes := func(parts []string) []string {
		parts = slices.Clone(parts[start : len(parts)-end])
		for i, part := range parts {
			parts[i] = shape(part)
		}
		return parts
	}

	runs := []run{{0, start, 0, start}}
	add := func(r run) {
		last := runs[len(runs)-1]
		if gap := (run{last.a1, r.a0, last.b1, r.b0}); gap.a0 < gap.a1 || gap.b0 < gap.b1 {
			runs = append(runs, gap)
		}
		runs = append(runs, r)
	}
	for _, r := range commonRuns(shapes(a), shapes(b)) {
		add(run{start + r.a0, start + r.a1, start + r.b0, start + r.b1})
	}
	add(run{len(a) - end, len(a), len(b) - end, len(b)})
	return runs
}

// commonRuns returns a longest common subsequence, by Myers's greedy algorithm.
func commonRuns(a, b []string) []run {
	// reach[d][i] is how far into a one gets with d edits, i of them deletions.
	var reach [][]int
	// last returns where the last of those edits leads, and how many deletions preceded it.
	last := func(d, i int) (x, before int) {
		switch {
		case d == 0:
			return 0, 0
		case i == 0 || i < d && reach[d-1][i-1] < reach[d-1][i]:
			return reach[d-1][i], i
		}
		return reach[d-1][i-1] + 1, i - 1
	}
	for d := range maxEdits {
		reach = append(reach, make([]int, d+1))
		for i := range d + 1 {
			x, _ := last(d, i)
			y := x + d - 2*i
			for x < len(a) && y < len(b) && a[x] == b[y] {
				x, y = x+1, y+1
			}
			if reach[d][i] = x; x < len(a) || y < len(b) {
				continue
			}
			var runs []run
			for ; d >= 0; d-- {
				from, before := last(d, i)
				if to, offset := reach[d][i], d-2*i; from < to {
					runs = append(runs, run{from, to, from + offset, to + offset})
				}
				i = before
			}
			slices.Reverse(runs)
			return runs
		}
	}
	return nil
}
