//! The environment, which all threads share. Only a program that changes it takes a lock.

#![allow(unsafe_code)]

use core::cell::UnsafeCell;
use core::ptr::{NonNull, null_mut};

use crate::allocator::malloc;
use crate::arch::Atomic32;
use crate::errno::ENOMEM;
use crate::string::Str;
use crate::string::text::put;
use crate::{brief_lock, kept, link_time};

/// `NAME=VALUE`.
pub type Entry = Str<'static>;

unsafe extern "C" {
    /// Null in a program that the loader has not started.
    static mut environ: *mut Option<Entry>;
}

/// What the library has allocated. An entry may be in use for ever, so none is freed.
struct Own {
    list: *mut Option<Entry>,
    capacity: usize,
    /// The latest entries, which serve again if a variable goes back to an earlier value.
    recent: [Option<Entry>; 32],
    made: usize,
}

pub struct Environment(UnsafeCell<Own>);

// SAFETY: it is changed only with the lock held.
unsafe impl Sync for Environment {}

static LOCK: Atomic32 = Atomic32::new(0);
static ENVIRONMENT: Environment = Environment(UnsafeCell::new(Own {
    list: null_mut(),
    capacity: 0,
    recent: [None; _],
    made: 0,
}));
/// Whether the program has changed `TZ`, so that the host's own no longer counts.
static HAS_OWN_ZONE: Atomic32 = Atomic32::new(0);

#[inline(always)]
pub fn may_change() -> bool {
    link_time::changing_environment::is_used() && !link_time::foreign_linker::is_used()
}

#[inline]
pub fn has_own_zone() -> bool {
    may_change() && HAS_OWN_ZONE.load() != 0
}

/// Runs `body` while no other thread changes the environment.
#[inline(always)]
pub fn read<T: Default>(mut body: impl FnMut(&Environment) -> T) -> T {
    if !may_change() {
        return body(&ENVIRONMENT);
    }
    let mut result = T::default();
    brief_lock::locked(&LOCK, || result = body(&ENVIRONMENT));
    result
}

#[inline]
pub fn get(name: Str) -> Option<Str<'static>> {
    read(|all| all.entries().find_map(|entry| value_in(entry, name)))
}

#[inline]
fn value_in(mut entry: Entry, name: impl Iterator<Item = u8>) -> Option<Entry> {
    let is_same = name.chain([b'=']).all(|byte| entry.next() == Some(byte));
    is_same.then_some(entry)
}

/// A block of the heap with all the entries, as a request to run a command takes them, or null.
#[inline(never)]
pub fn packed() -> *mut u8 {
    let packed = read(|all| {
        let escaped = |byte| {
            [b'\\', byte]
                .into_iter()
                .skip((byte != b'\\' && byte != b'\n').into())
        };
        let bytes = all
            .entries()
            .flat_map(move |entry| entry.flat_map(escaped).chain([b'\n']));
        let block = NonNull::new(malloc(bytes.clone().count() + 1).cast::<u8>())?;
        // SAFETY: the block has room for the bytes and a NUL.
        (bytes.chain([0]).enumerate()).for_each(|(at, byte)| unsafe { block.add(at).write(byte) });
        Some(block)
    });
    packed.map_or(null_mut(), NonNull::as_ptr)
}

/// What becomes of a variable.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    Remove,
    /// The program's own string becomes its entry.
    Put(Entry),
    Set {
        value: &'a [u8],
        replaces: bool,
    },
}

/// The error is an `errno`.
#[inline(never)]
pub fn change(name: &[u8], change: Change) -> Result<(), i32> {
    link_time::changing_environment::mark();
    // SAFETY: the lock is held.
    read(|all| unsafe { all.change(name, change) }.err()).map_or(Ok(()), Err)
}

pub fn clear() {
    static mut EMPTY: Option<Entry> = None;

    link_time::changing_environment::mark();
    HAS_OWN_ZONE.store(1);
    // SAFETY: the lock is held.
    read(|_| unsafe { environ = &raw mut EMPTY });
}

impl Environment {
    /// Whether the program has an environment at all.
    #[inline]
    pub fn exists(&self) -> bool {
        // SAFETY: no other thread changes it meanwhile.
        !unsafe { environ }.is_null()
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = Entry> + Clone {
        // SAFETY: no other thread changes the list meanwhile, and it ends with a null entry.
        unsafe {
            let list = environ;
            (0..).map_while(move |index| list.as_ref().and_then(|_| list.add(index).read()))
        }
    }

    /// # Safety
    /// The lock is held.
    #[inline(always)]
    unsafe fn change(&self, name: &[u8], change: Change) -> Result<(), i32> {
        let is_named = |entry| value_in(entry, name.iter().copied()).is_some();
        let (len, found) = (self.entries().count(), self.entries().position(is_named));
        if let b"TZ" = name {
            HAS_OWN_ZONE.store(1);
        }
        // SAFETY: the caller's promise, and each index is within the list or its new room.
        unsafe {
            let own = &mut *self.0.get();
            let entry = match (change, found) {
                (Change::Remove, None)
                | (
                    Change::Set {
                        replaces: false, ..
                    },
                    Some(_),
                ) => {
                    return Ok(());
                }
                (Change::Remove, Some(_)) => {
                    let rest = self.entries().filter(|&entry| !is_named(entry));
                    fill(environ, rest);
                    return Ok(());
                }
                (Change::Put(entry), _) => entry,
                (Change::Set { value, .. }, _) => own.entry(name, value).ok_or(ENOMEM)?,
            };
            if found.is_none() {
                if environ != own.list || len + 2 > own.capacity {
                    let list = kept::allocate(2 * len + 2).ok_or(ENOMEM)?;
                    fill(list, self.entries());
                    (environ, own.list, own.capacity) = (list, list, 2 * len + 2);
                }
                environ.add(len + 1).write(None);
            }
            environ.add(found.unwrap_or(len)).write(Some(entry));
        }
        Ok(())
    }
}

/// # Safety
/// `list` has room for the entries and a null one.
unsafe fn fill(list: *mut Option<Entry>, entries: impl Iterator<Item = Entry>) {
    for (index, entry) in entries.map(Some).chain([None]).enumerate() {
        // SAFETY: the caller's promise.
        unsafe { list.add(index).write(entry) };
    }
}

impl Own {
    fn entry(&mut self, name: &[u8], value: &[u8]) -> Option<Entry> {
        let is_same = |&entry: &Entry| {
            value_in(entry, name.iter().copied()).is_some_and(|own| own.eq(value.iter().copied()))
        };
        if let Some(known) = self.recent.iter().flatten().copied().find(is_same) {
            return Some(known);
        }
        let block = kept::allocate::<u8>(name.len() + value.len() + 2)?;
        // SAFETY: the block has room for both parts, the `=` and the NUL.
        let entry = unsafe {
            let end = put(block, name);
            end.write(b'=');
            put(end.add(1), value);
            Str::new(block)
        };
        self.recent[self.made % self.recent.len()] = Some(entry);
        self.made += 1;
        Some(entry)
    }
}
