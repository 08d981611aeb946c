//! Statements and control flow.

use hlslc_interface::{BranchHint, LoopHint, Scalar};
use hlslc_ir::{Op, RayQueryOp, Value};
use hlslc_sema::tree::{self, Block, Case, ExpressionId, LocalId, Statement, StatementKind, TypeId, Usage};

use crate::lowerer::Lowerer;
use crate::place::Place;

impl Lowerer<'_> {
    /// Whether the current region has its terminator.
    pub fn region_is_ended(&self) -> bool {
        self.ir.function.insts.last().is_some_and(|inst| inst.op.is_terminator())
    }

    /// What follows a jump can never run, and is left out.
    pub fn block(&mut self, block: Block) {
        for statement in &self.program[block] {
            if self.region_is_ended() {
                break;
            }
            self.ir.span = statement.span;
            self.statement(statement);
        }
    }

    /// Ends a region with `terminator` unless it has one, and starts what follows.
    fn close_region(&mut self, terminator: Op, construct: Value, closer: Op, args: &[Value]) {
        if !self.region_is_ended() {
            self.ir.emit_void(terminator, &[construct]);
        }
        self.ir.emit_void(closer, args);
    }

    fn statement(&mut self, statement: &Statement) {
        match statement.kind {
            StatementKind::Expression(expression) => self.evaluate(expression),
            StatementKind::Declare(local, initializer) => self.declare(local, initializer),
            StatementKind::InitializeStatic(global) => self.initialize_lazily(global),
            StatementKind::If { condition, then, otherwise, hint } => {
                let condition = self.value(condition);
                let hint = self.branch_hint(hint);
                let construct = self.ir.emit_void(Op::If(hint), &[condition]);
                for (block, closer) in [(then, Op::Else), (otherwise, Op::End)] {
                    self.recorded_block(block);
                    self.close_region(Op::Exit, construct, closer, &[]);
                }
            }
            StatementKind::Loop { condition, step, body, tests_first, hint } => {
                let hint = if hint == LoopHint::None { self.options.default_hints.1 } else { hint };
                self.repeat(hint, condition, tests_first, body, step);
            }
            StatementKind::Switch { selector, cases, hint } => self.switch(selector, &self.program[cases], hint),
            StatementKind::Break => self.jump(self.body.break_target),
            StatementKind::Continue => self.jump(self.body.continue_target),
            StatementKind::Discard => _ = self.ir.emit_void(Op::Discard, &[]),
            StatementKind::Return(value) => {
                let value = value.map_or(Value::NONE, |value| self.value(value));
                let value = self.precise_if(self.body.has_precise_result, value);
                self.ir.emit_void(Op::Return, value.present().as_slice());
            }
        }
    }

    fn jump(&mut self, target: Option<Value>) {
        if let Some(construct) = target {
            self.ir.exit(construct, &[]);
        }
    }

    fn declare(&mut self, id: LocalId, initializer: Option<ExpressionId>) {
        let local = &self.program[id];
        // For Vulkan, DXC gives a counter to every buffer that is stored in a variable, so the store must be seen.
        let is_counted =
            |ty| matches!(ty, tree::Type::Resource { kind, .. } if kind.is_structured() && kind.is_writable());
        let needs_memory = self.program[id].usage != Usage::Read
            || local.spirv.is_some()
            || (self.ir.target.counts_stored_buffers && self.holds(local.ty, is_counted));
        if needs_memory && !self.body.locals.contains_key(&id) {
            self.allocate(id);
        }
        let value = match initializer {
            Some(initializer) => self.value(initializer),
            None => self.fresh_value(local.ty, false),
        };
        let value = self.precise_if(local.is_precise, value);
        match self.body.locals.get(&id) {
            Some(&Place::Pointer(_)) if self.ir.pool.is_unset(value) || self.ir.pool.is_undefined(value) => {}
            Some(&Place::Pointer(variable)) => self.ir.store(variable, value),
            _ => {
                self.body.locals.insert(id, Place::Value(value));
                self.describe_variable(id, None);
            }
        }
    }

    fn allocate(&mut self, id: LocalId) {
        let local = &self.program[id];
        let ty = self.ty(local.ty);
        let variable = match &local.spirv {
            Some(attributes) if attributes.storage_class.is_some() || !attributes.decorations.is_empty() => {
                self.spirv_variable(self.text(local.name), ty, None, attributes, local.span)
            }
            attributes => {
                attributes.iter().for_each(|attributes| self.require(attributes));
                self.ir.variable(ty)
            }
        };
        self.body.locals.insert(id, Place::Pointer(variable));
        self.describe_variable(id, None);
    }

    /// Whether it holds an object that must be made before it is used.
    pub fn needs_making(&self, ty: TypeId) -> bool {
        self.holds(ty, |ty| matches!(ty, tree::Type::RayQuery(_) | tree::Type::HitObject))
    }

    /// What a variable without an initialiser holds: new ray queries and hit objects, and otherwise zeros or what is unset.
    pub fn fresh_value(&mut self, id: TypeId, zeroed: bool) -> Value {
        let ty = self.ty(id);
        if !self.needs_making(id) {
            return if zeroed { self.ir.pool.zero(ty) } else { self.ir.pool.unset(ty) };
        }
        match (self.program[id], self.array_shape(id)) {
            (tree::Type::RayQuery(_), _) => self.ir.emit(Op::RayQuery(RayQueryOp::Allocate), ty, &[]),
            (tree::Type::HitObject, _) => self.hit_operation(hlslc_ir::HitOp::Nop, ty, &[]),
            (_, Some((element, length))) => {
                let elements: Vec<Value> = (0..length).map(|_| self.fresh_value(element, zeroed)).collect();
                self.ir.construct(ty, &elements)
            }
            _ => self.build_struct(id, |this, field| this.fresh_value(field, zeroed)),
        }
    }

    fn repeat(
        &mut self,
        hint: LoopHint,
        condition: Option<ExpressionId>,
        tests_first: bool,
        body: Block,
        step: Option<ExpressionId>,
    ) {
        let construct = self.ir.emit_void(Op::Loop(hint), &[]);
        if tests_first {
            self.exit_unless(condition, construct);
        }
        let iteration = self.continues(body).then(|| self.ir.emit_void(Op::Block, &[]));
        let outer = (self.body.break_target, self.body.continue_target);
        (self.body.break_target, self.body.continue_target) = (Some(construct), iteration);
        self.recorded_block(body);
        (self.body.break_target, self.body.continue_target) = outer;
        if let Some(iteration) = iteration {
            self.close_region(Op::Exit, iteration, Op::End, &[]);
        }
        if !self.region_is_ended() {
            step.into_iter().for_each(|step| self.evaluate(step));
            if !tests_first {
                self.exit_unless(condition, construct);
            }
        }
        self.close_region(Op::Repeat, construct, Op::End, &[]);
    }

    /// Leaves a loop whose condition is false.
    fn exit_unless(&mut self, condition: Option<ExpressionId>, target: Value) {
        if let Some(condition) = condition {
            let condition = self.value(condition);
            let test = self.ir.emit_void(Op::If(BranchHint::None), &[condition]);
            self.close_region(Op::Exit, test, Op::Else, &[]);
            self.close_region(Op::Exit, target, Op::End, &[]);
        }
    }

    /// Whether a loop's body has a `continue` of its own.
    fn continues(&self, block: Block) -> bool {
        self.program[block].iter().any(|statement| match statement.kind {
            StatementKind::Continue => true,
            StatementKind::If { then, otherwise, .. } => self.continues(then) || self.continues(otherwise),
            StatementKind::Switch { cases, .. } => self.program[cases].iter().any(|case| self.continues(case.body)),
            _ => false,
        })
    }

    fn branch_hint(&self, written: BranchHint) -> BranchHint {
        if written == BranchHint::None { self.options.default_hints.0 } else { written }
    }

    fn switch(&mut self, selector: ExpressionId, cases: &[Case], hint: BranchHint) {
        let value = self.value(selector);
        let selector = self.as_number(value, self.program[selector].ty);
        let scalar = self.ir.scalar_of(selector).unwrap_or(Scalar::I32);
        // A later case may use a variable that an earlier one declares.
        for statement in cases.iter().flat_map(|case| &self.program[case.body]) {
            if let StatementKind::Declare(local, _) = statement.kind {
                self.allocate(local);
            }
        }
        let hint = self.branch_hint(hint);
        let construct = self.ir.emit_void(Op::Switch(hint), &[selector]);
        let outer = self.body.break_target.replace(construct);
        for (index, case) in cases.iter().enumerate() {
            if index > 0 && !self.region_is_ended() {
                self.ir.emit_void(Op::Fallthrough, &[construct]);
            }
            let values: Vec<Value> =
                case.values.iter().map(|&value| self.ir.pool.scalar(scalar, value as u64)).collect();
            self.ir.emit_void(Op::Case { default: case.is_default }, &values);
            self.block(case.body);
        }
        self.body.break_target = outer;
        if cases.is_empty() {
            self.ir.emit_void(Op::Case { default: true }, &[]);
        } else if !cases.iter().any(|case| case.is_default) {
            self.close_region(Op::Exit, construct, Op::Case { default: true }, &[]);
        }
        self.close_region(Op::Exit, construct, Op::End, &[]);
    }
}
