// One kernel with 40 calls of printf, whose arguments all differ in their types, under the tightest launch bounds.
#include <cassert>
#include <cstdio>

template <int depth> struct Calls {
    template <class... Values> static __device__ __forceinline__ void make(const float *in, Values... values) {
        if (in[depth + sizeof...(values)] < 0)
            printf("NaN\n", values...);
        Calls<depth - 1>::make(in + 1, values..., threadIdx.x);
        Calls<depth - 1>::make(in + 8, values..., *in);
        Calls<depth - 1>::make(in + 64, values..., "text");
    }
};

template <> struct Calls<0> {
    template <class... Values> static __device__ void make(const float *, Values...) {}
};

__global__ void __launch_bounds__(1024, 2) print(const float *in) {
    assert(in);
    Calls<4>::make(in + threadIdx.x);
}
