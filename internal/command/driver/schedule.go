package driver

import (
	"context"
	"maps"
	"runtime"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/command/load"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

// A task is the analysis of one package.
type task struct {
	id        unit.ID // its place in dependency order
	pkg       *load.Package
	root      bool             // its findings are wanted, not only its facts
	imports   map[string]*task // by the path that the source uses
	importers []*task          // once for each entry in their imports
	waitsFor  int              // how many of its imports are not done

	digests map[string]string // of the input files and the ignored ones
	export  *export           // nil if there are no importers, or they cannot be analysed
	record  *unit.Record      // nil unless a root that was analysed
	err     error             // nil if skipped because of an import

	// These let a session tell what an edit has outdated.
	isDone     bool
	basis      []*export // of its imports, when it was done
	lastExport *export   // which outlasts a time in which the package does not compile
}

// newTasks returns the tasks for roots and their dependencies, in dependency order.
func newTasks(roots []*load.Package) []*task {
	var tasks []*task
	byPackage := make(map[*load.Package]*task)
	var visit func(*load.Package) *task
	visit = func(p *load.Package) *task {
		t := byPackage[p]
		if t == nil {
			t = &task{pkg: p, imports: make(map[string]*task)}
			byPackage[p] = t
			for _, source := range slices.Sorted(maps.Keys(p.Imports)) {
				imported := visit(p.Imports[source])
				t.imports[source], imported.importers = imported, append(imported.importers, t)
			}
			t.id = unit.ID(len(tasks))
			tasks = append(tasks, t)
		}
		return t
	}
	for _, p := range roots {
		visit(p).root = true
	}
	return tasks
}

// schedule performs each task after its imports. Of those that are ready it
// takes the earliest, so that one part of the graph is finished, and can be
// forgotten, before the next is begun.
func (r *run) schedule(ctx context.Context) {
	tasks := r.tasks
	var ready []unit.ID
	for _, t := range tasks {
		if t.waitsFor = len(t.imports); t.waitsFor == 0 {
			ready = append(ready, t.id)
		}
	}
	done := make(chan *task)
	running, slots := 0, runtime.GOMAXPROCS(0)
	for finished := 1; finished <= len(tasks); finished++ {
		for ; running < slots && len(ready) > 0; running++ {
			t := tasks[ready[0]]
			ready = ready[1:]
			go func() {
				if ctx.Err() == nil {
					r.update(ctx, t)
				}
				done <- t
			}()
		}

		t := <-done
		running--
		if !r.isResident() {
			r.account(t)
		}
		for _, importer := range t.importers {
			if importer.waitsFor--; importer.waitsFor == 0 {
				i, _ := slices.BinarySearch(ready, importer.id)
				ready = slices.Insert(ready, i, importer.id)
			}
		}
		if r.cfg.Progress != nil {
			r.cfg.Progress.Analysed(finished, len(tasks))
		}
	}
}

// update performs t, unless an earlier pass has done so with the same inputs.
func (r *run) update(ctx context.Context, t *task) {
	imports := t.importedExports()
	if t.isDone && slices.Equal(imports, t.basis) && !r.isEdited(t) {
		return
	}
	t.export, t.record, t.err = nil, nil, nil
	if !slices.Contains(imports, nil) {
		t.err = r.perform(ctx, t)
	}
	t.isDone, t.basis = t.err == nil || ctx.Err() == nil, imports
	switch {
	case t.export == nil:
	case t.lastExport == nil:
		t.lastExport = t.export
	case t.export.equals(t.lastExport):
		t.export = t.lastExport // so the importers stay as they are
	default:
		r.supervisor.forget(t.lastExport)
		t.lastExport = t.export
	}
}

func (r *run) isEdited(t *task) bool {
	for file, content := range r.cfg.Overlay {
		if digest, ok := t.digests[file]; ok && digest != unit.Digest(content) {
			return true
		}
	}
	return false
}

// account notes that t, being done, needs its imports no longer, while its
// export needs what it refers to.
func (r *run) account(t *task) {
	if t.export != nil {
		t.export.users = len(t.importers)
		for _, ref := range t.export.refs {
			ref.users++
		}
	}
	for _, imported := range t.imports {
		if imported.export != nil {
			r.release(imported.export)
		}
	}
}

func (r *run) release(e *export) {
	if e.users--; e.users > 0 {
		return
	}
	r.supervisor.forget(e)
	e.Export = nil
	for _, ref := range e.refs {
		r.release(ref)
	}
}
