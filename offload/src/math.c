/* The vendors' math functions that no standard one has the type of. */
#include <math.h>

double __gpuc_pown(double x, int power) {
    return pow(x, power);
}

/* Not every int is a float. */
float __gpuc_pownf(float x, int power) {
    const int exact = 1 << 24;
    return -exact <= power && power <= exact ? powf(x, power) : pow(x, power);
}

#ifdef __AMDGCN__

#define SINE_AND_COSINE(type, name) \
    type __gpuc_ocml_##name(type x, __attribute__((opencl_private)) type *cosine_out) { \
        type sine, cosine; \
        name(x, &sine, &cosine); \
        *cosine_out = cosine; \
        return sine; \
    }

SINE_AND_COSINE(double, sincos)
SINE_AND_COSINE(float, sincosf)
SINE_AND_COSINE(double, sincospi)
SINE_AND_COSINE(float, sincospif)

#endif
