//! Pointers, loads, stores and atomics. A value is converted as it enters or leaves a buffer.

use hlslc_interface::{MatrixLayout, ResourceKind, Scalar};
use hlslc_ir::{Atomic, Op, Type, TypeKind, Value};
use spirv::{Capability, MemoryAccess, Op as Code, Scope, StorageClass};

use super::binary::{Id, MOST_OPERANDS, Words};
use super::body::Body;
use super::needs::Need;
use super::types::stored_form;
use crate::layout::{Shape, ShapeId};

const DEVICE: u32 = StorageClass::PhysicalStorageBuffer as u32;

/// A pointer as a variable and indices, so that a whole path becomes one access chain.
#[derive(Clone, Debug)]
pub struct Place {
    pub root: Id,
    pub indices: Words,
    pub class: u32,
    pub ty: Type,
    pub shape: ShapeId,
    /// The access chain, once it is written.
    pub pointer: Id,
    /// This row of the matrix stored as columns that `indices` lead to. No pointer can name it.
    pub row: Option<Id>,
    /// A constant buffer's own struct, which is another type than the one that it copies. It is loaded by parts.
    pub is_block: bool,
    /// Known only for device memory.
    pub alignment: u32,
    pub is_non_uniform: bool,
    pub is_coherent: bool,
    pub is_volatile: bool,
}

impl Place {
    pub fn logical(root: Id, class: u32, ty: Type) -> Place {
        Place {
            root,
            indices: Words::new(),
            class,
            ty,
            shape: ShapeId::LOGICAL,
            pointer: 0,
            row: None,
            is_block: false,
            alignment: 0,
            is_non_uniform: false,
            is_coherent: false,
            is_volatile: false,
        }
    }

    pub fn is_whole_variable(&self) -> bool {
        self.indices.is_empty()
    }
}

impl Body<'_, '_> {
    pub(super) fn add_place(&mut self, place: Place) -> Id {
        self.places.push(place);
        self.places.len() as Id - 1
    }

    pub(super) fn place_of_variable(&mut self, variable: super::variables::Variable, ty: Type) -> Place {
        if self.facts.variables.last() != Some(&variable.number) {
            self.facts.variables.push(variable.number);
        }
        Place { is_volatile: variable.is_volatile, ..Place::logical(variable.id, variable.class, ty) }
    }

    pub(super) fn place(&mut self, pointer: Value) -> Place {
        if let Some(id) = self.pool.as_global(pointer) {
            let variable = self.out.variable(id);
            return self.place_of_variable(variable, self.out.module.global(id).ty);
        }
        let known = (!pointer.is_constant()).then(|| self.places.get(self.ids[pointer.index()] as usize));
        known
            .flatten()
            .cloned()
            .unwrap_or_else(|| Place::logical(self.out.error("this refers to no memory"), 0, Type::U32))
    }

    pub(super) fn define_pointer(&mut self, value: Value) {
        let (inst, args) = (self.function.inst(value), self.function.args(value));
        let pointee = self.pool.types.as_pointer(inst.ty).map_or(Type::VOID, |(_, pointee)| pointee);
        let mut place = match inst.op {
            Op::Access => {
                let (whole, known) = (self.place(args[0]), self.pool.as_integer(args[1]));
                // A constant index may not be negative, even in code that never runs.
                let index =
                    if known.is_some_and(|index| index as i32 <= 0) { self.out.u32(0) } else { self.id(args[1]) };
                self.part_of(whole, index, known.map(|index| index as u32))
            }
            Op::Contents => self.contents(args[0], pointee),
            Op::Node(_) => self.record(pointee, args),
            Op::Dereference { alignment, row_major } => self.dereference(args[0], pointee, alignment, row_major),
            _ => self.texel_pointer(pointee, args),
        };
        if self.needs[value.index()] == Need::Result && place.row.is_none() {
            self.pointer(&mut place);
        }
        self.ids[value.index()] = self.add_place(place);
    }

    fn part_of(&mut self, mut place: Place, index: Id, known: Option<u32>) -> Place {
        let (whole, member) = (place.shape, known.unwrap_or(0));
        let ty = self.pool.types.part(place.ty, member);
        let scalar_bytes = self.pool.types.scalar_of(ty).map_or(4, Scalar::bytes);
        let step = |stride: u32| stride.wrapping_mul(known.unwrap_or(1));
        let offset = match self.out.layouts.shape(whole) {
            Shape::Struct(fields) => fields[member as usize].offset,
            Shape::Array { stride, .. } | Shape::Matrix { stride, row_major: true } => step(*stride),
            _ => scalar_bytes,
        };
        let is_columns = matches!(self.out.layouts.shape(whole), Shape::Columns { .. });
        match place.row.take() {
            Some(row) => place.indices.extend([index, row]),
            None if is_columns => place.row = Some(index),
            None => place.indices.push(index),
        }
        let alignment = if offset == 0 { place.alignment } else { place.alignment.min(1 << offset.trailing_zeros()) };
        Place { ty, shape: self.out.layouts.part(whole, member), pointer: 0, is_block: false, alignment, ..place }
    }

    fn part_at(&mut self, place: &Place, index: u32) -> Place {
        let id = self.out.u32(index);
        self.part_of(place.clone(), id, Some(index))
    }

    fn contents(&mut self, buffer: Value, ty: Type) -> Place {
        let Some(binding) = self.binding(buffer) else { return Place::logical(0, 0, ty) };
        let is_block = matches!(binding.ty.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
        let mut place = Place { ty, shape: binding.variable.shape, is_block, ..binding.place };
        if !is_block {
            place.indices.push(self.out.u32(0));
        }
        place
    }

    fn dereference(&mut self, address: Value, ty: Type, alignment: u32, row_major: bool) -> Place {
        let matrix = match self.pool.types.kind(self.pool.types.innermost(ty)) {
            TypeKind::Matrix { rows, columns, .. } => Some(MatrixLayout { rows, columns, row_major }),
            _ => None,
        };
        let rule = self.out.options.layout.storage_rule();
        let layout = self.out.layouts.of(ty, matrix, rule, self.out.diagnostics);
        let given = self.out.type_id(self.type_of(address));
        let pointee = self.out.device_pointee(ty, layout.shape);
        let is_own_pointee = self.pool.types.kind(self.type_of(address)) == TypeKind::BufferPointer(ty) && !row_major;
        let wanted = if is_own_pointee { given } else { self.out.pointer_type(DEVICE, pointee) };
        let mut root = self.id(address);
        if given != wanted {
            let code = if self.type_of(address) == Type::U64 { Code::ConvertUToPtr } else { Code::Bitcast };
            root = self.emit_typed(code, wanted, &[root]);
        }
        let indices = self.out.layouts.matrix(layout.shape).map(|_| self.out.u32(0)).into_iter().collect();
        let alignment = if alignment.is_power_of_two() { alignment } else { layout.alignment };
        Place { indices, shape: layout.shape, alignment, ..Place::logical(root, DEVICE, ty) }
    }

    /// The place as one pointer.
    pub(super) fn pointer(&mut self, place: &mut Place) -> Id {
        if place.row.is_some() {
            return self.out.error("a row of a column-major integer matrix has no address");
        }
        if place.pointer == 0 && !place.is_block {
            let pointee = self.out.stored_type_id(place.ty, place.shape);
            place.pointer = self.access_chain(place, pointee);
        }
        place.pointer
    }

    pub(super) fn access_chain(&mut self, place: &Place, pointee: Id) -> Id {
        if place.indices.is_empty() {
            return place.root;
        }
        let id;
        if self.out.variables.heaps.contains(&place.root) {
            let (ty, array) = (self.out.untyped_pointer(place.class), self.out.heap_array(pointee));
            id = self.out.binary.new_id();
            self.code.push(Code::UntypedAccessChainKHR, &[ty, id, array, place.root], &place.indices);
        } else {
            let ty = self.out.pointer_type(place.class, pointee);
            id = self.out.binary.new_id();
            self.code.push(Code::AccessChain, &[ty, id, place.root], &place.indices);
        }
        if place.is_non_uniform {
            self.mark_non_uniform(id);
        }
        id
    }

    fn access_operands(&mut self, place: &Place, is_store: bool) -> Words {
        let (mut mask, mut words) = (MemoryAccess::NONE, Words::from_slice(&[0]));
        if place.class == DEVICE {
            mask |= MemoryAccess::ALIGNED;
            // Vulkan demands the alignment of the widest scalar, whatever the source promises.
            let natural =
                self.out.layouts.of(place.ty, None, crate::layout::Rule::Scalar, self.out.diagnostics).alignment;
            words.push(place.alignment.max(natural));
        }
        if self.out.has_vulkan_memory_model {
            mask.set(MemoryAccess::VOLATILE, place.is_volatile);
            if place.is_coherent || is_shared_by_group(place.class) {
                mask |= MemoryAccess::NON_PRIVATE_POINTER;
                mask |=
                    if is_store { MemoryAccess::MAKE_POINTER_AVAILABLE } else { MemoryAccess::MAKE_POINTER_VISIBLE };
                words.push(self.scope_of(place.class));
            }
        }
        words[0] = mask.bits();
        if mask.is_empty() { Words::new() } else { words }
    }

    pub(super) fn device_scope(&mut self) -> Id {
        self.out.u32(if self.out.has_vulkan_memory_model { Scope::QueueFamily } else { Scope::Device } as u32)
    }

    fn scope_of(&mut self, class: u32) -> Id {
        if is_shared_by_group(class) { self.out.u32(Scope::Workgroup as u32) } else { self.device_scope() }
    }

    pub(super) fn load_from(&mut self, pointer: Value) -> Id {
        let mut place = self.place(pointer);
        self.load(&mut place)
    }

    pub(super) fn store_to(&mut self, pointer: Value, value: Value) -> Id {
        let (mut place, value) = (self.place(pointer), self.id(value));
        self.store(&mut place, value);
        0
    }

    pub(super) fn load(&mut self, place: &mut Place) -> Id {
        if place.row.is_some() || place.is_block {
            let count = self.pool.types.part_count(place.ty).unwrap_or(0);
            let load_part = |index| {
                let mut part = self.part_at(place, index);
                self.load(&mut part)
            };
            let parts: Words = (0..count).map(load_part).collect();
            return self.emit(Code::CompositeConstruct, place.ty, &parts);
        }
        let (ty, id) = (self.out.stored_type_id(place.ty, place.shape), self.out.binary.new_id());
        let (pointer, operands) = (self.pointer(place), self.access_operands(place, false));
        self.code.push(Code::Load, &[ty, id, pointer], &operands);
        self.reshape(id, place.ty, place.shape, ShapeId::LOGICAL)
    }

    pub(super) fn store(&mut self, place: &mut Place, value: Id) {
        if place.row.is_some() {
            for index in 0..place.ty.lanes().into() {
                let mut part = self.part_at(place, index);
                let component = self.emit(Code::CompositeExtract, part.ty, &[value, index]);
                self.store(&mut part, component);
            }
            return;
        }
        let stored = self.reshape(value, place.ty, ShapeId::LOGICAL, place.shape);
        let (pointer, operands) = (self.pointer(place), self.access_operands(place, true));
        self.code.push(Code::Store, &[pointer, stored], &operands);
    }

    /// Whether the stored form differs from the logical one only in offsets and strides.
    fn matches_logically(&self, ty: Type, shape: ShapeId) -> bool {
        let types = &self.pool.types;
        match self.out.layouts.shape(shape) {
            Shape::Logical | Shape::Matrix { .. } => true,
            Shape::Plain => stored_form(ty) == ty,
            Shape::Array { element, .. } => {
                let is_float_matrix = matches!(types.kind(ty), TypeKind::Matrix { scalar, .. } if scalar.is_float());
                ty.as_vector().is_none() && !is_float_matrix && self.matches_logically(types.part(ty, 0), *element)
            }
            Shape::Columns { .. } => false,
            Shape::Struct(fields) => {
                (0..).zip(fields).all(|(index, field)| self.matches_logically(types.part(ty, index), field.shape))
            }
        }
    }

    /// Converts a value between its logical form and a stored one, in either direction.
    fn reshape(&mut self, value: Id, ty: Type, from: ShapeId, to: ShapeId) -> Id {
        if from == to {
            return value;
        }
        let (given, wanted) = (self.out.stored_type_id(ty, from), self.out.stored_type_id(ty, to));
        let stored = if from == ShapeId::LOGICAL { to } else { from };
        if given == wanted {
            return value;
        }
        if stored == ShapeId::PLAIN {
            let [zero, one] = [0, 1].map(|bits| self.out.splat(stored_form(ty), bits));
            return match from {
                ShapeId::LOGICAL => self.emit_typed(Code::Select, wanted, &[value, one, zero]),
                _ => self.emit_typed(Code::INotEqual, wanted, &[value, zero]),
            };
        }
        if self.out.version() >= 4 && self.matches_logically(ty, stored) {
            return self.emit_typed(Code::CopyLogical, wanted, &[value]);
        }
        if self.pool.types.part_count(ty).is_some_and(|count| count > MOST_OPERANDS)
            || self.out.binary.last_id > self.out.max_id()
        {
            return self.out.error("the value is too large to copy to or from a buffer whole");
        }
        let parts: Words = match (self.out.layouts.shape(stored), self.pool.types.kind(ty)) {
            (Shape::Columns { .. }, TypeKind::Matrix { scalar, rows, columns }) => {
                let (count, length) = if from == ShapeId::LOGICAL { (columns, rows) } else { (rows, columns) };
                (0..count)
                    .map(|index| self.crosswise(value, Type::vector(scalar, length), index.into(), from, to))
                    .collect()
            }
            _ => (0..self.pool.types.part_count(ty).unwrap_or(0))
                .map(|index| self.reshape_part(value, ty, index, from, to))
                .collect(),
        };
        self.emit_typed(Code::CompositeConstruct, wanted, &parts)
    }

    fn reshape_part(&mut self, whole: Id, ty: Type, index: u32, from: ShapeId, to: ShapeId) -> Id {
        let [from, to] = [from, to].map(|shape| self.out.layouts.part(shape, index));
        let ty = self.pool.types.part(ty, index);
        let given = self.out.stored_type_id(ty, from);
        let part = self.emit_typed(Code::CompositeExtract, given, &[whole, index]);
        self.reshape(part, ty, from, to)
    }

    /// The vector made of component `index` of each of a matrix's vectors.
    fn crosswise(&mut self, matrix: Id, ty: Type, index: u32, from: ShapeId, to: ShapeId) -> Id {
        let [from, to] = [from, to].map(|shape| self.out.layouts.part(shape, 0));
        let [component, vector] = [self.pool.types.part(ty, 0), ty].map(|ty| self.out.stored_type_id(ty, from));
        let components: Words = (0..ty.lanes().into())
            .map(|across| self.emit_typed(Code::CompositeExtract, component, &[matrix, across, index]))
            .collect();
        let vector = self.emit_typed(Code::CompositeConstruct, vector, &components);
        self.reshape(vector, ty, from, to)
    }

    pub(super) fn atomic(&mut self, op: Atomic, ty: Type, args: &[Value]) -> Id {
        let mut place = self.place(args[0]);
        let scalar = self.type_of(args[1]).as_scalar().unwrap_or(Scalar::U32);
        if scalar.is_float() && op != Atomic::Exchange {
            return self.out.error("Vulkan can compare and exchange a float only in a byte-address buffer");
        }
        if place.class == StorageClass::Function as u32 || place.class == StorageClass::Private as u32 {
            return self.out.error("an atomic operation needs groupshared memory or a writable resource");
        }
        if scalar.bytes() == 8 {
            self.out.require(Capability::Int64Atomics);
        }
        let code = match op {
            Atomic::Add => Code::AtomicIAdd,
            Atomic::And => Code::AtomicAnd,
            Atomic::Or => Code::AtomicOr,
            Atomic::Xor => Code::AtomicXor,
            Atomic::Min if scalar.is_signed() => Code::AtomicSMin,
            Atomic::Min => Code::AtomicUMin,
            Atomic::Max if scalar.is_signed() => Code::AtomicSMax,
            Atomic::Max => Code::AtomicUMax,
            Atomic::Exchange => Code::AtomicExchange,
            Atomic::CompareExchange => Code::AtomicCompareExchange,
        };
        let relaxed = self.out.u32(0);
        let mut operands = Words::from_slice(&[self.pointer(&mut place), self.scope_of(place.class), relaxed]);
        if op == Atomic::CompareExchange {
            operands.push(relaxed);
        }
        for &arg in &args[1..] {
            let id = self.id(arg);
            operands.push(self.bitcast(id, self.type_of(arg), place.ty));
        }
        let old = self.emit(code, place.ty, &operands);
        self.bitcast(old, place.ty, ty)
    }

    pub(super) fn buffer_size(&mut self, ty: Type, buffer: Value) -> Id {
        let Some(binding) = self.binding(buffer) else { return 0 };
        let block = self.access_chain(&binding.place, binding.variable.element);
        let length = self.emit(Code::ArrayLength, Type::U32, &[block, 0]);
        let parts = match *self.out.layouts.shape(binding.variable.shape) {
            Shape::Array { stride, .. } if binding.ty.kind.is_structured() => [length, self.out.u32(stride)],
            _ => {
                let word = self.out.u32(4);
                [self.emit(Code::IMul, Type::U32, &[length, word]), self.out.u32(1)]
            }
        };
        self.emit(Code::CompositeConstruct, ty, &parts)
    }
}

fn is_shared_by_group(class: u32) -> bool {
    class == StorageClass::Workgroup as u32 || class == StorageClass::TaskPayloadWorkgroupEXT as u32
}
