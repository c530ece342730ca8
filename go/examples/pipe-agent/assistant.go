package main

import (
	"errors"
	"io"
	"math"
	"os"
	"strings"

	"accp"
)

type assistant struct{}

func serve(options accp.AdapterOptions) error {
	adapter, err := accp.NewAdapter("assistant", assistant{}, options)
	if err != nil {
		return err
	}
	defer adapter.Close()
	if err := adapter.OnSessionStart(); err != nil {
		return err
	}
	_, err = io.Copy(adapter, os.Stdin)
	return errors.Join(err, adapter.OnSessionEnd())
}

func (assistant) OnMessageOut(frame []byte) error {
	_, err := os.Stdout.Write(frame)
	return err
}

// OnMessageIn streams a stream back in capitals, echoes a chat, and acknowledges any other request.
func (assistant) OnMessageIn(message *accp.Incoming) (err error) {
	switch frame := message.Frame; {
	case message.HasStream:
		_, err = message.ReplyStream(string(frame.Operation()), strings.ToUpper(message.Stream), 16)
	case string(frame.SchemaCode()) == "CH":
		var chat accp.Chat
		if err = frame.Unmarshal(&chat); err == nil {
			_, err = message.Reply(accp.Chat{Content: "You said: " + chat.Content})
		}
	case frame.Intent() == accp.IntentReq:
		_, err = message.Reply(&accp.Message{Intent: accp.IntentAck, Operation: string(frame.Operation())})
	}
	return err
}

type division struct {
	A int64 `json:"a"`
	B int64 `json:"b"`
}

func (assistant) OnToolCall(call *accp.Call) (any, error) {
	if call.ToolName != "divide" {
		return nil, accp.ErrToolNotFound
	}
	var operands division
	if err := call.Arguments.Unmarshal(&operands); err != nil {
		return nil, err
	}
	if operands.B == 0 || operands.A == math.MinInt64 && operands.B == -1 {
		return nil, errors.New("the quotient is not defined")
	}
	return operands.A / operands.B, nil
}
