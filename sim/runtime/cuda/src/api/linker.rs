//! Linking at run time. The result is PTX, where a driver's would be a cubin.

use std::ffi::c_char;
use std::sync::Mutex;

use gpuc_api::abi::{In, Out, Void, calls, lacks};
use gpuc_api::contexts::current;
use gpuc_api::exports::modules::{self, Log};
use gpuc_api::platform::{LoadError, Loaded};
use gpuc_runtime::handles::Handle;
use gpuc_runtime::{Error, Result, lock};

use crate::code::{BUILT_IN, Image};
use crate::headers::{INPUT_CUBIN, INPUT_FAT_BINARY, INPUT_PTX};

struct Link {
    log: Log,
    units: Mutex<Vec<String>>,
    /// The program reads it until it destroys the link.
    output: Mutex<Vec<u8>>,
}

fn add(link: Handle, kind: i32, read: impl FnOnce() -> Loaded<Image>) -> Result {
    let link = link.get::<Link>()?;
    if !matches!(kind, INPUT_CUBIN | INPUT_PTX | INPUT_FAT_BINARY) {
        return lacks("links of host objects, archives and NVVM's code");
    }
    lock(&link.units).extend(read().map_err(|failure| link.log.tell(failure))?.units);
    Ok(())
}

calls! {
    fn cuLinkCreate | cuLinkCreate_v2(count: u32, options: In<i32>, values: In<usize>, link: Out<Handle>) {
        current()?;
        let log = Log::among(count, options, values)?;
        link.checked()?.set(Handle::of(Link { log, units: Mutex::default(), output: Mutex::default() }))
    }
    fn cuLinkAddData | cuLinkAddData_v2(
        link: Handle, kind: i32, code: In<Void>, bytes: usize, _name: In<c_char>,
        _count: u32, _options: In<i32>, _values: In<usize>,
    ) {
        add(link, kind, || Image::of(In::at(code.address()).slice(bytes)?))
    }
    fn cuLinkAddFile | cuLinkAddFile_v2(
        link: Handle, kind: i32, path: In<c_char>, _count: u32, _options: In<i32>, _values: In<usize>,
    ) {
        add(link, kind, || Image::of(&modules::read(path)?))
    }
    fn cuLinkComplete(link: Handle, code: Out<*const u8>, bytes: Out<usize>) {
        let link = link.get::<Link>()?;
        let units = lock(&link.units);
        let joined = gpuc_sim_ptx::join(&units);
        if let Some(name) = joined.undefined.iter().find(|it| !BUILT_IN.contains(it)) {
            let message = format!("undefined reference to `{name}`");
            return Err(link.log.tell(LoadError::new(Error::InvalidCode, message)));
        }
        let mut output = lock(&link.output);
        *output = [joined.ptx.as_bytes(), &[0]].concat();
        bytes.offer(output.len());
        code.set(output.as_ptr())
    }
    fn cuLinkDestroy(link: Handle) {
        link.take::<Link>().map(drop)
    }
}
