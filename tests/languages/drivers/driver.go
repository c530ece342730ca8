// The Go driver. ../drivers.py says what a driver does.
package main

import (
	"bufio"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"

	"accp"
)

// byLibrary has a limit of its own, which keeps it off the paths that stay in Go.
var byLibrary = accp.NewCodec(accp.Options{MaxDepth: 128})

func again(codec *accp.Codec, frame string, payload any) string {
	message := accp.Message{Payload: payload}
	err := codec.Unmarshal([]byte(frame), &message)
	var written []byte
	if err == nil {
		written, err = codec.Marshal(&message)
	}
	if err != nil {
		return "!" + strings.ReplaceAll(err.Error(), "\n", " ")
	}
	return string(written)
}

func main() {
	input := bufio.NewReader(os.Stdin)
	for {
		line, err := input.ReadString(0)
		if err != nil {
			return
		}
		number, frame, _ := strings.Cut(strings.TrimSuffix(line, "\x00"), " ")
		index, _ := strconv.Atoi(number)
		quick, plain := makers[index](), makers[index]()
		answer := again(nil, frame, quick)
		if other := again(byLibrary, frame, plain); other != answer || !reflect.DeepEqual(quick, plain) {
			answer = "the library's path differs: " + other
		}
		fmt.Println(answer)
	}
}
