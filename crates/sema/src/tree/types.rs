//! Types.

use super::{Constant, Qualifier, SpirvTypeId, StructId, TypeId, Varying};
use hlslc_interface::{
    MatrixLayout, Normalization, PayloadAccess, ResourceKind, Scalar, SpirvAttributes, StreamTopology,
};
use hlslc_source::{Span, Symbol};

/// Two ids may describe the same type, because `half`, literals and the like were distinct while checking.
/// Where this module says that types are equal, they may still differ in orientation and normalization, which mean
/// something only in the type of a declaration, of a resource's element and of a raw load or store.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Void,
    Scalar(Scalar, Normalization),
    /// An enum, which may stand wherever the scalar that it is based on does.
    Enum(Scalar),
    /// One to four components.
    Vector(Scalar, u8, Normalization),
    /// More than four components of this scalar type.
    LongVector(TypeId, u32),
    Matrix(Scalar, MatrixLayout),
    /// No length: an unbounded array.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    /// The element is void where the kind has none. `samples` is the `N` of `Texture2DMS<T, N>`, or zero.
    /// For SPIR-V, an image of 32-bit `half` shows a minimum-precision element, while its loads and stores are `float`.
    Resource {
        kind: ResourceKind,
        element: TypeId,
        samples: u32,
    },
    /// With its constant flags.
    RayQuery(hlslc_interface::QueryFlags),
    HitObject,
    /// With its record, which is void if it has none.
    Node(hlslc_interface::NodeObject, TypeId),
    InputPatch(TypeId, u32),
    OutputPatch(TypeId, u32),
    Stream(StreamTopology, TypeId),
    /// The alignment is zero unless one was given.
    BufferPointer {
        pointee: TypeId,
        alignment: u32,
    },
    /// `vk::ext_result_id<T>` is plain `T`.
    Spirv(SpirvTypeId),
    /// Only [`super::ExpressionKind::String`] has this type.
    String,
}

#[derive(Clone, Debug)]
pub struct Struct {
    /// Without template arguments; empty if the struct has no name.
    pub name: Symbol,
    pub qualifier: Qualifier,
    /// The types and the values among its template arguments.
    pub arguments: Vec<StructArgument>,
    /// Declared with `class`.
    pub is_class: bool,
    /// The base, if there is one, comes first. Interfaces hold nothing and are left out.
    pub fields: Vec<Field>,
    pub is_ray_payload: bool,
    /// `[NodeTrackRWInputSharing]`.
    pub tracks_sharing: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Symbol,
    pub ty: TypeId,
    pub is_base: bool,
    pub bits: Option<BitField>,
    pub is_const: bool,
    pub is_precise: bool,
    pub coherence: hlslc_interface::Coherence,
    pub varying: Varying,
    pub vulkan_offset: Option<u32>,
    pub payload_access: Option<PayloadAccess>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StructArgument {
    Type(TypeId),
    Value(i64),
}

impl Field {
    pub fn is_dispatch_grid(&self) -> bool {
        self.varying.semantic.as_ref().is_some_and(|semantic| semantic.text.eq_ignore_ascii_case("SV_DispatchGrid"))
    }
}

/// A bit field at offset zero opens a storage unit of its own type. Those that follow it at other offsets share the
/// unit, and their types are as wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BitField {
    pub offset: u8,
    pub width: u8,
    pub is_signed: bool,
}

/// `vk::SpirvType`, `vk::SpirvOpaqueType` or `vk::ext_type`.
#[derive(Clone, Debug, PartialEq)]
pub struct SpirvType {
    pub opcode: u32,
    /// The size and alignment, unless it is opaque.
    pub layout: Option<(u32, u32)>,
    pub operands: Vec<SpirvOperand>,
    pub attributes: SpirvAttributes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpirvOperand {
    Type(TypeId),
    /// The id of this constant.
    Constant(Scalar, Constant),
    /// The words of this constant.
    Literal(Scalar, Constant),
}
