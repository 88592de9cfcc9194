// Package orderleak defines an Analyzer that reports map order which reaches
// something that is sensitive to it.
//
// # Analyzer orderleak
//
// orderleak: report map order that reaches a hash, a comparison or other harm
//
// A list or text that is filled from a map is in a new order each time. That is
// fine until something depends on the order. This check follows it, through
// results, fields, encoders and other packages, and reports where that happens.
// Sorting clears it, unless the comparator can tie. Lists from Kubernetes'
// informer caches count too, since those are maps.
//
//   - hash: it reaches a hash, or a checksum or signature that is kept apart
//     from its data.
//   - comparison: it is compared in order, as by reflect.DeepEqual.
//   - key: it becomes a map or cache key.
//   - position: a page is cut from it at an offset, or it is paired by position
//     with another list.
//   - replacer: it sets the priorities of a strings.Replacer, and one pattern of
//     the constant table is the start of another.
//   - output: it goes into generated source, a MarshalXML, MarshalYAML or
//     MarshalTOML method, or any marshal method of a generic type.
//
// The fix sorts the loop's keys or, if the loop is in another package, the list
// that the call gives. A replacer has no fix, since its priorities are the
// author's to choose. Logs are never reported.
//
// It also reports loops in which the last entry to write wins:
//
//   - chained-replacement: each entry rewrites the output of the one before, and
//     two entries of the constant table clash. There is no fix: decide which comes first.
//   - numbering: a counter gives each entry its number, and the function writes
//     the numbers into a text.
//   - colliding-inversion: a table is inverted although two keys share a value.
//     There is no fix: decide which key should win.
//
// With -strict it also reports:
//
//   - the same sinks where the order has probably been cleared, as by a sort on
//     a name; any [0] or [:n], also after a sort that can tie; any other file
//     or marshal method; and comparisons of messages.
//   - escape: order that is printed, or leaves the analysis's sight uncleared.
//   - chained-replacement from a table that is not constant.
//   - tied-maximum: the key of the largest count is kept, with nothing to break a
//     tie. The fix lets the key break it.
//   - conflict: iterations that do not commute, such as a floating-point sum,
//     stores to one variable, or calls that act on something shared.
//
// Bad:
//
//	h := sha256.New()
//	for name, value := range settings {
//		fmt.Fprintf(h, "%s=%s\n", name, value)
//	}
//
// Good:
//
//	h := sha256.New()
//	for _, name := range slices.Sorted(maps.Keys(settings)) {
//		fmt.Fprintf(h, "%s=%s\n", name, settings[name])
//	}
package orderleak
