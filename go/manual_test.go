package accp_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualShowsOnlyExamplesThatRun(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	examples := words(string(must(os.ReadFile("example_test.go"))))
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(string(must(os.ReadFile("../docs/go.md"))), -1)
	equal(t, len(blocks) > 0, true)
	for _, block := range blocks {
		if !strings.Contains(examples, words(block[1])) {
			t.Errorf("example_test.go lacks:\n%s", block[1])
		}
	}
}
