//! What a program with tests needs from the linker.

use gpuc_proto::symbols::{FINI_KERNEL, INIT_KERNEL, MAIN_KERNEL, PROTOCOL};
use gpuc_proto::testing::KERNEL;

use crate::llvm::Module;

/// What `RUN_ALL_TESTS` calls. It is also the `main` of a test image that has none.
pub(super) const PAUSE: &str = "__gpuc_test_pause";
/// What every declaration of a test calls.
const OPEN: &str = "__gpuc_test_open";

pub(super) const ROOTS: &[&str] = &[
    PROTOCOL,
    INIT_KERNEL,
    MAIN_KERNEL,
    FINI_KERNEL,
    KERNEL,
    PAUSE,
];

pub(super) fn are_in(module: &Module) -> bool {
    module.function(OPEN).or(module.function(PAUSE)).is_some()
}
