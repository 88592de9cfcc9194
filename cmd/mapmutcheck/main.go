// The mapmutcheck command finds bugs caused by the order of iteration over maps.
//
// It runs by itself, or under the go command:
//
//	mapmutcheck ./...
//	go vet -vettool="$(command -v mapmutcheck)" ./...
//
// Run mapmutcheck -h for the flags, and mapmutcheck explain for the checks.
package main

import (
	"os"

	"github.com/mapmutcheck/mapmutcheck/analyzers"
	"github.com/mapmutcheck/mapmutcheck/internal/command/cli"
)

func main() {
	os.Exit(cli.Main(analyzers.Analyzer))
}
