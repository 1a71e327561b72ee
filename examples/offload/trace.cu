// A kernel that is being debugged with printf and assert.
#include <cassert>

#include "portable.h"

__global__ void __launch_bounds__(1024) halve(float start, int steps) {
    assert(steps > 0);
    unsigned thread = threadIdx.x;
    float value = start * (thread + 1);
    for (int step = 0; step < steps; ++step)
        value /= 2;
    printf("thread %u: %.3f is %s\n", thread, value, value < 1 ? "small" : "large");
}

int main(int argc, char **) {
    puts("before");
    // Any argument makes the assertion fail.
    halve<<<1, 3>>>(3, argc == 1 ? 3 : 0);
    int status = finish();
    puts("after");
    return status;
}
