//! PTX or SASS as instructions with labels, and where each can lead.

use std::collections::HashMap;

pub struct Instruction {
    pub function: String,
    pub is_guarded: bool,
    pub opcode: String,
    pub operands: Vec<String>,
}

pub struct Listing {
    pub code: Vec<Instruction>,
    /// Functions too.
    labels: HashMap<String, usize>,
}

impl Listing {
    /// Takes what `nvdisasm -c` prints.
    pub fn of_sass(text: &str) -> Self {
        let (mut listing, mut function) = (Self::empty(), "");
        for line in text.lines() {
            if let Some(label) = line.strip_suffix(':') {
                function = if label.starts_with(".L") {
                    function
                } else {
                    label
                };
                listing.labels.insert(label.into(), listing.code.len());
            } else if let Some((_, rest)) = line.split_once("*/") {
                listing.push(function, rest);
            }
        }
        listing
    }

    /// Takes what LLVM or nvcc writes.
    pub fn of_ptx(text: &str) -> Self {
        let (mut listing, mut function, mut statement) = (Self::empty(), "", String::new());
        for line in text.lines().filter_map(|line| line.split("//").next()) {
            if line.starts_with('.') && (line.contains(".func") || line.contains(".entry")) {
                function = line
                    .trim_end_matches(['(', ')'])
                    .rsplit(' ')
                    .next()
                    .unwrap();
            } else if line == "{" {
                listing.labels.insert(function.into(), listing.code.len());
            } else if let Some(label) = line.trim_end().strip_suffix(':') {
                listing
                    .labels
                    .insert(label.trim().into(), listing.code.len());
            } else if line.starts_with('\t') {
                // nvcc spreads a call over several lines.
                statement += line.trim_start_matches(['\t', '{', '}', ' ']);
                if statement.contains(';') || statement.starts_with('.') {
                    listing.push(function, &std::mem::take(&mut statement));
                }
            }
        }
        listing
    }

    fn empty() -> Self {
        Self {
            code: Vec::new(),
            labels: HashMap::new(),
        }
    }

    fn push(&mut self, function: &str, text: &str) {
        for statement in text
            .split_inclusive(';')
            .filter_map(|it| it.strip_suffix(';'))
        {
            let words = statement.split([' ', '\t', ',', '`', '(', ')']);
            let mut words = words.filter(|it| !it.is_empty()).peekable();
            let is_guarded = words.next_if(|it| it.starts_with('@')).is_some();
            if let Some(opcode) = words.next().filter(|it| !it.starts_with('.')) {
                self.code.push(Instruction {
                    function: format!("{:#}", rustc_demangle::demangle(function)),
                    is_guarded,
                    opcode: opcode.to_lowercase(),
                    operands: words.map(|it| it.replace(".reuse", "")).collect(),
                });
            }
        }
    }

    pub fn is(&self, at: usize, names: &[&str]) -> bool {
        names.contains(&self.code[at].opcode.split('.').next().unwrap())
    }

    fn target(&self, at: usize) -> Option<usize> {
        (self.code[at].operands.iter()).find_map(|it| self.labels.get(it).copied())
    }

    /// The start of the function that this calls directly.
    pub fn callee(&self, at: usize) -> Option<usize> {
        self.target(at).filter(|_| self.is(at, &["call"]))
    }

    /// Within its function.
    pub fn successors(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let instruction = &self.code[at];
        let jumps = self.is(at, &["bra"]);
        // In SASS a branch can depend on an operand, or on whether the warp has diverged.
        let is_plain =
            matches!(&*instruction.opcode, "bra" | "bra.uni") && instruction.operands.len() == 1;
        let leaves = !instruction.is_guarded && (is_plain || self.is(at, &["ret", "exit", "trap"]));
        let next = self
            .code
            .get(at + 1)
            .filter(|it| !leaves && it.function == instruction.function);
        (self.target(at).filter(|_| jumps).into_iter()).chain(next.map(|_| at + 1))
    }
}
