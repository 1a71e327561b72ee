//! `<stdbit.h>`: a module for each unsigned type, so `uc::bit_ceil` is `stdc_bit_ceil_uc`.

macro_rules! functions {
    ($suffix:ident, $type:ty) => {
        pub mod $suffix {
            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_leading_zeros_", stringify!($suffix))))]
            pub extern "C" fn leading_zeros(value: $type) -> u32 {
                value.leading_zeros()
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_leading_ones_", stringify!($suffix))))]
            pub extern "C" fn leading_ones(value: $type) -> u32 {
                value.leading_ones()
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_trailing_zeros_", stringify!($suffix))))]
            pub extern "C" fn trailing_zeros(value: $type) -> u32 {
                value.trailing_zeros()
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_trailing_ones_", stringify!($suffix))))]
            pub extern "C" fn trailing_ones(value: $type) -> u32 {
                value.trailing_ones()
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_first_leading_zero_", stringify!($suffix))))]
            pub extern "C" fn first_leading_zero(value: $type) -> u32 {
                first_leading_one(!value)
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_first_leading_one_", stringify!($suffix))))]
            pub extern "C" fn first_leading_one(value: $type) -> u32 {
                (value.leading_zeros() + 1) % (<$type>::BITS + 1)
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_first_trailing_zero_", stringify!($suffix))))]
            pub extern "C" fn first_trailing_zero(value: $type) -> u32 {
                first_trailing_one(!value)
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_first_trailing_one_", stringify!($suffix))))]
            pub extern "C" fn first_trailing_one(value: $type) -> u32 {
                (value.trailing_zeros() + 1) % (<$type>::BITS + 1)
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_count_zeros_", stringify!($suffix))))]
            pub extern "C" fn count_zeros(value: $type) -> u32 {
                value.count_zeros()
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_count_ones_", stringify!($suffix))))]
            pub extern "C" fn count_ones(value: $type) -> u32 {
                value.count_ones()
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_has_single_bit_", stringify!($suffix))))]
            pub extern "C" fn has_single_bit(value: $type) -> bool {
                value.is_power_of_two()
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_bit_width_", stringify!($suffix))))]
            pub extern "C" fn bit_width(value: $type) -> u32 {
                <$type>::BITS - value.leading_zeros()
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_bit_floor_", stringify!($suffix))))]
            pub extern "C" fn bit_floor(value: $type) -> $type {
                value.checked_ilog2().map_or(0, |top| 1 << top)
            }

            #[cfg_attr(gpu, unsafe(export_name = concat!("stdc_bit_ceil_", stringify!($suffix))))]
            pub extern "C" fn bit_ceil(value: $type) -> $type {
                value.checked_next_power_of_two().unwrap_or(0)
            }
        }
    };
}

functions!(uc, u8);
functions!(us, u16);
functions!(ui, u32);
functions!(ul, u64);
functions!(ull, u64);
