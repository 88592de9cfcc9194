package unit

import (
	"fmt"
	"go/token"
	"go/types"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/mapmutcheck/mapmutcheck/internal/command/exportdata"
)

// dependencies holds the packages that the driver has provided, and decodes
// each once for all its importers.
//
// An importer never sees the types that were made from a package's source. They
// would keep every local variable alive, and could show more than the cache does.
type dependencies struct {
	provided map[ID]Dependency
	decoded  map[ID]*dependency
	space    *space
}

// A space is where the positions and objects of decoded packages have meaning.
type space struct {
	fset *token.FileSet

	mu     sync.RWMutex
	owners map[*types.Package]*dependency
	files  map[*token.File]bool // those that stand in for the files of dependencies
}

// A dependency is decoded when it is first imported.
type dependency struct {
	Dependency
	refs []*dependency

	once        sync.Once
	pkg         *types.Package
	files       []*token.File
	facts       facts
	objectFacts []analysis.ObjectFact // a list of those, since each importer asks for all
	err         error
}

// imports is what one package can import.
type imports struct {
	*space
	direct map[string]*dependency // by the path that the source uses
}

func newDependencies() *dependencies {
	d := &dependencies{provided: make(map[ID]Dependency)}
	d.dropDecoded()
	return d
}

// dropDecoded lets go of all decoded packages. Dropping only some would leave
// others that refer to them. Requests under way keep the ones that they have.
func (d *dependencies) dropDecoded() {
	d.decoded = make(map[ID]*dependency)
	d.space = &space{fset: token.NewFileSet(), owners: make(map[*types.Package]*dependency), files: make(map[*token.File]bool)}
}

// importsOf takes in what req provides and forgets, and returns its imports.
func (d *dependencies) importsOf(req *Request) *imports {
	for _, id := range req.Forget {
		if dep := d.decoded[id]; dep != nil {
			d.space.remove(dep)
		}
		delete(d.provided, id)
		delete(d.decoded, id)
	}
	for _, dep := range req.Provide {
		d.provided[dep.ID] = dep
	}
	im := &imports{space: d.space, direct: make(map[string]*dependency, len(req.Imports))}
	for source, id := range req.Imports {
		im.direct[source] = d.get(id)
	}
	return im
}

func (d *dependencies) get(id ID) *dependency {
	dep := d.decoded[id]
	if dep == nil {
		dep = &dependency{Dependency: d.provided[id]}
		for _, ref := range dep.Refs {
			dep.refs = append(dep.refs, d.get(ref))
		}
		d.decoded[id] = dep
	}
	return dep
}

func (s *space) decode(dep *dependency) error {
	dep.once.Do(func() {
		refs := make([]*types.Package, len(dep.refs))
		for i, ref := range dep.refs {
			if dep.err = s.decode(ref); dep.err != nil {
				return
			}
			refs[i] = ref.pkg
		}
		dep.pkg, dep.files = exportdata.Decode(s.fset, dep.Path, dep.Export.Data, refs)
		if dep.facts, dep.err = decodeFacts(dep.pkg, dep.Export); dep.err != nil {
			dep.err = fmt.Errorf("decoding the facts of %s: %w", dep.Path, dep.err)
		}
		dep.objectFacts = dep.facts.aboutObjects()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.owners[dep.pkg] = dep
		for _, file := range dep.files {
			s.files[file] = true
		}
	})
	return dep.err
}

// remove takes a dependency that no request under way uses.
func (s *space) remove(dep *dependency) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.owners, dep.pkg)
	for _, file := range dep.files {
		delete(s.files, file)
		s.fset.RemoveFile(file)
	}
}

// owner returns nil if pkg is not a dependency.
func (s *space) owner(pkg *types.Package) *dependency {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.owners[pkg]
}

// isImported reports whether pos is that of an object of a dependency.
func (s *space) isImported(pos token.Pos) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.files[s.fset.File(pos)]
}

func (im *imports) decodeAll() error {
	for _, dep := range im.direct {
		if err := im.decode(dep); err != nil {
			return err
		}
	}
	return nil
}

// Import implements [types.Importer], after decodeAll.
func (im *imports) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if dep := im.direct[path]; dep != nil {
		return dep.pkg, nil
	}
	return nil, fmt.Errorf("the go command did not list %q as an import", path)
}
