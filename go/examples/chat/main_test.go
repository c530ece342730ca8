package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"accp"
)

// run starts the program anew, checks its last answer, and returns the tokens that it sent and that it had.
func run(t *testing.T, path, input, want string) (sent, whole int) {
	t.Helper()
	var output strings.Builder
	err := chat(path, strings.NewReader(input), &output)
	lines := strings.Split(strings.TrimSpace(output.String()), "\n")
	answer, report, _ := strings.Cut(lines[len(lines)-1], " [")
	if _, scanErr := fmt.Sscanf(report, "sent %d of %d tokens]", &sent, &whole); err != nil || scanErr != nil || answer != want {
		t.Fatalf("got %q and %v, want %q", output.String(), err, want)
	}
	return sent, whole
}

func recalls(t *testing.T, path string) int {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Count(string(text), `"name":"`+accp.RecallToolName+`"`)
}

func TestAForecastThatHasLeftThePromptIsRecalledAfterRestarts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	run(t, path, "What is the weather in Oslo and Lisbon?", "Oslo has 12 °C. Lisbon has 18 °C.")
	run(t, path, "What about Oslo at 15:00?", "Oslo at 15:00 has 12 °C, wind 1 m/s.")
	if count := recalls(t, path); count != 0 {
		t.Fatalf("%d recalls of what the prompt shows", count)
	}

	var questions strings.Builder
	for letter := 'a'; letter <= 'z'; letter++ {
		fmt.Fprintf(&questions, "And in Upper%c and Lower%c?\n", letter, letter)
	}
	run(t, path, questions.String(), "Upperz has 18 °C. Lowerz has 18 °C.")
	sent, whole := run(t, path, "What about Lisbon at 09:00?", "Lisbon at 09:00 has 22 °C, wind 2 m/s.")
	if count := recalls(t, path); count != 1 || sent >= whole {
		t.Fatalf("%d recalls, and %d of %d tokens", count, sent, whole)
	}
	run(t, path, "What about Paris at 09:00?", "I have not looked that up.")
}

func TestATurnThatWasCutShortIsFinished(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	if _, err := openHistory(path, message{Role: "user", Content: "What is the weather in Oslo?"}); err != nil {
		t.Fatal(err)
	}
	run(t, path, "", "Oslo has 12 °C.")
}

func TestAFileThatIsNoHistoryIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes")
	if err := os.WriteFile(path, []byte("my notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := chat(path, strings.NewReader("Hello"), io.Discard)
	if text, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "not a history") || string(text) != "my notes" {
		t.Fatalf("got %v, and the file holds %q", err, text)
	}
}
