//! Follows, as a wave runs, the loads that `waits` suspects. Correct code has few or none.

use gpuc_sim::StopKind;
use gpuc_sim::front_end::{Action, Guard, Row, Space};

use crate::builder::{Builder, Scalar};
use crate::instruction::Instruction;
use crate::opcodes::Family;
use crate::print;
use crate::waits::{self, Event, Queue, Suspect};

/// Each suspect of a function, with a scalar that is zero while the load is done, and otherwise one
/// more than the accesses that have followed it.
pub struct Pending(Vec<(Suspect, Row)>);

impl Pending {
    pub fn of(b: &mut Builder, code: &[Instruction]) -> Self {
        let suspects = waits::suspects(b.setting.chip, code).into_iter();
        Self(suspects.map(|it| (it, b.new_row())).collect())
    }

    /// Adds the ops that go before the instruction with this index.
    pub fn before(&self, b: &mut Builder, code: &[Instruction], index: usize) {
        let chip = b.setting.chip;
        for &(ref suspect, row) in &self.0 {
            if suspect.uses.contains(&index) {
                let load = &code[suspect.load];
                let message = format!(
                    "`{}` uses {} before an s_waitcnt has waited for `{}` at address {:#x}, which loads it",
                    print::text(chip, &code[index]),
                    print::operand(chip, &load.outputs[0], false),
                    print::text(chip, load),
                    load.address
                );
                b.push_scalar(Action::Stop(StopKind::Fault, message.into()), &[], &[])
                    .guard = Some(Guard {
                    predicate: row,
                    negated: false,
                });
            }
            let (event, state) = (
                waits::event(chip, &code[index], suspect.queue),
                Scalar::whole(row),
            );
            if event != Event::None {
                let step = move |state: u64| Some(event.apply(state.checked_sub(1)? as u8)? + 1);
                b.set_scalar(state, [state], move |[it]| step(it).unwrap_or(0).into());
            }
        }
    }

    /// The same for those that go after it.
    pub fn after(&self, b: &mut Builder, code: &[Instruction], index: usize) {
        for (suspect, row) in self.0.iter().filter(|it| it.0.load == index) {
            let mut lanes = Scalar::whole(b.constant(1));
            // A flat load is in the queue of each kind of memory that a lane reaches.
            if let Some(address) = b
                .flat_address
                .filter(|_| code[index].family == Family::Flat)
            {
                let (window, is_lds) = (Space::Shared.window() >> 32, suspect.queue == Queue::Lds);
                let is_queued = b.map([address], move |[it]| {
                    ((it >> 32 == window) == is_lds).into()
                });
                lanes = Scalar::whole(b.temporary());
                b.ballot(lanes, is_queued, 0);
            }
            b.set_scalar(Scalar::whole(*row), [lanes], |[it]| (it != 0).into());
        }
    }
}
