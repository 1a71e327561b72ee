//! The instructions of a function before which its lanes must stop.

use std::collections::HashMap;

use gpuc_llvm::{Opcode, Value};
use gpuc_proto::turns::Stop;

use super::effects::{Call, Effects, Role};

/// Why a lane stops. Before a call through a pointer, that depends on the callee.
#[derive(Clone)]
pub enum Reason<'c> {
    Always(Stop),
    /// For any other callee it is [`Stop::Join`].
    ByCallee(Vec<(Value<'c>, Stop)>),
}

pub struct Plan<'c> {
    pub stops: HashMap<Value<'c>, Reason<'c>>,
    /// Whether a lane may reach a barrier or a warp operation during its turn.
    pub may_miss_a_meeting: bool,
}

/// `None` if the function needs no turns of its own.
pub fn plan<'c>(function: Value<'c>, effects: &Effects<'c>) -> Option<Plan<'c>> {
    let body = (effects.bodies.get(&function)).filter(|_| !effects.runs_alone(function))?;
    let mut plan = Plan {
        stops: HashMap::new(),
        may_miss_a_meeting: false,
    };
    let mut takes_turns = false;
    effects.follow(body, 0, |call, held| {
        let locks =
            |&it: &Value<'c>| effects.runs_alone(it) && Role::of(it) != Some(Role::BeginStatic);
        takes_turns |= call.callees.iter().any(locks);
        plan.add(call, held > 0, effects);
    });
    for end in function.instructions_with(Opcode::Return) {
        plan.stops.insert(end, Reason::Always(Stop::Leave));
    }
    // Nothing may come between such a call and its return.
    for call in function.instructions_with(Opcode::Call) {
        if call.must_be_tail_call() {
            plan.stops.remove(&following(call));
            plan.stops.insert(call, Reason::Always(Stop::Leave));
        }
    }
    takes_turns.then_some(plan)
}

fn following(call: Value) -> Value {
    call.next_instruction().expect("a terminator follows")
}

impl<'c> Plan<'c> {
    fn add(&mut self, call: &Call<'c>, may_hold: bool, effects: &Effects<'c>) {
        let stop = |&callee: &Value<'c>| match () {
            _ if effects.runs_alone(callee) => Some((callee, Stop::Lock)),
            _ if may_hold && effects.meeting.contains(&callee) => Some((callee, Stop::Meet)),
            _ => None,
        };
        let (instruction, callees) = (call.instruction, call.callees.iter());
        let stops = Vec::from_iter(callees.clone().filter_map(stop));
        let locks = stops.iter().any(|&(_, stop)| stop == Stop::Lock);
        match stops[..] {
            [] => None,
            [(callee, stop)] if callee == instruction.callee() => Some(Reason::Always(stop)),
            _ => Some(Reason::ByCallee(stops)),
        }
        .and_then(|reason| self.stops.insert(instruction, reason));
        if locks || may_hold && callees.clone().any(|&it| effects.may_lock_or_unlock(it)) {
            let after = self.stops.entry(following(instruction));
            after.or_insert(Reason::Always(Stop::Join));
        }
        let is_unsure = |it| effects.maybe_meeting.contains(it) && !effects.meeting.contains(it);
        self.may_miss_a_meeting |= may_hold && callees.clone().any(is_unsure);
    }
}
