package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

// workerOutput is the content of the files that a worker wrote.
type workerOutput struct {
	exports []byte
	record  []byte // only in mode Findings
}

// A crashError is a failure of a worker that is not the fault of the package.
type crashError struct {
	summary string // one line
	detail  string // the start of the stack trace, if any
}

func (e *crashError) Error() string { return "mapmutcheck crashed: " + e.summary }

// work runs a worker on t, whose imports are done.
func (s *scheduler) work(ctx context.Context, t *task, mode unit.Mode) (workerOutput, error) {
	var out workerOutput
	config, err := s.vetConfig(ctx, t)
	if err != nil {
		return out, err
	}
	dir, err := os.MkdirTemp(s.tempDir, "")
	if err != nil {
		return out, err
	}
	defer os.RemoveAll(dir)
	config.VetxOutput = filepath.Join(dir, "vetx")
	job := unit.Job{Config: config, Mode: mode, Flags: s.cfg.Flags, RecordOutput: filepath.Join(dir, "record")}
	jobFile := filepath.Join(dir, "job")
	data, err := json.Marshal(job)
	if err != nil {
		return out, err
	}
	if err := os.WriteFile(jobFile, data, 0o600); err != nil {
		return out, err
	}

	cmd := exec.CommandContext(ctx, s.executable, unit.WorkerFlag, jobFile)
	// The sizes of types follow GOARCH, which may come from the go env file.
	// The other processors are busy with other packages.
	cmd.Env = append(cmd.Environ(), "GOOS="+t.pkg.Env.GOOS, "GOARCH="+t.pkg.Env.GOARCH, "GOMAXPROCS=1")
	printed, runErr := cmd.CombinedOutput()

	if digests, err := digestInputs(t.pkg); err != nil || !maps.Equal(digests, t.digests) {
		return out, errEdited
	}
	if runErr != nil {
		return out, workerError(runErr, strings.TrimSpace(string(printed)))
	}
	if mode == unit.Findings {
		if out.record, err = os.ReadFile(job.RecordOutput); err != nil {
			return out, err
		}
	}
	out.exports, err = os.ReadFile(job.VetxOutput)
	return out, err
}

// vetConfig describes t as go vet would.
func (s *scheduler) vetConfig(ctx context.Context, t *task) (unitchecker.Config, error) {
	p := t.pkg
	config := unitchecker.Config{
		ID:            p.Path,
		ImportPath:    p.Path,
		GoVersion:     p.GoVersion,
		GoFiles:       p.GoFiles,
		IgnoredFiles:  p.IgnoredFiles,
		ModulePath:    p.Module.Path, // all that go vet says of the module before Go 1.27
		ModuleVersion: p.Module.Version,
		ImportMap:     map[string]string{"unsafe": "unsafe"},
		PackageVetx:   make(map[string]string),
	}
	if p.Cgo != nil {
		generated, err := p.Cgo.Translate(ctx)
		if err != nil {
			return config, err
		}
		config.GoFiles = slices.Concat(p.GoFiles, generated)
	}
	for _, source := range slices.Sorted(maps.Keys(t.imports)) {
		imported := t.imports[source]
		file, err := s.exportsFile(ctx, imported)
		if err != nil {
			return config, err
		}
		config.ImportMap[source] = imported.pkg.Path
		config.PackageVetx[imported.pkg.Path] = file
	}
	return config, nil
}

// workerError tells a syntax or type error from a crash.
func workerError(err error, printed string) error {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return fmt.Errorf("cannot start a worker: %w", err)
	}
	if printed == "" {
		return &crashError{summary: exit.Error()} // killed, perhaps for lack of memory
	}
	if exit.ExitCode() == 1 && !strings.HasPrefix(printed, unit.InternalError) {
		return errors.New(printed)
	}
	const maxLines = 24
	lines := strings.Split(strings.TrimPrefix(printed, unit.InternalError), "\n")
	return &crashError{summary: lines[0], detail: strings.TrimSpace(strings.Join(lines[1:min(len(lines), maxLines)], "\n"))}
}
