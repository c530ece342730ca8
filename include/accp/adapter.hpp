// The adapter. Include accp.hpp, not this file.

#ifndef ACCP_ADAPTER_HPP
#define ACCP_ADAPTER_HPP

#include <ctime>

#include "profiles.hpp"
#include "session.hpp"

namespace accp {

// A message that the session has accepted, which lives until the callback returns. See accp_incoming.
struct Incoming {
    DocumentView document;
    std::string_view raw;
    std::optional<std::string_view> stream;
    Stamp reply_stamp;
    accp_gap gap;
    uint64_t call_id;
};

// Sends and answers through an adapter. A `message` is a profile such as Chat, a Draft or an Error.
class Outbox {
public:
    explicit Outbox(accp_adapter *adapter) noexcept : adapter_(adapter) {}

    // Gives the id that a reply will name.
    template <typename Message>
    Result<std::string> send(const Message &message, const Stamp &stamp = {}) {
        return detail::with_message(message, [&](accp_message c) { return stamped(stamp, accp_adapter_send, c); });
    }
    Result<std::string> send_stream(std::string_view operation, std::string_view text, size_t max_bytes,
                                    const Stamp &stamp = {}) {
        return stamped(stamp, accp_adapter_send_stream, str(operation), str(text), max_bytes);
    }
    Result<void> answer(uint64_t call_id, Any result) { return call(accp_adapter_answer, call_id, result.get()); }
    // Answers with any message, such as a Failure.
    template <typename Message>
    Result<void> answer_message(uint64_t call_id, const Message &message) {
        return detail::with_message(message,
                                    [&](accp_message c) { return call(accp_adapter_answer_message, call_id, c); });
    }
    accp_adapter *get() const noexcept { return adapter_; }

protected:
    template <typename Function, typename... Arguments>
    Result<void> call(Function function, Arguments... arguments) {
        return detail::Trap::check(function, adapter_, arguments...);
    }

private:
    template <typename... Arguments>
    Result<std::string> stamped(const Stamp &stamp, Arguments... arguments) {
        const accp_stamp c = stamp.to_c();
        accp_message_id id{};
        return call(arguments..., &c, &id).transform([&] { return std::string(id.text); });
    }

    accp_adapter *adapter_;
};

// The callbacks of an Adapter. See accp_harness.
//
// An Error that on_message_in or on_tool_call returns, or throws as an Exception, goes to the peer. Any other
// exception is an internal error to the peer, and leaves the adapter's call once that has finished.
class Harness {
public:
    virtual ~Harness() = default;

    virtual void on_message_out(std::string_view frame) = 0;
    virtual Result<void> on_message_in(const Incoming &, Outbox &) { return {}; }
    // Answers `request.call_id` now, or returns later().
    virtual Result<void> on_tool_call(const Incoming &, const ToolCall &, Outbox &) {
        return Error(ACCP_TOOL_NOT_FOUND);
    }
    virtual void on_error(const Error &, std::string_view) {}
    virtual uint64_t now() { return uint64_t(std::time(nullptr)); }

protected:
    static Result<void> later() noexcept { return Error(ACCP_LATER); }
};

// One end of a link to one peer. It borrows the harness and the session. See accp_adapter.
class Adapter : public Outbox {
public:
    // Without a session it keeps only envelopes.
    static Result<Adapter> open(Harness &harness, std::string_view agent_id, Session *session = nullptr) {
        auto options = sized<accp_adapter_options>();
        options.agent_id = str(agent_id);
        return open(harness, options, session);
    }
    static Result<Adapter> open(Harness &harness, const accp_adapter_options &options, Session *session = nullptr) {
        const accp_harness table = {sizeof table, &harness, message_out, message_in, tool_call, refused, now};
        accp_adapter *opened = nullptr;
        return check(accp_adapter_open, &table, &options, session ? session->get() : nullptr, &opened).transform([&] {
            return Adapter(opened);
        });
    }

    Result<void> on_session_start() { return call(accp_adapter_on_session_start); }
    Result<void> receive(std::string_view input) { return call(accp_adapter_receive, str(input)); }
    // The destructor sends nothing, so call this first.
    Result<void> on_session_end() { return call(accp_adapter_on_session_end); }

private:
    struct Close {
        void operator()(accp_adapter *adapter) const noexcept { accp_adapter_close(adapter, nullptr); }
    };

    explicit Adapter(accp_adapter *opened) noexcept : Outbox(opened), owned_(opened) {}

    template <typename Callback>
    static accp_status deliver(accp_adapter *adapter, const accp_incoming &c, accp_error *error,
                               Callback callback) noexcept {
        Result<void> outcome = Error(ACCP_INTERNAL_ERROR);
        detail::Trap::run([&] {
            const DocumentView document(c.document);
            const Incoming incoming = {document,
                                       view(c.raw),
                                       detail::present(c.has_stream, view(c.stream)),
                                       document.reply_stamp().value_or({}),
                                       c.gap,
                                       c.call_id};
            Outbox outbox(adapter);
#ifdef __cpp_exceptions
            try {
                outcome = callback(incoming, outbox);
            } catch (const Exception &thrown) {
                outcome = thrown.error();
            }
#else
            outcome = callback(incoming, outbox);
#endif
        });
        if (!outcome) *error = *outcome.error().get();
        return outcome.status();
    }

    static Harness &of(void *harness) noexcept { return *static_cast<Harness *>(harness); }
    static void message_out(void *harness, accp_str frame) noexcept {
        detail::Trap::run([&] { of(harness).on_message_out(view(frame)); });
    }
    static accp_status message_in(void *harness, accp_adapter *adapter, const accp_incoming *c,
                                  accp_error *error) noexcept {
        return deliver(adapter, *c, error, [&](const Incoming &message, Outbox &outbox) {
            return of(harness).on_message_in(message, outbox);
        });
    }
    static accp_status tool_call(void *harness, accp_adapter *adapter, const accp_incoming *c,
                                 const accp_tool_call *call, accp_error *error) noexcept {
        return deliver(adapter, *c, error, [&](const Incoming &request, Outbox &outbox) {
            return of(harness).on_tool_call(request, ToolCall::from_c(*call), outbox);
        });
    }
    static void refused(void *harness, const accp_error *error, accp_str raw) noexcept {
        detail::Trap::run([&] { of(harness).on_error(Error(*error), view(raw)); });
    }
    static uint64_t now(void *harness) noexcept {
        uint64_t time = 0;
        detail::Trap::run([&] { time = of(harness).now(); });
        return time;
    }

    std::unique_ptr<accp_adapter, Close> owned_;
};

}  // namespace accp

#endif
