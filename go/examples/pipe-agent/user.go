package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"

	"accp"
)

type user struct {
	link io.Writer
	// replies are by correlation id.
	replies map[string]string
}

func (u *user) OnMessageOut(frame []byte) error {
	_, err := u.link.Write(frame)
	return err
}

func (u *user) OnMessageIn(message *accp.Incoming) (err error) {
	var reply string
	switch frame := message.Frame; string(frame.SchemaCode()) {
	case "ST":
		reply = message.Stream
	case "CH":
		reply, err = frame.Root().Get("content").Text()
	case "TC":
		reply = fmt.Sprint(frame.Root().Get("result").Interface())
	case "ER":
		var failure accp.Failure
		// A duplicate means that the link repeated a request, whose first copy has its reply.
		if err = frame.Unmarshal(&failure); errors.Is(failure, accp.ErrDuplicate) {
			return nil
		}
		reply = failure.ErrorCode.Error()
	default:
		reply = string(frame.Intent())
	}
	u.replies[message.Frame.Envelope().CorrelationID] = reply
	return err
}

func (u *user) OnToolCall(*accp.Call) (any, error) {
	return nil, accp.ErrToolNotFound
}

type request struct{ label, id string }

func sendRequests(adapter *accp.Adapter, hasIncidents bool) (sent []request, err error) {
	send := func(label string, message accp.Routed) {
		id, failed := adapter.Send(message)
		sent = append(sent, request{label, id})
		err = errors.Join(err, failed)
	}
	send("ping", &accp.Message{Intent: accp.IntentPing, Operation: "health"})
	send("chat", accp.Chat{Role: "user", Content: "Hello, agent"})
	send("tool", accp.ToolCall{ToolName: "divide", Arguments: division{84, 2}})
	send("failing tool", accp.ToolCall{ToolName: "divide", Arguments: division{1, 0}})
	send("unknown tool", accp.ToolCall{ToolName: "fly"})
	if hasIncidents {
		send("incident", &accp.Message{Intent: accp.IntentReq, Operation: "incident", SchemaCode: "IR"})
	}
	id, failed := adapter.SendStream("story", "Once upon a time, in a café far away", 8)
	return append(sent, request{"stream", id}), errors.Join(err, failed)
}

func ask(command *exec.Cmd, options accp.AdapterOptions, hasIncidents bool) error {
	command.Stderr = os.Stderr
	output, outputErr := command.StdinPipe()
	input, inputErr := command.StdoutPipe()
	if err := errors.Join(outputErr, inputErr, command.Start()); err != nil {
		return err
	}
	err := converse(input, output, options, hasIncidents)
	output.Close()
	_, drainErr := io.Copy(io.Discard, input)
	return errors.Join(err, drainErr, command.Wait())
}

func converse(input io.Reader, output io.Writer, options accp.AdapterOptions, hasIncidents bool) error {
	harness := &user{output, map[string]string{}}
	adapter, err := accp.NewAdapter("user", harness, options)
	if err != nil {
		return err
	}
	defer adapter.Close()
	if err := adapter.OnSessionStart(); err != nil {
		return err
	}
	requests, err := sendRequests(adapter, hasIncidents)
	if err != nil {
		return err
	}
	piece := make([]byte, 4096)
	for _, request := range requests {
		for harness.replies[request.id] == "" {
			count, err := input.Read(piece)
			if err = errors.Join(adapter.Receive(piece[:count]), err); err != nil {
				return fmt.Errorf("no reply to the %s: %w", request.label, err)
			}
		}
		fmt.Printf("%s: %s\n", request.label, harness.replies[request.id])
	}
	return adapter.OnSessionEnd()
}
