// Shims for sessions and adapters. A callback's context is a cgo.Handle, which is no pointer. A draft points
// into Go's memory, so it stays on the C stack.
#ifndef ACCP_GO_HOST_H
#define ACCP_GO_HOST_H

#include "bridge.h"

accp_status accp_go_session_open(accp_session_options options, uintptr_t hooks, bool has_clock, bool has_counter,
                                 bool has_summariser, accp_session **session, accp_error *error);
accp_status accp_go_session_add_policy(accp_session *session, uintptr_t policy, bool checks, bool allows,
                                       accp_error *error);
accp_status accp_go_session_values(accp_session *session, uintptr_t visit, accp_error *error);
accp_status accp_go_session_context_messages(accp_session *session, uintptr_t visit, accp_error *error);

// A script, with all that it takes to draft it.
typedef struct accp_go_script {
    uintptr_t codec;
    accp_str steps;
    accp_workspace workspace;
} accp_go_script;

accp_status accp_go_session_encode(accp_session *session, accp_go_script script, accp_form form, accp_flags flags,
                                   accp_str *frame, accp_error *error);
accp_status accp_go_session_set(accp_session *session, accp_str name, accp_go_script script, accp_tier tier,
                                uint64_t time_to_live, accp_error *error);

accp_status accp_go_adapter_open(accp_adapter_options options, uintptr_t link, bool has_clock, accp_session *session,
                                 accp_adapter **adapter, accp_error *error);
accp_status accp_go_adapter_send(accp_adapter *adapter, accp_go_script script, accp_message_id *id, accp_error *error);
accp_status accp_go_adapter_send_stream(accp_adapter *adapter, accp_str operation, accp_str text, size_t max_bytes,
                                        accp_stamp stamp, accp_message_id *id, accp_error *error);
accp_status accp_go_adapter_answer(accp_adapter *adapter, uint64_t call_id, accp_go_script script, bool is_frame,
                                   accp_error *error);

// Decodes a chunk's frame and takes it in.
accp_status accp_go_reassembler_accept(accp_reassembler *reassembler, uintptr_t codec, accp_str frame,
                                       accp_workspace workspace, accp_str *text, accp_error *error);

#endif
