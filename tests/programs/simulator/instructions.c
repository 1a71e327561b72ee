// Each PTX instruction of sm_70 whose result the ISA defines exactly. The first line of the expected
// output says whether a GPU or the simulator has printed it.
//
// build: -O2
// nvidia-only: it is made of inline PTX
// run: --threads 32
// expected: instructions.expected
#include "instructions.h"

#define CARRY(first, second, a) RUN(first " " second, "{ " first " %0, %1, %2; " second " %0, %0, %3; }", a, a, a, a)

#define INTEGER(type, k)                                                                           \
  BINARY("add" type, k, k, k) BINARY("sub" type, k, k, k) BINARY("min" type, k, k, k)              \
  BINARY("max" type, k, k, k) BINARY("mul.lo" type, k, k, k) BINARY("mul.hi" type, k, k, k)        \
  TERNARY("mad.lo" type, k, k, k, k) TERNARY("mad.hi" type, k, k, k, k) TERNARY("sad" type, k, k, k, k) \
  BINARY("shr" type, k, k, COUNT8) PREDICATE("setp.lt" type, "%1, %2", k) PREDICATE("setp.ge" type, "%1, %2", k)

static void integers(void) {
  INTEGER(".s16", H) INTEGER(".u16", H) INTEGER(".s32", R) INTEGER(".u32", R) INTEGER(".s64", L) INTEGER(".u64", L)
  UNARY("abs.s16", H, H) UNARY("abs.s32", R, R) UNARY("abs.s64", L, L) UNARY("neg.s32", R, R)
  BINARY("add.sat.s32", R, R, R) BINARY("sub.sat.s32", R, R, R) TERNARY("mad.hi.sat.s32", R, R, R, R)
  BINARY("mul.wide.s16", R, H, H) BINARY("mul.wide.s32", L, R, R) TERNARY("mad.wide.u32", L, R, R, L)
  BINARY("mul24.lo.s32", R, R, R) BINARY("mul24.hi.s32", R, R, R) TERNARY("mad24.hi.u32", R, R, R, R)
  BINARY("div.s32", R, R, DIVISOR) BINARY("div.u32", R, R, DIVISOR) BINARY("rem.u32", R, R, DIVISOR)
  BINARY("rem.s32", R, R, DIVISOR) BINARY("div.s64", L, L, WIDE_DIVISOR) BINARY("rem.u64", L, L, WIDE_DIVISOR)
  CARRY("add.cc.u32", "addc.u32", R) CARRY("sub.cc.u32", "subc.u32", R)
  CARRY("add.cc.s64", "addc.s64", L) CARRY("sub.cc.s64", "subc.s64", L)
  RUN("mad.lo.cc madc.hi", "{ mad.lo.cc.u32 %0, %1, %2, %3; madc.hi.u32 %0, %1, %2, %0; }", R, R, R, R)
  TERNARY("dp4a.s32.u32", R, R, R, R) TERNARY("dp2a.lo.u32.s32", R, R, R, R) TERNARY("dp2a.hi.s32.s32", R, R, R, R)
  TERNARY("slct.b32.s32", R, R, R, R) BINARY("set.le.u32.s32", R, R, R)
}

static void bits(void) {
  BINARY("shl.b16", H, H, COUNT8) BINARY("shl.b32", R, R, COUNT8) BINARY("shl.b64", L, L, COUNT8)
  UNARY("popc.b64", R, L) UNARY("clz.b32", R, R) UNARY("clz.b64", R, L) UNARY("cnot.b32", R, R)
  UNARY("brev.b32", R, R) UNARY("brev.b64", L, L)
  UNARY("bfind.u32", R, R) UNARY("bfind.s64", R, L) UNARY("bfind.shiftamt.s32", R, R)
  TERNARY("bfe.u32", R, R, COUNT8, COUNT8) TERNARY("bfe.s32", R, R, COUNT8, COUNT8)
  TERNARY("bfe.u64", L, L, COUNT8, COUNT8) TERNARY("bfe.s64", L, L, COUNT8, COUNT8)
  RUN("bfi.b32", "bfi.b32 %0, %1, 0x12345678, %2, %3;", R, R, COUNT8, COUNT8)
  RUN("bfi.b64", "bfi.b64 %0, %1, 0x123456789abcdef, %2, %3;", L, L, COUNT8, COUNT8)
  RUN("fns.b32", "{ .reg .b32 base, n; and.b32 base, %2, 31; rem.u32 n, %3, 15; sub.s32 n, n, 7; fns.b32 %0, %1, base, n; }", R, R, COUNT8, COUNT8)
  RUN("lop3.b32", "lop3.b32 %0, %1, %2, %3, 0x6b;", R, R, R, R)
  TERNARY("shf.l.wrap.b32", R, R, R, COUNT8) TERNARY("shf.r.wrap.b32", R, R, R, COUNT8)
  TERNARY("shf.l.clamp.b32", R, R, R, COUNT8) TERNARY("shf.r.clamp.b32", R, R, R, COUNT8)
  TERNARY("prmt.b32", R, R, R, R) TERNARY("prmt.b32.f4e", R, R, R, R) TERNARY("prmt.b32.b4e", R, R, R, R)
  TERNARY("prmt.b32.rc8", R, R, R, R) TERNARY("prmt.b32.ecl", R, R, R, R) TERNARY("prmt.b32.ecr", R, R, R, R)
  TERNARY("prmt.b32.rc16", R, R, R, R)
}

#define ROUNDED(form, k)                                                                           \
  BINARY("add" form, k, k, k) BINARY("sub" form, k, k, k) BINARY("mul" form, k, k, k)              \
  TERNARY("fma" form, k, k, k, k) BINARY("div" form, k, k, k) UNARY("rcp" form, k, k) UNARY("sqrt" form, k, k)
#define ARITHMETIC(mode) ROUNDED(mode ".f32", F32) ROUNDED(mode ".ftz.f32", F32) ROUNDED(mode ".f64", F64)
#define ORDERED(form, k)                                                                           \
  BINARY("min" form, k, k, k) BINARY("max" form, k, k, k) UNARY("abs" form, k, k) UNARY("neg" form, k, k) \
  PREDICATE("setp.eq" form, "%1, %2", k) PREDICATE("setp.ne" form, "%1, %2", k)                    \
  PREDICATE("setp.ltu" form, "%1, %2", k) PREDICATE("setp.ge" form, "%1, %2", k) PREDICATE("setp.nan" form, "%1, %2", k)
#define HALF(form, k)                                                                              \
  BINARY("add.rn" form, k, k, k) BINARY("sub.rn" form, k, k, k) BINARY("mul.rn" form, k, k, k) TERNARY("fma.rn" form, k, k, k, k)

static void floats(void) {
  ARITHMETIC(".rn") ARITHMETIC(".rz") ARITHMETIC(".rm") ARITHMETIC(".rp")
  ORDERED(".f32", F32) ORDERED(".ftz.f32", F32) ORDERED(".f64", F64)
  BINARY("add.rn.sat.f32", F32, F32, F32) TERNARY("fma.rz.sat.f32", F32, F32, F32, F32)
  BINARY("copysign.f32", F32, F32, F32) TERNARY("slct.b32.f32", R, R, R, F32) BINARY("set.gtu.f32.f64", F32, F64, F64)
  PREDICATE("testp.normal.f32", "%1", F32) PREDICATE("testp.subnormal.f32", "%1", F32)
  PREDICATE("testp.finite.f64", "%1", F64) PREDICATE("testp.infinite.f64", "%1", F64)
  HALF(".f16", F16) HALF(".ftz.f16", F16) HALF(".sat.f16", F16) HALF(".f16x2", F16X2)
  UNARY("neg.f16x2", F16X2, F16X2) PREDICATE("setp.le.f16", "%1, %2", F16) BINARY("set.lt.f16x2.f16x2", R, F16X2, F16X2)
}

#define CONVERSIONS(mode)                                                                          \
  UNARY("cvt" mode ".f32.f64", F32, F64) UNARY("cvt" mode ".f16.f32", F16, F32) UNARY("cvt" mode ".f16.f64", F16, F64) \
  UNARY("cvt" mode ".f32.s32", F32, R) UNARY("cvt" mode ".f32.u64", F32, L) UNARY("cvt" mode ".f64.s64", F64, L) \
  UNARY("cvt" mode ".f64.u64", F64, L) UNARY("cvt" mode ".f16.s32", F16, R)                        \
  UNARY("cvt" mode "i.f32.f32", F32, F32) UNARY("cvt" mode "i.f64.f64", F64, F64) UNARY("cvt" mode "i.f16.f16", F16, F16) \
  UNARY("cvt" mode "i.s32.f32", R, F32) UNARY("cvt" mode "i.ftz.s32.f32", R, F32) UNARY("cvt" mode "i.u32.f32", R, F32) \
  UNARY("cvt" mode "i.s64.f32", L, F32) UNARY("cvt" mode "i.s16.f32", H, F32) UNARY("cvt" mode "i.s32.f16", R, F16) \
  UNARY("cvt" mode "i.s32.f64", R, F64) UNARY("cvt" mode "i.u32.f64", R, F64) UNARY("cvt" mode "i.u64.f64", L, F64)

static void conversions(void) {
  CONVERSIONS(".rn") CONVERSIONS(".rz") CONVERSIONS(".rm") CONVERSIONS(".rp")
  UNARY("cvt.f64.f32", F64, F32) UNARY("cvt.ftz.f64.f32", F64, F32) UNARY("cvt.f32.f16", F32, F16)
  UNARY("cvt.rn.ftz.f32.f64", F32, F64) UNARY("cvt.sat.f32.f32", F32, F32)
  UNARY("cvt.s32.s8", R, R) UNARY("cvt.u64.s16", L, H) UNARY("cvt.s64.u32", L, R) UNARY("cvt.u16.u64", H, L)
  UNARY("cvt.sat.u8.s32", R, R) UNARY("cvt.sat.s16.u64", H, L) UNARY("cvt.sat.u32.s64", R, L)
}

// Segments of 8 lanes, and then the whole warp.
#define SHUFFLE(mode, segmented, whole)                                                                      \
  RUN("shfl.sync" mode " by 8", "shfl.sync" mode ".b32 %0, %1, %2, " segmented ", -1;", R, R, COUNT8, R) \
  RUN("shfl.sync" mode, "shfl.sync" mode ".b32 %0, %1, %2, " whole ", -1;", R, R, COUNT8, R)

static void warp_operations(void) {
  SHUFFLE(".up", "0x1800", "0") SHUFFLE(".down", "0x181f", "31")
  SHUFFLE(".bfly", "0x181f", "31") SHUFFLE(".idx", "0x181f", "31")
  RUN("vote.sync.ballot", "{ .reg .pred p; setp.lt.s32 p, %1, %2; vote.sync.ballot.b32 %0, !p, -1; }", R, R, R, R)
  RUN("match.any.sync.b32", "match.any.sync.b32 %0, %1, -1;", R, COUNT8, R, R)
  RUN("match.any.sync.b64", "match.any.sync.b64 %0, %1, -1;", R, L, R, R)
}

int main(int argc, char **argv) {
  start(argc, argv);
  integers(), bits(), floats(), conversions(), warp_operations();
}
