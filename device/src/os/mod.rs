//! POSIX's calls for files, which the host serves. Every error is an `errno`.
//!
//! An ISO C program may have a function of its own called `stat` or `dup`. So the library's calls to
//! itself come here, and never to the exports.

#![allow(unsafe_code)]

pub mod control;
pub mod data;
pub mod folder;
pub mod mapping;
mod subject;
pub mod temporary;

pub use subject::{Subject, fetch, open};
