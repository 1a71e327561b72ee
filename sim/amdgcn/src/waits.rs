//! Finds the loads whose results some path uses before an `s_waitcnt` has waited for them.
//!
//! A wait lets so many accesses of a kind be unfinished. Those of vector memory finish in order, and so
//! do those of LDS, so a load is done once that many of its kind have followed it. A scalar load may
//! finish last of all. A path ends at a call or a return, since each function waits there for everything.

use crate::chip::Chip;
use crate::instruction::Instruction;
use crate::isa::{Control, Kind};
use crate::opcodes::Family;
use crate::operand::Operand;

/// A counter holds no more, so the chip itself waits.
const MOST_PENDING: u8 = 63;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Queue {
    Vector,
    Lds,
    Scalar,
}

/// What an instruction does to an earlier load of some queue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    None,
    Follows,
    Waits(u8),
}

impl Event {
    /// How many accesses have followed a load after this, or None if it is done.
    pub fn apply(self, followers: u8) -> Option<u8> {
        match self {
            Self::None => Some(followers),
            Self::Follows => (followers < MOST_PENDING).then_some(followers + 1),
            Self::Waits(allowed) => (followers < allowed).then_some(followers),
        }
    }
}

/// A flat access may go to either kind of memory.
fn queues(it: &Instruction) -> &'static [Queue] {
    match it.family {
        Family::Flat => &[Queue::Vector, Queue::Lds],
        Family::Global | Family::Scratch | Family::Mubuf => &[Queue::Vector],
        Family::Ds => &[Queue::Lds],
        Family::Smem => &[Queue::Scalar],
        _ if it.control() == Some(Control::Ask) => &[Queue::Scalar],
        _ => &[],
    }
}

pub fn event(chip: Chip, it: &Instruction, queue: Queue) -> Event {
    let count = it.immediate();
    let allowed = match (it.control(), queue == Queue::Vector, chip.is_gfx11()) {
        (Some(Control::Wait), true, false) => count & 15 | count >> 14 << 4,
        (Some(Control::Wait), false, false) => count >> 8 & 15,
        (Some(Control::Wait), true, true) => count >> 10,
        (Some(Control::Wait), false, true) => count >> 4 & 63,
        (Some(Control::WaitForVector), true, _) | (Some(Control::WaitForScalar), false, _) => {
            count & 63
        }
        (Some(Control::SwapPc | Control::Call | Control::SetPc), ..) => 0,
        // gfx11 counts its stores apart.
        (_, true, true) if it.outputs.is_empty() => return Event::None,
        _ if queue != Queue::Scalar && queues(it).contains(&queue) => return Event::Follows,
        _ => return Event::None,
    };
    Event::Waits(allowed as u8)
}

/// A load that some instructions may use too early. Each is an index into its function's.
pub struct Suspect {
    pub load: usize,
    pub queue: Queue,
    pub uses: Vec<usize>,
}

/// A later load may be aimed at the same register, since its own wait covers both.
fn uses(it: &Instruction, loaded: &Operand) -> bool {
    it.halves().any(|half| {
        let written = half.outputs.iter().filter(|_| queues(half).is_empty());
        half.inputs
            .iter()
            .chain(written)
            .any(|it| it.overlaps(loaded))
    })
}

pub fn suspects(chip: Chip, code: &[Instruction]) -> Vec<Suspect> {
    let index_at = |address| code.binary_search_by_key(&address, |it| it.address).ok();
    // For each instruction, the last search that reached it, and with how few followers.
    let (mut seen, mut searches) = (vec![(0, 0); code.len()], 0);
    let (mut suspects, mut paths) = (Vec::new(), Vec::new());
    for (load, it) in code.iter().enumerate() {
        for (loaded, &queue) in it
            .outputs
            .first()
            .into_iter()
            .flat_map(|loaded| queues(it).iter().map(move |it| (loaded, it)))
        {
            let mut found = Vec::new();
            searches += 1;
            paths.push((load + 1, 0));
            while let Some((index, followers)) = paths.pop() {
                let Some(next) = code.get(index) else {
                    continue;
                };
                if seen[index].0 == searches && seen[index].1 <= followers {
                    continue;
                }
                seen[index] = (searches, followers);
                if uses(next, loaded) {
                    found.push(index);
                } else if let Some(followers) = event(chip, next, queue).apply(followers) {
                    let (goes_on, jumps) = match next.meaning().map(|it| &it.kind) {
                        None | Some(Kind::Control(Control::End)) => (false, false),
                        Some(Kind::Control(Control::Branch(condition))) => {
                            (condition.is_some(), true)
                        }
                        _ => (true, false),
                    };
                    let target = jumps.then(|| index_at(next.target())).flatten();
                    paths.extend(
                        (goes_on.then_some(index + 1).into_iter().chain(target))
                            .map(|it| (it, followers)),
                    );
                }
            }
            if !found.is_empty() {
                suspects.push(Suspect {
                    load,
                    queue,
                    uses: found,
                });
            }
        }
    }
    suspects
}
