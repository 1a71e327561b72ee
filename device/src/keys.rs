//! Thread-specific storage: the keys that all threads share, and each thread's values.

#![allow(unsafe_code)]

use core::ffi::c_void;
use core::ptr::null_mut;

use crate::allocator::{free, malloc};
use crate::arch::{self, Atomic64};
use crate::errno::{EAGAIN, EINVAL, ENOMEM};
use crate::exit::Handler;
use crate::{kept, thread_local};

/// `PTHREAD_KEYS_MAX`.
const MAX_KEYS: usize = 1024;
/// `PTHREAD_DESTRUCTOR_ITERATIONS`.
const ROUNDS: u32 = 4;

struct Key {
    /// It counts each creation and deletion, and so is odd while the key exists.
    generation: Atomic64,
    destructor: Atomic64,
}

static KEYS: [Key; MAX_KEYS] = [const {
    Key {
        generation: Atomic64::new(0),
        destructor: Atomic64::new(0),
    }
}; _];

/// A value counts only while its key has the generation that it was set in.
#[derive(Clone, Copy)]
struct Slot {
    generation: u64,
    value: *mut c_void,
}

/// A block of the heap, with a slot for each key up to the highest that the thread has set.
#[thread_local]
static mut SLOTS: (*mut Slot, usize) = (null_mut(), 0);

/// The error is an `errno`, as for the others.
pub fn create(destructor: Option<Handler>) -> Result<u32, i32> {
    let takes = |key: &Key| {
        let seen = key.generation.load();
        seen.is_multiple_of(2) && key.generation.compare_swap(seen, seen + 1) == seen
    };
    let (number, key) = (0..).zip(&KEYS).find(|it| takes(it.1)).ok_or(EAGAIN)?;
    // Orders this store after the one of the key's last creator.
    arch::fence_device();
    key.destructor
        .store(destructor.map_or(0, |it| it as usize as u64));
    Ok(number)
}

#[inline]
fn find(number: u32) -> Result<(&'static Key, u64), i32> {
    let found = KEYS
        .get(number as usize)
        .map(|key| (key, key.generation.load()));
    found.filter(|it| !it.1.is_multiple_of(2)).ok_or(EINVAL)
}

pub fn delete(number: u32) -> Result<(), i32> {
    let (key, generation) = find(number)?;
    // Releases to the fence in `create`.
    arch::fence_device();
    let was = key.generation.compare_swap(generation, generation + 1);
    (was == generation).then_some(()).ok_or(EINVAL)
}

#[inline]
fn slot<'a>(number: u32) -> Option<&'a mut Slot> {
    // SAFETY: the block is this thread's own, and no caller keeps the reference over a call.
    unsafe {
        let (start, len) = SLOTS;
        ((number as usize) < len).then(|| &mut *start.add(number as usize))
    }
}

#[inline]
pub fn get(number: u32) -> *mut c_void {
    let is_current = |slot: &&mut Slot| find(number).is_ok_and(|it| it.1 == slot.generation);
    slot(number)
        .filter(is_current)
        .map_or(null_mut(), |slot| slot.value)
}

pub fn set(number: u32, value: *mut c_void) -> Result<(), i32> {
    let (_, generation) = find(number)?;
    if slot(number).is_none() && !value.is_null() {
        grow((number as usize + 1).next_power_of_two())?;
    }
    if let Some(slot) = slot(number) {
        *slot = Slot { generation, value };
    }
    Ok(())
}

/// The first thread is like a process's main thread: its values last, and get no destructors.
#[inline(never)]
fn grow(wanted: usize) -> Result<(), i32> {
    let is_first = arch::global_thread_index() == 0;
    let new = match is_first {
        true => kept::allocate::<Slot>(wanted),
        false => Some(malloc(wanted * size_of::<Slot>()).cast()),
    };
    let new = new.filter(|new| !new.is_null()).ok_or(ENOMEM)?;
    // SAFETY: both blocks are this thread's own, and zeros make an empty slot.
    unsafe {
        let (old, len) = SLOTS;
        (0..len).for_each(|index| new.add(index).write(old.add(index).read()));
        new.add(len).write_bytes(0, wanted - len);
        SLOTS = (new, wanted);
        match (is_first, len) {
            (true, _) => {}
            (false, 0) => thread_local::at_exit(end_thread, null_mut()),
            (false, _) => free(old.cast()),
        }
    }
    Ok(())
}

unsafe extern "C" fn end_thread(_: *mut c_void) {
    for _ in 0..ROUNDS {
        for number in (0..).take_while(|&number| slot(number).is_some()) {
            let value = get(number);
            if let Ok((key, _)) = find(number)
                && !value.is_null()
                && set(number, null_mut()).is_ok()
            {
                // SAFETY: `create` has stored a destructor or zero.
                unsafe {
                    let destructor = key.destructor.load();
                    let destructor = core::mem::transmute::<u64, Option<Handler>>(destructor);
                    destructor.inspect(|destructor| destructor(value));
                }
            }
        }
    }
    // SAFETY: the block is this thread's own.
    unsafe {
        free(SLOTS.0.cast());
        SLOTS = (null_mut(), 0);
    }
}
