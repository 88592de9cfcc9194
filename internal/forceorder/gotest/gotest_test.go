package gotest

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnly(t *testing.T) {
	for _, test := range []struct{ run, name, want string }{
		{"", "TestA/x.y_(1)", `^TestA$/^x\.y_\(1\)$`},
		{"A|B", "TestA", "^TestA$"},
		{"A/x", "TestA/xy", "^TestA$/^xy$"},
		{"A/x/y", "TestA", "^TestA$/x/y"}, // subtests that the user left out stay out
		{"A/x|B", "TestA", "A/x|B"},
	} {
		if got := new(Flags).With("run", test.run).Only(test.name).Value("run"); got != test.want {
			t.Errorf("%s within %q: got %q, want %q", test.name, test.run, got, test.want)
		}
	}
}

func TestGOFLAGS(t *testing.T) {
	for _, test := range []struct{ goflags, want string }{
		{"-short -mod=mod -v --tags=a", "-tags=a -short"},
		{`'-ldflags=-X a.b=c -n' "-run=A B"`, "-ldflags=-X a.b=c -n -run=A B"},
		{"-run=it's", "-run=it's"},
		{"-cover=false", ""},

		{"-cover", "in GOFLAGS: the go test flag -cover is not supported"},
		{"-short '-exec=env A=b'", "in GOFLAGS: the go test flag -exec is not supported"},
		{"--coverpkg=./...", "in GOFLAGS: the go test flag -coverpkg is not supported"},
		{"-overlay=o.json", "in GOFLAGS: the go test flag -overlay is not supported"},
		{"'-short", "in GOFLAGS: unterminated ' string"},
	} {
		var got string
		if flags, err := new(Flags).withDefaults(test.goflags); err != nil {
			got = err.Error()
		} else {
			got = strings.Join(flags.Args(), " ")
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.goflags, got, test.want)
		}
	}
}

func TestEndlessOutputIsCut(t *testing.T) {
	p := newParser()
	// Writes end anywhere, not at the ends of lines.
	for _, b := range []byte("\x16=== RUN   TestA\n") {
		fmt.Fprintf(p, "%c", b)
	}
	for i := range 1000 {
		fmt.Fprintln(p, i)
	}
	fmt.Fprint(p, "last words\x16--- FAIL: TestA (0.00s)\n")
	run := p.finish()
	out := run.Output("TestA")
	if run.Status("TestA") != Failed || !strings.HasPrefix(out, "0\n1\n") || !strings.HasSuffix(out, "999\nlast words\n") ||
		!strings.Contains(out, "\n99\n... 801 lines left out ...\n901\n") {
		t.Errorf("got status %v and output:\n%s", run.Status("TestA"), out)
	}
}

func TestMarkersOfGo127(t *testing.T) {
	p := newParser()
	p.escapes = true
	fmt.Fprint(p, "\x16=== RUN   TestA\n\x0f    a_test.go:5: \x1b\x1b[1m \x1b\x16--- PASS: TestA \x1b\x0e\x0e\n\x1b[0m\x16--- FAIL: TestA (0.00s)\n")
	run := p.finish()
	if got, want := run.Output("TestA"), "    a_test.go:5: \x1b[1m \x16--- PASS: TestA \x0e\n\x1b[0m\n"; got != want || run.Status("TestA") != Failed {
		t.Errorf("got status %v and output %q, want a failure and %q", run.Status("TestA"), got, want)
	}
}

func TestQuietRun(t *testing.T) {
	p := newParser()
	p.quiet = true
	fmt.Fprint(p, "no newline--- FAIL: TestA (0.00s)\npanic: test timed out after 1s\n\trunning tests:\n\t\tTestB (1s)\n")
	if run := p.finish(); run.Status("TestA") != Failed || run.Status("TestB") != Interrupted || !run.TimedOut {
		t.Errorf("got %v for TestA and %v for TestB", run.Status("TestA"), run.Status("TestB"))
	}
}
