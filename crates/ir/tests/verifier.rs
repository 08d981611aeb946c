//! What the verifier accepts and refuses, and that the text of each accepted case reads back.

use hlslc_ir::verify;
use hlslc_ir_text::parse;

const DECLARATIONS: &str = r#"
    struct $Pair {count: uint, weight: float}
    string 0 = "a \"word\"\n"
    specialized 0 = size id 7 default int -1
    inline 0 = opcode 4 of "GLSL.std.450" (id, literal)
    variable 0 = x: float
    @0 Workgroup shared: $Pair
    @1 Payload payload: $Pair
    @2 HitAttribute attributes: $Pair
    @3 CallableData data: $Pair
    @4 Storage word: uint
    Import function halve(float) -> float"#;

/// Names that a case may use for an operand of a long type.
const OPERANDS: &[(&str, &str)] = &[
    ("bytes", "ByteAddressBuffer(ReadOnly)<void>"),
    ("rw_bytes", "ByteAddressBuffer(ReadWrite)<void>"),
    ("pairs", "StructuredBuffer(ReadOnly)<$Pair>"),
    ("rw_pairs", "StructuredBuffer(ReadWrite)<$Pair>"),
    ("constants", "ConstantBuffer<$Pair>"),
    ("texture", "Image(D2, ReadOnly)<float3>"),
    ("layers", "Image(D2Array, ReadOnly)<uint>"),
    ("samples", "Image(D2Multisampled, ReadOnly)<float>"),
    ("storage", "Image(D1, ReadWrite)<uint>"),
    ("combined", "SampledImage(D2)<float4>"),
    ("subpass", "SubpassInput { multisampled: false }<float4>"),
    ("feedback", "Feedback { kind: MinMip, array: false }<void>"),
    ("sampler", "Sampler<void>"),
    ("scene", "AccelerationStructure<void>"),
    ("query", "RayQuery<0>"),
    ("uv", "float2"),
    ("xyz", "float3"),
    ("xy", "int2"),
    ("mask", "uint4"),
    ("matrix", "float2x3"),
    ("index", "uint"),
];

fn verdict(body: &str) -> Result<(), String> {
    let types: Vec<&str> = OPERANDS.iter().map(|operand| operand.1).collect();
    let mut text = format!("{DECLARATIONS}\nInternal function f({})\n", types.join(", "));
    for (index, (name, ty)) in OPERANDS.iter().enumerate() {
        text += &format!("%{name}: {ty} = Parameter({index})\n");
    }
    let module =
        parse(&format!("{text}{}\nReturn", body.replace(" / ", "\n"))).unwrap_or_else(|it| panic!("{body}: {it}"));
    let printed = module.to_string();
    assert_eq!(parse(&printed).unwrap().to_string(), printed);
    verify(&module)
}

/// Each `+` line keeps its operation's rule, and each `-` line breaks it.
fn check_types(cases: &str) {
    for (sign, case) in cases.lines().filter_map(|line| line.trim().split_once(' ')) {
        let instruction = if case.contains(" = ") { format!("%result: {case}") } else { case.to_owned() };
        match verdict(&instruction) {
            Ok(()) => assert_eq!(sign, "+", "accepted: {case}"),
            Err(fault) => assert!(sign == "-" && fault.ends_with("the types don't fit the operation"), "{fault}"),
        }
    }
}

#[test]
fn control_flow() {
    let cases = [
        ("%b = Block / %x: uint = Not 1 / Exit %b / End / %y: uint = Not %x", "an operand is not visible here"),
        ("%b = Block / Exit %b / End / %x: uint = Phi", "the values don't match the phis"),
        ("%b = Block / Exit %b, 1 / End / %x: uint = Phi 2", "a phi has the wrong operands"),
        ("%b = Block / Exit %b / End / Exit %b", "it exits no enclosing construct"),
        ("%b = Block / End", "a region ends at its terminator"),
        ("%b = Block / Exit %b / Discard / End", "a region ends at its terminator"),
        ("%b = Block / Repeat %b / End", "no target"),
        ("%l = Loop(None) / %b = Block / Repeat %l / End / Exit %l / End", "it must name the innermost construct"),
        ("%i = If(None) true / Exit %i / End", "this cannot follow the region before it"),
        ("%b = Block", "a construct has no end"),
        ("Return / End", "no construct is open"),
        ("Discard / %x: uint = Phi", "a stray phi"),
        ("%x: uint = Parameter(0)", "the parameters come first, in order"),
        ("%s = Switch(None) 1 / Case { default: false } 1 / Exit %s / End", "a switch has exactly one default"),
        ("%s = Switch(None) 1 / Case { default: true } 2, 2 / Exit %s / End", "a label is repeated"),
        ("%s = Switch(None) 1 / Case { default: true } int 2 / Exit %s / End", "a label has another type"),
        ("%s = Switch(None) 1 / Case { default: true } %index / Exit %s / End", "a label is not a constant"),
        ("%s = Switch(None) 1 / Case { default: true } / Fallthrough %s / End", "no target"),
        ("%s = Switch(None) 1.0 / Case { default: true } / Exit %s / End", "the types don't fit the operation"),
        ("%i = If(None) 1 / Exit %i / Else / Exit %i / End", "the types don't fit the operation"),
        ("%b = Block / Return 1 / End", "the types don't fit the operation"),
    ];
    for (body, rule) in cases {
        let fault = verdict(body).expect_err(body);
        assert!(fault.ends_with(rule), "{body}: {fault}");
    }
    let switch = "%s = Switch(Branch) %index / Case { default: false } 1, 2 / Fallthrough %s, 1.0 \
        / Case { default: true } / %x: float = Phi 2.0 / Exit %s, %x / End / %y: float = Phi";
    assert_eq!(verdict(switch), Ok(()));
}

#[test]
fn calls_memory_and_composites() {
    check_types(
        "+ float = Call(#0) 1.0
         - float = Call(#0) 1
         - float = Call(#9) 1.0
         + *Function $Pair = Variable
         - *Private uint = Variable
         - *Function *Function uint = Variable
         + *Workgroup float = Access @0, 1
         - *Workgroup uint = Access @0, %index
         - *Function float = Access @0, 1
         - *Workgroup float = Access @0, 2
         + uint = Load @4
         - int = Load @4
         + Store @4, 1
         - Store @4, 1.0
         + (uint, uint) = LoadWithStatus @4
         - ($Pair, uint) = LoadWithStatus @0
         + uint = Atomic(Min) @4, int 1
         - uint = Atomic(Add) @4, int 1
         - uint = Atomic(Max) @4, uint64_t 1
         + uint = Atomic(CompareExchange) @4, 1, 2
         - uint = Atomic(CompareExchange) @4, 1
         - uint = Atomic(Exchange) @0, 1
         + *Device float = Dereference { alignment: 4, row_major: false } BufferPointer<float> zero
         - *Device float = Dereference { alignment: 4, row_major: false } 16
         + $Pair = Construct 1, 2.0
         - $Pair = Construct 1.0, 2
         - float3 = Construct %uv, 1.0
         + float3 = Extract(1) %matrix
         - float3 = Extract(2) %matrix
         + float2 = Insert(1) %uv, 0.5
         - float2 = Insert(1) %uv, 1
         + float = ExtractDynamic [float; 2] {1.5, unset}, int 1
         - uint = ExtractDynamic $Pair zero, %index
         + float2 = Shuffle([4, 0, 0, 0]) %uv, %xyz
         - float2 = Shuffle([5, 0, 0, 0]) %uv, %xyz
         - float2 = Shuffle([0, 0, 0, 0]) %uv, %xy
         + float2 = Select bool2 {true, false}, %uv, %uv
         - float2 = Select bool3 undefined, %uv, %uv
         - *Storage uint = Select true, @4, @4",
    );
}

#[test]
fn arithmetic() {
    check_types(
        "+ int64_t = precise Binary(Add) int64_t -9223372036854775808, int64_t 1
         - uint = Binary(Add) 1, int 1
         - uint = Binary(Add) 1
         - bool = Binary(Add) true, true
         - float2x3 = Binary(Add) %matrix, %matrix
         + bool = Binary(Xor) true, true
         - float = Binary(And) 1.0, 1.0
         - float = Binary(ShiftLeft) 1.0, 1.0
         + bool = Compare(Equal) true, false
         - bool = Compare(Less) true, false
         - bool = Compare(Less) %uv, %uv
         + half = Negate half 0.1
         - bool = Negate true
         - float = Not 1e-30
         + double = Convert uint64_t 18446744073709551615
         - bool = Convert 1
         + uint = Bitcast float 0x7fc00001
         - uint = Bitcast double 0.1
         + uint64_t = Bitcast BufferPointer<$Pair> zero
         - uint = Math(Abs) 1
         - uint = Math(Min) 1, 2, 3
         - float = Math(FusedMultiplyAdd) 1.0, 1.0, 1.0
         + float = Math(Dot) %uv, %uv
         - float = Math(Dot) 1.0, 1.0
         - float = Math(Pow) 1.0
         - int = Math(Floor) int 1
         + bool2 = Math(IsNan) %uv
         - float2 = Math(IsNan) %uv
         + uint2 = Math(CountBits) %xy
         - int2 = Math(FirstBitLow) %xy
         - float = Math(ReverseBits) -0.0
         + bool = Formula(Any) bool2 undefined
         - bool = Formula(All) %uv
         - uint = Formula(Sign) 1
         - int2 = Formula(Lerp) %xy, %xy, %xy
         + float = Formula(Distance) %uv, %uv
         - float = Formula(Distance) %uv, %xyz
         - float2 = Formula(Cross) %uv, %uv
         + float2 = Formula(Refract) %uv, %uv, 0.5
         - float2 = Formula(Refract) %uv, %uv, %uv
         + float2 = Formula(MatrixMultiply) %matrix, %xyz
         + float3 = Formula(MatrixMultiply) %uv, %matrix
         + float2x4 = Formula(MatrixMultiply) %matrix, float3x4 undefined
         - float2x3 = Formula(MatrixMultiply) %matrix, %matrix
         + float3x2 = Formula(Transpose) %matrix
         - float2x3 = Formula(Transpose) %matrix
         + float = Formula(Determinant) float2x2 {{1.0, 0.0}, {0.0, 1.0}}
         - float = Formula(Determinant) %matrix
         - uint2 = Packing(FloatToHalfBits) %uv
         + int = Packing(Dot4Add) 1, 2, int 3
         - uint = Packing(Dot4Add) 1, 2, int 3
         + int16_t4 = Packing(UnpackBytes) 1
         - int64_t4 = Packing(UnpackBytes) 1
         - uint = Packing(PackBytes) %xy
         + float2x3 = Precise %matrix
         - int = NonUniform 1
         + int = SpecConstant(0)
         - uint = SpecConstant(0)
         - int = SpecConstant(1)",
    );
}

#[test]
fn buffers() {
    let view = "HeapView { is_in_other_heap: false, coherence: Global, matrix: Some(MatrixLayout { rows: 2, columns: 3, row_major: true }), \
        normalization: None, sample_count: 0 }";
    check_types(&format!("+ Sampler<void> = HeapHandle({view}) 1\n- uint = HeapHandle({view}) 1"));
    check_types(
        "+ *Uniform $Pair = Contents %constants
         + *Storage [$Pair] = Contents %rw_pairs
         - *Storage [$Pair] = Contents %pairs
         - *Uniform void = Contents %bytes
         + (uint, uint) = BufferSize %bytes
         - (uint, uint) = BufferSize %texture
         + uint = UpdateCounter(-1) %rw_pairs
         - uint = UpdateCounter(2) %rw_pairs
         - uint = UpdateCounter(1) %pairs
         + (float3, uint) = RawLoad { status: true } %bytes, 4
         - float3 = RawLoad { status: true } %bytes, 4
         - bool = RawLoad { status: false } %bytes, 4
         + RawStore %rw_bytes, 4, %uv
         - RawStore %bytes, 4, %uv
         + *Storage uint = RawPointer %rw_bytes, 4
         - *Storage uint2 = RawPointer %rw_bytes, 4
         + bool = IsResident 1
         - uint = IsResident 1",
    );
}

#[test]
fn images() {
    let cases = "+ *Texel uint = TexelPointer %storage, 1, _
         - *Texel uint = TexelPointer %storage, 1, 0
         - *Texel uint = TexelPointer %layers, uint3 zero, _
         + float4 = <Load> %texture, _, %xy, %xy, _, _, 0
         - float3 = <Load> %texture, _, %xy, _, _, _, 0
         - float4 = <Load> %texture, _, %xy
         - float4 = <Load> %texture, _, %uv, _, _, _, 0
         - uint4 = <Load> %layers, _, %xy, _, _, _, 0
         + float4 = <Load> %samples, _, %xy, _, _, _, _, _, _, _, 1
         - float4 = <Load> %samples, _, %xy
         + float4 = <Load> %subpass
         - float4 = <Load> %bytes
         + (uint4, uint) = Image { op: Load, status: true } %storage, _, 1
         + <Store> %storage, _, 1, _, _, _, _, _, _, _, _, 7
         - <Store> %storage, _, 1, _, _, _, _, _, _, _, _, 7.0
         + float4 = <Sample> %texture, %sampler, %uv, %xy, _, 1.0
         + float = <Sample> %combined, _, %uv, _, 0.5
         - float4 = <Sample> %texture, _, %uv
         - float4 = <Sample> %texture, %sampler, %uv, _, _, _, 1.0
         - float4 = <Sample> %texture, %sampler, %uv, %uv
         + float4 = <SampleExplicit> %texture, %sampler, %uv, _, _, _, _, %uv, %uv, 1.0
         - float4 = <SampleExplicit> %texture, %sampler, %uv, _, _, _, _, %uv
         - float4 = <SampleExplicit> %texture, %sampler, %uv
         - float4 = <SampleLevelZero> %texture, %sampler, %uv
         + uint4 = <Gather(3)> %layers, %sampler, %xyz, %xy
         - uint4 = <Gather(4)> %layers, %sampler, %xyz
         + float4 = <GatherOffsets(0)> %texture, %sampler, %uv, [int2; 4] zero
         - float4 = <GatherOffsets(0)> %texture, %sampler, %uv, %xy
         + uint4 = <GatherRaw> %layers, %sampler, %xyz
         + float = <LevelOfDetail { clamped: true }> %layers, %sampler, %uv
         - float = <LevelOfDetail { clamped: true }> %layers, %sampler, %xyz
         + uint3 = <Size> %layers, _, _, _, _, _, 0
         - uint2 = <Size> %layers, _, _, _, _, _, 0
         + uint = <LevelOrSampleCount> %samples
         + float2 = <SamplePosition> %samples, _, _, _, _, _, _, _, _, _, 1
         - float2 = <SamplePosition> %texture, _, _, _, _, _, _, _, _, _, 1
         + <Feedback> %feedback, %sampler, %uv, _, _, _, 1.0, _, _, _, _, %texture
         - <Feedback> %feedback, %sampler, %uv";
    check_types(&cases.replace('<', "Image { op: ").replace('>', ", status: false }"));
}

#[test]
fn stages_waves_and_rays() {
    check_types(
        "+ float2 = Derivative(FineX) %uv
         - int2 = Derivative(X) %xy
         + float2 = Interpolate(Snapped) %uv, %xy
         - float2 = Interpolate(Sample) %uv
         - Discard true
         - uint = IsHelperLane
         - int = RenderTargetSampleCount
         - float2 = RenderTargetSamplePosition 1
         + GeneralBarrier %storage, 1
         - GeneralBarrier 1.0, 1
         - Barrier(Barrier { device_memory: true, group_memory: false, sync: true }) 1
         - SetMeshOutputCounts 1
         + DispatchMesh 1, 1, 1, @0
         - DispatchMesh 1, 1, 1, @1
         + bool2 = Wave(AllEqual) %uv
         - bool = Wave(AllEqual) %uv
         - uint = Wave(Ballot) true
         - float2 = Wave(ReadLaneAt) %uv, int 1
         - float2x3 = Wave(ReadLaneFirst) %matrix
         + int2 = Wave(MultiPrefix(Xor)) %xy, %mask
         - float2 = Wave(Reduce(Xor)) %uv
         + TraceRay %scene, 0, 255, 0, 1, 0, %xyz, 0.0, %xyz, 9.0, @1
         - TraceRay %scene, 0, 255, 0, 1, %xyz, 0.0, %xyz, 9.0, @1
         + bool = ReportHit 1.0, 0, @2
         - bool = ReportHit 1.0, 0, @1
         + CallShader 0, @3
         - CallShader 0, @1
         + float4x3 = Ray(ObjectToWorld)
         - float3x4 = Ray(ObjectToWorld)
         - bool = Ray(FrontFace)
         - uint = RayQuery(Allocate)
         + RayQuery(Trace) %query, %scene, 0, 255, %xyz, 0.0, %xyz, 9.0
         - RayQuery(Trace) %query, %bytes, 0, 255, %xyz, 0.0, %xyz, 9.0
         - bool = RayQuery(Proceed) %scene
         - RayQuery(CommitProcedural) %query
         + bool = RayQuery(Get { property: FrontFace, committed: true }) %query
         - uint = RayQuery(Get { property: HitKind, committed: true }) %query",
    );
}

#[test]
fn tables_of_the_module() {
    check_types(
        "+ uint64_t = ReadClock 3
         - uint = ReadClock 3
         + Printf(0) 1, %uv
         - Printf(1)
         + float = Inline(0) 1.0, 2
         - float = Inline(0) 1.0
         + Declare(0) 1.0
         - Declare(1) 1.0
         + Describe { variable: 0, keeps_value: false } 1.0, 0
         - Describe { variable: 0, keeps_value: false } 1.0, %index
         + uint = Target(TargetOp { code: 1, detail: 2, effect: Pure }) 1.0",
    );
}

#[test]
fn bad_text_is_blamed_on_its_line() {
    let cases = [
        ("Entry function f()\n  Retrun", "line 2: expected Op at `Retrun`"),
        ("Entry function f()\n  Return %x", "line 2: expected an earlier value at `%x`"),
        ("@0 Private a: int2 = {1}", "line 1: expected a value for each part at `{1}`"),
        ("@0 Private a: $S", "line 1: expected a declared struct at `$S`"),
        ("Return", "line 1: an instruction must be in a function"),
    ];
    for (text, fault) in cases {
        assert_eq!(parse(text).unwrap_err(), fault);
    }
}
