// Routes, envelopes and stamps, all of which borrow their texts. Include accp.hpp, not this file.

#ifndef ACCP_HEADER_HPP
#define ACCP_HEADER_HPP

#include "result.hpp"

namespace accp {

namespace detail {

template <typename T>
std::optional<T> present(bool is_present, T value) noexcept {
    return is_present ? std::optional<T>(value) : std::nullopt;
}

}  // namespace detail

// The optional members of an envelope that a session makes. See accp_stamp.
struct Stamp {
    std::string_view correlation_id{}, causation_id{}, session_id{};
    uint64_t time_to_live = 0;

    accp_stamp to_c() const noexcept {
        return {sizeof(accp_stamp), str(correlation_id), str(causation_id), str(session_id), time_to_live};
    }
};

// All of a frame but its payload. There is an envelope if `msg_id` is not empty. See accp_header.
struct Header {
    std::string_view agent_id{};
    accp_intent intent = ACCP_INTENT_REQ;
    std::string_view operation{}, schema_code{}, msg_id{};
    uint64_t sequence = 0, timestamp = 0;
    std::string_view correlation_id{}, causation_id{}, session_id{};
    std::optional<uint64_t> time_to_live{};

    accp_header to_c() const noexcept {
        auto c = sized<accp_header>();
        c.agent_id = str(agent_id);
        c.intent = intent;
        c.operation = str(operation);
        c.schema_code = str(schema_code);
        c.msg_id = str(msg_id);
        c.sequence = sequence;
        c.timestamp = timestamp;
        c.correlation_id = str(correlation_id);
        c.causation_id = str(causation_id);
        c.session_id = str(session_id);
        c.has_time_to_live = time_to_live.has_value();
        c.time_to_live = time_to_live.value_or(0);
        return c;
    }
    static Header from_c(const accp_header &c) noexcept {
        return {view(c.agent_id),
                c.intent,
                view(c.operation),
                view(c.schema_code),
                view(c.msg_id),
                c.sequence,
                c.timestamp,
                view(c.correlation_id),
                view(c.causation_id),
                view(c.session_id),
                detail::present(c.has_time_to_live, c.time_to_live)};
    }
};

}  // namespace accp

#endif
