// Prints between the asynchronous matrix products of a kernel whose warp groups trade registers.
#include <cassert>
#include <cstdio>

__global__ void __launch_bounds__(384, 1) multiply(unsigned long long a, unsigned long long b, float *out, int rounds) {
    if (threadIdx.x < 128) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
        printf("producer %u\n", threadIdx.x);
        return;
    }
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    float d[4] = {};
    for (int round = 0; round < rounds; ++round) {
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
        for (int step = 0; step < 2; ++step)
            asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
                         : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                         : "l"(a + step), "l"(b + round));
        asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
        printf("round %d %s\n", round, "is in flight");
        assert(round < 100);
        asm volatile("wgmma.wait_group.sync.aligned 0;" : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])::"memory");
    }
    out[threadIdx.x] = d[0] + d[1] + d[2] + d[3];
}
