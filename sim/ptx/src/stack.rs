//! How much stack each kernel's call graph needs.

use std::collections::HashMap;

use gpuc_sim::StackNeed;
use gpuc_sim::front_end::{CALL_OVERHEAD, Space};
use rustc_hash::FxHashMap;

use crate::graph::components;
use crate::syntax::{Function, Initial, Operand, Statement, Unit, Variable, visit};

/// The functions that the module defines, by name or alias. Two more nodes follow them: one stands
/// for any indirect call, and the last calls every kernel.
struct CallGraph<'a> {
    nodes: FxHashMap<&'a str, usize>,
    indirect: usize,
    callees: Vec<Vec<usize>>,
    /// What each node needs without its callees.
    frames: Vec<StackNeed>,
}

pub fn needs(unit: &Unit) -> HashMap<String, StackNeed> {
    let indirect = unit.definitions().count();
    let names = unit.definitions().map(|function| function.name);
    let mut graph = CallGraph {
        nodes: names.zip(0..).collect(),
        indirect,
        callees: vec![Vec::new(); indirect + 2],
        frames: vec![StackNeed::default(); indirect + 2],
    };
    for (alias, target) in &unit.aliases {
        let node = graph.nodes.get(target).copied();
        graph.nodes.extend(node.map(|node| (*alias, node)));
    }
    graph.frames[indirect].unbounded = true;
    unit.variables.iter().for_each(|it| graph.note_pointers(it));
    (unit.definitions().enumerate()).for_each(|(node, it)| graph.add(node, it));

    let kernels = || unit.definitions().enumerate().filter(|it| it.1.is_kernel);
    graph.callees[indirect + 1].extend(kernels().map(|(node, _)| node));
    let needs = graph.needs_from(indirect + 1);
    (kernels().map(|(node, kernel)| (kernel.name.to_owned(), needs[node]))).collect()
}

impl CallGraph<'_> {
    fn note_address_taken(&mut self, name: &str) {
        self.callees[self.indirect].extend(self.nodes.get(name));
    }

    fn note_pointers(&mut self, variable: &Variable) {
        for element in &variable.initial {
            if let Initial::Address { symbol, .. } = element {
                self.note_address_taken(symbol);
            }
        }
    }

    fn add(&mut self, node: usize, function: &Function) {
        let overhead = if function.is_kernel { 0 } else { CALL_OVERHEAD };
        let spilled = function.params.iter().filter(|it| it.is_spilled);
        let mut bytes = spilled.map(|it| it.bytes).sum::<u64>();
        visit(function.statements(), &mut |statement| match statement {
            Statement::Declare(it) if it.space == Some(Space::Local) => bytes += it.bytes,
            Statement::Declare(variable) => self.note_pointers(variable),
            Statement::Instruction(it) if let Some(call) = it.call() => {
                let direct = self.nodes.get(call.callee).copied();
                self.callees[node].extend(if call.has_targets {
                    Some(self.indirect)
                } else {
                    direct
                });
            }
            Statement::Instruction(instruction) => {
                self.frames[node].unbounded |= instruction.opcode == "alloca";
                for operand in instruction.operands() {
                    if let Operand::Name(name, _) = operand {
                        self.note_address_taken(name);
                    }
                }
            }
            _ => {}
        });
        self.frames[node].bytes = overhead + bytes;
    }

    /// The need of each node that `root` reaches.
    fn needs_from(&self, root: usize) -> Vec<StackNeed> {
        let mut needs = vec![StackNeed::default(); self.callees.len()];
        // Callees come first. A path may visit every function of a cycle before it leaves.
        for cycle in components(&self.callees, root).iter().rev() {
            let mut need = StackNeed::default();
            for &callee in cycle.iter().flat_map(|&node| &self.callees[node]) {
                need.bytes = need.bytes.max(needs[callee].bytes);
                // Every cycle has an edge to its first node.
                need.unbounded |= needs[callee].unbounded || callee == cycle[0];
            }
            for frame in cycle.iter().map(|&node| self.frames[node]) {
                need.bytes = need.bytes.saturating_add(frame.bytes);
                need.unbounded |= frame.unbounded;
            }
            cycle.iter().for_each(|&node| needs[node] = need);
        }
        needs
    }
}
