package load

import (
	"crypto/sha256"
	"fmt"
	"go/parser"
	"go/token"
	"hash"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
)

// A surveyor sums up what go list reads to answer a query.
//
// Of the user's Go files that is the part up to the last import, so most edits
// leave the sum as it is. Other code is taken to be unchanged by the rules of the go
// command's own index: files by size and time, and the module cache while it is there.
type surveyor struct {
	hash     hash.Hash
	modified time.Time // the last time at which a file or folder changed
	seen     map[string]bool
}

func (q *query) survey(goCmd *gocmd.Go, packages []*gocmd.Package) (sum diskcache.Key, modified time.Time) {
	s := &surveyor{hash: sha256.New(), seen: make(map[string]bool)}

	// What decides the versions of the modules, and where they are read from.
	local := goCmd.LocalModules()
	for _, m := range local {
		s.addFile(filepath.Join(m.Dir, "go.mod"), whole)
		s.addFile(filepath.Join(m.Dir, "go.sum"), whole)
	}
	if goCmd.Workspace != nil {
		s.addFile(goCmd.GOWORK, whole)
		s.addFile(goCmd.GOWORK+".sum", whole)
	}
	s.addFile(filepath.Join(goCmd.Root(), "vendor"), nil)
	s.addFile(filepath.Join(goCmd.Root(), "vendor", "modules.txt"), whole)

	for _, pattern := range q.patterns {
		if dir, ok := q.treeOf(pattern); ok {
			s.addTree(dir, ignoresAround(dir))
		}
	}
	for _, p := range packages {
		// Any module whose path fits could come to hold the package, or cease to.
		for _, m := range local {
			if rest, ok := strings.CutPrefix(p.Path()+"/", m.Path+"/"); ok {
				s.addPackage(m.Dir, filepath.Join(m.Dir, rest))
			}
		}
		if paths.Within(goCmd.GOMODCACHE, p.Dir) {
			s.addFile(p.Dir, nil)
		} else {
			s.addFolder(p.Dir, nil)
		}
	}
	return diskcache.Key(s.hash.Sum(nil)), s.modified
}

// addTree adds the folders that dir/... can match.
func (s *surveyor) addTree(dir string, ignored ignores) {
	s.addFolder(dir, throughImports)
	entries, _ := os.ReadDir(dir) // addFolder has noted the error
	for _, entry := range entries {
		switch below := filepath.Join(dir, entry.Name()); {
		case !entry.IsDir() || ignored.match(below):
		case entry.Name() == "vendor": // a package may have that name
			s.addFolder(below, throughImports)
		case !isIgnoredFolder(entry.Name()) && !s.addFile(filepath.Join(below, "go.mod"), whole):
			s.addTree(below, ignored)
		}
	}
}

// addPackage adds a folder, and each go.mod that could take it out of its module.
func (s *surveyor) addPackage(module, dir string) {
	s.addFolder(dir, throughImports)
	for ; len(dir) > len(module); dir = filepath.Dir(dir) {
		s.addFile(filepath.Join(dir, "go.mod"), whole)
	}
}

// addFolder adds the files that can be part of a package. Of Go files it reads that part.
func (s *surveyor) addFolder(dir string, part func([]byte) []byte) {
	if s.seen[dir] {
		return
	}
	s.seen[dir] = true
	entries, err := os.ReadDir(dir)
	s.noteTime(dir)
	fmt.Fprintf(s.hash, "folder %q %v\n", dir, err)
	for _, entry := range entries {
		switch name := filepath.Join(dir, entry.Name()); filepath.Ext(name) {
		case ".go":
			s.addFile(name, part)
		case ".c", ".cc", ".cpp", ".cxx", ".m", ".h", ".hh", ".hpp", ".hxx", ".f", ".F", ".for", ".f90", ".s", ".S", ".sx", ".swig", ".swigcxx", ".syso":
			s.addFile(name, nil)
		}
	}
}

// addFile adds a part of a file or, if part is nil, its size and time. It reports
// whether there is such a file.
func (s *surveyor) addFile(name string, part func([]byte) []byte) bool {
	defer s.noteTime(name) // last, so that it covers what has been read
	info, err := os.Stat(name)
	switch {
	case err != nil:
		fmt.Fprintf(s.hash, "%q\n", err)
		return false
	case part == nil || !info.Mode().IsRegular():
		fmt.Fprintf(s.hash, "%q %d %d\n", name, info.Size(), info.ModTime().UnixNano())
	default:
		content, err := os.ReadFile(name)
		fmt.Fprintf(s.hash, "%q %x %v\n", name, sha256.Sum256(part(content)), err)
	}
	return !info.IsDir()
}

// noteTime notes when name last changed. If it is missing, its folder tells since when.
func (s *surveyor) noteTime(name string) {
	info, err := os.Stat(name)
	if err == nil && info.ModTime().After(s.modified) {
		s.modified = info.ModTime()
	} else if err != nil && name != filepath.Dir(name) {
		s.noteTime(filepath.Dir(name))
	}
}

func whole(content []byte) []byte { return content }

// throughImports returns a Go file up to the end of its imports.
func throughImports(src []byte) []byte {
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return src
	}
	return src[:file.End()-file.FileStart]
}
