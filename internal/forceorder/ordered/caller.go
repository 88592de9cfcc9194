//go:build go1.21

package ordered

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
)

const maxStackDepth = 512

// callerOf returns FILE:LINE of the innermost call in the user's code, if the plan
// tells the loop's callers apart. Otherwise, or if there is none, it returns "".
func (p *Plan) callerOf(loop string) string {
	if !slices.Contains(p.ByCaller, loop) {
		return ""
	}
	stack := make([]uintptr, maxStackDepth)
	frames := runtime.CallersFrames(stack[:runtime.Callers(1, stack)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); p.isOwn(frame.File) {
			return frame.File + ":" + strconv.Itoa(frame.Line)
		}
	}
	return ""
}

func (p *Plan) isOwn(file string) bool {
	// These can lie within a module's folder without being its code.
	foreign := []string{"/vendor/", "@v", "/" + Folder + "/"}
	return slices.ContainsFunc(p.Own, func(folder string) bool {
		rest, ok := strings.CutPrefix(file, folder+"/")
		return ok && !slices.ContainsFunc(foreign, func(part string) bool { return strings.Contains("/"+rest, part) })
	})
}

// Folder is the name that a copy of this package has. The underscore hides it from ./...
const Folder = "_mapmutcheck"
