package unit

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"

	"github.com/mapmutcheck/mapmutcheck/internal/command/exportdata"
)

// facts holds the facts of one package.
type facts map[factKey]analysis.Fact

type factKey struct {
	object types.Object // nil for the package itself
	kind   reflect.Type
}

type encodedFact struct {
	Object objectpath.Path
	Fact   analysis.Fact
}

// registerFacts must come before any other use of gob, which numbers types as it meets
// them. With other numbers, the same facts would look changed to every importer.
func registerFacts(a *analysis.Analyzer) error {
	var samples []encodedFact
	for _, producer := range factProducers(a) {
		for _, fact := range producer.FactTypes {
			gob.Register(fact)
			samples = append(samples, encodedFact{Fact: fact})
		}
	}
	_, err := encodeSorted(samples)
	return err
}

// encode leaves out facts about objects that no importer can reach.
func (f facts) encode(fset *token.FileSet, export *Export) error {
	var paths objectpath.Encoder
	lists := make(map[*[]byte][]encodedFact) // by the field of export that they go to
	for key, fact := range f {
		field, encoded := &export.PackageFacts, encodedFact{Fact: fact}
		if key.object != nil {
			var err error
			if encoded.Object, err = paths.For(key.object); err != nil {
				continue
			}
			if field = &export.ObjectFacts; exportdata.InTestFile(fset, key.object) {
				field = &export.TestFacts
			}
		}
		lists[field] = append(lists[field], encoded)
	}
	for field, list := range lists {
		var err error
		if *field, err = encodeSorted(list); err != nil {
			return err
		}
	}
	return nil
}

func encodeSorted(list []encodedFact) ([]byte, error) {
	slices.SortFunc(list, func(a, b encodedFact) int {
		return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(reflect.TypeOf(a.Fact).String(), reflect.TypeOf(b.Fact).String()))
	})
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(list)
	return data.Bytes(), err
}

func decodeFacts(pkg *types.Package, export *Export) (facts, error) {
	decoded := make(facts)
	for _, data := range [][]byte{export.ObjectFacts, export.TestFacts, export.PackageFacts} {
		if len(data) == 0 {
			continue
		}
		var list []encodedFact
		if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&list); err != nil {
			return nil, err
		}
		for _, f := range list {
			if f.Object == "" {
				decoded[factKey{nil, reflect.TypeOf(f.Fact)}] = f.Fact
			} else if object, err := objectpath.Object(pkg, f.Object); err == nil { // else the export data left it out
				decoded[factKey{object, reflect.TypeOf(f.Fact)}] = f.Fact
			}
		}
	}
	return decoded, nil
}

// A factView gives the passes over one package the facts that go vet would.
type factView struct {
	pkg     *types.Package
	own     facts
	imports *imports
}

// serve sets the functions of pass that deal with facts.
func (v *factView) serve(pass *analysis.Pass) {
	pass.ImportObjectFact = func(object types.Object, fact analysis.Fact) bool {
		return v.of(object.Pkg()).read(object, fact)
	}
	pass.ImportPackageFact = func(pkg *types.Package, fact analysis.Fact) bool {
		return v.seesPackageFacts(pkg) && v.of(pkg).read(nil, fact)
	}
	pass.ExportObjectFact = func(object types.Object, fact analysis.Fact) {
		if object.Pkg() != v.pkg {
			panic(fmt.Sprintf("%s exports a fact about %s, which belongs to another package", pass, object))
		}
		v.own[factKey{object, reflect.TypeOf(fact)}] = fact
	}
	pass.ExportPackageFact = func(fact analysis.Fact) { v.own[factKey{nil, reflect.TypeOf(fact)}] = fact }
	pass.AllObjectFacts = func() []analysis.ObjectFact { return v.objectFacts(pass.Analyzer) }
	pass.AllPackageFacts = func() []analysis.PackageFact { return v.packageFacts(pass.Analyzer) }
}

func (v *factView) of(pkg *types.Package) facts {
	if pkg == v.pkg {
		return v.own
	}
	if dep := v.imports.owner(pkg); dep != nil {
		return dep.facts
	}
	return nil
}

func (v *factView) seesPackageFacts(pkg *types.Package) bool {
	return pkg == v.pkg || slices.Contains(v.pkg.Imports(), pkg)
}

// objectFacts returns those of a, about any package that v.pkg leads to, in no particular order.
func (v *factView) objectFacts(a *analysis.Analyzer) []analysis.ObjectFact {
	all := v.own.aboutObjects()
	seen := make(map[*types.Package]bool)
	var visit func(*types.Package)
	visit = func(pkg *types.Package) {
		if seen[pkg] {
			return
		}
		seen[pkg] = true
		if dep := v.imports.owner(pkg); dep != nil {
			all = append(all, dep.objectFacts...)
		}
		for _, imported := range pkg.Imports() {
			visit(imported)
		}
	}
	visit(v.pkg)
	return slices.DeleteFunc(all, func(f analysis.ObjectFact) bool {
		return !slices.ContainsFunc(a.FactTypes, func(kind analysis.Fact) bool { return reflect.TypeOf(kind) == reflect.TypeOf(f.Fact) })
	})
}

func (f facts) aboutObjects() []analysis.ObjectFact {
	var list []analysis.ObjectFact
	for key, fact := range f {
		if key.object != nil {
			list = append(list, analysis.ObjectFact{Object: key.object, Fact: fact})
		}
	}
	return list
}

// packageFacts returns those of a, about v.pkg and its direct imports.
func (v *factView) packageFacts(a *analysis.Analyzer) []analysis.PackageFact {
	var all []analysis.PackageFact
	for _, pkg := range append(slices.Clone(v.pkg.Imports()), v.pkg) {
		for _, kind := range a.FactTypes {
			if fact := v.of(pkg)[factKey{nil, reflect.TypeOf(kind)}]; fact != nil {
				all = append(all, analysis.PackageFact{Package: pkg, Fact: fact})
			}
		}
	}
	return all
}

// read copies to fact the one of the same type about object, if there is one.
func (f facts) read(object types.Object, fact analysis.Fact) bool {
	found, ok := f[factKey{object, reflect.TypeOf(fact)}]
	if ok {
		reflect.ValueOf(fact).Elem().Set(reflect.ValueOf(found).Elem())
	}
	return ok
}
