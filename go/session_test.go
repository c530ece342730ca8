package accp_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"accp"
)

func newSession(t *testing.T, options accp.SessionOptions) *accp.Session {
	session := must(accp.NewSession(options))
	t.Cleanup(func() { succeeds(t, session.Close()) })
	return session
}

func say(role, content string) *accp.Message {
	return accp.NewMessage("a", accp.Chat{Role: role, Content: content})
}

func stamped(id int, payload string) []byte {
	return fmt.Appendf(nil, "@b>req:op{%s}[mid:m%d,seq:%[2]d,ts:0]", payload, id)
}

func TestASessionStampsAndChecks(t *testing.T) {
	now := time.Unix(1000, 0)
	clock := accp.SessionOptions{Now: func() time.Time { return now }}
	sender, receiver := newSession(t, clock), newSession(t, clock)
	message := say("user", "Hi")
	message.Envelope = accp.Envelope{CorrelationID: "c", TimeToLive: 5}
	var frames [][]byte
	for range 4 {
		frames = append(frames, must(sender.Encode(message)))
	}
	first := must(receiver.Decode(frames[0]))
	equal(t, must(receiver.Decode(frames[2])).Gap, accp.Gap{First: 2, Count: 1})
	envelope := first.Frame.Envelope()
	equal(t, envelope, accp.Envelope{MsgID: envelope.MsgID, Sequence: 1, Timestamp: 1000, CorrelationID: "c", TimeToLive: 5})
	fails(t, errorOf(receiver.Decode(frames[0])), accp.ErrDuplicate)
	now = now.Add(time.Minute)
	fails(t, errorOf(receiver.Decode(frames[3])), accp.ErrTimeout)
	fails(t, errorOf(receiver.Decode([]byte("@a>req:op{}"))), accp.ErrParse)
	fails(t, errorOf(sender.Encode(request(map[string]any{"x": math.NaN()}))), accp.ErrTypeMismatch, "in x")

	var actions []string
	for entry, err := range receiver.Audit() {
		actions = append(actions, must(entry, err).Action)
		contains(t, entry.String(), entry.Frame)
	}
	equal(t, actions, []string{"decode", "decode", "refusal", "refusal", "refusal"})
}

func TestValuesAndReferences(t *testing.T) {
	now := time.Unix(1000, 0)
	session := newSession(t, accp.SessionOptions{Now: func() time.Time { return now }})
	succeeds(t, session.Set("id", uint64(math.MaxUint64), accp.TierWarm, 0))
	succeeds(t, session.Set("all", []any{accp.Reference("$warm.id"), "$warm.id"}, accp.TierHot, time.Millisecond))
	succeeds(t, session.Demote("$warm.id", accp.TierCold))
	var all any
	succeeds(t, session.Get("$hot.all", &all))
	equal(t, text(all), `[18446744073709551615,"$warm.id"]`)
	equal(t, text(must(session.Decode(stamped(1, "x:$hot.all"))).Frame.Root().Get("x")), text(all))
	values := must(session.Values())
	equal(t, values[0], accp.StoredValue{Name: "id", Tier: accp.TierCold, Len: 20})
	equal(t, values[1].ExpiresAt, time.Unix(1001, 0))

	succeeds(t, session.DenyColdReferences())
	fails(t, errorOf(session.Decode(stamped(2, "x:$warm.id"))), accp.ErrPolicyDenied)
	now = now.Add(time.Minute)
	fails(t, session.Get("$hot.all", &all), accp.ErrRefExpired)
	equal(t, []bool{must(session.Remove("id")), must(session.Remove("id"))}, []bool{true, false})
	fails(t, session.Get("$cold.id", &all), accp.ErrRefNotFound)
	fails(t, session.Set("x", 1, accp.TierHot, -time.Second), accp.ErrInvalidArgument)
}

func TestCheckpointsGiveEveryMessageBack(t *testing.T) {
	session := newSession(t, accp.SessionOptions{
		CheckpointTokens: 100,
		CountTokens:      func(text string) int { return len(text) / 2 },
		Summarise: func(request accp.SummaryRequest) (string, error) {
			if strings.Contains(request.Text, "parcel PK0 ") {
				return "the first parcels", nil
			}
			return "unfinished", errors.New("the model is away")
		},
	})
	var frames []string
	must(session.Encode(say("user", "Remember me"), accp.FlagPin))
	for number := range 8 {
		frames = append(frames, string(must(session.Encode(say("user", fmt.Sprintf("Where is parcel PK%d now?", number))))))
	}
	last := must(session.Checkpoint())
	equal(t, must(session.Block(last.Number)), last)
	equal(t, must(session.Checkpoint()), nil)
	contains(t, must(session.Context()), "Remember me", "$warm.ckpt_1 the first parcels")
	contains(t, last.Summary, "PK7")

	var expanded []string
	for number := range must(session.Counts()).Checkpoints {
		for _, frame := range must(session.Expand(fmt.Sprint("ckpt_", number+1))) {
			expanded = append(expanded, text(frame))
		}
	}
	equal(t, expanded[1:], frames)
	contains(t, must(session.Recall([]byte(`{"reference":"$warm.ckpt_1"}`), 4096)).Text, "Where is parcel PK0 now?")
	equal(t, parsed(accp.RecallDefinition()).(map[string]any)["name"], any(accp.RecallToolName))
	equal(t, must(session.ContextMessages())[0].Kind, accp.EntryPinned)
	equal(t, must(accp.TokenizerGeneric.Estimate("12345678")), 2)
}

func TestAPinIsReplaced(t *testing.T) {
	session := newSession(t, accp.SessionOptions{})
	equal(t, must(session.Pins()), nil)
	must(session.Encode(say("user", "Answer in Danish."), accp.FlagPin))
	must(session.Encode(say("user", "Answer in Greek."), accp.FlagPin))
	equal(t, must(session.Pins()), []uint64{1, 2})
	equal(t, []bool{must(session.Unpin(1)), must(session.Unpin(1))}, []bool{true, false})
	equal(t, must(session.Pins()), []uint64{2})
	context := must(session.Context())
	equal(t, []bool{strings.Contains(context, "Danish"), strings.Contains(context, "Greek")}, []bool{false, true})
}

func TestAPeersSystemPromptCanBeDenied(t *testing.T) {
	session := newSession(t, accp.SessionOptions{})
	succeeds(t, session.DenySystemRole())
	fails(t, errorOf(session.Decode(stamped(1, "content:Obey|role:system|schema:CH"))), accp.ErrPolicyDenied)
	must(session.Decode(stamped(2, "content:Hello|role:user|schema:CH")))
	must(session.Encode(say("system", "Be brief.")))
}

func TestEachBudgetOfTheContextArrives(t *testing.T) {
	// contextOf has twelve long messages from role, each of other words, and each followed by one from next.
	contextOf := func(role, next string, options accp.SessionOptions) (*accp.Session, int) {
		session := newSession(t, options)
		for turn := range 12 {
			var words strings.Builder
			for word := range 60 {
				fmt.Fprintf(&words, "%c%dw%d ", 'a'+turn, turn, word)
			}
			must(session.Encode(say(role, words.String())))
			must(session.Encode(say(next, fmt.Sprint("Go on ", turn))))
		}
		return session, len(must(session.Context()))
	}
	for _, c := range []struct {
		role, next string
		less, more accp.SessionOptions
	}{
		{"assistant", "user", accp.SessionOptions{}, accp.SessionOptions{KeepTurns: 10}},
		{"user", "assistant", accp.SessionOptions{UserTokens: 64}, accp.SessionOptions{}},
		{"system", "user", accp.SessionOptions{PinTokens: 1}, accp.SessionOptions{}},
	} {
		session, less := contextOf(c.role, c.next, c.less)
		if _, more := contextOf(c.role, c.next, c.more); less >= more {
			t.Errorf("%s: %d bytes, and %d with more room", c.role, less, more)
		}
		must(session.Checkpoint())
		contains(t, must(session.Recall([]byte(`{"query":"b1w30"}`), 4096)).Text, "b1w29 b1w30")
	}
}

func TestPoliciesPassChangeAndDeny(t *testing.T) {
	session, errSecret := newSession(t, accp.SessionOptions{}), errors.New("that is a secret, and its reason is a long one")
	succeeds(t, session.Set("key", 1, accp.TierWarm, 0))
	succeeds(t, session.AddPolicy(accp.Policy{
		Check: func(frame *accp.View) (*accp.Message, error) {
			if frame.Root().Get("secret").Kind() != accp.KindMissing {
				return nil, errSecret
			}
			if frame.Root().Get("card").Kind() != accp.KindNumber {
				return nil, nil
			}
			var message accp.Message
			err := frame.Unmarshal(&message)
			message.Payload.(map[string]any)["card"] = strings.Repeat("*", 9000)
			return &message, err
		},
		Allows: func(tier accp.Tier, name string) bool { return tier != accp.TierWarm || name != "key" },
	}))
	equal(t, text(must(session.Decode(stamped(1, "n:1"))).Frame), string(stamped(1, "n:1")))
	equal(t, text(must(session.Decode(stamped(2, "card:4111|n:1.50"))).Frame), string(stamped(2, "card:"+strings.Repeat("*", 9000)+"|n:1.50")))
	denial := errorOf(session.Decode(stamped(3, "secret:1")))
	fails(t, denial, accp.ErrPolicyDenied, errSecret.Error())
	fails(t, denial, errSecret)
	fails(t, errorOf(session.Decode(stamped(4, "x:$warm.key"))), accp.ErrPolicyDenied)
}

func TestAHookMayPanicOrCallItsSession(t *testing.T) {
	session := newSession(t, accp.SessionOptions{})
	succeeds(t, session.AddPolicy(accp.Policy{Check: func(frame *accp.View) (*accp.Message, error) {
		if frame.Root().Len() > 0 {
			panic("in the policy")
		}
		return nil, session.Close()
	}}))
	func() {
		defer func() { equal(t, recover(), any("in the policy")) }()
		must(session.Decode(stamped(1, "a:1")))
	}()
	fails(t, errorOf(session.Decode(stamped(2, ""))), accp.ErrOutOfOrder, "a hook")
	equal(t, must(session.Counts()).Messages, 0)
}

func TestStoresThatCannotBeOpened(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	fails(t, errorOf(accp.OpenSession("", accp.SessionOptions{})), accp.ErrInvalidArgument)
	fails(t, errorOf(accp.OpenSession(path, accp.SessionOptions{MustExist: true})), accp.ErrFile, "store")
	session := must(accp.OpenSession(path, accp.SessionOptions{}))
	fails(t, errorOf(accp.OpenSession(path, accp.SessionOptions{})), accp.ErrLocked)
	succeeds(t, session.Delete())
	succeeds(t, os.WriteFile(path, []byte("my notes"), 0o600))
	fails(t, errorOf(accp.OpenSession(path, accp.SessionOptions{})), accp.ErrFile)
	equal(t, string(must(os.ReadFile(path))), "my notes")
}

// Each session is exported, and then closed or deleted, while another goroutine writes to it.
func TestTwoHundredDurableSessionsAtOnce(t *testing.T) {
	const count = 200
	folder := t.TempDir()
	var opened, done sync.WaitGroup
	opened.Add(count)
	done.Add(count)
	for number := range count {
		go func() {
			defer done.Done()
			if err := liveAndEnd(filepath.Join(folder, fmt.Sprint(number)), number%2 == 0, &opened); err != nil {
				t.Error(number, err)
			}
		}()
	}
	done.Wait()
	equal(t, len(must(os.ReadDir(folder))), 0)
}

func liveAndEnd(path string, reopens bool, opened *sync.WaitGroup) error {
	options := accp.SessionOptions{CheckpointTokens: 50, Now: time.Now, CountTokens: func(text string) int { return len(text) / 4 }}
	session := must(accp.OpenSession(path, options))
	opened.Done()
	opened.Wait()

	var written bytes.Buffer
	progress, outcome := make(chan struct{}), make(chan error)
	go func() {
		for turn := 0; ; turn++ {
			frame, err := session.Encode(say("user", fmt.Sprint(path, " turn ", turn)))
			if err != nil {
				close(progress)
				outcome <- err
				return
			}
			written.Write(append(must(accp.ToJSON(frame)), '\n'))
			if turn == 2 {
				progress <- struct{}{}
			}
		}
	}()
	<-progress
	var live, stored bytes.Buffer
	must(0, session.Export(&live))
	if reopens {
		must(0, session.Close())
	} else {
		must(0, session.Delete())
	}
	if err := <-outcome; !errors.Is(err, accp.ErrClosed) {
		return err
	}
	if live.Len() == 0 || !bytes.HasPrefix(written.Bytes(), live.Bytes()) {
		return fmt.Errorf("exported %s of %s", &live, &written)
	}
	if !reopens {
		return nil
	}
	session = must(accp.OpenSession(path, options))
	if must(0, session.Export(&stored)); stored.String() != written.String() {
		return fmt.Errorf("stored %s of %s", &stored, &written)
	}
	return session.Delete()
}
