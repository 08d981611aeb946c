//! Checks that a module keeps the IR's rules. A failure is a fault in the compiler, never in the shader.
//!
//! This file checks control flow and visibility. [`operation`] has the rule for each operation's types.

mod arithmetic;
mod image;
mod operation;
mod stage;

use smallvec::SmallVec;

use crate::{Function, Module, Op, Type, Value};
use operation::Typed;

/// Describes the first broken rule, if there is one.
pub fn verify(module: &Module) -> Result<(), String> {
    let mut defined = module.functions.iter().filter(|function| !function.insts.is_empty());
    defined.try_for_each(|function| verify_function(module, function))
}

/// As [`verify`], for one function that has a body.
pub fn verify_function(module: &Module, function: &Function) -> Result<(), String> {
    let mut checker =
        Checker { module, function, brackets: function.brackets(), open: Vec::new(), regions: Vec::new() };
    for value in function.values() {
        checker.check(value).map_err(|rule| {
            let inst = function.display_inst(&module.pool, value);
            format!("in {}, at {}: `{inst}`: {rule}", function.name, value.index())
        })?;
    }
    let records = &function.records.list;
    if !records.is_sorted_by_key(|it| it.before)
        || records.last().is_some_and(|it| it.before.index() >= function.insts.len())
    {
        return Err(format!("the records of {} are out of order", function.name));
    }
    if !checker.open.is_empty() || !function.insts.last().is_some_and(|inst| inst.op.is_terminator()) {
        return Err(format!("{} does not end in a terminator of its own", function.name));
    }
    Ok(())
}

type Verdict = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(rule) }
}

struct Open {
    construct: Value,
    /// The instruction that started its current region.
    region: Value,
    end: Value,
}

struct Checker<'a> {
    module: &'a Module,
    function: &'a Function,
    brackets: Vec<u32>,
    open: Vec<Open>,
    /// For each instruction so far, the position at which its region ends.
    regions: Vec<u32>,
}

impl Checker<'_> {
    fn type_of(&self, value: Value) -> Type {
        self.function.type_of(&self.module.pool, value)
    }

    fn check(&mut self, value: Value) -> Verdict {
        let is_visible = |arg: Value| {
            arg.is_constant() || self.regions.get(arg.index()).is_some_and(|&end| value.index() < end as usize)
        };
        require(self.function.args(value).iter().all(|&arg| is_visible(arg)), "an operand is not visible here")?;
        for record in self.function.records.before(value) {
            let op = self.function.inst(value).op;
            let is_marker = matches!(op, Op::Parameter(_) | Op::Phi | Op::Else | Op::Case { .. } | Op::End);
            require(!is_marker, "no record may precede this")?;
            require(
                record.fact.holding().is_none_or(|it| is_visible(it.value)),
                "a recorded value is not visible here",
            )?;
        }
        self.regions.push(self.open.last().map_or(u32::MAX, |open| self.brackets[open.region.index()]));
        self.check_structure(value)?;
        let (inst, values) = (self.function.inst(value), self.function.args(value));
        let args: SmallVec<[Type; 12]> = values.iter().map(|&arg| self.type_of(arg)).collect();
        let (module, function, types) = (self.module, self.function, &self.module.pool.types);
        let typed = Typed { module, function, types, ty: inst.ty, args: &args, values };
        require(typed.fits(inst.op), "the types don't fit the operation")
    }

    fn check_structure(&mut self, value: Value) -> Verdict {
        let (op, args) = (self.function.inst(value).op, self.function.args(value));
        let previous = value.index().checked_sub(1).map(|at| self.function.insts[at].op);
        let after_switch = matches!(previous, Some(Op::Switch(_)));
        let closes = matches!(op, Op::Else | Op::Case { .. } | Op::End);
        require(
            closes == (after_switch || previous.is_some_and(Op::is_terminator)),
            "a region ends at its terminator",
        )?;
        match op {
            _ if op.opens_construct() => {
                let mut end = value.index();
                while self.function.insts[end].op != Op::End {
                    require(self.brackets[end] as usize > end, "a construct has no end")?;
                    end = self.brackets[end] as usize;
                }
                self.open.push(Open { construct: value, region: value, end: Value::at(end) });
                if matches!(op, Op::Switch(_)) { self.check_cases(value) } else { Ok(()) }
            }
            Op::Else | Op::Case { .. } | Op::End => {
                let open = self.open.last_mut().ok_or("no construct is open")?;
                let region = self.function.inst(std::mem::replace(&mut open.region, value)).op;
                self.open.truncate(self.open.len() - usize::from(op == Op::End));
                let fits = match region {
                    Op::If(_) => op == Op::Else,
                    Op::Switch(_) => matches!(op, Op::Case { .. }),
                    Op::Case { .. } => op != Op::Else,
                    _ => op == Op::End,
                };
                require(fits, "this cannot follow the region before it")
            }
            Op::Phi => {
                require(matches!(previous, Some(Op::Phi | Op::End | Op::Loop(_) | Op::Case { .. })), "a stray phi")
            }
            Op::Parameter(index) => require(index as usize == value.index(), "the parameters come first, in order"),
            Op::Exit => {
                let target = self.open.iter().rfind(|open| Some(&open.construct) == args.first());
                self.check_jump(target.ok_or("it exits no enclosing construct")?.end, &args[1..], 0)
            }
            Op::Repeat | Op::Fallthrough => {
                let open = self.open.last().filter(|open| Some(&open.construct) == args.first());
                let open = open.ok_or("it must name the innermost construct")?;
                let target = if op == Op::Repeat { open.construct } else { Value::at(value.index() + 1) };
                let lands = self.function.insts.get(target.index()).map(|inst| (op, inst.op));
                require(
                    matches!(lands, Some((Op::Repeat, Op::Loop(_)) | (Op::Fallthrough, Op::Case { .. }))),
                    "no target",
                )?;
                self.check_jump(target, &args[1..], 1)
            }
            _ => Ok(()),
        }
    }

    fn check_cases(&self, switch: Value) -> Verdict {
        let selector = self.function.args(switch).first().map(|&selector| self.type_of(selector));
        let (mut defaults, mut labels) = (0, Vec::new());
        let mut case = Value::at(self.brackets[switch.index()] as usize);
        while let Op::Case { default } = self.function.inst(case).op {
            defaults += u32::from(default);
            labels.extend_from_slice(self.function.args(case));
            case = Value::at(self.brackets[case.index()] as usize);
        }
        require(defaults == 1, "a switch has exactly one default")?;
        require(labels.iter().all(|&label| label.is_constant()), "a label is not a constant")?;
        require(labels.iter().all(|&label| Some(self.type_of(label)) == selector), "a label has another type")?;
        labels.sort_unstable();
        require(labels.windows(2).all(|pair| pair[0] != pair[1]), "a label is repeated")
    }

    fn check_jump(&self, marker: Value, values: &[Value], phi_operands: usize) -> Verdict {
        let phis = || self.function.phis_after(marker);
        require(phis().all(|phi| self.function.args(phi).len() == phi_operands), "a phi has the wrong operands")?;
        let given = values.iter().map(|&value| self.type_of(value));
        require(given.eq(phis().map(|phi| self.type_of(phi))), "the values don't match the phis")
    }
}
