// Reading decoded values. Include accp.hpp, not this file.

#ifndef ACCP_VALUE_HPP
#define ACCP_VALUE_HPP

#include <cstddef>
#include <iterator>
#include <limits>
#include <type_traits>

#include "buffers.hpp"

namespace accp {

class Iterator;

// A place in a document, valid for as long as that is. Look-ups in a missing value are missing, so they can be chained.
class Value {
public:
    Value() noexcept : value_() {}
    Value(accp_value value) noexcept : value_(value) {}

    accp_kind kind() const noexcept { return accp_value_kind(value_); }
    bool is_missing() const noexcept { return kind() == ACCP_KIND_MISSING; }
    bool is_null() const noexcept { return kind() == ACCP_KIND_NULL; }
    // How many items an array or a map holds.
    size_t size() const noexcept { return accp_value_count(value_); }

    Value operator[](std::string_view key) const noexcept { return accp_value_get(value_, str(key)); }
    // It steps over the items before `index`, so loop with range-for.
    Value at(size_t index) const noexcept { return accp_value_at(value_, index); }

    // An array's items or a map's entries: for (auto [key, value] : map).
    Iterator begin() const noexcept;
    Iterator end() const noexcept;

    // T is bool, std::string_view, std::string, float, double or an integer type. A value that does not fit is refused.
    template <typename T>
    Result<T> as() const {
        if constexpr (std::is_same_v<T, bool>) {
            return read(accp_value_as_bool);
        } else if constexpr (std::is_same_v<T, float>) {
            return read(accp_value_as_float);
        } else if constexpr (std::is_same_v<T, double>) {
            return read(accp_value_as_double);
        } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
            return narrowed<T>(read(accp_value_as_int64));
        } else if constexpr (std::is_integral_v<T>) {
            return narrowed<T>(read(accp_value_as_uint64));
        } else {
            static_assert(std::is_same_v<T, std::string_view> || std::is_same_v<T, std::string>, "no such conversion");
            return text<T>(accp_value_as_text);
        }
    }
    // A number as it was spelled.
    Result<std::string_view> as_number() const { return text<std::string_view>(accp_value_as_number); }
    // A reference, such as `$warm.x`.
    Result<std::string_view> as_reference() const { return text<std::string_view>(accp_value_as_reference); }

    Result<std::string> to_json() const {
        return detail::written([&](auto... rest) { return accp_value_write_json(value_, rest...); });
    }
    accp_value get() const noexcept { return value_; }

private:
    template <typename T>
    Result<T> read(accp_status (*convert)(accp_value, T *, accp_error *)) const {
        T out{};
        return check(convert, value_, &out).transform([&] { return out; });
    }

    template <typename Text>
    Result<Text> text(accp_status (*convert)(accp_value, accp_str *, accp_error *)) const {
        accp_str out{};
        return check(convert, value_, &out).transform([&] { return Text(view(out)); });
    }

    template <typename T, typename Wide>
    static Result<T> narrowed(const Result<Wide> &wide) {
        static_assert(sizeof(T) <= sizeof(Wide), "read a wider integer with as_number()");
        if (!wide) return wide.error();
        if (Wide(T(*wide)) != *wide) return Error(ACCP_TYPE_MISMATCH);
        return T(*wide);
    }

    accp_value value_;
};

// The key is empty in an array.
struct Item {
    std::string_view key;
    Value value;
};

class Iterator {
public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Item;
    using difference_type = std::ptrdiff_t;
    using pointer = const Item *;
    using reference = const Item &;

    Iterator() noexcept = default;
    explicit Iterator(accp_items items) noexcept : items_(items) { ++*this; }

    reference operator*() const noexcept { return item_; }
    pointer operator->() const noexcept { return &item_; }
    Iterator &operator++() noexcept {
        accp_item next;
        const bool has_next = accp_items_next(&items_, &next);
        if (has_next) item_ = {view(next.key), next.value};
        number_ = has_next ? number_ + 1 : 0;
        return *this;
    }
    Iterator operator++(int) noexcept {
        const Iterator before = *this;
        return ++*this, before;
    }
    bool operator==(const Iterator &other) const noexcept { return number_ == other.number_; }
    bool operator!=(const Iterator &other) const noexcept { return number_ != other.number_; }

private:
    accp_items items_{};
    Item item_;
    // The item's place from 1, or 0 at the end.
    size_t number_ = 0;
};

inline Iterator Value::begin() const noexcept { return Iterator(accp_value_items(value_)); }
inline Iterator Value::end() const noexcept { return Iterator(); }

}  // namespace accp

#endif
