//go:build !windows

package cli

import "io"

func enableEscapes(io.Writer) bool { return true }
