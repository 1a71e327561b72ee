//! The C library for GPUs.

#![no_std]
