package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:noescape
func classifyAVX2(table *[16]byte, data *byte, masks *uint64, n, ahead, pace int)

func (c *Class) classify(data []byte, masks []uint64, pass Pass) {
	if !cpu.X86.HasAVX2 {
		c.classifyPortable(data, masks)
		return
	}
	classifyAVX2(&c.table, &data[0], &masks[0], len(masks), pass.ahead, pass.pace)
}

// Mask returns the mask of the first 64 bytes of data. Bits past the end of data are zero.
func (c *Class) Mask(data []byte) (mask uint64) {
	data = data[:min(len(data), Width)]
	if len(data) == 0 || !cpu.X86.HasAVX2 {
		return c.maskPortable(data)
	}
	// The kernel loads 64 bytes. Loading past the end of data is harmless while the load stays in the same page.
	start := &data[0]
	if uintptr(unsafe.Pointer(start))%PageSize > PageSize-Width {
		var padded [Width]byte
		copy(padded[:], data)
		start = &padded[0]
	}
	classifyAVX2(&c.table, start, &mask, 1, 0, 0)
	return mask & (^uint64(0) >> ((Width - len(data)) & 63))
}
