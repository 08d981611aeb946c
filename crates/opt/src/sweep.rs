//! Removes the instructions, `Phi`s, components and constructs that nothing needs.

use hlslc_ir::{Effect, Function, Inst, Op, Pool, RayQueryOp, Type, Value};

use crate::Machine;
use crate::liveness::{ALL, Liveness};
use crate::records::Salvager;
use crate::shape::Values;
use crate::simplify::is_cheap_to_flatten;

/// A longer loop is not worth unrolling just because a construct in it has gone.
const LONGEST_RECONSIDERED_LOOP: usize = 256;

/// Says whether what went leaves more to simplify: an `If` that is now cheap enough to flatten, or a short loop that has
/// lost a construct.
pub fn sweep(function: &mut Function, pool: &mut Pool, machine: &Machine) -> bool {
    let mut liveness = Liveness::new(function, |_, op| match op {
        Op::Return | Op::Parameter(_) => true,
        Op::RayQuery(RayQueryOp::Allocate) | Op::Describe { keeps_value: false, .. } => false,
        _ => op.effect() == Effect::Write,
    });
    // They are kept for the back end to report.
    std::mem::take(&mut liveness.endless_loops).into_iter().for_each(|header| liveness.need(header, ALL));
    liveness.spread();
    let (masks, ends) = (&liveness.masks, &liveness.ends);
    if masks.iter().zip(&function.insts).all(|(&mask, inst)| is_kept_whole(inst, mask)) {
        return false;
    }
    let mut sweeper = Sweeper {
        source: function,
        out: function.without_body(),
        map: vec![Value::NONE; function.insts.len()],
        salvager: Salvager::new(function, masks),
        open: Vec::new(),
        gone: Gone::default(),
        uncovered: false,
        args: Vec::new(),
        masks,
        ends,
        pool,
        machine,
    };
    sweeper.run();
    let uncovered = sweeper.uncovered;
    *function = sweeper.out;
    uncovered
}

/// How many of each have been removed so far.
#[derive(Clone, Copy, Default, PartialEq)]
struct Gone {
    values: u32,
    constructs: u32,
}

struct Sweeper<'a> {
    source: &'a Function,
    masks: &'a [u8],
    ends: &'a [u32],
    pool: &'a mut Pool,
    machine: &'a Machine,
    out: Function,
    map: Vec<Value>,
    salvager: Salvager<'a>,
    /// Each construct of the copy that has not ended, and what had gone before it.
    open: Vec<(Value, Gone)>,
    gone: Gone,
    uncovered: bool,
    /// Spare room.
    args: Vec<Value>,
}

impl Sweeper<'_> {
    fn run(&mut self) {
        let (source, mut at) = (self.source, 0);
        while let Some(inst) = source.insts.get(at) {
            self.salvager.copy_records(&mut self.out, self.pool, Value::at(at), &self.map);
            match (inst.op, self.masks[at]) {
                (Op::Describe { keeps_value: false, .. }, _) => self.describe(inst),
                (Op::Exit, _) => self.jump(inst, self.ends[source.args_of(inst)[0].index()] as usize),
                (Op::Repeat, _) => self.jump(inst, source.args_of(inst)[0].index()),
                (Op::Fallthrough, _) => self.jump(inst, at + 1),
                (Op::Else | Op::Case { .. } | Op::Return | Op::Unreachable, _) => self.copy(at, inst),
                (Op::End, _) => {
                    self.close();
                    self.copy(at, inst);
                }
                (Op::Block | Op::If(_) | Op::Loop(_) | Op::Switch(_), 0) => {
                    let end = self.ends[at] as usize;
                    self.salvager.forget(&mut self.out, Value::at(at), Value::at(end));
                    self.gone.constructs += 1;
                    at = end;
                }
                (Op::Block | Op::If(_) | Op::Loop(_) | Op::Switch(_), _) => {
                    self.copy(at, inst);
                    self.open.push((self.map[at], self.gone));
                }
                (_, 0) => self.gone.values += u32::from(inst.ty != Type::VOID),
                (_, mask) if is_kept_whole(inst, mask) => self.copy(at, inst),
                _ => self.map[at] = Self::kept(source, self.pool, &self.map, source.args_of(inst)[0]),
            }
            at += 1;
        }
    }

    /// An operand that is gone gave only components that nothing needs.
    #[inline(always)]
    fn kept(source: &Function, pool: &mut Pool, map: &[Value], arg: Value) -> Value {
        let copy = arg.mapped(map);
        if (copy == Value::NONE) & (arg != Value::NONE) { pool.undefined(source.inst(arg).ty) } else { copy }
    }

    #[inline(always)]
    fn copy(&mut self, at: usize, inst: &Inst) {
        self.map[at] =
            self.out.push_mapped(self.source, inst, |arg| Self::kept(self.source, self.pool, &self.map, arg));
    }

    /// Gives values only to the `Phi`s after `marker` that are kept.
    fn jump(&mut self, inst: &Inst, marker: usize) {
        let args = self.source.args_of(inst);
        let given = args[1..].iter().zip(&self.masks[marker + 1..]).filter(|&(_, &mask)| mask != 0);
        self.args.clear();
        self.args.push(args[0].mapped(&self.map));
        self.args.extend(given.map(|(&arg, _)| Self::kept(self.source, self.pool, &self.map, arg)));
        self.out.push(inst.op, inst.ty, &self.args, inst.span, inst.precise);
    }

    fn describe(&mut self, inst: &Inst) {
        let mut args = Values::from_slice(self.source.args_of(inst));
        let (value, ty) = (args[0], self.source.type_of(self.pool, args[0]));
        if !value.is_constant() {
            let is_whole = self.masks[value.index()].trailing_ones() >= ty.lanes().into();
            args[0] = self.map[value.index()].present().filter(|_| is_whole).unwrap_or_else(|| self.pool.undefined(ty));
        }
        self.out.push(inst.op, inst.ty, &args, inst.span, false);
    }

    fn close(&mut self) {
        let Some((construct, before)) = self.open.pop().filter(|open| open.1 != self.gone) else { return };
        self.uncovered |= match self.out.inst(construct).op {
            Op::If(_) => is_cheap_to_flatten(&self.out, self.pool, self.machine, construct),
            Op::Loop(_) => {
                before.constructs != self.gone.constructs
                    && self.out.insts.len() - construct.index() <= LONGEST_RECONSIDERED_LOOP
            }
            _ => false,
        };
    }
}

#[inline(always)]
fn is_kept_whole(inst: &Inst, mask: u8) -> bool {
    match inst.op {
        Op::Insert(lane) if inst.ty.lanes() > 1 => mask >> lane & 1 != 0,
        op => mask != 0 || op.is_terminator() || matches!(op, Op::Else | Op::Case { .. } | Op::End),
    }
}
