package patch

import (
	"bytes"
	"go/format"
	"slices"

	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
)

var lf, crlf = []byte("\n"), []byte("\r\n")

// rewrite applies sorted edits that do not overlap. Each fix comes formatted, but two
// together may leave a column of comments out of line. So a file that was formatted is
// formatted again. Any other gets no change but the edits.
func rewrite(src []byte, edits []unit.Edit) ([]byte, error) {
	var edited []byte
	last := 0
	for _, edit := range edits {
		edited = append(append(edited, src[last:edit.Start]...), edit.New...)
		last = edit.End
	}
	edited = append(edited, src[last:]...)

	before, err := format.Source(src)
	if err != nil {
		return nil, err
	}
	after, err := format.Source(edited)
	if err != nil {
		return nil, err
	}
	// The user wants kept what gofmt drops: carriage returns, and anything around the
	// text, such as a byte order mark.
	for _, lineEnd := range [][]byte{lf, crlf} {
		restyle := func(text []byte) []byte { return bytes.ReplaceAll(bytes.TrimSpace(text), lf, lineEnd) }
		if head, tail, wasFormatted := bytes.Cut(src, restyle(before)); wasFormatted {
			return slices.Concat(head, restyle(after), tail), nil
		}
	}
	return edited, nil
}
