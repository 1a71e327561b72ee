//! `<stdbit.h>`: a module for each unsigned type, so `uc::bit_ceil` is `stdc_bit_ceil_uc`.

/// Defines each function in each module, where `T` is the type.
macro_rules! each_type {
    (@module $suffix:ident $type:ident $($name:ident($value:ident) -> $result:ty = $body:expr;)*) => {
        pub mod $suffix {
            type T = $type;
            $(
                #[cfg_attr(gpu, unsafe(export_name =
                    concat!("stdc_", stringify!($name), "_", stringify!($suffix))))]
                pub extern "C" fn $name($value: T) -> $result { $body }
            )*
        }
    };
    ($($functions:tt)*) => {
        each_type!(@module uc u8 $($functions)*);
        each_type!(@module us u16 $($functions)*);
        each_type!(@module ui u32 $($functions)*);
        each_type!(@module ul u64 $($functions)*);
        each_type!(@module ull u64 $($functions)*);
    };
}

each_type! {
    leading_zeros(value) -> u32 = value.leading_zeros();
    leading_ones(value) -> u32 = value.leading_ones();
    trailing_zeros(value) -> u32 = value.trailing_zeros();
    trailing_ones(value) -> u32 = value.trailing_ones();
    first_leading_zero(value) -> u32 = first_leading_one(!value);
    first_leading_one(value) -> u32 = (value.leading_zeros() + 1) % (T::BITS + 1);
    first_trailing_zero(value) -> u32 = first_trailing_one(!value);
    first_trailing_one(value) -> u32 = (value.trailing_zeros() + 1) % (T::BITS + 1);
    count_zeros(value) -> u32 = value.count_zeros();
    count_ones(value) -> u32 = value.count_ones();
    has_single_bit(value) -> bool = value.is_power_of_two();
    bit_width(value) -> u32 = T::BITS - value.leading_zeros();
    bit_floor(value) -> T = value.checked_ilog2().map_or(0, |top| 1 << top);
    bit_ceil(value) -> T = value.checked_next_power_of_two().unwrap_or(0);
}
