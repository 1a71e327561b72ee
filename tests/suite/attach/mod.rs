//! The host library and the loader's `cuda` back end, on the simulator's `libcuda`.

mod bindings;
mod cubins;
mod host_calls;
mod kit;
mod library;
pub mod loader;
mod nvrtc;
mod open_files;
mod relay;
pub mod script;
pub mod simulated;
mod thread_state;
