package accp_test

import (
	"bytes"
	"testing"

	"accp"
	"accp/internal/fleet"
)

// An orderTaker is one end of a link. It keeps what it sends, and the last frame that it was given.
type orderTaker struct {
	*accp.Adapter
	sent bytes.Buffer
	last *accp.View
}

func (o *orderTaker) OnMessageOut(frame []byte) error    { return errorOf(o.sent.Write(frame)) }
func (o *orderTaker) OnToolCall(*accp.Call) (any, error) { return nil, accp.ErrToolNotFound }
func (o *orderTaker) OnMessageIn(message *accp.Incoming) error {
	o.last = message.Frame
	return nil
}

func TestAnAdapterUsesThePeersVersionOfAGeneratedType(t *testing.T) {
	var all, first accp.Registry
	succeeds(t, fleet.Register(&all))
	succeeds(t, first.AddPath("internal/fleet/schemas/old.toml"))
	hash, _ := all.SchemaHash(fleet.OrderCode)
	equal(t, hash, fleet.OrderHash)
	hash, _ = first.SchemaHash(fleet.OrderCode)
	equal(t, hash, fleet.OrderV1Hash)

	gateway, device := new(orderTaker), new(orderTaker)
	for end, registry := range map[*orderTaker]*accp.Registry{gateway: &all, device: &first} {
		options := accp.AdapterOptions{Codec: accp.NewCodec(accp.Options{Registry: registry})}
		end.Adapter = must(accp.NewAdapter(registry.Hash(), end, options))
		defer end.Close()
		succeeds(t, end.OnSessionStart())
	}
	settle := func() {
		for gateway.sent.Len()+device.sent.Len() > 0 {
			must(gateway.sent.WriteTo(device))
			must(device.sent.WriteTo(gateway))
		}
	}
	settle()

	// 2 is the default of the newer version only, and 1 of the older.
	must(gateway.Send(&accp.Message{Intent: accp.IntentReq, Operation: "order", Payload: fleet.NewOrder()}))
	contains(t, gateway.sent.String(), "|s:2|")
	must(device.Send(&accp.Message{Intent: accp.IntentReq, Operation: "order", Payload: fleet.NewOrderV1()}))
	settle()
	var old fleet.OrderV1
	succeeds(t, device.last.Unmarshal(&old))
	equal(t, old.Speed, 2)
	var order fleet.Order
	succeeds(t, gateway.last.Unmarshal(&order))
	equal(t, order, fleet.Order{Speed: 1, Command: fleet.Command{Kind: fleet.CommandStop}})
}
