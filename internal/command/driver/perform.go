package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

var errEdited = errors.New("its files kept changing while it was analysed")

// An outdatedError says that the packages have to be listed again.
type outdatedError struct{ file string }

func (e *outdatedError) Error() string {
	return e.file + " changed while it was analysed; is an editor or another -fix at work?"
}

// perform completes t, whose imports are done.
func (r *run) perform(ctx context.Context, t *task) error {
	if t.pkg.Error != "" {
		return errors.New(t.pkg.Error)
	}
	const attempts = 3 // an editor may save a file before the worker reads it
	for range attempts {
		var err error
		if t.digests, err = r.digestInputs(t.pkg); err != nil {
			return err
		}
		if t.sharesKey() && r.restore(t, plainView) || r.restore(t, fullView) {
			return nil
		}
		if err := r.analyse(ctx, t); !errors.Is(err, errEdited) {
			return err
		}
	}
	return errEdited
}

// sharesKey reports whether t is a dependency that was built again for a test,
// and so may have the same export as the original.
func (t *task) sharesKey() bool {
	return !t.root && slices.ContainsFunc(t.importedExports(), (*export).hasTests)
}

// A recordEntry is the findings of a package in the cache.
type recordEntry struct {
	Record json.RawMessage
	// Lines, unless nil, is what importedLines must be for the record to be right.
	// The key leaves that out, because few records cite an imported object.
	Lines *digest `json:",omitempty"`
}

// restore completes t from the cache, if it can.
func (r *run) restore(t *task, v view) bool {
	key := r.exportKey(t, v)
	reply := unit.Reply{UsesTests: t.sharesKey() && v == fullView}
	if t.root {
		var entry recordEntry
		if json.Unmarshal(r.store.Get(r.recordKey(t, key)), &entry) != nil || entry.Lines != nil && *entry.Lines != t.importedLines() {
			return false
		}
		reply.Record = entry.Record
	}
	if len(t.importers) > 0 {
		reply.Export = new(unit.Export)
		if reply.Export.UnmarshalBinary(r.store.Get(key)) != nil {
			return false
		}
	}
	return t.accept(reply) == nil
}

// analyse completes t by asking the worker.
func (r *run) analyse(ctx context.Context, t *task) error {
	req, err := r.newRequest(ctx, t)
	if err != nil {
		return err
	}
	req.Explain = r.cfg.Explain
	reply, err := r.ask(ctx, t, req)
	if crash, ok := errors.AsType[*crashError](err); ok {
		// Spare the importers: settle for the facts, or else for the types alone.
		// Neither is cached, so that the next run reports the crash again.
		for req.Mode--; req.WantExport && req.Mode >= unit.Types; req.Mode-- {
			if reply, err := r.ask(ctx, t, req); err == nil && t.accept(reply) == nil {
				break
			}
		}
		return crash
	}
	if err != nil {
		return err
	}
	if err := t.accept(reply); err != nil {
		return err
	}
	if r.hasFinished && len(req.Overlay) > 0 {
		return nil // else each keystroke would leave an entry in the cache
	}
	return r.keep(t, reply)
}

func (r *run) newRequest(ctx context.Context, t *task) (unit.Request, error) {
	p := t.pkg
	req := unit.Request{
		ID:            t.id,
		Mode:          unit.Facts,
		WantExport:    len(t.importers) > 0,
		SeesTests:     t.sharesKey(),
		Path:          p.Path,
		GoVersion:     p.GoVersion,
		GOARCH:        p.Env.GOARCH,
		ModulePath:    p.Module.Path,
		ModuleVersion: p.Module.Version,
		GoFiles:       p.GoFiles,
		IgnoredFiles:  p.IgnoredFiles,
		Digests:       t.digests,
		Overlay:       make(map[string][]byte),
		Imports:       make(map[string]unit.ID, len(t.imports)),
	}
	for file := range t.digests {
		if content, ok := r.cfg.Overlay[file]; ok {
			req.Overlay[file] = content
		}
	}
	if t.root {
		req.Mode = unit.Findings
	}
	for source, imported := range t.imports {
		req.Imports[source] = imported.id
	}
	if p.Cgo == nil {
		return req, nil
	}
	if r.cfg.Progress != nil {
		defer r.cfg.Progress.Translating(p.Path)()
	}
	generated, err := p.Cgo.Translate(ctx, unit.Digest(fmt.Append(nil, t.digests)))
	// The worker cannot tell what cgo has read.
	if digests, err := r.digestInputs(p); err != nil || !maps.Equal(digests, t.digests) {
		return req, errEdited
	}
	req.GoFiles = slices.Concat(p.GoFiles, generated)
	return req, err
}

// ask makes an error of a reply that has no result.
func (r *run) ask(ctx context.Context, t *task, req unit.Request) (unit.Reply, error) {
	reply, err := r.supervisor.ask(ctx, req, t.importedExports())
	switch {
	case reply.Edited:
		err = errEdited
	case reply.Outdated != "":
		err = &outdatedError{reply.Outdated}
	case reply.Invalid != "":
		err = errors.New(reply.Invalid)
	case reply.Failure != "":
		err = newCrashError(reply.Failure)
	}
	return reply, err
}

// accept gives t the record and the export that reply has, or neither.
func (t *task) accept(reply unit.Reply) (err error) {
	var record *unit.Record
	if reply.Record != nil {
		if err := json.Unmarshal(reply.Record, &record); err != nil {
			return fmt.Errorf("reading the worker's findings: %w", err)
		}
	}
	if reply.Export != nil {
		if t.export, err = newExport(t, reply); err != nil {
			return err
		}
	}
	t.record = record
	return nil
}

// keep puts reply in the cache.
func (r *run) keep(t *task, reply unit.Reply) error {
	v := fullView
	if t.sharesKey() && !reply.UsesTests {
		v = plainView
	}
	key := r.exportKey(t, v)
	if reply.Export != nil {
		data, err := reply.Export.MarshalBinary()
		if err != nil {
			return err
		}
		r.store.Put(key, data)
	}
	if reply.Record != nil {
		entry := recordEntry{Record: reply.Record}
		if reply.CitesImports {
			entry.Lines = new(t.importedLines())
		}
		data, err := json.Marshal(entry)
		if err != nil {
			return err
		}
		r.store.Put(r.recordKey(t, key), data)
	}
	return nil
}
