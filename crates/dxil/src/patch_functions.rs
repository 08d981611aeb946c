//! Lets the hull shaders of a library share a patch-constant function, which lowering has copied for each.

use hlslc_ir::{Function, FunctionId, Linkage, Module};

fn are_alike(a: &Function, b: &Function) -> bool {
    let describe = |function: &Function, value| (function.inst(value).op, function.inst(value).ty);
    (&a.mangled_name, a.insts.len()) == (&b.mangled_name, b.insts.len())
        && a.values().all(|value| describe(a, value) == describe(b, value) && a.args(value) == b.args(value))
}

/// The code must name signature elements by their numbers already. Copies that differ in those stay apart.
pub fn share(module: &mut Module) {
    let mut kept: Vec<FunctionId> = Vec::new();
    for id in module.entry_points.iter_mut().filter_map(|entry| entry.patch_constant_function.as_mut()) {
        let functions = &mut module.functions;
        match kept.iter().find(|first| are_alike(&functions[first.index()], &functions[id.index()])) {
            Some(&first) => {
                functions[id.index()] = Function { linkage: Linkage::Internal, ..functions[id.index()].without_body() };
                *id = first;
            }
            None => kept.push(*id),
        }
    }
}
