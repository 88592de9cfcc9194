// Package quiet has findings that comments silence, and that no fix may touch.
package quiet

// Trailing has a comment on the line of the finding.
func Trailing(jobs map[string]bool) bool {
	for name, done := range jobs { //nolint:mapmutcheck // the caller polls
		if !done {
			return false
		}
		delete(jobs, name)
	}
	return true
}

// Above has a comment above the statement.
func Above(jobs map[string]bool) bool {
	//nolint:mapmutcheck // the caller polls
	for name, done := range jobs {
		if !done {
			return false
		}
		delete(jobs, name)
	}
	return true
}

// Whole has a comment above the function.
//
//nolint:mapmutcheck // the caller polls
func Whole(jobs map[string]bool) bool {
	for name, done := range jobs {
		if !done {
			return false
		}
		delete(jobs, name)
	}
	return true
}

// Directive has the comment that only mapmutcheck reads.
func Directive(jobs map[string]bool) bool {
	//mapmutcheck:ignore the caller polls
	for name, done := range jobs {
		if !done {
			return false
		}
		delete(jobs, name)
	}
	return true
}

// Stale has a directive that silences nothing.
func Stale(jobs map[string]bool) int {
	return len(jobs) //mapmutcheck:ignore there was a loop here
}
