//! One function's names and ops.

use std::collections::{HashMap, HashSet};

use super::speculation::Speculation;
use super::{Linker, Usage, layout, rows};
use crate::module::{Extent, Function, Kernel, Symbol};
use crate::op::{Action, Op, Origin, Slot};
use crate::syntax::{self, Operand, Statement, Variable};
use crate::types::Space;
use crate::{ParseError, isa};

const MAX_REGISTERS: u64 = 1 << 22;
/// CUDA's limit on the parameters of a kernel.
const MAX_KERNEL_PARAMS: u64 = 32_764;

/// What a name in a function stands for.
#[derive(Clone, Copy)]
pub enum Name {
    /// A register, or a parameter of a call. Each 8 bytes take one row.
    Rows {
        first: u32,
        bytes: u64,
        is_param: bool,
    },
    /// The frame's object with this index.
    Local(usize),
    Label(u32),
    /// An index into the builder's `tables`.
    BranchTargets(usize),
    Symbol(Symbol),
}

#[derive(Default)]
struct Scope<'a> {
    names: HashMap<&'a str, Name>,
    /// Registers declared as `%r<N>`: the prefix, the first row, N, and each one's size.
    families: Vec<(&'a str, u32, u64, u64)>,
}

impl Scope<'_> {
    fn get(&self, name: &str) -> Option<Name> {
        let member = |&(prefix, first, count, bytes): &(&str, u32, u64, u64)| {
            let index = name
                .strip_prefix(prefix)?
                .parse()
                .ok()
                .filter(|&index: &u64| index < count)?;
            Some(Name::Rows {
                first: first + (index * bytes.div_ceil(8)) as u32,
                bytes,
                is_param: false,
            })
        };
        self.families
            .iter()
            .find_map(member)
            .or_else(|| self.names.get(name).copied())
    }
}

pub struct Builder<'a, 'b> {
    linker: &'b mut Linker<'a>,
    scopes: Vec<Scope<'a>>,
    /// The op that each label stands before.
    labels: Vec<usize>,
    registers: u32,
    pub tables: Vec<&'a [&'a str]>,
    pub function: Function,
    pub ops: Vec<Op>,
    pub origin: Origin,
    /// The register that holds the carry flag.
    pub carry: Slot,
    /// Whether `sim.overread` has marked the next load.
    pub overread: bool,
    pub usage: Usage,
    pub speculation: Speculation,
}

impl<'a, 'b> Builder<'a, 'b> {
    /// Adds a function to the module.
    pub fn lower(
        linker: &'b mut Linker<'a>,
        source: &'a syntax::Function<'a>,
        body: &'a [Statement<'a>],
    ) -> Result<(), ParseError> {
        let entry = linker.module.code.len() as u32;
        let mut builder = Self {
            linker,
            scopes: vec![Scope::default()],
            labels: Vec::new(),
            registers: Slot::HEADER_ROWS,
            tables: Vec::new(),
            function: Function {
                name: source.name.to_owned(),
                entry,
                ..Function::default()
            },
            ops: Vec::new(),
            origin: Origin {
                ptx_line: source.line,
                ..Origin::default()
            },
            carry: Slot::LINK,
            overread: false,
            usage: Usage::default(),
            speculation: Speculation::default(),
        };
        if source.is_kernel {
            builder.declare_kernel_params(source)?;
        } else {
            builder.declare_params(source, body)?;
        }
        let fixed = Slot::HEADER_ROWS + builder.function.result_rows + builder.function.param_rows;
        builder.carry = builder.temporary();
        builder.block(body)?;
        builder
            .ops
            .push(Op::synthetic(builder.return_action(), builder.origin));

        let results = Slot::HEADER_ROWS..Slot::HEADER_ROWS + builder.function.result_rows;
        let results: Vec<_> = results.map(Slot::register).collect();
        let droppable = (builder.speculation).droppable(&builder.ops, &builder.labels, &results);
        builder
            .usage
            .record(&builder.ops, fixed, builder.registers, &droppable);
        super::masks::mark_bare(&mut builder.ops);

        let Self {
            linker,
            ops,
            labels,
            registers,
            mut function,
            ..
        } = builder;
        let mut layout = layout::lay_out(ops, &labels, entry);
        function.rows = rows::pack(&mut layout, fixed, registers);
        linker.module.code.append(&mut layout.ops);
        linker.module.functions.push(function);
        Ok(())
    }

    fn declare_kernel_params(&mut self, source: &syntax::Function<'a>) -> Result<(), ParseError> {
        let mut params = Vec::new();
        let mut end = 0u64;
        for param in &source.params {
            let offset = end.next_multiple_of(param.align);
            end = offset + param.bytes;
            if end > MAX_KERNEL_PARAMS {
                let message = format!(
                    "the parameters of `{}` exceed {MAX_KERNEL_PARAMS} bytes",
                    source.name
                );
                return Err(ParseError {
                    line: param.line,
                    message,
                });
            }
            params.push((offset, param.bytes));
            self.bind(
                param.name,
                Name::Symbol(Symbol::Variable(Space::Param, offset)),
            );
        }
        let syntax::Function {
            max_threads,
            required_threads,
            ..
        } = *source;
        self.function.kernel = Some(Kernel {
            params,
            max_threads,
            required_threads,
        });
        Ok(())
    }

    fn declare_params(
        &mut self,
        source: &syntax::Function<'a>,
        body: &[Statement<'a>],
    ) -> Result<(), ParseError> {
        source
            .results
            .iter()
            .try_for_each(|result| self.declare(result))?;
        self.function.result_rows = self.registers - Slot::HEADER_ROWS;
        source
            .params
            .iter()
            .try_for_each(|param| self.declare(param))?;
        self.function.param_rows = self.registers - Slot::HEADER_ROWS - self.function.result_rows;

        // PTX moves a parameter to the stack if its address is taken.
        let mut addressed = HashSet::new();
        find_addressed(body, &mut addressed);
        for param in source
            .params
            .iter()
            .filter(|param| param.space.is_some() && addressed.contains(param.name))
        {
            if let Some(Name::Rows { first, bytes, .. }) = self.lookup(param.name) {
                let object = self.declare_local(param);
                self.ops
                    .push(isa::spill_param(first, bytes, object, self.origin));
            }
        }
        Ok(())
    }

    fn bind(&mut self, name: &'a str, meaning: Name) {
        self.scope().names.insert(name, meaning);
    }

    fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes
            .last_mut()
            .expect("the function's own scope is never left")
    }

    fn declare_local(&mut self, variable: &Variable<'a>) -> usize {
        let object = self.function.locals.len();
        self.function.locals.push(Extent {
            bytes: variable.bytes,
            align: variable.align,
        });
        self.function.frame_bytes += variable.bytes;
        self.bind(variable.name, Name::Local(object));
        object
    }

    fn declare(&mut self, variable: &Variable<'a>) -> Result<(), ParseError> {
        let Variable {
            name, bytes, line, ..
        } = *variable;
        match variable.space {
            None | Some(Space::Param) => {
                let first = self.registers;
                let end = bytes
                    .div_ceil(8)
                    .saturating_mul(variable.family.unwrap_or(1))
                    .saturating_add(first.into());
                if end > MAX_REGISTERS {
                    return Err(ParseError {
                        line,
                        message: format!("`{name}` needs too many registers"),
                    });
                }
                self.registers = end as u32;
                match variable.family {
                    Some(count) => self.scope().families.push((name, first, count, bytes)),
                    None => self.bind(
                        name,
                        Name::Rows {
                            first,
                            bytes,
                            is_param: variable.space.is_some(),
                        },
                    ),
                }
            }
            Some(Space::Local) => _ = self.declare_local(variable),
            Some(space) => {
                let symbol = self.linker.module.data.declare(variable, space)?;
                self.linker
                    .module
                    .data
                    .initialise(variable, symbol, &self.linker.symbols)?;
                self.bind(name, Name::Symbol(symbol));
            }
        }
        Ok(())
    }

    fn block(&mut self, statements: &'a [Statement<'a>]) -> Result<(), ParseError> {
        self.scopes.push(Scope::default());
        let mut next_label = self.labels.len();
        for statement in statements {
            match statement {
                Statement::Label(name) => {
                    self.bind(name, Name::Label(self.labels.len() as u32));
                    self.labels.push(0);
                }
                Statement::BranchTargets(name, targets) => {
                    self.bind(name, Name::BranchTargets(self.tables.len()));
                    self.tables.push(targets);
                }
                _ => {}
            }
        }
        for statement in statements {
            match statement {
                Statement::Declare(variable) => self.declare(variable)?,
                Statement::Label(_) => {
                    self.labels[next_label] = self.ops.len();
                    next_label += 1;
                }
                Statement::BranchTargets(..) => {}
                Statement::Location(location) => self.origin.source = self.linker.source(*location),
                Statement::Block(inner) => self.block(inner)?,
                Statement::Instruction(instruction) => {
                    self.origin.ptx_line = instruction.line;
                    isa::decode(self, instruction);
                }
            }
        }
        self.scopes.pop();
        Ok(())
    }

    pub fn lookup(&self, name: &str) -> Option<Name> {
        let inner = self.scopes.iter().rev().find_map(|scope| scope.get(name));
        inner.or_else(|| self.linker.symbols.get(name).copied().map(Name::Symbol))
    }

    pub fn address_of(&mut self, symbol: Symbol) -> Option<(Space, u64)> {
        self.linker.module.data.address_of(symbol)
    }

    pub fn temporary(&mut self) -> Slot {
        self.registers += 1;
        Slot::register(self.registers - 1)
    }

    pub fn constant(&mut self, value: u64) -> Slot {
        self.linker.constant(value)
    }

    pub fn return_action(&self) -> Action {
        if self.function.kernel.is_some() {
            Action::Exit
        } else {
            Action::Return
        }
    }
}

/// Collects the names whose value or address a `mov` or `cvta` takes, other than registers.
fn find_addressed<'a>(statements: &[Statement<'a>], names: &mut HashSet<&'a str>) {
    for statement in statements {
        match statement {
            Statement::Block(inner) => find_addressed(inner, names),
            Statement::Instruction(instruction)
                if instruction.name.starts_with("mov.")
                    || instruction.name.starts_with("cvta.") =>
            {
                if let Some([_, Operand::Name(name, _)]) = instruction.operands.as_deref()
                    && !name.starts_with('%')
                {
                    names.insert(name);
                }
            }
            _ => {}
        }
    }
}
