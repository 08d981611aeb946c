//! What each semantic means at each place in the pipeline.

use hlslc_interface::{Scalar, Stage, SystemValue};
use hlslc_ir::{Direction, Signature, Type, Types, Varying};
use spirv::BuiltIn;

/// A group of a stage's inputs or outputs that share their rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    VertexIn,
    /// The output of a vertex or domain shader.
    VertexOut,
    /// An arrayed input of a hull, domain or geometry shader.
    ControlPointIn,
    ControlPointOut,
    HullIn,
    PatchOut,
    DomainIn,
    GeometryIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    /// The input of any stage that has thread groups.
    GroupIn,
    MeshVertexOut,
    MeshPrimitiveOut,
    /// Nothing can be passed here.
    Closed,
}

impl Point {
    pub fn of(stage: Stage, varying: &Varying) -> Point {
        use Direction::*;
        match (stage, varying.direction) {
            (Stage::Vertex, Input) => Point::VertexIn,
            (Stage::Vertex | Stage::Domain, Output) => Point::VertexOut,
            (Stage::Hull | Stage::Domain | Stage::Geometry, Input) if varying.per_vertex => Point::ControlPointIn,
            (Stage::Hull, Input) => Point::HullIn,
            (Stage::Hull, Output) if varying.signature == Signature::PatchConstant => Point::PatchOut,
            (Stage::Hull, Output) => Point::ControlPointOut,
            (Stage::Domain, Input) => Point::DomainIn,
            (Stage::Geometry, Input) => Point::GeometryIn,
            (Stage::Geometry, Output) => Point::GeometryOut,
            (Stage::Pixel, Input) => Point::PixelIn,
            (Stage::Pixel, Output) => Point::PixelOut,
            (Stage::Compute | Stage::Node | Stage::Mesh | Stage::Amplification, Input) => Point::GroupIn,
            (Stage::Mesh, Output) if varying.signature == Signature::Primitive => Point::MeshPrimitiveOut,
            (Stage::Mesh, Output) if varying.per_vertex => Point::MeshVertexOut,
            _ => Point::Closed,
        }
    }

    /// Whether each semantic may appear only once.
    pub fn is_signature(self) -> bool {
        self.carries_vertices() || matches!(self, Point::VertexIn | Point::PixelIn | Point::PixelOut)
    }

    /// Whether whole vertices pass here, on their way to the rasteriser.
    fn carries_vertices(self) -> bool {
        use Point::*;
        matches!(self, VertexOut | ControlPointIn | ControlPointOut | GeometryOut | MeshVertexOut)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// It gets a location.
    User,
    BuiltIn(BuiltIn),
}

/// `None` if the semantic is not allowed there.
pub fn meaning(varying: &Varying, point: Point, stage: Stage) -> Option<Meaning> {
    use Point::*;
    use SystemValue as V;
    let takes_anything = matches!(point, VertexIn | PatchOut | DomainIn);
    let vertices = point.carries_vertices();
    let Some(value) = varying.semantic.system_value() else {
        return (takes_anything || vertices || matches!(point, PixelIn | MeshPrimitiveOut)).then_some(Meaning::User);
    };
    let selects_target = matches!(point, VertexOut | GeometryOut | PixelIn | MeshPrimitiveOut);
    Some(Meaning::BuiltIn(match (value, point) {
        (V::Position | V::ClipDistance | V::CullDistance, _) if takes_anything => return Some(Meaning::User),
        (V::Position, PixelIn) => BuiltIn::FragCoord,
        (V::Position, _) if vertices => BuiltIn::Position,
        (V::ClipDistance, _) if vertices || point == PixelIn => BuiltIn::ClipDistance,
        (V::CullDistance, _) if vertices || point == PixelIn => BuiltIn::CullDistance,
        (V::RenderTargetArrayIndex, _) if selects_target => BuiltIn::Layer,
        (V::ViewportArrayIndex, _) if selects_target => BuiltIn::ViewportIndex,
        (
            V::RenderTargetArrayIndex | V::ViewportArrayIndex,
            VertexIn | PatchOut | DomainIn | ControlPointIn | ControlPointOut,
        )
        | (V::InstanceId, VertexOut | ControlPointIn | ControlPointOut | GeometryOut | PixelIn)
        | (V::IsFrontFace, GeometryOut)
        | (V::Target, PixelOut) => return Some(Meaning::User),
        (V::VertexId, VertexIn) => BuiltIn::VertexIndex,
        (V::InstanceId, VertexIn) => BuiltIn::InstanceIndex,
        (V::StartVertexLocation, VertexIn) => BuiltIn::BaseVertex,
        (V::StartInstanceLocation, VertexIn) => BuiltIn::BaseInstance,
        (V::OutputControlPointId, HullIn) | (V::GsInstanceId, GeometryIn) => BuiltIn::InvocationId,
        (V::DomainLocation, DomainIn) => BuiltIn::TessCoord,
        (V::PrimitiveId, HullIn | DomainIn | GeometryIn | GeometryOut | PixelIn | MeshPrimitiveOut) => {
            BuiltIn::PrimitiveId
        }
        (V::TessFactor, PatchOut | DomainIn) => BuiltIn::TessLevelOuter,
        (V::InsideTessFactor, PatchOut | DomainIn) => BuiltIn::TessLevelInner,
        (V::SampleIndex, PixelIn) => BuiltIn::SampleId,
        (V::IsFrontFace, PixelIn) => BuiltIn::FrontFacing,
        (V::Coverage, PixelIn | PixelOut) => BuiltIn::SampleMask,
        (V::InnerCoverage, PixelIn) => BuiltIn::FullyCoveredEXT,
        (V::Barycentrics, PixelIn) if varying.interpolation.no_perspective => BuiltIn::BaryCoordNoPerspKHR,
        (V::Barycentrics, PixelIn) => BuiltIn::BaryCoordKHR,
        (V::Depth | V::DepthLessEqual | V::DepthGreaterEqual, PixelOut) => BuiltIn::FragDepth,
        (V::StencilRef, PixelOut) => BuiltIn::FragStencilRefEXT,
        (V::DispatchThreadId, GroupIn) => BuiltIn::GlobalInvocationId,
        (V::GroupId, GroupIn) => BuiltIn::WorkgroupId,
        (V::GroupThreadId, GroupIn) => BuiltIn::LocalInvocationId,
        (V::GroupIndex, GroupIn) => BuiltIn::LocalInvocationIndex,
        (V::ViewId, VertexIn | HullIn | DomainIn | GeometryIn | PixelIn) => BuiltIn::ViewIndex,
        (V::ViewId, GroupIn) if stage == Stage::Mesh => BuiltIn::ViewIndex,
        (V::ShadingRate, PixelIn) => BuiltIn::ShadingRateKHR,
        (V::ShadingRate, VertexOut | GeometryOut | MeshPrimitiveOut) if stage != Stage::Domain => {
            BuiltIn::PrimitiveShadingRateKHR
        }
        (V::CullPrimitive, MeshPrimitiveOut) => BuiltIn::CullPrimitiveEXT,
        _ => return None,
    }))
}

/// The built-in that `[[vk::builtin("name")]]` means, or why it cannot be used on this type at this place.
pub fn named_builtin(name: &str, ty: Type, types: &Types, point: Point, stage: Stage) -> Result<BuiltIn, String> {
    use Point::*;
    let integer = (ty == Type::I32 || ty == Type::U32, "an int or a uint");
    let is_input = matches!(point, VertexIn | HullIn | DomainIn | GeometryIn | PixelIn | GroupIn);
    let (builtin, (has_type, wanted), allowed) = match name {
        "PointSize" => {
            let is_float = ty.as_scalar().is_some_and(Scalar::is_float);
            (BuiltIn::PointSize, (is_float, "a float"), point.carries_vertices() || point == PixelIn)
        }
        "HelperInvocation" => (BuiltIn::HelperInvocation, (ty == Type::BOOL, "a bool"), point == PixelIn),
        "BaseVertex" => (BuiltIn::BaseVertex, integer, point == VertexIn),
        "BaseInstance" => (BuiltIn::BaseInstance, integer, point == VertexIn),
        "DrawIndex" => (
            BuiltIn::DrawIndex,
            integer,
            point == VertexIn || point == GroupIn && !matches!(stage, Stage::Compute | Stage::Node),
        ),
        "DeviceIndex" => (BuiltIn::DeviceIndex, integer, is_input),
        "ViewportMaskNV" => {
            let is_mask = ty != Type::I32 && types.innermost(ty) == Type::I32;
            (BuiltIn::ViewportMaskNV, (is_mask, "an array of int"), point == MeshPrimitiveOut)
        }
        _ => return Err(format!("there is no built-in named '{name}'")),
    };
    match (has_type, allowed) {
        (false, _) => Err(format!("the built-in {name} must be {wanted}")),
        (_, false) => Err(format!("the built-in {name} cannot be used here in a {} shader", stage.name())),
        _ => Ok(builtin),
    }
}

/// The type that Vulkan demands, as near to the declared one as it allows.
pub fn builtin_type(builtin: BuiltIn, declared: Type, types: &mut Types) -> Type {
    use BuiltIn::*;
    let is_signed = types.scalar_of(types.innermost(declared)).is_some_and(Scalar::is_signed);
    let integer = if is_signed { Scalar::I32 } else { Scalar::U32 };
    match builtin {
        Position | FragCoord => Type::vector(Scalar::F32, 4),
        TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => Type::vector(Scalar::F32, 3),
        FragDepth | PointSize => Type::F32,
        FrontFacing | HelperInvocation | FullyCoveredEXT | CullPrimitiveEXT => Type::BOOL,
        GlobalInvocationId | WorkgroupId | LocalInvocationId | PrimitiveTriangleIndicesEXT => Type::vector(integer, 3),
        PrimitiveLineIndicesEXT => Type::vector(integer, 2),
        TessLevelOuter => types.array(Type::F32, 4),
        TessLevelInner => types.array(Type::F32, 2),
        SampleMask => types.array(Type::U32, 1),
        ViewportMaskNV => declared,
        _ => Type::scalar(integer),
    }
}
