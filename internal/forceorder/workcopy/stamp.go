package workcopy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mapmutcheck/mapmutcheck/internal/forceorder/outcome"
)

// A stamp changes whenever its file is written. The zero value stands for no file.
type stamp struct {
	exists  bool
	mode    fs.FileMode
	size    int64
	changed int64
}

func stampOf(name string) (stamp, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return stamp{}, err
	}
	if info.IsDir() { // its files speak for themselves
		return stamp{exists: true, mode: info.Mode()}, nil
	}
	return stamp{true, info.Mode(), info.Size(), changeTime(name, info)}, nil
}

// scan returns the stamps of all that can be read at and below root.
func scan(root string) (map[string]stamp, error) {
	stamps := make(map[string]stamp)
	return stamps, filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
		if err == nil {
			stamps[name], err = stampOf(name)
		}
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// read returns the content of the file that has this stamp. A folder counts as no file.
func (s stamp) read(name string) outcome.Content {
	var (
		content outcome.Content
		data    []byte
		err     error
	)
	switch {
	case !s.exists:
	case s.mode&fs.ModeSymlink != 0:
		content.Kind = "symbolic link"
		content.Text, err = os.Readlink(name)
	case s.mode.IsRegular():
		if content.Kind = "file"; s.mode&0o100 != 0 {
			content.Kind = "executable file"
		}
		data, err = os.ReadFile(name)
		content.Text = string(data)
	}
	if err != nil {
		content.Kind = "unreadable file"
	}
	return content
}
