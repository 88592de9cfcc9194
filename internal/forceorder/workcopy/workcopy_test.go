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
	"unsafe"

	"github.com/mapmutcheck/mapmutcheck/internal/base/paths"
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
	c, err := New(t.Context(), Config{Dir: filepath.Join(paths.Real(t.TempDir()), "copy"), Roots: []string{root}, MaxBytes: 1 << 30})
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

// To put the link back must not lead the removal of the new files to its target.
func TestLinkReplacedByFolder(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	shell(t, root, "echo mine >"+outside+"/file; ln -s "+outside+" link")
	p := newProcess(t, root, "cat link/file; rm link; mkdir link; echo new >link/file", strings.NewReader(""))
	for range 2 {
		if o, err := p.Run(t.Context(), "A=b", 0); err != nil || o.Stdout != "mine\n" {
			t.Fatalf("got %+v, %v", o, err)
		}
	}
}

// The command is not confined here, so only the copy keeps git from the user's repository.
func TestGitWorksOnTheCopy(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"} {
		t.Setenv(name, "a@example.com")
	}
	const (
		setUp   = `git init -q main; cd main; echo 1 >file; ln -s file near; ln -s ../out far; git add -A; git commit -qm first; cd ..; `
		listing = `find . -type f -exec cksum {} + | sort`
		script  = `git diff-index --quiet HEAD; git status --porcelain; test "$(git rev-parse --show-toplevel)" = "$PWD"
			echo 2 >file; git commit -qam second; git tag v2; git config a.b c; git worktree repair 2>/dev/null || true; git gc -q
			git log --format=%s`
	)
	for _, test := range []struct{ name, script, root string }{
		{"plain", "git -C main worktree add -q ../other", "main"},
		{"linked worktree", "git -C main worktree add -q ../linked", "linked"},
		{"worktree within a bare repository", "git clone -q --bare main bare; git -C bare worktree add -q inner", "bare/inner"},
		{"submodule", "git init -q super; git -C super -c protocol.file.allow=always submodule add -q ../main sub", "super/sub"},
		{"absolute work tree", `git -C main config core.worktree "$PWD/main"`, "main"},
		{".git is a link", "mv main/.git apart; ln -s ../apart main/.git", "main"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := paths.Real(t.TempDir())
			shell(t, dir, setUp+test.script)
			before := shell(t, dir, listing)
			p := newProcess(t, filepath.Join(dir, test.root), script, strings.NewReader(""))
			for range 2 {
				if o, err := p.Run(t.Context(), "A=b", 0); err != nil || o.Stdout != "second\nfirst\n" || len(o.Files) != 1 {
					t.Fatalf("got %+v, %v", o, err)
				}
			}
			if after := shell(t, dir, listing); after != before {
				t.Errorf("the user's files were\n%s\nand are now\n%s", before, after)
			}
		})
	}
}

func TestEqualOutputsAreHeldOnce(t *testing.T) {
	p := newProcess(t, t.TempDir(), "echo text | tee file", strings.NewReader(""))
	held := make(map[*byte]bool)
	for range 3 {
		o, err := p.Run(t.Context(), "A=b", 0)
		if err != nil {
			t.Fatal(err)
		}
		held[unsafe.StringData(o.Stdout)], held[unsafe.StringData(o.Files[filepath.Join(p.Dir, "file")].After.Text)] = true, true
	}
	if len(held) != 2 {
		t.Errorf("two outputs are held in %d places", len(held))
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
