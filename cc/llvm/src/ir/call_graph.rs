//! Which functions call which, and which use a symbol.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::{Module, Value};
use crate::api::Opcode;

/// `start` and all that `next` leads to from there, each once, breadth first.
pub fn reachable<T: Copy + Eq + Hash>(start: T, mut next: impl FnMut(T) -> Vec<T>) -> Vec<T> {
    let (mut found, mut seen, mut visited) = (vec![start], HashSet::from([start]), 0);
    while let Some(&node) = found.get(visited) {
        found.extend(next(node).into_iter().filter(|&it| seen.insert(it)));
        visited += 1;
    }
    found
}

impl Value<'_> {
    /// The direct calls of a function.
    pub fn calls(self) -> Vec<Self> {
        let mut users = self.users();
        users.retain(|user| user.has_opcode(Opcode::Call) && user.callee() == self);
        users
    }

    /// Whether a function has any use other than a direct call.
    pub fn is_address_taken(self) -> bool {
        self.calls().len() != self.users().len()
    }

    /// The function that each direct call in this one goes to, if the module defines it.
    pub fn callees(self) -> Vec<Self> {
        let callees = self
            .instructions_with(Opcode::Call)
            .into_iter()
            .map(Self::callee);
        Vec::from_iter(callees.filter(|it| it.is_function() && !it.is_declaration()))
    }

    pub fn calls_indirectly(self) -> bool {
        let mut calls = self.instructions_with(Opcode::Call).into_iter();
        calls.any(|call| !call.callee().is_function() && call.assembly_text().is_none())
    }

    /// The symbols that this one's code or value names, each once.
    pub fn references(self) -> Vec<Self> {
        let parts = match self.is_function() {
            true => Vec::from_iter(self.instructions().into_iter().flat_map(Self::operands)),
            false => self.operands(),
        };
        let constants = (parts.into_iter()).filter(|it| it.is_symbol() || it.is_constant_value());
        let mut seen = HashSet::new();
        let symbols = constants.flat_map(Self::symbols_in);
        symbols.filter(|&it| seen.insert(it)).collect()
    }

    /// The symbols whose code or initial value uses this, perhaps through constants. The latest
    /// use comes first.
    pub fn referrers(self) -> Vec<Self> {
        let symbols = |user: Self| match user.parent_function() {
            Some(function) => vec![function],
            None if user.is_symbol() => vec![user],
            None => user.referrers(),
        };
        self.users().into_iter().flat_map(symbols).collect()
    }

    /// This symbol and the functions that reach it, up to those for which `is_root` holds. `None`
    /// if it may also be reached through a pointer.
    pub fn callers_up_to(self, is_root: fn(Self) -> bool) -> Option<Vec<Self>> {
        let found = reachable(self, |it| if is_root(it) { vec![] } else { it.referrers() });
        let is_direct = |&it: &Self| match it.is_function() {
            true => is_root(it) || !it.is_address_taken(),
            false => it == self,
        };
        found.iter().all(is_direct).then_some(found)
    }
}

impl<'c> Module<'c> {
    /// Those that reach neither a cycle nor a call through a pointer.
    pub fn bounded_functions(&self) -> Vec<Value<'c>> {
        let (mut waiting, mut callers) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let mut bounded = Vec::new();
        for function in self.defined_functions() {
            let callees = function.callees();
            let count = callees.len() + usize::from(function.calls_indirectly());
            for callee in callees {
                callers.entry(callee).or_default().push(function);
            }
            waiting.insert(function, count);
            bounded.extend((count == 0).then_some(function));
        }
        let mut visited = 0;
        while let Some(function) = bounded.get(visited) {
            for caller in callers.remove(function).unwrap_or_default() {
                let count = waiting.entry(caller).and_modify(|it| *it -= 1).or_default();
                bounded.extend((*count == 0).then_some(caller));
            }
            visited += 1;
        }
        bounded
    }
}
