package driver

import (
	"fmt"
	"sync/atomic"

	"honnef.co/go/tools/lintcmd/cache"

	"github.com/mapmutcheck/mapmutcheck/internal/base/diskcache"
)

// A store is the cache on disk. It never fails: trouble makes it miss, and is
// kept for a warning.
type store struct {
	disk    *cache.DiskCache // nil if there is no cache
	trouble atomic.Pointer[error]
}

func openStore() *store {
	s := new(store)
	var err error
	if s.disk, err = diskcache.Open(); err != nil {
		s.trouble.Store(&err)
	}
	return s
}

// get returns the content of an entry, or nil if it is missing or damaged.
func (s *store) get(key cache.ActionID) []byte {
	if s.disk == nil {
		return nil
	}
	content, _, _ := cache.GetBytes(s.disk, key)
	return content
}

func (s *store) put(key cache.ActionID, content []byte) {
	if s.disk == nil {
		return
	}
	if err := cache.PutBytes(s.disk, key, content); err != nil {
		s.trouble.CompareAndSwap(nil, &err)
	}
}

// trim removes, at most once a day, the entries not used for five days.
func (s *store) trim() {
	if s.disk != nil {
		s.disk.Trim()
	}
}

func (s *store) warning() string {
	err := s.trouble.Load()
	if err == nil {
		return ""
	}
	return fmt.Sprintf("cannot write to the cache, so the next run will be slow too (MAPMUTCHECK_CACHE names another folder): %v", *err)
}
