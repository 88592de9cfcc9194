package forceorder

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/ordered"
)

// A keptBinary is a replay in a form that a debugger can run.
type keptBinary struct {
	Dir     string   `json:"dir"`
	Env     string   `json:"env"`
	Command []string `json:"command"`
}

func (k *keptBinary) String() string {
	name, value, _ := strings.Cut(k.Env, "=")
	return fmt.Sprintf("cd %s && %s=%s %s", shellLine([]string{k.Dir}), name, shellLine([]string{value}), shellLine(k.Command))
}

// keep copies a test binary and the plan of the replay to the folder that -keep names.
func (m *testedModule) keep(p *gocmd.Package, binary *gotest.Binary) (*keptBinary, error) {
	dir := m.absolute(m.tester.opts.keep)
	name := filepath.Join(dir, strings.ReplaceAll(p.ImportPath, "/", "_"))
	program, planFile := name+".test"+m.goCmd.GOEXE, name+".order.json"
	code, readErr := os.ReadFile(binary.File)
	plan, encodeErr := json.Marshal(m.plan)
	if err := errors.Join(readErr, encodeErr, os.MkdirAll(dir, 0o777)); err != nil {
		return nil, err
	}
	kept := &keptBinary{p.Dir, ordered.PlanEnv + "=" + planFile, append([]string{program}, m.goCmd.Flags.BinaryArgs()...)}
	return kept, errors.Join(os.WriteFile(program, code, 0o777), os.WriteFile(planFile, plan, 0o666))
}
