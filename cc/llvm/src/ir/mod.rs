//! Reading and changing LLVM's IR.
//!
//! Handles borrow their [`Context`]. As in LLVM itself, a [`Value`] must not be used after it has
//! been erased, or after passes or a link have run on its module. A method that is for one kind of
//! value or type says so, and must be called only on that kind.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "a block with no comment only makes calls on handles that keep the rules above"
)]

mod assembly;
mod attributes;
mod block;
mod builder;
mod call_graph;
mod constants;
mod context;
mod control;
mod debug;
mod instructions;
mod lanes;
mod lists;
mod module;
mod ordering;
mod signatures;
mod symbols;
mod temporary;
mod types;
mod value;
mod variables;

pub use block::Block;
pub use builder::Builder;
pub use call_graph::reachable;
pub use context::Context;
pub use debug::{Location, Scope};
pub use lanes::Returns;
pub use module::Module;
pub use temporary::Temporary;
pub use types::*;
pub use value::Value;
