//! Drops the stores to `groupshared` memory that an entry point never reads.

use hlslc_ir::{Function, Module, Op, Space, Value, rewrite};

/// Says whether anything changed.
pub fn drop_unread_stores(function: &mut Function, module: &mut Module) -> bool {
    if !module.globals.iter().any(|global| global.space == Space::Workgroup) {
        return false;
    }
    let is_plain = |global: &hlslc_ir::Global| matches!(global.kind, hlslc_ir::GlobalKind::Variable { .. });
    let mut is_unread: Vec<bool> = module.globals.iter().map(|g| g.space == Space::Workgroup && is_plain(g)).collect();
    let mut stored = Vec::new();
    for value in function.values() {
        let globals = function.args(value).iter().filter_map(|&arg| module.pool.as_global(function.pointer_root(arg)));
        match function.inst(value).op {
            Op::Call(_) => return false,
            Op::Access => {}
            Op::Store => stored.extend(globals),
            _ => globals.for_each(|global| is_unread[global.index()] = false),
        }
    }
    if !stored.iter().any(|global| is_unread[global.index()]) {
        return false;
    }
    rewrite(function, &mut module.pool, |out, inst, args| {
        let global = out.pool.as_global(out.function.pointer_root(*args.first()?))?;
        (matches!(inst.op, Op::Store) && is_unread[global.index()]).then_some(Value::NONE)
    });
    true
}
