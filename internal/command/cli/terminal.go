package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/mapmutcheck/mapmutcheck/internal/command/output"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func printText(w io.Writer, report output.Report) error {
	if !isTerminal(w) {
		return report.Text(w)
	}
	return report.Terminal(w, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableEscapes(w))
}

// progress keeps one line of a terminal up to date during a long run.
type progress struct {
	quit    chan struct{}
	drawing sync.WaitGroup

	mu          sync.Mutex
	done, total int
	inCgo       []string // the packages that cgo is at work on, oldest first
}

func startProgress(w io.Writer) *progress {
	p := &progress{quit: make(chan struct{})}
	if isTerminal(w) && os.Getenv("TERM") != "dumb" {
		p.drawing.Go(func() { p.draw(w) })
	}
	return p
}

func (p *progress) Analysed(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = done, total
}

func (p *progress) Translating(path string) (ended func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inCgo = append(p.inCgo, path)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		i := slices.Index(p.inCgo, path)
		p.inCgo = slices.Delete(p.inCgo, i, i+1)
	}
}

func (p *progress) line() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.total == 0:
		return "listing packages"
	case len(p.inCgo) > 0:
		// A line that wraps could not be redrawn.
		return fmt.Sprintf("running the C compiler for %.38s: %d of %d", p.inCgo[0], p.done, p.total)
	}
	return fmt.Sprintf("analysing packages and their imports: %d of %d", p.done, p.total)
}

// stop returns when the line has been erased.
func (p *progress) stop() {
	close(p.quit)
	p.drawing.Wait()
}

func (p *progress) draw(w io.Writer) {
	width := 0 // of the longest line, which each later one must cover
	for delay := time.Second; ; delay = 100 * time.Millisecond {
		select {
		case <-p.quit:
			if width > 0 {
				fmt.Fprintf(w, "\r%s\r", strings.Repeat(" ", width+len("^C")))
			}
			return
		case <-time.After(delay):
		}
		line := p.line()
		width = max(width, len(line))
		fmt.Fprintf(w, "\r%-*s", width, line)
	}
}
