package changes

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Set holds the files that have changed, in both versions.
type Set struct {
	top     string
	files   map[string]*version // as they are now, by their path from top
	removed map[string][]place  // the lines that are gone from the old versions, by their text
	isNew   map[place]bool      // the answers so far
}

// A version is the lines of a file that are not blank.
type version struct {
	texts []string    // without white space
	added map[int]int // the index of each line that was added, by its number
	count int         // of all lines
}

type place struct {
	file  *version
	index int
}

func newSet(top string) *Set {
	return &Set{top: top, files: map[string]*version{}, removed: map[string][]place{}, isNew: map[place]bool{}}
}

func newVersion() *version { return &version{added: map[int]int{}} }

// append returns the place of line, unless it is blank.
func (v *version) append(line string) (place, bool) {
	v.count++
	text := strings.Join(strings.Fields(line), "")
	if text == "" {
		return place{}, false
	}
	v.texts = append(v.texts, text)
	return place{v, len(v.texts) - 1}, true
}

func (v *version) appendAdded(line string) {
	if at, ok := v.append(line); ok {
		v.added[v.count] = at.index
	}
}

func (p place) text() string { return p.file.texts[p.index] }

func (s *Set) addUntracked(name, content string) {
	s.files[name] = newVersion()
	for line := range strings.Lines(content) {
		s.files[name].appendAdded(line)
	}
}

// addPatch takes a patch that has one hunk for each file, with all of its lines.
func (s *Set) addPatch(patch string) error {
	var before, after *version
	inHunk := false
	for line := range strings.Lines(patch) {
		switch marker, text := line[0], line[1:]; {
		case strings.HasPrefix(line, "diff "):
			before, after, inHunk = newVersion(), newVersion(), false
		case !inHunk && strings.HasPrefix(line, "+++ "):
			name, err := fileName(line)
			if err != nil {
				return err
			}
			s.files[name] = after
		case !inHunk:
			inHunk = strings.HasPrefix(line, "@@ ")
		case marker == '+':
			after.appendAdded(text)
		case marker == '-':
			if at, ok := before.append(text); ok {
				s.removed[at.text()] = append(s.removed[at.text()], at)
			}
		case marker == ' ' || marker == '\n': // the latter with diff.suppressBlankEmpty
			before.append(text)
			after.append(text)
		}
	}
	return nil
}

// fileName reads +++ b/name, in which git quotes an unusual name as C does.
func fileName(header string) (string, error) {
	name := strings.TrimRight(strings.TrimPrefix(header, "+++ "), "\t\n")
	if strings.HasPrefix(name, `"`) {
		unquoted, err := strconv.Unquote(name)
		if err != nil {
			return "", fmt.Errorf("file name %s: %w", name, err)
		}
		name = unquoted
	}
	return strings.TrimPrefix(name, "b/"), nil
}

func (s *Set) version(file string) *version {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	rel, _ := filepath.Rel(s.top, file) // a file on another volume is in no version
	return s.files[filepath.ToSlash(rel)]
}

// HasFile reports whether the content of a file has changed.
func (s *Set) HasFile(file string) bool { return s.version(file) != nil }

// HasLine reports whether a line of a file was added or edited, and not merely moved.
func (s *Set) HasLine(file string, line int) bool {
	v := s.version(file)
	if v == nil {
		return false
	}
	index, added := v.added[line]
	if !added {
		return false
	}
	at := place{v, index}
	if _, ok := s.isNew[at]; !ok {
		s.isNew[at] = !s.claimOrigin(at)
	}
	return s.isNew[at]
}

// minMoved is how many letters and digits have to move together. Less than that,
// such as a test and its return, is the same in many places by chance.
const minMoved = 40

// claimOrigin reports whether the line was removed elsewhere along with its
// neighbours. A removed line is the origin of one line only, so a copy is new.
func (s *Set) claimOrigin(at place) bool {
	origins := s.removed[at.text()]
	best, most := -1, minMoved-1
	for i, origin := range origins {
		if size := sharedSize(at, origin); size > most {
			best, most = i, size
		}
	}
	if best >= 0 {
		s.removed[at.text()] = slices.Delete(origins, best, best+1)
	}
	return best >= 0
}

// sharedSize counts the letters and digits of the lines around a that are also around b.
func sharedSize(a, b place) int {
	const reach = 50 // lines; more would not change the choice, and costs time in a large table
	x, y, size := a.file.texts, b.file.texts, 0
	same := func(offset int) bool {
		i, j := a.index+offset, b.index+offset
		return min(i, j) >= 0 && i < len(x) && j < len(y) && x[i] == y[j]
	}
	first := 0
	for first > -reach && same(first-1) {
		first--
	}
	for offset := first; offset < reach && same(offset); offset++ {
		for _, r := range x[a.index+offset] {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				size++
			}
		}
	}
	return size
}
