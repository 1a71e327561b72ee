// A kernel that records the type and the value of each intrinsic. It is built by nvcc and by
// gpuc-c++, and `intrinsics.rs` compares the two in the simulator.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <math_constants.h>

namespace cg = cooperative_groups;
typedef unsigned long long Word;

// PORTABLE holds the code that AMD's chips run against NVIDIA's instruction.
#ifdef __GPUC__
#include <gpuc/cuda/directed.h>
using namespace __gpuc::directed;
#define KERNEL __attribute__((nvptx_kernel))
#define PORTABLE(ours, theirs) SAME(theirs), SAME(ours)
#else
#define KERNEL __global__
#define PORTABLE(ours, theirs) SAME(theirs), SAME(theirs)
#endif

struct Record {
  Word bits;
  unsigned short line, ulps;
  unsigned char bytes, is_signed, is_real;
};

template <class T> __device__ __noinline__ Record *record(Record *to, unsigned short line, unsigned short ulps, T value) {
  Word bits = 0;
  memcpy(&bits, &value, sizeof value);
  *to = {bits, line, ulps, sizeof value, T(-1) < T(1), T(0.5) != T(0) && T(2) != T(1)};
  return to + 1;
}

#define NEAR(ulps, ...) (out = record(out, __LINE__, ulps, __VA_ARGS__))
#define SAME(...) NEAR(0, __VA_ARGS__)

// The same three inputs as each type.
struct Inputs {
  Word w[3];
  long long l[3];
  double d[3];
  unsigned u[3];
  int i[3];
  float f[3];
  unsigned padding;
};
#define SECTION(name) __device__ __noinline__ Record *name(Record *out, const Inputs &in)

#define LAYOUT(T) SAME(sizeof(T) << 8 | alignof(T))
#define VECTORS(stem) \
  LAYOUT(stem##1), LAYOUT(stem##2), LAYOUT(stem##3), LAYOUT(stem##4), SAME(make_##stem##1(1).x), \
  SAME(make_##stem##2(1, 2).y), SAME(make_##stem##3(1, 2, 3).z), SAME(make_##stem##4(1, 2, 3, 4).w)
#define WIDE_VECTORS(stem) VECTORS(stem), LAYOUT(stem##4_16a), LAYOUT(stem##4_32a), SAME(make_##stem##4_32a(1, 2, 3, 4).z)
#define CONSTANT(name) SAME(CUDART_##name), SAME(CUDART_##name##_F)

SECTION(types) {
  VECTORS(char), VECTORS(uchar), VECTORS(short), VECTORS(ushort);
  VECTORS(int), VECTORS(uint), VECTORS(float);
  WIDE_VECTORS(long), WIDE_VECTORS(ulong), WIDE_VECTORS(longlong), WIDE_VECTORS(ulonglong), WIDE_VECTORS(double);
  LAYOUT(dim3), SAME(dim3(in.u[0]).x), SAME(dim3(5, 6).z), SAME(uint3(dim3(make_uint3(1, 2, 3))).y);
  SAME(threadIdx.x), SAME(threadIdx.y), SAME(blockIdx.x), SAME(blockDim.y), SAME(gridDim.x), SAME(warpSize);
  CONSTANT(INF), CONSTANT(NAN), CONSTANT(MIN_DENORM), CONSTANT(NEG_ZERO), CONSTANT(ZERO), CONSTANT(ONE), CONSTANT(THIRD);
  CONSTANT(SQRT_HALF), CONSTANT(SQRT_TWO), CONSTANT(PI), CONSTANT(PIO2), CONSTANT(PIO4), CONSTANT(3PIO4);
  CONSTANT(2_OVER_PI), CONSTANT(L2E), CONSTANT(L2T), CONSTANT(LG2), CONSTANT(LGE), CONSTANT(LN2), CONSTANT(LNT);
  CONSTANT(LNPI), SAME(CUDART_MAX_NORMAL_F);
  return out;
}

#define ONE(x) in.x[0]
#define TWO(x) in.x[0], in.x[1]
#define THREE(x) in.x[0], in.x[1], in.x[2]
#define EXTREMES(a, b) SAME(min(a, b)), SAME(max(a, b)), SAME(min(b, a)), SAME(max(b, b))

SECTION(integers) {
  SAME(__popc(ONE(u))), SAME(__popcll(ONE(w))), SAME(__clz(ONE(i))), SAME(__clzll(ONE(l)));
  SAME(__ffs(ONE(i))), SAME(__ffsll(ONE(l))), SAME(__brev(ONE(u))), SAME(__brevll(ONE(w)));
  SAME(__fns(in.u[0], in.u[1] % 32, in.i[2] % 9)), SAME(__byte_perm(THREE(u)));
  SAME(__funnelshift_l(THREE(u))), SAME(__funnelshift_lc(TWO(u), in.u[2] % 40));
  SAME(__funnelshift_r(THREE(u))), SAME(__funnelshift_rc(TWO(u), in.u[2] % 40));
  SAME(__mul24(TWO(i))), SAME(__umul24(TWO(u))), SAME(__mulhi(TWO(i))), SAME(__umulhi(TWO(u)));
  SAME(__mul64hi(TWO(l))), SAME(__umul64hi(TWO(w))), SAME(__sad(THREE(i))), SAME(__usad(THREE(u)));
  SAME(__hadd(TWO(i))), SAME(__rhadd(TWO(i))), SAME(__uhadd(TWO(u))), SAME(__urhadd(TWO(u)));
  SAME(__dp4a(THREE(i))), SAME(__dp4a(THREE(u))), SAME(__dp4a(make_char4(THREE(i), -4), make_char4(1, THREE(i)), 5));
  SAME(__dp2a_lo(THREE(i))), SAME(__dp2a_lo(THREE(u))), SAME(__dp2a_hi(THREE(i))), SAME(__dp2a_hi(THREE(u)));
  SAME(__dp2a_hi(make_ushort2(TWO(u)), make_uchar4(THREE(u), 200), 5u));
  EXTREMES(in.i[0], in.i[1]), EXTREMES(in.i[0], in.u[1]), EXTREMES(short(in.i[0]), short(in.i[1]));
  EXTREMES(in.l[0], in.l[1]), EXTREMES(in.l[0], in.w[1]), EXTREMES(long(in.l[0]), (unsigned long)in.w[1]);
  EXTREMES(in.f[0] + 0, in.f[1] + 0), EXTREMES(in.f[0] + 0, in.d[1] + 0);
  SAME(umin(TWO(u))), SAME(umax(TWO(u))), SAME(llmin(TWO(l))), SAME(llmax(TWO(l))), SAME(ullmin(TWO(w))), SAME(ullmax(TWO(w)));
  SAME(abs(in.i[0] | 1)), SAME(abs(in.l[0] | 1)), SAME(abs(ONE(f)));
  return out;
}

#define PACKED(name) SAME(name##2(TWO(u))), SAME(name##4(TWO(u)))
#define SIGNS(name) PACKED(name##s), PACKED(name##u)
#define UNARY(name) SAME(name##2(ONE(u))), SAME(name##4(ONE(u)))

SECTION(packed) {
  PACKED(__vadd), PACKED(__vaddss), PACKED(__vaddus), PACKED(__vsub), PACKED(__vsubss), PACKED(__vsubus);
  PACKED(__vhaddu), SIGNS(__vavg), SIGNS(__vabsdiff), SIGNS(__vmin), SIGNS(__vmax), SIGNS(__vsad);
  PACKED(__vseteq), PACKED(__vsetne), SIGNS(__vsetlt), SIGNS(__vsetle), SIGNS(__vsetgt), SIGNS(__vsetge);
  PACKED(__vcmpeq), PACKED(__vcmpne), SIGNS(__vcmplt), SIGNS(__vcmple), SIGNS(__vcmpgt), SIGNS(__vcmpge);
  UNARY(__vneg), UNARY(__vnegss), UNARY(__vabs), UNARY(__vabsss);
  return out;
}

#define MODE(mode, name, ours, ...) PORTABLE(ours(mode, __VA_ARGS__), name##_##mode(__VA_ARGS__))
#define MODES(...) MODE(rn, __VA_ARGS__), MODE(rz, __VA_ARGS__), MODE(ru, __VA_ARGS__), MODE(rd, __VA_ARGS__)

SECTION(rounding) {
  MODES(__fadd, add, TWO(f)), MODES(__dadd, add, TWO(d));
  MODES(__fsub, sub, TWO(f)), MODES(__dsub, sub, TWO(d));
  MODES(__fmul, mul, TWO(f)), MODES(__dmul, mul, TWO(d));
  MODES(__fdiv, div, TWO(f)), MODES(__ddiv, div, TWO(d));
  MODES(__frcp, rcp, ONE(f)), MODES(__drcp, rcp, ONE(d));
  MODES(__fsqrt, sqrt, ONE(f)), MODES(__dsqrt, sqrt, ONE(d));
  MODES(__fmaf, fma, THREE(f)), MODES(__fma, fma, THREE(d)), SAME(__fmaf_ieee_ru(THREE(f)));
  MODES(__fma, fma, TWO(d), -__dmul_rz(TWO(d)));
  MODES(__float2int, to_integer<int>, ONE(f)), MODES(__float2uint, to_integer<unsigned>, ONE(f));
  MODES(__float2ll, to_integer<long long>, ONE(f)), MODES(__float2ull, to_integer<Word>, ONE(f));
  MODES(__double2int, to_integer<int>, ONE(d)), MODES(__double2uint, to_integer<unsigned>, ONE(d));
  MODES(__double2ll, to_integer<long long>, ONE(d)), MODES(__double2ull, to_integer<Word>, ONE(d));
  MODES(__int2float, to_real<float>, ONE(i)), MODES(__uint2float, to_real<float>, ONE(u));
  MODES(__ll2float, to_real<float>, ONE(l)), MODES(__ull2float, to_real<float>, ONE(w));
  MODES(__ll2double, to_real<double>, ONE(l)), MODES(__ull2double, to_real<double>, ONE(w));
  MODES(__double2float, to_real<float>, ONE(d)), SAME(__int2double_rn(ONE(i))), SAME(__uint2double_rn(ONE(u)));
  SAME(__float_as_int(ONE(f))), SAME(__float_as_uint(ONE(f))), SAME(__int_as_float(ONE(i))), SAME(__uint_as_float(ONE(u)));
  SAME(__double_as_longlong(ONE(d))), SAME(__longlong_as_double(ONE(l)));
  SAME(__double2hiint(ONE(d))), SAME(__double2loint(ONE(d))), SAME(__hiloint2double(TWO(i)));
  return out;
}

// The bounds leave room for the errors of both libraries.
#define BOTH(ulps, name, arguments) NEAR(ulps, name(arguments(d))), NEAR(ulps, name##f(arguments(f)))
#define FOUR(x) THREE(x), 1.5f * in.x[0]
#define LIST(x) 3, in.x

SECTION(math) {
  BOTH(5, rcbrt, ONE), BOTH(8, erfcx, ONE), BOTH(10, erfcinv, ONE), BOTH(9, normcdf, ONE), BOTH(12, normcdfinv, ONE);
  BOTH(6, rhypot, TWO), BOTH(7, norm3d, THREE), BOTH(6, rnorm3d, THREE), BOTH(7, norm4d, FOUR), BOTH(6, rnorm4d, FOUR);
  BOTH(7, norm, LIST), BOTH(7, rnorm, LIST);
  BOTH(8, cyl_bessel_i0, ONE), BOTH(8, cyl_bessel_i1, ONE);
  const float x = in.i[0] % 300 / 100.0f, y = 1 + in.u[1] % 999 / 64.0f;
  NEAR(3, rsqrt(y)), NEAR(3, exp10(x)), NEAR(3, sinpi(x)), NEAR(3, cospi(x)), NEAR(3, erfinv(x / 3)), NEAR(5, rcbrt(y));
  NEAR(3, exp(x)), SAME(sqrt(y)), SAME(fabs(x)), SAME(isnan(ONE(f))), NEAR(9, normcdf(x));
  NEAR(10, j0(x / 2)), NEAR(10, j1(x)), NEAR(10, y0(y / 32)), NEAR(10, y1(y / 16)), NEAR(12, jn(2, y / 16)), NEAR(12, yn(3, y / 8));
  SAME(__sinf(x)), SAME(__cosf(x)), NEAR(2, __tanf(x)), SAME(__expf(x)), SAME(__exp10f(x)), NEAR(2, __tanhf(x));
  SAME(__logf(y)), SAME(__log2f(y)), SAME(__log10f(y)), SAME(__powf(y, x)), NEAR(2, __fdividef(x, y));
  const float subnormal = y * 1e-41f;
  NEAR(2, __logf(subnormal)), NEAR(2, __log2f(subnormal)), NEAR(2, __log10f(subnormal)), NEAR(2, __expf(x - 95)), NEAR(2, __exp10f(x - 42));
  NEAR(2, __fdividef(subnormal, y)), NEAR(2, __fdividef(1e-30f, subnormal));
  SAME(__saturatef(ONE(f))), SAME(__frsqrt_rn(y)), SAME(fdividef(x, y));
  float sine, cosine;
  __sincosf(x, &sine, &cosine), SAME(sine), SAME(cosine);
  sincos(x, &sine, &cosine), NEAR(3, sine), NEAR(3, cosine);
  return out;
}

// The result, and then what is left in memory.
#define ATOMIC(name, x, ...) \
  (cell.x[0] = in.x[0], SAME(name(&cell.x[0], __VA_ARGS__)), SAME(cell.x[0]))
#define SCOPES(name, ...) ATOMIC(name, __VA_ARGS__), ATOMIC(name##_block, __VA_ARGS__), ATOMIC(name##_system, __VA_ARGS__)
#define WITH(name, x) SCOPES(name, x, in.x[1])
#define INTEGERS(name) WITH(name, i), WITH(name, u), WITH(name, w)

__device__ __noinline__ Record *memory(Record *out, const Inputs &in, Inputs &cell) {
  INTEGERS(atomicAdd), WITH(atomicAdd, f), WITH(atomicAdd, d), INTEGERS(atomicExch), WITH(atomicExch, f);
  ATOMIC(atomicSub, i, in.i[1]), ATOMIC(atomicSub, u, in.u[1]), WITH(atomicInc, u), WITH(atomicDec, u);
  INTEGERS(atomicMin), WITH(atomicMin, l), INTEGERS(atomicMax), WITH(atomicMax, l);
  INTEGERS(atomicAnd), WITH(atomicAnd, l), INTEGERS(atomicOr), WITH(atomicOr, l), INTEGERS(atomicXor), WITH(atomicXor, l);
  SCOPES(atomicCAS, i, in.i[in.u[2] & 1], 5), SCOPES(atomicCAS, u, in.u[in.u[2] & 1], 5), SCOPES(atomicCAS, w, in.w[in.u[2] & 1], 5);
  SAME(atomicCAS((unsigned short *)cell.u, in.u[in.u[2] & 1], 5)), SAME(cell.u[0]);
  SAME(__ldg(in.f)), SAME(__ldca(in.d)), SAME(__ldcg(in.l)), SAME(__ldcs(in.u)), SAME(__ldlu(in.i));
  SAME(__ldcv((const float4 *)in.w).w), SAME(__ldcg((const char2 *)in.w).y);
  __stwb(cell.i, 1), __stcg(cell.u, 2u), __stcs(cell.f, 3.0f), __stwt(cell.d, 4.0);
  __threadfence_block(), __threadfence(), __threadfence_system(), __nanosleep(1);
  SAME(cell.i[0]), SAME(cell.u[0]), SAME(cell.f[0]), SAME(cell.d[0]);
  __shared__ int shared[2];
  SAME(__isGlobal(&cell)), SAME(__isShared(&cell)), SAME(__isShared(shared)), SAME(__isLocal(shared));
  SAME(__cvta_generic_to_shared(shared + 1) - __cvta_generic_to_shared(shared));
  SAME(__cvta_shared_to_generic(__cvta_generic_to_shared(shared)) == shared), SAME(clock64() * 0);
  return out;
}

#define SHUFFLES(value) \
  SAME(__shfl_sync(~0u, value, operand)), SAME(__shfl_up_sync(~0u, value, operand, width)), \
  SAME(__shfl_down_sync(~0u, value, operand, width)), SAME(__shfl_xor_sync(~0u, value, operand, width))
#define SOURCE(kind, name) \
  PORTABLE(__gpuc::source_lane(__gpuc::Shuffle::kind, lane, operand, width, 32), name(~0u, lane, operand, width))
#define MATCHES(value) SAME(__match_any_sync(mask, value)), SAME(__match_all_sync(mask, value, &all)), SAME(all)
#define REDUCE(name) SAME(name(mask, ONE(i))), SAME(name(mask, ONE(u)))

SECTION(warps) {
  const unsigned lane = (threadIdx.y * blockDim.x + threadIdx.x) % 32, operand = in.u[1] % 40, width = 1 << blockIdx.x % 6;
  SHUFFLES(ONE(i)), SHUFFLES(ONE(u)), SHUFFLES(ONE(f)), SHUFFLES(short(ONE(i)));
  SHUFFLES(ONE(l)), SHUFFLES(ONE(w)), SHUFFLES(ONE(d)), SHUFFLES(long(ONE(l)));
  SOURCE(Index, __shfl_sync), SOURCE(Up, __shfl_up_sync), SOURCE(Down, __shfl_down_sync), SOURCE(Xor, __shfl_xor_sync);
  __syncwarp(), SAME(__activemask() >> lane & 1);
  // The warp falls into groups of many sizes.
  const unsigned mask = __match_any_sync(~0u, in.u[2] % width), vote = in.u[0] & 2;
  int all;
  SAME(__ballot_sync(mask, vote)), SAME(__any_sync(mask, vote)), SAME(__all_sync(mask, vote)), SAME(__uni_sync(mask, vote));
  MATCHES(vote), MATCHES(float(vote)), MATCHES(Word(vote) << 40), MATCHES(double(vote));
  REDUCE(__reduce_add_sync), REDUCE(__reduce_min_sync), REDUCE(__reduce_max_sync);
  SAME(__reduce_and_sync(mask, ONE(u))), SAME(__reduce_or_sync(mask, ONE(u))), SAME(__reduce_xor_sync(mask, ONE(u)));
  SAME(__syncthreads_count(vote)), SAME(__syncthreads_and(in.u[0] != 1)), SAME(__syncthreads_or(in.u[0] == 1));
  return out;
}

#define GROUP(group) \
  group.sync(), SAME(Word(group.thread_rank())), SAME(Word(group.size())), SAME(group.shfl(ONE(d), 0)), \
  SAME(group.shfl(make_short3(THREE(i)), in.u[1] % group.size()).z), SAME(group.shfl_up(ONE(i), 2)), \
  SAME(group.shfl_down(ONE(i), 3)), SAME(group.any(vote)), SAME(group.all(vote)), SAME(group.ballot(vote)), \
  SAME(group.match_any(vote)), SAME(cg::reduce(group, ONE(w), cg::plus<Word>())), \
  SAME(cg::reduce(group, ONE(i), cg::less<int>())), SAME(cg::inclusive_scan(group, ONE(i), cg::greater<int>())), \
  SAME(cg::exclusive_scan(group, ONE(u))), SAME(cg::reduce(group, ONE(u), cg::bit_xor<unsigned>()))

SECTION(groups) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const auto eight = cg::tiled_partition<8>(warp);
  const int vote = in.u[0] & 2;
  cg::sync(block), SAME(block.thread_rank()), SAME(block.size()), SAME(block.group_index().x), SAME(block.dim_threads().y);
  SAME(cg::this_grid().thread_rank()), SAME(cg::this_grid().size());
  GROUP(warp), SAME(warp.meta_group_rank()), SAME(warp.meta_group_size());
  GROUP(eight), SAME(eight.meta_group_rank()), SAME(eight.meta_group_size()), SAME(eight.shfl_xor(ONE(f), 5));
  if (in.u[2] % 3 == 0) {
    const cg::coalesced_group together = cg::coalesced_threads();
    GROUP(together);
  }
  return out;
}

extern "C" KERNEL void probe(const Inputs *inputs, Inputs *cells, Record *records, Word records_each) {
  const unsigned own = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const Inputs &in = inputs[own];
  Record *out = records + own * records_each;
  out = math(rounding(packed(integers(types(out, in), in), in), in), in);
  groups(warps(memory(out, in, cells[own]), in), in);
}
