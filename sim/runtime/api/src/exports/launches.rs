//! Launching kernels.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use gpuc_runtime::handles::Handle;
use gpuc_runtime::launch::Shape;
use gpuc_runtime::{Error, Result};

use crate::abi::{Caller, In, Out, calls, lacks};
use crate::constants::*;
use crate::kernels::{self, shape};
use crate::streams::stream;
use crate::structs::{
    Arguments, Dim3, DriverLaunchConfiguration, LaunchAttribute, LaunchConfiguration,
};

/// What stands between `<<<` and `>>>`.
type Chevrons = (Dim3, Dim3, u64, Handle);

thread_local! {
    /// An argument of one launch may make another.
    static CHEVRONS: ManuallyDrop<RefCell<Vec<Chevrons>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

pub fn launch(
    kernel: Handle,
    shape: Shape,
    on: Handle,
    arguments: Arguments,
    extra: In<usize>,
) -> Result {
    let stream = stream(on)?;
    let work = kernels::launch(&stream.context, kernel, shape, arguments, extra)?;
    let variable = ["CUDA_LAUNCH_BLOCKING", "HIP_LAUNCH_BLOCKING"][Caller::get().vendor() as usize];
    let is_blocking = std::env::var_os(variable).is_some_and(|it| it == "1");
    match is_blocking && matches!(stream.capturing(), Ok(None)) {
        true => stream.run(work),
        false => stream.enqueue(work),
    }
}

pub fn cooperative(shape: Shape) -> Shape {
    Shape {
        is_cooperative: true,
        ..shape
    }
}

/// The attributes that are not named here are hints, or allow an overlap that we need not make.
fn with_attributes(mut shape: Shape, attributes: In<LaunchAttribute>, count: u32) -> Result<Shape> {
    for attribute in attributes.slice(count as usize)? {
        match attribute.id {
            LAUNCH_COOPERATIVE => shape.is_cooperative = attribute._value[0] != 0,
            LAUNCH_CLUSTER if attribute._value[..3] != [1; 3] => return lacks("clusters"),
            LAUNCH_PROGRAMMATIC_EVENT | LAUNCH_COMPLETION_EVENT | LAUNCH_UPDATABLE_NODE => {
                return lacks(format_args!("launch attribute {}", attribute.id));
            }
            _ => {}
        }
    }
    Ok(shape)
}

calls! {
    fn __cudaPushCallConfiguration | __hipPushCallConfiguration(blocks: Dim3, threads: Dim3, shared: u64, on: Handle) {
        CHEVRONS.with(|it| it.borrow_mut().push((blocks, threads, shared, on)));
        Ok(())
    }
    fn __cudaPopCallConfiguration | __hipPopCallConfiguration(
        blocks: Out<Dim3>, threads: Out<Dim3>, shared: Out<u64>, on: Out<Handle>,
    ) {
        let last = CHEVRONS.with(|it| it.borrow_mut().pop()).ok_or(Error::MissingConfiguration)?;
        blocks.set(last.0).and(threads.set(last.1)).and(shared.set(last.2)).and(on.set(last.3))
    }
    fn cudaLaunchKernel | __cudaLaunchKernel | hipLaunchKernel(
        kernel: Handle, blocks: Dim3, threads: Dim3, arguments: Arguments, shared: u64, on: Handle,
    ) {
        launch(kernel, shape(blocks, threads, shared), on, arguments, In::NULL)
    }
    fn cudaLaunchCooperativeKernel(
        kernel: Handle, blocks: Dim3, threads: Dim3, arguments: Arguments, shared: u64, on: Handle,
    ) {
        launch(kernel, cooperative(shape(blocks, threads, shared)), on, arguments, In::NULL)
    }
    fn cudaLaunchKernelExC | hipLaunchKernelExC(how: In<LaunchConfiguration>, kernel: Handle, arguments: Arguments) {
        let how = how.get()?;
        let shape = shape(how.gridDim, how.blockDim, how.dynamicSmemBytes);
        launch(kernel, with_attributes(shape, how.attrs, how.numAttrs)?, how.stream, arguments, In::NULL)
    }

    fn cuLaunchKernel | hipModuleLaunchKernel(
        kernel: Handle, blocks_x: u32, blocks_y: u32, blocks_z: u32, x: u32, y: u32, z: u32, shared: u32,
        on: Handle, arguments: Arguments, extra: In<usize>,
    ) {
        let shape = shape([blocks_x, blocks_y, blocks_z].into(), Dim3 { x, y, z }, shared.into());
        launch(kernel, shape, on, arguments, extra)
    }
    fn cuLaunchCooperativeKernel | hipModuleLaunchCooperativeKernel(
        kernel: Handle, blocks_x: u32, blocks_y: u32, blocks_z: u32, x: u32, y: u32, z: u32, shared: u32,
        on: Handle, arguments: Arguments,
    ) {
        let shape = shape([blocks_x, blocks_y, blocks_z].into(), Dim3 { x, y, z }, shared.into());
        launch(kernel, cooperative(shape), on, arguments, In::NULL)
    }
    fn cuLaunchKernelEx(how: In<DriverLaunchConfiguration>, kernel: Handle, arguments: Arguments, extra: In<usize>) {
        let how = how.get()?;
        let shape = shape(how._grid, how._block, how.sharedMemBytes.into());
        launch(kernel, with_attributes(shape, how.attrs, how.numAttrs)?, how.hStream, arguments, extra)
    }
}
