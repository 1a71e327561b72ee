//! The outcomes that chapter 8 of the PTX ISA allows, found by trying every execution against its
//! axioms. It shares no code and no method with the simulator.
//!
//! Coherence order is total here, though PTX leaves writes that race unordered. So this allows
//! nothing that PTX forbids.

use std::collections::BTreeSet;

use super::program::{Event, Kind, LOCATIONS, Outcome, Program};

/// For each event, a bit for each event that it is related to.
#[derive(Clone, Copy, Default, PartialEq)]
struct Relation([u16; 16]);

impl Relation {
    fn has(&self, from: usize, to: usize) -> bool {
        self.0[from] >> to & 1 != 0
    }

    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|from| self.0[from] | other.0[from]))
    }

    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|from| self.0[from] & other.0[from]))
    }

    fn then(self, other: Self) -> Self {
        Self(self.0.map(|mut middles| {
            let mut row = 0;
            while middles != 0 {
                row |= other.0[middles.trailing_zeros() as usize];
                middles &= middles - 1;
            }
            row
        }))
    }

    fn closure(self) -> Self {
        match self.or(self.then(self)) {
            wider if wider == self => self,
            wider => wider.closure(),
        }
    }

    fn is_irreflexive(self) -> bool {
        (0..16).all(|event| !self.has(event, event))
    }

    /// Adds a total order over some events.
    fn with_order(mut self, events: &[usize]) -> Self {
        for (index, &from) in events.iter().enumerate() {
            events[index + 1..]
                .iter()
                .for_each(|to| self.0[from] |= 1 << to);
        }
        self
    }
}

fn permutations(items: &[usize]) -> Vec<Vec<usize>> {
    let Some((&first, rest)) = items.split_first() else {
        return vec![Vec::new()];
    };
    let insertions = |shorter: Vec<usize>| {
        (0..items.len()).map(move |at| [&shorter[..at], &[first], &shorter[at..]].concat())
    };
    permutations(rest)
        .into_iter()
        .flat_map(insertions)
        .collect()
}

/// Every way to pick one item from each list.
fn choices<T: Clone>(lists: impl Iterator<Item = Vec<T>>) -> Vec<Vec<T>> {
    lists.fold(vec![Vec::new()], |picks, list| {
        let longer = |pick: &Vec<T>, item| [pick, std::slice::from_ref(item)].concat();
        let pairs = picks
            .iter()
            .flat_map(|pick| list.iter().map(move |item| (pick, item)));
        pairs.map(|(pick, item)| longer(pick, item)).collect()
    })
}

/// The relations that do not depend on the execution.
struct Fixed {
    program_order: Relation,
    overlaps: Relation,
    morally_strong: Relation,
    /// From the first operation of a release pattern to its write.
    release: Relation,
    /// From the read of an acquire pattern to its last operation.
    acquire: Relation,
}

impl Program {
    fn relation(&self, holds: impl Fn(usize, &Event, usize, &Event) -> bool) -> Relation {
        let mut relation = Relation::default();
        for (from, a) in self.events.iter().enumerate() {
            for (to, b) in self.events.iter().enumerate() {
                relation.0[from] |= u16::from(holds(from, a, to, b)) << to;
            }
        }
        relation
    }

    fn indices(&self, test: impl Fn(&Event) -> bool) -> Vec<usize> {
        let all = 0..self.events.len();
        all.filter(|&index| test(&self.events[index])).collect()
    }

    fn fixed(&self) -> Fixed {
        let is_fence = |event: &Event| event.kind == Kind::Fence;
        let is_strong = |event: &Event| event.semantics != "weak";
        let overlap =
            |a: &Event, b: &Event| !is_fence(a) && !is_fence(b) && a.location == b.location;
        let block = |event: &Event| self.placement.block_of(event.thread);
        let includes =
            |a: &Event, b: &Event| is_strong(a) && (a.scope != "cta" || block(a) == block(b));
        Fixed {
            program_order: self.relation(|i, a, j, b| a.thread == b.thread && i < j),
            overlaps: self.relation(|_, a, _, b| overlap(a, b)),
            morally_strong: self.relation(|_, a, _, b| {
                (a.thread == b.thread || includes(a, b) && includes(b, a))
                    && (is_fence(a) || is_fence(b) || overlap(a, b))
            }),
            release: self.relation(|i, a, j, b| {
                matches!(a.semantics, "release" | "acq_rel" | "sc")
                    && (a.thread == b.thread && i <= j && b.writes() && is_strong(b))
                    && (is_fence(a) || overlap(a, b))
            }),
            acquire: self.relation(|i, a, j, b| {
                matches!(b.semantics, "acquire" | "acq_rel" | "sc")
                    && (a.thread == b.thread && i <= j && a.reads() && is_strong(a))
                    && (is_fence(b) || overlap(a, b))
            }),
        }
    }

    pub fn allowed_outcomes(&self) -> BTreeSet<Outcome> {
        let (fixed, events) = (self.fixed(), &self.events);
        let writes_to =
            |location| self.indices(|event| event.writes() && event.location == location);
        let reads = self.indices(Event::reads);
        let all_sources = choices(reads.iter().map(|&read| {
            let writes = writes_to(events[read].location).into_iter();
            let others = writes.filter(|&write| write != read);
            others.map(Some).chain([None]).collect()
        }));
        let fence_orders = permutations(&self.indices(|event| event.semantics == "sc"));
        let mut outcomes = BTreeSet::new();
        for orders in choices((0..LOCATIONS).map(|location| permutations(&writes_to(location)))) {
            let coherence =
                (orders.iter()).fold(Relation::default(), |all, order| all.with_order(order));
            for sources in &all_sources {
                let source = |read| {
                    reads
                        .iter()
                        .position(|&other| other == read)
                        .map(|at| sources[at])
                };
                let reads_from =
                    self.relation(|write, _, read, _| source(read) == Some(Some(write)));
                let reads_before = self.relation(|read, _, write, event| {
                    (read != write && event.writes() && fixed.overlaps.has(read, write))
                        && source(read).is_some_and(|source| {
                            source.is_none_or(|source| coherence.has(source, write))
                        })
                });
                let communication = reads_from.or(coherence).or(reads_before);
                if (fence_orders.iter())
                    .any(|fences| fixed.allow(reads_from, communication, fences))
                {
                    let lasts = orders.iter().map(|order| order.last().copied());
                    let writes = sources.iter().copied().chain(lasts);
                    outcomes.insert(
                        writes
                            .map(|write| write.map_or(0, |write| events[write].value))
                            .collect(),
                    );
                }
            }
        }
        outcomes
    }
}

impl Fixed {
    /// Values are constants, so none can come out of thin air.
    fn allow(&self, reads_from: Relation, communication: Relation, fences: &[usize]) -> bool {
        // Sequential consistency per location. An exchange is one event, so this is atomicity too.
        let per_location =
            (self.program_order.and(self.overlaps)).or(communication.and(self.morally_strong));
        if !per_location.closure().is_irreflexive() {
            return false;
        }
        let observation = reads_from.and(self.morally_strong).closure();
        let fence_order = Relation::default().with_order(fences);
        let patterns = self.release.then(observation).then(self.acquire);
        let synchronises = patterns.or(fence_order).and(self.morally_strong);
        let base = self.program_order.or(synchronises).closure();
        let causality = base.or(observation.then(base));
        // Fence-SC, and then the axioms of coherence and causality.
        (fence_order.and(self.morally_strong).then(base)).is_irreflexive()
            && communication.then(causality).is_irreflexive()
    }
}
