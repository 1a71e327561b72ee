//! How C calls us: pointers that the caller vouches for, and the macro that exports a function.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int};
use std::fmt::Display;
use std::{ptr, slice};

use gpuc_chip::Vendor;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::{Error, Result, report};

/// A caller's pointer to read through. Only a call from C makes one, so it is null or valid.
#[repr(transparent)]
pub struct In<T>(*const T);

/// The same, to write through.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Clone for In<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for In<T> {}

impl<T> Clone for Out<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Out<T> {}

impl In<u8> {
    /// Reads no byte beyond one that differs, since a short text may end there.
    pub fn starts_with(self, magic: &[u8]) -> bool {
        (magic.iter().enumerate()).all(|(index, &byte)| self.nth(index) == Ok(byte))
    }
}

impl<T: Copy> In<T> {
    pub const NULL: Self = Self(ptr::null());

    /// For an address that the caller has given as a number, or that we hand to it.
    pub fn at(address: usize) -> Self {
        Self(ptr::with_exposed_provenance(address))
    }

    pub fn address(self) -> usize {
        self.0.expose_provenance()
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn get(self) -> Result<T> {
        self.nth(0)
    }

    pub fn nth(self, index: usize) -> Result<T> {
        Error::InvalidValue.unless(!self.is_null())?;
        // SAFETY: the type's invariant.
        Ok(unsafe { self.0.add(index).read_unaligned() })
    }

    /// It lasts as long as the call.
    pub fn slice<'a>(self, count: usize) -> Result<&'a [T]> {
        if count == 0 {
            return Ok(&[]);
        }
        Error::InvalidValue.unless(!self.is_null() && self.0.is_aligned())?;
        // SAFETY: the type's invariant.
        Ok(unsafe { slice::from_raw_parts(self.0, count) })
    }
}

impl In<c_char> {
    /// Those before the NUL. They last as long as the call.
    pub fn bytes<'a>(self) -> Result<&'a [u8]> {
        Error::InvalidValue.unless(!self.is_null())?;
        // SAFETY: the type's invariant.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    pub fn text(self) -> Result<String> {
        Ok(String::from_utf8_lossy(self.bytes()?).into())
    }
}

impl<T: Copy> Out<T> {
    /// For an address that the caller has given as a number.
    pub fn at(address: usize) -> Self {
        Self(ptr::with_exposed_provenance_mut(address))
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// For a call that must not have its effect if it cannot give its result.
    pub fn checked(self) -> Result<Self> {
        Error::InvalidValue.unless(!self.is_null()).map(|()| self)
    }

    pub fn get(self) -> Result<T> {
        In(self.0).get()
    }

    pub fn set(self, value: T) -> Result {
        self.set_all(&[value])
    }

    pub fn set_all(self, values: &[T]) -> Result {
        let (to, from) = (self.checked()?.0.cast::<u8>(), values.as_ptr().cast());
        // SAFETY: the type's invariant.
        unsafe { to.copy_from(from, size_of_val(values)) };
        Ok(())
    }

    /// For an optional result.
    pub fn offer(self, value: T) {
        let _ = self.set(value);
    }

    /// For a `void *` whose type another argument decides.
    pub fn cast<U>(self) -> Out<U> {
        Out(self.0.cast())
    }
}

impl Out<c_char> {
    /// Writes as much as fits, and a NUL.
    pub fn set_text(self, text: &str, room: usize) -> Result {
        let length = room.checked_sub(1).ok_or(Error::InvalidValue)?;
        let fitting = &text.as_bytes()[..length.min(text.len())];
        self.cast().set_all(&[fitting, &[0]].concat())
    }
}

/// What a `void *` points to.
pub type Void = ();

/// What a parameter must agree on with C's: its size, and that of what it points to.
pub trait Parameter: Sized {
    /// The second is zero for what is not a pointer, and for one that is opaque to us.
    const SIZES: [usize; 2] = [size_of::<Self>(), 0];
}

impl<T> Parameter for In<T> {
    const SIZES: [usize; 2] = [size_of::<Self>(), size_of::<T>()];
}
impl<T> Parameter for Out<T> {
    const SIZES: [usize; 2] = [size_of::<Self>(), size_of::<T>()];
}
impl Parameter for u8 {}
impl Parameter for u16 {}
impl Parameter for i32 {}
impl Parameter for u32 {}
impl Parameter for u64 {}
impl Parameter for usize {}
impl Parameter for Handle {}
/// A pointer to a function.
impl<F> Parameter for Option<F> {}

/// One function, under each of its names.
pub struct Call {
    pub names: &'static [&'static str],
    pub parameters: &'static [[usize; 2]],
}

/// The call that a thread is in.
#[derive(Clone, Copy)]
pub struct Caller {
    name: &'static str,
    /// Whether the null stream is the thread's own, and not the context's.
    pub is_per_thread: bool,
}

thread_local! {
    // Programs call us from their last destructors, so no thread-local of this crate may have one.
    static CALLER: Cell<Caller> = const { Cell::new(Caller { name: "", is_per_thread: false }) };
    /// For each vendor, the latest that the program has not taken.
    pub static LAST_ERRORS: [Cell<Option<Error>>; 2] = const { [const { Cell::new(None) }; 2] };
    /// That of the latest call of HIP's, even if it has succeeded.
    pub static LAST_OF_HIP: Cell<Option<Error>> = const { Cell::new(None) };
}

impl Caller {
    pub fn get() -> Self {
        CALLER.get()
    }

    /// Two of HIP's names are mangled.
    pub fn vendor(self) -> Vendor {
        match self.name.contains("hip") {
            true => Vendor::Hip,
            false => Vendor::Cuda,
        }
    }

    pub fn is_hip(self) -> bool {
        self.vendor() == Vendor::Hip
    }

    /// Whether it starts the driver by itself, as all of HIP's calls do.
    pub fn is_runtime(self) -> bool {
        self.is_hip() || self.name.trim_start_matches('_').starts_with("cuda")
    }

    /// Runs `body` as a part of the call with this name.
    pub fn within<T>(name: &'static str, is_per_thread: bool, body: impl FnOnce() -> T) -> T {
        let outer = CALLER.replace(Self {
            name,
            is_per_thread,
        });
        let result = body();
        CALLER.set(outer);
        result
    }

    pub fn name(self) -> &'static str {
        self.name.trim_end_matches("__12").trim_end_matches("__13")
    }
}

/// The error that this call gives, where the two APIs differ.
pub fn either(driver: Error, runtime: Error) -> Error {
    match Caller::get().is_runtime() {
        true => runtime,
        false => driver,
    }
}

/// Says by name what the simulator lacks. That fails the run, whatever the program makes of the error.
pub fn lacks<T>(what: impl Display) -> Result<T> {
    let name = Caller::get().name();
    report::refuse(format_args!(
        "{name} fails, because the simulator lacks {what}"
    ));
    Err(Error::NotSupported)
}

/// Runs a function's body, and returns its status.
pub fn enter(name: &'static str, is_per_thread: bool, body: &dyn Fn() -> Result) -> c_int {
    let (caller, mut error) = Caller::within(name, is_per_thread, || (Caller::get(), body().err()));
    if caller.is_hip() {
        // HIP lacks these two numbers.
        error = error.map(|error| match error {
            Error::MisalignedAddress => Error::IllegalAddress,
            Error::NotPermitted => Error::NotSupported,
            _ => error,
        });
        LAST_OF_HIP.set(error);
    }
    if caller.is_runtime() && error.is_some_and(|it| it != Error::NotReady) {
        LAST_ERRORS.with(|it| it[caller.vendor() as usize].set(error));
    }
    error.map_or(0, |error| error as c_int)
}

/// Where each function of a `lacking.txt` jumps to.
///
/// # Safety
///
/// `name` is a static string.
#[unsafe(no_mangle)]
unsafe extern "C" fn gpuc_lacking(name: *const c_char) -> c_int {
    // SAFETY: the caller's promise.
    let name = unsafe { CStr::from_ptr(name) }.to_str().unwrap_or_default();
    enter(name, false, &|| lacks("this function"))
}

/// Exports functions that return a status. One body can serve names of all three APIs, whose handles and
/// error numbers are the same. A name that ends in `__12` or `__13` is for that runtime of CUDA's alone.
#[macro_export]
macro_rules! calls {
    ($($(#[doc = $doc:literal])* fn $($name:ident)|+ ($($parameters:tt)*) $body:block)*) => {
        $(const _: () = {
            $crate::abi::calls!(@body ($($parameters)*) $body);
            $crate::abi::calls!(@each [$($name)+] ($($parameters)*));
        };)*

        pub const CALLS: &[$crate::abi::Call] = &[$($crate::abi::Call {
            names: &[$(stringify!($name)),+],
            parameters: $crate::abi::calls!(@sizes ($($parameters)*)),
        }),*];
    };
    (@body ($($argument:ident: $type:ty),* $(,)?) $body:block) => {
        #[allow(clippy::too_many_arguments)]
        fn body($($argument: $type),*) -> gpuc_runtime::Result $body
    };
    (@each [$($name:ident)+] $parameters:tt) => {
        $($crate::abi::calls!(@export $name $parameters);)+
    };
    (@export $name:ident ($($argument:ident: $type:ty),* $(,)?)) => {
        #[allow(clippy::used_underscore_binding, clippy::redundant_closure)]
        const _: () = {
            #[unsafe(export_name = concat!("gpuc_call_", stringify!($name)))]
            extern "C" fn plain($($argument: $type),*) -> std::ffi::c_int {
                $crate::abi::enter(stringify!($name), false, &|| body($($argument),*))
            }
            #[unsafe(export_name = concat!("gpuc_per_thread_", stringify!($name)))]
            extern "C" fn per_thread($($argument: $type),*) -> std::ffi::c_int {
                $crate::abi::enter(stringify!($name), true, &|| body($($argument),*))
            }
        };
    };
    (@sizes ($($argument:ident: $type:ty),* $(,)?)) => {
        &[$(<$type as $crate::abi::Parameter>::SIZES),*]
    };
}
pub use calls;
