//! The places in the library's source that order memory, and their instructions in linked PTX.

use std::fmt;
use std::fs;
use std::path::Path;

use anyhow::Result;
use gpuc_toolchain::files;

/// Below `device/src`.
const SOURCES: [&str; 3] = ["rpc", "heap", "file/lock.rs"];
const CALLS: [&str; 3] = ["arch::fence_", ".sync()", "_acquire("];
/// The comment above a site that no test can check starts its explanation with this.
pub const EXCUSE: &str = "No test fails without this";

pub struct Site {
    /// From `device/src`.
    file: String,
    line: usize,
    pub code: String,
    pub is_excused: bool,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}:{}", self.file, self.line))
    }
}

pub fn find_all(device: &Path) -> Result<Vec<Site>> {
    let mut sites = Vec::new();
    for path in files::below(device)? {
        let file = path.strip_prefix(device)?;
        if !SOURCES.iter().any(|source| file.starts_with(source)) {
            continue;
        }
        let mut comment = String::new();
        for (line, code) in (1..).zip(fs::read_to_string(&path)?.lines().map(str::trim)) {
            if let Some(text) = code.strip_prefix("//") {
                comment += text;
                continue;
            }
            if CALLS.iter().any(|call| code.contains(call)) {
                sites.push(Site {
                    file: file.display().to_string(),
                    line,
                    code: code.to_owned(),
                    is_excused: comment.contains(EXCUSE),
                });
            }
            comment.clear();
        }
    }
    Ok(sites)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutation {
    /// A fence or a sync goes, and an acquire becomes relaxed.
    Removed,
    /// The next smaller scope.
    Narrowed,
    /// `fence.sc` becomes `fence.acq_rel`.
    Weakened,
}

impl Mutation {
    pub const ALL: [Self; 3] = [Self::Removed, Self::Narrowed, Self::Weakened];

    /// What it makes of a line of PTX, if it applies.
    pub fn of(self, line: &str) -> Option<String> {
        let opcode = line.split_whitespace().next()?;
        let is_fence = opcode.starts_with("fence.");
        let acquires = opcode.contains(".acquire.");
        let changed = match self {
            Self::Removed if is_fence || opcode == "bar.warp.sync" => String::new(),
            Self::Removed if acquires => line.replace(".acquire.", ".relaxed."),
            Self::Narrowed if is_fence || acquires => {
                line.replace(".gpu", ".cta").replace(".sys", ".gpu")
            }
            Self::Weakened => line.replace("fence.sc.", "fence.acq_rel."),
            _ => return None,
        };
        (changed != line).then_some(changed)
    }
}

impl Site {
    /// Whether the comment of a `.loc` line, which lists the inlined calls from the innermost, has
    /// this site as the first place in the library above `arch`.
    fn is_at(&self, loc: &str) -> bool {
        let mut places = loc
            .split_whitespace()
            .filter_map(|word| word.split_once("device/src/"));
        let place = places.find(|(_, place)| !place.starts_with("arch/"));
        place.is_some_and(|(_, place)| place.starts_with(&format!("{self}:")))
    }

    /// The PTX with every copy of this site changed, unless it has none that can be.
    pub fn mutate(&self, ptx: &str, mutation: Mutation) -> Option<String> {
        let (mut mutant, mut loc, mut is_changed) = (String::new(), "", false);
        for line in ptx.lines() {
            if line.trim_start().starts_with(".loc") && line.contains("//") {
                loc = line;
            }
            let changed = mutation.of(line).filter(|_| self.is_at(loc));
            is_changed |= changed.is_some();
            mutant += changed.as_deref().unwrap_or(line);
            mutant.push('\n');
        }
        is_changed.then_some(mutant)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mutation_changes_only_the_instructions_of_its_own_line() {
        let at = |line, instruction| {
            let calls =
                format!("device/src/arch/nvptx.rs:9:5 @[ device/src/rpc/post.rs:{line}:9 ]");
            format!(".loc 1 9 5 // {calls}\n{instruction}\n")
        };
        let ptx = |first| at(12, first) + &at(120, "fence.sc.sys;");
        let site = Site {
            file: "rpc/post.rs".into(),
            line: 12,
            code: String::new(),
            is_excused: false,
        };
        for (before, afters) in [
            (
                "fence.sc.sys;",
                [Some(""), Some("fence.sc.gpu;"), Some("fence.acq_rel.sys;")],
            ),
            (
                "ld.acquire.gpu.b32 %r, [%d];",
                [
                    Some("ld.relaxed.gpu.b32 %r, [%d];"),
                    Some("ld.acquire.cta.b32 %r, [%d];"),
                    None,
                ],
            ),
            ("bar.warp.sync %r;", [Some(""), None, None]),
            ("ld.relaxed.gpu.b32 %r, [%d];", [None; 3]),
        ] {
            let mutants = Mutation::ALL.map(|mutation| site.mutate(&ptx(before), mutation));
            assert_eq!(mutants, afters.map(|after| after.map(ptx)));
        }
    }
}
