//! Memory in stream order. A pool keeps nothing for reuse, so that a use after a free always faults.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use gpuc_runtime::handles::Handle;
use gpuc_runtime::memory::{self, Kind};
use gpuc_runtime::work::Work;
use gpuc_runtime::{Error, Result, lock};

use super::allocations::{freeable, is_of_device};
use crate::abi::{In, Out, Void, calls, lacks};
use crate::constants::*;
use crate::contexts::primary;
use crate::streams::stream;
use crate::structs::PoolProperties;

struct Pool {
    device: u32,
    /// Zero for no limit.
    most_bytes: u64,
    /// By number. One that is missing has its default.
    attributes: Mutex<BTreeMap<i32, u64>>,
}

fn create(device: u32, most_bytes: u64) -> Handle {
    Handle::of(Pool {
        device,
        most_bytes,
        attributes: Mutex::default(),
    })
}

fn pool(handle: Handle) -> Result<Arc<Pool>> {
    handle.get().or(Err(Error::InvalidValue))
}

fn default_pool(device: u32) -> Handle {
    static DEFAULTS: Mutex<BTreeMap<u32, Handle>> = Mutex::new(BTreeMap::new());
    *(lock(&DEFAULTS).entry(device)).or_insert_with(|| create(device, 0))
}

fn current_pool(device: i32) -> Result<Handle> {
    let chosen = lock(&primary(device)?.state).pool;
    Ok(pool(chosen).map_or_else(|_| default_pool(device as u32), |_| chosen))
}

fn allocate(address: Out<u64>, bytes: u64, from: Handle, on: Handle) -> Result {
    let (stream, pool, kind) = (stream(on)?, pool(from)?, Kind::Pooled(from));
    address.set(0)?;
    if bytes == 0 {
        return Ok(());
    } else if stream.capturing()?.is_some() {
        address.set(stream.context.memory.allocate(bytes, Kind::OfGraph, 0)?)?;
        return stream.enqueue(Work::GraphAllocate);
    }
    let used = memory::total_of(kind).saturating_add(bytes);
    Error::OutOfMemory.unless(pool.most_bytes == 0 || used <= pool.most_bytes)?;
    let context = match pool.device == stream.context.device() {
        true => stream.context,
        false => primary(pool.device as i32)?.context()?,
    };
    address.set(context.memory.allocate(bytes, kind, 0)?)?;
    for attribute in [POOL_MOST_RESERVED, POOL_MOST_USED] {
        (lock(&pool.attributes).entry(attribute))
            .and_modify(|it| *it = used.max(*it))
            .or_insert(used);
    }
    Ok(())
}

calls! {
    fn cuMemAllocAsync | cudaMallocAsync | hipMallocAsync(address: Out<u64>, bytes: u64, on: Handle) {
        allocate(address, bytes, current_pool(stream(on)?.context.device() as i32)?, on)
    }
    fn cuMemAllocFromPoolAsync | cudaMallocFromPoolAsync | hipMallocFromPoolAsync(
        address: Out<u64>, bytes: u64, from: Handle, on: Handle,
    ) {
        allocate(address, bytes, from, on)
    }
    fn cuMemFreeAsync | cudaFreeAsync | hipFreeAsync(address: u64, on: Handle) {
        let stream = stream(on)?;
        if address == 0 {
            return Ok(());
        } else if freeable(address, is_of_device)? == Kind::OfGraph {
            return stream.enqueue(Work::GraphFree);
        }
        Error::InvalidValue.unless(stream.capturing()?.is_none())?;
        stream.enqueue(Work::Free(address))
    }

    fn cuDeviceGetDefaultMemPool | cudaDeviceGetDefaultMemPool | hipDeviceGetDefaultMemPool(
        pool: Out<Handle>, device: i32,
    ) {
        pool.set(default_pool(primary(device)?.device))
    }
    fn cuDeviceGetMemPool | cudaDeviceGetMemPool | hipDeviceGetMemPool(pool: Out<Handle>, device: i32) {
        pool.set(current_pool(device)?)
    }
    fn cuDeviceSetMemPool | cudaDeviceSetMemPool | hipDeviceSetMemPool(device: i32, chosen: Handle) {
        let slot = primary(device)?;
        Error::InvalidValue.unless(pool(chosen)?.device == slot.device)?;
        lock(&slot.state).pool = chosen;
        Ok(())
    }
    fn cuMemPoolCreate | cudaMemPoolCreate | hipMemPoolCreate(pool: Out<Handle>, properties: In<PoolProperties>) {
        let properties = properties.get()?;
        if properties.location._type != LOCATION_DEVICE || properties.handleTypes != 0 {
            return lacks("pools on the host, and pools that can be exported");
        }
        pool.set(create(primary(properties.location.id)?.device, properties.maxSize))
    }
    fn cuMemPoolDestroy | cudaMemPoolDestroy | hipMemPoolDestroy(handle: Handle) {
        Error::InvalidValue.unless(handle != default_pool(pool(handle)?.device))?;
        handle.take::<Pool>().map(drop)
    }
    fn cuMemPoolTrimTo | cudaMemPoolTrimTo | hipMemPoolTrimTo(handle: Handle, _kept: u64) {
        pool(handle).map(drop)
    }
    fn cuMemPoolGetAttribute | cudaMemPoolGetAttribute | hipMemPoolGetAttribute(
        handle: Handle, attribute: i32, value: Out<Void>,
    ) {
        let known = lock(&pool(handle)?.attributes).get(&attribute).copied();
        match attribute {
            POOL_FIRST_POLICY..=POOL_LAST_POLICY => value.cast().set(known.unwrap_or(1) as i32),
            POOL_THRESHOLD | POOL_MOST_RESERVED | POOL_MOST_USED => value.cast().set(known.unwrap_or(0)),
            POOL_RESERVED | POOL_USED => value.cast().set(memory::total_of(Kind::Pooled(handle))),
            _ => Err(Error::InvalidValue),
        }
    }
    fn cuMemPoolSetAttribute | cudaMemPoolSetAttribute | hipMemPoolSetAttribute(
        handle: Handle, attribute: i32, value: Out<Void>,
    ) {
        let value = match attribute {
            POOL_FIRST_POLICY..=POOL_LAST_POLICY => value.cast::<u32>().get()?.into(),
            POOL_THRESHOLD => value.cast().get()?,
            POOL_MOST_RESERVED | POOL_MOST_USED if value.cast::<u64>().get()? == 0 => {
                memory::total_of(Kind::Pooled(handle))
            }
            _ => return Err(Error::InvalidValue),
        };
        lock(&pool(handle)?.attributes).insert(attribute, value);
        Ok(())
    }
}
