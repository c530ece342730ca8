// libaccp: the Agent Context Compression Protocol for C99 and later. The manual is docs/c.md.
// Generated from accp-ffi by `accp-ffi/write-header`. Do not edit.
//
// These rules hold for every function, unless its comment says otherwise.
//
// Ownership  You allocate every struct and buffer. Only what an `_open` function gives is the library's, and
//            goes back to the matching `_close`. A struct with a `_release` function holds memory until then.
// Lifetime   An argument is borrowed only for the call. A type that borrows for longer says what it borrows:
//            keep that alive and unchanged while you use it. Memory that a call writes overlaps no other argument.
// Threads    Nothing is global or thread-local. Threads may share what is passed as const. An object that is
//            passed without const is for one thread at a time, and may move between threads.
// Callbacks  They run on the calling thread, and their arguments live until they return. They must not throw or jump.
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
#define ACCP_ABI_MINOR 1

// The layout of nodes that this header's `accp_walk_next` reads.
#define ACCP_WALK_LAYOUT 1

// The key is one of the schema's own short forms.
#define ACCP_MEMBER_ABBREVIATED 1

// The field is left out when it has no value.
#define ACCP_MEMBER_OMITTED 2

// The field is left out when it equals its default.
#define ACCP_MEMBER_ELIDED 4

// The variant stands for every name that the enum lacks.
#define ACCP_MEMBER_CATCH_ALL 8

// It is the payload's entry with the schema's code, and no field.
#define ACCP_MEMBER_CODE 16

// One value on its way into or out of a struct. Only the library makes one.
typedef struct accp_conversion accp_conversion;

#if defined(ACCP_HOST)
// A conversation's state: its messages, named values, checkpoints and audit log. It owns its buffers.
//
// A call takes effect whole or not at all. Texts and documents that it gives belong to the session, and live
// until the session's next call has returned. One thread at a time: a call that overlaps another, as from one of
// the session's own callbacks, gets `ACCP_OUT_OF_ORDER`.
typedef struct accp_session accp_session;
#endif

#if defined(ACCP_HOST)
// Takes the text that a callback gives back.
typedef struct accp_sink accp_sink;
#endif

// `ACCP_OK`, a status below 1000 that concerns only the caller, or a protocol code: 1001 is E1001.
typedef int32_t accp_status;

// One end of a link to one peer: it does the handshake, answers pings, joins streams, sends error frames and keeps
// a repeated tool call from running twice. It does no I/O. One thread at a time.
//
// A call fails only where this side has: its storage, its buffers, or a message that cannot be written. A peer's bad
// frame goes to `on_error`. The adapter can be used again afterwards.
typedef struct accp_adapter {
    uint64_t private_mark;
    uint64_t private_words[96];
} accp_adapter;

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

// Borrowed UTF-8 text, not ended by NUL. `data` may be NULL if `len` is 0. Where a member is optional,
// empty text means absent. Text from the library never has a NULL or dangling `data`.
typedef struct accp_str {
    const char *data;
    size_t len;
} accp_str;

// A payload with its intent, operation and schema, to draft or to give to an adapter. An `_as_message` function
// makes one. It only points to its source, which is read and checked when the message is used.
typedef struct accp_message {
    const void *private_source;
    const void *private_drafter;
} accp_message;

// The optional members of an envelope that a session makes. One left empty is taken from the draft's own envelope.
typedef struct accp_stamp {
    // `sizeof(accp_stamp)`
    size_t struct_size;
    // The id that a request and its replies share.
    struct accp_str correlation_id;
    // The id of the message that caused this one.
    struct accp_str causation_id;
    // The id of the session.
    struct accp_str session_id;
    // For how many seconds the message holds.
    uint64_t time_to_live;
} accp_stamp;

// The id that the session gave an outgoing frame. A reply has it as its `causation_id`.
typedef struct accp_message_id {
    // The id, ended by NUL.
    char text[33];
} accp_message_id;

// One slot of the tape. Its contents are private, and need no initialising.
typedef struct accp_node {
    uint32_t private_words[4];
} accp_node;

// A decoded frame or lone value. It borrows the input, the workspace and the registry, and needs no
// freeing. Its values point to it, so it must not move while they are used. Threads may share it.
typedef struct accp_document {
    uint64_t private_mark;
    size_t private_words[16];
} accp_document;

// A place in a document, passed by value and valid for as long as the document is. All zeros is a missing
// value, which every function accepts, so look-ups can be chained and checked once. The error then names the
// first key that was not found.
typedef struct accp_value {
    const struct accp_node *private_node;
    const struct accp_document *private_document;
} accp_value;

// A checked and sorted message or lone value, to be written any number of times. It borrows the workspace,
// the registry, and the input or header texts that it came from. It needs no freeing. One thread at a time.
typedef struct accp_draft {
    uint64_t private_mark;
    size_t private_words[64];
} accp_draft;

// Which member of an `accp_any` holds its value.
typedef uint32_t accp_source;

// Any value, such as a tool's arguments. Make one with an `accp_any_` function; all zeros is absent. In one that
// the library has read, use `value`, which is missing if it is absent.
typedef struct accp_any {
    // For `ACCP_SOURCE_VALUE`.
    struct accp_value value;
    // For `ACCP_SOURCE_JSON` and `ACCP_SOURCE_TEXT`.
    struct accp_str text;
    // For `ACCP_SOURCE_DRAFT`.
    const struct accp_draft *draft;
    // Which of them is used.
    accp_source source;
} accp_any;

// Sequence numbers that a sender skipped: its frames were lost, or are late.
typedef struct accp_gap {
    // The first number that is missing.
    uint64_t first;
    // How many are missing. 0 means that there is no gap.
    uint64_t count;
} accp_gap;

// A message that the session has accepted. Later versions may add members.
typedef struct accp_incoming {
    // `sizeof(accp_incoming)`
    size_t struct_size;
    // The message, as the policies left it and with its references resolved. It has an envelope.
    const struct accp_document *document;
    // The stamp of a reply to it.
    const struct accp_stamp *reply_stamp;
    // The frame as it arrived, without its line break.
    struct accp_str raw;
    // The whole text of a stream. `document` is then the chunk that completed it.
    struct accp_str stream;
    // The sequence numbers that its sender skipped just before it.
    struct accp_gap gap;
    // Names a tool call until it is answered. It is 0 for any other message, and is never given out twice.
    uint64_t call_id;
    // Whether there is a `stream`, which may be empty.
    bool has_stream;
} accp_incoming;

// A request to run a tool.
typedef struct accp_tool_call {
    // `sizeof(accp_tool_call)`
    size_t struct_size;
    // The tool.
    struct accp_str tool_name;
    // What to give it. Optional.
    struct accp_any arguments;
} accp_tool_call;

// An adapter's callbacks. Only `on_message_out` is required. Those that are given the adapter may send and answer
// through it, and the frames go out when they return. Any other call on it from a callback is `ACCP_OUT_OF_ORDER`.
//
// A callback that fails returns a protocol code. If that came from a call to which it passed `error`, the peer
// learns the cause too.
typedef struct accp_harness {
    // `sizeof(accp_harness)`
    size_t struct_size;
    // Given to the callbacks. It must outlive the adapter.
    void *context;
    // Sends one frame, which ends with its line break.
    void (*on_message_out)(void *context, struct accp_str frame);
    // Takes any message but a handshake, a ping, a tool call or a chunk of an unfinished stream. A failure goes to
    // the peer as its error frame.
    accp_status (*on_message_in)(void *context,
                                 struct accp_adapter *adapter,
                                 const struct accp_incoming *message,
                                 struct accp_error *error);
    // Runs a tool, and answers `request->call_id` now or, if it returns `ACCP_LATER`, at any time. After `ACCP_OK`
    // with no answer the result is null. `ACCP_TOOL_NOT_FOUND` goes to the peer as E4001, and any other failure as
    // E4002. Without this callback no tool is found.
    accp_status (*on_tool_call)(void *context,
                                struct accp_adapter *adapter,
                                const struct accp_incoming *request,
                                const struct accp_tool_call *call,
                                struct accp_error *error);
    // Learns that the frame `raw`, which may not be UTF-8, was refused or, with nothing in `raw`, that a stream was
    // given up. The adapter has told the peer.
    void (*on_error)(void *context, const struct accp_error *error, struct accp_str raw);
    // The time in Unix seconds, or 0 for no clock, so that nothing expires. The default is the system's time for
    // `accp_adapter_open`, and no clock for `accp_adapter_init`.
    // It serves the session too, during the adapter's calls.
    uint64_t (*now)(void *context);
} accp_harness;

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

// An adapter's name, bounds and choices. A member that is zero takes its default.
typedef struct accp_adapter_options {
    // `sizeof(accp_adapter_options)`
    size_t struct_size;
    // The name that it sends as. Required.
    struct accp_str agent_id;
    // Given to every frame that has no session id of its own. Optional.
    struct accp_str session_id;
    // Schemas and limits. Leave it NULL with an `accp_session`, which has its own.
    const struct accp_codec *codec;
    // How many of the last answered tool calls get their answer again when they are repeated: 64.
    size_t remembered_calls;
    // How many tool calls may wait for their answer: 256. One more is refused with E1901, and does not run.
    size_t max_open_calls;
    // How many streams may be unfinished: 256. One more makes the adapter give up the oldest.
    size_t max_streams;
    // How many bytes unfinished streams may take, and remembered answers likewise: 64 MiB.
    size_t max_held_bytes;
    // For how many seconds a stream may be silent before it is given up: 300. `UINT32_MAX` means for ever.
    uint32_t stream_timeout;
    // Delivers each chunk as it comes, rather than joining them.
    bool delivers_chunks;
    // Takes a peer that has sent no handshake to have the schemas that you added.
    bool assumes_same_registry;
} accp_adapter_options;

// Stamps outgoing frames and checks incoming ones, for as long as it runs. It knows the last 32 ids of each
// of the last 4 senders. It borrows nothing and needs no freeing. One thread at a time.
typedef struct accp_envelope_session {
    uint64_t private_mark;
    uint64_t private_words[168];
} accp_envelope_session;

// The memory lent to one message: a node for each key and value, and scratch for text that has
// escapes or that a builder copies.
typedef struct accp_workspace {
    struct accp_node *nodes;
    size_t node_count;
    char *scratch;
    size_t scratch_size;
} accp_workspace;

// Builds one value in a workspace, into which it copies all text. Keys may come in any order, and the last
// of two equal ones wins. The calls that add to it return nothing: the first mistake, or the room needed,
// is reported by the finish. It needs no freeing. One thread at a time.
typedef struct accp_builder {
    uint64_t private_mark;
    size_t private_words[36];
} accp_builder;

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

// The size of a workspace.
typedef struct accp_needs {
    // How many nodes.
    size_t node_count;
    // How many bytes of scratch.
    size_t scratch_size;
} accp_needs;

// Bytes that a call may write, and that need no initialising. `data` may be NULL if `size` is 0, which asks for the size needed.
typedef struct accp_buffer {
    char *data;
    size_t size;
} accp_buffer;

// Whether text is a whole message or a value by itself.
typedef uint32_t accp_shape;

// Which form to write. Both are read alike.
typedef uint32_t accp_form;

// A loop over what an array or a map holds, valid for as long as the document is. All zeros is an empty loop.
typedef struct accp_items {
    const struct accp_node *private_next;
    const struct accp_node *private_end;
    const struct accp_document *private_document;
    bool private_descends;
} accp_items;

// What a value holds.
typedef uint32_t accp_kind;

// One item, with all that is known of it without a conversion.
typedef struct accp_item {
    // Its key, which is empty in an array.
    struct accp_str key;
    // A string, a reference, or the spelling of a number. For other kinds it is empty.
    struct accp_str text;
    // The item, for the `accp_value_` functions.
    struct accp_value value;
    // What it holds.
    accp_kind kind;
    // How many items an array or a map holds, and 0 for other kinds.
    uint32_t count;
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

// A loop over all that a value holds, valid for as long as the document is. All zeros is an empty loop.
typedef struct accp_walk {
    const struct accp_node *private_next;
    const struct accp_node *private_end;
    const struct accp_document *private_document;
    const char *private_texts[4];
    struct accp_items private_calls;
    bool private_uses_calls;
} accp_walk;

#if defined(ACCP_HOST)
// An API's way of writing a request.
typedef uint32_t accp_format;
#endif

#if defined(ACCP_HOST)
// How to fold. A member that is zero takes its default, and so do all for NULL options. Use the same options for
// every request of a conversation, or its cache is lost.
typedef struct accp_fold_options {
    // `sizeof(accp_fold_options)`
    size_t struct_size;
    // How many of the newest turns never leave: 10.
    size_t keep_turns;
    // The most tokens that the whole prompt may have, by estimate. It comes before all other rules. Optional.
    size_t budget;
    // The price of a token read from the cache, where a plain one costs 1. By default, the model's.
    double read_price;
    // The price of a token written to the cache. By default, the model's.
    double write_price;
    // Tools whose results are never made shorter while they are in the prompt.
    const struct accp_str *exact_tools;
    // How many there are.
    size_t exact_tool_count;
    // Tools whose turns never leave, besides those that steer the common agents.
    const struct accp_str *keep_tools;
    // How many there are.
    size_t keep_tool_count;
    // The recall tool's name: "accp_recall". If the request has another tool of this name, a number is added.
    struct accp_str recall_name;
    // The request's format.
    accp_format format;
    // Whether `read_price` stands even if it is 0.
    bool has_read_price;
    // Whether `write_price` stands even if it is 0.
    bool has_write_price;
    // In a conversation with no tools, takes the user's long messages after the first for results.
    bool user_results;
} accp_fold_options;
#endif

#if defined(ACCP_HOST)
// An HTTP header to send. If you send one of this name already, join the values with a comma.
typedef struct accp_http_header {
    // In lower case.
    struct accp_str name;
    // One item of the header's list.
    struct accp_str value;
} accp_http_header;
#endif

#if defined(ACCP_HOST)
// A request to send in place of yours, and a report of what was done. Tokens are estimates, of the whole prompt.
// It borrows nothing, and its texts live until `accp_folded_release`.
typedef struct accp_folded {
    // `sizeof(accp_folded)`
    size_t struct_size;
    // The body.
    struct accp_str request;
    // What must be sent with the body, or NULL.
    const struct accp_http_header *headers;
    // How many there are.
    size_t header_count;
    // The recall tool's name, if the body lists it. Answer its calls with `accp_recall`.
    struct accp_str recall_name;
    // The tokens that you would have sent.
    size_t tokens_before;
    // The tokens of the folded request.
    size_t tokens_after;
    // The replies of the model in the request.
    size_t turns;
    // How many of them have left the prompt.
    size_t folded_turns;
    // The checkpoints made in the conversation so far. While this stays the same, each request starts with the one
    // before.
    size_t checkpoints;
    // The turns that are still in the prompt, but whose thinking a checkpoint has cost the model.
    size_t turns_without_reasoning;
    // The price of reading from the cache that the decisions rest on.
    double read_price;
    // The price of writing to it.
    double write_price;
    // The format that was named or found.
    accp_format format;
    // Whether what cannot leave is more than the budget.
    bool is_over_budget;
    void *private_owner;
} accp_folded;
#endif

#if defined(ACCP_HOST)
// What to give the model as the result of its call. It borrows nothing, and its texts live until
// `accp_recall_answer_release`.
typedef struct accp_recall_answer {
    // `sizeof(accp_recall_answer)`
    size_t struct_size;
    // A line that says what the page holds, then the page; or what was wrong with the call.
    struct accp_str text;
    // JSON for the result's `content`, or `output`: the text, with pictures where the format has them.
    struct accp_str content;
    // Whether the call was bad. The text then says what to do instead.
    bool is_error;
    void *private_owner;
} accp_recall_answer;
#endif

#if defined(ACCP_HOST)
// A checkpoint or a roll-up.
typedef struct accp_block {
    // `sizeof(accp_block)`
    size_t struct_size;
    // Its name in references, such as `ckpt_1`.
    struct accp_str name;
    // What stands in for it.
    struct accp_str summary;
    // The numbers of the blocks that were rolled into it, or NULL.
    const uint64_t *children;
    // How many there are.
    size_t child_count;
    // Its place among all blocks, from 1.
    uint64_t number;
    // The number of the block that it was rolled into, or 0.
    uint64_t parent;
    // The number of the first message under it, for `accp_session_message`.
    uint64_t first_message;
    // How many messages are under it.
    uint64_t message_count;
    // The tokens that it took out of the context.
    uint64_t compressed_tokens;
    // The tokens of its summary.
    uint64_t summary_tokens;
    // Unix seconds.
    uint64_t created_at;
    // 1 for a checkpoint, and 2 or 3 for a roll-up.
    uint32_t tier;
    // Whether its summary is in the context now.
    bool is_in_context;
} accp_block;
#endif

#if defined(ACCP_HOST)
// What an entry of the context is.
typedef uint32_t accp_entry_kind;
#endif

#if defined(ACCP_HOST)
// One entry of the context, in the shape of a chat API. Later versions may add members.
typedef struct accp_context_message {
    // `sizeof(accp_context_message)`
    size_t struct_size;
    // "system", "user", "assistant" or "tool".
    struct accp_str role;
    // A chat message's words, a call's arguments, a tool's result, or else `text`.
    struct accp_str content;
    // Ties a result to its call. Optional.
    struct accp_str call_id;
    // The tool of a call or a result. Optional.
    struct accp_str tool_name;
    // The entry as it stands in the context's text.
    struct accp_str text;
    // What it is.
    accp_entry_kind kind;
    // Whether a result reports a failure.
    bool is_error;
} accp_context_message;
#endif

#if defined(ACCP_HOST)
// Choices for one message, joined with `|`.
typedef uint32_t accp_flags;
#endif

#if defined(ACCP_HOST)
// A policy's answer to a message. An unknown one denies it.
typedef uint32_t accp_verdict;
#endif

#if defined(ACCP_HOST)
// How near to the prompt a value is.
typedef uint32_t accp_tier;
#endif

#if defined(ACCP_HOST)
// A check on each message that a session decodes. Either callback may be NULL.
typedef struct accp_policy {
    // `sizeof(accp_policy)`
    size_t struct_size;
    // Given to the callbacks. It must outlive the session.
    void *context;
    // Judges a frame before any of its references is fetched. It may be shown one message more than once.
    accp_verdict (*check)(void *context, const struct accp_document *frame, struct accp_sink *sink);
    // Whether a value may be fetched, for a message or for the recall tool. `tier` is where it is now.
    bool (*allows)(void *context, accp_tier tier, struct accp_str name);
} accp_policy;
#endif

#if defined(ACCP_HOST)
// Whose tokens a session estimates.
typedef uint32_t accp_tokenizer;
#endif

#if defined(ACCP_HOST)
// How much of the audit log is kept: a number of entries, or one of these.
typedef int64_t accp_audit;
#endif

#if defined(ACCP_HOST)
// What a summariser is asked for. Later versions may add members.
typedef struct accp_summary_request {
    // `sizeof(accp_summary_request)`
    size_t struct_size;
    // What leaves the context, as it stood there: messages for tier 1, summaries above it.
    struct accp_str text;
    // What the summary may take. A longer one is cut.
    size_t max_tokens;
    // The tier of the new summary, 1 to 3.
    uint32_t tier;
} accp_summary_request;
#endif

#if defined(ACCP_HOST)
// A session's settings, which are copied. A member that is zero takes its default. They are not stored, and may
// differ each time that a store is opened.
typedef struct accp_session_options {
    // `sizeof(accp_session_options)`
    size_t struct_size;
    // The store's file, which makes the session durable. Without one it lives in memory.
    struct accp_str path;
    // Where a durable session publishes its blocks: by default, at `path` with `.acp.json` added.
    struct accp_str sidecar_path;
    // Publishes no sidecar.
    bool omits_sidecar;
    // Refuses a missing store, rather than creating it.
    bool must_exist;
    // Starts from larger thresholds, for a model whose cached prefix is cheap.
    bool favours_caching;
    // Lets chat messages with the role `system` or `developer` move to checkpoints like any other.
    bool unpins_system_prompts;
    // Whose tokens are estimated.
    accp_tokenizer tokenizer;
    // Schemas and limits.
    const struct accp_codec *codec;
    // Hot state above this many tokens moves to a checkpoint.
    uint32_t checkpoint_tokens;
    // The most tokens that a summary takes.
    uint32_t summary_tokens;
    // The summaries of one tier roll up into one of the next when they pass this many tokens.
    uint32_t rollup_tokens;
    // A frame is a repeat if its id is among this many that were last accepted from its sender.
    uint32_t repeat_window;
    // How much of the audit log is kept.
    accp_audit audit;
    // Given to the three callbacks below. It must outlive the session.
    void *context;
    // The time in Unix seconds, instead of the system's.
    uint64_t (*now)(void *context);
    // Counts tokens, instead of estimating them.
    size_t (*count_tokens)(void *context, struct accp_str text);
    // Writes a summary to the sink. If it writes none, the built-in summariser does.
    void (*summarise)(void *context, const struct accp_summary_request *request, struct accp_sink *summary);
    // The model's last so many turns stay whole, with the prompts before them and their results. Since ABI 1.1.
    uint32_t keep_turns;
    // The user's own words outlast checkpoints within this many tokens. Since ABI 1.1.
    uint32_t user_tokens;
    // The system prompts between the first and the newest may take this many tokens. Since ABI 1.1.
    uint32_t pin_tokens;
} accp_session_options;
#endif

#if defined(ACCP_HOST)
// How much a session holds. Everything is numbered from 1, so a count is also the last number.
typedef struct accp_counts {
    // `sizeof(accp_counts)`
    size_t struct_size;
    // The messages encoded or decoded.
    uint64_t messages;
    // The first so many of them are in checkpoints, and the rest are hot.
    uint64_t checkpointed_messages;
    // The tokens of hot state.
    uint64_t hot_tokens;
    // The pinned messages.
    uint64_t pins;
    // The checkpoints.
    uint64_t checkpoints;
    // The checkpoints and the roll-ups.
    uint64_t blocks;
    // The names that have been given a value.
    uint64_t values;
    // The audit entries made.
    uint64_t audit_entries;
    // The first so many of them are no longer kept.
    uint64_t audit_dropped;
} accp_counts;
#endif

#if defined(ACCP_HOST)
// A name that has a value. Later versions may add members.
typedef struct accp_stored_value {
    // `sizeof(accp_stored_value)`
    size_t struct_size;
    // The name.
    struct accp_str name;
    // The value's size in bytes.
    size_t len;
    // The last second in which the value is good, or 0 if it never expires.
    uint64_t expires_at;
    // The tier that the value is in now.
    accp_tier tier;
} accp_stored_value;
#endif

#if defined(ACCP_HOST)
// One page of the recall tool's answer.
typedef struct accp_recalled {
    // `sizeof(accp_recalled)`
    size_t struct_size;
    // What to give the model: a line that says what the page holds, then `content`.
    struct accp_str text;
    // A text's own bytes, or else a lone value in the compact form.
    struct accp_str content;
    // How many items or bytes the whole has.
    size_t total;
    // The `start` of the next page, or 0 if this is the last.
    size_t next;
    // Whether the item at `start` is too large for a page, so that it must be fetched by its path.
    bool is_too_large;
} accp_recalled;
#endif

// A payment.
typedef struct accp_transaction {
    // `sizeof(accp_transaction)`
    size_t struct_size;
    // The payment's id.
    struct accp_str transaction_id;
    // How much: a number as it is spelled, such as "142.50".
    struct accp_str amount;
    // In what: "USD" by default.
    struct accp_str currency;
    // The account. Optional.
    struct accp_str account;
    // How far it has got: "pending" by default.
    struct accp_str status;
} accp_transaction;

// Work for someone.
typedef struct accp_task {
    // `sizeof(accp_task)`
    size_t struct_size;
    // Who is to do it.
    struct accp_str assignee;
    // What is to be done.
    struct accp_str task;
    // How urgent it is: "medium" by default.
    struct accp_str priority;
    // By when. Optional.
    struct accp_str deadline;
    // An array of what must be done first: empty by default.
    struct accp_any deps;
} accp_task;

// Sales figures.
typedef struct accp_report {
    // `sizeof(accp_report)`
    size_t struct_size;
    // What came in: a number as it is spelled.
    struct accp_str revenue;
    // The time that it covers: "quarterly" by default.
    struct accp_str period;
    // The change in percent: a number as it is spelled. Optional.
    struct accp_str growth_pct;
    // The figures' breakdown. Optional.
    struct accp_any segments;
} accp_report;

// One turn of a conversation. In every profile, empty text in a member that has a default stands for that default.
typedef struct accp_chat {
    // `sizeof(accp_chat)`
    size_t struct_size;
    // What is said.
    struct accp_str content;
    // Who speaks: "assistant" by default.
    struct accp_str role;
    // The language: "en" by default.
    struct accp_str lang;
    // The id of the message that this one answers. Optional.
    struct accp_str reply_to;
    // The turn's number.
    uint64_t turn;
    // Whether `turn` stands even if it is 0.
    bool has_turn;
} accp_chat;

// What a tool gave.
typedef struct accp_tool_result {
    // `sizeof(accp_tool_result)`
    size_t struct_size;
    // The tool.
    struct accp_str tool_name;
    // What it gave. Optional.
    struct accp_any result;
    // How it went: by default "ok" or, with an error code, "error".
    struct accp_str status;
    // The protocol code of a failure, or `ACCP_OK`.
    accp_status error_code;
} accp_tool_result;

// An error frame.
typedef struct accp_failure {
    // `sizeof(accp_failure)`
    size_t struct_size;
    // What happened, in words.
    struct accp_str message;
    // The id of the message that caused it, which stands in the envelope. Optional.
    struct accp_str causation_id;
    // How long to wait before trying again.
    uint64_t backoff_ms;
    // A protocol code, such as `ACCP_TOOL_EXEC_FAILED`.
    accp_status error_code;
    // Whether the same request may succeed later. `accp_status_is_retryable` gives the usual answer.
    bool retryable;
    // Whether `backoff_ms` stands even if it is 0.
    bool has_backoff_ms;
    // Writes `_` for each space, as the reference program does. Reading cannot undo that.
    bool has_underscores;
} accp_failure;

// A message on any route.
typedef struct accp_plain {
    // `sizeof(accp_plain)`
    size_t struct_size;
    // What the message is for.
    accp_intent intent;
    // The action that it is about.
    struct accp_str operation;
    // The schema whose short forms and defaults the payload uses. Optional.
    struct accp_str schema_code;
    // A map with full keys. Absent means empty.
    struct accp_any payload;
} accp_plain;

// A piece of a text. A stream's chunks share a correlation id.
typedef struct accp_chunk {
    // `sizeof(accp_chunk)`
    size_t struct_size;
    // What the stream is about. It stands in the route.
    struct accp_str operation;
    // The piece.
    struct accp_str data;
    // The chunk's place, from 0.
    uint32_t chunk_index;
    // How many chunks the stream has, or 0 if that is not known.
    uint32_t total_chunks;
    // Whether it is the last.
    bool is_final;
} accp_chunk;

// Joins the chunks of up to 256 streams, which may be interleaved, out of order or repeated. A stream takes 32
// bytes, its sender's name and its id, and each chunk 8 bytes beside its data. One thread at a time.
typedef struct accp_reassembler {
    uint64_t private_mark;
    size_t private_words[12];
} accp_reassembler;

// A stream that still lacks a chunk. Its texts live until the reassembler next changes.
typedef struct accp_unfinished {
    // `sizeof(accp_unfinished)`
    size_t struct_size;
    // The agent that sends it.
    struct accp_str sender;
    // Its correlation id.
    struct accp_str stream_id;
    // The lowest index that has not come.
    uint32_t first_missing;
    // How many chunks have come.
    uint32_t received;
    // How many it has, or 0 if no chunk has said so.
    uint32_t total;
} accp_unfinished;

// How a value lies in memory. A host has short cuts for those that also have a `convert` function.
typedef uint8_t accp_layout;

// Describes a field or a variant. Only generated code makes one. Its texts are string literals.
typedef struct accp_member {
    // The full name.
    struct accp_str name;
    // What is written: a separator, the key and a colon, or the whole of a variant without data.
    struct accp_str spelled;
    // The default as canonical text, if there is one.
    struct accp_str default_value;
    // NULL for a variant without data, and for the payload's entry with the schema's code.
    const struct accp_type *value_type;
    // Where the value stands in its struct.
    size_t offset;
    // `ACCP_MEMBER_` constants.
    uint32_t flags;
} accp_member;

// Describes a C type. Only generated code makes one.
typedef struct accp_type {
    // How a value lies in memory.
    accp_layout layout;
    // For an enum, the size of its C enum.
    uint8_t tag_size;
    // The size of a value.
    size_t size;
    // The most bytes, items or entries, or `SIZE_MAX`.
    size_t bound;
    // Where the value, the items or the pointer to them stands.
    size_t offset;
    // What it holds. For a map, a record of the key and the value.
    const struct accp_type *item;
    // The fields or the variants.
    const struct accp_member *members;
    // How many there are.
    size_t member_count;
    // One of the `accp_convert_` functions, or NULL.
    void (*convert)(struct accp_conversion *conversion);
} accp_type;

// Describes a message. Only generated code makes one.
typedef struct accp_struct_schema {
    // `sizeof(accp_struct_schema)`
    size_t struct_size;
    // `sizeof(accp_type)`
    size_t type_size;
    // `sizeof(accp_member)`
    size_t member_size;
    // The code that frames carry.
    struct accp_str code;
    // The message's struct, as a record.
    const struct accp_type *payload;
    // Whether a frame that names no schema is refused.
    bool needs_code;
} accp_struct_schema;

// A generated struct on a route. The struct's own `_typed` function makes one, which borrows it.
typedef struct accp_typed {
    // `sizeof(accp_typed)`
    size_t struct_size;
    // What the message is for.
    accp_intent intent;
    // The action that it is about.
    struct accp_str operation;
    // Describes the struct.
    const struct accp_struct_schema *schema;
    // The struct.
    const void *message;
} accp_typed;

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

// Borrowed bytes. `data` may be NULL if `len` is 0.
typedef struct accp_bytes {
    // How many there are.
    size_t len;
    // The first.
    const uint8_t *data;
} accp_bytes;

// A whole number of 128 bits, in two's complement.
typedef struct accp_i128 {
    // The low 64 bits.
    uint64_t low;
    // The high 64 bits, with the sign.
    int64_t high;
} accp_i128;

// An exact number: `units` divided by ten to the power of `scale`. See `accp_decimal_make`.
typedef struct accp_decimal {
    // The digits as a whole number: 14250 for 142.50.
    struct accp_i128 units;
    // The count of decimal places, at most 38.
    uint8_t scale;
} accp_decimal;

// An instant from the year 0 to the year 9999.
typedef struct accp_timestamp {
    // Seconds since 1970-01-01T00:00:00Z, without leap seconds.
    int64_t seconds;
    // Nanoseconds after that, below 1,000,000,000.
    uint32_t nanos;
} accp_timestamp;

// A whole number of 128 bits without a sign.
typedef struct accp_u128 {
    // The low 64 bits.
    uint64_t low;
    // The high 64 bits.
    uint64_t high;
} accp_u128;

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

#if defined(ACCP_HOST)
// Whichever the request's body shows.
#define ACCP_FORMAT_AUTO 0
#endif

#if defined(ACCP_HOST)
// OpenAI Chat Completions.
#define ACCP_FORMAT_CHAT 1
#endif

#if defined(ACCP_HOST)
// OpenAI Responses.
#define ACCP_FORMAT_RESPONSES 2
#endif

#if defined(ACCP_HOST)
// Anthropic Messages.
#define ACCP_FORMAT_ANTHROPIC 3
#endif

#if defined(ACCP_HOST)
// A message that is none of the others.
#define ACCP_ENTRY_MESSAGE 0
#endif

#if defined(ACCP_HOST)
// A pinned message.
#define ACCP_ENTRY_PINNED 1
#endif

#if defined(ACCP_HOST)
// A summary with its reference, or the reference to the oldest ones.
#define ACCP_ENTRY_SUMMARY 2
#endif

#if defined(ACCP_HOST)
// A hot value.
#define ACCP_ENTRY_VALUE 3
#endif

#if defined(ACCP_HOST)
// A call. Its content is its arguments, as JSON.
#define ACCP_ENTRY_TOOL_CALL 4
#endif

#if defined(ACCP_HOST)
// The result of a call that stands before it.
#define ACCP_ENTRY_TOOL_RESULT 5
#endif

#if defined(ACCP_HOST)
// The message stays in the context until `accp_session_unpin`.
#define ACCP_FLAG_PIN 1
#endif

#if defined(ACCP_HOST)
// The message goes on as it is.
#define ACCP_VERDICT_PASS 0
#endif

#if defined(ACCP_HOST)
// The frame in the sink goes on instead, under the original's envelope.
#define ACCP_VERDICT_CHANGE 1
#endif

#if defined(ACCP_HOST)
// The message is refused with `ACCP_POLICY_DENIED`. The first 29 bytes in the sink are the error's subject.
#define ACCP_VERDICT_DENY 2
#endif

#if defined(ACCP_HOST)
// Fitted to the one published Claude vocabulary.
#define ACCP_TOKENIZER_CLAUDE 0
#endif

#if defined(ACCP_HOST)
// Fitted to `o200k_base`.
#define ACCP_TOKENIZER_GPT 1
#endif

#if defined(ACCP_HOST)
// As GPT, with a token for each digit.
#define ACCP_TOKENIZER_GEMINI 2
#endif

#if defined(ACCP_HOST)
// A token for every four bytes.
#define ACCP_TOKENIZER_GENERIC 3
#endif

#if defined(ACCP_HOST)
// All of it in a durable session, and the last 1,024 entries in memory.
#define ACCP_AUDIT_DEFAULT 0
#endif

#if defined(ACCP_HOST)
// None of it.
#define ACCP_AUDIT_OFF -1
#endif

#if defined(ACCP_HOST)
// All of it.
#define ACCP_AUDIT_ALL -2
#endif

#if defined(ACCP_HOST)
// In the prompt.
#define ACCP_TIER_HOT 0
#endif

#if defined(ACCP_HOST)
// At hand.
#define ACCP_TIER_WARM 1
#endif

#if defined(ACCP_HOST)
// Archived.
#define ACCP_TIER_COLD 2
#endif

// None: the value is absent.
#define ACCP_SOURCE_NONE 0

// `value`, a part of a document.
#define ACCP_SOURCE_VALUE 1

// `text`, which is JSON. Its strings stay text.
#define ACCP_SOURCE_JSON 2

// `text`, which is kept byte for byte as a string.
#define ACCP_SOURCE_TEXT 3

// `draft`, a lone value.
#define ACCP_SOURCE_DRAFT 4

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

// Another process or session has the store open.
#define ACCP_LOCKED 7

// A file cannot be read or written, or is not a sound store of a format that this version reads.
#define ACCP_FILE_ERROR 8

// What `on_tool_call` returns to answer its call later.
#define ACCP_LATER 9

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

// The library has a bug, or storage failed under an adapter.
#define ACCP_INTERNAL_ERROR 9999

// What the type's `convert` function says.
#define ACCP_LAYOUT_CONVERTED 0

// `bool`, with `accp_convert_bool`.
#define ACCP_LAYOUT_BOOL 1

// `uint8_t` to `uint64_t`
#define ACCP_LAYOUT_UNSIGNED 2

// `int8_t` to `int64_t`, with `accp_convert_signed`.
#define ACCP_LAYOUT_SIGNED 3

// `float`, with `accp_convert_f32`.
#define ACCP_LAYOUT_F32 4

// `double`, with `accp_convert_f64`.
#define ACCP_LAYOUT_F64 5

// An array of `bound` chars and one more, ended by NUL.
#define ACCP_LAYOUT_TEXT 6

// `accp_str`, with `accp_convert_text_view`.
#define ACCP_LAYOUT_TEXT_VIEW 7

// A `bool`, and an `item` at `offset`.
#define ACCP_LAYOUT_OPTIONAL 8

// A `size_t` count, and an array of `bound` times `item` at `offset`.
#define ACCP_LAYOUT_LIST 9

// A struct of `members`, which stand in the order of the wire.
#define ACCP_LAYOUT_RECORD 10

// The index of one of `members` in `tag_size` bytes, and that member's data, if it has a type.
#define ACCP_LAYOUT_ENUM 11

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

// Sends `sync:registry`. Messages may follow at once.
accp_status accp_adapter_on_session_start(struct accp_adapter *adapter, struct accp_error *error);

// Takes bytes from the peer, in pieces of any size, and acts on each frame that they complete. It takes them all,
// also after a failure. With no bytes, it only gives up the streams that have stalled.
accp_status accp_adapter_receive(struct accp_adapter *adapter, struct accp_str input, struct accp_error *error);

// Stamps and sends a message. `stamp` and `id` may be NULL.
accp_status accp_adapter_send(struct accp_adapter *adapter,
                              struct accp_message message,
                              const struct accp_stamp *stamp,
                              struct accp_message_id *id,
                              struct accp_error *error);

// Sends `text` in chunks of at most `max_bytes`. `id` gets the first one's id, which is also the stream's unless
// `stamp` has a correlation id. Both may be NULL.
accp_status accp_adapter_send_stream(struct accp_adapter *adapter,
                                     struct accp_str operation,
                                     struct accp_str text,
                                     size_t max_bytes,
                                     const struct accp_stamp *stamp,
                                     struct accp_message_id *id,
                                     struct accp_error *error);

// Answers a tool call with its result, which is null if it is absent. After a failure the call still waits.
// An id that does not wait is `ACCP_OUT_OF_ORDER`.
accp_status accp_adapter_answer(struct accp_adapter *adapter,
                                uint64_t call_id,
                                struct accp_any result,
                                struct accp_error *error);

// As `accp_adapter_answer`, with an error frame. `ACCP_TOOL_NOT_FOUND` with no words names the tool.
accp_status accp_adapter_answer_failure(struct accp_adapter *adapter,
                                        uint64_t call_id,
                                        accp_status error_code,
                                        struct accp_str words,
                                        struct accp_error *error);

// As `accp_adapter_answer`, with any message.
accp_status accp_adapter_answer_message(struct accp_adapter *adapter,
                                        uint64_t call_id,
                                        struct accp_message message,
                                        struct accp_error *error);

// Takes a last frame that lacks its line break, reports unfinished streams, answers open tool calls with E4002, and
// brings a durable session's checkpoints and sidecar up to date.
accp_status accp_adapter_on_session_end(struct accp_adapter *adapter, struct accp_error *error);

// Starts an adapter with no heap, which needs no freeing. It copies `harness` and `options`, and borrows the
// options' texts and registry, `session` and `workspace`. Each direction gets half of the nodes, and a frame may take
// an eighth of the scratch: a larger one is refused with E1901.
accp_status accp_adapter_init(struct accp_adapter *adapter,
                              const struct accp_harness *harness,
                              const struct accp_adapter_options *options,
                              struct accp_envelope_session *session,
                              struct accp_workspace workspace,
                              struct accp_error *error);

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

// Gives a frame the envelope of `header`, whose texts it borrows, or none if `header` is NULL.
accp_status accp_draft_set_envelope(struct accp_draft *draft,
                                    const struct accp_header *header,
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

// Starts a loop over an array's items. Any other value is refused, as by `accp_value_as_bool`.
accp_status accp_value_as_array(struct accp_value value, struct accp_items *out, struct accp_error *error);

// Starts a loop over a map's entries, in the order of the text. Any other value is refused.
accp_status accp_value_as_map(struct accp_value value, struct accp_items *out, struct accp_error *error);

// Starts a loop over whatever a value holds, for code that walks values of every kind: a scalar or a missing value
// gives no items and no error. Where you expect an array or a map, use `accp_value_as_array` or `accp_value_as_map`.
struct accp_items accp_value_items(struct accp_value container);

// As `accp_value_items`, at every depth: an array or a map is followed by its own `count` items, each with theirs.
struct accp_items accp_value_descendants(struct accp_value container);

// Reads the next item, or returns false if there is none.
bool accp_items_next(struct accp_items *items, struct accp_item *item);

// Reads the next items into `out`, and returns how many. Fewer than `capacity` means that the loop has ended.
// It serves a binding whose calls are dear. C itself reads a whole message faster with `accp_value_walk`.
size_t accp_items_read(struct accp_items *items, struct accp_item *out, size_t capacity);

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

// Reads a boolean. As with each `accp_value_as_` function, another kind or a missing value is `ACCP_TYPE_MISMATCH`
// and leaves `out` alone. The error names the value's key or, for an array's item, the key of the array.
accp_status accp_value_as_bool(struct accp_value value, bool *out, struct accp_error *error);

// Reads a string, with its escapes resolved. It lives as long as the document's input and workspace.
accp_status accp_value_as_text(struct accp_value value, struct accp_str *out, struct accp_error *error);

// Reads a reference, such as `$warm.x`.
accp_status accp_value_as_reference(struct accp_value value, struct accp_str *out, struct accp_error *error);

// Reads a number as it was spelled, so that no digit is lost.
accp_status accp_value_as_number(struct accp_value value, struct accp_str *out, struct accp_error *error);

// Reads a number that is exactly whole, such as `10`, `10.0` or `1e1`. One that does not fit is refused.
accp_status accp_value_as_int64(struct accp_value value, int64_t *out, struct accp_error *error);

// Reads a number that is exactly whole, such as `10`, `10.0` or `1e1`. One that does not fit is refused.
accp_status accp_value_as_uint64(struct accp_value value, uint64_t *out, struct accp_error *error);

// Reads an integer from `least` to `most`, as for a narrower type. Another is refused.
accp_status accp_value_as_int_between(struct accp_value value,
                                      int64_t least,
                                      int64_t most,
                                      int64_t *out,
                                      struct accp_error *error);

// Reads the nearest double. A number that would become infinite, or become zero, is refused.
accp_status accp_value_as_double(struct accp_value value, double *out, struct accp_error *error);

// Reads the nearest float. A number that would become infinite, or become zero, is refused.
accp_status accp_value_as_float(struct accp_value value, float *out, struct accp_error *error);

// Writes the value as minified JSON. A reference becomes a string.
accp_status accp_value_write_json(struct accp_value value,
                                  struct accp_buffer out,
                                  size_t *len,
                                  struct accp_error *error);

// For `accp_value_walk` alone.
struct accp_walk accp_value_walk_in_layout(struct accp_value container, uint32_t layout);

// Fills in the stamp of a reply to `request`, into whose texts it points.
accp_status accp_stamp_reply_to(const struct accp_document *request,
                                struct accp_stamp *stamp,
                                struct accp_error *error);

// Starts a session whose message ids differ from other runs' by a number that the device raises at each boot.
void accp_envelope_session_init_boot_count(struct accp_envelope_session *session, uint32_t boot_count);

// Starts a session whose message ids differ from other runs' by fresh random bits.
void accp_envelope_session_init_entropy(struct accp_envelope_session *session, uint64_t entropy);

// Writes the canonical frame under a new envelope. `stamp` may be NULL. `now` is in Unix seconds, or 0 where
// there is no clock. A failure uses up no sequence number.
accp_status accp_envelope_session_encode(struct accp_envelope_session *session,
                                         struct accp_draft *draft,
                                         const struct accp_stamp *stamp,
                                         uint64_t now,
                                         struct accp_buffer out,
                                         size_t *len,
                                         struct accp_error *error);

// Takes in a decoded frame, unless it has no envelope, has expired or is a repeat. `gap` may be NULL.
accp_status accp_envelope_session_accept(struct accp_envelope_session *session,
                                         const struct accp_document *document,
                                         uint64_t now,
                                         struct accp_gap *gap,
                                         struct accp_error *error);

// Writes the error in words, with its code and offset, as `snprintf` does: the text is cut to fit and
// ended by NUL, and its whole length is returned. Of the codec's calls, only this and the next link formatting code.
size_t accp_error_message(const struct accp_error *error, struct accp_buffer out);

// Writes where in a generated struct the error is, such as `readings[2].sensor`, as `accp_error_message` writes. It
// holds 29 bytes, and `…` stands for outer steps past that. For other errors it is the subject.
size_t accp_error_path(const struct accp_error *error, struct accp_buffer out);

// The kind of fault in a few words, without its particulars. The text is static.
struct accp_str accp_error_cause(const struct accp_error *error);

// The first 29 bytes of the field, key or code that the error is about, or empty text. It points into `error`.
struct accp_str accp_error_subject(const struct accp_error *error);

#if defined(ACCP_HOST)
// Makes a request to a model's API shorter, and leaves out nothing that `accp_recall` cannot give back. Keep your
// history as it was, and fold all of it for each request. It keeps no state. `options` may be NULL.
//
// `ACCP_PARSE_ERROR`: the body is not JSON. `ACCP_TYPE_MISMATCH`: it is no request of the format.
// `ACCP_LIMIT_EXCEEDED`: it is over 64 MiB. After a failure `folded` is empty.
accp_status accp_fold(struct accp_str request,
                      const struct accp_fold_options *options,
                      struct accp_folded *folded,
                      struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Frees the texts, and leaves `folded` empty. Releasing NULL, or an empty one, does nothing.
void accp_folded_release(struct accp_folded *folded);
#endif

#if defined(ACCP_HOST)
// Answers one call of the recall tool, given the model's `arguments` as JSON. `request` is your own, not the folded
// one, and `options` are those that it was folded with. Bad arguments are the model's mistake, so they get an answer
// that says so. It fails as `accp_fold` does, and `answer` is then empty.
accp_status accp_recall(struct accp_str request,
                        struct accp_str arguments,
                        const struct accp_fold_options *options,
                        struct accp_recall_answer *answer,
                        struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Frees the texts, and leaves `answer` empty. Releasing NULL, or an empty one, does nothing.
void accp_recall_answer_release(struct accp_recall_answer *answer);
#endif

#if defined(ACCP_HOST)
// Writes the recall tool's definition, as JSON for the `tools` of a request in this format, which cannot be
// `ACCP_FORMAT_AUTO`. An empty `name` is "accp_recall". `accp_fold` adds the tool by itself: this is for a framework
// that must know each tool that it runs.
accp_status accp_recall_tool(accp_format format,
                             struct accp_str name,
                             struct accp_buffer out,
                             size_t *len,
                             struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Opens an adapter whose buffers grow, and stores it or else NULL. It copies `harness`, and `options` with all that
// they point to.
//
// It records every message in `session`, which stays yours to use, also from `on_message_in` and `on_tool_call`,
// and to close: the adapter's calls then fail. With NULL it keeps only envelopes, the last 256 of each of 16 senders.
accp_status accp_adapter_open(const struct accp_harness *harness,
                              const struct accp_adapter_options *options,
                              struct accp_session *session,
                              struct accp_adapter **adapter,
                              struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Frees an adapter from `accp_adapter_open`, which may be NULL. It sends nothing, so call
// `accp_adapter_on_session_end` first. After a failure it is not freed.
accp_status accp_adapter_close(struct accp_adapter *adapter, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Starts a batch, such as a turn with parallel tool calls. The calls that follow see each other's work, but nothing
// is stored until `accp_session_commit_batch`, so hold their frames back till then. One commit is also far faster
// than one for each call. Batches do not nest, and closing the session abandons one.
accp_status accp_session_begin_batch(struct accp_session *session, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Stores all that the batch did, and ends it. After a failure none of it has taken effect.
accp_status accp_session_commit_batch(struct accp_session *session, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Takes back all that the batch stored, and ends it. With no batch it does nothing.
accp_status accp_session_abandon_batch(struct accp_session *session, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Moves all that it can of hot state to a checkpoint. `number`, which may be NULL, gets the new block's number,
// or 0 if there was nothing to move.
accp_status accp_session_checkpoint(struct accp_session *session, uint64_t *number, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// The block with this number, from 1 to `accp_counts.blocks`.
accp_status accp_session_block(struct accp_session *session,
                               uint64_t number,
                               struct accp_block *block,
                               struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// The block that a name such as `ckpt_1`, or a reference to it, stands for.
accp_status accp_session_find_block(struct accp_session *session,
                                    struct accp_str name,
                                    struct accp_block *block,
                                    struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// A short text that teaches a model to read compact frames. It is static.
struct accp_str accp_primer(void);
#endif

#if defined(ACCP_HOST)
// The context as one text. Between checkpoints it only grows at its end, unless a hot value expires.
accp_status accp_session_context(struct accp_session *session, struct accp_str *text, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// The numbers of the messages that are pinned now, in the order of the context. With none, `numbers` is NULL.
accp_status accp_session_pins(struct accp_session *session,
                              const uint64_t **numbers,
                              size_t *count,
                              struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Takes the pinned message with this number out of the context. It stays in the history. `was_pinned` may be NULL.
// To replace a pin, pin the new message and then unpin the old one.
accp_status accp_session_unpin(struct accp_session *session,
                               uint64_t number,
                               bool *was_pinned,
                               struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Gives `visit` each entry of the context, in order. After a failure it was given none.
accp_status accp_session_context_messages(struct accp_session *session,
                                          void (*visit)(void *context, const struct accp_context_message *message),
                                          void *context,
                                          struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Records a message under a new envelope, and gives its frame, with no line break. `stamp` may be NULL.
// Draft it with the same schemas as the session has. The compact form needs spare nodes, as in `accp_draft_write`.
accp_status accp_session_encode(struct accp_session *session,
                                struct accp_draft *draft,
                                const struct accp_stamp *stamp,
                                accp_form form,
                                accp_flags flags,
                                struct accp_str *frame,
                                struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// As `accp_session_encode`, for a message as JSON.
accp_status accp_session_encode_json(struct accp_session *session,
                                     struct accp_str json,
                                     const struct accp_stamp *stamp,
                                     accp_form form,
                                     accp_flags flags,
                                     struct accp_str *frame,
                                     struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Checks a frame's envelope, runs the policies, resolves its references and records it. A refused frame changes
// nothing but the audit log. The document does not borrow the input. `gap` may be NULL.
accp_status accp_session_decode(struct accp_session *session,
                                struct accp_str input,
                                accp_flags flags,
                                struct accp_document *document,
                                struct accp_gap *gap,
                                struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Logs that you have refused `input` for a `reason` that another call gave, without decoding it here.
accp_status accp_session_refuse(struct accp_session *session,
                                struct accp_str input,
                                const struct accp_error *reason,
                                struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// The message with this number, from 1 to `accp_counts.messages`, as it was encoded or decoded.
accp_status accp_session_message(struct accp_session *session,
                                 uint64_t number,
                                 struct accp_document *document,
                                 struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Every message, as JSON Lines.
accp_status accp_session_export(struct accp_session *session, struct accp_str *lines, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// The audit entry with this number, as one line of JSON or else as readable text. It is empty if the entry is
// not kept: see `accp_counts`.
accp_status accp_session_audit_entry(struct accp_session *session,
                                     uint64_t number,
                                     bool as_json,
                                     struct accp_str *entry,
                                     struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Appends a copy of `text`.
void accp_sink_write(struct accp_sink *sink, struct accp_str text);
#endif

#if defined(ACCP_HOST)
// Adds a copy of `policy`, to run after those added before.
accp_status accp_session_add_policy(struct accp_session *session,
                                    const struct accp_policy *policy,
                                    struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Adds the policy that keeps a peer from sending a system prompt: it denies a chat message whose role is `system`
// or `developer`, or is a reference.
accp_status accp_session_deny_system_role(struct accp_session *session, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Adds the policy that keeps cold state from peers and from the recall tool.
accp_status accp_session_deny_cold_references(struct accp_session *session, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// About how many tokens `text` takes.
accp_status accp_tokenizer_estimate(accp_tokenizer tokenizer,
                                    struct accp_str text,
                                    size_t *tokens,
                                    struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Adds all the schemas in the text of a schema file, or none. Errors call the text `name`.
// `ACCP_OUTPUT_TOO_SMALL` gives the storage needed.
accp_status accp_registry_add_toml(struct accp_registry *registry,
                                   struct accp_str name,
                                   struct accp_str toml,
                                   struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// As `accp_registry_add_toml`, for a file, or for each `.toml` file directly in a folder.
accp_status accp_registry_add_path(struct accp_registry *registry, struct accp_str path, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Opens a session, and stores it or else NULL. `options` may be NULL. A durable session has each call on disk
// when it returns. A store that is newer, damaged or in use is refused, and left untouched.
accp_status accp_session_open(const struct accp_session_options *options,
                              struct accp_session **session,
                              struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Brings the sidecar up to date, releases the store and frees the session, which may be NULL. It is freed
// after any status but `ACCP_OUT_OF_ORDER`.
accp_status accp_session_close(struct accp_session *session, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// As `accp_session_close`, and removes the session's store and its sidecar. A sidecar that another program
// wrote stays.
accp_status accp_session_delete(struct accp_session *session, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Replaces the sidecar now, if the session has one.
accp_status accp_session_publish(struct accp_session *session, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Reads how much the session holds.
accp_status accp_session_counts(struct accp_session *session, struct accp_counts *counts, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Stores a lone value under `name`, for `time_to_live` seconds or, if that is 0, for good. A name has one value,
// whatever its tier.
accp_status accp_session_set(struct accp_session *session,
                             struct accp_str name,
                             struct accp_draft *value,
                             accp_tier tier,
                             uint64_t time_to_live,
                             struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// As `accp_session_set`, for a value as JSON.
accp_status accp_session_set_json(struct accp_session *session,
                                  struct accp_str name,
                                  struct accp_str json,
                                  accp_tier tier,
                                  uint64_t time_to_live,
                                  struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// The value under a reference such as `$warm.x`, with the references inside it resolved.
accp_status accp_session_get(struct accp_session *session,
                             struct accp_str reference,
                             struct accp_document *document,
                             struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Moves the value under `reference` down to `tier`, if it is above it. References to it stay good.
accp_status accp_session_demote(struct accp_session *session,
                                struct accp_str reference,
                                accp_tier tier,
                                struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Removes the value under `name`. `existed`, which may be NULL, tells whether there was one.
accp_status accp_session_remove(struct accp_session *session,
                                struct accp_str name,
                                bool *existed,
                                struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Gives `visit` each name that has a value, expired ones too, in the order in which they first got one.
accp_status accp_session_values(struct accp_session *session,
                                void (*visit)(void *context, const struct accp_stored_value *value),
                                void *context,
                                struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// The recall tool's `name`, `description` and `inputSchema`, as JSON to offer a model. The text is static.
struct accp_str accp_recall_definition(void);
#endif

#if defined(ACCP_HOST)
// Answers a call of the recall tool, given the arguments as the model's JSON, in at most `max_bytes`.
// Less than 256 counts as 256. The arguments name a `reference`, or a `query` to search for.
accp_status accp_session_recall(struct accp_session *session,
                                struct accp_str arguments,
                                size_t max_bytes,
                                struct accp_recalled *page,
                                struct accp_error *error);
#endif

// The message `req:transaction`, with schema TX.
struct accp_message accp_transaction_as_message(const struct accp_transaction *transaction);

// Reads a frame on any route. What it gives points into the document.
accp_status accp_transaction_read(const struct accp_document *document,
                                  struct accp_transaction *transaction,
                                  struct accp_error *error);

// The message `req:task`, with schema TA.
struct accp_message accp_task_as_message(const struct accp_task *task);

// Reads a frame on any route. What it gives points into the document.
accp_status accp_task_read(const struct accp_document *document, struct accp_task *task, struct accp_error *error);

// The message `done:report`, with schema SR.
struct accp_message accp_report_as_message(const struct accp_report *report);

// Reads a frame on any route. What it gives points into the document.
accp_status accp_report_read(const struct accp_document *document,
                             struct accp_report *report,
                             struct accp_error *error);

// The message `done:chat`, with schema CH.
struct accp_message accp_chat_as_message(const struct accp_chat *chat);

// Reads a frame on any route. What it gives points into the document.
accp_status accp_chat_read(const struct accp_document *document, struct accp_chat *chat, struct accp_error *error);

// The message `req:tool`, with schema TC.
struct accp_message accp_tool_call_as_message(const struct accp_tool_call *call);

// Reads a frame on any route. What it gives points into the document.
accp_status accp_tool_call_read(const struct accp_document *document,
                                struct accp_tool_call *call,
                                struct accp_error *error);

// The message `done:tool` or, with an error code, `fail:tool`, with schema TC.
struct accp_message accp_tool_result_as_message(const struct accp_tool_result *result);

// Reads a frame on any route. What it gives points into the document.
accp_status accp_tool_result_read(const struct accp_document *document,
                                  struct accp_tool_result *result,
                                  struct accp_error *error);

// The message `fail:error`, with schema ER.
struct accp_message accp_failure_as_message(const struct accp_failure *failure);

// Reads a frame on any route. What it gives points into the document.
accp_status accp_failure_read(const struct accp_document *document,
                              struct accp_failure *failure,
                              struct accp_error *error);

// The error frame for a call's error, with its code and its cause in words. A buffer that is too small is E1901.
struct accp_message accp_error_as_message(const struct accp_error *error);

// Drafts a message from `agent_id`, with no envelope, to be written or given to a session. The draft borrows
// `agent_id`, and an operation or an id that the source names.
accp_status accp_draft_from_message(const struct accp_codec *codec,
                                    struct accp_str agent_id,
                                    struct accp_message message,
                                    struct accp_workspace workspace,
                                    struct accp_draft *draft,
                                    struct accp_error *error);

// A drafted frame as a message. It keeps its own `agent_id`.
struct accp_message accp_draft_as_message(struct accp_draft *draft);

// The message on the route that `plain` gives.
struct accp_message accp_plain_as_message(const struct accp_plain *plain);

// The message `stream:<operation>`, with schema ST.
struct accp_message accp_chunk_as_message(const struct accp_chunk *chunk);

// Reads a frame on any route. What it gives points into the document.
accp_status accp_chunk_read(const struct accp_document *document, struct accp_chunk *chunk, struct accp_error *error);

// Cuts `text` between characters into chunks of at most `max_bytes`, or of one character where that is longer, and
// gives each to `visit` for as long as that returns true. Empty text is one empty chunk.
accp_status accp_chunk_split(struct accp_str operation,
                             struct accp_str text,
                             size_t max_bytes,
                             bool (*visit)(void *context, const struct accp_chunk *chunk),
                             void *context,
                             struct accp_error *error);

// Starts a reassembler in `buffer`, which it borrows.
accp_status accp_reassembler_init(struct accp_reassembler *reassembler,
                                  struct accp_buffer buffer,
                                  struct accp_error *error);

#if defined(ACCP_HOST)
// Starts a reassembler whose buffer is on the heap, and grows up to 64 MiB. End it with `accp_reassembler_release`.
accp_status accp_reassembler_init_growing(struct accp_reassembler *reassembler, struct accp_error *error);
#endif

#if defined(ACCP_HOST)
// Frees a growing reassembler's buffer. Releasing NULL, or a reassembler twice, does nothing.
void accp_reassembler_release(struct accp_reassembler *reassembler);
#endif

// Sets how many streams, and how many bytes for all of them, it holds at most.
void accp_reassembler_set_bounds(struct accp_reassembler *reassembler, size_t max_streams, size_t max_held_bytes);

// Takes a chunk's frame. A stream is known by its sender and its `correlation_id`, else its `msg_id`.
//
// `ACCP_OK`: `text` is the whole text, which lives until the reassembler next changes. `ACCP_INCOMPLETE`: a chunk is
// missing, or this one is a repeat. `ACCP_TYPE_MISMATCH`: it contradicts another, and the stream is dropped.
// `ACCP_LIMIT_EXCEEDED`: it does not fit, and the unfinished streams are as they were.
accp_status accp_reassembler_accept(struct accp_reassembler *reassembler,
                                    const struct accp_document *document,
                                    struct accp_str *text,
                                    struct accp_error *error);

// Reads the unfinished stream at `index`, oldest first. Returns false past the last, and for a wrong argument.
bool accp_reassembler_unfinished(const struct accp_reassembler *reassembler,
                                 size_t index,
                                 struct accp_unfinished *stream);

// Drops a stream, finished or not, so that its id can be used again. Returns whether it was known. The texts may be
// those of an `accp_unfinished`.
bool accp_reassembler_forget(struct accp_reassembler *reassembler, struct accp_str sender, struct accp_str stream_id);

// The status's name, such as "PARSE_ERROR", or empty text for an unknown one. The text is static.
struct accp_str accp_status_name(accp_status status);

// Whether the status is a protocol code after which the same request may succeed.
bool accp_status_is_retryable(accp_status status);

// Writes the struct at `message`, which `schema` describes, as a canonical frame. Generated code calls it.
accp_status accp_struct_encode(const struct accp_struct_schema *schema,
                               const void *message,
                               const struct accp_header *header,
                               struct accp_buffer out,
                               size_t *len,
                               struct accp_error *error);

// Checks one whole frame, in either form, and fills in the struct at `message`, which `schema` describes, and
// `header`, which may be NULL. Generated code calls it.
//
// The header, and members without a bound, borrow the frame and the scratch. A failure leaves the struct unspecified.
accp_status accp_struct_decode(const struct accp_struct_schema *schema,
                               struct accp_str frame,
                               struct accp_buffer scratch,
                               void *message,
                               struct accp_header *header,
                               struct accp_error *error);

// Checks one whole frame of any schema and gives its header, with no nodes, so that you can choose the struct to
// decode. The header borrows the frame, and the scratch where a name or an id has escapes.
accp_status accp_decode_header(struct accp_str frame,
                               struct accp_buffer scratch,
                               struct accp_header *header,
                               struct accp_error *error);

// For the descriptor of a `bool`.
void accp_convert_bool(struct accp_conversion *conversion);

// For the descriptor of an `int8_t` to an `int64_t`.
void accp_convert_signed(struct accp_conversion *conversion);

// For the descriptor of an `accp_str` that holds text.
void accp_convert_text_view(struct accp_conversion *conversion);

// For the descriptor of a `float`.
void accp_convert_f32(struct accp_conversion *conversion);

// For the descriptor of a `double`.
void accp_convert_f64(struct accp_conversion *conversion);

// For the descriptor of an `accp_u128`.
void accp_convert_u128(struct accp_conversion *conversion);

// For the descriptor of an `accp_i128`.
void accp_convert_i128(struct accp_conversion *conversion);

// For the descriptor of an `accp_decimal`.
void accp_convert_decimal(struct accp_conversion *conversion);

// For the descriptor of an `accp_timestamp`.
void accp_convert_timestamp(struct accp_conversion *conversion);

// For the descriptor of an `accp_str` that holds the ACCP text of any value.
void accp_convert_any(struct accp_conversion *conversion);

// For the descriptor of a `size_t` length, and an array of `bound` bytes at `offset`.
void accp_convert_bytes(struct accp_conversion *conversion);

// For the descriptor of an `accp_bytes`.
void accp_convert_bytes_view(struct accp_conversion *conversion);

// For the descriptor of a `size_t` count, and a pointer to the items at `offset`.
void accp_convert_list_view(struct accp_conversion *conversion);

// For the descriptor of a `size_t` count, and an array of `bound` entries at `offset`.
void accp_convert_map(struct accp_conversion *conversion);

// For the descriptor of a `size_t` count, and a pointer to the entries at `offset`.
void accp_convert_map_view(struct accp_conversion *conversion);

// The struct as a message. The codec that drafts it must know its schema: see the generated `_register`.
struct accp_message accp_typed_as_message(const struct accp_typed *typed);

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

#if defined(ACCP_TAPE_ACCESS)
// A frame's script as a message. An adapter runs it with the version of its schema that the peer has.
struct accp_message accp_tape_as_message(const struct accp_str *script);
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

// Starts a loop over the items of `accp_value_descendants`, for `accp_walk_next`.
static inline accp_walk accp_value_walk(accp_value container) {
    return accp_value_walk_in_layout(container, ACCP_WALK_LAYOUT);
}

// For `accp_walk_next` alone: `len` bytes of a node's text. Bits 3 and 4 of its first word name the source.
static inline accp_str accp_walk_text(const accp_walk *walk, const accp_node *node, size_t len) {
    const uint32_t *words = node->private_words;
    return accp_str_make(len ? walk->private_texts[words[0] >> 3 & 3] + words[1] : "", len);
}

// Reads the next item, or returns false if there is none. Neither argument is NULL. It makes no call, and skips what
// you do not use, so it is the fastest way to read a whole message. A later library gives the same items.
static inline bool accp_walk_next(accp_walk *walk, accp_item *item) {
    const accp_node *key = walk->private_next;
    if (key == walk->private_end) {
        // The call is given copies, so that the caller's own structs can stay in registers.
        accp_items calls = walk->private_calls;
        accp_item found;
        if (!walk->private_uses_calls || !accp_items_next(&calls, &found)) return false;
        walk->private_calls = calls;
        *item = found;
        return true;
    }
    // A node's first word has its kind in bits 0 to 2, and bit 6 for a key. The third is its length or its count.
    const uint32_t is_keyed = key->private_words[0] >> 6 & 1;
    const accp_node *node = key + is_keyed;
    const accp_kind kind = ACCP_KIND_NULL + (node->private_words[0] & 7);
    const uint32_t has_text = kind >= ACCP_KIND_NUMBER && kind <= ACCP_KIND_REFERENCE;
    item->key = accp_walk_text(walk, key, is_keyed * key->private_words[2]);
    item->text = accp_walk_text(walk, node, has_text * node->private_words[2]);
    item->value.private_node = node;
    item->value.private_document = walk->private_document;
    item->kind = kind;
    item->count = kind >= ACCP_KIND_ARRAY ? node->private_words[2] : 0;
    walk->private_next = node + 1;
    return true;
}

static inline accp_any accp_any_value(accp_value value) {
    accp_any any = {value, {NULL, 0}, NULL, ACCP_SOURCE_VALUE};
    return any;
}

static inline accp_any accp_any_json(accp_str json) {
    accp_any any = {{NULL, NULL}, json, NULL, ACCP_SOURCE_JSON};
    return any;
}

static inline accp_any accp_any_text(accp_str text) {
    accp_any any = {{NULL, NULL}, text, NULL, ACCP_SOURCE_TEXT};
    return any;
}

static inline accp_any accp_any_draft(const accp_draft *draft) {
    accp_any any = {{NULL, NULL}, {NULL, 0}, draft, ACCP_SOURCE_DRAFT};
    return any;
}

// `units` divided by ten to the power of `scale`: 14250 and 2 make 142.50.
static inline accp_decimal accp_decimal_make(int64_t units, uint8_t scale) {
    accp_decimal decimal = {{(uint64_t)units, units < 0 ? -1 : 0}, scale};
    return decimal;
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
// The scratch for a generated struct whose members all have bounds.
#define ACCP_NO_SCRATCH accp_buffer_make(NULL, 0)

// The most bytes that text takes, with its quotes and escapes.
#define ACCP_MAX_TEXT_LEN(len) (6 * (len) + 2)
// The most bytes that a frame takes whose sender and operation, and whose four ids, are no longer than given. Marks,
// the intent, and the envelope's keys and numbers take 104.
#define ACCP_MAX_FRAME_LEN(payload_len, name_len, id_len) \
    ((payload_len) + 2 * ACCP_MAX_TEXT_LEN(name_len) + 4 * ACCP_MAX_TEXT_LEN(id_len) + 104)

// For generated descriptors: the size of a member, and where `inner` stands in it.
#define ACCP_SIZE_OF(type, member) sizeof(((type *)0)->member)
#define ACCP_OFFSET_IN(type, member, inner) (offsetof(type, member.inner) - offsetof(type, member))

#endif  // ACCP_INLINE_H
