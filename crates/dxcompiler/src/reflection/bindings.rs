//! The resources of a shader or of a library's function, and the methods that both have for them.

use std::ffi::{CString, c_char};
use std::sync::Arc;

use hlslc_interface::{Dimension, Normalization, RegisterClass, ResourceKind, Scalar};
use hlslc_reflect::Resource;

use super::buffers::{self, BufferObject, NO_BUFFER, NO_VARIABLE, VariableObject};
use super::{c_string, is_named};
use crate::ffi::{Out, Status, Text, guard};

/// `D3D12_SHADER_INPUT_BIND_DESC`.
#[repr(C)]
pub struct Description {
    name: *const c_char,
    numbers: Numbers,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Numbers {
    kind: u32,
    first: u32,
    count: u32,
    flags: u32,
    return_type: u32,
    dimension: u32,
    samples: u32,
    space: u32,
    id: u32,
}

#[derive(Default)]
pub struct Bindings {
    resources: Vec<(CString, Numbers)>,
    buffers: Vec<Arc<BufferObject>>,
}

impl Bindings {
    pub fn new(mut resources: Vec<&Resource>) -> Bindings {
        let listed = resources.iter().map(|resource| (c_string(&resource.name), numbers(resource))).collect();
        let order = [RegisterClass::ConstantBuffer, RegisterClass::UnorderedAccess, RegisterClass::ShaderResource];
        resources.sort_by_key(|resource| order.iter().position(|&class| class == resource.kind.register_class()));
        Bindings { resources: listed, buffers: resources.into_iter().filter_map(buffers::buffer).collect() }
    }

    /// How many buffers have layouts, and how many resources there are.
    pub fn counts(&self) -> [u32; 2] {
        [self.buffers.len() as u32, self.resources.len() as u32]
    }
}

/// `D3D_SHADER_INPUT_TYPE`.
fn kind_code(resource: &Resource) -> u32 {
    match (resource.kind, resource.kind.is_writable()) {
        (ResourceKind::ConstantBuffer, _) => 0,
        (ResourceKind::TextureBuffer, _) => 1,
        (ResourceKind::Sampler | ResourceKind::ComparisonSampler, _) => 3,
        (ResourceKind::StructuredBuffer(_), false) => 5,
        (ResourceKind::StructuredBuffer(_), true) if resource.has_counter => 11,
        (ResourceKind::StructuredBuffer(_), true) => 6,
        (ResourceKind::ByteAddressBuffer(_), false) => 7,
        (ResourceKind::ByteAddressBuffer(_), true) => 8,
        (ResourceKind::AccelerationStructure, _) => 12,
        (ResourceKind::Feedback { .. }, _) => 13,
        (_, false) => 2,
        (_, true) => 4,
    }
}

/// `D3D_SRV_DIMENSION`.
fn dimension_code(kind: ResourceKind) -> u32 {
    use Dimension::*;
    let order = [Buffer, D1, D1Array, D2, D2Array, D2Multisampled, D2MultisampledArray, D3, Cube, CubeArray];
    let is_buffer = matches!(kind, ResourceKind::StructuredBuffer(_) | ResourceKind::ByteAddressBuffer(_));
    (1..).zip(order).find(|&(_, it)| kind.dimension() == Some(it)).map_or(is_buffer.into(), |(code, _)| code)
}

/// `D3D_RESOURCE_RETURN_TYPE`.
fn return_type_code(resource: &Resource) -> u32 {
    use ResourceKind::*;
    match (resource.kind, resource.texel.map(|texel| (texel.scalar, texel.normalization))) {
        (ConstantBuffer | TextureBuffer | Sampler | ComparisonSampler, _) => 0,
        (AccelerationStructure, _) => 3,
        (_, Some((Scalar::F64, _))) => 7,
        (_, Some((_, Normalization::Unsigned))) => 1,
        (_, Some((_, Normalization::Signed))) => 2,
        (_, Some((scalar, _))) if scalar.is_signed() => 3,
        (_, Some((scalar, _))) if scalar.is_unsigned() => 4,
        (_, Some((scalar, _))) if scalar.is_float() => 5,
        _ => 6,
    }
}

fn numbers(resource: &Resource) -> Numbers {
    use ResourceKind::*;
    const USER_PACKED: u32 = 1;
    const COMPARES: u32 = 2;
    let (flags, samples) = match resource.kind {
        ConstantBuffer | TextureBuffer => (USER_PACKED, 0),
        ComparisonSampler => (COMPARES, 0),
        Sampler | ByteAddressBuffer(_) => (0, 0),
        StructuredBuffer(_) => (0, resource.size.unwrap_or(0)),
        kind => {
            let is_multisampled = kind.dimension().is_some_and(Dimension::is_multisampled);
            let components = resource.texel.map_or(0, |texel| u32::from(texel.components - 1) << 2);
            (components, if is_multisampled { resource.sample_count } else { u32::MAX })
        }
    };
    Numbers {
        kind: kind_code(resource),
        first: resource.binding.unwrap_or(u32::MAX),
        count: resource.count.unwrap_or(if resource.kind == ConstantBuffer { u32::MAX } else { 0 }),
        flags,
        return_type: return_type_code(resource),
        dimension: dimension_code(resource.kind),
        samples,
        space: resource.space.unwrap_or(u32::MAX),
        id: resource.id,
    }
}

/// The first argument of a method.
pub trait Owner {
    fn bindings(&self) -> Option<&Bindings>;

    fn buffers(&self) -> impl Iterator<Item = &BufferObject> {
        self.bindings().into_iter().flat_map(|bindings| &bindings.buffers).map(Arc::as_ref)
    }
}

pub extern "system" fn buffer_at<T: Owner>(this: T, index: u32) -> *const BufferObject {
    this.buffers().nth(index as usize).unwrap_or(&NO_BUFFER)
}

pub extern "system" fn buffer_named<T: Owner>(this: T, name: Text) -> *const BufferObject {
    this.buffers()
        .find(|buffer| buffer.value.as_ref().is_some_and(|it| is_named(&it.name, &name)))
        .unwrap_or(&NO_BUFFER)
}

pub extern "system" fn variable_named<T: Owner>(this: T, name: Text) -> *const VariableObject {
    this.buffers().find_map(|buffer| buffers::find_variable(buffer, &name)).unwrap_or(&NO_VARIABLE)
}

fn describe(resource: Option<&(CString, Numbers)>, absent: Status, out: Out<Description>) -> Status {
    guard(|| {
        resource
            .ok_or(absent)
            .and_then(|(name, numbers)| out.set(Description { name: name.as_ptr(), numbers: *numbers }))
    })
}

pub extern "system" fn resource_at<T: Owner>(this: T, index: u32, out: Out<Description>) -> Status {
    describe(this.bindings().and_then(|it| it.resources.get(index as usize)), Status::INVALID_ARGUMENT, out)
}

pub extern "system" fn resource_named<T: Owner>(this: T, name: Text, out: Out<Description>) -> Status {
    let found = this.bindings().and_then(|it| it.resources.iter().find(|resource| is_named(&resource.0, &name)));
    describe(found, Status::NOT_FOUND, out)
}
