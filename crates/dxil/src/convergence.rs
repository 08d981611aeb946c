//! Keeps code inside the loop where it was written, if wave operations could tell the difference.
//!
//! To LLVM, a loop is only the blocks that can reach its next iteration. Code that always goes on to `break` or
//! `return` is outside it, and so runs after the lanes of different iterations have joined. In a loop with such code, every
//! jump out goes by way of the end of the iteration, with a flag that drivers do not fold. DXC instead gives the jump a second
//! edge that is never taken, which Proton's converter cannot always structure.

use hlslc_ir::{Effect, Function, Module, Op, Pool, Type, Value, rewrite};
use rustc_hash::FxHashSet;

use crate::far_exits;
use crate::target::partners;

pub fn keep_code_in_loops(module: &mut Module) {
    for function in &mut module.functions {
        let mut loops = loops_to_funnel(function);
        if loops.is_empty() {
            continue;
        }
        if function.insts.iter().rev().skip(1).any(|inst| inst.op == Op::Return) {
            return_once(function, &mut module.pool);
            loops = loops_to_funnel(function);
        }
        let funnels = wrap_bodies(function, &mut module.pool, &loops);
        far_exits::shorten(function, &mut module.pool, &funnels);
    }
}

/// The loops around one that needs a funnel get one too, which the converter copes with better.
fn loops_to_funnel(function: &Function) -> Vec<Value> {
    let mut loops = loops_with_waves(function);
    if !loops.is_empty() {
        let (partners, mut last) = (partners(function), None);
        loops.retain(|&construct| {
            let repeats = function.insts[partners[construct.index()].index() - 1].op == Op::Repeat;
            let is_needed =
                repeats && (last > Some(construct) || has_code_that_must_leave(function, &partners, construct));
            last = if is_needed { Some(construct) } else { last };
            is_needed
        });
    }
    loops
}

/// The loops that hold a wave operation, or a call that may. Each comes after those inside it.
fn loops_with_waves(function: &Function) -> Vec<Value> {
    let (mut open, mut last_wave, mut loops) = (Vec::new(), None, Vec::new());
    let is_loop = |construct: Value| matches!(function.inst(construct).op, Op::Loop(_));
    for value in function.values() {
        match function.inst(value).op {
            op if op.opens_construct() => open.push(value),
            Op::End => loops.extend(open.pop().filter(|&it| is_loop(it) && last_wave > Some(it))),
            op if op.effect() == Effect::Convergent || matches!(op, Op::Call(_)) => last_wave = Some(value),
            _ => {}
        }
    }
    loops
}

/// The best that can become of a lane at some point of the loop, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Unreachable,
    Leaves,
    /// It can repeat an inner loop, and shares the fate of that loop's start.
    Circles,
    /// It can reach the next iteration.
    Stays,
}

/// A construct that the search is in.
struct Open {
    construct: Value,
    /// The fate after its end.
    after: Fate,
    /// The best fate at the start of any of its regions so far.
    best_region: Fate,
    /// The best fate of any jump out of it so far.
    best_exit: Fate,
}

/// Walks the loop from its end to its start.
fn has_code_that_must_leave(function: &Function, partners: &[Value], construct: Value) -> bool {
    let body = construct.index() + 1..partners[construct.index()].index();

    let (mut open, mut fate) = (Vec::<Open>::new(), Fate::Unreachable);
    for value in body.rev().map(Value::at) {
        let (op, target) = (function.inst(value).op, function.args(value).first().copied());
        match op {
            Op::End => {
                let none = Fate::Unreachable;
                open.push(Open { construct: partners[value.index()], after: fate, best_region: none, best_exit: none });
                fate = none;
            }
            Op::Else | Op::Case { .. } => {
                open.last_mut().into_iter().for_each(|open| open.best_region = open.best_region.max(fate))
            }
            Op::Loop(_) => match open.pop().map_or(fate, |open| open.best_exit) {
                Fate::Leaves => return true,
                way_out => fate = way_out,
            },
            _ if op.opens_construct() => fate = open.pop().map_or(fate, |open| open.best_region.max(fate)),
            Op::Phi | Op::Fallthrough => {}
            Op::Repeat => fate = if target == Some(construct) { Fate::Stays } else { Fate::Circles },
            Op::Unreachable => fate = Fate::Unreachable,
            Op::Exit | Op::Return => {
                let depth = open.iter().rposition(|open| op == Op::Exit && Some(open.construct) == target);
                fate = depth.map_or(Fate::Leaves, |depth| open[depth].after);
                open[depth.unwrap_or(0)..].iter_mut().for_each(|open| open.best_exit = open.best_exit.max(fate));
            }
            _ if fate == Fate::Leaves => return true,
            _ => {}
        }
    }
    false
}

/// Makes each `Return` an exit of one block, so that it can be stopped on the way.
fn return_once(function: &mut Function, pool: &mut Pool) {
    let (mut left, mut block, result) = (function.insts.len(), None, function.result);
    rewrite(function, pool, |out, inst, args| {
        left -= 1;
        if let Op::Parameter(_) = inst.op {
            return None;
        }
        let block = *block.get_or_insert_with(|| out.emit_void(Op::Block, &[]));
        match inst.op {
            Op::Return => out.exit(block, args),
            _ if left == 0 => _ = out.emit(inst.op, inst.ty, args),
            _ => return None,
        }
        if left == 0 {
            out.emit_void(Op::End, &[]);
            let given = (result != Type::VOID).then(|| out.emit(Op::Phi, result, &[]));
            out.emit_void(Op::Return, given.as_slice());
        }
        Some(Value::NONE)
    });
}

/// Puts all that these loops repeat into a `Block`, and gives those blocks.
fn wrap_bodies(function: &mut Function, pool: &mut Pool, loops: &[Value]) -> FxHashSet<Value> {
    let partners = partners(function);
    let (mut starts, mut repeats) = (FxHashSet::default(), FxHashSet::default());
    for &construct in loops {
        starts.insert(function.phis_after(construct).last().unwrap_or(construct));
        repeats.insert(Value::at(partners[construct.index()].index() - 1));
    }
    let (mut places, mut open, mut blocks) = ((0..).map(Value::at), Vec::new(), FxHashSet::default());
    rewrite(function, pool, |out, inst, args| {
        let place = places.next()?;
        if starts.contains(&place) {
            let copy = out.emit(inst.op, inst.ty, args);
            open.push(out.emit_void(Op::Block, &[]));
            return Some(copy);
        }
        let block = open.pop_if(|_| repeats.contains(&place))?;
        blocks.insert(block);
        out.exit(block, &args[1..]);
        out.emit_void(Op::End, &[]);
        let carried = args[1..].iter().map(|&value| out.emit(Op::Phi, out.type_of(value), &[]));
        let args = Vec::from_iter([args[0]].into_iter().chain(carried));
        Some(out.emit(inst.op, inst.ty, &args))
    });
    blocks
}
