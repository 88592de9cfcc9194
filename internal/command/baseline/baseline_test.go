package baseline

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/mapmutcheck/mapmutcheck/internal/command/unit"
	"github.com/mapmutcheck/mapmutcheck/internal/finding"
)

// The findings in testdata/v1.json, in another order.
var (
	assertion = unit.Finding{
		Package: "example.com/ledger_test", File: "/src/ledger_test.go", Function: "TestSettled", Check: "flakyassert",
		Start: unit.Position{File: "/src/ledger_test.go"}, Source: `if n := len(l.Waiting()); n < 1 && name != "größe" {`,
	}
	route = unit.Finding{
		Package: "example.com/ledger", File: "/src/routes.go", Check: "earlyreturn", Level: finding.Strict,
		Start: unit.Position{File: "/src/routes.go"}, Source: "for prefix := range routes {",
	}
	sweep = unit.Finding{
		Package: "example.com/ledger", File: "/src/ledger.go", Function: "Ledger.Settled", Check: "mapmutate",
		Start: unit.Position{File: "/src/ledger.go"}, Source: "for id, entry := range l.waiting {",
	}
)

// version1 must stay readable: users have such files in their repositories.
func version1(tb testing.TB) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "v1.json"))
	if err != nil {
		tb.Fatal(err)
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

func writeTemp(t *testing.T, text string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "known.json")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestVersion1(t *testing.T) {
	want := New([]unit.Finding{assertion, route, sweep})
	text := string(version1(t))
	if diff := cmp.Diff(text, string(want.encode())); diff != "" {
		t.Errorf("written (-want +got):\n%s", diff)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"as written":    text,
		"BOM and CRLF":  "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":        wide,
		"unknown field": strings.Replace(text, `"check"`, `"why": "to do", "check"`, 1),
	} {
		got, err := Read(writeTemp(t, text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v (-want +got):\n%s", name, err, diff)
		}
	}
}

var malformed = []struct{ text, want string }{
	{"", "empty"},
	{"{\n\"version\": 1,\n}", "line 3: invalid character"},
	{"{\n\"version\": 1", "line 2: unexpected end"},
	{"{\n<<<<<<< HEAD\n", "line 2: unresolved merge conflict"},
	{"[]", "unexpected array for the whole file"},
	{"{}", "not a mapmutcheck baseline"},
	{`{"version": "1"}`, "unexpected string for version"},
	{`{"version": 2, "findings": {}}`, "needs a newer mapmutcheck"},
	{`{"version": 1}`, `"findings" is missing`},
	{`{"version": 1, "findings": [{"file": "a.go"}]}`, "finding 1 needs"},
}

func TestMalformed(t *testing.T) {
	for _, test := range malformed {
		if _, err := parse([]byte(test.text)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("parse(%q) = %v, want an error with %q", test.text, err, test.want)
		}
	}
}

func TestReadToRenew(t *testing.T) {
	for _, test := range []struct{ text, refusal string }{
		{"", ""},
		{"\uFEFF" + string(version1(t)), ""},
		{"{\n\"version\": 1,\n\"findings\": [\n<<<<<<< HEAD\n", "line 4: unresolved merge conflict"},
		{`{"version": 1, "findings": [{"package": "a", "file": "a.go", "check": "orderleak"}`, "unexpected end"},
		{"package main", "is not a baseline"},
		{`{"version": "3.1", "findings": []}`, "is not a baseline"},
		{`{"tool": {"version": 1, "findings": []}}`, "is not a baseline"},
		{`{"version": 1, "findings": [{"id": 7}]}`, "is not a baseline"},
		{"\uFEFF" + `{"version": 2, "findings": []}`, "needs a newer mapmutcheck"},
	} {
		_, err := ReadToRenew(writeTemp(t, test.text))
		if (err == nil) != (test.refusal == "") || err != nil && !strings.Contains(err.Error(), test.refusal) {
			t.Errorf("%q: got error %v, want %q", test.text, err, test.refusal)
		}
	}
}

// FuzzParse checks that whatever is accepted survives being written and read.
func FuzzParse(f *testing.F) {
	f.Add(version1(f))
	for _, test := range malformed {
		f.Add([]byte(test.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := parse(data)
		if err != nil {
			return
		}
		second, err := parse(first.encode())
		if diff := cmp.Diff(first, second); err != nil || diff != "" {
			t.Errorf("error %v (-first +second):\n%s", err, diff)
		}
	})
}

func TestFilter(t *testing.T) {
	moved := sweep
	moved.File = "/src/settle.go"
	again := sweep
	again.Start.Line++
	// Here the loop is reported by another check, and its order ends where the entry is.
	reworded := route
	reworded.Source, reworded.Check, reworded.Anchors = "for k := range m {", "orderleak", []unit.Anchor{sweep.Anchor()}
	second := reworded
	second.Start.Line++
	// Here the analysis has changed, or the loop has gained a fault beside its accepted one.
	reassigned, worse, lesser := sweep, route, route
	reassigned.Check = "orderleak"
	worse.Check, worse.Level = "mapmutate", finding.Default
	lesser.Check, lesser.Level = "mapmutate", finding.Review
	filesOf := func(findings ...unit.Finding) map[string]string {
		files := make(map[string]string)
		for _, f := range findings {
			files[f.File] = f.Package
		}
		return files
	}
	all := filesOf(sweep, moved, route, assertion)
	onlyTestFile := t.TempDir()
	if err := os.WriteFile(filepath.Join(onlyTestFile, "ledger_test.go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}

	type findings = []unit.Finding
	for _, test := range []struct {
		name                string
		found, fresh, stale findings
		scope               Scope
	}{
		{name: "unchanged", found: findings{sweep, route, assertion}, scope: Scope{Files: all, Level: finding.Strict}},
		{name: "copy", found: findings{sweep, again, assertion}, fresh: findings{again}, scope: Scope{Files: all}},
		{name: "two loops, one sink", found: findings{reworded, second, assertion}, scope: Scope{Files: all}},
		{name: "moved to another check", found: findings{reassigned, worse, assertion}, scope: Scope{Files: all, Level: finding.Strict}},
		{name: "another check speaks", found: findings{reassigned, lesser, assertion}, scope: Scope{Files: all, Hazards: []unit.Hazard{{Anchor: sweep.Anchor()}, {Anchor: route.Anchor()}}}},
		{name: "gained a fault", found: findings{sweep, worse, assertion}, fresh: findings{worse}, scope: Scope{Files: all, Hazards: []unit.Hazard{{Anchor: route.Anchor()}}}},
		{name: "no longer reported", found: findings{assertion}, scope: Scope{Files: all, Hazards: []unit.Hazard{{Anchor: sweep.Anchor()}}}},
		{name: "moved to another file", found: findings{moved, assertion}, scope: Scope{Files: all}},
		{name: "copy in another file", found: findings{moved}, fresh: findings{moved}, scope: Scope{Files: filesOf(moved)}},
		{name: "fixed", stale: findings{sweep, route, assertion}, scope: Scope{Files: all, Level: finding.Strict}},
		{name: "not looked for", stale: findings{sweep}, scope: Scope{Files: all, Disabled: []string{"flakyassert"}}},
		{name: "file deleted", stale: findings{sweep}, scope: Scope{Modules: map[string]string{"example.com/ledger": onlyTestFile}}},
		{name: "other module", scope: Scope{Modules: map[string]string{"example.com/led": onlyTestFile}}},
	} {
		fresh, stale := New(findings{assertion, route, sweep}).Filter(test.found, test.scope)
		if !cmp.Equal(fresh, test.fresh) || !slices.Equal(stale, New(test.stale).Findings) {
			t.Errorf("%s: fresh %v, stale %v", test.name, fresh, stale)
		}
	}
}
