// Keeps exceptions from passing through the library. Include accp.hpp, not this file.

#ifndef ACCP_TRAP_HPP
#define ACCP_TRAP_HPP

#include <exception>

#include "result.hpp"

namespace accp::detail {

// The first exception that a callback threw during the library call which this thread is making.
class Trap {
public:
    // Runs a callback's body, and returns false if it threw.
    template <typename Body>
    static bool run(Body &&body) noexcept {
#ifdef __cpp_exceptions
        try {
            body();
        } catch (...) {
            if (!thrown_) thrown_ = std::current_exception();
            return false;
        }
#else
        body();
#endif
        return true;
    }

    // As accp::check, and then throws what a callback threw.
    template <typename... Arguments>
    static Result<void> check(Arguments &&...arguments) {
#ifdef __cpp_exceptions
        const std::exception_ptr outer = std::exchange(thrown_, nullptr);
        const Result<void> outcome = accp::check(std::forward<Arguments>(arguments)...);
        if (const std::exception_ptr inner = std::exchange(thrown_, outer)) std::rethrow_exception(inner);
        return outcome;
#else
        return accp::check(std::forward<Arguments>(arguments)...);
#endif
    }

private:
    static inline thread_local std::exception_ptr thrown_;
};

}  // namespace accp::detail

#endif
