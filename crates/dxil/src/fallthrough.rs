//! Joins the cases of a switch that fall into each other to one case, in which each but the last is behind a test.
//!
//! Proton's converter often fails to structure a case that is reached both from the switch and from another case.

use hlslc_interface::BranchHint;
use hlslc_ir::{Binary, Builder, Compare, Function, Module, Op, Type, Value};

pub fn join_cases(module: &mut Module) {
    for function in &mut module.functions {
        if function.insts.iter().any(|inst| inst.op == Op::Fallthrough) {
            let out = Builder::new(&mut module.pool, function.without_body());
            let brackets = function.brackets();
            *function = Rewriter { function, brackets, out, copies: Vec::new(), switches: Vec::new() }.run();
        }
    }
}

/// A switch that is open, and the run of cases in it that is being joined.
struct Switch {
    selector: Value,
    constants: Vec<Value>,
    /// Whether the selector chose the current case or an earlier one of the run.
    is_entered: Value,
    /// The `If` around the current case.
    test: Value,
}

struct Rewriter<'a> {
    function: &'a Function,
    brackets: Vec<u32>,
    out: Builder<'a>,
    copies: Vec<Value>,
    switches: Vec<Switch>,
}

impl Rewriter<'_> {
    fn run(mut self) -> Function {
        let function = self.function;
        while let Some(inst) = function.insts.get(self.copies.len()) {
            let value = Value::at(self.copies.len());
            self.out.function.copy_records(function, value, &self.copies);
            let args = self.arguments(value);
            (self.out.span, self.out.precise) = (inst.span, inst.precise);
            match inst.op {
                Op::Case { .. } if self.is_fallen_into(value) || self.next_in_run(value).is_some() => self.case(value),
                Op::Fallthrough => self.fall(value, &args[1..]),
                _ => self.copies.push(self.out.emit(inst.op, inst.ty, &args)),
            }
            match inst.op {
                Op::Switch(_) => self.switches.push(Switch {
                    selector: args[0],
                    constants: Vec::new(),
                    is_entered: Value::FALSE,
                    test: Value::NONE,
                }),
                Op::End if matches!(function.insts[self.brackets[value.index()] as usize].op, Op::Switch(_)) => {
                    _ = self.switches.pop()
                }
                _ => {}
            }
        }
        self.out.function
    }

    fn arguments(&self, value: Value) -> Vec<Value> {
        let copy_of = |&arg: &Value| if arg.is_constant() { arg } else { self.copies[arg.index()] };
        self.function.args(value).iter().map(copy_of).collect()
    }

    fn is_fallen_into(&self, case: Value) -> bool {
        self.function.insts[case.index() - 1].op == Op::Fallthrough
    }

    fn next_in_run(&self, case: Value) -> Option<Value> {
        Some(Value::at(self.brackets[case.index()] as usize)).filter(|&next| self.is_fallen_into(next))
    }

    /// What a case's phis are when the switch jumps to it.
    fn direct_values(&self, case: Value) -> Vec<Value> {
        self.function.phis_after(case).flat_map(|phi| self.arguments(phi)).collect()
    }

    fn case(&mut self, case: Value) {
        let (function, mut switch) = (self.function, self.switches.pop().expect("a case is in a switch"));
        let is_default = |case: &Value| function.inst(*case).op == Op::Case { default: true };
        self.copies.push(Value::NONE);
        if self.is_fallen_into(case) {
            self.copies.extend(function.phis_after(case).map(|phi| self.out.emit(Op::Phi, function.inst(phi).ty, &[])));
        } else {
            let run = Vec::from_iter(std::iter::successors(Some(case), |&case| self.next_in_run(case)));
            switch.constants = run.iter().flat_map(|&case| function.args(case)).copied().collect();
            switch.is_entered = Value::FALSE;
            self.out.emit_void(Op::Case { default: run.iter().any(is_default) }, &switch.constants);
            self.copies.extend(self.direct_values(case));
        }
        if self.next_in_run(case).is_some() {
            for &constant in function.args(case) {
                let is_chosen = self.out.compare(Compare::Equal, switch.selector, constant);
                switch.is_entered = self.out.binary(Binary::Or, switch.is_entered, is_chosen);
            }
            if is_default(&case) {
                let is_unnamed = switch.constants.iter().fold(Value::TRUE, |all, &constant| {
                    let differs = self.out.compare(Compare::NotEqual, switch.selector, constant);
                    self.out.emit(Op::Binary(Binary::And), Type::BOOL, &[all, differs])
                });
                switch.is_entered = self.out.binary(Binary::Or, switch.is_entered, is_unnamed);
            }
            switch.test = self.out.emit_void(Op::If(BranchHint::None), &[switch.is_entered]);
        }
        self.switches.push(switch);
    }

    fn fall(&mut self, fallthrough: Value, values: &[Value]) {
        let test = self.switches.last().expect("a case is in a switch").test;
        self.out.exit(test, values);
        self.out.emit_void(Op::Else, &[]);
        self.out.exit(test, &self.direct_values(Value::at(fallthrough.index() + 1)));
        self.out.emit_void(Op::End, &[]);
        self.copies.push(Value::NONE);
    }
}
