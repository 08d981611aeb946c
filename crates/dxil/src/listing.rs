//! A container as text: its interface in the comment tables that DXC prints, then its LLVM assembly.

use std::fmt::{Result, Write};

use hlslc_bitcode::ParsedModule;
use hlslc_container::signature::{ComponentType, SemanticKind};
use hlslc_container::{Container, Tag, program_bitcode};
use hlslc_interface::{Dimension, Normalization, RegisterClass, ResourceKind, Scalar, Stage};
use hlslc_reflect::{EntryPoint, Reflection, Resource, Shape, Type, Varying};

use crate::operation::Operation;

/// The features that `SFI0` can ask for, by bit.
const FEATURES: [&str; 33] = [
    "Double-precision floating point",
    "Raw and Structured buffers",
    "UAVs at every shader stage",
    "64 UAV slots",
    "Minimum-precision data types",
    "Double-precision extensions for 11.1",
    "Shader extensions for 11.1",
    "Comparison filtering for feature level 9",
    "Tiled resources",
    "PS Output Stencil Ref",
    "PS Inner Coverage",
    "Typed UAV Load Additional Formats",
    "Raster Ordered UAVs",
    "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
    "Wave level operations",
    "64-Bit integer",
    "View Instancing",
    "Barycentrics",
    "Use native low precision",
    "Shading Rate",
    "Raytracing tier 1.1 features",
    "Sampler feedback",
    "64-bit Atomics on Typed Resources",
    "64-bit Atomics on Group Shared",
    "Derivatives in mesh and amplification shaders",
    "Resource descriptor heap indexing",
    "Sampler descriptor heap indexing",
    "Reserved",
    "64-bit Atomics on Heap Resources",
    "Advanced Texture Ops",
    "Writeable MSAA Textures",
    "SampleCmp with gradient or bias",
    "Extended command info",
];

/// Disassembles a container, whichever compiler made it.
pub fn disassemble(bytes: &[u8]) -> std::result::Result<String, String> {
    let reflection = Reflection::from_container(bytes)?;
    let container = Container::read_unsigned(bytes).ok_or("this is not a DXIL container")?;
    let module = container.part(Tag::PROGRAM).and_then(program_bitcode).and_then(ParsedModule::read);
    let name_operation = |function: &str, code: i64| {
        let operation = Operation::from_code(code.try_into().ok()?).filter(|_| function.starts_with("dx.op."))?;
        Some(format!("{operation:?}"))
    };
    let assembly =
        module.and_then(|module| module.assembly(&name_operation)).ok_or("the container's bitcode is damaged")?;
    let mut text = String::new();
    header(&mut text, &reflection, &container).map_err(|error| error.to_string())?;
    if Container::is_signed(bytes) {
        text += &(crate::link::seal::line(&assembly) + "\n");
    }
    Ok(text + &assembly)
}

fn header(out: &mut String, reflection: &Reflection, container: &Container) -> Result {
    let Some(direct3d) = &reflection.direct3d else { return Ok(()) };
    if direct3d.features != 0 {
        writeln!(out, ";\n; Note: shader requires additional functionality:")?;
        let mut needed = FEATURES.iter().enumerate().filter(|(bit, _)| direct3d.features >> bit & 1 == 1);
        needed.try_for_each(|(_, feature)| writeln!(out, ";       {feature}"))?;
        writeln!(out, ";")?;
    }
    if let Some(entry) = reflection.entry_points.first().filter(|_| direct3d.profile.stage != Stage::Library) {
        signatures(out, entry)?;
    }
    if let Some(hash) = container.part(Tag::SHADER_HASH).and_then(|part| part.last_chunk()) {
        writeln!(out, "; shader hash: {:032x}", u128::from_be_bytes(*hash))?;
    }
    writeln!(out, ";\n; Buffer Definitions:\n;")?;
    reflection.resources.iter().try_for_each(|resource| definition(out, resource))?;
    writeln!(out, ";\n; Resource Bindings:\n;")?;
    writeln!(out, "; Name                                 Type  Format         Dim      ID      HLSL Bind  Count")?;
    writeln!(out, "; ------------------------------ ---------- ------- ----------- ------- -------------- ------")?;
    reflection.resources.iter().try_for_each(|resource| binding(out, resource))?;
    writeln!(out, ";")
}

fn signatures(out: &mut String, entry: &EntryPoint) -> Result {
    let is_mesh = entry.stage == Stage::Mesh;
    signature(out, "Input", &entry.inputs)?;
    signature(out, if is_mesh { "Vertex Output" } else { "Output" }, &entry.outputs)?;
    if !entry.patch.is_empty() {
        signature(out, if is_mesh { "Primitive Output" } else { "Patch Constant" }, &entry.patch)?;
    }
    Ok(())
}

fn system_value_label(code: u32) -> &'static str {
    const FROM_ZERO: &str = "NONE POS CLIPDST CULLDST RTINDEX VPINDEX VERTID PRIMID INSTID FFACE SAMPLE QUADEDGE QUADINT \
        TRIEDGE TRIINT LINEDET LINEDEN";
    let (labels, first) = match code {
        64.. => ("TARGET DEPTH COVERAGE DEPTHGE DEPTHLE STENCILREF INNERCOV", 64),
        23.. => ("BARYCEN SHDINGRATE CULLPRIM", 23),
        _ => (FROM_ZERO, 0),
    };
    labels.split(' ').nth((code - first) as usize).unwrap_or("NONE")
}

fn signature(out: &mut String, title: &str, varyings: &[Varying]) -> Result {
    writeln!(out, ";\n; {title} signature:\n;")?;
    writeln!(out, "; Name                 Index   Mask Register SysValue  Format   Used")?;
    writeln!(out, "; -------------------- ----- ------ -------- -------- ------- ------")?;
    if varyings.is_empty() {
        return writeln!(out, "; no parameters");
    }
    let letters = |mask: u8| {
        "xyzw".char_indices().map(|(bit, it)| if mask >> bit & 1 == 1 { it } else { ' ' }).collect::<String>()
    };
    let mut sorted: Vec<_> = varyings.iter().collect();
    sorted.sort_by_key(|varying| (varying.stream, varying.location.unwrap_or(u32::MAX)));
    for varying in sorted {
        let (scalar, columns) = match varying.ty.shape {
            Shape::Vector(scalar, length) => (scalar, length),
            Shape::Scalar(scalar) => (scalar, 1),
            _ => continue,
        };
        let format = match scalar {
            _ if varying.component_type == ComponentType::Bool => "uint",
            Scalar::F16 => "fp16",
            Scalar::I16 => "int16",
            Scalar::U16 => "uint16",
            Scalar::MinF16 => "min16f",
            Scalar::MinI16 => "min16i",
            Scalar::MinU16 => "min16u",
            _ => scalar.name(),
        };
        let has_streams = varyings.iter().any(|other| other.stream != 0);
        let name = if has_streams { format!("m{}:{}", varying.stream, varying.name) } else { varying.name.clone() };
        let (mask, register, used) = match varying.location {
            Some(row) => {
                (letters(((1 << columns) - 1) << varying.component), row.to_string(), letters(varying.used_mask))
            }
            None => (
                "N/A".into(),
                special_register(varying.kind).into(),
                if varying.used_mask == 0 { "NO" } else { "YES" }.into(),
            ),
        };
        let label = system_value_label(varying.system_value_code);
        writeln!(out, "; {name:<20} {:>5} {mask:>6} {register:>8} {label:>8} {format:>7} {used:>6}", varying.index)?;
    }
    writeln!(out, ";")
}

fn special_register(kind: SemanticKind) -> &'static str {
    match kind {
        SemanticKind::Depth => "oDepth",
        SemanticKind::DepthGreaterEqual => "oDepthGE",
        SemanticKind::DepthLessEqual => "oDepthLE",
        SemanticKind::Coverage => "oMask",
        SemanticKind::StencilRef => "oStencilRef",
        SemanticKind::PrimitiveId => "primID",
        _ => "special",
    }
}

fn definition(out: &mut String, resource: &Resource) -> Result {
    let (title, variable) = match resource.kind {
        ResourceKind::ConstantBuffer => ("cbuffer", resource.name.as_str()),
        ResourceKind::TextureBuffer => ("tbuffer", resource.name.as_str()),
        ResourceKind::StructuredBuffer(_) => ("Resource bind info for", "$Element"),
        _ => return Ok(()),
    };
    writeln!(out, "; {title} {}\n; {{\n;", resource.name)?;
    match &resource.layout {
        Some(layout) => field(out, layout, variable, 0, 0, resource.size)?,
        None => writeln!(out, ";   [{} x i8] (type annotation not present)", resource.size.unwrap_or(0))?,
    }
    let ends_in_blank = matches!(resource.layout, Some(Type { shape: Shape::Struct { .. }, .. }));
    writeln!(out, "{}; }}\n;", if ends_in_blank { "" } else { ";\n" })
}

fn field(out: &mut String, ty: &Type, name: &str, offset: u32, depth: usize, size: Option<u32>) -> Result {
    let indent = " ".repeat(3 + 4 * depth);
    let count = ty.dimensions.iter().fold(1, |count: u32, &length| count.saturating_mul(length));
    let array = if ty.dimensions.is_empty() { String::new() } else { format!("[{count}]") };
    let declaration = match &ty.shape {
        Shape::Struct { symbol, members, .. } => {
            writeln!(out, ";{indent}struct {symbol}\n;{indent}{{\n;")?;
            members
                .iter()
                .try_for_each(|it| field(out, &it.ty, &it.name, offset.saturating_add(it.offset), depth + 1, None))?;
            writeln!(out, ";{indent}")?;
            format!("}} {name}{array};")
        }
        Shape::Matrix { row_major: true, .. } => format!("row_major {} {name}{array};", ty.name()),
        Shape::Matrix { .. } => format!("column_major {} {name}{array};", ty.name()),
        _ => format!("{} {name}{array};", ty.name()),
    };
    write!(out, ";{:<53}; Offset:{offset:>5}", indent + &declaration)?;
    size.map_or(Ok(()), |size| write!(out, " Size: {size:>5}"))?;
    writeln!(out, "{}", if let Shape::Struct { .. } = ty.shape { "\n;" } else { "" })
}

fn dimension_label(dimension: Dimension, samples: u32) -> String {
    let samples = if samples == 0 { String::new() } else { samples.to_string() };
    match dimension {
        Dimension::Buffer => "buf".into(),
        Dimension::D1 => "1d".into(),
        Dimension::D1Array => "1darray".into(),
        Dimension::D2 => "2d".into(),
        Dimension::D2Array => "2darray".into(),
        Dimension::D2Multisampled => format!("2dMS{samples}"),
        Dimension::D2MultisampledArray => format!("2darrayMS{samples}"),
        Dimension::D3 => "3d".into(),
        Dimension::Cube => "cube".into(),
        Dimension::CubeArray => "cubearray".into(),
    }
}

/// The "Format" and "Dim" columns.
fn shape_labels(resource: &Resource) -> (String, String) {
    let access = if resource.kind.is_writable() { "r/w" } else { "r/o" };
    let (format, dimension) = match (resource.kind, resource.texel) {
        (ResourceKind::Image(dimension, _), Some(texel)) => {
            let prefix = match texel.normalization {
                Normalization::None => "",
                Normalization::Unsigned => "unorm_",
                Normalization::Signed => "snorm_",
            };
            let letter = if texel.scalar.is_float() {
                'f'
            } else if texel.scalar.is_signed() {
                'i'
            } else {
                'u'
            };
            let bits = if texel.scalar.is_minimum_precision() { 16 } else { texel.scalar.bits() };
            return (format!("{prefix}{letter}{bits}"), dimension_label(dimension, resource.sample_count));
        }
        (ResourceKind::StructuredBuffer(_), _) => ("struct", if resource.has_counter { "r/w+cnt" } else { access }),
        (ResourceKind::ByteAddressBuffer(_), _) => ("byte", access),
        (ResourceKind::TextureBuffer, _) => ("u32", "tbuffer"),
        (ResourceKind::AccelerationStructure, _) => ("i32", "ras"),
        (ResourceKind::Feedback { array, .. }, _) => ("invalid", if array { "fbtex2darray" } else { "fbtex2d" }),
        _ => ("NA", "NA"),
    };
    (format.into(), dimension.into())
}

fn binding(out: &mut String, resource: &Resource) -> Result {
    let (class, prefix) = match resource.kind.register_class() {
        RegisterClass::ConstantBuffer => ("cbuffer", "cb"),
        RegisterClass::Sampler => ("sampler", "s"),
        RegisterClass::ShaderResource => ("texture", "t"),
        RegisterClass::UnorderedAccess => ("UAV", "u"),
    };
    let (format, dimension) = shape_labels(resource);
    let id = format!("{}{}", prefix.to_uppercase(), resource.id);
    let space =
        if resource.space == Some(0) { String::new() } else { format!(",space{}", resource.space.unwrap_or(u32::MAX)) };
    let register = format!("{prefix}{}{space}", resource.binding.unwrap_or(u32::MAX));
    let count = resource.count.map_or("unbounded".into(), |count| count.to_string());
    writeln!(out, "; {:<31}{class:>10}{format:>8}{dimension:>12}{id:>8}{register:>15}{count:>6}", resource.name)
}
