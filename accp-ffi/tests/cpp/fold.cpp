// Folding from C++: each option arrives, and each part of the result comes back.

#include "check.hpp"

constexpr size_t turns = 40;

std::string table(size_t turn) {
    std::string rows;
    for (int row = 0; row < 60; row++) {
        const std::string item = "lamp-" + std::to_string(turn) + "-" + std::to_string(row);
        rows += (row ? "," : "") + (R"({\"item\":\")" + item) + R"(\",\"left\":1})";
    }
    return "\"[" + rows + "]\"";
}

// With a model that binds its thinking. Each turn gets a table, from the tool `stock` or else from the user.
std::string conversation(bool has_tools) {
    std::string messages = R"({"role":"user","content":"Count the stock."})";
    for (size_t turn = 0; turn < turns; turn++) {
        const std::string id = "\"t" + std::to_string(turn) + "\"";
        const std::string call = R"({"type":"tool_use","name":"stock","input":{},"id":)" + id + "}";
        const std::string result = R"([{"type":"tool_result","tool_use_id":)" + id + R"(,"content":)" + table(turn) + "}]";
        messages += R"(,{"role":"assistant","content":[{"type":"thinking","thinking":"Go on.","signature":"s"},)";
        messages += has_tools ? call : R"({"type":"text","text":"More."})";
        messages += R"(]},{"role":"user","content":)" + (has_tools ? result : table(turn)) + "}";
    }
    const std::string tools = has_tools ? R"("tools":[{"name":"stock","input_schema":{}}],)" : "";
    return R"({"model":"claude-opus-5-5","max_tokens":9,)" + tools + R"("messages":[)" + messages + "]}";
}

int main() {
    const std::string request = conversation(true);
    accp::FoldOptions options;
    options.read_price = 1;
    options.write_price = 0;
    options.recall_name = "look_back";
    const accp::Folded folded = accp::fold(request, options).value();
    const accp::FoldReport &report = folded.report;
    CHECK(folded.format == ACCP_FORMAT_ANTHROPIC && folded.recall_name == "look_back");
    CHECK(folded.headers.size() == 1 && folded.headers[0].name == "anthropic-beta" && !folded.headers[0].value.empty());
    CHECK(report.turns == turns && report.folded_turns > 0 && report.checkpoints > 0 && !report.is_over_budget);
    CHECK(report.tokens_after < report.tokens_before && report.turns_without_reasoning > 0);
    CHECK(report.read_price == 1 && report.write_price == 0);
    CHECK(!contains(folded.request, "lamp-0-15") && !contains(folded.request, R"(lamp-39-15\")"));
    CHECK(contains(folded.request, accp::recall_tool(ACCP_FORMAT_ANTHROPIC, "look_back").value()));

    const accp::RecallAnswer answer = accp::recall(request, R"({"query":"lamp-0-15"})", options).value();
    CHECK(!answer.is_error && contains(answer.text, "$cold.") && accp::from_json(answer.content, ACCP_SHAPE_VALUE));
    CHECK(accp::recall(request, "{}")->is_error);

    const auto with = [&](const std::string &body, auto change) {
        accp::FoldOptions changed = options;
        change(changed);
        return accp::fold(body, changed);
    };
    CHECK(with(request, [](auto &o) { o.keep_turns = turns; })->report.folded_turns == 0);
    CHECK(with(request, [](auto &o) { o.keep_tools = {"plan", "stock"}; })->report.folded_turns == 0);
    CHECK(contains(with(request, [](auto &o) { o.exact_tools = {"stock"}; })->request, R"(lamp-39-15\")"));
    CHECK(with(request, [](auto &o) { o.budget = 1; })->report.is_over_budget);
    CHECK(with(request, [](auto &o) { o.format = ACCP_FORMAT_RESPONSES; }).status() == ACCP_TYPE_MISMATCH);
    const std::string chat = conversation(false);
    CHECK(with(chat, [](auto &o) { o.user_results = true; })->report.tokens_after <
          accp::fold(chat, options)->report.tokens_after);

    const accp::Error error = accp::fold(R"({"messages":[7]})").error();
    CHECK(error.status() == ACCP_TYPE_MISMATCH && error.offset() == 13u && contains(error.message(), "messages[0]"));
    CHECK(accp::recall("{", "{}").status() == ACCP_PARSE_ERROR && !accp::recall_tool(ACCP_FORMAT_AUTO));
}
