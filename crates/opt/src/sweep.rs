//! Removes the instructions, `Phi`s, components and constructs that nothing needs.

use hlslc_interface::BranchHint;
use hlslc_ir::{Effect, Function, Op, Pool, RayQueryOp, Type, Value};

use crate::liveness::{ALL, Liveness};
use crate::records::Salvager;
use crate::shape::Values;

/// Says whether what went may leave more to do: a construct, a load from a variable, or part of the cost of an `If`
/// that only computes, which may now be cheap enough to flatten.
pub fn sweep(function: &mut Function, pool: &mut Pool) -> bool {
    let masks = live_masks(function);
    if masks.masks.iter().zip(&function.insts).all(|(&mask, inst)| is_kept_whole(inst, mask)) {
        return false;
    }
    let mut out = function.without_body();
    let mut map = vec![Value::NONE; function.insts.len()];
    let mut uncovered = false;
    // While nothing with an effect has followed the last `If`: whether anything has gone since.
    let mut is_lighter = None;
    let mut salvager = Salvager::new(function, &masks.masks);
    let mut at = 0;
    while let Some(inst) = function.insts.get(at) {
        let (args, mask) = (function.args(Value::at(at)), masks[at]);
        salvager.copy_records(&mut out, pool, Value::at(at), &map);
        if let Op::Describe { keeps_value: false, .. } = inst.op {
            let (value, ty) = (args[0], function.type_of(pool, args[0]));
            let is_whole = || masks[value.index()].trailing_ones() >= ty.lanes().into();
            let kept =
                if value.is_constant() { Some(value) } else { map[value.index()].present().filter(|_| is_whole()) };
            let args: Values =
                [kept.unwrap_or_else(|| pool.undefined(ty))].into_iter().chain(args[1..].iter().copied()).collect();
            out.push(inst.op, inst.ty, &args, inst.span, false);
            at += 1;
            continue;
        }
        if mask == 0 && !is_structure(inst.op) {
            if inst.op.opens_construct() {
                salvager.forget(&mut out, Value::at(at), Value::at(masks.ends[at] as usize));
                at = masks.ends[at] as usize;
                uncovered = true;
            } else if matches!(inst.op, Op::Load) {
                uncovered |= matches!(function.definition(function.pointer_root(args[0])), Some((Op::Variable, _)));
            }
            is_lighter = is_lighter.map(|so_far: bool| so_far || inst.ty != Type::VOID);
            at += 1;
            continue;
        }
        match inst.op {
            Op::If(BranchHint::None | BranchHint::Flatten) => is_lighter = Some(false),
            Op::End => uncovered |= is_lighter.take() == Some(true),
            Op::Exit | Op::Else => {}
            op if is_lighter.is_some() && op.effect() != Effect::Pure => is_lighter = None,
            _ => {}
        }
        // An operand that is gone gave only components that nothing needs.
        let mut kept = |arg: Value| match arg.is_constant() {
            true => arg,
            false => map[arg.index()].present().unwrap_or_else(|| pool.undefined(function.inst(arg).ty)),
        };
        let start = out.operands.len();
        match inst.op {
            Op::Insert(lane) if inst.ty.lanes() > 1 && mask >> lane & 1 == 0 => {
                map[at] = kept(args[0]);
                at += 1;
                continue;
            }
            Op::Exit | Op::Repeat | Op::Fallthrough => {
                let marker = match inst.op {
                    Op::Exit => masks.ends[args[0].index()] as usize,
                    Op::Repeat => args[0].index(),
                    _ => at + 1,
                };
                let given = args[1..].iter().zip(&masks.masks[marker + 1..]).filter(|&(_, &mask)| mask != 0);
                out.operands.extend([&args[0]].into_iter().chain(given.map(|(arg, _)| arg)).map(|&arg| kept(arg)));
            }
            _ => out.operands.extend(args.iter().map(|&arg| kept(arg))),
        }
        let operands = hlslc_ir::Operands { start: start as u32, count: (out.operands.len() - start) as u32 };
        map[at] = Value::at(out.insts.len());
        out.insts.push(hlslc_ir::Inst { operands, ..*inst });
        at += 1;
    }
    *function = out;
    uncovered
}

fn is_structure(op: Op) -> bool {
    op.is_terminator() || matches!(op, Op::Else | Op::Case { .. } | Op::End)
}

fn is_kept_whole(inst: &hlslc_ir::Inst, mask: u8) -> bool {
    match inst.op {
        Op::Insert(lane) if inst.ty.lanes() > 1 => mask >> lane & 1 != 0,
        op => mask != 0 || is_structure(op),
    }
}

struct Masks {
    masks: Vec<u8>,
    /// The `End` of each construct.
    ends: Vec<u32>,
}

impl std::ops::Index<usize> for Masks {
    type Output = u8;

    fn index(&self, at: usize) -> &u8 {
        &self.masks[at]
    }
}

fn live_masks(function: &Function) -> Masks {
    let mut liveness = Liveness::new(function, |_, op| match op {
        Op::Return | Op::Parameter(_) => true,
        Op::RayQuery(RayQueryOp::Allocate) | Op::Describe { keeps_value: false, .. } => false,
        _ => op.effect() == Effect::Write,
    });
    let mut ends = vec![0; function.insts.len()];
    for at in (0..function.insts.len()).filter(|&at| matches!(function.insts[at].op, Op::End)) {
        let construct = Value::at(liveness.parents[at] as usize);
        ends[construct.index()] = at as u32;
        // A loop that never ends is kept for the back end to report.
        if matches!(function.inst(construct).op, Op::Loop(_)) && !liveness.has_exit(construct) {
            liveness.need(construct, ALL);
        }
    }
    liveness.spread(|_, _| {});
    Masks { masks: liveness.masks, ends }
}
