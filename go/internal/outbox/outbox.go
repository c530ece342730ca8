// Package outbox holds an adapter's frames until they are sent. The library's callback adds them, and the
// goroutine that called it flushes them once it holds no lock.
package outbox

import "sync"

// An Outbox lets one goroutine at a time send all the frames that there are. The others leave theirs and go on,
// so that a full pipe does not stop the goroutine that reads the peer.
type Outbox struct {
	mutex     sync.Mutex
	frames    [][]byte
	isSending bool
	isIdle    sync.Cond
	// err is the first that sending gave. After it, no frame is sent.
	err error
}

// New returns an empty outbox.
func New() *Outbox {
	o := new(Outbox)
	o.isIdle.L = &o.mutex
	return o
}

// Add queues a frame.
func (o *Outbox) Add(frame []byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.err == nil {
		o.frames = append(o.frames, frame)
	}
}

// Flush sends the frames in order, unless another goroutine is doing so.
func (o *Outbox) Flush(send func(frame []byte) error) error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.isSending {
		return o.err
	}
	o.isSending = true
	defer func() {
		o.isSending = false
		o.isIdle.Broadcast()
	}()
	for o.err == nil && len(o.frames) > 0 {
		frame := o.frames[0]
		o.frames = o.frames[1:]
		o.err = o.sendUnlocked(send, frame)
	}
	o.frames = nil
	return o.err
}

func (o *Outbox) sendUnlocked(send func(frame []byte) error, frame []byte) error {
	o.mutex.Unlock()
	defer o.mutex.Lock()
	return send(frame)
}

// Wait returns once no goroutine is sending.
func (o *Outbox) Wait() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for o.isSending {
		o.isIdle.Wait()
	}
	return o.err
}
