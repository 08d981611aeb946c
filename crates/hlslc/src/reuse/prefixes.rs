//! The token streams that have been compiled, as a tree of their common beginnings.
//!
//! It tells how far a new stream goes with each earlier one.

use hlslc_preprocess::Piece;

use super::stream::Stream;

const ROOT: usize = 0;

pub(crate) struct Prefixes {
    nodes: Vec<Node>,
    /// Of the nodes, with their tokens.
    bytes: usize,
    /// Counts the streams that have been added.
    clock: u64,
}

#[derive(Default)]
struct Node {
    /// What follows the parent's, and how many tokens there are up to their end.
    tokens: Stream,
    depth: usize,
    parent: usize,
    children: Vec<usize>,
    /// When a stream last came this way.
    passed_at: u64,
}

impl Default for Prefixes {
    fn default() -> Prefixes {
        Prefixes { nodes: vec![Node::default()], bytes: 0, clock: 0 }
    }
}

impl Prefixes {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn add_node(&mut self, node: Node) -> usize {
        self.bytes += size_of::<Node>();
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Adds a stream, and gives its leaf. It ends with the token that ends every stream, and so is the beginning of no other.
    pub fn add(&mut self, pieces: &[Piece]) -> usize {
        self.clock += 1;
        let (mut node, mut rest) = (ROOT, Stream::new(pieces));
        loop {
            self.nodes[node].passed_at = self.clock;
            let Some(first) = rest.first() else { return node };
            let Node { depth, ref children, .. } = self.nodes[node];
            let place = children.iter().position(|&child| self.nodes[child].tokens.first() == Some(first));
            let (child, length) = match place {
                Some(place) => {
                    let length = self.nodes[children[place]].tokens.common_length(&rest);
                    (self.child_ending_at(node, place, depth + length), length)
                }
                None => {
                    self.bytes += rest.bytes();
                    let leaf = self.add_node(Node { depth: depth + rest.len(), parent: node, ..Node::default() });
                    self.nodes[node].children.push(leaf);
                    (leaf, rest.len())
                }
            };
            // The newer pieces are kept, because the next stream is likelier to have the very same.
            self.nodes[child].tokens = rest.take_first(length);
            node = child;
        }
    }

    /// One of a node's children, or a new node before it if its tokens go beyond `depth`. That one has no tokens yet.
    fn child_ending_at(&mut self, parent: usize, place: usize, depth: usize) -> usize {
        let (child, start) = (self.nodes[parent].children[place], self.nodes[parent].depth);
        if depth == self.nodes[child].depth {
            return child;
        }
        let fork = self.add_node(Node { depth, parent, children: vec![child], ..Node::default() });
        self.nodes[child].tokens.take_first(depth - start);
        (self.nodes[child].parent, self.nodes[parent].children[place]) = (fork, fork);
        fork
    }

    /// How many tokens the stream at a leaf has in common with the one that was added last.
    pub fn common_length(&self, mut leaf: usize) -> usize {
        while self.nodes[leaf].passed_at != self.clock {
            leaf = self.nodes[leaf].parent;
        }
        self.nodes[leaf].depth
    }

    /// Drops every stream but those at `leaves`, which get their new numbers.
    pub fn keep_only<'a>(&mut self, leaves: impl Iterator<Item = &'a mut usize>) {
        let old = std::mem::take(self);
        for leaf in leaves {
            let upwards = std::iter::successors(Some(*leaf), |&node| (node != ROOT).then(|| old.nodes[node].parent));
            let path = Vec::from_iter(upwards);
            *leaf =
                self.add(&Vec::from_iter(path.iter().rev().flat_map(|&node| old.nodes[node].tokens.pieces().cloned())));
        }
    }
}
