//! The token streams that have been compiled, as a tree of their common beginnings.
//!
//! Where streams part, the state of the parser and the checker is kept, so that the next stream to come that way
//! starts from there. Where a stream ends, so is what it compiled to.

use hlslc_preprocess::Token;
use hlslc_sema::{Declarations, Unit};
use hlslc_source::{Diagnostic, Interner, Span};
use hlslc_syntax::Parsing;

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
}

#[derive(Default)]
struct Node {
    /// What follows the parent's.
    tokens: Vec<Token>,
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

fn common_length(one: &[Token], other: &[Token]) -> usize {
    /// Comparing this many without a branch for each lets the compiler use wide instructions.
    const RUN: usize = 16;
    let is_same = |(one, other): &(&[Token], &[Token])| one.iter().zip(*other).fold(true, |all, (a, b)| all & (a == b));
    let runs = RUN * one.chunks_exact(RUN).zip(other.chunks_exact(RUN)).take_while(is_same).count();
    runs + one[runs..].iter().zip(&other[runs..]).take_while(|(a, b)| a == b).count()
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
    pub fn route(&mut self, tokens: &[Token], options: &hlslc_sema::Options) -> Route {
        let (mut node, mut depth, mut resume) = (self.root(options), 0, None);
        while let Some(first) = tokens.get(depth) {
            let Some(place) = self.nodes[node].children.iter().position(|&it| self.nodes[it].tokens[0] == *first)
            else {
                self.tree_bytes += size_of_val(&tokens[depth..]);
                let leaf = self.add_node(Node { tokens: tokens[depth..].to_vec(), ..Node::default() });
                self.nodes[node].children.push(leaf);
                return Route { leaf, resume, fork: (node, depth) };
            };
            let mut child = self.nodes[node].children[place];
            let length = common_length(&self.nodes[child].tokens, &tokens[depth..]);
            if length < self.nodes[child].tokens.len() {
                let rest = self.nodes[child].tokens.split_off(length);
                let mut tokens = std::mem::replace(&mut self.nodes[child].tokens, rest);
                tokens.shrink_to_fit();
                child = self.add_node(Node { tokens, children: vec![child], ..Node::default() });
                self.nodes[node].children[place] = child;
            }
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
    pub fn check(
        &mut self,
        route: &Route,
        tokens: &[Token],
        names: &mut Interner,
        options: &hlslc_sema::Options,
    ) -> Unit {
        self.clock += 1;
        let (mut parsing, declarations) = match route.resume.and_then(|node| self.nodes[node].checkpoint.as_mut()) {
            Some(checkpoint) => {
                checkpoint.used_at = self.clock;
                (checkpoint.parsing.copy_for(tokens.len()), Some(&checkpoint.declarations))
            }
            None => (Parsing::new(tokens.len(), hlslc_sema::dialect(options.version)), None),
        };
        let (start, (fork, shared)) = (parsing.position(), route.fork);
        let least = start + LEAST_SAVED.max(start / LEAST_SAVED_SHARE);
        let mut at_fork = None;
        if shared >= least {
            parsing = parsing.advance(&tokens[..shared], tokens, names);
            at_fork = (parsing.position() >= least && parsing.reach() <= shared).then(|| parsing.clone());
        }
        let ast = parsing.finish(tokens, names);
        // A syntax error makes the checker more lenient with every template, even one before it.
        if !ast.errors.is_empty() {
            return hlslc_sema::check(&ast, names, options);
        }
        let mut declarations = match declarations {
            Some(kept) => kept.copy_for(&ast, options),
            None => Declarations::new(&ast, names, options),
        };
        if let Some(parsing) = at_fork {
            declarations = declarations.advance(&ast, parsing.declaration_count(), names);
            let bytes = parsing.bytes() + declarations.bytes();
            let checkpoint = Checkpoint { parsing, declarations: declarations.clone(), bytes, used_at: self.clock };
            let replaced = self.nodes[fork].checkpoint.replace(Box::new(checkpoint));
            self.checkpoint_bytes = self.checkpoint_bytes + bytes - replaced.map_or(0, |it| it.bytes);
        }
        declarations.finish(&ast, names)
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
                self.tree_bytes += size_of_val(&*tokens);
                renumbered[number] = Some(self.add_node(Node { tokens, children, checkpoint, outputs: Vec::new() }));
            }
        }
        self.roots.retain_mut(|root| renumbered[root.1].map(|number| root.1 = number).is_some());
    }

    /// Drops the checkpoints that have gone unused for longest, and what no checkpoint needs once the tree is too large.
    pub fn shrink_to(&mut self, bytes: usize) {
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
