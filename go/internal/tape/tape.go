// Package tape reads the nodes into which libaccp decodes a message, with no call through cgo.
// It holds all that Go knows of their layout. A [Tape] is made from what one decode has filled in.
package tape

// Version is the layout of nodes and scripts that this module was written for.
const Version = 1

// A Node is one slot of the tape. Values stand in the order of the text, a map's as key and value by turns.
type Node struct {
	// From the lowest bit: three for the kind, and two for the source of the text.
	tag uint32
	// Text: its offset in its source. Container: how many nodes it spans, its own included.
	start uint32
	// Text: its length. Container: how many items it holds.
	length uint32
	link   uint32
}

// The kinds of node.
const (
	Null = iota
	False
	True
	Number
	Text
	Reference
	Array
	Map
)

const (
	kindMask    = 0b111
	sourceShift = 3
	sourceMask  = 0b11
	sourceInput = 0
	keyFlag     = 1 << 6
)

// Where the parts of a frame stand. The envelope's members, if there are any, follow the payload.
const (
	AgentNode = iota // its link is the intent's number
	OperationNode
	SchemaNode
	PayloadNode
)

// The members of an envelope, in the order of their nodes.
const (
	MsgID = iota
	Sequence
	Timestamp
	CorrelationID
	CausationID
	SessionID
	TimeToLive
)

// Kind returns one of the kinds of node.
func (n *Node) Kind() uint32 {
	return n.tag & kindMask
}

// IsKey reports whether the node is a map's key, and so stands straight before its value.
func (n *Node) IsKey() bool {
	return n.tag&keyFlag != 0
}

func (n *Node) source() uint32 {
	return (n.tag >> sourceShift) & sourceMask
}

// Offset returns where the node's text stands in the input, or -1.
func (n *Node) Offset() int {
	if n.Kind() >= Array || n.source() != sourceInput {
		return -1
	}
	return int(n.start)
}

// Count returns how many items a container holds.
func (n *Node) Count() int {
	return int(n.length)
}

// Extent returns how many nodes the value spans, its own included.
func (n *Node) Extent() uint32 {
	if n.Kind() >= Array {
		return n.start
	}
	return 1
}

// A Tape is a decoded message.
type Tape struct {
	Nodes []Node
	// Texts are what nodes point into: the input, the scratch, the built-in names and the schema.
	Texts [4][]byte
}

// Text returns a number's spelling, a text or a reference, without copying it.
func (t *Tape) Text(n *Node) []byte {
	end := n.start + n.length
	return t.Texts[n.source()][n.start:end:end]
}

// OptionalText returns nil unless the node is a text.
func (t *Tape) OptionalText(n *Node) []byte {
	if n.Kind() != Text {
		return nil
	}
	return t.Text(n)
}

// Intent returns the number of a frame's intent.
func (t *Tape) Intent() uint32 {
	return t.Nodes[AgentNode].link
}

// Envelope returns a node for each member of a frame's envelope, or none if it has no envelope.
func (t *Tape) Envelope() []Node {
	return t.Nodes[PayloadNode+t.Nodes[PayloadNode].Extent():]
}

// EnvelopeNumber returns a member of the envelope, or 0 if it is absent. Unlike the payload's numbers it is
// no text: its low half is in start, and its high half in length.
func (n *Node) EnvelopeNumber() uint64 {
	if n.Kind() != Number {
		return 0
	}
	return uint64(n.length)<<32 | uint64(n.start)
}
