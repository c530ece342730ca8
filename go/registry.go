package accp

// #include "bridge.h"
import "C"

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Schema gives a payload's fields short forms and defaults.
type Schema struct {
	// Code is an upper-case letter, then up to seven more or digits.
	Code   string
	Fields []Field
}

// A Field is one key of a [Schema].
type Field struct {
	// Name is the full key.
	Name string
	// Abbrev is its short form. It is optional.
	Abbrev string
	// Default is the value that is left out on the wire. Nil means none; for null, give json.RawMessage("null").
	Default any
}

// A Registry holds the built-in schemas and your own. The zero Registry holds the built-in ones.
// A [Codec] keeps the schemas that its registry held when the codec was made.
type Registry struct {
	adding  sync.Mutex
	current atomic.Pointer[schemaSet]
}

// Add checks a schema and copies it in. Adding the same one again changes nothing, and neither does a failure.
func (r *Registry) Add(schema Schema) error {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	fields := make([]C.accp_field, len(schema.Fields))
	for index, field := range schema.Fields {
		fields[index].name = pinString(&pinner, field.Name)
		fields[index].abbreviation = pinString(&pinner, field.Abbrev)
		if field.Default != nil {
			text, err := nestedText(field.Default)
			if err != nil {
				return errorf(codeOf(err, ErrTypeMismatch), "the default of %q: %s", field.Name, wordsOf(err))
			}
			fields[index].default_value = pinString(&pinner, text)
		}
	}
	return r.extend(func(native *C.accp_registry, failure *C.accp_error) C.accp_status {
		code := lendString(schema.Code)
		return C.accp_registry_add(native, code, unsafe.SliceData(fields), C.size_t(len(fields)), failure)
	})
}

// nestedText spells a value as it stands in a frame. Alone, a string that starts with @ would be quoted.
func nestedText(value any) (string, error) {
	text, err := new(writer).appendByLibrary(nil, nil, []any{value})
	if err != nil {
		return "", err
	}
	return string(text[1 : len(text)-1]), nil
}

// AddTOML adds all the schemas in the text of a schema file, or none. Errors call the text name.
func (r *Registry) AddTOML(name string, toml []byte) error {
	return r.extend(func(native *C.accp_registry, failure *C.accp_error) C.accp_status {
		return C.accp_registry_add_toml(native, lendString(name), lendBytes(toml), failure)
	})
}

// AddPath is like AddTOML, for a file, or for each .toml file directly in a folder.
func (r *Registry) AddPath(path string) error {
	return r.extend(func(native *C.accp_registry, failure *C.accp_error) C.accp_status {
		return C.accp_registry_add_path(native, lendString(path), failure)
	})
}

// Version returns the version of the built-in tables, which peers exchange in their handshake.
func (r *Registry) Version() int {
	return int(C.accp_registry_version())
}

// Hash returns six hex digits, which change with anything that changes a frame's meaning.
func (r *Registry) Hash() string {
	hash, _ := r.snapshot().hash("")
	return hash
}

// SchemaHash is like Hash, for one schema. It reports whether the code is known.
func (r *Registry) SchemaHash(code string) (hash string, isKnown bool) {
	if code == "" {
		return "", false
	}
	return r.snapshot().hash(code)
}

// Codes returns the codes of the schemas, the built-in ones first.
func (r *Registry) Codes() []string {
	return r.snapshot().codes()
}

func (r *Registry) snapshot() *schemaSet {
	if r == nil {
		return nil
	}
	return r.current.Load()
}

// extend adds to a copy, since codecs may be reading the current set.
func (r *Registry) extend(add func(*C.accp_registry, *C.accp_error) C.accp_status) error {
	r.adding.Lock()
	defer r.adding.Unlock()
	old := r.current.Load()
	defer runtime.KeepAlive(old)
	for size := C.size_t(1024); ; {
		set := &schemaSet{allocate[C.accp_registry]()}
		storage := C.malloc(size)
		runtime.AddCleanup(set, free, unsafe.Pointer(set.native))
		runtime.AddCleanup(set, free, storage)
		var failure C.accp_error
		buffer := C.accp_buffer{data: (*C.char)(storage), size: size}
		status := C.accp_registry_init(set.native, buffer, old.pointer(), &failure)
		if status == C.ACCP_OK {
			status = add(set.native, &failure)
		}
		runtime.KeepAlive(set)
		switch {
		case status == C.ACCP_OK:
			r.current.Store(set)
			return nil
		case status != C.ACCP_OUTPUT_TOO_SMALL || failure.needed <= size:
			return newError(&failure)
		}
		size = failure.needed
	}
}

// A schemaSet is a registry at one time. Nil holds the built-in schemas.
type schemaSet struct {
	native *C.accp_registry
}

func (s *schemaSet) pointer() *C.accp_registry {
	if s == nil {
		return nil
	}
	return s.native
}

func (s *schemaSet) hash(code string) (hash string, isKnown bool) {
	defer runtime.KeepAlive(s)
	var found C.accp_hash
	if C.accp_registry_hash(s.pointer(), lendString(code), &found, nil) != C.ACCP_OK {
		return "", false
	}
	return C.GoString(&found.digits[0]), true
}

func (s *schemaSet) codes() (codes []string) {
	defer runtime.KeepAlive(s)
	for {
		code := copyString(C.accp_registry_code(s.pointer(), C.size_t(len(codes))))
		if code == "" {
			return codes
		}
		codes = append(codes, code)
	}
}
