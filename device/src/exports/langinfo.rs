//! `<langinfo.h>`. An item is its category in the high half, and glibc's index in the low one.

use core::ffi::{CStr, c_char};

use crate::locale::Locale;

const CODESET: i32 = 14;
const RADIXCHAR: i32 = 0x1_0000;
const ABDAY_1: i32 = 0x2_0000;
const MON_1: i32 = 0x2_001a;
const ALTMON_1: i32 = 0x2_006f;
const CRNCYSTR: i32 = 0x4_000f;
const YESEXPR: i32 = 0x5_0000;
const NOEXPR: i32 = 0x5_0001;

/// From `ABDAY_1` to `T_FMT_AMPM`. The items for eras and other digits follow, and are empty.
const TIME_ITEMS: &[u8] = b"Sun\0Mon\0Tue\0Wed\0Thu\0Fri\0Sat\0\
    Sunday\0Monday\0Tuesday\0Wednesday\0Thursday\0Friday\0Saturday\0\
    Jan\0Feb\0Mar\0Apr\0May\0Jun\0Jul\0Aug\0Sep\0Oct\0Nov\0Dec\0\
    January\0February\0March\0April\0May\0June\0July\0August\0September\0October\0November\0December\0\
    AM\0PM\0%a %b %e %H:%M:%S %Y\0%m/%d/%y\0%H:%M:%S\0%I:%M:%S %p\0";

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn nl_langinfo(item: i32) -> *const c_char {
    let time_item = |item: i32| {
        let mut items = TIME_ITEMS.split_inclusive(|&byte| byte == 0);
        let text = items.nth(item.wrapping_sub(ABDAY_1) as usize);
        text.map_or(c"".as_ptr(), |text| text.as_ptr().cast())
    };
    let text: &CStr = match item {
        CODESET => c"UTF-8",
        RADIXCHAR => c".",
        CRNCYSTR => c"-",
        YESEXPR => c"^[yY]",
        NOEXPR => c"^[nN]",
        _ if (ALTMON_1..ALTMON_1 + 12).contains(&item) => {
            return time_item(item - ALTMON_1 + MON_1);
        }
        _ => return time_item(item),
    };
    text.as_ptr()
}

export! {
    nl_langinfo_l(item: i32, _: Locale) -> *const c_char = nl_langinfo(item);
}
