//! The rules for an entry point's attributes and execution modes.

use hlslc_interface::{Partitioning, Stage, SystemValue, VulkanMode};
use hlslc_ir::{EntryPoint, ExecutionMode, ModeOperand, Module};
use hlslc_source::Diagnostics;
use spirv::ExecutionMode as Mode;

use crate::{Extension, Options, TargetEnvironment};

pub fn check_attributes(module: &Module, entry: &EntryPoint, options: &Options, diagnostics: &mut Diagnostics) {
    use VulkanMode::*;
    let attributes = &entry.attributes;
    let count = |modes: [VulkanMode; 3]| modes.iter().filter(|mode| attributes.vulkan_modes.contains(mode)).count();
    let has_conservative_depth = entry.varyings.iter().any(|&id| {
        let value = module.global(id).varying().and_then(|varying| varying.semantic.system_value());
        matches!(value, Some(SystemValue::DepthLessEqual | SystemValue::DepthGreaterEqual))
    });
    let is_geometry = entry.stage == Stage::Geometry;
    let faults = [
        (
            has_conservative_depth && attributes.vulkan_modes.contains(&DepthUnchanged),
            "[[vk::depth_unchanged]] contradicts SV_DepthLessEqual and SV_DepthGreaterEqual",
        ),
        (is_geometry && attributes.max_vertex_count == Some(0), "in Vulkan, [maxvertexcount] must be at least 1"),
        (is_geometry && attributes.instances == Some(0), "[instance] must be at least 1"),
        (attributes.partitioning == Some(Partitioning::Pow2), "Vulkan has no pow2 partitioning"),
        (
            count([StencilUnchangedFront, StencilGreaterEqualFront, StencilLessEqualFront]) > 1,
            "there can be only one vk::stencil_ref attribute for front faces",
        ),
        (
            count([StencilUnchangedBack, StencilGreaterEqualBack, StencilLessEqualBack]) > 1,
            "there can be only one vk::stencil_ref attribute for back faces",
        ),
        (entry.streams.windows(2).any(|pair| pair[0] != pair[1]), "all output streams must have the same primitive"),
        (
            entry.stage.is_ray_tracing()
                && options.environment.spirv_minor() < 4
                && !options.permits(Extension::NvRayTracing),
            "ray tracing needs -fspv-target-env=vulkan1.1spirv1.4 or later",
        ),
        (
            matches!(entry.stage, Stage::Mesh | Stage::Amplification)
                && options.environment.spirv_minor() < 4
                && options.permits(Extension::MeshShader),
            "SPV_EXT_mesh_shader needs -fspv-target-env=vulkan1.1spirv1.4 or later",
        ),
        (
            entry.stage == Stage::Node && options.environment.spirv_minor() < 6,
            "a node shader needs -fspv-target-env=vulkan1.3",
        ),
        (entry.stage.has_thread_groups() && attributes.threads.is_none(), "the entry point needs [numthreads]"),
        (entry.stage == Stage::Mesh && entry.mesh.max_vertices == 0, "a mesh shader needs a 'vertices' output"),
        (entry.stage == Stage::Mesh && entry.mesh.max_primitives == 0, "a mesh shader needs an 'indices' output"),
        (is_geometry && entry.input_primitive.is_none(), "a geometry shader needs an input primitive"),
    ];
    for (_, message) in faults.into_iter().filter(|fault| fault.0) {
        diagnostics.error(entry.span, message);
    }
    if entry.stage == Stage::Node {
        diagnostics.push(hlslc_source::Diagnostic::advice(
            "vk-experimental",
            attributes.stage_span.unwrap_or(entry.span),
            "SPV_AMDX_shader_enqueue, which a node needs, is provisional and may change",
        ));
    }
    if let Some(size) = attributes.wave_size {
        let message = "[WaveSize] is ignored: in Vulkan the pipeline chooses the subgroup size";
        diagnostics.warning("vk-ignored-features", size.span, message);
    }
}

/// The modes of `vk::ext_execution_mode` that Vulkan is known to forbid. Any other is written as it is given.
pub fn check_inline_modes(module: &Module, entry: &EntryPoint, options: &Options, diagnostics: &mut Diagnostics) {
    let is_vulkan = options.environment != TargetEnvironment::Universal1_5;
    for written in &entry.execution_modes {
        let message = match Mode::from_u32(written.mode) {
            Some(Mode::OriginLowerLeft) => "a pixel shader's origin is always at the upper left",
            Some(Mode::PixelCenterInteger) if is_vulkan => "Vulkan has no execution mode PixelCenterInteger",
            Some(Mode::LocalSize | Mode::LocalSizeId) if !entry.stage.has_thread_groups() => {
                "only a shader with thread groups can set their size"
            }
            Some(Mode::LocalSize) if constant_size(module, written) != entry.attributes.threads => {
                "the execution mode LocalSize contradicts [numthreads]"
            }
            Some(Mode::LocalSizeId) if is_vulkan && options.environment < TargetEnvironment::Vulkan1_3 => {
                "the execution mode LocalSizeId needs -fspv-target-env=vulkan1.3"
            }
            _ if written.by_id && options.environment == TargetEnvironment::Vulkan1_0 => {
                "vk::ext_execution_mode_id needs -fspv-target-env=vulkan1.1 or later"
            }
            _ => continue,
        };
        diagnostics.error(written.span, message);
    }
}

fn constant_size(module: &Module, mode: &ExecutionMode) -> Option<[u32; 3]> {
    let number = |operand: &ModeOperand| match *operand {
        ModeOperand::Constant(value) => module.pool.as_bits(value),
        ModeOperand::Specialized(index) => module.pool.as_bits(module.spec_constants[index as usize].default),
    };
    let numbers: Option<Vec<u32>> = mode.operands.iter().map(|operand| Some(number(operand)? as u32)).collect();
    numbers?.try_into().ok()
}

/// The size of a thread group, with specialisation constants at their defaults.
pub fn group_size(module: &Module, entry: &EntryPoint) -> Option<[u32; 3]> {
    match entry.execution_modes.iter().find(|mode| mode.mode == Mode::LocalSizeId as u32) {
        Some(mode) => constant_size(module, mode),
        None => entry.attributes.threads,
    }
}

/// Whether threads form quads along a line rather than in squares; `None` if they form none.
pub fn has_linear_quads(module: &Module, entry: &EntryPoint, options: &Options) -> Option<bool> {
    let has_groups = matches!(entry.stage, Stage::Compute | Stage::Node)
        || entry.stage.has_thread_groups() && options.permits(Extension::MeshShader);
    if !has_groups {
        return None;
    }
    match group_size(module, entry)? {
        [x, 1, 1] if x % 4 == 0 => Some(true),
        [x, y, _] if x % 2 == 0 && y % 2 == 0 => Some(false),
        _ => None,
    }
}
