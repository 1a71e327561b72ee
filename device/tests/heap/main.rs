//! The heap on the host: as one lane, and as waves of 32 and 64 lanes in lockstep.

#![allow(unsafe_code)]

mod arena;
mod layout;
mod one_thread;
mod waves;
