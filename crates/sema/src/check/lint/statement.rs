//! Results that nothing uses, and conditions and switches that look mistyped.

use super::*;
use crate::tree::{Argument, BinaryOperator, Intrinsic, Method, Passing, Storage};
use ast::ExpressionKind as Syntax;

impl Checker<'_> {
    /// `value` is what `syntax` came to, and it is thrown away.
    #[inline]
    pub(in crate::check) fn lint_unused(&mut self, syntax: Id<ast::Expression>, value: ExpressionId) {
        if !matches!(self.ast[syntax].kind, Syntax::Assign(..)) {
            self.lint_unused_value(&self.ast[syntax], value);
        }
    }

    fn lint_unused_value(&mut self, syntax: &ast::Expression, value: ExpressionId) {
        let (ast, span) = (self.ast, syntax.span);
        if let (Syntax::Comma(_, last), ExpressionKind::Comma(_, result)) = (syntax.kind, self.program[value].kind) {
            if !matches!(ast[last].kind, Syntax::Integer { value: 0, .. }) {
                self.lint_unused_value(&ast[last], result);
            }
            return;
        }
        if let ExpressionKind::Call(function, _) = self.program[value].kind
            && self.program[function].attributes.as_ref().is_some_and(|attributes| attributes.is_no_discard)
            && self.type_of(value) != types::VOID
        {
            return self.warn("unused-result", span, "the result of this [[nodiscard]] function is not used");
        }
        // A macro is often written to serve as a statement and as a value.
        if span.expansion() != 0 || !self.has_no_effect(value) {
            return;
        }
        match syntax.kind {
            Syntax::Binary(operator, ..) if operator.is_comparison() => {
                self.warn("unused-comparison", span, "the result of this comparison is not used")
            }
            Syntax::Call(..) => {
                self.warn("unused-value", span, "this call does nothing, because its result is not used")
            }
            _ if self.is_live() => self.warn("unused-value", span, "this value is not used"),
            _ => {}
        }
    }

    /// Whether the last thing that an expression does is only to compute a value.
    fn has_no_effect(&self, value: ExpressionId) -> bool {
        use ExpressionKind::*;
        let only_reads = |arguments: Run<Argument>| self.program[arguments].iter().all(|it| it.passing == Passing::In);
        let none_acts =
            |operands: &[ExpressionId]| operands.iter().all(|&it| self.has_no_effect(self.without_conversions(it)));
        self.type_of(value) != types::VOID
            && match self.program[value].kind {
                Assign(..) | Compound(..) | Step { .. } | Call(..) | Comma(..) | Heap { .. } => false,
                Conditional(condition, then, otherwise) => none_acts(&[condition, then, otherwise]),
                Binary(operator, left, right) if operator.is_logical() => none_acts(&[left, right]),
                Intrinsic(self::Intrinsic::Select, arguments) => {
                    self.program[arguments].iter().all(|argument| none_acts(&[argument.value]))
                }
                Intrinsic(intrinsic, arguments) => intrinsic.is_arithmetic() && only_reads(arguments),
                Method(method, _, arguments) => {
                    use self::Method::{Consume, DecrementCounter, IncrementCounter, Proceed, SubpassLoad};
                    !matches!(method, Consume | DecrementCounter | IncrementCounter | Proceed | SubpassLoad)
                        && only_reads(arguments)
                }
                _ => true,
            }
    }

    #[inline]
    pub(in crate::check) fn lint_condition(&mut self, syntax: Id<ast::Expression>, value: ExpressionId) {
        let ast::Expression { kind, span } = self.ast[syntax];
        match (kind, self.program[value].kind) {
            (Syntax::Assign(None | Some(BinaryOperator::BitOr), ..), _) if !self.ast.marks.is_parenthesized(span) => {
                let message = "this condition is an assignment; use '==' to compare, or add parentheses";
                self.warn("parentheses", span, message);
            }
            (Syntax::Binary(BinaryOperator::Equal, left, _), ExpressionKind::Binary(_, compared, _))
                if self.ast.marks.is_parenthesized(span)
                    && matches!(self.ast[left].kind, Syntax::Name(_) | Syntax::Member(..) | Syntax::Index(..))
                    && self.is_variable(self.without_conversions(compared)) =>
            {
                let message = "the extra parentheses around this comparison suggest that '=' was meant";
                self.give(Diagnostic::warning("parentheses-equality", span, message).outside_macros());
            }
            _ => {}
        }
    }

    fn is_variable(&self, place: ExpressionId) -> bool {
        match self.program[self.root_of(place)].kind {
            ExpressionKind::Local(local) => !self.program[local].is_const,
            ExpressionKind::Global(global) => {
                let global = &self.program[global];
                !global.is_const && matches!(global.storage, Storage::Static | Storage::GroupShared)
            }
            _ => false,
        }
    }

    /// `selector` is as it was written, and `labels` has each value of a case.
    pub(in crate::check) fn lint_switch(
        &mut self,
        selector: Expression,
        labels: &FxHashMap<i64, Span>,
        has_default: bool,
        span: Span,
    ) {
        match (selector.kind, self.types.kind(selector.ty)) {
            _ if selector.ty == types::BOOL => self.warn("switch-bool", span, "this switch is on a 'bool'"),
            (ExpressionKind::Constant(Constant::Integer(value)), _)
                if !has_default && !labels.keys().any(|&label| label as i32 == value as i32) =>
            {
                self.warn("switch-constant", selector.span, format!("no case matches the constant {value}"));
            }
            (_, Kind::Enum(index, _)) => {
                let name = self.describe(selector.ty);
                let mut missing: FxHashSet<_> = self.enums[index as usize].values.iter().map(|&it| it as i32).collect();
                let mut strangers: Vec<_> = labels.iter().filter(|label| !missing.remove(&(*label.0 as i32))).collect();
                strangers.sort_by_key(|label| label.0);
                for (value, &label) in strangers {
                    self.warn("switch", label, format!("'{name}' has no member with the value {value}"));
                }
                if let Some(value) = missing.iter().min().filter(|_| !has_default) {
                    self.warn("switch", selector.span, format!("no case handles the value {value} of '{name}'"));
                }
            }
            _ => {}
        }
    }
}
