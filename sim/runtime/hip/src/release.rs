//! Which release of HIP the program was built for. They differ on errors, stacks and some constants.

use std::ffi::CStr;
use std::ptr::NonNull;
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Release {
    Five,
    Six,
    Seven,
}

impl Release {
    /// The one whose library the process has loaded.
    pub fn get() -> Self {
        static LOADED: OnceLock<Release> = OnceLock::new();
        let mut older = [Self::Five, Self::Six].into_iter();
        *LOADED.get_or_init(|| {
            older
                .find(|it| it.library().is_some())
                .unwrap_or(Self::Seven)
        })
    }

    fn library(self) -> Option<NonNull<libc::c_void>> {
        let name = [
            c"libamdhip64.so.5",
            c"libamdhip64.so.6",
            c"libamdhip64.so.7",
        ][self as usize];
        // SAFETY: nothing is loaded. The program's own `dlerror` must not see our failure.
        unsafe {
            let library = NonNull::new(libc::dlopen(
                name.as_ptr(),
                libc::RTLD_LAZY | libc::RTLD_NOLOAD,
            ));
            library.or_else(|| {
                libc::dlerror();
                None
            })
        }
    }

    /// The address of one of its functions.
    pub fn function(self, name: &CStr) -> Option<usize> {
        // SAFETY: the library is loaded, and the name is a string.
        let address = unsafe { libc::dlsym(self.library()?.as_ptr(), name.as_ptr()) };
        NonNull::new(address).map(|it| it.expose_provenance().get())
    }

    /// Ten million times the major version, and a hundred thousand times the minor one.
    pub fn version(self) -> i32 {
        [50_700_000, 60_400_000, 70_000_000][self as usize]
    }
}
