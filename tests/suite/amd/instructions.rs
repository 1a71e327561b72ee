//! What no expression reaches: lanes that work together, memory, the float modes and hard divisions.

use super::kernel::{CHIPS, GFX942, TARGETS, module, tool};

fn random_words(count: usize) -> Vec<u64> {
    let mut rng = fastrand::Rng::with_seed(1);
    Vec::from_iter((0..count).map(|_| rng.u64(..)))
}

const OWN_INPUT: &str = "%mine = getelementptr i64, ptr addrspace(1) %in, i32 %id
    %word = load i64, ptr addrspace(1) %mine";

/// LLVM turns the atomic into a scan of the wave, with DPP and with permutes, in all lanes.
#[test]
fn llvms_scans_of_a_wave_give_each_active_lane_the_sum_before_it() {
    let input = random_words(64);
    for (target, strategy) in TARGETS
        .into_iter()
        .flat_map(|it| [(it, "DPP"), (it, "Iterative")])
    {
        let body = format!(
            "{OWN_INPUT}
            store i64 0, ptr addrspace(3) @sum
            %takes_part = icmp sgt i64 %word, 0
            br i1 %takes_part, label %add, label %end
            add: %before = atomicrmw add ptr addrspace(3) @sum, i64 %word monotonic
            store i64 %before, ptr addrspace(1) %own
            br label %end
            end:"
        );
        let flag = format!("-amdgpu-atomic-optimizer-strategy={strategy}");
        let code = target.build(
            &module("@sum = addrspace(3) global i64 poison", &body),
            &[&flag],
        );
        let sums = input.iter().scan(0u64, |sum, &word| match word as i64 > 0 {
            true => Some(std::mem::replace(sum, sum.wrapping_add(word))),
            false => Some(0),
        });
        let expected = Vec::from_iter(sums.take(target.lanes as usize));
        assert_eq!(
            code.run(target.lanes, &input),
            expected,
            "{target:?}, {strategy}"
        );
    }
}

#[test]
fn values_move_between_lanes_as_each_instruction_says() {
    type Source = fn(u32) -> u32;
    let dpp = |control: u32| {
        format!("update.dpp(i32 99, i32 %id, i32 {control}, i32 15, i32 15, i1 false)")
    };
    let moves: [(String, Source); 9] = [
        ("ds.bpermute(i32 %other, i32 %id)".into(), |lane| lane ^ 5),
        ("ds.permute(i32 %other, i32 %id)".into(), |lane| lane ^ 5),
        ("ds.swizzle(i32 %id, i32 3103)".into(), |lane| lane ^ 3),
        ("ds.swizzle(i32 %id, i32 32795)".into(), |lane| lane ^ 3),
        ("readlane(i32 %id, i32 17)".into(), |_| 17),
        (dpp(0x1b), |lane| lane ^ 3),
        (
            dpp(0x102),
            |lane| if lane % 16 < 14 { lane + 2 } else { 99 },
        ),
        (dpp(0x123), |lane| lane & !15 | ((lane + 13) % 16)),
        (dpp(0x140), |lane| lane ^ 15),
    ];
    let mut body =
        "%partner = xor i32 %id, 5\n%other = shl i32 %partner, 2\n%all0 = add i64 0, 0\n"
            .to_owned();
    for (index, (call, _)) in moves.iter().enumerate() {
        body += &format!(
            "%got{index} = call i32 @llvm.amdgcn.{call}\n%wide{index} = zext i32 %got{index} to i64
            %room{index} = shl i64 %all{index}, 7\n%all{} = or i64 %room{index}, %wide{index}\n",
            index + 1
        );
    }
    body += "store i64 %all9, ptr addrspace(1) %own";
    for target in TARGETS {
        let of_lane = |lane| {
            moves
                .iter()
                .fold(0, |all, it| all << 7 | u64::from(it.1(lane)))
        };
        let expected = Vec::from_iter((0..target.lanes).map(of_lane));
        assert_eq!(
            target.kernel("", &body).run(target.lanes, &[]),
            expected,
            "{target:?}"
        );
    }
}

/// Each pair of exponents that needs scaling comes up, and so do subnormal quotients that are ties.
#[test]
fn division_is_the_hosts_over_the_whole_range() {
    const THREADS: usize = 256;
    const BLOCKS: usize = 200;
    let mut rng = fastrand::Rng::with_seed(2);
    for (ty, bits, fraction) in [("float", 32, 23), ("double", 64, 52)] {
        let mut number = || {
            let greatest = (1 << (bits - 1 - fraction)) - 1;
            let exponents = [
                rng.u64(..=greatest),
                rng.u64(..3),
                greatest - rng.u64(..4),
                greatest / 2 + rng.u64(..30),
                rng.u64(..60),
            ];
            let digits = rng.u64(..1 << fraction) >> rng.u32(..fraction) << rng.u32(..fraction)
                & ((1 << fraction) - 1);
            u64::from(rng.bool()) << (bits - 1) | exponents[rng.usize(..5)] << fraction | digits
        };
        let input = Vec::from_iter((0..2 * THREADS * BLOCKS).map(|_| number()));
        let body = format!(
            "%block = call i32 @llvm.amdgcn.workgroup.id.x()
            %pair = getelementptr [{THREADS} x [2 x i64]], ptr addrspace(1) %in, i32 %block, i32 %id
            %second = getelementptr i64, ptr addrspace(1) %pair, i32 1
            %a = load {ty}, ptr addrspace(1) %pair
            %b = load {ty}, ptr addrspace(1) %second
            %quotient = fdiv {ty} %a, %b
            %to = getelementptr [{THREADS} x i64], ptr addrspace(1) %own, i32 %block
            store {ty} %quotient, ptr addrspace(1) %to"
        );
        let decode = |it: u64| {
            if bits == 32 {
                f32::from_bits(it as u32).into()
            } else {
                f64::from_bits(it)
            }
        };
        for target in CHIPS {
            let results = (target.kernel("", &body)).launch(
                "test",
                [BLOCKS as u32, THREADS as u32],
                &input,
                THREADS * BLOCKS,
            );
            for (&[a, b], got) in input.as_chunks().0.iter().zip(results.unwrap()) {
                let (exact, got) = (decode(a) / decode(b), decode(got));
                let expected = if bits == 32 {
                    f64::from(exact as f32)
                } else {
                    exact
                };
                assert!(
                    got.to_bits() == expected.to_bits() || got.is_nan() && expected.is_nan(),
                    "{target:?}: {a:#x} / {b:#x} is {got:e}, not {expected:e}"
                );
            }
        }
    }
}

#[test]
fn the_rounding_mode_applies_from_where_it_is_set() {
    // C's numbers for the modes: to zero, to the nearest, up and down.
    let ulp = f32::EPSILON;
    for (mode, sums) in [
        (0, [1.0, -1.0]),
        (1, [1.0 + ulp, -1.0 - ulp]),
        (2, [1.0 + ulp, -1.0]),
        (3, [1.0, -1.0 - ulp]),
    ] {
        let body = format!(
            "call void @llvm.set.rounding(i32 {mode})
            %mine = getelementptr i64, ptr addrspace(1) %in, i32 %id
            %x = load volatile float, ptr addrspace(1) %mine
            %sum = call float @llvm.fma(float %x, float 0x3E78000000000000, float %x)
            store float %sum, ptr addrspace(1) %own"
        );
        let words = |values: [f32; 2]| values.map(|it| u64::from(it.to_bits()));
        for target in CHIPS {
            assert_eq!(
                target.kernel("", &body).run(2, &words([1.0, -1.0])),
                words(sums),
                "{target:?}, mode {mode}"
            );
        }
    }
}

#[test]
fn a_kernel_that_flushes_singles_still_divides_exactly() {
    let body = "%mine = getelementptr i64, ptr addrspace(1) %in, i32 %id
        %x = load <2 x float>, ptr addrspace(1) %mine
        %a = extractelement <2 x float> %x, i32 0
        %b = extractelement <2 x float> %x, i32 1
        %quotient = fdiv float %a, %b
        %product = fmul float %a, %b
        %first = insertelement <2 x float> poison, float %quotient, i32 0
        %both = insertelement <2 x float> %first, float %product, i32 1
        store <2 x float> %both, ptr addrspace(1) %own";
    let pair = |a: f32, b: f32| u64::from(b.to_bits()) << 32 | u64::from(a.to_bits());
    let flushing = module("", body).replace(
        "%out) {",
        "%out) \"denormal-fp-math-f32\"=\"preserve-sign\" {",
    );
    let input = [pair(1e-30, 3e-10), pair(7e-37, 3.0)];
    for target in CHIPS {
        let expected = |tiny| [pair(1e-30 / 3e-10, tiny), pair(7e-37 / 3.0, 7e-37 * 3.0)];
        assert_eq!(
            target.build(&flushing, &[]).run(2, &input),
            expected(0.0),
            "{target:?}"
        );
        assert_eq!(
            target.kernel("", body).run(2, &input),
            expected(1e-30 * 3e-10),
            "{target:?}"
        );
    }
}

#[test]
fn accesses_of_any_size_may_be_misaligned_in_every_kind_of_memory() {
    let input = random_words(8);
    let bytes: &[u8] = bytemuck::cast_slice(&input);
    let body = "%stack = alloca [64 x i8], addrspace(5)
        %from = getelementptr i8, ptr addrspace(1) %in, i32 %id
        %four = load <4 x i32>, ptr addrspace(1) %from, align 1
        %private = getelementptr i8, ptr addrspace(5) %stack, i32 %id
        store volatile <4 x i32> %four, ptr addrspace(5) %private, align 1
        %hidden = addrspacecast ptr addrspace(5) %private to ptr
        %flat = call ptr asm \"\", \"=v,0\"(ptr %hidden)
        %three = load <3 x i32>, ptr %flat, align 1
        %shared = getelementptr [13 x i8], ptr addrspace(3) @room, i32 %id
        store volatile <3 x i32> %three, ptr addrspace(3) %shared, align 1
        %inside = getelementptr i8, ptr addrspace(3) %shared, i32 3
        %two = load volatile i64, ptr addrspace(3) %inside, align 1
        store i64 %two, ptr addrspace(1) %own";
    let expected =
        Vec::from_iter((3..43).map(|at| u64::from_le_bytes(*bytes[at..].first_chunk().unwrap())));
    for target in CHIPS {
        assert_eq!(
            target
                .kernel("@room = addrspace(3) global [520 x i8] poison", body)
                .run(40, &input),
            expected,
            "{target:?}"
        );
    }
}

#[test]
fn a_buffer_gives_zeros_beyond_its_end() {
    let body = "%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %in, i16 0, i64 20, i32 822083584)
        %at = shl i32 %id, 3
        %pair = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %buffer, i32 %at, i32 0, i32 0)
        store <2 x i32> %pair, ptr addrspace(1) %own";
    let input = random_words(3);
    for target in CHIPS {
        assert_eq!(
            target.kernel("", body).run(4, &input),
            [input[0], input[1], input[2] & 0xffff_ffff, 0],
            "{target:?}"
        );
    }
}

#[test]
fn each_atomic_operation_gives_what_llvms_plain_form_of_it_does() {
    let integers = "xchg add sub and or xor max min umax umin uinc_wrap udec_wrap";
    let kinds = [
        ("i32", integers),
        ("i64", integers),
        ("float", "fadd fmax fmin"),
        ("double", "fadd fmax fmin"),
        ("<2 x half>", "fadd"),
    ];
    let operations = Vec::from_iter(
        kinds
            .iter()
            .flat_map(|(ty, names)| names.split(' ').map(move |it| (ty, it))),
    );
    let mut body = format!(
        "{OWN_INPUT}\n%next = getelementptr i64, ptr addrspace(1) %mine, i32 1
        %cell3 = getelementptr i64, ptr addrspace(3) @cells, i32 %id
        %cell1 = getelementptr i64, ptr addrspace(1) %own, i32 0\n%digest0 = add i64 0, 0\n"
    );
    for (index, (space, (ty, name))) in [1, 3]
        .into_iter()
        .flat_map(|space| operations.iter().map(move |it| (space, it)))
        .enumerate()
    {
        body += &format!(
            "store volatile i64 %word, ptr addrspace({space}) %cell{space}
            %operand{index} = load {ty}, ptr addrspace(1) %next
            %old{index} = atomicrmw {name} ptr addrspace({space}) %cell{space}, {ty} %operand{index} syncscope(\"agent\") monotonic, !amdgpu.no.fine.grained.memory !0
            %new{index} = load volatile i64, ptr addrspace({space}) %cell{space}
            %mixed{index} = mul i64 %digest{index}, 31
            %digest{} = add i64 %mixed{index}, %new{index}\n",
            index + 1
        );
    }
    body += &format!(
        "store i64 %digest{}, ptr addrspace(1) %own",
        2 * operations.len()
    );
    let ir = module(
        "@cells = addrspace(3) global [64 x i64] poison\n!0 = !{}",
        &body,
    );
    // With no exponent of all ones, no part is a NaN.
    let input = Vec::from_iter(
        random_words(65)
            .into_iter()
            .map(|it| it & !0x2000_2000_2000_2000),
    );
    let plain = tool("opt", &["-S", "-passes=lower-atomic"], ir.as_bytes());
    let expected = GFX942
        .build(&String::from_utf8(plain).unwrap(), &[])
        .run(64, &input);
    for target in CHIPS {
        assert_eq!(
            target.build(&ir, &[]).run(64, &input),
            expected,
            "{target:?}"
        );
    }
}
