package accp

// FromJSON turns a message in JSON, an object with agent_id, intent, operation and payload, into a canonical frame.
func FromJSON(json []byte) ([]byte, error) {
	return defaultCodec.FromJSON(json)
}

// ValueFromJSON turns any JSON text, such as a tool's result, into a canonical lone value.
func ValueFromJSON(json []byte) ([]byte, error) {
	return defaultCodec.ValueFromJSON(json)
}

// ToJSON turns a frame or a lone value into minified JSON. A reference becomes a string.
func ToJSON(data []byte) ([]byte, error) {
	return defaultCodec.ToJSON(data)
}

// FromJSON is like the package's [FromJSON], with the codec's options.
func (c *Codec) FromJSON(json []byte) ([]byte, error) {
	return c.fromJSON(shapeFrame, json)
}

// ValueFromJSON is like the package's [ValueFromJSON], with the codec's options.
func (c *Codec) ValueFromJSON(json []byte) ([]byte, error) {
	return c.fromJSON(shapeValue, json)
}

// ToJSON is like the package's [ToJSON], with the codec's options.
func (c *Codec) ToJSON(data []byte) ([]byte, error) {
	w := takeWriter()
	defer w.release()
	return w.keep(w.workspace.appendToJSON(w.out[:0], c, shapeOf(data), data))
}

func (c *Codec) fromJSON(shape shape, json []byte) ([]byte, error) {
	w := takeWriter()
	defer w.release()
	return w.keep(w.workspace.appendFromJSON(w.out[:0], c, shape, json))
}
