//! Finds the kernel that a program means, and checks a launch as a driver does.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use gpuc_chip::volume;
use gpuc_runtime::context::Context;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::launch::Shape;
use gpuc_runtime::settings::Settings;
use gpuc_runtime::work::Work;
use gpuc_runtime::{Error, Result, report};
use gpuc_sim::demangle;

use crate::abi::{Caller, In, either};
use crate::code::{Function, Kernel};
use crate::constants::{EXTRA_BUFFER, EXTRA_BUFFER_BYTES, EXTRA_END, HIP_EXTRA_END};
use crate::platform::platform;
use crate::registry;
use crate::structs::{Arguments, Dim3};

/// `name` is a function's handle, a kernel's, or the address of a kernel's stub on the host.
pub fn function_in(context: &Arc<Context>, name: Handle) -> Result<Arc<Function>> {
    if let Ok(function) = name.get::<Function>() {
        Error::InvalidHandle.unless(function.module.context.id == context.id)?;
        return Ok(function);
    }
    let kernel = registry::kernel(name.0).unwrap_or(name).get::<Kernel>();
    (kernel.or(Err(either(
        Error::InvalidHandle,
        Error::InvalidDeviceFunction,
    )))?)
    .function(context)
}

pub fn shape(blocks: Dim3, threads: Dim3, dynamic_shared: u64) -> Shape {
    Shape {
        blocks: blocks.into(),
        threads: threads.into(),
        dynamic_shared: dynamic_shared.try_into().unwrap_or(u32::MAX),
        is_cooperative: false,
    }
}

/// Why a GPU would refuse the launch, if it would.
fn objection(function: &Function, shape: &Shape) -> Option<(Error, String)> {
    let (blocks, threads, shared) = (shape.blocks, shape.threads, shape.dynamic_shared);
    let (count, most_shared) = (volume(threads), function.most_dynamic_shared.load(Relaxed));
    let required = function.kernel().required_threads;
    let resident = || {
        let each = function.resident_blocks(count as u32, shared.into());
        u64::from(each * Settings::get().config.multiprocessors)
    };
    Some(if !platform().takes(shape) {
        let error = either(Error::InvalidValue, Error::InvalidConfiguration);
        (
            error,
            format!("no GPU runs {blocks:?} blocks of {threads:?} threads"),
        )
    } else if count > function.launch_bound().into() {
        let bound = function.launch_bound();
        let is_hip = Caller::get().is_hip();
        (
            if is_hip {
                Error::LaunchFailed
            } else {
                Error::InvalidValue
            },
            format!("its blocks can have at most {bound} threads, not {count}"),
        )
    } else if let Some(required) = required.filter(|&it| it != threads.map(u64::from)) {
        (
            Error::InvalidValue,
            format!("its blocks must be {required:?}, not {threads:?}"),
        )
    } else if count > function.most_threads().into() {
        let registers = function.registers;
        (
            Error::OutOfResources,
            format!("{count} threads cannot each have its {registers} registers"),
        )
    } else if shared > most_shared {
        let mut why =
            format!("it may have {most_shared} bytes of dynamic shared memory, not {shared}");
        if !Caller::get().is_hip() {
            why += "; raise that with cudaFuncAttributeMaxDynamicSharedMemorySize";
        }
        (Error::InvalidValue, why)
    } else if shape.is_cooperative && volume(blocks) > resident() {
        let why = format!(
            "the chip holds {} of its {} blocks at once; size the grid by the occupancy, or give \
             --sim-chip h100",
            resident(),
            volume(blocks)
        );
        (Error::CooperativeLaunchTooLarge, why)
    } else {
        return None;
    })
}

/// The one buffer in which `extra` gives all the arguments.
fn packed<'a>(extra: In<usize>) -> Result<&'a [u8]> {
    let (mut buffer, mut bytes) = (In::NULL, 0);
    let end = if Caller::get().is_hip() {
        HIP_EXTRA_END
    } else {
        EXTRA_END
    };
    for index in (0..).step_by(2) {
        match extra.nth(index)? {
            key if key == end => break,
            EXTRA_BUFFER => buffer = In::at(extra.nth(index + 1)?),
            EXTRA_BUFFER_BYTES => bytes = In::at(extra.nth(index + 1)?).get()?,
            _ => return Err(Error::InvalidValue),
        }
    }
    buffer.slice(bytes)
}

fn copy_arguments(function: &Function, each: Arguments, extra: In<usize>) -> Result<Vec<Vec<u8>>> {
    Error::InvalidValue.unless(each.is_null() || extra.is_null())?;
    let copy = |(index, &(offset, bytes)): (usize, &(u64, u64))| {
        let value = match extra.is_null() {
            true => Some(each.nth(index)?.slice(bytes as usize)?),
            false => packed(extra)?.get(offset as usize..(offset + bytes) as usize),
        };
        value.map(<[u8]>::to_vec).ok_or(Error::InvalidValue)
    };
    function
        .kernel()
        .params
        .iter()
        .enumerate()
        .map(copy)
        .collect()
}

pub fn launch(
    context: &Arc<Context>,
    name: Handle,
    shape: Shape,
    arguments: Arguments,
    extra: In<usize>,
) -> Result<Work> {
    let function = function_in(context, name)?;
    if let Some((error, why)) = objection(&function, &shape) {
        let kernel = demangle(&function.name);
        report::note(format_args!("cannot launch `{kernel}`: {why}"));
        return Err(error);
    }
    let arguments = copy_arguments(&function, arguments, extra)?;
    function
        .module
        .work(&function.name, name.0, shape, arguments)
}
