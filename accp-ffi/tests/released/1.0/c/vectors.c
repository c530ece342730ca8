// Every case in vectors/, which is the working directory.

#include "check.h"

static accp_value parse(accp_str line) { return accp_document_root(decode(ACCP_SHAPE_VALUE, normal(line))); }

static void round_trip(accp_shape shape, accp_value test) {
    const accp_str json = copy(text_of(member(test, "json")));
    SAME(encode(shape, ACCP_FORM_CANONICAL, json), text_of(member(test, "canonical")));
    for (accp_form form = ACCP_FORM_CANONICAL; form <= ACCP_FORM_COMPACT; form++) {
        SAME(normal(json_of(decode(shape, encode(shape, form, json)))), normal(json));
    }
}

static void value(accp_str line) { round_trip(ACCP_SHAPE_VALUE, parse(line)); }
static void message(accp_str line) { round_trip(ACCP_SHAPE_FRAME, parse(line)); }

static void accepted(accp_str line) {
    const accp_value test = parse(line);
    const accp_document *document = decode(ACCP_SHAPE_FRAME, copy(text_of(member(test, "frame"))));
    SAME(normal(json_of(document)), normal(text_of(member(test, "json"))));
}

static void refused(accp_str line) {
    const accp_value test = parse(line);
    accp_document *document;
    char code[16];
    sprintf(code, "E%d", (int)try_decode(NULL, ACCP_SHAPE_FRAME, copy(text_of(member(test, "frame"))), &document));
    SAME(accp_str_from_c(code), text_of(member(test, "code")));
    CHECK(error_says(code) && accp_value_kind(accp_document_root(document)) == ACCP_KIND_MISSING);
}

static void expect_report(accp_reader *reader, accp_status status, accp_items *reports) {
    accp_item wanted;
    accp_draft draft;
    CHECK(accp_items_next(reports, &wanted));
    if (status == ACCP_OK) {
        const accp_str text = accp_reader_text(reader);
        status = accp_draft_from_text(NULL, ACCP_SHAPE_FRAME, text, workspace(1024, 4096), &draft, &error);
        if (status != ACCP_OK) accp_reader_reject(reader, &error);
    }
    CHECK((status != ACCP_OK) == (wanted.kind == ACCP_KIND_NULL));
    if (status == ACCP_OK) SAME(write_draft(&draft, ACCP_FORM_CANONICAL), wanted.text);
}

static void stream(accp_str line) {
    const accp_value test = parse(line);
    const accp_str bytes = text_of(member(test, "stream"));
    for (size_t size = 1, kept = piece_count; size <= bytes.len + 1; size++, release_to(kept)) {
        accp_items reports = accp_value_items(member(test, "reports"));
        accp_reader reader;
        OK(accp_reader_init(&reader, NULL, ACCP_SHAPE_FRAME, accp_buffer_make(piece(1024), 1024), &error));
        for (size_t at = 0, taken; at < bytes.len; at += taken) {
            const size_t end = at - at % size + size;
            const accp_str rest = accp_str_make(bytes.data + at, (end < bytes.len ? end : bytes.len) - at);
            const accp_status status = accp_reader_advance(&reader, rest, &taken, &error);
            if (status != ACCP_INCOMPLETE) expect_report(&reader, status, &reports);
        }
        if (accp_reader_finish(&reader)) expect_report(&reader, ACCP_OK, &reports);
        accp_item unreported;
        CHECK(!accp_items_next(&reports, &unreported));
    }
}

static accp_str optional_text(accp_value value) {
    accp_str text = {NULL, 0};
    accp_value_as_text(value, &text, NULL);
    return text;
}

static void hashes(accp_str line) {
    const accp_value test = parse(line);
    accp_registry registry;
    accp_item schema, field;
    accp_hash hash;
    OK(accp_registry_init(&registry, accp_buffer_make(piece(512), 512), NULL, &error));
    for (accp_items added = accp_value_items(member(test, "added")); accp_items_next(&added, &schema);) {
        accp_field *fields = piece(schema.count * sizeof *fields), *next = fields;
        for (accp_items given = accp_value_items(schema.value); accp_items_next(&given, &field);) {
            *next++ = (accp_field){text_of(member(field.value, "name")), optional_text(member(field.value, "abbrev")),
                                   optional_text(member(field.value, "default"))};
        }
        OK(accp_registry_add(&registry, schema.key, fields, schema.count, &error));
    }
    OK(accp_registry_hash(&registry, ACCP_STR(""), &hash, &error));
    SAME(accp_str_from_c(hash.digits), text_of(member(test, "hash")));
    for (accp_items each = accp_value_items(member(test, "schema_hashes")); accp_items_next(&each, &schema);) {
        OK(accp_registry_hash(&registry, schema.key, &hash, &error));
        SAME(accp_str_from_c(hash.digits), schema.text);
    }
}

int main(void) {
    each_line("values.jsonl", value);
    each_line("messages.jsonl", message);
    each_line("accepted.jsonl", accepted);
    each_line("refused.jsonl", refused);
    each_line("streams.jsonl", stream);
    each_line("hashes.jsonl", hashes);
    return 0;
}
