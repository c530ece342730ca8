package accp

import (
	"fmt"
	"iter"
	"strconv"

	"accp/internal/spell"
	"accp/internal/tape"
)

// A Kind is what a [Value] holds.
type Kind uint8

// The kinds. A table reads as the array or the map that it stands for.
const (
	KindMissing Kind = iota
	KindNull
	KindBool
	KindNumber
	KindText
	KindReference
	KindArray
	KindMap
)

var kindNames = [...]string{"nothing", "null", "a boolean", "a number", "text", "a reference", "an array", "a map"}

// String returns the kind in words, such as "a number".
func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return kindNames[k]
}

var kindOfNode = [8]Kind{KindNull, KindBool, KindBool, KindNumber, KindText, KindReference, KindArray, KindMap}

// A Value is a place in a [View]. The zero Value is missing, and so is one whose view has moved on to
// another message. Every method accepts a missing value, so look-ups can be chained and checked once.
type Value struct {
	view       *View
	index      uint32
	generation uint32
}

func (v Value) node() *tape.Node {
	if v.view == nil || v.view.generation != v.generation {
		return nil
	}
	return &v.view.tape.Nodes[v.index]
}

func (v Value) at(index uint32) Value {
	return Value{v.view, index, v.generation}
}

// key returns the start of the key under which a value that is not missing stands, or "" outside a map.
func (v Value) key() string {
	if v.index == v.view.Root().index {
		return ""
	}
	before := &v.view.tape.Nodes[v.index-1]
	if !before.IsKey() {
		return ""
	}
	return fmt.Sprintf("%.48q", v.view.tape.Text(before))
}

// Kind returns what the value holds.
func (v Value) Kind() Kind {
	if n := v.node(); n != nil {
		return kindOfNode[n.Kind()]
	}
	return KindMissing
}

// Len returns how many items an array or a map holds, and 0 for any other value.
func (v Value) Len() int {
	if n := v.node(); n != nil && n.Kind() >= tape.Array {
		return n.Count()
	}
	return 0
}

// Bytes returns text, a reference or a number's spelling without copying it, and nil for any other value.
func (v Value) Bytes() []byte {
	if n := v.node(); n != nil && n.Kind() >= tape.Number && n.Kind() <= tape.Reference {
		return v.view.tape.Text(n)
	}
	return nil
}

// Get returns the value under key, the last if it stands twice.
func (v Value) Get(key string) (found Value) {
	for name, value := range v.Fields() {
		if string(name) == key {
			found = value
		}
	}
	return found
}

// Index returns an array's item. It steps over those before it, so loop with Items.
func (v Value) Index(index int) Value {
	for place, item := range v.Items() {
		if place == index {
			return item
		}
	}
	return Value{}
}

// Array is like Items, but any other value than an array is [ErrTypeMismatch].
func (v Value) Array() (iter.Seq2[int, Value], error) {
	if v.Kind() != KindArray {
		return v.Items(), v.mismatch(KindArray.String())
	}
	return v.Items(), nil
}

// Map is like Fields, but any other value than a map is [ErrTypeMismatch].
func (v Value) Map() (iter.Seq2[[]byte, Value], error) {
	if v.Kind() != KindMap {
		return v.Fields(), v.mismatch(KindMap.String())
	}
	return v.Fields(), nil
}

// Items ranges over an array. Other values have no items, so use [Value.Array] where one is expected.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		n := v.node()
		if n == nil || n.Kind() != tape.Array {
			return
		}
		count := n.Count()
		next := v.index + 1
		// The loop's body may decode another message into the view.
		for place := 0; place < count && v.view.generation == v.generation; place++ {
			item := v.at(next)
			next += v.view.tape.Nodes[next].Extent()
			if !yield(place, item) {
				return
			}
		}
	}
}

// Fields ranges over a map's keys and values, in the order of the text. Other values have no fields.
func (v Value) Fields() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		n := v.node()
		if n == nil || n.Kind() != tape.Map {
			return
		}
		end := v.index + n.Extent()
		for next := v.index + 1; next < end && v.view.generation == v.generation; {
			key := v.view.tape.Text(&v.view.tape.Nodes[next])
			value := v.at(next + 1)
			next += 1 + v.view.tape.Nodes[next+1].Extent()
			if !yield(key, value) {
				return
			}
		}
	}
}

// Interface returns a copy as nil, bool, [Number], string, [Reference], []any or map[string]any.
// A missing value gives nil.
func (v Value) Interface() any {
	switch v.Kind() {
	case KindBool:
		return v.node().Kind() == tape.True
	case KindNumber:
		return Number(v.Bytes())
	case KindText:
		return string(v.Bytes())
	case KindReference:
		return Reference(v.Bytes())
	case KindArray:
		items := make([]any, v.Len())
		for place, item := range v.Items() {
			items[place] = item.Interface()
		}
		return items
	case KindMap:
		fields := make(map[string]any, v.Len())
		for key, value := range v.Fields() {
			fields[string(key)] = value.Interface()
		}
		return fields
	}
	return nil
}

// MarshalJSON returns the value as minified JSON. A reference becomes a string.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.Kind() == KindMissing {
		return nil, v.mismatch("a value")
	}
	return v.appendJSON(nil), nil
}

func (v Value) appendJSON(out []byte) []byte {
	switch v.Kind() {
	case KindBool:
		return strconv.AppendBool(out, v.node().Kind() == tape.True)
	case KindNumber:
		return append(out, v.Bytes()...)
	case KindText, KindReference:
		return spell.Quoted(out, borrowString(v.Bytes()))
	case KindArray:
		out = append(out, '[')
		for place, item := range v.Items() {
			if place > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case KindMap:
		out = append(out, '{')
		start := len(out)
		for key, value := range v.Fields() {
			if len(out) > start {
				out = append(out, ',')
			}
			out = append(spell.Quoted(out, borrowString(key)), ':')
			out = value.appendJSON(out)
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}
