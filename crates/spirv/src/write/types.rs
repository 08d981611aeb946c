//! Types. One that lies in a buffer has a second form, with offsets and strides.

use hlslc_interface::Scalar;
use hlslc_ir::{SpirvOperand, Struct, Type, TypeKind};
use spirv::{Capability, Decoration, Op as Code, StorageClass};

use super::Writer;
use super::binary::{Id, Words, string};
use crate::Extension;
use crate::layout::{Field, Shape, ShapeId};

/// The same scalar or vector with `uint` for `bool`.
pub fn stored_form(ty: Type) -> Type {
    if matches!(ty.as_vector(), Some((Scalar::Bool, _))) { ty.with_scalar(Scalar::U32) } else { ty }
}

impl<'a> Writer<'a> {
    #[inline]
    pub(super) fn type_id(&mut self, ty: Type) -> Id {
        if self.logical_types[ty.index()] == 0 {
            self.logical_types[ty.index()] = self.declare_logical(ty);
        }
        self.logical_types[ty.index()]
    }

    fn declare_logical(&mut self, ty: Type) -> Id {
        let types = &self.module.pool.types;
        match types.kind(ty) {
            TypeKind::Void => self.binary.declare_type(Code::TypeVoid, &[]),
            TypeKind::Scalar(scalar) => self.declare_scalar(scalar),
            TypeKind::Vector(scalar, length) => {
                let component = self.type_id(Type::scalar(scalar));
                self.binary.declare_type(Code::TypeVector, &[component, length.into()])
            }
            // An HLSL row is a SPIR-V column.
            TypeKind::Matrix { scalar, rows, columns } => {
                let row = self.type_id(Type::vector(scalar, columns));
                if scalar.is_float() {
                    self.binary.declare_type(Code::TypeMatrix, &[row, rows.into()])
                } else {
                    self.array_type(row, Some(rows.into()), None)
                }
            }
            TypeKind::Array(element, _) | TypeKind::UnboundedArray(element) => {
                let element = self.type_id(element);
                self.array_type(element, types.part_count(ty), None)
            }
            TypeKind::Struct(id) => self.declare_struct(types.structure(id), None, &types.structure(id).name),
            TypeKind::Pointer(space, pointee) => {
                let pointee = self.type_id(pointee);
                self.pointer_type(self.storage_class(space), pointee)
            }
            TypeKind::Resource(resource) => self.descriptor_type(resource, None),
            TypeKind::RayQuery(_) => {
                let query = self.ray_query_type();
                self.pointer_type(StorageClass::Function as u32, query)
            }
            TypeKind::HitObject => self.error("hit objects are not supported in SPIR-V"),
            TypeKind::Node(..) => self.error("this must be one and the same of a node's objects on every path"),
            TypeKind::BufferPointer(pointee) => self.declare_buffer_pointer(pointee),
            TypeKind::Spirv(index) => self.declare_inline_type(index),
        }
    }

    fn declare_scalar(&mut self, scalar: Scalar) -> Id {
        match scalar {
            Scalar::Bool => return self.binary.declare_type(Code::TypeBool, &[]),
            Scalar::I16 | Scalar::U16 => self.require(Capability::Int16),
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64),
            Scalar::F16 => self.require(Capability::Float16),
            Scalar::F64 => self.require(Capability::Float64),
            _ => {}
        }
        if scalar.is_float() {
            self.binary.declare_type(Code::TypeFloat, &[scalar.bits()])
        } else {
            self.binary.declare_type(Code::TypeInt, &[scalar.bits(), scalar.is_signed().into()])
        }
    }

    pub(super) fn ray_query_type(&mut self) -> Id {
        self.require_from(Extension::RayQuery, Capability::RayQueryKHR);
        self.binary.declare_type(Code::TypeRayQueryKHR, &[])
    }

    pub(super) fn pointer_type(&mut self, class: u32, pointee: Id) -> Id {
        if class == StorageClass::PhysicalStorageBuffer as u32 {
            self.require_from(Extension::PhysicalStorageBuffer, Capability::PhysicalStorageBufferAddresses);
        }
        self.binary.declare_type(Code::TypePointer, &[class, pointee])
    }

    pub(super) fn array_type(&mut self, element: Id, length: Option<u32>, stride: Option<u32>) -> Id {
        if length == Some(0) {
            return self.error("an array cannot be empty");
        }
        let length = length.map(|length| self.u32(length));
        self.array_with_length(element, length, stride)
    }

    fn array_with_length(&mut self, element: Id, length: Option<Id>, stride: Option<u32>) -> Id {
        let code = if length.is_some() { Code::TypeArray } else { Code::TypeRuntimeArray };
        let key = [code as u32, element, length.unwrap_or(0), stride.unwrap_or(0)];
        let (id, is_new) = self.binary.find(Words::from_slice(&key));
        if is_new {
            self.binary.declarations.push(code, &[id, element], length.as_slice());
            stride.into_iter().for_each(|stride| self.binary.decorate(id, Decoration::ArrayStride, &[stride]));
        }
        id
    }

    /// The type as it lies in memory of this shape.
    pub(super) fn stored_type_id(&mut self, ty: Type, shape: ShapeId) -> Id {
        if shape == ShapeId::LOGICAL || shape == ShapeId::PLAIN {
            return self.type_id(if shape == ShapeId::PLAIN { stored_form(ty) } else { ty });
        }
        if let Some(&id) = self.stored_types.get(&(ty, shape)) {
            return id;
        }
        let types = &self.module.pool.types;
        let id = match (self.layouts.shape(shape).clone(), types.kind(ty)) {
            (Shape::Array { element, stride }, _) => {
                let element = self.stored_type_id(types.part(ty, 0), element);
                self.array_type(element, types.part_count(ty), Some(stride))
            }
            (Shape::Columns { stride }, TypeKind::Matrix { scalar, rows, columns }) => {
                let column = self.type_id(stored_form(Type::vector(scalar, rows)));
                self.array_type(column, Some(columns.into()), Some(stride))
            }
            (Shape::Struct(fields), TypeKind::Struct(id)) => {
                self.declare_struct(types.structure(id), Some(&fields), &types.structure(id).name)
            }
            _ => self.type_id(ty),
        };
        // A struct that points to itself has been declared meanwhile, and its pointer refers to that one.
        *self.stored_types.entry((ty, shape)).or_insert(id)
    }

    /// A new struct, with offsets if it has `fields`.
    pub(super) fn declare_struct(&mut self, definition: &'a Struct, fields: Option<&[Field]>, name: &str) -> Id {
        let shape_of = |index: usize| fields.map_or(ShapeId::LOGICAL, |fields| fields[index].shape);
        let members = definition.members.iter().enumerate();
        let parts: Words = members.map(|(index, member)| self.stored_type_id(member.ty, shape_of(index))).collect();
        let id = self.binary.new_id();
        self.binary.declarations.push(Code::TypeStruct, &[id], &parts);
        self.binary.name(id, name);
        for (index, member) in (0..).zip(&definition.members) {
            if !member.name.is_empty() {
                self.binary.names.push(Code::MemberName, &[id, index], &string(&member.name));
            }
            if let Some(fields) = fields {
                self.decorate_field(id, index, fields[index as usize]);
            }
            if self.is_relaxed(member.ty) {
                self.binary.decorate_member(id, index, Decoration::RelaxedPrecision, &[]);
            }
            self.decorate_inline(id, Some(index), &member.spirv);
            if member.is_dispatch_grid
                && fields.is_some()
                && self.capabilities.contains(&(Capability::ShaderEnqueueAMDX as u32))
            {
                self.binary.decorate_member(id, index, Decoration::PayloadDispatchIndirectAMDX, &[]);
            }
        }
        if definition.tracks_sharing
            && fields.is_some()
            && self.capabilities.contains(&(Capability::ShaderEnqueueAMDX as u32))
        {
            self.binary.decorate(id, Decoration::TrackFinishWritingAMDX, &[]);
        }
        id
    }

    /// A new struct whose only member has no name.
    pub(super) fn declare_wrapper(&mut self, member: Id, shape: ShapeId) -> Id {
        let id = self.binary.new_id();
        self.binary.declarations.push(Code::TypeStruct, &[id, member], &[]);
        self.decorate_field(id, 0, Field { shape, offset: 0 });
        id
    }

    fn decorate_field(&mut self, id: Id, index: u32, field: Field) {
        self.binary.decorate_member(id, index, Decoration::Offset, &[field.offset]);
        if let Some((stride, row_major)) = self.layouts.matrix(field.shape) {
            let order = if row_major { Decoration::ColMajor } else { Decoration::RowMajor };
            self.binary.decorate_member(id, index, Decoration::MatrixStride, &[stride]);
            self.binary.decorate_member(id, index, order, &[]);
        }
    }

    pub(super) fn is_relaxed(&self, ty: Type) -> bool {
        let types = &self.module.pool.types;
        types.scalar_of(types.innermost(ty)).is_some_and(Scalar::is_minimum_precision)
    }

    pub(super) fn has_16_bit_parts(&self, ty: Type) -> bool {
        self.module.native_16bit_types
            && self
                .module
                .pool
                .types
                .contains(ty, &|kind| matches!(kind, TypeKind::Scalar(scalar) if scalar.bytes() == 2))
    }

    pub(super) fn holds_buffer_pointer(&self, ty: Type) -> bool {
        self.module.pool.types.contains(ty, &|kind| matches!(kind, TypeKind::BufferPointer(_)))
    }

    /// What a device address points to. A matrix is wrapped in a struct, because only a member can have a stride.
    pub(super) fn device_pointee(&mut self, ty: Type, shape: ShapeId) -> Id {
        if self.has_16_bit_parts(ty) {
            self.require_from(Extension::Storage16Bit, Capability::StorageBuffer16BitAccess);
        }
        let stored = self.stored_type_id(ty, shape);
        if self.layouts.matrix(shape).is_none() {
            return stored;
        }
        if !self.matrix_wrappers.contains_key(&(stored, shape)) {
            let wrapper = self.declare_wrapper(stored, shape);
            self.matrix_wrappers.insert((stored, shape), wrapper);
        }
        self.matrix_wrappers[&(stored, shape)]
    }

    fn declare_buffer_pointer(&mut self, pointee: Type) -> Id {
        let class = StorageClass::PhysicalStorageBuffer as u32;
        if let Some(open) = self.open_pointers.iter_mut().find(|open| open.0 == pointee) {
            if open.1 == 0 {
                open.1 = self.binary.new_id();
                self.binary.declarations.push(Code::TypeForwardPointer, &[open.1, class], &[]);
            }
            return open.1;
        }
        self.open_pointers.push((pointee, 0));
        let layout = self.layouts.of(pointee, None, self.options.layout.storage_rule(), self.diagnostics);
        if layout.straddles() {
            self.error(crate::layout::STRADDLE);
        } else if hlslc_opt::holds_resource(&self.module.pool.types, pointee) {
            self.error("a buffer cannot hold a resource in Vulkan");
        }
        let stored = self.device_pointee(pointee, layout.shape);
        match self.open_pointers.pop() {
            Some((_, forward @ 1..)) => {
                self.require_from(Extension::PhysicalStorageBuffer, Capability::PhysicalStorageBufferAddresses);
                self.binary.declarations.push(Code::TypePointer, &[forward, class, stored], &[]);
                forward
            }
            _ => self.pointer_type(class, stored),
        }
    }

    fn declare_inline_type(&mut self, index: u32) -> Id {
        let definition = self.module.pool.types.spirv_type(index);
        self.require_all(&definition.attributes);
        let mut operands = Words::new();
        for &operand in &definition.operands {
            match operand {
                SpirvOperand::Type(ty) => operands.push(self.type_id(ty)),
                SpirvOperand::Constant(value) => operands.push(self.constant(value)),
                SpirvOperand::Literal(value) => operands.extend(self.literal(value)),
            }
        }
        match (Code::from_u32(definition.opcode), &operands[..]) {
            (Some(Code::TypeInt), [8, _]) => self.require(Capability::Int8),
            (Some(Code::TypeInt), [16, _]) => self.require(Capability::Int16),
            (Some(Code::TypeInt), [64, _]) => self.require(Capability::Int64),
            (Some(Code::TypeFloat), [16]) => self.require(Capability::Float16),
            (Some(Code::TypeFloat), [64]) => self.require(Capability::Float64),
            (Some(Code::TypeAccelerationStructureKHR), _) => return self.acceleration_structure_type(),
            (Some(Code::TypeArray), &[element, length]) => return self.array_with_length(element, Some(length), None),
            (Some(Code::TypeRuntimeArray), &[element]) => return self.array_with_length(element, None, None),
            (Some(Code::TypePointer), &[class, pointee]) => return self.pointer_type(class, pointee),
            _ => {}
        }
        self.binary.intern(definition.opcode, None, &operands)
    }
}
