//! The attributes of an entry point.

use hlslc_source::Span;

/// Where an enum here has discriminants, they are DXIL's.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct EntryAttributes {
    /// Where `[shader]` is.
    pub stage_span: Option<Span>,
    pub threads: Option<[u32; 3]>,
    pub wave_size: Option<WaveSize>,
    /// The text in `[RootSignature("...")]`, with adjacent strings joined.
    pub root_signature: Option<(String, Span)>,
    pub early_depth_stencil: bool,
    pub wave_ops_include_helper_lanes: bool,
    pub domain: Option<Domain>,
    pub partitioning: Option<Partitioning>,
    pub output_topology: Option<OutputTopology>,
    pub output_control_points: Option<u32>,
    pub max_tess_factor: Option<TessFactor>,
    pub max_vertex_count: Option<u32>,
    /// `[instance(n)]`.
    pub instances: Option<u32>,
    pub vulkan_modes: Vec<VulkanMode>,
    pub node: crate::NodeAttributes,
}

/// `[WaveSize(min, max, preferred)]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WaveSize {
    pub min: u32,
    pub max: Option<u32>,
    pub preferred: Option<u32>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    Isoline = 1,
    Triangle = 2,
    Quad = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Partitioning {
    Integer = 1,
    Pow2 = 2,
    FractionalOdd = 3,
    FractionalEven = 4,
}

/// `[outputtopology("...")]` on a hull or mesh shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OutputTopology {
    Point,
    Line,
    Triangle,
    TriangleClockwise,
    TriangleCounterclockwise,
}

/// The modifier on a geometry shader's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InputPrimitive {
    Point = 1,
    Line = 2,
    Triangle = 3,
    LineAdjacency = 6,
    TriangleAdjacency = 7,
}

impl InputPrimitive {
    pub fn vertices(self) -> u32 {
        match self {
            Self::Point => 1,
            Self::Line => 2,
            Self::Triangle => 3,
            Self::LineAdjacency => 4,
            Self::TriangleAdjacency => 6,
        }
    }
}

/// `PointStream`, `LineStream` or `TriangleStream`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StreamTopology {
    Point = 1,
    Line = 3,
    Triangle = 5,
}

/// A `vk::` attribute that asks for an execution mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VulkanMode {
    PostDepthCoverage,
    EarlyAndLateTests,
    DepthUnchanged,
    StencilUnchangedFront,
    StencilGreaterEqualFront,
    StencilLessEqualFront,
    StencilUnchangedBack,
    StencilGreaterEqualBack,
    StencilLessEqualBack,
    /// `[[vk::spvexecutionmode(n)]]`.
    Numbered(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TessFactor(pub f32);

impl std::hash::Hash for TessFactor {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}
