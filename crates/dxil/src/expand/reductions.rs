//! `all` and `any`.

use hlslc_ir::{Binary, Builder, Formula, Inst, Op, Value};

pub fn expand(out: &mut Builder, inst: &Inst, args: &[Value]) -> Option<Value> {
    let combine = match inst.op {
        Op::Formula(Formula::All) => Binary::And,
        Op::Formula(Formula::Any) => Binary::Or,
        _ => return None,
    };
    Some(out.reduce(args[0], |out, a, b| out.binary(combine, a, b)))
}
