package codec

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"unsafe"
)

func rawPlan(p *plan) {
	p.flat, p.raw = true, true
	p.encode = func(e *Encoder, at unsafe.Pointer) { p.encodeRun(e, at, 1) }
	p.decode = func(d *Decoder, at unsafe.Pointer) { p.decodeRun(d, at, 1) }
	if p.size == 8 { // The commonest size gets by without a call to memmove.
		p.encode = func(e *Encoder, at unsafe.Pointer) {
			e.Bytes = binary.LittleEndian.AppendUint64(e.Bytes, binary.LittleEndian.Uint64((*[8]byte)(at)[:]))
		}
		p.decode = func(d *Decoder, at unsafe.Pointer) {
			if b := d.take(8); b != nil {
				*(*[8]byte)(at) = [8]byte(b)
			}
		}
	}
}

func boolPlan(p *plan) {
	p.flat = true
	p.encode = func(e *Encoder, at unsafe.Pointer) { e.Bytes = append(e.Bytes, *(*byte)(at)) }
	p.decode = func(d *Decoder, at unsafe.Pointer) { *(*bool)(at) = d.flag() }
}

func stringPlan(p *plan) {
	p.unit = 1
	p.encode = func(e *Encoder, at unsafe.Pointer) {
		s := *(*string)(at)
		e.Bytes = append(binary.AppendUvarint(e.Bytes, uint64(len(s))), s...)
		e.heap += len(s) + 8
	}
	p.decode = func(d *Decoder, at unsafe.Pointer) { *(*string)(at) = d.keepString(d.take(d.Uvarint())) }
}

func arrayPlan(p, element *plan, n int) {
	p.flat, p.raw = element.flat, element.raw
	p.encode = func(e *Encoder, at unsafe.Pointer) { element.encodeRun(e, at, n) }
	p.decode = func(d *Decoder, at unsafe.Pointer) { element.decodeRun(d, at, n) }
}

func (b *planner) structPlan(p *plan, t reflect.Type) {
	var parts []part
	var rawBytes uintptr
	flat := len(fields(t)) == t.NumField()
	for _, field := range fields(t) {
		f := b.build(field.Type)
		parts, flat = append(parts, part{f, field.Offset}), flat && f.flat
		if f.raw {
			rawBytes += f.size
		}
	}
	if rawBytes == p.size { // There is no padding, whose bytes could be anything.
		rawPlan(p)
		return
	}
	p.flat, p.parts = flat, parts
	p.encode = func(e *Encoder, at unsafe.Pointer) {
		for _, f := range parts {
			f.encode(e, unsafe.Add(at, f.offset))
		}
	}
	p.decode = func(d *Decoder, at unsafe.Pointer) {
		for _, f := range parts {
			f.decode(d, unsafe.Add(at, f.offset))
		}
	}
	if len(parts) == 0 {
		p.encode = func(e *Encoder, _ unsafe.Pointer) { e.Uvarint(0) }
		p.decode = func(d *Decoder, _ unsafe.Pointer) { d.flag() }
	}
}

func pointerPlan(p, target *plan, t reflect.Type) {
	p.encode = func(e *Encoder, at unsafe.Pointer) {
		to := *(*unsafe.Pointer)(at)
		if to == nil {
			e.Uvarint(0)
			return
		}
		e.Uvarint(1)
		e.heap += int(target.size) + 8
		e.nested(target, to, 1)
	}
	p.decode = func(d *Decoder, at unsafe.Pointer) {
		var to unsafe.Pointer
		if d.flag() {
			to = reflect.New(t).UnsafePointer()
			d.nested(target, to, 1)
		}
		*(*unsafe.Pointer)(at) = to
	}
}

// A header is the memory of a slice.
type header struct {
	data     unsafe.Pointer
	len, cap int
}

func slicePlan(p, element *plan, t reflect.Type) {
	if p.isSlice = true; element.raw {
		p.unit = int(element.size)
	}
	p.encode = func(e *Encoder, at unsafe.Pointer) {
		s := (*header)(at)
		if s.data == nil {
			e.Uvarint(0)
			return
		}
		e.Uvarint(uint64(s.len) + 1)
		e.heap += s.cap*int(element.size) + 8
		e.nested(element, s.data, s.len)
	}
	p.decode = func(d *Decoder, at unsafe.Pointer) {
		s, stored := (*header)(at), d.Uvarint()
		if *s = (header{}); stored == 0 {
			return
		}
		n := d.count(stored-1, element)
		if !element.raw || n == 0 || element.size == 0 {
			*s = header{reflect.MakeSlice(t, n, n).UnsafePointer(), n, n}
			d.nested(element, s.data, n)
		} else if b := d.take(uint64(n) * uint64(element.size)); b != nil {
			if !d.Borrow || element.size > 1 {
				b = d.keep(b)
			}
			*s = header{unsafe.Pointer(&b[0]), n, n}
		}
	}
}

func mapPlan(p, key, value *plan, t reflect.Type) {
	p.encode = func(e *Encoder, at unsafe.Pointer) {
		m := reflect.NewAt(t, at).Elem()
		if m.IsNil() {
			e.Uvarint(0)
			return
		}
		e.Uvarint(uint64(m.Len()) + 1)
		e.heap += 48 + max(8, 2*m.Len())*int(key.size+value.size+1)
		k, v := reflect.New(t.Key()), reflect.New(t.Elem())
		start, entries := len(e.Bytes), make([][]byte, 0, m.Len())
		for entry := m.MapRange(); entry.Next(); {
			k.Elem().SetIterKey(entry)
			v.Elem().SetIterValue(entry)
			from := len(e.Bytes)
			e.nested(key, k.UnsafePointer(), 1)
			e.nested(value, v.UnsafePointer(), 1)
			entries = append(entries, e.Bytes[from:])
		}
		if e.Err == nil {
			slices.SortFunc(entries, bytes.Compare) // Go's own order differs from run to run.
			copy(e.Bytes[start:], bytes.Join(entries, nil))
		}
	}
	p.decode = func(d *Decoder, at unsafe.Pointer) {
		m, stored := reflect.NewAt(t, at).Elem(), d.Uvarint()
		if m.SetZero(); stored == 0 {
			return
		}
		n := d.count(stored-1, key)
		if key.size == 0 {
			n = min(n, 1)
		}
		m.Set(reflect.MakeMap(t))
		k, v := reflect.New(t.Key()), reflect.New(t.Elem())
		for i := 0; i < n && d.Err == nil; i++ {
			d.nested(key, k.UnsafePointer(), 1)
			d.nested(value, v.UnsafePointer(), 1)
			m.SetMapIndex(k.Elem(), v.Elem())
		}
	}
}
