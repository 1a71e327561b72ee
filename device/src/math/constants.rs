//! Constants, each as a sum of parts. `cargo xtask coefficients` writes the numbers from the comments.

use super::float::Table;

/// `log(2)`, in 4 parts.
pub const LN_2: Table = Table {
    single: &[6.931472e-1, -1.9046542e-9, -8.783184e-17, 3.0618407e-24],
    double: &[6.931471805599453e-1, 2.3190468138462996e-17, 5.707708438416212e-34,
        -3.5824322106018114e-50],
};

/// `log(10)`, in 2 parts.
pub const LN_10: Table = Table {
    single: &[2.3025851e0, -3.1975436e-8],
    double: &[2.302585092994046e0, -2.1707562233822494e-16],
};

/// `1/log(2)`, in 4 parts.
pub const LOG2_E: Table = Table {
    single: &[1.442695e0, 1.925963e-8, -4.2373395e-16, 1.3227226e-23],
    double: &[1.4426950408889634e0, 2.0355273740931033e-17, -1.0614659956117258e-33,
        -1.3836716780181402e-50],
};

/// `log(10)/log(2)`, in 1 part.
pub const LOG2_10: Table = Table {
    single: &[3.321928e0],
    double: &[3.321928094887362e0],
};

/// `1/log(10)`, in 2 parts.
pub const LOG10_E: Table = Table {
    single: &[4.342945e-1, -1.010305e-8],
    double: &[4.342944819032518e-1, 1.098319650216765e-17],
};

/// `log(2)/log(10)`, in 2 parts.
pub const LOG10_2: Table = Table {
    single: &[3.0103e-1, -1.4320989e-8],
    double: &[3.010299956639812e-1, -2.8037281277851704e-18],
};

/// `pi`, in 2 parts.
pub const PI: Table = Table {
    single: &[3.1415927e0, -8.742278e-8],
    double: &[3.141592653589793e0, 1.2246467991473532e-16],
};

/// `pi/2`, in 4 parts.
pub const HALF_PI: Table = Table {
    single: &[1.5707964e0, -4.371139e-8, -1.7151245e-15, 1.0562999e-23],
    double: &[1.5707963267948966e0, 6.123233995736766e-17, -1.4973849048591698e-33,
        5.562271104316826e-50],
};

/// `pi/4`, in 2 parts.
pub const QUARTER_PI: Table = Table {
    single: &[7.853982e-1, -2.1855694e-8],
    double: &[7.853981633974483e-1, 3.061616997868383e-17],
};

/// `1/pi`, in 2 parts.
pub const ONE_OVER_PI: Table = Table {
    single: &[3.1830987e-1, 1.28412765e-8],
    double: &[3.183098861837907e-1, -1.9678676675182486e-17],
};

/// `2/sqrt(pi)`, in 2 parts.
pub const TWO_OVER_ROOT_PI: Table = Table {
    single: &[1.1283792e0, -5.8635383e-8],
    double: &[1.1283791670955126e0, 1.533545961316588e-17],
};

/// `2/pi`, in 2 parts.
pub const TWO_OVER_PI: Table = Table {
    single: &[6.3661975e-1, 2.5682553e-8],
    double: &[6.366197723675814e-1, -3.935735335036497e-17],
};

/// `1/12`, in 2 parts.
pub const TWELFTH: Table = Table {
    single: &[8.3333336e-2, -2.483527e-9],
    double: &[8.333333333333333e-2, 4.625929269271485e-18],
};

/// `log(2*pi)/2`, in 2 parts.
pub const HALF_LN_2PI: Table = Table {
    single: &[9.189385e-1, 1.5634177e-8],
    double: &[9.189385332046728e-1, -3.8782941580672414e-17],
};

/// The bits of 2/pi, highest first. The first word is its integer part.
pub static TWO_OVER_PI_BITS: [u64; 20] = [
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
];
