//! Each row makes a function in float, double, `long double` and, unless it is marked `Unix` or `Cuda`,
//! `_Float16` and `__bf16`.

use crate::{Family, Function, Mark};

table! {
    // A row here needs only its body: a public function of the same name in a file of
    // `device/src/math`, generic over `Float`.
    rounded {
        //             Marks                       Hard inputs  CUDA  Rust's method, and the formula
        sin(x)         [Hot Cxx Vendor]            Periodic     2 2   => sin();
        cos(x)         [Hot Cxx Vendor]            Periodic     2 2   => cos();
        tan(x)         [Hot Cxx Vendor Intrinsic]  Periodic     4 2   => tan();
        exp(x)         [Hot Cxx Vendor Intrinsic]  Exponential  2 1   => exp();
        exp2(x)        [Hot Cxx Vendor Intrinsic]  Exponential  2 1   => exp2();
        exp10(x)       [Hot Vendor Intrinsic]      Exponential  2 1;
        expm1(x)       [Hot Cxx Vendor]            Exponential  1 1   => exp_m1();
        sinh(x)        [Hot Cxx Vendor Intrinsic]  Exponential  3 2   => sinh();
        cosh(x)        [Hot Cxx Vendor Intrinsic]  Exponential  2 1   => cosh();
        tanh(x)        [Hot Cxx Vendor Intrinsic]  Exponential  2 1   => tanh();
        log(x)         [Hot Cxx Vendor Intrinsic]  Logarithmic  1 1   => ln();
        log2(x)        [Hot Cxx Vendor Intrinsic]  Logarithmic  1 1   => log2();
        log10(x)       [Hot Cxx Vendor Intrinsic]  Logarithmic  2 1   => log10();
        log1p(x)       [Hot Cxx Vendor]            Logarithmic  1 1   => ln_1p();
        acosh(x)       [Hot Cxx Vendor]            Logarithmic  4 3   => acosh();
        asinh(x)       [Hot Cxx Vendor]            Logarithmic  3 3   => asinh();
        cbrt(x)        [Hot Cxx Vendor]            Logarithmic  1 1   => cbrt();
        asin(x)        [Hot Cxx Vendor Intrinsic]  Unit         2 2   => asin();
        acos(x)        [Hot Cxx Vendor Intrinsic]  Unit         2 2   => acos();
        atanh(x)       [Hot Cxx Vendor]            Unit         3 2   => atanh();
        atan(x)        [Hot Cxx Vendor Intrinsic]  Sigmoid      2 2   => atan();
        erf(x)         [Hot Cxx Vendor]            Sigmoid      2 2   => erf();
        pow(x, y)      [Hot Cxx Vendor Intrinsic]  Power        4 2   => powf(exponent);
        atan2(y, x)    [Hot Cxx Vendor Intrinsic]  Ratio        3 2   => atan2(other);
        hypot(x, y)    [Hot Cxx Vendor]            Ratio        3 2   => hypot(other);
        sinpi(x)       [Vendor]                    Gamma        1 2;
        cospi(x)       [Vendor]                    Gamma        1 2;
        tanpi(x)       []                          Gamma;
        tgamma(x)      [Cxx Vendor]                Gamma        5 10  => gamma() = "gamma(x)";
        lgamma(x)      [Cxx Vendor]                Gamma        6 4;
        exp2m1(x)      []                          Exponential;
        exp10m1(x)     []                          Exponential;
        log2p1(x)      []                          Logarithmic;
        log10p1(x)     []                          Logarithmic;
        rsqrt(x)       [Vendor]                    Logarithmic  2 1   = "rec_sqrt(x)";
        asinpi(x)      []                          Unit;
        acospi(x)      []                          Unit;
        erfinv(x)      [Vendor]                    Unit         2 5;
        atanpi(x)      []                          Sigmoid;
        erfc(x)        [Cxx Vendor]                Sigmoid      4 5   => erfc();
        atan2pi(y, x)  []                          Ratio;
        // One IEEE instruction, whose error needs no measuring.
        sqrt(x)        [Cxx]                                          => sqrt();
    }

    // These too need only a body. All their float inputs are tried, unless they take an order.
    // CUDA's figures for `j0` to `y1` hold below 8.
    special {
        j0(x)             [Unix Vendor]  Bessel         9 7;
        j1(x)             [Unix Vendor]  Bessel         9 7;
        jn(n, x)          [Unix Vendor]  BesselOfOrder;
        y0(x)             [Unix Vendor]  Bessel         9 7;
        y1(x)             [Unix Vendor]  Bessel         9 7;
        yn(n, x)          [Unix Vendor]  BesselOfOrder;
        cyl_bessel_i0(x)  [Cuda Vendor]  Steep          6 6;
        cyl_bessel_i1(x)  [Cuda Vendor]  Steep          6 6;
        erfcx(x)          [Cuda Vendor]  Steep          4 4;
        normcdf(x)        [Cuda Vendor]  Steep          5 5;
        erfcinv(x)        [Cuda Vendor]  Quantile       4 6;
        normcdfinv(x)     [Cuda Vendor]  Quantile       5 8;
    }

    // The exact functions, and those with other types. Their bodies are in `device/src/exports/math`:
    // in a Rust file and, unless they are `ViaFloat` or `Unix`, in `half.c`.
    others {
        fma(T, T, T) -> T                           [Cxx]  => mul_add(factor, addend);
        sincos(T, T *, T *) -> void                 [];
        sincospi(T, T *, T *) -> void               [];
        lgamma_r(T, int *) -> T                     [];

        ceil(T) -> T                                [Cxx ViaFloat]          => ceil();
        floor(T) -> T                               [Cxx ViaFloat]          => floor();
        trunc(T) -> T                               [Cxx ViaFloat]          => trunc();
        rint(T) -> T                                [Cxx ViaFloat];
        nearbyint(T) -> T                           [Cxx ViaFloat];
        round(T) -> T                               [Cxx ViaFloat]          => round();
        roundeven(T) -> T                           [ViaFloat]              => round_ties_even();
        lrint(T) -> long                            [Cxx ViaFloat];
        llrint(T) -> long long                      [Cxx ViaFloat];
        lround(T) -> long                           [Cxx ViaFloat];
        llround(T) -> long long                     [Cxx ViaFloat];

        fmod(T, T) -> T                             [Cxx Vendor ViaFloat];
        remainder(T, T) -> T                        [Cxx ViaFloat];
        drem(T, T) -> T                             [Unix];
        remquo(T, T, int *) -> T                    [Cxx];
        modf(T, T *) -> T                           [Cxx];

        frexp(T, int *) -> T                        [Cxx];
        ldexp(T, int) -> T                          [Cxx];
        scalbn(T, int) -> T                         [Cxx];
        scalbln(T, long) -> T                       [Cxx];
        scalb(T, T) -> T                            [Unix];
        significand(T) -> T                         [Unix];
        ilogb(T) -> int                             [Cxx ViaFloat];
        llogb(T) -> long                            [ViaFloat];
        logb(T) -> T                                [Cxx ViaFloat];

        fabs(T) -> T                                [Cxx];
        copysign(T, T) -> T                         [Cxx];
        // A float has over twice the bits, so rounding this twice does no harm.
        fdim(T, T) -> T                             [Cxx ViaFloat];
        nextup(T) -> T                              [];
        nextdown(T) -> T                            [];
        nextafter(T, T) -> T                        [Cxx];
        nexttoward(T, long double) -> T             [Cxx];

        fmin(T, T) -> T                             [Cxx ViaFloat];
        fmax(T, T) -> T                             [Cxx ViaFloat];
        fminimum(T, T) -> T                         [ViaFloat];
        fmaximum(T, T) -> T                         [ViaFloat];
        fminimum_num(T, T) -> T                     [ViaFloat];
        fmaximum_num(T, T) -> T                     [ViaFloat];
        fminimum_mag(T, T) -> T                     [ViaFloat];
        fmaximum_mag(T, T) -> T                     [ViaFloat];
        fminimum_mag_num(T, T) -> T                 [ViaFloat];
        fmaximum_mag_num(T, T) -> T                 [ViaFloat];

        nan(const char *) -> T                      [];
        getpayload(const T *) -> T                  [];
        setpayload(T *, T) -> int                   [];
        setpayloadsig(T *, T) -> int                [];
        totalorder(const T *, const T *) -> int     [];
        totalordermag(const T *, const T *) -> int  [];
        canonicalize(T *, const T *) -> int         [];
    }

    // `gpuc_fast_NAMEf`, with its body in `device/src/math/fast.rs`. `-ffast-math` chooses these.
    fast {
        sin(x) cos(x) tan(x) exp(x) exp2(x) exp10(x) log(x) log2(x) log10(x) sqrt(x) rsqrt(x)
        tanh(x) erf(x) pow(x, y)
    }

    // `cr_NAMEf` and then `cr_NAME`, with their bodies in `device/src/math/correctly_rounded`.
    correctly_rounded {
        sin(x) cos(x) tan(x) exp(x) exp2(x) exp10(x) expm1(x) sinh(x) cosh(x) tanh(x) log(x) log2(x)
        log10(x) log1p(x) acosh(x) asinh(x) cbrt(x) asin(x) acos(x) atanh(x) atan(x) erf(x)
        pow(x, y) atan2(y, x) hypot(x, y)
    } {
        sin(x) cos(x) exp(x) exp2(x) log(x) log2(x)
    }
}

/// The fast functions that have a second form, for NVIDIA's chips with `tanh.approx`.
pub const FAST_FROM_SM_75: &[&str] = &["tanh", "erf"];
