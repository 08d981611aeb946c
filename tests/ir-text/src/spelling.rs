//! Reads operations, and the enums in them, as `Debug` prints them.

use hlslc_interface::{
    BranchHint, Coherence, Dimension, FeedbackKind, HeapView, LoopHint, MatrixLayout, NodeObject, Normalization,
    ResourceKind, Writability,
};
use hlslc_ir::{
    Atomic, Barrier, Binary, Compare, Derivative, Effect, Formula, FunctionId, HitOp, ImageOp, Interpolate, Linkage,
    Math, NodeOp, Op, Packing, RayProperty, RayQueryOp, Reduction, Space, TargetOp, Wave,
};

use crate::Result;
use crate::line::Line;

pub trait Spelled: Sized {
    fn read(line: &mut Line) -> Result<Self>;
}

/// Reads a value that has `before` in front of it, and takes the comma after it.
fn field<T: Spelled>(line: &mut Line, before: &[&str]) -> Result<T> {
    before.iter().try_for_each(|text| line.expect(text))?;
    let value = T::read(line)?;
    line.eat(",");
    Ok(value)
}

/// Reads what follows the name of a struct or a variant.
macro_rules! fields {
    ($line:ident, $make:path,) => { $make };
    ($line:ident, $make:path, ($($part:ident),*)) => {{
        $line.expect("(")?;
        $(let $part = field($line, &[])?;)*
        $line.expect(")")?;
        $make($($part),*)
    }};
    ($line:ident, $make:path, {$($part:ident),*}) => {{
        $line.expect("{")?;
        $(let $part = field($line, &[stringify!($part), ":"])?;)*
        $line.expect("}")?;
        $make { $($part),* }
    }};
}

macro_rules! enums {
    ($($ty:ident: $($variant:ident $(($($part:ident),*))? $({$($field:ident),*})?)|*;)*) => {$(
        impl Spelled for $ty {
            fn read(line: &mut Line) -> Result<$ty> {
                // A variant that the list lacks stops the build here.
                let _ = |known: $ty| match known { $($ty::$variant { .. })|* => () };
                let before = *line;
                Ok(match line.word() {
                    $(stringify!($variant) => fields!(line, $ty::$variant, $(($($part),*))? $({$($field),*})?),)*
                    _ => return before.lacks(stringify!($ty)),
                })
            }
        }
    )*};
}

macro_rules! structs {
    ($($ty:ident $fields:tt)*) => {$(
        impl Spelled for $ty {
            fn read(line: &mut Line) -> Result<$ty> {
                line.expect(stringify!($ty))?;
                Ok(fields!(line, $ty, $fields))
            }
        }
    )*};
}

macro_rules! words {
    ($($ty:ty)*) => {$(
        impl Spelled for $ty {
            fn read(line: &mut Line) -> Result<$ty> {
                line.number()
            }
        }
    )*};
}

words!(bool i8 u8 u16 u32);

structs! {
    Barrier { device_memory, group_memory, sync }
    HeapView { is_in_other_heap, coherence, matrix, normalization, sample_count }
    MatrixLayout { rows, columns, row_major }
    TargetOp { code, detail, effect }
}

enums! {
    Op: Block | If(hint) | Else | Loop(hint) | Switch(hint) | Case { default } | End | Phi | Exit | Repeat | Fallthrough
        | Return | Unreachable | Parameter(index) | Call(callee) | Variable | Access | Load | Store | LoadWithStatus
        | Atomic(op) | Dereference { alignment, row_major } | Construct | Extract(index) | Insert(index)
        | ExtractDynamic | Shuffle(pattern) | Select | Binary(op) | Compare(op) | Negate | Not | Convert | Bitcast
        | Math(op) | Formula(op) | Packing(op) | Precise | NonUniform | SpecConstant(index) | HeapHandle(view)
        | Contents | BufferSize | UpdateCounter(step) | RawLoad { status } | RawStore | RawPointer | TexelPointer
        | Image { op, status } | IsResident | Derivative(op) | Interpolate(place) | Discard | IsHelperLane
        | RenderTargetSampleCount | RenderTargetSamplePosition | Wave(op) | Barrier(barrier) | GeneralBarrier
        | EmitVertex(stream) | RestartStrip(stream) | SetMeshOutputCounts | DispatchMesh | TraceRay | ReportHit
        | CallShader | IgnoreHit | AcceptHitAndEndSearch | Ray(property) | RayQuery(op) | Hit(op) | Node(op) | ReadClock | Printf(index)
        | Inline(index) | Declare(index) | Describe { variable, keeps_value } | Target(op);
    Effect: Pure | ConstantRead | Read | Write | Derivative | Convergent | Control;
    BranchHint: None | Branch | Flatten;
    Coherence: None | Reorder | Global;
    HitOp: Nop | Miss | FromQuery | Trace | Invoke | Reorder | IsHit | IsMiss | IsNop | Get(property) | Attributes
        | TableIndex | WithTableIndex | RootConstant;
    NodeOp: Port { index, globally_coherent } | Output | Allocate | Record | Complete | Increment { per_thread } | Count
        | FinishSharing | IsValid | RemainingRecursion;
    NodeObject: DispatchNodeInputRecord | RWDispatchNodeInputRecord | GroupNodeInputRecords | RWGroupNodeInputRecords
        | ThreadNodeInputRecord | RWThreadNodeInputRecord | EmptyNodeInput | NodeOutput | NodeOutputArray
        | EmptyNodeOutput | EmptyNodeOutputArray | GroupNodeOutputRecords | ThreadNodeOutputRecords;
    LoopHint: None | Keep | Unroll | UnrollAtMost(count);
    Binary: Add | Subtract | Multiply | Divide | Remainder | And | Or | Xor | ShiftLeft | ShiftRight;
    Compare: Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual;
    Math: Abs | Min | Max | MultiplyAdd | FusedMultiplyAdd | Dot | Saturate | Floor | Ceil | Truncate | Round | Fraction
        | Sqrt | InverseSqrt | Exp2 | Log2 | Pow | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | IsNan
        | IsInfinite | IsFinite | IsNormal | CountBits | FirstBitLow | FirstBitHigh | ReverseBits;
    Formula: All | Any | Clamp | Sign | IntegerSign | Modulo | Exp | Log | Atan2 | Lerp | SmoothStep | Length | Distance | Normalize | Cross
        | Reflect | Refract | MatrixMultiply | Transpose | Determinant;
    Packing: FloatToHalfBits | HalfBitsToFloat | MakeDouble | SplitDouble | Dot4Add | Dot2Add | UnpackBytes | PackBytes
        | PackBytesClampUnsigned | PackBytesClampSigned | MaskedSumOfDifferences;
    Derivative: X | Y | CoarseX | CoarseY | FineX | FineY | Width;
    Interpolate: Centroid | Sample | Snapped | Vertex;
    Reduction: Sum | Product | Min | Max | And | Or | Xor;
    Wave: IsFirstLane | LaneIndex | LaneCount | AnyTrue | AllTrue | AllEqual | Ballot | ReadLaneAt | ReadLaneFirst
        | CountBits | PrefixCountBits | Reduce(op) | Prefix(op) | Match | MultiPrefix(op) | MultiPrefixCountBits
        | QuadReadLaneAt | QuadReadAcrossX | QuadReadAcrossY | QuadReadAcrossDiagonal | QuadAny | QuadAll;
    Atomic: Add | And | Or | Xor | Min | Max | Exchange | CompareExchange;
    ImageOp: Load | Store | Sample | SampleExplicit | SampleLevelZero | Gather(channel) | GatherOffsets(channel)
        | GatherRaw | LevelOfDetail { clamped } | Size | LevelOrSampleCount | SamplePosition | Feedback;
    RayProperty: DispatchIndex | DispatchDimensions | WorldOrigin | WorldDirection | ObjectOrigin | ObjectDirection
        | MinDistance | Distance | Flags | InstanceIndex | InstanceId | GeometryIndex | PrimitiveIndex | HitKind
        | ObjectToWorld | WorldToObject | Status | HitGroupOffset | Barycentrics | FrontFace | ProceduralNonOpaque;
    RayQueryOp: Allocate | Trace | Proceed | Abort | CommitTriangle | CommitProcedural | Get { property, committed };
    Linkage: Internal | NoInline | Entry | Export { no_inline } | Import;
    Space: Function | Private | Workgroup | Input | Output | Resource | Uniform | ReadOnlyStorage | Storage | Texel
        | Device | Record | Payload | IncomingPayload | CallableData | IncomingCallableData | HitAttribute | TaskPayload
        | Spirv(class);
    ResourceKind: Image(dimension, writability) | SampledImage(dimension) | ByteAddressBuffer(writability)
        | StructuredBuffer(writability) | AppendBuffer | ConsumeBuffer | ConstantBuffer | TextureBuffer | Sampler
        | ComparisonSampler | AccelerationStructure | Feedback { kind, array } | SubpassInput { multisampled };
    Dimension: Buffer | D1 | D1Array | D2 | D2Array | D2Multisampled | D2MultisampledArray | D3 | Cube | CubeArray;
    Writability: ReadOnly | ReadWrite | RasterizerOrdered;
    FeedbackKind: MinMip | MipRegionUsed;
    Normalization: None | Unsigned | Signed;
}

impl Spelled for FunctionId {
    fn read(line: &mut Line) -> Result<FunctionId> {
        line.expect("#")?;
        line.number().map(FunctionId)
    }
}

impl Spelled for [u8; 4] {
    fn read(line: &mut Line) -> Result<[u8; 4]> {
        let before = *line;
        line.expect("[")?;
        line.list("]", Line::number)?.try_into().or_else(|_| before.lacks("four numbers"))
    }
}

impl<T: Spelled> Spelled for Option<T> {
    fn read(line: &mut Line) -> Result<Option<T>> {
        if line.eat("None") {
            return Ok(None);
        }
        line.expect("Some")?;
        Ok(fields!(line, Some, (value)))
    }
}
