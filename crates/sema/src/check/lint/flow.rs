//! The paths through a function, with what happens along them to a few chosen variables.

use super::walk::Access;
use super::*;
use crate::fold;
use crate::tree::{BinaryOperator, Block, Case, StatementKind};

pub(super) type NodeId = usize;

#[derive(Clone, Copy)]
pub(super) enum Event {
    /// Paths meet, or part for a reason that nothing needs to know.
    Nothing,
    /// `place` is the variable or a part of it, and an operand of `user`.
    Access {
        variable: LocalId,
        place: ExpressionId,
        access: Access,
        user: ExpressionId,
    },
    Initialize(LocalId),
    /// The successor is taken when the condition has this value.
    Branch(ExpressionId, bool),
    Case(Span),
    /// The end of the function is one too.
    Return(Span),
}

pub(super) struct Node {
    pub event: Event,
    pub before: SmallVec<[NodeId; 2]>,
    pub after: SmallVec<[NodeId; 2]>,
}

/// Every node can be reached from the first.
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// Absent if the function never returns.
    pub exit: Option<NodeId>,
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Graph {
    pub const ENTRY: NodeId = 0;

    /// The nodes that paths from `start` lead to, up to and including the first that `stops` each.
    pub fn reach(&self, start: NodeId, direction: Direction, stops: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let (mut is_seen, mut found, mut waiting) = (vec![false; self.nodes.len()], Vec::new(), vec![start]);
        while let Some(node) = waiting.pop() {
            let Node { before, after, .. } = &self.nodes[node];
            for &next in if matches!(direction, Direction::Forward) { after } else { before } {
                if !std::mem::replace(&mut is_seen[next], true) {
                    found.push(next);
                    waiting.extend((!stops(next)).then_some(next));
                }
            }
        }
        found.sort_unstable();
        found
    }
}

/// The nodes that whatever comes next follows. None in dead code.
type Ends = SmallVec<[NodeId; 2]>;

struct Builder<'c, 'a> {
    checker: &'c Checker<'a>,
    is_followed: &'c dyn Fn(LocalId) -> bool,
    nodes: Vec<Node>,
    ends: Ends,
    breaks: Ends,
    continues: Ends,
    returns: Ends,
}

impl Checker<'_> {
    pub(super) fn flow_graph(&self, function: FunctionId, end: Span, is_followed: &dyn Fn(LocalId) -> bool) -> Graph {
        let entry = Node { event: Event::Nothing, before: Ends::new(), after: Ends::new() };
        let (ends, (breaks, continues, returns)) = (smallvec::smallvec![Graph::ENTRY], Default::default());
        let mut builder = Builder { checker: self, is_followed, nodes: vec![entry], ends, breaks, continues, returns };
        builder.block(self.program[function].body.unwrap_or(Run::EMPTY));
        builder.ends.append(&mut builder.returns);
        let exit = builder.add(Event::Return(end));
        Graph { nodes: builder.nodes, exit }
    }
}

impl Builder<'_, '_> {
    fn add(&mut self, event: Event) -> Option<NodeId> {
        let id = (!self.ends.is_empty()).then_some(self.nodes.len())?;
        self.nodes.push(Node { event, before: Ends::new(), after: Ends::new() });
        self.go_to(id);
        self.ends.push(id);
        Some(id)
    }

    fn go_to(&mut self, target: NodeId) {
        for end in std::mem::take(&mut self.ends) {
            self.nodes[end].after.push(target);
            self.nodes[target].before.push(end);
        }
    }

    fn block(&mut self, block: Block) {
        let checker = self.checker;
        for statement in &checker.program[block] {
            match statement.kind {
                StatementKind::Expression(value) => self.expression(value),
                StatementKind::Declare(local, Some(value)) => {
                    self.expression(value);
                    if (self.is_followed)(local) {
                        self.add(Event::Initialize(local));
                    }
                }
                StatementKind::If { condition, then, otherwise, .. } => {
                    self.choice(condition, |this| this.block(then), |this| this.block(otherwise))
                }
                StatementKind::Loop { condition, step, body, tests_first, .. } => {
                    let (first, last) = if tests_first { (condition, None) } else { (None, condition) };
                    self.repetition(first, body, step, last);
                }
                StatementKind::Switch { selector, cases, .. } => self.switch(selector, &checker.program[cases]),
                StatementKind::Break => self.breaks.append(&mut self.ends),
                StatementKind::Continue => self.continues.append(&mut self.ends),
                StatementKind::Return(value) => {
                    value.into_iter().for_each(|value| self.expression(value));
                    self.add(Event::Return(statement.span));
                    self.returns.append(&mut self.ends);
                }
                StatementKind::Declare(_, None) | StatementKind::InitializeStatic(_) | StatementKind::Discard => {}
            }
        }
    }

    fn choice(&mut self, condition: ExpressionId, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let if_false = self.condition(condition);
        then(self);
        let mut after_then = std::mem::replace(&mut self.ends, if_false);
        otherwise(self);
        self.ends.append(&mut after_then);
    }

    /// Goes on where the condition holds, and returns the ends where it does not.
    fn condition(&mut self, condition: ExpressionId) -> Ends {
        let checker = self.checker;
        let (first, then, otherwise) = match checker.program[condition].kind {
            ExpressionKind::Constant(value) if fold::is_true(value) => return Ends::new(),
            ExpressionKind::Constant(_) => return std::mem::take(&mut self.ends),
            ExpressionKind::Conditional(first, then, otherwise) => (first, Ok(then), Ok(otherwise)),
            ExpressionKind::Binary(BinaryOperator::LogicalAnd, left, right) => (left, Ok(right), Err(false)),
            ExpressionKind::Binary(BinaryOperator::LogicalOr, left, right) => (left, Err(true), Ok(right)),
            _ => {
                self.expression(condition);
                let Some(fork) = self.add(Event::Nothing) else { return Ends::new() };
                self.add(Event::Branch(condition, false));
                let if_false = std::mem::replace(&mut self.ends, smallvec::smallvec![fork]);
                self.add(Event::Branch(condition, true));
                return if_false;
            }
        };
        let arm = |this: &mut Self, arm| match arm {
            Ok(condition) => this.condition(condition),
            Err(true) => Ends::new(),
            Err(false) => std::mem::take(&mut this.ends),
        };
        let (mut first_failures, mut second_failures) = Default::default();
        self.choice(first, |this| first_failures = arm(this, then), |this| second_failures = arm(this, otherwise));
        Ends::append(&mut first_failures, &mut second_failures);
        first_failures
    }

    fn repetition(
        &mut self,
        first: Option<ExpressionId>,
        body: Block,
        step: Option<ExpressionId>,
        last: Option<ExpressionId>,
    ) {
        let Some(top) = self.add(Event::Nothing) else { return };
        let mut exits = first.map(|condition| self.condition(condition)).unwrap_or_default();
        let outer = (std::mem::take(&mut self.breaks), std::mem::take(&mut self.continues));
        self.block(body);
        self.ends.append(&mut self.continues);
        step.into_iter().for_each(|step| self.expression(step));
        exits.extend(last.map(|condition| self.condition(condition)).unwrap_or_default());
        self.go_to(top);
        exits.append(&mut self.breaks);
        ((self.breaks, self.continues), self.ends) = (outer, exits);
    }

    fn switch(&mut self, selector: ExpressionId, cases: &[Case]) {
        let checker = self.checker;
        self.expression(selector);
        let Some(fork) = self.add(Event::Nothing) else { return };
        let outer = std::mem::take(&mut self.breaks);
        let known = checker.integer(selector);
        let is_matched = known.is_some_and(|value| cases.iter().any(|case| case.values.contains(&value)));
        self.ends.clear();
        for case in cases {
            if known.is_none_or(|value| case.values.contains(&value) || case.is_default && !is_matched) {
                let mut fallen = std::mem::replace(&mut self.ends, smallvec::smallvec![fork]);
                self.add(Event::Case(case.span));
                self.ends.append(&mut fallen);
            }
            self.block(case.body);
        }
        let written = checker.without_conversions(selector);
        if !is_matched && !checker.is_total_switch(checker.type_of(written), cases) {
            self.ends.push(fork);
        }
        self.ends.extend(std::mem::replace(&mut self.breaks, outer));
    }

    fn expression(&mut self, value: ExpressionId) {
        self.operand(value, Access::Read, value);
    }

    fn operand(&mut self, place: ExpressionId, access: Access, user: ExpressionId) {
        let checker = self.checker;
        let mut root = place;
        while let Some(whole) = checker.whole_of(root) {
            if let ExpressionKind::Index(_, index) = checker.program[root].kind {
                self.expression(index);
            }
            root = whole;
        }
        match checker.program[root].kind {
            ExpressionKind::Local(variable) if (self.is_followed)(variable) => {
                self.add(Event::Access { variable, place, access, user });
            }
            ExpressionKind::Local(_) | ExpressionKind::Global(_) | ExpressionKind::Constant(_) => {}
            ExpressionKind::Conditional(condition, then, otherwise) => {
                self.choice(condition, |this| this.expression(then), |this| this.expression(otherwise))
            }
            _ => {
                // Everything is read before anything is written.
                let mut accesses = checker.accesses(root);
                accesses.sort_by_key(|&(_, access)| access != Access::Read);
                accesses.into_iter().for_each(|(operand, access)| self.operand(operand, access, root));
            }
        }
    }
}
