//! The host library and the loader's `cuda` back end, on a stand-in for NVIDIA's driver.

mod bindings;
mod host_calls;
mod library;
mod loader;
mod nvrtc;
pub mod stand_in;
