package driver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"

	"honnef.co/go/tools/lintcmd/cache"

	"github.com/mapmutcheck/mapmutcheck/internal/command/load"
	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

// A task is the analysis of one package.
type task struct {
	pkg     *load.Package
	imports map[string]*task // by the path that the source uses
	root    bool             // its findings are wanted, not only its facts
	done    chan struct{}    // closed when the fields below are set

	digests map[string]string // of the input files and the ignored ones
	key     cache.ActionID    // of the inputs that the facts depend on
	exports *exports          // nil if importers cannot be analysed
	record  *unit.Record      // nil unless a root that was analysed
	err     error             // nil if skipped because of an import
}

// exports is a vetx file: the types and facts that importers need.
type exports struct {
	id cache.OutputID

	// A file in the cache is not read until an importer has to be analysed.
	mu       sync.Mutex
	file     string
	verified bool
}

type scheduler struct {
	cfg        Config
	tempDir    string
	executable string
	binaryID   []byte
	store      *store
}

func newScheduler(cfg Config, tempDir string) (*scheduler, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find the running program: %w", err)
	}
	binaryID, err := hashFile(executable)
	if err != nil {
		return nil, fmt.Errorf("cannot read the running program: %w", err)
	}
	return &scheduler{cfg: cfg, tempDir: tempDir, executable: executable, binaryID: binaryID, store: openStore()}, nil
}

// run analyses roots and their dependencies, and returns the tasks in
// dependency order.
func (s *scheduler) run(ctx context.Context, roots []*load.Package) []*task {
	tasks := newTasks(roots)
	var (
		slots    = make(chan struct{}, runtime.GOMAXPROCS(0))
		running  sync.WaitGroup
		progress sync.Mutex
		finished int
	)
	for _, t := range tasks {
		running.Go(func() {
			defer close(t.done)
			ready := true
			for _, imported := range t.imports {
				<-imported.done
				ready = ready && imported.exports != nil
			}
			slots <- struct{}{}
			if ready && ctx.Err() == nil {
				t.err = s.perform(ctx, t)
			}
			<-slots
			if s.cfg.Progress != nil {
				progress.Lock()
				defer progress.Unlock()
				finished++
				s.cfg.Progress(finished, len(tasks))
			}
		})
	}
	running.Wait()
	return tasks
}

func newTasks(roots []*load.Package) []*task {
	var tasks []*task
	byPackage := make(map[*load.Package]*task)
	var visit func(*load.Package) *task
	visit = func(p *load.Package) *task {
		t := byPackage[p]
		if t == nil {
			t = &task{pkg: p, imports: make(map[string]*task), done: make(chan struct{})}
			byPackage[p] = t
			for _, source := range slices.Sorted(maps.Keys(p.Imports)) {
				t.imports[source] = visit(p.Imports[source])
			}
			tasks = append(tasks, t)
		}
		return t
	}
	for _, p := range roots {
		visit(p).root = true
	}
	return tasks
}

var errEdited = errors.New("its files kept changing while it was analysed")

func (s *scheduler) perform(ctx context.Context, t *task) error {
	if t.pkg.Error != "" {
		return errors.New(t.pkg.Error)
	}
	const attempts = 3 // an editor may save a file while the worker reads it
	for range attempts {
		var err error
		if t.digests, err = digestInputs(t.pkg); err != nil {
			return err
		}
		t.key = s.factsKey(t)
		if s.restore(t) {
			return nil
		}
		if err := s.analyse(ctx, t); !errors.Is(err, errEdited) {
			return err
		}
	}
	return errEdited
}

// restore completes t from the cache, if it can.
func (s *scheduler) restore(t *task) bool {
	file, id, ok := s.store.file(t.key)
	if !ok {
		return false
	}
	if t.root {
		record := new(unit.Record)
		if json.Unmarshal(s.store.bytes(s.recordKey(t)), record) != nil {
			return false
		}
		t.record = record
	}
	t.exports = &exports{id: id, file: file}
	return true
}

// analyse completes t by running a worker.
func (s *scheduler) analyse(ctx context.Context, t *task) error {
	mode := unit.Facts
	if t.root {
		mode = unit.Findings
	}
	out, err := s.work(ctx, t, mode)
	if crash, ok := errors.AsType[*crashError](err); ok {
		// Spare the importers: settle for the facts, or else for the types alone.
		// Neither is cached, so that the next run reports the crash again.
		for mode--; mode >= unit.Types && t.exports == nil; mode-- {
			if out, err := s.work(ctx, t, mode); err == nil {
				t.exports, _ = s.keepUncached(out.exports)
			}
		}
		return crash
	}
	if err != nil {
		return err
	}
	if t.root {
		record := new(unit.Record)
		if err := json.Unmarshal(out.record, record); err != nil {
			return fmt.Errorf("reading the worker's findings: %w", err)
		}
		t.record = record
		s.store.put(s.recordKey(t), out.record)
	}
	t.exports, err = s.keep(t.key, out.exports)
	return err
}

// exportsFile returns the name of the vetx file of t, which is done. If the
// cached copy turns out to be damaged, it analyses t again.
func (s *scheduler) exportsFile(ctx context.Context, t *task) (string, error) {
	e := t.exports
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.verified {
		return e.file, nil
	}
	if sum, err := hashFile(e.file); err != nil || cache.OutputID(sum) != e.id {
		out, err := s.work(ctx, t, unit.Facts)
		if err != nil {
			return "", fmt.Errorf("replacing the damaged cache entry for %s: %s", t.pkg.Path, err.Error())
		}
		fresh, err := s.keep(t.key, out.exports)
		if err != nil {
			return "", err
		}
		e.file = fresh.file
	}
	e.verified = true
	return e.file, nil
}

func (s *scheduler) keep(key cache.ActionID, vetx []byte) (*exports, error) {
	if file, id, ok := s.store.put(key, vetx); ok {
		return &exports{id: id, file: file, verified: true}, nil
	}
	return s.keepUncached(vetx)
}

func (s *scheduler) keepUncached(vetx []byte) (*exports, error) {
	file, err := os.CreateTemp(s.tempDir, "*.vetx")
	if err != nil {
		return nil, err
	}
	_, err = file.Write(vetx)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return &exports{id: sha256.Sum256(vetx), file: file.Name(), verified: true}, nil
}

func hashFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil, err
	}
	return hash.Sum(nil), nil
}
