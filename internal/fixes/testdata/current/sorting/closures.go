package sorting

type deferredJob struct{ run func() }

func (j deferredJob) start() { j.run() }

type entryHooks struct{ onEntry func(string) }

func (h entryHooks) fire(k string) { h.onEntry(k) }

func lastWinsInStruct(m map[string]int) (list []string, pick string) {
	for k := range m { // want SortKeys? may overwrite pick
		deferredJob{func() { pick = k }}.start()
		list = append(list, k)
	}
	return list, pick
}

func lastWinsInHook(m map[string]int) (list []string, last string) {
	h := entryHooks{onEntry: func(k string) { last = k }}
	for k := range m { // want SortKeys? may overwrite last
		h.fire(k)
		list = append(list, k)
	}
	return list, last
}

func lastWinsLater(m map[string]int) (later []func(), pick *string) {
	pick = new(string)
	for k := range m { // want SortKeys? may overwrite
		later = append(later, func() { *pick = k })
	}
	return later, pick
}

func closuresThatAdd(m map[string]int) (later []func(), total *int) {
	total = new(int)
	for k := range m { // want SortKeys
		later = append(later, func() { *total += len(k) })
	}
	return later, total
}

type spot struct{ row, column int }

func lastStructWins(m map[string]spot) (list []string, best spot) {
	for k, v := range m { // want SortKeys? may overwrite best
		struct{ apply func() }{func() { best = v }}.apply()
		list = append(list, k)
	}
	return list, best
}
