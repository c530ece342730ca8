package main

import "encoding/json"

// The parts of OpenAI's Chat Completions that the loop uses.

type request struct {
	Model    string          `json:"model"`
	Tools    json.RawMessage `json:"tools"`
	Messages []message       `json:"messages"`
}

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name string `json:"name"`
	// Arguments is JSON text.
	Arguments string `json:"arguments"`
}
