package shuffle

import (
	"encoding/binary"
	"slices"

	"github.com/kindling/kindling/internal/codec"
	"github.com/kindling/kindling/internal/table"
)

// A buffer holds a sorter's records in pages, and a small entry for each. Sorting moves the entries alone.
type buffer struct {
	pageSize int
	pages    [][]byte // The last one is being filled.
	spare    [][]byte // Empty pages from before the last spill.
	held     int64    // The capacity of both.
	borrowed int      // So many of the first pages are other people's blocks.
	entries  []entry
	scratch  []entry // For the radix sort.
}

type entry struct {
	prefix       uint64 // Eight bytes of the key.
	page, offset uint32
}

const entrySize = 16

func prefix(key []byte) uint64 {
	if len(key) >= 8 {
		return binary.BigEndian.Uint64(key)
	}
	var p uint64
	for i, b := range key {
		p |= uint64(b) << ((56 - 8*i) & 63)
	}
	return p
}

func (b *buffer) pageHasRoom(size int) bool {
	last := len(b.pages) - 1
	return last >= 0 && cap(b.pages[last])-len(b.pages[last]) >= size
}

func (b *buffer) hasRoom(size int) bool {
	return len(b.entries) < cap(b.entries) && b.pageHasRoom(size)
}

// bytesWithRoom returns the memory that the buffer would hold, while sorting, after makeRoom(size).
func (b *buffer) bytesWithRoom(size int) int64 {
	held, entries := b.held, cap(b.entries)
	if size > 0 && len(b.entries) == entries {
		entries *= 2
	}
	if size > 0 && !b.pageHasRoom(size) && (len(b.spare) == 0 || size > b.pageSize) {
		held += int64(max(size, b.pageSize))
	}
	return held + 2*entrySize*int64(entries)
}

func (b *buffer) makeRoom(size int) {
	b.entries = table.Grow(b.entries, 1)
	switch last := len(b.spare) - 1; {
	case b.pageHasRoom(size):
	case last >= 0 && size <= b.pageSize:
		b.pages, b.spare = append(b.pages, b.spare[last]), b.spare[:last]
	default: // Pages start small, so that sorting a few records is cheap.
		size = max(size, min(int(b.held)+1<<10, b.pageSize))
		b.pages, b.held = append(b.pages, codec.Uncleared(size)[:0]), b.held+int64(size)
	}
}

func (b *buffer) add(key, value []byte) {
	last := len(b.pages) - 1
	b.entries = append(b.entries, entry{prefix(key), uint32(last), uint32(len(b.pages[last]))})
	b.pages[last] = codec.AppendRecord(b.pages[last], key, value)
}

func (b *buffer) record(e entry) (key, value []byte) {
	key, value, _ = codec.CutRecord(b.pages[e.page][e.offset:])
	return key, value
}

// reset empties the buffer, and keeps its pages of the usual size.
func (b *buffer) reset() {
	for _, page := range b.pages[b.borrowed:] {
		if cap(page) == b.pageSize {
			b.spare = append(b.spare, page[:0])
		}
	}
	b.pages, b.borrowed, b.entries, b.held = nil, 0, b.entries[:0], int64(len(b.spare)*b.pageSize)
}

func (b *buffer) sorted() Cursor {
	b.scratch = slices.Grow(b.scratch[:0], len(b.entries))
	b.sort(b.entries, b.scratch[:len(b.entries)], 0)
	return &bufferCursor{buffer: b, at: -1}
}

type bufferCursor struct {
	*buffer
	at      int
	touched byte
}

func (c *bufferCursor) Next() bool {
	if c.at++; c.at%touchAhead == 0 && c.at < len(c.entries) {
		c.touched += c.touch(c.entries[c.at:])
	}
	return c.at < len(c.entries)
}

func (c *bufferCursor) Record() (key, value []byte) { return c.record(c.entries[c.at]) }
func (c *bufferCursor) Err() error                  { return nil }
