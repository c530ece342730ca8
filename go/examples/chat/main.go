// Chat is a harness for a chat API, with parallel tool calls, that folds each request.
//
//	chat HISTORY
//
// Each line of standard input is a user's turn. The file HISTORY holds the whole conversation as the API has it.
// Folding keeps no state, so after a crash the loop goes on where it was.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"sync"

	"accp"
)

// options must be the same for each request of a conversation.
var options = accp.FoldOptions{Format: accp.FormatChat}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: chat HISTORY")
	}
	if err := chat(os.Args[1], os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func chat(path string, input io.Reader, output io.Writer) error {
	history, err := openHistory(path, message{Role: "system", Content: "You report the weather."})
	if err != nil {
		return err
	}
	if err := finishTurn(history, output); err != nil {
		return err
	}
	lines := bufio.NewScanner(input)
	for lines.Scan() {
		line := strings.TrimSpace(lines.Text())
		if line == "" {
			continue
		}
		if err := history.add(message{Role: "user", Content: line}); err != nil {
			return err
		}
		if err := finishTurn(history, output); err != nil {
			return err
		}
	}
	return lines.Err()
}

// finishTurn runs the model and its tools until it is the user's turn.
func finishTurn(history *history, output io.Writer) error {
	for history.awaitsModel() {
		body, err := json.Marshal(request{Model: "gpt-5", Tools: tools, Messages: history.messages})
		if err != nil {
			return err
		}
		folded, err := accp.Fold(body, options)
		if err != nil {
			return err
		}
		// With a real API, this is where folded.Request is posted, with folded.Headers.
		reply, err := complete(folded.Request)
		if err != nil {
			return err
		}
		// The history stays unfolded. A reply is stored with its results, so no call is ever left without one.
		results := runTools(reply.ToolCalls, body, folded.RecallName)
		if err := history.add(append([]message{reply}, results...)...); err != nil {
			return err
		}
		if len(results) == 0 {
			report := folded.Report
			fmt.Fprintf(output, "%s [sent %d of %d tokens]\n", reply.Content, report.TokensAfter, report.TokensBefore)
		}
	}
	return nil
}

// runTools runs the calls at the same time, and returns their results in the order of the calls.
func runTools(calls []toolCall, unfolded []byte, recallName string) []message {
	results := make([]message, len(calls))
	var running sync.WaitGroup
	for index, call := range calls {
		running.Add(1)
		go func() {
			defer running.Done()
			text, err := runTool(call.Function, unfolded, recallName)
			if err != nil {
				text = "Error: " + err.Error()
			}
			results[index] = message{Role: "tool", ToolCallID: call.ID, Content: text}
		}()
	}
	running.Wait()
	return results
}

func runTool(call function, unfolded []byte, recallName string) (string, error) {
	switch call.Name {
	case "weather":
		return weather(call.Arguments)
	case recallName:
		answer, err := accp.Recall(unfolded, []byte(call.Arguments), options)
		return answer.Text, err
	}
	return "", fmt.Errorf("there is no tool %q", call.Name)
}
