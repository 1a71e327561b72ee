//! How much stack a kernel's call graph needs.

use super::Module;
use crate::lower::components;
use crate::op::{Action, Op};

/// What each call costs beyond the callee's local variables, so that endless recursion overflows.
pub const CALL_OVERHEAD: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackNeed {
    /// Enough for every call path on which no function appears twice. An indirect call may reach
    /// any function whose address is taken.
    pub bytes: u64,
    /// Whether recursion, an indirect call or `alloca` may need more.
    pub unbounded: bool,
}

impl Module {
    pub fn stack_need(&self, kernel: &str) -> Option<StackNeed> {
        let root = *self.kernels.get(kernel)? as usize;
        let callees = self.call_graph();
        let indirect = self.functions.len();
        let cost = |node: usize| {
            self.functions
                .get(node)
                .map_or(0, |function| function.frame_bytes + CALL_OVERHEAD)
        };
        let mut need = vec![0; callees.len()];
        let mut unbounded = false;
        // Callees come first. A path may visit every function of a cycle before it leaves.
        for cycle in components(&callees, root).iter().rev() {
            let deepest = cycle
                .iter()
                .flat_map(|&node| &callees[node])
                .map(|&callee| need[callee])
                .max();
            let bytes = cycle
                .iter()
                .map(|&node| cost(node))
                .fold(deepest.unwrap_or(0), u64::saturating_add);
            for &node in cycle {
                need[node] = bytes;
                unbounded |= cycle.len() > 1
                    || node == indirect
                    || callees[node].contains(&node)
                    || self.functions[node].has_alloca;
            }
        }
        Some(StackNeed {
            bytes: need[root] - CALL_OVERHEAD,
            unbounded,
        })
    }

    /// The callees of each function, and of one last node that stands for any indirect call.
    fn call_graph(&self) -> Vec<Vec<usize>> {
        let ends = self
            .functions
            .iter()
            .skip(1)
            .map(|next| next.entry as usize)
            .chain([self.code.len()]);
        let callee = |op: &Op| match op.action {
            Action::Call(callee) => Some(callee as usize),
            Action::CallIndirect => Some(self.functions.len()),
            _ => None,
        };
        let direct = self.functions.iter().zip(ends);
        direct
            .map(|(function, end)| {
                self.code[function.entry as usize..end]
                    .iter()
                    .filter_map(callee)
                    .collect()
            })
            .chain([self
                .data
                .address_taken
                .iter()
                .map(|&index| index as usize)
                .collect()])
            .collect()
    }
}
