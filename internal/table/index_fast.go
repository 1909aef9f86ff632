package table

import (
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/kindling/kindling/internal/simd"
)

// findAtHome makes each key's tag, and sets the id of each short key that sits in its home slot, as most do.
// It returns the positions of the other keys, in order.
//
// The loop that first reads the slots does next to nothing else, so the processor has many on their way from memory at once.
func (x *Index) findAtHome(keys []string, ids []int32, tags *[stride]tag, others *[stride]uint8) []uint8 {
	makeTags(keys, tags)
	var homes [stride]uint32
	for i, t := range tags[:len(keys)] {
		homes[i] = uint32(x.home(t))
	}
	slots, n := x.slots, 0
	ids = ids[:len(keys)]
	for i, home := range homes[:len(ids)] {
		ids[i] = slots[home].next - 1
	}
	for i, home := range homes[:len(ids)] {
		t, s := tags[i], &slots[home]
		others[n%stride] = uint8(i)
		if (s.head^t.head)|uint64(s.tail^t.tail)|uint64(t.tail>>31) != 0 {
			n++
		}
	}
	return others[:n]
}

// inlineMasks[n] keeps the first n bytes of a tag.
var inlineMasks = func() (masks [maxInline + 1]tag) {
	for n := range masks {
		masks[n] = tag{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// makeTags loads 12 bytes and masks them, whatever a short key's length, since a branch on it would be guessed wrong
// half the time. Reading past a key's end is harmless while the load stays in the same page.
// The length is stored plus one, so that no tag equals a free slot.
//
//go:nocheckptr
//go:norace
func makeTags(keys []string, tags *[stride]tag) {
	for i, key := range keys {
		if len(key) > maxInline {
			tags[i%stride] = tag{xxh3.HashString(key), longMark}
			continue
		}
		start := unsafe.Pointer(unsafe.StringData(key))
		var padded [12]byte
		if len(key) == 0 || uintptr(start)%simd.PageSize > simd.PageSize-12 {
			copy(padded[:], key)
			start = unsafe.Pointer(&padded)
		}
		mask := inlineMasks[len(key)]
		tags[i%stride] = tag{*(*uint64)(start) & mask.head, *(*uint32)(unsafe.Add(start, 8))&mask.tail | uint32(len(key)+1)<<24}
	}
}
