//! The cores of `<string.h>`, which serve `<wchar.h>` too.

pub mod copy;
pub mod path;
pub mod scan;
pub mod search;
pub mod text;
pub mod token;
pub mod wildcard;

pub use text::{Str, Unit};
