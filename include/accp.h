// libaccp: the Agent Context Compression Protocol for C99 and later. The manual is docs/c.md.
// Generated from accp-ffi by `accp-ffi/write-header`. Do not edit.
//
// These rules hold for every function, unless its comment says otherwise.
//
// Ownership  You allocate every struct and buffer. Only what a `_new` or `_open` function returns is the
//            library's, and goes back to the matching `_free`.
// Lifetime   An argument is borrowed only for the call. A type that borrows for longer says what it borrows:
//            keep that alive and unchanged while you use it. Memory that a call writes overlaps no other argument.
// Threads    Nothing is global or thread-local. Threads may share what is passed as const. An object that is
//            passed without const is for one thread at a time, and may move between threads.
// Errors     A call returns a status, and on failure fills in `error`, which may be NULL. A NULL pointer, a short
//            buffer, invalid UTF-8, and an object that is zeroed, finished or failed all give a status.
// Output     Text goes to `out` with no NUL, and its length to `len`. The rest of `out` is left unspecified.
// Growth     A struct that starts with `struct_size` may gain members. Zero it, and set that to its size.
//
// Define ACCP_CODEC_ONLY if you link the codec-only or the bare-metal library.

#ifndef ACCP_H
#define ACCP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(ACCP_CODEC_ONLY)
#define ACCP_HOST
#endif

// Changes when a program built for an earlier library would break. It is the number in the soname.
#define ACCP_ABI_MAJOR 1

// Rises when functions, constants or members of sized structs are added.
#define ACCP_ABI_MINOR 0

// Builds one value in a workspace, into which it copies all text. Keys may come in any order, and the last
// of two equal ones wins. The calls that add to it return nothing: the first mistake, or the room needed,
// is reported by the finish. It needs no freeing. One thread at a time.
typedef struct accp_builder {
    uint64_t private_mark;
    size_t private_words[36];
} accp_builder;

// One slot of the tape. Its contents are private, and need no initialising.
typedef struct accp_node {
    uint32_t private_words[4];
} accp_node;

// The memory lent to one message: a node for each key and value, and scratch for text that has
// escapes or that a builder copies.
typedef struct accp_workspace {
    struct accp_node *nodes;
    size_t node_count;
    char *scratch;
    size_t scratch_size;
} accp_workspace;

// Borrowed UTF-8 text, not ended by NUL. `data` may be NULL if `len` is 0. Where a member is optional,
// empty text means absent. Text from the library never has a NULL or dangling `data`.
typedef struct accp_str {
    const char *data;
    size_t len;
} accp_str;

// A decoded frame or lone value. It borrows the input, the workspace and the registry, and needs no
// freeing. Its values point to it, so it must not move while they are used. Threads may share it.
typedef struct accp_document {
    uint64_t private_mark;
    size_t private_words[16];
} accp_document;

// A place in a document, passed by value and valid for as long as the document is. All zeros is a missing
// value, which every function accepts, so look-ups can be chained and checked once.
typedef struct accp_value {
    const struct accp_node *private_node;
    const struct accp_document *private_document;
} accp_value;

// `ACCP_OK`, a status below 1000 that concerns only the caller, or a protocol code: 1001 is E1001.
typedef int32_t accp_status;

// The built-in schemas and your own, in storage that you lend. It needs no freeing. Threads may share it
// once nothing more is added. Functions that only read one take NULL for the built-in schemas alone.
typedef struct accp_registry {
    uint64_t private_mark;
    size_t private_words[8];
} accp_registry;

// Schemas and limits. A member that is zero takes its default, and so do all for a NULL codec.
// Calls only read it, so threads may share one.
typedef struct accp_codec {
    // `sizeof(accp_codec)`
    size_t struct_size;
    // Schemas beyond the built-in ones.
    const struct accp_registry *registry;
    // How many containers may nest: at most 128, the default.
    size_t max_depth;
    // How many fields a payload may hold: at most 1,024, the default.
    size_t max_fields;
    // The size of one message: 64 MiB by default, and below 2 GiB.
    size_t max_size;
    // The bytes of JSON that one message may expand to: 256 MiB by default.
    size_t max_expanded_size;
    // Takes a JSON string such as "$warm.x" for a reference. Not for untrusted text.
    bool reads_json_references;
} accp_codec;

// What a message is for.
typedef uint32_t accp_intent;

// A frame's route, schema and envelope. There is an envelope if `msg_id` is not empty.
typedef struct accp_header {
    // `sizeof(accp_header)`, which you set also where the library fills in the rest.
    size_t struct_size;
    // The sender.
    struct accp_str agent_id;
    // The action that the message is about.
    struct accp_str operation;
    // The schema whose short forms and defaults the payload uses. Optional.
    struct accp_str schema_code;
    // What the message is for.
    accp_intent intent;
    // Whether the envelope shows `time_to_live` even if it is 0.
    bool has_time_to_live;
    // The message's id.
    struct accp_str msg_id;
    // Its place among the sender's messages.
    uint64_t sequence;
    // When it was sent, in Unix seconds. 0 means that the sender has no clock.
    uint64_t timestamp;
    // For how many seconds it holds. 0 means for ever.
    uint64_t time_to_live;
    // The id that a request and its replies share. Optional.
    struct accp_str correlation_id;
    // The id of the message that caused this one. Optional.
    struct accp_str causation_id;
    // The id of the session. Optional.
    struct accp_str session_id;
} accp_header;

// A checked and sorted message or lone value, to be written any number of times. It borrows the workspace,
// the registry, and the input or header texts that it came from. It needs no freeing. One thread at a time.
typedef struct accp_draft {
    uint64_t private_mark;
    size_t private_words[64];
} accp_draft;

// Why a call failed. A call writes it only when it fails. It holds no pointer to your memory, so it
// may be copied and kept.
typedef struct accp_error {
    // What the call returned.
    accp_status status;
    // Whether `offset` is known.
    bool has_offset;
    // The byte of the input at which the fault was found.
    size_t offset;
    // For a buffer that is too small, a length that is enough.
    size_t needed;
    uint64_t private_mark;
    size_t private_words[48];
} accp_error;

// The size of a workspace.
typedef struct accp_needs {
    // How many nodes.
    size_t node_count;
    // How many bytes of scratch.
    size_t scratch_size;
} accp_needs;

// Bytes that a call may write. `data` may be NULL if `size` is 0, which asks for the size needed.
typedef struct accp_buffer {
    char *data;
    size_t size;
} accp_buffer;

// Whether text is a whole message or a value by itself.
typedef uint32_t accp_shape;

// Which form to write. Both are read alike.
typedef uint32_t accp_form;

// A loop over an array or a map, valid for as long as the document is.
typedef struct accp_items {
    const struct accp_node *private_next;
    const struct accp_node *private_end;
    const struct accp_document *private_document;
    bool private_has_keys;
} accp_items;

// What a value holds.
typedef uint32_t accp_kind;

// One item, with all that is known of it without a conversion.
typedef struct accp_item {
    // Its key, which is empty in an array.
    struct accp_str key;
    // A string, a reference, or the spelling of a number. For other kinds it is unspecified.
    struct accp_str text;
    // The item, for the `accp_value_` functions.
    struct accp_value value;
    // What it holds.
    accp_kind kind;
} accp_item;

// Finds the frames, or the lone values, in bytes that arrive in pieces of any size. It does no I/O.
// One thread at a time.
typedef struct accp_reader {
    uint64_t private_mark;
    size_t private_words[24];
} accp_reader;

// A place in a stream. Lines and columns count from 1, and columns count characters.
typedef struct accp_position {
    // The line.
    uint64_t line;
    // The character within the line.
    uint64_t column;
} accp_position;

// One payload field of a schema.
typedef struct accp_field {
    // The full key.
    struct accp_str name;
    // The key's short form in this schema's frames. Optional.
    struct accp_str abbreviation;
    // The value that is left out on the wire, as canonical ACCP text such as `medium` or `[]`. Optional.
    struct accp_str default_value;
} accp_field;

// Six hex digits and a NUL, which change with anything that changes a frame's meaning.
typedef struct accp_hash {
    // The digits.
    char digits[7];
} accp_hash;

#if defined(ACCP_TAPE_ACCESS)
// How much of a workspace a decoded message fills.
typedef struct accp_tape {
    // How many nodes.
    size_t node_count;
    // How many bytes of scratch.
    size_t scratch_len;
    // The text that nodes of source 3 point into: static, or in the registry's storage.
    struct accp_str schema;
} accp_tape;
#endif

#if defined(ACCP_TAPE_ACCESS)
// The parts of a document.
typedef struct accp_tape_parts {
    // The nodes.
    const struct accp_node *nodes;
    // How many there are.
    size_t node_count;
    // The text of each source.
    struct accp_str texts[4];
} accp_tape_parts;
#endif

#if defined(ACCP_TAPE_ACCESS)
// One step of a script, which is a run of builder calls as bytes. Numbers in it are little-endian, and
// a text is a `uint32_t` length and then its bytes.
typedef uint8_t accp_step;
#endif

// Asks for an action.
#define ACCP_INTENT_REQ 0

// Reports success.
#define ACCP_INTENT_DONE 1

// Reports failure.
#define ACCP_INTENT_FAIL 2

// Waits for input.
#define ACCP_INTENT_WAIT 3

// Escalates to a higher authority.
#define ACCP_INTENT_ESC 4

// Asks for context to be compressed.
#define ACCP_INTENT_COMP 5

// Synchronises state or registries.
#define ACCP_INTENT_SYNC 6

// Asks for data.
#define ACCP_INTENT_QRY 7

// Acknowledges a message.
#define ACCP_INTENT_ACK 8

// Cancels a request.
#define ACCP_INTENT_CANCEL 9

// Carries one chunk of a stream.
#define ACCP_INTENT_STREAM 10

// Ends a session.
#define ACCP_INTENT_END 11

// Asks whether the peer is alive.
#define ACCP_INTENT_PING 12

// Answers a ping.
#define ACCP_INTENT_PONG 13

// A frame or, as JSON, an object with `agent_id`, `intent`, `operation` and `payload`.
#define ACCP_SHAPE_FRAME 0

// A lone value, such as a tool's result. Abbreviations and schemas play no part.
#define ACCP_SHAPE_VALUE 1

// For the wire: one line, and one spelling for each message.
#define ACCP_FORM_CANONICAL 0

// For a model's prompt: adds tables and real line breaks.
#define ACCP_FORM_COMPACT 1

// No value: a look-up found nothing.
#define ACCP_KIND_MISSING 0

// Null.
#define ACCP_KIND_NULL 1

// False.
#define ACCP_KIND_FALSE 2

// True.
#define ACCP_KIND_TRUE 3

// A number, kept as it was spelled until you ask for a type.
#define ACCP_KIND_NUMBER 4

// A string.
#define ACCP_KIND_TEXT 5

// A reference to session state, such as `$warm.x`.
#define ACCP_KIND_REFERENCE 6

// An array, or a table read as one.
#define ACCP_KIND_ARRAY 7

// A map, or a keyed table read as one.
#define ACCP_KIND_MAP 8

// Success.
#define ACCP_OK 0

// More input is needed. This is not an error.
#define ACCP_INCOMPLETE 1

// Call again with `accp_error.needed` nodes.
#define ACCP_NODES_TOO_FEW 2

// Call again with `accp_error.needed` bytes of scratch.
#define ACCP_SCRATCH_TOO_SMALL 3

// Call again with `accp_error.needed` bytes of output.
#define ACCP_OUTPUT_TOO_SMALL 4

// A required pointer is NULL, a constant is unknown, or a `struct_size` is wrong.
#define ACCP_INVALID_ARGUMENT 5

// The object is not ready for this call.
#define ACCP_OUT_OF_ORDER 6

// The text is malformed.
#define ACCP_PARSE_ERROR 1001

// The intent is unknown.
#define ACCP_INVALID_INTENT 1002

// The message is past a limit.
#define ACCP_LIMIT_EXCEEDED 1901

// The schema is not registered.
#define ACCP_UNKNOWN_SCHEMA 1902

// A value is missing, or has the wrong type or range.
#define ACCP_TYPE_MISMATCH 1903

// The peer defines the schema differently.
#define ACCP_REGISTRY_MISMATCH 1904

// Nothing is stored under the reference.
#define ACCP_REF_NOT_FOUND 2001

// The value under the reference has expired.
#define ACCP_REF_EXPIRED 2002

// The frame is past its time to live.
#define ACCP_TIMEOUT 3001

// The frame was received before.
#define ACCP_DUPLICATE 3002

// The tool is unknown.
#define ACCP_TOOL_NOT_FOUND 4001

// The tool failed.
#define ACCP_TOOL_EXEC_FAILED 4002

// A policy denies the message.
#define ACCP_POLICY_DENIED 5001

// Storage failed, or the library has a bug.
#define ACCP_INTERNAL_ERROR 9999

#if defined(ACCP_TAPE_ACCESS)
// No operand.
#define ACCP_STEP_NULL 0
#endif

#if defined(ACCP_TAPE_ACCESS)
// No operand.
#define ACCP_STEP_FALSE 1
#endif

#if defined(ACCP_TAPE_ACCESS)
// No operand.
#define ACCP_STEP_TRUE 2
#endif

#if defined(ACCP_TAPE_ACCESS)
// A text.
#define ACCP_STEP_NUMBER 3
#endif

#if defined(ACCP_TAPE_ACCESS)
// A text.
#define ACCP_STEP_TEXT 4
#endif

#if defined(ACCP_TAPE_ACCESS)
// A text.
#define ACCP_STEP_REFERENCE 5
#endif

#if defined(ACCP_TAPE_ACCESS)
// No operand.
#define ACCP_STEP_ARRAY 6
#endif

#if defined(ACCP_TAPE_ACCESS)
// No operand.
#define ACCP_STEP_MAP 7
#endif

#if defined(ACCP_TAPE_ACCESS)
// No operand.
#define ACCP_STEP_END 8
#endif

#if defined(ACCP_TAPE_ACCESS)
// A text.
#define ACCP_STEP_KEY 9
#endif

#if defined(ACCP_TAPE_ACCESS)
// Eight bytes.
#define ACCP_STEP_INT64 10
#endif

#if defined(ACCP_TAPE_ACCESS)
// Eight bytes.
#define ACCP_STEP_UINT64 11
#endif

#if defined(ACCP_TAPE_ACCESS)
// Eight bytes.
#define ACCP_STEP_DOUBLE 12
#endif

#if defined(ACCP_TAPE_ACCESS)
// Four bytes.
#define ACCP_STEP_FLOAT 13
#endif

#if defined(ACCP_TAPE_ACCESS)
// A text.
#define ACCP_STEP_JSON 14
#endif

#if defined(ACCP_TAPE_ACCESS)
// A byte for the intent, then the texts `agent_id`, `operation` and `schema_code`. It makes the script a frame.
#define ACCP_STEP_ROUTE 15
#endif

#if defined(ACCP_TAPE_ACCESS)
// After the route: eight bytes each for `sequence`, `timestamp` and `time_to_live`, a byte for
// `has_time_to_live`, then the texts `msg_id`, `correlation_id`, `causation_id` and `session_id`.
#define ACCP_STEP_ENVELOPE 16
#endif

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's ABI version, as `major << 16 | minor`. See `accp_abi_is_compatible`.
uint32_t accp_abi_version(void);

// The library's release, such as "0.1.0": static, and ended by NUL.
const char *accp_version(void);

// Starts a value, or starts again. It takes a node for each key and value, and scratch for all their text.
void accp_builder_init(struct accp_builder *builder, struct accp_workspace workspace);

// Opens a map.
void accp_builder_begin_map(struct accp_builder *builder);

// Opens an array.
void accp_builder_begin_array(struct accp_builder *builder);

// Closes the innermost open map or array.
void accp_builder_end(struct accp_builder *builder);

// Gives the key of the open map's next value. A payload takes its full keys.
void accp_builder_key(struct accp_builder *builder, struct accp_str key);

// Adds null.
void accp_builder_null(struct accp_builder *builder);

// Adds a boolean.
void accp_builder_bool(struct accp_builder *builder, bool value);

// Adds a string. It stays text, whatever it looks like.
void accp_builder_text(struct accp_builder *builder, struct accp_str text);

// Adds an integer.
void accp_builder_int64(struct accp_builder *builder, int64_t value);

// Adds an integer.
void accp_builder_uint64(struct accp_builder *builder, uint64_t value);

// Adds a double, with the fewest digits that read back to the same bits. NaN and the infinities are mistakes.
void accp_builder_double(struct accp_builder *builder, double value);

// Adds a float, with the fewest digits that read back to the same bits. NaN and the infinities are mistakes.
void accp_builder_float(struct accp_builder *builder, float value);

// Adds a number by JSON's grammar, which keeps its spelling.
void accp_builder_number(struct accp_builder *builder, struct accp_str spelling);

// Adds a reference to session state, such as `$warm.x`.
void accp_builder_reference(struct accp_builder *builder, struct accp_str reference);

// Adds a copy of a decoded value, which must lie in another workspace.
void accp_builder_value(struct accp_builder *builder, struct accp_value value);

// Adds the value that JSON text holds. Its strings stay text.
void accp_builder_json(struct accp_builder *builder, struct accp_str json);

// Ends a frame whose payload is the map that was built. The draft borrows the header's texts.
// Whatever the outcome, the builder must be initialised before it is used again.
accp_status accp_builder_finish_frame(struct accp_builder *builder,
                                      const struct accp_codec *codec,
                                      const struct accp_header *header,
                                      struct accp_draft *draft,
                                      struct accp_error *error);

// As `accp_builder_finish_frame`, for a lone value.
accp_status accp_builder_finish_value(struct accp_builder *builder,
                                      const struct accp_codec *codec,
                                      struct accp_draft *draft,
                                      struct accp_error *error);

// Validates and decodes one whole frame, in either form. Keys come out in full, and defaults are restored.
// The input needs no padding and no NUL. After a failure the document is empty.
accp_status accp_decode_frame(const struct accp_codec *codec,
                              struct accp_str input,
                              struct accp_workspace workspace,
                              struct accp_document *document,
                              struct accp_error *error);

// As `accp_decode_frame`, for a lone value.
accp_status accp_decode_value(const struct accp_codec *codec,
                              struct accp_str input,
                              struct accp_workspace workspace,
                              struct accp_document *document,
                              struct accp_error *error);

// Finds, in one quick pass, a workspace that is enough to decode `input`.
accp_status accp_decode_needs(const struct accp_codec *codec,
                              struct accp_str input,
                              struct accp_needs *needs,
                              struct accp_error *error);

// A frame's payload, or the lone value. It is missing if the document is empty.
struct accp_value accp_document_root(const struct accp_document *document);

// Reads a frame's header. Its texts live as long as the document's input and workspace.
accp_status accp_document_header(const struct accp_document *document,
                                 struct accp_header *header,
                                 struct accp_error *error);

// Writes the message, or the lone value, as minified JSON. A reference becomes a string.
accp_status accp_document_write_json(const struct accp_document *document,
                                     struct accp_buffer out,
                                     size_t *len,
                                     struct accp_error *error);

// Turns a frame or a lone value into minified JSON in one call. Nothing is borrowed afterwards.
accp_status accp_to_json(const struct accp_codec *codec,
                         accp_shape shape,
                         struct accp_str input,
                         struct accp_workspace workspace,
                         struct accp_buffer out,
                         size_t *len,
                         struct accp_error *error);

// Reads JSON text into a draft.
accp_status accp_draft_from_json(const struct accp_codec *codec,
                                 accp_shape shape,
                                 struct accp_str json,
                                 struct accp_workspace workspace,
                                 struct accp_draft *draft,
                                 struct accp_error *error);

// Reads ACCP text into a draft, to write it in the other form or to send it through a session.
accp_status accp_draft_from_text(const struct accp_codec *codec,
                                 accp_shape shape,
                                 struct accp_str input,
                                 struct accp_workspace workspace,
                                 struct accp_draft *draft,
                                 struct accp_error *error);

// Writes the text, with no line break and no NUL. The compact form plans its tables in the nodes that
// the message leaves free, so it can fail with `ACCP_NODES_TOO_FEW`: then draft again with more.
accp_status accp_draft_write(struct accp_draft *draft,
                             accp_form form,
                             struct accp_buffer out,
                             size_t *len,
                             struct accp_error *error);

// As `accp_draft_write` with `ACCP_FORM_CANONICAL`, for firmware: it does not link the table writer.
accp_status accp_draft_write_canonical(struct accp_draft *draft,
                                       struct accp_buffer out,
                                       size_t *len,
                                       struct accp_error *error);

// Turns JSON text into a frame or a lone value in one call. Nothing is borrowed afterwards.
accp_status accp_from_json(const struct accp_codec *codec,
                           accp_shape shape,
                           accp_form form,
                           struct accp_str json,
                           struct accp_workspace workspace,
                           struct accp_buffer out,
                           size_t *len,
                           struct accp_error *error);

// Finds, in one quick pass, a workspace that is enough to draft `json` and write it in either form.
accp_status accp_json_needs(struct accp_str json, struct accp_needs *needs, struct accp_error *error);

// The intent's word, such as "req", or empty text for an unknown one. The text is static.
struct accp_str accp_intent_name(accp_intent intent);

// Finds the intent with this word.
accp_status accp_intent_parse(struct accp_str word, accp_intent *intent, struct accp_error *error);

// Starts a loop over an array's items or a map's entries, in the order of the text. Other values have none.
struct accp_items accp_value_items(struct accp_value container);

// Reads the next item, or returns false if there is none.
bool accp_items_next(struct accp_items *items, struct accp_item *item);

// Starts a reader that gathers each item in `buffer`, which it borrows. Of the codec it copies `max_size`.
accp_status accp_reader_init(struct accp_reader *reader,
                             const struct accp_codec *codec,
                             accp_shape shape,
                             struct accp_buffer buffer,
                             struct accp_error *error);

#if defined(ACCP_HOST)
// Starts a reader whose buffer is on the heap, and grows up to `max_size`. End it with `accp_reader_release`.
accp_status accp_reader_init_growing(struct accp_reader *reader,
                                     const struct accp_codec *codec,
                                     accp_shape shape,
                                     struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Frees a growing reader's buffer. Releasing NULL, or a reader twice, does nothing.
void accp_reader_release(struct accp_reader *reader);
#endif

// Takes bytes of `input` until an item ends, and stores how many in `taken`. Call again with the rest.
//
// `ACCP_OK`: decode `accp_reader_text`. `ACCP_INCOMPLETE`: all was taken, and no item has ended.
// `ACCP_LIMIT_EXCEEDED`: an item outgrew the buffer or the limit, and is being skipped.
accp_status accp_reader_advance(struct accp_reader *reader,
                                struct accp_str input,
                                size_t *taken,
                                struct accp_error *error);

// Says that the input is over. Returns whether `accp_reader_text` holds a last item, which had no line break.
bool accp_reader_finish(struct accp_reader *reader);

// The item that has just ended, not yet known to be valid. It lives until the reader next advances.
struct accp_str accp_reader_text(const struct accp_reader *reader);

// Says that the item did not decode, with the error that decoding gave. A reader of frames then skips to
// the next line that starts with `@`. A reader of lone values stops for good at a syntax error.
void accp_reader_reject(struct accp_reader *reader, const struct accp_error *error);

// Whether a reader of lone values has met an error that it cannot get past.
bool accp_reader_is_stopped(const struct accp_reader *reader);

// Where byte `offset` of the current item stands in the stream. Give it `accp_error.offset`.
struct accp_position accp_reader_position(const struct accp_reader *reader, size_t offset);

// Starts a registry in `storage`, with a copy of the schemas in `from`, which may be NULL. A schema takes
// 6 bytes and its code, and for each field with a short form or a default, 9 bytes and its three texts.
accp_status accp_registry_init(struct accp_registry *registry,
                               struct accp_buffer storage,
                               const struct accp_registry *from,
                               struct accp_error *error);

// Checks a schema and copies it in. Adding the same one again changes nothing, and neither does a failure.
// `ACCP_OUTPUT_TOO_SMALL` gives the storage needed. On bare metal a schema has at most 16 fields here.
accp_status accp_registry_add(struct accp_registry *registry,
                              struct accp_str code,
                              const struct accp_field *fields,
                              size_t field_count,
                              struct accp_error *error);

// The version of the built-in tables, which peers exchange in their handshake.
uint32_t accp_registry_version(void);

// The hash of the schema with this code or, if `code` is empty, of the whole registry.
accp_status accp_registry_hash(const struct accp_registry *registry,
                               struct accp_str code,
                               struct accp_hash *hash,
                               struct accp_error *error);

// The code of the schema at `index`, the built-in ones first, or empty text past the last. It points into
// the registry's storage.
struct accp_str accp_registry_code(const struct accp_registry *registry, size_t index);

// What the value holds.
accp_kind accp_value_kind(struct accp_value value);

// How many items an array or a map holds, and 0 for any other value.
size_t accp_value_count(struct accp_value value);

// The value under `key`, the last if it stands twice. It is missing if `map` is no map or lacks the key.
struct accp_value accp_value_get(struct accp_value map, struct accp_str key);

// The item at `index`, or a missing value. It steps over the items before it, so loop with `accp_value_items`.
struct accp_value accp_value_at(struct accp_value array, size_t index);

// Reads a boolean. As with each `accp_value_as_` function, another kind is `ACCP_TYPE_MISMATCH` and leaves `out` alone.
accp_status accp_value_as_bool(struct accp_value value, bool *out, struct accp_error *error);

// Reads a string, with its escapes resolved. It lives as long as the document's input and workspace.
accp_status accp_value_as_text(struct accp_value value, struct accp_str *out, struct accp_error *error);

// Reads a reference, such as `$warm.x`.
accp_status accp_value_as_reference(struct accp_value value, struct accp_str *out, struct accp_error *error);

// Reads a number as it was spelled, so that no digit is lost.
accp_status accp_value_as_number(struct accp_value value, struct accp_str *out, struct accp_error *error);

// Reads an integer. One that does not fit, or has a point or an exponent, is refused.
accp_status accp_value_as_int64(struct accp_value value, int64_t *out, struct accp_error *error);

// Reads an integer. One that does not fit, or has a point or an exponent, is refused.
accp_status accp_value_as_uint64(struct accp_value value, uint64_t *out, struct accp_error *error);

// Reads the nearest double. A number that would become infinite, or become zero, is refused.
accp_status accp_value_as_double(struct accp_value value, double *out, struct accp_error *error);

// Reads the nearest float. A number that would become infinite, or become zero, is refused.
accp_status accp_value_as_float(struct accp_value value, float *out, struct accp_error *error);

// Writes the value as minified JSON. A reference becomes a string.
accp_status accp_value_write_json(struct accp_value value,
                                  struct accp_buffer out,
                                  size_t *len,
                                  struct accp_error *error);

// Writes the error in words, with its code and offset, as `snprintf` does: the text is cut to fit and
// ended by NUL, and its whole length is returned. This is the only codec call that links formatting code.
size_t accp_error_message(const struct accp_error *error, struct accp_buffer out);

// The kind of fault in a few words, without its particulars. The text is static.
struct accp_str accp_error_cause(const struct accp_error *error);

// The first 29 bytes of the field, key or code that the error is about, or empty text. It points into `error`.
struct accp_str accp_error_subject(const struct accp_error *error);

#if defined(ACCP_TAPE_ACCESS)
// The version of the node layout and of scripts. The `accp_tape_` functions are private to the Go module,
// which checks it. They are outside the ABI's promises.
uint32_t accp_tape_version(void);
#endif

#if defined(ACCP_TAPE_ACCESS)
// The static text that nodes of source 2 point into.
struct accp_str accp_tape_names(void);
#endif

#if defined(ACCP_TAPE_ACCESS)
// Decodes into the workspace, and keeps no pointer to it or to the input.
accp_status accp_tape_decode(const struct accp_codec *codec,
                             accp_shape shape,
                             struct accp_str input,
                             struct accp_workspace workspace,
                             struct accp_tape *tape,
                             struct accp_error *error);
#endif

#if defined(ACCP_TAPE_ACCESS)
// Takes apart a document that the library holds, such as one from a session.
accp_status accp_tape_of_document(const struct accp_document *document,
                                  struct accp_tape_parts *parts,
                                  struct accp_error *error);
#endif

#if defined(ACCP_TAPE_ACCESS)
// Runs a script, and writes the frame or lone value that it builds.
accp_status accp_tape_encode(const struct accp_codec *codec,
                             accp_form form,
                             struct accp_str script,
                             struct accp_workspace workspace,
                             struct accp_buffer out,
                             size_t *len,
                             struct accp_error *error);
#endif

#if defined(ACCP_TAPE_ACCESS)
// Runs a script into a draft, which borrows the script.
accp_status accp_tape_draft(const struct accp_codec *codec,
                            struct accp_str script,
                            struct accp_workspace workspace,
                            struct accp_draft *draft,
                            struct accp_error *error);
#endif

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ACCP_H */

#ifndef ACCP_INLINE_H
#define ACCP_INLINE_H

// Whether the library that is linked has all that this header declares.
static inline bool accp_abi_is_compatible(void) {
    const uint32_t built_for = (uint32_t)ACCP_ABI_MAJOR << 16 | ACCP_ABI_MINOR;
    return accp_abi_version() >> 16 == ACCP_ABI_MAJOR && accp_abi_version() >= built_for;
}

static inline accp_str accp_str_make(const char *data, size_t len) {
    accp_str text = {data, len};
    return text;
}

// Text that is ended by NUL. NULL gives empty text.
static inline accp_str accp_str_from_c(const char *text) {
    size_t len = 0;
    while (text && text[len]) len++;
    return accp_str_make(text, len);
}

static inline bool accp_str_equals(accp_str left, accp_str right) {
    size_t same = 0;
    while (same < left.len && same < right.len && left.data[same] == right.data[same]) same++;
    return same == left.len && same == right.len;
}

static inline accp_buffer accp_buffer_make(char *data, size_t size) {
    accp_buffer buffer = {data, size};
    return buffer;
}

static inline accp_workspace accp_workspace_make(accp_node *nodes, size_t node_count, char *scratch, size_t size) {
    accp_workspace workspace = {nodes, node_count, scratch, size};
    return workspace;
}

// A string literal.
#define ACCP_STR(literal) accp_str_make("" literal, sizeof(literal) - 1)
// The same, as the initialiser of static data.
#define ACCP_STR_INIT(literal) {"" literal, sizeof(literal) - 1}
// An array of char, not a pointer.
#define ACCP_BUFFER(array) accp_buffer_make(array, sizeof(array))
// An array of accp_node and an array of char, not pointers.
#define ACCP_WORKSPACE(nodes, scratch) \
    accp_workspace_make(nodes, sizeof(nodes) / sizeof((nodes)[0]), scratch, sizeof(scratch))

#endif  // ACCP_INLINE_H
