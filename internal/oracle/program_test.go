package oracle

import (
	"bytes"
	"fmt"
	"go/format"
	"regexp"
	"slices"
	"strings"
)

// A program is a function with one map loop, or with a call that lists a map.
type program struct {
	name          string
	results       string
	ranged        string // the map, as the loop spells it
	form          form
	frame         frame
	before, after []string
	body          []statement
	hasErrorExit  bool
}

// A form is a way to write a map loop.
type form int

const (
	plain form = iota
	overAll
	overKeysOrValues
	callback
	none // the order comes from a call
)

// A frame is what stands around the loop.
type frame int

const (
	bare frame = iota
	inLoop
	inClosure
	beforeLabel
)

// A style is a way to write a program that does not change what it does.
type style struct{ renamed, inverted, deletesInHelper, respelled bool }

type statement interface{ text(style) string }

type simple string

type branch struct {
	test      condition
	then, els []statement
}

// A nested is an inner loop or a switch, from which a plain break gets no further.
type nested struct {
	header string
	body   []statement
}

func (s simple) text(st style) string {
	if !st.deletesInHelper {
		return string(s)
	}
	return strings.NewReplacer("delete(s.m, ", "s.drop(", "delete(m, ", "lib.Drop(m, ", "delete(s.out, ", "drop(s.out, ",
		"delete(", "drop(").Replace(string(s))
}

func (b branch) text(st style) string {
	if st.inverted {
		b = branch{condition{b.test.fails, b.test.holds}, b.els, b.then}
	}
	text := "if " + b.test.holds + " {\n" + st.list(b.then) + "}"
	if b.els != nil {
		text += " else {\n" + st.list(b.els) + "}"
	}
	return text
}

func (n nested) text(st style) string {
	if !strings.Contains(n.header, "{") {
		n.header += " {"
	}
	return n.header + "\n" + st.list(n.body) + "}"
}

func (st style) list(list []statement) string {
	var text strings.Builder
	for _, s := range list {
		text.WriteString(s.text(st) + "\n")
	}
	return text.String()
}

// word matches a name, with the dot or the quote that makes it no variable.
var word = regexp.MustCompile(`[.%"]?\b[a-zA-Z]\w*`)

func mentions(text, name string) bool {
	return strings.Contains(text, name) && slices.Contains(word.FindAllString(text, -1), name)
}

// source returns a file that declares p under the given name.
func (p *program) source(name string, st style) ([]byte, error) {
	loop := p.loop(st)
	switch {
	case p.frame == inLoop:
		loop = labelled("outer", "for range 2 {\n"+loop+"\ns.last++\n}")
	case p.frame == inClosure:
		loop = "func() {\n" + loop + "\n}()"
	case mentions(loop, "done"):
		loop += "\ns.last++\ndone:\ns.count++"
	}
	lines := slices.DeleteFunc(slices.Concat(p.before, []string{loop}, p.after), func(line string) bool { return line == "" })
	text := fmt.Sprintf("func _(m map[Key]int, s *state) %s {\n%s\n}\n", p.results, strings.Join(lines, "\n"))
	header := "package main\n\n"
	for _, path := range []string{"fmt", "maps", "oracle/lib", "slices", "sort", "strings"} {
		if strings.Contains(text, strings.TrimPrefix(path, "oracle/")+".") {
			header += fmt.Sprintf("import %q\n", path)
		}
	}
	source, err := format.Source([]byte(header + text))
	switch {
	case err != nil:
		return nil, err
	case st.renamed:
		source = renamed(source)
	case st.respelled:
		if source, err = respelled(source); err != nil {
			return nil, err
		}
	}
	return bytes.Replace(source, []byte("func _("), []byte("func "+name+"("), 1), nil
}

func (p *program) panics() bool {
	body := style{}.list(p.body)
	return mentions(body, "must") || mentions(body, "panic")
}

func (p *program) loop(st style) string {
	body := st.list(p.body)
	if p.form == none {
		return strings.TrimSpace(body)
	}
	if p.form == callback {
		return fmt.Sprintf("each(%s, func(k Key, v int) bool {\n%sreturn true\n})", p.ranged, body)
	}
	key, value := mentions(body, "k"), mentions(body, "v")
	variables, over := "", p.ranged
	switch {
	case key && value:
		variables = "k, v :="
	case key:
		variables = "k :="
	case value:
		variables = "_, v :="
	}
	switch {
	case p.form == overAll:
		over = "maps.All(" + over + ")"
	case p.form == plain:
	case key && value:
		variables, over, body = "k :=", "maps.Keys("+over+")", "v := "+over+"[k]\n"+body
	case value:
		variables, over = "v :=", "maps.Values("+over+")"
	default:
		over = "maps.Keys(" + over + ")"
	}
	return labelled("loop", fmt.Sprintf("for %s range %s {\n%s}", variables, over, body))
}

// labelled gives stmt the label, if stmt uses it.
func labelled(label, stmt string) string {
	if mentions(stmt, label) {
		return label + ":\n" + stmt
	}
	return stmt
}
