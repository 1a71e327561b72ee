//! Searching and comparing a word at a time.

#![allow(unsafe_code)]

use crate::arch;

const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// Marks the first zero byte of a word with its top bit. Later bytes may be marked falsely.
#[inline(always)]
fn zeros(word: u64) -> u64 {
    word.wrapping_sub(ONES) & !word & (ONES << 7)
}

/// The index of the first `byte` (or NUL, with `or_nul`), or `limit` if none comes before that.
///
/// # Safety
/// The bytes up to that index are readable. Only aligned words that hold one of them are read.
#[inline(always)]
pub unsafe fn position(start: *const u8, byte: u8, or_nul: bool, limit: usize) -> usize {
    if limit == 0 {
        return 0;
    }
    let skipped = start.addr() % 8;
    let words = start.wrapping_sub(skipped);
    let end = limit.saturating_add(skipped);
    // Bytes before the start are made nonzero, so they neither match nor borrow.
    let mut before = (1u64 << (8 * skipped)) - 1;
    let mut offset = 0;
    loop {
        // SAFETY: the word holds a byte that is before both the limit and the first match.
        let word = unsafe { arch::load_word(words.wrapping_add(offset).cast()) };
        let mut found = zeros(word ^ (ONES * u64::from(byte)) | before);
        if or_nul {
            found |= zeros(word | before);
        }
        if found != 0 {
            return (offset + found.trailing_zeros() as usize / 8 - skipped).min(limit);
        }
        offset += 8;
        if limit != usize::MAX && offset >= end {
            return limit;
        }
        before = 0;
    }
}

/// The difference of the first bytes that differ, in two slices of one length.
#[inline]
pub fn compare(left: &[u8], right: &[u8]) -> i32 {
    let same = equal_prefix(left, right);
    let pairs = left.iter().zip(right).skip(same);
    let mut differences = pairs.map(|(&left, &right)| i32::from(left) - i32::from(right));
    differences.find(|&difference| difference != 0).unwrap_or(0)
}

/// A number of leading bytes that are equal: all but the last few, if the alignments agree.
#[inline]
fn equal_prefix(left: &[u8], right: &[u8]) -> usize {
    let (left_head, left_words, _) = bytemuck::pod_align_to::<u8, u64>(left);
    let (right_head, right_words, _) = bytemuck::pod_align_to::<u8, u64>(right);
    if left_head.len() != right_head.len() || left_head.iter().zip(right_head).any(|(a, b)| a != b)
    {
        return 0;
    }
    let words = left_words.iter().zip(right_words);
    left_head.len() + 8 * words.take_while(|(left, right)| left == right).count()
}
