package fixes

import (
	"bytes"
	"go/format"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// A char is one byte of the edited declaration.
type char struct {
	b      byte
	origin int // offset in the file, or inserted
}

const inserted = -1

// format returns the edits with the white space that gofmt wants, since not
// every host formats a file after fixing it. It applies the edits, formats the
// declaration, copies the spacing back, and works out the edits again. Code that
// was not formatted to begin with keeps its spacing, except next to an edit.
func (e *editor) format() []edit {
	start, end := e.offset(e.decl.Pos()), e.end(e.decl)
	original := e.src[start:end]
	chars := e.apply(start, end)
	edited := bytesOf(chars)
	formatted, ok := gofmt(edited)
	if !ok {
		e.decline("the code is laid out in a way that cannot be edited; put each statement on a line of its own")
		return nil
	}
	if !slices.Equal(comments(original), comments(edited)) {
		e.decline("a comment would be lost; move it to a line of its own")
		return nil
	}
	before, _ := gofmt(original)
	chars, ok = respace(chars, formatted, bytes.Equal(before, withoutCR(original)))
	if !ok {
		e.decline("the code is not formatted; run gofmt first")
		return nil
	}

	var edits []edit
	var text []byte
	next := start
	for _, c := range append(chars, char{origin: end}) {
		if c.origin == inserted {
			text = append(text, c.b)
			continue
		}
		// Fixes on adjacent lines may each realign the same trailing comment.
		// Deletions of one space each are either identical or disjoint.
		for ; len(text) == 0 && next < c.origin && len(bytes.Trim(e.src[next:c.origin], " ")) == 0; next++ {
			edits = append(edits, edit{next, next + 1, ""})
		}
		if c.origin > next || len(text) > 0 {
			edits = append(edits, edit{next, c.origin, string(text)})
		}
		next, text = c.origin+1, nil
	}
	return edits
}

// apply returns src[start:end] with the edits made.
func (e *editor) apply(start, end int) []char {
	var chars []char
	keepUntil := func(offset int) {
		for ; start < offset; start++ {
			chars = append(chars, char{e.src[start], start})
		}
	}
	slices.SortStableFunc(e.edits, compareEdits)
	for _, ed := range e.edits {
		if ed.start < start || ed.end > end {
			e.decline("the code is laid out in a way that cannot be edited; put each statement on a line of its own")
			break
		}
		keepUntil(ed.start)
		chars = appendInserted(chars, []byte(ed.text))
		start = ed.end
	}
	keepUntil(end)
	return chars
}

// respace gives chars the spacing of formatted: everywhere, or only next to
// inserted text. It fails if the two differ in more than white space.
func respace(chars []char, formatted []byte, everywhere bool) ([]char, bool) {
	var out []char
	for len(chars) > 0 {
		n := slices.IndexFunc(chars, func(c char) bool { return !strings.ContainsRune(space, rune(c.b)) })
		rest := bytes.TrimLeft(formatted, space)
		if n < 0 || len(rest) == 0 || rest[0] != chars[n].b {
			return nil, false
		}
		have, want := chars[:n], formatted[:len(formatted)-len(rest)]
		edited := len(out) > 0 && out[len(out)-1].origin == inserted ||
			slices.ContainsFunc(chars[:n+1], func(c char) bool { return c.origin == inserted })
		if (everywhere || edited) && !bytes.Equal(withoutCR(bytesOf(have)), want) {
			have = changeSpace(have, want)
		}
		out = append(out, have...)
		out = append(out, chars[n])
		chars, formatted = chars[n+1:], rest[1:]
	}
	return out, true
}

// changeSpace turns the white space have into want, keeping the start that they share.
func changeSpace(have []char, want []byte) []char {
	kept := 0
	for i, c := range have {
		if c.b == '\r' {
			continue
		}
		if len(want) == 0 || want[0] != c.b {
			break
		}
		kept, want = i+1, want[1:]
	}
	return appendInserted(slices.Clone(have[:kept]), want)
}

const space = " \t\r\n"

func appendInserted(chars []char, text []byte) []char {
	for _, b := range text {
		chars = append(chars, char{b, inserted})
	}
	return chars
}

func bytesOf(chars []char) []byte {
	text := make([]byte, len(chars))
	for i, c := range chars {
		text[i] = c.b
	}
	return text
}

func withoutCR(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r"), nil) }

// gofmt formats one top-level declaration.
func gofmt(decl []byte) ([]byte, bool) {
	const header = "package p\n\n"
	out, err := format.Source(append([]byte(header), decl...))
	return bytes.TrimSpace(bytes.TrimPrefix(out, []byte(header))), err == nil
}

// comments returns the comments of src, sorted because a fix may move them.
func comments(src []byte) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, scanner.ScanComments)
	var list []string
	for _, tok, text := s.Scan(); tok != token.EOF; _, tok, text = s.Scan() {
		if tok == token.COMMENT {
			list = append(list, strings.TrimSpace(text))
		}
	}
	slices.Sort(list)
	return list
}
