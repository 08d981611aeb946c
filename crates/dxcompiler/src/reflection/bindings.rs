//! The resources of a shader or of a library's function, and the methods that both have for them.

use std::ffi::{CString, c_char};
use std::sync::Arc;

use hlslc_interface::{Dimension, Normalization, RegisterClass, ResourceKind, Scalar};
use hlslc_reflect::Resource;

use super::buffers::{self, BufferObject, NO_BUFFER, NO_VARIABLE, VariableObject};
use super::{c_string, is_named};
use crate::ffi::{Out, Status, Text, guard};

/// `D3D12_SHADER_INPUT_BIND_DESC` or, without a place, `D3D11_SHADER_INPUT_BIND_DESC`.
#[repr(C)]
pub struct Description<const PLACES: usize = 1> {
    name: *const c_char,
    numbers: Numbers,
    place: [Place; PLACES],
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
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Place {
    space: u32,
    id: u32,
}

struct Binding {
    name: CString,
    numbers: Numbers,
    place: Place,
    buffer: Option<Arc<BufferObject>>,
}

pub struct Bindings {
    resources: Vec<Arc<Binding>>,
    buffers: Vec<Arc<BufferObject>>,
}

impl Bindings {
    pub fn new(resources: &[Resource]) -> Bindings {
        let binding = |resource: &Resource| Binding {
            name: c_string(&resource.name),
            numbers: numbers(resource),
            place: Place { space: resource.space.unwrap_or(u32::MAX), id: resource.id },
            buffer: buffers::buffer(resource),
        };
        let listed: Vec<_> = resources.iter().map(binding).map(Arc::new).collect();
        let in_class =
            |class| resources.iter().zip(&listed).filter(move |(resource, _)| resource.kind.register_class() == class);
        let order = [RegisterClass::ConstantBuffer, RegisterClass::UnorderedAccess, RegisterClass::ShaderResource];
        let buffers = order.into_iter().flat_map(in_class).filter_map(|(_, binding)| binding.buffer.clone()).collect();
        Bindings { resources: listed, buffers }
    }

    /// Those at some positions, for a library's function.
    pub fn subset(&self, positions: &[usize]) -> Bindings {
        let resources: Vec<_> =
            positions.iter().filter_map(|&position| self.resources.get(position).cloned()).collect();
        Bindings { buffers: resources.iter().filter_map(|binding| binding.buffer.clone()).collect(), resources }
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
    }
}

/// The first argument of a method.
pub trait Owner {
    /// What is listed by index.
    fn bindings(&self) -> Option<&Bindings>;

    /// What is found by name. For a function, that is all that its library has.
    fn named_bindings(&self) -> Option<&Bindings> {
        self.bindings()
    }
}

pub extern "system" fn buffer_at<T: Owner>(this: T, index: u32) -> *const BufferObject {
    this.bindings().and_then(|it| it.buffers.get(index as usize)).map_or(&raw const NO_BUFFER, Arc::as_ptr)
}

/// An array of structured buffers answers to its own name, and to its description's, which ends in `[0]`.
pub extern "system" fn buffer_named<T: Owner>(this: T, name: Text) -> *const BufferObject {
    let found = this.named_bindings().into_iter().flat_map(|it| &it.resources).find_map(|binding| {
        let buffer = binding.buffer.as_ref()?;
        (is_named(&binding.name, &name) || is_named(&buffer.value.as_ref()?.name, &name)).then_some(buffer)
    });
    found.map_or(&raw const NO_BUFFER, Arc::as_ptr)
}

pub extern "system" fn variable_named<T: Owner>(this: T, name: Text) -> *const VariableObject {
    let mut buffers = this.named_bindings().into_iter().flat_map(|it| &it.buffers);
    buffers.find_map(|buffer| buffers::find_variable(buffer, &name)).unwrap_or(&NO_VARIABLE)
}

fn describe<const PLACES: usize>(
    binding: Option<&Arc<Binding>>,
    absent: Status,
    out: Out<Description<PLACES>>,
) -> Status {
    guard(|| {
        let binding = binding.ok_or(absent)?;
        out.set(Description { name: binding.name.as_ptr(), numbers: binding.numbers, place: [binding.place; PLACES] })
    })
}

pub extern "system" fn resource_at<T: Owner, const PLACES: usize>(
    this: T,
    index: u32,
    out: Out<Description<PLACES>>,
) -> Status {
    describe(this.bindings().and_then(|it| it.resources.get(index as usize)), Status::INVALID_ARGUMENT, out)
}

pub extern "system" fn resource_named<T: Owner, const PLACES: usize>(
    this: T,
    name: Text,
    out: Out<Description<PLACES>>,
) -> Status {
    let found = this.named_bindings().and_then(|it| it.resources.iter().find(|binding| is_named(&binding.name, &name)));
    describe(found, Status::NOT_FOUND, out)
}
