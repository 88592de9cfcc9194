// Package mapmutate defines an Analyzer that reports loops which change their own
// map in an order-dependent way.
//
// # Analyzer mapmutate
//
// mapmutate: report loops that change their own map in an order-dependent way
//
// It is fine to delete from a map while ranging over it, as long as the loop
// visits every entry. This check reports loops in which map order decides what is
// left.
//
// # Rule partial-sweep
//
// The loop deletes the entries that are done, and returns at the first that is
// not.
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
// Remedy: Finish the loop, then decide. Sorting the keys would only hide the bug.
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
// The loop deletes one entry and stops, although several can qualify.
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
// Remedy: Delete them all, or choose one by a rule.
//
// Good:
//
//	maps.DeleteFunc(leases, func(_ string, l Lease) bool { return l.Expired(now) })
//
// # Rule rekeying
//
// The loop adds keys to its own map, and may or may not visit them.
//
// Bad:
//
//	for k, v := range labels {
//		delete(labels, k)
//		labels["app/"+k] = v
//	}
//
// Remedy: Store the new keys after the loop.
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
// Remedy: Finish the loop, or choose the entry by a rule.
//
// Good:
//
//	delete(cache, slices.Min(slices.Collect(maps.Keys(cache))))
//
// # Rule other-entry
//
// The loop stores or deletes a key other than the current one, or stores the
// current one again after deleting it.
//
// Bad:
//
//	for _, node := range nodes {
//		delete(nodes, node.Parent)
//	}
//
// Remedy: Range over a copy, or make the changes after the loop.
//
// Good:
//
//	for _, node := range slices.Collect(maps.Values(nodes)) {
//		delete(nodes, node.Parent)
//	}
package mapmutate
