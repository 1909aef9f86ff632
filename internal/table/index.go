// Package table is the hash table behind every combiner, aggregate and join.
//
// An [Index] gives each distinct key a dense id, in order of first appearance; what belongs to a key lives in plain
// slices at that id. So the table holds no pointers for the collector to scan, and no order that differs between runs.
//
// It is open addressing with linear probing. A slot is 16 bytes, and holds a short key whole:
//
//	key of up to 11 bytes   | bytes 0-7       | bytes 8-10 | length | id + 1 |
//	longer key              | hash of the key | 0          | 255    | id + 1 |
//
// Keys come in batches, so that the cache misses of a batch's slots overlap rather than follow one another.
package table

import (
	"math/bits"

	"github.com/kindling/kindling/internal/codec"
)

const (
	maxInline = 11
	longMark  = 0xFF << 24
	stride    = 128 // How many keys are looked up together.
	slotSize  = 16
)

// A tag is what a slot holds of its key.
type tag struct {
	head uint64
	tail uint32
}

type slot struct {
	head uint64
	tail uint32
	next int32 // The id plus one; zero in a free slot.
}

// An Index maps keys to ids. Its zero value is empty. Find, Key and Len may be called concurrently.
type Index struct {
	slots []slot // A power of two long, and never over 70% full.
	shift uint8  // Turns a hash into a position in slots.
	keys  []byte // Every key, in order of id.
	ends  []int  // Where each key ends.
}

// Len returns the number of distinct keys.
func (x *Index) Len() int { return len(x.ends) }

// Key returns the key that has the given id.
func (x *Index) Key(id int32) string {
	start := 0
	if id > 0 {
		start = x.ends[id-1]
	}
	return codec.View(x.keys[start:x.ends[id]])
}

// Bytes returns the memory that the index holds, and that it needs to grow if it is about to.
func (x *Index) Bytes() int64 {
	slots := len(x.slots)
	if x.Len() > slots/3*2 {
		slots = grown(slots)
	}
	return int64(slots*slotSize + cap(x.keys) + cap(x.ends)*8)
}

// Reset empties the index and gives up its memory.
func (x *Index) Reset() { *x = Index{} }

// Clear empties the index and keeps its memory.
func (x *Index) Clear() {
	clear(x.slots)
	x.keys, x.ends = x.keys[:0], x.ends[:0]
}

// Insert sets ids[i] to the id of keys[i]. A new key is copied, and gets the next id.
func (x *Index) Insert(keys []string, ids []int32) {
	var tags [stride]tag
	for len(keys) > 0 {
		n := min(len(keys), stride)
		for x.Len()+n > len(x.slots)/10*7 {
			x.grow()
		}
		for _, i := range x.findAtHome(keys[:n], ids, &tags, new([stride]uint8)) {
			s := x.probe(tags[i], keys[i])
			if s.next == 0 {
				x.keys = append(Grow(x.keys, len(keys[i])), keys[i]...)
				x.ends = append(Grow(x.ends, 1), len(x.keys))
				*s = slot{tags[i].head, tags[i].tail, int32(len(x.ends))}
			}
			ids[i] = s.next - 1
		}
		keys, ids = keys[n:], ids[n:]
	}
}

// Find sets ids[i] to the id of keys[i], or to -1 if it has none.
func (x *Index) Find(keys []string, ids []int32) {
	if x.slots == nil {
		x = &empty
	}
	var tags [stride]tag
	for len(keys) > 0 {
		n := min(len(keys), stride)
		for _, i := range x.findAtHome(keys[:n], ids, &tags, new([stride]uint8)) {
			ids[i] = x.probe(tags[i], keys[i]).next - 1
		}
		keys, ids = keys[n:], ids[n:]
	}
}

var empty = Index{slots: make([]slot, 2), shift: 63}

// probe returns the slot that holds the key, or the free slot where it belongs.
func (x *Index) probe(t tag, key string) *slot {
	for at := x.home(t); ; at = (at + 1) & (len(x.slots) - 1) {
		s := &x.slots[at]
		if s.next == 0 || s.head == t.head && s.tail == t.tail && (t.tail != longMark || x.Key(s.next-1) == key) {
			return s
		}
	}
}

// home returns the position at which the search for a tag starts.
func (x *Index) home(t tag) int {
	high, low := bits.Mul64(t.head^0x243F6A8885A308D3, uint64(t.tail)^0x9E3779B97F4A7C15)
	return int((high ^ low) * 0xD6E8FEB86659FD93 >> (x.shift & 63))
}

// grown returns the size that follows. A small table skips every other one, since moving its keys costs more than memory.
func grown(slots int) int { return max(2*slots, min(4*slots, 1<<16), 16) }

func (x *Index) grow() {
	old := x.slots
	x.slots = make([]slot, grown(len(old)))
	x.shift = uint8(64 - bits.TrailingZeros(uint(len(x.slots))))
	for _, s := range old {
		if s.next != 0 {
			at := x.home(tag{s.head, s.tail})
			for x.slots[at].next != 0 {
				at = (at + 1) & (len(x.slots) - 1)
			}
			x.slots[at] = s
		}
	}
}

// Grow makes room for n more elements by doubling, which copies far less than append does for large slices.
func Grow[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, max(2*cap(s), len(s)+n, 16)), s...)
}
