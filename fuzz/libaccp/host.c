// Steps for a session and an adapter in memory. Every frame that they give must decode.
#include "run.h"

static uint64_t now(void *context) { return ((Run *)context)->now; }

static void read_document(Run *run, const accp_document *document) {
    size_t len;
    TRY(accp_document_write_json, document, buffer(run, 256), &len);
}

void call_session(Run *run, Step step) {
    if (!run->session) {
        accp_session_options options = {.struct_size = sizeof options, .checkpoint_tokens = step.size, .context = run, .now = now};
        TRY(accp_session_open, &options, &run->session);
    }
    accp_session *session = run->session;
    accp_str name = accp_str_from_c("x"), text;
    accp_document document;
    accp_recalled page = {.struct_size = sizeof page};
    switch (step.choice % 10) {
    case 0:
        if (TRY(accp_session_encode_json, session, step.text, NULL, step.size & 1, step.size >> 7, &text)) {
            EXPECT(decoded(run, NULL, ACCP_SHAPE_FRAME, text));
        }
        break;
    case 1:
        if (TRY(accp_session_encode, session, run->draft, NULL, step.size & 1, 0, &text)) {
            EXPECT(decoded(run, &run->codec, ACCP_SHAPE_FRAME, text));
        }
        break;
    case 2:
        if (TRY(accp_session_decode, session, step.text, step.size >> 7, &document, NULL)) read_document(run, &document);
        break;
    case 3:
        if (TRY(accp_session_set_json, session, name, step.text, ACCP_TIER_WARM, step.size)) {
            EXPECT(TRY(accp_session_get, session, accp_str_from_c("$warm.x"), &document));
            read_document(run, &document);
        }
        break;
    case 4: TRY(accp_session_set, session, step.text, run->draft, step.size % 4, 0); break;
    case 5: TRY(accp_session_demote, session, step.text, step.size % 4); break;
    case 6: TRY(accp_session_checkpoint, session, &(uint64_t){0}); break;
    case 7:
        if (TRY((step.size & 1 ? accp_session_context : accp_session_export), session, &text)) copy(run, text);
        break;
    case 8:
        if (TRY(accp_session_recall, session, step.text, step.size * 4u, &page)) copy(run, page.text);
        break;
    default:
        run->now += step.size;
        if (TRY(accp_session_message, session, step.size % 4, &document)) read_document(run, &document);
    }
}

static void on_message_out(void *context, accp_str frame) {
    Run *run = context;
    EXPECT(frame.len > 0 && frame.data[frame.len - 1] == '\n');
    EXPECT(decoded(run, &run->codec, ACCP_SHAPE_FRAME, frame));
}

static accp_status on_tool_call(void *context, accp_adapter *adapter, const accp_incoming *request,
                                const accp_tool_call *call, accp_error *error) {
    Run *run = context;
    run->call_id = request->call_id;
    EXPECT(accp_adapter_receive(adapter, request->raw, NULL) == ACCP_OUT_OF_ORDER);
    return call->tool_name.len % 2 ? ACCP_LATER : accp_adapter_answer(adapter, request->call_id, call->arguments, error);
}

void call_adapter(Run *run, Step step) {
    if (!run->adapter) {
        accp_harness harness = {.struct_size = sizeof harness, .context = run, .on_message_out = on_message_out,
                                .on_tool_call = on_tool_call, .now = now};
        accp_adapter_options options = {.struct_size = sizeof options, .agent_id = accp_str_from_c("me"),
                                        .assumes_same_registry = step.size & 1};
        EXPECT(TRY(accp_adapter_open, &harness, &options, NULL, &run->adapter));
    }
    accp_adapter *adapter = run->adapter;
    switch (step.choice % 8) {
    case 0: TRY((step.size & 2 ? accp_adapter_on_session_start : accp_adapter_on_session_end), adapter); break;
    case 1: TRY(accp_adapter_send, adapter, accp_draft_as_message(run->draft), NULL, NULL); break;
    case 2: TRY(accp_adapter_send_stream, adapter, accp_str_from_c("log"), step.text, step.size, NULL, NULL); break;
    case 3: TRY(accp_adapter_answer, adapter, run->call_id, accp_any_json(step.text)); break;
    case 4: TRY(accp_adapter_answer_failure, adapter, run->call_id, ACCP_TOOL_EXEC_FAILED, step.text); break;
    case 5: TRY(accp_adapter_receive, adapter, step.text); break;
    default:
        TRY(accp_adapter_receive, adapter, step.text);
        TRY(accp_adapter_receive, adapter, accp_str_from_c(step.size & 2 ? "[mid:m,seq:1,ts:0]\n" : "\n"));
    }
}
