//! A case's buffers, textures and samplers, and the descriptor set that holds them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use ash::vk::{self, DescriptorType};

use super::{Buffer, Gpu, rays};
use crate::case::Case;
use crate::resource::{Register, Resource, Shape, Texture, UNWRITTEN};
use crate::value::Value;

const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub struct Image {
    pub texture: Texture,
    pub view: vk::ImageView,
    handle: vk::Image,
}

pub struct Created {
    pub register: Register,
    /// A texture's contents pass through this on their way in and out.
    pub buffer: Buffer,
    pub image: Option<Image>,
}

pub struct Resources {
    pub list: Vec<Created>,
    pub layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    push_constants: Vec<u8>,
}

fn descriptor_type(resource: &Resource) -> DescriptorType {
    match (resource.shape, resource.register.class) {
        (Shape::Buffer, 'b') => DescriptorType::UNIFORM_BUFFER,
        (Shape::Buffer, _) => DescriptorType::STORAGE_BUFFER,
        (Shape::TypedBuffer(_), 'u') => DescriptorType::STORAGE_TEXEL_BUFFER,
        (Shape::TypedBuffer(_), _) => DescriptorType::UNIFORM_TEXEL_BUFFER,
        (Shape::Texture(_), 'u') => DescriptorType::STORAGE_IMAGE,
        (Shape::Texture(_), _) => DescriptorType::SAMPLED_IMAGE,
        (Shape::Sampler { .. }, _) => DescriptorType::SAMPLER,
        (Shape::Scene, _) => DescriptorType::ACCELERATION_STRUCTURE_KHR,
    }
}

fn words(values: &[Value], created: &[Created]) -> Result<Vec<u32>> {
    let word = |value: &Value| match *value {
        Value::Bits(bits) => Ok(bits),
        Value::Float(float) | Value::Near(float) => Ok(float.to_bits()),
        Value::Any => Ok(UNWRITTEN),
        Value::Address { of, is_high } => {
            let resource =
                created.iter().find(|resource| resource.register == of).with_context(|| format!("there is no {of}"))?;
            Ok((resource.buffer.address >> if is_high { 32 } else { 0 }) as u32)
        }
    };
    values.iter().map(word).collect()
}

impl Image {
    pub fn is_depth(&self) -> bool {
        aspect(&self.texture) == vk::ImageAspectFlags::DEPTH
    }

    fn new(gpu: &Gpu, texture: Texture, class: char) -> Result<Image> {
        use vk::ImageUsageFlags as Usage;
        let usage = match class {
            'u' => Usage::STORAGE,
            'r' if aspect(&texture) == vk::ImageAspectFlags::DEPTH => Usage::DEPTH_STENCIL_ATTACHMENT,
            'r' => Usage::COLOR_ATTACHMENT,
            _ => Usage::SAMPLED,
        };
        let (kind, flags) = match texture.view {
            vk::ImageViewType::TYPE_1D => (vk::ImageType::TYPE_1D, Default::default()),
            vk::ImageViewType::TYPE_3D => (vk::ImageType::TYPE_3D, Default::default()),
            vk::ImageViewType::CUBE => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::CUBE_COMPATIBLE),
            _ => (vk::ImageType::TYPE_2D, Default::default()),
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(kind)
            .format(texture.format)
            .extent(extent(texture.size))
            .mip_levels(texture.levels)
            .array_layers(texture.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect(&texture))
            .level_count(texture.levels)
            .layer_count(texture.layers);
        unsafe {
            let handle = gpu.device.create_image(&info, None)?;
            gpu.device.bind_image_memory(handle, gpu.allocate(gpu.device.get_image_memory_requirements(handle))?, 0)?;
            gpu.barrier(&[vk::ImageMemoryBarrier::default().image(handle).new_layout(LAYOUT).subresource_range(whole)]);
            let view = vk::ImageViewCreateInfo::default().image(handle).view_type(texture.view).format(texture.format);
            Ok(Image { texture, handle, view: gpu.device.create_image_view(&view.subresource_range(whole), None)? })
        }
    }

    /// Each level follows the one before it in the buffer.
    fn regions(&self) -> Vec<vk::BufferImageCopy> {
        let texture = &self.texture;
        let region = |level| {
            let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect(texture)).layer_count(texture.layers);
            vk::BufferImageCopy::default()
                .buffer_offset((0..level).map(|earlier| 4 * u64::from(texture.level_words(earlier))).sum())
                .image_subresource(layers.mip_level(level))
                .image_extent(extent(texture.level_size(level)))
        };
        (0..texture.levels).map(region).collect()
    }
}

fn aspect(texture: &Texture) -> vk::ImageAspectFlags {
    if texture.format == vk::Format::D32_SFLOAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
}

fn extent([width, height, depth]: [u32; 3]) -> vk::Extent3D {
    vk::Extent3D { width, height, depth }
}

fn sampler(gpu: &Gpu, is_linear: bool, wraps: bool, compares: bool) -> Result<vk::Sampler> {
    let filter = if is_linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    let address = if wraps { vk::SamplerAddressMode::REPEAT } else { vk::SamplerAddressMode::CLAMP_TO_EDGE };
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .address_mode_u(address)
        .address_mode_v(address)
        .address_mode_w(address)
        .compare_enable(compares)
        .compare_op(vk::CompareOp::LESS)
        .max_lod(vk::LOD_CLAMP_NONE);
    Ok(unsafe { gpu.device.create_sampler(&info, None) }?)
}

fn write_descriptor(gpu: &Gpu, write: vk::WriteDescriptorSet, shape: Shape, created: &Created) -> Result<()> {
    let update =
        |write: vk::WriteDescriptorSet| unsafe { gpu.device.update_descriptor_sets(&[write.descriptor_count(1)], &[]) };
    let buffer = created.buffer.handle;
    match shape {
        Shape::Buffer => {
            update(write.buffer_info(&[vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }]))
        }
        Shape::TypedBuffer(format) => {
            let info = vk::BufferViewCreateInfo::default().buffer(buffer).format(format).range(vk::WHOLE_SIZE);
            update(write.texel_buffer_view(&[unsafe { gpu.device.create_buffer_view(&info, None) }?]));
        }
        Shape::Texture(_) => {
            let view = created.image.as_ref().context("a texture has an image")?.view;
            update(write.image_info(&[vk::DescriptorImageInfo::default().image_view(view).image_layout(LAYOUT)]));
        }
        Shape::Sampler { is_linear, wraps, compares } => {
            update(
                write.image_info(&[
                    vk::DescriptorImageInfo::default().sampler(sampler(gpu, is_linear, wraps, compares)?)
                ]),
            );
        }
        Shape::Scene => {
            let scene = [rays::scene(gpu)?];
            update(write.push_next(
                &mut vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&scene),
            ));
        }
    }
    Ok(())
}

/// Resources that share a register are the elements of an array.
fn descriptor_set(gpu: &Gpu, case: &Case, created: &[Created]) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
    let (mut bindings, mut writes) = (BTreeMap::new(), Vec::new());
    for (resource, created) in case.resources.iter().zip(created) {
        let Some(number) = resource.register.binding() else { continue };
        let kind = descriptor_type(resource);
        let empty = vk::DescriptorSetLayoutBinding::default().binding(number).stage_flags(vk::ShaderStageFlags::ALL);
        let binding = bindings.entry(number).or_insert(empty.descriptor_type(kind));
        let write = vk::WriteDescriptorSet::default().dst_binding(number).descriptor_type(kind);
        writes.push((write.dst_array_element(binding.descriptor_count), resource.shape, created));
        binding.descriptor_count += 1;
    }
    let bindings: Vec<_> = bindings.into_values().collect();
    let size = |binding: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
        ty: binding.descriptor_type,
        descriptor_count: binding.descriptor_count,
    };
    let sizes: Vec<_> = bindings.iter().map(size).collect();
    unsafe {
        let layout = gpu
            .device
            .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)?;
        let pool = gpu
            .device
            .create_descriptor_pool(&vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes), None)?;
        let set = gpu.device.allocate_descriptor_sets(
            &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&[layout]),
        )?[0];
        for (write, shape, created) in writes {
            write_descriptor(gpu, write.dst_set(set), shape, created)?;
        }
        Ok((layout, set))
    }
}

impl Resources {
    pub fn new(gpu: &Gpu, case: &Case) -> Result<Resources> {
        let mut list = Vec::new();
        for resource in &case.resources {
            let (register, buffer) = (resource.register, gpu.buffer(resource.data.len())?);
            let image = match resource.shape {
                Shape::Texture(texture) => Some(Image::new(gpu, texture, register.class)?),
                _ => None,
            };
            list.push(Created { register, buffer, image });
        }
        for (resource, created) in case.resources.iter().zip(&list) {
            created.buffer.write(&words(&resource.data, &list)?);
            if let Some(image) = &created.image {
                unsafe {
                    gpu.device.cmd_copy_buffer_to_image(
                        gpu.commands,
                        created.buffer.handle,
                        image.handle,
                        LAYOUT,
                        &image.regions(),
                    )
                };
            }
        }
        let (set_layout, set) = descriptor_set(gpu, case, &list)?;
        let (sets, constants) =
            ([set_layout], [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size: 128 }]);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
        let push_constants = words(&case.push_constants, &list)?.into_iter().flat_map(u32::to_le_bytes).collect();
        Ok(Resources { list, layout: unsafe { gpu.device.create_pipeline_layout(&info, None) }?, set, push_constants })
    }

    pub fn bind(&self, gpu: &Gpu, point: vk::PipelineBindPoint, pipeline: vk::Pipeline) {
        unsafe {
            gpu.device.cmd_bind_pipeline(gpu.commands, point, pipeline);
            gpu.device.cmd_bind_descriptor_sets(gpu.commands, point, self.layout, 0, &[self.set], &[]);
            if !self.push_constants.is_empty() {
                gpu.device.cmd_push_constants(
                    gpu.commands,
                    self.layout,
                    vk::ShaderStageFlags::ALL,
                    0,
                    &self.push_constants,
                );
            }
        }
    }

    pub fn of_class(&self, class: char) -> impl Iterator<Item = &Created> {
        self.list.iter().filter(move |resource| resource.register.class == class)
    }

    pub fn copy_textures_back(&self, gpu: &Gpu) {
        for created in &self.list {
            if let Some(image) = &created.image {
                unsafe {
                    gpu.device.cmd_copy_image_to_buffer(
                        gpu.commands,
                        image.handle,
                        LAYOUT,
                        created.buffer.handle,
                        &image.regions(),
                    )
                };
            }
        }
    }
}
