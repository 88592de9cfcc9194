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
	TestFacts    []byte // the same, for the objects that test files declare
	PackageFacts []byte // seen only by direct importers, as under go vet
}

// MarshalBinary joins the parts of e. A run that hits the cache does little else
// than read exports, and gob would set up a decoder for each.
func (e *Export) MarshalBinary() ([]byte, error) {
	data := binary.LittleEndian.AppendUint32(nil, uint32(e.PlainTypes))
	data = binary.LittleEndian.AppendUint32(data, uint32(e.PlainRefs))
	for _, part := range [][]byte{[]byte(strings.Join(e.Refs, " ")), e.Types, e.Lines, e.ObjectFacts, e.TestFacts, e.PackageFacts} {
		data = append(binary.AppendUvarint(data, uint64(len(part))), part...)
	}
	return data, nil
}

var errCutShort = errors.New("the export is cut short")

// UnmarshalBinary is the inverse of MarshalBinary.
func (e *Export) UnmarshalBinary(data []byte) error {
	if len(data) < 8 {
		return errCutShort
	}
	e.PlainTypes, e.PlainRefs = int(binary.LittleEndian.Uint32(data)), int(binary.LittleEndian.Uint32(data[4:]))
	data = slices.Clone(data[8:])
	var refs []byte
	for _, part := range []*[]byte{&refs, &e.Types, &e.Lines, &e.ObjectFacts, &e.TestFacts, &e.PackageFacts} {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)-n) {
			return errCutShort
		}
		*part, data = data[n:][:size], data[n:][size:]
	}
	e.Refs = strings.Fields(string(refs))
	return nil
}
