package accp

import (
	"cmp"
	"encoding/json"
)

// An Intent says what a message is for.
type Intent string

// The protocol's intents.
const (
	IntentReq    Intent = "req"    // asks for an action
	IntentDone   Intent = "done"   // reports success
	IntentFail   Intent = "fail"   // reports failure
	IntentWait   Intent = "wait"   // waits for input
	IntentEsc    Intent = "esc"    // escalates to a higher authority
	IntentComp   Intent = "comp"   // asks for context to be compressed
	IntentSync   Intent = "sync"   // synchronises state or registries
	IntentQry    Intent = "qry"    // asks for data
	IntentAck    Intent = "ack"    // acknowledges a message
	IntentCancel Intent = "cancel" // cancels a request
	IntentStream Intent = "stream" // carries one chunk of a stream
	IntentEnd    Intent = "end"    // ends a session
	IntentPing   Intent = "ping"   // asks whether the peer is alive
	IntentPong   Intent = "pong"   // answers a ping
)

// A Number keeps its spelling, so that no digit is lost. Numbers read into an interface have this type.
type Number = json.Number

// A Reference names session state, such as "$warm.x". A plain string is never taken for one.
type Reference string

// A Message is a whole frame. encoding/json writes it in the protocol's JSON form. Read that form with
// [FromJSON], since encoding/json rounds the payload's numbers.
type Message struct {
	// AgentID is the sender.
	AgentID string `json:"agent_id"`
	// Intent is what the message is for.
	Intent Intent `json:"intent"`
	// Operation is the action that it is about.
	Operation string `json:"operation"`
	// SchemaCode names the schema whose short forms and defaults the payload uses. It is optional.
	SchemaCode string `json:"schema_code,omitempty"`
	// Payload is a struct or a map, and nil stands for an empty one. Unmarshal fills what it points to
	// or, if it is not a pointer, sets it to a map[string]any.
	Payload any `json:"payload"`
	// Envelope is absent if it is zero. A session fills it in.
	Envelope Envelope `json:"envelope,omitzero"`
}

// An Envelope identifies a message and ties it to others.
type Envelope struct {
	// MsgID is the message's id.
	MsgID string `json:"msg_id"`
	// Sequence is its place among the sender's messages.
	Sequence uint64 `json:"sequence"`
	// Timestamp is when it was sent, in Unix seconds. 0 means that the sender has no clock.
	Timestamp uint64 `json:"timestamp"`
	// CorrelationID is shared by a request and its replies.
	CorrelationID string `json:"correlation_id,omitempty"`
	// CausationID is the id of the message that caused this one.
	CausationID string `json:"causation_id,omitempty"`
	// SessionID is the id of the session.
	SessionID string `json:"session_id,omitempty"`
	// TimeToLive is for how many seconds the message holds. 0 means for ever, and is not written.
	TimeToLive uint64 `json:"time_to_live,omitempty"`
}

func (e *Envelope) isZero() bool {
	// An OR is 0 only if all of its parts are. It is quicker than comparing the struct, which is a call.
	ids := len(e.MsgID) | len(e.CorrelationID) | len(e.CausationID) | len(e.SessionID)
	return ids == 0 && e.Sequence|e.Timestamp|e.TimeToLive == 0
}

// Reply returns the ids that tie a reply to the message with this envelope. A session adds the rest.
func (e Envelope) Reply() Envelope {
	return Envelope{CorrelationID: cmp.Or(e.CorrelationID, e.MsgID), CausationID: e.MsgID, SessionID: e.SessionID}
}

// A Route says how a payload travels.
type Route struct {
	Intent     Intent
	Operation  string
	SchemaCode string
}

// Routed is a payload that knows its route, as the profiles do. Unmarshal refuses to fill one from a
// frame with another schema.
type Routed interface {
	Route() Route
}

// NewMessage returns the message that carries payload on its route. Given a *Message it returns a copy,
// which keeps its sender if agentID is empty.
func NewMessage(agentID string, payload Routed) *Message {
	if whole, ok := payload.(*Message); ok {
		message := *cmp.Or(whole, &Message{})
		message.AgentID = cmp.Or(agentID, message.AgentID)
		return &message
	}
	route := payload.Route()
	return &Message{
		AgentID:    agentID,
		Intent:     route.Intent,
		Operation:  route.Operation,
		SchemaCode: route.SchemaCode,
		Payload:    payload,
	}
}

// Route returns the message's route, so that it can be sent wherever a [Routed] payload can.
func (m *Message) Route() Route {
	return Route{m.Intent, m.Operation, m.SchemaCode}
}

// InReplyTo ties m to the request with this envelope, and returns m.
func (m *Message) InReplyTo(request Envelope) *Message {
	reply := request.Reply()
	m.Envelope.CorrelationID = reply.CorrelationID
	m.Envelope.CausationID = reply.CausationID
	m.Envelope.SessionID = cmp.Or(m.Envelope.SessionID, reply.SessionID)
	return m
}
