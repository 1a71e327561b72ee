//! Memory management and launches, as the host sees them.

use gpuc_sim::{Config, Fill, Launch, MAX_STACK, Machine, MemoryError, StopKind};
use gpuc_sim_ptx::parse;

use crate::harness::{HEADER, LAUNCH, NEVER, kernel, read_words};

fn load(ptx: &str) -> Machine {
    let module = parse(&format!("{HEADER}{ptx}")).unwrap();
    Machine::new(module, Config::default()).unwrap()
}

fn read<const N: usize>(machine: &Machine, address: u64) -> [u8; N] {
    let mut bytes = [0; N];
    machine.read(address, &mut bytes).unwrap();
    bytes
}

#[test]
fn a_module_can_be_shared_and_a_machine_moved_between_threads() {
    let module = parse(&kernel("").ptx()).unwrap();
    std::thread::scope(|scope| assert!(scope.spawn(|| module.has_kernel("test")).join().unwrap()));
    let mut machine = Machine::new(module, Config::default()).unwrap();
    let other = std::thread::spawn(move || kernel("").run_on(&mut machine));
    assert_eq!(other.join().unwrap().unwrap(), [0]);
}

#[test]
fn a_huge_allocation_holds_garbage_or_zeros_and_what_is_written() {
    let mut machine = load("");
    let [garbage, zeros] =
        [Fill::Garbage, Fill::Zero].map(|fill| machine.alloc(8 << 30, fill).unwrap());
    assert!(garbage % 256 == 0 && zeros % 256 == 0);
    assert_ne!(read(&machine, garbage + (7 << 30)), [0; 16]);
    let across_pages = zeros + (7 << 30) - 2;
    machine.write(across_pages, &[1, 2, 3, 4]).unwrap();
    assert_eq!(read(&machine, across_pages - 1), [0, 1, 2, 3, 4, 0]);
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
        ".global .u32 runs = 1; .entry test() { .reg .b32 r; .reg .pred p; atom.global.add.u32 r, [runs], 1; setp.eq.u32 p, r, 2; @p trap; }",
    );
    let stops = [(); 3].map(|()| machine.launch(&LAUNCH, &NEVER).err().map(|it| it.kind));
    assert_eq!(stops, [None, Some(StopKind::Trap), None]);
    let (address, size) = machine.global("runs").unwrap();
    assert_eq!((read(&machine, address), size), ([4, 0, 0, 0], 4));
    assert_eq!(machine.stats().device_atomics, 3);
}

#[test]
fn threads_are_numbered_with_x_fastest() {
    let mut machine = load(
        ".global .u32 lanes[24]; .entry test() { .reg .b32 r<4>; .reg .b64 p;
        mad.lo.u32 r0, %ctaid.z, %nctaid.y, %ctaid.y; mad.lo.u32 r0, r0, %ntid.z, %tid.z; mad.lo.u32 r0, r0, %ntid.y, %tid.y;
        mad.wide.u32 p, r0, 4, lanes; st.global.u32 [p], %laneid; }",
    );
    let mut launch = LAUNCH;
    (launch.blocks, launch.threads) = ([1, 2, 2], [1, 2, 3]);
    machine.launch(&launch, &NEVER).unwrap();
    let lanes = read_words(&machine, machine.global("lanes").unwrap().0, 24);
    assert_eq!(lanes, [0, 1, 2, 3, 4, 5].repeat(4));
}

#[test]
fn a_launch_that_a_driver_would_refuse_is_refused() {
    let mut machine = load(
        ".entry test() { ret; } .entry small() .maxntid 8, 2 { ret; } .func helper() { ret; }",
    );
    let mut refuses = |phrase: &str, change: fn(&mut Launch)| {
        let mut launch = LAUNCH;
        change(&mut launch);
        let stopped = machine.launch(&launch, &NEVER).unwrap_err();
        assert_eq!(stopped.kind, StopKind::BadLaunch);
        assert!(stopped.cause.contains(phrase), "{stopped}");
    };
    refuses("no such kernel", |it| it.kernel = "helper");
    refuses("sizes [4]", |it| it.params = &[&[0; 4]]);
    refuses("a grid must be", |it| it.blocks = [1, 0, 1]);
    refuses("at most 1024 threads", |it| it.threads = [64, 32, 1]);
    refuses("at most 16 threads", |it| {
        (it.kernel, it.threads) = ("small", [17, 1, 1])
    });
    refuses("bytes of stack", |it| it.stack = MAX_STACK + 1);
    refuses("shared memory", |it| it.dynamic_shared = u32::MAX);
}
