//! The rewriting walk: it folds, numbers values, forwards memory, prunes branches and unrolls, all as it copies.
//!
//! What it makes useless it leaves behind, some of it as blanks, so a sweep must follow.

mod algebra;
mod bits;
mod composite;
mod control;
mod convert;
mod facts;
mod flatten;
mod hoist;
mod logic;
mod loops;
mod memory;
mod numbering;

use hlslc_ir::{Binary, Effect, Function, Op, Pool, Type, Value};
use hlslc_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Machine;
use crate::fold::{fold, is_foldable};
use crate::pipeline::TooLarge;
use crate::shape::{Lists, is_per_component};
use control::Frame;
pub use flatten::is_cheap_to_flatten;
pub use hoist::reorder;
use memory::Memory;
use numbering::Table;

pub struct Settings<'a> {
    pub machine: Machine,
    /// Whether to go beyond what validity needs.
    pub full: bool,
    /// Treat every instruction as `precise`.
    pub exact: bool,
    /// The value of each global that never changes.
    pub constants: &'a [Option<Value>],
    /// Loops to unroll whatever their hints and sizes, in order.
    pub forced_loops: &'a [Value],
}

/// What stands where an instruction of the copy has been taken back. It is pure and unused.
const BLANK: Op = Op::Construct;

/// Says whether another walk may find more to do.
pub fn simplify(function: &mut Function, pool: &mut Pool, settings: &Settings) -> Result<bool, TooLarge> {
    let count = function.insts.len();
    let out = function.without_body();
    let mut simplifier = Simplifier {
        source: function,
        brackets: function.brackets(),
        map: vec![Value::NONE; count],
        at: 0,
        frames: Vec::new(),
        notes: Vec::with_capacity(out.insts.capacity()),
        scope: Vec::with_capacity(out.insts.capacity()),
        out,
        facts: Vec::new(),
        table: Table::new(count),
        memory: Memory::default(),
        pool,
        settings,
        span: function.span,
        precise: false,
        depth: 0,
        starts_region: false,
        hoisted: Vec::new(),
        incoming: None,
        alike: FxHashMap::default(),
        walked: 0,
        ceilings: FxHashMap::default(),
        stale: FxHashSet::default(),
        again: false,
    };
    simplifier.run()?;
    simplifier.out.forget_memory(&simplifier.stale);
    let again = simplifier.again;
    let hoisted = simplifier.hoisted;
    *function = simplifier.out;
    if !hoisted.is_empty() {
        reorder(function, hoisted);
    }
    Ok(again)
}

/// What is known about an instruction of the copy, at the point that the walk has reached.
#[derive(Clone, Copy)]
struct Note {
    visible: bool,
    /// The constant that a branch around this point has shown it to be, or none.
    fact: Value,
    /// How many constructs it is in, and whether it comes before any other in a region of an `If`.
    depth: u16,
    starts_region: bool,
}

struct Simplifier<'a> {
    source: &'a Function,
    brackets: Vec<u32>,
    /// What each value of the source has become. For a construct, the position of its frame.
    map: Vec<Value>,
    /// The next instruction of the source.
    at: usize,
    frames: Vec<Frame>,
    out: Function,
    notes: Vec<Note>,
    /// The visible instructions of the copy, in order.
    scope: Vec<Value>,
    /// The instructions that have a fact, in the order in which they got it.
    facts: Vec<Value>,
    table: Table,
    memory: Memory,
    /// Whether the walk is in a region of an `If`, and has met no construct there yet.
    starts_region: bool,
    /// Each `If` of the copy with an instruction to be put before it.
    hoisted: Vec<(Value, Value)>,
    /// The values given to each `Phi` of the source, once they are needed.
    incoming: Option<Lists>,
    /// Spare room for finding equal `Phi`s.
    alike: FxHashMap<u64, usize>,
    pool: &'a mut Pool,
    settings: &'a Settings<'a>,
    span: Span,
    precise: bool,
    /// How many rewrites are waiting for the one in hand.
    depth: u32,
    /// How many instructions unrolling has walked again.
    walked: usize,
    /// For an integer `Phi` of the copy that chooses among small constants, the largest.
    ceilings: FxHashMap<Value, u64>,
    /// The memory from which a store has been taken back, so that it is no use to a debugger.
    stale: FxHashSet<Value>,
    again: bool,
}

/// Rewrites call each other, and a chain of definitions may be as long as the function.
const DEEPEST_REWRITE: u32 = 24;

impl Simplifier<'_> {
    fn run(&mut self) -> Result<(), TooLarge> {
        let source = self.source;
        let mut long = Vec::new();
        while let Some(inst) = source.insts.get(self.at) {
            let at = self.at;
            self.at += 1;
            self.out.copy_records(source, Value::at(at), &self.map);
            (self.span, self.precise) = (inst.span, inst.precise);
            let mut short;
            let args = match inst.short_args() {
                Some(([first, second, third], count)) => {
                    short = [first.mapped(&self.map), second.mapped(&self.map), third.mapped(&self.map)];
                    &mut short[..count]
                }
                None => {
                    long.clear();
                    long.extend(source.args_of(inst).iter().map(|arg| arg.mapped(&self.map)));
                    &mut long[..]
                }
            };
            match inst.op.effect() {
                Effect::Control => self.control(at, inst, args)?,
                effect => {
                    // A derivative also sees the lanes that took the other way.
                    if !self.facts.is_empty() && effect != Effect::Derivative {
                        args.iter_mut().for_each(|arg| *arg = self.as_selected(*arg));
                    }
                    self.map[at] = self.make_with(effect, inst.op, inst.ty, args);
                }
            }
        }
        Ok(())
    }

    /// Appends an instruction just as it is.
    #[inline(always)]
    fn push(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let value = self.out.push(op, ty, args, self.span, self.precise);
        self.notes.push(Note {
            visible: true,
            fact: Value::NONE,
            depth: self.frames.len().try_into().unwrap_or(0),
            starts_region: self.starts_region,
        });
        self.scope.push(value);
        value
    }

    /// The simplest value that is known to equal an operation, which is appended if need be.
    fn make(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.make_with(op.effect(), op, ty, args)
    }

    #[inline(always)]
    fn make_with(&mut self, effect: Effect, op: Op, ty: Type, args: &[Value]) -> Value {
        match effect {
            Effect::Pure => {}
            Effect::Read => return self.read(op, ty, args),
            Effect::Write if matches!(op, Op::Describe { .. }) => return self.push(op, ty, args),
            Effect::Write => return self.write(op, ty, args),
            Effect::Convergent | Effect::Control => return self.push(op, ty, args),
            Effect::Derivative if matches!(op, Op::Derivative(_)) && args[0].is_constant() => {
                return self.pool.zero(ty);
            }
            Effect::ConstantRead | Effect::Derivative => return self.number(op, ty, args, 0),
        }
        if args.iter().all(|arg| arg.is_constant())
            && is_foldable(op)
            && let Some(constant) = fold(self.pool, op, ty, args)
        {
            return constant;
        }
        if self.depth < DEEPEST_REWRITE {
            self.depth += 1;
            let simpler = self.rewrite(op, ty, args);
            self.depth -= 1;
            if let Some(simpler) = simpler {
                return simpler;
            }
        }
        self.number(op, ty, args, 0)
    }

    #[inline(always)]
    fn rewrite(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        if ty.lanes() > 1
            && is_per_component(op)
            && let Some(splat) = self.on_splats(op, ty, args)
        {
            return Some(splat);
        }
        match op {
            Op::Extract(index) => self.simplify_extract(index, ty, args[0]),
            Op::ExtractDynamic => self.simplify_dynamic_extract(ty, args[0], args[1]),
            Op::Construct | Op::Insert(_) | Op::Shuffle(_) => self.simplify_composite(op, ty, args),
            Op::Select => self.simplify_select(ty, args[0], args[1], args[2]),
            Op::Compare(compare) => self.simplify_compare(compare, ty, args[0], args[1]),
            Op::Not => self.simplify_not(ty, args[0]),
            Op::Binary(binary) => self.simplify_binary(binary, ty, args[0], args[1]),
            Op::Negate => self.simplify_negate(ty, args[0]),
            Op::Convert | Op::Bitcast => self.simplify_conversion(op, ty, args[0]),
            Op::Math(_) | Op::Formula(_) => self.simplify_math(op, ty, args),
            Op::NonUniform => matches!(self.definition(args[0]), Some((Op::NonUniform, _))).then_some(args[0]),
            // One spelling for each constant index lets equal pointers be found.
            Op::Access
                if self.type_of(args[1]) != Type::U32 && args[1].is_constant() && !self.pool.is_unset(args[1]) =>
            {
                let index = self.pool.u32(self.pool.as_bits(args[1]).unwrap_or(0) as u32);
                Some(self.number(op, ty, &[args[0], index], 0))
            }
            _ => None,
        }
    }

    #[inline]
    fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        self.out.definition(value)
    }

    #[inline]
    fn type_of(&self, value: Value) -> Type {
        self.out.type_of(self.pool, value)
    }

    fn is_visible(&self, value: Value) -> bool {
        value.is_constant() || self.notes[value.index()].visible
    }

    fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.make(Op::Binary(op), self.type_of(left), &[left, right])
    }

    fn extract(&mut self, whole: Value, index: u32) -> Value {
        self.make(Op::Extract(index), self.pool.types.part(self.type_of(whole), index), &[whole])
    }

    fn blank(&mut self, value: Value) {
        let inst = &mut self.out.insts[value.index()];
        *inst = inst.bare();
        (inst.op, inst.ty) = (BLANK, Type::VOID);
    }
}
