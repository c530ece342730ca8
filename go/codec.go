package accp

// #include "bridge.h"
import "C"

import (
	"runtime"
	"strings"
	"sync"
	"unsafe"
)

// A Form is a way to write a message. Both forms are read alike.
type Form uint8

const (
	// Canonical is for the wire: one line, and one spelling for each message.
	Canonical Form = C.ACCP_FORM_CANONICAL
	// Compact is for a model's prompt: it adds tables and real line breaks.
	Compact Form = C.ACCP_FORM_COMPACT
)

// Options set up a [Codec]. A field that is zero takes its default.
type Options struct {
	// Form is the form that is written.
	Form Form
	// Registry holds schemas beyond the built-in ones.
	Registry *Registry
	// MaxDepth is how many containers may nest: at most 128, the default.
	MaxDepth uint
	// MaxFields is how many fields a payload may hold: at most 1,024, the default.
	MaxFields uint
	// MaxSize is the size of one message: 64 MiB by default, and below 2 GiB.
	MaxSize uint
	// MaxExpandedSize is the bytes of JSON that one message may expand to: 256 MiB by default.
	MaxExpandedSize uint
	// ReadsJSONReferences makes FromJSON take a string such as "$warm.x" for a reference. Not for untrusted text.
	ReadsJSONReferences bool
	// RefusesUnknownFields makes Unmarshal refuse a key for which a struct has no field.
	RefusesUnknownFields bool
}

// A Codec reads and writes with a set of [Options]. It never changes, so goroutines may share it.
// The package's functions use a nil *Codec, which has the defaults.
type Codec struct {
	options       Options
	schemas       *schemaSet
	native        *C.accp_codec
	knownDefaults sync.Map // schema code to map[string]any
	bindings      sync.Map // a generated type's *Schema to its binding
}

// NewCodec returns a codec with these options. If one is out of range, every call says so.
func NewCodec(options Options) *Codec {
	return newCodec(options, options.Registry.snapshot())
}

func newCodec(options Options, schemas *schemaSet) *Codec {
	codec := &Codec{options: options, schemas: schemas, native: allocate[C.accp_codec]()}
	*codec.native = C.accp_codec{
		struct_size:           C.sizeof_accp_codec,
		registry:              codec.schemas.pointer(),
		max_depth:             C.size_t(options.MaxDepth),
		max_fields:            C.size_t(options.MaxFields),
		max_size:              C.size_t(options.MaxSize),
		max_expanded_size:     C.size_t(options.MaxExpandedSize),
		reads_json_references: C.bool(options.ReadsJSONReferences),
	}
	runtime.AddCleanup(codec, free, unsafe.Pointer(codec.native))
	return codec
}

func free(memory unsafe.Pointer) {
	C.free(memory)
}

var (
	defaultCodec *Codec
	// canonicalCodec holds what the nil codec remembers.
	canonicalCodec = new(Codec)
	compactCodec   = &Codec{options: Options{Form: Compact}}
)

func (c *Codec) pointer() *C.accp_codec {
	if c == nil {
		return nil
	}
	return c.native
}

func (c *Codec) address() C.uintptr_t {
	return C.uintptr_t(uintptr(unsafe.Pointer(c.pointer())))
}

func (c *Codec) form() C.accp_form {
	if c == nil {
		return C.ACCP_FORM_CANONICAL
	}
	return C.accp_form(c.options.Form)
}

func (c *Codec) schemaSet() *schemaSet {
	if c == nil {
		return nil
	}
	return c.schemas
}

// writesQuickly leaves the compact form, and limits other than the defaults, to the library.
func (c *Codec) writesQuickly() bool {
	return c == nil || c.options.Form == Canonical && !c.setsLimit()
}

func (c *Codec) setsLimit() bool {
	return c != nil && c.options.MaxDepth|c.options.MaxFields|c.options.MaxSize|c.options.MaxExpandedSize != 0
}

// defaults returns what a reader fills in where a frame with this schema lacks a key.
func (c *Codec) defaults(schemaCode string) map[string]any {
	if c == nil {
		c = compactCodec
	}
	if known, ok := c.knownDefaults.Load(schemaCode); ok {
		return known.(map[string]any)
	}
	// An empty payload reads as its defaults, whatever limits the codec sets. If the schema is unknown,
	// writing the frame will say so.
	var defaults map[string]any
	if newCodec(Options{}, c.schemas).Unmarshal([]byte("@a>req:a{schema:"+schemaCode+"}"), &defaults) == nil {
		c.knownDefaults.Store(strings.Clone(schemaCode), defaults)
	}
	return defaults
}

func (c *Codec) hasDefault(schemaCode, key string) bool {
	_, exists := c.defaults(schemaCode)[key]
	return exists
}

func (c *Codec) refusesUnknownFields() bool {
	return c != nil && c.options.RefusesUnknownFields
}
