package integration

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const (
	modulePath = "github.com/mapmutcheck/mapmutcheck"
	hostModule = "github.com/golangci/golangci-lint/v2"
	hostURL    = "https://github.com/golangci/golangci-lint.git"
)

// A release is the working tree, published where a user's tools look for it:
// in a git repository and on a module proxy, both of them local folders.
type release struct {
	dir     string
	version string
	env     []string // the caller's environment, redirected to those folders
}

func (r *release) path(name string) string { return filepath.Join(r.dir, name) }

// publish makes a release of the module in root, and installs it in dir/bin.
func publish(root, dir string) (*release, error) {
	r := &release{dir: dir}
	if err := r.redirect(); err != nil {
		return nil, err
	}
	repo := r.path("mapmutcheck")
	if err := r.commitModule(root, repo); err != nil {
		return nil, err
	}
	tree, err := r.run(repo, "git", "rev-parse", "--short=12", "HEAD^{tree}")
	if err != nil {
		return nil, err
	}
	// The module cache keeps a version for good, so the version names the content.
	r.version = "v0.0.0-tree-" + tree
	if _, err := r.run(repo, "git", "tag", r.version); err != nil {
		return nil, err
	}
	if err := r.serve(repo); err != nil {
		return nil, err
	}
	_, err = r.run(dir, "go", "install", modulePath+"/cmd/mapmutcheck@"+r.version)
	return r, err
}

func (r *release) redirect() error {
	// A git hook that runs the tests has variables which name its own repository.
	r.env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	out, err := r.run(".", "go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPROXY")
	if err != nil {
		return err
	}
	var goEnv struct{ GOCACHE, GOMODCACHE, GOPROXY string }
	if err := json.Unmarshal([]byte(out), &goEnv); err != nil {
		return err
	}
	r.env = append(r.env,
		"PATH="+r.path("bin")+string(os.PathListSeparator)+os.Getenv("PATH"),
		"GOBIN="+r.path("bin"),
		"GOCACHE="+goEnv.GOCACHE,
		"GOMODCACHE="+goEnv.GOMODCACHE,
		"GOPROXY=file://"+r.path("proxy")+","+goEnv.GOPROXY,
		"GONOPROXY=none",
		"GONOSUMDB="+modulePath,
		"GOWORK=off",
		"GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_CONFIG_NOSYSTEM=1",
	)
	// pre-commit and golangci-lint pass git's configuration on only in this form.
	config := [][2]string{
		{"url.file://" + r.path("mapmutcheck") + ".insteadOf", "https://" + modulePath},
		{"url.file://" + r.path("golangci-lint") + ".insteadOf", hostURL},
		{"init.defaultBranch", "main"},
		{"user.name", "test"},
		{"user.email", "test@example.com"},
	}
	r.env = append(r.env, fmt.Sprint("GIT_CONFIG_COUNT=", len(config)))
	for i, c := range config {
		r.env = append(r.env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, c[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, c[1]))
	}
	return nil
}

// commitModule makes a repository of the files that belong to the module in root.
func (r *release) commitModule(root, repo string) error {
	files, err := zip.CheckDir(root)
	if err != nil {
		return fmt.Errorf("%s cannot be published as a module: %w", root, err)
	}
	for _, file := range files.Valid {
		name, err := filepath.Rel(root, file)
		if err != nil {
			return err
		}
		if name == ".git" { // a file in a linked worktree
			continue
		}
		if err := copyFile(file, filepath.Join(repo, name)); err != nil {
			return err
		}
	}
	for _, args := range [][]string{{"init"}, {"add", "--force", "."}, {"commit", "--message=Release"}} {
		if _, err := r.run(repo, "git", args...); err != nil {
			return err
		}
	}
	return nil
}

// serve lays the module out as the proxy protocol has it.
func (r *release) serve(repo string) error {
	var archive bytes.Buffer
	if err := zip.CreateFromDir(&archive, module.Version{Path: modulePath, Version: r.version}, repo); err != nil {
		return err
	}
	dir := filepath.Join(r.path("proxy"), modulePath, "@v")
	return errors.Join(
		copyFile(filepath.Join(repo, "go.mod"), filepath.Join(dir, r.version+".mod")),
		os.WriteFile(filepath.Join(dir, r.version+".zip"), archive.Bytes(), 0o666),
		os.WriteFile(filepath.Join(dir, r.version+".info"), fmt.Appendf(nil, `{"Version":%q}`, r.version), 0o666),
		os.WriteFile(filepath.Join(dir, "list"), []byte(r.version+"\n"), 0o666),
	)
}

// buildCustom runs "golangci-lint custom" with the given .custom-gcl.yml, and
// returns the binary. The repository that it clones is made from the version of
// golangci-lint that go.mod pins.
func (r *release) buildCustom(config string) (string, error) {
	out, err := r.run(".", "go", "mod", "download", "-json", hostModule)
	if err != nil {
		return "", err
	}
	var host struct{ Dir, Version string }
	if err := json.Unmarshal([]byte(out), &host); err != nil {
		return "", err
	}
	repo, dir := r.path("golangci-lint"), r.path("custom")
	if err := r.commitModule(host.Dir, repo); err != nil {
		return "", err
	}
	if _, err := r.run(repo, "git", "tag", host.Version); err != nil {
		return "", err
	}
	if _, err := r.run(".", "go", "install", hostModule+"/cmd/golangci-lint"); err != nil {
		return "", err
	}
	if err := copyFile(config, filepath.Join(dir, ".custom-gcl.yml")); err != nil {
		return "", err
	}
	_, err = r.run(dir, r.path("bin/golangci-lint"), "custom", "--verbose")
	return filepath.Join(dir, "custom-gcl"), err
}

func (r *release) run(dir, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, r.env, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o666)
}
