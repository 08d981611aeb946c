//! The one scene that ray tests trace against, and ray-tracing pipelines.

use anyhow::Result;
use ash::{khr, vk};

use super::Gpu;
use super::resources::Resources;
use crate::case::Case;
use crate::value::words;

const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0];
const BOX: [f32; 6] = [0.0, 0.0, 0.0, 1.0, 1.0, 1.0];

fn upload(gpu: &Gpu, words: &[u32]) -> Result<vk::DeviceOrHostAddressConstKHR> {
    Ok(vk::DeviceOrHostAddressConstKHR { device_address: gpu.buffer_with(words)?.address })
}

/// Returns the structure and its address. No geometry is opaque, so any-hit shaders run.
fn build(
    gpu: &Gpu,
    kind: vk::GeometryTypeKHR,
    data: vk::AccelerationStructureGeometryDataKHR,
    count: u32,
) -> Result<(vk::AccelerationStructureKHR, u64)> {
    let api = khr::acceleration_structure::Device::new(&gpu.instance, &gpu.device);
    let level = match kind {
        vk::GeometryTypeKHR::INSTANCES => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
        _ => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
    };
    let once = vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION;
    let geometry = [vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data).flags(once)];
    let info = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometry);
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    let allocate = |bytes: u64| gpu.buffer(bytes.div_ceil(4) as usize);
    unsafe {
        api.get_acceleration_structure_build_sizes(
            vk::AccelerationStructureBuildTypeKHR::DEVICE,
            &info,
            &[count],
            &mut sizes,
        );
        let size = sizes.acceleration_structure_size;
        let storage =
            vk::AccelerationStructureCreateInfoKHR::default().ty(level).size(size).buffer(allocate(size)?.handle);
        let structure = api.create_acceleration_structure(&storage, None)?;
        let scratch = vk::DeviceOrHostAddressKHR { device_address: allocate(sizes.build_scratch_size)?.address };
        let range = [vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count)];
        api.cmd_build_acceleration_structures(
            gpu.commands,
            &[info.dst_acceleration_structure(structure).scratch_data(scratch)],
            &[&range],
        );
        gpu.barrier(&[]);
        let which = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(structure);
        Ok((structure, api.get_acceleration_structure_device_address(&which)))
    }
}

/// A `VkAccelerationStructureInstanceKHR` whose mask has one bit, the same as its hit group's number.
fn instance(group: u32, id: u32, [x, y, z]: [f32; 3], address: u64) -> Vec<u32> {
    let transform = [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z].map(f32::to_bits);
    [&transform[..], &[id | 1 << (24 + group), group, address as u32, (address >> 32) as u32]].concat()
}

/// The triangle moved to (0, 0, 2), with the ID 10, and the box moved to (2, 0, 3), with the ID 20.
pub fn scene(gpu: &Gpu) -> Result<vk::AccelerationStructureKHR> {
    use vk::{AccelerationStructureGeometryDataKHR as Data, GeometryTypeKHR as Kind};
    let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
        .vertex_format(vk::Format::R32G32B32_SFLOAT)
        .vertex_data(upload(gpu, &TRIANGLE.map(f32::to_bits))?)
        .vertex_stride(12)
        .max_vertex(2)
        .index_type(vk::IndexType::NONE_KHR);
    let aabbs =
        vk::AccelerationStructureGeometryAabbsDataKHR::default().data(upload(gpu, &BOX.map(f32::to_bits))?).stride(24);
    let placed = [
        instance(0, 10, [0.0, 0.0, 2.0], build(gpu, Kind::TRIANGLES, Data { triangles }, 1)?.1),
        instance(1, 20, [2.0, 0.0, 3.0], build(gpu, Kind::AABBS, Data { aabbs }, 1)?.1),
    ];
    let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(upload(gpu, &placed.concat())?);
    Ok(build(gpu, Kind::INSTANCES, Data { instances }, 2)?.0)
}

/// The groups of the four shader tables: ray generation, miss, hit and callable.
fn groups(case: &Case) -> [Vec<vk::RayTracingShaderGroupCreateInfoKHR<'static>>; 4] {
    use vk::RayTracingShaderGroupTypeKHR as Kind;
    let with_role = |role: &'static str| {
        (0..).zip(&case.shaders).filter(move |(_, shader)| shader.role == role).map(|(index, _)| index)
    };
    let first = |role| with_role(role).next().unwrap_or(vk::SHADER_UNUSED_KHR);
    let empty = vk::RayTracingShaderGroupCreateInfoKHR::default()
        .general_shader(vk::SHADER_UNUSED_KHR)
        .closest_hit_shader(vk::SHADER_UNUSED_KHR)
        .any_hit_shader(vk::SHADER_UNUSED_KHR)
        .intersection_shader(vk::SHADER_UNUSED_KHR);
    let general = |role| with_role(role).map(|index| empty.ty(Kind::GENERAL).general_shader(index)).collect();
    let triangle =
        empty.ty(Kind::TRIANGLES_HIT_GROUP).closest_hit_shader(first("closest")).any_hit_shader(first("any"));
    let procedural = with_role("intersection").next().map_or(empty.ty(Kind::TRIANGLES_HIT_GROUP), |index| {
        empty.ty(Kind::PROCEDURAL_HIT_GROUP).intersection_shader(index).closest_hit_shader(first("box-closest"))
    });
    [general("raygen"), general("miss"), vec![triangle, procedural], general("callable")]
}

pub fn trace(
    gpu: &Gpu,
    case: &Case,
    stages: &[vk::PipelineShaderStageCreateInfo],
    resources: &Resources,
) -> Result<()> {
    let api = khr::ray_tracing_pipeline::Device::new(&gpu.instance, &gpu.device);
    let tables = groups(case);
    let groups = tables.concat();
    let info = vk::RayTracingPipelineCreateInfoKHR::default()
        .stages(stages)
        .groups(&groups)
        .max_pipeline_ray_recursion_depth(2);
    let mut properties = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
    unsafe {
        gpu.instance.get_physical_device_properties2(
            gpu.physical,
            &mut vk::PhysicalDeviceProperties2::default().push_next(&mut properties),
        );
        let pipelines = api.create_ray_tracing_pipelines(
            Default::default(),
            Default::default(),
            &[info.layout(resources.layout)],
            None,
        );
        let pipeline = pipelines.map_err(|failure| failure.1)?[0];
        let stride = properties.shader_group_handle_size as usize;
        let handles =
            api.get_ray_tracing_shader_group_handles(pipeline, 0, groups.len() as u32, groups.len() * stride)?;
        let (mut regions, mut rest) = (Vec::new(), &handles[..]);
        for table in &tables {
            let own;
            (own, rest) = rest.split_at(table.len() * stride);
            let device_address = gpu.buffer_with(&words(own))?.address;
            regions.push(vk::StridedDeviceAddressRegionKHR {
                device_address,
                stride: stride as u64,
                size: own.len() as u64,
            });
        }
        resources.bind(gpu, vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline);
        let [x, y, z] = case.counts;
        api.cmd_trace_rays(gpu.commands, &regions[0], &regions[1], &regions[2], &regions[3], x, y, z);
    }
    Ok(())
}
