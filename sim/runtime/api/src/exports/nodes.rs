//! Each kind of node: adding one, and changing it in a graph or in an executable.

use gpuc_runtime::executable::Executable;
use gpuc_runtime::graph::{Graph, Step};
use gpuc_runtime::handles::Handle;
use gpuc_runtime::memory::Kind;
use gpuc_runtime::work::Work;
use gpuc_runtime::{Error, Result};

use super::allocations::freeable;
use super::graphs::{set_step, step_of};
use super::{copies, fills};
use crate::abi::{In, Out, calls};
use crate::contexts::{current, named_or_current, primary};
use crate::kernels;
use crate::streams::{event, host_function};
use crate::structs::*;

/// Where a new node goes: its handle, its graph, and the nodes that it depends on.
pub struct Place(pub Out<Handle>, pub Handle, pub In<Handle>, pub usize);

pub fn add(Place(node, graph, after, count): Place, step: Step) -> Result {
    node.checked()?
        .set(Graph::named(graph)?.add(step, after.slice(count)?)?)
}

pub fn update(executable: Handle, node: Handle, step: Step) -> Result {
    executable
        .get::<Executable>()
        .or(Err(Error::InvalidValue))?
        .set_step(node, step)
}

fn here(work: Work) -> Result<Step> {
    Ok(Step::Work(current()?, work))
}

pub fn kernel(it: KernelNode, context: Handle) -> Result<Step> {
    let context = named_or_current(context)?.context()?;
    let shape = kernels::shape(it._grid, it._block, it.sharedMemBytes.into());
    let work = kernels::launch(&context, it.func, shape, it.kernelParams, it.extra)?;
    Ok(Step::Work(context, work))
}

fn kernel_of_driver(
    DriverKernelNode {
        _first: first,
        kern,
        ctx,
    }: DriverKernelNode,
) -> Result<Step> {
    match first.func {
        Handle::NULL => kernel(
            KernelNode {
                func: kern,
                ..first
            },
            ctx,
        ),
        _ => kernel(first, Handle::NULL),
    }
}

pub fn kernel_parameters(node: Handle) -> Result<KernelNode> {
    let Step::Work(_, Work::Kernel(launch)) = step_of(node)? else {
        return Err(Error::InvalidValue);
    };
    Ok(KernelNode {
        func: Handle(launch.function),
        _grid: launch.shape.blocks.into(),
        _block: launch.shape.threads.into(),
        sharedMemBytes: launch.shape.dynamic_shared,
        kernelParams: In::at(launch.param_addresses.as_ptr().expose_provenance()),
        extra: In::NULL,
    })
}

fn copy(copy: Result<gpuc_runtime::copy::Copy>) -> Result<Step> {
    here(Work::Copy(copy?))
}

pub fn fill(it: FillNode) -> Result<Step> {
    here(Work::Fill(fills::planar(
        it.dst,
        it.pitch,
        it.value,
        it.elementSize,
        it.width,
        it.height,
    )?))
}

fn host(it: HostNode) -> Result<Step> {
    here(host_function(it._function, it.userData)?)
}

fn child(graph: Handle) -> Result<Step> {
    Ok(Step::Graph(Graph::named(graph)?.duplicate()))
}

calls! {
    fn cuGraphAddKernelNode | cudaGraphAddKernelNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, it: In<KernelNode>,
    ) {
        add(Place(node, graph, after, count), kernel(it.get()?, Handle::NULL)?)
    }
    fn cuGraphKernelNodeSetParams | cudaGraphKernelNodeSetParams(node: Handle, it: In<KernelNode>) {
        set_step(node, kernel(it.get()?, Handle::NULL)?)
    }
    fn cuGraphExecKernelNodeSetParams | cudaGraphExecKernelNodeSetParams(
        executable: Handle, node: Handle, it: In<KernelNode>,
    ) {
        update(executable, node, kernel(it.get()?, Handle::NULL)?)
    }

    fn cuGraphAddKernelNode_v2(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, it: In<DriverKernelNode>,
    ) {
        add(Place(node, graph, after, count), kernel_of_driver(it.get()?)?)
    }
    fn cuGraphKernelNodeSetParams_v2(node: Handle, it: In<DriverKernelNode>) {
        set_step(node, kernel_of_driver(it.get()?)?)
    }
    fn cuGraphExecKernelNodeSetParams_v2(executable: Handle, node: Handle, it: In<DriverKernelNode>) {
        update(executable, node, kernel_of_driver(it.get()?)?)
    }

    fn cudaGraphAddMemcpyNode | hipGraphAddMemcpyNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, it: In<Copy3D>,
    ) {
        add(Place(node, graph, after, count), copy(copies::spatial(it.get()?))?)
    }
    fn cudaGraphMemcpyNodeSetParams | hipGraphMemcpyNodeSetParams(node: Handle, it: In<Copy3D>) {
        set_step(node, copy(copies::spatial(it.get()?))?)
    }
    fn cudaGraphExecMemcpyNodeSetParams | hipGraphExecMemcpyNodeSetParams(
        executable: Handle, node: Handle, it: In<Copy3D>,
    ) {
        update(executable, node, copy(copies::spatial(it.get()?))?)
    }

    fn cuGraphAddMemcpyNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize,
        it: In<DriverCopy3D>, _context: Handle,
    ) {
        add(Place(node, graph, after, count), copy(copies::spatial_of_driver(it.get()?))?)
    }
    fn cuGraphExecMemcpyNodeSetParams(
        executable: Handle, node: Handle, it: In<DriverCopy3D>, _context: Handle,
    ) {
        update(executable, node, copy(copies::spatial_of_driver(it.get()?))?)
    }

    fn cuGraphMemcpyNodeSetParams(node: Handle, it: In<DriverCopy3D>) {
        set_step(node, copy(copies::spatial_of_driver(it.get()?))?)
    }

    fn cudaGraphAddMemcpyNode1D | hipGraphAddMemcpyNode1D(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize,
        to: u64, from: u64, bytes: u64, kind: i32,
    ) {
        add(Place(node, graph, after, count), copy(copies::linear(to, from, bytes, kind))?)
    }
    fn cudaGraphMemcpyNodeSetParams1D | hipGraphMemcpyNodeSetParams1D(
        node: Handle, to: u64, from: u64, bytes: u64, kind: i32,
    ) {
        set_step(node, copy(copies::linear(to, from, bytes, kind))?)
    }
    fn cudaGraphExecMemcpyNodeSetParams1D | hipGraphExecMemcpyNodeSetParams1D(
        executable: Handle, node: Handle, to: u64, from: u64, bytes: u64, kind: i32,
    ) {
        update(executable, node, copy(copies::linear(to, from, bytes, kind))?)
    }

    fn cudaGraphAddMemcpyNodeToSymbol | hipGraphAddMemcpyNodeToSymbol(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize,
        symbol: usize, from: u64, bytes: u64, offset: u64, kind: i32,
    ) {
        add(Place(node, graph, after, count), copy(copies::to_symbol(symbol, from, bytes, offset, kind))?)
    }
    fn cudaGraphMemcpyNodeSetParamsToSymbol | hipGraphMemcpyNodeSetParamsToSymbol(
        node: Handle, symbol: usize, from: u64, bytes: u64, offset: u64, kind: i32,
    ) {
        set_step(node, copy(copies::to_symbol(symbol, from, bytes, offset, kind))?)
    }
    fn cudaGraphExecMemcpyNodeSetParamsToSymbol | hipGraphExecMemcpyNodeSetParamsToSymbol(
        executable: Handle, node: Handle, symbol: usize, from: u64, bytes: u64, offset: u64, kind: i32,
    ) {
        update(executable, node, copy(copies::to_symbol(symbol, from, bytes, offset, kind))?)
    }

    fn cudaGraphAddMemcpyNodeFromSymbol | hipGraphAddMemcpyNodeFromSymbol(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize,
        to: u64, symbol: usize, bytes: u64, offset: u64, kind: i32,
    ) {
        add(Place(node, graph, after, count), copy(copies::from_symbol(to, symbol, bytes, offset, kind))?)
    }
    fn cudaGraphMemcpyNodeSetParamsFromSymbol | hipGraphMemcpyNodeSetParamsFromSymbol(
        node: Handle, to: u64, symbol: usize, bytes: u64, offset: u64, kind: i32,
    ) {
        set_step(node, copy(copies::from_symbol(to, symbol, bytes, offset, kind))?)
    }
    fn cudaGraphExecMemcpyNodeSetParamsFromSymbol | hipGraphExecMemcpyNodeSetParamsFromSymbol(
        executable: Handle, node: Handle, to: u64, symbol: usize, bytes: u64, offset: u64, kind: i32,
    ) {
        update(executable, node, copy(copies::from_symbol(to, symbol, bytes, offset, kind))?)
    }

    fn cudaGraphAddMemsetNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, it: In<FillNode>,
    ) {
        add(Place(node, graph, after, count), fill(it.get()?)?)
    }
    fn cuGraphMemsetNodeSetParams | cudaGraphMemsetNodeSetParams(node: Handle, it: In<FillNode>) {
        set_step(node, fill(it.get()?)?)
    }
    fn cudaGraphExecMemsetNodeSetParams(executable: Handle, node: Handle, it: In<FillNode>) {
        update(executable, node, fill(it.get()?)?)
    }

    fn cuGraphAddMemsetNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize,
        it: In<FillNode>, _context: Handle,
    ) {
        add(Place(node, graph, after, count), fill(it.get()?)?)
    }
    fn cuGraphExecMemsetNodeSetParams(executable: Handle, node: Handle, it: In<FillNode>, _context: Handle) {
        update(executable, node, fill(it.get()?)?)
    }

    fn cuGraphAddHostNode | cudaGraphAddHostNode | hipGraphAddHostNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, it: In<HostNode>,
    ) {
        add(Place(node, graph, after, count), host(it.get()?)?)
    }
    fn cuGraphHostNodeSetParams | cudaGraphHostNodeSetParams | hipGraphHostNodeSetParams(
        node: Handle, it: In<HostNode>,
    ) {
        set_step(node, host(it.get()?)?)
    }
    fn cuGraphExecHostNodeSetParams | cudaGraphExecHostNodeSetParams | hipGraphExecHostNodeSetParams(
        executable: Handle, node: Handle, it: In<HostNode>,
    ) {
        update(executable, node, host(it.get()?)?)
    }

    fn cuGraphAddChildGraphNode | cudaGraphAddChildGraphNode | hipGraphAddChildGraphNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, inner: Handle,
    ) {
        add(Place(node, graph, after, count), child(inner)?)
    }
    fn cuGraphExecChildGraphNodeSetParams | cudaGraphExecChildGraphNodeSetParams
        | hipGraphExecChildGraphNodeSetParams(
        executable: Handle, node: Handle, inner: Handle,
    ) {
        update(executable, node, child(inner)?)
    }

    fn cuGraphAddEventRecordNode | cudaGraphAddEventRecordNode | hipGraphAddEventRecordNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, which: Handle,
    ) {
        add(Place(node, graph, after, count), Step::Record(event(which)?))
    }
    fn cuGraphEventRecordNodeSetEvent | cudaGraphEventRecordNodeSetEvent | hipGraphEventRecordNodeSetEvent(
        node: Handle, which: Handle,
    ) {
        set_step(node, Step::Record(event(which)?))
    }
    fn cuGraphExecEventRecordNodeSetEvent | cudaGraphExecEventRecordNodeSetEvent
        | hipGraphExecEventRecordNodeSetEvent(
        executable: Handle, node: Handle, which: Handle,
    ) {
        update(executable, node, Step::Record(event(which)?))
    }

    fn cuGraphAddEventWaitNode | cudaGraphAddEventWaitNode | hipGraphAddEventWaitNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, which: Handle,
    ) {
        add(Place(node, graph, after, count), Step::Wait(event(which)?))
    }
    fn cuGraphEventWaitNodeSetEvent | cudaGraphEventWaitNodeSetEvent | hipGraphEventWaitNodeSetEvent(
        node: Handle, which: Handle,
    ) {
        set_step(node, Step::Wait(event(which)?))
    }
    fn cuGraphExecEventWaitNodeSetEvent | cudaGraphExecEventWaitNodeSetEvent | hipGraphExecEventWaitNodeSetEvent(
        executable: Handle, node: Handle, which: Handle,
    ) {
        update(executable, node, Step::Wait(event(which)?))
    }

    fn cuGraphAddEmptyNode | cudaGraphAddEmptyNode | hipGraphAddEmptyNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize,
    ) {
        add(Place(node, graph, after, count), here(Work::Nothing)?)
    }
    fn cuGraphAddMemAllocNode | cudaGraphAddMemAllocNode | hipGraphAddMemAllocNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, it: Out<AllocationNode>,
    ) {
        let wanted = it.get()?;
        let context = primary(wanted.poolProps.location.id)?.context()?;
        let dptr = context.memory.allocate(wanted.bytesize, Kind::OfGraph, 0)?;
        it.set(AllocationNode { dptr, ..wanted })?;
        add(Place(node, graph, after, count), Step::Work(context, Work::GraphAllocate))
    }
    fn cuGraphAddMemFreeNode | cudaGraphAddMemFreeNode | hipGraphAddMemFreeNode(
        node: Out<Handle>, graph: Handle, after: In<Handle>, count: usize, address: u64,
    ) {
        freeable(address, |kind| kind == Kind::OfGraph)?;
        add(Place(node, graph, after, count), here(Work::GraphFree)?)
    }

    fn cuGraphKernelNodeGetParams | cudaGraphKernelNodeGetParams(node: Handle, into: Out<KernelNode>) {
        into.set(kernel_parameters(node)?)
    }
    fn cuGraphKernelNodeGetParams_v2(node: Handle, into: Out<DriverKernelNode>) {
        into.set(DriverKernelNode { _first: kernel_parameters(node)?, kern: Handle::NULL, ctx: Handle::NULL })
    }
    fn cuGraphChildGraphNodeGetGraph | cudaGraphChildGraphNodeGetGraph | hipGraphChildGraphNodeGetGraph(
        node: Handle, graph: Out<Handle>,
    ) {
        match step_of(node)? {
            Step::Graph(inner) => graph.set(inner.handle),
            _ => Err(Error::InvalidValue),
        }
    }
}
