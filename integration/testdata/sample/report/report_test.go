package report_test

import (
	"fmt"

	"example.com/sample/inventory"
)

func Example() {
	for _, place := range inventory.Places(map[string]int{"attic": 1, "cellar": 2}) {
		fmt.Println(place)
	}
	// Output:
	// attic
	// cellar
}
