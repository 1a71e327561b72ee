// A read-modify-write keeps its ordering, which LLVM's back end for NVIDIA drops.
//
// run: --threads 8 --blocks 8
// stdout: 64 with acquire and release, 64 with acq_rel, 64 with seq_cst
// seeds: 2
#include <stdio.h>

static unsigned locks[3], counts[3];

// The lock is released within the loop, so that no lane waits for its own wave.
#define COUNT(index, taking, leaving)                                           \
    for (volatile int done = 0; !done;)                                         \
        if (!__atomic_exchange_n(&locks[index], 1, taking)) {                   \
            ++counts[index], done = 1;                                          \
            __atomic_fetch_and(&locks[index], 0, leaving);                      \
        }

int main(void) {
    COUNT(0, __ATOMIC_ACQUIRE, __ATOMIC_RELEASE)
    COUNT(1, __ATOMIC_ACQ_REL, __ATOMIC_ACQ_REL)
    COUNT(2, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
}

__attribute__((destructor)) static void finish(void) {
    printf("%u with acquire and release, %u with acq_rel, %u with seq_cst\n", counts[0], counts[1], counts[2]);
}
