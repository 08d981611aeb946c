//! Expressions as values.

use hlslc_interface::{BranchHint, HeapView, RegisterClass, Scalar};
use hlslc_ir::{Binary, Compare, Op, Type, Value};
use hlslc_sema::tree::{BinaryOperator, BitField, CastKind, ExpressionId, ExpressionKind, TypeId, UnaryOperator};

use crate::cast::Leaves;
use crate::lowerer::Lowerer;
use crate::place::Place;

impl Lowerer<'_> {
    /// [`Value::NONE`] for an expression of type void.
    pub fn value(&mut self, id: ExpressionId) -> Value {
        let outer = std::mem::replace(&mut self.ir.span, self.program[id].span);
        let value = self.compute(id);
        self.ir.span = outer;
        value
    }

    /// The value of an expression to compute with.
    fn number(&mut self, id: ExpressionId) -> Value {
        let value = self.value(id);
        self.as_number(value, self.program[id].ty)
    }

    /// The value of an expression that stands for a `ty`, where either may be an enum.
    pub fn value_as(&mut self, id: ExpressionId, ty: TypeId) -> Value {
        let value = self.number(id);
        self.as_stored(value, ty)
    }

    /// Runs an expression for its effects alone.
    pub fn evaluate(&mut self, id: ExpressionId) {
        self.place(id);
    }

    fn compute(&mut self, id: ExpressionId) -> Value {
        let expression = self.program[id];
        match expression.kind {
            ExpressionKind::Constant(constant) => {
                let scalar = self.ty(expression.ty).as_scalar().unwrap_or(Scalar::I32);
                self.constant(scalar, constant)
            }
            ExpressionKind::String(_) => self.failed(Type::VOID, "a string cannot be used here"),
            ExpressionKind::Local(_)
            | ExpressionKind::Global(_)
            | ExpressionKind::Field(..)
            | ExpressionKind::Swizzle(..)
            | ExpressionKind::MatrixSwizzle(..)
            | ExpressionKind::Index(..)
            | ExpressionKind::Element { .. }
            | ExpressionKind::Cast(CastKind::Place, _)
            | ExpressionKind::Contents(_) => {
                let place = self.place(id);
                let value = self.load(&place);
                self.precise_if(self.is_precise(id), value)
            }
            ExpressionKind::Heap { index, is_sampler_heap } => {
                let (index, ty) = (self.value(index), self.ty(expression.ty));
                let class = self.ir.pool.types.as_resource(ty).map(|resource| resource.kind.register_class());
                let view = HeapView {
                    is_in_other_heap: is_sampler_heap != (class == Some(RegisterClass::Sampler)),
                    coherence: self.coherence_of_heap_entry(id),
                    ..self.heap_view(expression.ty)
                };
                self.ir.emit(Op::HeapHandle(view), ty, &[index])
            }
            ExpressionKind::Unary(operator, operand) => {
                let op = if operator == UnaryOperator::Negate { Op::Negate } else { Op::Not };
                let operand = self.number(operand);
                let result = self.ir.by_row(&[operand], |ir, row| ir.emit_like(op, row));
                self.as_stored(result, expression.ty)
            }
            ExpressionKind::Binary(operator, left, right) => {
                let (left, right) = (self.number(left), self.number(right));
                let result = self.binary(operator, left, right);
                self.as_stored(result, expression.ty)
            }
            ExpressionKind::Conditional(condition, if_true, if_false) => {
                let condition = self.value(condition);
                self.conditional(condition, [if_true, if_false], expression.ty)
            }
            ExpressionKind::Assign(..) | ExpressionKind::Compound(..) | ExpressionKind::Step { .. } => {
                self.update(id).1
            }
            ExpressionKind::Comma(first, second) => {
                self.evaluate(first);
                self.value(second)
            }
            ExpressionKind::Cast(CastKind::Discard, operand) => {
                self.evaluate(operand);
                Value::NONE
            }
            ExpressionKind::Cast(_, operand) => {
                let value = self.value(operand);
                self.cast(value, self.program[operand].ty, expression.ty)
            }
            ExpressionKind::Construct(operands) => {
                let operands =
                    self.program[operands].iter().map(|&operand| (self.value(operand), Some(self.program[operand].ty)));
                let mut leaves = Leaves::of(operands.collect());
                self.assemble(expression.ty, &mut leaves)
            }
            ExpressionKind::Call(function, arguments) => self.call(function, &self.program[arguments]),
            ExpressionKind::Intrinsic(intrinsic, arguments) => {
                self.intrinsic(intrinsic, &self.program[arguments], expression.ty)
            }
            ExpressionKind::Method(method, object, arguments) => {
                self.method(method, object, &self.program[arguments], expression.ty)
            }
        }
    }

    fn binary(&mut self, operator: BinaryOperator, left: Value, right: Value) -> Value {
        self.ir.by_row(&[left, right], |ir, rows| {
            let (left, right) = (rows[0], rows[1]);
            match operator {
                BinaryOperator::Add => ir.binary(Binary::Add, left, right),
                BinaryOperator::Subtract => ir.binary(Binary::Subtract, left, right),
                BinaryOperator::Multiply => ir.binary(Binary::Multiply, left, right),
                BinaryOperator::Divide => ir.binary(Binary::Divide, left, right),
                BinaryOperator::Remainder => ir.binary(Binary::Remainder, left, right),
                BinaryOperator::BitAnd | BinaryOperator::LogicalAnd => ir.binary(Binary::And, left, right),
                BinaryOperator::BitOr | BinaryOperator::LogicalOr => ir.binary(Binary::Or, left, right),
                BinaryOperator::BitXor => ir.binary(Binary::Xor, left, right),
                BinaryOperator::ShiftLeft => ir.shift(Binary::ShiftLeft, left, right),
                BinaryOperator::ShiftRight => ir.shift(Binary::ShiftRight, left, right),
                BinaryOperator::Equal => ir.compare(Compare::Equal, left, right),
                BinaryOperator::NotEqual => ir.compare(Compare::NotEqual, left, right),
                BinaryOperator::Less => ir.compare(Compare::Less, left, right),
                BinaryOperator::LessEqual => ir.compare(Compare::LessEqual, left, right),
                BinaryOperator::Greater => ir.compare(Compare::Greater, left, right),
                BinaryOperator::GreaterEqual => ir.compare(Compare::GreaterEqual, left, right),
            }
        })
    }

    fn conditional(&mut self, condition: Value, sides: [ExpressionId; 2], result: TypeId) -> Value {
        let ty = self.ty(result);
        let construct = self.ir.emit_void(Op::If(BranchHint::None), &[condition]);
        for (side, closer) in sides.into_iter().zip([Op::Else, Op::End]) {
            let value = [self.value_as(side, result)];
            self.ir.exit(construct, if ty == Type::VOID { &[] } else { &value });
            self.ir.emit_void(closer, &[]);
        }
        if ty == Type::VOID { Value::NONE } else { self.ir.emit(Op::Phi, ty, &[]) }
    }

    /// An assignment, an increment or a decrement: its target and its value. As in C++17, the right side goes first.
    pub fn update(&mut self, id: ExpressionId) -> (Place, Value) {
        let (target, place, stored, old) = match self.program[id].kind {
            ExpressionKind::Assign(target, value) => {
                let value = self.value(value);
                (target, self.place(target), value, None)
            }
            ExpressionKind::Compound(operator, target, value) => {
                let (right, place) = (self.number(value), self.place(target));
                let (old, ty) = (self.load(&place), self.program[target].ty);
                let old = self.as_number(old, ty);
                let new = self.compound(operator, old, right);
                (target, place, self.as_stored(new, ty), None)
            }
            ExpressionKind::Step { target, is_increment, is_postfix } => {
                let place = self.place(target);
                let old = self.load(&place);
                let one = self.ir.number_like(old, 1.0);
                let new =
                    self.binary(if is_increment { BinaryOperator::Add } else { BinaryOperator::Subtract }, old, one);
                (target, place, new, is_postfix.then_some(old))
            }
            _ => return (Place::Value(Value::NONE), Value::NONE),
        };
        let stored = self.precise_if(self.is_precise(target), stored);
        self.store(&place, stored);
        let result = match place {
            Place::BitField { bits, ty, .. } if self.ir.scalar(stored) != Scalar::Bool => {
                self.read_bit_field(stored, BitField { offset: 0, ..bits }, ty)
            }
            _ => stored,
        };
        (place, old.unwrap_or(result))
    }

    fn compound(&mut self, operator: BinaryOperator, old: Value, right: Value) -> Value {
        let (kept, computed) = (self.ir.scalar(old), self.ir.scalar(right));
        let left = self.ir.convert_all(old, computed);
        let result = self.binary(operator, left, right);
        self.ir.convert_all(result, kept)
    }

    /// Whether an expression names a `precise` variable or field, or a part of one.
    pub fn is_precise(&self, id: ExpressionId) -> bool {
        std::iter::successors(Some(id), |&part| self.program.enclosing_place(part)).any(|id| {
            match self.program[id].kind {
                ExpressionKind::Local(local) => self.program[local].is_precise,
                ExpressionKind::Global(global) => self.program[global].is_precise,
                ExpressionKind::Field(whole, field) => self.fields(self.program[whole].ty)[field as usize].is_precise,
                _ => false,
            }
        })
    }

    pub fn precise_if(&mut self, is_precise: bool, value: Value) -> Value {
        if is_precise && !value.is_constant() { self.ir.emit_like(Op::Precise, &[value]) } else { value }
    }
}
