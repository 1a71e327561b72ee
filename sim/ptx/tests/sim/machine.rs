//! Memory management and launches, as the host sees them.

use std::sync::atomic::AtomicBool;

use gpuc_sim::{Config, Fill, Launch, MAX_STACK, Machine, MemoryError, StopKind};
use gpuc_sim_ptx::parse;

use crate::harness::{HEADER, kernel};

const LAUNCH: Launch = Launch {
    kernel: "run",
    blocks: [1; 3],
    threads: [1; 3],
    params: &[],
    dynamic_shared: 0,
    stack: 0,
};

fn load(ptx: &str) -> Machine {
    Machine::new(parse(&format!("{HEADER}{ptx}")).unwrap(), Config::default()).unwrap()
}

fn read<const N: usize>(machine: &mut Machine, address: u64) -> [u8; N] {
    let mut bytes = [0; N];
    machine.read(address, &mut bytes).unwrap();
    bytes
}

#[test]
fn a_module_can_be_shared_and_a_machine_moved_between_threads() {
    let module = parse(&kernel("").ptx()).unwrap();
    std::thread::scope(|scope| assert!(scope.spawn(|| module.has_kernel("test")).join().unwrap()));
    let mut machine = Machine::new(module, Config::default()).unwrap();
    assert_eq!(
        std::thread::spawn(move || kernel("").run_on(&mut machine))
            .join()
            .unwrap()
            .unwrap(),
        [0]
    );
}

#[test]
fn a_huge_allocation_holds_garbage_or_zeros_and_what_is_written() {
    let mut machine = load("");
    let [garbage, zeros] =
        [Fill::Garbage, Fill::Zero].map(|fill| machine.alloc(8 << 30, fill).unwrap());
    assert!(garbage % 256 == 0 && zeros % 256 == 0);
    assert_ne!(read(&mut machine, garbage + (7 << 30)), [0; 16]);
    let across_pages = zeros + (7 << 30) - 2;
    machine.write(across_pages, &[1, 2, 3, 4]).unwrap();
    assert_eq!(read(&mut machine, across_pages - 1), [0, 1, 2, 3, 4, 0]);
}

#[test]
fn bad_requests_are_errors() {
    let mut machine = load(".global .b32 word;");
    let (block, (word, _)) = (
        machine.alloc(8, Fill::Zero).unwrap(),
        machine.global("word").unwrap(),
    );
    assert_eq!(
        machine.alloc(u64::MAX, Fill::Zero),
        Err(MemoryError::TooLarge(u64::MAX))
    );
    assert_eq!(
        machine.write(block + 1, &[0; 8]),
        Err(MemoryError::OutOfBounds {
            address: block + 1,
            bytes: 8
        })
    );
    assert_eq!(machine.free(word), Err(MemoryError::NotAllocated(word)));
    assert_eq!(machine.free(block), Ok(()));
    assert_eq!(machine.free(block), Err(MemoryError::NotAllocated(block)));
    assert!(machine.read(block, &mut [0]).is_err());
    assert_eq!(machine.global("other"), None);
}

#[test]
fn memory_and_counters_outlast_a_launch_that_stops() {
    let mut machine = load(
        ".global .u32 runs = 1; .entry run() { .reg .b32 r; .reg .pred p; atom.global.add.u32 r, [runs], 1; setp.eq.u32 p, r, 2; @p trap; }",
    );
    let stops = [(); 3].map(|()| {
        machine
            .launch(&LAUNCH, &AtomicBool::new(false))
            .err()
            .map(|stopped| stopped.kind)
    });
    assert_eq!(stops, [None, Some(StopKind::Trap), None]);
    let (address, size) = machine.global("runs").unwrap();
    assert_eq!(
        (
            read(&mut machine, address),
            size,
            machine.stats().device_atomics
        ),
        ([4, 0, 0, 0], 4, 3)
    );
}

#[test]
fn threads_are_numbered_with_x_fastest() {
    let mut machine = load(
        ".global .u32 lanes[24]; .entry run() { .reg .b32 r<4>; .reg .b64 p;
        mad.lo.u32 r0, %ctaid.z, %nctaid.y, %ctaid.y; mad.lo.u32 r0, r0, %ntid.z, %tid.z; mad.lo.u32 r0, r0, %ntid.y, %tid.y;
        mad.wide.u32 p, r0, 4, lanes; st.global.u32 [p], %laneid; }",
    );
    machine
        .launch(
            &Launch {
                blocks: [1, 2, 2],
                threads: [1, 2, 3],
                ..LAUNCH
            },
            &AtomicBool::new(false),
        )
        .unwrap();
    let (address, _) = machine.global("lanes").unwrap();
    assert!(
        read::<96>(&mut machine, address)
            .into_iter()
            .step_by(4)
            .eq((0..24).map(|index| index % 6))
    );
}

#[test]
fn a_launch_that_a_driver_would_refuse_is_refused() {
    let mut machine =
        load(".entry run() { ret; } .entry small() .maxntid 8, 2 { ret; } .func helper() { ret; }");
    let cases = [
        (
            Launch {
                kernel: "helper",
                ..LAUNCH
            },
            "no such kernel",
        ),
        (
            Launch {
                params: &[&[0; 4]],
                ..LAUNCH
            },
            "sizes [4]",
        ),
        (
            Launch {
                blocks: [1, 0, 1],
                ..LAUNCH
            },
            "a grid must be",
        ),
        (
            Launch {
                threads: [64, 32, 1],
                ..LAUNCH
            },
            "at most 1024 threads",
        ),
        (
            Launch {
                kernel: "small",
                threads: [17, 1, 1],
                ..LAUNCH
            },
            "at most 16 threads",
        ),
        (
            Launch {
                stack: MAX_STACK + 1,
                ..LAUNCH
            },
            "bytes of stack",
        ),
        (
            Launch {
                dynamic_shared: u32::MAX,
                ..LAUNCH
            },
            "shared memory",
        ),
    ];
    for (launch, phrase) in cases {
        let stopped = machine
            .launch(&launch, &AtomicBool::new(false))
            .unwrap_err();
        assert!(
            stopped.kind == StopKind::BadLaunch && stopped.cause.contains(phrase),
            "{stopped}"
        );
    }
}
