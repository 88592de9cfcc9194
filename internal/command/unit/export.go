package unit

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/mapmutcheck/mapmutcheck/internal/command/exportdata"
)

// An Export is what the importers of a package need.
type Export struct {
	exportdata.Data
	ObjectFacts  []byte // seen wherever the objects are
	PackageFacts []byte // seen only by direct importers, as under go vet
}

// MarshalBinary joins the parts of e. A run that hits the cache does little else
// than read exports, and gob would set up a decoder for each.
func (e *Export) MarshalBinary() ([]byte, error) {
	var data []byte
	for _, part := range [][]byte{[]byte(strings.Join(e.Refs, " ")), e.Types, e.Lines, e.ObjectFacts, e.PackageFacts} {
		data = append(binary.AppendUvarint(data, uint64(len(part))), part...)
	}
	return data, nil
}

// UnmarshalBinary is the inverse of MarshalBinary.
func (e *Export) UnmarshalBinary(data []byte) error {
	data = slices.Clone(data)
	var refs []byte
	for _, part := range []*[]byte{&refs, &e.Types, &e.Lines, &e.ObjectFacts, &e.PackageFacts} {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return errors.New("the export is cut short")
		}
		*part, data = data[n:][:size], data[n:][size:]
	}
	e.Refs = strings.Fields(string(refs))
	return nil
}
