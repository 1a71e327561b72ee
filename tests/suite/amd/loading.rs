//! Code objects, as the front end and as `gpu-loader` take them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use gpuc_sim::{Config, Launch, Machine};
use gpuc_sim_amdgcn::{CodeObject, Driver};

use super::kernel::{CHIPS, GFX942, Target};
use crate::tools::Folder;

const POINTERS: &str = "
    @own = protected addrspace(1) global [2 x i64] [i64 5, i64 6]
    @shared = addrspace(1) global i64 700
    @table = protected addrspace(1) global [2 x ptr addrspace(1)] [
      ptr addrspace(1) getelementptr (i64, ptr addrspace(1) @own, i32 1), ptr addrspace(1) @shared]";
const THROUGH_TABLE: &str =
    "%entry.at = getelementptr ptr addrspace(1), ptr addrspace(1) @table, i32 %id
    %pointer = load ptr addrspace(1), ptr addrspace(1) %entry.at
    %value = load i64, ptr addrspace(1) %pointer
    store i64 %value, ptr addrspace(1) %own";

#[test]
fn pointers_in_variables_are_relocated() {
    for target in CHIPS {
        assert_eq!(target.kernel(POINTERS, THROUGH_TABLE).run(2, &[]), [6, 700]);
    }
}

#[test]
fn a_kernel_finds_its_grid_in_the_hidden_arguments_and_in_the_packet() {
    let body = "%hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
        %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
        %count = load i32, ptr addrspace(4) %hidden
        %size.at = getelementptr i8, ptr addrspace(4) %hidden, i32 12
        %size = load i16, ptr addrspace(4) %size.at
        %threads.at = getelementptr i8, ptr addrspace(4) %packet, i32 12
        %threads = load i32, ptr addrspace(4) %threads.at
        %second = getelementptr i64, ptr addrspace(1) %out, i32 1
        %third = getelementptr i64, ptr addrspace(1) %out, i32 2
        store i32 %count, ptr addrspace(1) %out
        store i16 %size, ptr addrspace(1) %second
        store i32 %threads, ptr addrspace(1) %third";
    for target in CHIPS {
        assert_eq!(
            target
                .kernel("", body)
                .launch("test", [3, 70], &[], 3)
                .unwrap(),
            [3, 70, 210]
        );
    }
}

#[test]
fn what_no_runtime_would_load_is_refused_with_the_reason() {
    let refusal = |target: Target, globals, body| {
        let code = target.kernel(globals, body);
        let loaded = CodeObject::parse(&code.0).unwrap().load(&Driver::default());
        loaded.err().expect("it is refused").to_string()
    };
    assert!(
        refusal(
            Target {
                chip: "gfx906",
                lanes: 64
            },
            "",
            ""
        )
        .ends_with("this code is for gfx906")
    );
    let store = "store i32 1, ptr addrspace(1) @missing";
    assert!(
        refusal(GFX942, "@missing = external addrspace(1) global i32", store)
            .contains("`missing`, which nothing defines")
    );
}

/// Whatever a damaged object does, the simulator itself does not panic.
#[test]
fn damaged_code_objects_are_refused_or_run() {
    let mut outcomes = [0; 2];
    for target in CHIPS {
        let (whole, mut rng) = (
            target.kernel(POINTERS, THROUGH_TABLE).0,
            fastrand::Rng::with_seed(3),
        );
        for _ in 0..1500 {
            let mut bytes = whole.clone();
            for _ in 0..rng.u8(1..20) {
                bytes[rng.usize(..whole.len())] = rng.u8(..);
            }
            let module = CodeObject::parse(&bytes).and_then(|it| it.load(&Driver::default()));
            outcomes[usize::from(module.is_ok())] += 1;
            let launch = Launch {
                kernel: "test",
                blocks: [1; 3],
                threads: [2, 1, 1],
                params: &[&[0; 8], &[0; 8]],
                dynamic_shared: 0,
                stack: 64,
                cooperative: None,
            };
            if let Some(mut machine) = module
                .ok()
                .and_then(|it| Machine::new(it, Config::default()).ok())
            {
                let stop = Arc::new(AtomicBool::new(false));
                let is_long = stop.clone();
                machine.watch(move |_| is_long.store(true, Ordering::Relaxed));
                _ = machine.launch(&launch, &stop);
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn the_loader_runs_amd_code_by_itself_and_chip_chooses_among_targets() {
    let source = "#include <gpuintrin.h>\nint main(void) { return __gpu_num_lanes(); }";
    let folder = Folder::with(&[("a.c", source)]);
    folder.succeed("gpuc-cc a.c --offload-arch=gfx900,gfx942,gfx11-generic,sm_70 -o all.elf");
    folder.succeed("gpuc-cc a.c --offload-arch=gfx900,gfx90a -o amd.elf");
    folder.succeed("gpuc-cc a.c --offload-arch=gfx900 -o old.elf");
    for (arguments, status, text) in [
        ("amd.elf", 64, ""),
        ("all.elf", 32, ""),
        ("--chip gfx942 all.elf", 64, ""),
        ("--chip gfx1100 all.elf", 32, ""),
        (
            "--chip gfx90a all.elf",
            125,
            "none for gfx90a; build it with --offload-arch=gfx90a",
        ),
        (
            "--chip gfx900 all.elf",
            125,
            "AMD's gfx90a, gfx942 and gfx1100",
        ),
        (
            "old.elf",
            125,
            "none for the simulator, which runs PTX, gfx90a, gfx942 and gfx1100",
        ),
        (
            "--schedule random --race-check amd.elf",
            125,
            "--race-check needs PTX",
        ),
    ] {
        folder.fail(&format!("gpu-loader {arguments}"), status, &[text]);
    }
}
