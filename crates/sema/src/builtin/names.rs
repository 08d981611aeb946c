//! The built-in types and constants, recognised by their spelling.

use crate::element::Element;
use crate::types::Shape;
use hlslc_interface::{Dimension, FeedbackKind, NodeObject, QueryFlags, ResourceKind, StreamTopology, Writability};
use hlslc_syntax::BuiltinName;

/// A built-in type that takes template arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Generic {
    Vector,
    Matrix,
    Resource(ResourceKind),
    RayQuery,
    Node(NodeObject),
    InputPatch,
    OutputPatch,
    Stream(StreamTopology),
    BufferPointer,
    SpirvType,
    SpirvOpaqueType,
    IntegralConstant,
    Literal,
    ExtensionType,
    ResultId,
    /// `std::is_same`.
    IsSame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SubobjectType {
    StateObjectConfig,
    GlobalRootSignature,
    LocalRootSignature,
    SubobjectToExportsAssociation,
    RaytracingShaderConfig,
    RaytracingPipelineConfig,
    RaytracingPipelineConfig1,
    TriangleHitGroup,
    ProceduralPrimitiveHitGroup,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum BuiltinType {
    Void,
    String,
    Numeric(Element, Shape),
    Generic(Generic),
    Resource(ResourceKind),
    RayDesc,
    HitObject,
    /// One that has no record.
    Node(NodeObject),
    TriangleAttributes,
    Feedback(FeedbackKind),
    Subobject(SubobjectType),
    /// A type of the effects framework. Variables of these are accepted and ignored.
    Effect,
    /// Belongs to this feature, which is not supported.
    Unsupported(&'static str),
}

/// What the parser needs to know of a name.
pub(crate) fn classify(name: &str) -> BuiltinName {
    match global_type(name).or_else(|| vulkan_type(name)) {
        Some(BuiltinType::Generic(_)) => BuiltinName::TypeTemplate,
        Some(BuiltinType::Effect | BuiltinType::Resource(_)) => BuiltinName::StateType,
        Some(_) => BuiltinName::Type,
        None if name == "HitObject" => BuiltinName::Type,
        None if name == "is_same" => BuiltinName::TypeTemplate,
        None if matches!(name, "Load" | "Store" | "RawBufferLoad" | "RawBufferStore") => BuiltinName::FunctionTemplate,
        None => BuiltinName::None,
    }
}

pub(crate) fn global_type(name: &str) -> Option<BuiltinType> {
    use SubobjectType::*;
    let generic = |generic| Some(BuiltinType::Generic(generic));
    Some(match name {
        "void" => BuiltinType::Void,
        "string" => BuiltinType::String,
        "vector" => return generic(Generic::Vector),
        "matrix" => return generic(Generic::Matrix),
        "sampler" | "SamplerState" => BuiltinType::Resource(ResourceKind::Sampler),
        "texture" | "sampler1D" | "sampler2D" | "sampler3D" | "samplerCUBE" | "pixelfragment" | "vertexfragment" => {
            BuiltinType::Effect
        }
        _ if name.starts_with(|letter: char| letter.is_ascii_lowercase()) => return numeric(name),
        "SamplerComparisonState" => BuiltinType::Resource(ResourceKind::ComparisonSampler),
        "RaytracingAccelerationStructure" => BuiltinType::Resource(ResourceKind::AccelerationStructure),
        "ConstantBuffer" => return generic(Generic::Resource(ResourceKind::ConstantBuffer)),
        "TextureBuffer" => return generic(Generic::Resource(ResourceKind::TextureBuffer)),
        "AppendStructuredBuffer" => return generic(Generic::Resource(ResourceKind::AppendBuffer)),
        "ConsumeStructuredBuffer" => return generic(Generic::Resource(ResourceKind::ConsumeBuffer)),
        "FeedbackTexture2D" | "FeedbackTexture2DArray" => {
            let array = name.ends_with("Array");
            return generic(Generic::Resource(ResourceKind::Feedback { kind: FeedbackKind::MinMip, array }));
        }
        "SAMPLER_FEEDBACK_MIN_MIP" => BuiltinType::Feedback(FeedbackKind::MinMip),
        "SAMPLER_FEEDBACK_MIP_REGION_USED" => BuiltinType::Feedback(FeedbackKind::MipRegionUsed),
        "RayQuery" => return generic(Generic::RayQuery),
        "InputPatch" => return generic(Generic::InputPatch),
        "OutputPatch" => return generic(Generic::OutputPatch),
        "PointStream" => return generic(Generic::Stream(StreamTopology::Point)),
        "LineStream" => return generic(Generic::Stream(StreamTopology::Line)),
        "TriangleStream" => return generic(Generic::Stream(StreamTopology::Triangle)),
        "RayDesc" => BuiltinType::RayDesc,
        "BuiltInTriangleIntersectionAttributes" => BuiltinType::TriangleAttributes,
        "RAY_FLAG"
        | "RAYQUERY_FLAG"
        | "COMMITTED_STATUS"
        | "CANDIDATE_TYPE"
        | "MEMORY_TYPE_FLAG"
        | "BARRIER_SEMANTIC_FLAG" => BuiltinType::Numeric(Element::Uint, Shape::Scalar),
        "StateObjectConfig" => BuiltinType::Subobject(StateObjectConfig),
        "GlobalRootSignature" => BuiltinType::Subobject(GlobalRootSignature),
        "LocalRootSignature" => BuiltinType::Subobject(LocalRootSignature),
        "SubobjectToExportsAssociation" => BuiltinType::Subobject(SubobjectToExportsAssociation),
        "RaytracingShaderConfig" => BuiltinType::Subobject(RaytracingShaderConfig),
        "RaytracingPipelineConfig" => BuiltinType::Subobject(RaytracingPipelineConfig),
        "RaytracingPipelineConfig1" => BuiltinType::Subobject(RaytracingPipelineConfig1),
        "TriangleHitGroup" => BuiltinType::Subobject(TriangleHitGroup),
        "ProceduralPrimitiveHitGroup" => BuiltinType::Subobject(ProceduralPrimitiveHitGroup),
        "BlendState" | "DepthStencilState" | "DepthStencilView" | "RasterizerState" | "RenderTargetView"
        | "Texture" | "ComputeShader" | "DomainShader" | "GeometryShader" | "HullShader" | "PixelShader"
        | "VertexShader" => BuiltinType::Effect,
        "BuiltInTrianglePositions" | "__builtin_LinAlgMatrix" => BuiltinType::Unsupported(LATER_MODELS),
        _ => match NodeObject::from_name(name) {
            Some(object) if object.is_empty() => BuiltinType::Node(object),
            Some(object) => BuiltinType::Generic(Generic::Node(object)),
            None => return resource(name),
        },
    })
}

pub(crate) const LATER_MODELS: &str = "the experimental Shader Model 6.10";

/// A type in namespace `vk`.
pub(crate) fn vulkan_type(name: &str) -> Option<BuiltinType> {
    Some(BuiltinType::Generic(match name {
        "SubpassInput" => Generic::Resource(ResourceKind::SubpassInput { multisampled: false }),
        "SubpassInputMS" => Generic::Resource(ResourceKind::SubpassInput { multisampled: true }),
        "BufferPointer" => Generic::BufferPointer,
        "SpirvType" => Generic::SpirvType,
        "SpirvOpaqueType" => Generic::SpirvOpaqueType,
        "integral_constant" => Generic::IntegralConstant,
        "Literal" => Generic::Literal,
        "ext_type" => Generic::ExtensionType,
        "ext_result_id" => Generic::ResultId,
        _ => Generic::Resource(ResourceKind::SampledImage(match name.strip_prefix("SampledTexture")? {
            "CUBE" => Dimension::Cube,
            "CUBEArray" => Dimension::CubeArray,
            suffix => dimension(suffix)?,
        })),
    }))
}

const DIMENSIONS: [(&str, Dimension); 9] = [
    ("1D", Dimension::D1),
    ("1DArray", Dimension::D1Array),
    ("2D", Dimension::D2),
    ("2DArray", Dimension::D2Array),
    ("2DMS", Dimension::D2Multisampled),
    ("2DMSArray", Dimension::D2MultisampledArray),
    ("3D", Dimension::D3),
    ("Cube", Dimension::Cube),
    ("CubeArray", Dimension::CubeArray),
];

fn dimension(suffix: &str) -> Option<Dimension> {
    DIMENSIONS.iter().find(|row| row.0 == suffix).map(|row| row.1)
}

fn resource(name: &str) -> Option<BuiltinType> {
    let (writability, rest) = match (name.strip_prefix("RW"), name.strip_prefix("RasterizerOrdered")) {
        (Some(rest), _) => (Writability::ReadWrite, rest),
        (_, Some(rest)) => (Writability::RasterizerOrdered, rest),
        _ => (Writability::ReadOnly, name),
    };
    let kind = match rest {
        "ByteAddressBuffer" => return Some(BuiltinType::Resource(ResourceKind::ByteAddressBuffer(writability))),
        "StructuredBuffer" => ResourceKind::StructuredBuffer(writability),
        "Buffer" => ResourceKind::Image(Dimension::Buffer, writability),
        _ => {
            let dimension = dimension(rest.strip_prefix("Texture")?)?;
            let exists = match writability {
                Writability::ReadOnly => true,
                Writability::ReadWrite => !dimension.is_cube(),
                Writability::RasterizerOrdered => !dimension.is_cube() && !dimension.is_multisampled(),
            };
            exists.then_some(ResourceKind::Image(dimension, writability))?
        }
    };
    Some(BuiltinType::Generic(Generic::Resource(kind)))
}

pub(crate) fn resource_name(kind: ResourceKind) -> String {
    let suffix = |dimension| DIMENSIONS.iter().find(|row| row.1 == dimension).map_or("", |row| row.0);
    let prefix = match kind.writability() {
        Writability::ReadOnly => "",
        Writability::ReadWrite => "RW",
        Writability::RasterizerOrdered => "RasterizerOrdered",
    };
    match kind {
        ResourceKind::Image(Dimension::Buffer, _) => format!("{prefix}Buffer"),
        ResourceKind::Image(dimension, _) => format!("{prefix}Texture{}", suffix(dimension)),
        ResourceKind::SampledImage(dimension) => format!("vk::SampledTexture{}", suffix(dimension)),
        ResourceKind::ByteAddressBuffer(_) => format!("{prefix}ByteAddressBuffer"),
        ResourceKind::StructuredBuffer(_) => format!("{prefix}StructuredBuffer"),
        ResourceKind::AppendBuffer => "AppendStructuredBuffer".into(),
        ResourceKind::ConsumeBuffer => "ConsumeStructuredBuffer".into(),
        ResourceKind::ConstantBuffer => "ConstantBuffer".into(),
        ResourceKind::TextureBuffer => "TextureBuffer".into(),
        ResourceKind::Sampler => "SamplerState".into(),
        ResourceKind::ComparisonSampler => "SamplerComparisonState".into(),
        ResourceKind::AccelerationStructure => "RaytracingAccelerationStructure".into(),
        ResourceKind::Feedback { array, .. } => format!("FeedbackTexture2D{}", if array { "Array" } else { "" }),
        ResourceKind::SubpassInput { multisampled } => format!("SubpassInput{}", if multisampled { "MS" } else { "" }),
    }
}

/// A scalar's name, with a vector's or a matrix's size after it.
fn numeric(name: &str) -> Option<BuiltinType> {
    let (stem, shape) = match *name.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (&name[..name.len() - 3], Shape::Matrix(rows - b'0', columns - b'0'))
        }
        [.., size @ b'1'..=b'4'] => (&name[..name.len() - 1], Shape::Vector((size - b'0').into())),
        _ => (name, Shape::Scalar),
    };
    let element = match stem {
        "bool" => Element::Bool,
        "int" | "int32_t" => Element::Int,
        "uint" | "dword" | "uint32_t" => Element::Uint,
        "half" => Element::Half,
        "float" | "float32_t" => Element::Float,
        "double" | "float64_t" => Element::Double,
        "float16_t" => Element::Float16,
        "int16_t" => Element::Int16,
        "uint16_t" => Element::Uint16,
        "int64_t" => Element::Int64,
        "uint64_t" => Element::Uint64,
        "min10float" => Element::Min10Float,
        "min16float" => Element::Min16Float,
        "min12int" => Element::Min12Int,
        "min16int" => Element::Min16Int,
        "min16uint" => Element::Min16Uint,
        "int8_t4_packed" => Element::PackedInt8,
        "uint8_t4_packed" => Element::PackedUint8,
        _ => return None,
    };
    Some(BuiltinType::Numeric(element, shape))
}

/// The predefined `uint` constants.
pub(crate) fn constant(name: &str) -> Option<u32> {
    Some(match name {
        "RAY_FLAG_NONE" | "RAYQUERY_FLAG_NONE" | "RAYTRACING_PIPELINE_FLAG_NONE" | "HIT_KIND_NONE" => 0,
        "RAY_FLAG_FORCE_OPAQUE" => 0x1,
        "RAY_FLAG_FORCE_NON_OPAQUE" => 0x2,
        "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH" => 0x4,
        "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER" => 0x8,
        "RAY_FLAG_CULL_BACK_FACING_TRIANGLES" => 0x10,
        "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES" => 0x20,
        "RAY_FLAG_CULL_OPAQUE" => 0x40,
        "RAY_FLAG_CULL_NON_OPAQUE" => 0x80,
        "RAY_FLAG_SKIP_TRIANGLES" | "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES" => 0x100,
        "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES" | "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => 0x200,
        "COMMITTED_NOTHING" | "CANDIDATE_NON_OPAQUE_TRIANGLE" => 0,
        "COMMITTED_TRIANGLE_HIT" | "CANDIDATE_PROCEDURAL_PRIMITIVE" => 1,
        "COMMITTED_PROCEDURAL_PRIMITIVE_HIT" => 2,
        "HIT_KIND_TRIANGLE_FRONT_FACE" => 254,
        "HIT_KIND_TRIANGLE_BACK_FACE" => 255,
        "STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS"
        | "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS" => 1,
        "STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS"
        | "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS" => 2,
        "STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS" => 4,
        "UAV_MEMORY" | "GROUP_SYNC" => 1,
        "GROUP_SHARED_MEMORY" | "GROUP_SCOPE" => 2,
        "NODE_INPUT_MEMORY" | "DEVICE_SCOPE" => 4,
        "NODE_OUTPUT_MEMORY" => 8,
        "ALL_MEMORY" => 15,
        "REORDER_SCOPE" => 8,
        "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS" => 1,
        "RAY_FLAG_FORCE_OMM_2_STATE" | "RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS" => {
            QueryFlags::FORCE_TWO_STATES
        }
        _ => return None,
    })
}

/// The `uint` constants in namespace `vk`.
pub(crate) fn vulkan_constant(name: &str) -> Option<u32> {
    let scopes =
        ["CrossDeviceScope", "DeviceScope", "WorkgroupScope", "SubgroupScope", "InvocationScope", "QueueFamilyScope"];
    scopes.iter().position(|&scope| scope == name).map(|value| value as u32)
}

/// For a function or constant that DXC has and this compiler lacks, the feature that it belongs to.
pub(crate) fn unsupported_value(name: &str) -> Option<&'static str> {
    match name {
        "DebugBreak"
        | "GetGroupWaveIndex"
        | "GetGroupWaveCount"
        | "ClusterID"
        | "TriangleObjectPositions"
        | "CLUSTER_ID_INVALID" => Some(LATER_MODELS),
        "tex1D" | "tex2D" | "tex3D" | "texCUBE" | "tex1Dlod" | "tex2Dlod" | "tex3Dlod" | "texCUBElod" | "tex2Dbias"
        | "tex2Dgrad" | "tex2Dproj" => Some("Direct3D 9 texture sampling"),
        _ => None,
    }
}

/// Spellings to offer for a name that is not found.
pub(crate) const COMMON_TYPES: &str = "bool int uint half float double int2 int3 int4 uint2 uint3 uint4 half2 half3 \
    half4 float2 float3 float4 float2x2 float3x3 float3x4 float4x3 float4x4 vector matrix void Buffer RWBuffer \
    Texture1D Texture2D Texture2DArray Texture2DMS Texture3D TextureCube RWTexture1D RWTexture2D RWTexture2DArray \
    RWTexture3D StructuredBuffer RWStructuredBuffer ByteAddressBuffer RWByteAddressBuffer ConstantBuffer SamplerState \
    SamplerComparisonState RayDesc RayQuery RaytracingAccelerationStructure";
