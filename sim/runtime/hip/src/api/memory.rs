//! Allocations, copies and pointers.

use gpuc_api::abi::{In, Out, Void, calls, lacks};
use gpuc_api::constants::*;
use gpuc_api::exports::allocations::{allocate, free};
use gpuc_api::exports::copies::{self, later, now};
use gpuc_api::exports::pointers::{holder, write_attribute};
use gpuc_api::streams::stream;
use gpuc_api::structs::DriverCopy2D;
use gpuc_runtime::copy::Copy;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::memory::Kind;
use gpuc_runtime::work::Work;
use gpuc_runtime::{Error, Result};

use crate::headers::*;
use crate::release::Release;

/// HIP 5's number or the later one.
fn in_release(old: i32, new: i32) -> i32 {
    if Release::get() == Release::Five {
        old
    } else {
        new
    }
}

fn type_of(kind: Kind) -> i32 {
    match kind {
        Kind::Managed => in_release(OLD_MEMORY_MANAGED, NEW_MEMORY_MANAGED),
        Kind::Pinned | Kind::Registered => in_release(OLD_MEMORY_HOST, NEW_MEMORY_HOST),
        _ => in_release(OLD_MEMORY_DEVICE, NEW_MEMORY_DEVICE),
    }
}

/// CUDA's number for a type of memory in a copy.
fn as_in_cuda(memory_type: i32) -> Result<i32> {
    let types = [
        (OLD_MEMORY_HOST, NEW_MEMORY_HOST, MEMORY_HOST),
        (OLD_MEMORY_DEVICE, NEW_MEMORY_DEVICE, MEMORY_DEVICE),
        (OLD_MEMORY_ARRAY, NEW_MEMORY_ARRAY, MEMORY_ARRAY),
        (OLD_MEMORY_UNIFIED, NEW_MEMORY_UNIFIED, MEMORY_UNIFIED),
    ];
    let found = types
        .into_iter()
        .find(|it| in_release(it.0, it.1) == memory_type);
    found.map(|it| it.2).ok_or(Error::InvalidValue)
}

fn planar(copy: In<DriverCopy2D>) -> Result<Copy> {
    let mut it = copy.get()?;
    (it.srcMemoryType, it.dstMemoryType) =
        (as_in_cuda(it.srcMemoryType)?, as_in_cuda(it.dstMemoryType)?);
    copies::planar_of_driver(it)
}

fn write_own_attribute(into: Out<Void>, attribute: i32, address: u64) -> Result {
    let holder = holder(address)?;
    match attribute {
        POINTER_MEMORY_TYPE => into.cast().set(holder.map_or(0, |it| type_of(it.kind))),
        // It has only 32 bits here.
        POINTER_BUFFER_ID => into.cast().set(holder.map_or(0, |it| it.id as u32)),
        _ => write_attribute(into, attribute, address),
    }
}

calls! {
    /// All memory is coherent here.
    fn hipHostMalloc | hipHostAlloc(address: Out<u64>, bytes: u64, flags: u32) {
        let both = HOST_COHERENT | HOST_INCOHERENT;
        Error::InvalidValue.unless(flags & !(both | HOST_NEAR_THREAD) < 8 && flags & both != both)?;
        allocate(address, bytes, Kind::Pinned, flags)
    }
    fn hipExtMallocWithFlags(address: Out<u64>, bytes: u64, kind: u32) {
        if kind == DEVICE_SIGNAL {
            return lacks("signal memory");
        }
        Error::InvalidValue.unless(kind <= DEVICE_LAST_KIND)?;
        allocate(address, bytes, Kind::Device, kind)
    }
    fn hipFree(address: u64) {
        free(address, |kind| kind != Kind::Registered)
    }
    fn hipHostFree | hipFreeHost(address: u64) {
        free(address, |kind| kind == Kind::Pinned)
    }

    fn hipMemcpyWithStream(to: u64, from: u64, bytes: u64, kind: i32, on: Handle) {
        stream(on)?.run(Work::Copy(copies::linear(to, from, bytes, kind)?))
    }
    fn hipMemcpyParam2D | hipDrvMemcpy2DUnaligned(copy: In<DriverCopy2D>) {
        now(planar(copy))
    }
    fn hipMemcpyParam2DAsync(copy: In<DriverCopy2D>, on: Handle) {
        later(planar(copy), on)
    }

    fn hipPointerGetAttributes(into: Out<PointerAttributes>, address: u64) {
        let holder = holder(address)?;
        Error::InvalidValue.unless(address != 0 && (holder.is_some() || Release::get() > Release::Five))?;
        let kind = holder.as_ref().map(|it| it.kind);
        into.set(PointerAttributes {
            _type: kind.map_or(NEW_MEMORY_UNREGISTERED, type_of),
            device: holder.as_ref().map_or(NO_DEVICE, |it| it.owner.device as i32),
            devicePointer: kind.map_or(0, |_| address),
            hostPointer: if kind.is_some_and(Kind::is_on_host) { address } else { 0 },
            isManaged: (kind == Some(Kind::Managed)).into(),
            allocationFlags: holder.map_or(0, |it| it.flags),
        })
    }
    fn hipPointerGetAttribute(into: Out<Void>, attribute: i32, address: u64) {
        holder(address)?.ok_or(Error::InvalidValue)?;
        write_own_attribute(into, attribute, address)
    }
    fn hipDrvPointerGetAttributes(count: u32, which: In<i32>, places: In<Out<Void>>, address: u64) {
        (0..count as usize).try_for_each(|at| write_own_attribute(places.nth(at)?, which.nth(at)?, address))
    }
    fn hipMemPtrGetInfo(address: u64, bytes: Out<u64>) {
        bytes.set(holder(address)?.ok_or(Error::InvalidValue)?.bytes)
    }
}
