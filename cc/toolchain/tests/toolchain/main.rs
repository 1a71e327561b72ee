//! Finding and fetching toolchains, on scratch folders and with mock programs.

mod cuda;
mod fetch;
mod llvm;
mod machine;
mod rust;
