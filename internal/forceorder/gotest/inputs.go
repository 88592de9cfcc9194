package gotest

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
)

// An Input is something outside the binary that a test has read.
type Input struct {
	Kind InputKind
	Name string // of a variable, or else absolute
}

// An InputKind says how much of an input was read.
type InputKind string

// The kinds of input, as the testing package logs them.
const (
	Variable InputKind = "getenv"
	Opened   InputKind = "open"
	Examined InputKind = "stat"
)

// An InputLog collects the inputs of all the runs of a binary.
type InputLog struct {
	file   string
	inputs map[Input]bool
	missed bool // a run has left no log
}

// LogInputs has each run log its inputs to a file, as under go test.
func (b *Binary) LogInputs(file string) *InputLog {
	b.log = &InputLog{file: file, inputs: make(map[Input]bool)}
	return b.log
}

// collect reads and removes the log of a run that started in dir.
func (l *InputLog) collect(dir string) {
	data, err := os.ReadFile(l.file)
	os.Remove(l.file)
	if err != nil || !strings.HasSuffix(string(data), "\n") {
		l.missed = true
	}
	for line := range strings.Lines(string(data)) {
		switch kind, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); InputKind(kind) {
		case Variable:
			l.inputs[Input{Variable, name}] = true
		case Opened, Examined:
			l.inputs[Input{InputKind(kind), paths.Resolve(dir, name)}] = true
		case "chdir":
			dir = name
			l.inputs[Input{Examined, dir}] = true
		}
	}
}

// Inputs returns the variables, and the files that count, or false if they are not all known.
func (l *InputLog) Inputs(counts func(file string) bool) ([]Input, bool) {
	inputs := slices.SortedFunc(maps.Keys(l.inputs), func(a, b Input) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return slices.DeleteFunc(inputs, func(in Input) bool { return in.Kind != Variable && !counts(in.Name) }), !l.missed
}
