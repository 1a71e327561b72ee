//! A PTX interpreter with warps and checked memory.
