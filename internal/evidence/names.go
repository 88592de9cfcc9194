package evidence

import (
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/spelling"
)

// This file tells what a name suggests.

// namesMeasure reports whether a number by this name rates things, and so can be
// the same for several.
func namesMeasure(name string) bool {
	return spelling.EndsWithWord(name, "priority", "weight", "score", "count", "cost", "size", "total", "freq", "frequency", "distance")
}

// namesSerial reports whether a number by this name says where or when something is,
// and so is seldom the same for several.
func namesSerial(name string) bool {
	return spelling.EndsWithWord(name, "id", "index", "idx", "pos", "position", "offset", "begin", "start", "end", "line", "order", "seq", "sequence", "number",
		"version", "revision", "generation", "height", "epoch", "term", "time", "timestamp", "ts", "date", "at", "created", "modified", "updated")
}

// namesDiagnostics reports whether a function or a flag by this name serves a developer, not a user.
func namesDiagnostics(name string) bool {
	words := []string{"log", "logf", "logger", "logging", "debug", "dbg", "dev", "dump", "trace", "warn", "warning"}
	return spelling.StartsWithWord(name, "infof", "infow", "infoln") || spelling.StartsWithWord(name, words...) || spelling.EndsWithWord(name, words...)
}

// namesErrors reports whether a function by this name looks for faults, or words them.
func namesErrors(name string) bool {
	words := []string{"validate", "error", "errors"}
	return spelling.StartsWithWord(name, words...) || spelling.EndsWithWord(name, words...)
}

// namesPriority reports whether somebody has chosen a number by this name, in order to settle an order.
func namesPriority(name string) bool { return spelling.EndsWithWord(name, "priority") }

// namesSideProject reports whether a folder of this name has code that a project
// runs for itself, or only shows.
func namesSideProject(folder string) bool {
	return slices.Contains(sideProjects, strings.TrimPrefix(folder, "_")) || strings.Contains(folder, "e2e")
}

var sideProjects = strings.Fields("bench benchmark benchmarks demo demos example examples fake fakes hack loadtest mock mocks " +
	"sample samples script scripts test testhelper testhelpers testing tests testutil testutils")

// namesIdentity reports whether a field or getter of this name is what its value is usually stored under.
func namesIdentity(name string) bool {
	return spelling.EndsWithWord(name, "id", "uid", "uuid", "name", "key")
}

// namesID reports whether a field of this name tells the elements of a slice apart.
func namesID(name string) bool {
	return slices.Contains([]string{"id", "uid", "uuid"}, strings.ToLower(name))
}

// namesImports reports whether a map or a function by this name has the imports of a source file.
func namesImports(name string) bool { return spelling.EndsWithWord(name, "imports") }

// namesEnvironment reports whether a field, map or function by this name has a process's environment.
func namesEnvironment(name string) bool {
	words := []string{"env", "envs", "environ", "environment"}
	return spelling.StartsWithWord(name, words...) || spelling.EndsWithWord(name, words...)
}
