//! The simulator's front end for AMD, on code that LLVM makes of IR with no part of gpuc in it.

mod checks;
mod encodings;
mod expressions;
mod instructions;
mod kernel;
mod loading;
