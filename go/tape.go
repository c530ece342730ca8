package accp

// This file holds all that Go knows of the layout of nodes.

// tapeVersion is the layout of nodes and scripts that this module was written for.
const tapeVersion = 1

// A node is one slot of libaccp's tape. Values stand in the order of the text, a map's as key and value by turns.
type node struct {
	tag uint32
	// Text: its offset in its source. Container: how many nodes it spans, its own included.
	start uint32
	// Text: its length. Container: how many items it holds.
	length uint32
	link   uint32
}

// The kinds of node, in the low bits of the tag. The two bits above them name the source of its text.
const (
	nodeNull = iota
	nodeFalse
	nodeTrue
	nodeNumber
	nodeText
	nodeReference
	nodeArray
	nodeMap

	nodeKindMask    = 7
	nodeSourceShift = 3
	sourceInput     = 0
)

// Where the parts of a frame stand. The envelope's members, if there are any, follow the payload.
const (
	agentNode = iota // its link is the intent's number
	operationNode
	schemaNode
	payloadNode
)

func (n *node) kind() uint32 {
	return n.tag & nodeKindMask
}

func (n *node) source() uint32 {
	return n.tag >> nodeSourceShift & 3
}

// offset returns where the node's text stands in the input, or -1.
func (n *node) offset() int {
	if n.kind() >= nodeArray || n.source() != sourceInput {
		return -1
	}
	return int(n.start)
}

// count is for a container.
func (n *node) count() int {
	return int(n.length)
}

func (n *node) extent() uint32 {
	if n.kind() >= nodeArray {
		return n.start
	}
	return 1
}

// A tape is a decoded message: its nodes, and the text of each source.
type tape struct {
	nodes []node
	texts [4][]byte
}

func (t *tape) text(n *node) []byte {
	end := n.start + n.length
	return t.texts[n.source()][n.start:end:end]
}

func (t *tape) optionalText(n *node) []byte {
	if n.kind() != nodeText {
		return nil
	}
	return t.text(n)
}

func (t *tape) intent() Intent {
	return intents[t.nodes[agentNode].link]
}

// showsTimeToLive tells ttl:0 from an envelope without it.
func (t *tape) showsTimeToLive() bool {
	members := t.envelopeMembers()
	return len(members) > 0 && members[6].kind() == nodeNumber
}

func (t *tape) envelopeMembers() []node {
	return t.nodes[payloadNode+t.nodes[payloadNode].extent():]
}

func (t *tape) envelope() Envelope {
	members := t.envelopeMembers()
	if len(members) == 0 {
		return Envelope{}
	}
	id := func(member int) string { return string(t.optionalText(&members[member])) }
	number := func(member int) uint64 {
		if members[member].kind() != nodeNumber {
			return 0
		}
		return uint64(members[member].length)<<32 | uint64(members[member].start)
	}
	return Envelope{id(0), number(1), number(2), id(3), id(4), id(5), number(6)}
}
