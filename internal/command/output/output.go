// Package output writes the result of a run as text, JSON, SARIF or GitHub
// annotations. The same result always gives the same bytes.
package output

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/command/driver"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

// A Report is a result, and what is needed to present it.
type Report struct {
	*driver.Result
	Dir     string // file names are shown relative to it
	Tool    *analysis.Analyzer
	Checks  []*analysis.Analyzer
	Version string
}

// Path returns the name to show for a file. It stays absolute in the standard
// library and the module cache, where a relative one would only be longer.
func (r Report) Path(file string) string {
	for _, foreign := range slices.Concat(r.GoRoots, r.ModuleCaches) {
		if paths.Within(foreign, file) && !paths.Within(foreign, r.Dir) {
			return file
		}
	}
	return paths.Relative(r.Dir, file)
}

// Position returns file:line:column.
func (r Report) Position(p unit.Position) string {
	p.File = r.Path(p.File)
	return p.String()
}

// Shorten makes the file names in a message relative to the working folder.
func (r Report) Shorten(message string) string {
	if filepath.Dir(r.Dir) == r.Dir {
		return message
	}
	prefix := r.Dir + string(filepath.Separator)
	message = strings.TrimPrefix(message, prefix)
	return strings.NewReplacer(" "+prefix, " ", "\n"+prefix, "\n", "\t"+prefix, "\t").Replace(message)
}

// Failure says in one message what could not be analysed, and why.
func (r Report) Failure(f driver.Failure) string {
	message := r.Shorten(f.Message)
	if f.Package == "" {
		return message
	}
	return "cannot analyse " + f.Package + ": " + message
}

// Summary returns the first paragraph of an analyzer's documentation as one line.
func Summary(a *analysis.Analyzer) string {
	first, _, _ := strings.Cut(strings.TrimSpace(a.Doc), "\n\n")
	return strings.Join(strings.Fields(first), " ")
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "\t")
	return encoder.Encode(value)
}

// sources reads each file once, and holds its lines with their ends.
type sources map[string][]string

func (s sources) lines(file string) []string {
	lines, ok := s[file]
	if !ok {
		content, _ := os.ReadFile(file) // a file that is gone has no lines to show
		for line := range bytes.Lines(content) {
			lines = append(lines, string(line))
		}
		s[file] = lines
	}
	return lines
}

// line returns a line without its end, and whether it exists.
func (s sources) line(file string, number int) (string, bool) {
	lines := s.lines(file)
	if number < 1 || number > len(lines) {
		return "", false
	}
	return strings.TrimRight(lines[number-1], "\r\n"), true
}

// before returns the text on the line of p that precedes it, as an editor shows
// it, for formats whose columns count characters and not bytes.
func (s sources) before(p unit.Position) string {
	column := max(p.Column-1, 0)
	line, ok := s.line(p.File, p.Line)
	if !ok {
		return strings.Repeat(" ", column)
	}
	return strings.TrimPrefix(line[:min(column, len(line))], "\uFEFF")
}
