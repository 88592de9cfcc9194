// Package oracle tests the analyzer against the truth. It generates small map
// loops, runs each under every order that the language allows, and compares the
// outcomes with what the analyzer reports and with what its fixes do.
//
// The package consists of tests:
//
//	go test ./internal/oracle -v # 800 programs
//	go test ./internal/oracle -v -timeout 0 -seed 1231 -programs 50000 -variants=false
//	go test ./internal/oracle -v -run Oracle -kinds 'panics|closures'
//	go test ./internal/oracle -v -show 'one outcome that' # the programs behind a figure
//
// # Programs
//
// A program is one function with one loop over a map with integer or string keys.
// It is of one kind or two, and each kind adds its own effects, conditions, exits
// or entries to those that the generator draws on. The kinds in proofkinds_test.go
// tempt a wrong proof, and those in fixkinds_test.go a wrong fix.
//
// Each program runs on 57 maps of one to four entries, in every order, with each
// entry that is added meanwhile both visited and skipped. An outcome is all that it
// returns, changes and calls, in order, and the value that it panics with.
//
// The programs keep to what a proof takes as given (see docs/levels.md). So what
// package log writes is no outcome, nor is a run that ends in a run-time panic.
//
// # Properties
//
//  1. -strict reports every program that has several outcomes on some input.
//  2. Respelling comparisons, inverting each if, or moving the deletes into helpers
//     does not change which rules fire. Renaming identifiers to words such as log,
//     lock and ID does not change whether -strict reports.
//  3. A fixed program compiles, is formatted and keeps its comments. Its rule and
//     its fix do not come again, and it has no new default or review finding.
//  4. Each outcome of a fixed program is one that the original can have. Here an
//     unread call in a condition changes nothing, as a fix may assume, but it can
//     see what unread work has done.
//  5. A fixed program has one outcome, or -strict reports it for another fault.
//  6. No fix adds a sort where the program relies on chance: where it can stop with
//     entries unvisited, other than to reject its input, or where order decides
//     which keys it keeps although it ranks none.
//
// Any disagreement fails the test, which prints the shortest programs for each
// property and kind. testdata/src/oracle, at the module's root, keeps loops that
// once disagreed and that the generator seldom makes.
//
// TestAssertions generates tests of sweeps. The default level may report an
// assertion only if some order fails it.
//
// # Limits
//
// A loop visits at most three added entries, and one input runs in at most 600
// orders. The oracle does not try the fixes of assertions, or the edits that only
// test -fix and run -fix make.
package oracle
