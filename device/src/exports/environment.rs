//! `getenv`, and the functions that change the environment.

use core::ptr::null_mut;

use super::status::status;
use crate::environment::{self, Change};
use crate::errno::{self, EINVAL};
use crate::string::Str;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn getenv(name: Str) -> *mut u8 {
    let value = (name.first() != 0).then(|| environment::get(name));
    value.flatten().map_or(null_mut(), Str::pointer)
}

fn change(name: Option<Str>, change: Change) -> i32 {
    let name = name.filter(|name| name.first() != 0 && !name.has(b'='));
    let changed = (name.ok_or(EINVAL)).and_then(|name| environment::change(name.units(), change));
    status(errno::report(changed))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn setenv(name: Option<Str>, value: Str, replaces: i32) -> i32 {
    let (value, replaces) = (value.units(), replaces != 0);
    change(name, Change::Set { value, replaces })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn unsetenv(name: Option<Str>) -> i32 {
    change(name, Change::Remove)
}

/// As in glibc, a name alone removes the variable.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn putenv(entry: Str<'static>) -> i32 {
    if !entry.has(b'=') {
        unsetenv(Some(entry));
        return 0;
    }
    let name = entry.bounded(entry.span(c"=".into(), false)).units();
    // Other threads cannot reach a string on this one's stack, so it is copied.
    let is_shared = crate::arch::thread_count() == 1 || !crate::arch::is_private(entry.pointer());
    let change = match entry.units().get(name.len() + 1..) {
        Some(value) if !is_shared => Change::Set {
            value,
            replaces: true,
        },
        _ => Change::Put(entry),
    };
    status(errno::report(environment::change(name, change)))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn clearenv() -> i32 {
    environment::clear();
    0
}
