//go:build unix

package workcopy

import (
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func newProcess(t *testing.T, root, script string, stdin io.Reader) *Process {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	c, err := New(t.Context(), []string{root}, []string{filepath.Join(root, "cache")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := c.Remove(); err != nil {
			t.Error(err)
		}
	})
	return &Process{Copy: c, Watch: &Watch{copy: c}, Input: NewInput(stdin), Dir: root, Args: []string{"sh", "-ec", script}, Env: os.Environ()}
}

func TestEachRunStartsAfresh(t *testing.T) {
	const listing = `find . | sort; cat same gone dir/file; test -x tool; `
	root := t.TempDir()
	shell(t, root, `mkdir dir; echo ab >same; echo 1 >gone; echo 2 >dir/file; echo 3 >tool; echo 4 >kept; chmod +x tool
		touch -t 200001010000 same; ln -s "$PWD/kept" link`)
	before := shell(t, root, listing)
	endless, writer := io.Pipe()
	defer writer.Close()
	go io.WriteString(writer, "input\n") //nolint:errcheck // the runs show whether it arrived
	p := newProcess(t, root, listing+`read line; echo $line
		echo ba >same; touch -t 200001010000 same; rm -r gone dir; echo 5 >dir; chmod -x tool; echo 6 >link
		mkdir -p new/deep; echo 7 >new/deep/file; chmod a-w new/deep; echo 8 >../beside`, endless)

	for range 3 {
		o, err := p.Run(t.Context(), "A=b", time.Minute)
		if err != nil || !o.OK || o.Stdout != before+"input\n" {
			t.Fatalf("got %+v, %v; want the output\n%s", o, err, before)
		}
		var changed []string
		for _, name := range slices.Sorted(maps.Keys(o.Files)) {
			rel, _ := filepath.Rel(root, name)
			changed = append(changed, rel)
		}
		if got, want := strings.Join(changed, " "), "dir dir/file gone kept new/deep/file same tool ../beside"; got != want {
			t.Errorf("changed: got %s, want %s", got, want)
		}
	}
	if after := shell(t, root, listing+"cat kept"); after != before+"4\n" {
		t.Errorf("the user's files have changed:\n%s", after)
	}
}

func TestUsersEditIsNoticed(t *testing.T) {
	root := t.TempDir()
	shell(t, root, "echo old >file")
	p := newProcess(t, root, "echo generated >file", strings.NewReader(""))
	shell(t, root, "echo edited >file")
	if _, err := p.Run(t.Context(), "A=b", 0); err == nil || !strings.Contains(err.Error(), "file has changed since the first run") {
		t.Errorf("got %v", err)
	}
}

func TestGitWorksOnTheCopy(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	const commit = "git add -A; git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -q -m "
	root := t.TempDir()
	shell(t, root, "git init -q; echo 1 >file; "+commit+"first")
	p := newProcess(t, root, "echo 2 >file; "+commit+"second; git log --format=%s", strings.NewReader(""))
	for range 2 {
		if o, err := p.Run(t.Context(), "A=b", 0); err != nil || o.Stdout != "second\nfirst\n" || len(o.Files) != 1 {
			t.Fatalf("got %+v, %v", o, err)
		}
	}
	if log := shell(t, root, "git log --format=%s"); log != "first\n" {
		t.Errorf("the user's history is now:\n%s", log)
	}
}

func TestRedirector(t *testing.T) {
	c := &Copy{dir: "/copy", roots: []string{"/my src"}, leaveOut: []string{"/my src/cache"}}
	redirect := c.Redirector(map[string]string{"/link": "/my src/app"})
	for text, want := range map[string]string{
		"/my src":                     "/copy/my src",
		"-o/my src/out":               "-o/copy/my src/out",
		"PATH=/bin:/my src/bin:/link": "PATH=/bin:/copy/my src/bin:/copy/my src/app",
		"gen >'/link/a' 2>/my src/b":  "gen >'/copy/my src/app/a' 2>/copy/my src/b",
		"/my src2 /x/my src /linked":  "/my src2 /x/my src /linked",
		"GOCACHE=/my src/cache":       "GOCACHE=/my src/cache",
	} {
		if got := redirect(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
