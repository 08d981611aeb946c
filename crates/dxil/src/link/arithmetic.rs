//! Constants, and LLVM's instructions on values.

use hlslc_bitcode::{self as llvm, BinaryOp, CastOp, Constant, Operation, Predicate, Symbol, ValueId};
use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Compare, Op, Type, Value};

use super::body::Body;
use super::types::vector;
use super::{DAMAGED, Linked, Sound};

/// The flag that allows unsafe algebra, which is the one that Direct3D heeds.
const FAST: u64 = 1;

impl Body<'_, '_> {
    pub fn constant(&mut self, id: ValueId) -> Linked<Value> {
        let Some(Symbol::Constant(ty, _)) = self.source.symbol(id) else { return Err(DAMAGED.into()) };
        let ty = match self.code.kind(ty) {
            llvm::TypeKind::Integer { bits: 8 } => Type::U32,
            _ => self.linker.value_type(self.out.pool, self.library, ty)?,
        };
        self.constant_as(id, ty)
    }

    pub fn constant_as(&mut self, id: ValueId, ty: Type) -> Linked<Value> {
        let Some(Symbol::Constant(written, constant)) = self.source.symbol(id) else { return Err(DAMAGED.into()) };
        let pool = &mut *self.out.pool;
        let (count, part) =
            (pool.types.part_count(ty).unwrap_or(1) as usize, |pool: &hlslc_ir::Pool, at| match ty.as_scalar() {
                Some(_) => ty,
                None => pool.types.part(ty, at),
            });
        let parts = match constant {
            Constant::Zero => return Ok(pool.zero(ty)),
            Constant::Undefined => return Ok(pool.undefined(ty)),
            Constant::Integer(_) if self.code.kind(written) == &(llvm::TypeKind::Integer { bits: 1 }) => {
                return self.scalar_constant(ty, 1);
            }
            &Constant::Integer(number) => return self.scalar_constant(ty, number as u64),
            &Constant::Float(bits) => return self.scalar_constant(ty, bits),
            Constant::Data(all) if all.len() == count => {
                let element = part(pool, 0);
                all.iter().map(|&bits| self.scalar_constant(element, bits)).collect::<Linked<Vec<_>>>()?
            }
            Constant::Aggregate(_) if super::types::matrix_layout(self.code, written).is_some() => {
                return self.matrix_constant(id, ty);
            }
            Constant::Aggregate(all) if all.len() == count && all.iter().all(|&it| self.is_part_of(it, written)) => {
                let parts = (0..).zip(all).map(|(at, &id)| self.constant_as(id, part(self.out.pool, at)));
                parts.collect::<Linked<_>>()?
            }
            _ => return Err("it has a constant of a kind that cannot be linked".into()),
        };
        Ok(self.out.construct(ty, &parts))
    }

    /// A part's type comes before the whole's, so no constant can hold itself.
    fn is_part_of(&self, id: ValueId, whole: llvm::Type) -> bool {
        matches!(self.source.symbol(id), Some(Symbol::Constant(ty, _)) if ty.precedes(whole))
    }

    fn matrix_constant(&mut self, id: ValueId, ty: Type) -> Linked<Value> {
        let Some(Symbol::Constant(whole, Constant::Aggregate(fields))) = self.source.symbol(id) else {
            return Err(DAMAGED.into());
        };
        let rows = self.constant(*fields.first().filter(|&&rows| self.is_part_of(rows, whole)).sound()?)?;
        self.recast(rows, ty)
    }

    fn scalar_constant(&mut self, ty: Type, bits: u64) -> Linked<Value> {
        let scalar = ty.as_scalar().sound()?;
        let bits = match scalar {
            Scalar::MinF16 => half::f16::from_bits(bits as u16).to_f32().to_bits().into(),
            Scalar::MinU16 => bits & 0xffff,
            _ => bits,
        };
        Ok(self.out.pool.scalar(scalar, bits))
    }

    pub fn vector(&mut self, lanes: &[Value]) -> Linked<Value> {
        let scalar = self.out.type_of(*lanes.first().sound()?).as_scalar().sound()?;
        let ty = vector(&mut self.out.pool.types, scalar, lanes.len() as u32);
        Ok(self.out.construct(ty, lanes))
    }

    /// The length of a vector that has more than one lane.
    pub fn lanes(&self, value: Value) -> Option<u32> {
        let (types, ty) = (&self.out.pool.types, self.out.type_of(value));
        types.component_of(ty).and(types.part_count(ty))
    }

    /// Applies `apply` to scalars, or to each lane of vectors.
    pub fn by_lanes(
        &mut self,
        args: &[Value],
        mut apply: impl FnMut(&mut Self, &[Value]) -> Linked<Value>,
    ) -> Linked<Value> {
        let Some(count) = args.iter().find_map(|&arg| self.lanes(arg)) else { return apply(self, args) };
        let lanes = (0..count).map(|lane| {
            let pick = |&arg: &Value| if self.lanes(arg).is_some() { self.out.extract(arg, lane) } else { arg };
            let args: Vec<_> = args.iter().map(pick).collect();
            apply(self, &args)
        });
        let lanes = lanes.collect::<Linked<Vec<_>>>()?;
        self.vector(&lanes)
    }

    pub fn scalar(&self, value: Value) -> Linked<Scalar> {
        self.out.type_of(value).as_scalar().sound()
    }

    /// An integer with its sign. `true` is minus one.
    pub fn signed(&mut self, value: Value) -> Linked<Value> {
        Ok(match self.scalar(value)? {
            Scalar::Bool => {
                let [all, none] = [-1, 0].map(|number| self.out.pool.i32(number));
                self.out.select(value, all, none)
            }
            scalar if scalar.is_float() => value,
            scalar => self.out.bitcast(value, scalar.signed()),
        })
    }

    pub fn unsigned(&mut self, value: Value) -> Linked<Value> {
        let scalar = self.scalar(value)?;
        Ok(if scalar.is_signed() && !scalar.is_float() { self.out.bitcast(value, scalar.unsigned()) } else { value })
    }

    /// Minimum precision is never precise.
    pub fn set_precise(&mut self, operand: Value, is_precise: bool) {
        let scalar = self.out.pool.types.component_of(self.out.type_of(operand)).unwrap_or(Scalar::U32);
        self.out.precise = is_precise && scalar.is_float() && (scalar != Scalar::F16 || self.linker.has_native_16_bits);
    }

    pub fn arithmetic(&mut self, operation: &Operation) -> Linked<Value> {
        let mut ids = Vec::new();
        operation.for_each_operand(|id| ids.push(id));
        let args = ids.into_iter().map(|id| self.value(id)).collect::<Linked<Vec<_>>>()?;
        match *operation {
            Operation::Binary { op, flags, .. } => {
                self.set_precise(args[0], flags & FAST == 0);
                self.by_lanes(&args, |this, args| this.binary(op, args[0], args[1]))
            }
            Operation::Compare { predicate, flags, .. } => {
                self.set_precise(args[0], flags & FAST == 0);
                self.by_lanes(&args, |this, args| this.compare(predicate, args[0], args[1]))
            }
            Operation::Cast { op, to, .. } => {
                let to = self.linker.value_type(self.out.pool, self.library, to)?;
                let types = &self.out.pool.types;
                let to = types.component_of(to).filter(|_| types.part_count(to) == self.lanes(args[0])).sound()?;
                self.by_lanes(&args, |this, args| this.cast(op, args[0], to))
            }
            Operation::Select { .. } if self.lanes(args[0]).is_none() => Ok(self.out.select(args[0], args[1], args[2])),
            Operation::Select { .. } => {
                self.by_lanes(&args, |this, args| Ok(this.out.select(args[0], args[1], args[2])))
            }
            Operation::ExtractValue { index, .. } => {
                let count = self.out.pool.types.part_count(self.out.type_of(args[0])).unwrap_or(0);
                Ok(self.out.extract(args[0], (index < count.into()).then_some(index as u32).sound()?))
            }
            Operation::InsertValue { index, .. } => Ok(self.out.insert(args[0], index as u32, args[1])),
            Operation::ExtractElement { .. } => {
                let lanes = self.out.parts(args[0]);
                let mut chosen = *lanes.first().sound()?;
                for (position, &lane) in lanes.iter().enumerate().skip(1) {
                    chosen = self.if_index_is(args[1], position, lane, chosen);
                }
                Ok(chosen)
            }
            Operation::InsertElement { .. } => {
                let lanes = self.out.parts(args[0]).into_iter().enumerate();
                let lanes: Vec<_> =
                    lanes.map(|(position, lane)| self.if_index_is(args[2], position, args[1], lane)).collect();
                self.vector(&lanes)
            }
            Operation::Shuffle { .. } => {
                let both = [self.out.parts(args[0]), self.out.parts(args[1])].concat();
                let undefined = self.out.pool.undefined(self.out.type_of(*both.first().sound()?));
                let picks = self.out.parts(args[2]).into_iter().map(|pick| self.out.pool.as_bits(pick));
                let lanes: Vec<_> =
                    picks.map(|pick| *pick.and_then(|at| both.get(at as usize)).unwrap_or(&undefined)).collect();
                self.vector(&lanes)
            }
            _ => Err(DAMAGED.into()),
        }
    }

    fn if_index_is(&mut self, index: Value, position: usize, then: Value, otherwise: Value) -> Value {
        match self.out.pool.as_bits(index) {
            Some(constant) if constant == position as u64 => then,
            Some(_) => otherwise,
            None => {
                let is_this = self.out.compare_with(Compare::Equal, index, position as f64);
                self.out.select(is_this, then, otherwise)
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Linked<Value> {
        let is_bool = self.scalar(left)? == Scalar::Bool;
        let raised = match op {
            BinaryOp::Add | BinaryOp::Subtract if is_bool => Binary::Xor,
            BinaryOp::Multiply if is_bool => Binary::And,
            BinaryOp::Subtract if self.out.pool.as_float(left).is_some_and(|it| it == 0.0 && it.is_sign_negative()) => {
                return Ok(self.out.emit_like(Op::Negate, &[right]));
            }
            BinaryOp::Xor if right == Value::TRUE => return Ok(self.out.emit_like(Op::Not, &[left])),
            BinaryOp::Add => Binary::Add,
            BinaryOp::Subtract => Binary::Subtract,
            BinaryOp::Multiply => Binary::Multiply,
            BinaryOp::UnsignedDivide | BinaryOp::SignedDivide => Binary::Divide,
            BinaryOp::UnsignedRemainder | BinaryOp::SignedRemainder => Binary::Remainder,
            BinaryOp::ShiftLeft => Binary::ShiftLeft,
            BinaryOp::LogicalShiftRight | BinaryOp::ArithmeticShiftRight => Binary::ShiftRight,
            BinaryOp::And => Binary::And,
            BinaryOp::Or => Binary::Or,
            BinaryOp::Xor => Binary::Xor,
        };
        if !matches!(op, BinaryOp::SignedDivide | BinaryOp::SignedRemainder | BinaryOp::ArithmeticShiftRight) {
            return Ok(self.out.binary(raised, left, right));
        }
        let (left, right) = (self.signed(left)?, self.signed(right)?);
        let result = self.out.binary(raised, left, right);
        self.unsigned(result)
    }

    fn compare(&mut self, predicate: Predicate, mut left: Value, mut right: Value) -> Linked<Value> {
        use Predicate::*;
        if matches!(predicate, SignedGreater | SignedGreaterEqual | SignedLess | SignedLessEqual) {
            (left, right) = (self.signed(left)?, self.signed(right)?);
        } else if self.scalar(left)? == Scalar::Bool && !matches!(predicate, Equal | NotEqual) {
            [left, right] = [left, right].map(|it| self.out.convert(it, Scalar::U32));
        }
        // The IR has only the ordered comparisons and `!=`. Each other one is the opposite of one or two of those.
        let (either, is_opposite): (&[_], _) = match predicate {
            Never | Always => return Ok(Value::from_bool(predicate == Always)),
            Equal | OrderedEqual => (&[Compare::Equal], false),
            NotEqual | UnorderedNotEqual => (&[Compare::NotEqual], false),
            OrderedGreater | UnsignedGreater | SignedGreater => (&[Compare::Greater], false),
            OrderedGreaterEqual | UnsignedGreaterEqual | SignedGreaterEqual => (&[Compare::GreaterEqual], false),
            OrderedLess | UnsignedLess | SignedLess => (&[Compare::Less], false),
            OrderedLessEqual | UnsignedLessEqual | SignedLessEqual => (&[Compare::LessEqual], false),
            UnorderedGreater => (&[Compare::LessEqual], true),
            UnorderedGreaterEqual => (&[Compare::Less], true),
            UnorderedLess => (&[Compare::GreaterEqual], true),
            UnorderedLessEqual => (&[Compare::Greater], true),
            OrderedNotEqual | UnorderedEqual => (&[Compare::Less, Compare::Greater], predicate == UnorderedEqual),
            Ordered | Unordered => (&[Compare::Less, Compare::GreaterEqual], predicate == Unordered),
        };
        self.out.precise |= is_opposite || either.len() > 1;
        let answers: Vec<_> = either.iter().map(|&op| self.out.compare(op, left, right)).collect();
        let answer = answers.into_iter().reduce(|a, b| self.out.binary(Binary::Or, a, b)).sound()?;
        Ok(if is_opposite { self.out.emit_like(Op::Not, &[answer]) } else { answer })
    }

    fn cast(&mut self, op: CastOp, value: Value, to: Scalar) -> Linked<Value> {
        let (value, to) = match op {
            CastOp::Bitcast => return Ok(self.out.bitcast(value, to)),
            CastOp::Truncate if to == Scalar::Bool => (self.out.binary_with(Binary::And, value, 1.0), to),
            CastOp::SignExtend | CastOp::FloatToSigned => (self.signed(value)?, to.signed()),
            CastOp::SignedToFloat => (self.signed(value)?, to),
            CastOp::PointerToInteger | CastOp::IntegerToPointer | CastOp::AddressSpace => return Err(DAMAGED.into()),
            _ => (value, to),
        };
        let converted = self.out.convert(value, to);
        self.unsigned(converted)
    }
}
