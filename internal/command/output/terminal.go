package output

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// A color is the parameter of an ANSI "select graphic rendition" sequence.
type color string

const (
	bold  color = "1"
	faint color = "2"
	red   color = "1;31"
	green color = "32"
	cyan  color = "1;36"
)

// maxGap is the most lines between two marks that are shown rather than elided.
const maxGap = 4

// A mark underlines part of a line.
type mark struct {
	start, end unit.Position
	label      string
	color      color
}

type terminal struct {
	Report
	out     strings.Builder
	src     sources
	colored bool
}

// Terminal writes each finding with its source:
//
//	ledger.go:18:2: loop deletes from l.waiting but can return early [partial-sweep] (mapmutate)
//	  18 | for id, entry := range l.waiting {
//	     | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//	  19 |     if !entry.done {
//	  20 |         return false
//	     |         ^^^^^^^^^^^^ loop left here
func (r Report) Terminal(w io.Writer, colored bool) error {
	t := &terminal{Report: r, src: make(sources), colored: colored}
	for _, f := range r.Findings {
		t.finding(f)
	}
	_, err := io.WriteString(w, t.out.String())
	return err
}

func (t *terminal) paint(c color, text string) string {
	if !t.colored {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

func (t *terminal) finding(f unit.Finding) {
	fmt.Fprintf(&t.out, "%s %s %s\n", t.paint(bold, display.Printable(t.Position(f.Start))+":"), display.Printable(f.Message), t.paint(faint, finding.Tag(f.Rule, f.Check)))

	marks := []mark{{f.Start, f.End, "", red}}
	for _, related := range f.Related {
		marks = append(marks, mark{related.Start, related.End, related.Message, cyan})
	}
	// One excerpt for each file, the finding's own first.
	for len(marks) > 0 {
		first := marks[0].start
		var here, elsewhere []mark
		for _, m := range marks {
			_, readable := t.src.line(m.start.File, m.start.Line)
			switch {
			case m.start.File != first.File:
				elsewhere = append(elsewhere, m)
			case readable:
				here = append(here, m)
			case m.label != "":
				fmt.Fprintf(&t.out, "  %s\n", t.textLine(m.start, m.label))
			}
		}
		if len(here) > 0 {
			if first.File != f.Start.File {
				fmt.Fprintf(&t.out, "  %s\n", t.paint(bold, display.Printable(t.Position(first))+":"))
			}
			t.excerpt(here)
		}
		marks = elsewhere
	}
	if f.Fix != nil {
		fmt.Fprintf(&t.out, "  %s %s\n", t.paint(green, "-fix:"), display.Printable(f.Fix.Message))
	}
	t.out.WriteString("\n")
}

// excerpt shows the marked lines of one file, and the short gaps between them.
func (t *terminal) excerpt(marks []mark) {
	slices.SortStableFunc(marks, func(a, b mark) int { return a.start.Compare(b.start) })
	file := marks[0].start.File
	width := len(strconv.Itoa(marks[len(marks)-1].start.Line))
	row := func(number, text string) {
		fmt.Fprintf(&t.out, "  %s%s\n", t.paint(faint, fmt.Sprintf("%*s |", width, number)), strings.TrimRight(" "+text, " "))
	}

	shown := marks[0].start.Line - 1
	for _, m := range marks {
		if m.start.Line-shown-1 > maxGap {
			row("", t.paint(faint, "..."))
			shown = m.start.Line - 1
		}
		for shown < m.start.Line {
			shown++
			line, _ := t.src.line(file, shown)
			row(strconv.Itoa(shown), visible(line))
		}
		line, _ := t.src.line(file, shown)
		from, to := m.extent(line)
		indent := utf8.RuneCountInString(visible(line[:from]))
		length := max(utf8.RuneCountInString(visible(line[from:to])), 1)
		row("", strings.Repeat(" ", indent)+t.paint(m.color, strings.TrimSpace(strings.Repeat("^", length)+" "+display.Printable(m.label))))
	}
}

// extent returns the bytes of line to underline. A mark without an end on that
// line runs to the line's end; one in another package has no column either.
func (m mark) extent(line string) (from, to int) {
	from, to = min(cmp.Or(m.start.Column, 1)-1, len(line)), len(line)
	if m.end.Line == m.start.Line && m.end.Column > m.start.Column {
		to = min(m.end.Column-1, to)
	}
	from = to - len(strings.TrimLeft(line[from:to], " \t"))
	return from, from + len(strings.TrimRight(line[from:to], " \t"))
}

func visible(source string) string {
	return strings.ReplaceAll(display.Printable(strings.TrimPrefix(source, "\uFEFF")), "\t", "    ")
}
