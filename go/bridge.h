// Shims for the hot calls. cgo checks, at every call, each argument whose type can hold a pointer,
// so these take the codec as an integer and give their results in a struct without pointers.
#ifndef ACCP_GO_BRIDGE_H
#define ACCP_GO_BRIDGE_H

#include <stdlib.h>
#include <string.h>

#define ACCP_TAPE_ACCESS
#include <accp.h>

typedef struct accp_go_result {
    size_t node_count;
    // Of the output or, after a decode, of the scratch that was used.
    size_t len;
    // How much of the schema's text follows the used scratch.
    size_t schema_len;
    accp_error error;
} accp_go_result;

// Copies the schema's text too, so that nothing in Go points into a registry that may be freed.
static inline accp_status accp_go_decode(uintptr_t codec, accp_shape shape, accp_str input, accp_workspace workspace,
                                         accp_go_result *result) {
    accp_tape tape;
    accp_status status = accp_tape_decode((const accp_codec *)codec, shape, input, workspace, &tape, &result->error);
    if (status != ACCP_OK) return status;
    if (tape.schema.len > workspace.scratch_size - tape.scratch_len) {
        result->error.needed = tape.scratch_len + tape.schema.len;
        return ACCP_SCRATCH_TOO_SMALL;
    }
    if (tape.schema.len > 0) memcpy(workspace.scratch + tape.scratch_len, tape.schema.data, tape.schema.len);
    result->node_count = tape.node_count;
    result->len = tape.scratch_len;
    result->schema_len = tape.schema.len;
    return ACCP_OK;
}

static inline accp_status accp_go_encode(uintptr_t codec, accp_form form, accp_str script, accp_workspace workspace,
                                         accp_buffer out, accp_go_result *result) {
    return accp_tape_encode((const accp_codec *)codec, form, script, workspace, out, &result->len, &result->error);
}

static inline accp_status accp_go_from_json(uintptr_t codec, accp_shape shape, accp_form form, accp_str json,
                                            accp_workspace workspace, accp_buffer out, accp_go_result *result) {
    return accp_from_json((const accp_codec *)codec, shape, form, json, workspace, out, &result->len, &result->error);
}

static inline accp_status accp_go_to_json(uintptr_t codec, accp_shape shape, accp_str input, accp_workspace workspace,
                                          accp_buffer out, accp_go_result *result) {
    return accp_to_json((const accp_codec *)codec, shape, input, workspace, out, &result->len, &result->error);
}

#endif
