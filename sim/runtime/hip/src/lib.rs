//! HIP's runtime, over the simulator.
//!
//! `gpuc-api` has the functions that HIP shares with CUDA. A test checks every signature, struct and
//! constant against AMD's headers, through [`description`]. What the headers do not say follows the
//! sources of ROCm's `clr`.
//!
//! The modules, from the bottom up: `headers` and `errors` are the headers' types; `release` tells HIP's
//! versions apart; `chip` and `properties` describe the device; `printf`, `heap` and `hostcall` serve AMD's
//! device library; `bundle` finds code objects, and `image` loads one; `platform` gives those to
//! `gpuc-api`; `api` has the other functions; `description` lists all that for tests.

#![allow(unsafe_code)]

mod api;
mod bundle;
mod chip;
pub mod description;
mod errors;
mod headers;
mod heap;
mod hostcall;
mod image;
mod platform;
mod printf;
mod properties;
mod release;

pub use platform::Hip;
