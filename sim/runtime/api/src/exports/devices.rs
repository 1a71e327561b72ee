//! Devices.

use std::ffi::c_char;

use gpuc_runtime::handles::Handle;
use gpuc_runtime::settings::Settings;
use gpuc_runtime::{Error, Result, lock};

use crate::abi::{In, Out, Void, calls};
use crate::attributes::{NAME, uuid as uuid_of};
use crate::contexts::{self, current_slot, primaries, primary};
use crate::platform::platform;

pub fn number(device: i32) -> Result<u32> {
    Ok(primary(device)?.device)
}

fn bus_id(device: u32) -> String {
    format!("0000:{:02x}:00.0", device + 1)
}

calls! {
    fn cuInit | hipInit(flags: u32) {
        Error::InvalidValue.unless(flags == 0)?;
        contexts::initialise()?;
        primaries().map(drop)
    }
    /// No profiler is attached, in which case NVIDIA's do nothing either.
    fn cuProfilerStart | cuProfilerStop | cudaProfilerStart | cudaProfilerStop() {
        contexts::current().map(drop)
    }

    fn cuDeviceGetCount | cudaGetDeviceCount | hipGetDeviceCount(count: Out<i32>) {
        count.set(0)?;
        count.set(primaries()?.len() as i32)
    }
    fn cuDeviceGet | hipDeviceGet(device: Out<i32>, ordinal: i32) {
        device.set(number(ordinal)? as i32)
    }
    fn cuCtxGetDevice | cudaGetDevice | hipCtxGetDevice | hipGetDevice(device: Out<i32>) {
        device.set(current_slot()?.device as i32)
    }
    fn cuCtxGetDevice_v2(device: Out<i32>, context: Handle) {
        device.set(contexts::named_or_current(context)?.device as i32)
    }
    fn cudaSetDevice | hipSetDevice(device: i32) {
        let slot = primary(device)?;
        contexts::set_current(slot.handle);
        slot.context().map(drop)
    }
    fn cudaInitDevice(device: i32, device_flags: u32, are_flags_valid: u32) {
        let slot = primary(device)?;
        if are_flags_valid != 0 {
            lock(&slot.state).flags = device_flags;
        }
        slot.context().map(drop)
    }
    /// They are all alike.
    fn cudaChooseDevice | hipChooseDevice | hipChooseDeviceR0000 | hipChooseDeviceR0600(
        device: Out<i32>, wanted: In<Void>,
    ) {
        Error::InvalidValue.unless(!wanted.is_null())?;
        device.set(number(0)? as i32)
    }

    fn cuDeviceGetName | hipDeviceGetName(name: Out<c_char>, room: i32, device: i32) {
        number(device)?;
        name.set_text(NAME, room.max(0) as usize)
    }
    fn cuDeviceGetUuid | cuDeviceGetUuid_v2 | hipDeviceGetUuid(uuid: Out<[u8; 16]>, device: i32) {
        uuid.set(uuid_of(number(device)?))
    }
    fn cuDeviceTotalMem_v2 | hipDeviceTotalMem(bytes: Out<u64>, device: i32) {
        number(device)?;
        bytes.set(Settings::get().memory)
    }
    fn cuDeviceComputeCapability | hipDeviceComputeCapability(major: Out<i32>, minor: Out<i32>, device: i32) {
        number(device)?;
        major.set(platform().chip().number as i32 / 10)?;
        minor.set(platform().chip().number as i32 % 10)
    }
    fn cuDeviceGetPCIBusId | cudaDeviceGetPCIBusId | hipDeviceGetPCIBusId(id: Out<c_char>, room: i32, device: i32) {
        id.set_text(&bus_id(number(device)?), room.max(0) as usize)
    }
    fn cuDeviceGetByPCIBusId | cudaDeviceGetByPCIBusId | hipDeviceGetByPCIBusId(device: Out<i32>, id: In<c_char>) {
        let id = id.text()?.to_lowercase();
        let found = primaries()?.iter().find(|it| bus_id(it.device) == id);
        device.set(found.ok_or(Error::InvalidDevice)?.device as i32)
    }

    /// As between two cards on separate buses, only copies reach another device's memory.
    fn cuDeviceCanAccessPeer | cudaDeviceCanAccessPeer | hipDeviceCanAccessPeer(
        can: Out<i32>, device: i32, peer: i32,
    ) {
        number(device).and(number(peer))?;
        can.set(0)
    }
    fn cuDeviceGetP2PAttribute | cudaDeviceGetP2PAttribute | hipDeviceGetP2PAttribute(
        value: Out<i32>, _attribute: i32, device: i32, peer: i32,
    ) {
        Error::InvalidDevice.unless(number(device)? != number(peer)?)?;
        value.set(0)
    }
    fn cudaDeviceEnablePeerAccess | hipDeviceEnablePeerAccess(peer: i32, _flags: u32) {
        Error::InvalidDevice.unless(number(peer)? != current_slot()?.device)?;
        Err(Error::PeerAccessUnsupported)
    }
    fn cuCtxEnablePeerAccess(peer: Handle, _flags: u32) {
        contexts::named(peer).and(Err(Error::PeerAccessUnsupported))
    }
    fn cudaDeviceDisablePeerAccess | hipDeviceDisablePeerAccess(peer: i32) {
        number(peer).and(Err(Error::PeerAccessNotEnabled))
    }
    fn cuCtxDisablePeerAccess(peer: Handle) {
        contexts::named(peer).and(Err(Error::PeerAccessNotEnabled))
    }
}
