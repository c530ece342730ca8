// One run of calls to libaccp. The calls come in any order, but keep the header's rules on lifetimes.
#define ACCP_TAPE_ACCESS
#include <accp.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
// Makes a call that ends in `&run->error`, and tells whether it succeeded.
#define TRY(function, ...) succeeded(run, function(__VA_ARGS__, &run->error))

typedef struct {
    accp_error error;
    // Every block of the run. Each has its exact size, and none is freed or used again before the end.
    void *blocks;
    accp_builder builder;
    accp_draft *draft;
    accp_shape draft_shape;
    accp_document *document;
    accp_codec codec;
    accp_reader reader;
    accp_reassembler reassembler;
    accp_session *session;
    accp_adapter *adapter;
    uint64_t call_id, now;
} Run;

typedef struct {
    uint8_t choice, size;
    accp_str text;
} Step;

typedef void Call(Run *run, Step step);
Call build, finish, decode, draft, write_draft, copy_value, read_profiles, read_stream, add_schema, run_script;
Call call_session, call_adapter;

void fail(const char *file, int line, const char *condition);
bool succeeded(Run *run, accp_status status);
void *block(Run *run, size_t size);
// Reads every byte, so that the sanitizer judges the text.
accp_str copy(Run *run, accp_str text);
accp_buffer buffer(Run *run, size_t size);
// Half of the sizes are too small for most messages.
accp_workspace workspace(Run *run, uint8_t size);
// Decodes in the room that the library asks for. The result is NULL if the text is refused.
accp_document *decoded(Run *run, const accp_codec *codec, accp_shape shape, accp_str text);
