package instrument

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
)

// A graph is the listed packages, with the text of the user's files.
type graph struct {
	packages map[string]*gocmd.Package // by ImportPath
	texts    map[string][]byte         // by file name
	keys     map[string]diskcache.Key  // by ImportPath
	salt     string                    // tells one toolchain from another
}

func goFiles(p *gocmd.Package) []string {
	files := slices.Concat(p.GoFiles, p.CgoFiles)
	for i, name := range files {
		files[i] = filepath.Join(p.Dir, name)
	}
	return files
}

// unitKey returns a hash of all that a unit's rewritten files depend on.
func (g *graph) unitKey(u *unit) diskcache.Key {
	return sha256.Sum256(fmt.Appendf(nil, "%x %s %t %t", g.key(u.ImportPath), u.orderedPath, u.mayBeNamed, u.IsUsers()))
}

// key returns a hash of all that a package's types depend on.
func (g *graph) key(importPath string) diskcache.Key {
	key, done := g.keys[importPath]
	p := g.packages[importPath]
	if done || p == nil {
		return key
	}
	g.keys[importPath] = key // ends an import cycle, which will not compile
	hash := sha256.New()
	fmt.Fprintln(hash, g.salt, p.Path())
	if p.Module != nil {
		fmt.Fprintln(hash, p.Module.Path, p.Module.GoVersion)
	}
	for _, file := range goFiles(p) {
		fmt.Fprintf(hash, "%q\n", file)
		g.hashContent(hash, p, file)
	}
	for _, imported := range p.Imports {
		fmt.Fprintf(hash, "%x\n", g.key(imported))
	}
	g.keys[importPath] = diskcache.Key(hash.Sum(nil))
	return g.keys[importPath]
}

// hashContent adds nothing for a file of the standard library or the module
// cache, which its name and the toolchain's version identify.
func (g *graph) hashContent(hash io.Writer, p *gocmd.Package, file string) {
	if text, ok := g.texts[file]; ok {
		fmt.Fprintf(hash, "%x\n", sha256.Sum256(text))
	} else if p.IsVendored() {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(hash, info.Size(), info.ModTime().UnixNano())
		}
	}
}
