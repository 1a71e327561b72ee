//! The tree of `tsearch`: an AVL tree whose nodes know their parents.

use core::cell::Cell;
use core::cmp::Ordering;
use core::ffi::c_void;

use crate::allocator::{free, malloc};

/// A node lives until it is removed. The program promises to use no link to it after that.
pub type Link = Option<&'static Node>;

/// C reads the key through a pointer to the node.
#[repr(C)]
pub struct Node {
    pub key: Cell<*const c_void>,
    children: [Cell<Link>; 2],
    parent: Cell<Link>,
    height: Cell<u8>,
}

/// C's `VISIT`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub enum Visit {
    Before,
    Between,
    After,
    Leaf,
}

fn height(link: Link) -> u8 {
    link.map_or(0, |node| node.height.get())
}

impl Node {
    fn child(&self, is_right: bool) -> Link {
        self.children[usize::from(is_right)].get()
    }

    fn adopt(&'static self, is_right: bool, child: Link) {
        self.children[usize::from(is_right)].set(child);
        child.inspect(|child| child.parent.set(Some(self)));
    }

    fn has_on_right(&self, child: &Self) -> bool {
        self.child(true)
            .is_some_and(|own| core::ptr::eq(own, child))
    }

    /// Sets its height, and returns by how much its right side is higher.
    fn measure(&self) -> i32 {
        let (left, right) = (height(self.child(false)), height(self.child(true)));
        self.height.set(left.max(right) + 1);
        i32::from(right) - i32::from(left)
    }

    /// # Safety
    /// Nothing uses the node again.
    pub unsafe fn free(&self) {
        // SAFETY: the caller's promise; `insert` has allocated it.
        unsafe { free(core::ptr::from_ref(self).cast_mut().cast()) }
    }
}

/// The program's pointer to the root.
#[repr(transparent)]
pub struct Tree(Cell<Link>);

/// Where a key would go: below which node, and whether on its right.
type Gap = (Link, bool);

impl Tree {
    /// `order` compares the wanted key with a node's.
    #[inline]
    pub fn find(&self, order: impl Fn(*const c_void) -> Ordering) -> Result<&'static Node, Gap> {
        let (mut next, mut gap) = (self.0.get(), (None, false));
        while let Some(node) = next {
            match order(node.key.get()) {
                Ordering::Equal => return Ok(node),
                side => gap = (next, side.is_gt()),
            }
            next = node.child(gap.1);
        }
        Err(gap)
    }

    /// `None` if the heap is full.
    pub fn insert(&self, key: *const c_void, (parent, is_right): Gap) -> Link {
        let block = malloc(size_of::<Node>()).cast::<Node>();
        let new = Node {
            key: Cell::new(key),
            children: Default::default(),
            parent: Cell::new(None),
            height: Cell::new(1),
        };
        // SAFETY: the block is new, and large enough.
        let node = (!block.is_null()).then(|| unsafe {
            block.write(new);
            &*block
        })?;
        match parent {
            Some(parent) => parent.adopt(is_right, Some(node)),
            None => self.0.set(Some(node)),
        }
        self.balance_from(parent);
        Some(node)
    }

    /// Removes the key of one of the tree's nodes, and returns that node's parent.
    pub fn remove(&self, node: &'static Node) -> Link {
        let (parent, mut gone) = (node.parent.get(), node);
        if let (Some(_), Some(right)) = (node.child(false), node.child(true)) {
            gone = right;
            while let Some(left) = gone.child(false) {
                gone = left;
            }
            node.key.set(gone.key.get());
        }
        self.replace(gone, gone.child(false).or(gone.child(true)));
        self.balance_from(gone.parent.get());
        // SAFETY: no link leads to it any more.
        unsafe { gone.free() };
        parent
    }

    fn replace(&self, old: &Node, new: Link) {
        new.inspect(|new| new.parent.set(None));
        match old.parent.get() {
            Some(parent) => parent.adopt(parent.has_on_right(old), new),
            None => self.0.set(new),
        }
    }

    /// Puts a child in the place of its parent.
    #[inline(never)]
    fn raise(&self, child: &'static Node, parent: &'static Node) {
        let is_right = parent.has_on_right(child);
        self.replace(parent, Some(child));
        parent.adopt(is_right, child.child(!is_right));
        child.adopt(!is_right, Some(parent));
        parent.measure();
        child.measure();
    }

    #[inline(never)]
    fn balance_from(&self, mut next: Link) {
        while let Some(node) = next {
            next = node.parent.get();
            let lean = node.measure();
            let Some(mut higher) = node.child(lean > 0).filter(|_| lean.abs() > 1) else {
                continue;
            };
            if let Some(inner) = higher
                .child(lean < 0)
                .filter(|_| higher.measure() * lean < 0)
            {
                self.raise(inner, higher);
                higher = inner;
            }
            self.raise(higher, node);
        }
    }
}

/// Gives `visit` each node below `root`, with its depth. It may free a node at its last visit.
#[inline]
pub fn walk(root: &'static Node, mut visit: impl FnMut(&'static Node, Visit, i32)) {
    let (mut node, mut stage, mut depth) = (root, Visit::Before, 0);
    loop {
        if stage == Visit::Before && node.child(false).or(node.child(true)).is_none() {
            stage = Visit::Leaf;
        }
        let is_last = matches!(stage, Visit::After | Visit::Leaf);
        let parent = node.parent.get().filter(|_| depth != 0);
        let is_right = parent.is_some_and(|parent| parent.has_on_right(node));
        let child = node.child(stage == Visit::Between);
        visit(node, stage, depth);
        let stage_after = |is_right| {
            if is_right {
                Visit::After
            } else {
                Visit::Between
            }
        };
        (node, stage, depth) = match (is_last, parent, child) {
            (true, None, _) => return,
            (true, Some(parent), _) => (parent, stage_after(is_right), depth - 1),
            (false, _, Some(child)) => (child, Visit::Before, depth + 1),
            (false, _, None) => (node, stage_after(stage == Visit::Between), depth),
        };
    }
}
