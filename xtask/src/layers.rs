//! Checks that a crate's modules form layers.
//!
//! A module may use its parent and its children. Siblings must not form a cycle, and the crate's
//! first comment lists the top ones in an order in which each uses only earlier ones. The check
//! reads tokens, so it also sees macros' bodies and the code of every target.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Starts the paragraph that lists the modules, each in backticks.
const LIST: &str = "from the bottom up";

type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// What each `use` brings in, by its name here.
    imports: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    /// The names of its own items.
    items: BTreeSet<String>,
    mentions: BTreeSet<Segments>,
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

/// Describes each use that breaks the layers of the crate whose root is this file.
pub fn faults(root: &Path) -> Result<Vec<String>> {
    let mut tree = Crate::default();
    tree.read_file(&[], root, root.parent().context("a root is in a folder")?)?;
    let uses = tree.uses();
    let text = fs::read_to_string(root)?.replace("\n//! ", " ");
    let list = text.to_lowercase();
    let list = list.split(LIST).nth(1).unwrap_or_default();
    let list = list.split("\n\n").next().unwrap_or_default();
    let rank = |module: &Segments| list.find(&format!("`{}`", module[0]));

    let top = tree.0.keys().filter(|module| module.len() == 1);
    let mut faults = Vec::new();
    if top.clone().count() > 1 {
        faults.extend(top.filter(|module| rank(module).is_none()).map(|module| {
            let (root, name) = (root.display(), &module[0]);
            format!("{root}: the first comment does not list `{name}` after \"{LIST}\"")
        }));
    }
    for ((from, to), place) in &uses {
        let (user, used) = (from.join("::"), to.join("::"));
        if reaches(&uses, to, from) {
            faults.push(format!("{place}: `{user}` and `{used}` are in a cycle"));
        } else if from.len() == 1 && rank(from).is_some() && rank(from) < rank(to) {
            faults.push(format!("{place}: `{used}` is listed above `{user}`"));
        }
    }
    Ok(faults)
}

/// For each module that uses a sibling, one place where it does.
type Uses = BTreeMap<(Segments, Segments), String>;

fn reaches(uses: &Uses, start: &Segments, goal: &Segments) -> bool {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(module) = pending.pop() {
        let next = uses.keys().filter(|(from, _)| from == module);
        pending.extend(next.map(|(_, to)| to).filter(|to| seen.insert(*to)));
    }
    seen.contains(goal)
}

fn child(module: &[String], name: &str) -> Segments {
    [module, &[name.to_owned()]].concat()
}

impl Crate {
    fn read_file(&mut self, module: &[String], file: &Path, folder: &Path) -> Result<()> {
        let text = fs::read_to_string(file).with_context(|| file.display().to_string())?;
        let tokens = (text.parse()).map_err(|error| anyhow!("{}: {error}", file.display()))?;
        self.read(module, file, folder, tokens)
    }

    /// `folder` holds the files of the module's children.
    fn read(
        &mut self,
        module: &[String],
        file: &Path,
        folder: &Path,
        tokens: TokenStream,
    ) -> Result<()> {
        self.0.entry(module.to_vec()).or_default().file = file.to_owned();
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut rest = &tokens[..];
        while let [first, tail @ ..] = rest {
            let this = self.0.get_mut(module).expect("it was added above");
            rest = match (first, tail) {
                (TokenTree::Group(group), _) => {
                    self.read(module, file, folder, group.stream())?;
                    tail
                }
                (TokenTree::Ident(word), [TokenTree::Ident(name), body, tail @ ..])
                    if word == "mod" =>
                {
                    let name = name.to_string();
                    let (module, inner) = (child(module, &name), folder.join(&name));
                    let files = [inner.with_extension("rs"), inner.join("mod.rs")];
                    match (body, files.iter().find(|file| file.exists())) {
                        _ if name == "tests" => {}
                        (TokenTree::Group(body), _) => {
                            self.read(&module, file, &inner, body.stream())?;
                        }
                        (_, Some(file)) => self.read_file(&module, file, &inner)?,
                        // It has a `path` attribute, and is one of several for the targets.
                        (_, None) => {}
                    }
                    tail
                }
                (TokenTree::Ident(word), _) if word == "use" => {
                    let end = tail.iter().position(|token| is(token, ';'));
                    let (tree, tail) = tail.split_at(end.unwrap_or_default());
                    this.import(Vec::new(), tree);
                    tail
                }
                (TokenTree::Ident(word), _) => {
                    let (path, tail) = path(rest);
                    let kinds = ["struct", "enum", "trait", "type", "fn", "const", "static"];
                    if let [TokenTree::Ident(name), ..] = tail
                        && kinds.iter().any(|kind| word == kind)
                    {
                        this.items.insert(name.to_string());
                    }
                    // A lone word in lower case is most likely a variable.
                    if path.len() > 1 || path[0].starts_with(char::is_uppercase) {
                        this.mentions.insert(path);
                    }
                    tail
                }
                _ => tail,
            };
        }
        Ok(())
    }

    /// The module that defines what `path` names in `module`, if it is in this crate.
    fn resolve(&self, module: &[String], path: &[String], depth: u32) -> Option<Segments> {
        let this = self.0.get(module)?;
        let Some((name, rest)) = path.split_first() else {
            return Some(module.to_vec());
        };
        // Globs may import each other, and `use x::x` names itself.
        let depth = depth.checked_sub(1)?;
        let inner = child(module, name);
        match name.as_str() {
            "crate" => self.resolve(&[], rest, depth),
            "self" => self.resolve(module, rest, depth),
            "super" => self.resolve(module.split_last()?.1, rest, depth),
            _ if self.0.contains_key(&inner) => self.resolve(&inner, rest, depth).or(Some(inner)),
            _ if this.items.contains(name) => Some(module.to_vec()),
            _ => match this.imports.get(name) {
                Some(import) => self.resolve(module, &[import, rest].concat(), depth),
                None => (this.globs.iter().filter(|glob| glob[0] != *name))
                    .find_map(|glob| self.resolve(module, &[glob, path].concat(), depth / 2)),
            },
        }
    }

    fn uses(&self) -> Uses {
        let mut uses = Uses::new();
        for (user, module) in &self.0 {
            for path in &module.mentions {
                let Some(used) = self.resolve(user, path, 32) else {
                    continue;
                };
                if let Some(split) = user.iter().zip(&used).position(|(a, b)| a != b) {
                    uses.entry((user[..=split].to_vec(), used[..=split].to_vec()))
                        .or_insert(format!("{}: {}", module.file.display(), path.join("::")));
                }
            }
        }
        uses
    }
}

impl Module {
    /// Takes the tree of a `use`, below `prefix`.
    fn import(&mut self, prefix: Segments, tree: &[TokenTree]) {
        for branch in tree.split(|token| is(token, ',')) {
            let (own, rest) = path(branch);
            let mut path = [&prefix[..], &own].concat();
            if own == ["self"] && !prefix.is_empty() && rest.len() != 3 {
                path.pop();
            }
            let name = match rest {
                [.., TokenTree::Group(group)] if group.delimiter() == Delimiter::Brace => {
                    self.import(path, &Vec::from_iter(group.stream()));
                    continue;
                }
                _ if branch.is_empty() || path.is_empty() => continue,
                [.., star] if is(star, '*') => {
                    self.globs.push(path.clone());
                    None
                }
                [_as, name] => Some(name.to_string()),
                _ => path.last().cloned(),
            };
            self.imports.extend(name.map(|name| (name, path.clone())));
            self.mentions.insert(path);
        }
    }
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == mark)
}

/// Splits `a::b::c` from the front of the tokens.
fn path(mut tokens: &[TokenTree]) -> (Segments, &[TokenTree]) {
    let mut path = Vec::new();
    while let [TokenTree::Ident(name), rest @ ..] = tokens {
        path.push(name.to_string());
        tokens = match rest {
            [a, b, TokenTree::Ident(_), ..] if is(a, ':') && is(b, ':') => &rest[2..],
            _ => return (path, rest),
        };
    }
    (path, tokens)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults_of(source: &str) -> String {
        let root = tempfile::NamedTempFile::new().unwrap();
        let comment = "//! From the bottom up: `low` and\n//! `high`.\n\n";
        fs::write(&root, comment.to_owned() + source).unwrap();
        faults(root.path()).unwrap().join("\n")
    }

    #[test]
    fn a_module_may_use_its_parent_its_children_and_earlier_siblings() {
        let source = "struct Root; use high::High;
            mod low { use crate::Root; pub struct Low(inner::Inner); mod inner { use super::Low; } }
            mod high { pub struct High(crate::low::Low); }";
        assert_eq!(faults_of(source), "");
    }

    #[test]
    fn a_cycle_is_found_however_it_is_spelled_and_at_any_depth() {
        for user in [
            "use super::b::B;",
            "use super::{b::{self}};",
            "fn f() { call!(crate::low::b::B) }",
            "use super::Renamed;",
            "use super::*; struct C(Renamed);",
        ] {
            let source = format!(
                "mod low {{ use b::B as Renamed; mod a {{ struct A; {user} }} mod b {{ struct B(super::a::A); }} }}"
            );
            let faults = faults_of(&source);
            assert!(
                faults.contains("`low::a` and `low::b` are in a cycle"),
                "{user}"
            );
        }
    }

    #[test]
    fn the_first_comment_must_list_each_top_module_in_order() {
        let upward = faults_of("mod low { use crate::high::High; } mod high { struct High; }");
        assert!(upward.contains("`high` is listed above `low`"));
        assert!(faults_of("mod low {} mod other {}").contains("does not list `other`"));
    }
}
