// Package earlyreturn defines an Analyzer that reports map loops whose result
// depends on which entry comes first.
//
// # Analyzer earlyreturn
//
// earlyreturn: report map loops whose result depends on which entry comes first
//
// It is fine to leave a map loop early when any entry will do, or only one can
// qualify. This check reports the other cases.
//
// # Rule pattern-table
//
// The keys are patterns, such as prefixes, globs, regexps or networks, and the
// first that matches wins.
//
// Bad:
//
//	for prefix, backend := range routes {
//		if strings.HasPrefix(path, prefix) {
//			return backend
//		}
//	}
//
// Remedy: Take the longest match, or keep the patterns in a slice, by priority.
//
// Good:
//
//	best := ""
//	for prefix := range routes {
//		if strings.HasPrefix(path, prefix) && len(prefix) > len(best) {
//			best = prefix
//		}
//	}
//	return routes[best]
//
// # Rule conflicting-verdicts
//
// One entry can make the loop return true, and another false.
//
// Bad:
//
//	for group := range user.Groups {
//		if banned[group] {
//			return false
//		}
//		if trusted[group] {
//			return true
//		}
//	}
//	return false
//
// Remedy: Decide which answer wins, and look at every entry.
//
// Good:
//
//	allowed := false
//	for group := range user.Groups {
//		if banned[group] {
//			return false
//		}
//		allowed = allowed || trusted[group]
//	}
//	return allowed
//
// # Rule abandoned-work
//
// The loop stops at an entry that it should skip, so the remaining entries are not
// handled.
//
// Bad:
//
//	for _, l := range listeners {
//		if l.Muted {
//			return
//		}
//		l.Notify(event)
//	}
//
// Remedy: Use continue.
//
// Good:
//
//	for _, l := range listeners {
//		if l.Muted {
//			continue
//		}
//		l.Notify(event)
//	}
//
// # Rule first-difference
//
// The loop updates the first entry that differs, and stops.
//
// Bad:
//
//	for k, v := range want {
//		if have[k] != v {
//			have[k] = v
//			return true
//		}
//	}
//
// Remedy: Update them all, then return.
//
// Good:
//
//	for k, v := range want {
//		changed = changed || have[k] != v
//		have[k] = v
//	}
//
// # Rule any-exit
//
// The loop has some other exit that depends on the entry, such as the first match
// or the first error.
//
// Bad:
//
//	for name, n := range quotas {
//		if n < 0 {
//			return fmt.Errorf("%s is negative", name)
//		}
//	}
//
// Remedy: Look at every entry, or range over sorted keys.
//
// Good:
//
//	for _, name := range slices.Sorted(maps.Keys(quotas)) {
//		if quotas[name] < 0 {
//			return fmt.Errorf("%s is negative", name)
//		}
//	}
package earlyreturn
