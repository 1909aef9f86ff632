package codec

import (
	"strings"
	"unsafe"
)

// Uncleared returns n bytes of new memory, which may hold anything. Unlike make, it does not touch them.
func Uncleared(n int) []byte {
	var b strings.Builder // It is the standard library's one way to such memory.
	b.Grow(n)
	b.WriteByte(0) // An empty string need not point anywhere.
	return unsafe.Slice(unsafe.StringData(b.String()), n)
}

// View returns b as a string without copying it. The string is valid only while b is unchanged.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes returns s as bytes without copying it. They must not be changed.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
