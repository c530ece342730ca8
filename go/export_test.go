package accp

// MarshalQuickly gives nil where the quick writer declines.
func MarshalQuickly(codec *Codec, v any) []byte {
	return new(writer).quick(nil, codec, v)
}

// MarshalByLibrary leaves out the quick writer.
func MarshalByLibrary(codec *Codec, v any) ([]byte, error) {
	return new(writer).appendByLibrary(nil, codec, v)
}

// ScanQuickly reports whether a generated target was filled without the library.
func ScanQuickly(data []byte, target any) bool {
	plan, payload, message := generatedTarget(target)
	return scanGenerated(data, message, payload, plan.schema.Code)
}
