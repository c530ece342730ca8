package accp_test

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"accp"
)

type harness struct {
	*accp.Adapter
	out      func(frame []byte) error
	in       func(message *accp.Incoming) error
	tool     func(call *accp.Call) (any, error)
	frames   []string
	refusals []error
}

func (h *harness) OnMessageOut(frame []byte) error {
	if h.frames = append(h.frames, string(frame)); h.out != nil {
		return h.out(frame)
	}
	return nil
}

func (h *harness) OnMessageIn(message *accp.Incoming) error { return h.in(message) }
func (h *harness) OnToolCall(call *accp.Call) (any, error)  { return h.tool(call) }
func (h *harness) OnError(err error, _ []byte)              { h.refusals = append(h.refusals, err) }

func (h *harness) open(t *testing.T, options accp.AdapterOptions) *harness {
	h.Adapter = must(accp.NewAdapter("go", h, options))
	t.Cleanup(func() { succeeds(t, h.Close()) })
	return h
}

// replies returns what the adapter sends for these bytes.
func (h *harness) replies(data string) string {
	h.frames = nil
	must(0, h.Receive([]byte(data)))
	return strings.Join(h.frames, "")
}

func toolCall(id int, tool string) string {
	return fmt.Sprintf("@b>req:tool{args:{n:%d}|schema:TC|tool:%s}[mid:m%[1]d,seq:%[1]d,ts:0]\n", id, tool)
}

func echo(call *accp.Call) (any, error) { return call.Arguments, nil }

func TestToolCallsAreAnsweredOnce(t *testing.T) {
	runs := 0
	h := (&harness{tool: func(call *accp.Call) (any, error) {
		switch runs++; call.ToolName {
		case "echo":
			return echo(call)
		case "typed":
			return call.Arguments.Get("n").Text()
		case "busy":
			return nil, accp.Failure{ErrorCode: accp.ErrTimeout, Message: "later", BackoffMS: 50}
		case "nan":
			return math.NaN(), nil
		}
		return nil, accp.ErrToolNotFound
	}}).open(t, accp.AdapterOptions{})
	answer := h.replies(toolCall(1, "echo"))
	contains(t, answer, "@go>done:tool{res:{n:1}|schema:TC|tool:echo}", "cid:m1,aid:m1]\n")
	equal(t, []any{h.replies(toolCall(1, "echo")), runs}, []any{answer, 1})
	contains(t, h.replies(toolCall(2, "typed")), "code:E4002", "expected text", "aid:m2")
	contains(t, h.replies(toolCall(3, "fly")), "code:E4001", "fly", "aid:m3")
	contains(t, h.replies(toolCall(4, "busy")), "backoff_ms:50|code:E3001")
	fails(t, h.Receive([]byte(toolCall(5, "nan"))), accp.ErrTypeMismatch)
	contains(t, h.frames[len(h.frames)-1], "code:E4002", "aid:m5")
}

func TestManyCallsInOnePieceAndALastOneWithoutItsLineBreak(t *testing.T) {
	h := (&harness{tool: echo}).open(t, accp.AdapterOptions{MaxOpenCalls: 1})
	h.replies(toolCall(1, "t") + toolCall(2, "t") + strings.TrimSpace(toolCall(3, "t")))
	succeeds(t, h.OnSessionEnd())
	equal(t, strings.Count(strings.Join(h.frames, ""), "@go>done:tool"), 3)
}

func TestToolsAnswerLaterFromOtherGoroutines(t *testing.T) {
	var tools sync.WaitGroup
	var forgotten *accp.Call
	h := (&harness{tool: func(call *accp.Call) (any, error) {
		if call.ToolName == "forgotten" {
			forgotten = call
			return nil, accp.ErrLater
		}
		tools.Add(1)
		go func() {
			defer tools.Done()
			must(0, call.Answer(echo(call)))
		}()
		return nil, accp.ErrLater
	}}).open(t, accp.AdapterOptions{Session: newSession(t, accp.SessionOptions{})})
	for id := 1; id <= 100; id++ {
		succeeds(t, h.Receive([]byte(toolCall(id, "t"))))
	}
	succeeds(t, h.Receive([]byte(toolCall(101, "forgotten"))))
	tools.Wait()
	succeeds(t, h.OnSessionEnd())
	equal(t, len(h.frames), 101)
	for index, frame := range h.frames[:100] {
		view := viewOf(frame)
		equal(t, view.Envelope().Sequence, uint64(index+1))
		equal(t, view.Envelope().CausationID, "m"+string(view.Root().Get("result").Get("n").Bytes()))
	}
	contains(t, h.frames[100], "E4002", "aid:m101")
	fails(t, forgotten.Answer(1, nil), accp.ErrOutOfOrder)
}

func TestRefusalsGetAnErrorFrameButAnErrorFrameNeverDoes(t *testing.T) {
	session, errRude := newSession(t, accp.SessionOptions{}), errors.New("rude")
	succeeds(t, session.AddPolicy(accp.Policy{Check: func(frame *accp.View) (*accp.Message, error) {
		if frame.Root().Get("rude").Kind() != accp.KindMissing {
			return nil, errRude
		}
		return nil, nil
	}}))
	h := (&harness{in: func(message *accp.Incoming) error {
		return message.Frame.Unmarshal(new(int))
	}}).open(t, accp.AdapterOptions{Session: session})
	contains(t, h.replies("@b>req:op{a:}\n"), "code:E1001")
	contains(t, h.replies(string(stamped(1, "rude:1"))+"\n"), "code:E5001", "rude", "aid:m1")
	contains(t, h.replies(string(stamped(2, ""))+"\n"), "code:E1903", "expected a number", "aid:m2")
	contains(t, h.replies(string(stamped(2, ""))+"\n"), "code:E3002")
	contains(t, h.replies("@b>req:op{}[mid:old,seq:3,ts:1,ttl:1]\n"), "code:E3001")
	equal(t, h.replies("@b>fail:error{code:E9999|schema:ER}[mid:e,seq:4,ts:0]\n"), "")
	for index, want := range []error{accp.ErrParse, errRude, accp.ErrTypeMismatch, accp.ErrDuplicate, accp.ErrTimeout, accp.ErrTypeMismatch} {
		fails(t, h.refusals[index], want)
	}
}

func TestTwoAdaptersWiredToEachOther(t *testing.T) {
	var heard []string
	user, bot := &harness{}, &harness{}
	user.out, bot.out = func(frame []byte) error { return bot.Receive(frame) }, func(frame []byte) error { return user.Receive(frame) }
	bot.in = func(message *accp.Incoming) error {
		if message.HasStream {
			return errorOf(message.ReplyStream("story", strings.ToUpper(message.Stream), 3))
		}
		return errorOf(message.Reply(accp.Chat{Content: "Hello"}))
	}
	user.in = func(message *accp.Incoming) error {
		heard = append(heard, message.Frame.Envelope().CausationID, message.Stream)
		if message.HasStream {
			return nil
		}
		id, err := user.SendStream("story", "in a café", 4)
		heard = append(heard, id)
		return err
	}
	user.open(t, accp.AdapterOptions{SessionID: "s"})
	bot.open(t, accp.AdapterOptions{})
	succeeds(t, errors.Join(user.OnSessionStart(), bot.OnSessionStart()))
	id := must(user.Send(accp.Chat{Role: "user", Content: "Hi"}))
	contains(t, user.frames[0], "@go>sync:registry{hash:"+new(accp.Registry).Hash()+"|version:2}")
	contains(t, bot.frames[len(bot.frames)-1], "sid:s]")
	equal(t, []string{heard[0], heard[4]}, []string{id, "IN A CAFÉ"})
	equal(t, append(user.refusals, bot.refusals...), nil)
}

func TestAStalledStreamIsGivenUp(t *testing.T) {
	now := time.Unix(1000, 0)
	session := newSession(t, accp.SessionOptions{Now: func() time.Time { return now }})
	h := new(harness).open(t, accp.AdapterOptions{Session: session, StreamTimeout: time.Second})
	equal(t, h.replies("@b>stream:s{d:x|idx:0|schema:ST}[mid:m,seq:1,ts:0]\n"), "")
	now = now.Add(time.Minute)
	contains(t, h.replies(""), "code:E3001", "ts:1060")
}

func TestAfterARestartAToolDoesNotRunAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	for _, want := range []string{"done:tool", "code:E3002"} {
		session := must(accp.OpenSession(path, accp.SessionOptions{}))
		h := (&harness{tool: echo}).open(t, accp.AdapterOptions{Session: session})
		contains(t, h.replies(toolCall(1, "t")), want)
		succeeds(t, errors.Join(h.OnSessionEnd(), session.Close()))
		fails(t, h.Receive([]byte(toolCall(2, "t"))), accp.ErrClosed)
	}
}

func TestABrokenLinkIsReported(t *testing.T) {
	h := (&harness{out: func([]byte) error { return errFull }}).open(t, accp.AdapterOptions{})
	equal(t, []error{h.OnSessionStart(), errorOf(h.Send(request(nil))), h.OnSessionEnd()}, []error{errFull, errFull, errFull})
	equal(t, len(h.frames), 1)
	succeeds(t, h.Close())
	fails(t, errorOf(h.Send(request(nil))), accp.ErrClosed)
	fails(t, errorOf(accp.NewAdapter("", h, accp.AdapterOptions{})), accp.ErrInvalidArgument)
}
