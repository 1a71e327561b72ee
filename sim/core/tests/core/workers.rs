//! Host threads that share one memory.

use std::sync::atomic::AtomicBool;
use std::thread;
use std::time::Duration;

use gpuc_sim::front_end::*;
use gpuc_sim::{Config, Launcher, Worker};

use crate::assembler::{Assembler, access, block_of};

#[test]
fn two_workers_lose_no_atomic_and_no_store() {
    let (mut code, thread) = Assembler::new();
    let data = code.variable(Space::Global, 256);
    let (zero, unused) = (code.module.add_constant(0), code.row());
    for bytes in [4, 8, 16] {
        let mut access = access(AccessKind::Atomic, bytes);
        access.order.is_indivisible = bytes == 16;
        // It sleeps between its read and its write, so the other worker comes in even on one core.
        let increment: Update = Box::new(|old, _, _| {
            thread::sleep(Duration::from_micros(50));
            old + 1
        });
        let inputs = [
            code.module.add_constant(data + bytes),
            zero,
            zero,
            zero,
            zero,
        ];
        code.op(MemoryOp::Atomic(access, increment), &[unused; 2], &inputs);
    }
    // The two workers store to alternate bytes of the same words.
    let own = Action::query(move |it, [thread]| [data + 127 + 2 * thread + it.grid().id]);
    let address = code.value(own, &[thread]);
    code.store(address, 1, thread);

    let (machine, stop) = (code.finish(Config::default()), &AtomicBool::new(false));
    let (memory, module, start) = (
        machine.memory(),
        machine.module(),
        &std::sync::Barrier::new(2),
    );
    let work = move |id| {
        let mut worker = Worker::new(Config::default());
        start.wait();
        let ended =
            Launcher::new(memory, &mut worker)
                .launch(module, &block_of(64), id, stop, &mut |_| false);
        assert_eq!(
            (ended.ok(), worker.stats().device_atomics),
            (Some(()), 3 * 64)
        );
    };
    thread::scope(|scope| _ = [1, 2].map(|id| scope.spawn(move || work(id))));

    let mut bytes = [0; 256];
    machine.read(data, &mut bytes).unwrap();
    assert_eq!([4, 8, 16].map(|at| bytes[at]), [128; 3]);
    assert_eq!(bytes[128..], Vec::from_iter((0..128).map(|at| at / 2)));
}
