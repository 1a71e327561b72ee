//! The comments by which device code forbids memory, and excuses an overread.

use gpuc_sim::{Fill, StopKind};

use crate::harness::{NEVER, kernel};

const FORBID_10_TO_19: &str = "add.s64 %d1, %data, 10;\n// sim.forbid %d1, 10;\n";

#[test]
fn forbidden_bytes_fault_and_their_neighbours_do_not() {
    for access in ["ld.u16 %r0, [%data+8];", "st.u32 [%data+20], 1;"] {
        assert_eq!(
            kernel(&format!("{FORBID_10_TO_19} {access}")).results(),
            [0]
        );
    }
    for access in [
        "ld.u8 %r0, [%data+10];",
        "st.u8 [%data+19], 1;",
        "atom.add.u32 %r0, [%data+8], 1;",
    ] {
        kernel(&format!("{FORBID_10_TO_19} {access}")).faults("forbidden");
    }
}

#[test]
fn a_block_can_be_allowed_within_a_huge_forbidden_heap() {
    let run = |offset: u64| {
        let kernel = kernel(&format!(
            "// sim.forbid %data, 0x200000000;\n add.s64 %d1, %data, 0x100003ff0;\n// sim.allow %d1, 33;\n st.u8 [%d1+{offset}], 1;"
        ));
        let mut machine = kernel.machine();
        let heap = machine.alloc(8 << 30, Fill::Garbage).unwrap();
        kernel.launch(&mut machine, heap, &NEVER).is_ok()
    };
    assert_eq!([u64::MAX, 0, 32, 33].map(run), [false, true, true, false]);
}

#[test]
fn a_hint_beyond_its_allocation_is_a_fault() {
    kernel("// sim.forbid %data, 1025;\n").stops(StopKind::Fault, "invalid hint");
}

#[test]
fn a_marked_load_may_cover_invalid_bytes_if_one_is_valid() {
    let text = ".global .align 4 .b8 text[6] = {1, 2, 3, 4, 5, 6};";
    let marked = |address: &str| {
        kernel(&format!(
            "{FORBID_10_TO_19}// sim.overread;\n ld.u32 %r0, [{address}];"
        ))
        .with(text)
    };
    let word = marked("text+4").results()[0];
    assert!(word & 0xffff == 0x0605 && word >> 16 != 0, "{word:#x}");
    assert_eq!(marked("%data+8").results()[0] & 0xffff, 0);
    marked("text+8").stops(StopKind::Fault, "out of bounds");
    marked("%data+12").stops(StopKind::Fault, "forbidden");
    marked("text+3").stops(StopKind::Fault, "misaligned");
}

#[test]
fn the_mark_covers_one_load() {
    let body = "// sim.overread;\n ld.u32 %r0, [three]; ld.u32 %r0, [three];";
    kernel(body)
        .with(".global .align 4 .b8 three[3];")
        .stops(StopKind::Fault, "out of bounds");
}
