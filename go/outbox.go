package accp

import "sync"

// An outbox holds an adapter's frames until they are sent. One goroutine at a time sends all that there are;
// the others leave theirs and go on, so that a full pipe does not stop the goroutine that reads the peer.
type outbox struct {
	mutex     sync.Mutex
	frames    [][]byte
	isSending bool
	isIdle    sync.Cond
	err       error
}

func (o *outbox) add(frame []byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.err == nil {
		o.frames = append(o.frames, frame)
	}
}

func (o *outbox) flush(harness Harness) error {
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
		o.err = o.sendUnlocked(harness, frame)
	}
	o.frames = nil
	return o.err
}

func (o *outbox) sendUnlocked(harness Harness, frame []byte) error {
	o.mutex.Unlock()
	defer o.mutex.Lock()
	return harness.OnMessageOut(frame)
}

func (o *outbox) wait() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for o.isSending {
		o.isIdle.Wait()
	}
	return o.err
}
