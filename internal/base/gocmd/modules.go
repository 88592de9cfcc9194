package gocmd

import (
	"cmp"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
)

func (g *Go) findModules() error {
	if g.GOWORK == "" || g.GOWORK == "off" {
		if g.GOMOD != "" && g.GOMOD != os.DevNull {
			g.Modules = []string{filepath.Dir(g.GOMOD)}
		}
		return nil
	}
	data, err := os.ReadFile(g.GOWORK)
	if err != nil {
		return err
	}
	if g.Workspace, err = modfile.ParseWork(g.GOWORK, data, nil); err != nil {
		return err
	}
	for _, use := range g.Workspace.Use {
		g.Modules = append(g.Modules, paths.Resolve(g.Root(), use.Path))
	}
	return nil
}

// Root returns the folder of the workspace, or else of the main module.
func (g *Go) Root() string {
	if g.Workspace != nil {
		return filepath.Dir(g.GOWORK)
	}
	return filepath.Dir(g.GOMOD)
}

// HasVendorFolder reports whether the go command may check go.mod against one.
func (g *Go) HasVendorFolder() bool {
	_, err := os.Stat(filepath.Join(g.Root(), "vendor", "modules.txt"))
	return err == nil
}

// LocalModules returns the main modules, and the folders by which they and the workspace
// replace others. The go command needs their go.mod even if it builds nothing from them.
func (g *Go) LocalModules() []Module {
	var modules []Module
	add := func(from string, replacements []*modfile.Replace) {
		for _, r := range replacements {
			if r.New.Version == "" {
				modules = append(modules, Module{Path: r.Old.Path, Dir: paths.Resolve(from, r.New.Path)})
			}
		}
	}
	for _, dir := range g.Modules {
		main := Module{Dir: dir, Main: true}
		// If go.mod is broken, the go command says what is wrong.
		if file, err := g.ReadModFile(dir); err == nil && file.Module != nil {
			main.Path = file.Module.Mod.Path
			add(dir, file.Replace)
		}
		modules = append(modules, main)
	}
	if g.Workspace != nil {
		add(g.Root(), g.Workspace.Replace)
	}
	return modules
}

// ReadModFile parses the go.mod of the main module in dir, or the file that -modfile names.
func (g *Go) ReadModFile(dir string) (*modfile.File, error) {
	name := cmp.Or(g.ModFile, filepath.Join(dir, "go.mod"))
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(name, data, nil)
}
