//! The methods of built-in objects: their names, and the signatures that each kind of object gives them.

use super::signature::*;
use crate::element::Element::*;
use crate::tree::Role;
use hlslc_interface::NodeObject;

macro_rules! methods {
    ($($(#[$doc:meta])* $variant:ident $(= $name:literal)? $(: $objects:ident $class:ident ($($parameter:expr),*) -> $result:expr)*;)*) => {
        /// A method of a built-in object. Arguments come in HLSL's order, and each has a [`Role`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Method {
            $($(#[$doc])* $variant,)*
        }

        impl Method {
            pub(crate) const ALL: &[Method] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => methods!(@name $variant $($name)?),)*
                }
            }

            pub(crate) fn from_name(name: &str) -> Option<Method> {
                match name {
                    $(methods!(@name $variant $($name)?) => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Each signature, with the set of objects that have it.
            pub(crate) fn signatures(self) -> &'static [(Objects, Signature<'static>)] {
                match self {
                    $(Self::$variant => const {
                        &[$(($objects, Signature { class: $class, parameters: &[$($parameter),*], result: $result })),*]
                    },)*
                }
            }
        }
    };
    (@name $variant:ident) => { stringify!($variant) };
    (@name $variant:ident $name:literal) => { $name };
}

/// A set of families of objects.
pub(crate) type Objects = u32;

pub(crate) const TEXTURE_1D: Objects = 1;
pub(crate) const TEXTURE_2D: Objects = 1 << 1;
pub(crate) const TEXTURE_3D: Objects = 1 << 2;
pub(crate) const CUBE: Objects = 1 << 3;
pub(crate) const MULTISAMPLED: Objects = 1 << 4;
pub(crate) const RW_MULTISAMPLED: Objects = 1 << 5;
pub(crate) const RW_TEXTURE: Objects = 1 << 6;
pub(crate) const TYPED_BUFFER: Objects = 1 << 7;
pub(crate) const BYTES: Objects = 1 << 8;
pub(crate) const RW_BYTES: Objects = 1 << 9;
pub(crate) const STRUCTURED: Objects = 1 << 10;
pub(crate) const RW_STRUCTURED: Objects = 1 << 11;
pub(crate) const APPEND: Objects = 1 << 12;
pub(crate) const CONSUME: Objects = 1 << 13;
pub(crate) const FEEDBACK: Objects = 1 << 14;
pub(crate) const STREAM: Objects = 1 << 15;
pub(crate) const QUERY: Objects = 1 << 16;
pub(crate) const SUBPASS: Objects = 1 << 17;
pub(crate) const SUBPASS_MULTISAMPLED: Objects = 1 << 18;
pub(crate) const HIT: Objects = 1 << 19;
pub(crate) const OUTPUT: Objects = 1 << 20;
pub(crate) const EMPTY_OUTPUT: Objects = 1 << 21;
pub(crate) const OUTPUT_RECORDS: Objects = 1 << 22;
pub(crate) const COALESCED_INPUT: Objects = 1 << 23;
pub(crate) const SHARED_INPUT: Objects = 1 << 24;

const FLAT: Objects = TEXTURE_1D | TEXTURE_2D | TEXTURE_3D;
const SAMPLED: Objects = FLAT | CUBE;
const COMPARED: Objects = TEXTURE_1D | TEXTURE_2D | CUBE;
const GATHERED: Objects = TEXTURE_2D | CUBE;
const ANY_MULTISAMPLED: Objects = MULTISAMPLED | RW_MULTISAMPLED;
const ANY_BYTES: Objects = BYTES | RW_BYTES;
const INDEXED: Objects = RW_TEXTURE | TYPED_BUFFER | STRUCTURED | RW_STRUCTURED;
const ANY_STRUCTURED: Objects = STRUCTURED | RW_STRUCTURED | APPEND | CONSUME;
const ONE_SIZE: Objects = TYPED_BUFFER | ANY_BYTES;
const APPENDED: Objects = APPEND | STREAM;
const ANY_OUTPUT: Objects = OUTPUT | EMPTY_OUTPUT;

const CONTENTS: Slot = slot(Pattern::Contents);
const TEXEL4: Slot = numeric(ElementRule::Texel, ShapeRule::Vector(4));
const SAMPLER: Slot = role(Role::Sampler, slot(Pattern::Sampler));
const COMPARER: Slot = role(Role::Sampler, slot(Pattern::ComparisonSampler));
const ANY_SAMPLER: Slot = role(Role::Sampler, slot(Pattern::AnySampler));
const PAIRED: Slot = role(Role::Texture, slot(Pattern::PairedTexture));
const AT: Slot = role(Role::Coordinate, numeric(ElementRule::Fixed(Float), ShapeRule::Coordinate));
const AT_UNLAYERED: Slot = role(Role::Coordinate, numeric(ElementRule::Fixed(Float), ShapeRule::Spatial));
const LOCATION: Slot = role(Role::Coordinate, numeric(ElementRule::Fixed(Int), ShapeRule::Location));
const ADDRESS: Slot = role(Role::Coordinate, UINT);
const SHIFT: Slot = role(Role::Offset, numeric(ElementRule::Fixed(Int), ShapeRule::Spatial));
const OFFSET: Slot = optional(SHIFT);
const DDX: Slot = role(Role::GradientX, AT_UNLAYERED);
const DDY: Slot = role(Role::GradientY, AT_UNLAYERED);
const COMPARE: Slot = role(Role::Compare, FLOAT);
const BIAS: Slot = role(Role::Bias, FLOAT);
const LEVEL: Slot = role(Role::Level, FLOAT);
const CLAMP: Slot = optional(role(Role::Clamp, FLOAT));
const STATUS: Slot = optional(out(role(Role::Status, UINT)));
const SAMPLE: Slot = role(Role::SampleIndex, INT);
const ORIGINAL: Slot = out(FOLLOWER);
pub(crate) const MIP: Slot = role(Role::Level, UINT);

const UINTS: Class = Class { members: &[Uint], is_strict: false };
const UINT64S: Class = Class { members: &[Uint64], is_strict: false };

methods! {
    CalculateLevelOfDetail: SAMPLED FIXED (ANY_SAMPLER, AT_UNLAYERED) -> FLOAT;
    CalculateLevelOfDetailUnclamped: SAMPLED FIXED (ANY_SAMPLER, AT_UNLAYERED) -> FLOAT;
    Sample: SAMPLED FIXED (SAMPLER, AT, OFFSET, CLAMP, STATUS) -> CONTENTS;
    SampleBias: SAMPLED FIXED (SAMPLER, AT, BIAS, OFFSET, CLAMP, STATUS) -> CONTENTS;
    SampleGrad: SAMPLED FIXED (SAMPLER, AT, DDX, DDY, OFFSET, CLAMP, STATUS) -> CONTENTS;
    SampleLevel: SAMPLED FIXED (SAMPLER, AT, LEVEL, OFFSET, STATUS) -> CONTENTS;
    SampleCmp: COMPARED FIXED (COMPARER, AT, COMPARE, OFFSET, CLAMP, STATUS) -> FLOAT;
    SampleCmpBias: COMPARED FIXED (COMPARER, AT, COMPARE, BIAS, OFFSET, CLAMP, STATUS) -> FLOAT;
    SampleCmpGrad: COMPARED FIXED (COMPARER, AT, COMPARE, DDX, DDY, OFFSET, CLAMP, STATUS) -> FLOAT;
    SampleCmpLevel: COMPARED FIXED (COMPARER, AT, COMPARE, LEVEL, OFFSET, STATUS) -> FLOAT;
    SampleCmpLevelZero: COMPARED FIXED (COMPARER, AT, COMPARE, OFFSET, STATUS) -> FLOAT;
    Gather: GATHERED FIXED (SAMPLER, AT, OFFSET, STATUS) -> TEXEL4;
    GatherRaw: TEXTURE_2D FIXED (SAMPLER, AT, OFFSET, STATUS) -> TEXEL4;
    GatherRed: GATHERED FIXED (SAMPLER, AT, OFFSET, STATUS) -> TEXEL4
        : TEXTURE_2D FIXED (SAMPLER, AT, SHIFT, SHIFT, SHIFT, SHIFT, STATUS) -> TEXEL4;
    GatherGreen: GATHERED FIXED (SAMPLER, AT, OFFSET, STATUS) -> TEXEL4
        : TEXTURE_2D FIXED (SAMPLER, AT, SHIFT, SHIFT, SHIFT, SHIFT, STATUS) -> TEXEL4;
    GatherBlue: GATHERED FIXED (SAMPLER, AT, OFFSET, STATUS) -> TEXEL4
        : TEXTURE_2D FIXED (SAMPLER, AT, SHIFT, SHIFT, SHIFT, SHIFT, STATUS) -> TEXEL4;
    GatherAlpha: GATHERED FIXED (SAMPLER, AT, OFFSET, STATUS) -> TEXEL4
        : TEXTURE_2D FIXED (SAMPLER, AT, SHIFT, SHIFT, SHIFT, SHIFT, STATUS) -> TEXEL4;
    GatherCmp: GATHERED FIXED (COMPARER, AT, COMPARE, OFFSET, STATUS) -> TEXEL4;
    GatherCmpRed: GATHERED FIXED (COMPARER, AT, COMPARE, OFFSET, STATUS) -> TEXEL4
        : TEXTURE_2D FIXED (COMPARER, AT, COMPARE, SHIFT, SHIFT, SHIFT, SHIFT, STATUS) -> TEXEL4;
    GatherCmpGreen: GATHERED FIXED (COMPARER, AT, COMPARE, OFFSET, STATUS) -> TEXEL4
        : TEXTURE_2D FIXED (COMPARER, AT, COMPARE, SHIFT, SHIFT, SHIFT, SHIFT, STATUS) -> TEXEL4;
    GatherCmpBlue: GATHERED FIXED (COMPARER, AT, COMPARE, OFFSET, STATUS) -> TEXEL4
        : TEXTURE_2D FIXED (COMPARER, AT, COMPARE, SHIFT, SHIFT, SHIFT, SHIFT, STATUS) -> TEXEL4;
    GatherCmpAlpha: GATHERED FIXED (COMPARER, AT, COMPARE, OFFSET, STATUS) -> TEXEL4
        : TEXTURE_2D FIXED (COMPARER, AT, COMPARE, SHIFT, SHIFT, SHIFT, SHIFT, STATUS) -> TEXEL4;
    /// An optional [`Role::Level`], then `uint` outputs: the sizes, the layers, and last the levels (if a level was
    /// given) or the samples. For structured buffers, the count and the stride.
    GetDimensions: ONE_SIZE FIXED (out(UINT)) -> VOID: ANY_STRUCTURED FIXED (out(UINT), out(UINT)) -> VOID;
    GetSamplePosition: ANY_MULTISAMPLED FIXED (SAMPLE) -> FLOAT2;
    /// On a texture with levels, the level is the coordinate's last component.
    Load: FLAT FIXED (LOCATION, OFFSET, STATUS) -> CONTENTS
        : MULTISAMPLED FIXED (LOCATION, SAMPLE, OFFSET, STATUS) -> CONTENTS
        : RW_MULTISAMPLED FIXED (LOCATION, SAMPLE, STATUS) -> CONTENTS
        : INDEXED FIXED (LOCATION, STATUS) -> CONTENTS
        : ANY_BYTES FIXED (ADDRESS, STATUS) -> TEMPLATE;
    Load2: ANY_BYTES FIXED (ADDRESS, STATUS) -> vector(Uint, 2);
    Load3: ANY_BYTES FIXED (ADDRESS, STATUS) -> UINT3;
    Load4: ANY_BYTES FIXED (ADDRESS, STATUS) -> UINT4;
    Store: RW_BYTES FIXED (ADDRESS, TEMPLATE) -> VOID;
    Store2: RW_BYTES FIXED (ADDRESS, vector(Uint, 2)) -> VOID;
    Store3: RW_BYTES FIXED (ADDRESS, UINT3) -> VOID;
    Store4: RW_BYTES FIXED (ADDRESS, UINT4) -> VOID;
    SubpassLoad: SUBPASS FIXED () -> CONTENTS: SUBPASS_MULTISAMPLED FIXED (SAMPLE) -> CONTENTS;

    InterlockedAdd: RW_BYTES UINTS (ADDRESS, SCALAR, optional(ORIGINAL)) -> VOID;
    InterlockedAnd: RW_BYTES UINTS (ADDRESS, SCALAR, optional(ORIGINAL)) -> VOID;
    InterlockedOr: RW_BYTES UINTS (ADDRESS, SCALAR, optional(ORIGINAL)) -> VOID;
    InterlockedXor: RW_BYTES UINTS (ADDRESS, SCALAR, optional(ORIGINAL)) -> VOID;
    /// Signed or unsigned as the value is.
    InterlockedMax: RW_BYTES INTEGERS_32 (ADDRESS, SCALAR, optional(out(UINT))) -> VOID;
    InterlockedMin: RW_BYTES INTEGERS_32 (ADDRESS, SCALAR, optional(out(UINT))) -> VOID;
    InterlockedExchange: RW_BYTES UINTS (ADDRESS, SCALAR, ORIGINAL) -> VOID;
    InterlockedCompareStore: RW_BYTES UINTS (ADDRESS, SCALAR, SCALAR) -> VOID;
    InterlockedCompareExchange: RW_BYTES UINTS (ADDRESS, SCALAR, SCALAR, ORIGINAL) -> VOID;
    InterlockedAdd64: RW_BYTES UINT64S (ADDRESS, SCALAR, optional(ORIGINAL)) -> VOID;
    InterlockedAnd64: RW_BYTES UINT64S (ADDRESS, SCALAR, optional(ORIGINAL)) -> VOID;
    InterlockedOr64: RW_BYTES UINT64S (ADDRESS, SCALAR, optional(ORIGINAL)) -> VOID;
    InterlockedXor64: RW_BYTES UINT64S (ADDRESS, SCALAR, optional(ORIGINAL)) -> VOID;
    InterlockedMax64: RW_BYTES INTEGERS_64 (ADDRESS, SCALAR, optional(ORIGINAL)) -> VOID;
    InterlockedMin64: RW_BYTES INTEGERS_64 (ADDRESS, SCALAR, optional(ORIGINAL)) -> VOID;
    InterlockedExchange64: RW_BYTES INTEGERS_64 (ADDRESS, SCALAR, ORIGINAL) -> VOID;
    InterlockedCompareStore64: RW_BYTES UINT64S (ADDRESS, SCALAR, SCALAR) -> VOID;
    InterlockedCompareExchange64: RW_BYTES UINT64S (ADDRESS, SCALAR, SCALAR, ORIGINAL) -> VOID;
    InterlockedExchangeFloat: RW_BYTES FIXED (ADDRESS, FLOAT, out(FLOAT)) -> VOID;
    InterlockedCompareStoreFloatBitwise: RW_BYTES FIXED (ADDRESS, FLOAT, FLOAT) -> VOID;
    InterlockedCompareExchangeFloatBitwise: RW_BYTES FIXED (ADDRESS, FLOAT, FLOAT, out(FLOAT)) -> VOID;

    IncrementCounter: RW_STRUCTURED FIXED () -> UINT;
    DecrementCounter: RW_STRUCTURED FIXED () -> UINT;
    /// On an append buffer or a stream.
    Append: APPENDED FIXED (CONTENTS) -> VOID;
    Consume: CONSUME FIXED () -> CONTENTS;
    RestartStrip: STREAM FIXED () -> VOID;

    WriteSamplerFeedback: FEEDBACK FIXED (PAIRED, SAMPLER, AT, CLAMP) -> VOID;
    WriteSamplerFeedbackBias: FEEDBACK FIXED (PAIRED, SAMPLER, AT, BIAS, CLAMP) -> VOID;
    WriteSamplerFeedbackGrad: FEEDBACK FIXED (PAIRED, SAMPLER, AT, DDX, DDY, CLAMP) -> VOID;
    WriteSamplerFeedbackLevel: FEEDBACK FIXED (PAIRED, SAMPLER, AT, LEVEL) -> VOID;

    TraceRayInline: QUERY FIXED (SCENE, UINT, UINT, RAY) -> VOID;
    Proceed: QUERY FIXED () -> BOOL;
    Abort: QUERY FIXED () -> VOID;
    CommitNonOpaqueTriangleHit: QUERY FIXED () -> VOID;
    CommitProceduralPrimitiveHit: QUERY FIXED (FLOAT) -> VOID;
    RayFlags: QUERY FIXED () -> UINT;
    RayTMin: QUERY FIXED () -> FLOAT;
    WorldRayDirection: QUERY FIXED () -> FLOAT3;
    WorldRayOrigin: QUERY FIXED () -> FLOAT3;
    CandidateType: QUERY FIXED () -> UINT;
    CandidateGeometryIndex: QUERY FIXED () -> UINT;
    CandidateInstanceContributionToHitGroupIndex: QUERY FIXED () -> UINT;
    CandidateInstanceId = "CandidateInstanceID": QUERY FIXED () -> UINT;
    CandidateInstanceIndex: QUERY FIXED () -> UINT;
    CandidateObjectRayDirection: QUERY FIXED () -> FLOAT3;
    CandidateObjectRayOrigin: QUERY FIXED () -> FLOAT3;
    CandidateObjectToWorld3x4: QUERY FIXED () -> matrix(3, 4);
    CandidateObjectToWorld4x3: QUERY FIXED () -> matrix(4, 3);
    CandidatePrimitiveIndex: QUERY FIXED () -> UINT;
    CandidateProceduralPrimitiveNonOpaque: QUERY FIXED () -> BOOL;
    CandidateTriangleBarycentrics: QUERY FIXED () -> FLOAT2;
    CandidateTriangleFrontFace: QUERY FIXED () -> BOOL;
    CandidateTriangleRayT: QUERY FIXED () -> FLOAT;
    CandidateWorldToObject3x4: QUERY FIXED () -> matrix(3, 4);
    CandidateWorldToObject4x3: QUERY FIXED () -> matrix(4, 3);
    CommittedStatus: QUERY FIXED () -> UINT;
    CommittedGeometryIndex: QUERY FIXED () -> UINT;
    CommittedInstanceContributionToHitGroupIndex: QUERY FIXED () -> UINT;
    CommittedInstanceId = "CommittedInstanceID": QUERY FIXED () -> UINT;
    CommittedInstanceIndex: QUERY FIXED () -> UINT;
    CommittedObjectRayDirection: QUERY FIXED () -> FLOAT3;
    CommittedObjectRayOrigin: QUERY FIXED () -> FLOAT3;
    CommittedObjectToWorld3x4: QUERY FIXED () -> matrix(3, 4);
    CommittedObjectToWorld4x3: QUERY FIXED () -> matrix(4, 3);
    CommittedPrimitiveIndex: QUERY FIXED () -> UINT;
    CommittedRayT: QUERY FIXED () -> FLOAT;
    CommittedTriangleBarycentrics: QUERY FIXED () -> FLOAT2;
    CommittedTriangleFrontFace: QUERY FIXED () -> BOOL;
    CommittedWorldToObject3x4: QUERY FIXED () -> matrix(3, 4);
    CommittedWorldToObject4x3: QUERY FIXED () -> matrix(4, 3);

    IsHit: HIT FIXED () -> BOOL;
    IsMiss: HIT FIXED () -> BOOL;
    IsNop: HIT FIXED () -> BOOL;
    GetGeometryIndex: HIT FIXED () -> UINT;
    GetHitKind: HIT FIXED () -> UINT;
    GetInstanceId = "GetInstanceID": HIT FIXED () -> UINT;
    GetInstanceIndex: HIT FIXED () -> UINT;
    GetObjectRayDirection: HIT FIXED () -> FLOAT3;
    GetObjectRayOrigin: HIT FIXED () -> FLOAT3;
    GetObjectToWorld3x4: HIT FIXED () -> matrix(3, 4);
    GetObjectToWorld4x3: HIT FIXED () -> matrix(4, 3);
    GetPrimitiveIndex: HIT FIXED () -> UINT;
    GetRayFlags: HIT FIXED () -> UINT;
    GetRayTCurrent: HIT FIXED () -> FLOAT;
    GetRayTMin: HIT FIXED () -> FLOAT;
    GetShaderTableIndex: HIT FIXED () -> UINT;
    GetWorldRayDirection: HIT FIXED () -> FLOAT3;
    GetWorldRayOrigin: HIT FIXED () -> FLOAT3;
    GetWorldToObject3x4: HIT FIXED () -> matrix(3, 4);
    GetWorldToObject4x3: HIT FIXED () -> matrix(4, 3);
    GetAttributes: HIT FIXED (out(slot(Pattern::Struct))) -> VOID;
    LoadLocalRootTableConstant: HIT FIXED (UINT) -> UINT;
    /// The one method that changes its object.
    SetShaderTableIndex: HIT FIXED (UINT) -> VOID;

    Count: COALESCED_INPUT FIXED () -> UINT;
    FinishedCrossGroupSharing: SHARED_INPUT FIXED () -> BOOL;
    GetGroupNodeOutputRecords: OUTPUT FIXED (UINT) -> slot(Pattern::Node(NodeObject::GroupNodeOutputRecords));
    GetThreadNodeOutputRecords: OUTPUT FIXED (UINT) -> slot(Pattern::Node(NodeObject::ThreadNodeOutputRecords));
    GroupIncrementOutputCount: EMPTY_OUTPUT FIXED (UINT) -> VOID;
    ThreadIncrementOutputCount: EMPTY_OUTPUT FIXED (UINT) -> VOID;
    IsValid: ANY_OUTPUT FIXED () -> BOOL;
    OutputComplete: OUTPUT_RECORDS FIXED () -> VOID;
}
