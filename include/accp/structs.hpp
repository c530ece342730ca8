// What the C++ from `accp schema generate` stands on. Generated headers include it. The manual is docs/structs.md.

#ifndef ACCP_STRUCTS_HPP
#define ACCP_STRUCTS_HPP

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <type_traits>

#include "buffers.hpp"
#include "header.hpp"
#include "registry.hpp"

// They compare what is held, so the decimals 1.5 and 1.50 differ, as they do on the wire.
constexpr bool operator==(accp_u128 left, accp_u128 right) { return left.low == right.low && left.high == right.high; }
constexpr bool operator==(accp_i128 left, accp_i128 right) { return left.low == right.low && left.high == right.high; }
constexpr bool operator==(accp_decimal left, accp_decimal right) {
    return left.units == right.units && left.scale == right.scale;
}
constexpr bool operator==(accp_timestamp left, accp_timestamp right) {
    return left.seconds == right.seconds && left.nanos == right.nanos;
}
constexpr bool operator!=(accp_u128 left, accp_u128 right) { return !(left == right); }
constexpr bool operator!=(accp_i128 left, accp_i128 right) { return !(left == right); }
constexpr bool operator!=(accp_decimal left, accp_decimal right) { return !(left == right); }
constexpr bool operator!=(accp_timestamp left, accp_timestamp right) { return !(left == right); }

namespace accp {

using U128 = accp_u128;
using I128 = accp_i128;
using Decimal = accp_decimal;
using Timestamp = accp_timestamp;

// Any one value, as ACCP text. Empty text is absent where a field may be left out, and null elsewhere.
struct AnyText {
    std::string text{};
};

inline bool operator==(const AnyText &left, const AnyText &right) { return left.text == right.text; }
inline bool operator!=(const AnyText &left, const AnyText &right) { return !(left == right); }

// The header of a frame that was read. It borrows the frame, and owns the room for names and ids that have escapes.
// Use one for many frames, and that room is kept.
class FrameHeader : public Header {
public:
    FrameHeader() = default;
    FrameHeader(FrameHeader &&) = default;
    FrameHeader &operator=(FrameHeader &&) = default;

    // Checks a frame of any schema, so that you can choose the type to decode by `schema_code`.
    Result<void> decode(std::string_view frame) {
        return fill(frame, [&](accp_buffer scratch, accp_header *header, accp_error *error) {
            return accp_decode_header(str(frame), scratch, header, error);
        });
    }
    template <typename Temporary, typename = detail::if_temporary<Temporary>>
    Result<void> decode(Temporary &&frame) = delete;

    // Repeats `attempt(scratch, header, error)` for as long as it asks for more room.
    template <typename Attempt>
    Result<void> fill(std::string_view frame, Attempt &&attempt) {
        // Enough for most frames at the first attempt.
        constexpr size_t usual_growth = 4, longest_guessed = 16 * 1024;
        scratch_.resize(std::max(scratch_.size(), usual_growth * std::min(frame.size(), longest_guessed)));
        auto header = sized<accp_header>();
        accp_error error;
        Header::operator=({});
        while (attempt(accp_buffer{scratch_.data(), scratch_.size()}, &header, &error)) {
            if (error.status != ACCP_SCRATCH_TOO_SMALL || error.needed <= scratch_.size()) return Error(error);
            scratch_.resize(error.needed);
        }
        Header::operator=(from_c(header));
        return {};
    }

private:
    std::vector<char> scratch_;
};

// A shape joins a type that users see, its `Value`, to a plain `View` of it, which its `type` describes to libaccp.
// `lend` makes a view that points into a value, and `own` copies a view into a value that is new.
namespace shape {

// Holds the arrays that views point at.
class Arena {
public:
    template <typename View>
    View *make(size_t count) {
        auto views = std::make_shared<std::vector<View>>(count);
        arrays_.push_back(views);
        return views->data();
    }

private:
    std::vector<std::shared_ptr<void>> arrays_;
};

using Convert = void (*)(accp_conversion *);

// These set members by name, so that generated headers still compile when a descriptor grows.

constexpr accp_type described(accp_layout layout, Convert convert, size_t size, size_t bound = SIZE_MAX,
                              size_t offset = 0, const accp_type *item = nullptr) {
    accp_type type{};
    type.layout = layout;
    type.convert = convert;
    type.size = size;
    type.bound = bound;
    type.offset = offset;
    type.item = item;
    return type;
}

constexpr accp_member member(accp_str name, accp_str spelled, accp_str default_value, const accp_type *value_type,
                             size_t offset, uint32_t flags) {
    accp_member made{};
    made.name = name;
    made.spelled = spelled;
    made.default_value = default_value;
    made.value_type = value_type;
    made.offset = offset;
    made.flags = flags;
    return made;
}

template <size_t Count>
constexpr accp_type record(size_t size, const accp_member (&members)[Count]) {
    accp_type type = described(ACCP_LAYOUT_RECORD, nullptr, size);
    type.members = members;
    type.member_count = Count;
    return type;
}

// The number of an enum's variant.
using Tag = uint32_t;

template <size_t Count>
constexpr accp_type enumeration(size_t size, const accp_member (&members)[Count]) {
    accp_type type = record(size, members);
    type.layout = ACCP_LAYOUT_ENUM;
    type.tag_size = sizeof(Tag);
    return type;
}

constexpr accp_struct_schema schema(std::string_view code, const accp_type *payload, bool needs_code) {
    auto made = sized<accp_struct_schema>();
    made.type_size = sizeof(accp_type);
    made.member_size = sizeof(accp_member);
    made.code = str(code);
    made.payload = payload;
    made.needs_code = needs_code;
    return made;
}

template <typename T>
constexpr accp_type plain_type() {
    constexpr accp_layout converted = ACCP_LAYOUT_CONVERTED;
    if (std::is_same_v<T, float>) return described(ACCP_LAYOUT_F32, accp_convert_f32, sizeof(T));
    if (std::is_same_v<T, double>) return described(ACCP_LAYOUT_F64, accp_convert_f64, sizeof(T));
    if (std::is_same_v<T, U128>) return described(converted, accp_convert_u128, sizeof(T));
    if (std::is_same_v<T, I128>) return described(converted, accp_convert_i128, sizeof(T));
    if (std::is_same_v<T, Decimal>) return described(converted, accp_convert_decimal, sizeof(T));
    if (std::is_same_v<T, Timestamp>) return described(converted, accp_convert_timestamp, sizeof(T));
    if (std::is_signed_v<T>) return described(ACCP_LAYOUT_SIGNED, accp_convert_signed, sizeof(T));
    return described(ACCP_LAYOUT_UNSIGNED, nullptr, sizeof(T));
}

// A type that is its own view.
template <typename T>
struct Plain {
    using Value = T;
    using View = T;
    static constexpr accp_type type = plain_type<T>();

    static void lend(const Value &value, View &view, Arena &) { view = value; }
    static void own(const View &view, Value &value) { value = view; }
};

// Its view is a byte, since a vector of `bool` is no array.
struct Bool {
    using Value = bool;
    using View = uint8_t;
    static constexpr accp_type type = described(ACCP_LAYOUT_BOOL, accp_convert_bool, sizeof(View));

    static void lend(Value value, View &view, Arena &) { view = value; }
    static void own(View view, Value &value) { value = view != 0; }
};

template <size_t Bound>
struct Text {
    using Value = std::string;
    using View = accp_str;
    static constexpr accp_type type = described(ACCP_LAYOUT_TEXT_VIEW, accp_convert_text_view, sizeof(View), Bound);

    static void lend(const Value &value, View &text, Arena &) { text = str(value); }
    static void own(const View &text, Value &value) { value = view(text); }
};

struct AnyValue {
    using Value = AnyText;
    using View = accp_str;
    static constexpr accp_type type = described(ACCP_LAYOUT_CONVERTED, accp_convert_any, sizeof(View));

    static void lend(const Value &value, View &text, Arena &) { text = str(value.text); }
    static void own(const View &text, Value &value) { value.text = view(text); }
};

template <size_t Bound>
struct Bytes {
    using Value = std::vector<uint8_t>;
    using View = accp_bytes;
    static constexpr accp_type type =
        described(ACCP_LAYOUT_CONVERTED, accp_convert_bytes_view, sizeof(View), Bound, offsetof(View, data));

    static void lend(const Value &value, View &bytes, Arena &) { bytes = {value.size(), value.data()}; }
    static void own(const View &bytes, Value &value) { value.assign(bytes.data, bytes.data + bytes.len); }
};

template <typename Inner>
struct Optional {
    using Value = std::optional<typename Inner::Value>;
    struct View {
        bool has_value;
        typename Inner::View value;
    };
    static constexpr accp_type type =
        described(ACCP_LAYOUT_OPTIONAL, nullptr, sizeof(View), SIZE_MAX, offsetof(View, value), &Inner::type);

    static void lend(const Value &value, View &optional, Arena &arena) {
        optional.has_value = value.has_value();
        if (value) Inner::lend(*value, optional.value, arena);
    }
    static void own(const View &optional, Value &value) {
        // A member starts as its default, which may be a value.
        value.reset();
        if (optional.has_value) Inner::own(optional.value, value.emplace());
    }
};

template <typename Item>
struct Items {
    size_t count;
    const Item *items;
};

template <typename Item, size_t Bound>
struct List {
    using Value = std::vector<typename Item::Value>;
    using View = Items<typename Item::View>;
    static constexpr accp_type type = described(ACCP_LAYOUT_CONVERTED, accp_convert_list_view, sizeof(View), Bound,
                                                offsetof(View, items), &Item::type);

    static void lend(const Value &value, View &list, Arena &arena) {
        auto *items = arena.make<typename Item::View>(value.size());
        for (size_t index = 0; index < value.size(); index++) Item::lend(value[index], items[index], arena);
        list = {value.size(), items};
    }
    static void own(const View &list, Value &value) {
        value.clear();
        value.reserve(list.count);
        for (size_t index = 0; index < list.count; index++) {
            typename Item::Value item{};
            Item::own(list.items[index], item);
            value.push_back(std::move(item));
        }
    }
};

template <size_t KeyBound, typename Item, size_t Bound>
struct Map {
    using Value = std::map<std::string, typename Item::Value>;
    struct Entry {
        accp_str key;
        typename Item::View value;
    };
    using View = Items<Entry>;
    static constexpr accp_member members[] = {
        member({}, {}, {}, &Text<KeyBound>::type, offsetof(Entry, key), 0),
        member({}, {}, {}, &Item::type, offsetof(Entry, value), 0),
    };
    static constexpr accp_type entry_type = record(sizeof(Entry), members);
    static constexpr accp_type type = described(ACCP_LAYOUT_CONVERTED, accp_convert_map_view, sizeof(View), Bound,
                                                offsetof(View, items), &entry_type);

    static void lend(const Value &value, View &map, Arena &arena) {
        Entry *entry = arena.make<Entry>(value.size());
        map = {value.size(), entry};
        for (const auto &[key, item] : value) {
            entry->key = str(key);
            Item::lend(item, entry->value, arena);
            entry++;
        }
    }
    static void own(const View &map, Value &value) {
        value.clear();
        for (size_t index = 0; index < map.count; index++) {
            const Entry &entry = map.items[index];
            Item::own(entry.value, value.try_emplace(value.end(), std::string(view(entry.key)))->second);
        }
    }
};

// All of a plain enum's shape but its `type`.
template <typename Enum>
struct Enumerators {
    using Value = Enum;
    using View = Tag;

    static void lend(Value value, View &tag, Arena &) { tag = static_cast<Tag>(value); }
    static void own(View tag, Value &value) { value = static_cast<Value>(tag); }
};

// Stands for the shape of a variant without data.
struct NoData {
    using View = char;
};

// All of the shape of an enum with data but its `type`. `Data` has a shape for each of the variant's alternatives.
template <typename Variant, typename... Data>
struct Variants {
    using Value = Variant;
    struct View {
        Tag tag;
        alignas(uint64_t) unsigned char data[std::max({sizeof(typename Data::View)...})];
    };

    static void lend(const Value &value, View &chosen, Arena &arena) {
        chosen.tag = static_cast<Tag>(value.index());
        lend_any(value, chosen, arena, std::index_sequence_for<Data...>());
    }
    static void own(const View &chosen, Value &value) { own_any(chosen, value, std::index_sequence_for<Data...>()); }

private:
    template <size_t... Index>
    static void lend_any(const Value &value, View &chosen, Arena &arena, std::index_sequence<Index...>) {
        (lend_if<Data>(std::get_if<Index>(&value), chosen, arena), ...);
    }
    template <typename Shape, typename Alternative>
    static void lend_if([[maybe_unused]] const Alternative *held, [[maybe_unused]] View &chosen,
                        [[maybe_unused]] Arena &arena) {
        if constexpr (!std::is_same_v<Shape, NoData>) {
            if (!held) return;
            typename Shape::View data{};
            Shape::lend(held->value, data, arena);
            std::memcpy(chosen.data, &data, sizeof data);
        }
    }

    template <size_t... Index>
    static void own_any(const View &chosen, Value &value, std::index_sequence<Index...>) {
        (own_if<Data, Index>(chosen, value), ...);
    }
    template <typename Shape, size_t Index>
    static void own_if(const View &chosen, Value &value) {
        if (chosen.tag != Index) return;
        [[maybe_unused]] auto &held = value.template emplace<Index>();
        if constexpr (!std::is_same_v<Shape, NoData>) {
            typename Shape::View data;
            std::memcpy(&data, chosen.data, sizeof data);
            Shape::own(data, held.value);
        }
    }
};

template <typename Shape>
Result<std::string> encode(const typename Shape::Value &message, const Header &header) {
    Arena arena;
    typename Shape::View lent{};
    Shape::lend(message, lent, arena);
    const accp_header c_header = header.to_c();
    return detail::written([&](accp_buffer out, size_t *len, accp_error *error) {
        return accp_struct_encode(&Shape::schema, &lent, &c_header, out, len, error);
    });
}

template <typename Shape>
Result<typename Shape::Value> decode(std::string_view frame, FrameHeader &header) {
    typename Shape::View filled{};
    const Result<void> outcome = header.fill(frame, [&](accp_buffer scratch, accp_header *found, accp_error *error) {
        return accp_struct_decode(&Shape::schema, str(frame), scratch, &filled, found, error);
    });
    return outcome.transform([&] {
        typename Shape::Value message{};
        Shape::own(filled, message);
        return message;
    });
}

}  // namespace shape

// A generated message on a route, for a Draft or an Adapter whose codec knows its schema. The message's `typed` makes
// one, which borrows it and the operation.
class Typed {
public:
    template <typename Shape>
    static Typed of(const typename Shape::Value &message, accp_intent intent, std::string_view operation) {
        Typed typed;
        auto *lent = typed.arena_.make<typename Shape::View>(1);
        Shape::lend(message, *lent, typed.arena_);
        typed.c_.intent = intent;
        typed.c_.operation = str(operation);
        typed.c_.schema = &Shape::schema;
        typed.c_.message = lent;
        return typed;
    }

    accp_typed to_c() const noexcept { return c_; }
    static constexpr auto as_message_c = accp_typed_as_message;

private:
    shape::Arena arena_;
    accp_typed c_ = sized<accp_typed>();
};

}  // namespace accp

#endif
