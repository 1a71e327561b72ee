//! POSIX's functions for files, folders, mappings and the process, which the host serves.

pub mod attributes;
pub mod control;
pub mod folder;
pub mod loading;
pub mod mapping;
pub mod names;
pub mod process;
