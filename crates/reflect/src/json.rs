//! The JSON form, which `docs/reflection.md` describes. A key that does not apply is left out.

use hlslc_interface::{Dimension, Normalization, ResourceKind, Scalar, Target, Writability};
use serde_json::{Value, json};

use crate::{EntryPoint, LibraryFunction, Member, Reflection, Resource, Shape, SpecializationConstant, Type, Varying};

/// Rises when a key is removed or changes its meaning, but not when one is added.
pub const JSON_VERSION: u32 = 1;

impl Reflection {
    pub fn to_json(&self) -> String {
        let direct3d = self.direct3d.as_ref();
        let functions = direct3d.map(|it| &it.functions).filter(|functions| !functions.is_empty());
        let push_constants =
            self.push_constants.iter().map(|it| json!({ "name": it.name, "layout": type_json(&it.layout) }));
        let document = object(json!({
            "version": JSON_VERSION,
            "target": if self.target == Target::Dxil { "dxil" } else { "spirv" },
            "profile": direct3d.map(|it| it.profile.to_string()),
            "features": direct3d.map(|it| it.features),
            "entryPoints": list(&self.entry_points, entry_point),
            "resources": list(&self.resources, |it| resource(it, self.target)),
            "pushConstants": Vec::from_iter(push_constants),
            "specializationConstants": list(&self.specialization_constants, specialization_constant),
            "functions": functions.map(|functions| list(functions, function)),
        }));
        format!("{document:#}\n")
    }
}

fn object(mut value: Value) -> Value {
    value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, field| !field.is_null()));
    value
}

fn list<T>(items: &[T], convert: impl Fn(&T) -> Value) -> Value {
    items.iter().map(convert).collect()
}

fn if_set(flag: bool) -> Option<bool> {
    flag.then_some(true)
}

fn if_nonzero(number: u32) -> Option<u32> {
    (number != 0).then_some(number)
}

fn entry_point(entry: &EntryPoint) -> Value {
    object(json!({
        "name": entry.name,
        "stage": entry.stage.name(),
        "threads": entry.threads,
        "inputs": list(&entry.inputs, varying),
        "outputs": list(&entry.outputs, varying),
        "patch": (!entry.patch.is_empty()).then(|| list(&entry.patch, varying)),
    }))
}

fn varying(varying: &Varying) -> Value {
    object(json!({
        "name": varying.name,
        "index": varying.index,
        "systemValue": varying.system_value,
        "location": varying.location,
        "component": varying.location.map(|_| varying.component),
        "stream": if_nonzero(varying.stream.into()),
        "type": type_json(&varying.ty),
    }))
}

fn function(function: &LibraryFunction) -> Value {
    object(json!({
        "name": function.plain_name,
        "symbol": function.name,
        "stage": function.stage.name(),
        "resources": function.resources,
        "payloadSize": if_nonzero(function.payload_size),
        "attributeSize": if_nonzero(function.attribute_size),
    }))
}

fn kind_name(kind: ResourceKind) -> &'static str {
    match kind {
        ResourceKind::Image(Dimension::Buffer, _) => "typedBuffer",
        ResourceKind::Image(..) => "texture",
        ResourceKind::SampledImage(_) => "combinedImageSampler",
        ResourceKind::ByteAddressBuffer(_) => "byteAddressBuffer",
        ResourceKind::StructuredBuffer(_) | ResourceKind::AppendBuffer | ResourceKind::ConsumeBuffer => {
            "structuredBuffer"
        }
        ResourceKind::ConstantBuffer => "constantBuffer",
        ResourceKind::TextureBuffer => "textureBuffer",
        ResourceKind::Sampler => "sampler",
        ResourceKind::ComparisonSampler => "comparisonSampler",
        ResourceKind::AccelerationStructure => "accelerationStructure",
        ResourceKind::Feedback { .. } => "feedbackTexture",
        ResourceKind::SubpassInput { .. } => "subpassInput",
    }
}

fn dimension_name(dimension: Dimension) -> Option<&'static str> {
    Some(match dimension {
        Dimension::Buffer => return None,
        Dimension::D1 => "1D",
        Dimension::D1Array => "1DArray",
        Dimension::D2 => "2D",
        Dimension::D2Array => "2DArray",
        Dimension::D2Multisampled => "2DMS",
        Dimension::D2MultisampledArray => "2DMSArray",
        Dimension::D3 => "3D",
        Dimension::Cube => "Cube",
        Dimension::CubeArray => "CubeArray",
    })
}

fn resource(resource: &Resource, target: Target) -> Value {
    let normalization = resource.texel.and_then(|texel| match texel.normalization {
        Normalization::None => None,
        Normalization::Unsigned => Some("unorm"),
        Normalization::Signed => Some("snorm"),
    });
    object(json!({
        "name": resource.name,
        "kind": kind_name(resource.kind),
        "dimension": resource.kind.dimension().and_then(dimension_name),
        "registerClass": (target == Target::Dxil).then(|| resource.kind.register_class().letter().to_string()),
        "space": resource.space,
        "binding": resource.binding,
        "count": resource.count.unwrap_or(0),
        "writable": resource.kind.is_writable(),
        "rasterizerOrdered": if_set(resource.kind.writability() == Writability::RasterizerOrdered),
        "hasCounter": if_set(resource.has_counter),
        "globallyCoherent": if_set(resource.globally_coherent),
        "texel": resource.texel.map(|texel| Type::vector(texel.scalar, texel.components).name()),
        "normalization": normalization,
        "sampleCount": if_nonzero(resource.sample_count),
        "inputAttachmentIndex": resource.input_attachment_index,
        "size": resource.size,
        "layout": resource.layout.as_ref().map(type_json),
    }))
}

fn specialization_constant(constant: &SpecializationConstant) -> Value {
    let (bits, unused) = (constant.default_bits, 64 - constant.scalar.bits());
    let default = match constant.scalar {
        Scalar::Bool => json!(bits != 0),
        Scalar::F64 => json!(f64::from_bits(bits)),
        Scalar::F32 | Scalar::MinF16 => json!(f32::from_bits(bits as u32)),
        Scalar::F16 => json!(half::f16::from_bits(bits as u16).to_f32()),
        scalar if scalar.is_signed() => json!((bits << unused) as i64 >> unused),
        _ => json!(bits),
    };
    object(json!({ "name": constant.name, "id": constant.id, "type": constant.scalar.name(), "default": default }))
}

fn type_json(ty: &Type) -> Value {
    let matrix = if let Shape::Matrix { row_major, stride, .. } = ty.shape { Some((row_major, stride)) } else { None };
    object(json!({
        "name": ty.name(),
        "size": if_nonzero(ty.size),
        "dimensions": (!ty.dimensions.is_empty()).then_some(&ty.dimensions),
        "arrayStride": if_nonzero(ty.array_stride),
        "rowMajor": matrix.map(|(row_major, _)| row_major),
        "matrixStride": matrix.and_then(|(_, stride)| if_nonzero(stride)),
        "members": if let Shape::Struct { members, .. } = &ty.shape { list(members, member) } else { Value::Null },
    }))
}

fn member(member: &Member) -> Value {
    let bit_fields =
        list(&member.bit_fields, |it| json!({ "name": it.name, "firstBit": it.first_bit, "bits": it.bits }));
    object(json!({
        "name": member.name,
        "offset": member.offset,
        "type": type_json(&member.ty),
        "unused": if_set(!member.is_used),
        "bitFields": (!member.bit_fields.is_empty()).then_some(bit_fields),
    }))
}
