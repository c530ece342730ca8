package accp

// The parts of a script that are made from this package's own types, and the errors that come back from one.

import (
	"slices"

	"accp/internal/script"
	"accp/internal/tape"
)

func (w *writer) header(message *Message, showsTimeToLive bool) error {
	intent := slices.Index(intents, message.Intent)
	if intent < 0 {
		return errorf(ErrInvalidIntent, "unknown intent: %.32q", message.Intent)
	}
	w.script = w.script.Route(byte(intent), message.AgentID, message.Operation, message.SchemaCode)
	if envelope := &message.Envelope; !envelope.isZero() {
		w.script = w.script.Envelope(&script.Stamp{
			Sequence:        envelope.Sequence,
			Timestamp:       envelope.Timestamp,
			TimeToLive:      envelope.TimeToLive,
			ShowsTimeToLive: showsTimeToLive,
			MsgID:           envelope.MsgID,
			CorrelationID:   envelope.CorrelationID,
			CausationID:     envelope.CausationID,
			SessionID:       envelope.SessionID,
		})
	}
	return nil
}

// appendValue copies a decoded value, which is not missing.
func appendValue(s script.Script, v Value) script.Script {
	switch v.Kind() {
	case KindBool:
		return s.Bool(v.node().Kind() == tape.True)
	case KindNumber:
		return s.Text(script.Number, borrowString(v.Bytes()))
	case KindText:
		return s.Text(script.Text, borrowString(v.Bytes()))
	case KindReference:
		return s.Text(script.Reference, borrowString(v.Bytes()))
	case KindArray:
		s = s.Step(script.Array)
		for _, item := range v.Items() {
			s = appendValue(s, item)
		}
		return s.Step(script.End)
	case KindMap:
		return appendFields(s.Step(script.Map), v).Step(script.End)
	}
	return s.Step(script.Null)
}

// appendFields copies a decoded map's keys and values into the map that is open.
func appendFields(s script.Script, v Value) script.Script {
	for key, value := range v.Fields() {
		s = s.Text(script.Key, borrowString(key))
		s = appendValue(s, value)
	}
	return s
}

// explain gives the library's refusal of the script the path of the value at fault, where one value is.
func (w *writer) explain(err error) error {
	refusal, ok := err.(*Error)
	if !ok {
		return err
	}
	refusal.Offset = -1
	for _, place := range slices.Backward(w.script.Fault()) {
		if place.IsInMap {
			err = inField(err, place.Key)
		} else {
			err = inItem(err, place.Index)
		}
	}
	return err
}
