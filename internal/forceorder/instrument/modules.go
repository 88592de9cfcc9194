package instrument

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/sumdb/dirhash"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// sharedModule holds the copy of package ordered for the code that has none in its
// own module. It is never downloaded.
var sharedModule = module.Version{Path: "mapmutcheck.invalid", Version: "v0.0.0"}

// A layout decides where the go command finds rewritten files and package ordered.
//
// Each of the user's modules gets its own copy of package ordered, so that it builds
// under any go.mod. The go command refuses an overlay for a file in the module cache,
// but not through a symbolic link, so a dependency is replaced by a link to itself.
type layout struct {
	goCmd *gotest.Go
	// linkDir is the same from one command to the next if it can be, since the build
	// cache knows a package by its folder.
	linkDir string
	// host is the main module whose copy of package ordered serves vendored code.
	host *gocmd.Module
	// embedsAll holds the folders of modules where go:embed would take in that copy.
	embedsAll map[string]bool

	files    map[string][]byte         // the overlay
	replaced map[module.Version]string // modules, and the folders that replace them
	folders  []string                  // the copies of package ordered that exist only in the overlay
	direct   bool                      // the user's code imports sharedModule
}

func newLayout(goCmd *gotest.Go, listed []*gocmd.Package, tempDir string) *layout {
	l := &layout{
		goCmd:     goCmd,
		linkDir:   filepath.Join(tempDir, "modules"),
		embedsAll: make(map[string]bool),
		files:     make(map[string][]byte),
		replaced:  make(map[module.Version]string),
	}
	if dir, _ := diskcache.Dir(); dir != "" && isWritable(filepath.Join(dir, "modules")) {
		l.linkDir = filepath.Join(dir, "modules")
	}
	for _, p := range listed {
		if !p.IsUsers() {
			continue
		}
		if l.host == nil && p.Module.Main && !slices.Contains(strings.Split(p.Module.Path, "/"), "internal") {
			l.host = p.Module
		}
		if p.Dir == p.Module.Dir && slices.ContainsFunc(slices.Concat(p.EmbedPatterns, p.TestEmbedPatterns, p.XTestEmbedPatterns), embedsOrdered) {
			l.embedsAll[p.Dir] = true
		}
	}
	return l
}

// isWritable creates dir. As with the rest of the cache, any trouble is a miss.
func isWritable(dir string) bool {
	_ = os.MkdirAll(dir, 0o777)
	probe, err := os.MkdirTemp(dir, "draft")
	return err == nil && os.Remove(probe) == nil
}

func embedsOrdered(pattern string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(pattern, "all:"), "/")
	matches, _ := path.Match(first, ordered.Folder)
	return matches
}

// provider returns the module whose copy of package ordered p is to import, or nil
// if it can import none. A vendored tree cannot be given another module.
func (l *layout) provider(p *gocmd.Package) *gocmd.Module {
	switch {
	case p.IsVendored():
		return l.host
	case p.IsUsers() && (!l.embedsAll[p.Module.Dir] || l.goCmd.HasVendorFolder()):
		return p.Module
	}
	return &gocmd.Module{Path: sharedModule.Path}
}

// add puts a rewritten file of p into the overlay.
func (l *layout) add(p *gocmd.Package, file sourceFile) error {
	name := file.Path
	if !p.IsUsers() && !p.IsVendored() {
		link, err := l.link(p.Module)
		if err != nil {
			return err
		}
		name = link + strings.TrimPrefix(name, p.Module.Dir)
	}
	if err := l.provide(l.provider(p)); err != nil {
		return err
	}
	l.files[name] = file.Text
	l.direct = l.direct || p.IsUsers() && l.provider(p).Path == sharedModule.Path
	return nil
}

// provide adds a module's copy of package ordered.
func (l *layout) provide(m *gocmd.Module) error {
	if m.Path == sharedModule.Path {
		return l.provideShared()
	}
	folder := filepath.Join(m.Dir, ordered.Folder)
	if slices.Contains(l.folders, folder) {
		return nil
	}
	l.folders = append(l.folders, folder)
	names, err := fs.Glob(ordered.Source, "*.go")
	for _, name := range names {
		var readErr error
		l.files[filepath.Join(folder, name)], readErr = ordered.Source.ReadFile(name)
		err = errors.Join(err, readErr)
	}
	return err
}

// provideShared writes sharedModule to disk, where go vet and generators that load a
// package's imports look for it. Its folder is named after its content.
func (l *layout) provideShared() error {
	if l.replaced[sharedModule] != "" {
		return nil
	}
	if err := os.MkdirAll(l.linkDir, 0o777); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(l.linkDir, "draft")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	written := filepath.Join(draft, "module")
	if err := errors.Join(
		os.CopyFS(filepath.Join(written, ordered.Folder), ordered.Source),
		os.WriteFile(filepath.Join(written, "go.mod"), fmt.Appendf(nil, "module %s\n\ngo 1.18\n", sharedModule.Path), 0o666),
	); err != nil {
		return err
	}
	digest, err := dirhash.HashDir(written, "", dirhash.Hash1)
	if err != nil {
		return err
	}
	dir := filepath.Join(l.linkDir, shortHash(digest)+"-"+sharedModule.String())
	if err := os.Rename(written, dir); err != nil {
		// Systems differ in the error that they give if it is there already.
		if _, statErr := os.Stat(dir); statErr != nil {
			return fmt.Errorf("cannot write to %s: %w", l.linkDir, errors.Unwrap(err))
		}
	}
	l.replaced[sharedModule] = dir
	return nil
}

func shortHash(text string) string {
	digest := sha256.Sum256([]byte(text))
	return hex.EncodeToString(digest[:6])
}

// link replaces a module of the module cache by a link to it, and returns the link.
func (l *layout) link(m *gocmd.Module) (string, error) {
	version := module.Version{Path: m.Path, Version: m.Version}
	if link, done := l.replaced[version]; done {
		return link, nil
	}
	link := filepath.Join(l.linkDir, shortHash(m.Dir)+"-"+filepath.Base(m.Dir))
	if err := os.MkdirAll(l.linkDir, 0o777); err != nil {
		return "", err
	}
	if err := os.Symlink(m.Dir, link); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(m.Dir, "go.mod")); err != nil { // a folder needs one to replace a module
		l.files[filepath.Join(link, "go.mod")] = fmt.Appendf(nil, "module %s\n", modfile.AutoQuote(m.Path))
	}
	l.replaced[version] = link
	return link, nil
}

// moduleFiles returns go.work and each main module's go.mod, by name, with the
// replacements added. All of them get all, since a command may set GOWORK=off.
func (l *layout) moduleFiles() (map[string][]byte, error) {
	edited := make(map[string][]byte)
	if len(l.replaced) == 0 {
		return edited, nil
	}
	for _, dir := range l.goCmd.Modules {
		file, err := l.goCmd.ReadModFile(dir)
		if err != nil {
			return nil, err
		}
		file.AddNewRequire(sharedModule.Path, sharedModule.Version, !l.direct)
		if err := l.addReplacements(file.AddReplace); err != nil {
			return nil, err
		}
		file.SortBlocks() // or else go mod tidy would want to write the file
		file.Cleanup()
		edited[file.Syntax.Name] = modfile.Format(file.Syntax)
	}
	if work := l.goCmd.Workspace; work != nil {
		if err := l.addReplacements(work.AddReplace); err != nil {
			return nil, err
		}
		edited[work.Syntax.Name] = modfile.Format(work.Syntax)
	}
	return edited, nil
}

func (l *layout) addReplacements(add func(oldPath, oldVersion, newPath, newVersion string) error) error {
	for _, m := range slices.SortedFunc(maps.Keys(l.replaced), func(a, b module.Version) int { return cmp.Compare(a.Path, b.Path) }) {
		if err := add(m.Path, m.Version, l.replaced[m], ""); err != nil {
			return err
		}
	}
	return nil
}
