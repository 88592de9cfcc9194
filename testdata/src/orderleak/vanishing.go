package orderleak

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"strconv"
	"strings"

	"example.com/fixtures/orderleak/hooks"
)

// A list of sorted keys keeps those that the body deletes, so the fix has to
// skip them wherever the body runs code that could.

type expander interface{ expand(string) string }

func deletedByMethod(m map[string]string, x expander, h hash.Hash) {
	for k, v := range m { // want `\[hash\]`
		h.Write([]byte(x.expand(k) + v))
	}
}

func deletedByFuncValue(m map[string]string, expand func(string) string, h hash.Hash) {
	for k := range m { // want `\[hash\]`
		h.Write([]byte(k + expand(k)))
	}
}

func expandTwice(x expander, s string) string { return x.expand(x.expand(s)) }

func deletedBehindHelper(m map[string]string, x expander, h hash.Hash) {
	for k := range m { // want `\[hash\]`
		h.Write([]byte(k + expandTwice(x, k)))
	}
}

func deletedBehindLibrary(m map[string]string, swap func(rune) rune, h hash.Hash) {
	for k := range m { // want `\[hash\]`
		h.Write([]byte(k + strings.Map(swap, k)))
	}
}

func deletedByOtherPackage(m map[string]string, h hash.Hash) {
	for k := range m { // want `\[hash\]`
		h.Write([]byte(k + hooks.Resolve(k)))
	}
}

func clearedByAlias(m, same map[string]string, h hash.Hash) {
	for k := range m { // want `\[hash\]`
		h.Write([]byte(k))
		clear(same)
	}
}

func deletedByGoroutine(m map[string]string, turn chan string, h hash.Hash) {
	for k := range m { // want `\[hash\]`
		h.Write([]byte(k + <-turn))
	}
}

func localButHandedOut(open func(map[string]string) expander, h hash.Hash) {
	m := map[string]string{"a": "1", "b": "2"}
	x := open(m)
	for k := range m { // want `\[hash\]`
		h.Write([]byte(k + x.expand(k)))
	}
}

func localButCaptured(open func(drop func(string)) expander, h hash.Hash) {
	m := map[string]string{"a": "1", "b": "2"}
	x := open(func(k string) { delete(m, k) })
	for k := range m { // want `\[hash\]`
		h.Write([]byte(k + x.expand(k)))
	}
}

// Nothing else can reach the map.
func localAndPrivate(names []string, x expander, h hash.Hash) {
	m := make(map[string]int)
	for _, name := range names {
		m[name]++
	}
	for k := range m { // want `\[hash\]`
		h.Write([]byte(k + x.expand(k)))
	}
}

func quoted(s string) string {
	if s == "" {
		return "nil"
	}
	return strconv.Quote(s)
}

// All that the body runs is in sight, or only encodes and writes.
func onlyWrites(m map[string]any, w io.Writer) []byte {
	h := sha256.New()
	for k, v := range m { // want `\[hash\]`
		text, _ := json.Marshal(v)
		fmt.Fprintf(h, "%s=%s", quoted(k), text)
		fmt.Fprintln(w, h.Size())
	}
	return h.Sum(nil)
}
