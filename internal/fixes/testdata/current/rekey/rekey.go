package rekey

import (
	"fmt"
	"strings"
)

func Prefix(m map[string]int) {
	for k, n := range m { // want Rekey
		m["x"+k] = n
		delete(m, k)
	}
}

func Formatted(m map[string]int) {
	scope := "x"
	for k := range m { // want Rekey
		n := m[k]
		delete(m, k)
		name := fmt.Sprintf("%s%s", scope, k)
		m[name] = n
	}
}

func KeepsOldKeys(m map[string]int) {
	for k, n := range m { // want Rekey
		m["x"+k] = n + 10
	}
}

func Collides(m map[string]int) {
	for k, n := range m { // want Rekey
		if len(k) == 1 {
			delete(m, k)
			m[strings.ToUpper(k)+"!"] = n
		}
	}
}

func Normalizes(m map[string]int) {
	m2 := m
	if len(m2) > 0 {
		m2["XA"], m2["Xa"] = 7, 8
	}
	for k, n := range m { // want Rekey
		if low := strings.ToLower(k); low != k {
			m[low] = n
			delete(m, k)
		}
	}
}

type widths map[int]string

type images struct{ byWidth widths }

func (im *images) addDouble() {
	for w, file := range im.byWidth { // want Rekey
		im.byWidth[w*2] = file
	}
}

func trims(m *map[string]int) {
	for k, n := range *m { // want Rekey
		if !strings.HasPrefix(k, "x-") {
			continue
		}
		(*m)[strings.TrimPrefix(k, "x-")] = n
		delete(*m, k)
	}
}

func twice[V any](a, b map[int]V) {
	for i, v := range a { // want Rekey
		a[i+1] = v
		delete(a, i)
	}
	for i, v := range b { // want Rekey
		b[i-1] = v
		delete(b, i)
	}
}

func floatKeys(m map[float64]int) {
	for k, n := range m { // want Rekey: two keys may give the same new key, and the keys cannot be sorted
		m[k*2] = n
	}
}

func prefixMayBeEmpty(m map[string]int, prefix string) {
	for k, n := range m { // want Rekey: an entry whose new key equals the old one is deleted, which may not be meant
		m[prefix+k] = n
		delete(m, k)
	}
}

func leaves(m map[string]int) {
	for k, n := range m { // want Rekey: the loop can end early, with only some of the keys changed
		if n < 0 {
			return
		}
		m["x"+k] = n
	}
}

func accumulates(m map[string]int) {
	for k, n := range m { // want Rekey: the body uses other entries of the map while it changes them
		m[k[1:]] += n
	}
}

func checksFirst(m map[string]int) {
	for k, n := range m { // want Rekey: the body uses other entries of the map while it changes them
		if _, ok := m["x"+k]; !ok {
			m["x"+k] = n
		}
	}
}

func alias(m map[string]int) {
	same := m
	for k, n := range m { // want Rekey: the body may reach the map in a way that cannot be followed
		m["x"+k] = n
		delete(same, k)
	}
}

func (im *images) methodSeesMap() {
	for w, file := range im.byWidth { // want Rekey: the body may reach the map in a way that cannot be followed
		im.byWidth[w+1] = file
		im.log()
	}
}

func (im *images) log() { fmt.Println(im.byWidth) }

func closureSeesMap(m map[string]int) {
	show := func() { fmt.Println(m) }
	for k, n := range m { // want Rekey: the body may reach the map in a way that cannot be followed
		m["x"+k] = n
		show()
	}
}

func changesKey(m map[string]int) {
	for k, n := range m { // want Rekey: the body changes the key variable
		k += "x"
		m[k] = n
	}
}

func mapFromCall(get func() map[string]int) {
	for k, n := range get() { // want Rekey: the map's expression may not give the same map after the loop
		get()["x"+k] = n
	}
}

func replacesByte(m map[string]int) {
	for k, n := range m { // want Rekey
		delete(m, k)
		m[strings.ReplaceAll(strings.ToLower(k), "-", "_")] = n
	}
}

func renamesByTable(m map[string]int, names map[string]string) {
	for k, n := range m { // want Rekey: keys may swap places, or one that stays may collide with one that moves
		if name, ok := names[k]; ok {
			delete(m, k)
			m[name] = n
		}
	}
}

func unknownFunction(m map[string]int, canonical func(string) string) {
	for k, n := range m { // want Rekey: keys may swap places, or one that stays may collide with one that moves
		delete(m, k)
		m[canonical(k)] = n
	}
}

func mirrors(m map[int]int, last int) {
	for k, n := range m { // want Rekey: keys may swap places, or one that stays may collide with one that moves
		delete(m, k)
		m[last-k] = n
	}
}

func wrapsAround(m map[uint8]int) {
	for k, n := range m { // want Rekey: keys may swap places, or one that stays may collide with one that moves
		delete(m, k)
		m[k+128] = n
	}
}

func replacesFirstByte(m map[string]int) {
	for k, n := range m { // want Rekey: keys may swap places, or one that stays may collide with one that moves
		delete(m, k)
		m["x"+k[1:]] = n
	}
}

func spreads(m map[int]int) {
	for k, n := range m { // want Rekey: an entry gets several new keys, and which of them may overwrite another is for the author to say
		m[k+1] = n
		m[k+2] = n
	}
}
