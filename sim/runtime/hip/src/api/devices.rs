//! Versions, devices and resets. A context is only another name for its device.

use std::ffi::{CString, c_char, c_int};

use gpuc_api::abi::{Caller, In, Out, calls};
use gpuc_api::contexts::{current, current_slot, named, primary, with_stack};
use gpuc_api::exports::contexts::set_limit;
use gpuc_api::exports::devices::number;
use gpuc_api::streams::stream;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::memory::Kind;
use gpuc_runtime::settings::Settings;
use gpuc_runtime::{Error, capture, lock};

use crate::headers::{BANKS_OF_FOUR, SYMBOL_NOT_FOUND};
use crate::properties::{self, BYTES};
use crate::release::Release;

/// What a wave's scratch memory can have for each of 64 lanes.
const MOST_STACK: u64 = 131_004;
/// The version from which `hipGetProcAddress` gives the functions whose names end in `R0600`.
const REVISED_IN: i32 = 600;

#[unsafe(export_name = "gpuc_call_hipGetStreamDeviceId")]
extern "C" fn device_of(on: Handle) -> c_int {
    let found = Caller::within("hipGetStreamDeviceId", false, || stream(on));
    found.map_or(-1, |it| it.context.device() as c_int)
}

calls! {
    fn hipDriverGetVersion | hipRuntimeGetVersion(version: Out<i32>) {
        version.set(Release::get().version())
    }
    fn hipGetProcAddress(name: In<c_char>, address: Out<usize>, version: i32, _flags: u64, status: Out<i32>) {
        let name = name.text()?;
        let revised = (version >= REVISED_IN).then(|| format!("{name}R0600"));
        let mut names = revised.iter().chain([&name]).filter(|it| it.contains("hip"));
        let found = names.find_map(|it| Release::get().function(&CString::new(&**it).ok()?));
        status.offer(found.map_or(SYMBOL_NOT_FOUND, |_| 0));
        address.set(found.unwrap_or(0)).and(Error::InvalidValue.unless(found.is_some()))
    }
    /// AMD's fail too.
    fn hipProfilerStart | hipProfilerStop | hipCtxSynchronize() {
        Err(Error::NotSupported)
    }

    fn hipDeviceGetAttribute(value: Out<i32>, attribute: i32, device: i32) {
        value.set(properties::attribute(attribute, number(device)?)?)
    }
    fn hipGetDeviceProperties | hipGetDevicePropertiesR0000(into: Out<[u8; BYTES[0]]>, device: i32) {
        into.cast().set_all(&properties::all(0, number(device)?))
    }
    fn hipGetDevicePropertiesR0600(into: Out<[u8; BYTES[1]]>, device: i32) {
        into.cast().set_all(&properties::all(1, number(device)?))
    }
    fn hipDeviceGetSharedMemConfig(banks: Out<i32>) {
        current().and(banks.set(BANKS_OF_FOUR))
    }
    fn hipDeviceSetLimit(which: i32, value: u64) {
        set_limit(which, value, MOST_STACK)
    }
    /// Modules, the values of their variables, and the limits all stay. So does what the program has
    /// pinned, if another device shares it.
    fn hipDeviceReset() {
        let slot = current_slot()?;
        let context = slot.context()?;
        context.clear(|kind| kind != Kind::Registered || Settings::get().devices == 1);
        capture::abandon_in(&context);
        lock(&slot.state).flags = 0;
        Ok(())
    }

    fn hipCtxCreate(context: Out<Handle>, _flags: u32, device: i32) {
        let handle = primary(device)?.handle;
        context.set(handle).map(|()| with_stack(|stack| stack.push(handle)))
    }
    fn hipCtxDestroy(context: Handle) {
        named(context).map(|_| _ = with_stack(|stack| stack.pop_if(|top| *top == context)))
    }
    fn hipCtxGetCurrent(context: Out<Handle>) {
        context.set(current_slot()?.handle)
    }
}
