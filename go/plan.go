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
	// schema is that of a [GeneratedPayload].
	schema *Schema
	// lastSameSchemas is a registry that was found to agree with it.
	lastSameSchemas atomic.Pointer[schemaSet]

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
	made.quick = quickKind(typ)
	made.schema = schemaOf(typ)
	made.nestedLayout = sync.OnceValue(func() *layout { return made.newLayout(nil, nil) })
	if kind := typ.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array {
		made.item = p.plan(typ.Elem())
	}
	made.write = p.writer(typ)
	made.read = p.reader(typ)
	return made
}

func (p *plan) takeHolder() *reflect.Value {
	return p.holders.Get().(*reflect.Value)
}

func (p *plan) releaseHolder(holder *reflect.Value) {
	holder.SetZero()
	p.holders.Put(holder)
}

var (
	numberType    = reflect.TypeFor[Number]()
	referenceType = reflect.TypeFor[Reference]()
	viewType      = reflect.TypeFor[View]()
	valueType     = reflect.TypeFor[Value]()
)
