package main

import (
	"crypto/rand"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"accp"
)

var (
	cityPattern = regexp.MustCompile(`\b(?:in|and) (\p{Lu}\pL+)`)
	hourPattern = regexp.MustCompile(`\p{Lu}\pL+ at \d\d:00`)
)

// complete is a scripted model. Like a real one, it knows only what the request shows it.
func complete(body []byte) (message, error) {
	var prompt request
	if err := json.Unmarshal(body, &prompt); err != nil {
		return message{}, err
	}
	question, results := currentTurn(prompt.Messages)
	reply := message{Role: "assistant"}

	if hour := hourPattern.FindString(question); hour != "" {
		// The forecast may be in the prompt still. If it has left, the model searches for it.
		if line := findForecast(prompt.Messages, hour); line != "" {
			reply.Content = line
		} else if len(results) == 0 {
			reply.ToolCalls = []toolCall{call(accp.RecallToolName, "query", hour+" has")}
		} else {
			reply.Content = "I have not looked that up."
		}
		return reply, nil
	}
	if len(results) > 0 {
		var firstLines []string
		for _, result := range results {
			first, _, _ := strings.Cut(result, "\n")
			firstLines = append(firstLines, first)
		}
		reply.Content = strings.Join(firstLines, " ")
		return reply, nil
	}
	for _, match := range cityPattern.FindAllStringSubmatch(question, -1) {
		reply.ToolCalls = append(reply.ToolCalls, call("weather", "city", match[1]))
	}
	if len(reply.ToolCalls) == 0 {
		reply.Content = `Ask "What is the weather in Oslo and Rome?", and later "What about Oslo at 15:00?"`
	}
	return reply, nil
}

// currentTurn returns the user's last words, and the results that have come since.
func currentTurn(messages []message) (question string, results []string) {
	for _, message := range messages {
		switch message.Role {
		case "user":
			question = message.Content
			results = nil
		case "tool":
			results = append(results, message.Content)
		}
	}
	return question, results
}

func findForecast(messages []message, hour string) string {
	line := regexp.MustCompile(regexp.QuoteMeta(hour) + ` has .* m/s\.`)
	for _, message := range slices.Backward(messages) {
		if found := line.FindString(message.Content); found != "" {
			return found
		}
	}
	return ""
}

func call(tool, parameter, value string) toolCall {
	arguments, _ := json.Marshal(map[string]string{parameter: value})
	return toolCall{ID: "call_" + rand.Text()[:8], Type: "function", Function: function{tool, string(arguments)}}
}
