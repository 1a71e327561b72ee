//! Which sources get line numbers and counters.

use anyhow::Result;
use gpuc_chip::Vendor;
use gpuc_link::lines::{self, SourceFiles};
use gpuc_llvm::{Machine, Module, Target};
use gpuc_toolchain::Prefix;

use crate::options::{Mode, Options};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lines {
    Off,
    /// Only the link can tell whether a source is part of a test, and it drops them if not.
    ForTests,
    On,
}

fn choose(options: &Options, is_kernel_code: bool) -> Lines {
    match options.last_flag("-g") {
        _ if options.coverage => Lines::On,
        Some("0") => Lines::Off,
        Some(_) => Lines::On,
        // The simulator's reports on kernels are of little use without lines.
        None if is_kernel_code => Lines::On,
        None if options.mode == Mode::Clang => Lines::Off,
        None => Lines::ForTests,
    }
}

/// They come after the user's flags. `is_kernel_code` is for a CUDA or HIP source.
pub fn clang_flags(options: &Options, target: &Target, is_kernel_code: bool) -> Vec<&'static str> {
    if choose(options, is_kernel_code) == Lines::Off {
        return Vec::new();
    }
    // Full DWARF marks the PTX `debug`, which ptxas cannot combine with optimisation. AMD's code keeps
    // what was asked for, and the link makes line tables of anything less.
    let is_full = |level: &str| {
        ["", "2", "3", "gdb", "gdb2", "gdb3"].contains(&level) || level.starts_with("dwarf")
    };
    let mut flags = vec!["-gline-directives-only"];
    if target.vendor == Vendor::Hip && options.last_flag("-g").is_some_and(is_full) {
        flags.clear();
    }
    if options.coverage {
        // A static or inline function that nothing calls still has lines that did not run.
        flags.extend(["-femit-all-decls", "-gcolumn-info"]);
    }
    flags
}

/// Adds to the front end's output what the simulator needs to know about its sources.
pub fn record(module: &Module, options: &Options, prefix: &Prefix, is_kernel_code: bool) {
    let choice = choose(options, is_kernel_code);
    if choice == Lines::Off {
        return;
    }
    let mut files = SourceFiles::outside(&[prefix.include(), prefix.libcxx()]);
    lines::describe(module, &mut files, choice == Lines::On);
    if options.coverage {
        lines::add_counters(module, &mut files);
    }
}

/// Removes the functions that were compiled only to be counted, even where nothing is optimised.
pub fn remove_unused(module: &mut Module, options: &Options, target: &Target) -> Result<()> {
    match options.coverage {
        true => Machine::new(target)?.run(module, "globaldce"),
        false => Ok(()),
    }
}
