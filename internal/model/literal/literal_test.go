package literal_test

import (
	"go/ast"
	"testing"

	"github.com/mapmutcheck/mapmutcheck/internal/known"
	"github.com/mapmutcheck/mapmutcheck/internal/model/literal"
	"github.com/mapmutcheck/mapmutcheck/internal/model/modeltest"
)

func table(t *testing.T, decls string) (*literal.Reader, *ast.CompositeLit) {
	t.Helper()
	model := modeltest.Load(t, decls+"; func f() { for k := range table { print(k) } }")
	return model.Literals, model.Literals.Table(model.Loops[0].MapExpr)
}

func TestOverlap(t *testing.T) {
	for _, test := range []struct {
		entries string
		kind    known.PatternKind
		want    bool
	}{
		{`"/a": 1, "/a/b": 2`, known.Prefix, true},
		{`"/a": 1, "/a/b": 2`, known.Suffix, false},
		{`"/a": 1, "/a/b": 1`, known.Prefix, false},
		{`"*.ts": 1, "*.d.ts": 2`, known.Glob, true},
		{`"^a+$": 1, "^b+$": 2`, known.Regexp, false},
		{`"10.0.0.0/8": 1, "10.1.0.0/16": 2`, known.Network, true},
	} {
		reader, lit := table(t, "var table = map[string]int{"+test.entries+"}")
		if _, got := reader.Overlap(lit, test.kind, true); got != test.want {
			t.Errorf("%s as a %v: got %v", test.entries, test.kind, got)
		}
	}
}

func TestTableIsOneLiteral(t *testing.T) {
	for decls, want := range map[string]bool{
		`var table = map[string]int{"a": 1}`:                                           true,
		`var table = build(); func build() map[string]int { return map[string]int{} }`: true,
		`var table = map[string]int{"a": 1}; func g() { table = map[string]int{} }`:    false,
		`var table map[string]int`:                                                     false,
	} {
		if _, lit := table(t, decls); (lit != nil) != want {
			t.Errorf("%s: got %v", decls, lit)
		}
	}
}
