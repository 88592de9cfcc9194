package orderleak

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"go/format"
	"hash/crc32"
	"hash/fnv"
	"hash/maphash"
	"log"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

func hashInLoop(m map[string]string) []byte {
	h := sha256.New()
	// reason: hashed
	for k, v := range m { // want `\[hash\]`
		fmt.Fprintf(h, "%s=%s\n", k, v)
	}
	return h.Sum(nil)
}

// Nothing shows that the other list is an earlier edition of this one.
func compared(m map[string]int, stored []string) bool {
	return reflect.DeepEqual(slices.Collect(maps.Keys(m)), stored)
}

var defaultPolicy, lastPolicy = []byte("allow"), []byte(nil)

// Only a map with one entry can match.
func isDefault(m map[string]int) bool {
	return bytes.Equal([]byte(strings.Join(slices.Collect(maps.Keys(m)), ",")), defaultPolicy)
}

func policyChanged(m map[string]int) bool {
	// reason: kept-in-step
	policy := []byte(strings.Join(slices.Collect(maps.Keys(m)), ",")) // want `\[comparison\]`
	changed := !bytes.Equal(policy, lastPolicy)
	lastPolicy = policy
	return changed
}

type config struct {
	hosts []string
}

type request struct{ path, labels string }

// The map only holds the requests, and nobody builds one again to find it.
func annotate(m map[string]int, requests []request, pending map[request]bool) {
	for _, r := range requests {
		r.labels = strings.Join(slices.Collect(maps.Keys(m)), ",")
		pending[r] = true
	}
}

func cacheKey(labels map[string]string, cache map[string]int) int {
	id := ""
	// reason: key-outlives-call
	for k, v := range labels { // want `\[key\]`
		id += k + "=" + v + ","
	}
	return cache[id]
}

func page(m map[string]int, offset, size int) []string {
	names := make([]string, len(m))
	i := 0
	// reason: page
	for name := range m { // want `\[position\]`
		names[i] = name
		i++
	}
	return names[offset : offset+size]
}

func numberedPage(m map[string]int, query struct{ Page, Size int }) []string {
	start := min((query.Page-1)*query.Size, len(m))
	return slices.Collect(maps.Keys(m))[start:min(start+query.Size, len(m))] // want `is cut by position`
}

// The batches are all cut from one list.
func inBatches(m map[string]int, each func(n int, batch func(offset, end int))) {
	names := slices.Collect(maps.Keys(m))
	each(len(names), func(offset, end int) { log.Print(names[offset:end]) })
}

type cursor struct {
	names  []string
	offset int
}

func (c *cursor) next(m map[string]int, n int) []string {
	if c.names == nil {
		c.names = slices.Collect(maps.Keys(m))
	}
	batch := c.names[c.offset : c.offset+n]
	c.offset += n
	return batch
}

// The caller's patterns are most likely placeholders, of which none is the start of another.
func callersReplacer(m map[string]string) *strings.Replacer {
	var pairs []string
	for from, to := range m {
		pairs = append(pairs, from, to)
	}
	return strings.NewReplacer(pairs...)
}

func replacer() *strings.Replacer {
	var pairs []string
	for from, to := range map[string]string{"$id": "1", "$ids": "1,2"} { // want `\[replacer\]`
		pairs = append(pairs, from, to)
	}
	return strings.NewReplacer(pairs...)
}

// No placeholder is the start of another.
func expand(m map[string]string) (*strings.Replacer, *strings.Replacer) {
	var placeholders, entities []string
	for name, value := range m {
		placeholders = append(placeholders, "{"+name+"}", value)
	}
	for entity, char := range map[string]string{"&lt;": "<", "&gt;": ">"} {
		entities = append(entities, entity, char)
	}
	return strings.NewReplacer(placeholders...), strings.NewReplacer(entities...)
}

// The prefixes of one path differ in length.
func byLength(mounts map[string]int, path string) [32]byte {
	var matches []string
	for mount := range mounts {
		if strings.HasPrefix(path, mount) {
			matches = append(matches, mount)
		}
	}
	slices.SortFunc(matches, func(a, b string) int { return len(b) - len(a) })
	return sha256.Sum256([]byte(strings.Join(matches, ":")))
}

func generate(m map[string]int) ([]byte, error) {
	var src bytes.Buffer
	// reason: source-file
	for name, n := range m { // want `\[generated\]`
		fmt.Fprintf(&src, "const %s = %d\n", name, n)
	}
	return format.Source(src.Bytes())
}

// Formatting sorts the imports.
func generateHead(paths map[string]bool) ([]byte, error) {
	var src bytes.Buffer
	fmt.Fprintln(&src, "package p\n\nimport (")
	for path := range paths {
		fmt.Fprintf(&src, "\t%q\n", path)
	}
	fmt.Fprintln(&src, ")")
	return format.Source(src.Bytes())
}

func generateHeadByHelper(paths map[string]bool) ([]byte, error) {
	var src bytes.Buffer
	emit := func(text string) { src.WriteString(text) }
	emit("package p\n\nimport (")
	for path := range paths {
		emit(path)
	}
	emit(")")
	return format.Source(src.Bytes())
}

func uniqueImports(set map[string]bool) []string { return slices.Collect(maps.Keys(set)) }

func generateHeadApart(set map[string]bool) ([]byte, error) {
	return format.Source([]byte("package p\n\nimport (\n" + strings.Join(uniqueImports(set), "\n") + "\n)"))
}

func writeSchema(m map[string]int, dir, topic string) error {
	names := strings.Join(slices.Collect(maps.Keys(m)), "\n") // want `\[generated\]`
	return os.WriteFile(filepath.Join(dir, topic+".proto"), []byte(names), 0o600)
}

func writeHeader(m map[string]int, version int) error {
	out, err := os.Create(fmt.Sprintf("codes_v%d.h", version))
	if err != nil {
		return err
	}
	for name, n := range m { // want `\[generated\]`
		fmt.Fprintf(out, "#define %s %d\n", name, n)
	}
	return out.Close()
}

func writeReport(m map[string]int) error {
	return os.WriteFile("report.md", []byte(strings.Join(slices.Collect(maps.Keys(m)), "\n")), 0o600) // want `\[stored\]`
}

// Taking any one element, or any n, is an idiom.
func anyNames(m map[string]int, n int) []string { return slices.Collect(maps.Keys(m))[:n] }
func anyName(m map[string]int) string           { return slices.Collect(maps.Keys(m))[0] }

type node struct{ children []string }

// The comparison is of pointers.
func samePointer(m map[string]int, other *node) bool {
	return &node{slices.Collect(maps.Keys(m))} == other
}

// The text is stored under one key, and another is hashed.
func otherClaim(m map[string]int, claims map[string]string, name string) [32]byte {
	claims[name] = strings.Join(slices.Collect(maps.Keys(m)), ",")
	return sha256.Sum256([]byte(claims["subject"]))
}

// The order is within one replacement, not among the pairs.
func fillIn(m map[string]int) *strings.Replacer {
	return strings.NewReplacer("{names}", strings.Join(slices.Collect(maps.Keys(m)), ","))
}

func without(m map[string]int, i int) []string {
	names := slices.Collect(maps.Keys(m))
	return append(names[:i], names[i+1:]...)
}

// What is marshalled is nearly always read back as a set, so these are left to -strict.
type set[T comparable] map[T]bool

func (s set[T]) MarshalJSON() ([]byte, error) {
	return json.Marshal(slices.Collect(maps.Keys(s)))
}

type tags map[string]bool

func (t tags) MarshalYAML() (any, error) {
	return slices.Collect(maps.Keys(t)), nil
}

func (t tags) MarshalJSON() ([]byte, error) { return json.Marshal(slices.Collect(maps.Keys(t))) }

func reflected(v reflect.Value) uint32 {
	h := fnv.New32()
	for it := v.MapRange(); it.Next(); { // want `\[hash\]`
		h.Write([]byte(it.Key().String()))
	}
	return h.Sum32()
}

func logged(m map[string]int) { log.Print(slices.Collect(maps.Keys(m))) }

// The encoder sorts keys.
func encodedMap(m map[string]int) [32]byte {
	data, _ := json.Marshal(m)
	return sha256.Sum256(data)
}

// Each entry has a hash of its own, and they are combined in a way that commutes.
func xored(m map[string]string) (sum uint32) {
	h := fnv.New32()
	for k := range m {
		h.Reset()
		h.Write([]byte(k))
		sum ^= h.Sum32()
	}
	return sum
}

func sums(m map[string][]string) map[uint64]bool {
	var h maphash.Hash
	sums := map[uint64]bool{}
	for _, names := range m {
		for _, name := range names {
			h.WriteString(name)
			sums[h.Sum64()] = true
			h.Reset()
		}
	}
	return sums
}

func sole(m map[string]int, cache map[string]int) int {
	// reason: single-entry
	names := slices.Collect(maps.Keys(m))
	if len(names) != 1 {
		return 0
	}
	return cache[names[0]]
}

// The batches get through the whole list.
func batches(m map[string]int, use func([]string)) {
	for names := slices.Collect(maps.Keys(m)); len(names) > 10; names = names[10:] {
		use(names[:10])
	}
}

type table struct{ columns []string }

func (t *table) row(m map[string]int) map[string]int {
	// reason: paired-with-kept
	cells, row := slices.Collect(maps.Values(m)), map[string]int{} // want `\[position\]`
	for i, column := range t.columns {
		row[column] = cells[i]
	}
	return row
}

type reply struct{ values []int }

// The reply is in the order of the request.
func fetchAll(m map[string]int, fetch func([]string) reply) {
	keys := slices.Collect(maps.Keys(m))
	r := fetch(keys)
	for i, value := range r.values {
		m[keys[i]] = value
	}
}

type server struct{ send func(any) reply }

func (c server) request(body map[string]any) reply { return c.send(body) }

func (r reply) byName(names []string) map[string]int {
	values := map[string]int{}
	for i, name := range names {
		values[name] = r.values[i]
	}
	return values
}

func fetchBatch(m map[string]int, c server) map[string]int {
	names := slices.Collect(maps.Keys(m))
	return c.request(map[string]any{"batch": names}).byName(names)
}

func (c *config) addNamed(host string) {
	if host != "" {
		c.hosts = append(c.hosts, host)
	}
}

func namedHostsSum(m map[string]int) [32]byte {
	next := new(config)
	for host := range m { // want `\[hash\]`
		next.addNamed(host)
	}
	return sha256.Sum256(fmt.Append(nil, next.hosts))
}

// The list is within another case of the switch.
func otherCase(m map[string]int, seen map[string]bool) {
	var filter any = []any{slices.Collect(maps.Keys(m))}
	if names, ok := filter.([]string); ok {
		for _, name := range names {
			seen[name] = true
		}
	}
}

func pointerKey(m map[string]int, seen map[*node]bool) {
	seen[&node{slices.Collect(maps.Keys(m))}] = true
}

// The receiver checks the sum against the bytes that come with it.
func frame(m map[string]int) []byte {
	body := []byte(strings.Join(slices.Collect(maps.Keys(m)), ","))
	return binary.BigEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

func fingerprint(m map[string]int) uint32 {
	return crc32.ChecksumIEEE([]byte(strings.Join(slices.Collect(maps.Keys(m)), ","))) // want `is hashed`
}

// The comparison is what puts the keys in order.
func packedKeys(m map[string]int) (packed []byte, starts []int) {
	for k := range m {
		starts, packed = append(starts, len(packed)), append(packed, k...)
	}
	slices.SortFunc(starts, func(a, b int) int { return bytes.Compare(packed[a:], packed[b:]) })
	return packed, starts
}

func (c server) sendInChunks(names []string, values map[string]int) {
	for chunk := names; len(chunk) > 0; chunk = chunk[min(10, len(chunk)):] {
		for i, value := range c.send(chunk).values {
			values[chunk[i]] = value
		}
	}
}

// Each reply is in the order of its request.
func fetchInChunks(m map[string]int, c server) { c.sendInChunks(slices.Collect(maps.Keys(m)), m) }

type tally struct{ names []string }

func (t tally) String() string { return fmt.Sprint(len(t.names), " names") }

// The String method does not show the list.
func tallyKey(m map[string]int, cache map[string]int) int {
	return cache[fmt.Sprint(tally{slices.Collect(maps.Keys(m))})]
}

func pageAt(names []string, offset int) []string { return names[offset:min(offset+10, len(names))] }

func onePage(m map[string]int, from int) []string {
	return pageAt(slices.Collect(maps.Keys(m)), from) // want `is cut by position`
}

// One page follows another, all from one list.
func everyPage(m map[string]int) {
	names := slices.Collect(maps.Keys(m))
	for from := 0; from < len(names); from += 10 {
		log.Print(pageAt(names, from))
	}
}

// The sum is of the file as it was written, in whatever order.
func saveWithSum(m map[string]string, file *os.File) uint32 {
	sum := crc32.NewIEEE()
	record := []byte(strings.Join(slices.Collect(maps.Keys(m)), ","))
	file.Write(record)
	sum.Write(record)
	return sum.Sum32()
}

// The columns are in one order for all the rows.
func countRows(columns map[string]bool, rows []map[string]string) int {
	names := slices.Collect(maps.Keys(columns))
	seen := map[string]bool{}
	for _, row := range rows {
		key := ""
		for _, name := range names {
			key += row[name] + ","
		}
		seen[key] = true
	}
	return len(seen)
}

type parsedConfig struct {
	Source string
	rules  []string
}

// The encoder does not see the field that is in map order.
func configSum(source string, rules map[string]bool) [32]byte {
	data, _ := json.Marshal(parsedConfig{source, slices.Collect(maps.Keys(rules))})
	return sha256.Sum256(data)
}

// What the parameter is called makes no difference.
func pageFrom(m map[string]int, a, b int) []string {
	// reason: page
	return slices.Collect(maps.Keys(m))[a : a+b] // want `\[position\]`
}

// Each list is likely to get one name.
func sumOfGroup(kinds map[string]string, kind string) [32]byte {
	groups := map[string][]string{}
	for name, kind := range kinds {
		groups[kind] = append(groups[kind], name)
	}
	return sha256.Sum256(fmt.Append(nil, groups[kind]))
}

func sumOfOwned(owners map[string]string, user string) [32]byte {
	var owned []string
	for name, owner := range owners {
		if owner == user {
			owned = append(owned, name)
		}
	}
	return sha256.Sum256(fmt.Append(nil, owned))
}
