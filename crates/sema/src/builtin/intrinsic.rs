//! The free intrinsic functions, one to a row: its name, the class of `T`, and each overload.

use super::signature::*;
use crate::element::Element::*;
use crate::tree::Passing;

const DESTINATION: Slot = Slot { passing: Passing::Reference, ..SCALAR };
const ORIGINAL: Slot = out(FOLLOWER);
const PAYLOAD: Slot = Slot { passing: Passing::InOut, ..slot(Pattern::Struct) };
const REST: Slot = optional(slot(Pattern::Rest));
const SQUARE: Slot = numeric(ElementRule::Shared, ShapeRule::Square);
const MATRIX: Slot = numeric(ElementRule::Shared, ShapeRule::SharedMatrix);
const TRANSPOSED: Slot = numeric(ElementRule::Shared, ShapeRule::Transposed);
const NARROW_INT4: Slot = numeric(ElementRule::Narrow(Int16, Min16Int), ShapeRule::Vector(4));
const NARROW_UINT4: Slot = numeric(ElementRule::Narrow(Uint16, Min16Uint), ShapeRule::Vector(4));
const UINT_VECTOR: Slot = numeric(ElementRule::Fixed(Uint), ShapeRule::SharedVector);

macro_rules! intrinsics {
    ($($(#[$doc:meta])* $variant:ident $name:literal $($class:ident ($($parameter:expr),*) -> $result:expr),*;)*) => {
        /// A built-in function. Its arguments come in HLSL's order, converted to the types in its row of the table,
        /// where `T` is one scalar, vector or matrix type throughout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $($(#[$doc])* $variant,)*
        }

        impl Intrinsic {
            pub(crate) const ALL: &[Intrinsic] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(crate) fn from_name(name: &str) -> Option<Intrinsic> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub(crate) fn signatures(self) -> &'static [Signature<'static>] {
                match self {
                    $(Self::$variant => const {
                        &[$(Signature { class: $class, parameters: &[$($parameter),*], result: $result }),*]
                    },)*
                }
            }
        }
    };
}

impl Intrinsic {
    pub(crate) fn takes_long_vectors(self) -> bool {
        use Intrinsic::*;
        !matches!(
            self,
            Distance
                | FaceForward
                | Length
                | Normalize
                | Reflect
                | Refract
                | Printf
                | GetAttributeAtVertex
                | EvaluateAttributeAtSample
                | EvaluateAttributeCentroid
                | EvaluateAttributeSnapped
        )
    }

    /// Whether it only computes with its arguments. These are the rows before the barriers, with a few exceptions.
    pub fn is_arithmetic(self) -> bool {
        (self as u32) < Self::AllMemoryBarrier as u32 && !matches!(self, Self::Abort | Self::Clip | Self::Printf)
    }
}

intrinsics! {
    Abort "abort" FIXED () -> VOID;
    Abs "abs" NUMBERS (T) -> T;
    Acos "acos" FLOATS (T) -> T;
    AddUint64 "AddUint64" FIXED (UINT_VECTOR, UINT_VECTOR) -> UINT_VECTOR;
    All "all" FIXED (each(Bool)) -> BOOL;
    And "and" FIXED (each(Bool), each(Bool)) -> each(Bool);
    Any "any" FIXED (each(Bool)) -> BOOL;
    AsDouble "asdouble" FIXED (each(Uint), each(Uint)) -> each(Double);
    AsFloat "asfloat" ONLY_32_BITS (T) -> each(Float);
    AsFloat16 "asfloat16" ONLY_16_BITS (T) -> each(Float16);
    AsInt "asint" ONLY_32_BITS (T) -> each(Int);
    AsInt16 "asint16" ONLY_16_BITS (T) -> each(Int16);
    AsUint "asuint" ONLY_32_BITS (T) -> each(Uint), FIXED (each(Double), out(each(Uint)), out(each(Uint))) -> VOID;
    AsUint16 "asuint16" ONLY_16_BITS (T) -> each(Uint16);
    Asin "asin" FLOATS (T) -> T;
    Atan "atan" FLOATS (T) -> T;
    Atan2 "atan2" FLOATS (T, T) -> T;
    Ceil "ceil" FLOATS (T) -> T;
    CheckAccessFullyMapped "CheckAccessFullyMapped" ONLY_UNSIGNED (SCALAR) -> BOOL;
    Clamp "clamp" NUMBERS (T, T, T) -> T;
    Clip "clip" FIXED (each(Float)) -> VOID;
    ColorToUbyte4 "D3DCOLORtoUBYTE4" FIXED (FLOAT4) -> vector(Int, 4);
    Cos "cos" FLOATS (T) -> T;
    Cosh "cosh" FLOATS (T) -> T;
    CountBits "countbits" INTEGERS (T) -> each(Uint);
    Cross "cross" FLOATS (sized(3), sized(3)) -> sized(3);
    Ddx "ddx" FLOATS (T) -> T;
    DdxCoarse "ddx_coarse" FLOATS (T) -> T;
    DdxFine "ddx_fine" FLOATS (T) -> T;
    Ddy "ddy" FLOATS (T) -> T;
    DdyCoarse "ddy_coarse" FLOATS (T) -> T;
    DdyFine "ddy_fine" FLOATS (T) -> T;
    Degrees "degrees" FLOATS (T) -> T;
    Determinant "determinant" FLOATS (SQUARE) -> SCALAR;
    Distance "distance" FLOATS (VECTOR, VECTOR) -> SCALAR;
    Dot "dot" NUMBERS (VECTOR, VECTOR) -> SCALAR;
    Dot2Add "dot2add" FIXED (vector(Float16, 2), vector(Float16, 2), FLOAT) -> FLOAT;
    Dot4AddI8Packed "dot4add_i8packed" FIXED (UINT, UINT, INT) -> INT;
    Dot4AddU8Packed "dot4add_u8packed" FIXED (UINT, UINT, UINT) -> UINT;
    Dst "dst" NUMBERS (sized(4), sized(4)) -> sized(4);
    Exp "exp" FLOATS (T) -> T;
    Exp2 "exp2" FLOATS (T) -> T;
    F16ToF32 "f16tof32" FIXED (each(Uint)) -> each(Float);
    F32ToF16 "f32tof16" FIXED (each(Float)) -> each(Uint);
    FaceForward "faceforward" FLOATS (VECTOR, VECTOR, VECTOR) -> VECTOR;
    FirstBitHigh "firstbithigh" INTEGERS (T) -> each(Uint);
    FirstBitLow "firstbitlow" INTEGERS (T) -> each(Uint);
    Floor "floor" FLOATS (T) -> T;
    Fma "fma" ONLY_DOUBLE (T, T, T) -> T;
    Fmod "fmod" FLOATS (T, T) -> T;
    Frac "frac" FLOATS (T) -> T;
    Frexp "frexp" FLOAT32 (T, out(T)) -> T;
    Fwidth "fwidth" FLOATS (T) -> T;
    IsFinite "isfinite" FLOATS (T) -> each(Bool);
    IsInf "isinf" FLOATS (T) -> each(Bool);
    IsNan "isnan" FLOATS (T) -> each(Bool);
    IsNormal "isnormal" FLOATS (T) -> each(Bool);
    Ldexp "ldexp" FLOATS (T, T) -> T;
    Length "length" FLOATS (VECTOR) -> SCALAR;
    Lerp "lerp" FLOATS (T, T, T) -> T;
    Lit "lit" FLOATS (SCALAR, SCALAR, SCALAR) -> sized(4);
    Log "log" FLOATS (T) -> T;
    Log10 "log10" FLOATS (T) -> T;
    Log2 "log2" FLOATS (T) -> T;
    Mad "mad" NUMBERS (T, T, T) -> T;
    Max "max" NUMBERS (T, T) -> T;
    Min "min" NUMBERS (T, T) -> T;
    Modf "modf" FLOATS (T, out(T)) -> T;
    Msad4 "msad4" FIXED (UINT, vector(Uint, 2), UINT4) -> UINT4;
    /// Each operand is a scalar, vector or matrix of one element type, and their inner sizes agree.
    Mul "mul" NUMBERS (T, T) -> T;
    NonUniformResourceIndex "NonUniformResourceIndex" ANY (T) -> T;
    Normalize "normalize" FLOATS (VECTOR) -> VECTOR;
    Or "or" FIXED (each(Bool), each(Bool)) -> each(Bool);
    PackClampS8 "pack_clamp_s8" ONLY_SIGNED_16_32 (sized(4)) -> scalar(PackedInt8);
    PackClampU8 "pack_clamp_u8" ONLY_SIGNED_16_32 (sized(4)) -> scalar(PackedUint8);
    PackS8 "pack_s8" INTEGERS_16_32 (sized(4)) -> scalar(PackedInt8);
    PackU8 "pack_u8" INTEGERS_16_32 (sized(4)) -> scalar(PackedUint8);
    Pow "pow" FLOATS (T, T) -> T;
    Printf "printf" FIXED (slot(Pattern::String), REST) -> VOID;
    Radians "radians" FLOATS (T) -> T;
    Rcp "rcp" ANY_FLOAT (T) -> T;
    Reflect "reflect" FLOATS (VECTOR, VECTOR) -> VECTOR;
    Refract "refract" FLOATS (VECTOR, VECTOR, SCALAR) -> VECTOR;
    ReverseBits "reversebits" INTEGERS (T) -> T;
    Round "round" FLOATS (T) -> T;
    Rsqrt "rsqrt" FLOATS (T) -> T;
    Saturate "saturate" ANY_FLOAT (T) -> T;
    /// Also `?:` before HLSL 2021, which evaluates both sides. There, and for samplers, the values may be of any
    /// one type under a scalar condition.
    Select "select" ANY (each(Bool), T, T) -> T,
        FIXED (BOOL, slot(Pattern::Sampler), slot(Pattern::Sampler)) -> slot(Pattern::Sampler),
        FIXED (BOOL, slot(Pattern::ComparisonSampler), slot(Pattern::ComparisonSampler))
            -> slot(Pattern::ComparisonSampler);
    Sign "sign" NUMBERS (T) -> each(Int);
    Sin "sin" FLOATS (T) -> T;
    SinCos "sincos" FLOATS (T, out(T), out(T)) -> VOID;
    Sinh "sinh" FLOATS (T) -> T;
    SmoothStep "smoothstep" FLOATS (T, T, T) -> T;
    SourceMark "source_mark" FIXED () -> VOID;
    Sqrt "sqrt" FLOATS (T) -> T;
    Step "step" FLOATS (T, T) -> T;
    Tan "tan" FLOATS (T) -> T;
    Tanh "tanh" FLOATS (T) -> T;
    Transpose "transpose" ANY (MATRIX) -> TRANSPOSED;
    Trunc "trunc" FLOATS (T) -> T;
    UnpackS8S16 "unpack_s8s16" FIXED (scalar(PackedInt8)) -> NARROW_INT4;
    UnpackS8S32 "unpack_s8s32" FIXED (scalar(PackedInt8)) -> vector(Int, 4);
    UnpackU8U16 "unpack_u8u16" FIXED (scalar(PackedUint8)) -> NARROW_UINT4;
    UnpackU8U32 "unpack_u8u32" FIXED (scalar(PackedUint8)) -> UINT4;

    AllMemoryBarrier "AllMemoryBarrier" FIXED () -> VOID;
    AllMemoryBarrierWithGroupSync "AllMemoryBarrierWithGroupSync" FIXED () -> VOID;
    Barrier "Barrier" FIXED (UINT, UINT) -> VOID, FIXED (slot(Pattern::WritableResource), UINT) -> VOID;
    DeviceMemoryBarrier "DeviceMemoryBarrier" FIXED () -> VOID;
    DeviceMemoryBarrierWithGroupSync "DeviceMemoryBarrierWithGroupSync" FIXED () -> VOID;
    GroupMemoryBarrier "GroupMemoryBarrier" FIXED () -> VOID;
    GroupMemoryBarrierWithGroupSync "GroupMemoryBarrierWithGroupSync" FIXED () -> VOID;

    InterlockedAdd "InterlockedAdd" ATOMIC (DESTINATION, FOLLOWER, optional(ORIGINAL)) -> VOID;
    InterlockedAnd "InterlockedAnd" ATOMIC (DESTINATION, FOLLOWER, optional(ORIGINAL)) -> VOID;
    InterlockedCompareExchange "InterlockedCompareExchange" ATOMIC (DESTINATION, FOLLOWER, FOLLOWER, ORIGINAL) -> VOID;
    InterlockedCompareExchangeFloatBitwise "InterlockedCompareExchangeFloatBitwise"
        ONLY_FLOAT (DESTINATION, FOLLOWER, FOLLOWER, ORIGINAL) -> VOID;
    InterlockedCompareStore "InterlockedCompareStore" ATOMIC (DESTINATION, FOLLOWER, FOLLOWER) -> VOID;
    InterlockedCompareStoreFloatBitwise "InterlockedCompareStoreFloatBitwise"
        ONLY_FLOAT (DESTINATION, FOLLOWER, FOLLOWER) -> VOID;
    InterlockedExchange "InterlockedExchange" ATOMIC_OR_FLOAT (DESTINATION, FOLLOWER, ORIGINAL) -> VOID;
    InterlockedMax "InterlockedMax" ATOMIC (DESTINATION, FOLLOWER, optional(ORIGINAL)) -> VOID;
    InterlockedMin "InterlockedMin" ATOMIC (DESTINATION, FOLLOWER, optional(ORIGINAL)) -> VOID;
    InterlockedOr "InterlockedOr" ATOMIC (DESTINATION, FOLLOWER, optional(ORIGINAL)) -> VOID;
    InterlockedXor "InterlockedXor" ATOMIC (DESTINATION, FOLLOWER, optional(ORIGINAL)) -> VOID;

    EvaluateAttributeAtSample "EvaluateAttributeAtSample" NUMBERS (T, UINT) -> T;
    EvaluateAttributeCentroid "EvaluateAttributeCentroid" NUMBERS (T) -> T;
    EvaluateAttributeSnapped "EvaluateAttributeSnapped" NUMBERS (T, vector(Int, 2)) -> T;
    GetAttributeAtVertex "GetAttributeAtVertex" ANY (T, UINT) -> T;
    GetRenderTargetSampleCount "GetRenderTargetSampleCount" FIXED () -> UINT;
    GetRenderTargetSamplePosition "GetRenderTargetSamplePosition" FIXED (INT) -> FLOAT2;
    IsHelperLane "IsHelperLane" FIXED () -> BOOL;

    Process2DQuadTessFactorsAvg "Process2DQuadTessFactorsAvg"
        FIXED (FLOAT4, FLOAT2, out(FLOAT4), out(FLOAT2), out(FLOAT2)) -> VOID;
    Process2DQuadTessFactorsMax "Process2DQuadTessFactorsMax"
        FIXED (FLOAT4, FLOAT2, out(FLOAT4), out(FLOAT2), out(FLOAT2)) -> VOID;
    Process2DQuadTessFactorsMin "Process2DQuadTessFactorsMin"
        FIXED (FLOAT4, FLOAT2, out(FLOAT4), out(FLOAT2), out(FLOAT2)) -> VOID;
    ProcessIsolineTessFactors "ProcessIsolineTessFactors" FIXED (FLOAT, FLOAT, out(FLOAT), out(FLOAT)) -> VOID;
    ProcessQuadTessFactorsAvg "ProcessQuadTessFactorsAvg"
        FIXED (FLOAT4, FLOAT, out(FLOAT4), out(FLOAT2), out(FLOAT2)) -> VOID;
    ProcessQuadTessFactorsMax "ProcessQuadTessFactorsMax"
        FIXED (FLOAT4, FLOAT, out(FLOAT4), out(FLOAT2), out(FLOAT2)) -> VOID;
    ProcessQuadTessFactorsMin "ProcessQuadTessFactorsMin"
        FIXED (FLOAT4, FLOAT, out(FLOAT4), out(FLOAT2), out(FLOAT2)) -> VOID;
    ProcessTriTessFactorsAvg "ProcessTriTessFactorsAvg"
        FIXED (FLOAT3, FLOAT, out(FLOAT3), out(FLOAT), out(FLOAT)) -> VOID;
    ProcessTriTessFactorsMax "ProcessTriTessFactorsMax"
        FIXED (FLOAT3, FLOAT, out(FLOAT3), out(FLOAT), out(FLOAT)) -> VOID;
    ProcessTriTessFactorsMin "ProcessTriTessFactorsMin"
        FIXED (FLOAT3, FLOAT, out(FLOAT3), out(FLOAT), out(FLOAT)) -> VOID;

    QuadAll "QuadAll" FIXED (BOOL) -> BOOL;
    QuadAny "QuadAny" FIXED (BOOL) -> BOOL;
    QuadReadAcrossDiagonal "QuadReadAcrossDiagonal" NUMBERS (T) -> T;
    QuadReadAcrossX "QuadReadAcrossX" NUMBERS (T) -> T;
    QuadReadAcrossY "QuadReadAcrossY" NUMBERS (T) -> T;
    QuadReadLaneAt "QuadReadLaneAt" NUMBERS (T, UINT) -> T;
    WaveActiveAllEqual "WaveActiveAllEqual" ANY (T) -> each(Bool);
    WaveActiveAllTrue "WaveActiveAllTrue" FIXED (BOOL) -> BOOL;
    WaveActiveAnyTrue "WaveActiveAnyTrue" FIXED (BOOL) -> BOOL;
    WaveActiveBallot "WaveActiveBallot" FIXED (BOOL) -> UINT4;
    WaveActiveBitAnd "WaveActiveBitAnd" ONLY_UNSIGNED (T) -> T;
    WaveActiveBitOr "WaveActiveBitOr" ONLY_UNSIGNED (T) -> T;
    WaveActiveBitXor "WaveActiveBitXor" ONLY_UNSIGNED (T) -> T;
    WaveActiveCountBits "WaveActiveCountBits" FIXED (BOOL) -> UINT;
    WaveActiveMax "WaveActiveMax" NUMBERS (T) -> T;
    WaveActiveMin "WaveActiveMin" NUMBERS (T) -> T;
    WaveActiveProduct "WaveActiveProduct" NUMBERS (T) -> T;
    WaveActiveSum "WaveActiveSum" NUMBERS (T) -> T;
    WaveGetLaneCount "WaveGetLaneCount" FIXED () -> UINT;
    WaveGetLaneIndex "WaveGetLaneIndex" FIXED () -> UINT;
    WaveIsFirstLane "WaveIsFirstLane" FIXED () -> BOOL;
    WaveMatch "WaveMatch" NUMBERS (T) -> UINT4;
    WaveMultiPrefixBitAnd "WaveMultiPrefixBitAnd" INTEGERS (T, UINT4) -> T;
    WaveMultiPrefixBitOr "WaveMultiPrefixBitOr" INTEGERS (T, UINT4) -> T;
    WaveMultiPrefixBitXor "WaveMultiPrefixBitXor" INTEGERS (T, UINT4) -> T;
    WaveMultiPrefixCountBits "WaveMultiPrefixCountBits" FIXED (BOOL, UINT4) -> UINT;
    WaveMultiPrefixProduct "WaveMultiPrefixProduct" NUMBERS (T, UINT4) -> T;
    WaveMultiPrefixSum "WaveMultiPrefixSum" NUMBERS (T, UINT4) -> T;
    WavePrefixCountBits "WavePrefixCountBits" FIXED (BOOL) -> UINT;
    WavePrefixProduct "WavePrefixProduct" NUMBERS (T) -> T;
    WavePrefixSum "WavePrefixSum" NUMBERS (T) -> T;
    WaveReadLaneAt "WaveReadLaneAt" ANY (T, UINT) -> T;
    WaveReadLaneFirst "WaveReadLaneFirst" ANY (T) -> T;

    AcceptHitAndEndSearch "AcceptHitAndEndSearch" FIXED () -> VOID;
    CallShader "CallShader" FIXED (UINT, PAYLOAD) -> VOID;
    DispatchRaysDimensions "DispatchRaysDimensions" FIXED () -> UINT3;
    DispatchRaysIndex "DispatchRaysIndex" FIXED () -> UINT3;
    GeometryIndex "GeometryIndex" FIXED () -> UINT;
    HitKind "HitKind" FIXED () -> UINT;
    IgnoreHit "IgnoreHit" FIXED () -> VOID;
    InstanceId "InstanceID" FIXED () -> UINT;
    InstanceIndex "InstanceIndex" FIXED () -> UINT;
    ObjectRayDirection "ObjectRayDirection" FIXED () -> FLOAT3;
    ObjectRayOrigin "ObjectRayOrigin" FIXED () -> FLOAT3;
    ObjectToWorld "ObjectToWorld" FIXED () -> matrix(3, 4);
    ObjectToWorld3x4 "ObjectToWorld3x4" FIXED () -> matrix(3, 4);
    ObjectToWorld4x3 "ObjectToWorld4x3" FIXED () -> matrix(4, 3);
    PrimitiveIndex "PrimitiveIndex" FIXED () -> UINT;
    RayFlags "RayFlags" FIXED () -> UINT;
    RayTCurrent "RayTCurrent" FIXED () -> FLOAT;
    RayTMin "RayTMin" FIXED () -> FLOAT;
    ReportHit "ReportHit" FIXED (FLOAT, UINT, slot(Pattern::Struct)) -> BOOL;
    TraceRay "TraceRay" FIXED (SCENE, UINT, UINT, UINT, UINT, UINT, RAY, PAYLOAD) -> VOID;
    WorldRayDirection "WorldRayDirection" FIXED () -> FLOAT3;
    WorldRayOrigin "WorldRayOrigin" FIXED () -> FLOAT3;
    WorldToObject "WorldToObject" FIXED () -> matrix(3, 4);
    WorldToObject3x4 "WorldToObject3x4" FIXED () -> matrix(3, 4);
    WorldToObject4x3 "WorldToObject4x3" FIXED () -> matrix(4, 3);

    DispatchMesh "DispatchMesh" FIXED (UINT, UINT, UINT, slot(Pattern::Struct)) -> VOID;
    SetMeshOutputCounts "SetMeshOutputCounts" FIXED (UINT, UINT) -> VOID;

    GetRemainingRecursionLevels "GetRemainingRecursionLevels" FIXED () -> UINT;

    FromRayQuery "dx::HitObject::FromRayQuery" FIXED (slot(Pattern::Query)) -> HIT_OBJECT,
        FIXED (slot(Pattern::Query), UINT, slot(Pattern::Struct)) -> HIT_OBJECT;
    Invoke "dx::HitObject::Invoke" FIXED (HIT_OBJECT, PAYLOAD) -> VOID;
    MakeMiss "dx::HitObject::MakeMiss" FIXED (UINT, UINT, RAY) -> HIT_OBJECT;
    MakeNop "dx::HitObject::MakeNop" FIXED () -> HIT_OBJECT;
    MaybeReorderThread "dx::MaybeReorderThread" FIXED (HIT_OBJECT) -> VOID, FIXED (UINT, UINT) -> VOID,
        FIXED (HIT_OBJECT, UINT, UINT) -> VOID;
    TraceToHit "dx::HitObject::TraceRay" FIXED (SCENE, UINT, UINT, UINT, UINT, UINT, RAY, PAYLOAD) -> HIT_OBJECT;

    /// Every argument is a constant.
    ExecutionMode "vk::ext_execution_mode" FIXED (UINT, REST) -> VOID;
    ExecutionModeId "vk::ext_execution_mode_id" FIXED (UINT, REST) -> VOID;
    /// The alignment is a constant.
    RawBufferLoad "vk::RawBufferLoad" FIXED (UINT64, optional(UINT)) -> TEMPLATE;
    RawBufferStore "vk::RawBufferStore" FIXED (UINT64, TEMPLATE, optional(UINT)) -> VOID;
    ReadClock "vk::ReadClock" FIXED (UINT) -> UINT64;
}
