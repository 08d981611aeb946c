//! The variables and types of images, samplers and buffers.

use hlslc_interface::{Dimension, ImageAccess, ResourceKind, Scalar, Writability};
use hlslc_ir::{FunctionId, Global, GlobalId, Resource, ResourceType, Space, Type, TypeKind, Types};
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Dim, ImageFormat, Op as Code, StorageClass};

use super::Writer;
use super::binary::Id;
use super::variables::Variable;
use crate::bindings::element_count;
use crate::descriptors::{Heap, resource_type};
use crate::layout::{Shape, ShapeId};
use crate::{Extension, Slot, TargetEnvironment, image_format};

/// `OpTypeImage`'s word for "may or may not be a depth image".
const UNKNOWN_DEPTH: u32 = 2;

/// Whether the image is read and written without a sampler.
pub fn is_storage_image(kind: ResourceKind) -> bool {
    kind.is_writable() || matches!(kind, ResourceKind::SubpassInput { .. })
}

pub fn is_buffer(kind: ResourceKind) -> bool {
    use ResourceKind::*;
    kind.is_structured() || matches!(kind, ByteAddressBuffer(_) | ConstantBuffer | TextureBuffer)
}

impl<'a> Writer<'a> {
    /// The scalar that an image's instructions take and give.
    pub(super) fn sampled_scalar(&self, ty: ResourceType) -> Scalar {
        match ty.element.as_vector().map_or(Scalar::F32, |(scalar, _)| scalar) {
            Scalar::F16 if self.options.environment == TargetEnvironment::Universal1_5 => Scalar::F16,
            scalar => image_format::sampled_scalar(scalar),
        }
    }

    pub(super) fn image_format(&self, ty: ResourceType, resource: Option<&Resource>) -> ImageFormat {
        let has_format = matches!(ty.kind, ResourceKind::Image(Dimension::Buffer, _)) || ty.kind.is_writable();
        match resource.and_then(|resource| resource.binding.image_format) {
            Some(format) => image_format::declared(format),
            None if has_format && !self.options.unknown_image_format => image_format::implied(ty.element),
            None => ImageFormat::Unknown,
        }
    }

    pub(super) fn image_type(&mut self, ty: ResourceType, resource: Option<&Resource>) -> Id {
        let (dimension, is_storage) = (ty.kind.dimension(), is_storage_image(ty.kind));
        let (dim, capability) = match (dimension, is_storage) {
            (None, _) => (Dim::DimSubpassData, Some(Capability::InputAttachment)),
            (Some(Dimension::Buffer), false) => (Dim::DimBuffer, Some(Capability::SampledBuffer)),
            (Some(Dimension::Buffer), true) => (Dim::DimBuffer, Some(Capability::ImageBuffer)),
            (Some(Dimension::D1 | Dimension::D1Array), false) => (Dim::Dim1D, Some(Capability::Sampled1D)),
            (Some(Dimension::D1 | Dimension::D1Array), true) => (Dim::Dim1D, Some(Capability::Image1D)),
            (Some(Dimension::D3), _) => (Dim::Dim3D, None),
            (Some(Dimension::Cube | Dimension::CubeArray), _) => (Dim::DimCube, None),
            (Some(Dimension::D2Multisampled), true) => (Dim::Dim2D, Some(Capability::StorageImageMultisample)),
            (Some(Dimension::D2MultisampledArray), true) => {
                self.require(Capability::StorageImageMultisample);
                (Dim::Dim2D, Some(Capability::ImageMSArray))
            }
            _ => (Dim::Dim2D, None),
        };
        capability.into_iter().for_each(|capability| self.require(capability));
        let format = self.image_format(ty, resource);
        if image_format::is_extended(format) {
            self.require(Capability::StorageImageExtendedFormats);
        }
        let scalar = self.sampled_scalar(ty);
        match scalar {
            Scalar::I64 | Scalar::U64 => self.require_from(Extension::ImageInt64, Capability::Int64ImageEXT),
            Scalar::F64 => drop(self.error("Vulkan's images cannot have elements of type double")),
            _ => {}
        }
        let is_multisampled = dimension.is_some_and(Dimension::is_multisampled)
            || ty.kind == ResourceKind::SubpassInput { multisampled: true };
        let operands = [
            self.type_id(Type::scalar(scalar)),
            dim as u32,
            if matches!(ty.kind, ResourceKind::SampledImage(_)) { 0 } else { UNKNOWN_DEPTH },
            dimension.is_some_and(Dimension::is_array).into(),
            is_multisampled.into(),
            if is_storage { 2 } else { 1 },
            format as u32,
        ];
        self.binary.declare_type(Code::TypeImage, &operands)
    }

    /// Whether the descriptor holds an image and its sampler together.
    pub(super) fn is_combined(ty: ResourceType, resource: Option<&Resource>) -> bool {
        match ty.kind {
            ResourceKind::SampledImage(_) => true,
            ResourceKind::Image(dimension, Writability::ReadOnly) if dimension != Dimension::Buffer => {
                resource.is_some_and(|resource| resource.binding.combined_image_sampler)
            }
            _ => false,
        }
    }

    /// The type of any descriptor but a buffer.
    pub(super) fn descriptor_type(&mut self, ty: ResourceType, resource: Option<&Resource>) -> Id {
        match ty.kind {
            ResourceKind::Sampler | ResourceKind::ComparisonSampler => self.binary.declare_type(Code::TypeSampler, &[]),
            ResourceKind::AccelerationStructure => self.acceleration_structure_type(),
            kind if is_buffer(kind) => self.error("a buffer cannot be passed as a value in SPIR-V"),
            _ => {
                let image = self.image_type(ty, resource);
                if Self::is_combined(ty, resource) {
                    self.binary.declare_type(Code::TypeSampledImage, &[image])
                } else {
                    image
                }
            }
        }
    }

    pub(super) fn acceleration_structure_type(&mut self) -> Id {
        let traces_rays = self.module.entry_points.iter().any(|entry| entry.stage.is_ray_tracing());
        if traces_rays || !self.options.permits(Extension::RayQuery) {
            self.require_ray_tracing();
        } else {
            self.require_from(Extension::RayQuery, Capability::RayQueryKHR);
        }
        self.binary.declare_type(Code::TypeAccelerationStructureKHR, &[])
    }

    pub(super) fn declare_descriptor(&mut self, id: GlobalId, global: &Global, resource: &'a Resource) -> Variable {
        let types = &self.module.pool.types;
        let ty =
            resource_type(self.module, id).unwrap_or(ResourceType { kind: ResourceKind::Sampler, element: Type::VOID });
        let (element, class, shape) = if is_buffer(ty.kind) {
            self.declare_block(id, ty, resource)
        } else {
            (self.descriptor_type(ty, Some(resource)), StorageClass::UniformConstant as u32, ShapeId::LOGICAL)
        };
        if let Some(&heap) = self.descriptors.heaps.get(&id).filter(|_| self.options.uses_device_heaps) {
            if is_buffer(ty.kind) {
                self.error("with -fspv-use-descriptor-heap, a heap gives only textures, typed buffers and samplers");
            }
            if matches!(ty.kind, ResourceKind::Sampler | ResourceKind::ComparisonSampler) != (heap == Heap::Samplers) {
                self.error("samplers, and nothing else, must come from SamplerDescriptorHeap");
            }
            let variable = self.device_heap(heap, element);
            if is_coherent(ty, resource) && !self.has_vulkan_memory_model {
                self.binary.decorate_once(variable.id, Decoration::Coherent);
            }
            return variable;
        }
        // Vulkan has only one dimension of descriptors.
        let length = element_count(types, global.ty);
        if length.is_none() {
            self.require_from(Extension::DescriptorIndexing, Capability::RuntimeDescriptorArray);
        }
        let whole =
            if types.as_resource(global.ty).is_some() { element } else { self.array_type(element, length, None) };
        let variable = Variable { element, shape, ..self.add_variable(id.0, &global.name, class, whole) };

        let binding = &resource.binding;
        self.decorate_slot(id, variable.id);
        if let Some(index) = binding.input_attachment_index {
            self.binary.decorate(variable.id, Decoration::InputAttachmentIndex, &[index]);
        }
        if is_coherent(ty, resource) && !self.has_vulkan_memory_model {
            self.binary.decorate(variable.id, Decoration::Coherent, &[]);
        }
        if self.descriptors.aliased.contains(&id) {
            self.binary.decorate(variable.id, Decoration::Aliased, &[]);
        }
        self.decorate_inline(variable.id, None, &binding.spirv);
        if self.options.reflect {
            self.describe_descriptor(id, variable.id, ty, resource);
        }
        variable
    }

    pub(super) fn decorate_slot(&mut self, id: GlobalId, variable: Id) {
        if let Some(&Slot { set, binding }) = self.descriptors.slots.get(&id) {
            self.binary.decorate(variable, Decoration::DescriptorSet, &[set]);
            self.binary.decorate(variable, Decoration::Binding, &[binding]);
        }
    }

    /// The struct that a buffer's variable holds, its storage class, and the shape of its contents.
    fn declare_block(&mut self, id: GlobalId, ty: ResourceType, resource: &Resource) -> (Id, u32, ShapeId) {
        let (types, rule) = (&self.module.pool.types, self.options.layout.buffer_rule(ty.kind, &resource.binding));
        let (storage, uniform) = (self.storage_class(Space::Storage), StorageClass::Uniform as u32);
        let (class, capability) = match ty.kind {
            _ if resource.binding.push_constant => {
                (StorageClass::PushConstant as u32, Capability::StoragePushConstant16)
            }
            _ if resource.binding.shader_record => {
                self.require_ray_tracing();
                let class = StorageClass::ShaderRecordBufferKHR as u32;
                (class, Capability::UniformAndStorageBuffer16BitAccess)
            }
            ResourceKind::ConstantBuffer => (uniform, Capability::UniformAndStorageBuffer16BitAccess),
            ResourceKind::TextureBuffer => (storage, Capability::StorageBuffer16BitAccess),
            _ => (storage, Capability::StorageBuffer16BitAccess),
        };
        if self.has_16_bit_parts(ty.element) {
            self.require_from(Extension::Storage16Bit, capability);
        }
        let is_struct = matches!(ty.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
        let element = if ty.element == Type::VOID { Type::U32 } else { ty.element };
        let mut layout = self.layouts.of(element, resource.matrix, rule, self.diagnostics);
        if !is_struct {
            layout = self.layouts.array(layout, 1, rule);
        }
        if layout.size > i32::MAX as u32 {
            self.error("this buffer is larger than 2 GiB");
        } else if layout.straddles() {
            self.error(crate::layout::STRADDLE);
        }
        let name = self.block_name(id, ty, resource);
        let key = (name, element, layout.shape, class);
        if let Some(&known) = self.blocks.get(&key) {
            return (known, class, layout.shape);
        }
        let (block, members) = match (self.layouts.shape(layout.shape).clone(), types.as_struct(element)) {
            (Shape::Struct(fields), Some(definition)) => {
                (self.declare_struct(definition, Some(&fields), ""), fields.len())
            }
            (Shape::Array { element: shape, stride }, _) => {
                let element = self.stored_type_id(element, shape);
                let array = self.array_type(element, None, Some(stride));
                (self.declare_wrapper(array, layout.shape), 1)
            }
            _ => (self.error("a constant buffer must hold a struct"), 0),
        };
        self.binary.name(block, &key.0);
        let is_storage = ty.kind != ResourceKind::ConstantBuffer;
        self.binary.decorate(
            block,
            if is_storage && class == uniform { Decoration::BufferBlock } else { Decoration::Block },
            &[],
        );
        if is_storage && !ty.kind.is_writable() && !self.descriptors.owners.contains_key(&id) {
            (0..members as u32)
                .for_each(|member| self.binary.decorate_member(block, member, Decoration::NonWritable, &[]));
        }
        self.blocks.insert(key, block);
        (block, class, layout.shape)
    }

    fn block_name(&self, id: GlobalId, ty: ResourceType, resource: &Resource) -> String {
        let element = type_name(&self.module.pool.types, ty.element);
        match ty.kind {
            _ if self.descriptors.owners.contains_key(&id) => format!("type.{element}"),
            _ if resource.is_block && resource.binding.shader_record => {
                format!("type.ShaderRecordBufferKHR.{}", self.module.global(id).name)
            }
            _ if resource.is_block => format!("type.{}", self.module.global(id).name),
            _ if resource.is_bare_struct => format!("type.PushConstant.{element}"),
            ResourceKind::ByteAddressBuffer(_) => format!("type.{}", kind_name(ty.kind)),
            kind => format!("type.{}.{element}", kind_name(kind)),
        }
    }

    /// `-fspv-reflect`.
    fn describe_descriptor(&mut self, id: GlobalId, variable: Id, ty: ResourceType, resource: &Resource) {
        if let Some(&counter) = self.descriptors.counters.get(&id) {
            let Variable { id: counter, number, .. } = self.variable(counter);
            // An id in a decoration must be declared before the decoration's target.
            self.variables.declarations[number].order = None;
            self.require_extension(Extension::HlslFunctionality);
            self.binary.decorations.push(Code::DecorateId, &[variable, Decoration::CounterBuffer as u32, counter], &[]);
        }
        let is_sampler = matches!(ty.kind, ResourceKind::Sampler | ResourceKind::ComparisonSampler);
        let is_implied = self.descriptors.owners.contains_key(&id) || self.module.global(id).name == "$Globals";
        if is_sampler || is_implied || !self.descriptors.slots.contains_key(&id) {
            return;
        }
        let text = match (resource.is_block, ty.kind, ty.element) {
            (true, ResourceKind::ConstantBuffer, _) => "cbuffer".into(),
            (true, ..) => "tbuffer".into(),
            (_, kind, Type::VOID) => kind_name(kind).to_ascii_lowercase(),
            (_, kind, element) => {
                format!("{}:<{}>", kind_name(kind).to_ascii_lowercase(), source_name(&self.module.pool.types, element))
            }
        };
        self.require_extension(Extension::UserType);
        self.decorate_for_reflection(variable, Decoration::UserTypeGOOGLE, &text);
    }

    /// Marks storage images that are only read or only written, as declared or, by request, as used.
    pub(super) fn decorate_image_access(&mut self) {
        let module = self.module;
        let mut usage = Vec::new();
        let mut sharers: FxHashMap<Slot, u32> = FxHashMap::default();
        if self.options.infer_image_access {
            let functions: Vec<FunctionId> = (0..module.functions.len() as u32).map(FunctionId).collect();
            usage = hlslc_opt::global_usage(module, &functions);
            let bound = self.descriptors.slots.iter().filter(|(id, _)| !self.descriptors.flattened.contains(id));
            bound.for_each(|(_, &slot)| *sharers.entry(slot).or_default() += 1);
        }
        for (id, _, resource) in module.resources() {
            let ty = resource_type(module, id)
                .filter(|ty| matches!(ty.kind, ResourceKind::Image(..)) && ty.kind.is_writable());
            let (Some(ty), Some(variable)) = (ty, self.variables.declared(id)) else { continue };
            let inferred = || {
                let is_alone = sharers.get(self.descriptors.slots.get(&id)?) == Some(&1);
                let usage = usage.get(id.index()).filter(|_| is_alone && !is_coherent(ty, resource))?;
                match (usage.read, usage.written) {
                    (true, false) => Some(ImageAccess::ReadOnly),
                    (false, true) => Some(ImageAccess::WriteOnly),
                    _ => None,
                }
            };
            match resource.binding.access.or_else(inferred) {
                Some(ImageAccess::ReadOnly) => self.binary.decorate(variable.id, Decoration::NonWritable, &[]),
                Some(ImageAccess::WriteOnly) => self.binary.decorate(variable.id, Decoration::NonReadable, &[]),
                _ => {}
            }
        }
    }
}

/// An ordered view is coherent too: the interlock orders its accesses, but doesn't make them visible.
pub fn is_coherent(ty: ResourceType, resource: &Resource) -> bool {
    resource.binding.coherence != hlslc_interface::Coherence::None
        || ty.kind.writability() == Writability::RasterizerOrdered
}

fn kind_name(kind: ResourceKind) -> String {
    let image = |dimension: Dimension| {
        let shapes = ["", "1D", "1DArray", "2D", "2DArray", "2DMS", "2DMSArray", "3D", "Cube", "CubeArray"];
        if dimension == Dimension::Buffer { "Buffer".into() } else { format!("Texture{}", shapes[dimension as usize]) }
    };
    let (writability, name): (Writability, String) = match kind {
        ResourceKind::Image(dimension, writability) => (writability, image(dimension)),
        ResourceKind::ByteAddressBuffer(writability) => (writability, "ByteAddressBuffer".into()),
        ResourceKind::StructuredBuffer(writability) => (writability, "StructuredBuffer".into()),
        ResourceKind::SampledImage(dimension) => return format!("Sampled{}", image(dimension)),
        ResourceKind::AppendBuffer => return "AppendStructuredBuffer".into(),
        ResourceKind::ConsumeBuffer => return "ConsumeStructuredBuffer".into(),
        ResourceKind::ConstantBuffer => return "ConstantBuffer".into(),
        ResourceKind::TextureBuffer => return "TextureBuffer".into(),
        ResourceKind::AccelerationStructure => return "RaytracingAccelerationStructure".into(),
        ResourceKind::SubpassInput { multisampled } => {
            return ["SubpassInput", "SubpassInputMS"][usize::from(multisampled)].into();
        }
        ResourceKind::Sampler | ResourceKind::ComparisonSampler | ResourceKind::Feedback { .. } => {
            return String::new();
        }
    };
    format!("{}{name}", ["", "RW", "RasterizerOrdered"][writability as usize])
}

/// As DXC spells an element inside the name of a block: `v4float`, `mat2v3float`.
fn type_name(types: &Types, ty: Type) -> String {
    match types.kind(ty) {
        TypeKind::Scalar(scalar) => match scalar {
            Scalar::I16 => "short",
            Scalar::U16 => "ushort",
            Scalar::I64 => "int64",
            Scalar::U64 => "uint64",
            _ => scalar.name(),
        }
        .into(),
        TypeKind::Vector(_, length) => format!("v{length}{}", type_name(types, types.part(ty, 0))),
        TypeKind::Matrix { rows, .. } => format!("mat{rows}{}", type_name(types, types.part(ty, 0))),
        TypeKind::Struct(id) => types.structure(id).name.as_str().into(),
        _ => String::new(),
    }
}

/// As HLSL spells it.
fn source_name(types: &Types, ty: Type) -> String {
    match types.kind(ty) {
        TypeKind::Scalar(scalar) => scalar.name().into(),
        TypeKind::Vector(scalar, length) => format!("{}{length}", scalar.name()),
        TypeKind::Matrix { scalar, rows, columns } => format!("{}{rows}x{columns}", scalar.name()),
        _ => type_name(types, ty),
    }
}
