package accp

import (
	"reflect"
	"unsafe"
)

// isQuotable reports whether the tag option "string" applies to the type.
func isQuotable(typ reflect.Type) bool {
	return scalarWriters[typ.Kind()] != nil && (typ == numberType || specialWriter(typ) == nil)
}

// fieldPlan returns the plan of a field's type or, with the option "string", one that keeps its JSON in text.
// That JSON goes through the library, since encoding/json would replace invalid UTF-8 in it.
func (p planner) fieldPlan(f field) *plan {
	plain := p.plan(f.typ)
	if !f.isQuoted {
		return plain
	}
	write := func(w *writer, source unsafe.Pointer) error {
		text, err := Marshal(reflect.NewAt(f.typ, source).Interface())
		if err == nil {
			text, err = ToJSON(text)
		}
		switch {
		case err != nil:
			return err
		case string(text) == "null":
			return w.dynamic(nil)
		}
		w.script = w.script.text(stepText, borrowString(text))
		return nil
	}
	read := func(v Value, target unsafe.Pointer) error {
		if v.Kind() == KindNull {
			return plain.read(v, target)
		}
		text, err := v.bytesOf(KindText)
		if err != nil {
			return err
		}
		if text, err = ValueFromJSON(text); err == nil {
			err = Unmarshal(text, reflect.NewAt(f.typ, target).Interface())
		}
		if err != nil {
			return v.errorf("expected a quoted %s, found %.48q", f.typ, v.Bytes())
		}
		return nil
	}
	return &plan{typ: f.typ, write: write, read: read}
}
