//! A front end with no syntax: each call appends an op to one kernel.

use std::sync::atomic::AtomicBool;

use gpuc_sim::front_end::*;
use gpuc_sim::{Config, Launch, Machine, Module, Stopped};

const ROWS: u32 = 64;

pub struct Assembler {
    pub module: Module,
    rows: u32,
}

/// A plain access to one value.
pub fn access(kind: AccessKind, bytes: u64) -> Access {
    Access {
        may_be_misaligned: false,
        kind,
        space: Space::Generic,
        offset: 0,
        bytes,
        element_bytes: bytes.min(8),
        order: Order::default(),
    }
}

impl Assembler {
    /// Its warps have 64 lanes. It starts by putting the thread's index in the row that it returns.
    pub fn new() -> (Self, Row) {
        let (module, rows) = (
            Module::new(WarpSize::Lanes64, Terms::default(), 0),
            Row::HEADER,
        );
        let mut code = Self { module, rows };
        let thread = code.value(Action::query(|it, []| [it.coordinates()[0].into()]), &[]);
        (code, thread)
    }

    pub fn row(&mut self) -> Row {
        self.rows += 1;
        Row::register(self.rows - 1)
    }

    /// The address of the next op.
    pub fn here(&self) -> u32 {
        self.module.code.len() as u32
    }

    pub fn op(&mut self, action: impl Into<Action>, outputs: &[Row], inputs: &[Row]) -> &mut Op {
        let mut op = Op::new(action.into(), outputs, inputs, Origin::default());
        op.origin.line = self.here();
        self.module.code.push_mut(op)
    }

    pub fn value(&mut self, action: impl Into<Action>, inputs: &[Row]) -> Row {
        let output = self.row();
        self.op(action, &[output], inputs);
        output
    }

    pub fn map(
        &mut self,
        input: Row,
        f: impl Fn(u64) -> u64 + Copy + Send + Sync + 'static,
    ) -> Row {
        self.value(Action::map(move |[value]| f(value)), &[input])
    }

    pub fn jump_if(&mut self, predicate: Row, target: u32) {
        let negated = false;
        self.op(Action::Jump(target), &[], &[]).guard = Some(Guard { predicate, negated });
    }

    pub fn store(&mut self, address: Row, bytes: u64, value: Row) {
        let store = MemoryOp::Store(access(AccessKind::Store, bytes));
        self.op(store, &[], &[address, value]);
    }

    /// Adds a variable, and returns its generic address.
    pub fn variable(&mut self, space: Space, bytes: u64) -> u64 {
        let address =
            (self.module).add_variable("it", "it".into(), space, Extent { bytes, align: 16 });
        address.unwrap() + space.window()
    }

    pub fn finish(mut self, config: Config) -> Machine {
        self.op(Action::Exit, &[], &[]);
        self.module.functions.push(Function {
            rows: ROWS,
            ..Function::default()
        });
        self.module.kernels.insert("test".into(), Kernel::default());
        Machine::new(self.module, config).unwrap()
    }

    /// Runs one block, and returns what each thread leaves in `result`.
    pub fn run(mut self, config: Config, threads: u32, result: Row) -> Result<Vec<u64>, Stopped> {
        let results = self.variable(Space::Global, 8 * u64::from(threads));
        let address = self.map(Row::register(Row::HEADER), move |it| results + 8 * it);
        self.store(address, 8, result);
        let mut machine = self.finish(config);
        machine.launch(&block_of(threads), &AtomicBool::new(false))?;
        let mut bytes = vec![[0; 8]; threads as usize];
        machine.read(results, bytes.as_flattened_mut()).unwrap();
        Ok(bytes.into_iter().map(u64::from_le_bytes).collect())
    }
}

pub fn block_of(threads: u32) -> Launch<'static> {
    Launch {
        kernel: "test",
        blocks: [1; 3],
        threads: [threads, 1, 1],
        params: &[],
        dynamic_shared: 0,
        stack: 0,
        cooperative: None,
    }
}
