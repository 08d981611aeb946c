//! Inlines the `[noinline]` functions of a library that read a built-in, whose variable differs from stage to stage.

use hlslc_interface::Stage;
use hlslc_ir::{Linkage, Module, Op, Wave};
use hlslc_opt::reachable_functions;

pub fn run(module: &mut Module) {
    if module.profile.stage != Stage::Library {
        return;
    }
    let mut reads_builtin = vec![false; module.functions.len()];
    // Callees come first.
    for id in
        module.entry_points.iter().flat_map(|entry| reachable_functions(module, entry.function)).collect::<Vec<_>>()
    {
        let function = &mut module.functions[id.index()];
        reads_builtin[id.index()] = function.insts.iter().any(|inst| match inst.op {
            Op::Call(callee) => reads_builtin[callee.index()],
            op => matches!(op, Op::IsHelperLane | Op::Wave(Wave::LaneIndex | Wave::LaneCount | Wave::QuadReadLaneAt)),
        });
        if reads_builtin[id.index()] && function.linkage == Linkage::NoInline {
            function.linkage = Linkage::Internal;
        }
    }
}
