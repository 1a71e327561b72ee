//! Finds, in PTX, the waiting loops that hold a warp operation.
//!
//! Lanes of different groups can wake together in a loop that sleeps. So the innermost loop around
//! each sleep only polls, and its lanes meet after it.

use std::collections::{HashMap, HashSet};

use super::listing::Listing;

type Set = HashSet<usize>;

/// How many loops sleep, and the function of each that also has a warp operation.
pub fn collectives_in_sleeping_loops(ptx: &Listing) -> (usize, Vec<String>) {
    let mut sleeps: Vec<_> = (0..ptx.code.len())
        .filter(|&at| ptx.is(at, &["nanosleep"]))
        .collect();
    let (mut seen, mut count, mut found) = (Set::new(), 0, Vec::new());
    while let Some(sleep) = sleeps.pop() {
        let function = &ptx.code[sleep].function;
        if !seen.insert(sleep) {
            continue;
        }
        let Some(body) = innermost_loop(ptx, sleep) else {
            // The loop is in a caller.
            let is_here = |start: usize| ptx.code[start].function == *function;
            sleeps.extend((0..ptx.code.len()).filter(|&at| ptx.callee(at).is_some_and(is_here)));
            continue;
        };
        count += 1;
        let mut run = body.clone();
        for callee in body.iter().filter_map(|&at| ptx.callee(at)) {
            run.extend(reach([callee], |at| {
                ptx.successors(at).chain(ptx.callee(at)).collect()
            }));
        }
        let is_collective = |&at: &usize| {
            ptx.is(at, &["vote", "shfl", "match", "redux", "activemask"])
                || ptx.code[at].opcode == "bar.warp.sync"
        };
        found.extend(run.iter().any(is_collective).then(|| function.clone()));
    }
    (count, found)
}

fn reach(from: impl IntoIterator<Item = usize>, next: impl Fn(usize) -> Vec<usize>) -> Set {
    let (mut pending, mut seen) = (Vec::from_iter(from), Set::new());
    while let Some(at) = pending.pop() {
        if seen.insert(at) {
            pending.extend(next(at));
        }
    }
    seen
}

/// Takes the headers out of each cycle around `at` in turn, until there is none.
fn innermost_loop(ptx: &Listing, at: usize) -> Option<Set> {
    let is_beside = |other: &usize| ptx.code[*other].function == ptx.code[at].function;
    let mut allowed: Set = (0..ptx.code.len()).filter(is_beside).collect();
    let mut predecessors = HashMap::<_, Vec<_>>::new();
    for &from in &allowed {
        (ptx.successors(from)).for_each(|to| predecessors.entry(to).or_default().push(from));
    }
    let before = |at| predecessors.get(&at).cloned().unwrap_or_default();
    let mut innermost = None;
    while allowed.contains(&at) {
        let within = |all: Vec<usize>| {
            all.into_iter()
                .filter(|it| allowed.contains(it))
                .collect::<Vec<_>>()
        };
        let forward = |at| within(ptx.successors(at).collect());
        let cycle = &reach(forward(at), forward) & &reach([at], |at| within(before(at)));
        if cycle.is_empty() {
            break;
        }
        let is_header = |&at: &usize| before(at).iter().any(|it| !cycle.contains(it));
        let inner: Set = cycle.iter().copied().filter(|it| !is_header(it)).collect();
        let has_header = inner.len() < cycle.len();
        (allowed, innermost) = (inner, Some(cycle));
        if !has_header {
            break;
        }
    }
    innermost
}
