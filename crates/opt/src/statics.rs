//! `static` variables: those that never change are constants, and an entry point's others are its locals.

use hlslc_ir::{Builder, Function, FunctionId, GlobalKind, Module, Op, Pool, Space, Value};

use crate::calls::{CallGraph, callees};

/// For each global, its value if it is a `Private` one that none of these functions can change.
pub fn constant_globals(module: &Module, functions: &[FunctionId]) -> Vec<Option<Value>> {
    let initial = |global: &hlslc_ir::Global| match global.kind {
        GlobalKind::Variable { initializer } if global.space == Space::Private => initializer,
        _ => None,
    };
    let mut constants: Vec<_> = module.globals.iter().map(initial).collect();
    if constants.iter().all(Option::is_none) {
        return constants;
    }
    for function in functions.iter().map(|&id| module.function(id)) {
        for value in function.values() {
            if matches!(function.inst(value).op, Op::Access | Op::Load) {
                continue;
            }
            for &arg in function.args(value) {
                if let Some(global) = module.pool.as_global(function.pointer_root(arg)) {
                    constants[global.index()] = None;
                }
            }
        }
    }
    constants
}

/// Gives an entry point's function, whose calls have been inlined, a variable for each static that it alone sees.
/// Each invocation starts afresh, so it doesn't matter that another entry point uses the same static.
pub fn localize_statics(function: &mut Function, module: &mut Module, constants: &[Option<Value>]) {
    let is_static = |(index, global): (usize, &hlslc_ir::Global)| {
        global.space == Space::Private
            && matches!(global.kind, GlobalKind::Variable { .. })
            && constants.get(index).is_none_or(Option::is_none)
    };
    let mut movable: Vec<bool> = module.globals.iter().enumerate().map(is_static).collect();
    if !movable.contains(&true) {
        return;
    }
    exclude_shared(function, module, &mut movable);

    let mut builder = Builder::new(&mut module.pool, function.without_body());
    let mut locals = vec![Value::NONE; movable.len()];
    for operand in function.all_args() {
        let Some(id) = builder.pool.as_global(operand).filter(|id| movable[id.index()]) else { continue };
        let global = &module.globals[id.index()];
        movable[id.index()] = false;
        builder.span = global.span;
        locals[id.index()] = builder.variable(global.ty);
        if let GlobalKind::Variable { initializer: Some(initial) } = global.kind {
            builder.store(locals[id.index()], initial);
        }
    }
    if !builder.function.insts.is_empty() {
        copy_with_locals(function, &mut builder, &locals);
        *function = builder.function;
    }
}

/// A function that is still called must find a static where it was.
fn exclude_shared(function: &Function, module: &Module, movable: &mut [bool]) {
    let mut exclude = |operand| {
        if let Some(global) = module.pool.as_global(operand) {
            movable[global.index()] = false;
        }
    };
    for callee in CallGraph::new(module, callees(function)).order {
        module.function(callee).all_args().for_each(&mut exclude);
    }
    for call in function.values().filter(|&value| matches!(function.inst(value).op, Op::Call(_))) {
        function.args(call).iter().for_each(|&arg| exclude(function.pointer_root(arg)));
    }
}

fn copy_with_locals(function: &Function, builder: &mut Builder, locals: &[Value]) {
    let shift = builder.function.insts.len();
    let moved = |pool: &Pool, arg: Value| match pool.as_global(arg) {
        Some(global) => locals[global.index()].present().unwrap_or(arg),
        None if arg.is_constant() => arg,
        None => Value::at(arg.index() + shift),
    };
    let mut args = Vec::new();
    for value in function.values() {
        let inst = function.inst(value);
        builder.function.map_records(function, value, |recorded| moved(builder.pool, recorded));
        args.clear();
        args.extend(function.args(value).iter().map(|&arg| moved(builder.pool, arg)));
        (builder.span, builder.precise) = (inst.span, inst.precise);
        if matches!(inst.op, Op::Access)
            && builder.pool.types.as_pointer(inst.ty).is_some_and(|p| p.0 == Space::Private)
        {
            builder.access(args[0], args[1]);
        } else {
            builder.emit(inst.op, inst.ty, &args);
        }
    }
}
