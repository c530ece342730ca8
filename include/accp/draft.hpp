// Building and writing. Include accp.hpp, not this file.

#ifndef ACCP_DRAFT_HPP
#define ACCP_DRAFT_HPP

#include <memory>

#include "header.hpp"
#include "value.hpp"

namespace accp {

// Adds one item at a time, copying its text. The first mistake is reported by the Draft that lent it.
class Builder {
public:
    explicit Builder(accp_builder *builder) noexcept : builder_(builder) {}

    Builder &begin_map() noexcept { return step(accp_builder_begin_map); }
    Builder &begin_array() noexcept { return step(accp_builder_begin_array); }
    Builder &end() noexcept { return step(accp_builder_end); }
    Builder &key(std::string_view key) noexcept { return step(accp_builder_key, str(key)); }
    Builder &number(std::string_view spelling) noexcept { return step(accp_builder_number, str(spelling)); }
    Builder &reference(std::string_view name) noexcept { return step(accp_builder_reference, str(name)); }
    Builder &json(std::string_view json) noexcept { return step(accp_builder_json, str(json)); }

    // Adds nullptr, a boolean, an integer, a float, a double, text or a Value.
    template <typename T>
    Builder &add(const T &item) noexcept {
        static_assert(!std::is_same_v<T, char>, "add a character as text, or cast it to an integer");
        constexpr bool is_integer = std::is_integral_v<T> && sizeof(T) <= sizeof(int64_t);
        if constexpr (std::is_same_v<T, std::nullptr_t>) {
            accp_builder_null(builder_);
        } else if constexpr (std::is_same_v<T, bool>) {
            accp_builder_bool(builder_, item);
        } else if constexpr (std::is_same_v<T, float>) {
            accp_builder_float(builder_, item);
        } else if constexpr (std::is_same_v<T, double>) {
            accp_builder_double(builder_, item);
        } else if constexpr (is_integer && std::is_signed_v<T>) {
            accp_builder_int64(builder_, int64_t(item));
        } else if constexpr (is_integer) {
            accp_builder_uint64(builder_, uint64_t(item));
        } else if constexpr (std::is_same_v<T, Value>) {
            accp_builder_value(builder_, item.get());
        } else {
            accp_builder_text(builder_, str(item));
        }
        return *this;
    }
    template <typename T>
    Builder &add(std::string_view name, const T &item) noexcept {
        return key(name).add(item);
    }
    accp_builder *get() const noexcept { return builder_; }

private:
    template <typename Function, typename... Operands>
    Builder &step(Function function, Operands... operands) noexcept {
        function(builder_, operands...);
        return *this;
    }

    accp_builder *builder_;
};

class Draft;

namespace detail {

// Gives `use` the accp_message of a profile, an Error or a Draft.
template <typename Message, typename Use>
auto with_message(Message &&message, Use &&use) {
    using Bare = std::decay_t<Message>;
    if constexpr (std::is_same_v<Bare, Draft>) {
        return use(accp_draft_as_message(message.get()));
    } else if constexpr (std::is_same_v<Bare, Error>) {
        return use(accp_error_as_message(message.get()));
    } else {
        const auto c = message.to_c();
        return use(Bare::as_message_c(&c));
    }
}

}  // namespace detail

// A checked and sorted frame or lone value, in buffers of its own that each new one uses again. It borrows the
// codec, the text that it was read from, and the texts of its header.
class Draft {
public:
    explicit Draft(const accp_codec *codec = nullptr) : codec_(codec) {}

    Result<void> from_json(std::string_view json, accp_shape shape = ACCP_SHAPE_FRAME) {
        accp_needs needs{};
        accp_json_needs(str(json), &needs, nullptr);
        workspace_.reserve_nodes(needs.node_count);
        return run(shape, [&](auto... rest) { return accp_draft_from_json(codec_, shape, str(json), rest...); });
    }
    Result<void> from_text(std::string_view input, accp_shape shape = ACCP_SHAPE_FRAME) {
        return run(shape, [&](auto... rest) { return accp_draft_from_text(codec_, shape, str(input), rest...); });
    }
    template <typename Text, typename = detail::if_temporary<Text>>
    void from_json(Text &&, accp_shape = ACCP_SHAPE_FRAME) = delete;
    template <typename Text, typename = detail::if_temporary<Text>>
    void from_text(Text &&, accp_shape = ACCP_SHAPE_FRAME) = delete;

    // `message` is a profile, such as Chat, or an Error.
    template <typename Message>
    Result<void> from_message(std::string_view agent_id, const Message &message) {
        return detail::with_message(message, [&](accp_message c) {
            return run(ACCP_SHAPE_FRAME,
                       [&](auto... rest) { return accp_draft_from_message(codec_, str(agent_id), c, rest...); });
        });
    }

    // `fill(Builder &)` adds the payload's keys and values. It runs again if the buffers must grow.
    template <typename Fill>
    Result<void> build_frame(const Header &header, Fill &&fill) {
        const accp_header c = header.to_c();
        return run(ACCP_SHAPE_FRAME, [&](accp_workspace workspace, auto... rest) {
            accp_builder held;
            accp_builder_init(&held, workspace);
            Builder builder(&held);
            fill(builder.begin_map());
            return accp_builder_finish_frame(builder.end().get(), codec_, &c, rest...);
        });
    }
    // As build_frame, where `fill` adds one lone value.
    template <typename Fill>
    Result<void> build_value(Fill &&fill) {
        return run(ACCP_SHAPE_VALUE, [&](accp_workspace workspace, auto... rest) {
            accp_builder held;
            accp_builder_init(&held, workspace);
            Builder builder(&held);
            fill(builder);
            return accp_builder_finish_value(&held, codec_, rest...);
        });
    }

    // Replaces `out` with the text, which has no line break.
    Result<void> write(std::string &out, accp_form form = ACCP_FORM_CANONICAL) {
        return with_room(
            [&] { return detail::fill(out, [&](auto... rest) { return accp_draft_write(get(), form, rest...); }); });
    }
    Result<std::string> write(accp_form form = ACCP_FORM_CANONICAL) {
        std::string out;
        return write(out, form).transform([&] { return std::move(out); });
    }
    accp_draft *get() const noexcept { return held_.get(); }

private:
    friend class Session;

    template <typename Attempt>
    Result<void> run(accp_shape shape, Attempt &&attempt) {
        shape_ = shape;
        return workspace_.run(
            [&](accp_workspace workspace, accp_error *error) { return attempt(workspace, get(), error); });
    }

    // The compact form plans its tables in spare nodes. Where those are too few, this drafts again from its own text.
    template <typename Use>
    Result<void> with_room(Use &&use) {
        for (;;) {
            Result<void> outcome = use();
            if (outcome.status() != ACCP_NODES_TOO_FEW) return outcome;
            const Result<std::string> text =
                detail::written([&](auto... rest) { return accp_draft_write_canonical(get(), rest...); });
            if (!text) return text.error();
            own_text_.assign(text->begin(), text->end());
            workspace_.grow(*outcome.error().get());
            outcome = from_text({own_text_.data(), own_text_.size()}, shape_);
            if (!outcome) return outcome;
        }
    }

    const accp_codec *codec_;
    accp_shape shape_ = ACCP_SHAPE_FRAME;
    std::unique_ptr<accp_draft> held_ = std::make_unique<accp_draft>();
    detail::Workspace workspace_;
    std::vector<char> own_text_;
};

// Turns JSON text into a frame or a lone value.
inline Result<std::string> from_json(std::string_view json, accp_shape shape = ACCP_SHAPE_FRAME,
                                     accp_form form = ACCP_FORM_CANONICAL, const accp_codec *codec = nullptr) {
    Draft draft(codec);
    const Result<void> drafted = draft.from_json(json, shape);
    return drafted ? draft.write(form) : drafted.error();
}

}  // namespace accp

#endif
