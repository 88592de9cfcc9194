package stock_test

import (
	"testing"

	"example.com/shop/orders"
	"example.com/shop/stock"
)

func TestShip(t *testing.T) {
	s := &stock.Shelf{Items: map[string]int{"tea": 1, "rice": 2}}
	orders.Ship(s, map[string]bool{"tea": true})
	if len(s.Items) != 1 {
		t.Errorf("left %v", s.Items)
	}
}
