// Steps for the codec. Whatever is written must decode, and give the same canonical text again.
#include <string.h>

#include "run.h"

static accp_shape shape_of(Step step) { return step.choice & 1 ? ACCP_SHAPE_VALUE : ACCP_SHAPE_FRAME; }

static accp_draft *new_draft(Run *run, accp_shape shape) {
    run->draft_shape = shape;
    return run->draft = block(run, sizeof *run->draft);
}

// Writes into `size` bytes, and then into as many as the error asks for. The text is empty after any other failure.
static accp_str written(Run *run, accp_draft *draft, accp_form form, size_t size) {
    size_t len = 0;
    accp_buffer out = buffer(run, size);
    if (!TRY(accp_draft_write, draft, form, out, &len)) {
        if (run->error.status != ACCP_OUTPUT_TOO_SMALL) return accp_str_make(NULL, 0);
        out = buffer(run, run->error.needed);
        EXPECT(TRY(accp_draft_write, draft, form, out, &len));
    }
    return copy(run, accp_str_make(out.data, len));
}

void build(Run *run, Step step) {
    accp_builder *builder = &run->builder;
    union { uint64_t whole; double wide; float narrow; } bits = {0};
    if (step.text.len) memcpy(&bits, step.text.data, step.text.len < sizeof bits ? step.text.len : sizeof bits);
    if (step.choice & 16) accp_builder_key(builder, step.text);
    switch (step.choice % 16) {
    case 0: accp_builder_init(builder, workspace(run, step.size)); break;
    case 1: accp_builder_begin_map(builder); break;
    case 2: accp_builder_begin_array(builder); break;
    case 3: accp_builder_end(builder); break;
    case 4: accp_builder_null(builder); break;
    case 5: accp_builder_bool(builder, step.size & 1); break;
    case 6: accp_builder_text(builder, step.text); break;
    case 7: accp_builder_int64(builder, (int64_t)bits.whole); break;
    case 8: accp_builder_uint64(builder, bits.whole); break;
    case 9: accp_builder_double(builder, bits.wide); break;
    case 10: accp_builder_float(builder, bits.narrow); break;
    case 11: accp_builder_number(builder, step.text); break;
    case 12: accp_builder_reference(builder, step.text); break;
    case 13: accp_builder_value(builder, accp_document_root(run->document)); break;
    case 14: accp_builder_json(builder, step.text); break;
    default: accp_builder_key(builder, step.text);
    }
}

void finish(Run *run, Step step) {
    accp_header header = {.struct_size = sizeof header, .agent_id = step.text, .operation = step.text, .intent = step.size % 16};
    if (step.choice & 2) header.msg_id = header.session_id = step.text;
    if (step.choice & 4) header.schema_code = step.text;
    accp_draft *draft = new_draft(run, shape_of(step));
    if (shape_of(step) == ACCP_SHAPE_VALUE) {
        TRY(accp_builder_finish_value, &run->builder, &run->codec, draft);
    } else {
        TRY(accp_builder_finish_frame, &run->builder, &run->codec, &header, draft);
    }
    write_draft(run, step);
}

void decode(Run *run, Step step) {
    size_t len = 0, again_len = 0;
    accp_buffer out = buffer(run, step.choice * 8u), again = buffer(run, out.size);
    bool is_written = TRY(accp_to_json, &run->codec, shape_of(step), step.text, workspace(run, step.size), out, &len);
    bool is_refused = !is_written && run->error.status >= ACCP_PARSE_ERROR;
    accp_document *document = decoded(run, &run->codec, shape_of(step), step.text);
    EXPECT(document ? !is_refused : !is_written);
    run->document = document ? document : block(run, sizeof *document);
    if (is_written) {
        EXPECT(TRY(accp_document_write_json, document, again, &again_len));
        EXPECT(accp_str_equals(accp_str_make(out.data, len), accp_str_make(again.data, again_len)));
    }
}

void draft(Run *run, Step step) {
    accp_header header = {.struct_size = sizeof header};
    accp_draft *draft = new_draft(run, shape_of(step));
    TRY((step.choice & 2 ? accp_draft_from_json : accp_draft_from_text), &run->codec, shape_of(step), step.text,
        workspace(run, step.size), draft);
    if (step.choice & 4) TRY(accp_draft_set_envelope, draft, TRY(accp_document_header, run->document, &header) ? &header : NULL);
}

void write_draft(Run *run, Step step) {
    accp_str canonical = written(run, run->draft, ACCP_FORM_CANONICAL, step.size);
    accp_str text = written(run, run->draft, step.choice & 8 ? ACCP_FORM_COMPACT : ACCP_FORM_CANONICAL, step.size);
    if (!text.len) return;
    accp_draft again;
    EXPECT(text.len <= canonical.len && decoded(run, &run->codec, run->draft_shape, text));
    if (TRY(accp_draft_from_text, &run->codec, run->draft_shape, text, workspace(run, 255), &again)) {
        EXPECT(accp_str_equals(written(run, &again, ACCP_FORM_CANONICAL, 0), canonical));
    }
}

// Adds a value through the typed accessors, and returns how many items it holds at every depth.
static size_t add_by_parts(Run *run, accp_builder *builder, accp_value value) {
    accp_kind kind = accp_value_kind(value);
    accp_str text;
    bool truth;
    if (kind == ACCP_KIND_NULL) accp_builder_null(builder);
    if (accp_value_as_bool(value, &truth, NULL) == ACCP_OK) accp_builder_bool(builder, truth);
    if (accp_value_as_text(value, &text, NULL) == ACCP_OK) accp_builder_text(builder, text);
    if (accp_value_as_number(value, &text, NULL) == ACCP_OK) accp_builder_number(builder, text);
    if (accp_value_as_reference(value, &text, NULL) == ACCP_OK) accp_builder_reference(builder, text);
    accp_value_as_int64(value, &(int64_t){0}, NULL);
    accp_value_as_double(value, &(double){0}, NULL);
    if (kind != ACCP_KIND_MAP && kind != ACCP_KIND_ARRAY) return 0;

    size_t count = 0, descendants = 0;
    accp_item item;
    (kind == ACCP_KIND_MAP ? accp_builder_begin_map : accp_builder_begin_array)(builder);
    for (accp_items items = accp_value_items(value); accp_items_next(&items, &item); count++) {
        if (kind == ACCP_KIND_MAP) accp_builder_key(builder, item.key);
        EXPECT(accp_value_kind(kind == ACCP_KIND_MAP ? accp_value_get(value, item.key) : accp_value_at(value, count)));
        descendants += add_by_parts(run, builder, item.value);
    }
    accp_builder_end(builder);
    EXPECT(count == accp_value_count(value));
    return count + descendants;
}

void copy_value(Run *run, Step step) {
    accp_value root = accp_document_root(run->document);
    accp_builder whole, by_parts;
    accp_builder_init(&whole, workspace(run, 255));
    accp_builder_init(&by_parts, workspace(run, 255));
    accp_builder_value(&whole, root);
    size_t left = add_by_parts(run, &by_parts, root), capacity = 1u + step.size % 8, count;

    accp_item *batch = block(run, capacity * sizeof *batch);
    accp_items items = accp_value_descendants(root);
    while ((count = accp_items_read(&items, batch, capacity))) left -= count;
    EXPECT(left == 0);

    accp_draft other, *draft = new_draft(run, ACCP_SHAPE_VALUE);
    if (TRY(accp_builder_finish_value, &whole, NULL, draft) && TRY(accp_builder_finish_value, &by_parts, NULL, &other)) {
        EXPECT(accp_str_equals(written(run, draft, ACCP_FORM_CANONICAL, 0), written(run, &other, ACCP_FORM_CANONICAL, 0)));
    }
}

#define READ_AND_DRAFT(name) \
    do { \
        accp_##name *profile = block(run, sizeof *profile); \
        profile->struct_size = sizeof *profile; \
        if (TRY(accp_##name##_read, run->document, profile)) { \
            TRY(accp_draft_from_message, &run->codec, step.text, accp_##name##_as_message(profile), \
                workspace(run, step.size), new_draft(run, ACCP_SHAPE_FRAME)); \
            write_draft(run, step); \
        } \
    } while (0)

void read_profiles(Run *run, Step step) {
    READ_AND_DRAFT(chat);
    READ_AND_DRAFT(tool_call);
    READ_AND_DRAFT(tool_result);
    READ_AND_DRAFT(transaction);
    READ_AND_DRAFT(task);
    READ_AND_DRAFT(report);
    READ_AND_DRAFT(failure);
    READ_AND_DRAFT(chunk);
    accp_str joined = {0};
    if (step.choice & 1) {
        accp_reassembler_release(&run->reassembler);
        TRY(accp_reassembler_init, &run->reassembler, buffer(run, step.size * 4u));
    }
    if (TRY(accp_reassembler_accept, &run->reassembler, run->document, &joined)) copy(run, joined);
}

void read_stream(Run *run, Step step) {
    accp_reader *reader = &run->reader;
    if (step.choice & 2) accp_reader_release(reader);
    if (step.choice % 8 == 2) TRY(accp_reader_init, reader, NULL, ACCP_SHAPE_FRAME, buffer(run, step.size));
    if (step.choice % 8 == 3) TRY(accp_reader_init_growing, reader, NULL, ACCP_SHAPE_FRAME);
    for (size_t at = 0, taken = 0; at < step.text.len; at += taken) {
        accp_str rest = accp_str_make(step.text.data + at, step.text.len - at);
        accp_status status = accp_reader_advance(reader, rest, &taken, &run->error);
        if (!succeeded(run, status) && status != ACCP_LIMIT_EXCEEDED) break;
        EXPECT(taken <= rest.len && accp_reader_position(reader, step.size).line > 0);
        if (status == ACCP_OK && !decoded(run, NULL, ACCP_SHAPE_FRAME, accp_reader_text(reader))) {
            accp_reader_reject(reader, &run->error);
        }
    }
    if (step.choice & 8 && accp_reader_finish(reader)) copy(run, accp_reader_text(reader));
}

// Documents borrow the old registry, so each schema goes into a copy.
void add_schema(Run *run, Step step) {
    accp_registry *registry = block(run, sizeof *registry);
    size_t len = step.choice % (step.text.len + 1);
    accp_field field = {accp_str_from_c("field"), accp_str_make(step.text.data, len),
                        accp_str_make(len < step.text.len ? step.text.data + len : NULL, step.text.len - len)};
    char code[] = {'F', (char)('Z' - step.size % 2), 0};
    if (TRY(accp_registry_init, registry, buffer(run, step.size), run->codec.registry) &&
        TRY(accp_registry_add, registry, accp_str_from_c(code), &field, 1)) {
        EXPECT(TRY(accp_registry_hash, registry, accp_str_from_c(code), &(accp_hash){{0}}));
        run->codec.registry = registry;
    }
}

// The Go module's way in. Its scripts hold raw numbers, so the bytes are any at all.
void run_script(Run *run, Step step) {
    size_t len = 0;
    accp_buffer out = buffer(run, 512);
    if (TRY(accp_tape_encode, &run->codec, step.choice & 1, step.text, workspace(run, step.size), out, &len)) {
        accp_str text = copy(run, accp_str_make(out.data, len));
        EXPECT(len > 0 && decoded(run, &run->codec, *text.data == '@' ? ACCP_SHAPE_FRAME : ACCP_SHAPE_VALUE, text));
    }
    TRY(accp_tape_decode, &run->codec, shape_of(step), step.text, workspace(run, step.size), &(accp_tape){0});
}
