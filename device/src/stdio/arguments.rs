//! A C format and its `va_list`, as the format engine sees them.

#![allow(unsafe_code)]

use core::slice;

use gpuc_proto::format::{
    ArgKind, ArgUse, Args, Conversions, Length, Text, kind_at, prints_errno, wide_len,
};
use gpuc_proto::shape::Shape;

use crate::varargs::{VaList, store_integer};
use crate::{errno, link_time};

/// A C string whose length is not known.
#[derive(Clone, Copy)]
pub struct CText(*const u8);

impl CText {
    /// # Safety
    /// `text` is a C string that outlives every use of the result.
    #[inline]
    pub unsafe fn new(text: *const u8) -> Self {
        Self(text)
    }

    #[inline]
    pub fn as_ptr(self) -> *const u8 {
        self.0
    }

    /// The bytes before the NUL, and at most `limit` of them.
    #[inline]
    pub fn prefix<'a>(self, limit: usize) -> &'a [u8] {
        let length = (0..limit).take_while(|&index| self.at(index) != 0).count();
        // SAFETY: those bytes have just been read.
        unsafe { slice::from_raw_parts(self.0, length) }
    }
}

impl Text for CText {
    #[inline(always)]
    fn at(self, index: usize) -> u8 {
        // SAFETY: users of `Text` never go past the NUL.
        unsafe { self.0.add(index).read() }
    }
}

/// A format and its shape. The linker inlines each function that contains this, to see whether the
/// format is constant.
///
/// # Safety
/// `format` is a C string.
#[inline(always)]
pub unsafe fn inspect(format: *const u8) -> (CText, Shape) {
    // SAFETY: the caller's promise.
    (
        unsafe { CText::new(format) },
        Shape(link_time::__gpuc_format_shape(format)),
    )
}

/// `errno`, if `format` has a `%m`. With a constant shape that says no, this folds away.
#[inline(always)]
pub fn errno_for(format: CText, shape: Shape) -> Option<i32> {
    #[inline(never)]
    fn search(format: CText) -> bool {
        prints_errno(format)
    }

    if shape.may_print_errno() && link_time::errno::is_used() && search(format) {
        errno::get()
    } else {
        None
    }
}

/// The arguments of one call, fetched in order or by position.
#[derive(Clone, Copy)]
pub struct Arguments {
    format: CText,
    first: VaList,
    next: VaList,
}

impl Arguments {
    /// # Safety
    /// `list` holds what `format` asks for.
    #[inline]
    pub unsafe fn new(format: CText, list: VaList) -> Self {
        Self {
            format,
            first: list,
            next: list,
        }
    }

    #[inline]
    pub fn format(&self) -> CText {
        self.format
    }

    #[inline(always)]
    pub fn fetch(&mut self, used: ArgUse) -> u64 {
        let may_have_positions = link_time::conversions().has(Conversions::POSITION);
        match used.position.filter(|_| may_have_positions) {
            // SAFETY: the list holds what the format asks for.
            None => unsafe { read(&mut self.next, used.kind) },
            // SAFETY: the same.
            Some(position) => unsafe {
                read_at(self.format, self.first, position.get(), used.kind)
            },
        }
    }

    /// The same arguments for the engine.
    #[inline]
    pub fn values(self, errno: Option<i32>, stores: bool) -> Values {
        Values {
            arguments: self,
            errno,
            stores,
        }
    }
}

#[inline(always)]
unsafe fn read(list: &mut VaList, kind: ArgKind) -> u64 {
    // SAFETY: the caller knows that the next argument is of this kind.
    unsafe {
        match kind {
            ArgKind::Int => list.narrow().into(),
            _ => list.wide(),
        }
    }
}

/// Walks to an argument by asking the format what each earlier one is, which needs no table.
#[cold]
#[inline(never)]
unsafe fn read_at(format: CText, mut list: VaList, position: u16, kind: ArgKind) -> u64 {
    for earlier in 1..u32::from(position) {
        // SAFETY: the caller knows that the list holds what the format asks for.
        unsafe { read(&mut list, kind_at(format, earlier).unwrap_or(ArgKind::Int)) };
    }
    // SAFETY: the same.
    unsafe { read(&mut list, kind) }
}

/// The characters of a wide string that a `%ls` with this limit needs.
///
/// # Safety
/// `text` is a valid argument for that conversion.
#[inline]
pub unsafe fn wide_prefix<'a>(text: *const u32, limit: Option<usize>) -> &'a [u32] {
    // SAFETY: `wide_len` reads only what the conversion may.
    unsafe { slice::from_raw_parts(text, wide_len(limit, |index| text.add(index).read())) }
}

/// [`Arguments`], and the `errno` for `%m`.
pub struct Values {
    arguments: Arguments,
    errno: Option<i32>,
    /// Whether `%n` stores its count, or only skips its pointer.
    stores: bool,
}

impl Args for Values {
    #[inline(never)]
    fn scalar(&mut self, used: ArgUse) -> u64 {
        self.arguments.fetch(used)
    }

    #[inline]
    fn string(&mut self, used: ArgUse, limit: Option<usize>) -> Option<&[u8]> {
        let text = self.scalar(used) as *const u8;
        (!text.is_null()).then(|| CText(text).prefix(limit.unwrap_or(usize::MAX)))
    }

    #[inline]
    fn wide_string(&mut self, used: ArgUse, limit: Option<usize>) -> Option<&[u32]> {
        let text = self.scalar(used) as *const u32;
        // SAFETY: the list holds what the format asks for.
        (!text.is_null()).then(|| unsafe { wide_prefix(text, limit) })
    }

    #[inline]
    fn store_count(&mut self, used: ArgUse, length: Length, count: usize) {
        let target = self.scalar(used);
        if self.stores {
            // SAFETY: the argument of `%n` points to an integer of that length.
            unsafe { store_integer(target as *mut u8, length, count as u64) }
        }
    }

    /// The test keeps the texts out of a program that has no `errno`.
    #[inline]
    fn errno(&self) -> Option<i32> {
        self.errno.filter(|_| link_time::errno::is_used())
    }

    #[inline(always)]
    fn conversions(&self) -> Conversions {
        link_time::conversions()
    }
}
