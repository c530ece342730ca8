package main

import (
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"accp"
)

const question = "What is the weather in Oslo and Lisbon?"

func run(t *testing.T, store, input, want string) {
	t.Helper()
	var output strings.Builder
	if err := chat(store, strings.NewReader(input), &output); err != nil || !strings.HasSuffix(output.String(), want+"\n") {
		t.Fatalf("got %q and %v, want %q", output.String(), err, want)
	}
}

func TestTheFirstQuestionIsRecalledAfterRestarts(t *testing.T) {
	store := filepath.Join(t.TempDir(), "store")
	run(t, store, question, "Oslo has 12 °C. Lisbon has 18 °C.")
	run(t, store, "What did I ask first?", question)
	run(t, store, strings.Repeat("And in Rome and Bern?\n", 12), "Rome has 12 °C. Bern has 12 °C.")
	run(t, store, "What did I ask first?", "\n"+question)
}

func TestATurnThatWasCutShortIsFinished(t *testing.T) {
	store := filepath.Join(t.TempDir(), "store")
	session, err := accp.OpenSession(store, accp.SessionOptions{})
	if err != nil {
		t.Fatal(err)
	}
	reply := complete([]chatMessage{{Role: "user", Content: question}})
	if err := errors.Join(
		record(session, "", accp.Chat{Role: "user", Content: question}),
		recordReply(session, reply, io.Discard),
		record(session, reply.ToolCalls[0].ID, accp.ToolResult{ToolName: "weather", Result: "Oslo has snow."}),
		session.Close(),
	); err != nil {
		t.Fatal(err)
	}
	run(t, store, "", "Oslo has snow. Lisbon has 18 °C.")
}
