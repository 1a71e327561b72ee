//! What stops a run of AMD's code, and what must not.

use super::kernel::{CHIPS, Code, GFX942, GFX1100, Target};

/// A kernel of assembly, in which `$0` is the thread's word of the output and `$1` the input.
fn assembly(target: Target, lines: &str) -> Code {
    let text = lines.replace(';', "\\0A");
    let body = format!(
        "store i32 0, ptr addrspace(3) @word
        call void asm sideeffect \"s_waitcnt 0\\0A{text}\", \"v,s,~{{v20}},~{{v21}},~{{v22}},~{{v23}},~{{s20}},~{{s21}},~{{memory}}\"(ptr addrspace(1) %own, ptr addrspace(1) %in)"
    );
    target.kernel("@word = addrspace(3) global i32 poison", &body)
}

const TWO_LOADS: &str =
    "v_mov_b32 v22, 0; global_load_dword v20, v22, $1; global_load_dword v21, v22, $1 offset:4";
const EARLY: &str = "before an s_waitcnt has waited for";

#[test]
fn a_result_may_be_used_only_after_a_wait_that_covers_its_load() {
    for target in [GFX942, GFX1100] {
        let using = |register| {
            assembly(
                target,
                &format!("{TWO_LOADS}; s_waitcnt vmcnt(1); global_store_dword $0, {register}, off"),
            )
        };
        assert_eq!(using("v20").run(1, &[0x5_0000_0007]), [7]);
        using("v21").assert_stops(1, &[0], &["uses v21", EARLY, "offset:4` at address 0x"]);
    }
}

#[test]
fn each_kind_of_load_needs_its_own_counter() {
    let store = "global_store_dword $0, v20, off";
    for lines in [
        "v_mov_b32 v22, 0; ds_read_b32 v20, v22; s_waitcnt vmcnt(0)",
        "flat_load_dword v20, $0; s_waitcnt lgkmcnt(0)",
        // Scalar loads finish in any order.
        "s_load_dword s20, $1, 0; s_load_dword s21, $1, 4; s_waitcnt lgkmcnt(1); v_mov_b32 v20, s20",
        // A write would be overwritten.
        "global_load_dword v21, $0, off; v_mov_b32 v21, 1",
    ] {
        assembly(GFX942, &format!("{lines}; {store}")).assert_stops(1, &[0], &[EARLY]);
    }
    assembly(
        GFX942,
        &format!("flat_load_dword v20, $0; s_waitcnt vmcnt(0); {store}"),
    )
    .run(1, &[0]);
}

#[test]
fn only_gfx9_counts_a_store_among_the_loads() {
    let lines = "global_load_dword v20, $0, off; global_store_dword $0, v21, off; s_waitcnt vmcnt(1); v_mov_b32 v22, v20";
    assembly(GFX942, lines).run(1, &[]);
    assembly(GFX1100, lines).assert_stops(1, &[], &[EARLY]);
}

#[test]
fn a_missing_wait_is_a_fault_only_on_the_path_that_lacks_it() {
    let lines = format!(
        "s_load_dword s20, $1, 0; s_waitcnt 0; {TWO_LOADS}; s_cmp_eq_u32 s20, 0; s_cbranch_scc1 1; s_waitcnt vmcnt(0); v_mov_b32 v22, v20"
    );
    let code = assembly(GFX942, &lines);
    code.run(1, &[1]);
    code.assert_stops(1, &[0], &[EARLY]);
}

#[test]
fn an_instruction_that_is_lacking_stops_the_wave_that_reaches_it_by_name() {
    let skipping = |line| {
        format!(
            "s_load_dword s20, $1, 0; s_waitcnt 0; s_cmp_eq_u32 s20, 0; s_cbranch_scc1 2; {line}"
        )
    };
    let code = assembly(
        GFX942,
        &skipping("v_mfma_f32_4x4x1_16b_f32 v[20:23], v20, v21, v[20:23]"),
    );
    code.run(1, &[0]);
    code.assert_stops(
        1,
        &[1],
        &[
            "lacks the instruction `v_mfma_f32_4x4x1_16b_f32`",
            "at test (address 0x",
        ],
    );
    assembly(GFX1100, ".long 0xffffffff").assert_stops(
        1,
        &[],
        &["is no instruction that the simulator knows for gfx1100"],
    );
    assembly(GFX942, "s_getreg_b32 s20, hwreg(HW_REG_TRAPSTS)").assert_stops(
        1,
        &[],
        &["lacks the hardware's register 3"],
    );
}

const WORDS: &str = "@words = addrspace(3) global [128 x i32] poison";

/// Each thread writes a word of LDS, and reads that of the thread whose number differs in these bits.
fn exchange(between: &str, bits: u32) -> String {
    format!(
        "%to = getelementptr i32, ptr addrspace(3) @words, i32 %id
        store i32 %id, ptr addrspace(3) %to
        {between}
        %other = xor i32 %id, {bits}
        %from = getelementptr i32, ptr addrspace(3) @words, i32 %other
        %value = load i32, ptr addrspace(3) %from
        store i32 %value, ptr addrspace(1) %own"
    )
}

#[test]
fn waves_race_in_lds_without_a_barrier_and_the_lanes_of_one_do_not() {
    let exchanged = |bits: u64| Vec::from_iter((0..128).map(|it| it ^ bits));
    let barrier = "fence syncscope(\"workgroup\") release\ncall void @llvm.amdgcn.s.barrier()";
    for target in CHIPS {
        assert_eq!(
            target.kernel(WORDS, &exchange(barrier, 64)).run(128, &[]),
            exchanged(64)
        );
        assert_eq!(
            target
                .kernel(WORDS, &exchange("call void @llvm.amdgcn.wave.barrier()", 1))
                .run(128, &[]),
            exchanged(1)
        );
        (target.kernel(WORDS, &exchange("", 64))).assert_stops(
            128,
            &[],
            &[
                "data race at offset",
                "the block's shared memory",
                "put a barrier between",
            ],
        );
    }
}

#[test]
fn an_access_out_of_bounds_names_its_thread() {
    let beyond_input = "%at = getelementptr i64, ptr addrspace(1) %in, i32 %id
        %word = load i64, ptr addrspace(1) %at
        store i64 %word, ptr addrspace(1) %own";
    for target in CHIPS {
        target.kernel("", beyond_input).assert_stops(
            50,
            &[0; 41],
            &["out of bounds, at offset 328", "thread (41,0,0)"],
        );
        (target.kernel(WORDS, &exchange("", 0))).assert_stops(
            130,
            &[],
            &[
                "at offset 512 of the block's shared memory (512 bytes)",
                "thread (128,0,0)",
            ],
        );
    }
}

#[test]
fn a_lane_that_waits_for_its_own_wave_is_a_deadlock() {
    let body = "br label %spin
        spin: %old = atomicrmw xchg ptr addrspace(1) %in, i32 1 acquire
        %is_mine = icmp eq i32 %old, 0
        br i1 %is_mine, label %held, label %spin
        held: store atomic i32 0, ptr addrspace(1) %in release, align 4";
    for target in CHIPS {
        let texts = [
            "deadlock",
            "1 thread masked off until the rest of the wave moves on",
            "7 threads running",
        ];
        target.kernel("", body).assert_stops(8, &[0], &texts);
    }
}

const FUNCTIONS: &str = "
    define internal i32 @deep(i32 %n) noinline {
      %more = icmp ne i32 %n, 0
      br i1 %more, label %call, label %end
      call: %less = sub i32 %n, 1
      %inner = call i32 @deep(i32 %less)
      %sum = udiv i32 %n, %inner
      %odd = or i32 %sum, 1
      ret i32 %odd
      end: ret i32 1
    }
    define internal i32 @cell(i1 %writes) noinline {
      %cell = alloca i32, addrspace(5)
      br i1 %writes, label %write, label %read
      write: store volatile i32 1, ptr addrspace(5) %cell
      br label %read
      read: %value = load volatile i32, ptr addrspace(5) %cell
      ret i32 %value
    }";

#[test]
fn recursion_beyond_the_stack_is_an_overflow_with_its_calls() {
    let body = "%n = load i32, ptr addrspace(1) %in\n%result = call i32 @deep(i32 %n)\nstore i32 %result, ptr addrspace(1) %own";
    for target in CHIPS {
        let code = target.kernel(FUNCTIONS, body);
        assert_eq!(code.run(1, &[3]), [1]);
        code.assert_stops(
            1,
            &[1000],
            &[
                "stack overflow",
                "look for endless recursion",
                "at deep (address",
                " times",
            ],
        );
    }
}

#[test]
fn a_frame_starts_undefined_whatever_an_earlier_call_left() {
    let body = "%again = load i1, ptr addrspace(1) %in
        %first = call i32 @cell(i1 true)
        %second = call i32 @cell(i1 %again)
        %at = getelementptr i32, ptr addrspace(1) %own, i32 %second
        store i32 %first, ptr addrspace(1) %at";
    for target in CHIPS {
        let code = target.kernel(FUNCTIONS, body);
        assert_eq!(code.run(1, &[1]), [1 << 32]);
        code.assert_stops(
            1,
            &[0],
            &[
                "an uninitialised value decides an address",
                "was read from a local variable",
                "at cell",
            ],
        );
    }
}

#[test]
fn an_element_that_is_set_in_an_undefined_scalar_is_defined() {
    let body = "%cell = alloca <4 x i8>, addrspace(5)
        %any = load volatile i32, ptr addrspace(5) %cell
        %uniform = call i32 @llvm.amdgcn.readfirstlane(i32 %any)
        %bytes = bitcast i32 %uniform to <4 x i8>
        %index = load i32, ptr addrspace(1) %in
        %set = insertelement <4 x i8> %bytes, i8 0, i32 %index
        %first = extractelement <4 x i8> %set, i32 0
        %to = getelementptr i8, ptr addrspace(1) %own, i8 %first
        store i8 5, ptr addrspace(1) %to";
    let code = GFX942.kernel("", body);
    assert_eq!(code.run(1, &[0]), [5]);
    code.assert_stops(1, &[1], &["an uninitialised value decides an address"]);
}

#[test]
fn a_call_through_a_bad_pointer_and_a_store_to_a_constant_are_faults() {
    let call = "%callee = load ptr, ptr addrspace(1) %in\ncall void %callee()";
    GFX942.kernel("", call).assert_stops(
        1,
        &[8],
        &["call through 0x8, which is not a function's address"],
    );
    let store = "%at = call ptr addrspace(1) asm \"\", \"=v,0\"(ptr addrspace(1) @fixed)\nstore i32 2, ptr addrspace(1) %at";
    (GFX942.kernel("@fixed = protected addrspace(1) constant i32 1", store)).assert_stops(
        1,
        &[],
        &["is read-only"],
    );
}
