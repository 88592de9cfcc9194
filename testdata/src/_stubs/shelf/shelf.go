// Package shelf is a module that its users cannot change.
package shelf

import "sort"

func Describe(books map[string]int) (text string) {
	for title := range books {
		text += title + "\n"
	}
	return text
}

func Titles(books map[string]int) (titles []string) {
	for title := range books {
		titles = append(titles, title)
	}
	return titles
}

func Popular(loans map[string]int) []string {
	titles := Titles(loans)
	sort.Slice(titles, func(i, j int) bool { return loans[titles[i]] > loans[titles[j]] })
	return titles
}

func Dust(books map[string]int, wipe func(string)) {
	for title := range books {
		wipe(title)
	}
}
