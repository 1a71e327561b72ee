//! A wave's rows, and the ops that bring operands to and from them.
//!
//! A vector register is a row, whose bits above 32 mean nothing. Each aligned pair of scalar registers is
//! one scalar. An instruction becomes several ops: those that select, widen and modify its inputs, its
//! own, and those that put its result in place.

use gpuc_sim::Module;
use gpuc_sim::front_end::{Action, Field, Guard, Op, Origin, Row, Space, WaveOp};
use rustc_hash::FxHashMap;

use crate::chip::Chip;
use crate::instruction::Unused;
use crate::operand::{self as named, FIRST_ACCUMULATOR, LOW_WORD, Operand, Place};

/// The error says what the simulator lacks.
pub type Lowered<T = ()> = Result<T, String>;

const SCC_ROW: u32 = Row::HEADER;
const MODE_ROW: u32 = SCC_ROW + 1;
const LANE_ROW: u32 = MODE_ROW + 1;
const SCALAR_ROWS: u32 = LANE_ROW + 1;
const VECTOR_ROWS: u32 = SCALAR_ROWS + 64;

/// Where a scalar operand is.
#[derive(Clone, Copy)]
pub struct Scalar {
    pub row: Row,
    pub field: Field,
}

impl Scalar {
    pub fn whole(row: Row) -> Self {
        Self {
            row,
            field: Field::WHOLE,
        }
    }
}

/// What the hints say about an instruction's access to memory.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    /// It is volatile or atomic, which its cache bits may not show.
    pub is_strong: bool,
    pub overreads: bool,
}

/// How the code is laid out, and what its kernels ask for.
#[derive(Clone, Copy)]
pub struct Setting {
    pub chip: Chip,
    pub lanes: u32,
    /// What is added to an address in the code object.
    pub base: u64,
    /// The most vector and accumulation registers that a kernel has.
    pub registers: [u32; 2],
    /// How many times over the stack pointer counts each byte.
    pub stack_scale: u64,
    /// The bits of `MODE` that may differ from the default.
    pub modes: u32,
}

pub struct Builder<'a> {
    pub module: &'a mut Module,
    pub setting: Setting,
    pub origin: Origin,
    /// The scalar that holds the lanes on which vector ops run.
    pub mask: Row,
    pub marks: Marks,
    pub is_in_kernel: bool,
    /// The generic address of the latest flat access.
    pub flat_address: Option<Row>,
    /// Between `s_set_gpr_idx_on` and `off`, a bit for each input and the output that is indexed.
    pub indexed: u32,
    /// The bits of `MODE` that some instruction writes.
    pub written_modes: u32,
    pub rows: u32,
    temporaries: Vec<Row>,
    in_use: usize,
    constants: FxHashMap<u64, Row>,
}

pub fn scc() -> Row {
    Row::register(SCC_ROW)
}

pub fn mode() -> Row {
    Row::register(MODE_ROW)
}

/// Each lane's number.
pub fn lane() -> Row {
    Row::register(LANE_ROW)
}

/// The row of a scalar register and its neighbour.
pub fn pair(number: u8) -> Row {
    Row::register(SCALAR_ROWS + u32::from(number / 2))
}

pub fn exec() -> Row {
    pair(named::EXEC)
}

impl<'a> Builder<'a> {
    pub fn new(module: &'a mut Module, setting: Setting) -> Self {
        Self {
            module,
            setting,
            origin: Origin::default(),
            mask: exec(),
            marks: Marks::default(),
            is_in_kernel: false,
            flat_address: None,
            indexed: 0,
            written_modes: 0,
            rows: VECTOR_ROWS + setting.registers[0] + setting.registers[1],
            temporaries: Vec::new(),
            in_use: 0,
            constants: FxHashMap::default(),
        }
    }

    pub fn start_instruction(&mut self, origin: Origin) {
        (self.origin, self.mask, self.in_use) = (origin, exec(), 0);
    }

    /// A row that nothing else uses.
    pub fn new_row(&mut self) -> Row {
        self.rows += 1;
        Row::register(self.rows - 1)
    }

    /// A row that lasts to the end of the instruction.
    pub fn temporary(&mut self) -> Row {
        if self.in_use == self.temporaries.len() {
            let row = self.new_row();
            self.temporaries.push(row);
        }
        self.in_use += 1;
        self.temporaries[self.in_use - 1]
    }

    pub fn constant(&mut self, value: u64) -> Row {
        *(self.constants.entry(value)).or_insert_with(|| self.module.add_constant(value))
    }

    /// Adds an op that runs once for the wave.
    pub fn push_scalar(
        &mut self,
        action: impl Into<Action>,
        outputs: &[Row],
        inputs: &[Row],
    ) -> &mut Op {
        (self.module.code).push_mut(Op::new(action.into(), outputs, inputs, self.origin))
    }

    /// Adds an op that runs on the lanes of `mask`.
    pub fn push(&mut self, action: impl Into<Action>, outputs: &[Row], inputs: &[Row]) -> &mut Op {
        let guard = Guard {
            predicate: self.mask,
            negated: false,
        };
        let op = self.push_scalar(action, outputs, inputs);
        op.guard = Some(guard);
        op
    }

    /// Adds such an op that sets a temporary.
    pub fn result_of(&mut self, action: impl Into<Action>, inputs: &[Row]) -> Row {
        let output = self.temporary();
        self.push(action, &[output], inputs);
        output
    }

    pub fn map<const N: usize>(
        &mut self,
        inputs: [Row; N],
        f: impl Fn([u64; N]) -> u64 + Copy + Send + Sync + 'static,
    ) -> Row {
        self.result_of(Action::map(f), &inputs)
    }

    /// The same for an `f` that only moves, clears or flips bits.
    fn move_bits<const N: usize>(
        &mut self,
        output: Row,
        inputs: [Row; N],
        f: impl Fn([u64; N]) -> u64 + Copy + Send + Sync + 'static,
    ) -> Row {
        self.push(Action::map(f), &[output], &inputs)
            .flow
            .is_monotone = true;
        output
    }

    pub fn copy(&mut self, to: Row, from: Row) {
        if to != from {
            self.push(Action::map(|[it]| it), &[to], &[from])
                .flow
                .byte_sources = Some([1, 2, 4, 8, 16, 32, 64, 128]);
        }
    }

    /// Sets a scalar to `f` of some others.
    pub fn set_scalar<const N: usize>(
        &mut self,
        output: Scalar,
        inputs: [Scalar; N],
        f: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
    ) -> &mut Op {
        const { assert!(N <= 3) };
        let fields = inputs.map(|it| it.field);
        let action = Action::scalar(move |rows: [u64; 4]| {
            let values = std::array::from_fn(|index| fields[index].get(rows[index]));
            [output.field.set(rows[3], f(values))]
        });
        let mut rows = [self.constant(0); 4];
        rows[..N].copy_from_slice(&inputs.map(|it| it.row));
        if output.field != Field::WHOLE {
            rows[3] = output.row;
        }
        self.push_scalar(action, &[output.row], &rows)
    }

    /// The same for a temporary.
    pub fn map_scalar<const N: usize>(
        &mut self,
        inputs: [Scalar; N],
        f: impl Fn([u64; N]) -> u64 + Send + Sync + 'static,
    ) -> Row {
        let output = self.temporary();
        self.set_scalar(Scalar::whole(output), inputs, f);
        output
    }

    pub fn move_scalar(&mut self, to: Scalar, from: Scalar) {
        self.set_scalar(to, [from], |[it]| it).flow.is_monotone = true;
    }

    /// A scalar of its own for an operand's value.
    pub fn alone(&mut self, scalar: Scalar) -> Row {
        match scalar.field {
            Field::WHOLE => scalar.row,
            _ => self.map_scalar([scalar], |[it]| it),
        }
    }

    /// The lanes of the wave that a scalar register holds.
    pub fn lanes_in(&self, number: u8) -> Scalar {
        let field = Field {
            shift: 0,
            bits: self.setting.lanes as u8,
        };
        Scalar {
            row: pair(number),
            field,
        }
    }

    pub fn scalar(&mut self, operand: &Operand) -> Lowered<Scalar> {
        let bits = operand.ty.bits().clamp(32, 64) as u8;
        let value = match operand.place {
            _ if let Some(value) = operand.constant() => value,
            Place::Off | Place::Absent => 0,
            Place::Scalar(number @ ..128) if bits == 32 || number % 2 == 0 => {
                let field = Field {
                    shift: 32 * (number % 2),
                    bits,
                };
                return Ok(Scalar {
                    row: pair(number),
                    field,
                });
            }
            Place::Scalar(named::SCC) => return Ok(Scalar::whole(scc())),
            Place::Scalar(number @ (named::VCCZ | named::EXECZ)) => {
                let lanes = self.lanes_in(if number == named::VCCZ {
                    named::VCC
                } else {
                    named::EXEC
                });
                return Ok(Scalar::whole(
                    self.map_scalar([lanes], |[it]| (it == 0).into()),
                ));
            }
            Place::Scalar(named::SHARED_BASE) => Space::Shared.window(),
            Place::Scalar(named::SHARED_LIMIT) => Space::Shared.window() | u64::from(u32::MAX),
            Place::Scalar(named::PRIVATE_BASE) => Space::Local.window(),
            Place::Scalar(named::PRIVATE_LIMIT) => Space::Local.window() | u64::from(u32::MAX),
            _ => return Err("this scalar operand".into()),
        };
        Ok(Scalar::whole(
            self.constant(Field { shift: 0, bits }.get(value)),
        ))
    }

    pub fn scalar_output(&mut self, operand: &Operand) -> Lowered<Scalar> {
        match operand.place {
            Place::Scalar(named::NULL) => Ok(Scalar::whole(self.temporary())),
            Place::Scalar(..128) => self.scalar(operand),
            _ => Err("this scalar output".into()),
        }
    }

    /// The row of a vector operand's register with this index.
    pub fn register(&self, operand: &Operand, index: u16) -> Lowered<Row> {
        let [plain, accumulators] = self.setting.registers;
        let (first, number, count) = match operand.place {
            Place::Vector(number @ FIRST_ACCUMULATOR..) => {
                (plain, number - FIRST_ACCUMULATOR, accumulators)
            }
            Place::Vector(number) => (0, number, plain),
            _ => return Err("a scalar in place of this vector register".into()),
        };
        match u32::from(number + index) {
            number if number < count => Ok(Row::register(VECTOR_ROWS + first + number)),
            _ => Err("a register that no kernel's descriptor asks for".into()),
        }
    }

    /// How many rows of plain vector registers there are from this one on.
    pub fn rows_from(&self, row: Row) -> u32 {
        (VECTOR_ROWS + self.setting.registers[0]).saturating_sub(row.index() as u32)
    }

    pub fn broadcast(&mut self, scalar: Scalar) -> Row {
        match scalar {
            Scalar {
                row,
                field: Field::WHOLE,
            } if row.is_constant() => row,
            _ => self.result_of(Action::Wave(WaveOp::Broadcast(scalar.field)), &[scalar.row]),
        }
    }

    pub fn join(&mut self, low: Row, high: Row) -> Row {
        let output = self.temporary();
        self.move_bits(output, [low, high], |[low, high]| {
            high << 32 | u64::from(low as u32)
        })
    }

    /// An operand's bits in each lane, before any selection or modifier.
    pub fn raw(&mut self, operand: &Operand) -> Lowered<Row> {
        if let Place::Vector(_) = operand.place {
            let low = self.register(operand, 0)?;
            return Ok(match operand.ty.registers() {
                1 => low,
                _ => self.join(low, self.register(operand, 1)?),
            });
        }
        let scalar = self.scalar(operand)?;
        Ok(match operand.is_mask {
            true => self.result_of(Action::Wave(WaveOp::Spread(scalar.field)), &[scalar.row]),
            false => self.broadcast(scalar),
        })
    }

    /// Applies an operand's selection and modifiers to its raw bits.
    pub fn modified(&mut self, operand: &Operand, raw: Row) -> Row {
        let Some(modify) = modifier(operand) else {
            return raw;
        };
        let output = self.temporary();
        self.move_bits(output, [raw], move |[bits]| modify(bits))
    }

    /// An operand's value in each lane.
    pub fn input(&mut self, operand: &Operand) -> Lowered<Row> {
        if let (Some(bits), Some(modify)) = (operand.constant(), modifier(operand)) {
            return Ok(self.constant(modify(bits)));
        }
        let raw = self.raw(operand)?;
        Ok(self.modified(operand, raw))
    }

    /// The row in which to make a vector operand's new value: its own, if it gets all of it.
    pub fn row_for(&mut self, output: &Operand) -> Lowered<Row> {
        match output.part {
            None if output.ty.bits() >= 32 => self.register(output, 0),
            _ => Ok(self.temporary()),
        }
    }

    /// Puts a value into a vector operand.
    pub fn write(&mut self, output: &Operand, value: Row, unused: Unused) -> Lowered {
        let (low, bits) = (self.register(output, 0)?, output.ty.bits().min(32) as u8);
        let part = output.part.unwrap_or(Field { shift: 0, bits });
        // SDWA may ask for more bits than the result has.
        let result = Field {
            shift: 0,
            bits: bits.min(part.bits),
        };
        if result == LOW_WORD {
            self.copy(low, value);
        } else if unused == Unused::Keep {
            self.move_bits(low, [low, value], move |[old, new]| {
                part.set(old, result.get(new))
            });
        } else {
            let sign = u64::from(unused == Unused::Sign) << (part.bits - 1);
            self.move_bits(low, [value], move |[new]| {
                (result.get(new) ^ sign).wrapping_sub(sign) << part.shift
            });
        }
        if output.ty.registers() == 2 {
            self.move_bits(self.register(output, 1)?, [value], |[whole]| whole >> 32);
        }
        Ok(())
    }

    /// Puts one bit of each lane's value into a scalar. Lanes that are masked off give zero.
    pub fn ballot(&mut self, output: Scalar, value: Row, bit: u8) {
        let action = Action::Wave(WaveOp::Ballot {
            bit,
            to: output.field,
        });
        self.push_scalar(action, &[output.row], &[value, self.mask]);
    }

    /// Masks off the lanes whose `condition` is false, for the rest of the instruction.
    pub fn keep_lanes(&mut self, condition: Row) {
        let kept = self.temporary();
        self.ballot(Scalar::whole(kept), condition, 0);
        self.mask = kept;
    }
}

/// None if the raw bits are the value.
fn modifier(operand: &Operand) -> Option<impl Fn(u64) -> u64 + Copy + Send + Sync + use<>> {
    let size = operand.ty.bits().min(64);
    let part = operand
        .part
        .filter(|it| it.shift != 0 || u32::from(it.bits) < size);
    let [extended, abs, neg] = [
        (operand.extends_sign, part.map_or(size, |it| it.bits.into())),
        (operand.abs, size),
        (operand.neg, size),
    ]
    .map(|(is_set, bits)| u64::from(is_set) << (bits - 1));
    let field = part.unwrap_or(Field {
        shift: 0,
        bits: size as u8,
    });
    (part.is_some() || abs | neg != 0).then_some(move |bits: u64| {
        (field.get(bits) ^ extended).wrapping_sub(extended) & !abs ^ neg
    })
}
