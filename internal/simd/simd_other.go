//go:build !amd64

package simd

func (c *Class) classify(data []byte, masks []uint64, _ Pass) { c.classifyPortable(data, masks) }

// Mask returns the mask of the first 64 bytes of data. Bits past the end of data are zero.
func (c *Class) Mask(data []byte) uint64 { return c.maskPortable(data[:min(len(data), Width)]) }
