// Package diskcache finds the cache that all of the command's parts share.
package diskcache

import (
	"os"
	"path/filepath"

	"honnef.co/go/tools/lintcmd/cache"
)

// Open returns the cache in MAPMUTCHECK_CACHE, or else in the user's cache
// folder. It returns nil and no error if the user has turned the cache off.
func Open() (*cache.DiskCache, error) {
	dir := os.Getenv("MAPMUTCHECK_CACHE")
	switch dir {
	case "off":
		return nil, nil
	case "":
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		dir = filepath.Join(base, "mapmutcheck")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	return cache.Open(dir)
}
