//! What each semantic means at each point of the pipeline.

use hlslc_container::signature::{Role, SemanticKind};
use hlslc_interface::{Stage, SystemValue};
use hlslc_ir::{Direction, Signature, Varying};

use crate::operation::Operation;

/// A group of inputs or outputs that has its own rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    VertexIn,
    VertexOut,
    /// The control points and vertices that the hull, domain and geometry stages pass along.
    Between,
    HullIn,
    PatchOut,
    DomainIn,
    GeometryIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    /// The inputs of compute and amplification shaders.
    ThreadIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
    /// Where a stage has nothing of the kind.
    Nowhere,
}

impl Point {
    pub fn of(stage: Stage, varying: &Varying) -> Point {
        use Direction::{Input, Output};
        match (stage, varying.direction) {
            (Stage::Vertex, Input) => Point::VertexIn,
            (Stage::Vertex, Output) => Point::VertexOut,
            (Stage::Hull | Stage::Domain | Stage::Geometry, Input) if varying.per_vertex => Point::Between,
            (Stage::Hull, Input) => Point::HullIn,
            (Stage::Hull, Output) if varying.signature == Signature::PatchConstant => Point::PatchOut,
            (Stage::Hull | Stage::Domain, Output) => Point::Between,
            (Stage::Domain, Input) => Point::DomainIn,
            (Stage::Geometry, Input) => Point::GeometryIn,
            (Stage::Geometry, Output) => Point::GeometryOut,
            (Stage::Pixel, Input) => Point::PixelIn,
            (Stage::Pixel, Output) => Point::PixelOut,
            (Stage::Compute | Stage::Amplification | Stage::Node, Input) => Point::ThreadIn,
            (Stage::Mesh, Input) => Point::MeshIn,
            (Stage::Mesh, Output) if varying.signature == Signature::Primitive => Point::MeshPrimitiveOut,
            (Stage::Mesh, Output) => Point::MeshVertexOut,
            _ => Point::Nowhere,
        }
    }

    /// Whether the values here describe a vertex on its way to the rasteriser.
    fn carries_vertices(self) -> bool {
        matches!(self, Point::VertexOut | Point::Between | Point::GeometryOut | Point::PixelIn)
    }

    pub fn is_interpolated(self) -> bool {
        self.carries_vertices() || matches!(self, Point::MeshVertexOut | Point::MeshPrimitiveOut)
    }

    pub fn is_per_patch(self) -> bool {
        matches!(self, Point::PatchOut | Point::DomainIn)
    }

    /// The system value that Direct3D 9 meant by a name.
    pub fn legacy_system_value(self, name: &str) -> Option<SystemValue> {
        match (self, name.to_ascii_uppercase().as_str()) {
            (Point::VertexOut, "POSITION") | (Point::PixelIn, "VPOS") => Some(SystemValue::Position),
            (Point::PixelOut, "COLOR") => Some(SystemValue::Target),
            (Point::PixelOut, "DEPTH") => Some(SystemValue::Depth),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// An element of the signature. A system value with the role `Arbitrary` is only a name there.
    Element(Role),
    /// Read by an operation of its own.
    Read(Operation),
    /// Read by an operation of its own, but listed in the signature too.
    Listed(Operation),
    /// A culled primitive has no pixels.
    AlwaysFalse,
}

/// `None` where the semantic is not allowed.
pub fn meaning(point: Point, semantic: Option<SystemValue>) -> Option<Meaning> {
    use {Meaning::*, Point::*, SystemValue as Sv};
    let is_user_data = point == VertexIn || point.is_per_patch();
    let Some(semantic) = semantic else {
        return (is_user_data || point.is_interpolated()).then_some(Element(Role::Arbitrary));
    };
    let is_vertex = point.carries_vertices();
    Some(match (semantic, point) {
        (
            Sv::Position | Sv::RenderTargetArrayIndex | Sv::ViewportArrayIndex | Sv::ClipDistance | Sv::CullDistance,
            _,
        ) if is_user_data => Element(Role::Arbitrary),
        (Sv::VertexId | Sv::InstanceId, VertexIn) => Element(Role::SystemValue),
        (Sv::InstanceId, _) if is_vertex => Element(Role::Arbitrary),
        (Sv::Position, _) if is_vertex || point == MeshVertexOut => Element(Role::SystemValue),
        (Sv::ClipDistance | Sv::CullDistance, _) if is_vertex || point == MeshVertexOut => Element(Role::ClipOrCull),
        (Sv::RenderTargetArrayIndex | Sv::ViewportArrayIndex | Sv::ShadingRate, _)
            if is_vertex || point == MeshPrimitiveOut =>
        {
            Element(Role::SystemValue)
        }
        (Sv::PrimitiveId, MeshPrimitiveOut) => Element(Role::SystemValue),
        (Sv::PrimitiveId | Sv::IsFrontFace, GeometryOut | PixelIn) => Element(Role::Generated),
        (Sv::TessFactor | Sv::InsideTessFactor, PatchOut | DomainIn) => Element(Role::TessFactor),
        (Sv::Target, PixelOut) => Element(Role::Target),
        (Sv::Coverage | Sv::Depth | Sv::DepthLessEqual | Sv::DepthGreaterEqual | Sv::StencilRef, PixelOut)
        | (Sv::Barycentrics, PixelIn)
        | (Sv::CullPrimitive, MeshPrimitiveOut) => Element(Role::Unpacked),
        (Sv::CullPrimitive, PixelIn) => AlwaysFalse,
        (Sv::PrimitiveId, GeometryIn) => Listed(Operation::PrimitiveId),
        (Sv::SampleIndex, PixelIn) => Listed(Operation::SampleIndex),
        (Sv::PrimitiveId, HullIn | DomainIn) => Read(Operation::PrimitiveId),
        (Sv::OutputControlPointId, HullIn) => Read(Operation::OutputControlPointId),
        (Sv::DomainLocation, DomainIn) => Read(Operation::DomainLocation),
        (Sv::GsInstanceId, GeometryIn) => Read(Operation::GsInstanceId),
        (Sv::Coverage, PixelIn) => Read(Operation::Coverage),
        (Sv::InnerCoverage, PixelIn) => Read(Operation::InnerCoverage),
        (Sv::DispatchThreadId, ThreadIn | MeshIn) => Read(Operation::ThreadId),
        (Sv::GroupId, ThreadIn | MeshIn) => Read(Operation::GroupId),
        (Sv::GroupThreadId, ThreadIn | MeshIn) => Read(Operation::ThreadIdInGroup),
        (Sv::GroupIndex, ThreadIn | MeshIn) => Read(Operation::FlattenedThreadIdInGroup),
        (Sv::ViewId, VertexIn | HullIn | DomainIn | GeometryIn | PixelIn | MeshIn) => Read(Operation::ViewId),
        (Sv::StartVertexLocation, VertexIn) => Read(Operation::StartVertexLocation),
        (Sv::StartInstanceLocation, VertexIn) => Read(Operation::StartInstanceLocation),
        _ => return None,
    })
}

/// The minor number of the first shader model that has a system value.
pub fn first_model(semantic: SystemValue) -> u8 {
    match semantic {
        SystemValue::ViewId | SystemValue::Barycentrics => 1,
        SystemValue::ShadingRate => 4,
        SystemValue::StartVertexLocation | SystemValue::StartInstanceLocation => 8,
        _ => 0,
    }
}

/// The kind of a system value that can be an element of a signature.
pub fn element_kind(semantic: SystemValue) -> SemanticKind {
    SemanticKind::from_code(semantic as u32).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_value_means_different_things_along_the_pipeline() {
        let position = |point| meaning(point, Some(SystemValue::Position));
        assert_eq!(position(Point::VertexIn), Some(Meaning::Element(Role::Arbitrary)));
        assert_eq!(position(Point::PixelIn), Some(Meaning::Element(Role::SystemValue)));
        assert_eq!(position(Point::PixelOut), None);
        assert_eq!(meaning(Point::ThreadIn, None), None);
    }

    #[test]
    fn kinds_and_system_values_have_the_same_codes() {
        assert_eq!(element_kind(SystemValue::CullPrimitive), SemanticKind::CullPrimitive);
        assert_eq!(element_kind(SystemValue::Target), SemanticKind::Target);
    }
}
