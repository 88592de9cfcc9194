package load

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
)

const project = `
-- m/go.mod --
module example.com/m
go 1.25
require (
	example.com/lib v1.0.0
	example.com/m/nested v1.0.0
)
replace example.com/lib => ../lib
replace example.com/m/nested => ../nested
replace example.com/unused => ../unused
ignore ./app/ignored
-- m/app/app.go --
package app

import (
	_ "example.com/lib"
	_ "example.com/m/inner/util"
	_ "example.com/m/nested"
)

func f() {}
-- m/app/other.go --
//go:build aaaa

package app
-- m/app/empty/README --
-- m/app/fenced/go.mod --
-- m/app/fenced/f.go --
package fenced
-- m/app/ignored/i.go --
package ignored
-- m/inner/util/util.go --
package util
-- m/inner/extra/extra.go --
package extra
-- lib/go.mod --
module example.com/lib
go 1.25
-- lib/lib.go --
package lib
-- nested/go.mod --
module example.com/m/nested
-- nested/nested.go --
package nested
-- unused/go.mod --
module example.com/unused
`

// A fixture is a project whose files all have the same time, long ago. So only
// their content can show a change.
type fixture struct {
	*testing.T
	root string
	cfg  Config
}

func (f *fixture) write(name, content string) {
	name = filepath.Join(f.root, name)
	f.check(os.MkdirAll(filepath.Dir(name), 0o777))
	f.check(os.WriteFile(name, []byte(content), 0o666))
}

func (f *fixture) edit(name, before, after string) {
	content, err := os.ReadFile(filepath.Join(f.root, name))
	f.check(err)
	f.write(name, strings.Replace(string(content), before, after, 1))
}

func (f *fixture) remove(name string) { f.check(os.RemoveAll(filepath.Join(f.root, name))) }

func (f *fixture) runGo(args ...string) {
	goCmd, err := gocmd.Open(f.Context(), f.cfg.Dir, "")
	f.check(err)
	_, err = goCmd.Run(f.Context(), args...)
	f.check(err)
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) age() {
	f.check(filepath.WalkDir(f.root, func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chtimes(name, time.Time{}, time.Unix(1e9, 0))
	}))
}

// list returns the answer to the first query, and whether it had been kept.
func (f *fixture) list(store *diskcache.Store) (packages []*gocmd.Package, wasKept bool) {
	cfg := f.cfg
	cfg.Store, cfg.TempDir = store, f.TempDir()
	q := resolve(cfg).queries[0]
	goCmd, err := q.openGo(f.Context())
	f.check(err)
	_, wasKept = q.recall(goCmd)
	packages, _ = q.listPackages(f.Context(), goCmd) // to fail is an answer too
	return packages, wasKept
}

func newFixture(t *testing.T) (*fixture, *diskcache.Store) {
	for name, value := range map[string]string{
		"MAPMUTCHECK_CACHE": t.TempDir(), "GOFLAGS": "", "GOWORK": "", "GOPROXY": "off", "GOTOOLCHAIN": "local",
		"GODEBUG": "goindex=0", // the go command's index goes by size and time
	} {
		t.Setenv(name, value)
	}
	f := &fixture{T: t, root: t.TempDir()}
	f.cfg = Config{Dir: filepath.Join(f.root, "m"), Args: []string{"./app/..."}, Tests: true}
	for _, file := range txtar.Parse([]byte(project)).Files {
		f.write(file.Name, string(file.Data))
	}
	return f, diskcache.Open()
}

func TestKeptListingFollowsChanges(t *testing.T) {
	vendor := func(f *fixture) { f.runGo("mod", "vendor") }
	workspace := func(f *fixture) { f.write("go.work", "go 1.25\nuse ./m\n") }
	for _, test := range []struct {
		name            string
		prepare, change func(*fixture)
	}{
		{"import", nil, func(f *fixture) { f.edit("m/app/app.go", "func", "import _ \"unsafe\"\nfunc") }},
		{"constraint of the same size", func(f *fixture) { f.cfg.Tags = "bbbb" }, func(f *fixture) { f.edit("m/app/other.go", "aaaa", "bbbb") }},
		{"new file", nil, func(f *fixture) { f.write("m/app/new.go", "package app") }},
		{"new test", nil, func(f *fixture) { f.write("m/app/app_test.go", "package app_test") }},
		{"new C file", nil, func(f *fixture) { f.write("m/app/c.c", "") }},
		{"removed file", nil, func(f *fixture) { f.remove("m/app/other.go") }},
		{"new folder", nil, func(f *fixture) { f.write("m/app/a/b/b.go", "package b") }},
		{"first file of a folder", nil, func(f *fixture) { f.write("m/app/empty/e.go", "package empty") }},
		{"package called vendor", nil, func(f *fixture) { f.write("m/app/vendor/v.go", "package vendor") }},
		{"fence removed", nil, func(f *fixture) { f.remove("m/app/fenced/go.mod") }},
		{"ignore line removed", nil, func(f *fixture) { f.edit("m/go.mod", "ignore ./app/ignored", "") }},
		{"import of an import", nil, func(f *fixture) {
			f.write("m/inner/util/util.go", `package util; import _ "example.com/m/inner/extra"`)
		}},
		{"module above an import", nil, func(f *fixture) { f.write("m/inner/go.mod", "module inner") }},
		{"ambiguous import", nil, func(f *fixture) { f.write("m/nested/n.go", "package nested") }},
		{"file of a replacement", nil, func(f *fixture) { f.write("lib/new.go", "package lib") }},
		{"go.mod of a replacement", nil, func(f *fixture) { f.edit("lib/go.mod", "1.25", "1.24") }},
		{"vendor folder", nil, vendor},
		{"vendored file", vendor, func(f *fixture) { f.write("m/vendor/example.com/lib/lib.go", `package lib; import _ "unsafe"`) }},
		{"modules.txt", vendor, func(f *fixture) { f.edit("m/vendor/modules.txt", "1.25", "1.24") }},
		{"vendor folder removed", vendor, func(f *fixture) { f.remove("m/vendor") }},
		{"new go.work", nil, func(f *fixture) { f.write("go.work", "go 1.25\nuse ./m\nuse ./lib\n") }},
		{"edited go.work", workspace, func(f *fixture) { f.edit("go.work", "use", "use ./lib\nuse") }},
		{"-tags", nil, func(f *fixture) { f.cfg.Tags = "aaaa" }},
		{"GOFLAGS", nil, func(f *fixture) { f.Setenv("GOFLAGS", "-tags=aaaa") }},
		{"go env -w", func(f *fixture) { f.Setenv("GOENV", filepath.Join(f.root, "env")) }, func(f *fixture) { f.runGo("env", "-w", "GOFLAGS=-tags=aaaa") }},
		{"GOOS", func(f *fixture) { f.write("lib/a_plan9.go", "package lib") }, func(f *fixture) { f.Setenv("GOOS", "plan9"); f.Setenv("GOARCH", "386") }},
		{"arguments", nil, func(f *fixture) { f.cfg.Args = []string{"./..."} }},
	} {
		t.Run(test.name, func(t *testing.T) {
			f, store := newFixture(t)
			if test.prepare != nil {
				test.prepare(f)
			}
			f.age()
			before, _ := f.list(store)
			if again, wasKept := f.list(store); !wasKept || !reflect.DeepEqual(again, before) {
				t.Fatalf("the listing was not kept as it was; kept is %t", wasKept)
			}
			test.change(f)
			f.age()
			if after, wasKept := f.list(store); wasKept || reflect.DeepEqual(after, before) {
				t.Errorf("the change did not lead to another listing; kept is %t", wasKept)
			}
		})
	}
}

func TestListingOutlastsEditBelowImports(t *testing.T) {
	f, store := newFixture(t)
	f.age()
	f.list(store)
	f.edit("m/app/app.go", "{}", "{ println() }")
	f.write("m/app/notes.txt", "")
	if _, wasKept := f.list(store); !wasKept {
		t.Error("the packages were listed again")
	}
}

func TestListingIsNotKept(t *testing.T) {
	for name, change := range map[string]func(*fixture){
		"just edited":  func(f *fixture) { f.edit("lib/lib.go", "", "") },
		"just removed": func(f *fixture) { f.remove("m/app/other.go") },
		"with an error": func(f *fixture) {
			f.remove("lib/lib.go")
			f.age()
		},
		"for a pattern of import paths": func(f *fixture) { f.cfg.Args = []string{"example.com/m/..."} },
		"with -modfile": func(f *fixture) {
			f.check(os.Link(filepath.Join(f.cfg.Dir, "go.mod"), filepath.Join(f.cfg.Dir, "other.mod")))
			f.Setenv("GOFLAGS", "-modfile=other.mod")
			f.age()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, store := newFixture(t)
			f.age()
			change(f)
			f.list(store)
			if packages, wasKept := f.list(store); wasKept || len(packages) == 0 {
				t.Errorf("got %d packages, and kept is %t", len(packages), wasKept)
			}
		})
	}
}
