//! Workarounds for what clang and LLVM 22 get wrong on GPUs, one to a file.
//!
//! Each but `join_blocks` has a test in `tests/suite/llvm_faults.rs` that fails once LLVM is fixed. This file runs
//! them, in the order of the stages of a build.

mod atomic_loops;
mod atomic_ordering;
mod branch_conditions;
mod by_value;
mod byte_swaps;
mod coroutines;
mod cycles;
mod dynamic_stacks;
mod foreign;
mod frame_address;
mod half_products;
mod hoisted_values;
mod hostcalls;
mod huge_functions;
mod initial_halves;
mod irreducible_loops;
mod join_blocks;
pub(crate) mod large_programs;
mod long_branches;
mod odd_integers;
pub(crate) mod padding;
pub(crate) mod private_pointers;
mod prototypes;
mod ptx_names;
mod saved_registers;
mod scalar_bit_tests;
mod shared_addresses;
mod small_variables;
mod stack_atomics;
mod stack_selects;
pub(crate) mod tail_resumptions;
mod traps;
mod unions;
mod variadic;
mod whole_wave_copies;
mod wide_atomics;
mod zero_differences;

use anyhow::Result;
use gpuc_chip::Vendor;
use gpuc_llvm::{Machine, Module, Target};

use crate::stack_checks;

pub use large_programs::inline_as_on_a_host;

/// The workarounds rely on the names that clang gives to values, and on `noundef`.
pub const FRONT_END_FLAGS: &str = "-c -emit-llvm -o - -fno-discard-value-names -Xclang -disable-llvm-passes -Xclang -enable-noundef-analysis";
/// On a module that [`front_end_output`] has been through.
const MENDED: &str = "gpuc.mended";

/// Mends clang's IR before any pass has run on it. Its values must still have their names.
pub fn front_end_output(module: &mut Module, target: &Target, is_cxx: bool) -> Result<()> {
    variadic::mend_reads(module);
    variadic::regroup_structs(module);
    variadic::fill_slots(module);
    if is_cxx {
        by_value::pass_temporaries(module);
    }
    if target.vendor == Vendor::Hip {
        private_pointers::make_generic(module);
        shared_addresses::keep_in_global_memory(module);
    }
    unions::pass_in_memory(module, target.vendor);
    if target.vendor == Vendor::Hip {
        coroutines::split(module, &Machine::new(target)?)?;
    }
    large_programs::limit_inlining(module);
    module.add_mark(MENDED);
    Ok(())
}

/// Makes a unit that clang alone has compiled agree with ours on calls.
pub fn clang_unit(module: &Module, vendor: Vendor) -> Result<()> {
    if !module.has_mark(MENDED) {
        foreign::adapt(module, vendor)?;
    }
    Ok(())
}

/// Mends what needs functions of the library, which must be linked next.
pub fn before_library(module: &Module, machine: &Machine) -> Result<()> {
    wide_atomics::lower(module, machine)
}

/// Mends the whole program, before it is optimised.
pub fn linked(module: &Module) {
    by_value::pass_copies(module);
    prototypes::match_calls(module);
    variadic::fill_slots(module);
    frame_address::lower(module);
    large_programs::limit_inlining(module);
}

/// Mends the optimised program, before its math is put in.
pub fn optimised(module: &Module) {
    odd_integers::widen_conversions(module);
}

/// The program's PTX or AMD object. No optimisation may follow these workarounds.
pub fn emit(mut module: Module, machine: &Machine, target: &Target) -> Result<Vec<u8>> {
    shared_addresses::initialise_at_run_time(&mut module, machine, target.vendor)?;
    tail_resumptions::loop_over(&mut module, machine)?;
    huge_functions::skip_slow_pass(&module);
    if target.vendor == Vendor::Hip {
        irreducible_loops::give_one_header(&module, machine)?;
        stack_checks::add(&module, target);
        if target.cpu().starts_with("gfx11") {
            traps::outline(&module);
            byte_swaps::avoid_half_registers(&module, target);
        }
        stack_selects::hide_addresses(&module);
        whole_wave_copies::avoid(target);
        saved_registers::keep_across_calls();
        join_blocks::split_no_scalars();
        half_products::keep_apart(&module);
        zero_differences::hide_zeros(&module);
        branch_conditions::skip_merging_pass();
        scalar_bit_tests::skip_peephole_pass();
        dynamic_stacks::bound(&module);
        hostcalls::decline(&module);
        module.verify()?;
        hoisted_values::keep_in_place(&module, machine)?;
        return long_branches::emit(module, machine, target);
    }
    odd_integers::widen_signatures(&module);
    stack_atomics::guard(&mut module, machine)?;
    atomic_ordering::order_with_fences(&module);
    initial_halves::store_as_bits(&module);
    small_variables::pad(&module);
    atomic_loops::start_atomically(&module, machine)?;
    ptx_names::avoid_clashes(&module)?;
    let cycles = cycles::break_all(&module);
    module.verify()?;
    Ok(cycles.restore(machine.emit(module)?))
}
