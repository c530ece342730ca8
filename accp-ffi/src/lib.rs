//! libaccp. cbindgen turns this crate into `include/accp.h`, so its doc comments speak to C programmers.
//!
//! No Rust code can link the crate. Every pointer therefore comes from a C caller, who vouches for it as
//! the header's opening rules say. `memory`, `growable` and `opaque` hold the code that relies on this.
//!
//! An exported function runs its body in `error::guard`, turns its arguments into the core's types through those
//! three modules, and calls the core. `codec`, `profile`, `envelopes` and `adapter` need no heap; `host` and
//! `fold` do.
//!
//! With `--cfg accp_structs_only` and no features, it is `structs` alone. The optimiser then sees that their
//! runtime is the only caller of what it shares with the codec, which a linker cannot.

#![cfg_attr(target_os = "none", no_std)]
#![cfg_attr(accp_structs_only, allow(dead_code, unused_imports))]
#![allow(unsafe_code, non_camel_case_types)]
// Marking every exported function `unsafe` would tell a C caller nothing.
#![allow(clippy::not_unsafe_ptr_arg_deref)]

#[cfg(not(accp_structs_only))]
pub mod adapter;
pub mod codec;
#[cfg(not(accp_structs_only))]
pub mod envelopes;
pub mod error;
#[cfg(feature = "host")]
pub mod fold;
mod growable;
#[cfg(feature = "host")]
pub mod host;
pub mod memory;
mod opaque;
#[cfg(not(accp_structs_only))]
pub mod profile;
pub mod status;
#[cfg(not(accp_structs_only))]
mod storage;
pub mod structs;
#[cfg(feature = "tape")]
pub mod tape;
mod uninitialised;

use core::ffi::c_char;

/// Changes when a program built for an earlier library would break. It is the number in the soname.
pub const ACCP_ABI_MAJOR: u32 = 1;
/// Rises when functions, constants or members of sized structs are added.
pub const ACCP_ABI_MINOR: u32 = 1;

/// The library's ABI version, as `major << 16 | minor`. See `accp_abi_is_compatible`.
#[unsafe(no_mangle)]
pub extern "C" fn accp_abi_version() -> u32 {
    ACCP_ABI_MAJOR << 16 | ACCP_ABI_MINOR
}

/// The library's release, such as "0.1.0": static, and ended by NUL.
#[unsafe(no_mangle)]
pub extern "C" fn accp_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// No input leads here. It ignores the message, so that no formatting is linked.
#[cfg(target_os = "none")]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_soname_carries_the_major_version() {
        assert_eq!(
            env!("ACCP_SONAME_VERSION"),
            super::ACCP_ABI_MAJOR.to_string()
        );
    }
}
