//! Nested scopes of names.

use rustc_hash::FxHashMap;

/// What each name means at one place in the text. The innermost scope is last.
pub struct Scopes<'a, T>(Vec<Scope<'a, T>>);

struct Scope<'a, T> {
    names: FxHashMap<&'a str, T>,
    /// Registers declared as `%r<N>`: the prefix, N, and their meaning.
    families: Vec<(&'a str, u64, T)>,
}

impl<'a, T: Copy> Scopes<'a, T> {
    pub fn new() -> Self {
        let mut scopes = Self(Vec::new());
        scopes.enter();
        scopes
    }

    pub fn enter(&mut self) {
        self.0.push(Scope {
            names: FxHashMap::default(),
            families: Vec::new(),
        });
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }

    /// Declares a name, or a family of that many, in the innermost scope. Returns what a single name
    /// meant there before.
    pub fn bind(&mut self, name: &'a str, family: Option<u64>, meaning: T) -> Option<T> {
        let scope = self.0.last_mut().expect("the outermost is never left");
        let Some(count) = family else {
            return scope.names.insert(name, meaning);
        };
        scope.families.push((name, count, meaning));
        None
    }

    /// A name's meaning, and its index in its family or else zero.
    pub fn lookup(&self, name: &str) -> Option<(T, u64)> {
        let as_member = |&(prefix, count, meaning): &(&str, u64, T)| {
            let index = name.strip_prefix(prefix)?.parse().ok()?;
            (index < count).then_some((meaning, index))
        };
        self.0.iter().rev().find_map(|scope| {
            let member = scope.families.iter().find_map(as_member);
            member.or_else(|| Some((*scope.names.get(name)?, 0)))
        })
    }
}
