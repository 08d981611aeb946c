//! Noting [`Mark`]s while parsing.

use super::Parser;
use crate::Mark;
use crate::ast::{BinaryOperator, Expression, ExpressionKind, Statement, StatementKind, UnaryOperator};
use crate::keyword::Keyword;
use crate::pool::Id;
use hlslc_preprocess::TokenKind::*;

/// From `)` to `;` with a space between. Any further, and a macro that expands to nothing may stand there.
const ADJACENT_BYTES: u32 = 2;

impl Parser<'_> {
    /// Marks the current token.
    #[cold]
    pub(super) fn mark(&mut self, mark: Mark) {
        self.ast.marks.list.push((mark, self.token.span));
    }

    /// Takes `typename` or `template`, if it is here.
    pub(super) fn eat_disambiguator(&mut self, keyword: Keyword) -> bool {
        if self.keyword == keyword && self.open_templates == 0 {
            self.mark(Mark::NeedlessKeyword);
        }
        self.eat_keyword(keyword)
    }

    #[inline]
    pub(super) fn mark_parentheses(&mut self, inner: Id<Expression>) {
        let Expression { kind, span } = self.ast[inner];
        let matters = match kind {
            ExpressionKind::Binary(BinaryOperator::Multiply | BinaryOperator::Divide, _, right) => {
                !matches!(self.ast[right].kind, ExpressionKind::Integer { .. } | ExpressionKind::Float(..))
            }
            ExpressionKind::Binary(..) | ExpressionKind::Assign(..) | ExpressionKind::Unary(UnaryOperator::Not, _) => {
                true
            }
            _ => false,
        };
        if matters {
            self.ast.marks.add_parenthesized(span);
        }
    }

    /// Follows the declarations that added the expressions from `first` on.
    pub(super) fn finish_marks(&mut self, first: usize) {
        let is_binary = |operand: Id<Expression>| matches!(self.ast[operand].kind, ExpressionKind::Binary(..));
        let is_doubtful = |&(_, expression): &(u32, &Expression)| match expression.kind {
            ExpressionKind::Binary(operator, left, right) => {
                (operator.is_bitwise() || operator.is_shift() || operator == BinaryOperator::LogicalOr)
                    && (is_binary(left) || is_binary(right))
            }
            ExpressionKind::Conditional(condition, ..) => is_binary(condition),
            ExpressionKind::Float(value, _) => (value as f32).is_infinite(),
            ExpressionKind::Integer { value, .. } => i64::try_from(value).is_err(),
            _ => false,
        };
        let doubtful = (first as u32..).zip(&self.ast.all_expressions()[first..]).filter(is_doubtful);
        let doubtful = Vec::from_iter(doubtful.map(|(position, _)| position));
        self.ast.marks.doubtful.extend(doubtful);
    }

    /// Follows the body of a loop.
    #[inline]
    pub(super) fn mark_loop_body(&mut self, body: Id<Statement>) {
        if self.at(LeftBrace) {
            self.mark_empty_body(body);
        }
    }

    /// Follows the body of an `if` that has no `else`.
    #[inline]
    pub(super) fn mark_lone_branch(&mut self, mut body: Id<Statement>) {
        self.mark_empty_body(body);
        loop {
            body = match self.ast[body].kind {
                StatementKind::Loop(id) if self.ast[id].tests_first => self.ast[id].body,
                StatementKind::Switch(_, inner) => inner,
                StatementKind::If(_, _, Some(otherwise)) => return self.mark_else_before(otherwise),
                _ => return,
            };
        }
    }

    #[inline]
    fn mark_empty_body(&mut self, body: Id<Statement>) {
        if !matches!(self.ast[body].kind, StatementKind::Empty) {
            return;
        }
        let (close, semicolon) = (self.token_at(self.position - 2), self.token_at(self.position - 1));
        if close.kind == RightParen
            && !semicolon.starts_line
            && semicolon.span.offset().wrapping_sub(close.span.offset()) <= ADJACENT_BYTES
        {
            self.ast.marks.list.push((Mark::EmptyBody, semicolon.span));
        }
    }

    #[cold]
    fn mark_else_before(&mut self, otherwise: Id<Statement>) {
        let (start, tokens) = (self.ast[otherwise].span, self.tokens);
        let mut earlier = tokens[..self.position].iter().rev().skip_while(|token| token.span != start);
        if let Some(word) = earlier.find(|&&token| self.keyword_of(token) == Keyword::Else) {
            self.ast.marks.list.push((Mark::DanglingElse, word.span));
        }
    }
}
