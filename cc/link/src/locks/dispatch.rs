//! Cuts a function at its stops, and runs the pieces from one loop:
//!
//! ```text
//! loop {
//!     switch (chosen) { case 0: first piece; position = 3; stop = Lock; break; case 1: ... }
//!     chosen = take_turn(&turns, position, stop);
//! }
//! ```
//!
//! Lanes that have parted at a stop no longer join by themselves. So they also stop wherever they
//! would have joined: where paths from different stops merge, and at the ends of a loop that has a
//! stop. Positions are in an order in which letting the earliest lanes go on restores those joins.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use gpuc_llvm::{Block, Builder, Opcode, Value};
use gpuc_proto::turns::{NO_TURN, STATE_BYTES, Stop};

use super::graph::{Graph, Loop};
use super::stops::Reason;
use crate::program::Program;

/// The headers of the loops around a stop, and then its block. The stop before another round of a
/// loop has `usize::MAX` in place of a block, and so comes after the rest of that loop.
type Position = Vec<usize>;

pub fn rewrite<'c>(
    program: &Program<'_, 'c>,
    function: Value<'c>,
    mut stops: HashMap<Value<'c>, Reason<'c>>,
    take_turn: Value<'c>,
) -> Result<()> {
    let (context, entry) = (program.module.context(), Block::entry_of(function));
    let word = context.integer(32);
    let number = |stop: Stop| word.constant(stop as u64);
    program.machine.demote_to_memory(function)?;
    // All lanes enter the loop together.
    if entry.instructions().all(|it| !stops.contains_key(&it)) {
        stops.insert(entry.terminator(), Reason::Always(Stop::Join));
    }
    let builder = Builder::at_entry(function);
    let state_type = context.integer(64).array(STATE_BYTES as u64 / 8);
    let [state, chosen, position, stop] =
        [state_type, word, word, word].map(|it| builder.allocate(it));

    let mut cut = Vec::new();
    for instruction in function.instructions() {
        let Some(reason) = stops.get(&instruction) else {
            continue;
        };
        let builder = Builder::before(instruction);
        let choose = |otherwise, &(callee, stop): &(Value<'c>, Stop)| {
            let is_called = builder.is_equal(instruction.callee(), callee);
            builder.select(is_called, [number(stop), otherwise])
        };
        let why = match reason {
            Reason::Always(stop) => number(*stop),
            Reason::ByCallee(stops) => stops.iter().fold(number(Stop::Join), choose),
        };
        builder.store(why, stop, 4);
        cut.push(Builder::split_at(instruction));
    }
    program.machine.demote_to_memory(function)?;

    let graph = Graph::of(function);
    let is_cut = Vec::from_iter(graph.blocks.iter().map(|it| cut.contains(it)));
    let edges = stopping_edges(&graph, &is_cut);
    let [header, latch] = [function; 2].map(Block::append_to);
    let mut pieces = Vec::new();
    for (index, (to, edges)) in (0..).zip(edges.into_values()) {
        let stopping = Block::append_to(function);
        let builder = Builder::at_end(stopping);
        builder.store(word.constant(index), position, 4);
        if !is_cut[to] {
            builder.store(number(Stop::Join), stop, 4);
        }
        if edges[0].0 == 0 {
            builder.store(state_type.zero(), state, 8);
            builder.store(word.constant(NO_TURN.into()), chosen, 4);
        }
        builder.jump(if edges[0].0 == 0 { header } else { latch });
        for (from, side) in edges {
            graph.blocks[from].set_successor(side, stopping);
        }
        pieces.push(graph.blocks[to]);
    }
    // On AMD, a lane that leaves a loop waits for the others to. One that fails must do so at once,
    // since it may hold a lock.
    for &block in &graph.blocks {
        if block.terminator().has_opcode(Opcode::Unreachable) {
            block.terminator().erase_instruction();
            Builder::at_end(block).jump(latch);
        }
    }

    let builder = Builder::at_end(header);
    builder.switch(builder.load(word, chosen, 4), &pieces, latch);
    let builder = Builder::at_end(latch);
    let state = builder.cast(Opcode::AddrSpaceCast, state, context.pointer());
    let [position, stop] = [position, stop].map(|it| builder.load(word, it, 4));
    builder.store(builder.call(take_turn, &[state, position, stop]), chosen, 4);
    builder.jump(header);
    program.machine.run_on(function, "mem2reg")
}

/// A block, and the index of one of its successors.
type Edge = (usize, usize);

/// For each stop: the block that follows it, and the edges that lead there.
fn stopping_edges(graph: &Graph, is_cut: &[bool]) -> BTreeMap<Position, (usize, Vec<Edge>)> {
    let mut loops = graph.loops();
    loops.retain(|it| it.body.iter().any(|&block| is_cut[block]));
    let around = |block: usize| loops.iter().filter(move |it| it.body.contains(&block));

    // The latest stop on the way to each block.
    let mut origins: Vec<usize> = Vec::new();
    for (block, predecessors) in graph.predecessors().into_iter().enumerate() {
        let earlier = Vec::from_iter(predecessors.into_iter().filter(|&it| it < block));
        let origin = earlier.first().map_or(block, |&first| origins[first]);
        let leaves_loop = |from| around(from).any(|it: &Loop| !it.body.contains(&block));
        let joins = earlier
            .iter()
            .any(|&it| origins[it] != origin || leaves_loop(it));
        origins.push(if is_cut[block] || joins {
            block
        } else {
            origin
        });
    }

    let mut stops: BTreeMap<_, (_, Vec<_>)> = BTreeMap::new();
    for (from, successors) in graph.successors.iter().enumerate() {
        for (side, &to) in successors.iter().enumerate() {
            let last = match () {
                _ if to > from && origins[to] == to => to,
                _ if to <= from && loops.iter().any(|it| it.header == to) => usize::MAX,
                _ => continue,
            };
            let position = around(to).map(|it| it.header).chain([last]).collect();
            let (_, edges) = stops.entry(position).or_insert((to, Vec::new()));
            edges.push((from, side));
        }
    }
    stops
}
