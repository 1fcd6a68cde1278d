//! A forest whose edges come and go, and which says in amortised logarithmic time what is
//! connected (Sleator and Tarjan 1983). Each path is a splay tree, ordered from the root down.

use crate::error::Result;
use crate::memory;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    children: [u32; 2],
    /// The parent in the splay tree or, at its top, the node that the path hangs from.
    parent: u32,
    /// Whether the subtree is still to be mirrored.
    reversed: bool,
}

const ALONE: Node = Node { children: [NONE; 2], parent: NONE, reversed: false };

pub(super) struct LinkCut(Vec<Node>);

impl LinkCut {
    pub fn new(nodes: usize) -> Result<Self> {
        memory::filled(nodes, ALONE).map(Self)
    }

    /// Makes a node a tree of its own. Nothing may still refer to it.
    #[inline]
    pub fn reset(&mut self, node: u32) {
        *self.at(node) = ALONE;
    }

    /// Hangs a node that has not been touched since its reset from another.
    #[inline]
    pub fn hang(&mut self, fresh: u32, parent: u32) {
        self.at(fresh).parent = parent;
    }

    /// Hangs the tree of `node`, by that node, from a node of another tree.
    pub fn link(&mut self, node: u32, parent: u32) {
        self.make_root(node);
        self.at(node).parent = parent;
    }

    /// Removes an edge.
    pub fn cut(&mut self, a: u32, b: u32) {
        for (child, parent) in [(a, b), (b, a)] {
            // Once the parent's path ends at it, the child heads a path that hangs from it.
            self.expose(parent);
            self.splay(child);
            if self.at(child).parent == parent {
                self.at(child).parent = NONE;
                return;
            }
        }
    }

    /// The root of a node's tree, which names the tree until the next link or cut.
    pub fn root(&mut self, mut node: u32) -> u32 {
        self.expose(node);
        while self.at(node).children[0] != NONE {
            node = self.at(node).children[0];
            self.push_down(node);
        }
        self.splay(node);
        node
    }

    #[inline]
    fn at(&mut self, node: u32) -> &mut Node {
        &mut self.0[node as usize]
    }

    fn make_root(&mut self, node: u32) {
        self.expose(node);
        self.at(node).reversed ^= true;
    }

    /// Makes the way from the root to a node one path, with the node at the top of its splay tree.
    fn expose(&mut self, node: u32) {
        let (mut below, mut top) = (NONE, node);
        while top != NONE {
            self.splay(top);
            self.at(top).children[1] = below;
            (below, top) = (top, self.at(top).parent);
        }
        self.splay(node);
    }

    #[inline]
    fn push_down(&mut self, node: u32) {
        if std::mem::take(&mut self.at(node).reversed) {
            self.at(node).children.reverse();
            for child in self.at(node).children.into_iter().filter(|&child| child != NONE) {
                self.at(child).reversed ^= true;
            }
        }
    }

    /// A node's parent in its splay tree.
    #[inline]
    fn splay_parent(&self, node: u32) -> Option<u32> {
        let parent = self.0[node as usize].parent;
        self.0.get(parent as usize)?.children.contains(&node).then_some(parent)
    }

    #[inline]
    fn side(&self, node: u32, parent: u32) -> usize {
        usize::from(self.0[parent as usize].children[1] == node)
    }

    #[inline]
    fn rotate(&mut self, node: u32, parent: u32) {
        if let Some(above) = self.splay_parent(parent) {
            let side = self.side(parent, above);
            self.at(above).children[side] = node;
        }
        let side = self.side(node, parent);
        let moved = std::mem::replace(&mut self.at(node).children[1 - side], parent);
        self.at(parent).children[side] = moved;
        if moved != NONE {
            self.at(moved).parent = parent;
        }
        self.at(node).parent = std::mem::replace(&mut self.at(parent).parent, node);
    }

    #[inline]
    fn splay(&mut self, node: u32) {
        while let Some(parent) = self.splay_parent(node) {
            let above = self.splay_parent(parent);
            if let Some(above) = above {
                self.push_down(above);
            }
            self.push_down(parent);
            self.push_down(node);
            match above {
                None => self.rotate(node, parent),
                Some(above) if self.side(node, parent) == self.side(parent, above) => {
                    self.rotate(parent, above);
                    self.rotate(node, parent);
                }
                Some(above) => {
                    self.rotate(node, parent);
                    self.rotate(node, above);
                }
            }
        }
        self.push_down(node);
    }
}
