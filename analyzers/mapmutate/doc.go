// Package mapmutate defines an Analyzer that reports loops which change their own
// map in an order-dependent way.
//
// # Analyzer mapmutate
//
// mapmutate: report loops that change their own map in an order-dependent way
//
// Deleting from a map while ranging over it is fine, as long as every entry gets
// its turn. This check reports the loops in which map order decides what is left.
//
// # Rule partial-sweep
//
// The loop deletes the entries that are done, and stops at the first that is not.
// The fix finishes the loop and then decides.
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
//
// # Rule one-of-many
//
// The loop deletes one entry and stops, although several can qualify. There is no
// fix: decide whether one should go, and which, or all.
//
// Bad:
//
//	for id, lease := range leases {
//		if lease.Expired(now) {
//			delete(leases, id)
//			return
//		}
//	}
//
// Good:
//
//	maps.DeleteFunc(leases, func(_ string, l Lease) bool { return l.Expired(now) })
//
// # Rule rekeying
//
// The loop stores keys made from its own, which it may or may not visit in turn.
// The fix stores them after the loop.
//
// Bad:
//
//	for k, v := range labels {
//		delete(labels, k)
//		labels["app/"+k] = v
//	}
//
// Good:
//
//	renamed := map[string]string{}
//	for k, v := range labels {
//		renamed["app/"+k] = v
//	}
//	labels = renamed
//
// # Rule change-and-exit
//
// The loop changes its map in some other way, and can stop early.
//
// Bad:
//
//	for id := range cache {
//		delete(cache, id)
//		break
//	}
//
// Good:
//
//	delete(cache, slices.Min(slices.Collect(maps.Keys(cache))))
//
// # Rule other-entry
//
// The loop stores or deletes a key other than the current one, or stores that one
// again after deleting it.
//
// Bad:
//
//	for _, node := range nodes {
//		delete(nodes, node.Parent)
//	}
//
// Good:
//
//	for _, node := range slices.Collect(maps.Values(nodes)) {
//		delete(nodes, node.Parent)
//	}
package mapmutate
