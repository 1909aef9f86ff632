// Package codec turns Go values into bytes and back, whole: unexported fields travel, and nil stays distinct from empty.
//
// Reflection looks at a type once and builds a plan, a tree of small functions that then work on raw memory.
// There are two encodings. Values use the compact one:
//
//	number, bool    its bytes in memory (every supported processor is little-endian)
//	string          uvarint(length) bytes
//	slice, map      uvarint(length+1) elements, or 0 for nil; a map's entries are sorted by their bytes
//	pointer         0 for nil, or 1 and what it points to
//	struct, array   each field or element in order, without padding
//
// Keys use the ordered one, described at [Keys], in which equal keys have equal bytes and bytes sort as keys do.
// A struct field tagged `ship:"-"` is left out.
package codec

import (
	"errors"
	"reflect"
	"slices"
	"unsafe"
)

// A Codec encodes values of one type. It is safe for concurrent use.
type Codec[T any] struct{ plan *plan }

// For returns the codec of T, or an error that says which part of T cannot be encoded.
func For[T any]() (Codec[T], error) {
	p := compact.planFor(reflect.TypeFor[T]())
	return Codec[T]{p}, p.refusal
}

// Must is [For] for a type that is known to be fit.
func Must[T any]() Codec[T] {
	c, err := For[T]()
	if err != nil {
		panic(err)
	}
	return c
}

// Flat reports whether T is free of pointers, strings included, so that assignment copies it whole.
func (c Codec[T]) Flat() bool { return c.plan.flat }

// Encode appends *v to e.
func (c Codec[T]) Encode(e *Encoder, v *T) { c.plan.encode(e, unsafe.Pointer(v)) }

// Decode reads *v from d.
func (c Codec[T]) Decode(d *Decoder, v *T) { c.plan.decode(d, unsafe.Pointer(v)) }

// Raw returns the encodings of a batch's values, one after another, if those are the batch's own memory.
func (c Codec[T]) Raw(batch []T) (encoded []byte, ok bool) {
	if !c.plan.raw {
		return nil, false
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(batch))), len(batch)*int(c.plan.size)), true
}

// EncodeAll appends a batch of values: its length, and then a column for each field.
func (c Codec[T]) EncodeAll(e *Encoder, batch []T) {
	e.Uvarint(uint64(len(batch)))
	c.plan.encodeColumn(e, columnOf(batch))
}

// DecodeAll reads one batch, reusing the memory of batch.
func (c Codec[T]) DecodeAll(d *Decoder, batch []T) []T {
	n := d.count(d.Uvarint(), c.plan)
	batch = slices.Grow(batch[:0], n)[:n]
	c.plan.decodeColumn(d, columnOf(batch))
	return batch
}

// Marshal returns the bytes of one value.
func (c Codec[T]) Marshal(v T) ([]byte, error) {
	var e Encoder
	c.Encode(&e, &v)
	return e.Bytes, e.Err
}

// Unmarshal reads one value that fills data.
func (c Codec[T]) Unmarshal(data []byte) (v T, err error) {
	d := Decoder{Bytes: data}
	c.Decode(&d, &v)
	return v, d.Finish()
}

// A Copier makes deep copies, and measures values. It is for one goroutine.
type Copier[T any] struct {
	codec Codec[T]
	e     Encoder
	d     Decoder
	value T
}

// Copier returns a new Copier.
func (c Codec[T]) Copier() *Copier[T] { return &Copier[T]{codec: c} }

// Copy returns a value equal to v that shares no memory with it.
func (c *Copier[T]) Copy(v T) T {
	if c.codec.plan.flat {
		return v
	}
	c.HeapSize(v)
	return c.Last()
}

// Last returns a copy of the value that was measured last.
func (c *Copier[T]) Last() T {
	c.d.Bytes = c.e.Bytes
	c.codec.Decode(&c.d, &c.value)
	return c.value
}

// HeapSize estimates the bytes that v points to.
func (c *Copier[T]) HeapSize(v T) int64 {
	c.e.Bytes, c.e.heap, c.value = c.e.Bytes[:0], 0, v
	c.codec.Encode(&c.e, &c.value)
	return int64(c.e.heap)
}

// Err returns the first error that the copier has met.
func (c *Copier[T]) Err() error { return c.e.Err }

// maxDepth bounds how deeply values nest, and so ends a cycle of pointers.
const maxDepth = 100_000

var (
	errDepth   = errors.New("a value holds a cycle of pointers, or is nested more than 100,000 deep")
	errDamaged = errors.New("encoded data is damaged or cut short")
)
