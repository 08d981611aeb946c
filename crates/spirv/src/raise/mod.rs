//! Rewrites that bring the IR to what SPIR-V can say directly, one to a file.

mod adapters;
mod bit_counts;
mod counters;
pub mod exits;
mod float_classes;
mod formulas;
mod gathers;
mod nv_mesh;
mod packing;
mod raw_buffers;
mod resource_arrays;
mod sample_positions;
mod shared_calls;
mod waves;

use hlslc_ir::{Builder, Function, Module, Op, Value};
use hlslc_source::Diagnostics;
use smallvec::SmallVec;

use crate::{Interface, Options};

pub type Path = SmallVec<[Value; 4]>;

/// The rewrites whose results the optimiser should see from the start.
pub fn before_optimizing(module: &mut Module) {
    shared_calls::run(module);
    formulas::run(module);
    packing::run(module);
    raw_buffers::expand_loads_and_stores(module);
}

/// The rewrites that need constants folded and resources traced to their bindings. Says whether anything changed.
pub fn after_optimizing(
    module: &mut Module,
    Interface { descriptors, varyings, .. }: &mut Interface,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> bool {
    let mut changed = raw_buffers::expand_atomics(module, descriptors);
    changed |= counters::run(module, descriptors, diagnostics);
    changed |= sample_positions::run(module);
    changed |= float_classes::run(module);
    changed |= bit_counts::run(module);
    changed |= waves::run(module, options);
    changed |= gathers::run(module);
    changed |= adapters::run(module, varyings, diagnostics);
    changed |= nv_mesh::run(module, varyings, options, diagnostics);
    changed | (options.flatten_resource_arrays && resource_arrays::flatten(module, descriptors, diagnostics))
}

/// Where a pointer starts, and the indices that lead down from there.
pub fn path_of(function: &Function, mut pointer: Value) -> (Value, Path) {
    let mut path = Path::new();
    while let Some((Op::Access, &[base, index])) = function.definition(pointer) {
        path.push(index);
        pointer = base;
    }
    path.reverse();
    (pointer, path)
}

pub fn follow(builder: &mut Builder, root: Value, path: &[Value]) -> Value {
    path.iter().fold(root, |pointer, &index| builder.access(pointer, index))
}

/// The address of the global that a resource was loaded from, and its indices there.
pub fn source_of_handle(function: &Function, handle: Value) -> Option<(Value, Path)> {
    let (Op::Load, &[pointer]) = function.definition(handle)? else { return None };
    Some(path_of(function, pointer))
}
