package codec

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unsafe"
)

// A column is one field of each value of a batch. A batch is encoded column by column, so that the choice of what to do
// is made once for a field rather than once for each value, and neighbouring strings are copied together.
type column struct {
	first  unsafe.Pointer
	stride uintptr
	n      int
}

func columnOf[T any](batch []T) column {
	return column{unsafe.Pointer(unsafe.SliceData(batch)), unsafe.Sizeof(batch[0]), len(batch)}
}

func (c column) at(i int) unsafe.Pointer { return unsafe.Add(c.first, uintptr(i)*c.stride) }

func (c column) field(f part) column { return column{unsafe.Add(c.first, f.offset), c.stride, c.n} }

// A span is what the memory of a string and of a slice start with.
type span struct {
	data unsafe.Pointer
	len  int
}

func (p *plan) encodeColumn(e *Encoder, c column) {
	switch {
	case c.n == 0:
	case p.raw && p.size == c.stride:
		p.encodeRun(e, c.first, c.n)
	case p.parts != nil:
		for _, f := range p.parts {
			f.encodeColumn(e, c.field(f))
		}
	case p.unit > 0:
		p.encodeSpans(e, c)
	default:
		for i := range c.n {
			p.encode(e, c.at(i))
		}
	}
}

func (p *plan) decodeColumn(d *Decoder, c column) {
	switch {
	case c.n == 0:
	case p.raw && p.size == c.stride:
		p.decodeRun(d, c.first, c.n)
	case p.raw && p.size == 8:
		for i, in := 0, d.take(8*uint64(c.n)); len(in) >= 8; i, in = i+1, in[8:] {
			*(*[8]byte)(c.at(i)) = [8]byte(in)
		}
	case p.parts != nil:
		for _, f := range p.parts {
			f.decodeColumn(d, c.field(f))
		}
	case p.unit > 0:
		p.decodeSpans(d, c)
	default:
		for i := range c.n {
			p.decode(d, c.at(i))
		}
	}
}

// encodeSpans writes each length plus one, or 0 for nil, and then all the contents.
func (p *plan) encodeSpans(e *Encoder, c column) {
	out := e.Bytes
	for i := range c.n {
		if s := (*span)(c.at(i)); s.data == nil || s.len == 0 && !p.isSlice {
			out = append(out, 0)
		} else {
			out = binary.AppendUvarint(out, uint64(s.len)+1)
		}
	}
	for i := range c.n {
		s := (*span)(c.at(i))
		out = append(out, unsafe.Slice((*byte)(s.data), s.len*p.unit)...)
	}
	e.Bytes = out
}

func (p *plan) decodeSpans(d *Decoder, c column) {
	lengths, unit := d.lengths(c.n), p.unit
	var slab []byte
	for i, length := range lengths {
		var data unsafe.Pointer
		switch size := length * unit; {
		case length < 0:
			length = 0
		case length == 0:
			data = unsafe.Pointer(&nothing)
		default:
			if len(slab) == 0 {
				if slab = bytes.Clone(d.take(slabFor(lengths[i:], unit))); slab == nil {
					return
				}
			}
			data, slab = unsafe.Pointer(&slab[0]), slab[size:]
		}
		if p.isSlice {
			*(*header)(c.at(i)) = header{data, length, length}
		} else {
			*(*span)(c.at(i)) = span{data, length}
		}
	}
}

// nothing is what empty slices point to.
var nothing uint64

// lengths reads n lengths, with -1 for nil. A long one is checked against the input, so that no sum of them overflows.
func (d *Decoder) lengths(n int) []int {
	d.spans = slices.Grow(d.spans[:0], n)[:n]
	in, lengths := d.Bytes, d.spans
	for i := range lengths {
		if len(in) > 0 && in[0] < 0x80 {
			lengths[i], in = int(in[0])-1, in[1:]
			continue
		}
		stored, width := binary.Uvarint(in)
		if width <= 0 || stored > uint64(len(in)) {
			d.Fail(errDamaged)
			return nil
		}
		lengths[i], in = int(stored)-1, in[width:]
	}
	d.Bytes = in
	return lengths
}

// slabFor returns the size of the first value, and of as many more as share a slab with it.
func slabFor(lengths []int, unit int) uint64 {
	size := lengths[0] * unit
	for _, length := range lengths[1:] {
		more := max(length, 0) * unit
		if size+more > slabSize {
			break
		}
		size += more
	}
	return uint64(size)
}
