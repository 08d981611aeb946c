//! Global variables of the shader's own, which are declared when first used, and their initialisation.

use hlslc_interface::{BranchHint, SpirvAttributes};
use hlslc_ir::{Function, FunctionId, Global, GlobalKind, Linkage, Op, Space, Type, Value};
use hlslc_sema::tree::{ExpressionId, ExpressionKind, GlobalId, Storage};
use hlslc_source::Span;
use rustc_hash::FxHashMap;

use crate::lowerer::Lowerer;
use crate::place::Place;
use crate::uniforms::Home;

#[derive(Default)]
pub struct Statics {
    /// What each entry point calls first.
    setup: Option<FunctionId>,
    /// The variables that `setup` initialises, their addresses and the functions that give their first values.
    dynamic: Vec<(GlobalId, Value, FunctionId)>,
    /// The variables that carry a payload to another shader.
    carriers: FxHashMap<(Space, Type), Value>,
    /// For each lazily initialised local, the flag that says that it is done.
    flags: FxHashMap<GlobalId, Value>,
    /// How many initialisers are being lowered, one inside another.
    depth: u32,
}

/// Deeper chains of initialisers would endanger the stack.
const DEEPEST_CHAIN: u32 = 200;

impl Lowerer<'_> {
    pub fn global_place(&mut self, id: GlobalId) -> Place {
        let home = match self.homes[id.index()] {
            // With `-Gec`, a shader may assign to its own copy of a uniform.
            Some(Home::Uniform { .. }) if self.writes.global_is_assigned(id) => self.declare_static(id),
            Some(home) => home,
            None => self.declare_static(id),
        };
        self.home_place(home, self.program[id].ty)
    }

    fn declare_static(&mut self, id: GlobalId) -> Home {
        let global = &self.program[id];
        let (name, ty) = (self.text(global.name), self.ty(global.ty));
        let no_attributes = SpirvAttributes::default();
        let attributes = global.binding.as_ref().map_or(&no_attributes, |binding| &binding.spirv);
        let address = match global.storage {
            Storage::BuiltinInput(number) => {
                self.spirv_variable(name, ty, Some((Space::Input, Some(number))), attributes, global.span)
            }
            Storage::BuiltinOutput(number) => {
                self.spirv_variable(name, ty, Some((Space::Output, Some(number))), attributes, global.span)
            }
            Storage::GroupShared if attributes.is_empty() => self.add_variable(name, Space::Workgroup, ty, global.span),
            Storage::GroupShared => {
                self.spirv_variable(name, ty, Some((Space::Workgroup, None)), attributes, global.span)
            }
            _ if attributes.is_empty() => self.add_variable(name, Space::Private, ty, global.span),
            _ => self.spirv_variable(name, ty, None, attributes, global.span),
        };
        let uniform = self.homes[id.index()].replace(Home::Pointer(address));
        let is_initialized = match global.storage {
            Storage::StaticLocal { is_lazy: true } => false,
            _ => global.initializer.is_some() || self.ir.pointer_type(address).0 == Space::Private,
        };
        let home = if is_initialized { self.initialize(id, address, uniform) } else { Home::Pointer(address) };
        self.homes[id.index()] = Some(home);
        home
    }

    fn initialize(&mut self, id: GlobalId, address: Value, uniform: Option<Home>) -> Home {
        let global = &self.program[id];
        if self.statics.depth == DEEPEST_CHAIN {
            self.error(format!("more than {DEEPEST_CHAIN} static variables are initialized from one another"));
            return Home::Pointer(address);
        }
        let mut function = Function::new(format!("{}.initializer", self.text(global.name)), global.span);
        function.result = self.ty(global.ty);
        self.statics.depth += 1;
        let (function, value) = self.build_function(function, |this| {
            let value = match (global.initializer, uniform) {
                (_, Some(home)) => {
                    let place = this.home_place(home, global.ty);
                    this.load(&place)
                }
                (Some(initializer), _) => this.value(initializer),
                _ => this.fresh_value(global.ty, true),
            };
            let value = this.precise_if(global.is_precise, value);
            this.ir.emit_void(Op::Return, &[value]);
            value
        });
        self.statics.depth -= 1;
        let may_change = self.writes.global_may_change(id) && !global.is_const;
        let is_repeatable = self.is_repeatable(&function);
        let variable = self.ir.pool.as_global(address).map(|variable| &mut self.module.globals[variable.index()].kind);
        match variable {
            Some(GlobalKind::Variable { initializer }) if value.is_constant() && function.insts.len() == 1 => {
                *initializer = Some(value);
                if may_change { Home::Pointer(address) } else { Home::Constant(value) }
            }
            // An exported function has no moment at which to initialise it.
            Some(GlobalKind::Variable { .. }) if !may_change && self.program.entry.is_none() && is_repeatable => {
                Home::Computed(self.module.add_function(function))
            }
            _ => {
                self.statics.dynamic.push((id, address, self.module.add_function(function)));
                Home::Pointer(address)
            }
        }
    }

    /// Whether a function without parameters gives the same value whenever it is called, and does nothing else.
    fn is_repeatable(&self, function: &Function) -> bool {
        use hlslc_ir::Effect::{ConstantRead, Control, Pure};
        let effect = |value| function.effect(self.ir.pool, function.inst(value).op, function.args(value));
        function.values().all(|value| matches!(effect(value), Pure | ConstantRead | Control))
    }

    fn add_variable(&mut self, name: &str, space: Space, ty: Type, span: Span) -> Value {
        let id = self.module.add_global(Global::variable(name, space, ty, span));
        self.address_of(id)
    }

    /// A variable with `vk::ext_*` attributes. `role` is its space and built-in, if they are not in the attributes.
    pub fn spirv_variable(
        &mut self,
        name: &str,
        ty: Type,
        role: Option<(Space, Option<u32>)>,
        attributes: &SpirvAttributes,
        span: Span,
    ) -> Value {
        self.require(attributes);
        let (space, builtin) = role.unwrap_or((attributes.storage_class.map_or(Space::Private, Space::Spirv), None));
        let kind = GlobalKind::Spirv { builtin, attributes: Box::new(attributes.clone()) };
        let id = self.module.add_global(Global { kind, ..Global::variable(name, space, ty, span) });
        self.address_of(id)
    }

    /// The variable through which a `ty` is handed to another shader, after storing `value` in it.
    pub fn carrier(&mut self, space: Space, value: Value) -> Value {
        let ty = self.ir.type_of(value);
        let address = match self.statics.carriers.get(&(space, ty)) {
            Some(&address) => address,
            None => self.add_variable("payload", space, ty, self.ir.span),
        };
        self.statics.carriers.insert((space, ty), address);
        self.ir.store(address, value);
        address
    }

    pub fn initialize_lazily(&mut self, id: GlobalId) {
        let (global, place) = (&self.program[id], self.global_place(id));
        let Some(initializer) = global.initializer else { return };
        let flag = self.statics.flags.get(&id).copied().unwrap_or_else(|| {
            let mut flag =
                Global::variable(format!("{}.done", self.text(global.name)), Space::Private, Type::BOOL, global.span);
            flag.kind = GlobalKind::Variable { initializer: Some(Value::FALSE) };
            let flag = self.module.add_global(flag);
            self.address_of(flag)
        });
        self.statics.flags.insert(id, flag);
        let is_done = self.ir.load(flag);
        let construct = self.ir.emit_void(Op::If(BranchHint::None), &[is_done]);
        self.ir.exit(construct, &[]);
        self.ir.emit_void(Op::Else, &[]);
        let value = self.value(initializer);
        self.store(&place, value);
        self.ir.store(flag, Value::TRUE);
        self.ir.exit(construct, &[]);
        self.ir.emit_void(Op::End, &[]);
    }

    /// Calls the function that initialises the statics, whose body comes last of all.
    pub fn set_up_statics(&mut self) {
        let setup = *self
            .statics
            .setup
            .get_or_insert_with(|| self.module.add_function(Function::new("statics".into(), Span::NONE)));
        self.ir.emit_void(Op::Call(setup), &[]);
    }

    pub fn finish_statics(&mut self) {
        // An initialiser may have an effect, even if nothing reads its variable, and built-ins are part of the interface.
        for (index, global) in (0..).zip(&self.program.globals) {
            let has_effect = global.initializer.is_some_and(|initializer| self.may_have_effect(initializer));
            let is_declared = match global.storage {
                Storage::Static => has_effect,
                Storage::BuiltinInput(_) | Storage::BuiltinOutput(_) => true,
                _ => false,
            };
            if is_declared && self.homes[index as usize].is_none() {
                self.declare_static(GlobalId(index));
            }
        }
        self.lower_pending();
        let mut dynamic = std::mem::take(&mut self.statics.dynamic);
        dynamic.sort_by_key(|&(id, ..)| id);
        self.check_exports_need_no_setup(&dynamic);
        let Some(setup) = self.statics.setup else { return };
        let empty = self.module.function(setup).without_body();
        self.module.functions[setup.index()] = self
            .build_function(empty, |this| {
                for (id, address, initializer) in dynamic {
                    this.ir.span = this.program[id].span;
                    let ty = this.module.function(initializer).result;
                    let value = this.ir.emit(Op::Call(initializer), ty, &[]);
                    this.ir.store(address, value);
                }
                this.ir.emit_void(Op::Return, &[]);
            })
            .0;
    }

    fn may_have_effect(&self, id: ExpressionId) -> bool {
        let any = |ids: &[ExpressionId]| ids.iter().any(|&id| self.may_have_effect(id));
        match self.program[id].kind {
            ExpressionKind::Constant(_)
            | ExpressionKind::String(_)
            | ExpressionKind::Local(_)
            | ExpressionKind::Global(_) => false,
            ExpressionKind::Field(operand, _)
            | ExpressionKind::Swizzle(operand, _)
            | ExpressionKind::MatrixSwizzle(operand, _)
            | ExpressionKind::Contents(operand)
            | ExpressionKind::Heap { index: operand, .. }
            | ExpressionKind::Unary(_, operand)
            | ExpressionKind::Cast(_, operand) => any(&[operand]),
            ExpressionKind::Index(a, b) | ExpressionKind::Binary(_, a, b) | ExpressionKind::Comma(a, b) => any(&[a, b]),
            ExpressionKind::Conditional(a, b, c) => any(&[a, b, c]),
            ExpressionKind::Construct(operands) => any(&self.program[operands]),
            _ => true,
        }
    }

    /// An export runs without the setup, so it must not reach a variable that needs it.
    fn check_exports_need_no_setup(&mut self, dynamic: &[(GlobalId, Value, FunctionId)]) {
        let functions = &self.module.functions;
        let mut reached: Vec<bool> =
            functions.iter().map(|function| matches!(function.linkage, Linkage::Export { .. })).collect();
        let mut work: Vec<usize> = (0..functions.len()).filter(|&index| reached[index]).collect();
        while let Some(index) = work.pop() {
            for inst in &functions[index].insts {
                if let Op::Call(callee) = inst.op
                    && !std::mem::replace(&mut reached[callee.index()], true)
                {
                    work.push(callee.index());
                }
            }
            if let Some(&(id, ..)) = dynamic.iter().find(|(_, address, _)| functions[index].operands.contains(address))
            {
                let (name, span) = (self.text(self.program[id].name), self.program[id].span);
                return self.error_at(
                    span,
                    format!(
                        "an exported function uses '{name}', whose initializer is not a constant; this is not supported"
                    ),
                );
            }
        }
    }
}
