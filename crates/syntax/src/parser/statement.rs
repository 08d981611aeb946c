//! Statements.

use super::declaration::Place;
use super::{CHAIN_COST, Parsed, Parser};
use crate::ast::*;
use crate::keyword::Keyword;
use crate::pool::{Holds, Id, List};
use hlslc_preprocess::TokenKind::{self, *};
use hlslc_source::{ScopeKind, Span, Symbol};

impl Parser<'_> {
    pub(super) fn body(&mut self) -> Parsed<Body> {
        self.braces(ScopeKind::Function)
    }

    /// Records a scope that ends with the token just passed.
    fn record_scope(&mut self, kind: ScopeKind, start: Span) {
        let end = self.token_at(self.position - 1).span;
        self.ast.scopes.push(hlslc_source::Scope { kind, start, end });
    }

    fn braces(&mut self, kind: ScopeKind) -> Parsed<Body> {
        let start = self.expect(LeftBrace)?;
        let scope = self.names.open_scope();
        let first = self.open_statements.len();
        while !self.at(RightBrace) && !self.at(End) {
            let (start, span, depth) = (self.position, self.token.span, self.depth);
            self.declaring = Symbol::EMPTY;
            let statement = self.statement().unwrap_or_else(|_| {
                self.depth = depth;
                let error = self.recover(start);
                Statement { kind: StatementKind::Declaration(self.add(error)), attributes: List::EMPTY, span }
            });
            self.open_statements.push(statement);
        }
        self.names.close_scope(scope);
        let pool: &mut Vec<Statement> = self.ast.pool();
        let statements = List::new(pool.len(), self.open_statements.len() - first);
        pool.extend(self.open_statements.drain(first..));
        let end = self.close_brace()?;
        self.record_scope(kind, start);
        Ok(Body { end, statements })
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let attributes = self.attributes(List::EMPTY)?;
        let span = self.token.span;
        let kind = match self.keyword {
            Keyword::If => self.scoped(Self::if_statement)?,
            Keyword::For => self.scoped(Self::for_loop)?,
            Keyword::While => self.scoped(Self::while_loop)?,
            Keyword::Do => self.scoped(Self::do_loop)?,
            Keyword::Switch => self.scoped(Self::switch)?,
            Keyword::Case => self.case()?,
            Keyword::Default => self.keyword_statement(StatementKind::Default, Colon)?,
            Keyword::Break => self.keyword_statement(StatementKind::Break, Semicolon)?,
            Keyword::Continue => self.keyword_statement(StatementKind::Continue, Semicolon)?,
            Keyword::Discard => self.keyword_statement(StatementKind::Discard, Semicolon)?,
            Keyword::Return => {
                self.advance();
                StatementKind::Return(self.optional_expression(Semicolon)?)
            }
            _ if self.at(LeftBrace) => {
                StatementKind::Block(self.nested(|this| this.braces(ScopeKind::Block))?.statements)
            }
            _ => return self.simple_statement(attributes),
        };
        Ok(Statement { kind, attributes, span })
    }

    fn simple_statement(&mut self, attributes: List<Attribute>) -> Parsed<Statement> {
        let span = self.token.span;
        if self.at_declaration() {
            let declaration = self.declaration(Place::Block, attributes, 0)?;
            return Ok(Statement {
                kind: StatementKind::Declaration(self.add(declaration)),
                attributes: List::EMPTY,
                span,
            });
        }
        let kind = self.optional_expression(Semicolon)?.map_or(StatementKind::Empty, StatementKind::Expression);
        Ok(Statement { kind, attributes, span })
    }

    fn at_declaration(&mut self) -> bool {
        if matches!(self.keyword, Keyword::Using | Keyword::StaticAssert) || self.is_type_keyword(self.position) {
            return true;
        }
        match self.peek(1) {
            Identifier if self.at_name() => true,
            Identifier | Less | ColonColon => {
                self.scan_path(self.position).is_some_and(|(end, _)| self.token_at(end).kind == Identifier)
            }
            _ => false,
        }
    }

    fn scoped(&mut self, parse: fn(&mut Self) -> Parsed<StatementKind>) -> Parsed<StatementKind> {
        let scope = self.names.open_scope();
        self.advance();
        let kind = parse(self);
        self.names.close_scope(scope);
        kind
    }

    /// The statement that a branch or loop controls.
    fn substatement(&mut self) -> Parsed<Id<Statement>> {
        let statement = match self.keyword {
            Keyword::Case | Keyword::Default => self.nested(Self::labelled_statement)?,
            _ if self.at(LeftBrace) => self.statement()?,
            _ => self.nested(Self::statement)?,
        };
        Ok(self.add(statement))
    }

    /// Labels and the statement after them, as a block.
    fn labelled_statement(&mut self) -> Parsed<Statement> {
        let span = self.token.span;
        let mut statements = Vec::new();
        while matches!(self.keyword, Keyword::Case | Keyword::Default) {
            statements.push(self.statement()?);
        }
        statements.push(self.statement()?);
        Ok(Statement { kind: StatementKind::Block(self.add_list(&statements)), attributes: List::EMPTY, span })
    }

    fn keyword_statement(&mut self, kind: StatementKind, end: TokenKind) -> Parsed<StatementKind> {
        self.advance();
        self.expect(end)?;
        Ok(kind)
    }

    fn case(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let value = self.conditional()?;
        self.expect(Colon)?;
        Ok(StatementKind::Case(value))
    }

    fn optional_expression(&mut self, end: TokenKind) -> Parsed<Option<Id<Expression>>> {
        let expression = if self.at(end) { None } else { Some(self.expression()?) };
        self.expect(end)?;
        Ok(expression)
    }

    fn condition(&mut self, end: TokenKind) -> Parsed<Condition> {
        let condition = if self.at_declaration() {
            let declaration = self.condition_declaration()?;
            Condition::Declaration(self.add(declaration))
        } else {
            Condition::Expression(self.expression()?)
        };
        self.expect(end)?;
        Ok(condition)
    }

    fn parenthesized_condition(&mut self) -> Parsed<Condition> {
        self.expect(LeftParen)?;
        self.condition(RightParen)
    }

    fn if_statement(&mut self) -> Parsed<StatementKind> {
        let condition = self.parenthesized_condition()?;
        let then = self.substatement()?;
        if !self.eat_keyword(Keyword::Else) {
            self.mark_lone_branch(then);
            return Ok(StatementKind::If(condition, then, None));
        }
        if self.keyword != Keyword::If {
            return Ok(StatementKind::If(condition, then, Some(self.substatement()?)));
        }
        self.deepen(CHAIN_COST)?;
        let span = self.advance();
        let kind = self.if_statement()?;
        self.depth -= CHAIN_COST;
        Ok(StatementKind::If(condition, then, Some(self.add(Statement { kind, attributes: List::EMPTY, span }))))
    }

    fn for_loop(&mut self) -> Parsed<StatementKind> {
        let opening = self.expect(LeftParen)?;
        let start = self.simple_statement(List::EMPTY)?;
        let start = Some(self.add(start));
        let condition = if self.eat(Semicolon) { None } else { Some(self.condition(Semicolon)?) };
        let step = self.optional_expression(RightParen)?;
        let body = self.substatement()?;
        self.mark_loop_body(body);
        self.record_scope(ScopeKind::For, opening);
        Ok(StatementKind::Loop(self.add(Loop { start, condition, step, body, tests_first: true })))
    }

    fn while_loop(&mut self) -> Parsed<StatementKind> {
        let condition = Some(self.parenthesized_condition()?);
        let body = self.substatement()?;
        self.mark_loop_body(body);
        Ok(StatementKind::Loop(self.add(Loop { start: None, condition, step: None, body, tests_first: true })))
    }

    fn do_loop(&mut self) -> Parsed<StatementKind> {
        let body = self.substatement()?;
        if !self.eat_keyword(Keyword::While) {
            return Err(self.expected("'while'"));
        }
        let condition = Some(Condition::Expression(self.parenthesized()?));
        self.expect(Semicolon)?;
        Ok(StatementKind::Loop(self.add(Loop { start: None, condition, step: None, body, tests_first: false })))
    }

    fn switch(&mut self) -> Parsed<StatementKind> {
        Ok(StatementKind::Switch(self.parenthesized_condition()?, self.substatement()?))
    }
}
