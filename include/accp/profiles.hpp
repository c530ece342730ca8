// The built-in kinds of message. Each borrows its texts, and means what the C struct of its name does.
// Include accp.hpp, not this file.

#ifndef ACCP_PROFILES_HPP
#define ACCP_PROFILES_HPP

#include "draft.hpp"

namespace accp {

// Any value, borrowed, or by default none.
class Any {
public:
    Any() noexcept : any_() {}
    Any(accp_any any) noexcept : any_(any) {}
    Any(Value value) noexcept : any_(accp_any_value(value.get())) {}
    // The draft is a lone value.
    Any(const Draft &draft) noexcept : any_(accp_any_draft(draft.get())) {}
    static Any json(std::string_view json) noexcept { return accp_any_json(str(json)); }
    // A string, kept byte for byte.
    static Any text(std::string_view text) noexcept { return accp_any_text(str(text)); }

    // The value, in a profile that was read from a frame.
    Value value() const noexcept { return any_.value; }
    Value operator[](std::string_view key) const noexcept { return value()[key]; }
    accp_any get() const noexcept { return any_; }

private:
    accp_any any_;
};

struct Chat {
    std::string_view content{}, role{}, lang{}, reply_to{};
    std::optional<uint64_t> turn{};

    static constexpr auto as_message_c = accp_chat_as_message;
    static constexpr auto read_c = accp_chat_read;
    accp_chat to_c() const noexcept {
        return {sizeof(accp_chat), str(content), str(role), str(lang), str(reply_to), turn.value_or(0), bool(turn)};
    }
    static Chat from_c(const accp_chat &c) noexcept {
        return {view(c.content), view(c.role), view(c.lang), view(c.reply_to), detail::present(c.has_turn, c.turn)};
    }
};

struct ToolCall {
    std::string_view tool_name{};
    Any arguments{};

    static constexpr auto as_message_c = accp_tool_call_as_message;
    static constexpr auto read_c = accp_tool_call_read;
    accp_tool_call to_c() const noexcept { return {sizeof(accp_tool_call), str(tool_name), arguments.get()}; }
    static ToolCall from_c(const accp_tool_call &c) noexcept { return {view(c.tool_name), c.arguments}; }
};

struct ToolResult {
    std::string_view tool_name{};
    Any result{};
    std::string_view status{};
    accp_status error_code = ACCP_OK;

    static constexpr auto as_message_c = accp_tool_result_as_message;
    static constexpr auto read_c = accp_tool_result_read;
    accp_tool_result to_c() const noexcept {
        return {sizeof(accp_tool_result), str(tool_name), result.get(), str(status), error_code};
    }
    static ToolResult from_c(const accp_tool_result &c) noexcept {
        return {view(c.tool_name), c.result, view(c.status), c.error_code};
    }
};

struct Transaction {
    std::string_view transaction_id{}, amount{}, currency{}, account{}, status{};

    static constexpr auto as_message_c = accp_transaction_as_message;
    static constexpr auto read_c = accp_transaction_read;
    accp_transaction to_c() const noexcept {
        return {sizeof(accp_transaction), str(transaction_id), str(amount), str(currency), str(account), str(status)};
    }
    static Transaction from_c(const accp_transaction &c) noexcept {
        return {view(c.transaction_id), view(c.amount), view(c.currency), view(c.account), view(c.status)};
    }
};

struct Task {
    std::string_view assignee{}, task{}, priority{}, deadline{};
    Any deps{};

    static constexpr auto as_message_c = accp_task_as_message;
    static constexpr auto read_c = accp_task_read;
    accp_task to_c() const noexcept {
        return {sizeof(accp_task), str(assignee), str(task), str(priority), str(deadline), deps.get()};
    }
    static Task from_c(const accp_task &c) noexcept {
        return {view(c.assignee), view(c.task), view(c.priority), view(c.deadline), c.deps};
    }
};

struct Report {
    std::string_view revenue{}, period{}, growth_pct{};
    Any segments{};

    static constexpr auto as_message_c = accp_report_as_message;
    static constexpr auto read_c = accp_report_read;
    accp_report to_c() const noexcept {
        return {sizeof(accp_report), str(revenue), str(period), str(growth_pct), segments.get()};
    }
    static Report from_c(const accp_report &c) noexcept {
        return {view(c.revenue), view(c.period), view(c.growth_pct), c.segments};
    }
};

struct Chunk {
    std::string_view operation{}, data{};
    uint32_t chunk_index = 0, total_chunks = 0;
    bool is_final = false;

    static constexpr auto as_message_c = accp_chunk_as_message;
    static constexpr auto read_c = accp_chunk_read;
    accp_chunk to_c() const noexcept {
        return {sizeof(accp_chunk), str(operation), str(data), chunk_index, total_chunks, is_final};
    }
    static Chunk from_c(const accp_chunk &c) noexcept {
        return {view(c.operation), view(c.data), c.chunk_index, c.total_chunks, c.is_final};
    }
};

struct Failure {
    accp_status error_code = ACCP_INTERNAL_ERROR;
    std::string_view message{};
    bool retryable = accp_status_is_retryable(error_code);
    std::optional<uint64_t> backoff_ms{};
    std::string_view causation_id{};
    bool has_underscores = false;

    static constexpr auto as_message_c = accp_failure_as_message;
    static constexpr auto read_c = accp_failure_read;
    accp_failure to_c() const noexcept {
        return {sizeof(accp_failure), str(message), str(causation_id), backoff_ms.value_or(0),
                error_code,           retryable,    bool(backoff_ms),  has_underscores};
    }
    static Failure from_c(const accp_failure &c) noexcept {
        return {c.error_code,         view(c.message),  c.retryable, detail::present(c.has_backoff_ms, c.backoff_ms),
                view(c.causation_id), c.has_underscores};
    }
};

// A message on any route.
struct Plain {
    accp_intent intent = ACCP_INTENT_REQ;
    std::string_view operation{};
    Any payload{};
    std::string_view schema_code{};

    static constexpr auto as_message_c = accp_plain_as_message;
    accp_plain to_c() const noexcept {
        return {sizeof(accp_plain), intent, str(operation), str(schema_code), payload.get()};
    }
};

}  // namespace accp

#endif
