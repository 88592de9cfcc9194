package oracle

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

var (
	seed     = flag.Uint64("seed", 1, "seed of the generator")
	count    = flag.Int("programs", 800, "number of programs to generate")
	vary     = flag.Bool("variants", true, "also analyse each program in other spellings")
	examples = flag.Int("examples", 3, "number of programs to show for each kind of disagreement")
	show     = flag.String("show", "", "also show the programs behind the figures whose names match this `regexp`")
)

// batchSize is the number of programs that share a package and a binary.
const batchSize = 1000

// A subject is a program, and all that is made from it.
type subject struct {
	program  *program
	original *file
	variants map[string]*file
	fixes    []fix
}

// A fix is a program after the fixes of one level.
type fix struct {
	level  finding.Level
	rules  []string // those that had a fix
	titles []string // of those fixes
	file   *file
}

// The titles of the fixes that promise more than others.
const (
	sortedKeysTitle = "Iterate over sorted keys"
	tieBreakTitle   = "Break ties by key"
)

var variants = map[string]style{
	"renaming":                  {renamed: true},
	"inverting each if":         {inverted: true},
	"moving deletes to helpers": {deletesInHelper: true},
	"respelling comparisons":    {respelled: true},
}

func TestOracle(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(300))
	m := newModule(t)
	figures := tally{}
	for parity, keys := range keyTypes {
		var programs []*program
		for number := parity; number < *count; number += len(keyTypes) {
			programs = append(programs, generate(*seed, number))
		}
		for batch := range slices.Chunk(programs, batchSize) {
			m.examine(t, sharedFiles(t, keys), batch, figures)
		}
	}
	figures.report(t, "fixes", "programs with several outcomes", "programs with one outcome")
}

func (m *module) examine(t *testing.T, shared []*file, programs []*program, figures tally) {
	var subjects []*subject
	var written, fixed []*file
	for _, p := range programs {
		s := newSubject(t, p)
		subjects = append(subjects, s)
		written = append(written, s.original)
		m.write(t, s.original.path(), s.original.source) // for the fixes to read
		for _, name := range slices.Sorted(maps.Keys(s.variants)) {
			written = append(written, s.variants[name])
		}
	}
	analysed := withRenamed(shared)
	m.analyse(t, analysed, written)
	for _, f := range slices.Concat(analysed, written) {
		if f.invalid != nil {
			t.Fatalf("the generator is at fault: %v\n%s", f.invalid, f.source)
		}
	}
	for _, s := range subjects {
		s.applyFixes()
		for _, fix := range s.fixes {
			fixed = append(fixed, fix.file)
		}
	}
	m.analyse(t, shared, fixed)
	found := m.run(t, shared, subjects)
	for _, s := range subjects {
		s.checkReport(found[s.original.name], figures)
		s.checkVariants(figures)
		for _, fix := range s.fixes {
			s.checkFix(fix, found[fix.file.name], figures)
		}
	}
}

func newSubject(t *testing.T, p *program) *subject {
	write := func(name string, st style) *file {
		source, err := p.source(name, st)
		if err != nil {
			t.Fatalf("the generator is at fault in %s: %v", name, err)
		}
		return &file{name: name, source: source}
	}
	s := &subject{program: p, original: write(p.name, style{}), variants: map[string]*file{}}
	for name, st := range variants {
		if *vary && !bytes.Equal(write(p.name, st).source, s.original.source) {
			s.variants[name] = write(p.name+strings.Fields(name)[0], st)
		}
	}
	return s
}

// applyFixes leaves out the strict level's result where it is the same as the default's.
func (s *subject) applyFixes() {
	var previous []byte
	for _, level := range levels {
		if f := s.original.fixed(level, "same"); f != nil && !bytes.Equal(f.source, previous) {
			previous = f.source
			rules := s.original.rules(level, func(finding finding.Finding) bool { return finding.Fix != nil })
			s.fixes = append(s.fixes, fix{level, rules, s.original.titles(level), s.original.fixed(level, fmt.Sprint(s.original.name, "fixed", level))})
		}
	}
}

// checkReport checks that the strict level reports every program with several outcomes.
func (s *subject) checkReport(seen evidence, figures tally) {
	rules := s.original.rules(finding.Strict, nil)
	example := fmt.Sprintf("%s%v %s", s.original.source, rules, seen.Varies)
	figures.count("programs", "")
	switch {
	case seen.Varies != "" && rules == nil:
		figures.count("programs with several outcomes", "")
		figures.disagree("-strict misses a program with several outcomes", example)
	case seen.Varies != "":
		figures.count("programs with several outcomes", "")
		figures.count("programs with several outcomes that -strict reports", "")
	default:
		figures.count("programs with one outcome", "")
		if seen.Cut {
			figures.count("programs with one outcome, and an input with too many orders to try", example)
		}
		if rules != nil {
			figures.count("programs with one outcome that -strict reports", example)
		}
		if s.original.findings[finding.Default] != nil {
			figures.count("programs with one outcome that the default level reports", example)
		}
	}
}

// checkVariants checks that the same rules fire however a program is written.
func (s *subject) checkVariants(figures tally) {
	for name, variant := range s.variants {
		figures.count("variants made by "+name, "")
		for _, level := range levels {
			if before, after := s.original.rules(level, nil), variant.rules(level, nil); !slices.Equal(before, after) {
				figures.disagree(name+" changes the verdict", fmt.Sprintf("%s%v\n%s%v", s.original.source, before, variant.source, after))
				break
			}
		}
	}
}

// checkFix checks that a fixed program compiles, satisfies the rule that fixed
// it, and has a single outcome, which is one of the original's.
func (s *subject) checkFix(fix fix, seen evidence, figures tally) {
	example := fmt.Sprintf("%s%v\n%s", s.original.source, fix.rules, fix.file.source)
	figures.count("fixes", "")
	figures.count("fixes: "+strings.Join(fix.titles, " and "), example)
	if fix.file.invalid != nil {
		figures.disagree("a fix does not compile", example+fix.file.invalid.Error())
		return
	}
	if slices.ContainsFunc(fix.file.rules(fix.level, nil), func(rule string) bool { return slices.Contains(fix.rules, rule) }) {
		figures.disagree("a rule fires again after its fix", example)
	}
	if seen.Varies == "" && slices.ContainsFunc(fix.file.rules(finding.Default, nil), s.isNewByDefault) {
		figures.disagree("a fix raises a default finding", example)
	}
	if seen.Foreign != "" {
		figures.disagree("a fix gives an outcome that the original cannot", example+seen.Foreign)
	}
	if seen.Costly != "" {
		figures.disagree("a fix changes the class of a loop's cost", example+seen.Costly)
	}
	switch remaining := fix.file.rules(finding.Strict, nil); {
	case seen.Varies == "" && slices.ContainsFunc(remaining, isAboutTies) && slices.Equal(fix.titles, []string{tieBreakTitle}):
		figures.disagree("-strict reports a loop whose ties are broken", fmt.Sprintf("%s%v", example, remaining))
	case seen.Varies == "":
	case remaining == nil:
		figures.disagree("a fix leaves several outcomes, and -strict is silent", example+seen.Varies)
	default:
		figures.disagree(secondFault, fmt.Sprintf("%s%v %s", example, remaining, seen.Varies))
	}
}

func isAboutTies(rule string) bool { return strings.HasPrefix(rule, "tied-") }

// isNewByDefault allows for a second fault, which the loop's one finding has covered so far.
func (s *subject) isNewByDefault(rule string) bool { return !slices.Contains(s.original.faults, rule) }

// secondFault is the one kind of disagreement that does not fail the test. A fix
// mends the fault that its rule names, and a loop can have another.
const secondFault = "a fix leaves several outcomes, and -strict reports the cause"

// A tally holds the figures of a run by name.
type tally map[string]*figure

type figure struct {
	count    int
	fails    bool
	examples []string
}

func (figures tally) count(name, example string) {
	if figures[name] == nil {
		figures[name] = new(figure)
	}
	figures[name].count++
	if example != "" {
		figures[name].examples = append(figures[name].examples, example)
	}
}

func (figures tally) disagree(kind, example string) {
	name := "disagreement: " + kind
	figures.count(name, example)
	figures[name].fails = kind != secondFault
}

// report fails the test for a disagreement, or if one of the needed figures is zero.
func (figures tally) report(t *testing.T, needed ...string) {
	var table strings.Builder
	for _, name := range slices.Sorted(maps.Keys(figures)) {
		f := figures[name]
		fmt.Fprintf(&table, "\n%7d  %s", f.count, name)
		if f.fails {
			t.Fail()
		}
		if f.fails || *show != "" && regexp.MustCompile(*show).MatchString(name) {
			slices.SortFunc(f.examples, func(a, b string) int { return len(a) - len(b) })
			for _, example := range f.examples[:min(*examples, len(f.examples))] {
				t.Logf("%s\n%s", name, strings.ReplaceAll(example, "package main\n\n", ""))
			}
		}
	}
	t.Logf("seed %d%s", *seed, &table)
	if slices.ContainsFunc(needed, func(name string) bool { return figures[name] == nil }) {
		t.Error("the programs are too few or too much alike to test anything")
	}
}
