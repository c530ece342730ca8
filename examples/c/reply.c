// Decodes a tool call and builds its reply, with no heap.

#include <accp.h>
#include <stdio.h>

static int fail(const accp_error *error) {
    char message[256];
    accp_error_message(error, ACCP_BUFFER(message));
    fprintf(stderr, "%s\n", message);
    return 1;
}

int main(void) {
    const accp_str request = ACCP_STR("@planner>req:tool{args:{values:[3,4,5]}|schema:TC|tool:sum}");
    accp_node nodes[32], reply_nodes[16];
    char scratch[64], reply_scratch[64], out[128];
    accp_error error;

    accp_document document;
    if (accp_decode_frame(NULL, request, ACCP_WORKSPACE(nodes, scratch), &document, &error)) return fail(&error);
    const accp_value payload = accp_document_root(&document);
    const accp_value values = accp_value_get(accp_value_get(payload, ACCP_STR("arguments")), ACCP_STR("values"));

    accp_items items;
    if (accp_value_as_array(values, &items, &error)) return fail(&error);
    int64_t sum = 0;
    accp_item item;
    while (accp_items_next(&items, &item)) {
        int64_t number;
        if (accp_value_as_int64(item.value, &number, &error)) return fail(&error);
        sum += number;
    }

    accp_builder builder;
    accp_builder_init(&builder, ACCP_WORKSPACE(reply_nodes, reply_scratch));
    accp_builder_begin_map(&builder);
    accp_builder_key(&builder, ACCP_STR("tool_name"));
    accp_builder_value(&builder, accp_value_get(payload, ACCP_STR("tool_name")));
    accp_builder_key(&builder, ACCP_STR("result"));
    accp_builder_int64(&builder, sum);
    accp_builder_end(&builder);

    const accp_header header = {.struct_size = sizeof header,
                                .agent_id = ACCP_STR("calculator"),
                                .intent = ACCP_INTENT_DONE,
                                .operation = ACCP_STR("tool"),
                                .schema_code = ACCP_STR("TC")};
    accp_draft draft;
    size_t len;
    if (accp_builder_finish_frame(&builder, NULL, &header, &draft, &error)) return fail(&error);
    if (accp_draft_write(&draft, ACCP_FORM_CANONICAL, ACCP_BUFFER(out), &len, &error)) return fail(&error);
    printf("%.*s\n", (int)len, out);
    return 0;
}
