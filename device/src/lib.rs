//! The C library for GPUs.
//!
//! Its modules, from the bottom up:
//! - `arch`, the only code that knows the target, and the `link_time` questions to the linker;
//! - code with no state: `allocator`, `varargs`, `string`, `convert`, `random`, `sort`, `getopt` and `math`;
//! - `brief_lock`, and the `kept` blocks of the heap;
//! - the `rpc` client, and over it `exit`, the `sanitizer`, the `heap`, `per_thread` storage and `errno`;
//! - what the language needs: `arena`, `thread_local` and `signal`;
//! - `search`, `keys`, the `environment`, `utf8`, `time`, `thread_state`, `locale` and the program's `lock`s;
//! - `file`, `stdio`, `scan` and the calls to the host's `os`;
//! - the kernels of `start`, the thin C functions of `exports`, and the runner in `testing`.
//!
//! On the host the exports are plain Rust functions, for tests.

#![no_std]
#![cfg_attr(
    gpu,
    feature(
        abi_gpu_kernel,
        c_variadic,
        link_llvm_intrinsics,
        linkage,
        thread_local
    )
)]
#![cfg_attr(
    gpu,
    feature(core_float_math, core_intrinsics),
    allow(internal_features)
)]
#![cfg_attr(target_arch = "nvptx64", feature(asm_experimental_arch))]

#[cfg(not(gpu))]
extern crate std;

pub mod allocator;
pub mod arch;
#[cfg(gpu)]
mod arena;
pub mod brief_lock;
pub mod convert;
pub mod environment;
pub mod errno;
pub mod exit;
pub mod exports;
pub mod file;
pub mod getopt;
pub mod heap;
pub mod kept;
#[cfg(gpu)]
mod keys;
pub mod link_time;
pub mod locale;
pub mod lock;
pub mod math;
pub mod os;
#[cfg(gpu)]
mod per_thread;
pub mod random;
pub mod rpc;
#[cfg(gpu)]
mod sanitizer;
pub mod scan;
pub mod search;
#[cfg(gpu)]
mod signal;
pub mod sort;
#[cfg(gpu)]
mod start;
pub mod stdio;
pub mod string;
#[cfg(gpu)]
mod testing;
#[cfg(gpu)]
mod thread_local;
pub mod thread_state;
pub mod time;
pub mod utf8;
pub mod varargs;
