//! LLVM's types and constants for the IR's.

use std::borrow::Cow;

use half::f16;
use hlslc_bitcode as llvm;
use hlslc_interface::{Dimension, ResourceKind, Scalar, Writability};
use hlslc_ir::{Constant, Space, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::Writer;
use crate::bindings::Bound;

pub const GROUP_SHARED_SPACE: u32 = 3;

pub fn address_space(space: Space) -> u32 {
    const RECORD_SPACE: u32 = 6;
    match space {
        Space::Workgroup => GROUP_SHARED_SPACE,
        Space::Record => RECORD_SPACE,
        _ => 0,
    }
}

pub fn scalar_type(scalar: Scalar) -> llvm::Type {
    match scalar {
        Scalar::Bool => llvm::Type::I1,
        Scalar::I16 | Scalar::U16 | Scalar::MinI16 | Scalar::MinU16 => llvm::Type::I16,
        Scalar::I32 | Scalar::U32 => llvm::Type::I32,
        Scalar::I64 | Scalar::U64 => llvm::Type::I64,
        Scalar::F16 | Scalar::MinF16 => llvm::Type::F16,
        Scalar::F32 => llvm::Type::F32,
        Scalar::F64 => llvm::Type::F64,
    }
}

/// The name of a resource's type in HLSL, without its template arguments.
pub fn resource_class_name(kind: ResourceKind) -> String {
    let shape = match (kind, kind.dimension()) {
        (ResourceKind::Feedback { array, .. }, _) => {
            return format!("FeedbackTexture2D{}", if array { "Array" } else { "" });
        }
        (ResourceKind::AppendBuffer, _) => return "AppendStructuredBuffer".into(),
        (ResourceKind::ConsumeBuffer, _) => return "ConsumeStructuredBuffer".into(),
        (_, Some(Dimension::Buffer)) => "Buffer",
        (_, Some(Dimension::D1)) => "Texture1D",
        (_, Some(Dimension::D1Array)) => "Texture1DArray",
        (_, Some(Dimension::D2)) => "Texture2D",
        (_, Some(Dimension::D2Array)) => "Texture2DArray",
        (_, Some(Dimension::D2Multisampled)) => "Texture2DMS",
        (_, Some(Dimension::D2MultisampledArray)) => "Texture2DMSArray",
        (_, Some(Dimension::D3)) => "Texture3D",
        (_, Some(Dimension::Cube)) => "TextureCube",
        (_, Some(Dimension::CubeArray)) => "TextureCubeArray",
        (ResourceKind::ByteAddressBuffer(_), _) => "ByteAddressBuffer",
        (ResourceKind::Sampler, _) => "SamplerState",
        (ResourceKind::ComparisonSampler, _) => "SamplerComparisonState",
        (ResourceKind::AccelerationStructure, _) => "RaytracingAccelerationStructure",
        _ => "StructuredBuffer",
    };
    match kind.writability() {
        Writability::ReadOnly => shape.into(),
        Writability::ReadWrite => format!("RW{shape}"),
        Writability::RasterizerOrdered => format!("RasterizerOrdered{shape}"),
    }
}

impl Writer<'_> {
    /// A struct of this name, with a number after it if the name belongs to a different struct.
    pub fn named_struct(&mut self, name: &str, fields: &[llvm::Type]) -> llvm::Type {
        let mut unique = Cow::Borrowed(name);
        for number in 0.. {
            match self.struct_names.get(&*unique).map(|&ty| (ty, self.llvm.kind(ty))) {
                Some((ty, llvm::TypeKind::Struct { fields: known, .. })) if known[..] == *fields => return ty,
                Some(_) => unique = format!("{name}.{number}").into(),
                None => break,
            }
        }
        let ty = self.llvm.struct_type(Some(&unique), fields);
        self.struct_names.insert(unique.into_owned(), ty);
        ty
    }

    pub fn handle_type(&mut self) -> llvm::Type {
        self.opaque_type("dx.types.Handle")
    }

    pub fn opaque_type(&mut self, name: &str) -> llvm::Type {
        let pointer = self.llvm.pointer_type(llvm::Type::I8, 0);
        self.named_struct(name, &[pointer])
    }

    /// The type of a scalar, a vector, a pointer or an object that is a value.
    #[inline]
    pub fn value_type(&mut self, ty: Type) -> llvm::Type {
        ty.as_scalar().map_or_else(|| self.compound_type(ty), scalar_type)
    }

    fn compound_type(&mut self, ty: Type) -> llvm::Type {
        if let Some((scalar, length)) = self.module.pool.types.as_long_vector(ty) {
            return self.llvm.vector_type(scalar_type(scalar), length);
        }
        match self.module.pool.types.kind(ty) {
            TypeKind::Vector(scalar, length) => self.llvm.vector_type(scalar_type(scalar), length.into()),
            TypeKind::Pointer(space, pointee) => {
                let pointee = self.memory_type(pointee);
                self.llvm.pointer_type(pointee, address_space(space))
            }
            TypeKind::HitObject => self.letter_type('X', llvm::Type::VOID),
            TypeKind::Struct(_) => self.memory_type(ty),
            TypeKind::Node(object, _) => self.letter_type(if object.is_output() { 'N' } else { 'E' }, llvm::Type::VOID),
            _ => llvm::Type::VOID,
        }
    }

    pub fn memory_type(&mut self, ty: Type) -> llvm::Type {
        let stored = |scalar| if scalar == Scalar::Bool { llvm::Type::I32 } else { scalar_type(scalar) };
        let types = &self.module.pool.types;
        if let Some((scalar, length)) = types.as_long_vector(ty) {
            return self.llvm.vector_type(stored(scalar), length);
        }
        match types.kind(ty) {
            TypeKind::Scalar(scalar) => stored(scalar),
            TypeKind::HitObject | TypeKind::Node(..) => self.value_type(ty),
            TypeKind::Resource(_) => self.handle_type(),
            TypeKind::Vector(scalar, length) => self.llvm.vector_type(stored(scalar), length.into()),
            TypeKind::Matrix { scalar, rows, columns } => self.llvm.array_type(stored(scalar), (rows * columns).into()),
            TypeKind::Array(element, length) => {
                let element = self.memory_type(element);
                self.llvm.array_type(element, length)
            }
            TypeKind::Struct(_) if self.types.contains_key(&ty) => self.types[&ty],
            TypeKind::Struct(id) => {
                let definition = types.structure(id);
                let fields: SmallVec<[_; 16]> =
                    definition.members.iter().map(|member| self.memory_type(member.ty)).collect();
                let name =
                    if definition.qualified_name.is_empty() { "struct.anon" } else { &definition.qualified_name };
                let written = self.named_struct(name, &fields);
                self.types.insert(ty, written);
                if definition.is_ray_payload && self.payload_types.iter().all(|known| known.1 != written) {
                    self.payload_types.push((ty, written));
                }
                written
            }
            _ => self.llvm.struct_type(None, &[]),
        }
    }

    /// The type that stands for one resource in metadata. The validator takes an image's texel from its first field.
    pub fn resource_type(&mut self, bound: &Bound) -> llvm::Type {
        let (kind, element) = (bound.properties.kind, bound.properties.element);
        let types = &self.module.pool.types;
        if let (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, Some(contents)) =
            (kind, types.as_struct(element))
        {
            if self.annotations.is_some() {
                return self.annotated_block(bound);
            }
            // A disassembler reads both modules into one context, and renames a struct that they define differently.
            let is_block = self.module.global(bound.global).resource().is_some_and(|resource| resource.is_block);
            let fields: SmallVec<[_; 16]> = match is_block {
                true => contents.members.iter().map(|member| self.memory_type(member.ty)).collect(),
                false => [self.memory_type(element)].into_iter().collect(),
            };
            return self.named_struct(&bound.name, &fields);
        }
        if let Some(&known) = self.resource_types.get(&(kind, element)) {
            return known;
        }
        let class = resource_class_name(kind);
        let name = match types.kind(element) {
            TypeKind::Void => return self.named_struct(&format!("struct.{class}"), &[llvm::Type::I32]),
            TypeKind::Scalar(scalar) => format!("class.{class}<{}>", scalar.name()),
            TypeKind::Vector(scalar, length) => format!("class.{class}<vector<{}, {length}> >", scalar.name()),
            TypeKind::Struct(id) => format!("class.{class}<{}>", types.structure(id).name),
            _ => format!("class.{class}<>"),
        };
        if kind.is_structured() && self.annotations.is_some() {
            return self.annotated_element(&name, bound);
        }
        let field = self.memory_type(element);
        let written = self.named_struct(&name, &[field]);
        *self.resource_types.entry((kind, element)).or_insert(written)
    }

    /// The bits of a scalar constant. DXIL allows few uses of an undefined value, so one becomes zero.
    fn constant_bits(&self, constant: Value) -> u64 {
        let pool = &self.module.pool;
        let bits = pool.as_bits(constant).unwrap_or(0);
        match pool.constant_type(constant).as_scalar() {
            Some(Scalar::MinF16) => f16::from_f32(f32::from_bits(bits as u32)).to_bits().into(),
            Some(Scalar::MinI16 | Scalar::MinU16) => bits & 0xffff,
            _ => bits,
        }
    }

    /// A scalar, or an array of them.
    #[inline]
    pub fn constant(&mut self, constant: Value) -> llvm::Value {
        self.constants[constant.index()].unwrap_or_else(|| self.add_constant(constant))
    }

    fn add_constant(&mut self, constant: Value) -> llvm::Value {
        let pool = &self.module.pool;
        let ty = pool.constant_type(constant);
        let written = match (ty.as_scalar(), pool.constant(constant)) {
            (Some(scalar), _) => self.llvm.scalar(scalar_type(scalar), self.constant_bits(constant)),
            (None, Some(Constant::Composite(elements))) => {
                let array = self.memory_type(ty);
                // LLVM 3.7 has no compact form for an array of halves.
                if pool.types.scalar_of(pool.types.part(ty, 0)).map(scalar_type) == Some(llvm::Type::F16) {
                    let elements: Vec<_> = elements.iter().map(|&element| self.constant(element)).collect();
                    self.llvm.aggregate(array, &elements)
                } else {
                    self.llvm.data(array, elements.iter().map(|&element| self.constant_bits(element)).collect())
                }
            }
            (None, _) => {
                let ty = self.memory_type(ty);
                self.llvm.zero(ty)
            }
        };
        self.constants[constant.index()] = Some(written);
        written
    }
}
