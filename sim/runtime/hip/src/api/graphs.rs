//! The functions of graphs whose arguments differ from CUDA's.

use std::ffi::c_char;

use gpuc_api::abi::{In, Out, calls};
use gpuc_api::exports::graphs::set_step;
use gpuc_api::exports::nodes::{self, Place, add, update};
use gpuc_api::exports::{captures, executables};
use gpuc_api::structs;
use gpuc_runtime::graph::Step;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::{Error, Result};

use crate::headers::{FillNode, KernelNode};

fn kernel(node: In<KernelNode>) -> Result<Step> {
    let it = node.get()?;
    let node = structs::KernelNode {
        func: it.func,
        _grid: it.gridDim,
        _block: it.blockDim,
        sharedMemBytes: it.sharedMemBytes,
        kernelParams: it.kernelParams,
        extra: it.extra,
    };
    nodes::kernel(node, Handle::NULL)
}

fn fill(node: In<FillNode>) -> Result<Step> {
    let it = node.get()?;
    nodes::fill(structs::FillNode {
        dst: it.dst,
        pitch: it.pitch,
        value: it.value,
        elementSize: it.elementSize,
        width: it.width,
        height: it.height,
    })
}

calls! {
    fn hipGraphAddKernelNode(node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, it: In<KernelNode>) {
        add(Place(node, graph, after, count), kernel(it)?)
    }
    fn hipGraphKernelNodeSetParams(node: Handle, it: In<KernelNode>) {
        set_step(node, kernel(it)?)
    }
    fn hipGraphExecKernelNodeSetParams(executable: Handle, node: Handle, it: In<KernelNode>) {
        update(executable, node, kernel(it)?)
    }
    fn hipGraphKernelNodeGetParams(node: Handle, into: Out<KernelNode>) {
        let it = nodes::kernel_parameters(node)?;
        into.set(KernelNode {
            blockDim: it._block,
            extra: it.extra,
            func: it.func,
            gridDim: it._grid,
            kernelParams: it.kernelParams,
            sharedMemBytes: it.sharedMemBytes,
        })
    }

    fn hipGraphAddMemsetNode(node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, it: In<FillNode>) {
        add(Place(node, graph, after, count), fill(it)?)
    }
    fn hipGraphMemsetNodeSetParams(node: Handle, it: In<FillNode>) {
        set_step(node, fill(it)?)
    }
    fn hipGraphExecMemsetNodeSetParams(executable: Handle, node: Handle, it: In<FillNode>) {
        update(executable, node, fill(it)?)
    }

    fn hipGraphInstantiate(made: Out<Handle>, graph: Handle, _blamed: Out<Handle>, _log: Out<c_char>, _room: usize) {
        executables::instantiate(made, graph, 0)
    }
    fn hipGraphExecUpdate(executable: Handle, graph: Handle, blamed: Out<Handle>, outcome: Out<i32>) {
        let (result, node) = executables::update(executable, graph)?;
        blamed.set(node).and(outcome.set(result))?;
        Error::GraphUpdateFailure.unless(result == 0)
    }
    fn hipStreamGetCaptureInfo(on: Handle, state: Out<i32>, id: Out<u64>) {
        state.set(captures::status(on)?)?;
        captures::describe(on, id, Out::at(0), Out::at(0), Out::at(0), Out::at(0))
    }
}
