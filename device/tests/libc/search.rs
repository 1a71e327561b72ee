use std::cell::RefCell;
use std::ffi::{CString, c_void};
use std::ptr::{null_mut, without_provenance};

use fastrand::Rng;
use gpuc::exports::search::*;
use gpuc::search::table::Entry;
use gpuc::search::tree::{Link, Node, Tree, Visit};

use crate::support::{MILLION, glibc, offset, ours};

type Key = *const c_void;
type Compare = unsafe extern "C" fn(Key, Key) -> i32;

mod theirs {
    use super::*;

    unsafe extern "C" {
        pub safe fn hcreate(room: usize) -> i32;
        pub safe fn hdestroy();
        pub fn hsearch(entry: Entry, action: i32) -> *mut Entry;
        pub fn tsearch(key: Key, root: *mut Key, compare: Compare) -> *const Key;
        pub fn tfind(key: Key, root: *const Key, compare: Compare) -> *const Key;
        pub fn tdelete(key: Key, root: *mut Key, compare: Compare) -> Key;
        pub fn tdestroy(root: Key, free: unsafe extern "C" fn(Key));
        pub fn lsearch(
            key: Key,
            base: *mut c_void,
            len: &mut usize,
            size: usize,
            compare: Compare,
        ) -> Key;
        pub fn insque(element: *mut Element, after: *mut Element);
        pub fn remque(element: *mut Element);
    }
}

thread_local!(static SEEN: RefCell<Vec<(usize, i32)>> = const { RefCell::new(Vec::new()) });

/// Keys that differ only in their lowest bit are equal.
unsafe extern "C" fn by_address(left: Key, right: Key) -> i32 {
    (left.addr() / 2).cmp(&(right.addr() / 2)) as i32
}

unsafe extern "C" fn note_in_order(node: &Node, visit: Visit, depth: i32) {
    if matches!(visit, Visit::Between | Visit::Leaf) {
        SEEN.with_borrow_mut(|seen| seen.push((node.key.get().addr(), depth)));
    }
}

unsafe extern "C" fn note_freed(key: Key) {
    SEEN.with_borrow_mut(|seen| seen.push((key.addr(), 0)));
}

#[test]
fn a_tree_holds_what_glibcs_does_and_stays_balanced() {
    let mut rng = Rng::with_seed(1);
    for round in 0..200 {
        let (mut root, mut their_root): (Link, Key) = (None, std::ptr::null());
        let root = &raw mut root;
        let range = 4 << (round % 12);
        for step in 0..2000 {
            let key = without_provenance(if round % 5 == 0 {
                2 * step
            } else {
                rng.usize(..range)
            });
            unsafe {
                let tree = root.cast::<Tree>().as_ref();
                let (found, expected) = match rng.u8(..4) {
                    0 => (
                        tfind(key, tree, by_address),
                        theirs::tfind(key, &their_root, by_address),
                    ),
                    1 => {
                        let expected = theirs::tdelete(key, &mut their_root, by_address);
                        assert_eq!(tdelete(key, tree, by_address).is_null(), expected.is_null());
                        continue;
                    }
                    _ => (
                        tsearch(key, tree, by_address),
                        theirs::tsearch(key, &mut their_root, by_address),
                    ),
                };
                assert_eq!(found.map(|node| node.key.get()), expected.as_ref().copied());
            }
        }
        let [walked, mut freed, mut expected] = [0, 1, 2].map(|step| unsafe {
            match step {
                0 => twalk(*root, Some(note_in_order)),
                1 => tdestroy(*root, note_freed),
                _ => theirs::tdestroy(their_root, note_freed),
            }
            SEEN.take()
        });
        freed.sort();
        expected.sort();
        assert_eq!(freed, expected);
        assert!(
            walked
                .iter()
                .map(|it| it.0)
                .eq(expected.iter().map(|it| it.0))
        );
        let most = 1.45 * (walked.len() as f64 + 2.0).log2();
        assert!(walked.iter().all(|&(_, depth)| f64::from(depth) < most));
    }
}

#[test]
fn a_table_finds_and_fills_as_glibcs_does() {
    let mut rng = Rng::with_seed(2);
    let keys =
        Vec::from_iter((0..300).map(|number| CString::new(format!("k{number}")).unwrap())).leak();
    for _ in 0..500 {
        let room = rng.usize(..200);
        for _ in 0..2 {
            assert_eq!(hcreate(room), theirs::hcreate(room));
        }
        for step in 0..500 {
            let key = Some(keys[rng.usize(..keys.len())].as_c_str().into());
            let (entry, action) = (
                Entry {
                    key,
                    data: step as _,
                },
                rng.i32(0..2),
            );
            let data = |entry: *mut Entry| unsafe { entry.as_ref() }.map(|it| it.data);
            assert_eq!(
                ours(|| data(unsafe { __gpuc_hsearch(&entry, action, null_mut()) })),
                glibc(|| data(unsafe { theirs::hsearch(entry, action) }))
            );
        }
        hdestroy();
        theirs::hdestroy();
    }
}

#[test]
fn a_list_grows_as_glibcs_does() {
    unsafe extern "C" fn differ(left: Key, right: Key) -> i32 {
        unsafe { libc::memcmp(left, right, 2) }
    }
    let mut rng = Rng::with_seed(3);
    let ([mut list, mut expected], [mut len, mut their_len]) = ([[[0u8; 3]; 100]; 2], [0; 2]);
    for _ in 0..1000 {
        let key = [rng.u8(..10), rng.u8(..10), rng.u8(..)];
        let (key, base, their_base) = (
            key.as_ptr().cast(),
            list.as_mut_ptr(),
            expected.as_mut_ptr(),
        );
        let found = unsafe { lsearch(key, base.cast(), &mut len, 3, differ) };
        let theirs = unsafe { theirs::lsearch(key, their_base.cast(), &mut their_len, 3, differ) };
        assert_eq!(
            (offset(found, base), len, list),
            (offset(theirs, their_base), their_len, expected)
        );
    }
}

#[test]
fn a_queue_links_as_glibcs_does() {
    let mut rng = Rng::with_seed(4);
    let mut queues = [[[0usize; 2]; 8]; 2];
    let starts = queues
        .each_mut()
        .map(|it| it.as_mut_ptr().cast::<Element>());
    let mut is_in = [false; 8];
    for _ in 0..MILLION / 100 {
        let (index, after) = (rng.usize(..8), rng.usize(..8));
        let [found, expected] = [0, 1].map(|side| unsafe {
            let start = starts[side];
            let after = if is_in[after] {
                start.add(after)
            } else {
                null_mut()
            };
            match is_in[index] {
                true => [remque, theirs::remque][side](start.add(index)),
                false => [insque, theirs::insque][side](start.add(index), after),
            }
            let links =
                |at| [(*start.add(at)).next, (*start.add(at)).previous].map(|it| offset(it, start));
            Vec::from_iter((0..8).map(links))
        });
        assert_eq!(found, expected);
        is_in[index] ^= true;
    }
}
