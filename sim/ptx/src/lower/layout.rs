//! Orders a function's blocks so that running the lowest address first makes lanes rejoin.
//!
//! Every edge leads to a higher address, except the one that closes a loop, which leaves from the
//! loop's last op. So lanes that skip ahead wait for the rest, at a branch's post-dominator or
//! sooner, and a warp finishes one round of a loop before it starts the next.

use std::ops::Range;

use gpuc_sim::front_end::{Action, Op};

use crate::graph::{Graph, reverse_postorder};

/// Loops nested more deeply keep their plain order, which bounds time and recursion.
const MAX_DEPTH: u32 = 48;

struct Block {
    /// Their jumps name blocks.
    ops: Vec<Op>,
    /// Where lanes go that pass the last op.
    next: Option<usize>,
}

#[derive(Default)]
pub struct Layout {
    pub ops: Vec<Op>,
    /// For each op, the ops of the outermost loop around it, or else of its block.
    pub regions: Vec<Range<u32>>,
    /// For each op, the address at which its block starts.
    pub block_starts: Vec<u32>,
}

/// Lays out `ops`, the last of which must end a block, for the address `entry`. `labels` gives the
/// op that each label stands before.
pub fn lay_out(ops: Vec<Op>, labels: &[usize], entry: u32) -> Layout {
    let mut blocks = split_into_blocks(ops, labels);
    let successors: Vec<Vec<usize>> = blocks.iter_mut().map(successors).collect();
    let mut orderer = Orderer {
        graph: Graph::new(&successors),
        blocks,
        order: Vec::new(),
    };
    let mut region_ends = Vec::new();
    for component in orderer.graph.split(&reverse_postorder(&successors, 0)) {
        orderer.place(&component, 0);
        region_ends.push(orderer.order.len());
    }
    let (mut blocks, order, mut layout) = (orderer.blocks, orderer.order, Layout::default());
    let mut addresses = vec![0; blocks.len()];
    for (position, &index) in order.iter().enumerate() {
        let block = &mut blocks[index];
        if let Some(next) = block.next.filter(|it| order.get(position + 1) != Some(it)) {
            block.ops.push(jump_from(block, next));
        }
        addresses[index] = layout.ops.len() as u32;
        layout.ops.append(&mut block.ops);
        (layout.block_starts).resize(layout.ops.len(), addresses[index]);
        if region_ends.binary_search(&(position + 1)).is_ok() {
            let region = layout.regions.len() as u32..layout.ops.len() as u32;
            layout.regions.resize(layout.ops.len(), region);
        }
    }
    for target in layout.ops.iter_mut().flat_map(Op::targets_mut) {
        *target = entry + addresses[*target as usize];
    }
    for (op, region) in layout.ops.iter_mut().zip(&layout.regions) {
        op.origin.region = entry + region.start;
    }
    layout
}

fn jump_from(block: &Block, target: usize) -> Op {
    let origin = block.ops.last().map(|op| op.origin).unwrap_or_default();
    Op::new(Action::Jump(target as u32), &[], &[], origin)
}

fn split_into_blocks(mut ops: Vec<Op>, labels: &[usize]) -> Vec<Block> {
    let mut starts = vec![0];
    for (index, op) in ops.iter_mut().enumerate() {
        starts.extend(op.targets_mut().iter().map(|&label| labels[label as usize]));
        starts.extend(op.ends_block().then_some(index + 1));
    }
    starts.sort_unstable();
    starts.dedup();
    for target in ops.iter_mut().flat_map(Op::targets_mut) {
        *target = starts.partition_point(|&start| start < labels[*target as usize]) as u32;
    }
    let mut ops = ops.into_iter();
    let block = |(index, bounds): (usize, &[usize])| {
        let ops: Vec<Op> = ops.by_ref().take(bounds[1] - bounds[0]).collect();
        let falls_through = (ops.last()).is_some_and(|it| !it.ends_block() || it.guard.is_some());
        Block {
            ops,
            next: falls_through.then_some(index + 1),
        }
    };
    starts.windows(2).enumerate().map(block).collect()
}

fn successors(block: &mut Block) -> Vec<usize> {
    let targets = block.ops.last_mut().into_iter().flat_map(Op::targets_mut);
    targets.map(|it| *it as usize).chain(block.next).collect()
}

struct Orderer {
    graph: Graph,
    blocks: Vec<Block>,
    order: Vec<usize>,
}

impl Orderer {
    /// Places a loop, or a block that is in none.
    fn place(&mut self, component: &[usize], depth: u32) {
        let (header, body) = (component[0], &component[1..]);
        if body.is_empty() || depth == MAX_DEPTH {
            self.order.extend(component);
            return;
        }
        self.order.push(header);
        for inner in self.graph.split(body) {
            self.place(&inner, depth + 1);
        }
        let mut back_edges = self.graph.predecessors[header].clone();
        back_edges.retain(|source| component.contains(source));
        if back_edges.iter().any(|it| Some(it) != self.order.last()) {
            self.add_latch(header, &back_edges);
        }
    }

    /// Sends a loop's back edges, given by their sources, through one new block at its end.
    fn add_latch(&mut self, header: usize, back_edges: &[usize]) {
        let latch = self.blocks.len();
        self.blocks.push(Block {
            ops: vec![jump_from(&self.blocks[back_edges[0]], header)],
            next: None,
        });
        self.order.push(latch);
        for &source in back_edges {
            let block = &mut self.blocks[source];
            if block.next == Some(header) {
                block.next = Some(latch);
            }
            let targets = block.ops.last_mut().into_iter().flat_map(Op::targets_mut);
            targets
                .filter(|target| **target == header as u32)
                .for_each(|target| *target = latch as u32);
        }
    }
}
