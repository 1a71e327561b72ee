//! A function's blocks, numbered so that only the edges which close a loop go backwards.

use std::collections::{HashMap, HashSet};

use gpuc_llvm::{Block, Value, reachable};

pub struct Graph<'c> {
    /// Those that the entry reaches, in reverse postorder.
    pub blocks: Vec<Block<'c>>,
    pub successors: Vec<Vec<usize>>,
}

pub struct Loop {
    pub header: usize,
    pub body: HashSet<usize>,
}

impl<'c> Graph<'c> {
    pub fn of(function: Value<'c>) -> Self {
        let entry = Block::entry_of(function);
        let (mut blocks, mut seen) = (Vec::new(), HashSet::from([entry]));
        let mut path = vec![(entry, entry.successors())];
        while let Some((block, left)) = path.last_mut() {
            match left.pop() {
                Some(next) if seen.insert(next) => path.push((next, next.successors())),
                Some(_) => {}
                None => {
                    blocks.push(*block);
                    path.pop();
                }
            }
        }
        blocks.reverse();
        let numbers: HashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let numbered =
            |block: &Block<'c>| Vec::from_iter(block.successors().iter().map(|it| numbers[it]));
        let successors = blocks.iter().map(numbered).collect();
        Self { blocks, successors }
    }

    pub fn predecessors(&self) -> Vec<Vec<usize>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (from, successors) in self.successors.iter().enumerate() {
            successors
                .iter()
                .for_each(|&to| predecessors[to].push(from));
        }
        predecessors
    }

    /// Each comes before those within it.
    pub fn loops(&self) -> Vec<Loop> {
        let predecessors = self.predecessors();
        let with_header = |header: usize| {
            let within = |block: usize| {
                Vec::from_iter(
                    predecessors[block]
                        .iter()
                        .copied()
                        .filter(|&it| it >= header),
                )
            };
            let body = || reachable(header, within).into_iter().collect();
            (!within(header).is_empty()).then(|| Loop {
                header,
                body: body(),
            })
        };
        (0..self.blocks.len()).filter_map(with_header).collect()
    }
}
