//! `<search.h>`. Each thread has its own table for `hsearch`.

use core::ffi::c_void;
use core::ptr::{self, null_mut};

use super::memory::memcpy;
use super::sort::Compare;
use crate::errno::{self, EINVAL};
use crate::search::table::{Entry, Table};
use crate::search::tree::{self, Link, Node, Tree, Visit};
use crate::thread_state::thread_variable;

const ENTER: i32 = 1;

thread_variable!(own_table: Table = Table::NONE);

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn hcreate_r(wanted: usize, table: Option<&mut Table>) -> i32 {
    let table = errno::report(table.ok_or(EINVAL)).filter(|table| !table.exists());
    let create =
        |table: &mut Table| errno::report(Table::with_room_for(wanted).map(|it| *table = it));
    table.and_then(create).is_some().into()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn hdestroy_r(table: Option<&mut Table>) {
    errno::report(table.ok_or(EINVAL).map(Table::destroy));
}

/// `hsearch`, and with a table `hsearch_r`. `<search.h>` defines those, because rustc and clang
/// differ in how they pass a struct.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn __gpuc_hsearch(
    wanted: &Entry,
    action: i32,
    table: *mut Table,
) -> *mut Entry {
    let table = if table.is_null() { own_table() } else { table };
    // SAFETY: the table is the caller's, or this thread's own.
    errno::report(unsafe { &mut *table }.find(*wanted, action == ENTER)).unwrap_or(null_mut())
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn hcreate(wanted: usize) -> i32 {
    // SAFETY: the table is this thread's own.
    hcreate_r(wanted, unsafe { own_table().as_mut() })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn hdestroy() {
    // SAFETY: the table is this thread's own.
    hdestroy_r(unsafe { own_table().as_mut() });
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn tsearch(
    key: *const c_void,
    tree: Option<&Tree>,
    compare: Compare,
) -> Link {
    // SAFETY: POSIX's contract.
    let found = tree?.find(|own| unsafe { compare(key, own) }.cmp(&0));
    found.map_or_else(|gap| tree?.insert(key, gap), Some)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn tfind(key: *const c_void, tree: Option<&Tree>, compare: Compare) -> Link {
    // SAFETY: POSIX's contract.
    tree?.find(|own| unsafe { compare(key, own) }.cmp(&0)).ok()
}

/// For the root, which has no parent, it returns the tree.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn tdelete(
    key: *const c_void,
    tree: Option<&Tree>,
    compare: Compare,
) -> *const c_void {
    // SAFETY: POSIX's contract.
    let Some((tree, node)) = tree.zip(unsafe { tfind(key, tree, compare) }) else {
        return ptr::null();
    };
    let parent = tree.remove(node).map(|it| ptr::from_ref(it).cast());
    parent.unwrap_or(ptr::from_ref(tree).cast())
}

type Action<T> = Option<unsafe extern "C" fn(&Node, Visit, T)>;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn twalk(root: Link, action: Action<i32>) {
    if let Some((root, action)) = root.zip(action) {
        // SAFETY: POSIX's contract.
        tree::walk(root, |node, visit, depth| unsafe {
            action(node, visit, depth)
        });
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn twalk_r(root: Link, action: Action<*mut c_void>, context: *mut c_void) {
    if let Some((root, action)) = root.zip(action) {
        // SAFETY: as for `twalk`.
        tree::walk(root, |node, visit, _| unsafe {
            action(node, visit, context)
        });
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn tdestroy(root: Link, free_key: unsafe extern "C" fn(*const c_void)) {
    let Some(root) = root else { return };
    tree::walk(root, |node, visit, _| {
        if matches!(visit, Visit::After | Visit::Leaf) {
            // SAFETY: the caller gives up the tree, and this is the node's last visit.
            unsafe {
                free_key(node.key.get());
                node.free();
            }
        }
    });
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn lfind(
    key: *const c_void,
    base: *const c_void,
    len: &usize,
    size: usize,
    compare: Compare,
) -> *mut c_void {
    let mut elements = (0..*len).map(|index| base.wrapping_byte_add(index * size));
    // SAFETY: POSIX's contract.
    let found = elements.find(|&element| unsafe { compare(key, element) } == 0);
    found.map_or(null_mut(), <*const _>::cast_mut)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn lsearch(
    key: *const c_void,
    base: *mut c_void,
    len: &mut usize,
    size: usize,
    compare: Compare,
) -> *mut c_void {
    // SAFETY: POSIX's contract, by which the array has room for one more element.
    unsafe {
        let found = lfind(key, base, len, size, compare);
        if !found.is_null() {
            return found;
        }
        let end = base.byte_add(*len * size);
        *len += 1;
        memcpy(end.cast(), key.cast(), size).cast()
    }
}

/// How each element of a queue starts.
#[repr(C)]
pub struct Element {
    pub next: *mut Element,
    pub previous: *mut Element,
}

/// # Safety
/// Each is null or an element.
unsafe fn join(first: *mut Element, second: *mut Element) {
    // SAFETY: the caller's promise.
    unsafe {
        if !first.is_null() {
            (*first).next = second;
        }
        if !second.is_null() {
            (*second).previous = first;
        }
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn insque(element: *mut Element, after: *mut Element) {
    // SAFETY: POSIX's contract.
    unsafe {
        let next = if after.is_null() {
            after
        } else {
            (*after).next
        };
        join(after, element);
        join(element, next);
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn remque(element: *mut Element) {
    // SAFETY: POSIX's contract.
    unsafe { join((*element).previous, (*element).next) }
}
