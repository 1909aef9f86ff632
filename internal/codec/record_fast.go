package codec

import "unsafe"

// Numbers is a record whose key and value have eight bytes each. It is the commonest kind, and needs no call to copy it.
type Numbers [18]byte

// Set fills in the record.
func (r *Numbers) Set(key, value *[8]byte) {
	r[0], r[1], *(*[8]byte)(r[2:]), *(*[8]byte)(r[10:]) = 8, 8, *key, *value
}

// cutNumbers does what DecodeRecords does, for as long as the records are [Numbers].
func (c Codec[T]) cutNumbers(block []byte, keys []string, values []T) (n int, rest []byte) {
	if !c.plan.raw || c.plan.size != 8 {
		return 0, block
	}
	for ; n < len(keys) && len(block) >= len(Numbers{}) && block[0] == 8 && block[1] == 8; n++ {
		r := (*Numbers)(block)
		keys[n], *(*[8]byte)(unsafe.Pointer(&values[n])), block = View(r[2:10]), [8]byte(r[10:]), block[len(r):]
	}
	return n, block
}
