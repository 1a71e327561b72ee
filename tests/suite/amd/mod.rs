//! The simulator's front end for AMD, on code that LLVM makes of IR with no part of gpuc in it. Only
//! `long_branches` and `stack_checks` run the code of `gpuc-cc`.

mod checks;
mod encodings;
mod expressions;
mod instructions;
mod kernel;
mod loading;
pub mod long_branches;
mod stack_checks;
