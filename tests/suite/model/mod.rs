//! The device's RPC client on the host's models of a chip, against the real server code.

#![allow(unsafe_code)]

mod call_slots;
mod hand_over;
mod host_calls;
mod lockstep;
mod ring;
mod served;
