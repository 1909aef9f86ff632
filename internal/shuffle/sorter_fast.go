package shuffle

import (
	"slices"

	"github.com/kindling/kindling/internal/codec"
	"github.com/kindling/kindling/internal/table"
)

// AddBlock adds each record of a block that will never change. While memory is plentiful, the block itself serves as a
// page of the buffer, so nothing is copied.
func (s *Sorter) AddBlock(block []byte) error {
	b := &s.buffer
	most := 2*b.bytesWithRoom(0) + int64(len(block))*(1+2*entrySize) // If its records are empty, and the entries double.
	if b.borrowed < len(b.pages) || !s.account.Resize(most) {
		s.account.Resize(b.bytesWithRoom(0))
		return codec.EachRecord(block, s.Add)
	}
	entries := b.entries
	for rest := block; len(rest) > 0; {
		e := entry{page: uint32(b.borrowed), offset: uint32(len(block) - len(rest))}
		var key []byte
		key, _, rest = codec.CutRecord(rest)
		e.prefix = prefix(key)
		entries = append(table.Grow(entries, 1), e)
	}
	b.entries, b.pages, b.borrowed, b.held = entries, append(b.pages, slices.Clip(block)), b.borrowed+1, b.held+int64(len(block))
	s.account.Resize(b.bytesWithRoom(0))
	return nil
}
