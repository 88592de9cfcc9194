package forceorder

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/mapmutcheck/mapmutcheck/internal/base/display"
)

// A console shows results on standard output and progress on standard error. On a
// terminal, progress is one line that keeps changing. In a log it is a new line
// every few seconds.
type console struct {
	stdout, stderr io.Writer
	width          int // of the terminal, or 0 for a log
	quit           chan struct{}
	ticking        sync.WaitGroup

	mu           sync.Mutex
	doing, shown string
	held         bool  // a log gets no progress
	err          error // the first failure to write a result
}

func newConsole(stdout, stderr io.Writer) *console {
	c := &console{stdout: stdout, stderr: stderr, quit: make(chan struct{})}
	interval := 5 * time.Second
	if file, ok := stderr.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			c.width, interval = width, 200*time.Millisecond
		}
	}
	c.ticking.Go(func() {
		for {
			select {
			case <-c.quit:
				return
			case <-time.After(interval):
				c.showProgress()
			}
		}
	})
	return c
}

func (c *console) close() {
	close(c.quit)
	c.ticking.Wait()
	c.erase()
}

func (c *console) progress(doing string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.doing = display.Printable(doing)
}

// holdLog keeps progress out of a log until release is called.
func (c *console) holdLog() (release func()) {
	set := func(held bool) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.held = held
	}
	set(true)
	return func() { set(false) }
}

func (c *console) showProgress() {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch line := []rune(c.doing); {
	case c.doing == c.shown, c.held && c.width == 0:
	case c.width == 0:
		c.shown = c.doing
		fmt.Fprintf(c.stderr, "mapmutcheck: %s\n", c.doing)
	default:
		c.erase()
		c.shown = c.doing
		// A line that wraps cannot be erased, and its end says the most.
		fmt.Fprint(c.stderr, string(line[max(len(line)-c.width+1, 0):]))
	}
}

func (c *console) erase() {
	if c.width > 0 && c.shown != "" {
		fmt.Fprintf(c.stderr, "\r%s\r", strings.Repeat(" ", c.width-1))
		c.shown = ""
	}
}

func (c *console) print(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	if _, err := io.WriteString(c.stdout, text); c.err == nil {
		c.err = err
	}
}

// passOn prints what a command wrote to standard error.
func (c *console) passOn(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	fmt.Fprint(c.stderr, text)
}

func (c *console) warn(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.erase()
	fmt.Fprintf(c.stderr, "mapmutcheck: %s\n", display.PrintableLines(message))
}
