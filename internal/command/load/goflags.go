package load

import (
	"errors"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/base/gocmd"
)

// checkGOFLAGS refuses an overlay: go list would describe its files, while the
// analysis and the fixes use those on disk.
func checkGOFLAGS(value string) error {
	flags, err := gocmd.SplitFlags(value)
	if err != nil {
		return err
	}
	overlay := ""
	for _, flag := range flags {
		if name, value, _ := strings.Cut(flag, "="); name == "-overlay" || name == "--overlay" {
			overlay = value
		}
	}
	if overlay != "" {
		return errors.New("-overlay in GOFLAGS is not supported, because mapmutcheck analyses the files on disk")
	}
	return nil
}
