//! Appending instructions to a function.

use hlslc_interface::{BranchHint, Scalar};
use hlslc_source::Span;
use smallvec::SmallVec;

use crate::{Binary, Compare, Function, Math, Op, Pool, Space, Type, TypeKind, Value};

/// Works out result types, and sees through composites that it has just put together. It does no other folding.
pub struct Builder<'a> {
    pub pool: &'a mut Pool,
    pub function: Function,
    /// Given to each new instruction, as is `precise`.
    pub span: Span,
    pub precise: bool,
}

impl<'a> Builder<'a> {
    pub fn new(pool: &'a mut Pool, function: Function) -> Builder<'a> {
        Builder { pool, span: function.span, function, precise: false }
    }

    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.function.push(op, ty, args, self.span, self.precise)
    }

    /// An instruction with no result.
    #[inline]
    pub fn emit_void(&mut self, op: Op, args: &[Value]) -> Value {
        self.emit(op, Type::VOID, args)
    }

    /// An instruction whose result has the type of its first operand.
    pub fn emit_like(&mut self, op: Op, args: &[Value]) -> Value {
        self.emit(op, self.type_of(args[0]), args)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.function.type_of(self.pool, value)
    }

    /// The component type of a scalar, vector or matrix value.
    pub fn scalar_of(&self, value: Value) -> Option<Scalar> {
        self.pool.types.scalar_of(self.type_of(value))
    }

    /// The space and the pointee of a pointer value.
    pub fn pointer_type(&self, pointer: Value) -> (Space, Type) {
        self.pool.types.as_pointer(self.type_of(pointer)).unwrap_or((Space::Function, Type::VOID))
    }

    /// `number` in every component of a constant with the type of `like`.
    pub fn number_like(&mut self, like: Value, number: f64) -> Value {
        self.pool.number(self.type_of(like), number)
    }

    pub fn variable(&mut self, ty: Type) -> Value {
        let pointer = self.pool.types.pointer(Space::Function, ty);
        self.emit(Op::Variable, pointer, &[])
    }

    pub fn access(&mut self, pointer: Value, index: Value) -> Value {
        let (space, whole) = self.pointer_type(pointer);
        let part = self.pool.types.part(whole, self.pool.as_bits(index).unwrap_or(0) as u32);
        let ty = self.pool.types.pointer(space, part);
        self.emit(Op::Access, ty, &[pointer, index])
    }

    pub fn access_at(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.pool.u32(index);
        self.access(pointer, index)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(Op::Load, self.pointer_type(pointer).1, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.emit_void(Op::Store, &[pointer, value]);
    }

    /// A composite of these parts or, for a scalar type, the only part.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        if ty.as_scalar().is_some() {
            parts[0]
        } else if parts.iter().all(|part| part.is_constant()) {
            self.pool.composite(ty, parts)
        } else {
            self.emit(Op::Construct, ty, parts)
        }
    }

    /// A vector of one to four scalars.
    pub fn vector(&mut self, components: &[Value]) -> Value {
        let scalar = self.scalar_of(components[0]).unwrap_or(Scalar::U32);
        self.construct(Type::vector(scalar, components.len() as u8), components)
    }

    pub fn splat(&mut self, scalar: Value, length: u8) -> Value {
        self.vector(&[scalar; 4][..length.into()])
    }

    /// One part of a composite. A scalar is its own only part.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let ty = self.type_of(composite);
        if ty.as_scalar().is_some() {
            return composite;
        }
        let known = match self.function.definition(composite) {
            Some((Op::Construct, parts)) => parts.get(index as usize).copied(),
            Some(_) => None,
            None => self.pool.constant_part(composite, index),
        };
        known.unwrap_or_else(|| self.emit(Op::Extract(index), self.pool.types.part(ty, index), &[composite]))
    }

    /// Every part of a composite, or a scalar by itself.
    pub fn parts(&mut self, composite: Value) -> SmallVec<[Value; 4]> {
        let count = self.pool.types.part_count(self.type_of(composite)).unwrap_or(1);
        (0..count).map(|index| self.extract(composite, index)).collect()
    }

    pub fn insert(&mut self, composite: Value, index: u32, part: Value) -> Value {
        self.emit_like(Op::Insert(index), &[composite, part])
    }

    /// One to four components of a vector or a scalar.
    pub fn swizzle(&mut self, vector: Value, components: &[u8]) -> Value {
        let (scalar, length) = self.type_of(vector).as_vector().unwrap_or((Scalar::U32, 1));
        if components.iter().copied().eq(0..length) {
            return vector;
        }
        if length == 1 || components.len() == 1 || vector.is_constant() {
            let parts: SmallVec<[Value; 4]> =
                components.iter().map(|&index| self.extract(vector, index.into())).collect();
            return self.vector(&parts);
        }
        let mut pattern = [0; 4];
        pattern[..components.len()].copy_from_slice(components);
        self.emit(Op::Shuffle(pattern), Type::vector(scalar, components.len() as u8), &[vector, vector])
    }

    /// The first `length` components of a vector.
    pub fn truncate(&mut self, vector: Value, length: u8) -> Value {
        self.swizzle(vector, &[0, 1, 2, 3][..length.into()])
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.emit_like(Op::Binary(op), &[left, right])
    }

    /// A binary operation whose right operand is `number` in every component.
    pub fn binary_with(&mut self, op: Binary, left: Value, number: f64) -> Value {
        let right = self.number_like(left, number);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, op: Compare, left: Value, right: Value) -> Value {
        self.emit(Op::Compare(op), self.type_of(left).with_scalar(Scalar::Bool), &[left, right])
    }

    /// A comparison with `number` in every component.
    pub fn compare_with(&mut self, op: Compare, left: Value, number: f64) -> Value {
        let right = self.number_like(left, number);
        self.compare(op, left, right)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    pub fn math(&mut self, op: Math, args: &[Value]) -> Value {
        let operand = self.type_of(args[0]);
        let ty = match op {
            Math::Dot => self.pool.types.part(operand, 0),
            Math::IsNan | Math::IsInfinite | Math::IsFinite | Math::IsNormal => operand.with_scalar(Scalar::Bool),
            Math::CountBits | Math::FirstBitLow | Math::FirstBitHigh => operand.with_scalar(Scalar::U32),
            _ => operand,
        };
        self.emit(Op::Math(op), ty, args)
    }

    /// Converts a scalar or a vector to another component type, by value, `bool` included.
    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        let ty = self.type_of(value).with_scalar(to);
        match self.scalar_of(value) {
            Some(from) if from == to => value,
            Some(Scalar::Bool) => {
                let (one, zero) = (self.pool.number(ty, 1.0), self.pool.zero(ty));
                self.select(value, one, zero)
            }
            _ if to == Scalar::Bool => self.compare_with(Compare::NotEqual, value, 0.0),
            _ => self.emit(Op::Convert, ty, &[value]),
        }
    }

    /// The bits of a scalar or a vector as another component type of the same width.
    pub fn bitcast(&mut self, value: Value, to: Scalar) -> Value {
        let from = self.type_of(value);
        let ty = from.with_scalar(to);
        if ty == from { value } else { self.emit(Op::Bitcast, ty, &[value]) }
    }

    /// A pointer to the contents of a constant, texture or structured buffer.
    pub fn contents(&mut self, buffer: Value) -> Value {
        let (space, pointee) = match self.pool.types.as_resource(self.type_of(buffer)) {
            Some(resource) if resource.kind.is_structured() => {
                let space = if resource.kind.is_writable() { Space::Storage } else { Space::ReadOnlyStorage };
                (space, self.pool.types.intern(TypeKind::UnboundedArray(resource.element)))
            }
            resource => (Space::Uniform, resource.map_or(Type::VOID, |resource| resource.element)),
        };
        let ty = self.pool.types.pointer(space, pointee);
        self.emit(Op::Contents, ty, &[buffer])
    }

    /// Leaves `construct`, giving `values` to its `Phi`s.
    pub fn exit(&mut self, construct: Value, values: &[Value]) {
        let mut args: SmallVec<[Value; 8]> = SmallVec::from_slice(&[construct]);
        args.extend_from_slice(values);
        self.emit_void(Op::Exit, &args);
    }

    /// `if (condition) { body }`, for a body that doesn't end in a terminator.
    pub fn if_then(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let construct = self.emit_void(Op::If(BranchHint::None), &[condition]);
        body(self);
        self.exit(construct, &[]);
        self.emit_void(Op::Else, &[]);
        self.exit(construct, &[]);
        self.emit_void(Op::End, &[]);
    }
}
