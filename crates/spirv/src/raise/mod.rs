//! Rewrites that bring the IR to what SPIR-V can say directly.

pub mod adapters;
pub mod counters;
pub mod exits;
pub mod intrinsics;
pub mod nv_mesh;
pub mod raw_buffers;
pub mod resource_arrays;

use hlslc_ir::{Builder, Function, Inst, Module, Op, Value, rewrite};
use smallvec::SmallVec;

pub type Path = SmallVec<[Value; 4]>;

/// Rewrites the functions that have an operation of interest, and says whether there were any.
pub fn rewrite_where(
    module: &mut Module,
    is_of_interest: impl Fn(Op) -> bool,
    mut replace: impl FnMut(&mut Builder, &Inst, &[Value]) -> Option<Value>,
) -> bool {
    let mut changed = false;
    for function in &mut module.functions {
        if function.insts.iter().any(|inst| is_of_interest(inst.op)) {
            rewrite(function, &mut module.pool, &mut replace);
            changed = true;
        }
    }
    changed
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
