//! Substring search in linear time and constant space: Crochemore and Perrin's two-way algorithm.

use core::cmp::Ordering;

/// The start of the needle's greatest suffix under `order`, and that suffix's period.
fn greatest_suffix<U: Ord>(
    len: usize,
    unit: &impl Fn(usize) -> U,
    order: Ordering,
) -> (usize, usize) {
    let (mut best, mut rival, mut matched, mut period) = (0, 1, 0, 1);
    while rival + matched < len {
        let comparison = unit(rival + matched).cmp(&unit(best + matched));
        if comparison == order {
            (best, rival, matched, period) = (rival, rival + 1, 0, 1);
        } else if comparison != Ordering::Equal {
            (rival, matched) = (rival + matched + 1, 0);
            period = rival - best;
        } else if matched + 1 == period {
            (rival, matched) = (rival + period, 0);
        } else {
            matched += 1;
        }
    }
    (best, period)
}

/// The first index of `needle` in a haystack, comparing units after `fold`.
///
/// `haystack(len)` gives at least the first `len` units, or all there are. So a C string is
/// measured only as far as the search gets, and finding every match in it stays linear too.
#[inline]
pub fn find<'a, U: Copy + Ord + Default + 'a>(
    mut haystack: impl FnMut(usize) -> &'a [U],
    needle: &[U],
    fold: impl Fn(U) -> U,
) -> Option<usize> {
    let len = needle.len();
    let folded = |units: &[U], at: usize| fold(units.get(at).copied().unwrap_or_default());
    let wanted = |at| folded(needle, at);
    let [rising, falling] = [Ordering::Greater, Ordering::Less];
    let (split, period) =
        greatest_suffix(len, &wanted, rising).max(greatest_suffix(len, &wanted, falling));
    // After a shift by the period, a periodic needle is known to match this far already.
    let (shift, remembered) = if (0..split).all(|at| wanted(at) == wanted(at + period)) {
        (period, len.saturating_sub(period))
    } else {
        (split.max(len - split) + 1, 0)
    };
    let (mut start, mut known) = (0, 0);
    loop {
        let window = haystack(start + len).get(start..start + len)?;
        let differs = |&at: &usize| folded(window, at) != wanted(at);
        if let Some(at) = (split.max(known)..len).find(differs) {
            (start, known) = (start + at - split + 1, 0);
        } else if (known..split).any(|at| differs(&at)) {
            (start, known) = (start + shift, remembered);
        } else {
            return Some(start);
        }
    }
}
