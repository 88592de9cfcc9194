//go:build !emptyanalyzer

package main

import "github.com/mapmutcheck/mapmutcheck/analyzers"

var analyzer = analyzers.Analyzer
