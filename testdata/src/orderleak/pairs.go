package orderleak

import (
	"example.com/fixtures/orderleak/flat"
	"example.com/fixtures/orderleak/lib"
)

// There is no fix: a sort would part each key from its value.
func flatPairs(labels flat.Labels) [32]byte {
	pairs := labels.ToSlice()
	return lib.Checksum(pairs) // want `is hashed`
}

// There is no fix: a sort would move the heading.
func flatWithHeading(labels flat.Labels) [32]byte {
	lines := labels.List()
	return lib.Checksum(lines) // want `is hashed`
}
