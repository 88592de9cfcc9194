package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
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
	done, total atomic.Int64
	quit        chan struct{}
	drawing     sync.WaitGroup
}

func startProgress(w io.Writer) *progress {
	p := &progress{quit: make(chan struct{})}
	if isTerminal(w) && os.Getenv("TERM") != "dumb" {
		p.drawing.Go(func() { p.draw(w) })
	}
	return p
}

func (p *progress) update(done, total int) {
	p.done.Store(int64(done))
	p.total.Store(int64(total))
}

// stop returns when the line has been erased.
func (p *progress) stop() {
	close(p.quit)
	p.drawing.Wait()
}

func (p *progress) draw(w io.Writer) {
	width := 0 // the line never gets shorter, so each one covers the last
	for delay := time.Second; ; delay = 100 * time.Millisecond {
		select {
		case <-p.quit:
			if width > 0 {
				fmt.Fprintf(w, "\r%s\r", strings.Repeat(" ", width+len("^C")))
			}
			return
		case <-time.After(delay):
		}
		line := "listing packages"
		if total := p.total.Load(); total > 0 {
			line = fmt.Sprintf("analysing packages and their imports: %d of %d", p.done.Load(), total)
		}
		width = len(line)
		fmt.Fprintf(w, "\r%s", line)
	}
}
