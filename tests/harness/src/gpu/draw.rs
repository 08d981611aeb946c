//! Drawing into a case's render targets, with Direct3D's conventions: y is up, and clockwise faces the front.

use anyhow::{Context, Result};
use ash::{ext, vk};

use super::Gpu;
use super::resources::{Image, Resources};
use crate::case::Case;

struct Targets<'a> {
    colors: Vec<&'a Image>,
    depth: Option<&'a Image>,
    area: vk::Rect2D,
    layers: u32,
}

fn pipeline(
    gpu: &Gpu,
    case: &Case,
    stages: &[vk::PipelineShaderStageCreateInfo],
    resources: &Resources,
    targets: &Targets,
) -> Result<vk::Pipeline> {
    // Each attribute is four floats a vertex, in a buffer of its own.
    let locations = || resources.of_class('v').map(|attribute| attribute.register.number);
    let bindings: Vec<_> =
        locations().map(|binding| vk::VertexInputBindingDescription::default().binding(binding).stride(16)).collect();
    let format = vk::Format::R32G32B32A32_SFLOAT;
    let attributes: Vec<_> = locations()
        .map(|location| vk::VertexInputAttributeDescription { location, binding: location, format, offset: 0 })
        .collect();
    let input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(match case.patch_size {
        0 if case.points => vk::PrimitiveTopology::POINT_LIST,
        0 => vk::PrimitiveTopology::TRIANGLE_LIST,
        _ => vk::PrimitiveTopology::PATCH_LIST,
    });
    let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(case.patch_size);
    let (width, height) = (targets.area.extent.width as f32, targets.area.extent.height as f32);
    let (viewports, scissors) =
        ([vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth: 0.0, max_depth: 1.0 }], [targets.area]);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let raster =
        vk::PipelineRasterizationStateCreateInfo::default().front_face(vk::FrontFace::CLOCKWISE).line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::LESS);
    let masks = vec![
        vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        targets.colors.len()
    ];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&masks);
    let formats: Vec<_> = targets.colors.iter().map(|image| image.texture.format).collect();
    let mut rendering = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&formats)
        .depth_attachment_format(targets.depth.map(|image| image.texture.format).unwrap_or_default());
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .tessellation_state(&tessellation)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(resources.layout)
        .push_next(&mut rendering);
    Ok(unsafe { gpu.device.create_graphics_pipelines(Default::default(), &[info], None) }
        .map_err(|failure| failure.1)?[0])
}

pub fn draw(gpu: &Gpu, case: &Case, stages: &[vk::PipelineShaderStageCreateInfo], resources: &Resources) -> Result<()> {
    let images = || resources.of_class('r').filter_map(|target| target.image.as_ref());
    let first = images().next().context("a draw needs a render target, r0")?.texture;
    let targets = Targets {
        colors: images().filter(|image| !image.is_depth()).collect(),
        depth: images().find(|image| image.is_depth()),
        area: vk::Extent2D { width: first.size[0], height: first.size[1] }.into(),
        layers: first.layers,
    };
    let attachment = |image: &Image| {
        vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(vk::ImageLayout::GENERAL)
    };
    let colors: Vec<_> = targets.colors.iter().copied().map(attachment).collect();
    let depth = targets.depth.map(attachment).unwrap_or_default();
    let rendering = vk::RenderingInfo::default().render_area(targets.area).layer_count(targets.layers);
    resources.bind(gpu, vk::PipelineBindPoint::GRAPHICS, pipeline(gpu, case, stages, resources, &targets)?);
    let [x, y, z] = case.counts;
    unsafe {
        gpu.device.cmd_begin_rendering(gpu.commands, &rendering.color_attachments(&colors).depth_attachment(&depth));
        for attribute in resources.of_class('v') {
            gpu.device.cmd_bind_vertex_buffers(
                gpu.commands,
                attribute.register.number,
                &[attribute.buffer.handle],
                &[0],
            );
        }
        match case.shaders[0].role {
            "vs" => gpu.device.cmd_draw(gpu.commands, x, y, 0, 0),
            _ => ext::mesh_shader::Device::new(&gpu.instance, &gpu.device).cmd_draw_mesh_tasks(gpu.commands, x, y, z),
        }
        gpu.device.cmd_end_rendering(gpu.commands);
    }
    Ok(())
}
