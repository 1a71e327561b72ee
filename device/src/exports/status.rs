//! How C functions report failure.

pub(super) const EOF: i32 = -1;

/// 0 for success, and otherwise -1.
#[inline]
pub(super) fn status<T>(outcome: Option<T>) -> i32 {
    outcome.map_or(EOF, |_| 0)
}
