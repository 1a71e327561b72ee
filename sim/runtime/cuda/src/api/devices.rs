//! Versions, and the attributes of devices.

use gpuc_api::abi::{Out, calls};
use gpuc_api::exports::devices::number;

use crate::properties::{self, BYTES};

pub const VERSION_12: i32 = 12_090;
pub const VERSION_13: i32 = 13_000;

calls! {
    fn cuDriverGetVersion | cudaDriverGetVersion | cudaRuntimeGetVersion__13(version: Out<i32>) {
        version.set(VERSION_13)
    }
    fn cudaRuntimeGetVersion__12(version: Out<i32>) {
        version.set(VERSION_12)
    }
    fn cuDeviceGetAttribute | cudaDeviceGetAttribute(value: Out<i32>, attribute: i32, device: i32) {
        value.set(properties::attribute(attribute, number(device)?)?)
    }
    fn cudaGetDeviceProperties_v2__12(into: Out<[u8; BYTES[0]]>, device: i32) {
        into.cast().set_all(&properties::all(0, number(device)?))
    }
    fn cudaGetDeviceProperties__13(into: Out<[u8; BYTES[1]]>, device: i32) {
        into.cast().set_all(&properties::all(1, number(device)?))
    }
}
