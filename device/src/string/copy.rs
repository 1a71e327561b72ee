//! Copying and filling with the widest accesses that alignment allows.
//!
//! Nothing here touches a byte outside the ranges it is given. The linker calls the functions that have
//! names of their own in place of LLVM's intrinsics, since `memcpy` may be the program's own.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;

use crate::arch::{Group, keep_loop_rolled};

/// The widest access that both vendors have. Padding may be copied, so it need not be initialised.
type Wide = MaybeUninit<u128>;

/// Which units of a copy this lane moves: every `lanes`th, from `rank` on.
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

    /// Moves `count` units, with 4 loads in flight before the first store: the compiler cannot
    /// reorder them itself.
    #[inline(always)]
    fn batches<T>(self, count: usize, load: impl Fn(usize) -> T, store: impl Fn(usize, T)) {
        let mut rest = self;
        while rest.rank + 3 * self.lanes < count {
            // Written out, because the library's loops are not unrolled.
            let at = |step: usize| rest.rank + step * self.lanes;
            let (a, b, c, d) = (load(at(0)), load(at(1)), load(at(2)), load(at(3)));
            store(at(0), a);
            store(at(1), b);
            store(at(2), c);
            store(at(3), d);
            rest.rank += 4 * self.lanes;
        }
        rest.each(count, |index| store(index, load(index)));
    }
}

/// A copy in three parts: `head` bytes, `units` wide units, and the bytes that are left.
struct Job<const BACKWARD: bool> {
    to: *mut u8,
    from: *const u8,
    len: usize,
    share: Share,
}

impl<const BACKWARD: bool> Job<BACKWARD> {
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
        self.share.batches(
            count,
            |index| load(self.from.wrapping_add(at(index))),
            // SAFETY: the caller's units lie within `len`, and `head` aligns them.
            |index, unit| unsafe { self.to.add(at(index)).cast::<T>().write(unit) },
        );
    }

    #[inline(always)]
    unsafe fn run(self) {
        let skew = self.from.addr().wrapping_sub(self.to.addr()) % 16;
        let wide = skew == 0 && self.len >= 32;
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

/// Does the share of lane `rank` of `lanes` in a copy to or from the host. A load from there takes
/// microseconds, so 8 wide ones are in flight at once.
///
/// # Safety
/// Both ranges are valid, do not overlap, and are equally far from a multiple of 16.
#[inline(never)]
pub unsafe fn copy_staged(to: *mut u8, from: *const u8, len: u32, rank: u32, lanes: u32) {
    let head = (to.addr().wrapping_neg() as u32 % 16).min(len);
    let (body, stride) = ((len - head) & !15, 16 * lanes);
    let mut edge = rank;
    while edge < len - body {
        keep_loop_rolled();
        let at = (edge + if edge < head { 0 } else { body }) as usize;
        // SAFETY: the byte is before or behind the body.
        unsafe { *to.add(at).cast::<MaybeUninit<u8>>() = *from.add(at).cast() };
        edge += lanes;
    }
    let (mut at, end) = (head + 16 * rank, head + body);
    // SAFETY: each unit is aligned, and in the body.
    let load = |at: u32| unsafe { from.add(at as usize).cast::<Wide>().read() };
    // SAFETY: the same.
    let store = |at: u32, unit| unsafe { to.add(at as usize).cast::<Wide>().write(unit) };
    while at + 7 * stride < end {
        keep_loop_rolled();
        // Written out, because the library's loops are not unrolled.
        let load_two = |step| (load(at + step * stride), load(at + (step + 1) * stride));
        let units = (load_two(0), load_two(2), load_two(4), load_two(6));
        let mut store_two = |(first, second)| {
            store(at, first);
            store(at + stride, second);
            at += 2 * stride;
        };
        store_two(units.0);
        store_two(units.1);
        store_two(units.2);
        store_two(units.3);
    }
    while at < end {
        keep_loop_rolled();
        store(at, load(at));
        at += stride;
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
        Job::<false> {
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
#[cfg_attr(gpu, unsafe(export_name = "__gpuc_copy"))]
#[inline(never)]
pub unsafe extern "C" fn copy_forward(to: *mut u8, from: *const u8, len: usize) {
    // SAFETY: the caller's promise.
    unsafe { copy_share(to, from, len, Share::ALL) }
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
#[cfg_attr(gpu, unsafe(export_name = "__gpuc_move"))]
#[inline(never)]
pub unsafe extern "C" fn copy_overlapping(to: *mut u8, from: *const u8, len: usize) {
    // SAFETY: each direction reads a byte before it overwrites it.
    unsafe {
        if to.addr().wrapping_sub(from.addr()) >= len {
            copy_forward(to, from, len);
        } else {
            Job::<true> {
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
        share.batches(count, |_| unit, |at, unit| body.add(at).write(unit));
        share.each(len - tail, |at| to.add(tail + at).write(byte));
    }
}

/// # Safety
/// The range is valid.
#[cfg_attr(gpu, unsafe(export_name = "__gpuc_fill"))]
#[inline(never)]
pub unsafe extern "C" fn fill(to: *mut u8, byte: u8, len: usize) {
    // SAFETY: the caller's promise.
    unsafe { fill_share(to, byte, len, Share::ALL) }
}
