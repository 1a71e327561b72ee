//! What each call may do with locks, and whether it may need the other lanes of its wave.
//!
//! A call through a pointer may go to any function of its type whose address is taken.

use std::collections::{HashMap, HashSet};

use gpuc_llvm::{Module, Opcode, Type, Value, reachable};

use super::graph::Graph;

const ROLE: &str = "gpuc-lock-role";
/// Counts of locks stay within this, either way. At the upper end it stands for any number.
const MANY: i32 = 8;

/// What one of the library's functions does. It is an attribute, so a specialised copy has it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It takes a lock if it returns zero.
    Lock,
    Unlock,
    /// A barrier or a warp operation follows it.
    Meet,
    /// These two count as a lock and an unlock, but only in a function that takes turns anyway.
    BeginStatic,
    EndStatic,
}

impl Role {
    pub fn give_to(self, function: Value) {
        function.set_text_attribute(ROLE, &format!("{self:?}"));
        function.add_attribute("noinline");
    }

    pub fn of(symbol: Value) -> Option<Self> {
        let name = symbol
            .is_function()
            .then(|| symbol.text_attribute(ROLE))??;
        let mut roles = [
            Self::Lock,
            Self::Unlock,
            Self::Meet,
            Self::BeginStatic,
            Self::EndStatic,
        ]
        .into_iter();
        roles.find(|role| format!("{role:?}") == name)
    }
}

/// The most locks that a thread has gained, or `None` where it never comes.
pub type Gain = Option<i32>;

pub struct Call<'c> {
    pub instruction: Value<'c>,
    pub callees: Vec<Value<'c>>,
}

/// A function, reduced to the calls that matter here.
pub struct Body<'c> {
    graph: Graph<'c>,
    calls: Vec<Vec<Call<'c>>>,
}

pub struct Effects<'c> {
    /// The functions that may lock or unlock, other than the library's own that do.
    pub bodies: HashMap<Value<'c>, Body<'c>>,
    gains: HashMap<Value<'c>, Gain>,
    /// The functions that reach a barrier or a warp operation by direct calls.
    pub meeting: HashSet<Value<'c>>,
    /// The same, by any calls.
    pub maybe_meeting: HashSet<Value<'c>>,
}

/// `callers` gives the callers of one function.
fn with_callers<'c>(
    functions: &[Value<'c>],
    callers: impl Fn(Value<'c>) -> Vec<Value<'c>>,
) -> HashSet<Value<'c>> {
    let next = |it: Option<Value<'c>>| {
        let found = it.map_or(functions.to_vec(), &callers);
        Vec::from_iter(found.into_iter().map(Some))
    };
    reachable(None, next).into_iter().flatten().collect()
}

impl<'c> Effects<'c> {
    pub fn of(module: &Module<'c>) -> Self {
        let functions = module.defined_functions();
        let mut targets: HashMap<Type, Vec<Value>> = HashMap::new();
        for &function in functions
            .iter()
            .filter(|&&it| it.is_address_taken() && Role::of(it).is_none())
        {
            targets
                .entry(function.signature())
                .or_default()
                .push(function);
        }
        let callees = |call: Value<'c>| match call.callee() {
            callee if callee.is_function() => vec![callee],
            _ if call.assembly_text().is_some() => Vec::new(),
            _ => targets.get(&call.signature()).cloned().unwrap_or_default(),
        };
        let mut callers: HashMap<Value, HashSet<Value>> = HashMap::new();
        for &function in functions.iter().filter(|&&it| Role::of(it).is_none()) {
            for callee in function
                .instructions_with(Opcode::Call)
                .into_iter()
                .flat_map(callees)
            {
                callers.entry(callee).or_default().insert(function);
            }
        }
        let callers =
            |it: Value<'c>| Vec::from_iter(callers.get(&it).into_iter().flatten().copied());
        let with_role = |role| {
            Vec::from_iter(
                functions
                    .iter()
                    .copied()
                    .filter(|&it| Role::of(it) == Some(role)),
            )
        };
        let [locks, unlocks, checks] = [Role::Lock, Role::Unlock, Role::Meet].map(with_role);
        let direct_callers = |it: Value<'c>| it.calls().into_iter().map(Value::function).collect();
        let locking = with_callers(&[&locks[..], &unlocks].concat(), callers);
        let mut effects = Self {
            bodies: HashMap::new(),
            gains: locking.iter().map(|&it| (it, None)).collect(),
            meeting: with_callers(&checks, direct_callers),
            maybe_meeting: with_callers(&checks, callers),
        };
        for (role, gain) in [
            (Role::Lock, 1),
            (Role::BeginStatic, 1),
            (Role::Unlock, -1),
            (Role::EndStatic, -1),
        ] {
            effects
                .gains
                .extend(with_role(role).into_iter().map(|it| (it, Some(gain))));
        }
        for &function in locking.iter().filter(|&&it| Role::of(it).is_none()) {
            effects
                .bodies
                .insert(function, effects.body(function, callees));
        }
        effects.find_gains(callers);
        effects
    }

    fn body(&self, function: Value<'c>, callees: impl Fn(Value<'c>) -> Vec<Value<'c>>) -> Body<'c> {
        let matters =
            |it: &Value<'c>| self.may_lock_or_unlock(*it) || self.maybe_meeting.contains(it);
        let call = |instruction: Value<'c>| {
            let callees = (instruction.has_opcode(Opcode::Call)).then(|| callees(instruction))?;
            callees.iter().any(matters).then_some(Call {
                instruction,
                callees,
            })
        };
        let graph = Graph::of(function);
        let calls = graph
            .blocks
            .iter()
            .map(|it| it.instructions().filter_map(call).collect());
        Body {
            calls: calls.collect(),
            graph,
        }
    }

    /// Gains only rise, so this ends, also under recursion.
    fn find_gains(&mut self, callers: impl Fn(Value<'c>) -> Vec<Value<'c>>) {
        let mut stale: HashSet<_> = self.bodies.keys().copied().collect();
        while !stale.is_empty() {
            for function in std::mem::take(&mut stale) {
                let gain = self.follow(&self.bodies[&function], -MANY, |_, _| ());
                if self.gains.insert(function, gain) != Some(gain) {
                    stale.extend(callers(function));
                }
            }
        }
    }

    /// Gives `visit` each call, perhaps several times, with the gain since the function's start,
    /// which never counts as less than `least`. Returns the gain at its end.
    pub fn follow(
        &self,
        body: &Body<'c>,
        least: i32,
        mut visit: impl FnMut(&Call<'c>, i32),
    ) -> Gain {
        let add = |held: i32, gain: i32| match held.max(gain) {
            MANY => MANY,
            _ => (held + gain).clamp(least, MANY),
        };
        let Graph { blocks, successors } = &body.graph;
        let (mut entering, mut leaving) = (vec![None; blocks.len()], None);
        entering[0] = Some(0);
        let mut stale = std::collections::BTreeSet::from([0]);
        while let Some(index) = stale.pop_first() {
            let (mut held, mut before_last) = (entering[index], None);
            for call in &body.calls[index] {
                before_last = held.inspect(|&held| visit(call, held));
                let gain = call.callees.iter().map(|&it| self.gain(it)).max().flatten();
                held = held.zip(gain).map(|(held, gain)| add(held, gain));
            }
            let end = blocks[index].terminator();
            if end.has_opcode(Opcode::Return) {
                leaving = leaving.max(held);
            }
            let last = body.calls[index].last().map(|call| call.instruction);
            let attempt = last.filter(|call| Role::of(call.callee()) == Some(Role::Lock));
            let success = attempt.and_then(|call| end.branch_on_zero(call));
            for (side, &next) in successors[index].iter().enumerate() {
                let has_failed = success.is_some_and(|(_, success)| side != success);
                let held = if has_failed { before_last } else { held };
                if held > entering[next] {
                    entering[next] = held;
                    stale.insert(next);
                }
            }
        }
        leaving
    }

    fn gain(&self, function: Value<'c>) -> Gain {
        self.gains.get(&function).copied().unwrap_or(Some(0))
    }

    pub fn may_lock_or_unlock(&self, function: Value<'c>) -> bool {
        self.gains.contains_key(&function)
    }

    /// Whether lanes must call it one at a time, because it may return with a lock held. One that
    /// may need the other lanes cannot be called so, and its own lanes take turns instead.
    pub fn runs_alone(&self, function: Value<'c>) -> bool {
        self.gain(function) > Some(0)
            && !self.maybe_meeting.contains(&function)
            && !function.is_kernel()
    }
}
