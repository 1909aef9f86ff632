package codec

import (
	"fmt"
	"reflect"
	"sync"
	"time"
	"unsafe"
)

// A plan encodes and decodes the value of one type that lies at an address.
// Unless the type has no size, a value takes at least one byte.
type plan struct {
	size    uintptr
	flat    bool  // It holds no pointers.
	raw     bool  // Its encoding is its memory.
	refusal error // Why it is not plain data. Set on the plans that planFor returns.
	encode  func(e *Encoder, at unsafe.Pointer)
	decode  func(d *Decoder, at unsafe.Pointer)

	// What a batch's columns need to know.
	parts   []part // Of a struct that is not raw.
	unit    int    // Of a string, or a slice of raw elements: the size of an element.
	isSlice bool
}

// A part is a field of a struct.
type part struct {
	*plan
	offset uintptr
}

func (p *plan) encodeRun(e *Encoder, at unsafe.Pointer, n int) {
	if p.raw {
		e.Bytes = append(e.Bytes, unsafe.Slice((*byte)(at), uintptr(n)*p.size)...)
		return
	}
	for i := range uintptr(n) {
		p.encode(e, unsafe.Add(at, i*p.size))
	}
}

func (p *plan) decodeRun(d *Decoder, at unsafe.Pointer, n int) {
	if p.raw {
		size := uintptr(n) * p.size
		copy(unsafe.Slice((*byte)(at), size), d.take(uint64(size)))
		return
	}
	for i := range uintptr(n) {
		p.decode(d, unsafe.Add(at, i*p.size))
	}
}

// A planner builds and remembers the plans of one encoding.
type planner struct {
	ordered bool
	done    sync.Map // From reflect.Type to *plan, for types that have been asked for.

	mu    sync.Mutex
	plans map[reflect.Type]*plan // Holds a plan from before it is filled in, so that a type can refer to itself.
}

var (
	compact = &planner{plans: map[reflect.Type]*plan{}}
	ordered = &planner{plans: map[reflect.Type]*plan{}, ordered: true}
)

func (b *planner) planFor(t reflect.Type) *plan {
	if p, ok := b.done.Load(t); ok {
		return p.(*plan)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	p := *b.build(t)
	if path, part := b.unfit(t, map[reflect.Type]bool{}); part != nil {
		p.refusal = fmt.Errorf("type %v cannot be encoded: value%s is of type %v; use plain data", t, path, part)
	}
	b.done.Store(t, &p)
	return &p
}

func (b *planner) build(t reflect.Type) *plan {
	if p := b.plans[t]; p != nil {
		return p
	}
	p := &plan{size: t.Size()}
	b.plans[t] = p
	switch kind := t.Kind(); {
	case standIns[t] != nil:
		b.standIn(p, standIns[t])
	case b.opaque(t):
		foreignPlan(p, t)
	case t.Size() == 0:
		rawPlan(p)
	case kind == reflect.Struct:
		b.structPlan(p, t)
	case kind == reflect.Array:
		arrayPlan(p, b.build(t.Elem()), t.Len())
	case kind == reflect.Pointer:
		pointerPlan(p, b.build(t.Elem()), t.Elem())
	case kind == reflect.Bool:
		boolPlan(p)
	case b.ordered:
		b.orderedPlan(p, t)
	case kind == reflect.String:
		stringPlan(p)
	case kind == reflect.Slice:
		slicePlan(p, b.build(t.Elem()), t)
	case kind == reflect.Map:
		mapPlan(p, b.build(t.Key()), b.build(t.Elem()), t)
	default:
		rawPlan(p)
	}
	return p
}

// opaque reports whether a type's meaning is not in the bytes that it holds.
func (b *planner) opaque(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Func, reflect.Interface, reflect.Chan, reflect.UnsafePointer:
		return true
	case reflect.Map, reflect.Complex64, reflect.Complex128:
		return b.ordered
	case reflect.Pointer:
		return t.Implements(reflect.TypeFor[Foreign]()) || t == reflect.TypeFor[*time.Location]()
	}
	return t.PkgPath() == "unique" // Its handles are compared by address.
}

// unfit returns the first opaque part of a type, and the way to it.
func (b *planner) unfit(t reflect.Type, seen map[reflect.Type]bool) (path string, part reflect.Type) {
	if seen[t] || standIns[t] != nil {
		return "", nil
	}
	if seen[t] = true; b.opaque(t) {
		return "", t
	}
	switch t.Kind() {
	case reflect.Struct:
		for _, field := range fields(t) {
			if path, part := b.unfit(field.Type, seen); part != nil {
				return "." + field.Name + path, part
			}
		}
	case reflect.Pointer:
		return b.unfit(t.Elem(), seen)
	case reflect.Map:
		if path, part := b.unfit(t.Key(), seen); part != nil {
			return "[key]" + path, part
		}
		fallthrough
	case reflect.Slice, reflect.Array:
		path, part = b.unfit(t.Elem(), seen)
		return "[i]" + path, part
	}
	return "", nil
}

func fields(t reflect.Type) (kept []reflect.StructField) {
	for field := range t.Fields() {
		if field.Name != "_" && field.Tag.Get("ship") != "-" && field.Type.Size() > 0 {
			kept = append(kept, field)
		}
	}
	return kept
}

func foreignPlan(p *plan, t reflect.Type) {
	refusal := fmt.Errorf("a value of type %v cannot be encoded", t)
	p.encode = func(e *Encoder, at unsafe.Pointer) {
		if e.Extension == nil {
			e.Fail(refusal)
			return
		}
		e.Extension.Encode(e, reflect.NewAt(t, at).Elem())
	}
	p.decode = func(d *Decoder, at unsafe.Pointer) {
		if d.Extension == nil {
			d.Fail(refusal)
			return
		}
		d.Extension.Decode(d, reflect.NewAt(t, at).Elem())
	}
}
