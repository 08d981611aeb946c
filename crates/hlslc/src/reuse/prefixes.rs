//! The token streams that have been compiled, as a tree of their common beginnings.
//!
//! Where streams part, the state of the parser and the checker is kept, so that the next stream to come that way
//! starts from there. Where a stream ends, so is what it compiled to.

use hlslc_preprocess::{Piece, Token};
use hlslc_sema::{Declarations, Unit};
use hlslc_source::{Diagnostic, Interner, Span};
use hlslc_syntax::Parsing;

use super::stream::{Stream, tokens_from};
use crate::Options;

/// A checkpoint must save at least this many tokens, and this share of those before it, to be worth its copy.
const LEAST_SAVED: usize = 1024;
const LEAST_SAVED_SHARE: usize = 8;
/// Each is compared in turn.
const OUTPUTS_OF_A_STREAM: usize = 16;

#[derive(Default)]
pub(crate) struct Prefixes {
    roots: Vec<(hlslc_sema::Options, usize)>,
    nodes: Vec<Node>,
    /// Of the nodes, with their tokens and outputs.
    tree_bytes: usize,
    checkpoint_bytes: usize,
    /// Counts uses of checkpoints.
    clock: u64,
    /// Room for the tokens that are parsed, which is already in the processor's cache.
    spare_tokens: Vec<Token>,
}

#[derive(Default)]
struct Node {
    /// What follows the parent's.
    tokens: Stream,
    children: Vec<usize>,
    checkpoint: Option<Box<Checkpoint>>,
    outputs: Vec<(Job, Compiled)>,
}

/// It rests only on the tokens up to the end of its node.
struct Checkpoint {
    parsing: Parsing,
    declarations: Declarations,
    bytes: usize,
    used_at: u64,
}

/// All that an output depends on, apart from the tokens.
#[derive(PartialEq)]
pub(crate) struct Job {
    /// Without those that only the preprocessor reads.
    pub options: Options,
    pub path: String,
    pub root_signature: Option<(String, Span)>,
}

#[derive(Clone)]
pub(crate) struct Compiled {
    /// What each phase after the preprocessor reported.
    pub warnings: Vec<Vec<Diagnostic>>,
    pub bytes: Vec<u8>,
}

/// A stream's way through the tree.
pub(crate) struct Route {
    leaf: usize,
    /// The last node on the way that has a checkpoint.
    resume: Option<usize>,
    /// The last node that an earlier stream passed too, and how many tokens lead to its end.
    fork: (usize, usize),
}

impl Prefixes {
    fn add_node(&mut self, node: Node) -> usize {
        self.tree_bytes += size_of::<Node>();
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn root(&mut self, options: &hlslc_sema::Options) -> usize {
        let known = self.roots.iter().find(|root| root.0.differs_only_in_profile(options));
        known.map(|root| root.1).unwrap_or_else(|| {
            let root = self.add_node(Node::default());
            self.roots.push((options.clone(), root));
            root
        })
    }

    /// Adds a stream, which ends with the token that ends every stream, and so is the beginning of no other.
    pub fn route(&mut self, pieces: &[Piece], options: &hlslc_sema::Options) -> Route {
        let (mut node, mut depth, mut resume) = (self.root(options), 0, None);
        let mut rest = Stream::new(pieces);
        while let Some(first) = rest.first() {
            let Some(place) =
                self.nodes[node].children.iter().position(|&it| self.nodes[it].tokens.first() == Some(first))
            else {
                self.tree_bytes += rest.bytes();
                let leaf = self.add_node(Node { tokens: rest, ..Node::default() });
                self.nodes[node].children.push(leaf);
                return Route { leaf, resume, fork: (node, depth) };
            };
            let mut child = self.nodes[node].children[place];
            let length = self.nodes[child].tokens.common_length(&rest);
            // The newer pieces are kept, because the next stream is likelier to have the very same.
            let tokens = rest.take_first(length);
            if length < self.nodes[child].tokens.len() {
                self.nodes[child].tokens.take_first(length);
                child = self.add_node(Node { children: vec![child], ..Node::default() });
                self.nodes[node].children[place] = child;
            }
            self.nodes[child].tokens = tokens;
            (node, depth) = (child, depth + length);
            if self.nodes[node].checkpoint.as_ref().is_some_and(|it| it.declarations.serves(options)) {
                resume = Some(node);
            }
        }
        Route { leaf: node, resume, fork: (node, depth) }
    }

    pub fn output(&self, route: &Route, job: &Job) -> Option<&Compiled> {
        self.nodes[route.leaf].outputs.iter().find(|output| output.0 == *job).map(|output| &output.1)
    }

    pub fn keep_output(&mut self, route: &Route, job: Job, compiled: Compiled) {
        /// A guess at what a message or a job's options take.
        const SMALL_PART: usize = 512;
        let outputs = &mut self.nodes[route.leaf].outputs;
        self.tree_bytes += compiled.bytes.len() + SMALL_PART * (2 + compiled.warnings.iter().flatten().count());
        outputs.truncate(OUTPUTS_OF_A_STREAM - 1);
        outputs.insert(0, (job, compiled));
    }

    /// Parses and checks the stream, from the last checkpoint on its way. May leave another at the fork.
    ///
    /// The unit holds much of that checkpoint, and must be [given back](Self::give_back).
    pub fn check(
        &mut self,
        route: &mut Route,
        pieces: &[Piece],
        names: &mut Interner,
        options: &hlslc_sema::Options,
    ) -> Unit {
        self.clock += 1;
        let count = pieces.iter().map(|piece| piece.len()).sum();
        let mut resumed = route.resume.and_then(|node| self.nodes[node].checkpoint.as_deref_mut());
        let (parsing, extent) = resumed.as_mut().map(|checkpoint| checkpoint.parsing.lend()).unzip();
        let mut parsing = parsing.unwrap_or_else(|| Parsing::new(count, hlslc_sema::dialect(options.version)));
        let (start, (fork, shared)) = (parsing.position(), route.fork);
        let rest = tokens_from(pieces, start, &mut self.spare_tokens);
        let least = start + LEAST_SAVED.max(start / LEAST_SAVED_SHARE);
        let mut at_fork = None;
        if shared >= least {
            parsing = parsing.advance(shared, rest, names);
            at_fork = (parsing.position() >= least && parsing.reach() <= shared).then(|| parsing.clone());
        }
        let rest = &rest[parsing.position() - start..];
        let ast = parsing.finish(rest, names);
        // A syntax error makes the checker more lenient with every template, even one before it.
        if !ast.errors.is_empty() {
            (route.resume, at_fork) = (None, None);
        }
        let mut declarations = match resumed.as_mut().filter(|_| route.resume.is_some()) {
            Some(checkpoint) => checkpoint.declarations.lend(options),
            None => Declarations::new(&ast, names, options),
        };
        let mut made = None;
        if let Some(parsing) = at_fork {
            declarations = declarations.advance(&ast, parsing.declaration_count(), names);
            made = Some(Checkpoint { parsing, declarations: declarations.clone(), bytes: 0, used_at: self.clock });
        }
        let unit = declarations.finish(&ast, names);
        if let Some((checkpoint, extent)) = resumed.zip(extent) {
            checkpoint.parsing.take_back(ast, extent);
            checkpoint.used_at = self.clock;
        }
        if let Some(checkpoint) = made {
            // It may take the place of the one that lent the unit.
            route.resume.take_if(|&mut node| node == fork);
            self.checkpoint_bytes -= self.nodes[fork].checkpoint.replace(Box::new(checkpoint)).map_or(0, |it| it.bytes);
            self.weigh_checkpoint(fork);
        }
        unit
    }

    pub fn give_back(&mut self, route: &Route, unit: Unit) {
        let Some(node) = route.resume else { return };
        if let Some(checkpoint) = &mut self.nodes[node].checkpoint {
            checkpoint.declarations.take_back(unit);
        }
        self.weigh_checkpoint(node);
    }

    /// A checkpoint keeps the room that its largest borrower needed.
    fn weigh_checkpoint(&mut self, node: usize) {
        let Some(checkpoint) = &mut self.nodes[node].checkpoint else { return };
        let bytes = checkpoint.parsing.bytes() + checkpoint.declarations.bytes();
        self.checkpoint_bytes = self.checkpoint_bytes + bytes - std::mem::replace(&mut checkpoint.bytes, bytes);
    }

    /// When each checkpoint was last used.
    #[cfg(test)]
    pub fn checkpoint_uses(&self) -> Vec<u64> {
        self.nodes.iter().filter_map(|node| Some(node.checkpoint.as_ref()?.used_at)).collect()
    }

    /// Drops every output, and every node that leads to no checkpoint.
    fn prune(&mut self) {
        let mut order = Vec::from_iter(self.roots.iter().map(|root| root.1));
        for next in 0.. {
            let Some(&node) = order.get(next) else { break };
            order.extend(&self.nodes[node].children);
        }
        let (mut old, mut renumbered) = (std::mem::take(&mut self.nodes), vec![None; order.len()]);
        self.tree_bytes = 0;
        for &number in order.iter().rev() {
            let Node { tokens, children, checkpoint, .. } = std::mem::take(&mut old[number]);
            let children = Vec::from_iter(children.into_iter().filter_map(|child| renumbered[child]));
            if checkpoint.is_some() || !children.is_empty() {
                self.tree_bytes += tokens.bytes();
                renumbered[number] = Some(self.add_node(Node { tokens, children, checkpoint, outputs: Vec::new() }));
            }
        }
        self.roots.retain_mut(|root| renumbered[root.1].map(|number| root.1 = number).is_some());
    }

    /// Drops the checkpoints that have gone unused for longest, and what no checkpoint needs once the tree is too large.
    pub fn shrink_to(&mut self, bytes: usize) {
        self.spare_tokens.clear();
        self.spare_tokens.shrink_to(bytes / 16 / size_of::<Token>());
        if self.tree_bytes > bytes / 2 {
            self.prune();
        }
        if self.tree_bytes > bytes / 2 {
            *self = Prefixes::default();
        }
        while self.tree_bytes + self.checkpoint_bytes > bytes {
            let kept = self.nodes.iter_mut().map(|node| &mut node.checkpoint).filter(|it| it.is_some());
            let Some(oldest) = kept.min_by_key(|it| it.as_ref().map(|it| it.used_at)).and_then(Option::take) else {
                return;
            };
            self.checkpoint_bytes -= oldest.bytes;
        }
    }
}
