package accp

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A plan is how to write and read one Go type. Reflection is spent once, in making it; its functions
// then take a pointer to a value of that type.
type plan struct {
	typ   reflect.Type
	write writeFunc
	read  readFunc
	// holders are addressable zero values of the type, for those that come without an address.
	holders sync.Pool

	// For the quick writer. item is the plan of what a pointer, a slice or an array holds.
	quick          reflect.Kind
	item           *plan
	nestedLayout   func() *layout
	payloadLayouts atomic.Pointer[[]payloadLayout]
}

type (
	writeFunc func(w *writer, source unsafe.Pointer) error
	readFunc  func(v Value, target unsafe.Pointer) error
)

var plans sync.Map // reflect.Type to *plan

func planOf(typ reflect.Type) *plan {
	if known, ok := plans.Load(typ); ok {
		return known.(*plan)
	}
	// A recursive type's plans point to each other, so none is published until all are whole.
	pending := planner{}
	root := pending.plan(typ)
	for typ, made := range pending {
		plans.LoadOrStore(typ, made)
	}
	return root
}

// A planner holds the plans that are being made. Their functions may be called only once all are.
type planner map[reflect.Type]*plan

func (p planner) plan(typ reflect.Type) *plan {
	if known, ok := plans.Load(typ); ok {
		return known.(*plan)
	}
	if started, ok := p[typ]; ok {
		return started
	}
	made := &plan{typ: typ}
	made.holders.New = func() any {
		holder := reflect.New(typ).Elem()
		return &holder
	}
	p[typ] = made
	made.quick, made.nestedLayout = quickKind(typ), sync.OnceValue(func() *layout { return made.newLayout(nil, nil) })
	if kind := typ.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array {
		made.item = p.plan(typ.Elem())
	}
	made.write, made.read = p.writer(typ), p.reader(typ)
	return made
}

func (p *plan) takeHolder() *reflect.Value {
	return p.holders.Get().(*reflect.Value)
}

func (p *plan) releaseHolder(holder *reflect.Value) {
	holder.SetZero()
	p.holders.Put(holder)
}

func addressOf(value reflect.Value) unsafe.Pointer {
	return unsafe.Pointer(value.UnsafeAddr())
}

func valueAt(typ reflect.Type, address unsafe.Pointer) reflect.Value {
	return reflect.NewAt(typ, address).Elem()
}

// sliceAt views a slice of any type as one of bytes, for its address and its length in items.
func sliceAt(address unsafe.Pointer) (first unsafe.Pointer, length int) {
	slice := *(*[]byte)(address)
	return unsafe.Pointer(unsafe.SliceData(slice)), len(slice)
}

// has reports whether the type, or a pointer to it, has the methods of I.
func has[I any](typ reflect.Type) bool {
	return reflect.PointerTo(typ).Implements(reflect.TypeFor[I]())
}

// methodsAt returns the value at address as an I, which [has] has vouched for.
func methodsAt[I any](typ reflect.Type, address unsafe.Pointer) I {
	return reflect.NewAt(typ, address).Interface().(I)
}

var (
	numberType    = reflect.TypeFor[Number]()
	referenceType = reflect.TypeFor[Reference]()
	viewType      = reflect.TypeFor[View]()
	valueType     = reflect.TypeFor[Value]()
)
