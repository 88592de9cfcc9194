package workcopy

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/confine"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/outcome"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/procgroup"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/scratch"
)

// A Process is a command that runs in a copy.
type Process struct {
	Copy        *Copy
	Watch       *Watch
	Input       *Input
	Dir         string // the user's folder, in whose copy it runs
	Args, Env   []string
	CountStderr bool
	// Private are folders that each run finds empty, and whose content does not count.
	Private []string

	writable []string // nil unless it is confined
}

// Confine lets the command write only to the copy, its private folders and these.
func (p *Process) Confine(folders []string) error {
	err := p.emptyPrivate() // a rule needs its folder to exist
	var protected []string
	for _, root := range p.Copy.roots {
		protected = append(protected, paths.Real(root))
	}
	p.writable = confine.Writable(slices.Concat([]string{p.Copy.dir}, p.Private, folders), protected)
	return err
}

func (p *Process) emptyPrivate() (err error) {
	for _, dir := range p.Private {
		err = errors.Join(err, makeEmpty(dir))
	}
	return err
}

// makeEmpty puts an empty folder in the place of whatever has the name.
func makeEmpty(dir string) error {
	if err := scratch.RemoveAll(dir); err != nil {
		return err
	}
	return os.Mkdir(dir, 0o700)
}

// lingering is how long a child that outlives the command may go on writing its output.
const lingering = 2 * time.Second

// Run runs the command once, with one more entry in its environment, and resets the
// copy. A timeout of 0 is none. A command that fails is not an error.
func (p *Process) Run(ctx context.Context, env string, timeout time.Duration) (*outcome.Outcome, error) {
	limited := ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	if err := p.emptyPrivate(); err != nil {
		return nil, err
	}
	cmd := p.command(limited, env)
	var stdout, stderr boundedBuffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	go func() {
		_, _ = io.Copy(stdin, p.Input.reader()) // the command need not read it all
		stdin.Close()
	}()

	start := time.Now()
	err = procgroup.Run(cmd)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if cmd.ProcessState == nil {
		return nil, fmt.Errorf("cannot run the command: %w", err)
	}
	o := &outcome.Outcome{
		Exit:        cmd.ProcessState.String(),
		OK:          cmd.ProcessState.Success(),
		Elapsed:     time.Since(start),
		Stdout:      p.Copy.texts.share(string(outcome.Stdout), p.Copy.Unredirect(stdout.String())),
		Stderr:      p.Copy.texts.share(string(outcome.Stderr), p.Copy.Unredirect(stderr.String())),
		CountStderr: p.CountStderr,
	}
	if !o.OK && errors.Is(limited.Err(), context.DeadlineExceeded) {
		o.Exit, o.TimedOut = "timed out", true
	}
	if o.Files, err = p.Copy.Reset(); err != nil {
		return nil, err
	}
	outside, err := p.Watch.Changes()
	maps.Copy(o.Files, outside)
	return o, err
}

func (p *Process) command(ctx context.Context, env string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.Args[0], p.Args[1:]...)
	if filepath.IsAbs(cmd.Path) {
		cmd.Path = p.Copy.Path(cmd.Path) // a script may write beside itself
	}
	cmd.Dir = p.Copy.Path(p.Dir)
	// Without a ceiling, git would find a repository that holds the temporary folder.
	cmd.Env = append(slices.Clone(p.Env), env, "PWD="+cmd.Dir, "GIT_CEILING_DIRECTORIES="+p.Copy.dir)
	cmd.WaitDelay = lingering
	if p.writable != nil {
		confine.Command(cmd, p.writable)
	}
	return cmd
}

// A boundedBuffer keeps the start of output that may never end, and a hash of the rest.
type boundedBuffer struct {
	start bytes.Buffer
	rest  hash.Hash
}

const maxOutput = 32 << 20

func (b *boundedBuffer) Write(data []byte) (int, error) {
	fits := min(len(data), maxOutput-b.start.Len())
	b.start.Write(data[:fits])
	if fits < len(data) {
		if b.rest == nil {
			b.rest = sha256.New()
		}
		b.rest.Write(data[fits:])
	}
	return len(data), nil
}

func (b *boundedBuffer) String() string {
	if b.rest == nil {
		return b.start.String()
	}
	return fmt.Sprintf("%s\n... the rest has the SHA-256 %x\n", &b.start, b.rest.Sum(nil))
}
