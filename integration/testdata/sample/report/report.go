// Package report has findings whose cause lies in another package.
package report

import (
	"crypto/sha256"
	"strings"

	"example.com/sample/inventory"
)

// ItemsTag changes when the items do.
func ItemsTag(s *inventory.Stock) [32]byte {
	return sha256.Sum256([]byte(strings.Join(s.Items(), ",")))
}

// PlacesTag changes when the places do.
func PlacesTag(shelves map[string]int) [32]byte {
	return sha256.Sum256([]byte(strings.Join(inventory.Places(shelves), ",")))
}
