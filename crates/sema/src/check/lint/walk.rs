//! Ways through typed expressions that several lints share.

use super::*;
use crate::tree::{Argument, CastKind, Passing};

/// What an expression does with an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    /// Reads, then writes.
    Update,
    Passed(Passing),
}

impl Checker<'_> {
    /// The operands, in the order in which they are written.
    pub(super) fn accesses(&self, expression: ExpressionId) -> SmallVec<[(ExpressionId, Access); 4]> {
        use ExpressionKind::*;
        let read = |operand| (operand, Access::Read);
        let pass = |argument: &Argument| match argument.passing {
            Passing::In => read(argument.value),
            passing => (argument.value, Access::Passed(passing)),
        };
        match self.program[expression].kind {
            Assign(target, value) => [(target, Access::Write), read(value)].into_iter().collect(),
            Compound(_, target, value) => [(target, Access::Update), read(value)].into_iter().collect(),
            Step { target, .. } => [(target, Access::Update)].into_iter().collect(),
            Call(_, arguments) | Intrinsic(_, arguments) => self.program[arguments].iter().map(pass).collect(),
            Method(_, object, arguments) => {
                std::iter::once(read(object)).chain(self.program[arguments].iter().map(pass)).collect()
            }
            Element { resource, coordinate, level_or_sample } => {
                [resource, coordinate].into_iter().chain(level_or_sample).map(read).collect()
            }
            Contents(holder) => [read(holder)].into_iter().collect(),
            _ => self.program.pure_operands(expression).into_iter().flatten().map(read).collect(),
        }
    }

    /// The whole of which a place is a part.
    pub(super) fn whole_of(&self, place: ExpressionId) -> Option<ExpressionId> {
        use ExpressionKind::*;
        match self.program[place].kind {
            Field(base, _) | Swizzle(base, _) | MatrixSwizzle(base, _) | Index(base, _) => Some(base),
            _ => None,
        }
    }

    pub(super) fn root_of(&self, place: ExpressionId) -> ExpressionId {
        std::iter::successors(Some(place), |&part| self.whole_of(part)).last().unwrap_or(place)
    }

    pub(super) fn without_conversions(&self, mut value: ExpressionId) -> ExpressionId {
        while let ExpressionKind::Cast(CastKind::Convert | CastKind::Splat | CastKind::Reshape, operand) =
            self.program[value].kind
        {
            value = operand;
        }
        value
    }

    /// About where an expression begins; its own span is its operator's.
    pub(super) fn start_of(&self, mut expression: ExpressionId) -> Span {
        use ExpressionKind::*;
        loop {
            expression = match self.program[expression].kind {
                Binary(_, first, _) | Conditional(first, ..) | Assign(first, _) | Comma(first, _) => first,
                Compound(_, first, _) | Cast(_, first) | Method(_, first, _) | Element { resource: first, .. } => first,
                _ => match self.whole_of(expression) {
                    Some(whole) => whole,
                    None => return self.span_of(expression),
                },
            };
        }
    }

    pub(super) fn name_of(&self, local: LocalId) -> &str {
        self.text(self.program[local].name)
    }
}
