package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// tools are the harness's own. Folding adds the recall tool.
var tools = json.RawMessage(`[{"type": "function", "function": {
	"name": "weather",
	"description": "Gives a city's weather now, and for each hour of the day.",
	"parameters": {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
}}]`)

// weather makes up a forecast.
func weather(arguments string) (string, error) {
	var query struct{ City string }
	if err := json.Unmarshal([]byte(arguments), &query); err != nil {
		return "", err
	}
	now := 3 * len(query.City)
	lines := []string{fmt.Sprintf("%s has %d °C.", query.City, now)}
	for hour := range 24 {
		lines = append(lines, fmt.Sprintf("%s at %02d:00 has %d °C, wind %d m/s.", query.City, hour, now+hour%5, hour%7))
	}
	return strings.Join(lines, "\n"), nil
}
