// What the C tests share. A failed check ends the program.

#ifndef CHECK_H
#define CHECK_H

#define _DEFAULT_SOURCE
#include <accp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static accp_error error;

static inline void check_status(accp_status got, accp_status wanted, const char *file, int line) {
    if (got == wanted) return;
    char words[512];
    accp_error_message(&error, ACCP_BUFFER(words));
    fprintf(stderr, "%s:%d: status %d, not %d; the last error: %s\n", file, line, (int)got, (int)wanted, words);
    exit(1);
}

static inline void check_text(accp_str got, accp_str wanted, const char *file, int line) {
    if (accp_str_equals(got, wanted)) return;
    fprintf(stderr, "%s:%d:\n     got %.*s\n  wanted %.*s\n", file, line, (int)got.len, got.data, (int)wanted.len,
            wanted.data);
    exit(1);
}

#define STATUS(call, wanted) check_status(call, wanted, __FILE__, __LINE__)
#define OK(call) STATUS(call, ACCP_OK)
#define SAME(got, wanted) check_text(got, wanted, __FILE__, __LINE__)
#define IS(got, literal) SAME(got, ACCP_STR(literal))
#define CHECK(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), exit(1)))

static inline bool contains(accp_str text, const char *part) {
    for (size_t at = 0, len = strlen(part); at + len <= text.len; at++) {
        if (memcmp(text.data + at, part, len) == 0) return true;
    }
    return false;
}

static inline bool error_says(const char *part) {
    char words[512];
    accp_error_message(&error, ACCP_BUFFER(words));
    return strstr(words, part) != NULL;
}

// Memory that lives until `release_all`. Each piece has its exact size, so that the checkers see any access past it.
static void *pieces[4096];
static size_t piece_count;

static inline void *piece(size_t size) {
    CHECK(piece_count < sizeof pieces / sizeof *pieces);
    return pieces[piece_count++] = size ? malloc(size) : NULL;
}

static inline void release_to(size_t count) {
    while (piece_count > count) free(pieces[--piece_count]);
}

static inline void release_all(void) { release_to(0); }

static inline accp_str copy(accp_str text) {
    return text.len ? accp_str_make(memcpy(piece(text.len), text.data, text.len), text.len) : text;
}

static inline accp_workspace workspace(size_t nodes, size_t scratch) {
    accp_node *room = piece(nodes * sizeof(accp_node));
    return accp_workspace_make(room, nodes, piece(scratch), scratch);
}

static inline accp_status try_decode(const accp_codec *codec, accp_shape shape, accp_str input,
                                     accp_document **document) {
    accp_needs needs;
    OK(accp_decode_needs(codec, input, &needs, &error));
    *document = piece(sizeof **document);
    const accp_workspace room = workspace(needs.node_count, needs.scratch_size);
    return (shape == ACCP_SHAPE_FRAME ? accp_decode_frame : accp_decode_value)(codec, input, room, *document, &error);
}

static inline accp_document *decode(accp_shape shape, accp_str input) {
    accp_document *document;
    OK(try_decode(NULL, shape, input, &document));
    return document;
}

// Asks for the size, and then writes into just that much.
static inline accp_str write_draft(accp_draft *draft, accp_form form) {
    size_t len;
    STATUS(accp_draft_write(draft, form, accp_buffer_make(NULL, 0), &len, &error), ACCP_OUTPUT_TOO_SMALL);
    const accp_buffer out = accp_buffer_make(piece(error.needed), error.needed);
    OK(accp_draft_write(draft, form, out, &len, &error));
    return accp_str_make(out.data, len);
}

static inline accp_str json_of(const accp_document *document) {
    size_t len;
    STATUS(accp_document_write_json(document, accp_buffer_make(NULL, 0), &len, &error), ACCP_OUTPUT_TOO_SMALL);
    const accp_buffer out = accp_buffer_make(piece(error.needed), error.needed);
    OK(accp_document_write_json(document, out, &len, &error));
    return accp_str_make(out.data, len);
}

static inline accp_draft *draft_json(accp_shape shape, accp_str json) {
    accp_needs needs;
    accp_draft *draft = piece(sizeof *draft);
    OK(accp_json_needs(json, &needs, &error));
    OK(accp_draft_from_json(NULL, shape, json, workspace(needs.node_count, needs.scratch_size), draft, &error));
    return draft;
}

static inline accp_str encode(accp_shape shape, accp_form form, accp_str json) {
    return write_draft(draft_json(shape, json), form);
}

// JSON in a spelling that is the same for equal values.
static inline accp_str normal(accp_str json) { return encode(ACCP_SHAPE_VALUE, ACCP_FORM_CANONICAL, json); }

static inline accp_value member(accp_value map, const char *key) { return accp_value_get(map, accp_str_from_c(key)); }

static inline accp_str text_of(accp_value value) {
    accp_str text;
    OK(accp_value_as_text(value, &text, &error));
    return text;
}

// Gives `visit` each line of a file, and returns how many there were.
static inline size_t each_line(const char *path, void (*visit)(accp_str line)) {
    FILE *file = fopen(path, "r");
    CHECK(file);
    char *line = NULL;
    size_t size = 0, count = 0;
    for (ssize_t len; (len = getline(&line, &size, file)) > 0; count++) {
        visit(copy(accp_str_make(line, (size_t)len)));
        release_all();
    }
    free(line);
    fclose(file);
    CHECK(count > 0);
    return count;
}

#endif
