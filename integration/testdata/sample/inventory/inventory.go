// Package inventory is harmless by itself. Its importers learn from facts that
// its lists are in map order.
package inventory

// A Stock counts items by name.
type Stock struct{ Count map[string]int }

// Items lists the items.
func (s *Stock) Items() []string {
	var items []string
	for item := range s.Count {
		items = append(items, item)
	}
	return items
}

// Places lists the places.
func Places(shelves map[string]int) []string {
	var places []string
	for place := range shelves {
		places = append(places, place)
	}
	return places
}
