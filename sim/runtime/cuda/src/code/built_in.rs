//! The device functions that NVIDIA's driver defines, for code that does not bring its own.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use gpuc_api::text::Text;
use gpuc_proto::format::{self, ArgKind, ArgUse, Args, Length};
use gpuc_runtime::context::Context;
use gpuc_runtime::{Error, lock};
use gpuc_sim::front_end::{Caller, Checked, Service};
use gpuc_sim::{StopKind, ThreadId};

pub const NAMES: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];
const BODIES: [Body; 4] = [print, allocate, free, fail_assertion];

type Body = fn(&Context, &mut dyn Caller) -> Checked<u64>;

pub fn functions(context: &Arc<Context>) -> HashMap<String, Service> {
    let bind = |body: Body| -> Service {
        let context = Arc::downgrade(context);
        Arc::new(move |caller| body(&Weak::upgrade(&context).expect("it runs a kernel"), caller))
    };
    NAMES
        .map(String::from)
        .into_iter()
        .zip(BODIES.map(bind))
        .collect()
}

fn string(caller: &mut dyn Caller, address: u64, limit: usize) -> Checked<Vec<u8>> {
    let bytes = (0..limit as u64).map(|offset| Ok(caller.load(address + offset, 1)? as u8));
    bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
}

/// The buffer in which the compiler has put the arguments, each at its natural alignment.
struct Arguments<'a> {
    caller: &'a mut dyn Caller,
    next: u64,
    count: u64,
    text: Vec<u8>,
    outcome: Checked,
}

impl Arguments<'_> {
    /// Keeps the first fault.
    fn unless_failed<T: Default>(&mut self, read: impl FnOnce(&mut dyn Caller) -> Checked<T>) -> T {
        let value = self.outcome.is_ok().then(|| read(self.caller)).transpose();
        value
            .unwrap_or_else(|fault| {
                self.outcome = Err(fault);
                None
            })
            .unwrap_or_default()
    }

    fn refuse(&mut self, what: &str) {
        let why = format!("CUDA's printf has no {what}");
        self.unless_failed::<()>(|caller| Err(caller.stop(StopKind::Fault, why)));
    }
}

impl Args for Arguments<'_> {
    fn scalar(&mut self, used: ArgUse) -> u64 {
        if used.position.is_some() {
            self.refuse("arguments by position, as in %1$d");
        }
        let bytes = if used.kind == ArgKind::Int { 4 } else { 8 };
        let address = self.next.next_multiple_of(bytes);
        (self.next, self.count) = (address + bytes, self.count + 1);
        self.unless_failed(|caller| caller.load(address, bytes))
    }

    fn string(&mut self, used: ArgUse, limit: Option<usize>) -> Option<&[u8]> {
        let address = Some(self.scalar(used)).filter(|&it| it != 0)?;
        self.text = self.unless_failed(|it| string(it, address, limit.unwrap_or(usize::MAX)));
        Some(&self.text)
    }

    fn wide_string(&mut self, _: ArgUse, _: Option<usize>) -> Option<&[u32]> {
        self.refuse("wide strings");
        None
    }

    fn store_count(&mut self, _: ArgUse, _: Length, _: usize) {
        self.refuse("%n");
    }
}

/// Returns how many arguments it has read, as CUDA's does.
fn print(context: &Context, caller: &mut dyn Caller) -> Checked<u64> {
    let (format, next) = (caller.argument(0)?, caller.argument(1)?);
    if format == 0 {
        return Ok(u64::MAX);
    }
    let (format, mut text) = (string(caller, format, usize::MAX)?, Text(Vec::new()));
    let mut arguments = Arguments {
        caller,
        next,
        count: 0,
        text: Vec::new(),
        outcome: Ok(()),
    };
    // What comes before a faulty conversion is printed.
    let _ = format::format(&format, &mut arguments, &mut text);
    arguments.outcome?;
    context.output.add(&text.0);
    Ok(arguments.count)
}

fn allocate(context: &Context, caller: &mut dyn Caller) -> Checked<u64> {
    let bytes = caller.argument(0)?;
    let address = lock(&context.heap).allocate(bytes);
    caller.start_block(address.unwrap_or(0), bytes)
}

fn free(context: &Context, caller: &mut dyn Caller) -> Checked<u64> {
    let given = caller.argument(0)?;
    let address = caller.end_block(given)?;
    if address != 0 && !lock(&context.heap).free(address) {
        let why = format!("free was given {given:#x}, where no live block of malloc's starts");
        return Err(caller.stop(StopKind::Fault, why));
    }
    Ok(0)
}

/// The message has CUDA's form, which programs' tests look for.
fn fail_assertion(context: &Context, caller: &mut dyn Caller) -> Checked<u64> {
    let mut text = |index| -> Checked<String> {
        let address = caller.argument(index)?;
        Ok(String::from_utf8_lossy(&string(caller, address, usize::MAX)?).into())
    };
    let (condition, file, function) = (text(0)?, text(1)?, text(3)?);
    let (line, ThreadId { block, thread }) = (caller.small_argument(2)?, caller.thread());
    let [block, thread] = [block, thread].map(|[x, y, z]| format!("[{x},{y},{z}]"));
    context.spoil(Error::Assert);
    let message = format!(
        "{file}:{line}: {function}: block: {block}, thread: {thread} Assertion `{condition}` failed."
    );
    Err(caller.stop(StopKind::Trap, message))
}
