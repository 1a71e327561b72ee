// Cooperative groups for a block, its tiles of up to a warp, and the lanes that run together.
#ifndef _GPUC_COOPERATIVE_GROUPS_H
#define _GPUC_COOPERATIVE_GROUPS_H

#include <gpuc/cuda/prelude.h>

namespace cooperative_groups {

struct thread_block {
  __GPUC_INTRINSIC void sync() { __syncthreads(); }
  static unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned size() { return num_threads(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

struct grid_group {
  static unsigned long long block_rank() { return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static unsigned long long size() { return num_threads(); }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  __attribute__((__unavailable__("gpuc has no cooperative launch; make each side of the barrier a kernel"))) static void sync();
};

// Some lanes of one warp. Ranks and masks count only the members, in the order of their lanes.
class coalesced_group {
 public:
  using Mask = __gpuc::LaneMask;

  explicit coalesced_group(Mask __members) : __lanes(__members) {}

  void sync() const { __syncwarp(__lanes); }
  unsigned thread_rank() const { return __popcll(__lanes & ((1ull << __lane()) - 1)); }
  unsigned num_threads() const { return __popcll(__lanes); }
  unsigned size() const { return num_threads(); }

  template <class Value> Value shfl(Value __value, unsigned __rank) const {
    Mask __from = __lanes;
    for (__rank %= size(); __rank > 0; __rank--) __from &= __from - 1;
    return __gpuc::shuffle(__gpuc::Shuffle::Index, __lanes, __value, __builtin_ctzg(__from), warpSize);
  }
  template <class Value> Value shfl_up(Value __value, unsigned __delta) const {
    return shfl(__value, thread_rank() - (__delta <= thread_rank() ? __delta : 0));
  }
  template <class Value> Value shfl_down(Value __value, unsigned __delta) const {
    return shfl(__value, thread_rank() + (__delta < size() - thread_rank() ? __delta : 0));
  }

  int any(int __vote) const { return __any_sync(__lanes, __vote); }
  int all(int __vote) const { return __all_sync(__lanes, __vote); }
  Mask ballot(int __vote) const { return __ranks_of(__ballot_sync(__lanes, __vote)); }
  template <class Value> Mask match_any(Value __value) const { return __ranks_of(__match_any_sync(__lanes, __value)); }
  template <class Value> Mask match_all(Value __value, int &__all_equal) const {
    return __ranks_of(__match_all_sync(__lanes, __value, &__all_equal));
  }

 protected:
  static unsigned __lane() { return __gpu_lane_id() % warpSize; }

  Mask __ranks_of(Mask __some) const {
    Mask __ranks = 0, __rank = 1;
    for (Mask __rest = __lanes; __rest != 0; __rest &= __rest - 1, __rank <<= 1) __ranks |= __some & __rest & -__rest ? __rank : 0;
    return __ranks;
  }

  Mask __lanes;
};

template <unsigned Size, class Parent = void> class thread_block_tile : public coalesced_group {
  static_assert(Size > 0 && Size <= warpSize && (Size & (Size - 1)) == 0, "gpuc's tiles are a power of two, up to a warp");

 public:
  thread_block_tile(unsigned __tile, unsigned __tiles)
      : coalesced_group(~0ull >> (64 - Size) << (__lane() & -Size)), __rank(__tile), __count(__tiles) {}
  template <class Other> thread_block_tile(const thread_block_tile<Size, Other> &__other)
      : thread_block_tile(__other.meta_group_rank(), __other.meta_group_size()) {}

  static unsigned thread_rank() { return __lane() % Size; }
  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
  unsigned meta_group_rank() const { return __rank; }
  unsigned meta_group_size() const { return __count; }

  template <class Value> Value shfl(Value __value, unsigned __from) const { return __shuffle(__gpuc::Shuffle::Index, __value, __from); }
  template <class Value> Value shfl_up(Value __value, unsigned __delta) const { return __shuffle(__gpuc::Shuffle::Up, __value, __delta); }
  template <class Value> Value shfl_down(Value __value, unsigned __delta) const { return __shuffle(__gpuc::Shuffle::Down, __value, __delta); }
  template <class Value> Value shfl_xor(Value __value, unsigned __bits) const { return __shuffle(__gpuc::Shuffle::Xor, __value, __bits); }

 private:
  template <class Value> Value __shuffle(__gpuc::Shuffle __kind, Value __value, unsigned __operand) const {
    return __gpuc::shuffle(__kind, __lanes, __value, __operand, Size);
  }

  unsigned __rank, __count;
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }
inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent> thread_block_tile<Size, Parent> tiled_partition(const Parent &__parent) {
  return {__parent.thread_rank() / Size, (__parent.size() + Size - 1) / Size};
}

template <class Group> __GPUC_INTRINSIC void sync(const Group &__group) { __group.sync(); }

#define __GPUC_FUNCTOR(name, result) \
  template <class Value> struct name {   \
    Value operator()(Value __a, Value __b) const { return result; } \
  };
__GPUC_FUNCTOR(plus, __a + __b) __GPUC_FUNCTOR(less, __b < __a ? __b : __a) __GPUC_FUNCTOR(greater, __a < __b ? __b : __a)
__GPUC_FUNCTOR(bit_and, __a & __b) __GPUC_FUNCTOR(bit_or, __a | __b) __GPUC_FUNCTOR(bit_xor, __a ^ __b)
#undef __GPUC_FUNCTOR

template <class Group, class Value, class Operation = plus<Value>>
Value inclusive_scan(const Group &__group, Value __value, Operation __operation = {}) {
  for (unsigned __delta = 1; __delta < __group.size(); __delta *= 2) {
    const Value __before = __group.shfl_up(__value, __delta);
    if (__delta <= __group.thread_rank()) __value = __operation(__before, __value);
  }
  return __value;
}

template <class Group, class Value, class Operation = plus<Value>>
Value exclusive_scan(const Group &__group, Value __value, Operation __operation = {}) {
  const Value __before = __group.shfl_up(inclusive_scan(__group, __value, __operation), 1);
  return __group.thread_rank() == 0 ? Value() : __before;
}

template <class Group, class Value, class Operation> Value reduce(const Group &__group, Value __value, Operation __operation) {
  return __group.shfl(inclusive_scan(__group, __value, __operation), __group.size() - 1);
}

}  // namespace cooperative_groups

#endif
