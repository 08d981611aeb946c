//! Structured control flow. After `raise::exits`, every exit is one branch.

use hlslc_interface::{BranchHint, LoopHint};
use hlslc_ir::{Op, Type, TypeKind, Value};
use spirv::{LoopControl, Op as Code, SelectionControl};

use super::binary::{Id, Words};
use super::body::Body;
use crate::raise::exits::{Role, conditional_exit};

/// The deepest nesting that every driver accepts.
const MAX_DEPTH: usize = 1023;

/// A branch to a block with `Phi`s.
struct Edge {
    from: Id,
    values: Words,
}

#[derive(Default)]
pub struct Construct {
    start: usize,
    /// Where its exits go. None for a plain block, which needs no branch.
    merge: Id,
    edges: Vec<Edge>,
    /// The block that holds its merge instruction.
    header: Id,
    /// The labels of the regions still to come, the next one last. None stands for an empty arm.
    regions: Vec<Id>,
    fallthrough: Option<Edge>,
    /// A loop's continue target, and whether that block has been started.
    continuation: (Id, bool),
    /// Where a loop's `Phi`s wait for the values of the back edge. Empty once they have them.
    back_edge_slots: Vec<usize>,
    has_back_edge: bool,
}

impl Body<'_, '_> {
    /// Writes the instruction if it is control flow, and returns where to go on.
    pub(super) fn control(&mut self, value: Value) -> Option<usize> {
        let (at, op, args) = (value.index(), self.function.inst(value).op, self.function.args(value));
        if op.opens_construct() && self.open.len() == MAX_DEPTH {
            self.out.error(format!("control flow is nested more than {MAX_DEPTH} deep"));
        }
        match op {
            _ if op.opens_construct() && self.block == 0 => return Some(self.ends[at] as usize + 1),
            Op::Else | Op::Case { .. } => self.start_region(value),
            Op::End => self.end(value),
            Op::Phi => {}
            _ if self.block == 0 => return None,
            Op::Block => self.start_block_construct(at),
            Op::If(hint) => return Some(self.start_if(value, hint)),
            Op::Switch(hint) => self.start_switch(value, hint),
            Op::Loop(hint) => self.start_loop(value, hint),
            Op::Exit => {
                let target = self.add_exit(value);
                self.branch(target);
            }
            Op::Repeat => {
                let values = self.edge(&args[1..]).values;
                self.repeat(&values);
            }
            Op::Fallthrough => {
                let edge = self.edge(&args[1..]);
                let switch = self.open.last_mut()?;
                switch.fallthrough = Some(edge);
                let next = switch.regions.last().copied()?;
                self.branch(next);
            }
            Op::Return => {
                if self.facts.has_interlock {
                    self.emit_void(Code::EndInvocationInterlockEXT, &[]);
                }
                let result: Words = args.iter().map(|&arg| self.operand(arg)).collect();
                self.terminate(if args.is_empty() { Code::Return } else { Code::ReturnValue }, &result);
            }
            Op::Unreachable => drop(self.terminate(Code::Unreachable, &[])),
            _ => return None,
        }
        Some(at + 1)
    }

    fn label(&mut self, label: Id) {
        self.code.push(Code::Label, &[label], &[]);
        self.block = label;
        self.loaded.clear();
        self.told = Default::default();
    }

    /// With no target, the block ends and a plain block's `End` takes it up again.
    fn branch(&mut self, target: Id) {
        if target == 0 {
            self.block = 0;
        } else {
            self.terminate(Code::Branch, &[target]);
        }
    }

    fn edge(&mut self, values: &[Value]) -> Edge {
        let is_undefined_query =
            |body: &Self, value| body.pool.is_undefined(value) && body.is_query(body.type_of(value));
        let mut id = |&value: &Value| {
            if self.is_descriptor(self.type_of(value)) || is_undefined_query(self, value) { 0 } else { self.id(value) }
        };
        let values = values.iter().map(&mut id).collect();
        Edge { from: self.block, values }
    }

    pub(super) fn is_query(&self, ty: Type) -> bool {
        ty.as_vector().is_none() && self.pool.types.contains(ty, &|kind| matches!(kind, TypeKind::RayQuery(_)))
    }

    /// Notes that the current block takes this exit, and returns the label to branch to.
    fn add_exit(&mut self, exit: Value) -> Id {
        let args = self.function.args(exit);
        let edge = self.edge(&args[1..]);
        let Some(target) = self.open.iter_mut().rfind(|open| open.start == args[0].index()) else { return 0 };
        target.edges.push(edge);
        target.merge
    }

    fn open_construct(&mut self, start: usize, merge: Id, regions: Vec<Id>) {
        self.open.push(Construct { start, merge, regions, header: self.block, ..Construct::default() });
    }

    fn start_block_construct(&mut self, at: usize) {
        match self.roles[at] {
            Role::Body => {
                let continuation = self.open.last().map_or(0, |enclosing| enclosing.continuation.0);
                self.open_construct(at, continuation, Vec::new());
            }
            Role::Switch => {
                let [merge, inside] = [(); 2].map(|()| self.out.binary.new_id());
                let selector = self.out.u32(0);
                self.open_construct(at, merge, Vec::new());
                self.emit_void(Code::SelectionMerge, &[merge, 0]);
                self.emit_void(Code::Switch, &[selector, inside]);
                self.label(inside);
            }
            _ => self.open_construct(at, 0, Vec::new()),
        }
    }

    fn start_if(&mut self, branch: Value, hint: BranchHint) -> usize {
        let (at, end) = (branch.index(), self.ends[branch.index()] as usize);
        let condition = self.id(self.function.args(branch)[0]);
        if let Some((exit, on_true)) = conditional_exit(self.function, branch)
            && self.roles[self.function.args(exit)[0].index()] == Role::Loop
        {
            return self.conditional_break(condition, exit, on_true, end + 1);
        }
        // An arm that only leaves needs no block, unless both are like that.
        let only_leaves = |first: usize| {
            self.function.definition(Value::at(first)).is_some_and(|(op, args)| op == Op::Exit && args[0] == branch)
        };
        let is_else_empty = self.function.insts[end - 2].op == Op::Else && only_leaves(end - 1);
        let is_then_empty = !is_else_empty && only_leaves(at + 1);
        let merge = self.out.binary.new_id();
        let [on_true, on_false] =
            [is_then_empty, is_else_empty].map(|is_empty| if is_empty { 0 } else { self.out.binary.new_id() });
        self.open_construct(at, merge, vec![on_false]);
        for (_, exit) in [(is_then_empty, at + 1), (is_else_empty, end - 1)].into_iter().filter(|arm| arm.0) {
            self.add_exit(Value::at(exit));
        }
        self.emit_void(Code::SelectionMerge, &[merge, selection_control(hint)]);
        let [true_target, false_target] = [on_true, on_false].map(|label| if label == 0 { merge } else { label });
        self.terminate(Code::BranchConditional, &[condition, true_target, false_target]);
        if on_true != 0 {
            self.label(on_true);
        }
        at + 1
    }

    /// A test that only leaves the loop needs no selection. At the end of a continue construct it is the back edge.
    fn conditional_break(&mut self, condition: Id, exit: Value, on_true: bool, next: usize) -> usize {
        let merge = self.add_exit(exit);
        let is_back_edge =
            self.function.insts[next].op == Op::Repeat && self.open.last().is_some_and(|open| open.continuation.1);
        let onward = if is_back_edge {
            let values = self.edge(&self.function.args(Value::at(next))[1..]).values;
            self.close_back_edge(&values)
        } else {
            self.out.binary.new_id()
        };
        let [on_true, on_false] = if on_true { [merge, onward] } else { [onward, merge] };
        self.terminate(Code::BranchConditional, &[condition, on_true, on_false]);
        if !is_back_edge {
            self.label(onward);
        }
        next
    }

    fn start_switch(&mut self, switch: Value, hint: BranchHint) {
        let (function, at) = (self.function, switch.index());
        let merge = self.out.binary.new_id();
        let mut operands = vec![self.id(function.args(switch)[0]), merge];
        let mut regions = Vec::new();
        let mut position = at + 1;
        while position < self.ends[at] as usize {
            let op = function.insts[position].op;
            if let Op::Case { default } = op {
                let label = self.out.binary.new_id();
                regions.push(label);
                if default {
                    operands[1] = label;
                }
                for &constant in function.args(Value::at(position)).iter().filter(|_| !default) {
                    operands.extend(self.out.literal(constant).into_iter().chain([label]));
                }
            }
            position = if op.opens_construct() { self.ends[position] as usize + 1 } else { position + 1 };
        }
        regions.reverse();
        self.open_construct(at, merge, regions);
        self.emit_void(Code::SelectionMerge, &[merge, selection_control(hint)]);
        self.terminate(Code::Switch, &operands);
    }

    fn start_region(&mut self, marker: Value) {
        let Some(construct) = self.open.last_mut() else { return };
        let (header, fallthrough) = (construct.header, construct.fallthrough.take());
        let Some(label @ 1..) = construct.regions.pop() else { return };
        self.label(label);
        let on_entry: Vec<Value> = self.function.phis_after(marker).map(|phi| self.function.args(phi)[0]).collect();
        let edges: Vec<Edge> = [Edge { from: header, ..self.edge(&on_entry) }].into_iter().chain(fallthrough).collect();
        self.define_phis(marker, &edges);
    }

    fn define_phis(&mut self, marker: Value, edges: &[Edge]) {
        for (index, phi) in self.function.phis_after(marker).enumerate() {
            let ty = self.function.inst(phi).ty;
            let mut given = edges.iter().map(|edge| edge.values[index]).filter(|&id| id != 0);
            let first = given.next().unwrap_or(0);
            self.ids[phi.index()] = if given.all(|id| id == first) {
                first
            } else if self.is_query(ty) {
                self.out.error("a RayQuery cannot be chosen at run time")
            } else {
                let operands: Words = edges.iter().flat_map(|edge| [edge.values[index], edge.from]).collect();
                self.phi(ty, &operands)
            };
        }
    }

    fn phi(&mut self, ty: Type, operands: &[u32]) -> Id {
        let id = self.emit(Code::Phi, ty, operands);
        if self.out.is_relaxed(ty) {
            self.out.binary.decorate(id, spirv::Decoration::RelaxedPrecision, &[]);
        }
        id
    }

    fn start_loop(&mut self, start: Value, hint: LoopHint) {
        let function = self.function;
        let first_values: Vec<Value> = function.phis_after(start).map(|phi| function.args(phi)[0]).collect();
        let entry = self.edge(&first_values);
        let [header, inside, continuation, merge] = [(); 4].map(|()| self.out.binary.new_id());
        self.branch(header);
        self.label(header);
        let mut back_edge_slots = Vec::new();
        for (phi, first) in function.phis_after(start).zip(entry.values) {
            let ty = function.inst(phi).ty;
            if self.is_query(ty) {
                self.out.error("a RayQuery cannot be carried from one iteration to the next");
            }
            let is_written = !self.is_descriptor(ty);
            if is_written {
                self.ids[phi.index()] = self.phi(ty, &[first, entry.from, first, 0]);
            }
            back_edge_slots.push(if is_written { self.code.words.len() - 2 } else { 0 });
        }
        let control = match hint {
            LoopHint::None => LoopControl::NONE,
            LoopHint::Keep => LoopControl::DONT_UNROLL,
            LoopHint::Unroll | LoopHint::UnrollAtMost(_) => LoopControl::UNROLL,
        };
        self.emit_void(Code::LoopMerge, &[merge, continuation, control.bits()]);
        self.branch(inside);
        self.label(inside);
        let continuation = (continuation, false);
        self.open.push(Construct {
            start: start.index(),
            merge,
            header,
            continuation,
            back_edge_slots,
            ..Construct::default()
        });
    }

    /// Makes the current block the innermost loop's back edge, and returns the loop's header. A `Phi` that is given no
    /// value keeps its first.
    fn close_back_edge(&mut self, values: &[Id]) -> Id {
        let Some(construct) = self.open.last_mut() else { return 0 };
        for (index, &slot) in construct.back_edge_slots.iter().enumerate().filter(|(_, slot)| **slot != 0) {
            self.code.words[slot] = values.get(index).copied().unwrap_or(self.code.words[slot]);
            self.code.words[slot + 1] = self.block;
        }
        construct.has_back_edge = true;
        construct.header
    }

    fn repeat(&mut self, values: &[Id]) {
        if let Some(&Construct { continuation: (label, false), .. }) = self.open.last() {
            if self.block != 0 {
                self.branch(label);
            }
            self.label(label);
        }
        let header = self.close_back_edge(values);
        self.branch(header);
    }

    fn end(&mut self, end: Value) {
        // Every loop has a back edge, even one that nothing reaches.
        if self.open.last().is_some_and(|open| open.continuation.0 != 0 && !open.has_back_edge) {
            self.repeat(&[]);
        }
        let Some(Construct { start, merge, edges, .. }) = self.open.pop() else { return };
        let is_body = self.roles[start] == Role::Body;
        match edges.first() {
            Some(edge) if merge == 0 => self.block = edge.from,
            None if merge == 0 || is_body => return,
            _ => self.label(merge),
        }
        if let Some(enclosing) = self.open.last_mut().filter(|_| is_body) {
            enclosing.continuation.1 = true;
        }
        if edges.is_empty() {
            self.terminate(Code::Unreachable, &[]);
        } else {
            self.define_phis(end, &edges);
        }
    }
}

fn selection_control(hint: BranchHint) -> u32 {
    match hint {
        BranchHint::None => SelectionControl::NONE,
        BranchHint::Branch => SelectionControl::DONT_FLATTEN,
        BranchHint::Flatten => SelectionControl::FLATTEN,
    }
    .bits()
}
