//! Keeps code inside the loop where it was written, if wave operations could tell the difference.
//!
//! To LLVM, a loop is only the blocks that can reach its next iteration. Code that always goes on to `break` or
//! `return` is outside it, and so runs after the lanes of different iterations have joined. Such a jump is put under a
//! condition that is always true but that drivers do not fold, and whose other edge stays in the loop.

use hlslc_interface::BranchHint;
use hlslc_ir::{Builder, Effect, Function, Module, Op, Type, Value, rewrite};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::target::{OPAQUE_TRUE, partners};

/// For a terminator, the constructs to whose ends it needs an edge that is never taken.
type Detours = FxHashMap<Value, Vec<Value>>;

pub fn keep_code_in_loops(module: &mut Module) {
    for function in &mut module.functions {
        let (partners, mut detours) = (partners(function), Detours::default());
        for construct in loops_with_waves(function) {
            Search::new(function, &partners, construct, &mut detours).run();
        }
        if detours.is_empty() {
            continue;
        }
        let results =
            |construct: Value| function.phis_after(partners[construct.index()]).map(|phi| function.inst(phi).ty);
        let results: FxHashMap<_, Vec<_>> = detours.values().flatten().map(|&it| (it, results(it).collect())).collect();
        let mut copies = Vec::with_capacity(function.insts.len());
        rewrite(function, &mut module.pool, |out, inst, args| {
            let targets = detours.get(&Value::at(copies.len())).map_or(&[][..], Vec::as_slice);
            for _ in targets {
                let always = out.emit(OPAQUE_TRUE, Type::BOOL, &[]);
                out.emit_void(Op::If(BranchHint::None), &[always]);
            }
            copies.push(out.emit(inst.op, inst.ty, args));
            targets.iter().for_each(|target| close_with_detour(out, copies[target.index()], &results[target]));
            copies.last().copied()
        });
    }
}

/// Ends the `If` that has been put around a terminator.
fn close_with_detour(out: &mut Builder, target: Value, results: &[Type]) {
    out.emit_void(Op::Else, &[]);
    let unused: Vec<_> = results.iter().map(|&ty| out.pool.undefined(ty)).collect();
    out.exit(target, &unused);
    out.emit_void(Op::End, &[]);
    out.emit_void(Op::Unreachable, &[]);
}

/// The loops that hold a wave operation, or a call that may. Each comes after those inside it.
fn loops_with_waves(function: &Function) -> Vec<Value> {
    let (mut open, mut last_wave, mut loops) = (Vec::new(), None, Vec::new());
    for value in function.values() {
        match function.inst(value).op {
            op if op.opens_construct() => open.push(value),
            Op::End => loops.extend(open.pop().filter(|&it| is_loop(function, it) && last_wave > Some(it))),
            op if op.effect() == Effect::Convergent || matches!(op, Op::Call(_)) => last_wave = Some(value),
            _ => {}
        }
    }
    loops
}

fn is_loop(function: &Function, construct: Value) -> bool {
    matches!(function.inst(construct).op, Op::Loop(_))
}

/// The best that can become of a lane at some point of the loop, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Unreachable,
    /// It leaves the loop, for one by this terminator. `detour` is the nearest construct around that whose end stays.
    Leaves {
        by: Value,
        detour: Value,
    },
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

/// Walks one loop from its end to its start.
struct Search<'a> {
    function: &'a Function,
    partners: &'a [Value],
    detours: &'a mut Detours,
    construct: Value,
    open: Vec<Open>,
    /// The terminators that have been given a detour for this loop.
    rescued: FxHashSet<Value>,
}

impl<'a> Search<'a> {
    fn new(function: &'a Function, partners: &'a [Value], construct: Value, detours: &'a mut Detours) -> Search<'a> {
        Search { function, partners, detours, construct, open: Vec::new(), rescued: FxHashSet::default() }
    }

    fn run(mut self) {
        let mut fate = Fate::Unreachable;

        for value in self.body().rev() {
            let op = self.function.inst(value).op;
            fate = match op {
                Op::End => {
                    let (construct, none) = (self.partners[value.index()], Fate::Unreachable);
                    self.open.push(Open { construct, after: fate, best_region: none, best_exit: none });
                    none
                }
                Op::Else | Op::Case { .. } => {
                    self.open.last_mut().into_iter().for_each(|open| open.best_region = open.best_region.max(fate));
                    fate
                }
                Op::Loop(_) => {
                    let way_out = self.open.pop().map_or(fate, |open| open.best_exit);
                    self.rescue(way_out)
                }
                _ if op.opens_construct() => self.open.pop().map_or(fate, |open| open.best_region.max(fate)),
                Op::Phi | Op::Fallthrough => fate,
                _ if op.is_terminator() => self.jump(value),
                _ => self.rescue(fate),
            };
        }
    }

    fn body(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (self.construct.index() + 1..self.partners[self.construct.index()].index()).map(Value::at)
    }

    fn jump(&mut self, terminator: Value) -> Fate {
        let (op, target) = (self.function.inst(terminator).op, self.function.args(terminator).first().copied());
        let depth = self.open.iter().rposition(|open| op == Op::Exit && Some(open.construct) == target);
        let detour = || self.open.iter().rfind(|open| open.after == Fate::Stays).map(|open| open.construct);
        let fate = match (op, depth) {
            (Op::Repeat, _) => return if target == Some(self.construct) { Fate::Stays } else { Fate::Circles },
            (Op::Unreachable, _) => return Fate::Unreachable,
            (_, Some(depth)) => self.open[depth].after,
            (_, None) => detour().map_or(Fate::Unreachable, |detour| Fate::Leaves { by: terminator, detour }),
        };
        self.open[depth.unwrap_or(0)..].iter_mut().for_each(|open| open.best_exit = open.best_exit.max(fate));
        let circles = self.detours.contains_key(&terminator);
        if circles { fate.max(Fate::Circles) } else { fate }
    }

    /// The fate before an instruction, which must be able to reach the next iteration.
    fn rescue(&mut self, fate: Fate) -> Fate {
        let Fate::Leaves { by, detour } = fate else { return fate };
        if self.rescued.insert(by) {
            self.detours.entry(by).or_default().push(detour);
        }
        Fate::Stays
    }
}
