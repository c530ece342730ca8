// Chat is a chat loop with parallel tool calls, whose session survives a restart.
//
//	chat STORE
//
// Each line of standard input is a user's turn. All that the loop knows is in the session, so after a
// crash it goes on where it was, and runs the tool calls that have no result yet.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"accp"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: chat STORE")
	}
	if err := chat(os.Args[1], os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func chat(store string, input io.Reader, output io.Writer) (err error) {
	session, err := accp.OpenSession(store, accp.SessionOptions{Tokenizer: accp.TokenizerGPT})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()

	counts, err := session.Counts()
	if err == nil && counts.Messages == 0 {
		err = record(session, "", accp.Chat{Role: "system", Content: "You report the weather.\n" + accp.Primer()})
	}
	if err == nil {
		err = finishTurn(session, output)
	}
	lines := bufio.NewScanner(input)
	for err == nil && lines.Scan() {
		if line := strings.TrimSpace(lines.Text()); line != "" {
			if err = record(session, "", accp.Chat{Role: "user", Content: line}); err == nil {
				err = finishTurn(session, output)
			}
		}
	}
	return errors.Join(err, lines.Err())
}

// record adds a message. The provider's id of a tool call is the correlation id of the call and of its result.
func record(session *accp.Session, callID string, payload accp.Routed) error {
	message := accp.NewMessage("chat", payload)
	message.Envelope.CorrelationID = callID
	_, err := session.Encode(message)
	return err
}

// finishTurn runs tools and the model until it is the user's turn.
func finishTurn(session *accp.Session, output io.Writer) error {
	for {
		entries, err := session.ContextMessages()
		if err != nil {
			return err
		}
		last := entries[len(entries)-1]
		if calls := unanswered(entries); len(calls) > 0 {
			err = runTools(session, calls)
		} else if last.Kind == accp.EntryToolResult || last.Kind == accp.EntryMessage && last.Role == "user" {
			err = recordReply(session, complete(chatMessages(entries)), output)
		} else {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func recordReply(session *accp.Session, reply chatMessage, output io.Writer) error {
	if len(reply.ToolCalls) == 0 {
		fmt.Fprintln(output, reply.Content)
		return record(session, "", accp.Chat{Content: reply.Content})
	}
	for _, call := range reply.ToolCalls {
		// A model's arguments are not always JSON. Those that are not are kept as text.
		var arguments any = json.RawMessage(call.Arguments)
		if _, err := accp.ValueFromJSON([]byte(call.Arguments)); err != nil {
			arguments = call.Arguments
		}
		if err := record(session, call.ID, accp.ToolCall{ToolName: call.Name, Arguments: arguments}); err != nil {
			return err
		}
	}
	return nil
}

// chatMessages puts the calls that the model made together into one message, as chat APIs have them.
func chatMessages(entries []accp.ContextMessage) (messages []chatMessage) {
	for index, entry := range entries {
		if entry.Kind != accp.EntryToolCall {
			messages = append(messages, chatMessage{Role: entry.Role, Content: entry.Content, ToolCallID: entry.CallID})
			continue
		}
		if index == 0 || entries[index-1].Kind != accp.EntryToolCall {
			messages = append(messages, chatMessage{Role: entry.Role})
		}
		calls := &messages[len(messages)-1].ToolCalls
		*calls = append(*calls, toolCall{entry.CallID, entry.ToolName, entry.Content})
	}
	return messages
}

func unanswered(entries []accp.ContextMessage) (calls []toolCall) {
	for _, entry := range entries {
		switch entry.Kind {
		case accp.EntryToolCall:
			calls = append(calls, toolCall{entry.CallID, entry.ToolName, entry.Content})
		case accp.EntryToolResult:
			calls = slices.DeleteFunc(calls, func(call toolCall) bool { return call.ID == entry.CallID })
		}
	}
	return calls
}

// runTools runs the calls at the same time, and records their results in the order of the calls.
func runTools(session *accp.Session, calls []toolCall) (err error) {
	results := make([]chan accp.ToolResult, len(calls))
	for index, call := range calls {
		results[index] = make(chan accp.ToolResult, 1)
		go func() { results[index] <- runTool(session, call) }()
	}
	for index, call := range calls {
		err = errors.Join(err, record(session, call.ID, <-results[index]))
	}
	return err
}

func runTool(session *accp.Session, call toolCall) accp.ToolResult {
	var text string
	var err error
	switch call.Name {
	case "weather":
		text, err = weather(call.Arguments)
	case accp.RecallToolName:
		var page accp.Recalled
		page, err = session.Recall([]byte(call.Arguments), 4096)
		text = page.Text
	default:
		return accp.ToolResult{ToolName: call.Name, ErrorCode: accp.ErrToolNotFound}
	}
	if err != nil {
		return accp.ToolResult{ToolName: call.Name, Result: err.Error(), ErrorCode: accp.ErrToolExecFailed}
	}
	return accp.ToolResult{ToolName: call.Name, Result: text}
}
