//go:build emptyanalyzer

package main

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// With this build tag the command loads and type-checks as usual and analyses
// nothing. The benchmark uses it to tell the driver's cost from the checks'.
var analyzer = &analysis.Analyzer{
	Name:       "mapmutcheck",
	Doc:        "do nothing but declare a fact",
	FactTypes:  []analysis.Fact{new(emptyFact)},
	ResultType: reflect.TypeFor[*finding.Result](),
	Run:        func(*analysis.Pass) (any, error) { return new(finding.Result), nil },
}

type emptyFact struct{}

func (*emptyFact) AFact() {}
