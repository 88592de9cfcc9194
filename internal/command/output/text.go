package output

import (
	"io"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

// Text writes one line for each finding, and indents its related positions.
func (r Report) Text(w io.Writer) error {
	var out strings.Builder
	for _, f := range r.Findings {
		out.WriteString(r.textLine(f.Start, f.Text()) + "\n")
		for _, related := range f.Related {
			out.WriteString("\t" + r.textLine(related.Start, related.Message) + "\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (r Report) textLine(p unit.Position, message string) string {
	return display.Printable(r.Position(p) + ": " + message)
}

// Explanation writes the notes, each indented by its depth.
func (r Report) Explanation(w io.Writer) error {
	var out strings.Builder
	for _, n := range r.Notes {
		line := display.Printable(n.Text)
		if n.Position.Line > 0 {
			line = r.textLine(n.Position, n.Text)
		}
		out.WriteString(strings.Repeat("  ", n.Depth) + line + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}
