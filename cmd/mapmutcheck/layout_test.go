package main

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// layers lists the folders of the module. Each may import only itself and those before it.
var layers = []string{
	"internal/base", "internal/known", "internal/model", "internal/evidence", "internal/fixes", "internal/finding",
	"analyzers", "golangci-plugin", "internal/oracle", "internal/forceorder", "internal/command", "cmd",
}

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/mapmutcheck/mapmutcheck/"
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, module+"...")
	if err != nil || len(pkgs) == 0 {
		t.Fatalf("cannot list the module: %v", err)
	}
	layerOf := func(path string) int {
		return slices.IndexFunc(layers, func(layer string) bool { return strings.HasPrefix(path+"/", module+layer+"/") })
	}
	for _, pkg := range pkgs {
		if layerOf(pkg.PkgPath) < 0 {
			t.Errorf("%s is in no layer", pkg.PkgPath)
		}
		isCheck := strings.HasPrefix(pkg.PkgPath, module+"analyzers/")
		for path := range pkg.Imports {
			if layerOf(path) > layerOf(pkg.PkgPath) {
				t.Errorf("%s imports %s, which comes after it", pkg.PkgPath, path)
			}
			if isCheck && (strings.HasPrefix(path, module+"analyzers") || strings.HasSuffix(path, "/go/ssa")) {
				t.Errorf("the check %s imports %s", pkg.PkgPath, path)
			}
		}
	}
}
