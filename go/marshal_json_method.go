package accp

// A payload's MarshalJSON method knows nothing of the frame's schema. Where it leaves out a false or a 0, as omitempty
// does, the reader would fill in the schema's default. So such fields are put back into its JSON.

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"accp/internal/script"
	"accp/internal/typeinfo"
)

// keepingZeros wraps write, which adds the JSON of a struct's method to the script.
func keepingZeros(typ reflect.Type, write writeFunc) writeFunc {
	fields := withOwnRules(typeinfo.JSONFields(typ))
	return func(w *writer, source unsafe.Pointer) error {
		isPayload := w.isAtSchemaPayload()
		if err := write(w, source); err != nil || !isPayload {
			return err
		}
		object := w.script[w.payloadStart+script.TextHeadSize:]
		zeros, err := zerosFor(w.codec.defaults(w.schemaCode), fields, source)
		if err != nil {
			return methodFailed(typ, err)
		}
		if whole := withMissing(object, zeros); whole != nil {
			w.script = w.script[:w.payloadStart].Text(script.JSON, borrowString(whole))
		}
		return nil
	}
}

// zerosFor returns the JSON of each field that is empty but not nil, under the key of the default that it would become.
func zerosFor(defaults map[string]any, fields []field, source unsafe.Pointer) (map[string]json.RawMessage, error) {
	zeros := map[string]json.RawMessage{}
	for key, byDefault := range defaults {
		f := fieldFor(fields, key)
		if f == nil {
			continue
		}
		address := f.Find(source)
		if address == nil || !f.IsEmpty(address) || f.meansDefault(address) {
			continue
		}
		text, err := json.Marshal(reflect.NewAt(f.Type, address).Interface())
		if err == nil && f.isQuoted {
			text, err = json.Marshal(string(text))
		}
		if err != nil {
			return nil, err
		}
		// With no tag to omit it, the method has copied the field into a struct of its own, perhaps as another type.
		if f.Omission() != nil || isOfKind(text, byDefault) {
			zeros[key] = text
		}
	}
	return zeros, nil
}

// fieldFor finds the field that encoding/json would read the key into.
func fieldFor(fields []field, key string) *field {
	index := slices.IndexFunc(fields, func(f field) bool { return f.Name == key })
	if index < 0 {
		index = slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.Name, key) })
	}
	if index < 0 {
		return nil
	}
	return &fields[index]
}

// isOfKind reports whether the JSON could stand where the schema has this default.
func isOfKind(text []byte, byDefault any) bool {
	switch byDefault.(type) {
	case bool:
		return text[0] == 't' || text[0] == 'f'
	case Number:
		return text[0] == '-' || text[0] >= '0' && text[0] <= '9'
	case string:
		return text[0] == '"'
	case []any:
		return text[0] == '['
	case map[string]any:
		return text[0] == '{'
	}
	return true
}

// withMissing adds the zeros that the object lacks. It returns nil if there are none, or if the text is no object,
// which the library then reports. The object's own bytes are copied, since encoding/json would repair them.
func withMissing(object []byte, zeros map[string]json.RawMessage) []byte {
	var written map[string]json.RawMessage
	if len(zeros) == 0 || json.Unmarshal(object, &written) != nil || written == nil {
		return nil
	}
	for key := range written {
		delete(zeros, key)
	}
	missing, err := json.Marshal(zeros)
	switch {
	case len(zeros) == 0 || err != nil:
		return nil
	case len(written) == 0:
		return missing
	}
	_, members, _ := bytes.Cut(object, []byte("{"))
	return slices.Concat(bytes.TrimSuffix(missing, []byte("}")), []byte(","), members)
}
