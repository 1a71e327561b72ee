//! NVIDIA's driver API and runtime API, over the simulator.
//!
//! `gpuc-api` has the functions that need to know no chip and no format of code. A test checks every
//! signature, struct and constant against NVIDIA's headers, through [`description`].
//!
//! The modules, from the bottom up: `headers` and `errors` are the headers' types; `chip` and
//! `properties` describe the device; `code` finds and decodes PTX; `platform` gives those to `gpuc-api`;
//! `api` has the other functions; `description` lists all that for tests.

#![allow(unsafe_code)]

mod api;
mod chip;
mod code;
pub mod description;
mod errors;
mod headers;
mod platform;
mod properties;

pub use platform::Cuda;
