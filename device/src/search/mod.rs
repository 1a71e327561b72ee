//! The containers of `<search.h>`. Neither recurses, so they need little stack.

#![allow(unsafe_code)]

pub mod table;
pub mod tree;
