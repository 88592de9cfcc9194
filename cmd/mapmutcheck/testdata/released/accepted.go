// Package released has faults that earlier releases reported at other places, by
// other checks or at another level. Each baseline here is named after the one that wrote it.
package released

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"reflect"
	"strings"

	"example.com/released/list"
)

func keys(m map[string]int) (list []string) {
	for k := range m {
		list = append(list, k)
	}
	return list
}

func Sum(m map[string]int) [32]byte { return sha256.Sum256([]byte(strings.Join(keys(m), ","))) }

func SumOfImported(m map[string]int) [32]byte {
	names := list.Names(m)
	return sha256.Sum256([]byte(strings.Join(names, ",")))
}

func Send(m map[string]int, to chan<- []string) { to <- list.Names(m) }

func Same(m map[string]int, old []string) bool {
	var now []string
	for k := range m {
		now = append(now, k)
	}
	return reflect.DeepEqual(now, old)
}

func TwoLoops(a, b map[string]int) [32]byte {
	text := ""
	for k := range a {
		text += k
	}
	for k := range b {
		text += k
	}
	return sha256.Sum256([]byte(text))
}

func Number(m map[string]int) (map[string]int, error) {
	ids, next := map[string]int{}, 0
	for k, v := range m {
		if err := check(v); err != nil {
			return nil, fmt.Errorf("%s: %w", k, err)
		}
		ids[k] = next
		next++
	}
	return ids, nil
}

func check(v int) error {
	if v < 0 {
		return errors.New("negative")
	}
	return nil
}

func Ignored(h hash.Hash, m map[string][]byte) {
	for _, v := range m {
		//mapmutcheck:ignore the sum is only logged
		h.Write(v)
	}
}

func IgnoredImport(m map[string]int, to chan<- []string) {
	to <- list.Names(m) //mapmutcheck:ignore the receiver sorts
}
