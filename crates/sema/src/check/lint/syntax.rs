//! What is suspect in the way that code is written, whatever its types: templates that nothing uses are covered too.

use super::annotation::INTERPOLATIONS;
use super::*;
use crate::fold;
use crate::tree::BinaryOperator::{self, *};
use ast::ExpressionKind as Syntax;
use hlslc_syntax::Mark;

/// What checking has found out about operators.
#[derive(Clone, Default)]
pub(super) struct Precedence {
    /// Overloaded ones, and logical ones with a constant operand that makes their grouping irrelevant.
    exempt: JournalMap<Span, ()>,
    /// `<<` on a scalar integer.
    scalar_shifts: JournalMap<Span, ()>,
}

rewinds!(Precedence: exempt, scalar_shifts);

struct Grouping<'a> {
    ast: &'a Ast,
    known: &'a Precedence,
    warnings: Vec<Diagnostic>,
}

impl Checker<'_> {
    pub(in crate::check) fn note_overloaded_operator(&mut self, span: Span) {
        self.lints.precedence.exempt.insert(span, ());
    }

    #[inline]
    pub(in crate::check) fn note_operator(
        &mut self,
        operator: BinaryOperator,
        operands: [ExpressionId; 2],
        span: Span,
    ) {
        match operator {
            LogicalAnd | LogicalOr => {
                let neutral = Some(operator == LogicalAnd);
                if operands.iter().any(|&operand| self.folded(operand).map(fold::is_true) == neutral) {
                    self.lints.precedence.exempt.insert(span, ());
                }
            }
            ShiftLeft if self.context.instantiation.is_none() => {
                if matches!(self.types.kind(self.type_of(operands[0])), Kind::Numeric(it, _) if it.shape == Shape::Scalar)
                {
                    self.lints.precedence.scalar_shifts.insert(span, ());
                }
            }
            _ => {}
        }
    }

    pub(super) fn lint_syntax(&mut self) {
        let ast = self.ast;
        ast.marks.list.iter().for_each(|&(mark, span)| self.lint_mark(mark, span));

        let known = std::mem::take(&mut self.lints.precedence);
        let mut grouping = Grouping { ast, known: &known, warnings: Vec::new() };
        for expression in ast.marks.doubtful.iter().map(|&position| &ast.all_expressions()[position as usize]) {
            match expression.kind {
                Syntax::Binary(operator, left, right) => grouping.binary(operator, [left, right], expression.span),
                Syntax::Conditional(condition, ..) => grouping.conditional(condition, expression.span),
                Syntax::Float(value, ast::FloatSuffix::Float) if (value as f32).is_infinite() => {
                    self.warn("literal-range", expression.span, "this literal is too large for a 'float'")
                }
                Syntax::Integer { value, unsigned: false, decimal: true, .. } if i64::try_from(value).is_err() => {
                    let message = "this literal is too large to be signed, so it is unsigned";
                    self.warn("implicitly-unsigned-literal", expression.span, message);
                }
                _ => {}
            }
        }
        grouping.warnings.into_iter().for_each(|warning| self.give(warning));
        self.lints.precedence = known;
    }

    fn lint_mark(&mut self, mark: Mark, span: Span) {
        let repeated = |modifier: Modifiers| format!("'{}' is written twice", modifier.spelling());
        match mark {
            Mark::EmptyBody => {
                let message = "this semicolon is the whole body; put it on a line of its own if that is meant";
                self.give(Diagnostic::warning("empty-body", span, message).outside_macros());
            }
            Mark::DanglingElse => {
                self.warn("dangling-else", span, "this 'else' belongs to the inner 'if'; add braces to show it")
            }
            Mark::EffectSyntax => self.warn("effects-syntax", span, "this effect syntax is ignored"),
            Mark::Using if !self.since(LanguageVersion::V2021) => {
                self.warn("hlsl-2021-extensions", span, "'using' belongs to HLSL 2021")
            }
            Mark::NeedlessKeyword => self.warn("c++11-extensions", span, "this keyword is needed only in a template"),
            Mark::Final => self.warn("c++11-extensions", span, "'final' is an extension from C++11"),
            Mark::Repeated(modifier)
                if modifier.has(INTERPOLATIONS | Modifiers::GLOBALLY_COHERENT | Modifiers::REORDER_COHERENT) =>
            {
                self.warn("ignored-attributes", span, repeated(modifier))
            }
            Mark::Repeated(modifier @ (Modifiers::CONST | Modifiers::STATIC | Modifiers::INLINE)) => {
                self.warn("duplicate-decl-specifier", span, repeated(modifier))
            }
            Mark::Using | Mark::Repeated(_) => {}
        }
    }
}

fn is_arithmetic(operator: BinaryOperator) -> bool {
    matches!(operator, Add | Subtract | Multiply | Divide | Remainder | ShiftLeft | ShiftRight)
}

impl Grouping<'_> {
    /// The operator of an operand that `is_wanted`, if no parentheses show that it comes first.
    #[inline]
    fn bare(
        &self,
        operand: Id<ast::Expression>,
        is_wanted: impl Fn(BinaryOperator) -> bool,
    ) -> Option<(&'static str, Span)> {
        let ast::Expression { kind: Syntax::Binary(operator, ..), span } = self.ast[operand] else { return None };
        (is_wanted(operator) && !self.ast.marks.is_parenthesized(span) && !self.known.exempt.contains_key(&span))
            .then_some((operator.spelling(), span))
    }

    fn binary(&mut self, operator: BinaryOperator, operands: [Id<ast::Expression>; 2], span: Span) {
        let outer = operator.spelling();
        let message = |inner| format!("'{inner}' is evaluated before '{outer}'; add parentheses to show what is meant");
        if operator.is_bitwise() {
            let compared = operands.iter().find_map(|&operand| self.bare(operand, BinaryOperator::is_comparison));
            let is_truth = |&operand: &_| self.bare(operand, |it| it.is_comparison() || it.is_bitwise()).is_some();
            if let Some((inner, _)) = compared.filter(|_| !operands.iter().all(is_truth)) {
                self.warnings.push(Diagnostic::warning("parentheses", span, message(inner)));
            }
        }
        let (name, tighter): (_, &[_]) = match operator {
            BitOr => ("bitwise-op-parentheses", &[BitAnd]),
            LogicalOr => ("logical-op-parentheses", &[LogicalAnd]),
            ShiftRight => ("shift-op-parentheses", &[Add, Subtract]),
            ShiftLeft if self.known.scalar_shifts.contains_key(&span) => ("shift-op-parentheses", &[Add, Subtract]),
            _ => return,
        };
        for operand in operands {
            let Some((inner, at)) = self.bare(operand, |it| tighter.contains(&it)) else { continue };
            let warning = Diagnostic::warning(name, at, message(inner));
            if operator.is_shift() {
                self.warnings.push(warning);
            } else if span.expansion() == 0 && !self.known.exempt.contains_key(&span) {
                self.warnings.push(warning.outside_macros());
            }
        }
    }

    /// As in `x + (a < b) ? 1 : 0`.
    fn conditional(&mut self, condition: Id<ast::Expression>, span: Span) {
        let Syntax::Binary(_, _, right) = self.ast[condition].kind else { return };
        let is_truth = match self.ast[right].kind {
            Syntax::Binary(operator, ..) => operator.is_comparison() || operator.is_logical(),
            other => matches!(other, Syntax::Bool(_) | Syntax::Unary(ast::UnaryOperator::Not, _)),
        };
        if let Some((inner, _)) = self.bare(condition, |operator| is_truth && is_arithmetic(operator)) {
            let message = format!("'{inner}' is evaluated before '?:'; add parentheses to show what is meant");
            self.warnings.push(Diagnostic::warning("parentheses", span, message));
        }
    }
}
