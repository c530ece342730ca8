package main

import (
	"fmt"
	"log"

	"accp"
)

func main() {
	frame, err := accp.Marshal(accp.NewMessage("shop", accp.ToolResult{ToolName: "count", Result: 3}))
	if err != nil {
		log.Fatal(err)
	}
	var message accp.Message
	if err := accp.Unmarshal(frame, &message); err != nil {
		log.Fatal(err)
	}
	fmt.Println(message.AgentID, string(frame))
}
