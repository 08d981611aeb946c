//! The operations on images, atomics and rays.

use crate::{Effect, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Add,
    And,
    Or,
    Xor,
    Min,
    Max,
    /// The pointee may be an `F32`, as for `CompareExchange`, which compares bits.
    Exchange,
    CompareExchange,
}

/// A texel is always four components of the image's scalar type, however many its element type has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageOp {
    /// A texel from an integer coordinate, with `level` or `sample` where the image has them, and perhaps `offset`.
    /// From a subpass input, with no coordinate.
    Load,
    /// Writes `value`, which has the image's element type.
    Store,
    /// A texel or, with `compare`, one `F32`. The level comes from derivatives, and perhaps `bias`.
    Sample,
    /// As `Sample`, with `level` or with gradients.
    SampleExplicit,
    /// `SampleCmpLevelZero`.
    SampleLevelZero,
    /// This channel of four texels, or with `compare` four comparisons, as a texel's type.
    Gather(u8),
    /// As `Gather`, with `offset` an array of four offsets.
    GatherOffsets(u8),
    /// `GatherRaw`. Direct3D only.
    GatherRaw,
    /// An `F32`. The coordinate has no array layer.
    LevelOfDetail { clamped: bool },
    /// `Dimension::sizes` of `U32`, at `level` where the image has levels.
    Size,
    /// A `U32`: the mip levels of an image, or its samples if it is multisampled.
    LevelOrSampleCount,
    /// Two `F32`, for `sample`.
    SamplePosition,
    /// Writes sampler feedback about the texture in `value`. The level is chosen as for sampling. Direct3D only.
    Feedback,
}

impl ImageOp {
    pub fn effect(self) -> Effect {
        match self {
            ImageOp::Load => Effect::Read,
            ImageOp::Store | ImageOp::Feedback => Effect::Write,
            ImageOp::Sample | ImageOp::LevelOfDetail { .. } => Effect::Derivative,
            _ => Effect::ConstantRead,
        }
    }
}

/// The operands of `Op::Image`, each [`Value::NONE`] if absent.
#[derive(Clone, Copy, Debug)]
pub struct ImageOperands {
    pub image: Value,
    /// Absent for a `SampledImage`.
    pub sampler: Value,
    /// `F32` when sampling; otherwise `I32` or `U32`. The array layer is last.
    pub coordinate: Value,
    /// `I32`s.
    pub offset: Value,
    pub compare: Value,
    pub bias: Value,
    /// `F32` when sampling; otherwise `I32` or `U32`.
    pub level: Value,
    pub gradient_x: Value,
    pub gradient_y: Value,
    /// The lowest level that may be used.
    pub clamp: Value,
    pub sample: Value,
    pub value: Value,
}

impl ImageOperands {
    pub fn new(image: Value) -> ImageOperands {
        ImageOperands::from_args(&[image])
    }

    /// Operands past the end of `args` are absent.
    pub fn from_args(args: &[Value]) -> ImageOperands {
        let [image, sampler, coordinate, offset, compare, bias, level, gradient_x, gradient_y, clamp, sample, value] =
            std::array::from_fn(|index| args.get(index).copied().unwrap_or(Value::NONE));
        ImageOperands {
            image,
            sampler,
            coordinate,
            offset,
            compare,
            bias,
            level,
            gradient_x,
            gradient_y,
            clamp,
            sample,
            value,
        }
    }

    pub fn to_args(self) -> [Value; 12] {
        let Self {
            image,
            sampler,
            coordinate,
            offset,
            compare,
            bias,
            level,
            gradient_x,
            gradient_y,
            clamp,
            sample,
            value,
        } = self;
        [image, sampler, coordinate, offset, compare, bias, level, gradient_x, gradient_y, clamp, sample, value]
    }
}

/// Each is a `U32` unless a comment says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayProperty {
    /// Three `U32`, as is the next. Neither is asked of a query.
    DispatchIndex,
    DispatchDimensions,
    /// Three `F32`, as are the next three.
    WorldOrigin,
    WorldDirection,
    ObjectOrigin,
    ObjectDirection,
    /// An `F32`: `RayTMin`.
    MinDistance,
    /// An `F32`: `RayTCurrent`, `CandidateTriangleRayT` or `CommittedRayT`.
    Distance,
    Flags,
    InstanceIndex,
    InstanceId,
    GeometryIndex,
    PrimitiveIndex,
    /// Not asked of a query.
    HitKind,
    /// A `float4x3`, whose last row is the translation, as is the next.
    ObjectToWorld,
    WorldToObject,
    /// `CandidateType` or `CommittedStatus`. This and the rest are asked only of a query.
    Status,
    HitGroupOffset,
    /// Two `F32`.
    Barycentrics,
    /// A `bool`.
    FrontFace,
    /// A `bool`, of the candidate.
    ProceduralNonOpaque,
}

/// All but `Allocate` take the query as their first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RayQueryOp {
    /// A new query, with the flags of the result's type.
    Allocate,
    /// (query, structure, flags, mask, origin, min, direction, max). The flags don't include those of the type.
    Trace,
    /// A `bool`.
    Proceed,
    Abort,
    CommitTriangle,
    /// (query, `F32` distance)
    CommitProcedural,
    /// `committed` is false for the candidate, and for a property of the ray itself.
    Get {
        property: RayProperty,
        committed: bool,
    },
}

impl RayQueryOp {
    pub fn effect(self) -> Effect {
        match self {
            RayQueryOp::Get { .. } => Effect::Read,
            _ => Effect::Write,
        }
    }
}

/// Those that take a hit object take it first. A pointer is to a payload, or to a hit's attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HitOp {
    Nop,
    /// (flags, miss index, origin, min, direction, max)
    Miss,
    /// (query) or (query, `U32` kind, pointer)
    FromQuery,
    /// The operands of `TraceRay`.
    Trace,
    /// (hit, pointer)
    Invoke,
    /// (hit, `U32` hint, `U32` number of bits)
    Reorder,
    IsHit,
    IsMiss,
    IsNop,
    Get(RayProperty),
    /// (hit, pointer)
    Attributes,
    TableIndex,
    /// (hit, `U32` index): a new hit object.
    WithTableIndex,
    /// (hit, `U32` byte offset): a `U32`.
    RootConstant,
}

impl HitOp {
    pub fn effect(self) -> Effect {
        match self {
            HitOp::FromQuery | HitOp::Trace | HitOp::Invoke | HitOp::Reorder | HitOp::Attributes => Effect::Write,
            _ => Effect::ConstantRead,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeOp {
    /// The entry point's input, or its output at this position among the outputs.
    Port { index: u16, globally_coherent: bool },
    /// (array of outputs, `U32` index)
    Output,
    /// (output, `U32` count): new records, for the thread or the group as their type says.
    Allocate,
    /// (records, `U32` index): a `Space::Record` pointer.
    Record,
    /// (records)
    Complete,
    /// (empty output, `U32` count)
    Increment { per_thread: bool },
    /// (input): a `U32`.
    Count,
    /// (input): a `bool`.
    FinishSharing,
    /// (output): a `bool`.
    IsValid,
    /// A `U32`.
    RemainingRecursion,
}

impl NodeOp {
    pub fn effect(self) -> Effect {
        match self {
            NodeOp::Allocate | NodeOp::Complete | NodeOp::Increment { .. } | NodeOp::FinishSharing => Effect::Write,
            NodeOp::Record => Effect::Pure,
            _ => Effect::ConstantRead,
        }
    }
}
