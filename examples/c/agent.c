// An agent on standard input and output, with no heap: the adapter does the protocol, and `add` is its one tool.

#include <accp.h>
#include <stdio.h>

static void on_message_out(void *link, accp_str frame) {
    fwrite(frame.data, 1, frame.len, link);
    fflush(link);
}

static accp_status on_message_in(void *link, accp_adapter *adapter, const accp_incoming *message, accp_error *error) {
    (void)link;
    accp_chat chat = {.struct_size = sizeof chat};
    if (accp_chat_read(message->document, &chat, NULL)) return ACCP_OK;
    const accp_chat reply = {.struct_size = sizeof reply, .content = ACCP_STR("I can only add.")};
    return accp_adapter_send(adapter, accp_chat_as_message(&reply), message->reply_stamp, NULL, error);
}

static accp_status on_tool_call(void *link, accp_adapter *adapter, const accp_incoming *request,
                                const accp_tool_call *call, accp_error *error) {
    (void)link;
    if (!accp_str_equals(call->tool_name, ACCP_STR("add"))) return ACCP_TOOL_NOT_FOUND;
    double a, b;
    if (accp_value_as_double(accp_value_get(call->arguments.value, ACCP_STR("a")), &a, error)) return error->status;
    if (accp_value_as_double(accp_value_get(call->arguments.value, ACCP_STR("b")), &b, error)) return error->status;

    accp_node nodes[1];
    char scratch[32];
    accp_builder builder;
    accp_draft sum;
    accp_builder_init(&builder, ACCP_WORKSPACE(nodes, scratch));
    accp_builder_double(&builder, a + b);
    if (accp_builder_finish_value(&builder, NULL, &sum, error)) return error->status;
    return accp_adapter_answer(adapter, request->call_id, accp_any_draft(&sum), error);
}

int main(void) {
    static accp_node nodes[128];
    static char bytes[8192];
    static accp_envelope_session session;
    static accp_adapter adapter;
    const accp_harness harness = {.struct_size = sizeof harness,
                                  .context = stdout,
                                  .on_message_out = on_message_out,
                                  .on_message_in = on_message_in,
                                  .on_tool_call = on_tool_call};
    const accp_adapter_options options = {.struct_size = sizeof options, .agent_id = ACCP_STR("adder")};
    accp_error error;

    // A device keeps this number, and raises it at each boot, so that its message ids never repeat.
    accp_envelope_session_init_boot_count(&session, 1);
    accp_status status =
        accp_adapter_init(&adapter, &harness, &options, &session, ACCP_WORKSPACE(nodes, bytes), &error);
    if (!status) status = accp_adapter_on_session_start(&adapter, &error);
    for (int next; !status && (next = getchar()) != EOF;) {
        const char byte = (char)next;
        status = accp_adapter_receive(&adapter, accp_str_make(&byte, 1), &error);
    }
    if (!status) status = accp_adapter_on_session_end(&adapter, &error);
    if (!status) return 0;

    char message[256];
    accp_error_message(&error, ACCP_BUFFER(message));
    fprintf(stderr, "%s\n", message);
    return 1;
}
