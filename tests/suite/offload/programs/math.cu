// Every math function of CUDA's and HIP's headers that gpuc has too, and whose result is not exact.
#include <cmath>

template <class T> __device__ T all(T x, T y, int n) {
    return acos(x) + acosh(x) + asin(x) + asinh(x) + atan(x) + atan2(x, y) + atanh(x) + cbrt(x) + cos(y) +
           cosh(x) + erf(x) + erfc(x) + std::exp(x) + exp2(x) + expm1(x) + fmod(x, y) + hypot(x, y) + lgamma(x) +
           std::log(x) + log10(x) + log1p(x) + log2(x) + std::pow(x, y) + pow(x, n) + std::sin(y) + sinh(x) + tan(x) +
           tanh(x) + tgamma(x);
}

__global__ void use(double *d, float *f, int n) {
    *d = all(d[0], d[1], n) + cospi(*d) + sinpi(*d) + erfinv(*d) + exp10(*d) + rsqrt(*d) + std::exp(n) + __builtin_exp2(d[2]);
    *f = all(f[0], f[1], n) + cospif(*f) + sinpif(*f) + erfinvf(*f) + exp10f(*f) + rsqrtf(*f) + __builtin_sinf(f[2]) +
         __builtin_exp2f(f[2]) + __builtin_fmodf(f[2], f[3]);
    d[9] = j0(*d) + j1(*d) + jn(n, *d) + y0(*d) + y1(*d) + yn(n, *d) + cyl_bessel_i0(*d) + cyl_bessel_i1(*d) +
           erfcx(*d) + erfcinv(*d) + normcdf(*d) + normcdfinv(*d);
    f[9] = j0f(*f) + j1f(*f) + jnf(n, *f) + y0f(*f) + y1f(*f) + ynf(n, *f) + cyl_bessel_i0f(*f) + cyl_bessel_i1f(*f) +
           erfcxf(*f) + erfcinvf(*f) + normcdff(*f) + normcdfinvf(*f);
    // This is no call of the macro, and still must not be HIP's.
    gpuc_printf("%d", n);
    sincospi(d[3], d + 4, d + 5);
    sincospif(f[3], f + 4, f + 5);
    sincos(d[6], d + 7, d + 8);
    sincosf(f[6], f + 7, f + 8);
}
