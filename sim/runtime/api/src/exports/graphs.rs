//! Graphs and their edges.

use gpuc_runtime::graph::{Graph, Step};
use gpuc_runtime::handles::Handle;
use gpuc_runtime::work::Work;
use gpuc_runtime::{Error, Result};

use crate::abi::{In, Out, calls, lacks};
use crate::constants::*;

/// All zeros for an ordinary edge.
pub type EdgeData = [u8; 8];

pub fn check_plain(edges: In<EdgeData>, count: usize) -> Result {
    match edges.is_null()
        || edges
            .slice(count)?
            .iter()
            .all(|it| *it == EdgeData::default())
    {
        true => Ok(()),
        false => lacks("programmatic edges"),
    }
}

/// With no array it gives the count. Otherwise it fills the array, and gives how much of it is used.
fn list(items: &[Handle], into: Out<Handle>, edges: Out<EdgeData>, count: Out<usize>) -> Result {
    if into.is_null() {
        return count.set(items.len());
    }
    let (mut filled, room) = (items.to_vec(), count.get()?);
    filled.resize(room, Handle::NULL);
    into.set_all(&filled)?;
    let _ = edges.set_all(&vec![EdgeData::default(); room]);
    count.set(room.min(items.len()))
}

fn list_edges(
    graph: Handle,
    from: Out<Handle>,
    to: Out<Handle>,
    edges: Out<EdgeData>,
    count: Out<usize>,
) -> Result {
    let (starts, ends): (Vec<_>, Vec<_>) = Graph::named(graph)?.edges().into_iter().unzip();
    let mut room = if from.is_null() { 0 } else { count.get()? };
    list(
        &starts,
        from,
        edges,
        Out::at((&raw mut room).expose_provenance()),
    )?;
    list(&ends, to, Out::at(0), count)
}

fn before(node: Handle) -> Result<Vec<Handle>> {
    Graph::holding(node)?.with_node(node, |it| it.after.clone())
}

fn after(node: Handle) -> Result<Vec<Handle>> {
    let edges = Graph::holding(node)?.edges().into_iter();
    Ok(edges.filter(|it| it.0 == node).map(|it| it.1).collect())
}

fn set_edges(
    graph: Handle,
    from: In<Handle>,
    to: In<Handle>,
    count: usize,
    is_wanted: bool,
) -> Result {
    let graph = Graph::named(graph)?;
    (0..count).try_for_each(|index| graph.set_edge(from.nth(index)?, to.nth(index)?, is_wanted))
}

fn kind_of(step: &Step) -> i32 {
    match step {
        Step::Work(_, Work::Kernel(_)) => NODE_KERNEL,
        Step::Work(_, Work::Copy(_)) => NODE_COPY,
        Step::Work(_, Work::Fill(_)) => NODE_FILL,
        Step::Work(_, Work::Callback(_)) => NODE_HOST,
        Step::Work(_, Work::Nothing) => NODE_EMPTY,
        Step::Work(_, Work::GraphAllocate) => NODE_ALLOCATE,
        Step::Work(_, Work::GraphFree | Work::Free(_)) => NODE_FREE,
        Step::Graph(_) => NODE_GRAPH,
        Step::Wait(_) => NODE_WAIT,
        Step::Record(_) => NODE_RECORD,
    }
}

/// Replaces a node's step by another of its kind.
pub fn set_step(node: Handle, step: Step) -> Result {
    Graph::holding(node)?.with_node(node, |node| {
        Error::InvalidValue.unless(kind_of(&node.step) == kind_of(&step))?;
        node.step = step;
        Ok(())
    })?
}

pub fn step_of(node: Handle) -> Result<Step> {
    Graph::holding(node)?.with_node(node, |it| it.step.clone())
}

calls! {
    fn cuGraphCreate | cudaGraphCreate | hipGraphCreate(graph: Out<Handle>, flags: u32) {
        Error::InvalidValue.unless(flags == 0)?;
        graph.checked()?.set(Graph::create().handle)
    }
    fn cuGraphDestroy | cudaGraphDestroy | hipGraphDestroy(graph: Handle) {
        Graph::named(graph).map(|it| it.destroy())
    }
    fn cuGraphClone | cudaGraphClone | hipGraphClone(clone: Out<Handle>, graph: Handle) {
        clone.checked()?.set(Graph::named(graph)?.duplicate().handle)
    }
    fn cuGraphNodeFindInClone | cudaGraphNodeFindInClone | hipGraphNodeFindInClone(
        found: Out<Handle>, node: Handle, clone: Handle,
    ) {
        found.set(Graph::named(clone)?.clone_of(node).ok_or(Error::InvalidValue)?)
    }
    fn cuGraphDestroyNode | cudaGraphDestroyNode | hipGraphDestroyNode(node: Handle) {
        Graph::holding(node).map(|it| it.remove(node))
    }
    fn cuGraphNodeGetType | cudaGraphNodeGetType | hipGraphNodeGetType(node: Handle, kind: Out<i32>) {
        kind.set(kind_of(&step_of(node)?))
    }
    fn cuGraphGetNodes | cudaGraphGetNodes | hipGraphGetNodes(graph: Handle, nodes: Out<Handle>, count: Out<usize>) {
        list(&Vec::from_iter(Graph::named(graph)?.nodes().into_keys()), nodes, Out::at(0), count)
    }
    fn cuGraphGetRootNodes | cudaGraphGetRootNodes | hipGraphGetRootNodes(
        graph: Handle, nodes: Out<Handle>, count: Out<usize>,
    ) {
        let roots = Graph::named(graph)?.nodes().into_iter().filter(|it| it.1.after.is_empty());
        list(&Vec::from_iter(roots.map(|it| it.0)), nodes, Out::at(0), count)
    }

    fn cuGraphGetEdges | cudaGraphGetEdges__12 | hipGraphGetEdges(
        graph: Handle, from: Out<Handle>, to: Out<Handle>, count: Out<usize>,
    ) {
        list_edges(graph, from, to, Out::at(0), count)
    }
    fn cuGraphGetEdges_v2 | cudaGraphGetEdges_v2__12 | cudaGraphGetEdges__13(
        graph: Handle, from: Out<Handle>, to: Out<Handle>, edges: Out<EdgeData>, count: Out<usize>,
    ) {
        list_edges(graph, from, to, edges, count)
    }
    fn cuGraphNodeGetDependencies | cudaGraphNodeGetDependencies__12 | hipGraphNodeGetDependencies(
        node: Handle, nodes: Out<Handle>, count: Out<usize>,
    ) {
        list(&before(node)?, nodes, Out::at(0), count)
    }
    fn cuGraphNodeGetDependencies_v2 | cudaGraphNodeGetDependencies_v2__12 | cudaGraphNodeGetDependencies__13(
        node: Handle, nodes: Out<Handle>, edges: Out<EdgeData>, count: Out<usize>,
    ) {
        list(&before(node)?, nodes, edges, count)
    }
    fn cuGraphNodeGetDependentNodes | cudaGraphNodeGetDependentNodes__12 | hipGraphNodeGetDependentNodes(
        node: Handle, nodes: Out<Handle>, count: Out<usize>,
    ) {
        list(&after(node)?, nodes, Out::at(0), count)
    }
    fn cuGraphNodeGetDependentNodes_v2 | cudaGraphNodeGetDependentNodes_v2__12 | cudaGraphNodeGetDependentNodes__13(
        node: Handle, nodes: Out<Handle>, edges: Out<EdgeData>, count: Out<usize>,
    ) {
        list(&after(node)?, nodes, edges, count)
    }
    fn cuGraphAddDependencies | cudaGraphAddDependencies__12 | hipGraphAddDependencies(
        graph: Handle, from: In<Handle>, to: In<Handle>, count: usize,
    ) {
        set_edges(graph, from, to, count, true)
    }
    fn cuGraphAddDependencies_v2 | cudaGraphAddDependencies_v2__12 | cudaGraphAddDependencies__13(
        graph: Handle, from: In<Handle>, to: In<Handle>, edges: In<EdgeData>, count: usize,
    ) {
        check_plain(edges, count)?;
        set_edges(graph, from, to, count, true)
    }
    fn cuGraphRemoveDependencies | cudaGraphRemoveDependencies__12 | hipGraphRemoveDependencies(
        graph: Handle, from: In<Handle>, to: In<Handle>, count: usize,
    ) {
        set_edges(graph, from, to, count, false)
    }
    fn cuGraphRemoveDependencies_v2 | cudaGraphRemoveDependencies_v2__12 | cudaGraphRemoveDependencies__13(
        graph: Handle, from: In<Handle>, to: In<Handle>, edges: In<EdgeData>, count: usize,
    ) {
        check_plain(edges, count)?;
        set_edges(graph, from, to, count, false)
    }
}
