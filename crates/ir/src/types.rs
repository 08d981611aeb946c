//! Interned types.

use std::hash::{Hash, Hasher};

use crate::Name;
use hlslc_interface::{MatrixLayout, Normalization, PayloadAccess, ResourceKind, Scalar, SpirvAttributes};
use hlslc_source::Span;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

/// Scalars and vectors have fixed numbers, so the commonest questions about a type need no table.
const FIRST_INTERNED: u32 = 1 + 4 * Scalar::ALL.len() as u32;

impl Type {
    pub const VOID: Type = Type(0);
    pub const BOOL: Type = Type::scalar(Scalar::Bool);
    pub const I32: Type = Type::scalar(Scalar::I32);
    pub const U32: Type = Type::scalar(Scalar::U32);
    pub const U64: Type = Type::scalar(Scalar::U64);
    pub const F32: Type = Type::scalar(Scalar::F32);

    pub const fn scalar(scalar: Scalar) -> Type {
        Type::vector(scalar, 1)
    }

    /// A vector of two to four components, or the scalar for one.
    pub const fn vector(scalar: Scalar, length: u8) -> Type {
        debug_assert!(length >= 1 && length <= 4);
        Type(4 * scalar as u32 + length as u32)
    }

    /// The component type and count of a scalar or a vector.
    pub fn as_vector(self) -> Option<(Scalar, u8)> {
        let number = self.0.wrapping_sub(1);
        Scalar::ALL.get(number as usize / 4).map(|&scalar| (scalar, (number % 4) as u8 + 1))
    }

    pub fn as_scalar(self) -> Option<Scalar> {
        self.as_vector().filter(|&(_, length)| length == 1).map(|(scalar, _)| scalar)
    }

    /// The components of a vector; one for any other type.
    pub fn lanes(self) -> u8 {
        let number = self.0.wrapping_sub(1);
        if number < FIRST_INTERNED - 1 { (number % 4) as u8 + 1 } else { 1 }
    }

    /// A scalar or a vector as long as this one, of another component type.
    pub fn with_scalar(self, scalar: Scalar) -> Type {
        Type::vector(scalar, self.lanes())
    }

    /// Types are numbered densely, for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u8),
    /// At least two rows and two columns, of any scalar.
    Matrix {
        scalar: Scalar,
        rows: u8,
        columns: u8,
    },
    Array(Type, u32),
    /// The contents of a structured buffer, or an unbounded array of resources.
    UnboundedArray(Type),
    Struct(StructId),
    Pointer(Space, Type),
    Resource(ResourceType),
    /// A reference to a query's state, with the flags from its template argument. Copies share the state.
    RayQuery(hlslc_interface::QueryFlags),
    /// `dx::HitObject`, which is a value.
    HitObject,
    /// A handle to a node's records or to its output, with the record, which is void if it has none.
    Node(hlslc_interface::NodeObject, Type),
    /// `vk::BufferPointer<T>`: a 64-bit value that can be stored. `T` may be a struct that holds it.
    BufferPointer(Type),
    /// An index for [`Types::spirv_type`].
    Spirv(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Function,
    /// `static` variables.
    Private,
    /// `groupshared` variables.
    Workgroup,
    /// Stage inputs. Read-only.
    Input,
    /// Stage outputs. Hull and mesh shaders share theirs between threads.
    Output,
    /// The bindings themselves: resources and arrays of them. Read-only.
    Resource,
    /// The contents of a constant buffer or a texture buffer. Read-only.
    Uniform,
    /// The contents of a read-only structured buffer.
    ReadOnlyStorage,
    /// The contents of a writable buffer.
    Storage,
    /// From `TexelPointer`, for `Atomic` alone.
    Texel,
    /// Memory at a device address.
    Device,
    /// The records of a node, which other threads may see.
    Record,
    /// What `TraceRay` is given. Like the five spaces below, it belongs to one entry point and keeps its type whole.
    Payload,
    IncomingPayload,
    /// What `CallShader` is given.
    CallableData,
    IncomingCallableData,
    /// Read by hit shaders, and written by an intersection shader before `ReportHit`.
    HitAttribute,
    /// Read by a mesh shader, and written before `DispatchMesh` when the payload is not `groupshared`.
    TaskPayload,
    /// A SPIR-V storage class given by number.
    Spirv(u32),
}

impl Space {
    /// Whether nothing can change the memory while the shader runs.
    pub fn is_constant(self) -> bool {
        matches!(self, Space::Input | Space::Resource | Space::Uniform | Space::ReadOnlyStorage)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceType {
    pub kind: ResourceKind,
    /// A scalar or a vector (never of `bool`) for an image or a subpass input, any plain data for a structured buffer,
    /// a struct for a constant or texture buffer, and void for the rest.
    pub element: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructId(u32);

impl StructId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Struct {
    /// Empty for a tuple.
    pub name: Name,
    /// With its keyword and scopes, as in `struct.Lights::Spot`. Empty unless the source declared it as a struct.
    pub qualified_name: Name,
    /// There may be none. A run of bit fields is one integer member, named after the first of them.
    pub members: Vec<Member>,
    /// `[raypayload]`.
    pub is_ray_payload: bool,
    /// `[NodeTrackRWInputSharing]`.
    pub tracks_sharing: bool,
}

#[derive(Clone, Debug, Hash)]
pub struct Member {
    pub name: Name,
    pub ty: Type,
    /// Present if the member was declared as a matrix, or as an array of them, however deep.
    pub matrix: Option<MatrixLayout>,
    /// Declared as a vector or an array of them, which tells `float1` from `float`.
    pub is_vector: bool,
    /// The name and the width of each bit field in this unit, from the lowest bits up.
    pub bit_fields: Vec<(String, u32)>,
    pub normalization: Normalization,
    /// The base class, which is the first member and has no name.
    pub is_base: bool,
    /// `SV_DispatchGrid`.
    pub is_dispatch_grid: bool,
    /// In bytes, from `packoffset` or, in `$Globals`, from `register(c#)`.
    pub pack_offset: Option<u32>,
    /// `[[vk::offset]]`.
    pub vulkan_offset: Option<u32>,
    pub payload_access: Option<PayloadAccess>,
    pub spirv: SpirvAttributes,
    pub span: Span,
}

impl Member {
    pub fn new(name: impl Into<Name>, ty: Type) -> Member {
        Member {
            name: name.into(),
            ty,
            matrix: None,
            is_vector: false,
            bit_fields: Vec::new(),
            normalization: Normalization::None,
            is_base: false,
            is_dispatch_grid: false,
            pack_offset: None,
            vulkan_offset: None,
            payload_access: None,
            spirv: SpirvAttributes::default(),
            span: Span::NONE,
        }
    }
}

/// `vk::SpirvType`, `vk::SpirvOpaqueType` or `vk::ext_type`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct SpirvType {
    pub opcode: u32,
    /// The size and alignment, unless it is opaque.
    pub layout: Option<(u32, u32)>,
    pub operands: Vec<SpirvOperand>,
    pub attributes: SpirvAttributes,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum SpirvOperand {
    Type(Type),
    /// The id of this constant.
    Constant(crate::Value),
    /// The words of this constant.
    Literal(crate::Value),
}

#[derive(Clone, Debug)]
pub struct Types {
    kinds: Vec<TypeKind>,
    interned: FxHashMap<TypeKind, Type>,
    structs: Vec<Struct>,
    tuples: FxHashMap<Box<[Type]>, Type>,
    long_vectors: FxHashMap<TypeKind, Type>,
    spirv_types: Vec<SpirvType>,
}

impl Hash for Types {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Types { kinds, structs, spirv_types, interned: _, tuples, long_vectors } = self;
        let mut special = Vec::from_iter(tuples.values().chain(long_vectors.values()).map(|ty| ty.index()));
        special.sort_unstable();
        (&kinds[FIRST_INTERNED as usize..], structs, spirv_types, special).hash(state);
    }
}

impl Default for Types {
    fn default() -> Types {
        let fixed = |number| match Type(number).as_vector() {
            Some((scalar, 1)) => TypeKind::Scalar(scalar),
            Some((scalar, length)) => TypeKind::Vector(scalar, length),
            None => TypeKind::Void,
        };
        let (interned, structs, tuples, long_vectors, spirv_types) = Default::default();
        Types { kinds: (0..FIRST_INTERNED).map(fixed).collect(), interned, structs, tuples, long_vectors, spirv_types }
    }
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        match kind {
            TypeKind::Void => Type::VOID,
            TypeKind::Scalar(scalar) => Type::scalar(scalar),
            TypeKind::Vector(scalar, length) => Type::vector(scalar, length),
            _ => *self.interned.entry(kind).or_insert_with(|| {
                self.kinds.push(kind);
                Type(self.kinds.len() as u32 - 1)
            }),
        }
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        self.kinds[ty.index()]
    }

    /// One more than the largest type's index.
    pub fn count(&self) -> usize {
        self.kinds.len()
    }

    /// A matrix, or the vector or scalar that stands for one with a single row or column.
    pub fn matrix(&mut self, scalar: Scalar, rows: u8, columns: u8) -> Type {
        if rows == 1 || columns == 1 {
            Type::vector(scalar, rows * columns)
        } else {
            self.intern(TypeKind::Matrix { scalar, rows, columns })
        }
    }

    pub fn array(&mut self, element: Type, length: u32) -> Type {
        self.intern(TypeKind::Array(element, length))
    }

    /// A vector of more than four components, or any that DXIL keeps whole. It is an array in all but its identity,
    /// which tells a back end how to declare it.
    pub fn long_vector(&mut self, scalar: Scalar, length: u32) -> Type {
        *self.long_vectors.entry(TypeKind::Array(Type::scalar(scalar), length)).or_insert_with_key(|&kind| {
            self.kinds.push(kind);
            Type(self.kinds.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn as_long_vector(&self, ty: Type) -> Option<(Scalar, u32)> {
        if self.long_vectors.is_empty() {
            return None;
        }
        let kind @ TypeKind::Array(element, length) = self.kind(ty) else { return None };
        element.as_scalar().filter(|_| self.long_vectors.get(&kind) == Some(&ty)).map(|scalar| (scalar, length))
    }

    /// As [`Self::scalar_of`], for a long vector too.
    #[inline]
    pub fn component_of(&self, ty: Type) -> Option<Scalar> {
        self.scalar_of(ty).or_else(|| Some(self.as_long_vector(ty)?.0))
    }

    pub fn pointer(&mut self, space: Space, pointee: Type) -> Type {
        self.intern(TypeKind::Pointer(space, pointee))
    }

    /// A new struct, distinct from every other.
    pub fn add_struct(&mut self, definition: Struct) -> Type {
        self.structs.push(definition);
        self.intern(TypeKind::Struct(StructId(self.structs.len() as u32 - 1)))
    }

    /// The unnamed struct of these members, for an operation with several results.
    pub fn tuple(&mut self, members: &[Type]) -> Type {
        if let Some(&ty) = self.tuples.get(members) {
            return ty;
        }
        let definition =
            Struct { members: members.iter().map(|&ty| Member::new("", ty)).collect(), ..Struct::default() };
        let ty = self.add_struct(definition);
        self.tuples.insert(members.into(), ty);
        ty
    }

    /// Every struct, tuples included, in the order in which they were made.
    pub(crate) fn structs(&self) -> impl Iterator<Item = (StructId, &Struct)> {
        (0..).map(StructId).zip(&self.structs)
    }

    pub(crate) fn is_tuple(&self, id: StructId) -> bool {
        let members: Box<[Type]> = self.structure(id).members.iter().map(|member| member.ty).collect();
        self.tuples.get(&members).is_some_and(|&tuple| self.kind(tuple) == TypeKind::Struct(id))
    }

    pub(crate) fn spirv_types(&self) -> &[SpirvType] {
        &self.spirv_types
    }

    pub fn structure(&self, id: StructId) -> &Struct {
        &self.structs[id.index()]
    }

    pub fn structure_mut(&mut self, id: StructId) -> &mut Struct {
        &mut self.structs[id.index()]
    }

    pub fn add_spirv_type(&mut self, definition: SpirvType) -> Type {
        let index = self.spirv_types.iter().position(|known| *known == definition).unwrap_or_else(|| {
            self.spirv_types.push(definition);
            self.spirv_types.len() - 1
        });
        self.intern(TypeKind::Spirv(index as u32))
    }

    pub fn spirv_type(&self, index: u32) -> &SpirvType {
        &self.spirv_types[index as usize]
    }

    /// The struct within `ty` that has the member declared at `span`, and its position there.
    pub fn find_member(&self, ty: Type, span: Span) -> Option<(Type, u32)> {
        let (mut pending, mut seen) = (vec![self.innermost(ty)], rustc_hash::FxHashSet::default());
        while let Some(ty) = pending.pop() {
            let members = self.as_struct(ty).filter(|_| seen.insert(ty)).map_or(&[][..], |it| &it.members);
            if let Some(position) = members.iter().position(|member| member.span == span) {
                return Some((ty, position as u32));
            }
            pending.extend(members.iter().map(|member| self.innermost(member.ty)));
        }
        None
    }

    #[inline]
    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        if let TypeKind::Struct(id) = self.kind(ty) { Some(self.structure(id)) } else { None }
    }

    #[inline]
    pub fn as_pointer(&self, ty: Type) -> Option<(Space, Type)> {
        if let TypeKind::Pointer(space, pointee) = self.kind(ty) { Some((space, pointee)) } else { None }
    }

    #[inline]
    pub fn as_resource(&self, ty: Type) -> Option<ResourceType> {
        if let TypeKind::Resource(resource) = self.kind(ty) { Some(resource) } else { None }
    }

    /// The component type of a scalar, a vector or a matrix.
    #[inline]
    pub fn scalar_of(&self, ty: Type) -> Option<Scalar> {
        match self.kind(ty) {
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) | TypeKind::Matrix { scalar, .. } => Some(scalar),
            _ => None,
        }
    }

    /// How many components, rows, elements or members a composite of known size has.
    #[inline]
    pub fn part_count(&self, ty: Type) -> Option<u32> {
        match self.kind(ty) {
            TypeKind::Vector(_, count) | TypeKind::Matrix { rows: count, .. } => Some(count.into()),
            TypeKind::Array(_, length) => Some(length),
            TypeKind::Struct(id) => Some(self.structure(id).members.len() as u32),
            _ => None,
        }
    }

    /// The type of one part of a composite; void if there is no such part. The index matters only for a struct.
    #[inline]
    pub fn part(&self, ty: Type, index: u32) -> Type {
        match self.kind(ty) {
            TypeKind::Vector(scalar, _) => Type::scalar(scalar),
            TypeKind::Matrix { scalar, columns, .. } => Type::vector(scalar, columns),
            TypeKind::Array(element, _) | TypeKind::UnboundedArray(element) => element,
            TypeKind::Struct(id) => {
                self.structure(id).members.get(index as usize).map_or(Type::VOID, |member| member.ty)
            }
            _ => Type::VOID,
        }
    }

    /// The type inside any number of array dimensions.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let TypeKind::Array(element, _) | TypeKind::UnboundedArray(element) = self.kind(ty) {
            ty = element;
        }
        ty
    }

    /// Whether `test` holds for the type or for any part of it, however deep.
    pub fn contains(&self, ty: Type, test: &impl Fn(TypeKind) -> bool) -> bool {
        let kind = self.kind(ty);
        test(kind)
            || match kind {
                TypeKind::Vector(..) | TypeKind::Matrix { .. } | TypeKind::Array(..) | TypeKind::UnboundedArray(_) => {
                    self.contains(self.part(ty, 0), test)
                }
                TypeKind::Struct(id) => self.structure(id).members.iter().any(|member| self.contains(member.ty, test)),
                _ => false,
            }
    }
}
