// Package orderleak defines an Analyzer that reports map order which reaches
// something that is sensitive to it.
//
// # Analyzer orderleak
//
// orderleak: report map order that reaches a hash, an output or other harm
//
// A slice or string that is filled from a map is in map order. This check follows
// it through results, fields and other packages, and reports the loop if something
// depends on that order. A sort clears it, unless the comparator can tie. Output
// of a logging library is never reported.
//
// Sets from golang-set, Kubernetes informer caches and common concurrent maps
// count as maps. So does a map that is encoded by protobuf, gob, json-iterator,
// go-spew or encoding/json/v2, unless the encoder is told to sort.
//
// # Rule hash
//
// Map order reaches a hash, a checksum or a signature.
//
// Bad:
//
//	for k, v := range m {
//		fmt.Fprintf(hash, "%s=%s\n", k, v)
//	}
//
// Remedy: Range over sorted keys.
//
// Good:
//
//	for _, k := range slices.Sorted(maps.Keys(m)) {
//		fmt.Fprintf(hash, "%s=%s\n", k, m[k])
//	}
//
// # Rule generated
//
// Map order reaches generated source code.
//
// Bad:
//
//	for k, v := range m {
//		fmt.Fprintf(&src, "const %s = %d\n", k, v)
//	}
//	return format.Source(src.Bytes())
//
// Remedy: Range over sorted keys.
//
// Good:
//
//	for _, k := range slices.Sorted(maps.Keys(m)) {
//		fmt.Fprintf(&src, "const %s = %d\n", k, m[k])
//	}
//	return format.Source(src.Bytes())
//
// # Rule key
//
// Map order becomes part of a map key or a cache key.
//
// Bad:
//
//	cache[strings.Join(slices.Collect(maps.Keys(m)), ",")]++
//
// Remedy: Sort first.
//
// Good:
//
//	cache[strings.Join(slices.Sorted(maps.Keys(m)), ",")]++
//
// # Rule comparison
//
// Map order reaches an ordered comparison, such as reflect.DeepEqual.
//
// Bad:
//
//	if hosts := slices.Collect(maps.Keys(m)); !slices.Equal(hosts, p.hosts) {
//		p.hosts = hosts
//		p.reload()
//	}
//
// Remedy: Sort first.
//
// Good:
//
//	if hosts := slices.Sorted(maps.Keys(m)); !slices.Equal(hosts, p.hosts) {
//		p.hosts = hosts
//		p.reload()
//	}
//
// # Rule tied-ranking
//
// A slice from a map is sorted by something that can tie, or by an inconsistent
// comparator.
//
// Bad:
//
//	slices.SortFunc(hits, func(a, b Hit) int { return b.Count - a.Count })
//	return hits[:10]
//
// Remedy: Break ties by the key, or fill the slice from sorted keys.
//
// Good:
//
//	slices.SortFunc(hits, func(a, b Hit) int {
//		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Key, b.Key))
//	})
//	return hits[:10]
//
// # Rule position
//
// A slice from a map is indexed, cut, or paired by index with another slice.
//
// Bad:
//
//	return slices.Collect(maps.Keys(m))[start : start+size]
//
// Remedy: Sort first.
//
// Good:
//
//	return slices.Sorted(maps.Keys(m))[start : start+size]
//
// # Rule replacer
//
// Map order sets the priorities of a strings.Replacer.
//
// Bad:
//
//	for from, to := range map[string]string{"$id": "1", "$ids": "1,2"} {
//		pairs = append(pairs, from, to)
//	}
//	return strings.NewReplacer(pairs...)
//
// Remedy: List the pairs by priority.
//
// Good:
//
//	return strings.NewReplacer("$ids", "1,2", "$id", "1")
//
// # Rule listing
//
// Map order reaches standard output, help text, a table, a user interface, a
// template, or an HTTP or gRPC reply.
//
// Bad:
//
//	for k, v := range m {
//		fmt.Println(k, v)
//	}
//
// Remedy: Range over sorted keys.
//
// Good:
//
//	for _, k := range slices.Sorted(maps.Keys(m)) {
//		fmt.Println(k, m[k])
//	}
//
// # Rule sql
//
// Map order reaches the text of an SQL statement.
//
// Bad:
//
//	db.Exec("CREATE VIEW v AS SELECT " + strings.Join(slices.Collect(maps.Keys(columns)), ", ") + " FROM t")
//
// Remedy: Sort first.
//
// Good:
//
//	db.Exec("CREATE VIEW v AS SELECT " + strings.Join(slices.Sorted(maps.Keys(columns)), ", ") + " FROM t")
//
// # Rule stored
//
// Map order is written to a data file, or returned by a marshal method.
//
// Bad:
//
//	return os.WriteFile(name, []byte(strings.Join(slices.Collect(maps.Keys(m)), "\n")), 0o600)
//
// Remedy: Sort first.
//
// Good:
//
//	return os.WriteFile(name, []byte(strings.Join(slices.Sorted(maps.Keys(m)), "\n")), 0o600)
//
// # Rule escape
//
// Map order goes where the analysis cannot follow: to unknown callers, to a
// function that it cannot read, or into a channel.
//
// Bad:
//
//	func Names(m map[string]int) []string { return slices.Collect(maps.Keys(m)) }
//
// Remedy: Sort first, or mark the function //mapmutcheck:unordered.
//
// Good:
//
//	func Names(m map[string]int) []string { return slices.Sorted(maps.Keys(m)) }
//
// # Rule chained-replacement
//
// Each entry rewrites the result of the one before.
//
// Bad:
//
//	for from, to := range map[string]string{"<": "&lt;", "&": "&amp;"} {
//		text = strings.ReplaceAll(text, from, to)
//	}
//
// Remedy: Apply the replacements in a fixed order, or in one pass.
//
// Good:
//
//	text = strings.NewReplacer("<", "&lt;", "&", "&amp;").Replace(text)
//
// # Rule numbering
//
// A counter gives each entry its number.
//
// Bad:
//
//	for k := range m {
//		codes[k] = next
//		next++
//	}
//
// Remedy: Range over sorted keys.
//
// Good:
//
//	for i, k := range slices.Sorted(maps.Keys(m)) {
//		codes[k] = i
//	}
//
// # Rule colliding-keys
//
// Two entries can be stored under one key, as when the loop inverts a map.
//
// Bad:
//
//	for name, level := range map[string]int{"warn": 2, "warning": 2} {
//		names[level] = name
//	}
//
// Remedy: Decide which entry wins.
//
// Good:
//
//	names := map[int]string{2: "warn"}
//
// # Rule tied-maximum
//
// The loop keeps the entry with the best score, and nothing breaks a tie.
//
// Bad:
//
//	for name, n := range votes {
//		if n > most {
//			winner, most = name, n
//		}
//	}
//
// Remedy: Break ties by the key.
//
// Good:
//
//	for name, n := range votes {
//		if n > most || n == most && name < winner {
//			winner, most = name, n
//		}
//	}
//
// # Rule conflict
//
// The iterations may affect each other in some other way: through a floating-point
// sum, a shared variable, or a call whose effects are not known.
//
// Bad:
//
//	for _, step := range m {
//		step.Apply(state)
//	}
//
// Remedy: Range over sorted keys.
//
// Good:
//
//	for _, k := range slices.Sorted(maps.Keys(m)) {
//		m[k].Apply(state)
//	}
//
// # Rule called-loop
//
// Code marked //mapmutcheck:deterministic reaches a loop that -strict reports in
// another of your packages. This is reported at every level.
//
// Bad:
//
//	//mapmutcheck:deterministic
//	func Workflow(ctx workflow.Context, jobs map[string]Job) {
//		fanout.StartEach(ctx, jobs) // for name, job := range jobs { ... }
//	}
//
// Remedy: Fix that loop, or call something else.
//
// Good:
//
//	//mapmutcheck:deterministic
//	func Workflow(ctx workflow.Context, jobs map[string]Job) {
//		fanout.StartSorted(ctx, jobs)
//	}
//
// # Rule not-analysed
//
// The function is too large to analyse, or it passes a named function with side
// effects to a method such as sync.Map.Range.
//
// Bad:
//
//	jobs.Range(queue.add)
//
// Remedy: Split the function, or write the call as a loop.
//
// Good:
//
//	for id, job := range jobs.Range {
//		byID[id] = job
//	}
package orderleak
