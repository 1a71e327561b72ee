//! C programs whose threads each take a path of their own through `setjmp` and `longjmp`,
//! variable-length arrays, `alloca`, computed `goto`, tail calls, signals and thread-local variables.

use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use super::{Language, Sources};

const PRELUDE: &str = include_str!("prelude.h");
/// More than one wave of either vendor.
const THREADS: u32 = 70;
const DEEPEST_BLOCK: u32 = 3;

struct Writer {
    rng: Rng,
    functions: usize,
    /// The function that is being written. It calls only later ones, so stacks stay small.
    current: usize,
    names: u32,
}

/// Writes the program for `seed` into `folder`.
pub fn write(seed: u64, folder: &Path) -> Result<Sources> {
    let mut rng = Rng::with_seed(seed);
    let functions = rng.usize(4..=7);
    let mut writer = Writer {
        rng,
        functions,
        current: 0,
        names: 0,
    };
    let names = Vec::from_iter((0..functions).map(|index| format!("f{index}"))).join(", ");
    let mut text = format!(
        "#define THREADS {THREADS}\n#include \"prelude.h\"\n\nstatic Function {names};\n\
         static Function *const table[] = {{{names}}};\nFunction *volatile pointers[] = {{{names}}};\n"
    );
    for index in 0..functions {
        text += &writer.function(index);
    }
    fs::write(folder.join("prelude.h"), PRELUDE)?;
    fs::write(folder.join("main.c"), text)?;
    Ok(Sources {
        language: Language::C,
        files: vec!["main.c".into()],
        flags: vec!["-pthread".into()],
        threads: THREADS,
    })
}

impl Writer {
    fn function(&mut self, index: usize) -> String {
        self.current = index;
        let attribute = if self.rng.bool() { "NOINLINE " } else { "" };
        let body = self.block("guard", 0);
        let ending = match self.callee().filter(|_| self.rng.bool()) {
            Some(callee) => {
                format!("Function *next = {callee};\nMUSTTAIL return next(guard, value + total);")
            }
            None => "return value * 3 + total;".into(),
        };
        format!(
            "\nstatic __thread unsigned short own{index}[3] = {{{index}}};\n\
             {attribute}static unsigned f{index}(struct Guard *guard, unsigned value) {{\n\
             volatile unsigned total = value;\nif (!fuel) return 0;\nfuel--;\n{body}\n{ending}\n}}\n"
        )
    }

    /// An expression for a later function, if there is one.
    fn callee(&mut self) -> Option<String> {
        let (first, count) = (self.current + 1, self.functions - self.current - 1);
        (count != 0).then(|| match self.rng.u8(..4) {
            0 => format!("table[{first} + below({count})]"),
            1 => format!("pointers[{first} + below({count})]"),
            _ => format!("f{}", first + self.rng.usize(..count)),
        })
    }

    /// `guard` is an expression for the innermost one.
    fn block(&mut self, guard: &str, depth: u32) -> String {
        let count = self.rng.u32(1..=if depth == 0 { 4 } else { 2 });
        let statements = (0..count).map(|_| match depth < DEEPEST_BLOCK && self.rng.u8(..5) < 3 {
            true => self.compound(guard, depth + 1),
            false => self.simple(guard),
        });
        format!("{{\n{}\n}}", Vec::from_iter(statements).join("\n"))
    }

    fn simple(&mut self, guard: &str) -> String {
        let (own, levels, value) = (self.current, self.rng.u8(..3), self.rng.u8(..4));
        match (self.rng.u8(..10), self.callee()) {
            (0..=2, Some(callee)) => {
                format!("{{ Function *next = {callee}; see(next({guard}, total)); }}")
            }
            (3, Some(callee)) => format!("through_sort({callee}, {guard});"),
            (4, Some(callee)) => format!("through_signal({callee}, {guard});"),
            (5, Some(callee)) => format!("see(through_arguments(2, {callee}, {guard}));"),
            (6, _) => "if (below(5) == 0) return total;".into(),
            (7 | 0, _) => format!("see(own{own}[below(3)] += total++);"),
            _ => format!("if (below(3) == 0) jump({guard}, {levels}, {value});"),
        }
    }

    fn compound(&mut self, guard: &str, depth: u32) -> String {
        self.names += 1;
        let (n, kind) = (self.names, self.rng.u8(..8));
        let inner = if kind < 3 {
            format!("&g{n}")
        } else {
            guard.into()
        };
        let (body, other) = (self.block(&inner, depth), self.simple(guard));
        let length = format!(
            "unsigned n{n} = 1 + below({});",
            [8, 60, 200][self.rng.usize(..3)]
        );
        let (saves, declared) = (
            self.rng.u8(..2),
            format!("struct Guard g{n}; g{n}.outer = {guard};"),
        );
        match kind {
            0 | 1 => format!(
                "{{ {declared}\nswitch (sigsetjmp(g{n}.place, {saves})) {{\ncase 0: {body} break;\n\
                 case 1: see(value); {other}\ndefault: see(total); }} }}"
            ),
            2 => format!(
                "{{ {declared} volatile int t{n} = 0;\nsigsetjmp(g{n}.place, {saves});\nif (t{n}++ < 3) {body} see(t{n}); }}"
            ),
            3 => format!(
                "{{ {length} unsigned a{n}[n{n}]; fill(a{n}, n{n}, total);\n{body} check(a{n}, n{n}); }}"
            ),
            4 => format!(
                "{{ {length} unsigned *a{n} = alloca(4 * n{n}); fill(a{n}, n{n}, total);\n{body} check(a{n}, n{n}); }}"
            ),
            5 => format!(
                "for (volatile int t{n} = below(3); t{n} >= 0; t{n}--) {{ {length} unsigned a{n}[n{n}];\n\
                 fill(a{n}, n{n}, t{n}); if (below(3) == 0) continue;\n{body} check(a{n}, n{n}); }}"
            ),
            // clang takes any computed `goto` to reach every such label, so these are in no array's scope.
            6 if depth == 1 => format!(
                "{{ static void *const to{n}[] = {{&&a{n}, &&b{n}, &&c{n}}}; volatile int t{n} = 0;\n\
                 goto *to{n}[below(3)];\na{n}: {body}\nb{n}: {other}\nif (t{n}++ < 2) goto *to{n}[below(3)];\nc{n}:; }}"
            ),
            _ => format!("if (below(2)) {body} else {{ {other} }}"),
        }
    }
}
