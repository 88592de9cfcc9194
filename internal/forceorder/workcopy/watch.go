package workcopy

import (
	"maps"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/outcome"
)

// A Watch sees what an unconfined command writes to paths outside the copy. It never changes them.
type Watch struct {
	roots   []string
	copy    *Copy
	initial map[string]outcome.Content
	stamps  map[string]stamp // as the last run left them
	written map[string]bool  // by the first run; nil before that
}

// Watch starts to watch some files and folders.
func (c *Copy) Watch(roots []string) (*Watch, error) {
	w := &Watch{roots: roots, copy: c, initial: make(map[string]outcome.Content)}
	var err error
	w.stamps, err = w.scan()
	for name, s := range w.stamps {
		w.initial[name] = c.texts.read(name, s)
	}
	return w, err
}

func (w *Watch) scan() (map[string]stamp, error) {
	all := make(map[string]stamp)
	for _, root := range w.roots {
		stamps, err := scan(paths.Real(root), w.copy.leavesOut)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, stamps)
	}
	return all, nil
}

// Changes returns the files that the latest run wrote, compared with how they were at
// first. Those of the first run count too, since a command may write only what is stale.
func (w *Watch) Changes() (map[string]outcome.Change, error) {
	now, err := w.scan()
	if err != nil {
		return nil, err
	}
	written := make(map[string]bool)
	for _, name := range touchedFiles(w.stamps, now) {
		written[name] = true
	}
	if w.stamps = now; w.written == nil {
		w.written = written
	}
	maps.Copy(written, w.written)
	changes := make(map[string]outcome.Change)
	for name := range written {
		if after := w.copy.texts.read(name, now[name]); after != w.initial[name] {
			changes[name] = outcome.Change{Before: w.initial[name], After: after}
		}
	}
	return changes, nil
}
