package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"accp"
)

// A chatMessage has the shape that the usual chat APIs take and give.
type chatMessage struct {
	Role       string     `json:"role"`
	Content    string     `json:"content,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is JSON text.
	Arguments string `json:"arguments"`
}

var (
	cityPattern       = regexp.MustCompile(`\b(?:in|and) (\p{Lu}\pL+)`)
	checkpointPattern = regexp.MustCompile(`\$\w+\.ckpt_\w+`)
)

// complete is a scripted model. A real one is also offered the tools, accp.RecallDefinition() among them.
func complete(messages []chatMessage) chatMessage {
	reply := chatMessage{Role: "assistant"}
	call := func(tool string, arguments map[string]string) {
		text, _ := json.Marshal(arguments)
		reply.ToolCalls = append(reply.ToolCalls, toolCall{"call_" + rand.Text()[:8], tool, string(text)})
	}
	switch last := messages[len(messages)-1]; {
	case last.Role == "tool":
		var results []string
		for index := len(messages) - 1; messages[index].Role == "tool"; index-- {
			results = append([]string{messages[index].Content}, results...)
		}
		reply.Content = strings.Join(results, " ")
	case strings.Contains(last.Content, "first"):
		// The oldest entry after the system prompt is the question itself, or the summary that stands for it.
		reply.Content = messages[1].Content
		if checkpointPattern.MatchString(reply.Content) {
			reply.Content = ""
			call(accp.RecallToolName, map[string]string{"reference": "$warm.ckpt_1", "path": "/1/payload/content"})
		}
	default:
		for _, match := range cityPattern.FindAllStringSubmatch(last.Content, -1) {
			call("weather", map[string]string{"city": match[1]})
		}
		if len(reply.ToolCalls) == 0 {
			reply.Content = `Ask "What is the weather in Oslo and Rome?" or "What did I ask first?"`
		}
	}
	return reply
}

func weather(arguments string) (string, error) {
	var query struct{ City string }
	if err := json.Unmarshal([]byte(arguments), &query); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s has %d °C.", query.City, 3*len(query.City)), nil
}
