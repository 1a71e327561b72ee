// Prints and asserts in both roles of a kernel whose warp groups trade registers, and between asynchronous matrix products.
// ptxas is content with a call here only if the accumulators are few, so they are a whole tile's.
#include <cassert>
#include <cstdio>

#define EIGHT(at) "+f"(d[at]), "+f"(d[at + 1]), "+f"(d[at + 2]), "+f"(d[at + 3]), "+f"(d[at + 4]), "+f"(d[at + 5]), "+f"(d[at + 6]), "+f"(d[at + 7])
#define TILE EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24), EIGHT(32), EIGHT(40), EIGHT(48), EIGHT(56)
#define TEN(tens) "%" #tens "0, %" #tens "1, %" #tens "2, %" #tens "3, %" #tens "4, %" #tens "5, %" #tens "6, %" #tens "7, %" #tens "8, %" #tens "9, "

__global__ void __launch_bounds__(384, 1) multiply(unsigned long long a, unsigned long long b, float *out, int rounds) {
    if (threadIdx.x < 128) {
#ifndef GPUC_NO_SETMAXNREG
        asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
#endif
        printf("producer %u\n", threadIdx.x);
        assert(rounds > 0);
        return;
    }
#ifndef GPUC_NO_SETMAXNREG
    asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
#endif
    float d[64] = {};
    for (int round = 0; round < rounds; ++round) {
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
        for (int step = 0; step < 2; ++step)
            asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {" TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5)
                         "%60, %61, %62, %63}, %64, %65, 1, 1, 1, 0, 0;"
                         : TILE
                         : "l"(a + step), "l"(b + round));
        asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
        printf("round %d %s\n", round, "is in flight");
        assert(round < 100);
        asm volatile("wgmma.wait_group.sync.aligned 0;" : TILE::"memory");
    }
    for (int index = 0; index < 64; ++index)
        out[threadIdx.x + 384 * index] = d[index];
}
