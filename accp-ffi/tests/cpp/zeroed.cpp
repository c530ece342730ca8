// Calls every exported function with nothing but zeros and NULLs, and again with pointers to zeroed objects.
// symbols.inc is made from symbols.txt.

#define ACCP_TAPE_ACCESS
#include "check.hpp"

#include <set>

template <typename T, typename = void>
constexpr bool is_complete = false;
template <typename T>
constexpr bool is_complete<T, std::void_t<decltype(sizeof(T))>> = true;

template <typename T>
T argument(bool points_to_zeros) {
    using Target = std::remove_cv_t<std::remove_pointer_t<T>>;
    if constexpr (std::is_pointer_v<T> && std::is_object_v<Target>) {
        if constexpr (is_complete<Target>) {
            static Target zeroed;
            if (points_to_zeros) return &(zeroed = Target{});
        }
    }
    return T{};
}

// Zeros are a sound argument for these.
const std::set<std::string_view> takes_null = {"accp_session_close", "accp_session_delete", "accp_adapter_close"};
const std::set<std::string_view> takes_zeros = {"accp_session_close", "accp_session_delete", "accp_json_needs",
                                                "accp_reassembler_init", "accp_tokenizer_estimate"};

template <typename Return, typename... Arguments>
void call(std::string_view name, Return (*function)(Arguments...)) {
    for (const bool points_to_zeros : {false, true}) {
        // It would succeed, and leave a buffer to release.
        if (points_to_zeros && name == "accp_reassembler_init_growing") continue;
        if constexpr (std::is_same_v<Return, accp_status>) {
            const accp_status status = function(argument<Arguments>(points_to_zeros)...);
            const bool is_sound = (points_to_zeros ? takes_zeros : takes_null).count(name);
            if ((status == ACCP_OK) == is_sound && status != ACCP_INTERNAL_ERROR) continue;
            std::fprintf(stderr, "%s gave status %d\n", name.data(), int(status));
            std::exit(1);
        } else {
            function(argument<Arguments>(points_to_zeros)...);
        }
    }
}

int main() {
#define SYMBOL(name) call(#name, name);
#include "symbols.inc"
}
