//! The table of DXIL operations: the `dx.op.*` functions, and where each may be used.

use hlslc_interface::Stage;

/// A set of stages, with the bits that `RDAT` uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stages(pub u32);

impl Stages {
    pub const fn of(stages: &[Stage]) -> Stages {
        match stages {
            [] => Stages(0),
            [first, rest @ ..] => Stages(1 << *first as u32 | Stages::of(rest).0),
        }
    }

    const fn and(self, stages: &[Stage]) -> Stages {
        Stages(self.0 | Stages::of(stages).0)
    }

    pub fn contains(self, stage: Stage) -> bool {
        self.0 >> stage as u32 & 1 == 1
    }
}

const NODE: Stages = Stages::of(&[Stage::Node]);
pub const ANY: Stages = Stages(0xffff);
pub const GROUP: Stages = NODE.and(&[Stage::Compute, Stage::Mesh, Stage::Amplification]);
pub const QUAD: Stages = GROUP.and(&[Stage::Library, Stage::Pixel]);
pub const GROUP_OR_LIBRARY: Stages = GROUP.and(&[Stage::Library]);
pub const PIXEL_OR_LIBRARY: Stages = Stages::of(&[Stage::Library, Stage::Pixel]);
const VERTEX: Stages = Stages::of(&[Stage::Vertex]);
const HULL: Stages = Stages::of(&[Stage::Hull]);
const DOMAIN: Stages = Stages::of(&[Stage::Domain]);
const GEOMETRY: Stages = Stages::of(&[Stage::Geometry]);
const PIXEL: Stages = Stages::of(&[Stage::Pixel]);
const MESH: Stages = Stages::of(&[Stage::Mesh]);
const AMPLIFICATION: Stages = Stages::of(&[Stage::Amplification]);
const PATCH: Stages = HULL.and(&[Stage::Domain]);
const PRIMITIVE: Stages = PATCH.and(&[Stage::Geometry]);
const GRAPHICS: Stages = PRIMITIVE.and(&[Stage::Vertex, Stage::Pixel, Stage::Mesh]);
const ANY_HIT: Stages = Stages::of(&[Stage::AnyHit]);
const INTERSECTION: Stages = Stages::of(&[Stage::Library, Stage::Intersection]);
const HIT: Stages = INTERSECTION.and(&[Stage::AnyHit, Stage::ClosestHit]);
const RAY: Stages = HIT.and(&[Stage::Miss]);
const DISPATCH: Stages = RAY.and(&[Stage::RayGeneration, Stage::Callable]);
const TRACING: Stages = Stages::of(&[Stage::Library, Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);
const CALLING: Stages = TRACING.and(&[Stage::Callable]);
pub const REORDERING: Stages = Stages::of(&[Stage::Library, Stage::RayGeneration]);
pub const NODE_OR_LIBRARY: Stages = NODE.and(&[Stage::Library]);

/// What an operation does besides giving a result. It decides both LLVM's attributes and what the optimiser may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    Pure,
    /// Reads what no shader can change.
    Fixed,
    /// Reads what a shader can change.
    Reads,
    Writes,
    /// Computes from the other lanes of its quad.
    Gradient,
    /// Reads a texture at a level that the other lanes of its quad decide.
    Samples,
    /// Depends on which lanes are active.
    Wave,
    Barrier,
    /// Ends the shader.
    Exits,
}

pub struct Description {
    /// The middle of the function's name, `dx.op.<class>.<overload>`.
    pub class: &'static str,
    /// The result, then the parameters after the opcode, one letter each.
    ///
    /// `o` is the overload, `v` void, `b` i1, `c` i8, `i` i32, `h` half, `f` float and `H` a handle. The other capitals
    /// are the `dx.types` structs: `R` ResRet, `C` CBufRet, `D` Dimensions, `P` SamplePos, `S` splitdouble,
    /// `Q` fouri32, `V` four of the overload, `B` ResBind, `A` ResourceProperties, `X` HitObject, `N` NodeHandle,
    /// `E` NodeRecordHandle, `I` NodeInfo and `J` NodeRecordInfo.
    pub signature: &'static str,
    pub behaviour: Behaviour,
    /// The minor number of the first shader model that has it.
    pub model: u8,
    pub stages: Stages,
}

macro_rules! operations {
    ($($class:literal $signature:literal $behaviour:ident $model:literal $stages:ident: $($name:ident $code:literal),+;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Operation { $($($name = $code,)+)* }

        impl Operation {
            pub fn from_code(code: u16) -> Option<Operation> {
                match code { $($($code => Some(Operation::$name),)+)* _ => None }
            }

            pub fn describe(self) -> &'static Description {
                match self {
                    $($(Operation::$name)|+ => &Description {
                        class: $class,
                        signature: $signature,
                        behaviour: Behaviour::$behaviour,
                        model: $model,
                        stages: $stages,
                    },)*
                }
            }
        }
    };
}

operations! {
    "loadInput" "oiici" Pure 0 ANY: LoadInput 4;
    "storeOutput" "viico" Writes 0 ANY: StoreOutput 5;
    "unary" "oo" Pure 0 ANY: FAbs 6, Saturate 7, Cos 12, Sin 13, Tan 14, Acos 15, Asin 16, Atan 17, Hcos 18, Hsin 19,
        Htan 20, Exp 21, Frc 22, Log 23, Sqrt 24, Rsqrt 25, RoundNearest 26, RoundDown 27, RoundUp 28, RoundToZero 29,
        Bfrev 30;
    "isSpecialFloat" "bo" Pure 0 ANY: IsNan 8, IsInf 9, IsFinite 10, IsNormal 11;
    "unaryBits" "io" Pure 0 ANY: Countbits 31, FirstbitLo 32, FirstbitHi 33, FirstbitSHi 34;
    "binary" "ooo" Pure 0 ANY: FMax 35, FMin 36, IMax 37, IMin 38, UMax 39, UMin 40;
    "tertiary" "oooo" Pure 0 ANY: FMad 46, Fma 47, IMad 48, UMad 49, Msad 50;
    "dot2" "ooooo" Pure 0 ANY: Dot2 54;
    "dot3" "ooooooo" Pure 0 ANY: Dot3 55;
    "dot4" "ooooooooo" Pure 0 ANY: Dot4 56;
    "createHandle" "Hciib" Fixed 0 ANY: CreateHandle 57;
    "cbufferLoadLegacy" "CHi" Fixed 0 ANY: CBufferLoadLegacy 59;
    "sample" "RHHffffiiif" Samples 0 QUAD: Sample 60;
    "sampleBias" "RHHffffiiiff" Samples 0 QUAD: SampleBias 61;
    "sampleLevel" "RHHffffiiif" Fixed 0 ANY: SampleLevel 62;
    "sampleGrad" "RHHffffiiifffffff" Fixed 0 ANY: SampleGrad 63;
    "sampleCmp" "RHHffffiiiff" Samples 0 QUAD: SampleCmp 64;
    "sampleCmpLevelZero" "RHHffffiiif" Fixed 0 ANY: SampleCmpLevelZero 65;
    "textureLoad" "RHiiiiiii" Reads 0 ANY: TextureLoad 66;
    "textureStore" "vHiiiooooc" Writes 0 ANY: TextureStore 67;
    "bufferLoad" "RHii" Reads 0 ANY: BufferLoad 68;
    "bufferStore" "vHiiooooc" Writes 0 ANY: BufferStore 69;
    "bufferUpdateCounter" "iHc" Writes 0 ANY: BufferUpdateCounter 70;
    "checkAccessFullyMapped" "bo" Fixed 0 ANY: CheckAccessFullyMapped 71;
    "getDimensions" "DHi" Fixed 0 ANY: GetDimensions 72;
    "textureGather" "RHHffffiii" Fixed 0 ANY: TextureGather 73;
    "textureGatherCmp" "RHHffffiiif" Fixed 0 ANY: TextureGatherCmp 74;
    "texture2DMSGetSamplePosition" "PHi" Fixed 0 ANY: Texture2DMSGetSamplePosition 75;
    "renderTargetGetSamplePosition" "Pi" Fixed 0 PIXEL: RenderTargetGetSamplePosition 76;
    "renderTargetGetSampleCount" "i" Fixed 0 PIXEL: RenderTargetGetSampleCount 77;
    "atomicBinOp" "oHiiiio" Writes 0 ANY: AtomicBinOp 78;
    "atomicCompareExchange" "oHiiioo" Writes 0 ANY: AtomicCompareExchange 79;
    "barrier" "vi" Barrier 0 ANY: Barrier 80;
    "calculateLOD" "fHHooob" Samples 0 QUAD: CalculateLod 81;
    "discard" "vb" Writes 0 PIXEL: Discard 82;
    "unary" "oo" Gradient 0 QUAD: DerivCoarseX 83, DerivCoarseY 84, DerivFineX 85, DerivFineY 86;
    "evalSnapped" "oiicii" Pure 0 PIXEL: EvalSnapped 87;
    "evalSampleIndex" "oiici" Pure 0 PIXEL: EvalSampleIndex 88;
    "evalCentroid" "oiic" Pure 0 PIXEL: EvalCentroid 89;
    "sampleIndex" "o" Pure 0 PIXEL: SampleIndex 90;
    "coverage" "o" Pure 0 PIXEL: Coverage 91;
    "innerCoverage" "o" Pure 0 PIXEL: InnerCoverage 92;
    "threadId" "oi" Pure 0 GROUP: ThreadId 93;
    "groupId" "oi" Pure 0 GROUP: GroupId 94;
    "threadIdInGroup" "oi" Pure 0 GROUP: ThreadIdInGroup 95;
    "flattenedThreadIdInGroup" "o" Pure 0 GROUP: FlattenedThreadIdInGroup 96;
    "emitStream" "vc" Writes 0 GEOMETRY: EmitStream 97;
    "cutStream" "vc" Writes 0 GEOMETRY: CutStream 98;
    "gsInstanceID" "o" Pure 0 GEOMETRY: GsInstanceId 100;
    "makeDouble" "oii" Pure 0 ANY: MakeDouble 101;
    "splitDouble" "So" Pure 0 ANY: SplitDouble 102;
    "loadOutputControlPoint" "oiici" Pure 0 PATCH: LoadOutputControlPoint 103;
    "loadPatchConstant" "oiic" Pure 0 PATCH: LoadPatchConstant 104;
    "domainLocation" "oc" Pure 0 DOMAIN: DomainLocation 105;
    "storePatchConstant" "viico" Writes 0 HULL: StorePatchConstant 106;
    "outputControlPointID" "o" Pure 0 HULL: OutputControlPointId 107;
    "primitiveID" "o" Pure 0 PRIMITIVE: PrimitiveId 108;
    "waveIsFirstLane" "b" Wave 0 ANY: WaveIsFirstLane 110;
    "waveGetLaneIndex" "i" Reads 0 ANY: WaveGetLaneIndex 111;
    "waveGetLaneCount" "i" Pure 0 ANY: WaveGetLaneCount 112;
    "waveAnyTrue" "bb" Wave 0 ANY: WaveAnyTrue 113;
    "waveAllTrue" "bb" Wave 0 ANY: WaveAllTrue 114;
    "waveActiveAllEqual" "bo" Wave 0 ANY: WaveActiveAllEqual 115;
    "waveActiveBallot" "Qb" Wave 0 ANY: WaveActiveBallot 116;
    "waveReadLaneAt" "ooi" Wave 0 ANY: WaveReadLaneAt 117;
    "waveReadLaneFirst" "oo" Wave 0 ANY: WaveReadLaneFirst 118;
    "waveActiveOp" "oocc" Wave 0 ANY: WaveActiveOp 119;
    "waveActiveBit" "ooc" Wave 0 ANY: WaveActiveBit 120;
    "wavePrefixOp" "oocc" Wave 0 ANY: WavePrefixOp 121;
    "quadReadLaneAt" "ooi" Wave 0 QUAD: QuadReadLaneAt 122;
    "quadOp" "ooc" Wave 0 QUAD: QuadOp 123;
    "legacyF32ToF16" "if" Pure 0 ANY: LegacyF32ToF16 130;
    "legacyF16ToF32" "fi" Pure 0 ANY: LegacyF16ToF32 131;
    "waveAllOp" "ib" Wave 0 ANY: WaveAllBitCount 135;
    "wavePrefixOp" "ib" Wave 0 ANY: WavePrefixBitCount 136;
    "attributeAtVertex" "oiicc" Pure 1 PIXEL: AttributeAtVertex 137;
    "viewID" "o" Pure 1 GRAPHICS: ViewId 138;
    "rawBufferLoad" "RHiici" Reads 2 ANY: RawBufferLoad 139;
    "rawBufferStore" "vHiiooooci" Writes 2 ANY: RawBufferStore 140;
    "instanceID" "o" Pure 3 HIT: InstanceId 141;
    "instanceIndex" "o" Pure 3 HIT: InstanceIndex 142;
    "hitKind" "o" Pure 3 HIT: HitKind 143;
    "rayFlags" "o" Pure 3 RAY: RayFlags 144;
    "dispatchRaysIndex" "oc" Pure 3 DISPATCH: DispatchRaysIndex 145;
    "dispatchRaysDimensions" "oc" Pure 3 DISPATCH: DispatchRaysDimensions 146;
    "worldRayOrigin" "oc" Pure 3 RAY: WorldRayOrigin 147;
    "worldRayDirection" "oc" Pure 3 RAY: WorldRayDirection 148;
    "objectRayOrigin" "oc" Pure 3 HIT: ObjectRayOrigin 149;
    "objectRayDirection" "oc" Pure 3 HIT: ObjectRayDirection 150;
    "objectToWorld" "oic" Pure 3 HIT: ObjectToWorld 151;
    "worldToObject" "oic" Pure 3 HIT: WorldToObject 152;
    "rayTMin" "o" Pure 3 RAY: RayTMin 153;
    "rayTCurrent" "o" Reads 3 RAY: RayTCurrent 154;
    "ignoreHit" "v" Exits 3 ANY_HIT: IgnoreHit 155;
    "acceptHitAndEndSearch" "v" Exits 3 ANY_HIT: AcceptHitAndEndSearch 156;
    "traceRay" "vHiiiiiffffffffo" Writes 3 TRACING: TraceRay 157;
    "reportHit" "bfio" Writes 3 INTERSECTION: ReportHit 158;
    "callShader" "vio" Writes 3 CALLING: CallShader 159;
    "createHandleForLib" "Ho" Fixed 3 ANY: CreateHandleForLib 160;
    "primitiveIndex" "o" Pure 3 HIT: PrimitiveIndex 161;
    "dot2AddHalf" "oohhhh" Pure 4 ANY: Dot2AddHalf 162;
    "dot4AddPacked" "ooii" Pure 4 ANY: Dot4AddI8Packed 163, Dot4AddU8Packed 164;
    "waveMatch" "Qo" Wave 5 ANY: WaveMatch 165;
    "waveMultiPrefixOp" "ooiiiicc" Wave 5 ANY: WaveMultiPrefixOp 166;
    "waveMultiPrefixBitCount" "ibiiii" Wave 5 ANY: WaveMultiPrefixBitCount 167;
    "setMeshOutputCounts" "vii" Writes 5 MESH: SetMeshOutputCounts 168;
    "emitIndices" "viiii" Writes 5 MESH: EmitIndices 169;
    "getMeshPayload" "o" Fixed 5 MESH: GetMeshPayload 170;
    "storeVertexOutput" "viicoi" Writes 5 MESH: StoreVertexOutput 171;
    "storePrimitiveOutput" "viicoi" Writes 5 MESH: StorePrimitiveOutput 172;
    "dispatchMesh" "viiio" Writes 5 AMPLIFICATION: DispatchMesh 173;
    "writeSamplerFeedback" "vHHHfffff" Writes 5 PIXEL_OR_LIBRARY: WriteSamplerFeedback 174;
    "writeSamplerFeedbackBias" "vHHHffffff" Writes 5 PIXEL_OR_LIBRARY: WriteSamplerFeedbackBias 175;
    "writeSamplerFeedbackLevel" "vHHHfffff" Writes 5 ANY: WriteSamplerFeedbackLevel 176;
    "writeSamplerFeedbackGrad" "vHHHfffffffffff" Writes 5 ANY: WriteSamplerFeedbackGrad 177;
    "allocateRayQuery" "ii" Writes 5 ANY: AllocateRayQuery 178;
    "rayQuery_TraceRayInline" "viHiiffffffff" Writes 5 ANY: TraceRayInline 179;
    "rayQuery_Proceed" "oi" Writes 5 ANY: Proceed 180;
    "rayQuery_Abort" "vi" Writes 5 ANY: Abort 181;
    "rayQuery_CommitNonOpaqueTriangleHit" "vi" Writes 5 ANY: CommitNonOpaqueTriangleHit 182;
    "rayQuery_CommitProceduralPrimitiveHit" "vif" Writes 5 ANY: CommitProceduralPrimitiveHit 183;
    "rayQuery_StateScalar" "oi" Reads 5 ANY: CommittedStatus 184, CandidateType 185,
        CandidateProceduralPrimitiveNonOpaque 190, CandidateTriangleFrontFace 191, CommittedTriangleFrontFace 192,
        QueryRayFlags 195, QueryRayTMin 198, CandidateTriangleRayT 199, CommittedRayT 200, CandidateInstanceIndex 201,
        CandidateInstanceId 202, CandidateGeometryIndex 203, CandidatePrimitiveIndex 204, CommittedInstanceIndex 207,
        CommittedInstanceId 208, CommittedGeometryIndex 209, CommittedPrimitiveIndex 210,
        CandidateInstanceContribution 214, CommittedInstanceContribution 215;
    "rayQuery_StateMatrix" "oiic" Reads 5 ANY: CandidateObjectToWorld 186, CandidateWorldToObject 187,
        CommittedObjectToWorld 188, CommittedWorldToObject 189;
    "rayQuery_StateVector" "oic" Reads 5 ANY: CandidateTriangleBarycentrics 193, CommittedTriangleBarycentrics 194,
        QueryWorldRayOrigin 196, QueryWorldRayDirection 197, CandidateObjectRayOrigin 205,
        CandidateObjectRayDirection 206, CommittedObjectRayOrigin 211, CommittedObjectRayDirection 212;
    "geometryIndex" "o" Pure 5 HIT: GeometryIndex 213;
    "annotateHandle" "HHA" Pure 6 ANY: AnnotateHandle 216;
    "createHandleFromBinding" "HBib" Pure 6 ANY: CreateHandleFromBinding 217;
    "createHandleFromHeap" "Hibb" Pure 6 ANY: CreateHandleFromHeap 218;
    "unpack4x8" "Vci" Pure 6 ANY: Unpack4x8 219;
    "pack4x8" "icoooo" Pure 6 ANY: Pack4x8 220;
    "isHelperLane" "o" Reads 6 ANY: IsHelperLane 221;
    "quadVote" "obc" Wave 7 QUAD: QuadVote 222;
    "textureGatherRaw" "RHHffffii" Fixed 7 ANY: TextureGatherRaw 223;
    "sampleCmpLevel" "RHHffffiiiff" Fixed 7 ANY: SampleCmpLevel 224;
    "textureStoreSample" "vHiiiooooci" Writes 7 ANY: TextureStoreSample 225;
    "allocateNodeOutputRecords" "ENib" Writes 8 NODE: AllocateNodeOutputRecords 238;
    "getNodeRecordPtr" "oEi" Pure 8 NODE: GetNodeRecordPtr 239;
    "incrementOutputCount" "vNib" Writes 8 NODE: IncrementOutputCount 240;
    "outputComplete" "vE" Writes 8 NODE: OutputComplete 241;
    "getInputRecordCount" "iE" Fixed 8 NODE: GetInputRecordCount 242;
    "finishedCrossGroupSharing" "bE" Writes 8 NODE: FinishedCrossGroupSharing 243;
"barrierByMemoryType" "vii" Barrier 8 ANY: BarrierByMemoryType 244;
    "barrierByMemoryHandle" "vHi" Barrier 8 ANY: BarrierByMemoryHandle 245;
    "barrierByNodeRecordHandle" "vEi" Barrier 8 NODE: BarrierByNodeRecordHandle 246;
    "createNodeOutputHandle" "Ni" Pure 8 NODE: CreateNodeOutputHandle 247;
    "indexNodeHandle" "NNi" Pure 8 NODE: IndexNodeHandle 248;
    "annotateNodeHandle" "NNI" Pure 8 NODE: AnnotateNodeHandle 249;
    "createNodeInputRecordHandle" "Ei" Pure 8 NODE: CreateNodeInputRecordHandle 250;
    "annotateNodeRecordHandle" "EEJ" Pure 8 NODE: AnnotateNodeRecordHandle 251;
    "nodeOutputIsValid" "bN" Fixed 8 NODE: NodeOutputIsValid 252;
    "getRemainingRecursionLevels" "i" Fixed 8 NODE: GetRemainingRecursionLevels 253;
    "sampleCmpGrad" "RHHffffiiiffffffff" Fixed 8 ANY: SampleCmpGrad 254;
    "sampleCmpBias" "RHHffffiiifff" Samples 8 QUAD: SampleCmpBias 255;
    "startVertexLocation" "o" Pure 8 VERTEX: StartVertexLocation 256;
    "startInstanceLocation" "o" Pure 8 VERTEX: StartInstanceLocation 257;
    "allocateRayQuery2" "iii" Writes 9 ANY: AllocateRayQuery2 258;
    "hitObject_TraceRay" "XHiiiiiffffffffo" Writes 9 TRACING: HitTraceRay 262;
    "hitObject_FromRayQuery" "Xi" Reads 9 TRACING: HitFromQuery 263;
    "hitObject_FromRayQueryWithAttrs" "Xiio" Writes 9 TRACING: HitFromQueryWithAttributes 264;
    "hitObject_MakeMiss" "Xiiffffffff" Pure 9 TRACING: HitMakeMiss 265;
    "hitObject_MakeNop" "X" Pure 9 TRACING: HitMakeNop 266;
    "hitObject_Invoke" "vXo" Writes 9 TRACING: HitInvoke 267;
    "maybeReorderThread" "vXii" Writes 9 REORDERING: MaybeReorderThread 268;
    "hitObject_StateScalar" "oX" Pure 9 TRACING: HitIsMiss 269, HitIsHit 270, HitIsNop 271, HitRayFlags 272,
        HitRayTMin 273, HitRayTCurrent 274, HitGeometryIndex 281, HitInstanceIndex 282, HitInstanceId 283,
        HitPrimitiveIndex 284, HitHitKind 285, HitShaderTableIndex 286;
    "hitObject_StateVector" "oXi" Pure 9 TRACING: HitWorldRayOrigin 275, HitWorldRayDirection 276,
        HitObjectRayOrigin 277, HitObjectRayDirection 278;
    "hitObject_StateMatrix" "oXii" Pure 9 TRACING: HitObjectToWorld 279, HitWorldToObject 280;
    "hitObject_SetShaderTableIndex" "XXi" Pure 9 TRACING: HitSetShaderTableIndex 287;
    "hitObject_LoadLocalRootTableConstant" "iXi" Fixed 9 TRACING: HitLoadLocalRootTableConstant 288;
    "hitObject_Attributes" "vXo" Writes 9 TRACING: HitAttributes 289;
    "rawBufferVectorLoad" "RHiii" Reads 9 ANY: RawBufferVectorLoad 303;
    "rawBufferVectorStore" "vHiioi" Writes 9 ANY: RawBufferVectorStore 304;
}

impl Operation {
    pub fn is_wave(self) -> bool {
        self.describe().behaviour == Behaviour::Wave
            || matches!(self, Operation::WaveGetLaneIndex | Operation::WaveGetLaneCount)
    }

    pub fn changes_ray_query(self) -> bool {
        (Operation::TraceRayInline as u16..=Operation::CommitProceduralPrimitiveHit as u16).contains(&(self as u16))
    }

    /// Whether it is one of Shader Model 6.8's, whose second operand has the scopes.
    pub fn is_general_barrier(self) -> bool {
        use Operation::*;
        matches!(self, BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle)
    }

    pub fn writes_feedback(self) -> bool {
        self.describe().class.starts_with("writeSamplerFeedback")
    }

    /// The positions of the texel offsets that must be constants before Shader Model 6.7.
    pub fn offset_operands(self) -> std::ops::Range<usize> {
        use Operation::*;
        match self {
            TextureLoad => 5..8,
            Sample | SampleBias | SampleLevel | SampleGrad | SampleCmp | SampleCmpLevelZero | SampleCmpLevel
            | SampleCmpGrad | SampleCmpBias => 6..9,
            _ => 0..0,
        }
    }

    pub fn uses_derivatives(self) -> bool {
        matches!(self.describe().behaviour, Behaviour::Gradient | Behaviour::Samples)
    }

    /// The model that a library records for a function that uses it. The linker can translate some operations down.
    pub fn model_when_linked(self) -> u8 {
        use Operation::*;
        match self {
            RawBufferLoad
            | RawBufferStore
            | CreateHandleForLib
            | AnnotateHandle
            | CreateHandleFromBinding
            | QuadVote
            | BarrierByMemoryType => 0,
            _ => self.describe().model,
        }
    }
}
