// Package passcache remembers that a package's tests have passed, by the rules of go
// test: for as long as the binary, the flags, and the environment variables and files
// that the tests read stay the same. Any trouble with it is a miss.
package passcache

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
)

// A Cache holds a result of type R for each package that has passed. A nil one holds nothing.
type Cache[R any] struct {
	store    *diskcache.Store
	salt     string
	listedAt time.Time
	packages map[string]*gocmd.Package // by ImportPath
}

// Open returns the cache for packages that were listed with their build IDs, starting at
// listedAt, or nil if there is none. Options holds all else that decides how they are run.
func Open[R any](goCmd *gotest.Go, listed []*gocmd.Package, listedAt time.Time, options string) *Cache[R] {
	store := diskcache.Open()
	if store.IsOff() {
		return nil
	}
	expiry, _ := os.ReadFile(filepath.Join(goCmd.GOCACHE, "testexpire.txt")) // go clean -testcache writes it
	c := &Cache[R]{store: store, listedAt: listedAt, packages: make(map[string]*gocmd.Package)}
	// The runtime reads GODEBUG before the log of inputs starts.
	c.salt = fmt.Sprintf("passed %q", append(goCmd.Flags.Args(), options, goCmd.GOFLAGS, os.Getenv("GODEBUG"), string(expiry)))
	for _, p := range listed {
		c.packages[p.ImportPath] = p
	}
	return c
}

type entry[R any] struct {
	Inputs []gotest.Input
	State  [sha256.Size]byte
	Result R
}

// Get returns the result that was put for p, if it still holds.
func (c *Cache[R]) Get(p *gocmd.Package) (result R, ok bool) {
	key, ok := c.key(p)
	if !ok {
		return result, false
	}
	var e entry[R]
	if json.Unmarshal(c.store.Get(key), &e) != nil {
		return result, false
	}
	state, _ := stateOf(e.Inputs)
	return e.Result, state == e.State
}

// Put records a pass of tests that read these inputs.
func (c *Cache[R]) Put(p *gocmd.Package, inputs []gotest.Input, result R) {
	key, ok := c.key(p)
	if !ok {
		return
	}
	state, modified := stateOf(inputs)
	if _, edited := stateOf(c.sources(p)); edited.After(c.listedAt) || modified.After(c.listedAt) {
		return // what passed may not be what the key and the state describe
	}
	if data, err := json.Marshal(entry[R]{inputs, state, result}); err == nil {
		c.store.Put(key, data)
	}
}

// sources returns the user's files that p's tests are built from.
func (c *Cache[R]) sources(p *gocmd.Package) []gotest.Input {
	var files []gotest.Input
	for _, importPath := range c.packages[p.ImportPath+".test"].Deps {
		if dep := c.packages[importPath]; dep != nil && dep.IsUsers() {
			for _, name := range slices.Concat(dep.GoFiles, dep.CgoFiles, dep.EmbedFiles) {
				files = append(files, gotest.Input{Kind: gotest.Examined, Name: filepath.Join(dep.Dir, name)})
			}
		}
	}
	return files
}

// key identifies p's test binary without linking it, by the go command's ID for each of
// the packages in it.
func (c *Cache[R]) key(p *gocmd.Package) (key diskcache.Key, ok bool) {
	if c == nil || c.packages[p.ImportPath+".test"] == nil {
		return key, false
	}
	main := c.packages[p.ImportPath+".test"]
	hash := sha256.New()
	fmt.Fprintln(hash, c.salt, p.Dir, main.DefaultGODEBUG)
	for _, importPath := range append(slices.Clone(main.Deps), main.ImportPath) {
		dep := c.packages[importPath]
		if importPath == "unsafe" {
			continue
		} else if dep == nil || dep.BuildID == "" { // it does not compile
			return key, false
		}
		fmt.Fprintln(hash, dep.ImportPath, dep.BuildID)
	}
	return diskcache.Key(hash.Sum(nil)), true
}

// stateOf returns a hash of what the inputs now are, and when a file among them was
// last modified.
func stateOf(inputs []gotest.Input) (state [sha256.Size]byte, modified time.Time) {
	hash := sha256.New()
	describe := func(info os.FileInfo, err error) {
		if fmt.Fprintln(hash, err); err != nil {
			return
		}
		fmt.Fprintln(hash, info.Name(), info.Size(), info.Mode(), info.ModTime().UnixNano())
		if info.ModTime().After(modified) {
			modified = info.ModTime()
		}
	}
	for _, in := range inputs {
		if in.Kind == gotest.Variable {
			value, isSet := os.LookupEnv(in.Name)
			fmt.Fprintf(hash, "%q %t\n", value, isSet)
			continue
		}
		describe(os.Lstat(in.Name))
		info, err := os.Stat(in.Name)
		switch describe(info, err); {
		case err != nil || in.Kind != gotest.Opened:
		case info.IsDir():
			entries, _ := os.ReadDir(in.Name)
			for _, entry := range entries {
				describe(entry.Info())
			}
		case info.Mode().IsRegular(): // its time alone misses an edit within one tick
			fmt.Fprintln(hash, copyFile(hash, in.Name))
		}
	}
	return [sha256.Size]byte(hash.Sum(nil)), modified
}

func copyFile(w io.Writer, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
