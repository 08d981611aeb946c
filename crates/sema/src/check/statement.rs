//! Statements, and whether control can reach the end of them.

use super::*;
use crate::fold;
use crate::tree::{Block, Case, StatementKind};
use ast::StatementKind as Syntax;
use hlslc_interface::{BranchHint, LoopHint};

#[derive(Clone, Copy, Default)]
pub(super) struct Flow {
    pub is_reachable: bool,
    can_break: bool,
    can_continue: bool,
    /// Whether a reachable `break` has left the innermost loop or switch.
    has_broken: bool,
    has_continued: bool,
}

/// A switch whose body is being checked.
struct OpenSwitch {
    selector: TypeId,
    is_reachable: bool,
    /// Where the statements of the last case start.
    mark: usize,
    cases: Vec<Case>,
    labels: FxHashMap<i64, Span>,
}

impl Checker<'_> {
    pub(super) fn emit(&mut self, kind: StatementKind, span: Span) {
        self.lint_statement(kind);
        self.body.statements.push(Statement { kind, span });
    }

    pub(super) fn take_block(&mut self, mark: usize) -> Block {
        Run::append(&mut self.program.statements, self.body.statements.drain(mark..))
    }

    pub(super) fn statement_list(&mut self, list: List<ast::Statement>) {
        for statement in &self.ast[list] {
            self.recovering_statement(statement);
        }
    }

    fn recovering_statement(&mut self, statement: &ast::Statement) {
        let result = self.statement(statement);
        self.account_for(result);
    }

    fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, scope) = (self.context.block, self.context.scope);
        self.context.block = self.scopes.block_mark();
        let result = check(self);
        self.scopes.close_block(self.context.block);
        (self.context.block, self.context.scope) = (outer, scope);
        result
    }

    fn substatement(&mut self, statement: Id<ast::Statement>) -> Block {
        let mark = self.body.statements.len();
        self.in_block(|this| this.recovering_statement(&this.ast[statement]));
        self.take_block(mark)
    }

    fn statement(&mut self, statement: &ast::Statement) -> Checked<()> {
        let (ast, span) = (self.ast, statement.span);
        self.settle_conversions();
        let (branch_hint, loop_hint) =
            if statement.attributes.is_empty() { Default::default() } else { self.hints(statement) };
        match statement.kind {
            Syntax::Empty => {}
            Syntax::Expression(expression) => {
                let value = self.unused(expression)?;
                self.emit(StatementKind::Expression(value), span);
            }
            Syntax::Declaration(declaration) => self.declaration(&ast[declaration])?,
            Syntax::Block(list) => self.in_block(|this| this.statement_list(list)),
            Syntax::If(condition, then, otherwise) => {
                self.in_block(|this| this.if_statement(condition, then, otherwise, branch_hint, span))?
            }
            Syntax::Loop(id) => self.loop_statement(&ast[id], loop_hint, span)?,
            Syntax::Switch(selector, body) => {
                self.in_block(|this| this.switch(selector, &ast[body], branch_hint, span))?
            }
            Syntax::Case(_) | Syntax::Default => {
                return self
                    .fail(span, "a case label must stand directly in a switch, not in a branch or loop or outside it");
            }
            Syntax::Break | Syntax::Continue => self.jump(matches!(statement.kind, Syntax::Break), span)?,
            Syntax::Discard => self.emit(StatementKind::Discard, span),
            Syntax::Return(value) => {
                let result = self.return_statement(value, span);
                self.context.flow.is_reachable = false;
                result?;
            }
        }
        Ok(())
    }

    #[inline]
    fn unused(&mut self, syntax: Id<ast::Expression>) -> Checked<ExpressionId> {
        let value = self.operand(syntax)?;
        self.lint_unused(syntax, value);
        Ok(self.discard(value))
    }

    fn jump(&mut self, is_break: bool, span: Span) -> Checked<()> {
        let flow = &mut self.context.flow;
        match is_break {
            true if flow.can_break => flow.has_broken |= flow.is_reachable,
            false if flow.can_continue => flow.has_continued |= flow.is_reachable,
            true => return self.fail(span, "'break' must be inside a loop or a switch"),
            false => return self.fail(span, "'continue' must be inside a loop"),
        }
        flow.is_reachable = false;
        self.emit(if is_break { StatementKind::Break } else { StatementKind::Continue }, span);
        Ok(())
    }

    #[inline(never)]
    fn return_statement(&mut self, value: Option<Id<ast::Expression>>, span: Span) -> Checked<()> {
        let function = self.context.function.ok_or(Failed)?;
        let result = self.program[function].result;
        value.into_iter().filter(|_| result != types::VOID).for_each(|value| self.lint_comma(value));
        let value = match value.map(|value| self.operand(value)).transpose()? {
            None if result == types::VOID => None,
            None => return self.fail_on_type(span, "this function must return a value of type {}", result),
            Some(value) if result != types::VOID => {
                self.lint_coherence(value, Some(self.program[function].result_coherence), span);
                Some(self.convert(value, result)?)
            }
            Some(value) if self.type_of(value) == types::VOID => {
                self.emit(StatementKind::Expression(value), span);
                None
            }
            Some(_) => return self.fail(span, "a void function cannot return a value"),
        };
        self.emit(StatementKind::Return(value), span);
        Ok(())
    }

    /// The value of a condition, after emitting the variable that it declares, if any.
    #[inline(never)]
    fn controlling_value(&mut self, condition: ast::Condition) -> Checked<ExpressionId> {
        let ast = self.ast;
        match condition {
            ast::Condition::Expression(expression) => self.operand(expression),
            ast::Condition::Declaration(declaration) => {
                self.declaration(&ast[declaration])?;
                let ast::Declaration::Variables(_, declarators) = ast[declaration] else { return Err(Failed) };
                let name = ast[declarators].first().ok_or(Failed)?.name;
                self.expression(&ast::Expression { kind: ast::ExpressionKind::Name(name.symbol), span: name.span })
            }
        }
    }

    fn controlling_condition(&mut self, condition: ast::Condition) -> Checked<ExpressionId> {
        let value = self.controlling_value(condition)?;
        if let ast::Condition::Expression(syntax) = condition {
            self.lint_condition(syntax, value);
        }
        self.condition(value)
    }

    fn known_truth(&self, condition: Checked<ExpressionId>) -> Option<bool> {
        self.folded(condition.ok()?).map(fold::is_true)
    }

    fn if_statement(
        &mut self,
        condition: ast::Condition,
        then: Id<ast::Statement>,
        otherwise: Option<Id<ast::Statement>>,
        hint: BranchHint,
        span: Span,
    ) -> Checked<()> {
        let condition = self.controlling_condition(condition);
        let (before, truth) = (self.context.flow.is_reachable, self.known_truth(condition));
        self.context.flow.is_reachable = before && truth != Some(false);
        let then = self.substatement(then);
        let after_then = std::mem::replace(&mut self.context.flow.is_reachable, before && truth != Some(true));
        let otherwise = otherwise.map_or(Run::EMPTY, |otherwise| self.substatement(otherwise));
        self.context.flow.is_reachable |= after_then;
        self.emit(StatementKind::If { condition: condition?, then, otherwise, hint }, span);
        Ok(())
    }

    #[inline(never)]
    fn loop_statement(&mut self, syntax: &ast::Loop, hint: LoopHint, span: Span) -> Checked<()> {
        let mut leaked = SmallVec::<[_; 2]>::new();
        let result = self.in_block(|this| {
            if let Some(start) = syntax.start {
                this.recovering_statement(&this.ast[start]);
                leaked.extend(this.scopes.block_names(this.context.block));
            }
            this.in_block(|this| this.loop_proper(syntax, hint, span))
        });
        // Before HLSL 2021, what a `for` declares lasts until the end of the enclosing block.
        if !self.since(LanguageVersion::V2021) {
            for (name @ ast::Name { symbol, .. }, entity) in leaked {
                let hides = self.declared_here(symbol).is_some();
                self.bind(name, entity);
                if let Entity::Local(local) = entity {
                    if hides {
                        let message = format!("this hides the earlier '{}', after the loop too", self.text(symbol));
                        self.warn("for-redefinition", self.program[local].span, message);
                    }
                    self.body.leaked.insert(local);
                }
            }
        }
        result
    }

    fn loop_proper(&mut self, syntax: &ast::Loop, hint: LoopHint, span: Span) -> Checked<()> {
        let (outer, mark) = (self.context.flow, self.body.statements.len());
        let mut condition =
            syntax.condition.filter(|_| syntax.tests_first).map(|condition| self.controlling_condition(condition));
        let step = syntax.step.map(|step| self.unused(step));
        let mut truth = condition.map_or(Some(true), |condition| self.known_truth(condition));
        if let (Some(ast::Condition::Declaration(_)), Some(Ok(value))) = (syntax.condition, condition) {
            // The variable is declared anew on every round, so the test moves into the body.
            let leave = Run::append(&mut self.program.statements, [Statement { kind: StatementKind::Break, span }]);
            self.emit(
                StatementKind::If { condition: value, then: Run::EMPTY, otherwise: leave, hint: BranchHint::None },
                span,
            );
            condition = None;
        }
        let is_reachable = outer.is_reachable && truth != Some(false);
        self.context.flow =
            Flow { is_reachable, can_break: true, can_continue: true, has_broken: false, has_continued: false };
        self.in_block(|this| this.recovering_statement(&this.ast[syntax.body]));
        let (body, inner) = (self.take_block(mark), self.context.flow);
        if !syntax.tests_first {
            condition = syntax.condition.map(|condition| self.controlling_condition(condition));
            truth = condition.and_then(|condition| self.known_truth(condition));
        }
        let reaches_test =
            if syntax.tests_first { outer.is_reachable } else { inner.is_reachable || inner.has_continued };
        self.context.flow = Flow { is_reachable: inner.has_broken || reaches_test && truth != Some(true), ..outer };
        let (condition, step) = (condition.transpose()?, step.transpose()?);
        self.emit(StatementKind::Loop { condition, step, body, tests_first: syntax.tests_first, hint }, span);
        Ok(())
    }

    fn selector(&mut self, value: ExpressionId) -> Checked<ExpressionId> {
        let element = match self.numeric_of(value) {
            Some(Numeric { element, shape }) if shape.count() == 1 => match element.rank() {
                64 if element.is_integer() => element,
                _ if element.is_unsigned() => Element::Uint,
                _ => Element::Int,
            },
            _ => {
                return self.fail_on_type(
                    self.span_of(value),
                    "a switch needs an integer, not {}",
                    self.type_of(value),
                );
            }
        };
        self.cast(value, types::scalar(element), self.span_of(value))
    }

    #[inline(never)]
    fn switch(&mut self, selector: ast::Condition, body: &ast::Statement, hint: BranchHint, span: Span) -> Checked<()> {
        let value = self.controlling_value(selector);
        let written = value.map(|value| self.program[value]);
        let selector = value.and_then(|value| self.selector(value));
        let outer = self.context.flow;
        self.context.flow = Flow { is_reachable: false, can_break: true, has_broken: false, ..outer };
        let mut open = OpenSwitch {
            selector: selector.map_or(types::INT, |selector| self.type_of(selector)),
            is_reachable: outer.is_reachable,
            mark: self.body.statements.len(),
            cases: Vec::new(),
            labels: FxHashMap::default(),
        };
        self.switch_body(body, &mut open);
        self.close_case(&mut open);
        if let Ok(written) = written {
            self.lint_switch(written, &open.labels, open.cases.iter().any(|case| case.is_default), span);
        }
        let is_total = self.is_total_switch(written.map_or(types::INT, |written| written.ty), &open.cases);
        let inner = self.context.flow;
        let is_reachable = inner.is_reachable || inner.has_broken || outer.is_reachable && !is_total;
        self.context.flow = Flow { is_reachable, has_continued: inner.has_continued, ..outer };
        let cases = Run::append(&mut self.program.cases, open.cases);
        self.emit(StatementKind::Switch { selector: selector?, cases, hint }, span);
        Ok(())
    }

    /// Whether some case is taken for every value of the selector's type, or for every member of its enum.
    pub(super) fn is_total_switch(&self, selector: TypeId, cases: &[Case]) -> bool {
        let covers = |index: u32| {
            let handled: FxHashSet<_> = cases.iter().flat_map(|case| &case.values).collect();
            self.enums[index as usize].values.iter().all(|value| handled.contains(value))
        };
        cases.iter().any(|case| case.is_default)
            || matches!(self.types.kind(selector), Kind::Enum(index, _) if covers(index))
    }

    fn switch_body(&mut self, statement: &ast::Statement, open: &mut OpenSwitch) {
        let ast = self.ast;
        let result = match statement.kind {
            Syntax::Block(list) => {
                self.in_block(|this| ast[list].iter().for_each(|inner| this.switch_body(inner, open)));
                Ok(())
            }
            Syntax::Case(value) => self.label(Some(&ast[value]), statement.span, open),
            Syntax::Default => self.label(None, statement.span, open),
            _ => self.statement(statement),
        };
        self.account_for(result);
    }

    /// Ends the last case. Of what precedes the first label, only the declarations can matter.
    fn close_case(&mut self, open: &mut OpenSwitch) {
        if let Some(case) = open.cases.last_mut() {
            case.body = self.take_block(open.mark);
            return;
        }
        for statement in self.body.statements.split_off(open.mark) {
            if let StatementKind::Declare(local, _) = statement.kind {
                self.emit(StatementKind::Declare(local, None), statement.span);
            }
        }
        open.mark = self.body.statements.len();
    }

    fn label(&mut self, value: Option<&ast::Expression>, span: Span, open: &mut OpenSwitch) -> Checked<()> {
        self.context.flow.is_reachable = open.is_reachable;
        if value.is_none() && open.cases.iter().any(|case| case.is_default) {
            return self.fail(span, "this switch already has a default label");
        }
        if open.cases.is_empty() || self.body.statements.len() > open.mark {
            self.close_case(open);
            open.cases.push(Case { values: Vec::new(), is_default: false, body: Run::EMPTY, span });
        }
        let case = open.cases.last_mut().ok_or(Failed)?;
        let Some(value) = value else {
            case.is_default = true;
            return Ok(());
        };
        let element = self.types.numeric(open.selector).ok_or(Failed)?.element;
        let Constant::Integer(value) = fold::integer(self.integer_constant(value, "a case label")?, element) else {
            return Err(Failed);
        };
        case.values.push(value);
        if open.labels.insert(value, span).is_none() {
            Ok(())
        } else {
            self.fail(span, format!("duplicate case value {value}"))
        }
    }
}
