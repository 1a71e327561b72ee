//! Copies. A call that has no stream uses the null one.

use gpuc_runtime::copy::{self, Copy, Rows};
use gpuc_runtime::handles::Handle;
use gpuc_runtime::settings::Settings;
use gpuc_runtime::work::Work;
use gpuc_runtime::{Error, Result};

use crate::abi::{Caller, In, calls, either, lacks};
use crate::constants::*;
use crate::contexts::{current, named, primary};
use crate::registry;
use crate::streams::stream;
use crate::structs::{Copy3D, DriverCopy2D, DriverCopy3D, Extent, PeerCopy3D, Pitched, Position};

const ARRAYS: &str = "CUDA arrays";

fn checked(to: Rows, from: Rows, extent: copy::Extent) -> Result<Copy> {
    let context = current()?;
    if Settings::get().copies_wait {
        context.wait_for_kernels()?;
    }
    // SAFETY: the program keeps its memory valid until the copy has ended, as the headers demand.
    unsafe { Copy::new(to, from, extent) }.map_err(|error| either(Error::InvalidValue, error))
}

/// Whether the destination and the source are said to be on the device.
fn ends(kind: i32) -> Result<[bool; 2]> {
    match kind {
        COPY_HOST_TO_HOST | COPY_DEFAULT => Ok([false, false]),
        COPY_TO_DEVICE => Ok([true, false]),
        COPY_TO_HOST => Ok([false, true]),
        COPY_ON_DEVICE => Ok([true, true]),
        HIP_COPY_BY_ENGINE if Caller::get().is_hip() => Ok([true, true]),
        _ => Err(Error::InvalidDirection),
    }
}

fn planar(to: [u64; 2], from: [u64; 2], width: u64, height: u64, kind: i32) -> Result<Copy> {
    let (ends, is_empty) = (ends(kind)?, width == 0 || height == 0);
    Error::InvalidPitch.unless(is_empty || width <= to[1].min(from[1]))?;
    let rows = |[address, pitch]: [u64; 2], is_on_device| Rows {
        pitch,
        ..Rows::at(address, is_on_device)
    };
    checked(rows(to, ends[0]), rows(from, ends[1]), [width, height, 1])
}

pub fn linear(to: u64, from: u64, bytes: u64, kind: i32) -> Result<Copy> {
    planar([to, bytes], [from, bytes], bytes, 1, kind)
}

fn within_symbol(symbol: usize, bytes: u64, offset: u64) -> Result<u64> {
    let (start, size) = registry::variable(symbol)?;
    Error::InvalidValue.unless(offset <= size && bytes <= size - offset)?;
    Ok(start + offset)
}

pub fn to_symbol(symbol: usize, from: u64, bytes: u64, offset: u64, kind: i32) -> Result<Copy> {
    Error::InvalidDirection.unless(!matches!(kind, COPY_HOST_TO_HOST | COPY_TO_HOST))?;
    linear(within_symbol(symbol, bytes, offset)?, from, bytes, kind)
}

pub fn from_symbol(to: u64, symbol: usize, bytes: u64, offset: u64, kind: i32) -> Result<Copy> {
    Error::InvalidDirection.unless(!matches!(kind, COPY_HOST_TO_HOST | COPY_TO_DEVICE))?;
    linear(to, within_symbol(symbol, bytes, offset)?, bytes, kind)
}

fn rows_in(address: u64, pitch: u64, height: u64, at: Position, is_on_device: bool) -> Rows {
    let row = at.z.saturating_mul(height).saturating_add(at.y);
    Rows {
        address: address.saturating_add(row.saturating_mul(pitch).saturating_add(at.x)),
        pitch,
        slice_pitch: pitch.saturating_mul(height),
        is_on_device,
    }
}

pub fn spatial(it: Copy3D) -> Result<Copy> {
    if it.srcArray != Handle::NULL || it.dstArray != Handle::NULL {
        return lacks(ARRAYS);
    }
    let rows =
        |of: Pitched, at, is_on_device| rows_in(of.ptr, of.pitch, of.ysize, at, is_on_device);
    let (
        ends,
        Extent {
            width,
            height,
            depth,
        },
    ) = (ends(it.kind)?, it.extent);
    let (to, from) = (
        rows(it.dstPtr, it.dstPos, ends[0]),
        rows(it.srcPtr, it.srcPos, ends[1]),
    );
    checked(to, from, [width, height, depth])
}

fn between_peers(it: PeerCopy3D) -> Result<Copy> {
    primary(it.srcDevice).and(primary(it.dstDevice))?;
    spatial(Copy3D {
        srcArray: it.srcArray,
        srcPos: it.srcPos,
        srcPtr: it.srcPtr,
        dstArray: it.dstArray,
        dstPos: it.dstPos,
        dstPtr: it.dstPtr,
        extent: it.extent,
        kind: COPY_ON_DEVICE,
    })
}

/// The address that the driver's structs give for a type of memory, and whether it is on the device.
fn typed(memory_type: i32, on_host: u64, on_device: u64) -> Result<(u64, bool)> {
    match memory_type {
        MEMORY_HOST => Ok((on_host, false)),
        MEMORY_DEVICE | MEMORY_UNIFIED => Ok((on_device, memory_type == MEMORY_DEVICE)),
        MEMORY_ARRAY => lacks(ARRAYS),
        _ => Err(Error::InvalidValue),
    }
}

fn rows_of(
    (address, is_on_device): (u64, bool),
    pitch: u64,
    height: u64,
    [x, y, z]: [u64; 3],
) -> Rows {
    rows_in(address, pitch, height, Position { x, y, z }, is_on_device)
}

pub fn planar_of_driver(it: DriverCopy2D) -> Result<Copy> {
    let to = typed(it.dstMemoryType, it.dstHost, it.dstDevice)?;
    let from = typed(it.srcMemoryType, it.srcHost, it.srcDevice)?;
    checked(
        rows_of(to, it.dstPitch, 0, [it.dstXInBytes, it.dstY, 0]),
        rows_of(from, it.srcPitch, 0, [it.srcXInBytes, it.srcY, 0]),
        [it.WidthInBytes, it.Height, 1],
    )
}

pub fn spatial_of_driver(it: DriverCopy3D) -> Result<Copy> {
    let to = typed(it.dstMemoryType, it.dstHost, it.dstDevice)?;
    let from = typed(it.srcMemoryType, it.srcHost, it.srcDevice)?;
    checked(
        rows_of(
            to,
            it.dstPitch,
            it.dstHeight,
            [it.dstXInBytes, it.dstY, it.dstZ],
        ),
        rows_of(
            from,
            it.srcPitch,
            it.srcHeight,
            [it.srcXInBytes, it.srcY, it.srcZ],
        ),
        [it.WidthInBytes, it.Height, it.Depth],
    )
}

/// Even this does not wait for a copy that stays on devices.
pub fn now(copy: Result<Copy>) -> Result {
    let (stream, copy) = (stream(Handle::NULL)?, copy?);
    match copy.is_between_devices() && stream.capturing()?.is_none() {
        true => stream.enqueue(Work::Copy(copy)),
        false => stream.run(Work::Copy(copy)),
    }
}

pub fn later(copy: Result<Copy>, on: Handle) -> Result {
    let (stream, mut copy) = (stream(on)?, copy?);
    if copy.is_empty() {
        Ok(())
    } else if matches!(stream.capturing(), Ok(None)) && copy.stage() {
        stream.run(Work::Copy(copy))
    } else {
        stream.enqueue(Work::Copy(copy))
    }
}

calls! {
    fn cudaMemcpy | hipMemcpy(to: u64, from: u64, bytes: u64, kind: i32) {
        now(linear(to, from, bytes, kind))
    }
    fn cudaMemcpyAsync | hipMemcpyAsync(to: u64, from: u64, bytes: u64, kind: i32, on: Handle) {
        later(linear(to, from, bytes, kind), on)
    }
    fn cuMemcpy(to: u64, from: u64, bytes: u64) {
        now(linear(to, from, bytes, COPY_DEFAULT))
    }
    fn cuMemcpyAsync(to: u64, from: u64, bytes: u64, on: Handle) {
        later(linear(to, from, bytes, COPY_DEFAULT), on)
    }
    fn cuMemcpyHtoD_v2 | hipMemcpyHtoD(to: u64, from: u64, bytes: u64) {
        now(linear(to, from, bytes, COPY_TO_DEVICE))
    }
    fn cuMemcpyHtoDAsync_v2 | hipMemcpyHtoDAsync(to: u64, from: u64, bytes: u64, on: Handle) {
        later(linear(to, from, bytes, COPY_TO_DEVICE), on)
    }
    fn cuMemcpyDtoH_v2 | hipMemcpyDtoH(to: u64, from: u64, bytes: u64) {
        now(linear(to, from, bytes, COPY_TO_HOST))
    }
    fn cuMemcpyDtoHAsync_v2 | hipMemcpyDtoHAsync(to: u64, from: u64, bytes: u64, on: Handle) {
        later(linear(to, from, bytes, COPY_TO_HOST), on)
    }
    fn cuMemcpyDtoD_v2 | hipMemcpyDtoD(to: u64, from: u64, bytes: u64) {
        now(linear(to, from, bytes, COPY_ON_DEVICE))
    }
    fn cuMemcpyDtoDAsync_v2 | hipMemcpyDtoDAsync(to: u64, from: u64, bytes: u64, on: Handle) {
        later(linear(to, from, bytes, COPY_ON_DEVICE), on)
    }

    fn cudaMemcpyPeer | hipMemcpyPeer(to: u64, target: i32, from: u64, source: i32, bytes: u64) {
        let (target, source) = (primary(target)?.context()?, primary(source)?.context()?);
        // It takes its turn on both devices.
        target.synchronize().and(source.synchronize())?;
        stream(Handle::NULL)?.run(Work::Copy(linear(to, from, bytes, COPY_ON_DEVICE)?))
    }
    fn cudaMemcpyPeerAsync | hipMemcpyPeerAsync(to: u64, target: i32, from: u64, source: i32, bytes: u64, on: Handle) {
        primary(target).and(primary(source))?;
        later(linear(to, from, bytes, COPY_ON_DEVICE), on)
    }
    fn cuMemcpyPeer(to: u64, target: Handle, from: u64, source: Handle, bytes: u64) {
        named(target)?.context()?.synchronize().and(named(source)?.context()?.synchronize())?;
        stream(Handle::NULL)?.run(Work::Copy(linear(to, from, bytes, COPY_ON_DEVICE)?))
    }
    fn cuMemcpyPeerAsync(to: u64, target: Handle, from: u64, source: Handle, bytes: u64, on: Handle) {
        named(target).and(named(source))?;
        later(linear(to, from, bytes, COPY_ON_DEVICE), on)
    }

    fn cudaMemcpyToSymbol | hipMemcpyToSymbol(symbol: usize, from: u64, bytes: u64, offset: u64, kind: i32) {
        now(to_symbol(symbol, from, bytes, offset, kind))
    }
    fn cudaMemcpyToSymbolAsync | hipMemcpyToSymbolAsync(
        symbol: usize, from: u64, bytes: u64, offset: u64, kind: i32, on: Handle,
    ) {
        later(to_symbol(symbol, from, bytes, offset, kind), on)
    }
    fn cudaMemcpyFromSymbol | hipMemcpyFromSymbol(to: u64, symbol: usize, bytes: u64, offset: u64, kind: i32) {
        now(from_symbol(to, symbol, bytes, offset, kind))
    }
    fn cudaMemcpyFromSymbolAsync | hipMemcpyFromSymbolAsync(
        to: u64, symbol: usize, bytes: u64, offset: u64, kind: i32, on: Handle,
    ) {
        later(from_symbol(to, symbol, bytes, offset, kind), on)
    }

    fn cudaMemcpy2D | hipMemcpy2D(
        to: u64, to_pitch: u64, from: u64, from_pitch: u64, width: u64, height: u64, kind: i32,
    ) {
        now(planar([to, to_pitch], [from, from_pitch], width, height, kind))
    }
    fn cudaMemcpy2DAsync | hipMemcpy2DAsync(
        to: u64, to_pitch: u64, from: u64, from_pitch: u64, width: u64, height: u64, kind: i32, on: Handle,
    ) {
        later(planar([to, to_pitch], [from, from_pitch], width, height, kind), on)
    }
    fn cudaMemcpy3D | hipMemcpy3D(copy: In<Copy3D>) {
        now(spatial(copy.get()?))
    }
    fn cudaMemcpy3DAsync | hipMemcpy3DAsync(copy: In<Copy3D>, on: Handle) {
        later(spatial(copy.get()?), on)
    }
    fn cudaMemcpy3DPeer(copy: In<PeerCopy3D>) {
        let copy = between_peers(copy.get()?)?;
        current()?.synchronize_all()?;
        stream(Handle::NULL)?.run(Work::Copy(copy))
    }
    fn cudaMemcpy3DPeerAsync(copy: In<PeerCopy3D>, on: Handle) {
        later(between_peers(copy.get()?), on)
    }
    fn cuMemcpy2D_v2 | cuMemcpy2DUnaligned_v2(copy: In<DriverCopy2D>) {
        now(planar_of_driver(copy.get()?))
    }
    fn cuMemcpy2DAsync_v2(copy: In<DriverCopy2D>, on: Handle) {
        later(planar_of_driver(copy.get()?), on)
    }
    fn cuMemcpy3D_v2(copy: In<DriverCopy3D>) {
        now(spatial_of_driver(copy.get()?))
    }
    fn cuMemcpy3DAsync_v2 | cuMemcpy3DPeerAsync(copy: In<DriverCopy3D>, on: Handle) {
        later(spatial_of_driver(copy.get()?), on)
    }
}
