package accp

import (
	"reflect"
	"unsafe"

	"accp/internal/script"
)

// isQuotable reports whether the tag option "string" applies to the type, or to what it points to.
func isQuotable(typ reflect.Type) bool {
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	return scalarWriters[typ.Kind()] != nil && (typ == numberType || specialWriter(typ) == nil)
}

// fieldPlan returns the plan of a field's type or, with the option "string", one that keeps its JSON in text.
// That JSON goes through the library, since encoding/json would replace invalid UTF-8 in it.
func (p planner) fieldPlan(f field) *plan {
	plain := p.plan(f.Type)
	if !f.isQuoted {
		return plain
	}
	write := func(w *writer, source unsafe.Pointer) error {
		text, err := Marshal(reflect.NewAt(f.Type, source).Interface())
		if err == nil {
			text, err = ToJSON(text)
		}
		switch {
		case err != nil:
			return err
		case string(text) == "null":
			return w.dynamic(nil)
		}
		w.script = w.script.Text(script.Text, borrowString(text))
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
			err = Unmarshal(text, reflect.NewAt(f.Type, target).Interface())
		}
		if err != nil {
			return v.errorf("expected a quoted %s, found %.48q", f.Type, v.Bytes())
		}
		return nil
	}
	return &plan{typ: f.Type, write: write, read: read}
}
