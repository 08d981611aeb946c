//! The function that runs the initialisers of statics, before an entry point or an exported function.

use hlslc_ir::{Function, FunctionId, Linkage, Op, Type, Value};
use hlslc_sema::tree::{ExpressionId, ExpressionKind, GlobalId, Storage};
use hlslc_source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lowerer::Lowerer;

#[derive(Default)]
pub struct Setup {
    function: Option<FunctionId>,
    /// A variable comes after those that its initialiser names.
    steps: Vec<Step>,
    moments: FxHashMap<GlobalId, Moment>,
}

struct Step {
    variable: GlobalId,
    address: Value,
    /// Gives the variable's first value.
    initializer: FunctionId,
}

/// When an initialiser runs. Expressions are numbered as they are checked, so an initialiser's id is the position of
/// its variable's definition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Moment {
    Start,
    At(ExpressionId),
}

impl Lowerer<'_> {
    /// Calls the setup, whose body comes last of all.
    pub fn set_up_statics(&mut self) {
        let setup = *self
            .statics
            .setup
            .function
            .get_or_insert_with(|| self.module.add_function(Function::new("statics", Span::NONE)));
        self.ir.emit_void(Op::Call(setup), &[]);
    }

    /// Initialisers run in the order of their definitions. One that only computes with what never changes runs as soon
    /// as it can, because an earlier one may reach its variable through a template or a prototype.
    pub fn initialize_in_setup(&mut self, variable: GlobalId, address: Value, initializer: FunctionId) {
        let global = &self.program[variable];
        let moment = global.initializer.map_or(Moment::Start, |value| {
            // Under `-Gec`, the copy of a uniform is defined where the uniform is.
            let is_copy =
                matches!(self.program[value].kind, ExpressionKind::Global(it) if self.program[it].span == global.span);
            let may_move = is_copy || global.storage != Storage::Static || !self.static_may_change(variable);
            self.earliest_moment(value).filter(|_| may_move).unwrap_or(Moment::At(value))
        });
        self.statics.setup.moments.insert(variable, moment);
        self.statics.setup.steps.push(Step { variable, address, initializer });
    }

    /// When all that an expression reads has its value. `None` if it has an effect, or reads what may change.
    fn earliest_moment(&self, id: ExpressionId) -> Option<Moment> {
        if let ExpressionKind::Global(global) = self.program[id].kind {
            let moment = self.statics.setup.moments.get(&global).copied().unwrap_or(Moment::Start);
            return (!self.static_may_change(global)).then_some(moment);
        }
        self.program
            .pure_operands(id)?
            .into_iter()
            .try_fold(Moment::Start, |latest, operand| Some(latest.max(self.earliest_moment(operand)?)))
    }

    fn may_have_effect(&self, id: ExpressionId) -> bool {
        self.program
            .pure_operands(id)
            .is_none_or(|operands| operands.into_iter().any(|operand| self.may_have_effect(operand)))
    }

    pub fn finish_statics(&mut self) {
        // An initialiser may have an effect, even if nothing reads its variable, and built-ins are part of the interface.
        for (index, global) in (0..).zip(&self.program.globals) {
            let is_declared = match global.storage {
                Storage::Static => global.initializer.is_some_and(|initializer| self.may_have_effect(initializer)),
                Storage::BuiltinInput(_) | Storage::BuiltinOutput(_) => true,
                _ => false,
            };
            if is_declared && self.homes[index as usize].is_none() {
                self.declare_static(GlobalId(index));
            }
        }
        self.lower_pending();
        let mut steps = std::mem::take(&mut self.statics.setup.steps);
        steps.sort_by_key(|step| self.statics.setup.moments[&step.variable]);
        let done = self.set_up_for_exports(&steps);
        let Some(setup) = self.statics.setup.function else { return };
        let empty = self.module.function(setup).without_body();
        let (function, ()) = self.build_function(empty, |this| {
            done.into_iter().for_each(|done| this.ir.store(done, Value::TRUE));
            for Step { variable, address, initializer } in steps {
                this.ir.span = this.program[variable].span;
                let ty = this.module.function(initializer).result;
                let value = this.ir.emit(Op::Call(initializer), ty, &[]);
                this.ir.store(address, value);
            }
            this.ir.emit_void(Op::Return, &[]);
        });
        self.module.functions[setup.index()] = function;
    }

    /// Another library's entry point knows nothing of this one's statics, so an export that needs them runs the setup
    /// the first time. Gives the flag that records it, if any export does.
    fn set_up_for_exports(&mut self, steps: &[Step]) -> Option<Value> {
        let exports = self.exports_that_reach(steps);
        if exports.is_empty() {
            return None;
        }
        let done = self.add_done_flag("statics", Span::NONE);
        for body in exports {
            let empty = self.module.function(body).without_body();
            self.module.functions[body.index()].linkage = Linkage::Internal;
            let (export, ()) = self.build_function(empty, |this| {
                let arguments = this.parameters();
                this.unless_done(done, Self::set_up_statics);
                let ty = this.ir.function.result;
                let result = this.ir.emit(Op::Call(body), ty, &arguments);
                this.ir.emit_void(Op::Return, (ty != Type::VOID).then_some(result).as_slice());
            });
            self.module.add_function(export);
        }
        Some(done)
    }

    fn exports_that_reach(&self, steps: &[Step]) -> Vec<FunctionId> {
        let functions = || (0..).map(FunctionId).zip(&self.module.functions);
        let mut exports: Vec<FunctionId> =
            functions().filter(|(_, it)| matches!(it.linkage, Linkage::Export { .. })).map(|(id, _)| id).collect();
        if exports.is_empty() {
            return exports;
        }
        let addresses: FxHashSet<Value> = steps.iter().map(|step| step.address).collect();
        let (mut callers, mut work) = (vec![Vec::new(); self.module.functions.len()], Vec::new());
        for (id, function) in functions() {
            for inst in &function.insts {
                if let Op::Call(callee) = inst.op {
                    callers[callee.index()].push(id);
                }
            }
            work.extend(function.all_args().any(|operand| addresses.contains(&operand)).then_some(id));
        }
        let mut reaches = vec![false; callers.len()];
        while let Some(id) = work.pop() {
            reaches[id.index()] = true;
            work.append(&mut callers[id.index()]);
        }
        exports.retain(|id| reaches[id.index()]);
        exports
    }
}
