// Cuts the fuzzer's input into steps: a call, two bytes for its arguments, and a text that 0xFF ends.
#include "run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 48 };

void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    abort();
}

bool succeeded(Run *run, accp_status status) {
    EXPECT(status != ACCP_INTERNAL_ERROR);
    if (status == ACCP_OK || status == ACCP_INCOMPLETE) return status == ACCP_OK;
    EXPECT(run->error.status == status);
    EXPECT(accp_error_message(&run->error, buffer(run, 24)) > 0);
    copy(run, accp_error_subject(&run->error));
    return false;
}

void *block(Run *run, size_t size) {
    void **link = malloc(2 * sizeof *link);
    link[0] = run->blocks;
    run->blocks = link;
    return link[1] = size ? calloc(size, 1) : NULL;
}

accp_str copy(Run *run, accp_str text) {
    return accp_str_make(text.len ? memcpy(block(run, text.len), text.data, text.len) : NULL, text.len);
}

accp_buffer buffer(Run *run, size_t size) { return accp_buffer_make(block(run, size), size); }

static accp_workspace sized(Run *run, size_t node_count, size_t scratch_size) {
    return accp_workspace_make(block(run, node_count * sizeof(accp_node)), node_count, block(run, scratch_size), scratch_size);
}

accp_workspace workspace(Run *run, uint8_t size) {
    return size < 128 ? sized(run, size / 4, size % 16 * 4) : sized(run, 512, 2048);
}

accp_document *decoded(Run *run, const accp_codec *codec, accp_shape shape, accp_str text) {
    accp_needs needs;
    accp_document *document = block(run, sizeof *document);
    EXPECT(TRY(accp_decode_needs, codec, text, &needs));
    accp_workspace room = sized(run, needs.node_count, needs.scratch_size);
    if (TRY((shape == ACCP_SHAPE_FRAME ? accp_decode_frame : accp_decode_value), codec, text, room, document)) return document;
    EXPECT(run->error.status >= ACCP_PARSE_ERROR);
    return NULL;
}

void run_calls(const uint8_t *input, size_t len) {
    static Call *const calls[] = {
        build,      build,         build,       finish,     decode,     draft,        write_draft,  copy_value,
        add_schema, read_profiles, read_stream, run_script, call_session, call_session, call_adapter, call_adapter,
    };
    Run run = {.codec.struct_size = sizeof run.codec, .now = 1000};
    run.draft = block(&run, sizeof *run.draft);
    run.document = block(&run, sizeof *run.document);
    for (size_t at = 0, steps = 0; at + 3 <= len && steps < MOST_STEPS; steps++) {
        const uint8_t *text = input + at + 3, *end = memchr(text, 0xFF, len - at - 3);
        size_t text_len = (size_t)((end ? end : input + len) - text);
        Step step = {input[at + 1], input[at + 2], copy(&run, accp_str_make((const char *)text, text_len))};
        calls[input[at] % (sizeof calls / sizeof *calls)](&run, step);
        at += 3 + text_len + 1;
    }
    accp_adapter_close(run.adapter, NULL);
    accp_session_close(run.session, NULL);
    accp_reader_release(&run.reader);
    accp_reassembler_release(&run.reassembler);
    for (void **link = run.blocks, **next; link; link = next) {
        next = link[0];
        free(link[1]);
        free(link);
    }
}
