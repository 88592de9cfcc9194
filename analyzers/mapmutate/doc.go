// Package mapmutate defines an Analyzer that reports loops which change the map
// that they range over in a way that depends on its order.
//
// # Analyzer mapmutate
//
// mapmutate: report loops that change their own map in an order-dependent way
//
// Deleting from a map while ranging over it is fine, as long as every entry gets
// its turn. This check reports the loops in which map order decides what is left.
//
//   - partial-sweep: the loop deletes the entries that are done, and stops at
//     the first that is not. An error counts as such a stop only if one test
//     chooses between it and the delete. The fix finishes the loop and then decides.
//   - one-of-many: the loop deletes one entry and stops, although several can
//     qualify, and the caller does not get the entry. There is no fix: decide
//     whether one should go, and which, or all.
//   - rekeying: the loop stores keys made from its own, which it may or may not
//     visit in turn, and would then change again, or delete as if they were old.
//     A store behind a test of the entry, or of a normal form such as lower case,
//     is left to -strict. The fix stores them after the loop.
//
// With -strict it also reports:
//
//   - change-and-exit: any loop that changes its map and can stop early, unless
//     that provably leaves no trace.
//   - other-entry: any loop that stores or deletes a key other than the current
//     one, or stores that one again after deleting it.
//
// Bad:
//
//	for name, job := range pending {
//		if !job.Done() {
//			return false
//		}
//		delete(pending, name)
//	}
//	return true
//
// Good:
//
//	allDone := true
//	for name, job := range pending {
//		if !job.Done() {
//			allDone = false
//			continue
//		}
//		delete(pending, name)
//	}
//	return allDone
package mapmutate
