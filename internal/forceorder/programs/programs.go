// Package programs finds the Go programs that a command might build. They have to be
// rewritten before it runs, and it may build them from a Makefile or a script.
package programs

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/base/toolchain"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/instrument"
)

// Programs are those of the main modules, and the tools of other modules that the
// command or a go:generate line names.
type Programs struct {
	gotest.Query
	// Loose has a package for each file of a program that build constraints exclude,
	// as they do the usual gen.go. The query lists what they import.
	Loose []*gocmd.Package
	// Tags holds the value of each -tags in the command and the go:generate lines.
	Tags []string
	// Covered says that the command builds with -cover.
	Covered bool
}

type finder struct {
	Programs
	goCmd   *gotest.Go
	context build.Context
	modules map[string]*gocmd.Module // by folder
	tools   []string
	scanned map[string]bool
}

// Find returns the programs for a command that runs in dir.
func Find(goCmd *gotest.Go, dir string, command []string) (*Programs, error) {
	f := &finder{goCmd: goCmd, context: build.Default, modules: make(map[string]*gocmd.Module), scanned: make(map[string]bool)}
	f.context.GOOS, f.context.GOARCH, f.context.CgoEnabled = goCmd.GOOS, goCmd.GOARCH, goCmd.CGO_ENABLED == "1"
	f.context.BuildTags = strings.Fields(strings.ReplaceAll(goCmd.Flags.Value("tags"), ",", " "))
	for _, root := range goCmd.Modules {
		if err := f.addModule(root); err != nil {
			return nil, err
		}
	}
	f.readCommand(dir, commandLine(command), true)
	for _, root := range goCmd.Modules {
		// A folder that cannot be read holds nothing that the command can build.
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil
			}
			dir, base := filepath.Join(root, name), path.Base(name)
			if name != "." && (slices.Contains([]string{"node_modules", "testdata", "vendor"}, base) || base[0] == '.' || hasGoMod(dir)) {
				return fs.SkipDir
			}
			f.scan(dir)
			return nil
		})
		if f.Tests {
			f.Patterns = append(f.Patterns, filepath.Join(root, "..."))
		}
	}
	slices.Sort(f.Patterns)
	f.Patterns = slices.Compact(f.Patterns)
	return &f.Programs, nil
}

// commandLine joins a command's arguments, keeping a list of tags as one word.
func commandLine(command []string) string {
	words := slices.Clone(command)
	for i, word := range words {
		if strings.HasPrefix(word, "-tags=") || i > 0 && words[i-1] == "-tags" {
			words[i] = strings.ReplaceAll(word, " ", ",")
		}
	}
	return strings.Join(words, " ")
}

func hasGoMod(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

func (f *finder) addModule(dir string) error {
	file, err := f.goCmd.ReadModFile(dir)
	if err != nil {
		return err
	}
	if file.Module == nil {
		return fmt.Errorf("%s has no module line", file.Syntax.Name)
	}
	m := &gocmd.Module{Path: file.Module.Mod.Path, Dir: dir, Main: true}
	if file.Go != nil {
		m.GoVersion = file.Go.Version
	}
	f.modules[dir] = m
	for _, tool := range file.Tool {
		f.tools = append(f.tools, tool.Path)
	}
	return nil
}

// moduleOf returns nil unless dir is in a main module.
func (f *finder) moduleOf(dir string) *gocmd.Module {
	for !hasGoMod(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return f.modules[dir]
}

var (
	goCall       = regexp.MustCompile(`\bgo(?:\.exe)? +(run|build|install|tool|test)\b([^;&|\n]*)`)
	tagsFlag     = regexp.MustCompile(`\s--?tags(?:=|\s+)("[^"]*"|'[^']*'|[^\s"']+)`)
	coverFlag    = regexp.MustCompile(`\s--?cover(mode|pkg|profile)?(=[^f0]|\s|$)`)
	generateLine = regexp.MustCompile(`(?m)^//go:generate[ \t].*`)
)

// readCommand adds what the go commands within a line of text name, since that can
// be a dependency, or lie where the search of the modules does not look.
func (f *finder) readCommand(dir, text string, isUsers bool) {
	for _, call := range goCall.FindAllStringSubmatch(text, -1) {
		for _, flag := range tagsFlag.FindAllStringSubmatch(call[2], -1) {
			f.Tags = append(f.Tags, strings.Trim(flag[1], `"'`))
		}
		f.Covered = f.Covered || isUsers && coverFlag.MatchString(call[2])
		verb, words := call[1], strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(call[2]))
		f.Tests = f.Tests || verb == "test" && isUsers
		for _, word := range words {
			if f.addNamed(dir, verb, word) && (verb == "run" || verb == "tool") {
				break // the other words are the program's
			}
		}
	}
}

// addNamed reports whether an argument of the go command names a program.
func (f *finder) addNamed(dir, verb, word string) bool {
	if verb == "tool" {
		i := slices.IndexFunc(f.tools, func(tool string) bool {
			return tool == word || (&gocmd.Package{ImportPath: tool}).BinaryName() == word+".test"
		})
		if i >= 0 {
			f.Patterns = append(f.Patterns, f.tools[i])
		}
		return i >= 0
	}
	name := word
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, word)
	}
	switch host, _, nested := strings.Cut(word, "/"); {
	case strings.HasPrefix(word, "-"):
		return false
	case strings.HasSuffix(word, ".go"):
		f.scan(filepath.Dir(name))
	case build.IsLocalImport(word) || filepath.IsAbs(word):
		f.scan(filepath.Clean(name))
	case !nested || !strings.Contains(host, "."):
		return false
	case !strings.Contains(word, "@"): // with a version, it is built outside the module
		f.Patterns = append(f.Patterns, word)
	}
	return true
}

// A mainFile is a file of package main.
type mainFile struct {
	name   string
	syntax *ast.File
}

// scan adds the programs in one folder. A file that cannot be read or parsed is left
// for the command to stumble on.
func (f *finder) scan(dir string) {
	module := f.moduleOf(dir)
	if f.scanned[dir] || module == nil {
		return
	}
	f.scanned[dir] = true
	entries, _ := os.ReadDir(dir)
	var mains []mainFile
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		source, _ := os.ReadFile(filepath.Join(dir, name))
		if bytes.Contains(source, []byte("//go:generate")) { // far quicker than the pattern
			f.readCommand(dir, string(bytes.Join(generateLine.FindAll(source, -1), []byte("\n"))), false)
		}
		if !strings.HasSuffix(name, "_test.go") && bytes.Contains(source, []byte("package main")) {
			syntax, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
			if err == nil && syntax.Name.Name == "main" {
				mains = append(mains, mainFile{name, syntax})
			}
		}
	}
	for _, file := range mains {
		if included, _ := f.context.MatchFile(dir, file.name); included {
			f.Patterns = append(f.Patterns, dir)
		} else {
			f.addLoose(module, dir, file, mains)
		}
	}
}

// addLoose adds a package that starts with an excluded file, and has those of the
// others that could be part of the same program.
func (f *finder) addLoose(module *gocmd.Module, dir string, file mainFile, others []mainFile) {
	files, hasMain := []mainFile{file}, instrument.DeclaresMain(file.syntax)
	for _, other := range others {
		if other != file && (!hasMain || !instrument.DeclaresMain(other.syntax)) {
			files = append(files, other)
		}
	}
	rel, _ := filepath.Rel(module.Dir, dir) // dir lies within it
	p := &gocmd.Package{ImportPath: path.Join(module.Path, filepath.ToSlash(rel)) + " [" + file.name + "]", Name: "main", Dir: dir, Module: module}
	if f.isIgnored(dir, file.name) {
		// It can only be run by name, and then it is in no module and has the newest language.
		outside := *module
		outside.GoVersion = strings.TrimPrefix(toolchain.Language(f.goCmd.GOVERSION), "go")
		p.Module = &outside
	}
	imports := make(map[string]bool)
	for _, file := range files {
		p.GoFiles = append(p.GoFiles, file.name)
		for _, spec := range file.syntax.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); imported != "C" && !isToolImport(spec, hasMain) {
				imports[imported] = true
			}
		}
	}
	p.Imports = slices.Sorted(maps.Keys(imports))
	f.Loose, f.Patterns = append(f.Loose, p), append(f.Patterns, p.Imports...)
}

// isToolImport matches the imports of a tools.go, which only keep modules in go.mod.
func isToolImport(spec *ast.ImportSpec, hasMain bool) bool {
	return spec.Name != nil && spec.Name.Name == "_" && !hasMain
}

// isIgnored reports whether the tag ignore is what excludes a file.
func (f *finder) isIgnored(dir, name string) bool {
	context := f.context
	context.BuildTags = append(slices.Clone(context.BuildTags), "ignore")
	included, _ := context.MatchFile(dir, name)
	return included
}
