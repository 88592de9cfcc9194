// Package earlyreturn defines an Analyzer that reports map loops in which
// whichever entry comes first decides the result, or ends the work.
//
// # Analyzer earlyreturn
//
// earlyreturn: report map loops whose result depends on which entry comes first
//
// Leaving a map loop early is fine when any entry will do, or only one can
// qualify. This check reports the loops in which that is evidently not so.
//
//   - conflicting-verdicts: one entry can make the loop answer true and another
//     false. There is no fix: decide which answer wins.
//   - abandoned-work: the loop stops without a word at an entry that it has no
//     use for, and the remaining entries miss their turn. A guard against a nil,
//     empty or missing value is taken for a precaution, and left to -strict.
//     The fix is continue.
//   - first-difference: the loop brings the first entry that is out of step up to
//     date, and stops. There is no fix: decide what to return once all are done.
//   - overlapping-table: the keys of a constant table are prefixes, suffixes,
//     substrings, globs, regexps or networks, the first hit wins, and two of them
//     match the same text. There is no fix: put them in a slice, by priority.
//
// With -strict it also reports:
//
//   - any-exit: every other exit whose result or effects depend on the entry,
//     such as any match, the first error, or an error after partial changes.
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
package earlyreturn
