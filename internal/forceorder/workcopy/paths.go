package workcopy

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
)

func outermost(roots []string) []string {
	var kept []string
	for _, root := range slices.Sorted(slices.Values(roots)) {
		if !slices.ContainsFunc(kept, func(dir string) bool { return paths.Within(dir, root) }) {
			kept = append(kept, root)
		}
	}
	return kept
}

func (c *Copy) holds(name string) bool {
	return slices.ContainsFunc(c.roots, func(dir string) bool { return paths.Within(dir, name) }) && !c.leavesOut(name)
}

func (c *Copy) leavesOut(name string) bool {
	return slices.ContainsFunc(c.leaveOut, func(dir string) bool { return paths.Within(dir, name) })
}

// mirror returns the place in the copy for any absolute name. C: becomes a folder C.
func (c *Copy) mirror(name string) string {
	volume := filepath.VolumeName(name)
	return filepath.Join(c.dir, strings.TrimSuffix(volume, ":"), name[len(volume):])
}

// Path returns the copy of a file, or the file itself if it is not copied.
func (c *Copy) Path(name string) string {
	if !c.holds(name) {
		return name
	}
	return c.mirror(name)
}

// Original undoes [Copy.Path].
func (c *Copy) Original(name string) string {
	rel, err := filepath.Rel(c.dir, name)
	if err != nil || !filepath.IsLocal(rel) {
		return name
	}
	if filepath.VolumeName(c.dir) != "" {
		drive, rest, _ := strings.Cut(rel, `\`)
		return drive + `:\` + rest
	}
	return string(filepath.Separator) + rel
}

// Redirector returns a function that makes the absolute paths within an argument or an
// environment entry lead to the copy, so that -o $PWD/out does not write to the user's
// tree. Aliases gives other spellings of folders, and the folders that they stand for.
func (c *Copy) Redirector(aliases map[string]string) func(string) string {
	var spellings []string
	for _, root := range c.roots {
		spellings = append(spellings, regexp.QuoteMeta(root))
	}
	for alias := range aliases {
		spellings = append(spellings, regexp.QuoteMeta(alias))
	}
	slices.Sort(spellings)
	const boundary = `\s"'=:;,<>|&()`
	paths := regexp.MustCompile(`(^|^-\w|[` + boundary + `])(` + strings.Join(spellings, "|") + `)([^` + boundary + `]*)`)
	paths.Longest()
	return func(text string) string {
		return paths.ReplaceAllStringFunc(text, func(match string) string {
			parts := paths.FindStringSubmatch(match)
			before, root, rest := parts[1], parts[2], parts[3]
			if dir, ok := aliases[root]; ok {
				root = dir
			}
			if rest != "" && !os.IsPathSeparator(rest[0]) || !c.holds(root+rest) {
				return match
			}
			return before + c.mirror(root) + rest
		})
	}
}

// Unredirect gives the paths in a command's output as they would be without the copy.
func (c *Copy) Unredirect(text string) string {
	for _, root := range c.roots {
		text = strings.ReplaceAll(text, c.mirror(root), root)
	}
	return text
}
