// Text, errors and results. Include accp.hpp, not this file.

#ifndef ACCP_RESULT_HPP
#define ACCP_RESULT_HPP

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "../accp.h"

namespace accp {

constexpr accp_str str(std::string_view text) noexcept { return {text.data(), text.size()}; }
constexpr std::string_view view(accp_str text) noexcept { return {text.data, text.len}; }

// A C struct that starts with `struct_size`, zeroed and with that set.
template <typename Struct>
constexpr Struct sized() noexcept {
    Struct zeroed{};
    zeroed.struct_size = sizeof zeroed;
    return zeroed;
}

// Why a call failed. It borrows nothing.
class Error {
public:
    explicit Error(const accp_error &error) noexcept : error_(error) {}
    // An error with nothing but its status, for a callback to return.
    explicit Error(accp_status status) noexcept : error_() { error_.status = status; }

    accp_status status() const noexcept { return error_.status; }
    // The byte of the input at which the fault was found.
    std::optional<size_t> offset() const noexcept {
        return error_.has_offset ? std::optional<size_t>(error_.offset) : std::nullopt;
    }
    // The start of the field, key or code that it is about. It points into the error.
    std::string_view subject() const noexcept { return view(accp_error_subject(&error_)); }
    // Where in a generated type it is, such as `readings[2].sensor`.
    std::string path() const {
        std::string steps(accp_error_path(&error_, {nullptr, 0}), '\0');
        accp_error_path(&error_, {steps.data(), steps.size() + 1});
        return steps;
    }
    std::string message() const {
        if (accp_error_cause(&error_).len == 0) return std::string(view(accp_status_name(status())));
        std::string words(accp_error_message(&error_, {nullptr, 0}), '\0');
        accp_error_message(&error_, {words.data(), words.size() + 1});
        return words;
    }
    const accp_error *get() const noexcept { return &error_; }

private:
    accp_error error_;
};

// What Result::value() throws.
class Exception : public std::runtime_error {
public:
    explicit Exception(const Error &error) : std::runtime_error(error.message()), error_(error) {}
    const Error &error() const noexcept { return error_; }

private:
    Error error_;
};

namespace detail {

[[noreturn]] inline void raise(const Error &error) {
#ifdef __cpp_exceptions
    throw Exception(error);
#else
    std::fprintf(stderr, "accp: %s\n", error.message().c_str());
    std::abort();
#endif
}

}  // namespace detail

// A value or an Error. Asking a failure for its value throws Exception or, with exceptions off, aborts.
template <typename T>
class [[nodiscard]] Result {
public:
    Result(T value) : held_(std::in_place_index<0>, std::move(value)) {}
    Result(const Error &error) noexcept : held_(std::in_place_index<1>, error) {}

    explicit operator bool() const noexcept { return held_.index() == 0; }
    accp_status status() const noexcept { return *this ? ACCP_OK : std::get_if<1>(&held_)->status(); }
    // After a success, its status is ACCP_OK.
    Error error() const noexcept { return *this ? Error(ACCP_OK) : *std::get_if<1>(&held_); }

    T &value() & {
        require();
        return *std::get_if<0>(&held_);
    }
    const T &value() const & {
        require();
        return *std::get_if<0>(&held_);
    }
    T value() && { return std::move(value()); }
    T value_or(T fallback) const { return *this ? value() : std::move(fallback); }
    T &operator*() & { return value(); }
    const T &operator*() const & { return value(); }
    T operator*() && { return std::move(value()); }
    T *operator->() { return &value(); }
    const T *operator->() const { return &value(); }

private:
    void require() const {
        if (!*this) detail::raise(error());
    }

    std::variant<T, Error> held_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() noexcept : held_(std::monostate()) {}
    Result(const Error &error) noexcept : held_(error) {}

    explicit operator bool() const noexcept { return bool(held_); }
    accp_status status() const noexcept { return held_.status(); }
    Error error() const noexcept { return held_.error(); }
    void value() const { held_.value(); }

    // What `make` returns, unless this is a failure.
    template <typename Make>
    auto transform(Make &&make) const -> Result<decltype(make())> {
        if (!*this) return error();
        return make();
    }

private:
    Result<std::monostate> held_;
};

// Calls a C function whose last argument is the error: check(accp_session_publish, session.get()).
template <typename Function, typename... Arguments>
Result<void> check(Function &&function, Arguments &&...arguments) {
    accp_error error;
    if (function(std::forward<Arguments>(arguments)..., &error) == ACCP_OK) return {};
    return Error(error);
}

}  // namespace accp

#endif
