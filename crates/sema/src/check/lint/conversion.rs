//! Implicit conversions that lose something.

use super::*;
use crate::fold;
use crate::tree::{BinaryOperator, Storage};
use ast::ExpressionKind as Syntax;
use hlslc_interface::Coherence;

const LARGEST_HALF: f64 = 65504.0;

/// How many bits a number needs, counting a sign only if it is negative.
fn significant_bits(value: i64) -> u32 {
    if value < 0 { 65 - value.leading_ones() } else { 64 - value.leading_zeros() }
}

fn fits(value: Constant, from: Element, to: Element) -> bool {
    match value {
        _ if to.is_float() => {
            let largest = if to.rank() <= 16 { LARGEST_HALF } else { f32::MAX.into() };
            matches!(fold::convert(value, from, Element::Double), Some(Constant::Float(it)) if it.abs() <= largest)
        }
        Constant::Integer(number) => fold::integer(number, to) == value,
        _ => false,
    }
}

impl Checker<'_> {
    pub(in crate::check) fn warn_of_truncation(&mut self, source: Shape, target: Shape, span: Span) {
        if target.count() < source.count() {
            let noun = if matches!(source, Shape::Matrix(..)) { "matrix" } else { "vector" };
            self.warn("conversion", span, format!("implicit truncation of {noun} type"));
        }
    }

    /// `value` is about to be converted to `target`, with no cast.
    #[inline]
    pub(in crate::check) fn lint_conversion(
        &mut self,
        value: ExpressionId,
        source: Numeric,
        target: Numeric,
        span: Span,
    ) {
        self.warn_of_truncation(source.shape, target.shape, span);
        if source.element != target.element {
            self.lint_narrowing(value, source.element, target.element, span);
            self.lint_scalar_conversion(value, source, target);
        }
    }

    #[inline]
    pub(in crate::check) fn lint_narrowing(&mut self, value: ExpressionId, from: Element, to: Element, span: Span) {
        if (1..from.rank()).contains(&to.rank())
            && !matches!(self.types.kind(self.type_of(value)), Kind::Enum(..))
            && !self.constant(value).is_some_and(|known| fits(known, from, to))
        {
            let message = format!("conversion from '{}' to the smaller '{}' may lose data", from.name(), to.name());
            self.warn("conversion", span, message);
        }
    }

    #[inline]
    pub(in crate::check) fn lint_scalar_conversion(&mut self, value: ExpressionId, source: Numeric, target: Numeric) {
        let (from, to) = (source.element, target.element);
        if source.shape != Shape::Scalar || target.shape != Shape::Scalar || from == to || to.is_literal() {
            return;
        }
        match self.folded(value) {
            Some(Constant::Float(number)) if !to.is_float() && self.is_float_literal(value) => {
                let magnitude = Constant::Float(number.abs());
                let kept = fold::convert(magnitude, Element::Double, to);
                if kept.and_then(|kept| fold::convert(kept, to, Element::Double)) != Some(magnitude) {
                    let message = format!("implicit conversion to '{}' changes the value {number}", to.name());
                    self.hold("literal-conversion", value, message);
                }
            }
            Some(Constant::Integer(number))
                if to.is_integer() && significant_bits(number) > to.scalar().bits() && self.is_live() =>
            {
                let message = format!("implicit conversion to '{}' changes the value {number}", to.name());
                self.hold("constant-conversion", value, message);
            }
            known if self.options.optional_warnings => self.lint_on_request(value, known, from, to),
            _ => {}
        }
    }

    fn lint_on_request(&mut self, value: ExpressionId, known: Option<Constant>, from: Element, to: Element) {
        let changes_sign = match known {
            Some(Constant::Integer(number)) => {
                to.is_integer() && fold::integer(number, to) != Constant::Integer(number)
            }
            _ if from.is_literal() || !self.may_be_any_integer(value) => false,
            _ if from.is_unsigned() => !to.is_unsigned() && from.rank() == to.rank(),
            _ => to.is_unsigned() && from.rank() <= to.rank(),
        };
        let (name, effect) = match (from.is_float(), to.is_float()) {
            (true, false) => ("float-conversion", "drops the fraction"),
            (true, true) if (1..to.rank()).contains(&from.rank()) => ("double-promotion", "widens the number"),
            (false, false) if changes_sign && to.is_integer() => ("sign-conversion", "may change the sign"),
            _ => return,
        };
        self.hold(name, value, format!("implicit conversion from '{}' to '{}' {effect}", from.name(), to.name()));
    }

    /// False where operators or a narrow type may have confined the value.
    fn may_be_any_integer(&self, value: ExpressionId) -> bool {
        use ExpressionKind::*;
        let is_integer =
            matches!(self.types.kind(self.type_of(value)), Kind::Numeric(it, _) if it.element.is_integer());
        is_integer
            && match self.program[value].kind {
                Binary(BinaryOperator::Add | BinaryOperator::Subtract | BinaryOperator::Multiply, left, right) => {
                    self.may_be_any_integer(left) || self.may_be_any_integer(right)
                }
                Field(..) => self.bits_of(value).is_none(),
                Local(_) | Global(_) | Swizzle(..) | Index(..) | Element { .. } => true,
                Call(..) | Intrinsic(..) | Method(..) => true,
                _ => false,
            }
    }

    /// Whether a constant was written as one literal, signed or not, rather than named or computed.
    fn is_float_literal(&mut self, value: ExpressionId) -> bool {
        let ast = self.ast;
        let is_literal = |expression: &&ast::Expression| match expression.kind {
            Syntax::Unary(ast::UnaryOperator::Negate, operand) => matches!(ast[operand].kind, Syntax::Float(..)),
            other => matches!(other, Syntax::Float(..)),
        };
        let collect = || ast.all_expressions().iter().filter(is_literal).map(|it| it.span).collect();
        self.float_literals.get_or_insert_with(collect).contains(&self.program[value].span)
    }

    #[cold]
    fn hold(&mut self, name: &'static str, value: ExpressionId, message: String) {
        if self.wants_warnings() && self.context.is_evaluated {
            let mut warning = Diagnostic::warning(name, self.span_of(value), message);
            self.add_backtrace(&mut warning);
            self.body.pending_warnings.push(warning);
        }
    }

    /// DXC does not look at the conversions of scalars anywhere inside a comparison.
    #[inline]
    pub(in crate::check) fn withdraw_conversions(&mut self) {
        self.body.pending_warnings.clear();
    }

    #[inline]
    pub(in crate::check) fn settle_conversions(&mut self) {
        if !self.body.pending_warnings.is_empty() {
            self.reports.list.extend(self.body.pending_warnings.drain(..));
        }
    }

    fn bits_of(&self, place: ExpressionId) -> Option<crate::tree::BitField> {
        let ExpressionKind::Field(base, index) = self.program[place].kind else { return None };
        self.program[self.types.as_struct(self.type_of(base))?].fields[index as usize].bits
    }

    /// `value` is not yet converted.
    #[inline]
    pub(in crate::check) fn lint_assignment(&mut self, target: ExpressionId, value: ExpressionId, span: Span) {
        if self.numeric_of(target).is_none() {
            return self.lint_coherence(value, self.coherence(target), span);
        }
        let Some((Constant::Integer(number), bits)) =
            self.folded(value).and_then(|it| Some((it, self.bits_of(target)?)))
        else {
            return;
        };
        let unused = 64 - u32::from(bits.width).clamp(1, 64);
        let kept =
            if bits.is_signed { number << unused >> unused } else { ((number as u64) << unused >> unused) as i64 };
        if kept != number && number != 1 && bits.width < 32 {
            self.warn("bitfield-constant-conversion", span, format!("this bit field turns {number} into {kept}"));
        }
    }

    /// `None` unless it is known from a declaration.
    fn coherence(&self, resource: ExpressionId) -> Option<Coherence> {
        Some(match self.program[resource].kind {
            ExpressionKind::Local(local) => self.program[local].coherence,
            ExpressionKind::Global(global) if self.program[global].storage != Storage::GroupShared => {
                self.program[global].binding.as_ref().map_or(Coherence::None, |binding| binding.coherence)
            }
            ExpressionKind::Field(base, index) => {
                self.program[self.types.as_struct(self.type_of(base))?].fields[index as usize].coherence
            }
            ExpressionKind::Index(array, _) => self.coherence(array)?,
            ExpressionKind::Call(function, _) => self.program[function].result_coherence,
            _ => return None,
        })
    }

    /// `position` counts `this`.
    #[inline]
    pub(in crate::check) fn lint_argument(
        &mut self,
        function: FunctionId,
        position: usize,
        value: ExpressionId,
        span: Span,
    ) {
        if self.numeric_of(value).is_none() {
            let parameter = self.program[function].parameters.get(position);
            self.lint_coherence(value, parameter.map(|it| self.program[it.local].coherence), span);
        }
    }

    /// `value` goes where resources have the coherence `wanted`.
    #[inline]
    pub(in crate::check) fn lint_coherence(&mut self, value: ExpressionId, wanted: Option<Coherence>, span: Span) {
        if self.types.as_resource(self.types.innermost(self.type_of(value))).is_some_and(|kind| kind.is_writable())
            && let Some((given, wanted)) = self.coherence(value).zip(wanted)
            && given != wanted
        {
            let change = if given > wanted { "loses" } else { "adds" };
            let keyword = if given.max(wanted) == Coherence::Global { "globallycoherent" } else { "reordercoherent" };
            self.warn("conversion", span, format!("this implicit conversion {change} '{keyword}'"));
        }
    }
}
