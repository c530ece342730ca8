package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// meddle stands between an agent and the one that command starts, and does its faults to the frames both ways.
// It copies what it passes on to standard error.
func meddle(faults string, command *exec.Cmd) error {
	command.Stderr = os.Stderr
	toServer, _ := command.StdinPipe()
	fromServer, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		return err
	}
	go func() {
		relay(faults, os.Stdin, toServer)
		toServer.Close()
	}()
	relay(faults, fromServer, os.Stdout)
	return command.Wait()
}

func relay(faults string, from io.Reader, to io.Writer) {
	random := rand.New(rand.NewPCG(1, 2))
	for frames := range bursts(from) {
		if strings.Contains(faults, "repeat") {
			frames = slices.Repeat(frames, 2)
		}
		if strings.Contains(faults, "reorder") {
			slices.Reverse(frames)
		}
		// Frames that overtake the handshake of another registry are refused, which is not what is tested here.
		if os.Getenv("INCIDENT_LEVEL") != "" {
			slices.SortStableFunc(frames, func(a, b []byte) int { return rank(a) - rank(b) })
		}
		for _, frame := range frames {
			// A cut frame is followed by a whole one, as from a caller that has had no reply.
			if strings.Contains(faults, "cut") {
				frame = fmt.Appendf(nil, "%s\n%s", frame[:1+random.IntN(bytes.LastIndex(frame, []byte("[mid:"))+4)], frame)
			}
			os.Stderr.Write(frame)
			for piece := range slices.Chunk(frame, 1+random.IntN(40)) {
				to.Write(piece)
			}
		}
	}
}

func rank(frame []byte) int {
	for rank, route := range []string{">sync:registry{", ">sync:schemas{"} {
		if bytes.Contains(frame, []byte(route)) {
			return rank
		}
	}
	return 2
}

// bursts gives the lines that come with no pause between them.
func bursts(from io.Reader) <-chan [][]byte {
	lines, gathered := make(chan []byte), make(chan [][]byte)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(from); scanner.Scan(); {
			lines <- []byte(scanner.Text() + "\n")
		}
	}()
	go func() {
		defer close(gathered)
		for first := range lines {
			burst := [][]byte{first}
			for isOpen := true; isOpen; {
				var line []byte
				select {
				case line, isOpen = <-lines:
				case <-time.After(20 * time.Millisecond):
					isOpen = false
				}
				if isOpen {
					burst = append(burst, line)
				}
			}
			gathered <- burst
		}
	}()
	return gathered
}
