// A kernel that uses all of CUDA's own C library: printf, malloc, free and assert.
#include <cassert>
#include <cstdlib>

#include "portable.h"

__global__ void __launch_bounds__(1024) factorise(unsigned first) {
    unsigned number = first + threadIdx.x, rest = number;
    auto *factors = static_cast<unsigned *>(malloc(32 * sizeof(unsigned)));
    assert(factors != nullptr);
    size_t count = 0;
    for (unsigned divisor = 2; rest > 1; ++divisor)
        for (; rest % divisor == 0; rest /= divisor)
            factors[count++] = divisor;
    if (count >= 9)
        printf("%u has %zu prime factors, and the middle one is %u\n", number, count, factors[count / 2]);
    free(factors);
}

int main() {
    factorise<<<1, 1024>>>(2);
    int status = finish();
    puts("done");
    return status;
}
