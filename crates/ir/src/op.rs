//! The operations, their operands and their effects.
//!
//! Operands are listed in brackets. Unless a comment says otherwise, arithmetic works on each component, and its
//! operands have the result's type, which also decides between signed, unsigned and float. An index is an `I32` or a
//! `U32`. A "Vulkan only" or "Direct3D only" operation stands for a feature that the other target lacks. Arithmetic is
//! the same for both, and a back end expands what it has no instruction for.

use hlslc_interface::{BranchHint, HeapView, LoopHint};

use crate::{Atomic, FunctionId, ImageOp, RayProperty, RayQueryOp};

/// What may be done to an operation without changing the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// May be merged, moved or removed.
    Pure,
    /// Reads what cannot change: as `Pure`, but never moved to where it might not have run.
    ConstantRead,
    /// Reads what writes may change. May be removed.
    Read,
    /// Stays, in order.
    Write,
    /// Reads neighbouring pixels: may be merged or removed, but never moves into a branch.
    Derivative,
    /// Depends on which lanes are active: may be removed, but never moves, or merges across regions or a discard.
    Convergent,
    /// Part of the function's structure, or the identity of a piece of memory.
    Control,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]

pub enum Op {
    Block,
    /// (condition)
    If(BranchHint),
    Else,
    Loop(LoopHint),
    /// (selector): an integer. Followed at once by a `Case`. Exactly one case is the default.
    Switch(BranchHint),
    /// (constants...) of the selector's type. The default may have none.
    Case {
        default: bool,
    },
    End,
    /// () after an `End`; (first value) after a `Loop`; (value when the switch jumps here) after a `Case`.
    Phi,
    /// (construct, values...)
    Exit,
    /// (loop, values...): the next iteration.
    Repeat,
    /// (switch, values...): on to the next case. Only as the last instruction of a case's own region.
    Fallthrough,
    /// () or (value)
    Return,
    Unreachable,
    Parameter(u32),
    /// (arguments...)
    Call(FunctionId),

    /// A pointer to fresh memory in `Space::Function`, which is unset before the optimiser runs and undefined after.
    Variable,
    /// (pointer, index): a pointer to one part. The index of a struct member is a constant.
    Access,
    /// (pointer)
    Load,
    /// (pointer, value)
    Store,
    /// (pointer) into a structured buffer: a tuple of the value and its residency status. Direct3D only.
    LoadWithStatus,
    /// (pointer, value) or, to compare and exchange, (pointer, value, comparand): the old value.
    /// The operands have the pointee's type, except that `Min` and `Max` take their signedness from the value's.
    Atomic(Atomic),
    /// (address): a `Space::Device` pointer from a `U64` (`vk::RawBufferLoad`) or from a `BufferPointer`. The alignment
    /// is in bytes. `row_major` is for a pointee that is a matrix or an array of them. Vulkan only.
    Dereference {
        alignment: u32,
        row_major: bool,
    },

    /// (parts...): one for each component, row, element or member.
    Construct,
    /// (composite)
    Extract(u32),
    /// (composite, part)
    Insert(u32),
    /// (vector, matrix or array, index). The optimiser leaves it on vectors only.
    ExtractDynamic,
    /// (vector, vector): the result's components, numbered through both operands. Unused entries are zero.
    Shuffle([u8; 4]),
    /// (condition, if true, if false): the condition is one `bool` for any type, or one for each component.
    Select,

    /// (left, right)
    Binary(Binary),
    /// (left, right): a `bool` for each component.
    Compare(Compare),
    Negate,
    /// Logical for `bool`, bitwise for integers.
    Not,
    /// (value): to another component type, by value. Neither type is `bool`.
    Convert,
    /// (value): the same bits as another type with as many components, or between `U64` and `BufferPointer`s.
    Bitcast,
    Math(Math),
    Formula(Formula),
    Packing(Packing),
    /// (value) of any type: the value, computed exactly as written. The optimiser turns it into `Inst::precise`.
    Precise,
    /// (value): the value, marked by `NonUniformResourceIndex`. An index computed from it is non-uniform too.
    NonUniform,
    /// The value of `Module::spec_constants[n]`. Vulkan only.
    SpecConstant(u32),

    /// (index): a resource, or a sampler, from the descriptor heap. The result's type says which, and is void if the
    /// source discards it.
    HeapHandle(HeapView),
    /// (buffer): a pointer to the struct in a constant or texture buffer, or to a structured buffer's unbounded array.
    /// The SPIR-V back end also reaches a byte-address buffer's words this way, and a counter's struct in `Space::Storage`.
    Contents,
    /// (buffer): a tuple of two `U32`: the elements and the stride of a structured buffer, or the bytes of a
    /// byte-address buffer and 1.
    BufferSize,
    /// (buffer): adds 1 or -1 to the counter. A `U32`: the value before an increment, or after a decrement.
    UpdateCounter(i8),
    /// (buffer, `U32` byte offset): a scalar or vector, never of `bool`; with `status`, a tuple of that and a `U32`.
    RawLoad {
        status: bool,
    },
    /// (buffer, `U32` byte offset, value), of the same types.
    RawStore,
    /// (buffer, `U32` byte offset): a `Space::Storage` pointer to a scalar, for `Atomic` alone.
    RawPointer,
    /// (image, coordinate, sample or none): a `Space::Texel` pointer to a scalar.
    TexelPointer,
    /// Takes [`ImageOperands`](crate::ImageOperands). With `status`, a tuple of the usual result and a `U32`.
    Image {
        op: ImageOp,
        status: bool,
    },
    /// (status): `CheckAccessFullyMapped`.
    IsResident,

    /// (value)
    Derivative(Derivative),
    /// (value, ...): the value, which must prove to be loaded from an input, at another place in the pixel.
    Interpolate(Interpolate),
    /// The lane goes on: this is no terminator.
    Discard,
    IsHelperLane,
    /// A `U32`. Direct3D only.
    RenderTargetSampleCount,
    /// (`I32` index): two `F32`. Direct3D only.
    RenderTargetSamplePosition,
    Wave(Wave),
    Barrier(Barrier),
    /// (`U32` memory types, a resource or a node's records, `U32` semantic flags): Shader Model 6.8's `Barrier`.
    GeneralBarrier,

    /// Ends a vertex on this stream.
    EmitVertex(u8),
    RestartStrip(u8),
    /// (vertices, primitives)
    SetMeshOutputCounts,
    /// (x, y, z, pointer): the payload, in `Space::Workgroup` or `Space::TaskPayload`. No terminator.
    DispatchMesh,
    /// (structure, flags, mask, hit-group offset, hit-group stride, miss index, origin, min, direction, max, pointer)
    TraceRay,
    /// (`F32` distance, `U32` kind, pointer): whether the hit was accepted.
    ReportHit,
    /// (`U32` index, pointer)
    CallShader,
    /// Ends the shader, and is followed by `Unreachable`.
    IgnoreHit,
    /// Ends the shader, and is followed by `Unreachable`.
    AcceptHitAndEndSearch,
    /// A fact about the ray or the hit in a ray-tracing stage.
    Ray(RayProperty),
    RayQuery(RayQueryOp),
    /// Direct3D only.
    Hit(crate::HitOp),
    Node(crate::NodeOp),

    /// (`U32` scope): a `U64`. Vulkan only.
    ReadClock,
    /// (values...) for the format in `Module::strings[n]`. Vulkan only.
    Printf(u32),
    /// (operands...) for `Module::inline_instructions[n]`. Vulkan only.
    Inline(u32),
    /// (pointer or value): where `Module::source_variables[n]` comes into being. Made only for debug information, and
    /// replaced by the back end before the optimiser runs. Vulkan only.
    Declare(u32),
    /// (value, constant indices...): what that part of `Module::source_variables[variable]` holds from here on. Unless
    /// `keeps_value`, it is no reason to compute the value, which may become undefined. Vulkan only.
    Describe {
        variable: u32,
        keeps_value: bool,
    },
    /// A back end's own operation, of which the optimiser knows only the effect.
    Target(TargetOp),
}

// So that it is passed in a register.
const _: () = assert!(size_of::<Op>() == 8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetOp {
    pub code: u16,
    pub detail: u16,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Takes the sign of the dividend, for floats too.
    Remainder,
    /// `And`, `Or` and `Xor` take `bool` too. Nothing else here does.
    And,
    Or,
    Xor,
    /// The count has been masked to the width.
    ShiftLeft,
    /// Arithmetic for a signed type.
    ShiftRight,
}

/// With a NaN, only `NotEqual` is true. `bool` operands take only `Equal` and `NotEqual`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// Functions that both targets have. They take one float operand unless a comment says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    /// Also signed integers.
    Abs,
    /// (a, b): floats or integers. If one is NaN, the other.
    Min,
    Max,
    /// (a, b, c): `a * b + c`, fused or not. Also integers.
    MultiplyAdd,
    /// (a, b, c): fused, for `F64`.
    FusedMultiplyAdd,
    /// (a, b): float vectors, giving a scalar.
    Dot,
    Saturate,
    Floor,
    Ceil,
    Truncate,
    /// Halves go to even.
    Round,
    Fraction,
    Sqrt,
    InverseSqrt,
    Exp2,
    Log2,
    /// (x, y): `exp2(log2(x) * y)`, except that a `y` which proves to be the constant 2 gives `x * x`, as in DXC.
    Pow,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    /// A `bool` for each component, as for the next three.
    IsNan,
    IsInfinite,
    IsFinite,
    IsNormal,
    /// An integer of any width, giving a `U32` for each component, as for the next two.
    CountBits,
    /// The position, from the low end, of the lowest set bit; all ones if there is none.
    FirstBitLow,
    /// The position, from the low end, of the highest bit that is set or, if signed, unlike the sign; or all ones.
    FirstBitHigh,
    /// An integer of any width.
    ReverseBits,
}

/// Float functions that can be written with simpler operations. A back end keeps each or spells it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    /// (`bool` vector): one `bool`.
    All,
    Any,
    /// (x, low, high): also integers.
    Clamp,
    /// Also signed integers. The result has the operand's type.
    Sign,
    /// As `Sign`, with an `I32` for each component.
    IntegerSign,
    /// (x, y): `fmod`, which need not be as exact as `Binary::Remainder`.
    Modulo,
    Exp,
    Log,
    Atan2,
    Lerp,
    SmoothStep,
    Length,
    Distance,
    Normalize,
    Cross,
    Reflect,
    /// (incident, normal, scalar ratio)
    Refract,
    /// (a, b): HLSL's `mul` of a matrix and a vector in either order, of two matrices, or of a row and a column.
    MatrixMultiply,
    Transpose,
    Determinant,
}

/// Operations on values packed into words. They take no vectors but those that a comment names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// (`F32`): a `U32` with the half in its low bits, and zeros above.
    FloatToHalfBits,
    /// (`U32`): an `F32` from the low bits.
    HalfBitsToFloat,
    /// (low, high): an `F64` from two `U32`.
    MakeDouble,
    /// (`F64`): a vector of two `U32`, the low one first.
    SplitDouble,
    /// (`U32`, `U32`, sum): `dot4add`, signed if the result is.
    Dot4Add,
    /// (two `F16`, two `F16`, `F32`)
    Dot2Add,
    /// (`U32`): a vector of its four bytes as 16- or 32-bit integers, sign-extended if the result is signed.
    UnpackBytes,
    /// (four 16- or 32-bit integers): a `U32` of their low bytes.
    PackBytes,
    PackBytesClampUnsigned,
    PackBytesClampSigned,
    /// (reference, source, sum), each a `U32` or a vector of them: `msad4`, one lane at a time.
    MaskedSumOfDifferences,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Derivative {
    /// Coarse or fine, as the device prefers.
    X,
    Y,
    CoarseX,
    CoarseY,
    FineX,
    FineY,
    /// `fwidth`.
    Width,
}

/// The value is a scalar or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolate {
    Centroid,
    /// (value, `U32` index)
    Sample,
    /// (value, two `I32` in sixteenths of a pixel)
    Snapped,
    /// (value, `U32` vertex): `GetAttributeAtVertex`.
    Vertex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Sum,
    Product,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// A value is a scalar or a vector, a mask is four `U32`, and a lane or a count is a `U32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    IsFirstLane,
    LaneIndex,
    LaneCount,
    /// (`bool`)
    AnyTrue,
    AllTrue,
    /// (value): a `bool` for each component.
    AllEqual,
    /// (`bool`): a mask.
    Ballot,
    /// (value, lane)
    ReadLaneAt,
    ReadLaneFirst,
    /// (`bool`)
    CountBits,
    PrefixCountBits,
    /// (value)
    Reduce(Reduction),
    /// (value), over the lanes below this one.
    Prefix(Reduction),
    /// (value): a mask of the lanes where every component is the same.
    Match,
    /// (value, mask)
    MultiPrefix(Reduction),
    /// (`bool`, mask)
    MultiPrefixCountBits,
    /// (value, lane)
    QuadReadLaneAt,
    QuadReadAcrossX,
    QuadReadAcrossY,
    QuadReadAcrossDiagonal,
    /// (`bool`)
    QuadAny,
    QuadAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Barrier {
    pub device_memory: bool,
    pub group_memory: bool,
    /// Waits for the whole group. With neither kind of memory, it is the one between a hull shader's two phases.
    pub sync: bool,
}

impl Op {
    /// As `==`, which is too large to be inlined, but with no call for operations of different kinds.
    #[inline(always)]
    pub fn is(self, other: Op) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other) && self == other
    }

    pub fn opens_construct(self) -> bool {
        matches!(self, Op::Block | Op::If(_) | Op::Loop(_) | Op::Switch(_))
    }

    pub fn is_terminator(self) -> bool {
        matches!(self, Op::Exit | Op::Repeat | Op::Fallthrough | Op::Return | Op::Unreachable)
    }

    /// The effect whatever the operands are. [`Function::effect`](crate::Function::effect) knows better for loads.
    #[inline(always)]
    pub fn effect(self) -> Effect {
        use Op::*;
        match self {
            Block
            | If(_)
            | Else
            | Loop(_)
            | Switch(_)
            | Case { .. }
            | End
            | Phi
            | Exit
            | Repeat
            | Fallthrough
            | Return
            | Unreachable
            | Parameter(_)
            | Variable => Effect::Control,

            Access
            | Dereference { .. }
            | Construct
            | Extract(_)
            | Insert(_)
            | ExtractDynamic
            | Shuffle(_)
            | Select
            | Binary(_)
            | Compare(_)
            | Negate
            | Not
            | Convert
            | Bitcast
            | Math(_)
            | Formula(_)
            | Packing(_)
            | Precise
            | NonUniform
            | SpecConstant(_)
            | Contents
            | RawPointer
            | TexelPointer
            | IsResident => Effect::Pure,

            HeapHandle(_) | BufferSize | Interpolate(_) | RenderTargetSampleCount | RenderTargetSamplePosition => {
                Effect::ConstantRead
            }
            // An intersection shader's reports shorten the ray.
            Ray(RayProperty::Distance) => Effect::Read,
            Ray(_) => Effect::ConstantRead,
            Load | LoadWithStatus | RawLoad { .. } | IsHelperLane => Effect::Read,

            Call(_)
            | Store
            | Atomic(_)
            | UpdateCounter(_)
            | RawStore
            | Discard
            | Barrier(_)
            | GeneralBarrier
            | EmitVertex(_)
            | RestartStrip(_)
            | SetMeshOutputCounts
            | DispatchMesh
            | TraceRay
            | ReportHit
            | CallShader
            | IgnoreHit
            | AcceptHitAndEndSearch
            | ReadClock
            | Printf(_)
            | Inline(_)
            | Declare(_)
            | Describe { .. } => Effect::Write,

            Derivative(_) => Effect::Derivative,
            Wave(self::Wave::LaneCount) => Effect::ConstantRead,
            // Tracing a ray may move the thread to another lane.
            Wave(self::Wave::LaneIndex) => Effect::Read,
            Wave(_) => Effect::Convergent,
            Image { op, .. } => op.effect(),
            RayQuery(op) => op.effect(),
            Hit(op) => op.effect(),
            Node(op) => op.effect(),
            Target(op) => op.effect,
        }
    }
}
