//! The usual shape of a pass: copy a function, replacing some instructions.

use crate::{Builder, Function, Inst, Module, Op, Pool, Value};

/// Rewrites each function that has an operation of interest, and says whether `replace` replaced anything. It sees every
/// instruction of those functions, as in [`rewrite`].
pub fn expand(
    module: &mut Module,
    is_of_interest: impl Fn(Op) -> bool,
    mut replace: impl FnMut(&mut Builder, &Inst, &[Value]) -> Option<Value>,
) -> bool {
    let mut changed = false;
    for function in &mut module.functions {
        if function.insts.iter().any(|inst| is_of_interest(inst.op)) {
            rewrite(function, &mut module.pool, |out, inst, args| replace(out, inst, args).inspect(|_| changed = true));
        }
    }
    changed
}

/// Replaces `function` with a copy. `replace` is given each instruction, with its operands already mapped to the copy,
/// so it can look up their definitions in `Builder::function`. It returns the value that stands for the instruction
/// ([`Value::NONE`] if there is no result), or `None` to have it copied.
///
/// Nothing may be emitted before a `Parameter`, `Phi`, `Else`, `Case` or `End`.
pub fn rewrite(
    function: &mut Function,
    pool: &mut Pool,
    mut replace: impl FnMut(&mut Builder, &Inst, &[Value]) -> Option<Value>,
) {
    let mut builder = Builder::new(pool, function.without_body());
    let mut copies: Vec<Value> = Vec::with_capacity(function.insts.len());
    let mut args = Vec::new();
    for value in function.values() {
        let inst = function.inst(value);
        builder.function.copy_records(function, value, &copies);
        args.clear();
        args.extend(function.args(value).iter().map(|arg| arg.mapped(&copies)));
        (builder.span, builder.precise) = (inst.span, inst.precise);
        let copy = replace(&mut builder, inst, &args).unwrap_or_else(|| builder.emit(inst.op, inst.ty, &args));
        copies.push(copy);
    }
    *function = builder.function;
}
