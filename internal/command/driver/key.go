package driver

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/command/load"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

// exportKey sums up everything that the types and facts of a package depend on.
//
// Build tags count through the files that they select, so a package that they
// do not touch is shared between runs with different tags. An import counts
// through its export, less the lines, so a change that leaves that as it was
// goes no further.
func (r *run) exportKey(t *task, v view) diskcache.Key {
	p := t.pkg
	hash := sha256.New()
	fmt.Fprintf(hash, "toolchain %q %q %q %q\n", p.Env.GOVERSION, p.Env.GOOS, p.Env.GOARCH, p.Env.GOEXPERIMENT)
	fmt.Fprintf(hash, "package %q %q %q %q\n", p.Path, p.GoVersion, p.Module.Path, p.Module.Version)
	for _, file := range inputFiles(p) {
		fmt.Fprintf(hash, "file %q %s\n", file, t.digests[file])
	}
	if p.Cgo != nil {
		fmt.Fprintf(hash, "cgo %q\n", p.Cgo.Settings)
	}
	for _, source := range slices.Sorted(maps.Keys(t.imports)) {
		fmt.Fprintf(hash, "import %q %x\n", source, t.imports[source].export.views[v].whole)
	}
	return diskcache.Key(hash.Sum(nil))
}

// recordKey is the key of a package's findings. They have an entry of their own,
// so that a package first seen as a dependency is not taken to have none.
// The digests add the ignored files, whose names a fix must not take for an import.
func (r *run) recordKey(t *task, exportKey diskcache.Key) diskcache.Key {
	return sha256.Sum256(fmt.Appendf(nil, "findings %x %q %q %q", exportKey, r.cfg.Flags, r.cfg.Explain, t.digests)) // fmt sorts the keys
}

func inputFiles(p *load.Package) []string {
	if p.Cgo == nil {
		return p.GoFiles
	}
	return slices.Concat(p.Sources(), p.Cgo.OtherFiles)
}

func (r *run) digestInputs(p *load.Package) (map[string]string, error) {
	digests := make(map[string]string)
	for _, file := range inputFiles(p) {
		content, err := r.cfg.Overlay.ReadFile(file)
		if err != nil {
			return nil, err
		}
		digests[file] = unit.Digest(content)
	}
	for _, file := range p.IgnoredFiles {
		content, _ := r.cfg.Overlay.ReadFile(file) // the build does not need it
		digests[file] = unit.Digest(content)
	}
	return digests, nil
}
