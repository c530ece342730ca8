package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// The test program is also the Go agent, and the link that meddles.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) > 1 && (os.Args[1] == "ask" || os.Args[1] == "serve"):
		main()
	case len(os.Args) > 3 && os.Args[1] == "meddle":
		if err := meddle(os.Args[2], exec.Command(os.Args[3], os.Args[4:]...)); err != nil {
			log.Fatal(err)
		}
	default:
		m.Run()
	}
}

const transcript = "ping: pong\nchat: You said: Hello, agent\ntool: 42\nfailing tool: E4002\nunknown tool: E4001\n%s" +
	"stream: ONCE UPON A TIME, IN A CAFÉ FAR AWAY\n"

func TestAgentsTalk(t *testing.T) {
	agents := map[string]string{"go": os.Args[0], "rust": os.Getenv("ACCP_RUST_AGENT")}
	pairs := [][2]string{{"go", "go"}, {"go", "rust"}, {"rust", "go"}}
	if agents["rust"] == "" {
		if os.Getenv("CI") != "" {
			t.Fatal("CI skips nothing, but ACCP_RUST_AGENT is not set")
		}
		fmt.Fprintln(os.Stderr, "SKIPPED: ACCP_RUST_AGENT does not name the Rust pipe-agent")
		pairs = pairs[:1]
	}
	registries := []struct{ user, assistant, incident string }{
		{"", "", ""}, {"low", "low", "incident: ack\n"}, {"low", "high", "incident: E1904\n"}, {"low", "", "incident: E1902\n"},
	}
	for _, pair := range pairs {
		for _, registry := range registries {
			for _, faults := range []string{"none", "cut", "repeat", "reorder", "cut,repeat,reorder"} {
				t.Run(fmt.Sprintf("%s asks %s/%s and %s/%s", pair[0], pair[1], registry.user, registry.assistant, faults), func(t *testing.T) {
					t.Parallel()
					arguments := append(withLevel(registry.user), agents[pair[0]], "ask", agents["go"], "meddle", faults, "env")
					arguments = append(append(arguments, withLevel(registry.assistant)...), agents[pair[1]], "serve")
					talk(t, arguments, faults, fmt.Sprintf(transcript, registry.incident))
				})
			}
		}
	}
}

// withLevel gives the arguments of env.
func withLevel(level string) []string {
	if level == "" {
		return []string{"-u", "INCIDENT_LEVEL"}
	}
	return []string{"INCIDENT_LEVEL=" + level}
}

func talk(t *testing.T, arguments []string, faults, want string) {
	deadline, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var wire strings.Builder
	command := exec.CommandContext(deadline, "env", arguments...)
	command.Stderr, command.WaitDelay = &wire, time.Second
	if got, err := command.Output(); err != nil || string(got) != want {
		t.Fatalf("%v\n%s\nafter\n%s", err, got, &wire)
	}
	for fault, code := range map[string]string{"cut": "@assistant>fail:error{code:E1001", "repeat": "@assistant>fail:error{code:E3002"} {
		if strings.Contains(faults, fault) && !strings.Contains(wire.String(), code) {
			t.Errorf("no %s in\n%s", code, &wire)
		}
	}
}
