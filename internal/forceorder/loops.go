package forceorder

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/blame"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/instrument"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// A controlled is some packages of one module or workspace, with their loops rewritten.
type controlled struct {
	*session
	goCmd   *gotest.Go
	listed  []*gocmd.Package // by all the builds
	overlay *instrument.Overlay
	// folders gives the user's folder for each name that a stack trace may have for it.
	folders map[string]string
}

// list lists the packages of one build.
func (s *session) list(ctx context.Context, goCmd *gotest.Go, query gotest.Query) (b *instrument.Build, err error) {
	b = &instrument.Build{Go: goCmd}
	b.Compile = func() (_ []*gocmd.Package, err error) {
		if !query.Export {
			query.Export = true
			b.Listed, err = s.listNow(ctx, goCmd, query) // now with the compiler's errors
		}
		return b.Listed, err
	}
	b.Listed, err = s.listNow(ctx, goCmd, query)
	return b, err
}

func (s *session) listNow(ctx context.Context, goCmd *gotest.Go, query gotest.Query) ([]*gocmd.Package, error) {
	if s.console.progress("listing packages"); query.Export {
		s.console.progress("compiling packages to find their map loops")
	}
	return goCmd.List(ctx, query)
}

// control rewrites the loops of some builds. ByName is as in [instrument.Config].
func (s *session) control(builds []*instrument.Build, byName bool) (c *controlled, err error) {
	c = &controlled{session: s, goCmd: builds[0].Go, folders: make(map[string]string)}
	c.overlay, err = instrument.Packages(instrument.Config{Builds: builds, Dependencies: s.deps, ByName: byName, TempDir: s.tempDir})
	if err != nil {
		return nil, err
	}
	for _, b := range slices.Backward(builds) {
		c.listed = append(c.listed, b.Listed...)
		s.noteFiles(b)
	}
	for _, file := range slices.Sorted(maps.Keys(c.overlay.LeftAlone)) {
		s.console.warn(fmt.Sprintf("%s %s, so it cannot be rewritten and its loops are not under control", s.relative(file), c.overlay.LeftAlone[file]))
	}
	if c.overlay.Unlinked != nil {
		s.console.warn("the loops of dependencies are not under control: " + c.overlay.Unlinked.Error())
	}
	for modulePath, dir := range c.overlay.Modules {
		c.folders[filepath.ToSlash(dir)], c.folders[modulePath] = dir, dir // the second is for -trimpath
	}
	return c, nil
}

// noteFiles records how a build has the user's files, for the static analysis.
func (s *session) noteFiles(b *instrument.Build) {
	for _, p := range b.Loose {
		s.loose[filepath.Join(p.Dir, p.GoFiles[0])] = true
	}
	for _, p := range b.Listed {
		if !p.IsUsers() {
			continue
		}
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			s.tagsOf[filepath.Join(p.Dir, name)] = b.Go.Flags.Value("tags")
		}
	}
}

func (c *controlled) blameControl(tempDir string, progress func(string)) blame.Control {
	return blame.Control{
		TempDir:      tempDir,
		Own:          slices.Sorted(maps.Keys(c.folders)),
		InDependency: func(loop string) bool { return c.overlay.Loops[loop].Dependency != "" },
		Progress:     progress,
		Proved: func(cause *blame.Cause, subject string) {
			if c.rechecking {
				return
			}
			for _, loop := range cause.Loops {
				c.console.warn(fmt.Sprintf("the order of the loop at %v decides %s", c.loopPosition(loop.Name), c.relative(subject)))
			}
		},
	}
}

// checkLoopNames returns an error if -loop names a loop that none of the overlays has.
func (s *session) checkLoopNames(all ...*controlled) error {
	known := make(map[string]instrument.Loop)
	var listed []*gocmd.Package
	for _, c := range all {
		maps.Copy(known, c.overlay.Loops)
		listed = append(listed, c.listed...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.plan.Loops)) {
		if _, ok := known[name]; !ok {
			return unknownLoop(name, known, listed)
		}
	}
	return nil
}

var loopPosition = regexp.MustCompile(`:\d+:\d+$`)

// unknownLoop tells a name that is out of date from one in the wrong form, such
// as the position that a report prints.
func unknownLoop(name string, known map[string]instrument.Loop, listed []*gocmd.Package) error {
	holdsLoop := func(p *gocmd.Package) bool { return p.IsUsers() && p.Path() == path.Dir(name) }
	if loopPosition.MatchString(name) && slices.ContainsFunc(listed, holdsLoop) {
		return fmt.Errorf("there is no map loop at %s; if the code has changed, run again without -order and -loop", name)
	}
	example := "example.com/m/pkg/file.go:4:2"
	for _, other := range slices.Sorted(maps.Keys(known)) {
		if path.Base(other) == filepath.Base(name) {
			example = other
			break
		}
	}
	return fmt.Errorf("-loop: %s names no loop under control: want IMPORTPATH/FILE:LINE:COLUMN, such as %s", name, example)
}

type blamedLoop struct {
	Position
	Module   string     `json:"module,omitempty"`  // if the loop is in a dependency
	Callers  []Position `json:"callers,omitempty"` // the user's lines that reach such a loop
	Passing  keyOrder   `json:"passing"`
	Failing  keyOrder   `json:"failing"`
	Findings []Finding  `json:"findings,omitempty"`
	Advice   string     `json:"advice,omitempty"` // what to decide, where sorting would not help

	code     string // the text of its line, which tells it from others when lines move
	remedies []remedy
	declined []string // why it has no others
}

// failsAscending reports whether sorting the keys would only make the failure certain.
func (l *blamedLoop) failsAscending() bool { return l.Failing.Order.Kind == ordered.Ascending }

// ownLines returns where the user's code has the loop, or reaches it.
func (l *blamedLoop) ownLines() []Position {
	if l.Module != "" {
		return l.Callers
	}
	return []Position{l.Position}
}

// blamedLoops gives the advice to the loops that fail in ascending order.
func (c *controlled) blamedLoops(cause *blame.Cause, advice string) []*blamedLoop {
	var loops []*blamedLoop
	for _, loop := range cause.Loops {
		blamed := &blamedLoop{
			Position: c.loopPosition(loop.Name),
			Module:   c.overlay.Loops[loop.Name].Dependency,
			Passing:  newKeyOrder(cause.Passing, loop.Passing),
			Failing:  newKeyOrder(cause.Failing, loop.Failing),
		}
		source, _ := os.ReadFile(c.absolute(blamed.File)) // without it, the file alone tells loops apart
		if lines := strings.Split(string(source), "\n"); blamed.Line <= len(lines) {
			blamed.code = strings.TrimSpace(lines[blamed.Line-1])
		}
		for _, caller := range loop.Callers {
			blamed.Callers = append(blamed.Callers, c.callerPosition(caller))
		}
		if blamed.failsAscending() {
			blamed.Advice = advice
		}
		loops = append(loops, blamed)
	}
	return loops
}

func (c *controlled) loopPosition(name string) Position {
	loop := c.overlay.Loops[name]
	return Position{c.relative(loop.File), loop.Line, loop.Column}
}

func (c *controlled) loopPositions(names []string) []Position {
	var positions []Position
	for _, name := range names {
		positions = append(positions, c.loopPosition(name))
	}
	return positions
}

// callerPosition reads the FILE:LINE of a stack trace.
func (c *controlled) callerPosition(caller string) Position {
	colon := strings.LastIndex(caller, ":")
	file := caller[:colon]
	line, _ := strconv.Atoi(caller[colon+1:])
	for dir := path.Dir(file); dir != path.Dir(dir); dir = path.Dir(dir) {
		if folder, ok := c.folders[dir]; ok {
			file = filepath.Join(folder, file[len(dir):])
			break
		}
	}
	return Position{File: c.relative(file), Line: line}
}

// A Position is a place in a file. The file is relative to the working folder if
// it is within it, except in an [Analysis].
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"` // a caller has none
}

// in returns p with its file's name in another form.
func (p Position) in(form func(file string) string) Position {
	p.File = form(p.File)
	return p
}

func (p Position) String() string {
	if p.Column == 0 {
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// A keyOrder is how a loop went through one set of keys.
type keyOrder struct {
	Order ordered.Order `json:"order"`
	Len   int           `json:"len"`
	Keys  []string      `json:"keys"`
	Later []string      `json:"later,omitempty"` // another order of the same keys, in a later run of the loop
	Added []string      `json:"added,omitempty"` // entries added during the loop, and visited
}

func newKeyOrder(order ordered.Order, visits []ordered.Visit) keyOrder {
	k := keyOrder{Order: order, Keys: []string{}}
	for _, visit := range visits {
		switch {
		case visit.Added && k.Added == nil:
			k.Added = visit.Keys
		case visit.Added:
		case k.Len == 0:
			k.Len, k.Keys = visit.Len, visit.Keys
		case k.Later == nil && order.Kind == ordered.Reshuffle:
			k.Later = visit.Keys
		}
	}
	return k
}

func (k keyOrder) String() string {
	if k.Len == 0 {
		return fmt.Sprintf("(%v)", k.Order)
	}
	text := strings.Join(k.Keys, ", ")
	if k.Len > len(k.Keys) {
		text += fmt.Sprintf(" and %d more", k.Len-len(k.Keys))
	}
	if k.Added != nil {
		text += ", then entries added during the loop: " + strings.Join(k.Added, ", ")
	}
	if k.Later != nil {
		text += "; the next time: " + strings.Join(k.Later, ", ")
	}
	return fmt.Sprintf("%s (%v)", text, k.Order)
}
