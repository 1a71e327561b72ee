// An allocator of the program's own has the heap's checks through hints, and a volatile or atomic
// flag in shared memory is no race.
// run: --threads 128 --heap-check -- right
// stdout: 7 8 9
// run: --heap-check -- overrun
// sim-only: a GPU does nothing for a hint
// status: 134
// stderr-has: at offset 12 of a heap block (12 bytes)
// run: --heap-check -- freed
// sim-only: a GPU does nothing for a hint
// status: 134
// stderr-has: use after free
// run: --heap-check -- unset
// sim-only: a GPU does nothing for a hint
// status: 134
// stderr-has: an uninitialised value decides the output
// run: -- banned
// sim-only: a GPU does nothing for a hint
// status: 134
// stderr-has: forbidden
// run: --threads 128 -- plain
// sim-only: a GPU does not look for races
// status: 134
// stderr-has: data race
#include <gpuintrin.h>
#include <stdio.h>

#ifdef __AMDGCN__
#define WIDE "v"
#else
#define WIDE "l"
#endif

static int arena[64];
static __gpu_local int flags[3] __attribute__((loader_uninitialized));
static __gpu_local int first __attribute__((loader_uninitialized));
static volatile int results[128];

static int *start_block(void *block, unsigned long size) {
  __asm__ volatile("// sim.allocate %0, %1;" : "+" WIDE(block) : WIDE(size) : "memory");
  return block;
}

static void end_block(void *block) { __asm__ volatile("// sim.free %0;" : "+" WIDE(block)::"memory"); }

__attribute__((noinline)) static void set_first(int thread, int value) {
  if (thread == 0) first = value;
}

int main(int argc, char **argv) {
  char mode = argv[argc - 1][0];
  int thread = (int)__gpu_thread_id_x();
  ((volatile __gpu_local int *)flags)[0] = thread;
  __atomic_store_n(&flags[1], thread, __ATOMIC_RELAXED);
  int seen = __atomic_load_n(&flags[1], __ATOMIC_RELAXED) + *(volatile int *)(int *)flags;
  if (mode == 'p') {
    flags[2] = thread;
    __asm__ volatile("" ::: "memory");
    return flags[2] < 0;
  }
  // LLVM makes every thread load `first`, and then drops the value in all but one.
  set_first(thread, argc);
  results[thread] = thread == 0 ? first : 0;
  if (thread != 0) return seen < 0;

  if (mode == 'b') __asm__ volatile("// sim.forbid %0, 4;" ::WIDE(&arena[1]) : "memory");
  volatile int *block = mode == 'b' ? arena : start_block(arena, 12);
  for (int i = 0; i < (mode == 'o' ? 4 : mode == 'u' ? 2 : 3); i++) block[i] = 7 + i;
  if (mode == 'f') end_block((void *)block);
  printf("%d %d %d\n", block[0], block[1], block[2]);
  return 0;
}
