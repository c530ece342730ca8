// Input that starts or ends at memory which cannot be read, and output that ends at memory which cannot be written.

#include "check.h"

#include <sys/mman.h>
#include <unistd.h>

static size_t page;

static char *fenced_page(void) {
    char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_READ | PROT_WRITE) == 0);
    return pages + page;
}

static char *input_page, *out_page, *scratch_page, *node_page;

static accp_workspace fenced_workspace(size_t scratch) {
    return accp_workspace_make((accp_node *)(void *)node_page, page / sizeof(accp_node), scratch_page + page - scratch,
                               scratch);
}

// Converts `text` at both edges, into the least room that is enough. Returns the status, which both must share.
static accp_status convert(bool is_json, accp_shape shape, accp_str text, accp_str wanted) {
    accp_status statuses[2];
    for (int at_end = 0; at_end < 2; at_end++) {
        const accp_str input = {memcpy(input_page + (at_end ? page - text.len : 0), text.data, text.len), text.len};
        size_t scratch = 0, size = 0, len = 0;
        accp_needs needs;
        OK(is_json ? accp_json_needs(input, &needs, &error) : accp_decode_needs(NULL, input, &needs, &error));
        for (;;) {
            const accp_buffer out = accp_buffer_make(out_page + page - size, size);
            const accp_workspace room = fenced_workspace(scratch);
            const accp_status status = statuses[at_end] =
                is_json ? accp_from_json(NULL, shape, ACCP_FORM_CANONICAL, input, room, out, &len, &error)
                        : accp_to_json(NULL, shape, input, room, out, &len, &error);
            if (status == ACCP_OK && wanted.len) SAME(accp_str_make(out.data, len), wanted);
            if (status != ACCP_SCRATCH_TOO_SMALL && status != ACCP_OUTPUT_TOO_SMALL) break;
            size_t *grown = status == ACCP_SCRATCH_TOO_SMALL ? &scratch : &size;
            CHECK(error.needed > *grown && error.needed <= page);
            *grown = error.needed;
        }
    }
    CHECK(statuses[0] == statuses[1]);
    return statuses[0];
}

int main(void) {
    page = (size_t)sysconf(_SC_PAGESIZE);
    input_page = fenced_page(), out_page = fenced_page(), scratch_page = fenced_page(), node_page = fenced_page();
    char bare[256], quoted[256], escaped[256], letters[160];
    for (int len = 1; len < 140; len++) {
        memset(letters, 'x', sizeof letters);
        sprintf(bare, "%.*s\xC3\xA9", len, letters);
        sprintf(quoted, "\"%.*s\xC3\xA9\"", len, letters);
        sprintf(escaped, "\"%.*s\\n\"", len, letters);
        OK(convert(false, ACCP_SHAPE_VALUE, accp_str_from_c(bare), accp_str_from_c(quoted)));
        OK(convert(true, ACCP_SHAPE_VALUE, accp_str_from_c(quoted), accp_str_from_c(bare)));
        OK(convert(false, ACCP_SHAPE_VALUE, accp_str_from_c(escaped), accp_str_from_c(escaped)));
        OK(convert(true, ACCP_SHAPE_VALUE, accp_str_from_c(escaped), accp_str_from_c(escaped)));
    }

    const accp_str json = ACCP_STR(
        "{\"agent_id\":\"a\",\"intent\":\"req\",\"operation\":\"op\",\"schema_code\":\"TC\",\"payload\":"
        "{\"arguments\":[{\"n\":-1.5e3,\"t\":\"\\u00e9\\\"\"},{\"n\":12345678,\"t\":null},{\"n\":3,\"t\":true}]},"
        "\"envelope\":{\"msg_id\":\"m1\",\"sequence\":1,\"timestamp\":1714000000}}");
    const accp_str texts[] = {json, encode(ACCP_SHAPE_FRAME, ACCP_FORM_CANONICAL, json),
                              encode(ACCP_SHAPE_FRAME, ACCP_FORM_COMPACT, json)};
    for (int which = 0; which < 3; which++) {
        for (size_t len = 0; len <= texts[which].len; len++) {
            const bool is_whole =
                len == texts[which].len || (which && !strncmp(texts[which].data + len - (len > 0), "}[", 2));
            const accp_status status =
                convert(which == 0, ACCP_SHAPE_FRAME, accp_str_make(texts[which].data, len), ACCP_STR(""));
            STATUS(status, is_whole ? ACCP_OK : ACCP_PARSE_ERROR);
        }
    }
    release_all();
    return 0;
}
