//! Constant expressions. Scalars are folded as they are built; this reaches into constant vectors, arrays and structs.

use super::*;
use crate::fold;
use crate::tree::{CastKind, Storage};

/// Constants defined from each other can share operands, so the work is bounded as well as the depth.
const MAX_STEPS: u32 = 1000;

impl Checker<'_> {
    #[inline]
    pub(super) fn folded(&self, expression: ExpressionId) -> Option<Constant> {
        if let ExpressionKind::Constant(value) = self.program[expression].kind { Some(value) } else { None }
    }

    /// The value of a scalar expression, if it is known now.
    pub(super) fn constant(&self, expression: ExpressionId) -> Option<Constant> {
        self.numeric_of(expression).filter(|numeric| numeric.shape.count() == 1)?;
        self.leaf(expression, 0, &mut { MAX_STEPS })
    }

    pub(super) fn integer(&self, expression: ExpressionId) -> Option<i64> {
        match self.constant(expression)? {
            Constant::Integer(value) => Some(value),
            Constant::Bool(value) => Some(value.into()),
            Constant::Float(_) => None,
        }
    }

    /// Checks an expression that must be an integer constant. `what` names it in the error.
    pub(super) fn integer_constant(&mut self, syntax: &ast::Expression, what: &str) -> Checked<i64> {
        let expression = self.expression(syntax)?;
        self.integer(expression).ok_or_else(|| self.error(syntax.span, format!("{what} must be an integer constant")))
    }

    pub(super) fn unsigned_constant(&mut self, syntax: &ast::Expression, what: &str) -> Checked<u32> {
        let value = self.integer_constant(syntax, what)?;
        u32::try_from(value)
            .map_err(|_| self.error(syntax.span, format!("{what} must not be negative or above 32 bits")))
    }

    pub(super) fn string_constant(&mut self, syntax: &ast::Expression, what: &str) -> Checked<String> {
        let expression = self.expression(syntax)?;
        match self.program[expression].kind {
            ExpressionKind::String(text) => Ok(self.text(text).to_owned()),
            _ => self.fail(syntax.span, format!("{what} must be a string")),
        }
    }

    /// Whether the expression reads no variable that can change and calls nothing.
    pub(super) fn is_invariant(&self, expression: ExpressionId) -> bool {
        use ExpressionKind::*;
        match self.program[expression].kind {
            Constant(_) => true,
            Global(global) => self.program[global].is_const && self.program[global].storage == Storage::Static,
            Field(base, _) | Swizzle(base, _) | MatrixSwizzle(base, _) | Unary(_, base) | Cast(_, base) => {
                self.is_invariant(base)
            }
            Index(left, right) | Binary(_, left, right) => self.is_invariant(left) && self.is_invariant(right),
            Construct(operands) => self.program[operands].iter().all(|&operand| self.is_invariant(operand)),
            _ => false,
        }
    }

    fn leaf(&self, expression: ExpressionId, index: u64, steps: &mut u32) -> Option<Constant> {
        *steps = steps.checked_sub(1)?;
        let Expression { kind, ty, .. } = self.program[expression];
        match kind {
            ExpressionKind::Constant(value) => Some(value),
            ExpressionKind::Local(local) => self.leaf(*self.body.constants.get(&local)?, index, steps),
            ExpressionKind::Global(global) => {
                let global = &self.program[global];
                let is_known =
                    global.is_const && matches!(global.storage, Storage::Static | Storage::StaticLocal { .. });
                self.leaf(global.initializer.filter(|_| is_known)?, index, steps)
            }
            ExpressionKind::Field(base, field) => {
                let owner = self.types.as_struct(self.type_of(base))?;
                let is_whole = self.program[owner].fields[field as usize].bits.is_none();
                is_whole
                    .then(|| self.leaf(base, self.structs[owner.index()].first_leaves[field as usize] + index, steps))?
            }
            ExpressionKind::Swizzle(base, components) => {
                self.leaf(base, (*components.as_slice().get(index as usize)?).into(), steps)
            }
            ExpressionKind::Index(base, position) => {
                let Constant::Integer(position) = self.leaf(position, 0, steps)? else { return None };
                let at = u64::try_from(position).ok()?.checked_mul(self.leaves(ty).count)?.checked_add(index)?;
                (at < self.leaves(self.type_of(base)).count).then(|| self.leaf(base, at, steps))?
            }
            ExpressionKind::Construct(operands) => {
                let mut rest = index;
                let &operand = self.program[operands].iter().find(|&&operand| {
                    rest.checked_sub(self.leaves(self.type_of(operand)).count).map(|beyond| rest = beyond).is_none()
                })?;
                self.converted_leaf(operand, rest, self.leaf_type(ty, index), steps)
            }
            ExpressionKind::Cast(CastKind::Convert | CastKind::Splat | CastKind::Flat | CastKind::Reshape, operand) => {
                let is_matrix = matches!(self.types.numeric(ty), Some(Numeric { shape: Shape::Matrix(..), .. }));
                // A cast moves whole storage units of bit fields, which are not leaves.
                let has_bit_fields = self.holds_bit_fields(ty) || self.holds_bit_fields(self.type_of(operand));
                if has_bit_fields || is_matrix && matches!(kind, ExpressionKind::Cast(CastKind::Reshape, _)) {
                    return None;
                }
                let from = if self.leaves(self.type_of(operand)).count == 1 { 0 } else { index };
                self.converted_leaf(operand, from, self.leaf_type(ty, index), steps)
            }
            _ => self.computed_leaf(kind, index, steps),
        }
    }

    fn converted_leaf(&self, operand: ExpressionId, index: u64, target: TypeId, steps: &mut u32) -> Option<Constant> {
        let from = self.types.numeric(self.leaf_type(self.type_of(operand), index))?.element;
        fold::convert(self.leaf(operand, index, steps)?, from, self.types.numeric(target)?.element)
    }

    fn computed_leaf(&self, kind: ExpressionKind, index: u64, steps: &mut u32) -> Option<Constant> {
        let element = |operand| self.numeric_of(operand).map(|numeric| numeric.element);
        match kind {
            ExpressionKind::Unary(operator, operand) => {
                fold::unary(operator, self.leaf(operand, index, steps)?, element(operand)?)
            }
            ExpressionKind::Binary(operator, left, right) => {
                fold::binary(operator, self.leaf(left, index, steps)?, self.leaf(right, index, steps)?, element(left)?)
            }
            ExpressionKind::Conditional(condition, then, otherwise) => {
                let chosen = if fold::is_true(self.leaf(condition, 0, steps)?) { then } else { otherwise };
                self.leaf(chosen, index, steps)
            }
            ExpressionKind::Intrinsic(intrinsic, arguments) => {
                let arguments = &self.program[arguments];
                let values: Option<SmallVec<[_; 3]>> =
                    arguments.iter().map(|argument| self.leaf(argument.value, index, steps)).collect();
                fold::intrinsic(intrinsic, &values?, element(arguments.last()?.value)?)
            }
            _ => None,
        }
    }
}
