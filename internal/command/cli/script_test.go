package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mapmutcheck/mapmutcheck/internal/command/cli"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"mapmutcheck": func() { os.Exit(cli.Main(newAnalyzer())) },
	})
}

// TestScripts runs the command, with its real workers and the real go command,
// on the small modules in testdata/script.
func TestScripts(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "env", "-json", "GOCACHE", "CGO_ENABLED").Output()
	if err != nil {
		t.Fatal(err)
	}
	var goEnv map[string]string
	if err := json.Unmarshal(out, &goEnv); err != nil {
		t.Fatal(err)
	}
	tool, err := exec.LookPath("mapmutcheck")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", goEnv["GOCACHE"])
			env.Setenv("GOPATH", filepath.Join(env.WorkDir, ".gopath"))
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("MAPMUTCHECK_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("SYSTEM_TEMP", os.TempDir())
			env.Setenv("TOOL", tool)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "cgo" {
				return false, errors.New("unknown condition " + name)
			}
			return goEnv["CGO_ENABLED"] == "1", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "ran": ran, "damage": damage},
	})
}

// exits STATUS ARG... runs mapmutcheck and checks its exit status, and that it
// leaves nothing in the temporary folder that testscript gives it.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(ts.Getenv("TOOL"), args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
	if left, _ := os.ReadDir(filepath.Join(ts.Getenv("WORK"), ".tmp")); len(left) > 0 {
		ts.Fatalf("temporary files were left: %v", left)
	}
}

// ran LINE... checks the lines in $RUN_LOG, in any order, and empties it.
func ran(ts *testscript.TestScript, _ bool, want []string) {
	log := ts.Getenv("RUN_LOG")
	content, _ := os.ReadFile(log) // missing if nothing ran
	got := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		ts.Fatalf("ran %q, want %q", got, want)
	}
	ts.Check(os.RemoveAll(log))
}

// damage SUFFIX overwrites the cache's files that end in it, keeping their size.
func damage(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(filepath.WalkDir(ts.Getenv("MAPMUTCHECK_CACHE"), func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, args[0]) {
			return err
		}
		return os.WriteFile(name, bytes.Repeat([]byte("x"), len(ts.ReadFile(name))), 0o600)
	}))
}
