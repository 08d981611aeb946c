//! The rules for resources and global variables, used or not.

use hlslc_interface::{Dimension, ImageFormat, ResourceKind, Scalar, Writability};
use hlslc_ir::{Global, GlobalKind, Module, Resource, ResourceType, Space, TypeKind};
use hlslc_opt::holds_resource;
use hlslc_source::{Diagnostic, Diagnostics};
use rustc_hash::FxHashMap;

use crate::descriptors::{Descriptors, resource_type};
use crate::{Options, Slot, TargetEnvironment, image_format};

pub fn check_resources(module: &Module, options: &Options, diagnostics: &mut Diagnostics) {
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
        // DXC doesn't check arrays, so there the sign may differ until the image is used.
        let holds = |scalar| image_format::holds(format, scalar);
        scalar.is_some_and(|scalar| {
            holds(scalar)
                || !is_single && scalar.is_integer() && [scalar.signed(), scalar.unsigned()].into_iter().any(holds)
        })
    };
    Some(match ty.kind {
        _ if binding.push_constant && binding.vulkan.is_some() => "push constants cannot have [[vk::binding]]",
        _ if binding.shader_record && binding.vulkan.is_some() => "a shader record cannot have [[vk::binding]]",
        _ if (binding.push_constant || binding.shader_record) && !is_single => {
            "push constants and shader records cannot be arrays"
        }
        ResourceKind::Feedback { .. } => "Vulkan has no feedback textures",
        _ if holds_resource(&module.pool.types, ty.element) => "a buffer cannot hold a resource in Vulkan",
        _ if module.pool.types.contains(ty.element, &|kind| matches!(kind, TypeKind::RayQuery(_))) => {
            "a buffer cannot hold a RayQuery; a global one must be 'static'"
        }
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

pub fn check_inline_builtins(module: &Module, diagnostics: &mut Diagnostics) {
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
