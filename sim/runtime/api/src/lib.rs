//! The functions of CUDA's two APIs and of HIP that need to know no chip and no format of code. HIP
//! mirrors CUDA, so most bodies serve a name of each. The vendors' crates add the rest.
//!
//! Each function's contract is that of the vendor's headers, so none repeats it. Tests check every
//! signature, struct and constant against those headers.
//!
//! The modules, from the bottom up: `abi` is how C calls us; `constants` and `structs` are the headers'
//! types; `attributes` and `text` serve both vendors' tables and `printf`; `platform` is what a vendor
//! provides; `contexts` and `streams` find what a handle or a thread means; `code` loads modules;
//! `registry` has what a program's start-up code registers; `kernels` checks launches; and `exports` has
//! the functions.

#![allow(unsafe_code)]

pub mod abi;
pub mod attributes;
pub mod code;
pub mod constants;
pub mod contexts;
pub mod exports;
pub mod kernels;
pub mod platform;
pub mod registry;
pub mod streams;
pub mod structs;
pub mod text;
