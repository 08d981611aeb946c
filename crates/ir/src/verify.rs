//! Checks that a module keeps the IR's rules. A failure is a fault in the compiler, never in the shader.

use hlslc_interface::Scalar;

use crate::{Binary, Function, Math, Module, Op, Type, TypeKind, Value};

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
        for arg in self.function.args(value).iter().filter(|arg| !arg.is_constant()) {
            let visible = self.regions.get(arg.index()).is_some_and(|&end| value.index() < end as usize);
            require(visible, "an operand is not visible here")?;
        }
        self.regions.push(self.open.last().map_or(u32::MAX, |open| self.brackets[open.region.index()]));
        self.check_structure(value)?;
        self.check_types(value)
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
                Ok(())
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

    fn check_jump(&self, marker: Value, values: &[Value], phi_operands: usize) -> Verdict {
        let phis = || self.function.phis_after(marker);
        require(phis().all(|phi| self.function.args(phi).len() == phi_operands), "a phi has the wrong operands")?;
        let given = values.iter().map(|&value| self.type_of(value));
        require(given.eq(phis().map(|phi| self.type_of(phi))), "the values don't match the phis")
    }

    fn check_types(&self, value: Value) -> Verdict {
        let types = &self.module.pool.types;
        let (op, ty) = (self.function.inst(value).op, self.type_of(value));
        let values = self.function.args(value);
        let args: Vec<Type> = values.iter().map(|&arg| self.type_of(arg)).collect();
        let pointee = |pointer| types.as_pointer(pointer).map(|(_, pointee)| pointee);
        let scalar = |ty: Type| ty.as_vector().map(|(scalar, _)| scalar);
        let is_number = |ty| scalar(ty).is_some_and(|scalar| scalar != Scalar::Bool);
        let is_index = |ty| ty == Type::I32 || ty == Type::U32;
        let has_part = |whole, index| types.part_count(whole).is_some_and(|count| index < count);
        let holds = match (op, &args[..]) {
            (Op::If(_), args) => args == [Type::BOOL],
            (Op::Phi, args) => args.iter().all(|&arg| arg == ty) && pointee(ty).is_none(),
            (Op::Return, args) => args.first().copied().unwrap_or(Type::VOID) == self.function.result,
            (Op::Parameter(index), _) => self.function.parameters.get(index as usize) == Some(&ty),
            (Op::Call(callee), args) => {
                let callee = self.module.function(callee);
                callee.parameters == args && callee.result == ty
            }
            (Op::Access, &[base, index]) => types.as_pointer(base).is_some_and(|(space, whole)| {
                let part = types.part(whole, self.module.pool.as_bits(values[1]).unwrap_or(0) as u32);
                is_index(index) && part != Type::VOID && types.kind(ty) == TypeKind::Pointer(space, part)
            }),
            (Op::Load, &[pointer]) => pointee(pointer) == Some(ty),
            (Op::Store, &[pointer, stored]) => pointee(pointer) == Some(stored),
            (Op::Construct, args) => {
                types.part_count(ty) == Some(args.len() as u32)
                    && (0..).zip(args).all(|(i, &arg)| arg == types.part(ty, i))
            }
            (Op::Extract(index), &[whole]) => has_part(whole, index) && types.part(whole, index) == ty,
            (Op::Insert(index), &[whole, part]) => whole == ty && has_part(ty, index) && types.part(ty, index) == part,
            (Op::ExtractDynamic, &[whole, index]) => {
                types.as_struct(whole).is_none() && ty != Type::VOID && is_index(index) && types.part(whole, 0) == ty
            }
            (Op::Shuffle(pattern), &[a, b]) => {
                [a, b].iter().all(|&arg| arg.lanes() > 1 && scalar(arg) == scalar(ty))
                    && ty.lanes() > 1
                    && pattern.iter().all(|&component| component < a.lanes() + b.lanes())
            }
            (Op::Select, &[condition, a, b]) => {
                a == ty && b == ty && (condition == Type::BOOL || condition == ty.with_scalar(Scalar::Bool))
            }
            (Op::Binary(Binary::And | Binary::Or | Binary::Xor) | Op::Not, args) => {
                args.iter().all(|&arg| arg == ty) && scalar(ty).is_some_and(|scalar| !scalar.is_float())
            }
            (Op::Binary(_) | Op::Negate | Op::Math(Math::Min | Math::Max | Math::MultiplyAdd), args) => {
                args.iter().all(|&arg| arg == ty) && is_number(ty)
            }
            (Op::Compare(_), &[a, b]) => a == b && scalar(a).is_some() && ty == a.with_scalar(Scalar::Bool),
            (Op::Convert, &[from]) => is_number(from) && is_number(ty) && from.lanes() == ty.lanes(),
            (Op::Math(_), args) => args.iter().all(|&arg| arg == args[0] && is_number(arg)),
            (Op::Precise | Op::NonUniform, args) => args == [ty],
            (
                Op::Access
                | Op::Load
                | Op::Store
                | Op::Extract(_)
                | Op::Insert(_)
                | Op::ExtractDynamic
                | Op::Shuffle(_)
                | Op::Select
                | Op::Compare(_)
                | Op::Convert,
                _,
            ) => false,
            _ => true,
        };
        require(holds, "the types don't fit the operation")
    }
}
