//! Contexts, their limits, and waiting for them.

use gpuc_runtime::context::Limits;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::{Error, Result, capture, lock};
use gpuc_sim::MAX_STACK;

use crate::abi::{In, Out, Void, calls, lacks};
use crate::constants::{LIMIT_HEAP, LIMIT_PRINTF, LIMIT_STACK};
use crate::contexts::{
    Slot, current, current_slot, idle, named, named_or_current, primaries, primary, set_current,
    with_stack,
};

/// What NVIDIA's drivers give for the contexts that they make today.
const API_VERSION: u32 = 3020;

fn limit(limits: &mut Limits, which: i32) -> Result<&mut u64> {
    match which {
        LIMIT_STACK => Ok(&mut limits.stack),
        LIMIT_PRINTF => Ok(&mut limits.printf),
        LIMIT_HEAP => Ok(&mut limits.heap),
        _ => lacks(format_args!("limit {which}")).or(Err(Error::UnsupportedLimit)),
    }
}

pub fn set_limit(which: i32, value: u64, most_stack: u64) -> Result {
    let context = idle()?;
    Error::InvalidValue.unless(which != LIMIT_STACK || value <= most_stack)?;
    Error::InvalidValue.unless(which != LIMIT_HEAP || !lock(&context.heap).is_used())?;
    Error::OutOfMemory.unless(value <= context.memory.free_bytes())?;
    *limit(&mut lock(&context.limits), which)? = value;
    Ok(())
}

fn create(context: Out<Handle>, flags: u32, device: i32) -> Result {
    let (context, slot) = (
        context.checked()?,
        Slot::create(primary(device)?.device, false),
    );
    lock(&slot.state).flags = flags;
    slot.context()?;
    with_stack(|stack| stack.push(slot.handle));
    context.set(slot.handle)
}

fn synchronize(slot: &Slot) -> Result {
    let context = slot.context()?;
    capture::forbid_in(&context)?;
    context.synchronize()
}

calls! {
    fn cuDevicePrimaryCtxRetain | hipDevicePrimaryCtxRetain(context: Out<Handle>, device: i32) {
        let slot = primary(device)?;
        context.set(slot.handle)?;
        lock(&slot.state).retains += 1;
        slot.context().map(drop)
    }
    fn cuDevicePrimaryCtxRelease | cuDevicePrimaryCtxRelease_v2 | hipDevicePrimaryCtxRelease(device: i32) {
        let slot = primary(device)?;
        let mut state = lock(&slot.state);
        state.retains = state.retains.checked_sub(1).ok_or(Error::InvalidContext)?;
        if state.retains == 0 && !state.is_used_by_runtime {
            drop(state);
            slot.reset();
        }
        Ok(())
    }
    fn cuDevicePrimaryCtxReset | cuDevicePrimaryCtxReset_v2(device: i32) {
        primary(device).map(|it| it.reset())
    }
    fn cudaDeviceReset | cudaThreadExit__12() {
        primary(current_slot()?.device as i32).map(|it| it.reset())
    }
    fn cuDevicePrimaryCtxGetState(device: i32, flags: Out<u32>, is_active: Out<i32>) {
        let slot = primary(device)?;
        let state = lock(&slot.state);
        flags.set(state.flags)?;
        is_active.set(state.context.is_some().into())
    }
    fn cuDevicePrimaryCtxSetFlags | cuDevicePrimaryCtxSetFlags_v2(device: i32, flags: u32) {
        primary(device).map(|it| lock(&it.state).flags = flags)
    }

    fn cuCtxCreate_v2(context: Out<Handle>, flags: u32, device: i32) {
        create(context, flags, device)
    }
    fn cuCtxCreate_v3(context: Out<Handle>, _affinities: In<Void>, count: i32, flags: u32, device: i32) {
        if count != 0 {
            return lacks("contexts on part of a device");
        }
        create(context, flags, device)
    }
    /// The options are a pointer to affinities, their count, and a pointer for use with graphics.
    fn cuCtxCreate_v4(context: Out<Handle>, options: In<[u64; 3]>, flags: u32, device: i32) {
        if options.get().is_ok_and(|[_, count, graphics]| count as u32 != 0 || graphics != 0) {
            return lacks("contexts on part of a device");
        }
        create(context, flags, device)
    }
    fn cuCtxDestroy | cuCtxDestroy_v2(context: Handle) {
        Error::InvalidContext.unless(!named(context)?.is_primary)?;
        context.take::<Slot>()?.reset();
        with_stack(|stack| stack.pop_if(|top| *top == context));
        Ok(())
    }
    fn cuCtxGetCurrent(context: Out<Handle>) {
        primaries()?;
        context.set(with_stack(|stack| stack.last().copied()).unwrap_or_default())
    }
    fn cuCtxSetCurrent | hipCtxSetCurrent(context: Handle) {
        primaries()?;
        Error::InvalidContext.unless(context == Handle::NULL || named(context).is_ok())?;
        set_current(context);
        Ok(())
    }
    fn cuCtxPushCurrent | cuCtxPushCurrent_v2 | hipCtxPushCurrent(context: Handle) {
        named(context).map(|_| with_stack(|stack| stack.push(context)))
    }
    fn cuCtxPopCurrent | cuCtxPopCurrent_v2 | hipCtxPopCurrent(context: Out<Handle>) {
        primaries()?;
        context.offer(with_stack(Vec::pop).ok_or(Error::InvalidContext)?);
        Ok(())
    }
    fn cuCtxGetId(context: Handle, id: Out<u64>) {
        id.set(named_or_current(context)?.context()?.id.0 as u64)
    }
    fn cuCtxGetApiVersion(context: Handle, version: Out<u32>) {
        named_or_current(context)?;
        version.set(API_VERSION)
    }

    fn cuCtxSynchronize | cudaDeviceSynchronize | cudaThreadSynchronize__12 | hipDeviceSynchronize() {
        synchronize(&*current_slot()?)
    }
    fn cuCtxSynchronize_v2(context: Handle) {
        synchronize(&*named_or_current(context)?)
    }

    fn cuCtxGetLimit | cudaDeviceGetLimit | cudaThreadGetLimit__12 | hipDeviceGetLimit(value: Out<u64>, which: i32) {
        value.set(*limit(&mut lock(&current()?.limits), which)?)
    }
    fn cuCtxSetLimit | cudaDeviceSetLimit | cudaThreadSetLimit__12(which: i32, value: u64) {
        set_limit(which, value, MAX_STACK)
    }
    fn cuCtxGetFlags | cudaGetDeviceFlags | hipGetDeviceFlags(flags: Out<u32>) {
        flags.set(lock(&current_slot()?.state).flags)
    }
    fn cuCtxSetFlags | cudaSetDeviceFlags | hipSetDeviceFlags(flags: u32) {
        current_slot().map(|it| lock(&it.state).flags = flags)
    }
    fn cuCtxGetCacheConfig | cudaDeviceGetCacheConfig | hipDeviceGetCacheConfig(preference: Out<i32>) {
        preference.set(lock(&current_slot()?.state).cache_preference)
    }
    fn cuCtxSetCacheConfig | cudaDeviceSetCacheConfig | hipDeviceSetCacheConfig(preference: i32) {
        Error::InvalidValue.unless((0..4).contains(&preference))?;
        current_slot().map(|it| lock(&it.state).cache_preference = preference)
    }
    /// Every chip since Maxwell has banks of 4 bytes, and ignores a request for others.
    fn cuCtxSetSharedMemConfig | cudaDeviceSetSharedMemConfig | hipDeviceSetSharedMemConfig(_banks: i32) {
        current().map(drop)
    }
    /// There is no cache.
    fn cuCtxResetPersistingL2Cache | cudaCtxResetPersistingL2Cache() {
        current().map(drop)
    }
}
