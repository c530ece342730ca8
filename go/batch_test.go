package accp_test

import (
	"errors"
	"path/filepath"
	"sync"
	"testing"

	"accp"
)

func sayTwice(session *accp.Session) error {
	return errors.Join(errorOf(session.Encode(say("user", "One."))), errorOf(session.Encode(say("user", "Two."))))
}

func TestABatchIsStoredWholeOrNotAtAll(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	durable := must(accp.OpenSession(path, accp.SessionOptions{}))
	errLost := errors.New("the model's stream was cut")
	for _, session := range []*accp.Session{newSession(t, accp.SessionOptions{}), durable} {
		succeeds(t, session.Batch(sayTwice))
		equal(t, session.Batch(func(batch *accp.Session) error {
			succeeds(t, sayTwice(batch))
			equal(t, must(batch.Counts()).Messages, 4)
			return errLost
		}), errLost)
		func() {
			defer func() { equal(t, recover(), any("a bug")) }()
			_ = session.Batch(func(batch *accp.Session) error {
				succeeds(t, sayTwice(batch))
				panic("a bug")
			})
		}()
		equal(t, must(session.Counts()).Messages, 2)
		succeeds(t, sayTwice(session))
	}
	succeeds(t, durable.Close())
	fails(t, durable.Batch(sayTwice), accp.ErrClosed)
	reopened := must(accp.OpenSession(path, accp.SessionOptions{}))
	defer reopened.Close()
	equal(t, must(reopened.Counts()).Messages, 4)
}

func TestCallsThatWouldWaitForTheirOwnBatchAreRefused(t *testing.T) {
	session := newSession(t, accp.SessionOptions{})
	var lent *accp.Session
	succeeds(t, session.Batch(func(batch *accp.Session) error {
		lent = batch
		for _, err := range []error{
			sayTwice(session), session.Batch(sayTwice), session.Close(), batch.Batch(sayTwice), batch.Close(), batch.Delete(),
		} {
			fails(t, err, accp.ErrOutOfOrder, "batch")
		}
		return nil
	}))
	fails(t, sayTwice(lent), accp.ErrOutOfOrder, "has ended")
	equal(t, must(session.Counts()).Messages, 0)
}

func TestAFailedBatchTakesBackItsGoroutinesCallsAndNoOthers(t *testing.T) {
	session := newSession(t, accp.SessionOptions{})
	var outside sync.WaitGroup
	sayIn := func(group *sync.WaitGroup, session *accp.Session) {
		group.Add(1)
		go func() {
			defer group.Done()
			if err := sayTwice(session); err != nil {
				t.Error(err)
			}
		}()
	}
	fails(t, session.Batch(func(batch *accp.Session) error {
		var inside sync.WaitGroup
		for range 8 {
			sayIn(&outside, session)
			sayIn(&inside, batch)
		}
		inside.Wait()
		equal(t, must(batch.Counts()).Messages, 16)
		return accp.ErrTimeout
	}), accp.ErrTimeout)
	outside.Wait()
	equal(t, must(session.Counts()).Messages, 16)
}
