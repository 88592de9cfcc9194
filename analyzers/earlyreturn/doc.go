// Package earlyreturn defines an Analyzer that reports map loops whose result
// depends on which entry comes first.
//
// # Analyzer earlyreturn
//
// earlyreturn: report map loops whose result depends on which entry comes first
//
// Leaving a map loop early is fine when any entry will do, or only one can
// qualify. This check reports the loops in which that is not so.
//
// # Rule pattern-table
//
// The keys are prefixes, suffixes, substrings, globs, regexps or networks, and
// whichever matches first wins. There is no fix: take the longest match, or put
// the rows in a slice, by priority.
//
// Bad:
//
//	for prefix, backend := range routes {
//		if strings.HasPrefix(path, prefix) {
//			return backend
//		}
//	}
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
// One entry can make the loop answer true and another false. There is no fix:
// decide which answer wins.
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
// The loop stops without a word at an entry that it has no use for, and the
// remaining entries miss their turn. The fix is continue.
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
// The loop brings the first entry that is out of step up to date, and stops. There
// is no fix: decide what to return once all are done.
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
// Good:
//
//	for k, v := range want {
//		changed = changed || have[k] != v
//		have[k] = v
//	}
//
// # Rule any-exit
//
// Any other exit whose result or effects depend on the entry, such as any match,
// the first error, or an error after partial changes.
//
// Bad:
//
//	for name, n := range quotas {
//		if n < 0 {
//			return fmt.Errorf("%s is negative", name)
//		}
//	}
//
// Good:
//
//	for _, name := range slices.Sorted(maps.Keys(quotas)) {
//		if quotas[name] < 0 {
//			return fmt.Errorf("%s is negative", name)
//		}
//	}
package earlyreturn
