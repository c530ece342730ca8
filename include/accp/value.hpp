// Reading decoded values. Include accp.hpp, not this file.

#ifndef ACCP_VALUE_HPP
#define ACCP_VALUE_HPP

#include <cstddef>
#include <iterator>
#include <limits>
#include <type_traits>

#include "buffers.hpp"

namespace accp {

class Items;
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
    // It steps over the items before `index`, so loop with as_array().
    Value at(size_t index) const noexcept { return accp_value_at(value_, index); }

    // An array's items, for a range-for. Any other value is refused.
    Result<Items> as_array() const;
    // A map's entries: for (auto [key, value] : map.as_map().value()). Any other value is refused.
    Result<Items> as_map() const;
    // Whatever the value holds, for code that walks values of every kind: a scalar or a missing value has no items.
    Items items() const noexcept;

    // A range-for over the value itself is one over items(), and so cannot tell an empty array from a mistake.
#ifndef ACCP_CHECKED_LOOPS
    Iterator begin() const noexcept;
    Iterator end() const noexcept;
#endif

    // T is bool, std::string_view, std::string, float, double or an integer type. A value that does not fit is refused.
    template <typename T>
    Result<T> as() const {
        if constexpr (std::is_same_v<T, bool>) {
            return read(accp_value_as_bool);
        } else if constexpr (std::is_same_v<T, float>) {
            return read(accp_value_as_float);
        } else if constexpr (std::is_same_v<T, double>) {
            return read(accp_value_as_double);
        } else if constexpr (std::is_integral_v<T>) {
            return integer<T>();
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

    template <typename T>
    Result<T> integer() const {
        static_assert(sizeof(T) <= sizeof(int64_t), "read a wider integer with as_number()");
        if constexpr (std::is_unsigned_v<T> && sizeof(T) == sizeof(uint64_t)) {
            uint64_t out = 0;
            return check(accp_value_as_uint64, value_, &out).transform([&] { return T(out); });
        } else {
            constexpr int64_t least = std::numeric_limits<T>::min();
            constexpr int64_t most = std::numeric_limits<T>::max();
            int64_t out = 0;
            return check(accp_value_as_int_between, value_, least, most, &out).transform([&] { return T(out); });
        }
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
        ++*this;
        return before;
    }
    bool operator==(const Iterator &other) const noexcept { return number_ == other.number_; }
    bool operator!=(const Iterator &other) const noexcept { return number_ != other.number_; }

private:
    accp_items items_{};
    Item item_;
    // The item's place from 1, or 0 at the end.
    size_t number_ = 0;
};

// The items of an array or a map, valid for as long as the document is.
class Items {
public:
    Items() noexcept = default;
    explicit Items(accp_items items) noexcept : items_(items) {}

    Iterator begin() const noexcept { return Iterator(items_); }
    Iterator end() const noexcept { return Iterator(); }

private:
    accp_items items_{};
};

inline Result<Items> Value::as_array() const {
    accp_items out{};
    return check(accp_value_as_array, value_, &out).transform([&] { return Items(out); });
}

inline Result<Items> Value::as_map() const {
    accp_items out{};
    return check(accp_value_as_map, value_, &out).transform([&] { return Items(out); });
}

inline Items Value::items() const noexcept { return Items(accp_value_items(value_)); }

#ifndef ACCP_CHECKED_LOOPS
inline Iterator Value::begin() const noexcept { return items().begin(); }
inline Iterator Value::end() const noexcept { return items().end(); }
#endif

}  // namespace accp

#endif
