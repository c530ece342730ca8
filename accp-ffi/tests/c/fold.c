// Folding: each option arrives, each part of the result comes back, and nothing leaks.

#include "check.h"

#include <math.h>

enum { TURNS = 40, ROWS = 30 };

// A conversation with a model that binds its thinking. Each turn reads a table, with the tool `plan` at first.
static accp_str conversation(void) {
    char *start = piece(1 << 20), *end = start;
    end += sprintf(end,
                   "{\"model\":\"claude-opus-5-5\",\"max_tokens\":9,\"tools\":[{\"name\":\"read\",\"input_schema\":{}}],"
                   "\"messages\":[{\"role\":\"user\",\"content\":\"Count the stock.\"}");
    for (int turn = 0; turn < TURNS; turn++) {
        end += sprintf(end,
                       ",{\"role\":\"assistant\",\"content\":[{\"type\":\"thinking\",\"thinking\":\"Go on.\","
                       "\"signature\":\"s\"},{\"type\":\"tool_use\",\"id\":\"t%d\",\"name\":\"%s\",\"input\":{}}]},"
                       "{\"role\":\"user\",\"content\":[{\"type\":\"tool_result\",\"tool_use_id\":\"t%d\",\"content\":\"[",
                       turn, turn ? "stock" : "plan", turn);
        for (int row = 0; row < ROWS; row++) {
            end += sprintf(end, "%s{\\\"item\\\":\\\"lamp-%d-%d\\\",\\\"left\\\":%d}", row ? "," : "", turn, row, row);
        }
        end += sprintf(end, "]\"}]}");
    }
    end += sprintf(end, "]}");
    return accp_str_make(start, (size_t)(end - start));
}

static accp_folded folded = {.struct_size = sizeof folded};

static accp_status fold(accp_str request, accp_fold_options options) {
    options.struct_size = sizeof options;
    accp_folded_release(&folded);
    return accp_fold(request, &options, &folded, &error);
}

static void old_turns_leave_and_come_back(accp_str request) {
    OK(accp_fold(request, NULL, &folded, &error));
    CHECK(folded.format == ACCP_FORMAT_ANTHROPIC && folded.turns == TURNS && !folded.is_over_budget);
    CHECK(folded.read_price == 0.05 && folded.write_price == 1.25);
    IS(folded.recall_name, "accp_recall");

    OK(fold(request, (accp_fold_options){.budget = folded.tokens_before / 4}));
    CHECK(folded.checkpoints > 0 && folded.folded_turns > 0 && folded.turns_without_reasoning > 0);
    CHECK(folded.tokens_after <= folded.tokens_before / 4 && !contains(folded.request, "lamp-0-15"));
    CHECK(folded.header_count == 1 && folded.headers[0].value.len > 0);
    IS(folded.headers[0].name, "anthropic-beta");

    accp_recall_answer answer = {.struct_size = sizeof answer};
    OK(accp_recall(request, ACCP_STR("{\"query\":\"lamp-0-15\"}"), NULL, &answer, &error));
    CHECK(!answer.is_error && contains(answer.text, "$cold.") && contains(normal(answer.content), "lamp-0-15"));
    accp_recall_answer_release(&answer);
    OK(accp_recall(request, ACCP_STR("{\"reference\":"), NULL, &answer, &error));
    CHECK(answer.is_error && answer.text.len > 0);
    accp_recall_answer_release(&answer);
    accp_recall_answer_release(&answer);
    CHECK(answer.text.len == 0 && answer.struct_size == sizeof answer);
}

static void each_option_arrives(accp_str request) {
    const accp_str plan = ACCP_STR("plan"), both[] = {ACCP_STR_INIT("plan"), ACCP_STR_INIT("stock")};
    OK(fold(request, (accp_fold_options){.read_price = 1, .has_write_price = true}));
    CHECK(folded.read_price == 1 && folded.write_price == 0 && folded.folded_turns > 0);
    CHECK(!contains(folded.request, "lamp-0-15") && !contains(folded.request, "lamp-39-15\\\""));
    OK(fold(request, (accp_fold_options){.read_price = 1, .keep_tools = &plan, .keep_tool_count = 1}));
    CHECK(folded.folded_turns > 0 && contains(folded.request, "lamp-0-15"));
    OK(fold(request, (accp_fold_options){.exact_tools = both, .exact_tool_count = 2}));
    CHECK(contains(folded.request, "lamp-39-15\\\""));
    OK(fold(request, (accp_fold_options){.read_price = 1, .keep_turns = TURNS, .recall_name = ACCP_STR("look_back")}));
    CHECK(folded.folded_turns == 0);
    IS(folded.recall_name, "look_back");
    OK(fold(request, (accp_fold_options){.budget = 1, .has_read_price = true}));
    CHECK(folded.is_over_budget && folded.read_price == 0);

    const accp_str plain = ACCP_STR("{\"model\":\"m\", \"messages\":[{\"role\":\"user\",\"content\":\"Hi\"}]}");
    OK(fold(plain, (accp_fold_options){.format = ACCP_FORMAT_ANTHROPIC}));
    SAME(folded.request, plain);
    CHECK(folded.format == ACCP_FORMAT_ANTHROPIC && folded.recall_name.len == 0 && !folded.headers);
    OK(fold(ACCP_STR("{\"model\":\"m\",\"input\":\"Hi\"}"), (accp_fold_options){0}));
    CHECK(folded.format == ACCP_FORMAT_RESPONSES);
}

static void a_refusal_names_its_cause_and_place(accp_str request) {
    STATUS(fold(ACCP_STR("{\"messages\":[\n{]}"), (accp_fold_options){0}), ACCP_PARSE_ERROR);
    CHECK(error.has_offset && error.offset == 15 && error_says("line 2") && folded.request.len == 0);
    STATUS(fold(ACCP_STR("{\"messages\":\"caf\xE9\"}"), (accp_fold_options){0}), ACCP_PARSE_ERROR);
    CHECK(error_says("UTF-8 at byte 16"));
    STATUS(fold(ACCP_STR("{\"messages\":[7]}"), (accp_fold_options){0}), ACCP_TYPE_MISMATCH);
    CHECK(error_says("messages[0]"));
    // Never written, so valgrind would see it read.
    const size_t too_many = (64 << 20) + 1;
    STATUS(fold(accp_str_make(piece(too_many), too_many), (accp_fold_options){0}), ACCP_LIMIT_EXCEEDED);
    CHECK(error_says("64 MiB"));
    STATUS(fold(request, (accp_fold_options){.write_price = NAN}), ACCP_INVALID_ARGUMENT);
    CHECK(error_says("price"));
    STATUS(fold(request, (accp_fold_options){.format = 9}), ACCP_INVALID_ARGUMENT);
    STATUS(fold(request, (accp_fold_options){.keep_tool_count = 1}), ACCP_INVALID_ARGUMENT);
    STATUS(accp_fold(request, NULL, NULL, &error), ACCP_INVALID_ARGUMENT);
}

static accp_value tool(accp_format format, accp_str name) {
    size_t len;
    STATUS(accp_recall_tool(format, name, accp_buffer_make(NULL, 0), &len, &error), ACCP_OUTPUT_TOO_SMALL);
    const accp_buffer out = accp_buffer_make(piece(error.needed), error.needed);
    OK(accp_recall_tool(format, name, out, &len, &error));
    return accp_document_root(decode(ACCP_SHAPE_VALUE, normal(accp_str_make(out.data, len))));
}

static void the_tool_has_each_formats_shape(void) {
    IS(text_of(member(member(tool(ACCP_FORMAT_CHAT, ACCP_STR("")), "function"), "name")), "accp_recall");
    IS(text_of(member(tool(ACCP_FORMAT_RESPONSES, ACCP_STR("look_back")), "name")), "look_back");
    IS(text_of(member(member(tool(ACCP_FORMAT_ANTHROPIC, ACCP_STR("")), "input_schema"), "type")), "object");
    char out[1024];
    size_t len;
    STATUS(accp_recall_tool(ACCP_FORMAT_AUTO, ACCP_STR(""), ACCP_BUFFER(out), &len, &error), ACCP_INVALID_ARGUMENT);
    STATUS(accp_recall_tool(ACCP_FORMAT_CHAT, ACCP_STR("a b"), ACCP_BUFFER(out), &len, &error), ACCP_INVALID_ARGUMENT);
}

int main(void) {
    const accp_str request = conversation();
    old_turns_leave_and_come_back(request);
    each_option_arrives(request);
    a_refusal_names_its_cause_and_place(request);
    the_tool_has_each_formats_shape();
    accp_folded_release(&folded);
    release_all();
    return 0;
}
