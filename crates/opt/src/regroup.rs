//! Reorders scalar arithmetic whose steps nothing else uses.
//!
//! Products share the factors that they have in common, and a quotient of quotients divides once. A shift goes before a mask, which is where drivers' patterns for DXIL,
//! such as the one that finds a reversal of bits, expect it.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Builder, Effect, Function, Module, Op, Pool, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::shape::use_counts;

/// Every pair of a product's factors is counted.
const MOST_FACTORS: usize = 8;

type Factors = SmallVec<[Value; MOST_FACTORS]>;

/// What takes the place of an instruction.
#[derive(Clone, Copy, PartialEq)]
enum Plan {
    Keep,
    /// It is a step of a later one.
    Drop,
    /// This one of [`Planner::products`].
    Product(u32),
    /// This one of [`Planner::quotients`].
    Quotient(u32),
    ShiftFirst,
    /// `x / y * y` becomes `x - x % y`, which saves the slow multiplication.
    RoundDown(Value, Value),
    /// And `x` less that is the remainder itself.
    Remainder(Value, Value),
}

/// For code that is otherwise finished.
pub fn regroup(module: &mut Module) {
    for function in &mut module.functions {
        let plans = vec![Plan::Keep; function.insts.len()];
        let mut planner =
            Planner { function, uses: use_counts(function), plans, products: Vec::new(), quotients: Vec::new() };
        let mut start = 0;
        for at in (0..function.insts.len()).filter(|&at| function.insts[at].op.effect() == Effect::Control) {
            planner.plan_products(start, at);
            planner.plan_quotients(&module.pool, start, at);
            planner.plan_shifts(&module.pool, start, at);
            planner.plan_remainders(start, at);
            start = at + 1;
        }
        if planner.plans.contains(&Plan::Drop) {
            *function = planner.carry_out(&mut module.pool);
        }
    }
}

struct Planner<'a> {
    function: &'a Function,
    uses: Vec<u32>,
    plans: Vec<Plan>,
    /// The factors of each, with the pair to share first, and where the straight run of code around it starts.
    products: Vec<(Factors, usize)>,
    /// The factors above and below the line.
    quotients: Vec<[Factors; 2]>,
}

fn pairs(factors: &[Value]) -> impl Iterator<Item = (usize, usize)> + use<> {
    (1..factors.len()).flat_map(|second| (0..second).map(move |first| (first, second)))
}

impl Planner<'_> {
    fn is_loose(&self, value: Value, op: Binary) -> bool {
        let inst = self.function.inst(value);
        matches!(inst.op, Op::Binary(found) if found == op) && inst.ty == Type::F32 && !inst.precise
    }

    fn is_product(&self, value: Value) -> bool {
        self.is_loose(value, Binary::Multiply)
    }

    /// Whether only one instruction uses it, and it is in the run of code from `start`.
    fn is_step(&self, value: Value, start: usize) -> bool {
        !value.is_constant() && value.index() >= start && self.uses[value.index()] == 1
    }

    /// The factors, sorted, and the steps that multiply them.
    fn factors(&self, product: Value, start: usize) -> (Factors, Factors) {
        let (mut factors, mut steps) = (Factors::from_slice(self.function.args(product)), Factors::new());
        while factors.len() < MOST_FACTORS
            && let Some(at) = factors.iter().position(|&it| self.is_step(it, start) && self.is_product(it))
        {
            steps.push(factors.swap_remove(at));
            factors.extend_from_slice(self.function.args(steps[steps.len() - 1]));
        }
        factors.sort_unstable();
        (factors, steps)
    }

    fn plan_products(&mut self, start: usize, end: usize) {
        let mut found = Vec::new();
        for value in (start..end).rev().map(Value::at) {
            let has_step =
                || self.function.args(value).iter().any(|&it| self.is_step(it, start) && self.is_product(it));
            if self.is_product(value) && self.plans[value.index()] == Plan::Keep && has_step() {
                let (factors, steps) = self.factors(value, start);
                steps.iter().for_each(|step| self.plans[step.index()] = Plan::Drop);
                found.push((value, factors, steps));
            }
        }
        let mut counts = FxHashMap::<_, u32>::default();
        for (_, factors, _) in &found {
            let mut own = SmallVec::<[_; 32]>::from_iter(pairs(factors).map(|(a, b)| (factors[a], factors[b])));
            own.sort_unstable();
            own.dedup();
            own.into_iter().for_each(|pair| *counts.entry(pair).or_default() += 1);
        }
        for (value, mut factors, steps) in found {
            let count = |&(a, b): &(usize, usize)| counts[&(factors[a], factors[b])];
            let Some((a, b)) = pairs(&factors).max_by_key(count).filter(|pair| count(pair) > 1) else {
                steps.iter().for_each(|step| self.plans[step.index()] = Plan::Keep);
                continue;
            };
            // A third factor that all of them have joins the shared ones.
            let (shared, times) = ([factors[a], factors[b]], count(&(a, b)));
            factors.remove(b);
            factors.remove(a);
            factors.sort_by_key(|&other| counts[&(other.min(shared[0]), other.max(shared[0]))] < times);
            factors.insert_from_slice(0, &shared);
            self.plans[value.index()] = Plan::Product(self.products.len() as u32);
            self.products.push((factors, start));
        }
    }

    fn plan_quotients(&mut self, pool: &Pool, start: usize, end: usize) {
        for value in (start..end).rev().map(Value::at) {
            if !self.is_loose(value, Binary::Divide) || self.plans[value.index()] != Plan::Keep {
                continue;
            }
            let mut sides = [0, 1].map(|side| Factors::from_slice(&self.function.args(value)[side..=side]));
            while sides[0].len() + sides[1].len() < MOST_FACTORS {
                let is_inner = |&it: &Value| self.is_step(it, start) && self.is_loose(it, Binary::Divide);
                let inner = [0, 1].into_iter().find_map(|side| Some((side, sides[side].iter().position(is_inner)?)));
                let Some((side, at)) = inner else { break };
                let (step, operands) = (sides[side][at], self.function.args(sides[side][at]));
                sides[side][at] = operands[0];
                sides[1 - side].push(operands[1]);
                self.plans[step.index()] = Plan::Drop;
            }
            if sides[0].len() + sides[1].len() > 2 {
                sides.iter_mut().for_each(|side| side.retain(|&mut factor| pool.as_float(factor) != Some(1.0)));
                self.plans[value.index()] = Plan::Quotient(self.quotients.len() as u32);
                self.quotients.push(sides);
            }
        }
    }

    fn plan_shifts(&mut self, pool: &Pool, start: usize, end: usize) {
        for at in start..end {
            let inst = &self.function.insts[at];
            let is_logical = match inst.op {
                Op::Binary(Binary::ShiftLeft) => matches!(inst.ty.as_scalar(), Some(Scalar::U32 | Scalar::I32)),
                op => matches!(op, Op::Binary(Binary::ShiftRight)) && inst.ty == Type::U32,
            };
            if is_logical
                && let &[masked, count] = self.function.args(Value::at(at))
                && self.is_step(masked, start)
                && let Some((Op::Binary(Binary::And), &[_, mask])) = self.function.definition(masked)
                && pool.as_bits(mask).is_some()
                && pool.as_bits(count).is_some_and(|count| count < u32::BITS.into())
            {
                (self.plans[masked.index()], self.plans[at]) = (Plan::Drop, Plan::ShiftFirst);
            }
        }
    }

    fn plan_remainders(&mut self, start: usize, end: usize) {
        let function = self.function;
        for value in (start..end).map(Value::at).filter(|&value| function.inst(value).ty == Type::U32) {
            match function.definition(value) {
                Some((Op::Binary(Binary::Multiply), &[a, b])) if !b.is_constant() => {
                    for (quotient, factor) in [(a, b), (b, a)] {
                        if self.is_step(quotient, start)
                            && let Some((Op::Binary(Binary::Divide), &[x, y])) = function.definition(quotient)
                            && y == factor
                        {
                            (self.plans[quotient.index()], self.plans[value.index()]) =
                                (Plan::Drop, Plan::RoundDown(x, y));
                        }
                    }
                }
                Some((Op::Binary(Binary::Subtract), &[x, rounded])) => {
                    if let Some(&Plan::RoundDown(same, y)) = self.plans.get(rounded.slot())
                        && same == x
                    {
                        self.plans[value.index()] = Plan::Remainder(x, y);
                        if self.is_step(rounded, start) {
                            self.plans[rounded.index()] = Plan::Drop;
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn carry_out(&self, pool: &mut Pool) -> Function {
        let (source, mut map) = (self.function, vec![Value::NONE; self.plans.len()]);
        let (mut out, mut made) = (Builder::new(pool, source.without_body()), FxHashMap::default());
        for value in source.values() {
            out.function.copy_records(source, value, &map);
            let (inst, args) = (source.inst(value), source.args(value));
            (out.span, out.precise) = (inst.span, inst.precise);
            map[value.index()] = match self.plans[value.index()] {
                Plan::Drop => continue,
                Plan::Keep => out.function.push_copy(source, inst, &map),
                Plan::Product(number) => {
                    let (factors, run) = &self.products[number as usize];
                    let multiply =
                        |a, b| *made.entry((*run, a, b)).or_insert_with(|| out.binary(Binary::Multiply, a, b));
                    factors.iter().map(|&factor| factor.mapped(&map)).reduce(multiply).unwrap_or(Value::NONE)
                }
                Plan::Quotient(number) => {
                    let [above, below] = self.quotients[number as usize].each_ref().map(|factors| {
                        factors
                            .iter()
                            .map(|&factor| factor.mapped(&map))
                            .reduce(|a, b| out.binary(Binary::Multiply, a, b))
                    });
                    let above = above.unwrap_or_else(|| out.pool.number(inst.ty, 1.0));
                    below.map_or(above, |below| out.binary(Binary::Divide, above, below))
                }
                Plan::RoundDown(x, y) => {
                    let remainder = out.binary(Binary::Remainder, x.mapped(&map), y.mapped(&map));
                    out.binary(Binary::Subtract, x.mapped(&map), remainder)
                }
                Plan::Remainder(x, y) => out.binary(Binary::Remainder, x.mapped(&map), y.mapped(&map)),
                Plan::ShiftFirst => {
                    let [from, mask] = [0, 1].map(|at| source.args(args[0])[at]);
                    let [mask, count] = [mask, args[1]].map(|it| out.pool.as_bits(it).unwrap_or(0) as u32);
                    let mask = if inst.op == Op::Binary(Binary::ShiftLeft) { mask << count } else { mask >> count };
                    let (shifted, mask) = (
                        out.emit(inst.op, inst.ty, &[from.mapped(&map), args[1]]),
                        out.pool.splat_bits(inst.ty, mask.into()),
                    );
                    out.binary(Binary::And, shifted, mask)
                }
            };
        }
        out.function
    }
}
