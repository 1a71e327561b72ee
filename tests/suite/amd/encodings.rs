//! The decoder against LLVM's, on random words in every encoding: far more forms than a compiler emits.

use std::collections::HashSet;

use gpuc_tests::disassembly::compare;

use super::kernel::{CHIPS, LLVM, link, tool, try_tool};

const BATCHES: u64 = 12;
const WORDS: usize = 1500;
/// The first bits of each encoding, and how many they are.
const PREFIXES: [(u32, u32); 22] = [
    (0, 1),
    (0, 1),
    (0x3e, 7),
    (0x3f, 7),
    (0b10, 2),
    (0b1011, 4),
    (0x17d, 9),
    (0x17e, 9),
    (0x17f, 9),
    (0x30, 6),
    (0x3d, 6),
    (0x32, 6),
    (0xcc, 8),
    (0x1a7, 9),
    (0x34, 6),
    (0x34, 6),
    (0x35, 6),
    (0x35, 6),
    (0x36, 6),
    (0x37, 6),
    (0x38, 6),
    (0x3c, 6),
];
/// As a first source, these ask for a further word.
const EXTENSIONS: [u32; 4] = [233, SDWA, 250, 255];
const NO_OP: u32 = 0xbf80_0000;
const SDWA: u32 = 249;
/// What only graphics has, and an operand of `s_endpgm`, which the chips ignore.
const NOT_FOR_KERNELS: [&str; 7] = [
    "src_pops",
    "lds_direct",
    "lds_param",
    "\texp ",
    "v_interp",
    "s_endpgm ",
    "invalid",
];

/// Most fields of a valid instruction are zero, but for its opcode.
fn candidate(rng: &mut fastrand::Rng) -> [u32; 3] {
    let (prefix, bits) = PREFIXES[rng.usize(..PREFIXES.len())];
    let mut sparse = || (0..rng.u8(1..5)).fold(u32::MAX, |all, _| all & rng.u32(..));
    let mut words = [sparse(), sparse(), sparse()];
    // An operand that an instruction does not have must be zero.
    let mut only = |masks: &[u32]| masks[rng.usize(..masks.len())];
    words[0] &= only(&[0xfe, 0xfe, u32::MAX]);
    words[1] &= only(&[
        0xfe,
        0x3_fdfe,
        0x7fb_fdfe,
        0xff00_00fe,
        0x3f3f_3ffe,
        u32::MAX,
        u32::MAX,
    ]);
    words[1] |= only(&[0, 0, 0x100, 0x2_0100, 0x402_0100, 0x7f_0000, 0x7c_0000]);
    let opcode = match bits {
        7 => 0x01fe_fe00,
        9 if prefix == 0x17d => 0xff00,
        _ => 0x7fff_0000,
    };
    let opcode = if prefix == 0x3f { 0xfe00 } else { opcode };
    words[0] = prefix << (32 - bits) | (words[0] | rng.u32(..) & opcode) << bits >> bits;
    let source = &mut words[usize::from(prefix >> (bits - 1) != 0)];
    match rng.u8(..4) {
        0 if matches!(prefix, 0 | 0x3e | 0x3f | 0x32 | 0x35 | 0xcc) => {
            *source = *source & !0x1ff | EXTENSIONS[rng.usize(..EXTENSIONS.len())]
        }
        1 => *source |= 0x100,
        _ => {}
    }
    // LLVM crashes on SDWA's reserved values.
    for (at, reserved) in [(8, 7), (11, 3), (16, 7), (24, 7)] {
        if words[0] & 0x1ff == SDWA && words[1] >> at & reserved == reserved {
            words[1] ^= 1 << at;
        }
    }
    words
}

/// Assembly that LLVM has read from random words, and takes back.
fn random_assembly(seed: u64, arguments: &[&str]) -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let line = |words: [u32; 3]| {
        // LLVM crashes if its input ends where a literal should be.
        let bytes = [words, [NO_OP; 3]]
            .concat()
            .into_iter()
            .flat_map(u32::to_le_bytes);
        format!(
            "[{}]",
            Vec::from_iter(bytes.map(|it| it.to_string())).join(",")
        )
    };
    let words = Vec::from_iter((0..WORDS).map(|_| line(candidate(&mut rng))));
    let mut lines = accepted(&[arguments, &["--disassemble"]].concat(), &words);
    let mut seen = HashSet::new();
    lines.retain(|line| {
        !line.contains([';', '*'])
            && !NOT_FOR_KERNELS.iter().any(|it| line.contains(it))
            && seen.insert(line.clone())
    });
    accepted(arguments, &lines)
}

/// What `llvm-mc` makes of the lines that it neither refuses nor crashes on.
fn accepted(arguments: &[&str], lines: &[String]) -> Vec<String> {
    let output = try_tool("llvm-mc", arguments, lines.join("\n").as_bytes());
    match (output.status.code(), lines.len()) {
        (Some(_), _) => str::from_utf8(&output.stdout)
            .unwrap()
            .lines()
            .map(String::from)
            .collect(),
        (None, 1) => Vec::new(),
        (None, count) => lines
            .chunks(count.div_ceil(2))
            .flat_map(|it| accepted(arguments, it))
            .collect(),
    }
}

#[test]
fn the_decoder_agrees_with_llvm_on_random_instructions() {
    let mut errors = Vec::new();
    for target in CHIPS {
        let arguments = [
            "-triple=amdgcn-amd-amdhsa",
            &format!("-mcpu={}", target.chip),
        ];
        let lines = Vec::from_iter((0..BATCHES).flat_map(|it| random_assembly(it, &arguments)));
        let names =
            HashSet::<_>::from_iter(lines.iter().filter_map(|it| it.split_whitespace().next()));
        assert!(names.len() > 1000, "{target:?}: only {} names", names.len());
        let metadata = format!(
            ".amdgpu_metadata\n---\namdhsa.kernels: []\namdhsa.target: amdgcn-amd-amdhsa--{}\n\
             amdhsa.version: [1, 2]\n...\n.end_amdgpu_metadata\n",
            target.chip
        );
        let source = format!("code:\n{}\n{metadata}", lines.join("\n"));
        let object = tool(
            "llvm-mc",
            &[&arguments[..], &["-filetype=obj"]].concat(),
            source.as_bytes(),
        );
        errors.extend(
            compare(&LLVM, &link(&object))
                .err()
                .map(|it| it.to_string()),
        );
    }
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}
