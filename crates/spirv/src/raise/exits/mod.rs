//! Leaves only the exits that SPIR-V has: from the innermost loop or switch, and to the innermost loop's continuation.
//!
//! A block becomes a switch with one case. An exit that would cross a construct leaves that construct instead and sets
//! a flag, which is tested after it. No code is copied or moved, so every operation keeps its set of lanes.

use hlslc_interface::BranchHint;
use hlslc_ir::{Builder, Function, Op, Pool, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Translators to other languages copy a continue construct to each `continue`, so only short code becomes one.
const MAX_CONTINUATION: usize = 64;

/// What a construct is in SPIR-V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// An `If` or a `Block` that is left only at the end of its own regions.
    #[default]
    Plain,
    /// A switch, or a block written as one.
    Switch,
    Loop,
    /// A block whose end starts its loop's continue construct.
    Body,
}

/// For each construct, the position of its `End`.
pub fn construct_ends(function: &Function) -> Vec<u32> {
    let mut ends = vec![0; function.insts.len()];
    let mut open = Vec::new();
    for (at, inst) in function.insts.iter().enumerate() {
        if inst.op.opens_construct() {
            open.push(at);
        } else if let Some(construct) = open.pop_if(|_| matches!(inst.op, Op::End)) {
            ends[construct] = at as u32;
        }
    }
    ends
}

/// For `if (c) exit` or its opposite, with nothing else in either arm: the exit, and whether it is taken on true.
pub fn conditional_exit(function: &Function, branch: Value) -> Option<(Value, bool)> {
    let at = branch.index();
    let ops = function.insts.get(at..at + 6)?;
    let [Op::If(_), Op::Exit, Op::Else, Op::Exit, Op::End] = [0, 1, 2, 3, 4].map(|index| ops[index].op) else {
        return None;
    };
    let (on_true, on_false) = (Value::at(at + 1), Value::at(at + 3));
    match [on_true, on_false].map(|exit| function.args(exit) == [branch]) {
        [false, true] => Some((on_true, true)),
        [true, false] => Some((on_false, false)),
        _ => None,
    }
}

/// The loop's last block, if what follows it can be a continue construct: one that is left only by its last branch.
fn body_block(function: &Function, ends: &[u32], header: usize) -> Option<usize> {
    let repeat = ends[header] as usize - 1;
    let (mut at, mut block) = (header + 1, None);
    while at < repeat {
        let op = function.insts[at].op;
        if op == Op::Block {
            block = Some(at);
        }
        at = if op.opens_construct() { ends[at] as usize + 1 } else { at + 1 };
    }
    let start = ends[block?] as usize;
    let last_test = repeat.checked_sub(5).filter(|&test| {
        conditional_exit(function, Value::at(test)).is_some_and(|(exit, _)| function.args(exit)[0].index() == header)
    });
    let mut open = Vec::new();
    let stays = |at: usize| match function.insts[at].op {
        Op::If(_) => {
            open.push(at);
            true
        }
        Op::End => open.pop().is_some(),
        Op::Exit => open.last() == Some(&function.args(Value::at(at))[0].index()),
        Op::Return | Op::Unreachable | Op::Discard | Op::DispatchMesh | Op::Loop(_) | Op::Switch(_) | Op::Block => {
            false
        }
        _ => true,
    };
    let fits = function.insts[repeat].op == Op::Repeat
        && repeat - start <= MAX_CONTINUATION
        && (start + 1..last_test.unwrap_or(repeat)).all(stays);
    block.filter(|_| fits)
}

#[derive(Clone, Copy)]
struct Open {
    construct: usize,
    /// The innermost loop, and the innermost loop or switch, at or around this construct.
    innermost_loop: Option<usize>,
    innermost_breakable: Option<usize>,
}

struct Analysis<'a> {
    function: &'a Function,
    ends: Vec<u32>,
    roles: Vec<Role>,
    /// Whether leaving the construct leads straight to a return without a value.
    returns: Vec<bool>,
    open: Vec<Open>,
    /// For a construct, the farther ones that are left through it.
    escapes: FxHashMap<usize, Vec<usize>>,
    needs_rewrite: bool,
}

impl<'a> Analysis<'a> {
    fn new(function: &'a Function) -> Analysis<'a> {
        let count = function.insts.len();
        let mut analysis = Analysis {
            function,
            ends: construct_ends(function),
            roles: vec![Role::Plain; count],
            returns: vec![false; count],
            open: Vec::new(),
            escapes: FxHashMap::default(),
            needs_rewrite: false,
        };
        analysis.find_roles();
        analysis.find_escapes();
        analysis
    }

    fn find_roles(&mut self) {
        let function = self.function;
        let mut open = Vec::new();
        for value in function.values() {
            let (at, op) = (value.index(), function.inst(value).op);
            if op.opens_construct() {
                open.push(at);
                let next = Value::at(self.ends[at] as usize + 1);
                self.returns[at] = match function.definition(next) {
                    Some((Op::Return, [])) => true,
                    Some((Op::Exit, [target])) => self.returns[target.index()],
                    _ => false,
                };
            }
            match op {
                Op::End => drop(open.pop()),
                Op::Switch(_) => self.roles[at] = Role::Switch,
                Op::Loop(_) => {
                    self.roles[at] = Role::Loop;
                    if let Some(block) = body_block(function, &self.ends, at) {
                        self.roles[block] = Role::Body;
                    }
                }
                Op::Exit => {
                    let target = function.args(value)[0].index();
                    if open.last() != Some(&target) && self.roles[target] == Role::Plain && !self.returns[target] {
                        self.roles[target] = Role::Switch;
                        self.needs_rewrite |= function.insts[target].op != Op::Block;
                    }
                }
                _ => {}
            }
        }
    }

    fn enter(&mut self, construct: usize) {
        let outer = self.open.last();
        let innermost = |applies: bool, outer: Option<usize>| if applies { Some(construct) } else { outer };
        let role = self.roles[construct];
        self.open.push(Open {
            construct,
            innermost_loop: innermost(role == Role::Loop, outer.and_then(|outer| outer.innermost_loop)),
            innermost_breakable: innermost(
                matches!(role, Role::Loop | Role::Switch),
                outer.and_then(|outer| outer.innermost_breakable),
            ),
        });
    }

    /// The construct that an exit to `target` can leave now: `target`, or one inside it. `None` means to return.
    fn next_hop(&self, target: usize) -> Option<usize> {
        let here = self.open.last()?;
        let inner_switch = here.innermost_breakable.filter(|_| self.roles[target] == Role::Switch);
        let obstacle =
            here.innermost_loop.filter(|&inner| inner > target).or(inner_switch.filter(|&inner| inner > target));
        let is_far = obstacle.is_some() || self.roles[target] == Role::Plain && here.construct != target;
        if is_far && self.returns[target] { None } else { Some(obstacle.unwrap_or(target)) }
    }

    fn note_exit(&mut self, target: usize) {
        let hop = self.next_hop(target);
        self.needs_rewrite |= hop != Some(target);
        if let Some(hop) = hop.filter(|&hop| hop != target) {
            let escapes = self.escapes.entry(hop).or_default();
            if !escapes.contains(&target) {
                escapes.push(target);
            }
        }
    }

    fn find_escapes(&mut self) {
        for value in self.function.values() {
            match self.function.inst(value).op {
                op if op.opens_construct() => self.enter(value.index()),
                Op::Exit => self.note_exit(self.function.args(value)[0].index()),
                Op::End => {
                    let left = self.open.pop().and_then(|left| self.escapes.get(&left.construct).cloned());
                    left.into_iter().flatten().for_each(|target| self.note_exit(target));
                }
                _ => {}
            }
        }
    }

    fn results(&self, construct: usize) -> impl Iterator<Item = Type> {
        self.function.phis_after(Value::at(self.ends[construct] as usize)).map(|phi| self.function.inst(phi).ty)
    }

    fn escapes_of(&self, construct: usize) -> &[usize] {
        self.escapes.get(&construct).map_or(&[], Vec::as_slice)
    }
}

struct Rewriter<'a> {
    analysis: Analysis<'a>,
    builder: Builder<'a>,
    copies: Vec<Value>,
    roles: Vec<(Value, Role)>,
}

impl Rewriter<'_> {
    /// Whether it is an `If` that is left from deep inside, and so needs a block around it.
    fn is_wrapped(&self, construct: usize) -> bool {
        matches!(self.analysis.function.insts[construct].op, Op::If(_))
            && self.analysis.roles[construct] == Role::Switch
    }

    fn run(&mut self) {
        let function = self.analysis.function;
        let mut args = Vec::new();
        while let Some(inst) = function.insts.get(self.copies.len()) {
            let at = self.copies.len();
            let copy_of = |&arg: &Value| if arg.is_constant() { arg } else { self.copies[arg.index()] };
            args.clear();
            args.extend(function.args(Value::at(at)).iter().map(copy_of));
            (self.builder.span, self.builder.precise) = (inst.span, inst.precise);
            let copy = match inst.op {
                Op::End => {
                    self.end();
                    continue;
                }
                Op::Exit => {
                    self.exit(function.args(Value::at(at))[0].index(), &args[1..]);
                    Value::NONE
                }
                op if op.opens_construct() => {
                    self.analysis.enter(at);
                    let wrapper = self.is_wrapped(at).then(|| self.builder.emit_void(Op::Block, &[]));
                    let construct = self.builder.emit_void(op, &args);
                    self.roles.push((wrapper.unwrap_or(construct), self.analysis.roles[at]));
                    wrapper.unwrap_or(construct)
                }
                op => self.builder.emit(op, inst.ty, &args),
            };
            self.copies.push(copy);
        }
    }

    fn exit(&mut self, target: usize, values: &[Value]) {
        let Some(hop) = self.analysis.next_hop(target) else {
            self.builder.emit_void(Op::Return, &[]);
            return;
        };
        let mut given: SmallVec<[Value; 8]> = SmallVec::new();
        for &construct in std::iter::once(&hop).chain(self.analysis.escapes_of(hop)) {
            if construct != hop {
                given.push(Value::from_bool(construct == target));
            }
            if construct == target {
                given.extend_from_slice(values);
            } else {
                given.extend(self.analysis.results(construct).map(|ty| self.builder.pool.undefined(ty)));
            }
        }
        self.builder.exit(self.copies[hop], &given);
    }

    /// Copies an `End` with its `Phi`s, and passes on the exits that went through its construct.
    fn end(&mut self) {
        self.copies.push(self.builder.emit_void(Op::End, &[]));
        let Some(Open { construct, .. }) = self.analysis.open.pop() else { return };
        if self.is_wrapped(construct) {
            self.builder.emit_void(Op::Unreachable, &[]);
            self.builder.emit_void(Op::End, &[]);
        }
        let mut phi = |ty| self.builder.emit(Op::Phi, ty, &[]);
        self.copies.extend(self.analysis.results(construct).map(&mut phi));
        let escapes = self.analysis.escapes_of(construct).iter();
        let pending: Vec<(usize, Value, Vec<Value>)> = escapes
            .map(|&target| (target, phi(Type::BOOL), self.analysis.results(target).map(&mut phi).collect()))
            .collect();
        for (target, flag, values) in pending {
            let test = self.builder.emit_void(Op::If(BranchHint::None), &[flag]);
            self.exit(target, &values);
            self.builder.emit_void(Op::Else, &[]);
            self.builder.exit(test, &[]);
            self.builder.emit_void(Op::End, &[]);
        }
    }
}

/// Returns the role of each construct, by its position in the new function.
pub fn run(function: &mut Function, pool: &mut Pool) -> Vec<Role> {
    let analysis = Analysis::new(function);
    if !analysis.needs_rewrite {
        return analysis.roles;
    }
    let builder = Builder::new(pool, function.without_body());
    let mut rewriter =
        Rewriter { analysis, builder, copies: Vec::with_capacity(function.insts.len()), roles: Vec::new() };
    rewriter.run();
    let mut roles = vec![Role::Plain; rewriter.builder.function.insts.len()];
    rewriter.roles.iter().for_each(|&(construct, role)| roles[construct.index()] = role);
    *function = rewriter.builder.function;
    roles
}

#[cfg(test)]
mod tests;
