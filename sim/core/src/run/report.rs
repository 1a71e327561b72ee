//! Says where threads stand. Each line of the text starts with a newline.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::block::Block;
use super::context::Context;
use super::frames::frames;
use super::groups::State;
use crate::config::MAX_STACK;
use crate::error::{Fault, Related, StopKind, Stopped, ThreadId};
use crate::grid::{Grid, coordinates};
use crate::mask::lanes_of;
use crate::module::Module;
use crate::op::Action;

const MAX_PLACES: usize = 12;
const MAX_RANGES: usize = 4;

fn thread_id(grid: &Grid, block: u64, warp: usize, lane: usize) -> ThreadId {
    ThreadId {
        block: coordinates(block, grid.blocks),
        thread: coordinates(grid.thread_index(warp, lane), grid.threads),
    }
}

/// The report of one thread's fault.
pub fn fault(context: &Context, block: &Block, mut fault: Fault) -> Stopped {
    let (module, grid, warp) = (context.module, &context.grid, &block.warps[fault.warp]);
    let thread = thread_id(grid, block.index, fault.warp, fault.lane);
    let group = warp.groups.with_lane(fault.lane);
    let stack = group.iter().flat_map(|&it| warp.call_stack(it, fault.lane));
    let stack = Vec::from_iter(stack);
    if let Some(needed) = fault.needed_stack {
        fault.message += overflow_advice(module, &stack, needed);
    }
    let mut text = format!("\n  in {thread}{}", frames(module, &stack));
    if let Some(earlier) = fault.earlier {
        let other = thread_id(grid, earlier.block, earlier.warp, earlier.lane);
        text += &format!("\n  the earlier {} was in {other}", earlier.name);
        if let Some(address) = (module.code.iter()).position(|op| op.origin.line == earlier.line) {
            text += &frames(module, &[address as u32]);
            let between = address as u32..group.map_or(0, |group| group.pc);
            if other.block == thread.block
                && let Some(barrier) = barrier_among(module, between)
            {
                text += "\n  one of the two threads may have skipped the barrier";
                text += &frames(module, &[barrier]);
            }
        }
    }
    text += &related(module, &fault.related);
    if fault.kind == StopKind::Deadlock {
        text += &places(context, std::slice::from_ref(block));
    }
    Stopped {
        thread: Some(thread),
        ..Stopped::new(fault.kind, fault.message, text)
    }
}

/// The earlier events that explain a fault. Those of another module get no frames.
pub fn related(module: &Module, events: &[Related]) -> String {
    let describe = |Related {
                        label,
                        thread,
                        site,
                    }: &Related| {
        let thread = thread.map(|thread| format!(" in {thread}"));
        let frames = (site.module == module.id).then(|| frames(module, &site.stack));
        format!(
            "\n  {label}{}{}",
            thread.unwrap_or_default(),
            frames.unwrap_or_default()
        )
    };
    events.iter().map(describe).collect()
}

/// A barrier between two accesses that a thread can go round. One that does races before the block
/// can find that it is missing.
fn barrier_among(module: &Module, addresses: Range<u32>) -> Option<u32> {
    let entry = |address| module.function_at(address).entry;
    if addresses.is_empty() || entry(addresses.start) != entry(addresses.end) {
        return None;
    }
    let (mut reached, mut barrier) = (HashSet::from([addresses.start]), None);
    for address in addresses.clone() {
        if !reached.contains(&address) {
            continue;
        }
        let op = &module.code[address as usize];
        let is_barrier = matches!(op.action, Action::Barrier(_));
        barrier = barrier.or(is_barrier.then_some(address));
        match &op.action {
            Action::Jump(target) => reached.extend([target]),
            Action::JumpTable(targets) => reached.extend(targets.iter()),
            _ => {}
        }
        if op.guard.is_some() || !(is_barrier || op.ends_block()) {
            reached.insert(address + 1);
        }
    }
    barrier.filter(|_| reached.contains(&addresses.end))
}

fn overflow_advice(module: &Module, stack: &[u32], needed: u64) -> &'static str {
    let mut functions = stack.iter().map(|&at| module.function_at(at).entry);
    let mut seen = HashSet::new();
    match (needed <= MAX_STACK, functions.any(|it| !seen.insert(it))) {
        (true, true) => "; raise the stack size, or look for endless recursion",
        (true, false) => "; raise the stack size",
        (false, true) => "; look for endless recursion",
        (false, false) => "; no GPU has so much, so move large variables to the heap",
    }
}

/// For a launch that no single thread stopped.
pub fn all_threads(context: &Context, blocks: &[Block], started: u64) -> String {
    let (places, resident) = (places(context, blocks), blocks.len());
    match context.grid.block_count() - started {
        0 => places,
        waiting => {
            let waiting = count(waiting as usize, "block");
            format!("{places}\n  {waiting} not started, as the chip holds {resident} at a time")
        }
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

struct Place {
    doing: &'static str,
    stack: Vec<u32>,
    /// The index of each one's block in the grid, and its own in the block.
    threads: Vec<(u64, u64)>,
}

/// The live threads, with those that stand in the same place merged.
fn find_places(context: &Context, blocks: &[Block]) -> Vec<Place> {
    let mut places = HashMap::new();
    for block in blocks {
        for (index, warp) in block.warps.iter().enumerate() {
            for &group in &warp.groups.0 {
                let (doing, address) = match group.state {
                    State::AtBarrier => ("waiting at a block barrier", group.pc),
                    State::AtCollective => ("waiting at a warp operation", group.pc),
                    // Threads that go round one loop are in one place, wherever their turn ended.
                    _ => (
                        "running",
                        context.module.code[group.pc as usize].origin.region,
                    ),
                };
                let exec = context
                    .module
                    .waves
                    .as_ref()
                    .map(|it| warp.cell(0, it.exec, 0));
                // A wave has no registers until its first turn.
                let running = exec.and_then(|cell| warp.registers.get(cell));
                for lane in lanes_of(group.mask) {
                    let doing = match running {
                        Some(lanes) if lanes >> lane & 1 == 0 => {
                            "masked off until the rest of the wave moves on"
                        }
                        _ => doing,
                    };
                    let stack: Vec<u32> = warp.call_stack(group, lane).collect();
                    let key = (doing, address, stack[1..].to_vec());
                    let place = places.entry(key).or_insert(Place {
                        doing,
                        stack,
                        threads: Vec::new(),
                    });
                    (place.threads).push((block.index, context.grid.thread_index(index, lane)));
                }
            }
        }
    }
    places.into_values().collect()
}

fn places(context: &Context, blocks: &[Block]) -> String {
    let mut places = find_places(context, blocks);
    // The few threads that differ from the rest are usually the cause, so they come first.
    places.sort_by_cached_key(|it| (it.threads.len(), it.threads.iter().min().copied()));
    let describe = |place: &Place| {
        let (blocks, threads) = place.threads.iter().copied().unzip();
        format!(
            "\n  {} {}: {}; {}{}",
            count(place.threads.len(), "thread"),
            place.doing,
            describe_set("block", blocks, context.grid.blocks),
            describe_set("thread", threads, context.grid.threads),
            frames(context.module, &place.stack)
        )
    };
    let mut text: String = places.iter().take(MAX_PLACES).map(describe).collect();
    if let Some(rest @ [_, ..]) = places.get(MAX_PLACES..) {
        let threads = count(rest.iter().map(|it| it.threads.len()).sum(), "more thread");
        text += &format!("\n  {threads} in {}", count(rest.len(), "other place"));
    }
    text
}

fn describe_set(noun: &str, mut indices: Vec<u64>, extents: [u32; 3]) -> String {
    indices.sort_unstable();
    indices.dedup();
    let name = |index| match (extents, coordinates(index, extents)) {
        ([_, 1, 1], _) => index.to_string(),
        (_, [x, y, z]) => format!("({x},{y},{z})"),
    };
    let range = |run: &[u64]| match *run {
        [first, .., last] => format!("{}-{}", name(first), name(last)),
        _ => name(run[0]),
    };
    let mut runs = indices.chunk_by(|a, b| a + 1 == *b);
    let mut ranges: Vec<String> = runs.by_ref().take(MAX_RANGES).map(range).collect();
    ranges.extend(runs.next().map(|_| "...".to_owned()));
    let plural = if indices.len() == 1 { "" } else { "s" };
    format!("{noun}{plural} {}", ranges.join(", "))
}
