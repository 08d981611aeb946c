//! Expressions: the dispatch, names and casts.

use super::convert::Manner;
use super::*;
use crate::tree::CastKind;
use ast::ExpressionKind as Syntax;

impl Checker<'_> {
    #[inline]
    pub(super) fn operand(&mut self, id: Id<ast::Expression>) -> Checked<ExpressionId> {
        self.expression(&self.ast[id])
    }

    /// Checks every one, so that each reports its own error.
    pub(super) fn operands(&mut self, list: List<ast::Expression>) -> Checked<Operands> {
        let mut operands = Operands::new();
        for syntax in &self.ast[list] {
            if let Ok(operand) = self.expression(syntax) {
                operands.push(operand);
            }
        }
        if operands.len() == list.len() { Ok(operands) } else { Err(Failed) }
    }

    #[inline(always)]
    pub(super) fn expression(&mut self, syntax: &ast::Expression) -> Checked<ExpressionId> {
        // Nothing is commoner than a local variable.
        if let Syntax::Name(symbol) = syntax.kind
            && let Some(Entity::Local(local)) = self.scopes.in_blocks(symbol, self.context.frame)
        {
            self.record(syntax.span, Meaning::Local(local), self.program[local].span);
            return Ok(self.add(ExpressionKind::Local(local), self.program[local].ty, syntax.span));
        }
        self.any_expression(syntax)
    }

    fn any_expression(&mut self, syntax: &ast::Expression) -> Checked<ExpressionId> {
        let span = syntax.span;
        match syntax.kind {
            Syntax::Bool(value) => Ok(self.add_constant(Constant::Bool(value), Element::Bool, span)),
            Syntax::Integer { value, unsigned, longs, decimal } => {
                Ok(self.integer_literal(value, unsigned, longs, decimal, span))
            }
            Syntax::Float(value, suffix) => Ok(self.float_literal(value, suffix, span)),
            Syntax::Character(letter) => Ok(self.integer_literal(letter.into(), false, 0, true, span)),
            Syntax::String(text) => Ok(self.string(text, span)),
            Syntax::This => self.this(span),
            Syntax::Name(_) | Syntax::Path(_) => self.name(syntax),
            _ => self.deeper(1, span, |this| this.operation(syntax)),
        }
    }

    fn operation(&mut self, syntax: &ast::Expression) -> Checked<ExpressionId> {
        let span = syntax.span;
        match syntax.kind {
            Syntax::Unary(operator, operand) => {
                let operand = self.operand(operand)?;
                self.unary(operator, operand, span)
            }
            Syntax::Binary(operator, left, right) => {
                let (left, right) = (self.operand(left), self.operand(right));
                self.binary(operator, left?, right?, span)
            }
            Syntax::Assign(operator, target, value) => self.assignment(operator, target, value, span),
            Syntax::Conditional(condition, then, otherwise) => {
                let (condition, then, otherwise) =
                    (self.operand(condition), self.operand(then), self.operand(otherwise));
                self.conditional(condition?, then?, otherwise?, span)
            }
            Syntax::Comma(first, second) => {
                let (first, second) = (self.operand(first).map(|it| self.discard(it)), self.operand(second)?);
                Ok(self.add(ExpressionKind::Comma(first?, second), self.type_of(second), span))
            }
            Syntax::Cast(target, operand) => {
                let (target, operand) = (self.type_name(&self.ast[target]), self.operand(operand));
                self.cast(operand?, target?, span)
            }
            Syntax::Call(callee, arguments) => self.call(callee, arguments),
            Syntax::Index(base, index) => self.index(base, index, span),
            Syntax::Member(base, symbol) => {
                let base = self.operand(base)?;
                self.member_access(base, ast::Name { symbol, span })
            }
            Syntax::MemberPath(base, path) => self.qualified_member_access(base, path),
            Syntax::SizeOf(operand) => self.size_of(operand, span),
            Syntax::InitializerList(_) => self.fail(span, "a list in braces can only initialise a variable"),
            _ => self.fail(span, "expected an expression"),
        }
    }

    /// What remains of an expression whose value is not used.
    pub(super) fn discard(&self, value: ExpressionId) -> ExpressionId {
        match self.program[value].kind {
            ExpressionKind::Heap { index, .. } if self.types.as_resource(self.type_of(value)).is_none() => index,
            _ => value,
        }
    }

    /// An expression of which only the type matters.
    pub(super) fn unevaluated(&mut self, syntax: &ast::Expression) -> Checked<ExpressionId> {
        let outer = std::mem::replace(&mut self.context.is_evaluated, false);
        let value = self.expression(syntax);
        self.context.is_evaluated = outer;
        value
    }

    fn string(&mut self, text: Symbol, span: Span) -> ExpressionId {
        let ty = self.types.intern(Kind::String);
        self.add(ExpressionKind::String(text), ty, span)
    }

    pub(super) fn this(&mut self, span: Span) -> Checked<ExpressionId> {
        match self.context.this {
            Some(this) => Ok(self.add(ExpressionKind::Local(this), self.program[this].ty, span)),
            None => self.fail(span, "'this' exists only in a method that is not static"),
        }
    }

    fn name(&mut self, syntax: &ast::Expression) -> Checked<ExpressionId> {
        let (entity, segment) = self.named_entity(syntax)?;
        self.entity_value(entity, &segment)
    }

    #[inline]
    pub(super) fn entity_value(&mut self, entity: Entity, segment: &ast::Segment) -> Checked<ExpressionId> {
        let span = segment.name.span;
        match (entity, segment.arguments) {
            (Entity::Local(local), None) => Ok(self.add(ExpressionKind::Local(local), self.program[local].ty, span)),
            (Entity::Global(global), None) => {
                Ok(self.add(ExpressionKind::Global(global), self.program[global].ty, span))
            }
            (Entity::Constant(ty, value) | Entity::Number(ty, value), None) => {
                Ok(self.add(ExpressionKind::Constant(value), ty, span))
            }
            _ => self.uncommon_value(entity, segment),
        }
    }

    fn uncommon_value(&mut self, entity: Entity, segment: &ast::Segment) -> Checked<ExpressionId> {
        let name = segment.name;
        match entity {
            _ if self.is_type(entity) => self.fail_on_name(name, "{} is a type, not a value"),
            Entity::Template(template) => {
                let instance = self.instance(template, segment)?;
                self.entity_value(instance, &ast::Segment { name, arguments: None })
            }
            Entity::Functions(_) | Entity::Intrinsic(_) | Entity::PointerCast { .. } => {
                self.fail_on_name(name, "the function {} must be called")
            }
            Entity::Namespace(_) => self.fail_on_name(name, "{} is a namespace, not a value"),
            Entity::Heap { .. } => self.fail_on_name(name, "{} must be indexed"),
            _ if segment.arguments.is_some() => self.fail_on_name(name, "{} is not a template"),
            Entity::String(text) => Ok(self.string(text, name.span)),
            Entity::Field(owner, index) if self.context.this.is_some() => {
                let this = self.this(name.span)?;
                self.field(this, owner, index, name)
            }
            Entity::Field(..) => self.fail_on_name(name, "the field {} needs an object"),
            _ => Err(Failed),
        }
    }

    pub(super) fn cast(&mut self, value: ExpressionId, target: TypeId, span: Span) -> Checked<ExpressionId> {
        if target != types::VOID {
            self.require_complete(target, span)?;
        }
        if let (Kind::BufferPointer { .. }, Some(_)) = (self.types.kind(target), self.numeric_of(value)) {
            let address = self.convert(value, types::scalar(Element::Uint64))?;
            return Ok(self.add(ExpressionKind::Cast(CastKind::Pointer, address), target, span));
        }
        let result = self.convert_at(value, target, Manner::Explicit, span)?;
        // A literal that has been cast is no longer one to warn about, though the cast is folded into it.
        Ok(match self.folded(result) {
            Some(number @ Constant::Float(_)) => self.add(ExpressionKind::Constant(number), self.type_of(result), span),
            _ => result,
        })
    }

    fn size_of(&mut self, operand: Id<ast::Expression>, span: Span) -> Checked<ExpressionId> {
        let ty = match self.as_type(&self.ast[operand])? {
            Some((ty, _)) => ty,
            None => self.unevaluated(&self.ast[operand]).map(|value| self.type_of(value))?,
        };
        self.require_complete(ty, span)?;
        match self.size_and_alignment(ty).and_then(|(size, _)| u32::try_from(size).ok()) {
            Some(size) => Ok(self.add_constant(Constant::Integer(size.into()), Element::Uint, span)),
            None => self.fail_on_type(span, "{} has no size", ty),
        }
    }
}
