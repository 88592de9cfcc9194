// The tester runs each generated test under every order, and prints whether any fails it.
package main

import (
	"encoding/json"
	"log"
	"os"

	"oracle/ordered"
)

type recorder struct{ failed bool }

func (r *recorder) Error(string) { r.failed = true }

var tests []func(*recorder)

func main() {
	fails := make([]bool, len(tests))
	for i, test := range tests {
		var r recorder
		for range ordered.Runs {
			test(&r)
		}
		fails[i] = r.failed
	}
	if err := json.NewEncoder(os.Stdout).Encode(fails); err != nil {
		log.Fatal(err)
	}
}
