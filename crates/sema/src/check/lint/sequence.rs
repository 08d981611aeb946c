//! Expressions whose value depends on the order of their parts, and variables that are initialised from themselves.

use super::walk::Access;
use super::*;
use crate::tree::{Intrinsic, Passing, StatementKind};

/// More distinct variables than this in one expression are not followed.
const MAX_EFFECTS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Variable {
    Local(LocalId),
    Global(GlobalId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Read,
    /// Done by the time that the expression has a value.
    Change,
    /// Done at some time before the statement ends, as by `i++`.
    LateChange,
}

type Effects = SmallVec<[(Variable, Effect, Span); 8]>;

impl Checker<'_> {
    #[inline]
    pub(in crate::check) fn lint_statement(&mut self, statement: StatementKind) {
        let modifications = std::mem::take(&mut self.body.modifications);
        let (value, is_outermost) = match statement {
            StatementKind::Expression(value) => (value, self.changed_place(value).is_some()),
            StatementKind::Return(Some(value)) => (value, false),
            StatementKind::Declare(local, Some(value)) => {
                self.lint_initializer(local, value);
                (value, false)
            }
            _ => return,
        };
        if modifications > u32::from(is_outermost) {
            let mut clash = None;
            self.effects(value, &mut clash);
            if let Some((variable, span)) = clash {
                let name = match variable {
                    Variable::Local(local) => self.name_of(local),
                    Variable::Global(global) => self.text(self.program[global].name),
                };
                self.warn("unsequenced", span, format!("'{name}' is changed and used again, in no fixed order"));
            }
        }
    }

    #[inline]
    fn lint_initializer(&mut self, local: LocalId, value: ExpressionId) {
        self.lint_coherence(value, Some(self.program[local].coherence), self.span_of(value));
        let added = self.program.expressions.get(self.body.initializer_start..).unwrap_or_default();
        if added.iter().any(|it| matches!(it.kind, ExpressionKind::Local(used) if used == local))
            && self.is_live()
            && let Some(Ok(span)) = self.first_use(value, local)
        {
            self.warn("uninitialized", span, format!("'{}' is read in its own initialiser", self.name_of(local)));
        }
    }

    /// Where an operand first reads the variable, unless it is written before that.
    fn first_use(&self, value: ExpressionId, local: LocalId) -> Option<Result<Span, ()>> {
        let is_it = |place: ExpressionId| matches!(self.program[place].kind, ExpressionKind::Local(it) if it == local);
        self.accesses(value).into_iter().find_map(|(operand, access)| match access {
            Access::Read | Access::Update if is_it(operand) => Some(Ok(self.span_of(operand))),
            Access::Write | Access::Passed(Passing::Out | Passing::InOut | Passing::Reference)
                if is_it(self.root_of(operand)) =>
            {
                Some(Err(()))
            }
            _ if self.whole_of(operand).is_some() && is_it(self.root_of(operand)) => Some(Err(())),
            _ => self.first_use(operand, local),
        })
    }

    fn changed_place(&self, value: ExpressionId) -> Option<ExpressionId> {
        use ExpressionKind::*;
        match self.program[value].kind {
            Assign(target, _) | Compound(_, target, _) | Step { target, .. } => Some(target),
            _ => None,
        }
    }

    fn scalar_variable(&self, place: ExpressionId) -> Option<Variable> {
        self.numeric_of(place).filter(|numeric| numeric.shape == Shape::Scalar)?;
        match self.program[place].kind {
            ExpressionKind::Local(local) => Some(Variable::Local(local)),
            ExpressionKind::Global(global) => Some(Variable::Global(global)),
            _ => None,
        }
    }

    fn effects(&self, value: ExpressionId, clash: &mut Option<(Variable, Span)>) -> Effects {
        use ExpressionKind::*;
        let Expression { kind, span, .. } = self.program[value];
        let is_ordered = match kind {
            Binary(operator, ..) => operator.is_logical(),
            _ => matches!(kind, Comma(..) | Conditional(..) | Intrinsic(self::Intrinsic::Select, _)),
        };
        let mut all = Effects::new();
        for (operand, access) in self.accesses(value) {
            let effects = match self.scalar_variable(operand) {
                Some(variable) if access == Access::Read => smallvec::smallvec![(variable, Effect::Read, span)],
                _ => self.effects(operand, clash),
            };
            let earlier = all.len();
            for (variable, effect, at) in effects {
                for &(_, other, other_at) in all[..earlier].iter().filter(|it| it.0 == variable && !is_ordered) {
                    match (other, effect) {
                        (Effect::Read, Effect::Read) => {}
                        (Effect::Read, _) => _ = clash.get_or_insert((variable, at)),
                        _ => _ = clash.get_or_insert((variable, other_at)),
                    }
                }
                if all.len() < MAX_EFFECTS && !all.iter().any(|it| (it.0, it.1) == (variable, effect)) {
                    all.push((variable, effect, at));
                }
            }
        }
        if is_ordered || matches!(kind, Call(..) | Intrinsic(..) | Method(..)) {
            all.iter_mut().filter(|it| it.1 == Effect::LateChange).for_each(|it| it.1 = Effect::Change);
        }
        if let Some(variable) = self.changed_place(value).and_then(|place| self.scalar_variable(place)) {
            let is_open =
                |effect| effect == Effect::LateChange || effect == Effect::Change && matches!(kind, Compound(..));
            if let Some(&(_, _, at)) = all.iter().find(|it| it.0 == variable && is_open(it.1)) {
                clash.get_or_insert((variable, at));
            }
            let effect =
                if matches!(kind, Step { is_postfix: true, .. }) { Effect::LateChange } else { Effect::Change };
            all.push((variable, effect, span));
        }
        all
    }
}
