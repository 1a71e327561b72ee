//! Integer instructions, against values worked out from the PTX ISA's definitions.

use crate::harness::check_instructions;

#[test]
fn sums_wrap_unless_they_saturate() {
    check_instructions(&[
        ("add.u16 %h0, 0xffff, 2", 1),
        ("add.s32 %r0, 0x7fffffff, 1", 0x8000_0000),
        ("add.sat.s32 %r0, 0x7fffffff, 1", 0x7fff_ffff),
        ("sub.sat.s32 %r0, 0x80000000, 1", 0x8000_0000),
        ("sub.s64 %d0, 0, 1", u64::MAX),
        ("add.s16x2 %r0, 0x0001ffff, 0x00010001", 0x0002_0000),
        ("neg.s16 %h0, 1", 0xffff),
        ("abs.s32 %r0, -5", 5),
        ("abs.s32 %r0, 0x80000000", 0x8000_0000),
        ("sad.s32 %r0, -3, 4, 10", 17),
        ("sad.u32 %r0, -3, 4, 0", 0xffff_fff9),
    ]);
}

#[test]
fn products_give_the_part_that_is_asked_for() {
    check_instructions(&[
        ("mul.lo.s32 %r0, 0x10001, 0x10001", 0x0002_0001),
        ("mul.lo.s64 %d0, 0x100000001, -1", 0xffff_fffe_ffff_ffff),
        ("mul.hi.u32 %r0, -1, -1", 0xffff_fffe),
        ("mul.hi.s32 %r0, -1, 1", 0xffff_ffff),
        ("mul.hi.s16 %h0, 0x8000, 0x8000", 0x4000),
        ("mul.hi.u64 %d0, -1, -1", u64::MAX - 1),
        ("mul.hi.s64 %d0, -1, -1", 0),
        ("mul.wide.s32 %d0, -2, 3", -6i64 as u64),
        ("mul.wide.u32 %d0, -2, 3", 0x2_ffff_fffa),
        ("mul.wide.s16 %r0, 0xffff, 2", 0xffff_fffe),
        ("mad.lo.s32 %r0, 3, -4, 2", -10i32 as u32 as u64),
        ("mad.hi.u32 %r0, 0x80000000, 4, 5", 7),
        ("mad.hi.sat.s32 %r0, 0x40000000, 8, 0x7fffffff", 0x7fff_ffff),
        ("mad.wide.s32 %d0, -1, 1, 0x100000000", 0xffff_ffff),
        ("mul24.lo.s32 %r0, 0x1ffffff, 2", 0xffff_fffe),
        ("mul24.hi.u32 %r0, 0xffffff, 0xffffff", 0xffff_fe00),
        ("mad24.lo.u32 %r0, 0x1000002, 3, 1", 7),
        ("dp4a.s32.u32 %r0, 0xff010203, 0xff010101, 1000", 751),
        ("dp2a.hi.s32.s32 %r0, 0xffff0002, 0x03040000, 0", 5),
    ]);
}

#[test]
fn division_truncates_and_never_traps() {
    check_instructions(&[
        ("div.s32 %r0, -7, 2", -3i32 as u32 as u64),
        ("div.u32 %r0, -7, 2", 0x7fff_fffc),
        ("rem.s32 %r0, -7, 2", 0xffff_ffff),
        ("rem.u64 %d0, -1, 10", 5),
        ("div.s64 %d0, 0x8000000000000000, -1", 1 << 63),
        ("div.u16 %h0, 1, 0", 0xffff),
    ]);
}

#[test]
fn carries_and_borrows_chain() {
    check_instructions(&[
        ("add.cc.u32 %r1, -1, 1; addc.u32 %r0, 5, 0", 6),
        ("add.cc.s64 %d1, -1, 0; addc.s64 %d0, 5, 0", 5),
        (
            "add.cc.u64 %d1, -1, 1; addc.cc.u64 %d1, -1, 0; addc.u64 %d0, 0, 0",
            1,
        ),
        ("sub.cc.u32 %r1, 0, 1; subc.u32 %r0, 5, 1", 3),
        (
            "sub.cc.u32 %r1, 0, 1; subc.cc.u32 %r1, 1, 0; subc.u32 %r0, 5, 0",
            5,
        ),
        ("mad.lo.cc.u32 %r1, -1, 1, 1; madc.hi.u32 %r0, -1, 2, 0", 2),
    ]);
}

#[test]
fn comparisons_follow_the_sign_of_their_type() {
    check_instructions(&[
        ("setp.lt.s32 %p0, -1, 0", 1),
        ("setp.lt.u32 %p0, -1, 0", 0),
        ("setp.hi.u64 %p0, -1, 1", 1),
        ("setp.ge.s64 %p0, 0x8000000000000000, 1", 0),
        ("setp.le.s16 %p0, 0xffff, -1", 1),
        ("setp.eq.b32 %p0, 0xffffffff, -1", 1),
        ("setp.ne.b64 %p0, 0x8000000000000000, 0", 1),
        ("mov.pred %p1, 1; setp.eq.and.s32 %p0, 1, 1, !%p1", 0),
        ("mov.pred %p1, 1; setp.eq.xor.s32 %p2|%p0, 1, 1, %p1", 1),
        ("set.gt.u32.s32 %r0, 1, -1", 0xffff_ffff),
        ("set.gt.f32.s32 %r0, 1, -1", 0x3f80_0000),
        ("slct.u32.s32 %r0, 1, 2, 0", 1),
        ("slct.u32.f32 %r0, 1, 2, 0f7fc00000", 2),
        ("min.s32 %r0, -1, 1", 0xffff_ffff),
        ("min.u32 %r0, -1, 1", 1),
        ("max.s64 %d0, -1, 1", 1),
        ("max.relu.s32 %r0, -1, -2", 0),
        ("min.s16x2 %r0, 0xffff0005, 0x00010004", 0xffff_0004),
    ]);
}

#[test]
fn shifts_clamp_their_amount() {
    check_instructions(&[
        ("shl.b32 %r0, 1, 32", 0),
        ("shl.b64 %d0, 1, 63", 1 << 63),
        ("shr.u32 %r0, -1, 4", 0x0fff_ffff),
        ("shr.s32 %r0, -17, 2", -5i32 as u32 as u64),
        ("shr.s16 %h0, 0x8000, 100", 0xffff),
        ("shr.u64 %d0, -1, 64", 0),
        ("mov.b32 %r1, 3; shr.s64 %d0, -17, %r1", -3i64 as u64),
        (
            "shf.l.wrap.b32 %r0, 0x12345678, 0x9abcdef0, 36",
            0xabcd_ef01,
        ),
        ("shf.r.wrap.b32 %r0, 0x12345678, 0x9abcdef0, 4", 0x0123_4567),
        ("shf.l.clamp.b32 %r0, 1, 2, 40", 1),
        ("shf.r.clamp.b32 %r0, 1, 2, 40", 2),
    ]);
}

#[test]
fn bit_fields_stop_at_the_top_bit() {
    check_instructions(&[
        ("bfe.u32 %r0, 0xabcd1234, 12, 8", 0xd1),
        ("bfe.s32 %r0, 0xabcd1234, 12, 8", 0xffff_ffd1),
        ("bfe.u32 %r0, 0xabcd1234, 28, 8", 0xa),
        ("bfe.s32 %r0, 0x80000000, 40, 1", 0xffff_ffff),
        ("bfe.s64 %d0, -1, 4, 0", 0),
        ("bfi.b32 %r0, 0xff, 0x12345678, 28, 8", 0xf234_5678),
        ("bfi.b64 %d0, 0, -1, 256, 4", !0xf),
        ("bmsk.wrap.b32 %r0, 1, 2", 6),
        ("bmsk.clamp.b32 %r0, 4, 40", 0xffff_fff0),
        ("szext.wrap.s32 %r0, 0x80, 8", 0xffff_ff80),
        ("szext.clamp.u32 %r0, -1, 40", 0xffff_ffff),
    ]);
}

#[test]
fn bits_are_counted_found_and_permuted() {
    check_instructions(&[
        ("popc.b32 %r0, -1", 32),
        ("clz.b32 %r0, 0", 32),
        ("clz.b64 %r0, 1", 63),
        ("brev.b32 %r0, 6", 0x6000_0000),
        ("bfind.u32 %r0, 0", 0xffff_ffff),
        ("bfind.s32 %r0, -5", 2),
        ("bfind.shiftamt.u64 %r0, 1", 63),
        ("fns.b32 %r0, 0xaaaaaaaa, 3, 1", 3),
        ("fns.b32 %r0, 0xaaaaaaaa, 2, 1", 3),
        ("fns.b32 %r0, 0xaaaaaaaa, 2, -1", 1),
        ("fns.b32 %r0, 0xaaaaaaaa, 2, 0", 0xffff_ffff),
        ("fns.b32 %r0, 0xaaaaaaaa, 0, 17", 0xffff_ffff),
        ("cnot.b32 %r0, 7", 0),
        ("not.pred %p0, -1", 0),
        ("lop3.b32 %r0, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a),
        ("prmt.b32 %r0, 0x83221100, 0x77665544, 0xb740", 0xff77_4400),
        ("prmt.b32.f4e %r0, 0x33221100, 0x77665544, 1", 0x4433_2211),
        ("prmt.b32.b4e %r0, 0x33221100, 0x77665544, 0", 0x5566_7700),
        ("prmt.b32.ecr %r0, 0x33221100, 0, 2", 0x2222_1100),
    ]);
}

#[test]
fn conversions_extend_by_the_source_and_moves_pack_low_first() {
    check_instructions(&[
        ("cvt.s64.s8 %d0, 0x180", -128i64 as u64),
        ("cvt.u64.s32 %d0, -1", u64::MAX),
        ("cvt.s64.u32 %d0, -1", 0xffff_ffff),
        ("cvt.s8.s32 %r0, 0x1ff", 0xffff_ffff),
        ("cvt.sat.u8.s32 %r0, -5", 0),
        ("cvt.sat.s16.u64 %h0, -1", 0x7fff),
        ("cvt.pack.sat.s16.s32 %r0, 70000, -70000", 0x7fff_8000),
        ("cvt.pack.sat.u8.s32.b32 %r0, 300, -1, 0x1234", 0x1234_ff00),
        ("mov.b64 %d0, {1, 2}", 0x2_0000_0001),
        ("mov.b64 %d0, {1, 2, 3, -1}", 0xffff_0003_0002_0001),
        ("mov.b32 {%h1, %h0}, 0x12345678", 0x1234),
        (
            "{ .reg .b128 wide; mov.b128 wide, {1, 2}; mov.b128 {%d1, %d0}, wide; }",
            2,
        ),
    ]);
}
