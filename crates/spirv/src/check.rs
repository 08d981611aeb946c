//! What Vulkan cannot express, reported at the source line before the optimiser can hide it.

use hlslc_interface::{Dimension, ImageFormat, Partitioning, ResourceKind, Scalar, Stage, VulkanMode, Writability};
use hlslc_ir::{EntryPoint, Global, GlobalKind, ImageOp, Module, Op, Resource, ResourceType, Space, Type, Types, Wave};
use hlslc_opt::{holds_resource, reachable_functions};
use hlslc_source::{Diagnostic, Diagnostics, Span};
use rustc_hash::FxHashMap;

use crate::descriptors::{Descriptors, resource_type};
use crate::{Extension, Options, Slot, TargetEnvironment, image_format};

/// What an entry point's source does, dead code included. DXC derives execution modes from this.
#[derive(Clone, Copy, Debug, Default)]
pub struct SourceFacts {
    pub uses_quads: bool,
    pub uses_ordered_views: bool,
}

pub fn check_module(module: &Module, options: &Options, diagnostics: &mut Diagnostics) -> Vec<SourceFacts> {
    use Stage::*;
    if options.invert_y && !matches!(module.profile.stage, Vertex | Domain | Geometry | Mesh | Library) {
        diagnostics.error(Span::NONE, "-fvk-invert-y is for vertex, domain, geometry and mesh shaders, and libraries");
    }
    check_resources(module, options, diagnostics);
    check_inline_builtins(module, diagnostics);
    let check_entry = |entry| {
        check_attributes(entry, options, diagnostics);
        check_operations(module, entry, options, diagnostics)
    };
    module.entry_points.iter().map(check_entry).collect()
}

fn check_resources(module: &Module, options: &Options, diagnostics: &mut Diagnostics) {
    let shared = module.globals.iter().filter(|global| matches!(global.space, Space::Workgroup | Space::TaskPayload));
    for global in shared.filter(|global| holds_resource(&module.pool.types, global.ty)) {
        diagnostics.error(global.span, "groupshared memory and payloads cannot hold a resource in Vulkan");
    }
    for (id, global, resource) in module.resources() {
        let is_subpass_input =
            resource_type(module, id).is_some_and(|ty| matches!(ty.kind, ResourceKind::SubpassInput { .. }));
        if is_subpass_input && resource.binding.input_attachment_index.is_none() {
            let message = "Vulkan needs [[vk::input_attachment_index]] on a subpass input";
            diagnostics.advice("vk-attachment-index", global.span, message);
        }
        if let Some(fault) =
            resource_type(module, id).and_then(|ty| resource_fault(global, resource, ty, module, options))
        {
            diagnostics.error(resource.binding.vulkan.map_or(global.span, |vulkan| vulkan.span), fault);
        }
    }
}

fn resource_fault(
    global: &Global,
    resource: &Resource,
    ty: ResourceType,
    module: &Module,
    options: &Options,
) -> Option<&'static str> {
    let binding = &resource.binding;
    let scalar = module.pool.types.scalar_of(ty.element);
    let is_single = module.pool.types.as_resource(global.ty).is_some();
    let fits = |format: ImageFormat| {
        // DXC doesn't check arrays, and validation lets signedness differ.
        let holds = |scalar| image_format::holds(format, scalar);
        scalar.is_some_and(|scalar| {
            holds(scalar)
                || !is_single && scalar.is_integer() && [scalar.signed(), scalar.unsigned()].into_iter().any(holds)
        })
    };
    Some(match ty.kind {
        _ if binding.push_constant && binding.vulkan.is_some() => "push constants cannot have [[vk::binding]]",
        _ if binding.shader_record && binding.vulkan.is_some() => "a shader record cannot have [[vk::binding]]",
        ResourceKind::Feedback { .. } => "Vulkan has no feedback textures",
        _ if holds_resource(&module.pool.types, ty.element) => "a buffer cannot hold a resource in Vulkan",
        ResourceKind::Image(Dimension::Cube | Dimension::CubeArray, Writability::ReadWrite) => {
            "cube textures cannot be written"
        }
        ResourceKind::Image(..)
            if is_single && scalar == Some(Scalar::F16) && options.environment != TargetEnvironment::Universal1_5 =>
        {
            "Vulkan's images cannot have 16-bit float elements; use float or min16float"
        }
        ResourceKind::Image(..) if !binding.image_format.is_none_or(fits) => {
            "the image format does not hold the image's element type"
        }
        _ => return None,
    })
}

fn check_inline_builtins(module: &Module, diagnostics: &mut Diagnostics) {
    let mut seen: FxHashMap<u32, &Global> = FxHashMap::default();
    for global in &module.globals {
        if let GlobalKind::Spirv { builtin: Some(builtin), .. } = global.kind {
            let first = *seen.entry(builtin).or_insert(global);
            if first.space != global.space {
                let role = if global.space == Space::Input { "an input" } else { "an output" };
                let error = Diagnostic::error(global.span, format!("built-in {builtin} cannot also be {role}"));
                diagnostics.push(error.with_note(first.span, "it is first declared here"));
            }
        }
    }
}

/// A combined image and sampler is a texture and a sampler at the same binding.
pub fn check_combined_samplers(module: &Module, descriptors: &Descriptors, diagnostics: &mut Diagnostics) {
    let combined = || {
        let marked = module.resources().filter(|(.., resource)| resource.binding.combined_image_sampler);
        marked.filter_map(|(id, global, _)| {
            let is_image = matches!(resource_type(module, id)?.kind, ResourceKind::Image(..));
            Some((*descriptors.slots.get(&id)?, is_image, global.span))
        })
    };
    let halves: rustc_hash::FxHashSet<(Slot, bool)> = combined().map(|(slot, is_image, _)| (slot, is_image)).collect();
    for (slot, is_image, span) in combined().filter(|&(slot, is_image, _)| !halves.contains(&(slot, !is_image))) {
        let missing = if is_image { "sampler" } else { "texture" };
        let Slot { set, binding } = slot;
        diagnostics
            .error(span, format!("no [[vk::combinedImageSampler]] {missing} has binding {binding} in set {set}"));
    }
}

fn check_attributes(entry: &EntryPoint, options: &Options, diagnostics: &mut Diagnostics) {
    use VulkanMode::*;
    let attributes = &entry.attributes;
    let count = |modes: [VulkanMode; 3]| modes.iter().filter(|mode| attributes.vulkan_modes.contains(mode)).count();
    let faults = [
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
        (entry.stage.has_thread_groups() && attributes.threads.is_none(), "the entry point needs [numthreads]"),
        (entry.stage == Stage::Mesh && entry.mesh.max_vertices == 0, "a mesh shader needs a 'vertices' output"),
        (entry.stage == Stage::Mesh && entry.mesh.max_primitives == 0, "a mesh shader needs an 'indices' output"),
        (
            entry.stage == Stage::Geometry && entry.input_primitive.is_none(),
            "a geometry shader needs an input primitive",
        ),
    ];
    for (_, message) in faults.into_iter().filter(|fault| fault.0) {
        diagnostics.error(entry.span, message);
    }
    if attributes.wave_size.is_some() {
        let message = "[WaveSize] is ignored: in Vulkan the pipeline chooses the subgroup size";
        diagnostics.warning("vk-ignored-features", entry.span, message);
    }
}

fn check_operations(
    module: &Module,
    entry: &EntryPoint,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> SourceFacts {
    let mut facts = SourceFacts::default();
    for id in reachable_functions(module, entry.function) {
        for inst in &module.function(id).insts {
            facts.uses_quads |= works_on_quads(inst.op);
            facts.uses_ordered_views |= is_ordered_view(&module.pool.types, inst.ty);
            if let Some(what) = forbidden_in(entry.stage, inst.op) {
                diagnostics.error(inst.span, format!("{what} cannot be used in a {} shader", entry.stage.name()));
            } else if matches!(inst.op, Op::Wave(_)) && options.environment == TargetEnvironment::Vulkan1_0 {
                diagnostics.error(inst.span, "wave operations need -fspv-target-env=vulkan1.1 or later");
            }
        }
    }
    facts
}

pub fn is_ordered_view(types: &Types, ty: Type) -> bool {
    types.as_resource(ty).is_some_and(|resource| resource.kind.writability() == Writability::RasterizerOrdered)
}

fn works_on_quads(op: Op) -> bool {
    use self::Wave::*;
    match op {
        Op::Wave(wave) => matches!(
            wave,
            QuadReadLaneAt | QuadReadAcrossX | QuadReadAcrossY | QuadReadAcrossDiagonal | QuadAny | QuadAll
        ),
        _ => op.effect() == hlslc_ir::Effect::Derivative,
    }
}

/// The name of the operation, if the stage doesn't have it.
fn forbidden_in(stage: Stage, op: Op) -> Option<&'static str> {
    use Stage::*;
    let (allowed, what) = match op {
        Op::Discard => (stage == Pixel, "discard"),
        Op::Image { op: ImageOp::Sample, .. } => {
            (stage == Pixel || stage.has_thread_groups(), "sampling without a level or gradients")
        }
        Op::EmitVertex(_) | Op::RestartStrip(_) => (stage == Geometry, "an output stream"),
        Op::SetMeshOutputCounts => (stage == Mesh, "SetMeshOutputCounts"),
        Op::DispatchMesh => (stage == Amplification, "DispatchMesh"),
        Op::TraceRay => (matches!(stage, RayGeneration | ClosestHit | Miss), "TraceRay"),
        Op::CallShader => (matches!(stage, RayGeneration | ClosestHit | Miss | Callable), "CallShader"),
        Op::ReportHit => (stage == Intersection, "ReportHit"),
        Op::IgnoreHit => (stage == AnyHit, "IgnoreHit"),
        Op::AcceptHitAndEndSearch => (stage == AnyHit, "AcceptHitAndEndSearch"),
        _ => return None,
    };
    (!allowed).then_some(what)
}

/// The stage rules that bind only what is left after optimisation, because DXC accepts such code when it is dead.
pub fn check_optimised(module: &Module, options: &Options, diagnostics: &mut Diagnostics) {
    for entry in &module.entry_points {
        let stage = entry.stage;
        check_counts(module, entry, diagnostics);
        for id in reachable_functions(module, entry.function) {
            let function = module.function(id);
            for value in function.values() {
                let inst = function.inst(value);
                let pointer = function.args(value).first().map(|&arg| function.type_of(&module.pool, arg));
                let space = pointer.and_then(|ty| module.pool.types.as_pointer(ty)).map(|(space, _)| space);
                let what = match inst.op {
                    op if op.effect() == hlslc_ir::Effect::Derivative && !has_derivatives(entry, options) => {
                        if stage.has_thread_groups() { "with this [numthreads], a derivative" } else { "a derivative" }
                    }
                    Op::Interpolate(_) if stage != Stage::Pixel => "attribute evaluation",
                    Op::Ray(property) if !has_ray_property(stage, property) => "this ray-tracing function",
                    Op::Barrier(barrier) if barrier.sync && !stage.has_thread_groups() && stage != Stage::Hull => {
                        "a barrier that waits for the group"
                    }
                    Op::Barrier(barrier)
                        if barrier.group_memory && !barrier.device_memory && !stage.has_thread_groups() =>
                    {
                        "a group memory barrier"
                    }
                    Op::Load | Op::Store | Op::Atomic(_)
                        if space == Some(Space::Workgroup) && !stage.has_thread_groups() =>
                    {
                        "groupshared memory"
                    }
                    _ => continue,
                };
                diagnostics.error(inst.span, format!("{what} cannot be used in a {} shader", stage.name()));
            }
        }
    }
}

fn check_counts(module: &Module, entry: &EntryPoint, diagnostics: &mut Diagnostics) {
    let sets_size_by_id =
        entry.execution_modes.iter().any(|mode| mode.mode == spirv::ExecutionMode::LocalSizeId as u32);
    let total = entry.attributes.threads.map(|threads| threads.into_iter().try_fold(1, u32::checked_mul));
    if matches!(total, Some(None | Some(0))) && entry.stage.has_thread_groups() && !sets_size_by_id {
        diagnostics.error(entry.span, "each number in [numthreads] must be at least 1, and their product fit 32 bits");
    }
    let function = module.function(entry.function);
    for value in function
        .values()
        .filter(|&value| entry.stage == Stage::Mesh && matches!(function.inst(value).op, Op::SetMeshOutputCounts))
    {
        let limits = [("vertices", entry.mesh.max_vertices), ("primitives", entry.mesh.max_primitives)];
        for (&count, (what, most)) in function.args(value).iter().zip(limits) {
            if let Some(count) = module.pool.as_bits(count).filter(|&count| count > most.into()) {
                diagnostics.error(
                    function.inst(value).span,
                    format!("{count} {what} are more than the {most} that are declared"),
                );
            }
        }
    }
}

/// Whether threads form quads along a line rather than in squares; `None` if they form none.
pub fn has_linear_quads(entry: &EntryPoint, options: &Options) -> Option<bool> {
    if entry.stage != Stage::Compute && !(entry.stage.has_thread_groups() && options.permits(Extension::MeshShader)) {
        return None;
    }
    match entry.attributes.threads? {
        [x, 1, 1] if x % 4 == 0 => Some(true),
        [x, y, _] if x % 2 == 0 && y % 2 == 0 => Some(false),
        _ => None,
    }
}

fn has_derivatives(entry: &EntryPoint, options: &Options) -> bool {
    entry.stage == Stage::Pixel || has_linear_quads(entry, options).is_some()
}

fn has_ray_property(stage: Stage, property: hlslc_ir::RayProperty) -> bool {
    use hlslc_ir::RayProperty::*;
    let is_hit = matches!(stage, Stage::AnyHit | Stage::ClosestHit);
    match property {
        DispatchIndex | DispatchDimensions => stage.is_ray_tracing(),
        WorldOrigin | WorldDirection | MinDistance | Distance | Flags => {
            is_hit || matches!(stage, Stage::Intersection | Stage::Miss)
        }
        HitKind => is_hit,
        _ => is_hit || stage == Stage::Intersection,
    }
}
