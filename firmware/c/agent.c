// An edge agent: it answers tool calls on a serial line, with no heap and no clock.

#include "board.h"
#include "link.h"

typedef struct {
    int32_t position;
} device;

static bool is_named(const accp_tool_call *call, accp_str name) {
    return call->tool_name.len == name.len && !__builtin_memcmp(call->tool_name.data, name.data, name.len);
}

static accp_status read_int32(accp_value map, accp_str key, int64_t *number, accp_error *error) {
    const accp_status status = accp_value_as_int64(accp_value_get(map, key), number, error);
    return status || (*number >= INT32_MIN && *number <= INT32_MAX) ? status : ACCP_TYPE_MISMATCH;
}

// Turns a motor, and so must not run twice for one call.
static accp_status move(device *self, accp_value arguments, accp_builder *result, accp_error *error) {
    int64_t steps;
    int32_t position;
    const accp_status status = read_int32(arguments, ACCP_STR("steps"), &steps, error);
    if (status) return status;
    if (__builtin_add_overflow(self->position, steps, &position)) return ACCP_TOOL_EXEC_FAILED;
    self->position = position;
    accp_builder_int64(result, position);
    return ACCP_OK;
}

static accp_status sum(accp_value arguments, accp_builder *result, accp_error *error) {
    const accp_value readings = accp_value_get(arguments, ACCP_STR("readings"));
    if (accp_value_kind(readings) != ACCP_KIND_ARRAY) return ACCP_TYPE_MISMATCH;
    accp_str label;
    accp_status status = accp_value_as_text(accp_value_get(arguments, ACCP_STR("label")), &label, error);
    if (status) return status;

    int64_t total = 0, value;
    accp_item reading;
    for (accp_items items = accp_value_items(readings); accp_items_next(&items, &reading); total += value) {
        if ((status = read_int32(reading.value, ACCP_STR("value"), &value, error))) return status;
    }
    accp_builder_begin_map(result);
    accp_builder_key(result, ACCP_STR("label"));
    accp_builder_text(result, label);
    accp_builder_key(result, ACCP_STR("total"));
    accp_builder_int64(result, total);
    accp_builder_end(result);
    return ACCP_OK;
}

static accp_status on_tool_call(void *context, accp_adapter *adapter, const accp_incoming *request,
                                const accp_tool_call *call, accp_error *error) {
    static accp_node nodes[8];
    static char scratch[MAX_FRAME];
    accp_builder builder;
    accp_draft result;
    accp_builder_init(&builder, ACCP_WORKSPACE(nodes, scratch));

    accp_status status = ACCP_TOOL_NOT_FOUND;
    if (is_named(call, ACCP_STR("move"))) status = move(context, call->arguments.value, &builder, error);
    if (is_named(call, ACCP_STR("sum"))) status = sum(call->arguments.value, &builder, error);
    if (!status) status = accp_builder_finish_value(&builder, NULL, &result, error);
    return status ? status : accp_adapter_answer(adapter, request->call_id, accp_any_draft(&result), error);
}

static void on_message_out(void *context, accp_str frame) {
    (void)context;
    link_send(frame);
}

int main(void) {
    static accp_node nodes[256];
    static char bytes[8 * MAX_FRAME];
    static accp_envelope_session session;
    static accp_adapter adapter;
    static device self;
    const accp_harness harness = {
        .struct_size = sizeof harness, .context = &self, .on_message_out = on_message_out, .on_tool_call = on_tool_call};
    const accp_adapter_options options = {.struct_size = sizeof options, .agent_id = ACCP_STR("edge")};

    // With no clock and no entropy, the boot count keeps message ids from repeating.
    accp_envelope_session_init_boot_count(&session, count_boot());
    // A failure is the device's own: a peer's bad frame is answered.
    return accp_adapter_init(&adapter, &harness, &options, &session, ACCP_WORKSPACE(nodes, bytes), NULL) ||
           accp_adapter_on_session_start(&adapter, NULL) || link_serve(&adapter) ||
           accp_adapter_on_session_end(&adapter, NULL);
}
