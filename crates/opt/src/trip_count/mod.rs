//! Counts a loop's iterations by running the part of it that depends only on constants.

mod invariants;

use hlslc_ir::{Binary, Compare, Function, Inst, Op, Pool, Type, Value};

use crate::Machine;
use crate::fold::{fold, is_foldable};
use crate::shape::{Values, constant_index, end_of};
pub use invariants::pin_constant_phis;

/// The most instructions that are run for one loop.
const MOST_STEPS: usize = 1 << 23;

/// The most iterations that are run in which no constant kept the loop going, in the hope that one will stop it.
const MOST_GUESSES: u32 = 1024;

pub enum Trips {
    /// How many times the loop's `Repeat` can run.
    Repeats(u32),
    TooCostly,
    Unknown,
}

/// What is known of a loop before it is run.
pub struct Size {
    /// Its cost as it is.
    pub cost: usize,
    /// Whether unrolling makes a constant of some index into a local array or a vector.
    pub settles_indices: bool,
}

pub struct Loop<'a> {
    pub function: &'a Function,
    pub brackets: &'a [u32],
    pub start: usize,
    /// What the values before the loop have become.
    pub outer: &'a [Value],
    /// The value of each global that never changes.
    pub constants: &'a [Option<Value>],
    pub machine: &'a Machine,
    /// The most that a value of `outer` can be.
    pub highest: &'a dyn Fn(&Pool, Value) -> u64,
}

/// Roughly how many of the target's instructions this one becomes.
pub fn cost(function: &Function, pool: &Pool, value: Value, machine: &Machine) -> usize {
    let inst = function.inst(value);
    match inst.op {
        Op::Block | Op::End | Op::Else | Op::Variable | Op::Contents | Op::NonUniform | Op::Precise => 0,
        _ if machine.keeps_vectors => 1,
        // Each component has an address of its own.
        Op::Load => 2 * usize::from(inst.ty.lanes()) - 1,
        Op::Store => 2 * usize::from(function.type_of(pool, function.args(value)[1]).lanes()) - 1,
        Op::RawLoad { .. } | Op::Image { .. } => usize::from(inst.ty.lanes()) + 2,
        Op::Construct | Op::Extract(_) | Op::Insert(_) | Op::Shuffle(_) | Op::Bitcast => 0,
        _ => inst.ty.lanes().into(),
    }
}

/// An instruction to run, and the cost of those just before it that can never be constants.
struct Step {
    at: u32,
    cost_before: u32,
}

/// A construct inside the loop, while it is being run.
struct Open {
    reachable: bool,
    /// The condition or the selector, if it is known.
    choice: Option<Value>,
    has_matching_case: bool,
}

struct Runner<'a> {
    of: &'a Loop<'a>,
    pool: &'a mut Pool,
    /// For each instruction of the loop, its value if that is known. A pointer into a constant has the pointee.
    known: Vec<Option<Value>>,
    /// For each construct in the loop, the position of its `End`, and whether it has been left in this iteration.
    ends: Vec<(u32, bool)>,
    open: Vec<Open>,
    reachable: bool,
    /// Whether a constant has kept this iteration from leaving the loop.
    held_in: bool,
    /// Whether this iteration has made a `bool` constant.
    has_decided: bool,
    settles_indices: bool,
    cost: usize,
}

impl Loop<'_> {
    /// Gives up once the unrolled loop costs more than `most_cost` says.
    pub fn count(&self, pool: &mut Pool, most_cost: impl FnOnce(Size) -> usize) -> Trips {
        let end = self.brackets[self.start] as usize;
        let phis = self.function.phis_after(Value::at(self.start));
        let first = |phi| {
            let first = self.function.args(phi)[0].mapped(self.outer);
            Some(first).filter(|&first| first.is_constant() && !pool.holds_unset(first))
        };
        let mut counters: Vec<Option<Value>> = phis.map(first).collect();
        if counters.iter().all(Option::is_none) {
            return Trips::Unknown;
        }
        let mut runner = Runner::new(self, pool);
        let steps = runner.find_steps(&counters, end);
        let cost = (self.start..end).map(|at| cost(self.function, runner.pool, Value::at(at), self.machine)).sum();
        let (most_cost, mut next) = (most_cost(Size { cost, settles_indices: runner.settles_indices }), Vec::new());
        for repeats in 0..(MOST_STEPS / steps.len()) as u32 {
            runner.known[1..=counters.len()].copy_from_slice(&counters);
            (runner.held_in, runner.has_decided, runner.reachable) = (false, false, true);
            steps.iter().for_each(|step| runner.run(step));
            if runner.cost > most_cost {
                return if runner.held_in || !runner.reachable { Trips::TooCostly } else { Trips::Unknown };
            }
            if !runner.reachable {
                return Trips::Repeats(repeats);
            }
            next.clear();
            next.extend(self.function.args(Value::at(end - 1))[1..].iter().map(|&value| runner.value(value)));
            if !(runner.held_in || runner.has_decided && repeats < MOST_GUESSES) || next == counters {
                break;
            }
            std::mem::swap(&mut counters, &mut next);
        }
        Trips::Unknown
    }
}

impl<'a> Runner<'a> {
    fn new(of: &'a Loop<'a>, pool: &'a mut Pool) -> Runner<'a> {
        let length = of.brackets[of.start] as usize - of.start;
        Runner {
            of,
            pool,
            known: vec![None; length],
            ends: vec![(0, false); length],
            open: Vec::new(),
            reachable: true,
            held_in: false,
            has_decided: false,
            settles_indices: false,
            cost: 0,
        }
    }

    fn value(&self, value: Value) -> Option<Value> {
        if !value.is_constant() && value.index() >= self.of.start {
            return self.known[value.index() - self.of.start];
        }
        let value = Some(value.mapped(self.of.outer)).filter(|&it| it.is_constant() && !self.pool.holds_unset(it))?;
        match self.pool.as_global(value) {
            Some(global) => self.of.constants.get(global.index()).copied().flatten(),
            None => Some(value),
        }
    }

    /// The most that an integer from before the loop can be, if that is far less than its type allows.
    fn highest(&self, value: Value) -> Option<i64> {
        let is_outer = !value.is_constant()
            && value.index() < self.of.start
            && self.of.function.inst(value).ty.as_scalar()?.is_integer();
        is_outer
            .then(|| (self.of.highest)(self.pool, self.of.outer[value.index()]))
            .filter(|&bits| bits < 0x100)
            .map(|bits| bits as i64)
    }

    /// Whether a counter has reached all that its limit can be.
    fn is_past(&self, counter: Value, limit: Value) -> bool {
        let count = self.value(counter).and_then(|count| self.pool.as_integer(count));
        count.zip(self.highest(limit)).is_some_and(|(count, highest)| count >= highest)
    }

    /// Picks out the structure, and what may be a constant in some iteration.
    fn find_steps(&mut self, counters: &[Option<Value>], end: usize) -> Vec<Step> {
        let Loop { function, brackets, start, machine, .. } = *self.of;
        self.known[1..=counters.len()].copy_from_slice(counters);
        let (mut steps, mut cost_before) = (Vec::with_capacity(end - start), 0);
        for at in start + 1 + counters.len()..end {
            let (inst, args) = (&function.insts[at], function.args(Value::at(at)));
            let mut known = args.iter().map(|&arg| self.value(arg).is_some());
            let may_be_constant = match inst.op {
                Op::Phi => args.is_empty(),
                Op::Select | Op::Binary(Binary::And | Binary::Or) | Op::Construct | Op::Insert(_) => known.any(|k| k),
                Op::Compare(_) if args.iter().any(|&arg| self.highest(arg).is_some()) => known.any(|k| k),
                op => (is_foldable(op) || matches!(op, Op::Access | Op::Load)) && known.all(|known| known),
            };
            if let (Op::Access | Op::ExtractDynamic, &[whole, index]) = (inst.op, args) {
                let is_local = matches!(inst.op, Op::ExtractDynamic)
                    || matches!(function.definition(function.pointer_root(whole)), Some((Op::Variable, _)));
                self.settles_indices |=
                    is_local && !whole.is_constant() && !index.is_constant() && self.value(index).is_some();
            }
            self.known[at - start] = may_be_constant.then_some(Value::NONE);
            if inst.op.opens_construct() {
                self.ends[at - start].0 = end_of(function, brackets, at) as u32;
            }
            if may_be_constant || inst.op.effect() == hlslc_ir::Effect::Control && !matches!(inst.op, Op::Phi) {
                steps.push(Step { at: at as u32, cost_before: std::mem::take(&mut cost_before) });
            } else {
                cost_before += cost(function, self.pool, Value::at(at), machine) as u32;
            }
        }
        steps
    }

    fn run(&mut self, step: &Step) {
        let (function, at) = (self.of.function, step.at as usize);
        let (inst, args) = (&function.insts[at], function.args(Value::at(at)));
        if self.reachable {
            self.cost += step.cost_before as usize;
        }
        match inst.op {
            Op::Block | Op::Loop(_) | Op::If(_) | Op::Switch(_) => self.enter(at, inst.op, args),
            Op::Else => self.reachable = self.open.last().is_some_and(|o| o.reachable && o.choice != Some(Value::TRUE)),
            Op::Case { default } => {
                let fits =
                    |open: &Open| open.choice.is_none_or(|c| args.contains(&c) || default && !open.has_matching_case);
                self.reachable |= self.open.last().is_some_and(|open| open.reachable && fits(open));
            }
            Op::End => {
                self.open.pop();
                self.reachable = self.ends[self.of.brackets[at] as usize - self.of.start].1;
            }
            Op::Exit if args[0].index() > self.of.start => self.exit(args),
            Op::Exit | Op::Return | Op::Unreachable => {
                self.held_in |= !self.reachable && !matches!(inst.op, Op::Unreachable);
                self.reachable = false;
            }
            Op::Repeat => self.reachable &= args[0].index() == self.of.start,
            Op::Fallthrough | Op::Variable => {}
            _ if !self.reachable => {}
            _ => {
                if !matches!(inst.op, Op::Phi) {
                    self.known[at - self.of.start] = self.evaluate(inst, args);
                }
                match self.known[at - self.of.start] {
                    Some(_) => self.has_decided |= inst.ty == Type::BOOL,
                    None => self.cost += cost(function, self.pool, Value::at(at), self.of.machine),
                }
                self.has_decided |=
                    matches!(inst.op, Op::Compare(_)) && args.iter().any(|&arg| self.highest(arg).is_some());
            }
        }
    }

    fn enter(&mut self, at: usize, op: Op, args: &[Value]) {
        let (function, brackets) = (self.of.function, self.of.brackets);
        let choice = args.first().filter(|_| self.reachable).and_then(|&arg| self.value(arg));
        let mut has_matching_case = false;
        if let (Op::Switch(_), Some(choice)) = (op, choice) {
            let mut case = at + 1;
            while !matches!(function.insts[case].op, Op::End) {
                has_matching_case |= function.args(Value::at(case)).contains(&choice);
                case = brackets[case] as usize;
            }
        }
        if self.reachable && choice.is_none() && !matches!(op, Op::Block) {
            self.cost += 3;
        }
        self.ends[at - self.of.start].1 = false;
        self.open.push(Open { reachable: self.reachable, choice, has_matching_case });
        self.reachable &= !matches!(op, Op::Switch(_)) && choice.is_none_or(|choice| choice == Value::TRUE);
    }

    fn exit(&mut self, args: &[Value]) {
        if !std::mem::take(&mut self.reachable) {
            return;
        }
        let (end, was_left) = &mut self.ends[args[0].index() - self.of.start];
        let (first_phi, is_first) = (*end as usize + 1 - self.of.start, !std::mem::replace(was_left, true));
        for (phi, &given) in (first_phi..).zip(&args[1..]) {
            self.known[phi] = self.value(given).filter(|&given| is_first || self.known[phi] == Some(given));
        }
    }

    fn evaluate(&mut self, inst: &Inst, args: &[Value]) -> Option<Value> {
        let operand = |index: usize| self.value(args[index]);
        let either_is = |value| (operand(0) == Some(value) || operand(1) == Some(value)).then_some(value);
        let decided = match inst.op {
            Op::Select if operand(0) == Some(Value::TRUE) => return operand(1),
            Op::Select if operand(0) == Some(Value::FALSE) => return operand(2),
            Op::Load => return operand(0),
            Op::Access => {
                let (whole, index) = (operand(0)?, operand(1)?);
                return self
                    .pool
                    .constant_part(whole, constant_index(self.pool, self.pool.constant_type(whole), index)?);
            }
            Op::Compare(Compare::Less) => self.is_past(args[0], args[1]).then_some(Value::FALSE),
            Op::Compare(Compare::Greater) => self.is_past(args[1], args[0]).then_some(Value::FALSE),
            Op::Binary(Binary::And) => either_is(Value::FALSE),
            Op::Binary(Binary::Or) => either_is(Value::TRUE),
            _ => None,
        };
        decided.or_else(|| {
            let mut known = Values::new();
            for &arg in args {
                known.push(self.value(arg)?);
            }
            fold(self.pool, inst.op, inst.ty, &known)
        })
    }
}
