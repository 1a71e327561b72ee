//! Counters for code that was compiled without any, from the source positions of its ops.
//!
//! An optimiser removes lines, and runs some arithmetic before it knows whether that is needed.
//! Nothing brings back the first kind. For the second, a line that has any op with an effect is
//! counted by those ops alone.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use crate::module::Module;
use crate::op::{Action, Guard, Op};
use crate::sources::{CountedFunction, LineCounter, Position};
use crate::wave::{NO_OP, WaveOp};

/// One copy of a function: the address of the function that it is in, and the call that inlined it
/// there, with its symbol.
type Instance<'a> = (u32, Option<(u32, &'a str)>);

impl Module {
    /// Adds a counter before each line's ops, unless the module has counters already. It must not
    /// have been launched yet.
    pub fn count_by_positions(&mut self) {
        if self.counts_lines() {
            return;
        }
        let stretches = self.stretches();
        let (counted, counting) = self.make_counters(&stretches);
        self.sources.counted = counted;
        self.insert_counting(counting);
    }

    /// The runs of ops that come from one position, and that threads enter only at the start.
    fn stretches(&mut self) -> Vec<Range<usize>> {
        let targets = self.code.iter_mut().flat_map(Op::targets_mut).map(|it| *it);
        let entries = self.functions.iter().map(|it| it.entry);
        let entered: HashSet<u32> = targets.chain(entries).collect();
        let is_optional = |op: &Op| op.guard.is_some() && !op.ends_block() && self.waves.is_none();
        let masks_lanes = |op: &Op| (self.waves.iter()).any(|it| op.outputs().contains(&it.exec));
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for (address, op) in self.code.iter().enumerate() {
            let goes_on = |last: &Op| {
                last.origin.source == op.origin.source
                    && !entered.contains(&(address as u32))
                    && !(last.ends_block()
                        || is_optional(last)
                        || is_optional(op)
                        || masks_lanes(last))
            };
            match stretches.last_mut() {
                Some(stretch) if goes_on(&self.code[address - 1]) => stretch.end += 1,
                _ => stretches.push(address..address + 1),
            }
        }
        stretches
    }

    /// The user's lines that an op is part of: its own, and those of the calls that inlined it.
    fn lines_at(&self, address: usize) -> impl Iterator<Item = (Instance<'_>, &Position)> {
        let function = self.function_at(address as u32).entry;
        let source = self.code[address].origin.source.into_iter();
        let positions = source.flat_map(|it| self.sources.with_calls(it));
        let positions = positions.filter(|it| it.line != 0 && it.is_in_users_code());
        positions.map(move |position| {
            let call = position.inlined.as_ref().map(|it| (it.call, &*it.symbol));
            ((function, call), position)
        })
    }

    /// The functions' counters, and those that go before each address.
    fn make_counters(
        &self,
        stretches: &[Range<usize>],
    ) -> (Vec<CountedFunction>, BTreeMap<usize, Vec<LineCounter>>) {
        let has_effect = |stretch: &Range<usize>| {
            let ops = &self.code[stretch.clone()];
            ops.iter().any(|op| match op.action {
                Action::Compute(_) => false,
                Action::Wave(what) => matches!(what, WaveOp::Call | WaveOp::JumpTo),
                // The layout adds jumps, with the position of whatever is near.
                Action::Jump(_) => op.guard.is_some(),
                _ => true,
            })
        };
        let sure = stretches.iter().filter(|it| has_effect(it));
        let sure = sure.flat_map(|it| self.lines_at(it.start));
        let sure: HashSet<_> = sure.map(|(copy, at)| (copy, &at.file, at.line)).collect();

        let (mut copies, mut counting) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for stretch in stretches {
            for (copy, at) in self.lines_at(stretch.start) {
                if has_effect(stretch) || !sure.contains(&(copy, &at.file, at.line)) {
                    let counter = LineCounter::new(at.file.clone(), at.line);
                    copies.entry(copy).or_default().push(counter.clone());
                    counting.entry(stretch.start).or_default().push(counter);
                }
            }
        }
        let counted = copies.into_iter().map(|((function, call), counters)| {
            let symbol = call.map_or(&*self.function_at(function).symbol, |(_, symbol)| symbol);
            let symbol = symbol.to_owned();
            CountedFunction { symbol, counters }
        });
        (counted.collect(), counting)
    }

    fn insert_counting(&mut self, counting: BTreeMap<usize, Vec<LineCounter>>) {
        let mut moved_to = Vec::new();
        for (address, op) in std::mem::take(&mut self.code).into_iter().enumerate() {
            moved_to.push(self.code.len() as u32);
            if let Some(counters) = counting.get(&address) {
                let mut count = Op::new(Action::count(counters), &[], &[], op.origin);
                count.guard = match &self.waves {
                    Some(waves) => Some(Guard {
                        predicate: waves.exec,
                        negated: false,
                    }),
                    None => op.guard.filter(|_| !op.ends_block()),
                };
                self.code.push(count);
            }
            self.code.push(op);
        }
        let update = |address: &mut u32| *address = moved_to[*address as usize];
        for op in &mut self.code {
            op.targets_mut().iter_mut().for_each(update);
            update(&mut op.origin.region);
        }
        (self.functions.iter_mut()).for_each(|function| update(&mut function.entry));
        let starts = self.waves.iter_mut().flat_map(|it| &mut it.ops);
        starts.filter(|it| **it != NO_OP).for_each(update);
    }
}
