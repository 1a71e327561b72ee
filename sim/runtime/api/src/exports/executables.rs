//! Graphs that are ready to run.

use std::sync::Arc;

use gpuc_runtime::executable::{Executable, Mismatch};
use gpuc_runtime::graph::Graph;
use gpuc_runtime::handles::Handle;
use gpuc_runtime::{Error, Result};

use crate::abi::{Out, calls, lacks};
use crate::constants::{
    GRAPH_DEVICE_LAUNCH, INSTANTIATE_FAILED, UPDATE_NODE_TYPE, UPDATE_TOPOLOGY,
};
use crate::contexts::current;
use crate::streams::stream;
use crate::structs::{Instantiation, UpdateResult};

fn named(handle: Handle) -> Result<Arc<Executable>> {
    handle.get().or(Err(Error::InvalidValue))
}

pub fn instantiate(made: Out<Handle>, graph: Handle, flags: u64) -> Result {
    current()?;
    if flags & GRAPH_DEVICE_LAUNCH != 0 {
        return lacks("launches from the device");
    }
    made.checked()?
        .set(Handle::of(Executable::new(&*Graph::named(graph)?, flags)?))
}

/// Gives the result, and the node that is to blame.
pub fn update(executable: Handle, graph: Handle) -> Result<(i32, Handle)> {
    Ok(match named(executable)?.update(&*Graph::named(graph)?) {
        Ok(()) => (0, Handle::NULL),
        Err(Mismatch::Topology) => (UPDATE_TOPOLOGY, Handle::NULL),
        Err(Mismatch::KindOf(node)) => (UPDATE_NODE_TYPE, node),
    })
}

calls! {
    fn cuGraphInstantiateWithFlags | cudaGraphInstantiate | cudaGraphInstantiateWithFlags
        | hipGraphInstantiateWithFlags(
        made: Out<Handle>, graph: Handle, flags: u64,
    ) {
        instantiate(made, graph, flags)
    }
    fn cuGraphInstantiateWithParams | cudaGraphInstantiateWithParams(
        made: Out<Handle>, graph: Handle, options: Out<Instantiation>,
    ) {
        let given = options.get()?;
        let outcome = instantiate(made, graph, given.flags);
        let result_out = outcome.map_or(INSTANTIATE_FAILED, |()| 0);
        options.set(Instantiation { _error_node: Handle::NULL, result_out, ..given }).and(outcome)
    }
    fn cuGraphExecDestroy | cudaGraphExecDestroy | hipGraphExecDestroy(executable: Handle) {
        named(executable).and(executable.take::<Executable>()).map(drop)
    }
    fn cuGraphExecGetFlags | cudaGraphExecGetFlags | hipGraphExecGetFlags(executable: Handle, flags: Out<u64>) {
        flags.set(named(executable)?.flags)
    }
    /// There is nowhere to upload it to.
    fn cuGraphUpload | cudaGraphUpload | hipGraphUpload(executable: Handle, on: Handle) {
        named(executable).and(stream(on)).map(drop)
    }
    fn cuGraphLaunch | cudaGraphLaunch | hipGraphLaunch(executable: Handle, on: Handle) {
        stream(on)?.launch_graph(&*named(executable)?)
    }
    fn cuGraphExecUpdate_v2 | cudaGraphExecUpdate(executable: Handle, graph: Handle, outcome: Out<UpdateResult>) {
        let (result, node) = update(executable, graph)?;
        outcome.offer(UpdateResult { result, errorNode: node, errorFromNode: Handle::NULL });
        Error::GraphUpdateFailure.unless(result == 0)
    }
    fn cuGraphNodeSetEnabled | cudaGraphNodeSetEnabled | hipGraphNodeSetEnabled(
        executable: Handle, node: Handle, is_enabled: u32,
    ) {
        named(executable)?.set_enabled(node, is_enabled != 0)
    }
    fn cuGraphNodeGetEnabled | cudaGraphNodeGetEnabled | hipGraphNodeGetEnabled(
        executable: Handle, node: Handle, is_enabled: Out<u32>,
    ) {
        is_enabled.set(named(executable)?.is_enabled(node)?.into())
    }
}
