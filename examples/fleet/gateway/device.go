package main

import (
	"bufio"
	"cmp"
	"os"

	"accp"
	"gateway/fleet"
)

// A device is the gateway's end of one serial line.
type device struct {
	to   *os.File
	from *bufio.Reader
	// answer is the last message that the device has sent.
	answer  *accp.View
	refusal error
}

func (d *device) OnMessageOut(frame []byte) error {
	_, err := d.to.Write(frame)
	return err
}

func (d *device) OnMessageIn(message *accp.Incoming) error {
	d.answer = message.Frame
	return nil
}

func (d *device) OnToolCall(*accp.Call) (any, error) {
	return nil, accp.ErrToolNotFound
}

func (d *device) OnError(err error, _ []byte) {
	d.refusal = err
}

// ask sends a message, and waits for the next one.
func (d *device) ask(adapter *accp.Adapter, message *accp.Message) error {
	d.answer = nil
	_, err := adapter.Send(message)
	for err == nil && d.answer == nil && d.refusal == nil {
		var line []byte
		if line, err = d.from.ReadBytes('\n'); err == nil {
			err = adapter.Receive(line)
		}
	}
	if err == nil && d.answer != nil && d.answer.Intent() == accp.IntentFail {
		var failure accp.Failure
		if err = d.answer.Unmarshal(&failure); err == nil {
			err = failure
		}
	}
	return cmp.Or(err, d.refusal)
}

// give carries an order to the device whose line is the pipes path.in and path.out, and returns its report.
func give(codec *accp.Codec, path string, order *fleet.Order) (*fleet.Telemetry, error) {
	to, err := os.OpenFile(path+".in", os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	defer to.Close()
	from, err := os.Open(path + ".out")
	if err != nil {
		return nil, err
	}
	defer from.Close()

	link := &device{to: to, from: bufio.NewReader(from)}
	adapter, err := accp.NewAdapter("gateway", link, accp.AdapterOptions{Codec: codec})
	if err != nil {
		return nil, err
	}
	defer adapter.Close()
	if err := adapter.OnSessionStart(); err != nil {
		return nil, err
	}
	// The pong follows the device's handshake. From then on the adapter writes the version that the device has.
	if err := link.ask(adapter, &accp.Message{Intent: accp.IntentPing, Operation: "health"}); err != nil {
		return nil, err
	}
	if err := link.ask(adapter, &accp.Message{Intent: accp.IntentReq, Operation: "order", Payload: order}); err != nil {
		return nil, err
	}
	report := new(fleet.Telemetry)
	return report, link.answer.Unmarshal(report)
}
