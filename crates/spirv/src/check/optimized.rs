//! The rules for operations that are left after optimisation.

use hlslc_interface::{QueryFlags, ResourceKind, Stage};
use hlslc_ir::{Effect, EntryPoint, Function, Module, Op, RayQueryOp, Space, Value};
use hlslc_opt::{holds_resource, reachable_functions};
use hlslc_source::Diagnostics;
use rustc_hash::FxHashSet;
use spirv::{Capability, Scope};

use super::attributes::{group_size, has_linear_quads};
use super::mesh;
use crate::Options;

/// The flag of Shader Model 6.8's `Barrier` that waits for the group.
const GROUP_SYNC: u64 = 1;

pub fn check_optimized(module: &Module, options: &Options, diagnostics: &mut Diagnostics) {
    // Inlining and unrolling repeat a fault.
    let mut reported = FxHashSet::default();
    for entry in &module.entry_points {
        check_group_size(module, entry, diagnostics);
        mesh::check_entry(module, entry, options, diagnostics);
        check_hit_attributes(module, entry, diagnostics);
        for function in reachable_functions(module, entry.function).into_iter().map(|id| module.function(id)) {
            for value in function.values() {
                let span = function.inst(value).span;
                let what = forbidden_operation(module, entry, options, function, value)
                    .or_else(|| forbidden_memory(module, entry.stage, function, value));
                if let Some(what) = what.filter(|_| reported.insert(span)) {
                    diagnostics.error(span, format!("{what} cannot be used in a {} shader", entry.stage.name()));
                }
            }
        }
    }
    for function in &module.functions {
        for value in function.values() {
            if let Some(message) = bad_operand(module, function, value) {
                diagnostics.error(function.inst(value).span, message);
            }
        }
    }
}

/// What is wrong with an instruction's operands in any stage.
fn bad_operand(module: &Module, function: &Function, value: Value) -> Option<&'static str> {
    let constant = |at: usize| module.pool.as_bits(function.args(value)[at]).map(|bits| bits as u32);
    let check_flags = |at| {
        let forces_two_states = constant(at)? & QueryFlags::FORCE_TWO_STATES != 0;
        let is_declared = module.spirv.capabilities.contains(&(Capability::RayTracingOpacityMicromapEXT as u32));
        (forces_two_states && !is_declared)
            .then_some("this ray flag needs a capability for opacity micromaps, from [[vk::ext_capability]]")
    };
    match function.inst(value).op {
        Op::ReadClock if !matches!(constant(0).and_then(Scope::from_u32), Some(Scope::Device | Scope::Subgroup)) => {
            Some("a clock's scope must be the constant vk::DeviceScope or vk::SubgroupScope")
        }
        Op::TraceRay => check_flags(1),
        Op::RayQuery(RayQueryOp::Trace) => check_flags(2),
        Op::Dereference { .. } => {
            let (_, pointee) = module.pool.types.as_pointer(function.inst(value).ty)?;
            holds_resource(&module.pool.types, pointee).then_some("memory at an address cannot hold a resource")
        }
        _ => None,
    }
}

fn check_hit_attributes(module: &Module, entry: &EntryPoint, diagnostics: &mut Diagnostics) {
    let functions = reachable_functions(module, entry.function).into_iter().map(|id| module.function(id));
    let mut reports = functions.flat_map(|function| {
        let reports = function.values().filter(|&value| function.inst(value).op == Op::ReportHit);
        reports.map(|value| (function.args(value)[2], function.inst(value).span))
    });
    let first = reports.next().map(|report| report.0);
    if let Some((_, span)) = reports.find(|report| Some(report.0) != first) {
        diagnostics.error(span, "in Vulkan, an intersection shader can report only one type of attributes");
    }
}

fn check_group_size(module: &Module, entry: &EntryPoint, diagnostics: &mut Diagnostics) {
    let total = group_size(module, entry).map(|threads| threads.into_iter().try_fold(1, u32::checked_mul));
    let is_specialized = entry.execution_modes.iter().any(|mode| mode.by_id);
    if matches!(total, Some(None | Some(0))) && entry.stage.has_thread_groups() && !is_specialized {
        diagnostics.error(entry.span, "each number in [numthreads] must be at least 1, and their product fit 32 bits");
    }
}

/// What an instruction does, if the stage cannot.
fn forbidden_operation(
    module: &Module,
    entry: &EntryPoint,
    options: &Options,
    function: &Function,
    value: Value,
) -> Option<&'static str> {
    let (stage, args) = (entry.stage, function.args(value));
    let has_derivatives = || stage == Stage::Pixel || has_linear_quads(module, entry, options).is_some();
    let can_wait = stage.has_thread_groups() || stage == Stage::Hull;
    Some(match function.inst(value).op {
        op if op.effect() == Effect::Derivative && !has_derivatives() => {
            if stage.has_thread_groups() {
                "with this [numthreads], a derivative"
            } else {
                "a derivative"
            }
        }
        Op::Interpolate(_) if stage != Stage::Pixel => "attribute evaluation",
        Op::Ray(property) if !has_ray_property(stage, property) => "this ray-tracing function",
        Op::Barrier(barrier) if barrier.sync && !can_wait => "a barrier that waits for the group",
        Op::GeneralBarrier if !can_wait && module.pool.as_bits(args[1])? & GROUP_SYNC != 0 => {
            "a barrier that waits for the group"
        }
        Op::Barrier(barrier) if barrier.group_memory && !barrier.device_memory && !stage.has_thread_groups() => {
            "a group memory barrier"
        }
        Op::Image { .. } if stage != Stage::Pixel => {
            let image = module.pool.types.as_resource(function.type_of(&module.pool, args[0]))?;
            matches!(image.kind, ResourceKind::SubpassInput { .. }).then_some("a subpass input")?
        }
        _ => return None,
    })
}

/// The variable that an instruction names, if the stage has none of its kind.
fn forbidden_memory(module: &Module, stage: Stage, function: &Function, value: Value) -> Option<&'static str> {
    let globals = function.args(value).iter().filter_map(|&arg| module.pool.as_global(arg));
    globals.map(|id| module.global(id)).find_map(|global| match global.resource() {
        Some(resource) if resource.binding.shader_record && !stage.is_ray_tracing() => Some("a shader record"),
        _ if global.space == Space::Workgroup && !stage.has_thread_groups() => Some("groupshared memory"),
        _ => None,
    })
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
