package forceorder

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
)

// An impact is what some changed files can do to the tests of one module or workspace.
type impact struct {
	everything bool
	rebuilt    map[string]bool // the folders of packages whose importers are affected too
	retested   map[string]bool // those of packages whose own tests alone are
	trees      []string        // folders in and below which all tests are
	packages   map[string]*gocmd.Package
}

var (
	moduleFiles = []string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt", ".mapmutcheck.yaml", ".mapmutcheck.yml"}
	// sourceTypes are the extensions of the files that the go command builds from.
	sourceTypes = strings.Fields(".go .c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .F .for .f90 .s .S .sx .swig .swigcxx .syso")
)

// newImpact errs towards testing too much, since a test can read any file.
func newImpact(changed []string, root string, listed []*gocmd.Package) *impact {
	im := &impact{rebuilt: make(map[string]bool), retested: make(map[string]bool), packages: make(map[string]*gocmd.Package)}
	isPackage := make(map[string]bool)
	for _, p := range listed {
		im.packages[p.ImportPath], isPackage[p.Dir] = p, true
		// Go by the patterns, since a deleted file is no longer among those that are embedded.
		if len(p.EmbedPatterns) > 0 && slices.ContainsFunc(changed, func(file string) bool { return mayEmbed(p, file) }) {
			im.rebuilt[p.Dir] = true
		}
	}
	for _, file := range changed {
		dir := filepath.Dir(file)
		inRoot, _ := filepath.Rel(root, file) // both are absolute
		owner, _, isTestdata := strings.Cut("/"+filepath.ToSlash(inRoot), "/testdata/")
		switch isSource := slices.Contains(sourceTypes, filepath.Ext(file)); {
		case isPackage[dir] && isSource && !strings.HasSuffix(file, "_test.go"):
			im.rebuilt[dir] = true
		case isTestdata:
			im.trees = append(im.trees, filepath.Join(root, owner))
		case slices.Contains(moduleFiles, filepath.Base(file)):
			im.everything = true
		case isPackage[dir]:
			im.retested[dir] = true
		case filepath.Ext(file) == ".go", filepath.Ext(file) == ".md", isHidden(inRoot):
		default:
			im.everything = true
		}
	}
	return im
}

func mayEmbed(p *gocmd.Package, file string) bool {
	return slices.ContainsFunc(p.EmbedPatterns, func(pattern string) bool {
		for name := file; paths.Within(p.Dir, name) && name != p.Dir; name = filepath.Dir(name) {
			if matches, _ := filepath.Match(filepath.FromSlash(strings.TrimPrefix(pattern, "all:")), name[len(p.Dir)+1:]); matches {
				return true
			}
		}
		return false
	})
}

func isHidden(relative string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(relative), "/"), func(part string) bool {
		return part != ".." && strings.HasPrefix(part, ".")
	})
}

// affects reports whether the change can affect the tests of p, or keep them from building.
func (im *impact) affects(p *gocmd.Package) bool {
	if im.everything || im.retested[p.Dir] || slices.ContainsFunc(im.trees, func(dir string) bool { return paths.Within(dir, p.Dir) }) {
		return true
	}
	if main := im.packages[p.ImportPath+".test"]; main != nil {
		p = main
	}
	return slices.ContainsFunc(append(slices.Clone(p.Deps), p.ImportPath), func(importPath string) bool {
		dep := im.packages[importPath]
		return dep != nil && (im.rebuilt[dep.Dir] || dep.Error != nil)
	})
}
