// What clang's header for OpenMP takes from the vendor's library, and from its own built-in functions.
#include <math.h>

#pragma omp declare target
double use(double x, float y) {
    return sin(x) + pow(x, y) + fmod(x, y) + tgammaf(y) + expf(y) + exp2f(y) + logf(y) + log2f(y) + log10f(y) + sinf(y);
}
#pragma omp end declare target
