// The adapter: with no heap, on the heap, and over a session.

#include "check.h"

typedef struct {
    accp_adapter *adapter;
    char sent[8192], heard[256];
    size_t sent_len;
    int runs;
    uint64_t put_off;
    accp_status refusal;
} agent;

static void on_message_out(void *context, accp_str frame) {
    agent *self = context;
    CHECK(frame.data[frame.len - 1] == '\n' && self->sent_len + frame.len <= sizeof self->sent);
    memcpy(self->sent + self->sent_len, frame.data, frame.len);
    self->sent_len += frame.len;
    STATUS(accp_adapter_send_stream(self->adapter, ACCP_STR("op"), ACCP_STR(""), 1, NULL, NULL, NULL),
           ACCP_OUT_OF_ORDER);
}

static accp_status on_message_in(void *context, accp_adapter *adapter, const accp_incoming *message,
                                 accp_error *failure) {
    agent *self = context;
    accp_chat chat = {.struct_size = sizeof chat};
    STATUS(accp_adapter_receive(adapter, ACCP_STR("\n"), NULL), ACCP_OUT_OF_ORDER);
#ifdef ACCP_HOST
    STATUS(accp_adapter_close(adapter, NULL), ACCP_OUT_OF_ORDER);
#endif
    if (contains(message->raw, ">esc:")) return ACCP_POLICY_DENIED;
    if (!message->has_stream && accp_chat_read(message->document, &chat, failure)) return failure->status;
    const accp_str words = message->has_stream ? message->stream : chat.content;
    sprintf(self->heard, "%.*s", (int)words.len, words.data);
    if (message->has_stream) return ACCP_OK;
    return accp_adapter_send_stream(adapter, ACCP_STR("echo"), words, 3, message->reply_stamp, NULL, failure);
}

static accp_status on_tool_call(void *context, accp_adapter *adapter, const accp_incoming *request,
                                const accp_tool_call *call, accp_error *failure) {
    agent *self = context;
    int64_t number;
    self->runs++;
    if (accp_str_equals(call->tool_name, ACCP_STR("echo")))
        return accp_adapter_answer(adapter, request->call_id, call->arguments, failure);
    if (accp_str_equals(call->tool_name, ACCP_STR("count")))
        return accp_value_as_int64(call->arguments.value, &number, failure);
    if (accp_str_equals(call->tool_name, ACCP_STR("slow"))) return self->put_off = request->call_id, ACCP_LATER;
    return ACCP_TOOL_NOT_FOUND;
}

static void on_error(void *context, const accp_error *cause, accp_str raw) {
    ((agent *)context)->refusal = raw.len ? cause->status : -cause->status;
}

static accp_harness harness_of(agent *self) {
    return (accp_harness){sizeof(accp_harness), self, on_message_out, on_message_in, on_tool_call, on_error, NULL};
}

static const accp_adapter_options options = {.struct_size = sizeof options, .agent_id = ACCP_STR_INIT("bot")};

static accp_str take(agent *self) {
    const accp_str sent = copy(accp_str_make(self->sent, self->sent_len));
    self->sent_len = 0;
    return sent;
}

// Gives the bytes in pieces of three, and returns what the agent sends.
static accp_str give(agent *self, accp_str bytes) {
    for (size_t at = 0; at < bytes.len; at += 3) {
        OK(accp_adapter_receive(self->adapter, accp_str_make(bytes.data + at, bytes.len - at < 3 ? bytes.len - at : 3),
                                &error));
    }
    return take(self);
}

static accp_str ask(agent *self, const char *message, int id) {
    char frame[2048];
    sprintf(frame, "@peer>%s[mid:m%d,seq:%d,ts:0]\n", message, id, id);
    return give(self, accp_str_from_c(frame));
}

static void converse(agent *self) {
    OK(accp_adapter_on_session_start(self->adapter, &error));
    CHECK(contains(take(self), "@bot>sync:registry{hash:"));
    CHECK(contains(ask(self, "ping:op{}", 1), "@bot>pong:op{}"));

    const accp_str answer = ask(self, "req:tool{args:[1.50,\"a,b\"]|schema:TC|tool:echo}", 2);
    CHECK(contains(answer, "@bot>done:tool{res:[1.50,\"a,b\"]|schema:TC|tool:echo}") &&
          contains(answer, "cid:m2,aid:m2]\n"));
    SAME(ask(self, "req:tool{args:[1.50,\"a,b\"]|schema:TC|tool:echo}", 2), answer);
    CHECK(self->runs == 1);
    CHECK(contains(ask(self, "req:tool{args:1|schema:TC|tool:count}", 3), "{res:~|schema:TC|tool:count}"));
    const accp_str failed = ask(self, "req:tool{args:one|schema:TC|tool:count}", 4);
    CHECK(contains(failed, "code:E4002") && contains(failed, "expected a number"));
    CHECK(contains(ask(self, "req:tool{schema:TC|tool:other}", 5), "code:E4001"));

    IS(ask(self, "req:tool{schema:TC|tool:slow}", 6), "");
    STATUS(accp_adapter_answer(self->adapter, self->put_off, accp_any_json(ACCP_STR("{")), &error), ACCP_PARSE_ERROR);
    OK(accp_adapter_answer(self->adapter, self->put_off, accp_any_draft(draft_json(ACCP_SHAPE_VALUE, ACCP_STR("[7]"))),
                           &error));
    CHECK(contains(take(self), "{res:[7]|schema:TC|tool:slow}"));
    STATUS(accp_adapter_answer(self->adapter, self->put_off, accp_any_text(ACCP_STR("")), &error), ACCP_OUT_OF_ORDER);
    ask(self, "req:tool{schema:TC|tool:slow}", 7);
    OK(accp_adapter_answer_failure(self->adapter, self->put_off, ACCP_TIMEOUT, ACCP_STR("too slow"), &error));
    CHECK(contains(take(self), "{code:E3001|msg:too slow|retry:true|schema:ER}"));

    const accp_str chunks = ask(self, "done:chat{content:Hello there|schema:CH}", 8);
    IS(accp_str_from_c(self->heard), "Hello there");
    self->heard[0] = '\0';
    IS(give(self, chunks), "");
    IS(accp_str_from_c(self->heard), "Hello there");

    CHECK(contains(ask(self, "esc:op{}", 9), "code:E5001") && self->refusal == ACCP_POLICY_DENIED);
    CHECK(contains(ask(self, "done:op{}", 10), "missing") && self->refusal == ACCP_TYPE_MISMATCH);
    CHECK(contains(ask(self, "done:op{k:\xFF}", 11), "code:E1001") && self->refusal == ACCP_PARSE_ERROR);

    accp_message_id id;
    OK(accp_adapter_send(
        self->adapter,
        accp_draft_as_message(
            draft_json(ACCP_SHAPE_FRAME,
                       ACCP_STR("{\"agent_id\":\"bot\",\"intent\":\"qry\",\"operation\":\"op\",\"payload\":{}}"))),
        NULL, &id, &error));
    const accp_str query = take(self);
    CHECK(strlen(id.text) == 16 && contains(query, id.text) && contains(query, "@bot>qry:op{}[mid:"));

    ask(self, "req:tool{schema:TC|tool:slow}", 12);
    ask(self, "stream:op{d:x|idx:1|schema:ST}", 13);
    OK(accp_adapter_on_session_end(self->adapter, &error));
    CHECK(contains(take(self), "code:E4002") && self->refusal == -ACCP_TIMEOUT);
}

static void with_no_heap(void) {
    accp_adapter adapter;
    accp_envelope_session session;
    agent self = {.adapter = &adapter};
    accp_harness harness = harness_of(&self);
    accp_envelope_session_init_boot_count(&session, 1);
    OK(accp_adapter_init(&adapter, &harness, &options, &session, workspace(128, 8192), &error));
    converse(&self);

    char large[1200];
    sprintf(large, "done:op{k:%01100d}", 0);
    CHECK(contains(ask(&self, large, 14), "code:E1901"));
    CHECK(contains(ask(&self, "ping:op{}", 15), "pong"));
#ifdef ACCP_HOST
    STATUS(accp_adapter_close(&adapter, &error), ACCP_INVALID_ARGUMENT);
#endif
    harness.on_message_out = NULL;
    STATUS(accp_adapter_init(&adapter, &harness, &options, &session, workspace(128, 8192), &error),
           ACCP_INVALID_ARGUMENT);
    STATUS(accp_adapter_on_session_start(&adapter, &error), ACCP_OUT_OF_ORDER);
}

#ifdef ACCP_HOST
static void on_the_heap(accp_session *session) {
    agent self = {0};
    const accp_harness harness = harness_of(&self);
    OK(accp_adapter_open(&harness, &options, session, &self.adapter, &error));
    converse(&self);
    if (session) {
        accp_str lines;
        OK(accp_session_set_json(session, ACCP_STR("x"), ACCP_STR("[true]"), ACCP_TIER_WARM, 0, &error));
        CHECK(contains(ask(&self, "req:tool{args:$warm.x|schema:TC|tool:echo}", 14), "res:[true]"));
        OK(accp_session_export(session, &lines, &error));
        CHECK(contains(lines, "Hello there") && contains(lines, "too slow"));
        OK(accp_session_close(session, &error));
        STATUS(accp_adapter_on_session_start(self.adapter, &error), ACCP_OUT_OF_ORDER);
    }
    OK(accp_adapter_close(self.adapter, &error));
}
#endif

int main(void) {
    with_no_heap();
#ifdef ACCP_HOST
    accp_session *session;
    on_the_heap(NULL);
    OK(accp_session_open(NULL, &session, &error));
    on_the_heap(session);
#endif
    release_all();
    return 0;
}
