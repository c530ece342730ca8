package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A history is all the messages of a conversation, kept in a file as a JSON array.
type history struct {
	path     string
	messages []message
}

// openHistory reads the file or, if there is none, starts with the system prompt.
func openHistory(path string, system message) (*history, error) {
	h := &history{path: path}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return h, h.add(system)
	}
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &h.messages); err != nil {
		return nil, fmt.Errorf("%s is not a history: %w", path, err)
	}
	return h, nil
}

// add stores all of the messages or none, since it replaces the file in one step.
func (h *history) add(messages ...message) error {
	h.messages = append(h.messages, messages...)
	text, err := json.Marshal(h.messages)
	if err != nil {
		return err
	}
	draft := h.path + ".new"
	if err := os.WriteFile(draft, text, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, h.path)
}

func (h *history) awaitsModel() bool {
	if len(h.messages) == 0 {
		return false
	}
	role := h.messages[len(h.messages)-1].Role
	return role == "user" || role == "tool"
}
