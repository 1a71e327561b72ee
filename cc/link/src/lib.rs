//! Links a whole program as bitcode, optimises it and generates its code.
//!
//! The modules, from the bottom up: `inputs` reads objects and archives; `stack_checks` guards AMD's stack; `attributes`, `hints`, `kernels`,
//! `lines`, `opaque`, `preload`, `refusals`, `thread_fallback`, `unset_locals` and `mend` also serve the compiler and
//! the library's builder; `program` is the state of one
//! link; `cxx`, `wave_size`, `redirect`, `test_image`, `startup`, `test_arguments`, `sections`, `resolve`, `thread_state`, `guards`,
//! `locks`, `no_threads`, `checks`, `host_code`, `facts`, `language`, `math`, `memory`, `shared`, `sanitizer` and `convention` are its
//! steps; and `linker` runs those in order.

pub mod attributes;
mod checks;
mod convention;
pub mod cxx;
mod facts;
mod guards;
pub mod hints;
mod host_code;
pub mod inputs;
pub mod kernels;
pub mod language;
pub mod lines;
mod linker;
mod locks;
mod math;
mod memory;
pub mod mend;
mod no_threads;
pub mod opaque;
pub mod preload;
mod program;
mod redirect;
pub mod refusals;
mod resolve;
pub mod sanitizer;
mod sections;
mod shared;
mod stack_checks;
mod startup;
mod test_arguments;
mod test_image;
pub mod thread_fallback;
mod thread_state;
pub mod unset_locals;
mod wave_size;

pub use facts::assume_any_program;
pub use linker::Linker;
pub use math::{lower_in_library, round_correctly_if_asked};
pub use redirect::Definition;
pub use resolve::Symbols;
pub use shared::runs_a_test;
pub use startup::is_program;
