// Takes each message in the files given through both forms, the accessors and the builder, and prints it as JSON
// without its envelope. same-json.py compares that with the files.

#include "check.h"

// Copies a container by the plain loop, and checks that the loop over all descendants gives the same items.
static void rebuild(accp_builder *builder, accp_value container, const accp_item **flat) {
    const bool is_map = accp_value_kind(container) == ACCP_KIND_MAP;
    (is_map ? accp_builder_begin_map : accp_builder_begin_array)(builder);
    accp_item item;
    size_t count = 0;
    for (accp_items items = accp_value_items(container); accp_items_next(&items, &item); count++) {
        const accp_item *twin = (*flat)++;
        CHECK(twin->kind == item.kind && item.kind == accp_value_kind(twin->value));
        CHECK(twin->count == accp_value_count(item.value) && (is_map || item.key.len == 0));
        SAME(twin->key, item.key);
        SAME(twin->text, item.text);
        if (is_map) accp_builder_key(builder, item.key);
        switch (item.kind) {
            case ACCP_KIND_NULL: accp_builder_null(builder); break;
            case ACCP_KIND_FALSE:
            case ACCP_KIND_TRUE: accp_builder_bool(builder, item.kind == ACCP_KIND_TRUE); break;
            case ACCP_KIND_NUMBER: accp_builder_number(builder, item.text); break;
            case ACCP_KIND_TEXT: accp_builder_text(builder, item.text); break;
            case ACCP_KIND_REFERENCE: accp_builder_reference(builder, item.text); break;
            default: rebuild(builder, item.value, flat);
        }
    }
    CHECK(count == accp_value_count(container));
    accp_builder_end(builder);
}

// A walk gives the same items as the calls do, also on a library whose nodes it cannot read.
static void check_walk(accp_walk walk, const accp_item *expected, const accp_item *end) {
    for (accp_item item; accp_walk_next(&walk, &item); expected++) {
        CHECK(expected < end && item.kind == expected->kind && item.count == expected->count);
        CHECK(memcmp(&item.value, &expected->value, sizeof item.value) == 0 && item.key.data && item.text.data);
        SAME(item.key, expected->key);
        SAME(item.text, expected->text);
    }
    CHECK(expected == end);
}

static accp_str rebuilt(const accp_document *document, size_t json_len) {
    const size_t most = json_len / 2 + 16;
    accp_item *flat = piece(most * sizeof *flat), *end = flat;
    accp_items all = accp_value_descendants(accp_document_root(document));
    for (size_t count = 7; count == 7; end += count) count = accp_items_read(&all, end, 7);
    check_walk(accp_value_walk(accp_document_root(document)), flat, end);
    check_walk(accp_value_walk_in_layout(accp_document_root(document), ACCP_WALK_LAYOUT + 1), flat, end);

    accp_builder builder;
    accp_header header = {.struct_size = sizeof header};
    accp_draft draft;
    const accp_item *next = flat;
    accp_builder_init(&builder, workspace(most, json_len));
    rebuild(&builder, accp_document_root(document), &next);
    CHECK(next == end);
    OK(accp_document_header(document, &header, &error));
    OK(accp_builder_finish_frame(&builder, NULL, &header, &draft, &error));
    return write_draft(&draft, ACCP_FORM_CANONICAL);
}

static void message(accp_str line) {
    accp_draft *draft = draft_json(ACCP_SHAPE_FRAME, line);
    OK(accp_draft_set_envelope(draft, NULL, &error));
    const accp_str canonical = write_draft(draft, ACCP_FORM_CANONICAL);
    const accp_document *plain = decode(ACCP_SHAPE_FRAME, canonical);
    const accp_str json = json_of(plain);
    SAME(rebuilt(plain, json.len), canonical);
    SAME(rebuilt(decode(ACCP_SHAPE_FRAME, write_draft(draft, ACCP_FORM_COMPACT)), json.len), canonical);
    SAME(normal(json_of(decode(ACCP_SHAPE_VALUE, encode(ACCP_SHAPE_VALUE, ACCP_FORM_COMPACT, line)))), normal(line));
    printf("%.*s\n", (int)json.len, json.data);
}

int main(int count, char **paths) {
    CHECK(count > 1);
    while (*++paths) each_line(*paths, message);
    return 0;
}
