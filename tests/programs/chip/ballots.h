// The two halves of a warp enter one function apart, and sleep in a loop of ballots. If the GPU lets
// them go on together, does a ballot hold lanes that its mask does not?
//
// The includer defines MASK. With SHUFFLE the loop also has a shuffle, and a ballot that depends on it.
#include <gpuintrin.h>
#include <stdio.h>

static unsigned wrong, ballots, apart;
static volatile unsigned yes = 1, progress[2];

__attribute__((noinline)) static void vote_and_sleep(unsigned rounds) {
    unsigned mask = MASK;
#pragma nounroll
    for (unsigned round = 0; round < rounds; round++) {
        // Up to 2 microseconds, and not the same for both halves.
        __asm__ volatile("nanosleep.u32 %0;" ::"r"((round * 0x9e3779b1u + mask) >> 21));
        unsigned votes = __nvvm_vote_ballot_sync(mask, yes);
#ifdef SHUFFLE
        unsigned leaders = __nvvm_shfl_sync_idx_i32(mask, votes, __builtin_ctz(mask), 31);
        votes |= __nvvm_vote_ballot_sync(mask, leaders != 0);
#endif
        if (votes != mask)
            __atomic_fetch_add(&wrong, 1, __ATOMIC_RELAXED);
    }
    __atomic_fetch_add(&ballots, rounds, __ATOMIC_RELAXED);
    // Halves that came in together would show nothing.
    __atomic_fetch_add(&apart, __builtin_popcount(mask) == 16, __ATOMIC_RELAXED);
}

// The stores keep the compiler from merging the two calls.
int main(int argc, char **argv) {
    (void)argv;
    if (__gpu_lane_id() % 2) {
        progress[0] = 1;
        vote_and_sleep(1000 * argc);
        progress[0] = 2;
    } else {
        __asm__ volatile("nanosleep.u32 3000;");
        vote_and_sleep(2000 * argc);
        progress[1] = 3;
    }
}

__attribute__((destructor)) static void finish(void) {
    printf("%u of %u ballots are wrong, and %u lanes came in apart\n", wrong, ballots, apart);
}
