//! Pointers, loads, stores and calls of functions.
//!
//! A cast of a pointer changes nothing here. What is loaded or stored is converted instead, leaf by leaf.

use hlslc_bitcode::{self as llvm, AtomicOp, Constant, Operation, Symbol, ValueId};
use hlslc_interface::{MatrixLayout, Scalar};
use hlslc_ir::{Atomic, Binary, Compare, Global, GlobalId, GlobalKind, Op, Space, Type, Value};
use hlslc_source::Span;

use super::body::Body;
use super::types::matrix_layout;
use super::{DAMAGED, Linked, Sound};
use crate::lower::{Counts, Unit};
use crate::target::{HandleSource, OPAQUE_TRUE};
use crate::write::GROUP_SHARED_SPACE;

#[derive(Clone, Copy)]
enum Pointer {
    Memory(Value),
    /// With the position among all the resources of an array.
    Resource(GlobalId, Value),
}

/// How many casts and offsets may lie between a pointer and its variable.
const LONGEST_CHAIN: u32 = 64;

const MISMATCH: &str = "it uses memory, or calls a function, with a type that does not match";

impl Body<'_, '_> {
    pub fn address_of(&mut self, id: GlobalId) -> Value {
        let Global { space, ty, .. } = self.linker.globals[id.index()];
        self.out.pool.global(id, space, ty)
    }

    fn variable(
        &mut self,
        id: ValueId,
        ty: llvm::Type,
        address_space: u32,
        initializer: Option<ValueId>,
    ) -> Linked<GlobalId> {
        if let Some(&known) = self.linker.variables.get(&(self.library, id)) {
            return Ok(known);
        }
        let (ty, name) =
            (self.linker.memory_type(self.out.pool, self.library, ty)?, self.code.name(id).unwrap_or("static"));
        let global = if address_space == GROUP_SHARED_SPACE {
            self.shared_variable(name, ty)?
        } else {
            let initializer =
                Some(self.constant_as(initializer.sound()?, ty)?).filter(|&it| !self.out.pool.is_undefined(it));
            let kind = GlobalKind::Variable { initializer };
            self.linker.add_global(Global { kind, ..Global::variable(name, Space::Private, ty, Span::NONE) })
        };
        self.linker.variables.insert((self.library, id), global);
        Ok(global)
    }

    /// Libraries share the groupshared memory that they declare under one name.
    fn shared_variable(&mut self, symbol: &str, ty: Type) -> Linked<GlobalId> {
        // Both compilers split a variable into an array for each field, and number those after a dot.
        let field = symbol.rsplit('@').next().and_then(|end| end.split('.').skip(1).find_map(|it| it.parse().ok()));
        let name = hlslc_interface::plain_name(symbol).split('.').next().unwrap_or(symbol);
        let key = (name.to_owned(), field.unwrap_or(0));
        if let Some(&(_, known)) = self.linker.shared_variables.get(&key).filter(|known| known.0 != self.library) {
            let other = self.linker.globals[known.index()].ty;
            return (other == ty).then_some(known).ok_or(format!("another library declares '{name}' differently"));
        }
        let unique = if key.1 == 0 { name.into() } else { format!("{name}.{}", key.1) };
        let id = self.linker.add_global(Global::variable(unique, Space::Workgroup, ty, Span::NONE));
        self.linker.shared_variables.insert(key, (self.library, id));
        Ok(id)
    }

    fn pointer(&mut self, id: ValueId, room: u32) -> Linked<Pointer> {
        let room = room.checked_sub(1).sound()?;
        if let Some(&value) = self.values.get(&id) {
            return Ok(Pointer::Memory(value));
        }
        if let Some(&resource) = self.linker.resources.by_symbol.get(&(self.library, id)) {
            return Ok(Pointer::Resource(resource, self.out.pool.u32(0)));
        }
        match (self.source.symbol(id), self.definition(id)) {
            (Some(Symbol::Variable { ty, address_space, initializer }), _) => {
                let global = self.variable(id, ty, address_space, initializer)?;
                Ok(Pointer::Memory(self.address_of(global)))
            }
            (Some(Symbol::Constant(_, &Constant::Cast { value, .. })), _)
            | (_, Some((_, &Operation::Cast { value, .. }))) => {
                let pointer = self.pointer(value, room)?;
                self.narrowed(pointer, self.source.pointee(id).sound()?.0)
            }
            (Some(Symbol::Constant(_, Constant::Address { operands, .. })), _) => {
                let (&base, indices) = operands.split_first().sound()?;
                self.offset(base, indices, room)
            }
            (_, Some((at, Operation::ElementAddress { base, indices, .. }))) => {
                Ok(match self.offset(*base, indices, room)? {
                    Pointer::Resource(id, index) if !self.source.attachment(at, "dx.nonuniform").is_null() => {
                        Pointer::Resource(id, self.out.emit_like(Op::NonUniform, &[index]))
                    }
                    pointer => pointer,
                })
            }
            (_, Some((_, Operation::Call { callee, arguments, .. }))) if self.is_operation(*callee) => {
                let ty = self.linker.memory_type(self.out.pool, self.library, self.source.pointee(id).sound()?.0)?;
                self.pointer_operation(ty, arguments).map(Pointer::Memory)
            }
            _ => Err("it chooses between pointers, which cannot be linked".into()),
        }
    }

    pub fn memory(&mut self, id: ValueId) -> Linked<Value> {
        match self.pointer(id, LONGEST_CHAIN)? {
            Pointer::Memory(pointer) => {
                self.out.pool.types.as_pointer(self.out.type_of(pointer)).map(|_| pointer).sound()
            }
            Pointer::Resource(..) => Err(DAMAGED.into()),
        }
    }

    fn leaf_count(&self, ty: Type) -> u32 {
        Counts::default().total(&self.out.pool.types, Unit::Leaves, ty)
    }

    /// A cast to a smaller type means the first part.
    fn narrowed(&mut self, pointer: Pointer, to: llvm::Type) -> Linked<Pointer> {
        let Pointer::Memory(mut pointer) = pointer else { return Ok(pointer) };
        let wanted = self.linker.memory_type(self.out.pool, self.library, to)?;
        while self.leaf_count(self.out.pointer_type(pointer).1) > self.leaf_count(wanted) {
            pointer = self.out.access_at(pointer, 0);
        }
        Ok(Pointer::Memory(pointer))
    }

    fn offset(&mut self, base: ValueId, indices: &[ValueId], room: u32) -> Linked<Pointer> {
        let (mut pointer, (mut ty, _)) = (self.pointer(base, room)?, self.source.pointee(base).sound()?);
        let indices = indices.split_first().filter(|split| self.source.integer(*split.0) == Some(0)).sound()?.1;
        let mut indices = indices.iter();
        while let Some(&id) = indices.next() {
            if let (Some(shape), Pointer::Memory(matrix)) = (matrix_layout(self.code, ty), pointer) {
                return self.matrix_element(matrix, shape, indices.as_slice()).map(Pointer::Memory);
            }
            let count = match *self.code.kind(ty) {
                llvm::TypeKind::Array { length, .. } | llvm::TypeKind::Vector { length, .. } => length,
                llvm::TypeKind::Struct { ref fields, .. } => fields.len() as u32,
                _ => return Err(DAMAGED.into()),
            };
            ty = self.code.part(ty, self.source.integer(id)).sound()?;
            let index = self.value(id)?;
            let index = match self.source.integer(id) {
                Some(constant) => self.out.pool.u32(constant as u32),
                None => self.out.convert(index, Scalar::U32),
            };
            pointer = match pointer {
                Pointer::Resource(global, outer) => {
                    let start = self.out.binary_with(Binary::Multiply, outer, count.into());
                    Pointer::Resource(global, self.out.binary(Binary::Add, start, index))
                }
                Pointer::Memory(whole) => {
                    Pointer::Memory(match self.out.pool.types.part_count(self.out.pointer_type(whole).1) {
                        Some(parts) if parts == count => self.out.access(whole, index),
                        None if count == 1 => whole,
                        _ => return Err(MISMATCH.into()),
                    })
                }
            };
        }
        Ok(pointer)
    }

    /// A matrix is a flat array here. `indices` are a row and, unless each is one scalar, a column.
    fn matrix_element(&mut self, matrix: Value, shape: MatrixLayout, indices: &[ValueId]) -> Linked<Value> {
        (indices.len() == 2 || indices.len() == 1 && shape.columns == 1).then_some(()).ok_or(MISMATCH)?;
        let mut position = self.out.pool.u32(0);
        for (&id, step) in indices.iter().zip([shape.columns, 1]) {
            let index = self.value(id)?;
            let index = self.out.convert(index, Scalar::U32);
            let offset = self.out.binary_with(Binary::Multiply, index, step.into());
            position = self.out.binary(Binary::Add, position, offset);
        }
        Ok(self.out.access(matrix, position))
    }

    fn push_leaves(&mut self, value: Value, leaves: &mut Vec<Value>) {
        match self.out.pool.types.part_count(self.out.type_of(value)) {
            Some(_) => self.out.parts(value).into_iter().for_each(|part| self.push_leaves(part, leaves)),
            None => leaves.push(value),
        }
    }

    fn take_leaves(&mut self, ty: Type, leaves: &mut impl Iterator<Item = Value>) -> Option<Value> {
        if let Some(count) = self.out.pool.types.part_count(ty) {
            let parts = (0..count).map(|index| self.take_leaves(self.out.pool.types.part(ty, index), leaves));
            let parts = parts.collect::<Option<Vec<_>>>()?;
            return Some(self.out.construct(ty, &parts));
        }
        let leaf = leaves.next()?;
        if self.out.type_of(leaf) == ty {
            return Some(leaf);
        }
        let (from, to) = (self.out.type_of(leaf).as_scalar()?, ty.as_scalar()?);
        let is_stored_form = |it: Scalar| it == Scalar::Bool || it.is_minimum_precision();
        match is_stored_form(from) || is_stored_form(to) {
            true => Some(self.out.convert(leaf, to)),
            false => (from.bits() == to.bits()).then(|| self.out.bitcast(leaf, to)),
        }
    }

    /// The same leaves as a value of another type.
    pub fn recast(&mut self, value: Value, to: Type) -> Linked<Value> {
        if self.out.type_of(value) == to {
            return Ok(value);
        }
        let mut leaves = Vec::new();
        self.push_leaves(value, &mut leaves);
        let mut leaves = leaves.into_iter();
        self.take_leaves(to, &mut leaves).filter(|_| leaves.len() == 0).ok_or_else(|| MISMATCH.into())
    }

    pub fn resource(&mut self, id: ValueId, global: GlobalId, index: Value) -> Value {
        self.linker.resources.used.insert(global);
        self.resource_types.insert(id, self.out.pool.types.innermost(self.linker.globals[global.index()].ty));
        let source = HandleSource::Global(global).to_value(self.out.pool);
        self.out.vector(&[source, index])
    }

    pub fn load(&mut self, id: ValueId, ty: llvm::Type, pointer: ValueId) -> Linked<Value> {
        let pointer = match self.pointer(pointer, LONGEST_CHAIN)? {
            Pointer::Resource(global, index) => return Ok(self.resource(id, global, index)),
            Pointer::Memory(pointer) => pointer,
        };
        let root = self.out.pool.as_global(self.out.function.pointer_root(pointer));
        if root.is_some_and(|root| self.linker.globals[root.index()].name == "dx.break.cond") {
            let (always, [zero, one]) =
                (self.out.emit(OPAQUE_TRUE, Type::BOOL, &[]), [0, 1].map(|it| self.out.pool.u32(it)));
            return Ok(self.out.select(always, zero, one));
        }
        let (stored, ty) = (self.out.load(pointer), self.linker.value_type(self.out.pool, self.library, ty)?);
        self.recast(stored, ty)
    }

    fn store(&mut self, pointer: Value, value: Value) -> Linked<()> {
        let value = self.recast(value, self.out.pointer_type(pointer).1)?;
        self.out.store(pointer, value);
        Ok(())
    }

    /// A store or an atomic operation.
    pub fn write(&mut self, operation: &Operation) -> Linked<Value> {
        let (pointer, value, atomic, expected) = match *operation {
            Operation::Store { pointer, value, .. } => {
                let (pointer, value) = (self.memory(pointer)?, self.value(value)?);
                return self.store(pointer, value).map(|()| Value::NONE);
            }
            Operation::CompareExchange { pointer, expected, new } => {
                (pointer, new, Atomic::CompareExchange, Some(expected))
            }
            Operation::Atomic { op, pointer, value } => (pointer, value, atomic(op)?, None),
            _ => return Err(DAMAGED.into()),
        };
        let (pointer, value, expected) =
            (self.memory(pointer)?, self.value(value)?, expected.map(|id| self.value(id)).transpose()?);
        let (stored, mut args) = (self.out.pointer_type(pointer).1, vec![pointer]);
        for operand in [value].into_iter().chain(expected) {
            args.push(match operation {
                Operation::Atomic { op: AtomicOp::SignedMin | AtomicOp::SignedMax, .. } => self.signed(operand)?,
                _ => self.recast(operand, stored)?,
            });
        }
        let old = self.out.emit(Op::Atomic(atomic), stored, &args);
        let old = self.recast(old, self.out.type_of(value))?;
        let Some(expected) = expected else { return Ok(old) };
        let (was_replaced, ty) = (self.out.compare(Compare::Equal, old, expected), [self.out.type_of(old), Type::BOOL]);
        let ty = self.out.pool.types.tuple(&ty);
        Ok(self.out.construct(ty, &[old, was_replaced]))
    }

    /// Two compilers may spell a parameter's type differently, so an argument is converted to what the callee has.
    pub fn call_function(&mut self, result: llvm::Type, callee: ValueId, arguments: &[ValueId]) -> Linked<Value> {
        let callee = self.linker.callee(self.out.pool, (self.library, callee))?;
        let function = &self.linker.functions[callee.index()];
        let (parameters, given) = (function.parameters.clone(), function.result);
        (parameters.len() == arguments.len()).then_some(()).ok_or(MISMATCH)?;
        let (mut args, mut copies) = (Vec::new(), Vec::new());
        for (&id, parameter) in arguments.iter().zip(parameters) {
            let Some((_, pointee)) = self.out.pool.types.as_pointer(parameter) else {
                let value = self.value(id)?;
                args.push(self.recast(value, parameter)?);
                continue;
            };
            let mut pointer = self.memory(id)?;
            if self.out.type_of(pointer) != parameter {
                let (copy, value) = (self.out.variable(pointee), self.out.load(pointer));
                self.store(copy, value)?;
                copies.push((copy, std::mem::replace(&mut pointer, copy)));
            }
            args.push(pointer);
        }
        let value = self.out.emit(Op::Call(callee), given, &args);
        for (copy, original) in copies {
            let is_read_only = self.entry.is_some() && self.out.pointer_type(original).0 == Space::HitAttribute;
            if !is_read_only && self.out.pointer_type(original).0 != Space::TaskPayload {
                let value = self.out.load(copy);
                self.store(original, value)?;
            }
        }
        let wanted = self.linker.value_type(self.out.pool, self.library, result)?;
        self.recast(value, wanted)
    }
}

fn atomic(op: AtomicOp) -> Linked<Atomic> {
    Ok(match op {
        AtomicOp::Exchange => Atomic::Exchange,
        AtomicOp::Add => Atomic::Add,
        AtomicOp::And => Atomic::And,
        AtomicOp::Or => Atomic::Or,
        AtomicOp::Xor => Atomic::Xor,
        AtomicOp::SignedMax | AtomicOp::UnsignedMax => Atomic::Max,
        AtomicOp::SignedMin | AtomicOp::UnsignedMin => Atomic::Min,
        AtomicOp::Subtract | AtomicOp::Nand => return Err(DAMAGED.into()),
    })
}
