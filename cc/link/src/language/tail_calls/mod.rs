//! `musttail`, which NVIDIA's back end makes an ordinary call, and AMD's refuses through a pointer.
//!
//! The body of a function with such calls becomes its *step*, which takes its arguments from a
//! record. The function itself fills a record in and runs steps in a loop. A tail call stores its
//! arguments and its callee's step in the record, and returns to that loop. A callee that has no step
//! makes no tail calls, so it ends the chain and is simply called.
//!
//! [`split`] does that in each unit. Only the link knows every step, so [`connect`] finds them.

mod connect;
mod split;

pub use connect::connect;
pub use split::split;

/// Nothing defines it. Each function that has a step passes it itself and that step.
const HAS_STEP: &str = "gpuc.has_step";
/// Nothing defines it. It takes a function, and gives its step or null.
const STEP_OF: &str = "gpuc.step_of";
