//! Random expressions, compiled for the vector and for the scalar ALU, against LLVM's constant folder.
//!
//! They avoid the faults of LLVM's that `half_products` and `scalar_bit_tests` mend.
//! `GPUC_AMD_EXPRESSIONS` sets how many batches there are.

use std::fmt::Write;

use super::kernel::{TARGETS, tool};

const EXPRESSIONS: usize = 150;
const CASES: usize = 24;

#[derive(Clone, Copy, PartialEq)]
struct Type {
    /// `i` for an integer, and otherwise the name in an intrinsic's.
    kind: &'static str,
    bits: u32,
    count: u32,
}

const fn ty(kind: &'static str, bits: u32, count: u32) -> Type {
    Type { kind, bits, count }
}

const I32: Type = ty("i", 32, 1);
const I64: Type = ty("i", 64, 1);
const TYPES: [Type; 17] = [
    ty("i", 8, 1),
    ty("i", 16, 1),
    ty("i", 16, 1),
    I32,
    I32,
    I32,
    I64,
    ty("i", 16, 2),
    ty("i", 8, 4),
    ty("i", 32, 2),
    ty("half", 16, 1),
    ty("float", 32, 1),
    ty("float", 32, 1),
    ty("double", 64, 1),
    ty("double", 64, 1),
    ty("half", 16, 2),
    ty("float", 32, 2),
];

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.count, self.kind) {
            (1, "i") => write!(f, "i{}", self.bits),
            (1, kind) => f.write_str(kind),
            (count, _) => write!(f, "<{count} x {}>", Type { count: 1, ..*self }),
        }
    }
}

impl Type {
    fn is_float(self) -> bool {
        self.kind != "i"
    }

    fn with_bits(self, bits: u32) -> Self {
        ty("i", bits, self.count)
    }

    fn whole(self) -> Self {
        ty("i", self.bits * self.count, 1)
    }

    fn splat(self, value: impl std::fmt::Display) -> String {
        match self.count {
            1 => value.to_string(),
            _ => format!("splat ({} {value})", Type { count: 1, ..self }),
        }
    }
}

/// Writes the body of a function of `%a`, `%b` and `%c`. No value is poison, and no NaN's bits show.
struct Writer {
    rng: fastrand::Rng,
    text: String,
    values: usize,
}

impl Writer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&Vec::from_iter(words.split(' ')))
    }

    fn other(&mut self, fits: impl Fn(Type) -> bool) -> Option<Type> {
        self.rng
            .choice(Vec::from_iter(TYPES.into_iter().filter(|&it| fits(it))))
    }

    fn emit(&mut self, instruction: String) -> String {
        self.values += 1;
        writeln!(self.text, "  %v{} = {instruction}", self.values).unwrap();
        format!("%v{}", self.values)
    }

    fn call(&mut self, t: Type, name: &str, count: usize, more: &str, depth: u32) -> String {
        let arguments = Vec::from_iter((0..count).map(|_| format!("{t} {}", self.value(t, depth))));
        self.emit(format!(
            "call {t} @llvm.{name}({}{more})",
            arguments.join(", ")
        ))
    }

    fn cast(&mut self, how: &str, from: Type, value: String, to: Type) -> String {
        if from == to {
            value
        } else {
            self.emit(format!("{how} {from} {value} to {to}"))
        }
    }

    fn without_nan(&mut self, t: Type, value: String, instead: &str) -> String {
        let is_nan = self.emit(format!("fcmp uno {t} {value}, {value}"));
        self.emit(format!(
            "select {} {is_nan}, {t} {}, {t} {value}",
            t.with_bits(1),
            t.splat(instead)
        ))
    }

    fn reinterpret(&mut self, from: Type, mut value: String, to: Type) -> String {
        if from.is_float() {
            value = self.without_nan(from, value, "3.0");
        }
        let value = self.cast("bitcast", from, value, to);
        if to.is_float() {
            self.without_nan(to, value, "0x7FF8000000000000")
        } else {
            value
        }
    }

    fn constant(&mut self, t: Type) -> String {
        if t.is_float() {
            return t.splat(
                self.word("0.0 -0.0 1.0 -1.0 0.5 2.0 4.0 -4.0 3.0 0.75 255.0 0x7FF0000000000000"),
            );
        }
        let (small, any) = (self.rng.i64(-16..65), self.rng.i64(..));
        let value = self.pick(&[
            small,
            small,
            any,
            any >> 32,
            any >> 32 & 0xffff_ffff,
            0xff,
            0xffff,
            0xff00,
            0xff_ffff,
        ]);
        t.splat(value << (64 - t.bits) >> (64 - t.bits))
    }

    fn argument(&mut self, t: Type) -> String {
        let (name, size) = (self.word("%a %b %c"), t.bits * t.count);
        let shift = self.rng.u32(..64 / size) * size;
        let part = self.emit(format!("lshr i64 {name}, {shift}"));
        let part = self.cast("trunc", I64, part, t.whole());
        self.reinterpret(t.whole(), part, t)
    }

    fn condition(&mut self, count: u32, depth: u32) -> String {
        let t = self.other(|it| it.count == count).unwrap();
        let (a, b) = (self.value(t, depth), self.value(t, depth));
        let relation = match t.is_float() {
            true => format!(
                "fcmp {}",
                self.word("oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno")
            ),
            false => format!(
                "icmp {}",
                self.word("eq ne ugt uge ult ule sgt sge slt sle")
            ),
        };
        self.emit(format!("{relation} {t} {a}, {b}"))
    }

    fn value(&mut self, t: Type, depth: u32) -> String {
        match (depth.checked_sub(1), self.rng.u8(..20)) {
            (None, ..5) | (_, 0) => self.constant(t),
            (None, _) | (_, 1) => self.argument(t),
            (Some(depth), 2) => {
                let (condition, a, b) = (
                    self.condition(t.count, depth),
                    self.value(t, depth),
                    self.value(t, depth),
                );
                self.emit(format!(
                    "select {} {condition}, {t} {a}, {t} {b}",
                    t.with_bits(1)
                ))
            }
            (Some(depth), 3) => self.moved(t, depth),
            (Some(depth), 4..9) => self.converted(t, depth),
            (Some(depth), _) if t.is_float() => self.float(t, depth),
            (Some(depth), _) => self.integer(t, depth),
        }
    }

    /// Shuffles a vector, or goes through one that is indexed as the program runs.
    fn moved(&mut self, t: Type, depth: u32) -> String {
        let (a, b) = (self.value(t, depth), self.value(t, depth));
        if t.count > 1 {
            let lanes = Vec::from_iter(
                (0..t.count).map(|_| format!("i32 {}", self.rng.u32(..2 * t.count))),
            );
            return self.emit(format!(
                "shufflevector {t} {a}, {t} {b}, {} <{}>",
                t.with_bits(32),
                lanes.join(", ")
            ));
        }
        let many = Type {
            count: self.pick(&[2, 4, 16]),
            ..t
        };
        let mut vector = format!(
            "<{}>",
            Vec::from_iter((0..many.count).map(|_| format!("{t} {}", self.constant(t)))).join(", ")
        );
        let index = |this: &mut Self| {
            let any = this.argument(I32);
            this.emit(format!("and i32 {any}, {}", many.count - 1))
        };
        for value in [a, b] {
            let index = index(self);
            vector = self.emit(format!(
                "insertelement {many} {vector}, {t} {value}, i32 {index}"
            ));
        }
        let index = index(self);
        self.emit(format!("extractelement {many} {vector}, i32 {index}"))
    }

    fn converted(&mut self, t: Type, depth: u32) -> String {
        if self.rng.u8(..4) == 0 {
            let from = self.other(|it| it.whole() == t.whole()).unwrap();
            let value = self.value(from, depth);
            return self.reinterpret(from, value, t);
        }
        let from = self.other(|it| it.count == t.count).unwrap();
        let (value, signed) = (self.value(from, depth), self.word("s u"));
        match (from.is_float(), t.is_float()) {
            (true, false) => self.emit(format!("call {t} @llvm.fpto{signed}i.sat({from} {value})")),
            (false, true) => self.cast(&format!("{signed}itofp"), from, value, t),
            (true, true)
                if t.bits == 16
                    && self
                        .text
                        .lines()
                        .last()
                        .is_some_and(|it| it.contains("fmul")) =>
            {
                self.argument(t)
            }
            (true, true) => self.cast(
                if from.bits < t.bits {
                    "fpext"
                } else {
                    "fptrunc"
                },
                from,
                value,
                t,
            ),
            _ if from.bits > t.bits => self.cast("trunc", from, value, t),
            _ => self.cast(if signed == "s" { "sext" } else { "zext" }, from, value, t),
        }
    }

    fn binary(&mut self, t: Type, names: &'static str, depth: u32) -> String {
        let (name, a, b) = (self.word(names), self.value(t, depth), self.value(t, depth));
        self.emit(format!("{name} {t} {a}, {b}"))
    }

    fn intrinsic(
        &mut self,
        t: Type,
        names: &'static str,
        count: usize,
        more: &str,
        depth: u32,
    ) -> String {
        let name = self.word(names);
        self.call(t, name, count, more, depth)
    }

    fn integer(&mut self, t: Type, depth: u32) -> String {
        match self.rng.u8(..20) {
            0..3 => {
                let (name, a, by) = (
                    self.word("shl lshr ashr"),
                    self.value(t, depth),
                    self.value(t, 0),
                );
                let by = self.emit(format!("and {t} {by}, {}", t.splat(t.bits - 1)));
                self.emit(format!("{name} {t} {a}, {by}"))
            }
            3 => {
                let (name, a, b) = (
                    self.word("udiv urem sdiv srem"),
                    self.value(t, depth),
                    self.value(t, depth),
                );
                let above = self.emit(format!("add {t} {b}, {}", t.splat(1)));
                let is_bad = self.emit(format!("icmp ult {t} {above}, {}", t.splat(2)));
                let b = self.emit(format!(
                    "select {} {is_bad}, {t} {}, {t} {b}",
                    t.with_bits(1),
                    t.splat(7)
                ));
                self.emit(format!("{name} {t} {a}, {b}"))
            }
            4 => {
                let (wide, how) = (t.with_bits(2 * t.bits), self.word("sext zext"));
                let [a, b] = [(); 2].map(|()| {
                    let value = self.value(t, depth);
                    self.cast(how, t, value, wide)
                });
                let name = self.word("mul mul add sub");
                let exact = self.emit(format!("{name} {wide} {a}, {b}"));
                let high = self.emit(format!("lshr {wide} {exact}, {}", wide.splat(t.bits)));
                self.cast("trunc", wide, high, t)
            }
            5 => {
                let (condition, how) = (self.condition(t.count, depth), self.word("sext zext"));
                self.cast(how, t.with_bits(1), condition, t)
            }
            6..9 => self.intrinsic(
                t,
                "smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat",
                2,
                "",
                depth,
            ),
            9 => self.intrinsic(t, "abs ctlz cttz", 1, ", i1 false", depth),
            10 => self.intrinsic(
                t,
                if t.bits > 8 {
                    "ctpop bitreverse bswap"
                } else {
                    "ctpop"
                },
                1,
                "",
                depth,
            ),
            11 => self.intrinsic(t, "fshl fshr", 3, "", depth),
            12 if t == I32 => {
                let selectors = u32::from_le_bytes([(); 4].map(|()| self.rng.u8(..15)));
                self.call(t, "amdgcn.perm", 2, &format!(", i32 {selectors}"), depth)
            }
            _ => self.binary(t, "add add sub mul and or xor", depth),
        }
    }

    fn float(&mut self, t: Type, depth: u32) -> String {
        match self.rng.u8(..14) {
            0 => {
                let value = self.value(t, depth);
                self.emit(format!("fneg {t} {value}"))
            }
            1..4 => self.intrinsic(
                t,
                "fabs fabs floor ceil trunc roundeven round sqrt",
                1,
                "",
                depth,
            ),
            4 | 5 => self.intrinsic(t, "minnum maxnum minimum maximum", 2, "", depth),
            6 | 7 => self.call(t, "fma", 3, "", depth),
            8 => {
                let (small, whole) = (
                    t.with_bits(if t.bits == 64 { 12 } else { 8 }),
                    t.with_bits(32),
                );
                let by = self.value(whole, 0);
                let by = self.cast("trunc", whole, by, small);
                let by = self.cast("sext", small, by, whole);
                self.call(t, "ldexp", 1, &format!(", {whole} {by}"), depth)
            }
            9 if t.count == 1 => match (self.rng.u8(..3), t.bits) {
                (0, 64) => {
                    // LLVM folds a NaN to itself, but the ISA looks only at the exponent.
                    let (angle, part) = (self.value(t, depth), self.rng.u8(..4));
                    let angle = self.without_nan(t, angle, "3.0");
                    self.emit(format!(
                        "call double @llvm.amdgcn.trig.preop(double {angle}, i32 {part})"
                    ))
                }
                _ => self.intrinsic(t, "amdgcn.fract amdgcn.frexp.mant", 1, "", depth),
            },
            _ => self.binary(t, "fadd fsub fmul fmul fdiv", depth),
        }
    }
}

fn expression(seed: u64) -> String {
    let mut w = Writer {
        rng: fastrand::Rng::with_seed(seed),
        text: String::new(),
        values: 0,
    };
    let (t, depth) = (w.pick(&TYPES), w.rng.u32(1..4));
    let value = w.value(t, depth);
    let bits = w.reinterpret(t, value, t.whole());
    let result = w.cast("zext", t.whole(), bits, I64);
    format!(
        "define internal i64 @e{seed}(i64 %a, i64 %b, i64 %c) alwaysinline {{\n{}  ret i64 {result}\n}}\n",
        w.text
    )
}

/// Words whose parts of any size are often small, extreme, or floats of a moderate size.
fn operand(rng: &mut fastrand::Rng) -> u64 {
    let size = [8, 16, 32, 64][rng.usize(..4)];
    (0..64 / size).fold(0, |word, index| {
        let (any, top) = (rng.u64(..), 1 << 63);
        let choices = [
            any,
            any,
            0,
            u64::MAX,
            top,
            !top,
            any >> rng.u32(..64),
            any >> 4 ^ top >> 1,
            any >> 4 ^ 0xb8 << 56,
            any << rng.u32(48..64),
        ];
        word | choices[rng.usize(..choices.len())] >> (64 - size) << (index * size)
    })
}

/// Each result, case by case, unless LLVM leaves it to the machine.
fn folded(functions: &str, seeds: &[u64], operands: &[u64]) -> Vec<Option<u64>> {
    let mut ir = format!("target triple = \"amdgcn-amd-amdhsa\"\n{functions}");
    for (index, [a, b, c]) in operands
        .as_chunks()
        .0
        .iter()
        .map(|it| it.map(|it| it as i64))
        .enumerate()
    {
        for seed in seeds {
            writeln!(ir, "define i64 @c{index}.{seed}() {{ %r = call i64 @e{seed}(i64 {a}, i64 {b}, i64 {c}) ret i64 %r }}").unwrap();
        }
    }
    let passes = [
        "-S",
        "-passes=always-inline,globaldce,function(instcombine<no-verify-fixpoint>)",
    ];
    let ir = String::from_utf8(tool("opt", &passes, ir.as_bytes())).unwrap();
    let results = ir
        .lines()
        .filter_map(|line| line.strip_prefix("  ret i64 "));
    results
        .map(|it| it.parse::<i64>().ok().map(|it| it as u64))
        .collect()
}

/// In `by_thread` the operands differ from lane to lane, and in `by_block` they are uniform.
fn kernels(functions: &str, seeds: &[u64]) -> Vec<u8> {
    let mut ir = functions.to_owned();
    for (kernel, index) in [("by_thread", "workitem"), ("by_block", "workgroup")] {
        writeln!(
            ir,
            "define amdgpu_kernel void @{kernel}(ptr addrspace(4) %in, ptr addrspace(1) %out) {{"
        )
        .unwrap();
        writeln!(ir, "%case = call i32 @llvm.amdgcn.{index}.id.x()").unwrap();
        writeln!(ir, "%enough = ptrtoint ptr addrspace(1) %out to i32").unwrap();
        for (at, name) in ["a", "b", "c"].into_iter().enumerate() {
            writeln!(
                ir,
                "%{name}.at = getelementptr [3 x i64], ptr addrspace(4) %in, i32 %case, i32 {at}"
            )
            .unwrap();
            writeln!(ir, "%{name} = load i64, ptr addrspace(4) %{name}.at").unwrap();
        }
        for (at, seed) in seeds.iter().enumerate() {
            writeln!(ir, "%r{at} = call i64 @e{seed}(i64 %a, i64 %b, i64 %c)").unwrap();
            writeln!(ir, "%p{at} = getelementptr [{EXPRESSIONS} x i64], ptr addrspace(1) %out, i32 %case, i32 {at}").unwrap();
            writeln!(ir, "store i64 %r{at}, ptr addrspace(1) %p{at}").unwrap();
            // A branch that is always taken, since short blocks keep LLVM quick.
            writeln!(ir, "%more{at} = icmp ugt i32 %enough, {at}").unwrap();
            writeln!(
                ir,
                "br i1 %more{at}, label %after{at}, label %end\nafter{at}:"
            )
            .unwrap();
        }
        ir += "br label %end\nend: ret void }\n";
    }
    tool(
        "opt",
        &["-S", "-passes=always-inline,globaldce"],
        ir.as_bytes(),
    )
}

#[test]
fn random_expressions_give_what_llvm_folds_them_to() {
    let batches = std::env::var("GPUC_AMD_EXPRESSIONS").map_or(1, |it| it.parse().unwrap());
    let mut wrong = Vec::new();
    for batch in 0..batches {
        let seeds = Vec::from_iter((batch * EXPRESSIONS as u64..).take(EXPRESSIONS));
        let (functions, mut rng) = (
            String::from_iter(seeds.iter().map(|&it| expression(it))),
            fastrand::Rng::with_seed(batch),
        );
        let operands = Vec::from_iter((0..3 * CASES).map(|_| operand(&mut rng)));
        let (expected, ir) = (
            folded(&functions, &seeds, &operands),
            String::from_utf8(kernels(&functions, &seeds)).unwrap(),
        );
        assert_eq!(expected.len(), CASES * EXPRESSIONS);
        assert!(expected.iter().flatten().count() > expected.len() * 9 / 10);
        for target in &TARGETS[..3 + batch as usize % 2] {
            let code = target.build(&ir, &["-disable-peephole"]);
            for (kernel, grid) in [
                ("by_thread", [1, CASES as u32]),
                ("by_block", [CASES as u32, 1]),
            ] {
                let results = code
                    .launch(kernel, grid, &operands, expected.len())
                    .unwrap_or_else(|it| panic!("{target:?}: {it}"));
                for (at, &seed) in seeds.iter().enumerate() {
                    let differs = |case: &usize| {
                        expected[case * EXPRESSIONS + at]
                            .is_some_and(|it| it != results[case * EXPRESSIONS + at])
                    };
                    if let Some(case) = (0..CASES).find(differs) {
                        let (given, at) = (&operands[3 * case..][..3], case * EXPRESSIONS + at);
                        wrong.push(format!(
                            "{target:?}, {kernel}: {:#x} for {:x?}, of {given:x?} in\n{}",
                            results[at],
                            expected[at],
                            expression(seed)
                        ));
                    }
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.concat());
}
