//! The last name of a path, and the folder that holds it.

use core::ops::Range;

/// The length of `path` without the bytes at its end that are, or are not, slashes.
#[inline]
fn trimmed(path: &[u8], slashes: bool) -> usize {
    let last = path.iter().rposition(|&byte| (byte == b'/') != slashes);
    last.map_or(0, |at| at + 1)
}

/// Where the last name is. A path of nothing but slashes has its last one as its name.
#[inline]
pub fn name(path: &[u8]) -> Range<usize> {
    match trimmed(path, true) {
        0 => path.len().saturating_sub(1)..path.len(),
        end => trimmed(path.get(..end).unwrap_or(path), false)..end,
    }
}

/// The length of the folder, which is zero if the path names none. As in glibc, a root of exactly
/// two slashes keeps both.
#[inline]
pub fn folder(path: &[u8]) -> usize {
    let before_name = match trimmed(path, true) {
        0 => path,
        _ => path.get(..name(path).start).unwrap_or(path),
    };
    match (trimmed(before_name, true), before_name.len()) {
        (0, root @ (0 | 2)) => root,
        (0, _) => 1,
        (len, _) => len,
    }
}
