//! Cycles in a directed graph, found without recursion.

/// The strongly connected components that `root` reaches. Each comes before those that it leads
/// to, and starts with the node by which a search enters it.
pub fn components(successors: &[Vec<usize>], root: usize) -> Vec<Vec<usize>> {
    Graph::new(successors).split(&reverse_postorder(successors, root))
}

/// The nodes that `root` reaches. A node's last successor tends to come right after it.
pub fn reverse_postorder(successors: &[Vec<usize>], root: usize) -> Vec<usize> {
    let mut seen = vec![false; successors.len()];
    let mut order = Vec::new();
    let mut path = vec![(root, successors[root].iter())];
    seen[root] = true;
    while let Some((node, unvisited)) = path.last_mut() {
        if let Some(&next) = unvisited.find(|&&next| !seen[next]) {
            seen[next] = true;
            path.push((next, successors[next].iter()));
        } else {
            order.push(*node);
            path.pop();
        }
    }
    order.reverse();
    order
}

pub struct Graph {
    pub predecessors: Vec<Vec<usize>>,
    /// During `split`, the position of each node that has no component yet.
    unassigned: Vec<Option<usize>>,
}

impl Graph {
    pub fn new(successors: &[Vec<usize>]) -> Self {
        let mut predecessors = vec![Vec::new(); successors.len()];
        for (node, targets) in successors.iter().enumerate() {
            for &target in targets {
                predecessors[target].push(node);
            }
        }
        Self {
            predecessors,
            unassigned: vec![None; successors.len()],
        }
    }

    /// The second pass of Kosaraju's algorithm, over nodes in reverse postorder. Each component
    /// keeps that order.
    pub fn split(&mut self, nodes: &[usize]) -> Vec<Vec<usize>> {
        for (position, &node) in nodes.iter().enumerate() {
            self.unassigned[node] = Some(position);
        }
        let mut components = Vec::new();
        for &head in nodes {
            let mut positions = Vec::from_iter(self.unassigned[head].take());
            let mut visited = 0;
            while let Some(&position) = positions.get(visited) {
                let sources = &self.predecessors[nodes[position]];
                positions.extend(sources.iter().filter_map(|&it| self.unassigned[it].take()));
                visited += 1;
            }
            if visited > 0 {
                positions.sort_unstable();
                components.push(positions.into_iter().map(|it| nodes[it]).collect());
            }
        }
        components
    }
}
