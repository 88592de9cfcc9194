package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"golang.org/x/sync/semaphore"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/command/load"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// A workspace holds the analysis of the open files, and what the editor has been told of it.
type workspace struct {
	host Host
	conn *jsonrpc2.Conn
	env  func() gocmd.Toolchain

	turn      *semaphore.Weighted // guards the rest
	projects  map[root]*project
	published map[string]publication // by file
	troubles  []string               // those that have been shown, and are still there
}

// A publication is the diagnostics that the editor has for a document.
type publication struct {
	doc         *document
	diagnostics []diagnostic
}

func readToolchain() gocmd.Toolchain {
	goCmd, err := gocmd.Open(context.Background(), "", "off")
	if err != nil {
		return gocmd.Toolchain{} // the analysis tells what is wrong with the go command
	}
	return goCmd.Toolchain
}

func newWorkspace(host Host, conn *jsonrpc2.Conn) *workspace {
	return &workspace{
		host: host, conn: conn,
		env:       sync.OnceValue(readToolchain),
		turn:      semaphore.NewWeighted(1),
		projects:  map[root]*project{},
		published: map[string]publication{},
	}
}

// refresh analyses snap and publishes the outcome, unless a newer snapshot comes first.
func (w *workspace) refresh(snap *snapshot) {
	if w.turn.Acquire(snap.ctx, 1) == nil {
		defer w.turn.Release(1)
		w.update(snap)
	}
}

// poll is like refresh, but does not queue behind other work.
func (w *workspace) poll(snap *snapshot) {
	if w.turn.TryAcquire(1) {
		defer w.turn.Release(1)
		w.update(snap)
	}
}

// answer calls do with the project of an open file, once snap has been analysed. It does
// nothing if that takes too long, or the file is in no project.
func (w *workspace) answer(snap *snapshot, file string, do func(*project)) {
	ctx, cancel := context.WithTimeout(snap.ctx, patience)
	defer cancel()
	select {
	case <-snap.analysed:
	case <-ctx.Done():
	}
	if w.turn.Acquire(ctx, 1) != nil {
		return
	}
	defer w.turn.Release(1)
	if p := w.projectOf(file); p != nil {
		do(p)
	}
}

// close waits for the work under way, whose snapshot must have been cancelled.
func (w *workspace) close() {
	_ = w.turn.Acquire(context.Background(), 1) // only a cancelled context makes it fail
	defer w.turn.Release(1)
	for _, p := range w.projects {
		p.close()
	}
}

func (w *workspace) update(snap *snapshot) {
	if snap.ctx.Err() != nil {
		return
	}
	troubles := w.assign(snap)
	for _, p := range w.projects {
		troubles = append(troubles, p.update(snap.ctx)...)
	}
	if snap.ctx.Err() != nil {
		return
	}
	w.publish(snap)
	slices.Sort(troubles)
	for _, trouble := range slices.Compact(slices.Clone(troubles)) {
		if !slices.Contains(w.troubles, trouble) {
			w.notify("window/showMessage", showMessageParams{messageWarning, name + ": " + trouble})
		}
	}
	w.troubles = troubles
	snap.markAnalysed()
}

// assign gives each open file to its project, and drops the projects that have none.
func (w *workspace) assign(snap *snapshot) (troubles []string) {
	for _, p := range w.projects {
		p.overlay = load.Overlay{}
	}
	env := w.env()
	for _, file := range slices.Sorted(maps.Keys(snap.docs)) {
		if env.Owns(file) {
			continue // the user has followed a definition into code that is not theirs
		}
		r, err := findRoot(filepath.Dir(file))
		if err != nil {
			troubles = append(troubles, err.Error())
			continue
		}
		if w.projects[r] == nil {
			w.projects[r] = &project{root: r, host: w.host, overlay: load.Overlay{}}
		}
		w.projects[r].overlay[file] = snap.docs[file].text
	}
	for r, p := range w.projects {
		if len(p.overlay) == 0 {
			p.close()
			delete(w.projects, r)
		}
	}
	return troubles
}

func (w *workspace) projectOf(file string) *project {
	for _, p := range w.projects {
		if _, ok := p.overlay[file]; ok {
			return p
		}
	}
	return nil
}

// publish sends the diagnostics of each document that is new, or whose diagnostics are.
func (w *workspace) publish(snap *snapshot) {
	send := func(doc *document, diagnostics []diagnostic) {
		w.notify("textDocument/publishDiagnostics", publishDiagnosticsParams{doc.uri, doc.version, diagnostics})
	}
	for file, last := range w.published {
		if snap.docs[file] == nil {
			send(last.doc, []diagnostic{})
			delete(w.published, file)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(snap.docs)) {
		next := publication{snap.docs[file], []diagnostic{}}
		if p := w.projectOf(file); p != nil {
			for _, f := range p.findingsIn(file) {
				next.diagnostics = append(next.diagnostics, newDiagnostic(snap, f, p.config.Level))
			}
		}
		if last := w.published[file]; last.doc != next.doc || !reflect.DeepEqual(last.diagnostics, next.diagnostics) {
			send(next.doc, next.diagnostics)
			w.published[file] = next
		}
	}
}

// notify cannot fail unless the editor has gone, which ends the server.
func (w *workspace) notify(method string, params any) {
	_ = w.conn.Notify(context.Background(), method, params)
}

const manual = "https://github.com/mapmutcheck/mapmutcheck/blob/main/docs/"

// newDiagnostic makes a warning of what the command reports at the given level.
func newDiagnostic(snap *snapshot, f unit.Finding, level finding.Level) diagnostic {
	d := diagnostic{
		Range: snap.locate(f.Start, f.End).Range, Severity: severityWarning, Source: name, Message: f.Message,
		Code: f.Rule, Description: codeDescription{manual + "checks.md#" + f.Rule},
	}
	if f.Level > level {
		d.Severity = severityHint
	}
	if f.Check == finding.DirectiveCheck {
		d.Description.Href = manual + "suppressing.md#faults-in-directives"
	}
	for _, r := range f.Related {
		d.Related = append(d.Related, related{snap.locate(r.Start, r.End), r.Message})
	}
	return d
}
