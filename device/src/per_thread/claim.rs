//! Records that are held from a thread's start to its end, where `gpuc-cc` has added those calls.

use gpuc_proto::thread_state::Report;

use super::pool::{self, PROBES, Record, Search};
use crate::arch::{self, Rmw};

#[inline]
pub fn take(search: Search) {
    let wins = |&probe: &u32| {
        arch::keep_loop_rolled();
        let owner = search.probe(probe).owner();
        owner.load() == 0 && owner.compare_swap(0, search.key) == 0
    };
    let Some(probe) = (0..PROBES).find(wins) else {
        pool::fail(Report::AllClaimed)
    };
    let (record, reach) = (search.probe(probe), search.probe(0).reach());
    if probe > reach.load() {
        reach.fetch(Rmw::Max, probe);
    }
    // Acquires the entries from the fence in `release`. Of two threads with one key, it also makes
    // at least one see the other.
    arch::fence_sequential();
    record.cleared().store(0);
    if owned(search).any(|other| other != record) {
        pool::fail(Report::SameKey);
    }
}

#[inline]
pub fn find(search: Search) -> Option<Record> {
    owned(search).next()
}

#[inline]
pub fn release(search: Search) {
    if let Some(record) = find(search) {
        // Releases the entries to the fence in `take`.
        arch::fence_device();
        record.owner().store(0);
    }
}

/// The records that have this thread's key.
#[inline]
fn owned(search: Search) -> impl Iterator<Item = Record> {
    let tried = (0..search.probe(0).reach().load() + 1).map(move |probe| search.probe(probe));
    tried.filter(move |record| {
        arch::keep_loop_rolled();
        record.owner().load() == search.key
    })
}
