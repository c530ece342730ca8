#include "host.h"

#include "_cgo_export.h"

static uint64_t now(void *hooks) {
    return accpGoNow((uintptr_t)hooks);
}

static size_t count_tokens(void *hooks, accp_str text) {
    return accpGoCountTokens((uintptr_t)hooks, text);
}

static void summarise(void *hooks, const accp_summary_request *request, accp_sink *summary) {
    accpGoSummarise((uintptr_t)hooks, (accp_summary_request *)request, summary);
}

accp_status accp_go_session_open(accp_session_options options, uintptr_t hooks, bool has_clock, bool has_counter,
                                 bool has_summariser, accp_session **session, accp_error *error) {
    options.context = (void *)hooks;
    if (has_clock) options.now = now;
    if (has_counter) options.count_tokens = count_tokens;
    if (has_summariser) options.summarise = summarise;
    return accp_session_open(&options, session, error);
}

static accp_verdict check(void *policy, const accp_document *frame, accp_sink *sink) {
    return accpGoCheck((uintptr_t)policy, (accp_document *)frame, sink);
}

static bool is_allowed(void *policy, accp_tier tier, accp_str name) {
    return accpGoAllows((uintptr_t)policy, tier, name);
}

accp_status accp_go_session_add_policy(accp_session *session, uintptr_t policy, bool checks, bool allows,
                                       accp_error *error) {
    accp_policy table = {.struct_size = sizeof table, .context = (void *)policy};
    if (checks) table.check = check;
    if (allows) table.allows = is_allowed;
    return accp_session_add_policy(session, &table, error);
}

static void visit_value(void *visit, const accp_stored_value *value) {
    accpGoVisit((uintptr_t)visit, (void *)value);
}

accp_status accp_go_session_values(accp_session *session, uintptr_t visit, accp_error *error) {
    return accp_session_values(session, visit_value, (void *)visit, error);
}

static void visit_message(void *visit, const accp_context_message *message) {
    accpGoVisit((uintptr_t)visit, (void *)message);
}

accp_status accp_go_session_context_messages(accp_session *session, uintptr_t visit, accp_error *error) {
    return accp_session_context_messages(session, visit_message, (void *)visit, error);
}

static accp_status draft_of(accp_go_script script, accp_draft *draft, accp_error *error) {
    return accp_tape_draft((const accp_codec *)script.codec, script.steps, script.workspace, draft, error);
}

accp_status accp_go_session_encode(accp_session *session, accp_go_script script, accp_form form, accp_flags flags,
                                   accp_str *frame, accp_error *error) {
    accp_draft draft;
    accp_status status = draft_of(script, &draft, error);
    return status != ACCP_OK ? status : accp_session_encode(session, &draft, NULL, form, flags, frame, error);
}

accp_status accp_go_session_set(accp_session *session, accp_str name, accp_go_script script, accp_tier tier,
                                uint64_t time_to_live, accp_error *error) {
    accp_draft draft;
    accp_status status = draft_of(script, &draft, error);
    return status != ACCP_OK ? status : accp_session_set(session, name, &draft, tier, time_to_live, error);
}

static void on_message_out(void *link, accp_str frame) {
    accpGoMessageOut((uintptr_t)link, frame);
}

static accp_status on_message_in(void *link, accp_adapter *adapter, const accp_incoming *message, accp_error *error) {
    (void)adapter;
    (void)error;
    accpGoMessageIn((uintptr_t)link, (accp_incoming *)message);
    return ACCP_OK;
}

static accp_status on_tool_call(void *link, accp_adapter *adapter, const accp_incoming *request,
                                const accp_tool_call *call, accp_error *error) {
    (void)adapter;
    (void)call;
    (void)error;
    accpGoMessageIn((uintptr_t)link, (accp_incoming *)request);
    return ACCP_LATER;
}

static void on_error(void *link, const accp_error *error, accp_str raw) {
    accpGoError((uintptr_t)link, (accp_error *)error, raw);
}

static uint64_t link_now(void *link) {
    return accpGoLinkNow((uintptr_t)link);
}

accp_status accp_go_adapter_open(accp_adapter_options options, uintptr_t link, bool has_clock, accp_session *session,
                                 accp_adapter **adapter, accp_error *error) {
    const accp_harness harness = {
        .struct_size = sizeof harness,
        .context = (void *)link,
        .on_message_out = on_message_out,
        .on_message_in = on_message_in,
        .on_tool_call = on_tool_call,
        .on_error = on_error,
        .now = has_clock ? link_now : NULL,
    };
    return accp_adapter_open(&harness, &options, session, adapter, error);
}

accp_status accp_go_adapter_send(accp_adapter *adapter, accp_go_script script, accp_message_id *id, accp_error *error) {
    return accp_adapter_send(adapter, accp_tape_as_message(&script.steps), NULL, id, error);
}

accp_status accp_go_adapter_send_stream(accp_adapter *adapter, accp_str operation, accp_str text, size_t max_bytes,
                                        accp_stamp stamp, accp_message_id *id, accp_error *error) {
    return accp_adapter_send_stream(adapter, operation, text, max_bytes, &stamp, id, error);
}

accp_status accp_go_adapter_answer(accp_adapter *adapter, uint64_t call_id, accp_go_script script, bool is_frame,
                                   accp_error *error) {
    if (is_frame) return accp_adapter_answer_message(adapter, call_id, accp_tape_as_message(&script.steps), error);
    accp_draft draft;
    accp_status status = draft_of(script, &draft, error);
    return status != ACCP_OK ? status : accp_adapter_answer(adapter, call_id, accp_any_draft(&draft), error);
}

accp_status accp_go_reassembler_accept(accp_reassembler *reassembler, uintptr_t codec, accp_str frame,
                                       accp_workspace workspace, accp_str *text, accp_error *error) {
    accp_document document;
    accp_status status = accp_decode_frame((const accp_codec *)codec, frame, workspace, &document, error);
    return status != ACCP_OK ? status : accp_reassembler_accept(reassembler, &document, text, error);
}
