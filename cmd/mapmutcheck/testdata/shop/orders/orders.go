package orders

import "example.com/shop/stock"

// Ship deletes through a method of another package, which takes a fact to see.
func Ship(s *stock.Shelf, paid map[string]bool) bool {
	for name := range s.Items {
		if !paid[name] {
			return false
		}
		s.Remove(name)
	}
	return true
}
