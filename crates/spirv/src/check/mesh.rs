//! The rules for a mesh shader's outputs and an amplification shader's payload.

use hlslc_interface::Stage;
use hlslc_ir::{EntryPoint, Function, Module, Op, Space, Value};
use hlslc_opt::reachable_functions;
use hlslc_source::Diagnostics;

use crate::{Extension, Options};

pub fn check_entry(module: &Module, entry: &EntryPoint, options: &Options, diagnostics: &mut Diagnostics) {
    let is_ext = options.permits(Extension::MeshShader);
    match entry.stage {
        Stage::Mesh => {
            check_counts(module, entry, diagnostics);
            check_outputs_are_not_read(module, entry, diagnostics);
            if is_ext {
                check_counts_come_first(module, module.function(entry.function), diagnostics);
            }
        }
        Stage::Amplification if is_ext => check_payloads(module, entry, diagnostics),
        _ => {}
    }
}

/// Each instruction that the entry point reaches with this operation.
fn occurrences<'a>(module: &'a Module, entry: &EntryPoint, op: Op) -> impl Iterator<Item = (&'a Function, Value)> {
    reachable_functions(module, entry.function).into_iter().flat_map(move |id| {
        let function = module.function(id);
        function.values().filter(move |&value| function.inst(value).op.is(op)).map(move |value| (function, value))
    })
}

fn touches_output(module: &Module, function: &Function, access: Value) -> bool {
    let pointer = function.type_of(&module.pool, function.args(access)[0]);
    module.pool.types.as_pointer(pointer).is_some_and(|(space, _)| space == Space::Output)
}

fn check_counts(module: &Module, entry: &EntryPoint, diagnostics: &mut Diagnostics) {
    let limits = [("vertices", entry.mesh.max_vertices), ("primitives", entry.mesh.max_primitives)];
    for (function, call) in occurrences(module, entry, Op::SetMeshOutputCounts) {
        for (&count, (what, most)) in function.args(call).iter().zip(limits) {
            if let Some(count) = module.pool.as_bits(count).filter(|&count| count > most.into()) {
                let message = format!("{count} {what} are more than the {most} that are declared");
                diagnostics.error(function.inst(call).span, message);
            }
        }
    }
}

fn check_outputs_are_not_read(module: &Module, entry: &EntryPoint, diagnostics: &mut Diagnostics) {
    let read = occurrences(module, entry, Op::Load).find(|&(function, load)| touches_output(module, function, load));
    if let Some((function, load)) = read {
        diagnostics.error(function.inst(load).span, "a mesh shader cannot read its outputs");
    }
}

/// Reports a store that no path reaches with the counts set. Which way a branch goes is not known here.
fn check_counts_come_first(module: &Module, function: &Function, diagnostics: &mut Diagnostics) {
    let may_have_set = |op| matches!(op, Op::SetMeshOutputCounts | Op::Call(_));
    let early = (function.values())
        .take_while(|&value| !may_have_set(function.inst(value).op))
        .find(|&value| function.inst(value).op == Op::Store && touches_output(module, function, value));
    if let Some(store) = early {
        diagnostics.error(function.inst(store).span, "'SetMeshOutputCounts' must be called before this");
    }
}

fn check_payloads(module: &Module, entry: &EntryPoint, diagnostics: &mut Diagnostics) {
    let mut first = None;
    for (function, call) in occurrences(module, entry, Op::DispatchMesh) {
        let payload = function.pointer_root(function.args(call)[3]);
        if *first.get_or_insert(payload) != payload {
            let message = "in Vulkan, every 'DispatchMesh' of a shader must be given the same payload variable";
            diagnostics.error(function.inst(call).span, message);
        }
    }
}
