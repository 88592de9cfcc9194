package orderleak

import (
	"example.com/fixtures/orderleak/flat"
	"example.com/fixtures/orderleak/lib"
)

// There is no fix: a sort would part each key from its value.
func flatPairs(labels flat.Labels) [32]byte {
	pairs := labels.ToSlice() // want `\[hash\]`
	return lib.Checksum(pairs)
}

// There is no fix: a sort would move the heading.
func flatWithHeading(labels flat.Labels) [32]byte {
	lines := labels.List() // want `\[hash\]`
	return lib.Checksum(lines)
}
