// Package diskcache is the cache that all of the command's parts share.
package diskcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"honnef.co/go/tools/lintcmd/cache"
)

// Dir returns the folder that MAPMUTCHECK_CACHE names, or else one in the user's
// cache folder. It returns "" and no error if the user has turned the cache off.
func Dir() (string, error) {
	dir := os.Getenv("MAPMUTCHECK_CACHE")
	switch dir {
	case "off":
		return "", nil
	case "":
		base, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(base, "mapmutcheck")
	}
	return filepath.Abs(dir)
}

// A Key is a hash of all that an entry depends on, besides the running program.
type Key = [sha256.Size]byte

// A Store holds what this build of the program has put in [Dir]. It never fails:
// trouble makes it miss, and is kept for [Store.Err].
type Store struct {
	disk    *cache.DiskCache // nil if there is no cache
	program string
	trouble atomic.Pointer[error]
}

// Open returns the store.
func Open() *Store {
	s := new(Store)
	s.note(s.open())
	return s
}

func (s *Store) open() error {
	dir, err := Dir()
	if dir == "" {
		return err
	}
	if s.program, err = programID(); err != nil {
		return fmt.Errorf("cannot read the running program: %w", err)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	s.disk, err = cache.Open(dir)
	return err
}

func programID() (string, error) {
	name, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return string(hash.Sum(nil)), err
}

// IsOff reports whether every entry will miss.
func (s *Store) IsOff() bool { return s.disk == nil }

// Get returns the content of an entry, or nil if it is missing or damaged.
func (s *Store) Get(key Key) []byte {
	if s.IsOff() {
		return nil
	}
	content, _, _ := cache.GetBytes(s.disk, cache.Subkey(key, s.program))
	return content
}

// Put replaces the content of an entry.
func (s *Store) Put(key Key, content []byte) {
	if !s.IsOff() {
		s.note(cache.PutBytes(s.disk, cache.Subkey(key, s.program), content))
	}
}

// GetValue returns what [PutValue] has put under key.
func GetValue[T any](s *Store, key Key) (value T, ok bool) {
	err := gob.NewDecoder(bytes.NewReader(s.Get(key))).Decode(&value)
	return value, err == nil
}

// PutValue keeps a value that gob can encode.
func PutValue[T any](s *Store, key Key, value T) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(value)
	if s.note(err); err == nil {
		s.Put(key, data.Bytes())
	}
}

// Trim removes, at most once a day, the entries not used for five days.
func (s *Store) Trim() {
	if !s.IsOff() {
		s.disk.Trim()
	}
}

// Err returns the first trouble that the store has had.
func (s *Store) Err() error {
	if err := s.trouble.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *Store) note(err error) {
	if err != nil {
		s.trouble.CompareAndSwap(nil, &err)
	}
}
