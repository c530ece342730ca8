//! The words that no generated name may be. A C header is also compiled as C++, so one list serves both.

use crate::generate::names::Scope;

/// The keywords of C99 to C23, and of C++17 to C++23.
const KEYWORDS: &str = "
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t
    char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
    constinit continue decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires restrict
    return short signed sizeof static static_assert static_cast struct switch template this
    thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned using
    virtual void volatile wchar_t while xor xor_eq";

/// What compilers, the standard library and `windows.h` define as macros.
const MACROS: &str = "
    assert complex errno far i386 imaginary interface linux math_errhandling mips near noreturn
    offsetof pascal sa_handler sa_sigaction si_addr si_pid si_status si_uid si_value small st_atime
    st_ctime st_mtime stderr stdin stdout sun unix EOF I NULL SIZE_MAX";

/// The types that generated structs hold. In C++ a member cannot have the name of one.
const TYPES: &str = "
    accp_bytes accp_decimal accp_i128 accp_intent accp_str accp_timestamp accp_u128 int16_t int32_t int64_t
    int8_t intmax_t intptr_t ptrdiff_t size_t time_t uint16_t uint32_t uint64_t uint8_t uintmax_t
    uintptr_t";

/// A namespace with nothing in it but these words.
pub(in crate::generate) fn scope() -> Scope {
    let mut scope = Scope::default();
    for word in [KEYWORDS, MACROS, TYPES]
        .into_iter()
        .flat_map(str::split_whitespace)
    {
        scope.reserve(&[word]);
    }
    scope
}
