//! The rules for operations that bind dead code too.

use hlslc_interface::{Stage, Writability};
use hlslc_ir::{EntryPoint, ImageOp, Module, Op, Type, Types, Wave};
use hlslc_opt::reachable_functions;
use hlslc_source::Diagnostics;

use super::SourceFacts;
use crate::{Options, TargetEnvironment};

pub fn check_operations(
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
