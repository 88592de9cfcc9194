package stock

import "strings"

type Shelf struct{ Items map[string]int }

func (s *Shelf) Remove(name string) { delete(s.Items, name) }

// ClearEmpty removes what has run out, and reports whether everything had.
func (s *Shelf) ClearEmpty() bool {
	for name, count := range s.Items {
		if count > 0 {
			return false
		}
		delete(s.Items, name)
	}
	return true
}

// Find is reported only at the strict level.
func (s *Shelf) Find(prefix string) string {
	for name := range s.Items {
		if strings.HasPrefix(name, prefix) {
			return name
		}
	}
	return ""
}
