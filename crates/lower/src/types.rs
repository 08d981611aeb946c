//! HLSL's types and constants as the IR's.

use hlslc_interface::{HeapView, MatrixLayout, Normalization, ResourceKind, Scalar};
use hlslc_ir::{Member, ResourceType, SpirvOperand, SpirvType, Struct, Type, TypeKind, Value};
use hlslc_sema::tree::{self, Constant, Field, Program, StructId, TypeId};
use rustc_hash::FxHashMap;

use crate::lowerer::Lowerer;

pub struct TypeCache {
    types: Vec<Option<Type>>,
    structs: Vec<Option<Type>>,
    /// For a struct that holds resources, what a constant buffer keeps of it.
    pub buffer_data: FxHashMap<Type, Type>,
}

impl TypeCache {
    pub fn new(program: &Program) -> TypeCache {
        TypeCache {
            types: vec![None; program.types.len()],
            structs: vec![None; program.structs.len()],
            buffer_data: FxHashMap::default(),
        }
    }
}

/// Whether a field has a member of its own in the IR, as all do but the later bit fields of a unit.
pub fn opens_member(field: &Field) -> bool {
    field.bits.is_none_or(|bits| bits.offset == 0)
}

/// The IR member that holds a field.
pub fn member_index(fields: &[Field], field: usize) -> u32 {
    fields[..=field].iter().filter(|field| opens_member(field)).count() as u32 - 1
}

impl<'a> Lowerer<'a> {
    pub fn ty(&mut self, id: TypeId) -> Type {
        if let Some(ty) = self.types.types[id.index()] {
            return ty;
        }
        let ty = self.translate_type(id);
        self.types.types[id.index()] = Some(ty);
        ty
    }

    fn translate_type(&mut self, id: TypeId) -> Type {
        let kind = match self.program[id] {
            // A stream is no value: each function that takes one is lowered for that stream.
            tree::Type::Void | tree::Type::String | tree::Type::Stream(..) => return Type::VOID,
            tree::Type::Scalar(scalar, _) => return Type::scalar(scalar),
            tree::Type::Enum(scalar) => return Type::scalar(self.ir.target.enum_storage(scalar)),
            tree::Type::Vector(scalar, length, _) => return Type::vector(scalar, length),
            tree::Type::Matrix(scalar, layout) => {
                return self.ir.pool.types.matrix(scalar, layout.rows, layout.columns);
            }
            tree::Type::Struct(id) => return self.struct_type(id),
            tree::Type::Spirv(id) => return self.spirv_type(&self.program[id]),
            tree::Type::Array(element, None) => TypeKind::UnboundedArray(self.ty(element)),
            tree::Type::Array(element, Some(length))
            | tree::Type::InputPatch(element, length)
            | tree::Type::OutputPatch(element, length) => TypeKind::Array(self.ty(element), length),
            tree::Type::Resource { kind, element, .. } => {
                TypeKind::Resource(ResourceType { kind, element: self.element_type(kind, element) })
            }
            tree::Type::RayQuery(flags) => TypeKind::RayQuery(flags),
            tree::Type::HitObject => TypeKind::HitObject,
            tree::Type::Node(object, record) => TypeKind::Node(object, self.ty(record)),
            tree::Type::LongVector(component, length) => {
                let scalar = self.ty(component).as_scalar().unwrap_or(Scalar::U32);
                return self.ir.pool.types.long_vector(scalar, length);
            }
            tree::Type::BufferPointer { pointee, .. } => TypeKind::BufferPointer(self.ty(pointee)),
        };
        self.ir.pool.types.intern(kind)
    }

    fn element_type(&mut self, kind: ResourceKind, element: TypeId) -> Type {
        match kind {
            ResourceKind::Image(..) | ResourceKind::SampledImage(_) | ResourceKind::SubpassInput { .. } => {
                let (scalar, count) = self.texel_components(element);
                Type::vector(
                    scalar.filter(|&scalar| scalar != Scalar::Bool).unwrap_or(Scalar::U32),
                    count.clamp(1, 4) as u8,
                )
            }
            ResourceKind::Feedback { .. } => Type::VOID,
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => self.buffer_data(element),
            _ => self.ty(element),
        }
    }

    /// The first scalar of an image's element type, and how many it has.
    fn texel_components(&self, ty: TypeId) -> (Option<Scalar>, u32) {
        match self.program[ty] {
            tree::Type::Scalar(scalar, _) => (Some(scalar), 1),
            tree::Type::Enum(scalar) => (Some(self.ir.target.enum_storage(scalar)), 1),
            tree::Type::Vector(scalar, length, _) => (Some(scalar), length.into()),
            tree::Type::Matrix(scalar, layout) => (Some(scalar), (layout.rows * layout.columns).into()),
            tree::Type::Array(element, length) => {
                let (scalar, count) = self.texel_components(element);
                (scalar, count.saturating_mul(length.unwrap_or(1)))
            }
            _ => self
                .fields(ty)
                .iter()
                .map(|field| self.texel_components(field.ty))
                .fold((None, 0), |total, field| (total.0.or(field.0), total.1.saturating_add(field.1))),
        }
    }

    fn struct_type(&mut self, id: StructId) -> Type {
        if let Some(ty) = self.types.structs[id.index()] {
            return ty;
        }
        let definition = &self.program[id];
        let name = Some(self.text(definition.name)).filter(|name| !name.is_empty()).unwrap_or("anon");
        let scopes = definition.qualifier.iter().flat_map(|&scope| [self.text(scope), "::"]);
        let keyword = if definition.is_class { "class." } else { "struct." };
        let qualified_name = [keyword].into_iter().chain(scopes).chain([name]).collect();
        // The type exists before its members do, because a member may point back to it.
        let ty = self.ir.pool.types.add_struct(Struct {
            name: name.into(),
            qualified_name,
            members: Vec::new(),
            is_ray_payload: definition.is_ray_payload,
            tracks_sharing: definition.tracks_sharing,
        });
        self.types.structs[id.index()] = Some(ty);
        let mut members = Vec::with_capacity(definition.fields.len());
        for field in &definition.fields {
            if opens_member(field) {
                members.push(self.field_member(field));
            }
            if let (Some(bits), Some(unit)) = (field.bits, members.last_mut()) {
                unit.bit_fields.push((self.text(field.name).to_owned(), bits.width.into()));
            }
        }
        if let TypeKind::Struct(id) = self.ir.pool.types.kind(ty) {
            self.ir.pool.types.structure_mut(id).members = members;
        }
        ty
    }

    pub fn field_member(&mut self, field: &Field) -> Member {
        let plain = self.member(if field.is_base { "" } else { self.text(field.name) }, field.ty);
        Member {
            // A `bool` could not hold its neighbours' bits.
            ty: if field.bits.is_some() && plain.ty == Type::BOOL { Type::U32 } else { plain.ty },
            is_base: field.is_base,
            is_dispatch_grid: field.is_dispatch_grid(),
            vulkan_offset: field.vulkan_offset,
            payload_access: field.payload_access,
            spirv: field.varying.vulkan.as_ref().map(|vulkan| vulkan.spirv.clone()).unwrap_or_default(),
            span: field.span,
            ..plain
        }
    }

    pub fn member(&mut self, name: &str, ty: TypeId) -> Member {
        Member {
            matrix: self.matrix_layout(ty),
            is_vector: matches!(self.program[self.innermost(ty)], tree::Type::Vector(..)),
            normalization: self.normalization(ty),
            ..Member::new(name, self.ty(ty))
        }
    }

    fn spirv_type(&mut self, definition: &tree::SpirvType) -> Type {
        let operands = definition.operands.iter().map(|operand| match *operand {
            tree::SpirvOperand::Type(ty) => SpirvOperand::Type(self.ty(ty)),
            tree::SpirvOperand::Constant(scalar, value) => SpirvOperand::Constant(self.constant(scalar, value)),
            tree::SpirvOperand::Literal(scalar, value) => SpirvOperand::Literal(self.constant(scalar, value)),
        });
        let operands = operands.collect();
        let attributes = definition.attributes.clone();
        self.ir.pool.types.add_spirv_type(SpirvType {
            opcode: definition.opcode,
            layout: definition.layout,
            operands,
            attributes,
        })
    }

    pub fn constant(&mut self, scalar: Scalar, constant: Constant) -> Value {
        let number = match constant {
            Constant::Integer(integer) if scalar.is_integer() => return self.ir.pool.scalar(scalar, integer as u64),
            Constant::Integer(integer) => integer as f64,
            Constant::Bool(truth) => u8::from(truth).into(),
            Constant::Float(number) => number,
        };
        self.ir.pool.number(Type::scalar(scalar), number)
    }

    /// The fields of a struct; none for any other type.
    pub fn fields(&self, ty: TypeId) -> &'a [Field] {
        if let tree::Type::Struct(id) = self.program[ty] { &self.program[id].fields } else { &[] }
    }

    /// The element type and the length of an array, a patch or a long vector. An unbounded array's length is zero.
    pub fn array_shape(&self, ty: TypeId) -> Option<(TypeId, u32)> {
        match self.program[ty] {
            tree::Type::Array(element, length) => Some((element, length.unwrap_or(0))),
            tree::Type::InputPatch(element, length)
            | tree::Type::OutputPatch(element, length)
            | tree::Type::LongVector(element, length) => Some((element, length)),
            _ => None,
        }
    }

    /// The length of each array dimension, outermost first.
    pub fn array_lengths(&self, ty: TypeId) -> Vec<u32> {
        let shapes = std::iter::successors(self.array_shape(ty), |&(element, _)| self.array_shape(element));
        shapes.map(|(_, length)| length).collect()
    }

    /// The type inside any number of array dimensions.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Some((element, _)) = self.array_shape(ty) {
            ty = element;
        }
        ty
    }

    /// How a matrix, or an array of them, was declared.
    pub fn matrix_layout(&self, ty: TypeId) -> Option<MatrixLayout> {
        if let tree::Type::Matrix(_, layout) = self.program[self.innermost(ty)] { Some(layout) } else { None }
    }

    pub fn normalization(&self, ty: TypeId) -> Normalization {
        match self.program[self.innermost(ty)] {
            tree::Type::Scalar(_, normalization) | tree::Type::Vector(_, _, normalization) => normalization,
            _ => Normalization::None,
        }
    }

    pub fn heap_view(&self, resource: TypeId) -> HeapView {
        let tree::Type::Resource { element, samples, .. } = self.program[resource] else { return HeapView::default() };
        HeapView {
            is_in_other_heap: false,
            matrix: self.matrix_layout(element),
            normalization: self.normalization(element),
            sample_count: samples as u8,
            coherence: Default::default(),
        }
    }

    /// Whether `test` holds for a type or for anything in its arrays and fields.
    pub fn holds(&self, ty: TypeId, test: fn(tree::Type) -> bool) -> bool {
        let ty = self.innermost(ty);
        test(self.program[ty]) || self.fields(ty).iter().any(|field| self.holds(field.ty, test))
    }

    pub fn holds_resource(&self, ty: TypeId) -> bool {
        self.holds(ty, |ty| matches!(ty, tree::Type::Resource { .. }))
    }
}
