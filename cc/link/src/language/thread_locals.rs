//! Thread-local variables, which the back ends would make one variable for all threads.
//!
//! They become the parts of one block, of which each thread has a copy: the library's `thread_local`
//! says where. The variables with initial values come first, and a constant holds those values.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
use gpuc_llvm::names::readable;
use gpuc_llvm::{Builder, GLOBAL_SPACE, Module, Opcode, Value, reachable};
use gpuc_proto::symbols::{LOCAL_TABLE, LOCALS_FILL, LOCALS_FIND, LOCALS_START, PREFIX};

use crate::program::Program;

/// The library fills a block by words.
const WORD_BYTES: u64 = 8;

/// The library's answers can leave a test of a constant, behind which it uses a variable of its own.
const REMOVE_DEAD_CODE: &str = "function(sccp,simplifycfg,instsimplify,simplifycfg),globaldce";

/// No code moves between threads, so an address is a constant. For AMD, clang's calls that ask for
/// one are not even valid.
pub fn use_directly(module: &Module) {
    for call in module.intrinsic_calls("llvm.threadlocal.address") {
        call.replace_instruction(call.operand(0));
    }
}

fn variables<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    module.symbols_where(|it| it.is_variable() && it.is_thread_local())
}

pub fn lower(program: &mut Program) -> Result<()> {
    if !variables(&program.module).is_empty() {
        use_directly(&program.module);
        let module = &program.module;
        module.stop_keeping(&variables(module).into_iter().collect());
        program.run(REMOVE_DEAD_CODE)?;
    }
    let Some(&variable) = variables(&program.module).first() else {
        (program.module.calls_of(LOCALS_START).into_iter()).for_each(Value::erase_instruction);
        return Ok(());
    };
    reject_own_kernels(&program.module, variable)?;
    program.link_library(&[LOCALS_FIND, LOCALS_FILL])?;
    let find = program.library_function(LOCALS_FIND)?;
    let fill = program.library_function(LOCALS_FILL)?;
    [find, fill].into_iter().for_each(Value::internalise);
    Locals::lay_out(&program.module, find).replace_variables(fill);
    program.run("globaldce")?;
    // Only a unit that declares it as an ordinary variable can do this.
    if let Some(&variable) = variables(&program.module).first() {
        let holder = variable.referrers().into_iter().next().map(readable);
        bail!(
            "`{}` is thread-local, so its address is not a constant that can initialise `{}`",
            readable(variable),
            holder.unwrap_or_default()
        );
    }
    Ok(())
}

/// Nobody knows the grid of a kernel that a host program launches, so there is no table for it.
fn reject_own_kernels(module: &Module, variable: Value) -> Result<()> {
    let kernels = module.symbols_where(|it| it.is_kernel() && !it.name().starts_with(PREFIX));
    let Some(&kernel) = kernels.first() else {
        return Ok(());
    };
    let user = variable.referrers().into_iter().next();
    let user = user.map(|it| format!(", used by `{}`,", readable(it)));
    bail!(
        "`{}`{} is thread-local, which only gpu-loader provides, but a host program launches the \
         kernel `{}`; use a local variable, or an array with an element for each thread",
        readable(variable),
        user.unwrap_or_default(),
        readable(kernel)
    )
}

struct Locals<'m, 'c> {
    module: &'m Module<'c>,
    offsets: Vec<(Value<'c>, u64)>,
    /// The library's function that gives the block, and its arguments.
    find: (Value<'c>, [Value<'c>; 4]),
    /// The initial values, and their length in words.
    template: (Value<'c>, u64),
    words: u64,
}

impl<'m, 'c> Locals<'m, 'c> {
    fn lay_out(module: &'m Module<'c>, find: Value<'c>) -> Self {
        let (context, layout) = (module.context(), module.layout());
        let (generic, word) = (context.pointer(), context.integer(64));
        let is_blank = |it: &Value| {
            it.initialiser()
                .is_none_or(|it| it.nonzero_parts().is_empty())
        };
        let (blank, valued): (Vec<_>, Vec<_>) = variables(module).into_iter().partition(is_blank);

        let (mut offsets, mut template, mut end) = (Vec::new(), generic.zero(), 0);
        let mut alignment = WORD_BYTES;
        if !valued.is_empty() {
            let (values, starts) = module.concatenate("thread_local_values", &valued);
            alignment = alignment.max(values.alignment());
            end = starts[valued.len()].next_multiple_of(WORD_BYTES);
            let values = module.pad(values, end - starts[valued.len()]);
            values.set_constant(true);
            values.align_to(WORD_BYTES);
            template = values.pointer_cast(generic);
            offsets.extend(valued.into_iter().zip(starts));
        }
        let template = (template, end / WORD_BYTES);
        for variable in blank {
            let own = variable
                .alignment()
                .max(layout.alignment(variable.content_type()));
            let start = end.next_multiple_of(own);
            offsets.push((variable, start));
            (end, alignment) = (start + module.size_of(variable), alignment.max(own));
        }
        let bytes = end.max(1).next_multiple_of(alignment);
        let words = bytes / WORD_BYTES;

        let first = module.define_variable(
            "first_thread_locals",
            word.array(words).zero(),
            GLOBAL_SPACE,
        );
        first.internalise();
        first.align_to(alignment);
        let table = word
            .array(3)
            .aggregate(&[0, 0, bytes].map(|it| word.constant(it)));
        let table = module.define_variable(LOCAL_TABLE, table, GLOBAL_SPACE);
        table.align_to(WORD_BYTES);
        table.let_host_initialise();
        table.expose_to_host();
        let [table, first] = [table, first].map(|it| it.pointer_cast(generic));
        let first = first.pointer_cast(word);
        let arguments = [table, first, word.constant(bytes), word.constant(alignment)];
        Self {
            module,
            offsets,
            find: (find, arguments),
            template,
            words,
        }
    }

    fn find(&self, builder: &Builder<'c>) -> Value<'c> {
        let block = builder.call(self.find.0, &self.find.1);
        let global = self.module.context().pointer_in(GLOBAL_SPACE);
        builder.cast(Opcode::AddrSpaceCast, block, global)
    }

    fn replace_variables(&self, fill: Value<'c>) {
        let variables = self.offsets.iter().map(|&(variable, _)| variable);
        let constants_using = |it: Value<'c>| {
            Vec::from_iter(it.users().into_iter().filter(|it| it.is_constant_value()))
        };
        let addresses = HashSet::from_iter(
            variables
                .clone()
                .flat_map(|it| reachable(it, constants_using)),
        );
        let users: HashSet<_> = variables.flat_map(Value::referrers).collect();
        for function in self.module.defined_functions() {
            if users.contains(&function) {
                self.replace_in(function, &addresses);
            }
        }

        self.offsets
            .iter()
            .for_each(|(variable, _)| variable.internalise());

        let word = self.module.context().integer(64);
        for start in self.module.calls_of(LOCALS_START) {
            let (builder, (template, copied)) = (Builder::before(start), self.template);
            let block = builder.call(self.find.0, &self.find.1);
            let [copied, words] = [copied, self.words].map(|it| word.constant(it));
            builder.call(fill, &[start.operand(0), block, template, copied, words]);
            start.erase_instruction();
        }
    }

    /// `addresses` are the variables, and the constants that are made from them.
    fn replace_in(&self, function: Value<'c>, addresses: &HashSet<Value<'c>>) {
        let (instructions, builder) = (function.instructions(), Builder::after_variables(function));
        let mut local = InFunction {
            block: self.find(&builder),
            builder,
            offsets: &self.offsets,
            addresses,
            computed: HashMap::new(),
        };
        for instruction in instructions {
            for (index, operand) in instruction.operands().into_iter().enumerate() {
                if addresses.contains(&operand) {
                    instruction.set_operand(index, local.compute(operand));
                }
            }
        }
    }
}

/// Computes addresses at the start of one function.
struct InFunction<'a, 'c> {
    builder: Builder<'c>,
    block: Value<'c>,
    offsets: &'a [(Value<'c>, u64)],
    addresses: &'a HashSet<Value<'c>>,
    computed: HashMap<Value<'c>, Value<'c>>,
}

impl<'c> InFunction<'_, 'c> {
    fn compute(&mut self, constant: Value<'c>) -> Value<'c> {
        if !self.addresses.contains(&constant) {
            return constant;
        }
        if let Some(&value) = self.computed.get(&constant) {
            return value;
        }
        let value = if let Some(&(_, offset)) = self.offsets.iter().find(|it| it.0 == constant) {
            let address = self.builder.offset(self.block, offset);
            self.builder
                .cast(Opcode::AddrSpaceCast, address, constant.ty())
        } else {
            let operands =
                Vec::from_iter(constant.operands().into_iter().map(|it| self.compute(it)));
            self.builder.compute(constant, &operands)
        };
        self.computed.insert(constant, value);
        value
    }
}
