//! Copying and filling with the widest accesses that alignment allows.
//!
//! Nothing here touches a byte outside the ranges it is given.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use crate::arch::Group;

/// The widest access that both vendors have. Padding may be copied, so it need not be initialised.
type Wide = MaybeUninit<u128>;

/// Which of a job's units this lane does: every `lanes`th, from `rank` on.
#[derive(Clone, Copy)]
pub struct Share {
    rank: usize,
    lanes: usize,
}

impl Share {
    pub const ALL: Self = Self { rank: 0, lanes: 1 };

    /// Neighbouring lanes take neighbouring units, so their accesses coalesce.
    #[inline]
    pub fn of(group: Group) -> Self {
        Self {
            rank: group.rank() as usize,
            lanes: group.size() as usize,
        }
    }

    #[inline(always)]
    fn each(self, count: usize, mut visit: impl FnMut(usize)) {
        let mut index = self.rank;
        while index < count {
            visit(index);
            index += self.lanes;
        }
    }

    /// Moves `count` units, with 4 or 8 loads in flight before the first store: the compiler
    /// cannot reorder them itself, and a load from the host takes microseconds.
    #[inline(always)]
    fn batches<const DEEP: bool, T>(
        self,
        count: usize,
        load: impl Fn(usize) -> T,
        store: impl Fn(usize, T),
    ) {
        let (mut rest, batch) = (self, if DEEP { 8 } else { 4 });
        while rest.rank + (batch - 1) * self.lanes < count {
            // Written out, because the library's loops are not unrolled.
            let at = |step: usize| rest.rank + step * self.lanes;
            let load_four = |first| {
                (
                    load(at(first)),
                    load(at(first + 1)),
                    load(at(first + 2)),
                    load(at(first + 3)),
                )
            };
            let store_four = |first, (a, b, c, d)| {
                store(at(first), a);
                store(at(first + 1), b);
                store(at(first + 2), c);
                store(at(first + 3), d);
            };
            let (low, high) = (load_four(0), DEEP.then(|| load_four(4)));
            store_four(0, low);
            if let Some(high) = high {
                store_four(4, high);
            }
            rest.rank += batch * self.lanes;
        }
        rest.each(count, |index| store(index, load(index)));
    }
}

/// A copy in three parts: `head` bytes, `units` wide units, and the bytes that are left.
///
/// `STAGED` is for ranges that are aligned alike. With one loop it has registers for more loads.
struct Job<const BACKWARD: bool, const STAGED: bool> {
    to: *mut u8,
    from: *const u8,
    len: usize,
    share: Share,
}

impl<const BACKWARD: bool, const STAGED: bool> Job<BACKWARD, STAGED> {
    #[inline(always)]
    fn order(index: usize, count: usize) -> usize {
        if BACKWARD { count - 1 - index } else { index }
    }

    #[inline(always)]
    unsafe fn bytes(&self, (start, end): (usize, usize)) {
        self.share.each(end - start, |index| {
            let at = start + Self::order(index, end - start);
            // SAFETY: `at` is below `len`.
            unsafe { *self.to.add(at).cast::<MaybeUninit<u8>>() = *self.from.add(at).cast() };
        });
    }

    /// Stores `count` aligned units from byte `head` on. `load` gets the address of a unit's source.
    #[inline(always)]
    unsafe fn units<T>(&self, head: usize, count: usize, load: impl Fn(*const u8) -> T) {
        let at = |index| head + Self::order(index, count) * size_of::<T>();
        self.share.batches::<STAGED, T>(
            count,
            |index| load(self.from.wrapping_add(at(index))),
            // SAFETY: the caller's units lie within `len`, and `head` aligns them.
            |index, unit| unsafe { self.to.add(at(index)).cast::<T>().write(unit) },
        );
    }

    #[inline(always)]
    unsafe fn run(self) {
        let skew = if STAGED {
            0
        } else {
            self.from.addr().wrapping_sub(self.to.addr()) % 16
        };
        let wide = STAGED || (skew == 0 && self.len >= 32);
        let to_boundary = |size: usize| (self.to.addr().wrapping_neg() % size).min(self.len);
        let (head, body) = if wide {
            (to_boundary(16), (self.len - to_boundary(16)) & !15)
        } else if skew.is_multiple_of(8) {
            (to_boundary(8), (self.len - to_boundary(8)) & !7)
        } else if self.len >= 32 {
            // A word's margin at each end keeps the aligned source words inside the range.
            (to_boundary(8) + 8, (self.len - to_boundary(8) - 16) & !7)
        } else {
            (self.len, 0)
        };
        let (low, high) = ((0, head), (head + body, self.len));
        // SAFETY: the three parts make up `len`. Each load is aligned, as `skew` shows, and lies in
        // the body or its margins.
        unsafe {
            self.bytes(if BACKWARD { high } else { low });
            if wide {
                self.units(head, body / 16, |from| from.cast::<Wide>().read());
            } else if skew.is_multiple_of(8) {
                self.units(head, body / 8, |from| {
                    from.cast::<MaybeUninit<u64>>().read()
                });
            } else {
                let shift = skew % 8 * 8;
                self.units(head, body / 8, |from| {
                    let pair = from.sub(skew % 8).cast::<u64>();
                    pair.read() >> shift | pair.add(1).read() << (64 - shift)
                });
            }
            self.bytes(if BACKWARD { low } else { high });
        }
    }
}

/// Does this lane's share of a copy to or from the host.
///
/// # Safety
/// Both ranges are valid, do not overlap, and are equally far from a multiple of 16.
#[inline(always)]
pub unsafe fn copy_staged(to: *mut u8, from: *const u8, len: usize, share: Share) {
    // SAFETY: the caller's promise.
    unsafe {
        Job::<false, true> {
            to,
            from,
            len,
            share,
        }
        .run()
    }
}

/// Does this lane's share of a copy.
///
/// # Safety
/// Both ranges are valid. They do not overlap.
#[inline(always)]
pub unsafe fn copy_share(to: *mut u8, from: *const u8, len: usize, share: Share) {
    // SAFETY: the caller's promise.
    unsafe {
        Job::<false, false> {
            to,
            from,
            len,
            share,
        }
        .run()
    }
}

/// Never inlined: callers stay small, and the optimiser does not see padding read as integers.
///
/// # Safety
/// Both ranges are valid. They may overlap only if `to` is not the higher.
#[inline(never)]
pub unsafe fn copy_forward(to: *mut u8, from: *const u8, len: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        Job::<false, false> {
            to,
            from,
            len,
            share: Share::ALL,
        }
        .run()
    }
}

/// For copies that are mostly of a few bytes, where a loop in place is quicker than a call.
///
/// # Safety
/// Both ranges are valid, and do not overlap.
#[inline]
pub unsafe fn copy_short(to: *mut u8, from: *const u8, len: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        if len < 16 {
            (0..len).for_each(|at| to.add(at).write(from.add(at).read()));
        } else {
            copy_forward(to, from, len);
        }
    }
}

/// # Safety
/// Both ranges are valid.
#[inline(never)]
pub unsafe fn copy_overlapping(to: *mut u8, from: *const u8, len: usize) {
    // SAFETY: each direction reads a byte before it overwrites it.
    unsafe {
        if to.addr().wrapping_sub(from.addr()) >= len {
            copy_forward(to, from, len);
        } else {
            Job::<true, false> {
                to,
                from,
                len,
                share: Share::ALL,
            }
            .run();
        }
    }
}

/// Does this lane's share of a fill.
///
/// # Safety
/// The range is valid.
#[inline(always)]
pub unsafe fn fill_share(to: *mut u8, byte: u8, len: usize, share: Share) {
    let head = (to.addr().wrapping_neg() % 16).min(len);
    let count = (len - head) / 16;
    let tail = head + count * 16;
    let unit = Wide::new(u128::from_ne_bytes([byte; 16]));
    // SAFETY: the three parts make up `len`, and `head` aligns the middle one.
    unsafe {
        share.each(head, |at| to.add(at).write(byte));
        let body = to.add(head).cast::<Wide>();
        share.batches::<false, _>(count, |_| unit, |at, unit| body.add(at).write(unit));
        share.each(len - tail, |at| to.add(tail + at).write(byte));
    }
}

/// # Safety
/// The range is valid.
#[inline(never)]
pub unsafe fn fill(to: *mut u8, byte: u8, len: usize) {
    // SAFETY: the caller's promise.
    unsafe { fill_share(to, byte, len, Share::ALL) }
}
