// Sessions. Include accp.hpp, not this file.

#ifndef ACCP_SESSION_HPP
#define ACCP_SESSION_HPP

#include <functional>
#include <list>

#include "document.hpp"
#include "draft.hpp"
#include "trap.hpp"

namespace accp {

// Each may be empty. An exception leaves the call that ran the hook, once that call has finished without its answer.
struct Hooks {
    std::function<uint64_t()> now{};
    std::function<size_t(std::string_view text)> count_tokens{};
    // Where it gives empty text, the built-in summariser steps in.
    std::function<std::string(const accp_summary_request &)> summarise{};
};

// A policy's answer. See accp_verdict.
struct Verdict {
    accp_verdict kind = ACCP_VERDICT_PASS;
    std::string text{};

    static Verdict pass() { return {}; }
    static Verdict change(std::string frame) { return {ACCP_VERDICT_CHANGE, std::move(frame)}; }
    static Verdict deny(std::string reason = {}) { return {ACCP_VERDICT_DENY, std::move(reason)}; }
};

// See accp_policy. Either may be empty, and one that throws denies.
struct Policy {
    std::function<Verdict(DocumentView frame)> check{};
    std::function<bool(accp_tier tier, std::string_view name)> allows{};
};

// How one message is encoded.
struct EncodeOptions {
    Stamp stamp{};
    accp_form form = ACCP_FORM_CANONICAL;
    accp_flags flags = 0;
};

// A message that a session has accepted.
struct Received {
    DocumentView document;
    accp_gap gap;
};

// See accp_context_message.
struct ContextMessage {
    std::string role, content, call_id, tool_name, text;
    accp_entry_kind kind;
    bool is_error;
};

// A conversation's state. See accp_session. Views and C structs that it gives live until its next call has returned.
class Session {
public:
    // A session in memory or, with a path, a durable one.
    static Result<Session> open(std::string_view path = {}) {
        auto options = sized<accp_session_options>();
        options.path = str(path);
        return open(options);
    }
    // `hooks` stand in for the context and the callbacks of `options`.
    static Result<Session> open(accp_session_options options, Hooks hooks = {}) {
        Session session;
        session.state_->hooks = std::move(hooks);
        Hooks &kept = session.state_->hooks;
        options.context = &kept;
        options.now = kept.now ? now : nullptr;
        options.count_tokens = kept.count_tokens ? count_tokens : nullptr;
        options.summarise = kept.summarise ? summarise : nullptr;
        return check(accp_session_open, &options, &session.state_->session).transform([&] {
            return std::move(session);
        });
    }

    // The destructor closes too, but cannot report a failure.
    Result<void> close() { return end(accp_session_close); }
    // Closes the session, and removes its store and its sidecar.
    Result<void> delete_store() { return end(accp_session_delete); }

    // Runs `calls()`, which returns a Result<void>, and stores all that it did to this session in one commit. If it
    // fails or throws, or the commit fails, none of it has taken effect. So hold its frames back until this returns.
    template <typename Calls>
    Result<void> batch(Calls &&calls) {
        if (const Result<void> begun = call(accp_session_begin_batch); !begun) return begun;
        // After the commit there is no batch left to abandon.
        const Abandon unless_committed{*state_};
        if (const Result<void> outcome = calls(); !outcome) return outcome;
        return call(accp_session_commit_batch);
    }

    // Records a message under a new envelope, and gives its frame.
    Result<std::string> encode(Draft &draft, const EncodeOptions &options = {}) {
        const accp_stamp stamp = options.stamp.to_c();
        accp_str frame{};
        const auto attempt = [&] {
            return call(accp_session_encode, draft.get(), &stamp, options.form, options.flags, &frame);
        };
        return draft.with_room(attempt).transform([&] { return std::string(view(frame)); });
    }
    Result<std::string> encode_json(std::string_view json, const EncodeOptions &options = {}) {
        const accp_stamp stamp = options.stamp.to_c();
        return text(accp_session_encode_json, str(json), &stamp, options.form, options.flags);
    }
    Result<Received> decode(std::string_view input, accp_flags flags = 0) {
        accp_gap gap{};
        return call(accp_session_decode, str(input), flags, &state_->document, &gap).transform([&] {
            return Received{DocumentView(&state_->document), gap};
        });
    }
    // The message with this number, from 1.
    Result<DocumentView> message(uint64_t number) { return document(accp_session_message, number); }
    // Every message, as JSON Lines.
    Result<std::string> export_messages() { return text(accp_session_export); }
    Result<std::string> audit_entry(uint64_t number, bool as_json = false) {
        return text(accp_session_audit_entry, number, as_json);
    }
    Result<accp_counts> counts() { return filled<accp_counts>(accp_session_counts); }

    Result<void> set(std::string_view name, Draft &value, accp_tier tier, uint64_t time_to_live = 0) {
        return call(accp_session_set, str(name), value.get(), tier, time_to_live);
    }
    Result<void> set_json(std::string_view name, std::string_view json, accp_tier tier, uint64_t time_to_live = 0) {
        return call(accp_session_set_json, str(name), str(json), tier, time_to_live);
    }
    // The value under a reference such as `$warm.x`.
    Result<DocumentView> get(std::string_view reference) { return document(accp_session_get, str(reference)); }
    Result<void> demote(std::string_view reference, accp_tier tier) {
        return call(accp_session_demote, str(reference), tier);
    }
    // Whether there was a value.
    Result<bool> remove(std::string_view name) {
        bool existed = false;
        return call(accp_session_remove, str(name), &existed).transform([&] { return existed; });
    }

    // The new block's number, or 0 if there was nothing to move.
    Result<uint64_t> checkpoint() {
        uint64_t number = 0;
        return call(accp_session_checkpoint, &number).transform([&] { return number; });
    }
    Result<accp_block> block(uint64_t number) { return filled<accp_block>(accp_session_block, number); }
    Result<std::string> context() { return text(accp_session_context); }
    Result<std::vector<ContextMessage>> context_messages() {
        std::vector<ContextMessage> messages;
        return call(accp_session_context_messages, collect, &messages).transform([&] { return std::move(messages); });
    }
    // The numbers of the messages that are pinned now.
    Result<std::vector<uint64_t>> pins() {
        const uint64_t *numbers = nullptr;
        size_t count = 0;
        return call(accp_session_pins, &numbers, &count).transform([&] {
            return std::vector<uint64_t>(numbers, numbers + count);
        });
    }
    // Whether the message was pinned. To replace a pin, pin the new message and then unpin the old one.
    Result<bool> unpin(uint64_t number) {
        bool was_pinned = false;
        return call(accp_session_unpin, number, &was_pinned).transform([&] { return was_pinned; });
    }
    // Answers a call of the recall tool, given the model's JSON arguments.
    Result<accp_recalled> recall(std::string_view arguments, size_t max_bytes) {
        return filled<accp_recalled>(accp_session_recall, str(arguments), max_bytes);
    }

    Result<void> add_policy(Policy policy) {
        Policy &kept = state_->policies.emplace_back(std::move(policy));
        const accp_policy c = {sizeof c, &kept, kept.check ? judge : nullptr, kept.allows ? allows : nullptr};
        return call(accp_session_add_policy, &c);
    }
    // Adds the policy that keeps a peer from sending a system prompt.
    Result<void> deny_system_role() { return call(accp_session_deny_system_role); }
    // Adds the policy that keeps cold state from peers and from the recall tool.
    Result<void> deny_cold_references() { return call(accp_session_deny_cold_references); }
    accp_session *get() const noexcept { return state_->session; }

private:
    struct State {
        accp_session *session = nullptr;
        accp_document document{};
        Hooks hooks;
        std::list<Policy> policies;

        ~State() { accp_session_close(session, nullptr); }
    };

    struct Abandon {
        State &state;

        ~Abandon() { accp_session_abandon_batch(state.session, nullptr); }
    };

    Session() = default;

    template <typename Function, typename... Arguments>
    Result<void> call(Function function, Arguments... arguments) {
        return detail::Trap::check(function, get(), arguments...);
    }
    template <typename... Arguments>
    Result<std::string> text(Arguments... arguments) {
        accp_str out{};
        return call(arguments..., &out).transform([&] { return std::string(view(out)); });
    }
    template <typename... Arguments>
    Result<DocumentView> document(Arguments... arguments) {
        return call(arguments..., &state_->document).transform([&] { return DocumentView(&state_->document); });
    }
    template <typename Struct, typename... Arguments>
    Result<Struct> filled(Arguments... arguments) {
        auto out = sized<Struct>();
        return call(arguments..., &out).transform([&] { return out; });
    }
    Result<void> end(decltype(accp_session_close) *function) {
        return call([&](accp_session *session, accp_error *error) {
            const accp_status status = function(session, error);
            if (status != ACCP_OUT_OF_ORDER) state_->session = nullptr;
            return status;
        });
    }

    // What the library calls back. Each starts from the answer that stands if the user's function throws.
    static uint64_t now(void *hooks) noexcept {
        uint64_t time = 0;
        detail::Trap::run([&] { time = static_cast<Hooks *>(hooks)->now(); });
        return time;
    }
    static size_t count_tokens(void *hooks, accp_str text) noexcept {
        size_t count = text.len / 4;
        detail::Trap::run([&] { count = static_cast<Hooks *>(hooks)->count_tokens(view(text)); });
        return count;
    }
    static void summarise(void *hooks, const accp_summary_request *request, accp_sink *sink) noexcept {
        detail::Trap::run([&] { accp_sink_write(sink, str(static_cast<Hooks *>(hooks)->summarise(*request))); });
    }
    static accp_verdict judge(void *policy, const accp_document *frame, accp_sink *sink) noexcept {
        Verdict verdict = Verdict::deny();
        detail::Trap::run([&] { verdict = static_cast<Policy *>(policy)->check(DocumentView(frame)); });
        accp_sink_write(sink, str(verdict.text));
        return verdict.kind;
    }
    static bool allows(void *policy, accp_tier tier, accp_str name) noexcept {
        bool is_allowed = false;
        detail::Trap::run([&] { is_allowed = static_cast<Policy *>(policy)->allows(tier, view(name)); });
        return is_allowed;
    }
    static void collect(void *messages, const accp_context_message *c) noexcept {
        detail::Trap::run([&] {
            ContextMessage &message = static_cast<std::vector<ContextMessage> *>(messages)->emplace_back();
            message.role = view(c->role);
            message.content = view(c->content);
            message.call_id = view(c->call_id);
            message.tool_name = view(c->tool_name);
            message.text = view(c->text);
            message.kind = c->kind;
            message.is_error = c->is_error;
        });
    }

    std::unique_ptr<State> state_ = std::make_unique<State>();
};

}  // namespace accp

#endif
