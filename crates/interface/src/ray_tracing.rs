//! State subobjects and payload access qualifiers.

use hlslc_source::Span;

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Subobject {
    pub name: String,
    pub kind: SubobjectKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum SubobjectKind {
    StateObjectConfig { flags: u32 },
    GlobalRootSignature { text: String },
    LocalRootSignature { text: String },
    SubobjectToExportsAssociation { subobject: String, exports: Vec<String> },
    RaytracingShaderConfig { max_payload_bytes: u32, max_attribute_bytes: u32 },
    RaytracingPipelineConfig { max_recursion: u32 },
    RaytracingPipelineConfig1 { max_recursion: u32, flags: u32 },
    TriangleHitGroup { any_hit: String, closest_hit: String },
    ProceduralHitGroup { any_hit: String, closest_hit: String, intersection: String },
}

/// `read(...)` and `write(...)` on a member of a `[raypayload]` struct.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PayloadAccess {
    pub read: PayloadStages,
    pub write: PayloadStages,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PayloadStages {
    pub caller: bool,
    pub closest_hit: bool,
    pub miss: bool,
    pub any_hit: bool,
}

/// The template arguments of a `RayQuery`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct QueryFlags {
    pub ray: u32,
    pub allows_micromaps: bool,
}

impl QueryFlags {
    /// `RAY_FLAG_FORCE_OMM_2_STATE`.
    pub const FORCE_TWO_STATES: u32 = 0x400;
}

impl std::fmt::Display for QueryFlags {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}{}", self.ray, if self.allows_micromaps { ", 1" } else { "" })
    }
}
