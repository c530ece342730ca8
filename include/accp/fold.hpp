// Folding a request to a model's API. Include accp.hpp, not this file.

#ifndef ACCP_FOLD_HPP
#define ACCP_FOLD_HPP

#include <memory>
#include <vector>

#include "buffers.hpp"

namespace accp {

// How to fold. What is zero or empty takes its default. See accp_fold_options.
struct FoldOptions {
    accp_format format = ACCP_FORMAT_AUTO;
    size_t keep_turns = 0;
    size_t budget = 0;
    std::optional<double> read_price{};
    std::optional<double> write_price{};
    bool user_results = false;
    std::vector<std::string> exact_tools{};
    std::vector<std::string> keep_tools{};
    std::string recall_name{};
};

// See accp_http_header.
struct HttpHeader {
    std::string name;
    std::string value;
};

// What folding did to one request. See accp_folded.
struct FoldReport {
    size_t tokens_before = 0;
    size_t tokens_after = 0;
    size_t turns = 0;
    size_t folded_turns = 0;
    size_t checkpoints = 0;
    size_t turns_without_reasoning = 0;
    double read_price = 0;
    double write_price = 0;
    bool is_over_budget = false;
};

// A request to send in place of yours, with the headers that it needs. See accp_folded.
struct Folded {
    std::string request{};
    accp_format format = ACCP_FORMAT_AUTO;
    std::vector<HttpHeader> headers{};
    // Empty unless the request lists the recall tool.
    std::string recall_name{};
    FoldReport report{};
};

// What to give the model as the result of its call. See accp_recall_answer.
struct RecallAnswer {
    std::string text{};
    std::string content{};
    bool is_error = false;
};

namespace detail {

inline std::vector<accp_str> strs(const std::vector<std::string> &texts) {
    std::vector<accp_str> c;
    for (const std::string &text : texts) c.push_back(str(text));
    return c;
}

// Gives `use` the options as the library takes them.
template <typename Use>
Result<void> with_fold_options(const FoldOptions &options, Use &&use) {
    const std::vector<accp_str> exact_tools = strs(options.exact_tools);
    const std::vector<accp_str> keep_tools = strs(options.keep_tools);
    auto c = sized<accp_fold_options>();
    c.format = options.format;
    c.keep_turns = options.keep_turns;
    c.budget = options.budget;
    c.has_read_price = options.read_price.has_value();
    c.read_price = options.read_price.value_or(0);
    c.has_write_price = options.write_price.has_value();
    c.write_price = options.write_price.value_or(0);
    c.user_results = options.user_results;
    c.exact_tools = exact_tools.data();
    c.exact_tool_count = exact_tools.size();
    c.keep_tools = keep_tools.data();
    c.keep_tool_count = keep_tools.size();
    c.recall_name = str(options.recall_name);
    return use(&c);
}

inline Folded copy_of(const accp_folded &c) {
    Folded folded;
    folded.request = view(c.request);
    folded.format = c.format;
    for (size_t index = 0; index < c.header_count; index++) {
        const accp_http_header &header = c.headers[index];
        folded.headers.push_back({std::string(view(header.name)), std::string(view(header.value))});
    }
    folded.recall_name = view(c.recall_name);
    folded.report.tokens_before = c.tokens_before;
    folded.report.tokens_after = c.tokens_after;
    folded.report.turns = c.turns;
    folded.report.folded_turns = c.folded_turns;
    folded.report.checkpoints = c.checkpoints;
    folded.report.turns_without_reasoning = c.turns_without_reasoning;
    folded.report.read_price = c.read_price;
    folded.report.write_price = c.write_price;
    folded.report.is_over_budget = c.is_over_budget;
    return folded;
}

// Releases a result of the library's at the end of the scope, also if copying it throws.
template <typename Struct>
using Releasing = std::unique_ptr<Struct, void (*)(Struct *)>;

}  // namespace detail

// Makes a request shorter, and leaves out nothing that recall() cannot give back. Keep your history as it was, and
// fold all of it for each request.
inline Result<Folded> fold(std::string_view request, const FoldOptions &options = {}) {
    auto c = sized<accp_folded>();
    const detail::Releasing<accp_folded> releasing(&c, accp_folded_release);
    const auto call = [&](const accp_fold_options *given) { return check(accp_fold, str(request), given, &c); };
    return detail::with_fold_options(options, call).transform([&] { return detail::copy_of(c); });
}

// Answers a call of the recall tool, given the model's JSON arguments. `request` is your own, not the folded one.
inline Result<RecallAnswer> recall(std::string_view request, std::string_view arguments,
                                   const FoldOptions &options = {}) {
    auto c = sized<accp_recall_answer>();
    const detail::Releasing<accp_recall_answer> releasing(&c, accp_recall_answer_release);
    const auto call = [&](const accp_fold_options *given) {
        return check(accp_recall, str(request), str(arguments), given, &c);
    };
    return detail::with_fold_options(options, call).transform([&] {
        return RecallAnswer{std::string(view(c.text)), std::string(view(c.content)), c.is_error};
    });
}

// The recall tool's definition, as JSON for a request's `tools`. See accp_recall_tool.
inline Result<std::string> recall_tool(accp_format format, std::string_view name = {}) {
    return detail::written([&](auto... rest) { return accp_recall_tool(format, str(name), rest...); });
}

}  // namespace accp

#endif
