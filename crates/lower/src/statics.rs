//! Global variables of the shader's own, which are declared when first used, and their first values.

use hlslc_interface::{BranchHint, SpirvAttributes};
use hlslc_ir::{Function, Global, GlobalKind, Op, Space, Type, Value};
use hlslc_sema::tree::{GlobalId, Storage, Usage};
use hlslc_source::Span;
use rustc_hash::FxHashMap;

use crate::lowerer::Lowerer;
use crate::place::Place;
use crate::setup::Setup;
use crate::uniforms::Home;

#[derive(Default)]
pub struct Statics {
    pub setup: Setup,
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
            Some(Home::Uniform { .. }) if self.program[id].usage == Usage::Assigned => self.declare_static(id),
            Some(home) => home,
            None => self.declare_static(id),
        };
        self.home_place(home, self.program[id].ty)
    }

    pub fn declare_static(&mut self, id: GlobalId) -> Home {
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
        let may_change = self.static_may_change(id);
        let is_repeatable = self.is_repeatable(&function);
        let variable = self.ir.pool.as_global(address).map(|variable| &mut self.module.globals[variable.index()].kind);
        match variable {
            Some(GlobalKind::Variable { initializer }) if value.is_constant() && function.insts.len() == 1 => {
                *initializer = Some(value);
                if may_change { Home::Pointer(address) } else { Home::Constant(value) }
            }
            // This spares an exported function the setup, and lets it trace a resource to its binding.
            Some(GlobalKind::Variable { .. })
                if !may_change && self.options.profile.stage == hlslc_interface::Stage::Library && is_repeatable =>
            {
                Home::Computed(self.module.add_function(function))
            }
            _ => {
                let function = self.module.add_function(function);
                self.initialize_in_setup(id, address, function);
                Home::Pointer(address)
            }
        }
    }

    pub fn static_may_change(&self, id: GlobalId) -> bool {
        self.program[id].usage != Usage::Read && !self.program[id].is_const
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
        let known = self.statics.flags.get(&id).copied();
        let flag = known.unwrap_or_else(|| self.add_done_flag(self.text(global.name), global.span));
        self.statics.flags.insert(id, flag);
        self.unless_done(flag, |this| {
            let value = this.value(initializer);
            this.store(&place, value);
            this.ir.store(flag, Value::TRUE);
        });
    }

    /// The address of a variable that says whether `name` has been initialised.
    pub fn add_done_flag(&mut self, name: &str, span: Span) -> Value {
        let mut flag = Global::variable(format!("{name}.done"), Space::Private, Type::BOOL, span);
        flag.kind = GlobalKind::Variable { initializer: Some(Value::FALSE) };
        let flag = self.module.add_global(flag);
        self.address_of(flag)
    }

    pub fn unless_done(&mut self, flag: Value, initialize: impl FnOnce(&mut Self)) {
        let is_done = self.ir.load(flag);
        let construct = self.ir.emit_void(Op::If(BranchHint::None), &[is_done]);
        self.ir.exit(construct, &[]);
        self.ir.emit_void(Op::Else, &[]);
        initialize(self);
        self.ir.exit(construct, &[]);
        self.ir.emit_void(Op::End, &[]);
    }
}
