//! Setting memory.

use gpuc_runtime::Result;
use gpuc_runtime::copy::{Fill, Rows};
use gpuc_runtime::handles::Handle;
use gpuc_runtime::work::Work;

use crate::abi::calls;
use crate::streams::stream;
use crate::structs::{Extent, Pitched};

/// `width` counts elements.
pub fn planar(
    address: u64,
    pitch: u64,
    value: u32,
    element_bytes: u32,
    width: u64,
    height: u64,
) -> Result<Fill> {
    let rows = Rows {
        pitch,
        ..Rows::at(address, true)
    };
    Fill::new(
        rows,
        [width.saturating_mul(element_bytes.into()), height, 1],
        value,
        element_bytes,
    )
}

fn spatial(of: Pitched, value: i32, extent: Extent) -> Result<Fill> {
    let rows = Rows {
        pitch: of.pitch,
        slice_pitch: of.pitch.saturating_mul(of.ysize),
        ..Rows::at(of.ptr, true)
    };
    Fill::new(
        rows,
        [extent.width, extent.height, extent.depth],
        value as u32,
        1,
    )
}

/// Even this waits only if the host can see the bytes.
fn now(fill: Result<Fill>) -> Result {
    let (stream, fill) = (stream(Handle::NULL)?, fill?);
    match fill.is_on_host() {
        true => stream.run(Work::Fill(fill)),
        false => stream.enqueue(Work::Fill(fill)),
    }
}

fn later(fill: Result<Fill>, on: Handle) -> Result {
    stream(on)?.enqueue(Work::Fill(fill?))
}

calls! {
    fn cudaMemset | hipMemset(to: u64, value: i32, bytes: u64) {
        now(planar(to, 0, value as u32, 1, bytes, 1))
    }
    fn cudaMemsetAsync | hipMemsetAsync(to: u64, value: i32, bytes: u64, on: Handle) {
        later(planar(to, 0, value as u32, 1, bytes, 1), on)
    }
    fn cudaMemset2D | hipMemset2D(to: u64, pitch: u64, value: i32, width: u64, height: u64) {
        now(planar(to, pitch, value as u32, 1, width, height))
    }
    fn cudaMemset2DAsync | hipMemset2DAsync(to: u64, pitch: u64, value: i32, width: u64, height: u64, on: Handle) {
        later(planar(to, pitch, value as u32, 1, width, height), on)
    }
    fn cudaMemset3D | hipMemset3D(to: Pitched, value: i32, extent: Extent) {
        now(spatial(to, value, extent))
    }
    fn cudaMemset3DAsync | hipMemset3DAsync(to: Pitched, value: i32, extent: Extent, on: Handle) {
        later(spatial(to, value, extent), on)
    }

    fn cuMemsetD8_v2 | hipMemsetD8(to: u64, value: u8, count: u64) {
        now(planar(to, 0, value.into(), 1, count, 1))
    }
    fn cuMemsetD8Async | hipMemsetD8Async(to: u64, value: u8, count: u64, on: Handle) {
        later(planar(to, 0, value.into(), 1, count, 1), on)
    }
    fn cuMemsetD2D8_v2(to: u64, pitch: u64, value: u8, width: u64, height: u64) {
        now(planar(to, pitch, value.into(), 1, width, height))
    }
    fn cuMemsetD2D8Async(to: u64, pitch: u64, value: u8, width: u64, height: u64, on: Handle) {
        later(planar(to, pitch, value.into(), 1, width, height), on)
    }

    fn cuMemsetD16_v2 | hipMemsetD16(to: u64, value: u16, count: u64) {
        now(planar(to, 0, value.into(), 2, count, 1))
    }
    fn cuMemsetD16Async | hipMemsetD16Async(to: u64, value: u16, count: u64, on: Handle) {
        later(planar(to, 0, value.into(), 2, count, 1), on)
    }
    fn cuMemsetD2D16_v2(to: u64, pitch: u64, value: u16, width: u64, height: u64) {
        now(planar(to, pitch, value.into(), 2, width, height))
    }
    fn cuMemsetD2D16Async(to: u64, pitch: u64, value: u16, width: u64, height: u64, on: Handle) {
        later(planar(to, pitch, value.into(), 2, width, height), on)
    }

    fn cuMemsetD32_v2 | hipMemsetD32(to: u64, value: u32, count: u64) {
        now(planar(to, 0, value, 4, count, 1))
    }
    fn cuMemsetD32Async | hipMemsetD32Async(to: u64, value: u32, count: u64, on: Handle) {
        later(planar(to, 0, value, 4, count, 1), on)
    }
    fn cuMemsetD2D32_v2(to: u64, pitch: u64, value: u32, width: u64, height: u64) {
        now(planar(to, pitch, value, 4, width, height))
    }
    fn cuMemsetD2D32Async(to: u64, pitch: u64, value: u32, width: u64, height: u64, on: Handle) {
        later(planar(to, pitch, value, 4, width, height), on)
    }
}
