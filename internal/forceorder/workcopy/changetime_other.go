//go:build !unix

package workcopy

import "io/fs"

func changeTime(_ string, info fs.FileInfo) int64 { return info.ModTime().UnixNano() }
