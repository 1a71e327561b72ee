// gpuc's side of heap_work.h. Arguments: the kind of job, its bytes and its threads.
//
// build: -O2
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

#define DEVICE static
#define SHARED static __attribute__((loader_uninitialized)) __gpu_local
#define THREAD __gpu_thread_id_x()
#define barrier() __gpu_sync_threads()
#define now() __builtin_readsteadycounter()
#define add(word, value) __scoped_atomic_fetch_add(word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#define raise_to(word, value) __scoped_atomic_fetch_max(word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#define swap(word, value) __scoped_atomic_exchange_n(word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#ifdef __NVPTX__
#define fence() __nvvm_membar_gl()
#define nap() __asm__ volatile("nanosleep.u32 200;")
#else
#define fence() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")
#define nap() __builtin_amdgcn_s_sleep(8)
#endif

#include "heap_work.h"

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    // One thread a block parses, since a block's start-up counts when it is not among the first.
    SHARED unsigned bytes, threads;
    if (THREAD == 0)
        bytes = atoi(argv[2]), threads = atoi(argv[3]);
    barrier();
    run_block((struct job){argv[1][0], bytes, threads});
}

__attribute__((destructor)) static void finish(void) { print_results(&results); }
