package forceorder

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/blame"
	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/outcome"
)

// A runResult is all that mapmutcheck run found. With -json it is printed as it is.
type runResult struct {
	Command      []string     `json:"command"`
	Status       status       `json:"status"`
	Error        string       `json:"error,omitempty"` // why it could not be judged
	Exit         string       `json:"exit"`            // under the order that the others are compared with
	Stderr       string       `json:"stderr,omitempty"`
	Seconds      float64      `json:"seconds"`
	Runs         int          `json:"runs"`
	Loops        int          `json:"loops"`
	Unrepeatable []Position   `json:"unrepeatable,omitempty"`
	Causes       []*cause     `json:"causes,omitempty"`
	Noise        []difference `json:"noise,omitempty"`
	Unexplained  []difference `json:"unexplained,omitempty"`
	Fixes        []triedFix   `json:"fixes,omitempty"`

	// These are set under -order only.
	Stdout  string       `json:"stdout,omitempty"`
	Written []difference `json:"written,omitempty"`
}

type cause struct {
	Loops       []*blamedLoop `json:"loops"`
	Differences []difference  `json:"differences"`
	Replay      []string      `json:"replay"`
}

type difference struct {
	Output outcome.Kind `json:"output"`
	File   string       `json:"file,omitempty"`
	Diff   string       `json:"diff"`
}

func (d difference) name() string { return cmp.Or(d.File, string(d.Output)) }

func (r *runResult) exitStatus() int {
	return map[status]int{statusPass: exitPass, statusOrder: exitOrder, statusFail: exitOrder, statusError: exitTrouble}[r.Status]
}

func (r *runResult) symptoms() []symptom {
	loops := make(map[string][]*blamedLoop)
	for _, d := range r.Unexplained {
		loops[d.name()] = nil
	}
	for _, c := range r.Causes {
		for _, d := range c.Differences {
			loops[d.name()] = append(loops[d.name()], c.Loops...)
		}
	}
	var symptoms []symptom
	for _, name := range slices.Sorted(maps.Keys(loops)) {
		symptoms = append(symptoms, symptom{name: name, loops: loops[name]})
	}
	if r.Error != "" { // a fix that makes this worse changes how it exits
		symptoms = append(symptoms, symptom{name: fmt.Sprintf("the command (%s)", r.Error)})
	}
	return symptoms
}

const runAdvice = "the command fails with the keys in ascending order, so to sort them is not enough. Work out which order it needs"

func (r *runner) newResult(c *controlled, judged *blame.CommandResult) *runResult {
	result := &runResult{
		Command:      r.opts.command,
		Status:       statusPass,
		Error:        r.whyNotJudged(judged),
		Exit:         judged.Usual.Exit,
		Runs:         judged.Runs,
		Loops:        judged.Loops,
		Unrepeatable: c.loopPositions(judged.Unrepeatable),
		Noise:        r.differences(judged.Noise),
		Unexplained:  r.differences(judged.Unexplained),
	}
	for _, effect := range judged.Effects {
		result.Causes = append(result.Causes, &cause{c.blamedLoops(&effect.Cause, runAdvice), r.differences(effect.Differences), r.opts.replayCommand(&effect.Cause)})
	}
	slices.SortFunc(result.Causes, func(a, b *cause) int {
		return cmp.Or(strings.Compare(a.Loops[0].File, b.Loops[0].File), a.Loops[0].Line-b.Loops[0].Line)
	})
	if r.replay {
		r.setReplayed(result, judged.Usual)
	} else if !judged.Usual.OK {
		result.Stderr = lastLines(judged.Usual.Stderr)
	}

	switch {
	case len(result.Causes) > 0:
		result.Status = statusOrder
	case result.Error != "" || len(result.Unexplained) > 0:
		result.Status = statusError
	case !judged.Usual.OK:
		result.Status = statusFail
	}
	return result
}

func (r *runner) whyNotJudged(judged *blame.CommandResult) string {
	isExit := func(d outcome.Difference) bool { return d.Kind == outcome.Exit }
	switch {
	case !judged.Controlled && !judged.Usual.OK:
		return "it failed before any Go program under control ran: " + judged.Usual.Exit
	case !judged.Controlled:
		return "no Go program under control ran: the command has to build one from this module, with the GOFLAGS that it is given"
	case r.replay:
		return ""
	case !judged.Usual.OK:
		return "it failed under every order tried: " + judged.Usual.Exit
	case slices.ContainsFunc(judged.Noise, isExit):
		return "it both succeeds and fails under one order"
	}
	return ""
}

func (r *runner) setReplayed(result *runResult, o *outcome.Outcome) {
	result.Stdout, result.Stderr = o.Stdout, o.Stderr
	for _, file := range slices.Sorted(maps.Keys(o.Files)) {
		change := o.Files[file]
		result.Written = append(result.Written, difference{outcome.File, r.relative(file), outcome.Hunks(change.Before.Text, change.After.Text)})
	}
}

func (r *runner) differences(all []outcome.Difference) []difference {
	var differences []difference
	for _, d := range all {
		differences = append(differences, difference{d.Kind, r.relative(d.File), d.Diff})
	}
	return differences
}

func lastLines(text string) string {
	const kept = 30
	lines := slices.Collect(strings.Lines(text))
	if len(lines) > kept {
		return fmt.Sprintf("... %d lines left out ...\n%s", len(lines)-kept, strings.Join(lines[len(lines)-kept:], ""))
	}
	return text
}
