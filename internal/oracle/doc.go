// Package oracle tests the analyzer against the truth. It generates small map
// loops, runs each under every order that the language allows, and compares the
// outcomes with what the analyzer reports and with what its fixes do.
//
// The package consists of tests. See docs/oracle.md.
package oracle
