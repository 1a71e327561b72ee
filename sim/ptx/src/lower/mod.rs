//! From the syntax tree to a runnable module.
//!
//! The passes here look only at what each op says of itself, and never at an instruction's name.

mod layout;
mod masks;
mod rows;
mod speculation;
mod unset;
mod usage;

use gpuc_sim::Module;
use gpuc_sim::front_end::{Kernel, Op, Row};

use crate::builder::{Builder, Name};
use crate::link::{Driver, Linker};
use crate::syntax::{Parsed, Statement, Unit};
use crate::{isa, stack};

pub fn module(unit: &Unit, driver: &Driver) -> Parsed<Module> {
    let (mut linker, stacks) = (Linker::new(unit, driver)?, stack::needs(unit));
    for (index, source) in (0..).zip(unit.definitions()) {
        let mut builder = Builder::new(&mut linker, source);
        if source.is_kernel {
            let kernel = Kernel {
                function: index,
                params: builder.declare_kernel_params(source)?,
                max_threads: source.max_threads,
                required_threads: source.required_threads,
                stack: stacks[source.name],
                ..Kernel::default()
            };
            (builder.linker.module.kernels).insert(source.name.to_owned(), kernel);
            isa::refuse_clusters(&mut builder, source);
        } else {
            builder.declare_params(source)?;
        }
        builder.carry = builder.temporary();
        decode_block(&mut builder, source.statements())?;
        finish(builder);
    }
    Ok(linker.finish())
}

fn decode_block<'a>(builder: &mut Builder<'a, '_>, statements: &'a [Statement<'a>]) -> Parsed<()> {
    builder.scopes.enter();
    let mut next_label = builder.labels.len();
    for statement in statements {
        let (name, meaning) = match statement {
            Statement::Label(name) => {
                builder.labels.push(0);
                (name, Name::Label(builder.labels.len() as u32 - 1))
            }
            Statement::BranchTargets(name, targets) => (name, Name::BranchTargets(targets)),
            _ => continue,
        };
        builder.scopes.bind(name, None, meaning);
    }
    for statement in statements {
        match statement {
            Statement::Declare(variable) => builder.declare(variable)?,
            Statement::Label(_) => {
                builder.labels[next_label] = builder.ops.len();
                next_label += 1;
            }
            Statement::BranchTargets(..) => {}
            Statement::Location(it) => {
                builder.origin.source = Some(builder.linker.positions.index_of(*it))
            }
            Statement::Block(inner) => decode_block(builder, inner)?,
            Statement::Instruction(instruction) => isa::decode(builder, instruction),
        }
    }
    builder.scopes.leave();
    Ok(())
}

/// Runs the passes over a function's ops, and adds it to the module.
fn finish(builder: Builder) {
    let last = Op::new(builder.return_action(), &[], &[], builder.origin);
    let (mut function, mut ops, mut labels) = (builder.function, builder.ops, builder.labels);
    ops.push(last);
    // Callers see the header, the results and the parameters, so those keep their rows.
    let results = Row::HEADER..Row::HEADER + function.result_rows;
    let fixed = results.end + function.param_rows;
    let early =
        speculation::early_loads(&ops, &labels, &Vec::from_iter(results.map(Row::register)));
    usage::mark_loads(&mut ops, fixed, builder.registers, &early);
    masks::mark_bare(&mut ops);
    unset::undefine_at_entry(&mut ops, &mut labels, &builder.scalars);
    let mut layout = layout::lay_out(ops, &labels, function.entry);
    function.rows = rows::pack(&mut layout, fixed, builder.registers);
    builder.linker.module.code.append(&mut layout.ops);
    builder.linker.module.functions.push(function);
}
