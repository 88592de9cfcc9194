package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A generator makes one program. Each program draws on only a few effects, so
// that these meet each other often.
type generator struct {
	*rand.Rand
	keys      keyType
	source    source
	signature signature
	newKey    string
	effects   []string
	exits     []string
	next      string   // the statement that goes on to the next entry
	listUses  []string // what becomes of keys, if the program is about that
	program   *program
}

func pick[T any](g *generator, options []T) T { return options[g.IntN(len(options))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// generate returns the program that has the given number under seed.
func generate(seed uint64, number int) *program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, uint64(number))), keys: keyTypes[number%len(keyTypes)]}
	g.source, g.signature, g.newKey = pick(g, sources), pick(g, signatures), pick(g, g.keys.newKeys)
	p := &program{name: fmt.Sprintf("p%d", number), results: g.signature.results, ranged: pick(g, g.source.names)}
	g.program = p
	p.form = pick(g, []form{plain, plain, plain, plain, plain, overAll, overKeysOrValues, callback})
	p.frame = pick(g, []frame{bare, bare, bare, bare, bare, inLoop, inClosure, beforeLabel})
	g.chooseExits()
	for range 1 + g.IntN(3) {
		g.effects = append(g.effects, pick(g, pick(g, [][]string{mapChanges, mapChanges, effects, effects, effects, calls, g.keys.effects})))
	}

	// Left to chance alone, few programs would have a shape that can be fixed.
	switch g.IntN(16) {
	case 0, 1, 2, 3, 4:
		p.body = g.sweep()
	case 5, 6:
		p.body = g.move()
	case 7:
		p.body = g.contest()
	case 8, 9:
		p.body = g.collect()
	case 10:
		p.form, p.frame, p.body = none, bare, []statement{simple("keys = " + pick(g, listings))}
		g.listUses = g.consume()
	case 11:
		// One effect alone cannot hide behind the report of another.
		p.body = []statement{g.simple(pick(g, pick(g, [][]string{calls, calls, effects, keyedStores})))}
	default:
		p.body = g.block(0)
	}
	g.surround()
	return p
}

func (g *generator) chooseExits() {
	p := g.program
	g.next = "continue"
	switch {
	case p.form == callback:
		g.exits, g.next = []string{"return false", "return false", "return ready(v)"}, "return true"
		return
	case p.frame == inClosure:
		g.exits = []string{"return"}
	default:
		for range 3 {
			g.exits = append(g.exits, "return "+pick(g, g.signature.early))
		}
	}
	g.exits = append(g.exits, "break", "break loop")
	switch p.frame {
	case inLoop:
		g.exits = append(g.exits, "continue outer", "continue outer", "break outer")
	case beforeLabel:
		g.exits = append(g.exits, "goto done", "goto done", "goto done")
	}
	if g.oneIn(4) {
		g.next = "continue loop"
	}
}

// fill replaces the placeholders in text.
func (g *generator) fill(text string) string {
	text = strings.ReplaceAll(text, "NEW", g.newKey)
	for strings.Contains(text, "MAP") {
		text = strings.Replace(text, "MAP", pick(g, g.source.names), 1)
	}
	return text
}

func (g *generator) simple(text string) statement { return simple(g.fill(text)) }

func (g *generator) condition() condition {
	c := pick(g, pick(g, [][]condition{entryTests, entryTests, entryTests, g.keys.tests, otherTests, otherTests}))
	if g.oneIn(2) {
		c.holds, c.fails = c.fails, c.holds
	}
	fill := strings.NewReplacer("MAP", pick(g, g.source.names), "NEW", g.newKey)
	return condition{fill.Replace(c.holds), fill.Replace(c.fails)}
}

func (g *generator) block(depth int) []statement {
	var list []statement
	for range g.IntN(3) + max(1-depth, 0) {
		list = append(list, g.statement(depth))
	}
	switch n := g.IntN(12); {
	case depth == 0 && n > 0:
	case n < 5:
		list = append(list, simple(pick(g, g.exits)))
	case n < 7:
		list = append(list, simple(g.next))
	case len(list) == 0:
		list = append(list, g.simple(pick(g, g.effects)))
	}
	return list
}

func (g *generator) statement(depth int) statement {
	switch n := g.IntN(20 + 30*depth); {
	case depth > 1 || n > 10:
		return g.simple(pick(g, g.effects))
	case n == 0:
		return g.errorExit()
	case n == 1:
		header := pick(g, []string{"for range 2", "for i := 0; i < v%3; i++", "switch {\ndefault:"})
		return nested{header, g.block(depth + 1)}
	case n < 4:
		return branch{g.condition(), g.block(depth + 1), g.block(depth + 1)}
	}
	return branch{g.condition(), g.block(depth + 1), nil}
}

func (g *generator) errorExit() statement {
	g.program.hasErrorExit = true
	exit := "return " + g.signature.failure
	if g.program.form == callback || g.program.frame == inClosure {
		exit = g.exits[0]
	}
	return branch{condition{"err := check(v); err != nil", "err := check(v); err == nil"}, []statement{simple(exit)}, nil}
}

// some returns no statements more often than not.
func (g *generator) some(depth int) []statement {
	var list []statement
	for g.oneIn(4) {
		list = append(list, g.statement(depth))
	}
	return list
}

// sweep returns a body that works on some entries and stops at others.
func (g *generator) sweep() []statement {
	stop := append(g.some(1), simple(pick(g, g.exits)))
	work := append(g.some(0), g.simple(pick(g, []string{"delete(MAP, k)", "delete(MAP, k)", pick(g, g.effects)})))
	list := g.some(0)
	if g.oneIn(5) {
		list = append(list, g.errorExit())
	}
	test := g.condition()
	switch n, p := g.IntN(8), g.program; {
	case n == 0:
		test = pick(g, blockers)
		test.holds, test.fails = test.fails, test.holds
	case n == 1 && p.results == "" && p.frame != inLoop:
		test = condition{visitor.fails, visitor.holds}
	case n < 5 && strings.Contains(p.results, ",") && p.form != callback && p.frame != inClosure:
		return slices.Concat(list, g.probe(), work)
	}
	if g.oneIn(3) {
		return append(list, branch{condition{test.fails, test.holds}, work, stop})
	}
	return slices.Concat(list, []statement{branch{test, stop, nil}}, work)
}

// probe returns the test of an entry by a call that gives a verdict and an error.
func (g *generator) probe() []statement {
	g.program.hasErrorExit = true
	call, exit := simple("good, fault := probe(v)"), []statement{simple(pick(g, []string{"return false, fault", "return good, fault"}))}
	if g.program.results == namedResults {
		call, exit = "good, fault = probe(v)", []statement{simple("return")}
	}
	if g.oneIn(2) {
		return []statement{call, branch{condition{"fault != nil || !good", "fault == nil && good"}, exit, nil}}
	}
	return []statement{call, branch{condition{"fault != nil", "fault == nil"}, exit, nil}, branch{condition{"!good", "good"}, exit, nil}}
}

// collect returns a body that fills a list, which then goes to a sink.
func (g *generator) collect() []statement {
	g.listUses = g.consume()
	list := []statement{simple("keys = append(keys, k)")}
	switch n := g.IntN(8); {
	case n < 3:
		return append(list, simple("s.emit(v)"), g.simple(pick(g, companions)))
	case n == 3:
		return append(list, branch{condition{"len(keys) >= 2", "len(keys) < 2"}, []statement{simple(pick(g, g.exits))}, nil})
	case n == 4 && g.program.form == plain && g.program.frame == bare:
		g.listUses = slices.Insert(g.listUses, 0, "for key := range global {\nkeys = append(keys, key)\n}")
		return list
	}
	return append(g.some(0), list...)
}

// consume returns code that may sort keys, and then uses it.
func (g *generator) consume() []string {
	var uses []string
	for len(uses) < 2 && g.oneIn(2) {
		uses = append(uses, pick(g, sorts))
	}
	return append(uses, pick(g, sinks))
}

// move returns a body that gives entries new keys.
func (g *generator) move() []statement {
	list := g.some(0)
	if g.oneIn(5) {
		list = append(list, simple(pick(g, panics)))
	}
	for _, text := range pick(g, moves) {
		list = append(list, g.simple(text))
	}
	if g.oneIn(8) {
		list = append(list, g.simple("MAP["+pick(g, g.keys.newKeys)+"] = v"))
	}
	if g.oneIn(4) {
		list = []statement{branch{g.condition(), list, nil}}
	}
	return append(list, g.some(0)...)
}

// contest returns a body that keeps the best entry, or the first of its kind.
func (g *generator) contest() []statement {
	test := pick(g, []condition{{"v > best", "v <= best"}, {"v >= best", "v < best"}, {"!found || v < best", "found && v >= best"},
		{"v > best || v == best && k < pick", "v <= best && (v != best || k >= pick)"}, {"v > best && ready(v)", "v <= best || !ready(v)"},
		{"!seen[v]", "seen[v]"}})
	win := []statement{simple(pick(g, []string{"best = v", "best, pick = v, k", "best = v\npick = k"}))}
	switch {
	case strings.Contains(test.holds, "seen"):
		win = []statement{simple("seen[v] = true"), g.simple(pick(g, g.effects))}
	case strings.Contains(test.holds, "found"):
		win = append(win, simple("found = true"))
	}
	return slices.Concat(g.some(0), []statement{branch{test, append(win, g.some(1)...), nil}}, g.some(0))
}

// surround declares the variables that the body mentions, and uses most of them afterwards.
func (g *generator) surround() {
	p := g.program
	body := style{}.list(p.body)
	p.before = []string{g.source.setup}
	if p.form == none {
		p.before = append(p.before, "_ = "+g.source.names[0])
	}
	for _, l := range locals {
		if !mentions(body, l.name) {
			continue
		}
		p.before = append(p.before, g.fill(l.declaration))
		switch {
		case l.name == "keys" && g.listUses != nil:
			p.after = append(p.after, g.listUses...)
		case l.uses == nil || g.oneIn(8):
			p.after = append(p.after, "_ = "+l.name)
		default:
			p.after = append(p.after, g.fill(pick(g, l.uses)))
		}
	}
	if g.source.publish != nil {
		p.after = append(p.after, pick(g, g.source.publish))
	}
	if p.results != "" {
		p.after = append(p.after, g.fill("return "+pick(g, g.signature.final)))
	}
}
