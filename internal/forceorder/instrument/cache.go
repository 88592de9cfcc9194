package instrument

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"

	"honnef.co/go/tools/lintcmd/cache"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/gotest"
)

// A store keeps rewritten packages between commands, since type-checking them
// again would cost more than most tests do. Any trouble with it is a miss.
type store struct {
	disk *cache.DiskCache // nil if there is no cache
	tool string           // tells this build of the rewriter from others
}

func openStore() store {
	dir := os.Getenv("MAPMUTCHECK_CACHE")
	if base, err := os.UserCacheDir(); err == nil {
		dir = cmp.Or(dir, filepath.Join(base, "mapmutcheck"))
	}
	self, _ := os.Executable() // if unknown, Stat fails
	info, err := os.Stat(self)
	if err != nil || dir == "off" || os.MkdirAll(dir, 0o777) != nil {
		return store{}
	}
	disk, _ := cache.Open(dir)
	return store{disk, fmt.Sprint(self, info.Size(), info.ModTime().UnixNano())}
}

// rewritten returns the stored result of rewrite, or calls it and stores that.
// The build ID covers the package's flags and imports. It covers its sources too,
// but they may have been edited since the go command read them.
func (s store) rewritten(p *gotest.Package, sources []sourceFile, rewrite func() ([]sourceFile, error)) ([]sourceFile, error) {
	if s.disk == nil {
		return rewrite()
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "rewritten %q %q\n", s.tool, p.BuildID)
	for _, source := range sources {
		fmt.Fprintf(hash, "%q %x\n", source.Path, sha256.Sum256(source.Text))
	}
	key := cache.ActionID(hash.Sum(nil))

	var files []sourceFile
	if data, _, err := cache.GetBytes(s.disk, key); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&files) == nil {
		return files, nil
	}
	files, err := rewrite()
	var data bytes.Buffer
	if err == nil && gob.NewEncoder(&data).Encode(files) == nil {
		_ = cache.PutBytes(s.disk, key, data.Bytes())
	}
	return files, err
}

func (s store) trim() {
	if s.disk != nil {
		s.disk.Trim()
	}
}
