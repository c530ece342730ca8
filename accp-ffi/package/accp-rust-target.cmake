# accp_rust_target(VARIABLE): sets it to Rust's name for the machine that the C compiler builds for, or to nothing
# where cargo's own default is right. It asks the compiler, with the project's flags, which macros it defines.

function(accp_rust_target variable)
  set(found "")
  if(WIN32 OR APPLE OR CMAKE_CROSSCOMPILING)
    include(CheckCSourceCompiles)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    set(CMAKE_REQUIRED_QUIET ON)
    # Flags from add_compile_options count as those of CMAKE_C_FLAGS do.
    get_directory_property(options COMPILE_OPTIONS)
    list(FILTER options INCLUDE REGEX "^-m[^$]*$")
    string(REPLACE ";" " " CMAKE_REQUIRED_FLAGS "${options}")
    if(CMAKE_SYSTEM_NAME MATCHES "^Generic")
      _accp_bare_metal_target(found)
    else()
      _accp_hosted_target(found)
    endif()
    if(NOT found)
      message(FATAL_ERROR "accp cannot tell Rust's name for this target. "
        "Set ACCP_RUST_TARGET to one from `rustc --print target-list`.")
    endif()
  endif()
  set(${variable} "${found}" PARENT_SCOPE)
endfunction()

# _accp_first(VARIABLE NAME CONDITION...): the first NAME whose CONDITION the preprocessor finds true.
function(_accp_first variable)
  set(${variable} "" PARENT_SCOPE)
  while(ARGN)
    list(POP_FRONT ARGN name condition)
    unset(ACCP_CONDITION_HOLDS CACHE)
    check_c_source_compiles("#if !(${condition})\n#error no\n#endif\nint main(void) { return 0; }" ACCP_CONDITION_HOLDS)
    if(ACCP_CONDITION_HOLDS)
      set(${variable} "${name}" PARENT_SCOPE)
      break()
    endif()
  endwhile()
  unset(ACCP_CONDITION_HOLDS CACHE)
endfunction()

function(_accp_bare_metal_target variable)
  _accp_first(found
    thumbv6m-none-eabi "__ARM_ARCH_6M__"
    thumbv7m-none-eabi "__ARM_ARCH_7M__"
    thumbv7em-none-eabihf "__ARM_ARCH_7EM__ && __ARM_PCS_VFP"
    thumbv7em-none-eabi "__ARM_ARCH_7EM__"
    thumbv8m.base-none-eabi "__ARM_ARCH_8M_BASE__"
    thumbv8m.main-none-eabihf "__ARM_ARCH_8M_MAIN__ && __ARM_PCS_VFP"
    thumbv8m.main-none-eabi "__ARM_ARCH_8M_MAIN__"
    riscv32imafc-unknown-none-elf "__riscv_xlen == 32 && __riscv_float_abi_single"
    riscv32imac-unknown-none-elf "__riscv_xlen == 32 && __riscv_float_abi_soft && __riscv_atomic && __riscv_compressed"
    riscv32imc-unknown-none-elf "__riscv_xlen == 32 && __riscv_float_abi_soft && __riscv_mul && __riscv_compressed")
  set(${variable} "${found}" PARENT_SCOPE)
endfunction()

function(_accp_hosted_target variable)
  list(LENGTH CMAKE_OSX_ARCHITECTURES architectures)
  if(APPLE AND architectures GREATER 1)
    message(FATAL_ERROR "accp builds for one processor at a time. Name one in CMAKE_OSX_ARCHITECTURES.")
  endif()
  _accp_first(processor
    x86_64 "defined(__x86_64__) || defined(_M_X64)"
    aarch64 "defined(__aarch64__) || defined(_M_ARM64)"
    i686 "defined(__i386__) || defined(_M_IX86)"
    armv7 "__ARM_ARCH >= 7 && __ARM_PCS_VFP"
    riscv64gc "__riscv_xlen == 64")
  if(NOT processor)
    return()
  elseif(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC")
    set(system pc-windows-msvc)
  elseif(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
    set(system pc-windows-gnullvm)
  elseif(WIN32)
    set(system pc-windows-gnu)
  elseif(CMAKE_SYSTEM_NAME STREQUAL "Darwin")
    set(system apple-darwin)
  elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    check_c_source_compiles("#include <limits.h>\nint main(void) { return __GLIBC__; }" ACCP_HAS_GLIBC)
    set(system unknown-linux-musl)
    if(ACCP_HAS_GLIBC)
      set(system unknown-linux-gnu)
    endif()
    if(processor STREQUAL "armv7")
      string(APPEND system eabihf)
    endif()
  else()
    return()
  endif()
  set(${variable} "${processor}-${system}" PARENT_SCOPE)
endfunction()
