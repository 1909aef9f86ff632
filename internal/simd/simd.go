// Package simd finds the bytes of a class, 64 at a time.
//
// Its one kernel turns each 64 bytes of input into a 64-bit mask whose bit i is set when byte i is in the class:
//
//	text   i t _ w a s _ t h e ↵
//	Space  0 0 1 0 0 0 1 0 0 0 1
//
// Counting words, cutting lines and finding the fields of a CSV row are then a few integer operations on masks,
// with no branch for each byte. The kernel is AVX2 where the processor has it, and plain Go elsewhere.
package simd

import "fmt"

// Width is the number of bytes that one mask describes.
const Width = 64

// A Class is a set of bytes, no two of which share their low four bits.
//
// That rule makes membership a single table lookup, which AVX2 does for 32 bytes at once:
// b is a member when table[b&15] == b. For other sets, combine the masks of two classes.
type Class struct {
	table [16]byte
}

// The classes that text is cut by.
var (
	Newline = NewClass('\n')
	Space   = NewClass(' ', '\t', '\n', '\v', '\f', '\r')
)

// NewClass returns the class of the given bytes. It panics if two of them share their low four bits.
func NewClass(members ...byte) Class {
	var c Class
	for i := range c.table {
		c.table[i] = ^byte(i) // Its low bits are not i, so it matches no byte that is looked up here.
	}
	for _, b := range members {
		if other := c.table[b&15]; other&15 == b&15 && other != b {
			panic(fmt.Sprintf("simd: %q and %q cannot share a class", other, b))
		}
		c.table[b&15] = b
	}
	return c
}

// Has reports whether b is in the class.
func (c *Class) Has(b byte) bool { return c.table[b&15] == b }

// Masks returns a mask for every 64 bytes of data, reusing the memory of masks if it is large enough.
// Bits past the end of data are zero.
func (c *Class) Masks(data []byte, masks []uint64) []uint64 { return c.MasksIn(OnlyPass, data, masks) }

// PageSize is the size of the smallest page of memory.
const PageSize = 4096

// A Pass says what the kernel asks memory for while it works: the bytes from so far ahead, so many for each mask.
type Pass struct{ ahead, pace int }

// One pass asks for the next page as it goes. Two passes over one page ask for half each, so memory is never idle.
var (
	OnlyPass   = Pass{PageSize, Width}
	FirstPass  = Pass{PageSize, Width / 2}
	SecondPass = Pass{PageSize + PageSize/2, Width / 2}
)

// MasksIn is Masks for one of several passes over the same data.
func (c *Class) MasksIn(pass Pass, data []byte, masks []uint64) []uint64 {
	whole, n := len(data)/Width, (len(data)+Width-1)/Width
	if cap(masks) < n {
		masks = make([]uint64, n)
	}
	masks = masks[:n]
	if whole > 0 {
		c.classify(data, masks[:whole], pass)
	}
	if whole < n {
		masks[whole] = c.Mask(data[whole*Width:])
	}
	return masks
}

// classifyPortable is the kernel's twin in plain Go. data holds at least 64 bytes for each mask.
func (c *Class) classifyPortable(data []byte, masks []uint64) {
	for i := range masks {
		masks[i] = c.maskPortable(data[i*Width : (i+1)*Width])
	}
}

func (c *Class) maskPortable(data []byte) (mask uint64) {
	for i, b := range data {
		var bit uint64
		if c.Has(b) {
			bit = 1
		}
		mask |= bit << (i & 63)
	}
	return mask
}
