package codec

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// An Extension encodes what plain data cannot hold: functions, interfaces and [Foreign] pointers.
type Extension interface {
	Encode(e *Encoder, v reflect.Value)
	Decode(d *Decoder, v reflect.Value)
}

// Foreign marks a pointer type whose values mean something to an [Extension] alone.
type Foreign interface{ Foreign() }

// An Encoder gathers encoded values. Its first error sticks.
type Encoder struct {
	Bytes     []byte
	Err       error
	Extension Extension

	depth int
	heap  int // The memory that the encoded values point to, roughly.
}

// Fail records an error, unless there is one already.
func (e *Encoder) Fail(err error) {
	if e.Err == nil {
		e.Err = err
	}
}

// Uvarint appends a number.
func (e *Encoder) Uvarint(n uint64) { e.Bytes = binary.AppendUvarint(e.Bytes, n) }

// Value appends a value of any type, using the extension where it must.
func (e *Encoder) Value(v reflect.Value) {
	addressable := reflect.New(v.Type())
	addressable.Elem().Set(v)
	e.nested(compact.planFor(v.Type()), addressable.UnsafePointer(), 1)
}

func (e *Encoder) nested(p *plan, at unsafe.Pointer, n int) {
	if e.depth++; e.depth > maxDepth {
		e.Fail(errDepth)
	}
	if e.Err == nil {
		p.encodeRun(e, at, n)
	}
	e.depth--
}

// A Decoder reads values off the front of Bytes. After an error, which sticks, it gives zero values.
// Decoded values share no memory with Bytes, unless Borrow is set.
type Decoder struct {
	Bytes     []byte
	Err       error
	Extension Extension
	Borrow    bool // Byte slices point into Bytes.

	depth   int
	slabbed int    // The size that the last slab had.
	slab    []byte // Unused memory, from which small strings and slices are cut.
	spans   []int  // The lengths in a column.
}

// Fail records an error, unless there is one already, and drops the input.
func (d *Decoder) Fail(err error) {
	if d.Bytes = nil; d.Err == nil {
		d.Err = err
	}
}

// Finish returns the decoder's error. Input that is left over is one.
func (d *Decoder) Finish() error {
	if len(d.Bytes) > 0 {
		d.Fail(errDamaged)
	}
	return d.Err
}

// Uvarint reads a number.
func (d *Decoder) Uvarint() uint64 {
	n, width := binary.Uvarint(d.Bytes)
	if width <= 0 {
		d.Fail(errDamaged)
		return 0
	}
	d.Bytes = d.Bytes[width:]
	return n
}

// Value reads a value of the given type.
func (d *Decoder) Value(t reflect.Type) reflect.Value {
	v := reflect.New(t)
	d.nested(compact.planFor(t), v.UnsafePointer(), 1)
	return v.Elem()
}

func (d *Decoder) nested(p *plan, at unsafe.Pointer, n int) {
	if d.depth++; d.depth > maxDepth {
		d.Fail(errDepth)
	}
	if d.Err == nil {
		p.decodeRun(d, at, n)
	}
	d.depth--
}

// take returns the next n bytes, or nil if there are fewer.
func (d *Decoder) take(n uint64) []byte {
	if n > uint64(len(d.Bytes)) {
		d.Fail(errDamaged)
		return nil
	}
	taken := d.Bytes[:n:n]
	d.Bytes = d.Bytes[n:]
	return taken
}

// flag reads a byte that is 0 or 1.
func (d *Decoder) flag() bool {
	b := d.take(1)
	if len(b) == 1 && b[0] > 1 {
		d.Fail(errDamaged)
	}
	return len(b) == 1 && b[0] == 1
}

// count checks that the input can hold n elements, before any memory is set aside for them.
func (d *Decoder) count(n uint64, element *plan) int {
	if n > 1<<40 || element.size > 0 && n > uint64(len(d.Bytes)) {
		d.Fail(errDamaged)
		return 0
	}
	return int(n)
}

// slabSize is the most memory that a small decoded value keeps alive beside its own.
const slabSize = 4 << 10

// keep returns a copy of b, aligned for any number.
func (d *Decoder) keep(b []byte) []byte {
	size := (len(b) + 7) &^ 7
	if size > slabSize/8 {
		return append(make([]byte, 0, size), b...)
	}
	if size > len(d.slab) || d.slab == nil {
		d.slabbed = min(max(2*d.slabbed, 4*size, 2*len(d.Bytes)&^7, 256), slabSize)
		d.slab = Uncleared(d.slabbed)
	}
	kept := d.slab[:len(b):len(b)]
	d.slab = d.slab[size:]
	copy(kept, b)
	return kept
}

func (d *Decoder) keepString(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	return View(d.keep(b))
}
