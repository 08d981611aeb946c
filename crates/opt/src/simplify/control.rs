//! The walk's control flow: pruning, unrolling, dissolving blocks, and `Phi`s that have only one value.

use std::hash::{Hash, Hasher};

use hlslc_interface::BranchHint;
use hlslc_ir::{Inst, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::Simplifier;
use crate::pipeline::TooLarge;
use crate::shape::end_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Also an `If` or a `Switch` whose way is known.
    Block,
    /// The region that is still to be walked starts at `other`.
    If {
        other: Option<usize>,
    },
    Switch,
    Loop,
    /// A loop that is copied into a block, once for each iteration.
    Unrolled {
        repeats_left: u32,
    },
}

/// A construct of the source that the walk is inside.
pub struct Frame {
    pub kind: Kind,
    /// In the source: the construct, the marker of the current region, and the `End`.
    pub start: usize,
    region: usize,
    pub end: usize,
    /// In the copy.
    pub construct: Value,
    pub exits: SmallVec<[Value; 2]>,
    /// For an `If`, how many of the exits are in its first region.
    first_exits: usize,
    /// For an `If`, what has been moved out of its first region.
    pub hoisted: Vec<Value>,
    /// The lengths of the walk's stacks when it opened.
    scope: usize,
    pub facts: usize,
}

impl Simplifier<'_> {
    pub(super) fn control(&mut self, at: usize, inst: &Inst, args: &mut [Value]) -> Result<(), TooLarge> {
        if !matches!(inst.op, Op::Variable | Op::Parameter(_)) {
            self.memory.branch = self.out.insts.len() as u32;
            self.starts_region = false;
        }
        match inst.op {
            Op::Block => self.open(at, Kind::Block, Op::Block, &[]),
            Op::If(hint) => self.open_if(at, hint, args[0]),
            Op::Switch(_) => self.open_switch(at, inst.op, args[0]),
            Op::Loop(hint) => self.open_loop(at, hint, inst.span)?,
            Op::Else | Op::Case { .. } | Op::End => self.end_region(at),
            Op::Exit => self.exit(args),
            Op::Repeat => self.repeat(args)?,
            Op::Fallthrough => self.fall_through(args),
            Op::Variable => {
                self.map[at] = self.push(inst.op, inst.ty, args);
                self.memory.declare(self.map[at], self.source, Value::at(at));
            }
            _ => self.map[at] = self.push(inst.op, inst.ty, args),
        }
        Ok(())
    }

    pub(super) fn open(&mut self, start: usize, kind: Kind, op: Op, args: &[Value]) {
        let construct = self.push(op, Type::VOID, args);
        self.map[start] = Value::at(self.frames.len());
        let (end, scope, facts) = (end_of(self.source, &self.brackets, start), self.scope.len(), self.facts.len());
        self.frames.push(Frame {
            kind,
            start,
            region: start,
            end,
            construct,
            exits: SmallVec::new(),
            first_exits: 0,
            hoisted: Vec::new(),
            scope,
            facts,
        });
    }

    pub(super) fn frame(&mut self) -> &mut Frame {
        let innermost = self.frames.len() - 1;
        &mut self.frames[innermost]
    }

    /// Goes on just after a marker of the innermost construct, and after its `Phi`s.
    pub(super) fn go_to_region(&mut self, marker: usize) {
        self.frame().region = marker;
        self.at = marker + 1 + self.source.phis_after(Value::at(marker)).len();
    }

    /// A branch on an unset value stays until it has been reported.
    fn is_settled(&self, choice: Value) -> bool {
        choice.is_constant() && !self.pool.is_unset(choice)
    }

    fn open_if(&mut self, at: usize, hint: BranchHint, mut condition: Value) {
        let (mut first, mut second) = (at, self.brackets[at] as usize);
        if let Some((Op::Not, &[opposite])) = self.definition(condition) {
            (condition, first, second) = (opposite, second, first);
        }
        condition = self.with_facts(condition);
        if self.is_settled(condition) {
            self.open(at, Kind::Block, Op::Block, &[]);
            self.go_to_region(if condition == Value::TRUE { first } else { second });
        } else {
            self.open(at, Kind::If { other: Some(second) }, Op::If(hint), &[condition]);
            self.go_to_region(first);
            self.assume(condition, true);
            self.starts_region = true;
        }
    }

    fn open_switch(&mut self, at: usize, op: Op, selector: Value) {
        let selector = self.with_facts(selector);
        let (mut case, mut chosen, mut cases) = (at + 1, None, 0);
        while let Op::Case { default } = self.source.insts[case].op {
            if self.source.args(Value::at(case)).contains(&selector) || default && chosen.is_none() {
                chosen = Some(case);
            }
            (case, cases) = (self.brackets[case] as usize, cases + 1);
        }
        match chosen.filter(|_| self.is_settled(selector) || cases == 1) {
            Some(case) => {
                self.open(at, Kind::Block, Op::Block, &[]);
                self.use_entry_values(case);
                self.go_to_region(case);
            }
            None => self.open(at, Kind::Switch, op, &[selector]),
        }
    }

    pub(super) fn entry_value(&self, phi: Value) -> Value {
        self.source.args(phi)[0].mapped(&self.map)
    }

    pub(super) fn use_entry_values(&mut self, marker: usize) {
        for phi in self.source.phis_after(Value::at(marker)) {
            self.map[phi.index()] = self.entry_value(phi);
        }
    }

    fn fall_through(&mut self, args: &mut [Value]) {
        if self.frame().kind == Kind::Switch {
            args[0] = self.frame().construct;
            self.push(Op::Fallthrough, Type::VOID, args);
        } else {
            for (phi, &given) in (self.at + 1..).zip(&args[1..]) {
                self.map[phi] = given;
            }
            self.go_to_region(self.at);
        }
    }

    fn exit(&mut self, args: &mut [Value]) {
        let frame = args[0].index();
        args[0] = self.frames[frame].construct;
        let exit = self.push(Op::Exit, Type::VOID, args);
        self.frames[frame].exits.push(exit);
    }

    /// Forgets the values and the facts of the region that has just ended.
    fn leave_scope(&mut self, scope: usize, facts: usize) {
        for value in self.scope.drain(scope..) {
            self.notes[value.index()].visible = false;
        }
        self.forget_facts(facts);
    }

    fn end_region(&mut self, at: usize) {
        let &mut Frame { kind, construct, scope, facts, .. } = self.frame();
        match kind {
            Kind::If { other: Some(region) } => {
                self.leave_scope(scope, facts);
                self.push(Op::Else, Type::VOID, &[]);
                let frame = self.frame();
                (frame.kind, frame.first_exits) = (Kind::If { other: None }, frame.exits.len());
                self.go_to_region(region);
                self.assume(self.out.args(construct)[0], false);
                self.starts_region = true;
            }
            Kind::Switch if !matches!(self.source.insts[at].op, Op::End) => {
                self.leave_scope(scope, facts);
                self.start_case(at);
            }
            _ => self.close(),
        }
    }

    fn start_case(&mut self, at: usize) {
        let previous = Value::at(self.out.insts.len() - 1);
        self.push(self.source.insts[at].op, Type::VOID, self.source.args(Value::at(at)));
        self.use_entry_values(at);
        if matches!(self.out.inst(previous).op, Op::Fallthrough) {
            for (slot, phi) in (1..).zip(self.source.phis_after(Value::at(at))) {
                let first = self.map[phi.index()];
                let copy = self.push(Op::Phi, self.source.inst(phi).ty, &[first]);
                if self.out.args(previous)[slot] != first {
                    self.map[phi.index()] = copy;
                }
            }
        } else if let Some((Op::Case { default: false }, &[label])) = self.source.definition(Value::at(at)) {
            let switch = self.frame().construct;
            self.assume_equal(self.out.args(switch)[0], label);
        }
        self.go_to_region(at);
    }

    fn close(&mut self) {
        let Some(mut frame) = self.frames.pop() else { return };
        self.span = self.source.insts[frame.start].span;
        let phis = self.source.phis_after(Value::at(frame.end));
        self.at = frame.end + 1 + phis.len();
        let is_block = matches!(frame.kind, Kind::Block | Kind::Unrolled { .. });
        if is_block && self.settings.full {
            self.flatten_early_exits(&mut frame);
        }
        let last = Value::at(self.out.insts.len() - 1);
        if is_block && frame.exits.iter().all(|&exit| exit == last) {
            self.blank(frame.construct);
            if frame.exits.is_empty() {
                return self.skip_region();
            }
            for (slot, phi) in (1..).zip(phis) {
                self.map[phi.index()] = self.out.args(last)[slot];
            }
            return self.blank(last);
        }
        self.leave_scope(frame.scope, frame.facts);
        self.scope.append(&mut frame.hoisted);
        if frame.kind == Kind::Loop {
            self.memory.leave_loop();
        }
        if let Some(results) = self.flatten_if(&frame) {
            return phis.zip(results).for_each(|(phi, result)| self.map[phi.index()] = result);
        }
        if self.flatten_far_exits(&frame).is_some() {
            return self.skip_region();
        }
        self.again |= frame.kind == Kind::Loop && !matches!(self.out.inst(last).op, Op::Repeat);
        self.push(Op::End, Type::VOID, &[]);
        if frame.exits.is_empty() {
            self.push(Op::Unreachable, Type::VOID, &[]);
            return self.skip_region();
        }
        let mut alike = std::mem::take(&mut self.alike);
        for (slot, phi) in (1..).zip(phis) {
            let copy = self.push(Op::Phi, self.source.inst(phi).ty, &[]);
            self.note_ceiling(copy, &frame.exits, slot);
            self.map[phi.index()] =
                self.only_value(&frame, slot).unwrap_or_else(|| self.first_alike(&frame, slot, copy, &mut alike));
        }
        alike.clear();
        self.alike = alike;
        self.learn_from_exits(&frame);
    }

    /// Passes over the rest of the current region, which cannot be reached.
    fn skip_region(&mut self) {
        self.at = self.frames.last().map_or(self.source.insts.len(), |frame| self.brackets[frame.region] as usize);
    }

    /// What a `Phi` after a construct is, if it needn't be one.
    fn only_value(&self, frame: &Frame, slot: usize) -> Option<Value> {
        let given = || frame.exits.iter().map(|&exit| self.out.args(exit)[slot]);
        let mut defined = given().filter(|&value| !self.pool.is_undefined(value));
        let Some(first) = defined.next() else { return given().next() };
        if defined.all(|value| value == first) {
            return self.is_visible(first).then_some(first);
        }
        let is_condition = given().eq([Value::TRUE, Value::FALSE]) && self.has_plain_arms(frame);
        is_condition.then(|| self.out.args(frame.construct)[0])
    }

    /// An earlier `Phi` of the construct that is given the same values as `phi`, or else `phi`. `slots` has the earlier
    /// ones by the hash of their values.
    fn first_alike(&self, frame: &Frame, slot: usize, phi: Value, slots: &mut FxHashMap<u64, usize>) -> Value {
        let given = |slot: usize| frame.exits.iter().map(move |&exit| self.out.args(exit)[slot]);
        let mut hasher = FxHasher::default();
        given(slot).for_each(|value| value.hash(&mut hasher));
        let earlier = *slots.entry(hasher.finish()).or_insert(slot);
        if given(earlier).eq(given(slot)) { Value::at(phi.index() - (slot - earlier)) } else { phi }
    }

    /// Whether the frame is an `If` with one exit in each region.
    pub(super) fn has_plain_arms(&self, frame: &Frame) -> bool {
        matches!(frame.kind, Kind::If { .. }) && frame.exits.len() == 2 && frame.first_exits == 1
    }

    /// After an `If` that only one of its regions can leave, its condition is known.
    fn learn_from_exits(&mut self, frame: &Frame) {
        if matches!(frame.kind, Kind::If { .. }) {
            let from_first = frame.first_exits;
            if from_first == 0 || from_first == frame.exits.len() {
                self.assume(self.out.args(frame.construct)[0], from_first != 0);
            }
        }
    }
}
