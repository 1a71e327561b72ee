//! New files and folders with random names.

use core::mem::MaybeUninit;

use gpuc_proto::system::Request;

use super::subject::fetch;
use crate::errno::{EEXIST, EINVAL};
use crate::string::Str;

const LETTERS: &[u8; 62] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const RANDOM_LETTERS: usize = 6;
const ATTEMPTS: u32 = 1000;

/// Replaces the `XXXXXX` before a suffix, until `create` finds that the name is not in use.
///
/// # Safety
/// `template` is a writable C string.
#[inline]
pub unsafe fn create<T>(
    template: *mut u8,
    suffix_bytes: i32,
    create: impl Fn(Str) -> Result<T, i32>,
) -> Result<T, i32> {
    // SAFETY: the caller's promise.
    let len = unsafe { Str::new(template) }.units().len();
    let start = len.checked_sub(suffix_bytes as u32 as usize + RANDOM_LETTERS);
    // SAFETY: they are inside the string.
    let letters = unsafe { template.add(start.ok_or(EINVAL)?) }.cast::<[u8; RANDOM_LETTERS]>();
    // SAFETY: the same.
    if unsafe { letters.read() }.into_iter().any(|it| it != b'X') {
        return Err(EINVAL);
    }
    for _ in 0..ATTEMPTS {
        let mut random = [MaybeUninit::uninit(); RANDOM_LETTERS];
        fetch(Request::Random, [0; 2], &mut random)?;
        // SAFETY: the host has filled the array, and the template stays a string.
        let path = unsafe {
            letters.write(random.map(|it| LETTERS[usize::from(it.assume_init()) % LETTERS.len()]));
            Str::new(template)
        };
        match create(path) {
            Err(EEXIST) => {}
            result => return result,
        }
    }
    Err(EEXIST)
}
