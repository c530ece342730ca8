// Each profile's frame and reader, error frames, and streams.

#include "check.h"

static accp_status try_draft(accp_message message, accp_draft *draft) {
    return accp_draft_from_message(NULL, ACCP_STR("a"), message, workspace(64, 256), draft, &error);
}

static const accp_document *check_frame(accp_message message, const char *wanted, int line) {
    accp_draft draft;
    check_status(try_draft(message, &draft), ACCP_OK, __FILE__, line);
    const accp_str frame = write_draft(&draft, ACCP_FORM_CANONICAL);
    check_text(frame, accp_str_from_c(wanted), __FILE__, line);
    return decode(ACCP_SHAPE_FRAME, frame);
}

// Checks the frame of a profile, and that what is read from it gives the same frame.
#define PROFILE(name, wanted, ...)                                                                              \
    do {                                                                                                        \
        const accp_##name given = {.struct_size = sizeof given, __VA_ARGS__};                                   \
        name = (accp_##name){.struct_size = sizeof name};                                                       \
        OK(accp_##name##_read(check_frame(accp_##name##_as_message(&given), wanted, __LINE__), &name, &error)); \
        check_frame(accp_##name##_as_message(&name), wanted, __LINE__);                                         \
    } while (0)

static void conversation(void) {
    accp_chat chat;
    PROFILE(chat, "@a>done:chat{content:Hi|schema:CH}", .content = ACCP_STR("Hi"));
    IS(chat.role, "assistant");
    CHECK(!chat.has_turn);
    PROFILE(chat, "@a>done:chat{content:Hej|lang:sv|reply_to:m1|role:user|schema:CH|turn:0}",
            .content = ACCP_STR("Hej"), .role = ACCP_STR("user"), .lang = ACCP_STR("sv"), .reply_to = ACCP_STR("m1"),
            .has_turn = true);

    accp_tool_call tool_call;
    const accp_str json = ACCP_STR("{\"q\": 1}");
    PROFILE(tool_call, "@a>req:tool{schema:TC|tool:t}", .tool_name = ACCP_STR("t"));
    CHECK(accp_value_kind(tool_call.arguments.value) == ACCP_KIND_MISSING);
    PROFILE(tool_call, "@a>req:tool{args:\"{\\\"q\\\": 1}\"|schema:TC|tool:t}", .tool_name = ACCP_STR("t"),
            .arguments = accp_any_text(json));
    PROFILE(tool_call, "@a>req:tool{args:{q:1}|schema:TC|tool:t}", .tool_name = ACCP_STR("t"),
            .arguments = accp_any_json(json));
    CHECK(accp_value_kind(member(tool_call.arguments.value, "q")) == ACCP_KIND_NUMBER);

    accp_tool_result tool_result;
    const accp_draft *built =
        draft_json(ACCP_SHAPE_VALUE, ACCP_STR("{\"z\":[{\"b\":1,\"a\":2}],\"priority\":1,\"z\":{\"y\":1,\"x\":2}}"));
    PROFILE(tool_result, "@a>done:tool{res:{priority:1,z:{x:2,y:1}}|schema:TC|tool:t}", .tool_name = ACCP_STR("t"),
            .result = accp_any_draft(built));
    PROFILE(tool_result, "@a>fail:tool{code:E4002|schema:TC|stat:error|tool:t}", .tool_name = ACCP_STR("t"),
            .error_code = ACCP_TOOL_EXEC_FAILED);
}

static void business(void) {
    accp_transaction transaction;
    accp_task task;
    accp_report report;
    PROFILE(transaction, "@a>req:transaction{account:x|amt:142.50|currency:EUR|schema:TX|stat:paid|txn:t1}",
            .transaction_id = ACCP_STR("t1"), .amount = ACCP_STR("142.50"), .currency = ACCP_STR("EUR"),
            .account = ACCP_STR("x"), .status = ACCP_STR("paid"));
    PROFILE(task, "@a>req:task{assignee:b|schema:TA|task:ship}", .assignee = ACCP_STR("b"), .task = ACCP_STR("ship"));
    CHECK(accp_value_kind(task.deps.value) == ACCP_KIND_ARRAY);
    PROFILE(task, "@a>req:task{assignee:b|deadline:May|deps:[build]|pri:high|schema:TA|task:ship}",
            .assignee = ACCP_STR("b"), .task = ACCP_STR("ship"), .priority = ACCP_STR("high"),
            .deadline = ACCP_STR("May"), .deps = accp_any_json(ACCP_STR("[\"build\"]")));
    PROFILE(report, "@a>done:report{growth_pct:-1.50|period:Q1|revenue:42|schema:SR|segments:[]}",
            .revenue = ACCP_STR("42"), .period = ACCP_STR("Q1"), .growth_pct = ACCP_STR("-1.50"),
            .segments = accp_any_json(ACCP_STR("[]")));
    const accp_plain plain = {sizeof plain, ACCP_INTENT_QRY, ACCP_STR("op"), ACCP_STR("CH"),
                              accp_any_json(ACCP_STR("{\"lang\":\"en\"}"))};
    check_frame(accp_plain_as_message(&plain), "@a>qry:op{schema:CH}", __LINE__);
}

static void failures(void) {
    accp_failure failure;
    PROFILE(failure, "@a>fail:error{backoff_ms:5|code:E4002|msg:timed_out|retry:true|schema:ER}",
            .error_code = ACCP_TOOL_EXEC_FAILED, .message = ACCP_STR("timed out"), .retryable = true, .backoff_ms = 5,
            .has_underscores = true);
    accp_document *document;
    STATUS(try_decode(NULL, ACCP_SHAPE_FRAME, ACCP_STR("hello"), &document), ACCP_PARSE_ERROR);
    const accp_error cause = error;
    check_frame(accp_error_as_message(&cause),
                "@a>fail:error{code:E1001|msg:a frame starts with `@` at byte 0|schema:ER}", __LINE__);
}

static void mistakes(void) {
    accp_draft draft;
    accp_chat chat = {.struct_size = sizeof chat, .content = ACCP_STR("caf\xE9")};
    accp_tool_call call = {sizeof call, ACCP_STR("t"), accp_any_json(ACCP_STR("{\"cut\":"))};
    const accp_transaction payment = {.struct_size = sizeof payment, .amount = ACCP_STR("1,50")};
    const accp_failure failure = {.struct_size = sizeof failure, .error_code = ACCP_LOCKED};
    STATUS(try_draft(accp_chat_as_message(&chat), &draft), ACCP_PARSE_ERROR);
    STATUS(try_draft(accp_tool_call_as_message(&call), &draft), ACCP_PARSE_ERROR);
    STATUS(try_draft(accp_transaction_as_message(&payment), &draft), ACCP_PARSE_ERROR);
    STATUS(try_draft(accp_failure_as_message(&failure), &draft), ACCP_INVALID_ARGUMENT);
    STATUS(try_draft(accp_chat_as_message(NULL), &draft), ACCP_INVALID_ARGUMENT);
    call.arguments.source = 99;
    STATUS(try_draft(accp_tool_call_as_message(&call), &draft), ACCP_INVALID_ARGUMENT);
    STATUS(accp_chat_read(decode(ACCP_SHAPE_FRAME, ACCP_STR("@a>done:chat{schema:CH}")), &chat, &error),
           ACCP_TYPE_MISMATCH);
    IS(accp_error_subject(&error), "content");
}

static const accp_document *chunks[3];

static bool keep_chunk(void *count, const accp_chunk *chunk) {
    const accp_header envelope = {
        .struct_size = sizeof envelope, .msg_id = ACCP_STR("m"), .correlation_id = ACCP_STR("c1")};
    accp_draft draft;
    CHECK(chunk->chunk_index == (*(uint32_t *)count)++ && chunk->total_chunks == 3);
    OK(try_draft(accp_chunk_as_message(chunk), &draft));
    OK(accp_draft_set_envelope(&draft, &envelope, &error));
    chunks[chunk->chunk_index] = decode(ACCP_SHAPE_FRAME, write_draft(&draft, ACCP_FORM_CANONICAL));
    return true;
}

static void streams(void) {
    uint32_t count = 0;
    accp_chunk chunk = {.struct_size = sizeof chunk};
    OK(accp_chunk_split(ACCP_STR("answer"), ACCP_STR("na\xC3\xAFve"), 3, keep_chunk, &count, &error));
    OK(accp_chunk_read(chunks[2], &chunk, &error));
    CHECK(count == 3 && chunk.is_final);
    IS(chunk.operation, "answer");

    accp_reassembler streams;
    accp_unfinished open = {.struct_size = sizeof open};
    accp_str text;
    OK(accp_reassembler_init(&streams, accp_buffer_make(piece(128), 128), &error));
    STATUS(accp_reassembler_accept(&streams, chunks[2], &text, &error), ACCP_INCOMPLETE);
    STATUS(accp_reassembler_accept(&streams, chunks[0], &text, &error), ACCP_INCOMPLETE);
    CHECK(accp_reassembler_unfinished(&streams, 0, &open) && !accp_reassembler_unfinished(&streams, 1, &open));
    CHECK(open.first_missing == 1 && open.received == 2 && open.total == 3);
    OK(accp_reassembler_accept(&streams, chunks[1], &text, &error));
    IS(text, "na\xC3\xAFve");
    STATUS(accp_reassembler_accept(&streams, chunks[1], &text, &error), ACCP_INCOMPLETE);
    CHECK(accp_reassembler_forget(&streams, ACCP_STR("a"), ACCP_STR("c1")));
    accp_reassembler_set_bounds(&streams, 1, 8);
    STATUS(accp_reassembler_accept(&streams, chunks[0], &text, &error), ACCP_LIMIT_EXCEEDED);
}

int main(void) {
    conversation();
    business();
    failures();
    mistakes();
    streams();
    release_all();
    return 0;
}
