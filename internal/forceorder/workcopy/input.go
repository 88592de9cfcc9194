package workcopy

import (
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

// An Input gives each run the same standard input. It reads no further ahead than a
// run does, since the input may be endless, or a pipe that nobody ever closes.
type Input struct {
	reading sync.Mutex // held while waiting for the source
	source  io.Reader

	mu   sync.Mutex
	data []byte
	err  error
}

// NewInput returns an input that is empty if source is a terminal.
func NewInput(source io.Reader) *Input {
	if file, ok := source.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &Input{err: io.EOF}
	}
	return &Input{source: source}
}

func (in *Input) reader() io.Reader { return &inputReader{input: in} }

// from returns what has been read from offset on, and what ended the input, if anything has.
func (in *Input) from(offset int) ([]byte, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.data[offset:], in.err
}

// fill reads more, unless an earlier run's reader has got past offset meanwhile.
func (in *Input) fill(offset int, buf []byte) {
	in.reading.Lock()
	defer in.reading.Unlock()
	if data, err := in.from(offset); len(data) > 0 || err != nil {
		return
	}
	n, err := in.source.Read(buf)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.data, in.err = append(in.data, buf[:n]...), err
}

type inputReader struct {
	input  *Input
	offset int
}

func (r *inputReader) Read(buf []byte) (int, error) {
	data, err := r.input.from(r.offset)
	if len(data) == 0 && err == nil {
		r.input.fill(r.offset, buf)
		data, err = r.input.from(r.offset)
	}
	if len(data) == 0 {
		return 0, err
	}
	n := copy(buf, data)
	r.offset += n
	return n, nil
}
