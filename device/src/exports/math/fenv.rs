//! A GPU rounds to nearest and records no exceptions, so the environment has one state.

use core::ffi::c_int;

use super::Out;

const FE_TONEAREST: c_int = 0;

export! {
    fegetround() -> c_int = FE_TONEAREST;
    fesetround(mode: c_int) -> c_int = (mode != FE_TONEAREST).into();
    feclearexcept(_flags: c_int) -> c_int = 0;
    feraiseexcept(flags: c_int) -> c_int = (flags != 0).into();
    fetestexcept(_flags: c_int) -> c_int = 0;
    fegetexceptflag(out: Out<c_int>, _flags: c_int) -> c_int = *out.write(0);
    fesetexceptflag(_saved: *const c_int, _flags: c_int) -> c_int = 0;
    fegetenv(out: Out<c_int>) -> c_int = *out.write(0);
    feholdexcept(out: Out<c_int>) -> c_int = *out.write(0);
    fesetenv(_saved: *const c_int) -> c_int = 0;
    feupdateenv(_saved: *const c_int) -> c_int = 0;
}
