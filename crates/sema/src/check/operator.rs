//! Unary, binary, conditional and assignment operators.

use super::convert::Manner;
use super::*;
use crate::fold;
use crate::tree::{Argument, BinaryOperator, Intrinsic, Passing, Role, UnaryOperator};

impl Checker<'_> {
    /// The type of an operand that must be a scalar, vector or matrix.
    #[inline]
    fn arithmetic(&mut self, operand: ExpressionId, operator: &str, span: Span) -> Checked<Numeric> {
        match self.numeric_of(operand) {
            Some(numeric) => Ok(numeric),
            None => Err(self.not_arithmetic(operand, operator, span)),
        }
    }

    #[cold]
    fn not_arithmetic(&mut self, operand: ExpressionId, operator: &str, span: Span) -> Failed {
        let ty = self.describe(self.type_of(operand));
        self.error(span, format!("'{operator}' needs a scalar, vector or matrix, not '{ty}'"))
    }

    /// Unlike C++, HLSL keeps an enum's type through arithmetic.
    fn enum_of(&self, operand: ExpressionId) -> Option<TypeId> {
        Some(self.type_of(operand)).filter(|&ty| matches!(self.types.kind(ty), Kind::Enum(..)))
    }

    fn is_struct(&self, operand: ExpressionId) -> bool {
        self.types.as_struct(self.type_of(operand)).is_some()
    }

    fn has_operator(&mut self, operand: ExpressionId, spelling: &str) -> Option<(u32, Symbol)> {
        let owner = self.types.as_struct(self.type_of(operand))?;
        let symbol = self.interner.lookup(&format!("operator{spelling}"))?;
        match self.member(self.structs[owner.index()].scope, symbol, scope::Wanted::Anything)? {
            Entity::Functions(set) => Some((set, symbol)),
            _ => None,
        }
    }

    /// Calls the operator that `object`'s struct overloads, if it does.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        object: ExpressionId,
        rest: &[ExpressionId],
        span: Span,
    ) -> Option<Checked<ExpressionId>> {
        let (set, symbol) = self.has_operator(object, spelling)?;
        self.note_overloaded_operator(span);
        Some(self.call_method(set, &ast::Segment { name: ast::Name { symbol, span }, arguments: None }, object, rest))
    }

    #[inline(never)]
    pub(super) fn unary(
        &mut self,
        operator: ast::UnaryOperator,
        operand: ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        use ast::UnaryOperator::*;
        if self.is_struct(operand)
            && let Some(call) = self.overloaded_operator(operator.spelling(), operand, &[], span)
        {
            return call;
        }
        let source = self.arithmetic(operand, operator.spelling(), span)?;
        let promoted = if source.element == Element::Bool { Element::Int } else { source.element };
        let (operator, element) = match operator {
            Plus => return Ok(self.convert_numeric(operand, source, Numeric { element: promoted, ..source })),
            Negate => (UnaryOperator::Negate, promoted),
            Not => (UnaryOperator::Not, Element::Bool),
            Complement if promoted.is_integer() => (UnaryOperator::Complement, promoted),
            Complement => return self.fail_on_type(span, "'~' needs integers, not {}", self.type_of(operand)),
            PreIncrement | PreDecrement | PostIncrement | PostDecrement => return self.step(operator, operand, span),
        };
        let operand = self.convert_numeric(operand, source, Numeric { element, ..source });
        let folded = self.folded(operand).and_then(|value| fold::unary(operator, value, self.stored(element)));
        let kind = folded.map_or(ExpressionKind::Unary(operator, operand), ExpressionKind::Constant);
        let enumeration = self.enum_of(operand).filter(|_| element == source.element);
        Ok(self.add(kind, enumeration.unwrap_or(types::numeric(element, source.shape)), span))
    }

    fn step(&mut self, operator: ast::UnaryOperator, target: ExpressionId, span: Span) -> Checked<ExpressionId> {
        use ast::UnaryOperator::*;
        let ty = self.type_of(target);
        if !matches!(self.types.kind(ty), Kind::Numeric(numeric, _) if numeric.element != Element::Bool) {
            return self.fail_on_type(span, "a value of type {} cannot be incremented or decremented", ty);
        }
        self.require_writable(target, span)?;
        self.body.modifications += 1;
        let is_increment = matches!(operator, PreIncrement | PostIncrement);
        Ok(self.add(
            ExpressionKind::Step {
                target,
                is_increment,
                is_postfix: matches!(operator, PostIncrement | PostDecrement),
            },
            ty,
            span,
        ))
    }

    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        if self.is_plain_arithmetic(operator, left, right) {
            return Ok(self.add(ExpressionKind::Binary(operator, left, right), self.type_of(left), span));
        }
        if self.is_struct(left)
            && let Some(call) = self.overloaded_operator(operator.spelling(), left, &[right], span)
        {
            return call;
        }
        let first = self.arithmetic(left, operator.spelling(), span)?;
        let second = self.arithmetic(right, operator.spelling(), span)?;
        self.note_operator(operator, [left, right], span);
        if operator.is_logical() && self.since(LanguageVersion::V2021) {
            return self.short_circuit(operator, left, right, span);
        }
        let enumeration = self.enum_of(left).filter(|&ty| ty == self.type_of(right) || operator.is_shift());
        let element = self.computation_element(operator, first.element, second.element, span)?;
        let common = Numeric { element, shape: self.common_shape(left, right, span)? };
        self.lint_operand(left, first, common);
        if !operator.is_shift() {
            self.lint_operand(right, second, common);
        } else if first.element.is_literal() && !second.element.is_literal() {
            self.warn(
                "ambig-lit-shift",
                span,
                "the literal's type is unclear; give it a suffix such as 'u', or a cast",
            );
        }
        if operator.is_comparison() {
            self.withdraw_conversions();
        }
        let (left, right) = (self.convert_numeric(left, first, common), self.convert_numeric(right, second, common));
        let ty = match enumeration {
            _ if operator.is_comparison() => types::numeric(Element::Bool, common.shape),
            Some(ty) if self.types.numeric(ty) == Some(common) => ty,
            _ => types::numeric(element, common.shape),
        };
        let folded = self
            .folded(left)
            .zip(self.folded(right))
            .and_then(|(left, right)| fold::binary(operator, left, right, self.stored(element)));
        let result = match folded {
            Some(value) => self.add(ExpressionKind::Constant(value), ty, span),
            None if element.is_literal() && operator.is_comparison() => {
                self.compare_literals(operator, left, right, common, span)
            }
            None => self.add(ExpressionKind::Binary(operator, left, right), ty, span),
        };
        // Bitwise operators on `bool`s give `int`s, but need not compute in them.
        let widens = element == Element::Bool && operator.is_bitwise();
        Ok(if widens {
            self.convert_numeric(result, common, Numeric { element: Element::Int, ..common })
        } else {
            result
        })
    }

    /// The commonest case, in which nothing is converted, folded or refused.
    #[inline(always)]
    fn is_plain_arithmetic(&self, operator: BinaryOperator, left: ExpressionId, right: ExpressionId) -> bool {
        use BinaryOperator::*;
        let ty = self.type_of(left);
        matches!(operator, Add | Subtract | Multiply | Divide)
            && ty == self.type_of(right)
            && self.types.numeric(ty).is_some_and(|Numeric { element, shape }| {
                matches!(element, Element::Float | Element::Int | Element::Uint) && ty == types::numeric(element, shape)
            })
            && (self.folded(left).is_none() || self.folded(right).is_none())
    }

    fn compare_literals(
        &mut self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        common: Numeric,
        span: Span,
    ) -> ExpressionId {
        let (first, second) = (self.natural_element(left, common.element), self.natural_element(right, common.element));
        let concrete = Numeric { element: if first == second { first } else { Element::Int64 }, ..common };
        let (left, right) =
            (self.convert_numeric(left, common, concrete), self.convert_numeric(right, common, concrete));
        self.add(ExpressionKind::Binary(operator, left, right), types::numeric(Element::Bool, common.shape), span)
    }

    #[inline]
    fn common_shape(&mut self, left: ExpressionId, right: ExpressionId, span: Span) -> Checked<Shape> {
        let (first, second) = self.numeric_of(left).zip(self.numeric_of(right)).ok_or(Failed)?;
        if first.shape == second.shape {
            return Ok(first.shape);
        }
        let Some(shape) = first.shape.combine(second.shape) else {
            return self.fail(
                span,
                format!("the shapes of the operands ({}) do not match", self.describe_operands(&[left, right])),
            );
        };
        Ok(shape)
    }

    #[inline]
    fn lint_operand(&mut self, operand: ExpressionId, source: Numeric, target: Numeric) {
        if source != target {
            self.lint_conversion(operand, source, target, self.span_of(operand));
        }
    }

    fn computation_element(
        &mut self,
        operator: BinaryOperator,
        left: Element,
        right: Element,
        span: Span,
    ) -> Checked<Element> {
        use BinaryOperator::*;
        if (operator.is_shift() || operator.is_bitwise()) && (left.is_float() || right.is_float()) {
            return self.fail(span, format!("'{}' needs integers", operator.spelling()));
        }
        let element =
            match operator {
                LogicalAnd | LogicalOr => return Ok(Element::Bool),
                ShiftLeft | ShiftRight if left == Element::LiteralInt && !right.is_literal() => {
                    if right == Element::Uint { Element::Uint } else { Element::Int }
                }
                ShiftLeft | ShiftRight => left,
                _ => left.combine(right),
            };
        match (operator, element) {
            (Equal | NotEqual | BitAnd | BitOr | BitXor, _) => Ok(element),
            (_, Element::Bool) => Ok(Element::Int),
            (Divide | Remainder, Element::Min12Int | Element::Min16Int) => {
                self.fail(span, "signed minimum-precision integers cannot be divided; cast to 'int'")
            }
            (Remainder, Element::Double) => self.fail(span, "'%' is not available for 'double'; cast to 'float'"),
            _ => Ok(element),
        }
    }

    fn short_circuit(
        &mut self,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        let is_or = operator == BinaryOperator::LogicalOr;
        if [left, right]
            .iter()
            .any(|&operand| self.numeric_of(operand).is_some_and(|numeric| numeric.shape != Shape::Scalar))
        {
            let (spelling, function) = (operator.spelling(), if is_or { "or" } else { "and" });
            return self.fail(
                span,
                format!("the operands of '{spelling}' must be scalars; for vectors and matrices, use {function}()"),
            );
        }
        let (left, right) = (self.condition(left)?, self.condition(right)?);
        let decided = self.add_constant(Constant::Bool(is_or), Element::Bool, span);
        let (then, otherwise) = if is_or { (decided, right) } else { (right, decided) };
        Ok(self.choose(left, then, otherwise, span))
    }

    fn choose(
        &mut self,
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
        span: Span,
    ) -> ExpressionId {
        let chosen =
            self.folded(condition).and_then(|value| self.folded(if fold::is_true(value) { then } else { otherwise }));
        let kind = chosen.map_or(ExpressionKind::Conditional(condition, then, otherwise), ExpressionKind::Constant);
        self.add(kind, self.type_of(then), span)
    }

    #[inline(never)]
    pub(super) fn conditional(
        &mut self,
        mut condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        let mut mask = self.arithmetic(condition, "?:", span)?;
        let is_lazy = self.since(LanguageVersion::V2021);
        let is_scalar =
            |value| matches!(self.types.kind(self.type_of(value)), Kind::Numeric(it, _) if it.shape == Shape::Scalar);
        // Between two scalars, HLSL 202x chooses as C++ does: by a condition that converts to one `bool`.
        if self.since(LanguageVersion::V202x) && mask.shape.count() > 1 && is_scalar(then) && is_scalar(otherwise) {
            (condition, mask) = (
                self.convert_at(condition, types::BOOL, Manner::Explicit, span)?,
                Numeric { element: Element::Bool, shape: Shape::Scalar },
            );
        }
        if is_lazy && mask.shape.count() > 1 {
            return self.fail(span, "the condition of '?:' must be a scalar; for vectors and matrices, use select()");
        }
        let is_same = self.types.same(self.type_of(then), self.type_of(otherwise));
        let is_enum = is_same && matches!(self.types.kind(self.type_of(then)), Kind::Enum(..));
        let Some((first, second)) =
            self.numeric_of(then).zip(self.numeric_of(otherwise)).filter(|_| !is_enum || mask.shape.count() > 1)
        else {
            return self.object_conditional(condition, then, otherwise, span);
        };
        let mut shape = self.common_shape(then, otherwise, span)?;
        if mask.shape.count() > 1 && shape != mask.shape {
            if shape.count() > 1 && !(shape.count() == mask.shape.count() && mask.shape.converts_to(shape)) {
                return self.fail(span, "the condition of '?:' must have the shape of its results");
            }
            shape = if shape.count() == 1 { mask.shape } else { shape };
        }
        let common = Numeric { element: first.element.combine(second.element), shape };
        self.lint_operand(then, first, common);
        self.lint_operand(otherwise, second, common);
        let (then, otherwise) =
            (self.convert_numeric(then, first, common), self.convert_numeric(otherwise, second, common));
        let are_constants = self.folded(then).is_some() && self.folded(otherwise).is_some();
        if is_lazy || are_constants && self.folded(condition).is_some() {
            let condition = self.condition(condition)?;
            let result = self.choose(condition, then, otherwise, span);
            self.program[result].ty = types::numeric(common.element, shape);
            return Ok(result);
        }
        let condition = self.convert_numeric(condition, mask, Numeric { element: Element::Bool, shape });
        Ok(self.select([condition, then, otherwise], types::numeric(common.element, shape), span))
    }

    fn object_conditional(
        &mut self,
        condition: ExpressionId,
        then: ExpressionId,
        otherwise: ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        let is_heap_entry = |this: &Self, value| matches!(this.types.kind(this.type_of(value)), Kind::HeapEntry { .. });
        let ty = self.type_of(if is_heap_entry(self, then) { otherwise } else { then });
        if !self.types.same(ty, self.type_of(otherwise)) && !is_heap_entry(self, otherwise) {
            return self.fail(
                span,
                format!("the results of '?:' ({}) have different types", self.describe_operands(&[then, otherwise])),
            );
        }
        let (condition, then, otherwise) =
            (self.condition(condition)?, self.convert(then, ty)?, self.convert(otherwise, ty)?);
        let is_lazy = self.since(LanguageVersion::V2021)
            || ty == types::VOID
            || is_heap_entry(self, then)
            || self.folded(then).is_some() && self.folded(otherwise).is_some();
        Ok(if is_lazy {
            self.choose(condition, then, otherwise, span)
        } else {
            self.select([condition, then, otherwise], ty, span)
        })
    }

    fn select(&mut self, operands: [ExpressionId; 3], ty: TypeId, span: Span) -> ExpressionId {
        let arguments = operands.map(|value| Argument {
            value,
            parameter: self.type_of(value),
            passing: Passing::In,
            role: Role::Operand,
        });
        let arguments = Run::append(&mut self.program.arguments, arguments);
        self.add(ExpressionKind::Intrinsic(Intrinsic::Select, arguments), ty, span)
    }

    #[inline(never)]
    pub(super) fn assignment(
        &mut self,
        operator: Option<BinaryOperator>,
        target: Id<ast::Expression>,
        value: Id<ast::Expression>,
        span: Span,
    ) -> Checked<ExpressionId> {
        let target_syntax = &self.ast[target];
        let (target, value) = (self.expression(target_syntax), self.operand(value));
        let (target, value) = (target?, value?);
        if let (ast::ExpressionKind::Name(symbol), Some(_)) = (target_syntax.kind, self.folded(target)) {
            return self.fail_on_name(ast::Name { symbol, span }, "{} is constant, so it cannot be modified");
        }
        let ty = self.type_of(target);
        self.body.modifications += 1;
        let Some(operator) = operator else {
            self.require_writable(target, span)?;
            self.lint_assignment(target, value, span);
            let value = self.convert_at(value, ty, convert::Manner::Implicit, span)?;
            return Ok(self.add(ExpressionKind::Assign(target, value), ty, span));
        };
        let first = self.arithmetic(target, operator.spelling(), span)?;
        let second = self.arithmetic(value, operator.spelling(), span)?;
        self.require_writable(target, span)?;
        if first.element == Element::Bool && !operator.is_bitwise() {
            return self.fail(span, format!("'{}=' cannot be applied to a 'bool'", operator.spelling()));
        }
        if !second.shape.converts_to(first.shape) {
            return self.convert_at(value, ty, convert::Manner::Implicit, span);
        }
        let element = self.computation_element(operator, first.element, second.element, span)?;
        let common = Numeric { element, shape: first.shape };
        if !operator.is_shift() {
            self.lint_operand(value, second, common);
        }
        let value = self.convert_numeric(value, second, common);
        self.lint_narrowing(value, element, first.element, self.span_of(value));
        Ok(self.add(ExpressionKind::Compound(operator, target, value), ty, span))
    }
}
