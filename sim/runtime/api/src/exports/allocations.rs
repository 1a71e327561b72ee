//! Device, pinned and managed memory.

use gpuc_runtime::handles::Handle;
use gpuc_runtime::memory::{self, Kind};
use gpuc_runtime::settings::Settings;
use gpuc_runtime::{Error, Result, capture, report};

use crate::abi::{Caller, Out, calls};
use crate::attributes::PITCH;
use crate::constants::{ATTACH_GLOBAL, ATTACH_HOST, HOST_MAPPED, LOCATION_DEVICE};
use crate::contexts::{current, idle, primary};
use crate::streams::stream;
use crate::structs::{Extent, Location, Pitched};

/// The runtime gives a null pointer for no bytes, where the driver fails.
pub fn allocate(address: Out<u64>, bytes: u64, kind: Kind, flags: u32) -> Result {
    let context = idle()?;
    address.set(0)?;
    if bytes == 0 && Caller::get().is_runtime() {
        return Ok(());
    }
    address.set(context.memory.allocate(bytes, kind, flags)?)
}

/// Returns the pitch.
fn allocate_rows(address: Out<u64>, width: u64, rows: u64) -> Result<u64> {
    let pitch = width
        .checked_next_multiple_of(PITCH)
        .ok_or(Error::OutOfMemory)?;
    allocate(address, pitch.saturating_mul(rows), Kind::Device, 0).map(|()| pitch)
}

/// What starts at an address, if this call can free it.
pub fn freeable(address: u64, is_right: fn(Kind) -> bool) -> Result<Kind> {
    let kind = memory::starting_at(address).map(|it| it.kind);
    kind.filter(|&it| is_right(it)).ok_or_else(|| {
        let (name, why) = match kind {
            Some(_) => (Caller::get().name(), "it needs another function"),
            None => (Caller::get().name(), "no live allocation starts there"),
        };
        report::note(format_args!("{name} cannot free {address:#x}: {why}"));
        Error::InvalidValue
    })
}

pub fn is_of_device(kind: Kind) -> bool {
    !matches!(kind, Kind::Pinned | Kind::Registered)
}

pub fn free(address: u64, is_right: fn(Kind) -> bool) -> Result {
    let context = current()?;
    if address == 0 {
        return Ok(());
    }
    capture::forbid_unless_relaxed()?;
    context.synchronize_all()?;
    if freeable(address, is_right)? != Kind::OfGraph {
        memory::free(address);
    }
    Ok(())
}

fn on_host(address: u64) -> Result<memory::Allocation> {
    current()?;
    (memory::find(address).filter(|it| it.kind.is_on_host())).ok_or(Error::InvalidValue)
}

/// Managed memory has one place here, so advice and prefetches have only to be checked.
fn check_managed(address: u64, bytes: u64, device: i32) -> Result {
    current()?;
    let fits =
        |it: memory::Allocation| it.kind == Kind::Managed && bytes <= it.start + it.bytes - address;
    // HIP takes any memory.
    let is_taken =
        Caller::get().is_hip() && address != 0 || memory::find(address).is_some_and(fits);
    Error::InvalidValue.unless(bytes != 0 && is_taken)?;
    Error::InvalidDevice.unless(device < 0 || primary(device).is_ok())
}

fn device_of(location: Location) -> i32 {
    if location._type == LOCATION_DEVICE {
        location.id
    } else {
        -1
    }
}

calls! {
    fn cuMemGetInfo_v2 | cudaMemGetInfo | hipMemGetInfo(free: Out<u64>, total: Out<u64>) {
        free.offer(current()?.memory.free_bytes());
        total.offer(Settings::get().memory);
        Ok(())
    }
    fn cuMemAlloc_v2 | cudaMalloc | hipMalloc(address: Out<u64>, bytes: u64) {
        allocate(address, bytes, Kind::Device, 0)
    }
    fn cudaMallocPitch | hipMallocPitch(address: Out<u64>, pitch: Out<u64>, width: u64, height: u64) {
        pitch.checked()?.set(allocate_rows(address, width, height)?)
    }
    fn cuMemAllocPitch_v2 | hipMemAllocPitch(
        address: Out<u64>, pitch: Out<u64>, width: u64, height: u64, element: u32,
    ) {
        Error::InvalidValue.unless(matches!(element, 4 | 8 | 16))?;
        pitch.checked()?.set(allocate_rows(address, width, height)?)
    }
    fn cudaMalloc3D | hipMalloc3D(pitched: Out<Pitched>, extent: Extent) {
        let Extent { width, height, depth } = extent;
        // The address is the first field.
        let pitch = allocate_rows(pitched.cast(), width, height.saturating_mul(depth))?;
        pitched.set(Pitched { ptr: pitched.cast().get()?, pitch, xsize: width, ysize: height })
    }
    fn cuMemAllocManaged | cudaMallocManaged | hipMallocManaged(address: Out<u64>, bytes: u64, flags: u32) {
        Error::InvalidValue.unless(matches!(flags, ATTACH_GLOBAL | ATTACH_HOST))?;
        allocate(address, bytes, Kind::Managed, flags)
    }
    fn cuMemFree_v2 | cudaFree(address: u64) {
        free(address, is_of_device)
    }

    fn cuMemAllocHost_v2 | cudaMallocHost | hipMemAllocHost | hipMallocHost(address: Out<u64>, bytes: u64) {
        allocate(address, bytes, Kind::Pinned, HOST_MAPPED)
    }
    fn cuMemHostAlloc | cudaHostAlloc(address: Out<u64>, bytes: u64, flags: u32) {
        Error::InvalidValue.unless(flags < 8)?;
        allocate(address, bytes, Kind::Pinned, flags | HOST_MAPPED)
    }
    fn cuMemFreeHost | cudaFreeHost(address: u64) {
        free(address, |kind| kind == Kind::Pinned)
    }
    fn cuMemHostRegister_v2 | cudaHostRegister | hipHostRegister(address: u64, bytes: u64, flags: u32) {
        Error::InvalidValue.unless(flags < 16)?;
        Error::NotSupported.unless(Settings::get().can_register)?;
        // SAFETY: the program keeps the bytes until it unregisters them, as the header demands.
        unsafe { idle()?.memory.register(address, bytes, flags) }
    }
    fn cuMemHostUnregister | cudaHostUnregister | hipHostUnregister(address: u64) {
        let is_registered = |it: memory::Allocation| it.kind == Kind::Registered;
        current()?;
        Error::NotRegistered.unless(memory::starting_at(address).is_some_and(is_registered))?;
        free(address, |kind| kind == Kind::Registered)
    }
    fn cuMemHostGetDevicePointer_v2 | cudaHostGetDevicePointer | hipHostGetDevicePointer(
        on_device: Out<u64>, address: u64, flags: u32,
    ) {
        on_host(address).and(Error::InvalidValue.unless(flags == 0))?;
        on_device.set(address)
    }
    fn cuMemHostGetFlags | cudaHostGetFlags | hipHostGetFlags(flags: Out<u32>, address: u64) {
        flags.set(on_host(address)?.flags)
    }

    fn cuMemPrefetchAsync | cudaMemPrefetchAsync__12 | hipMemPrefetchAsync(
        address: u64, bytes: u64, device: i32, on: Handle,
    ) {
        stream(on).and(check_managed(address, bytes, device))
    }
    fn cuMemPrefetchAsync_v2 | cudaMemPrefetchAsync_v2__12 | cudaMemPrefetchAsync__13(
        address: u64, bytes: u64, location: Location, _flags: u32, on: Handle,
    ) {
        stream(on).and(check_managed(address, bytes, device_of(location)))
    }
    fn cuMemAdvise | cudaMemAdvise__12 | hipMemAdvise(address: u64, bytes: u64, _advice: i32, device: i32) {
        check_managed(address, bytes, device)
    }
    fn cuMemAdvise_v2 | cudaMemAdvise_v2__12 | cudaMemAdvise__13(
        address: u64, bytes: u64, _advice: i32, location: Location,
    ) {
        check_managed(address, bytes, device_of(location))
    }
    fn cuStreamAttachMemAsync | cudaStreamAttachMemAsync | hipStreamAttachMemAsync(
        on: Handle, address: u64, bytes: u64, _flags: u32,
    ) {
        stream(on).and(check_managed(address, bytes.max(1), -1))
    }
}
