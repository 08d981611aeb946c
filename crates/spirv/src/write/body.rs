//! One function: its frame, and the choice of code for each instruction.

use hlslc_interface::Stage;
use hlslc_ir::{Constant, Function, FunctionId, Inst, Linkage, Op, Pool, Type, TypeKind, Value};
use hlslc_opt::Handles;
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, FunctionControl, LinkageType, Op as Code, StorageClass};

use super::Writer;
use super::binary::{Id, Section, Words, string};
use super::control::Construct;
use super::debug::Told;
use super::memory::Place;
use super::needs::{self, Need};
use crate::check::is_ordered_view;
use crate::raise::exits::{Role, construct_ends};

/// What an entry point must know about the functions that it reaches.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// The numbers of the global variables in use, with repeats.
    pub variables: Vec<usize>,
    pub has_interlock: bool,
    /// The number of a node's input variable.
    pub node_input: Option<usize>,
}

pub struct Body<'w, 'a> {
    pub(super) out: &'w mut Writer<'a>,
    pub(super) function: &'a Function,
    pub(super) pool: &'a Pool,
    pub(super) handles: Handles<'a>,
    /// `Library` unless one stage alone can run it.
    pub(super) stage: Stage,
    pub(super) entry: Option<&'a hlslc_ir::EntryPoint>,
    pub(super) roles: &'w [Role],
    pub(super) ends: Vec<u32>,
    pub(super) needs: Vec<Need>,
    /// Each value's id or, for a pointer, its position in `places`.
    pub(super) ids: Vec<Id>,
    pub(super) places: Vec<Place>,
    /// Descriptors loaded in the current block, which alone may use them.
    pub(super) loaded: FxHashMap<(Value, Value), Id>,
    pub(super) open: Vec<Construct>,
    /// The current block's label; none after a terminator.
    pub(super) block: Id,
    pub(super) code: Section,
    locals: Section,
    pub(super) facts: Facts,
    pub(super) told: Told,
}

pub(super) fn write_function(out: &mut Writer, id: FunctionId, roles: &[Role]) -> Facts {
    let module = out.module;
    let function = module.function(id);
    out.span = function.span;
    let signature: Words =
        [&function.result].into_iter().chain(&function.parameters).map(|&ty| out.type_id(ty)).collect();
    let (ty, own_id) = (out.binary.declare_type(Code::TypeFunction, &signature), out.function_id(id));
    let entry = module.entry_points.iter().find(|entry| entry.function == id);
    out.binary.name(own_id, entry.map_or(&function.name, |entry| &entry.name));
    let (linkage, control) = match function.linkage {
        Linkage::Export { no_inline: false } => (Some(LinkageType::Export), FunctionControl::NONE),
        Linkage::Export { no_inline: true } => (Some(LinkageType::Export), FunctionControl::DONT_INLINE),
        Linkage::Import => (Some(LinkageType::Import), FunctionControl::NONE),
        Linkage::NoInline => (None, FunctionControl::DONT_INLINE),
        Linkage::Entry | Linkage::Internal => (None, FunctionControl::NONE),
    };
    if let Some(linkage) = linkage {
        out.require(Capability::Linkage);
        let mut operands = string(&function.name);
        operands.push(linkage as u32);
        out.binary.decorate(own_id, Decoration::LinkageAttributes, &operands);
    }
    out.binary.functions.push(Code::Function, &[signature[0], own_id, control.bits(), ty], &[]);
    let parameters: Words = function.parameters.iter().map(|&ty| out.declare_parameter(ty)).collect();

    let node_input = entry.filter(|entry| entry.stage == Stage::Node).and_then(|entry| out.declare_ports(entry));
    let mut body = Body {
        entry,
        function,
        pool: &module.pool,
        handles: Handles::new(module, function),
        stage: entry.map_or(module.profile.stage, |entry| entry.stage),
        roles,
        ends: construct_ends(function),
        needs: needs::find(function, &module.pool),
        ids: vec![0; function.insts.len()],
        places: Vec::new(),
        loaded: FxHashMap::default(),
        open: Vec::new(),
        block: 0,
        code: Section { words: Vec::with_capacity(5 * function.insts.len()), overflowed: false },
        locals: Section::default(),
        facts: Facts { variables: node_input.into_iter().collect(), node_input, ..Facts::default() },
        told: Told::default(),
        out,
    };
    if !function.insts.is_empty() {
        body.describe_function(id);
        body.write(&parameters);
    }
    body.out.binary.functions.push(Code::FunctionEnd, &[], &[]);
    body.facts
}

impl Writer<'_> {
    fn declare_parameter(&mut self, ty: Type) -> Id {
        let (type_id, id) = (self.type_id(ty), self.binary.new_id());
        self.binary.functions.push(Code::FunctionParameter, &[type_id, id], &[]);
        let types = &self.module.pool.types;
        match types.kind(ty) {
            TypeKind::BufferPointer(_) => self.binary.decorate(id, Decoration::Aliased, &[]),
            TypeKind::Pointer(_, pointee) => self.decorate_for_type(id, pointee),
            _ => {}
        }
        id
    }
}

impl Body<'_, '_> {
    fn write(&mut self, parameters: &[Id]) {
        let first = self.out.binary.new_id();
        self.block = first;
        for (index, &id) in parameters.iter().enumerate() {
            self.define(Value::at(index), id);
        }
        let interlock = self.interlock_start();
        let mut at = parameters.len();
        while let Some(inst) = self.function.insts.get(at) {
            let value = Value::at(at);
            self.out.span = inst.span;
            if self.out.debug.is_some() && self.needs[at] != Need::Nothing {
                self.locate(inst.op, inst.span);
            }
            if self.block != 0 && interlock.is_some_and(|start| at >= start) && !self.facts.has_interlock {
                self.facts.has_interlock = true;
                self.emit_void(Code::BeginInvocationInterlockEXT, &[]);
            }
            if let Some(next) = self.control(value) {
                at = next;
                continue;
            }
            if self.block != 0 && self.needs[at] != Need::Nothing && !self.is_descriptor(inst.ty) {
                self.instruction(value, inst);
            }
            at += 1;
        }
        let functions = &mut self.out.binary.functions;
        functions.push(Code::Label, &[first], &[]);
        functions.append(&self.locals);
        functions.append(&self.code);
    }

    /// The first statement at the top level that may touch an ordered view. The interlock must be entered exactly once.
    fn interlock_start(&self) -> Option<usize> {
        let is_ordered = |ty| is_ordered_view(&self.pool.types, ty);
        let module = self.out.module;
        if self.stage != Stage::Pixel || self.function.linkage != Linkage::Entry {
            return None;
        }
        module.resources().find(|(_, global, _)| is_ordered(self.pool.types.innermost(global.ty)))?;
        let touches = |function: &Function| function.insts.iter().any(|inst| is_ordered(inst.ty));
        let first = self.function.insts.iter().position(|inst| match inst.op {
            Op::Call(callee) => {
                hlslc_opt::reachable_functions(module, callee).iter().any(|&id| touches(module.function(id)))
            }
            _ => is_ordered(inst.ty),
        })?;
        (0..=first).find(|&at| at == first || self.ends[at] as usize > first)
    }

    /// Resources, and pointers to them, have no code of their own: each use goes back to the variable.
    pub(super) fn is_descriptor(&self, ty: Type) -> bool {
        let types = &self.pool.types;
        let ty = types.as_pointer(ty).map_or(ty, |(_, pointee)| pointee);
        types.as_resource(types.innermost(ty)).is_some()
    }

    fn instruction(&mut self, value: Value, inst: &Inst) {
        let (ty, args) = (inst.ty, self.function.args(value));
        let first_new = self.out.binary.last_id + 1;
        let id = match inst.op {
            Op::Variable => self.local(self.pool.types.as_pointer(ty).map_or(ty, |(_, pointee)| pointee)),
            Op::Access
            | Op::Contents
            | Op::Dereference { .. }
            | Op::TexelPointer
            | Op::Node(hlslc_ir::NodeOp::Record) => return self.define_pointer(value),
            Op::Node(op) => self.node_operation(op, ty, args),
            Op::Load => self.load_from(args[0]),
            Op::Store => self.store_to(args[0], args[1]),
            Op::Atomic(op) => self.atomic(op, ty, args),
            Op::BufferSize => self.buffer_size(ty, args[0]),
            Op::Call(callee) => self.call(callee, ty, args),
            Op::Image { op, status } => self.image(op, status, ty, args),
            Op::Wave(op) => self.wave(op, ty, args),
            Op::Inline(index) => self.inline_instruction(index, ty, args),
            Op::Printf(format) => self.printf(format, args),
            Op::Describe { variable, .. } => self.describe_value(variable, args),
            Op::SpecConstant(index) => self.out.spec_constant(index as usize),
            Op::Precise | Op::NonUniform => self.id(args[0]),
            op => self
                .arithmetic(value, inst)
                .or_else(|| self.stage_operation(value, inst))
                .or_else(|| self.ray_operation(inst, args))
                .unwrap_or_else(|| self.unsupported(op)),
        };
        let is_computed = id >= first_new && !matches!(inst.op, Op::SpecConstant(_));
        if is_computed && ty.as_vector().is_some_and(|(scalar, _)| scalar.is_minimum_precision()) {
            self.out.binary.decorate_once(id, Decoration::RelaxedPrecision);
        }
        self.define(value, id);
    }

    fn unsupported(&mut self, op: Op) -> Id {
        let what = match op {
            Op::LoadWithStatus | Op::RawLoad { .. } => "a buffer's residency status",
            Op::RenderTargetSampleCount | Op::RenderTargetSamplePosition => "asking about the render target's samples",
            _ => "this operation",
        };
        self.out.error(format!("{what} is not supported for Vulkan"))
    }

    pub(super) fn define(&mut self, value: Value, id: Id) {
        self.ids[value.index()] = match self.pool.types.as_pointer(self.function.inst(value).ty) {
            Some((space, pointee)) => self.add_place(Place::logical(id, self.out.storage_class(space), pointee)),
            None => id,
        };
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.function.type_of(self.pool, value)
    }

    /// The id of a value that is no pointer and no resource.
    #[inline]
    pub(super) fn id(&mut self, value: Value) -> Id {
        if !value.is_constant() {
            return self.ids[value.index()];
        }
        let ty = self.pool.constant_type(value);
        if ty.as_vector().is_none() && !self.pool.is_undefined(value) && self.out.holds_buffer_pointer(ty) {
            return self.build_constant(Some(value), ty);
        }
        self.out.constant(value)
    }

    /// SPIR-V has no constant null pointer, so a constant that holds one is put together in code. `None` is zero.
    fn build_constant(&mut self, value: Option<Value>, ty: Type) -> Id {
        let type_id = self.out.type_id(ty);
        let parts: Words = match (value.and_then(|value| self.pool.constant(value)), self.pool.types.part_count(ty)) {
            _ if !self.out.holds_buffer_pointer(ty) => {
                return self.out.binary.declare_constant(Code::ConstantNull, type_id, &[]);
            }
            (Some(Constant::Composite(parts)), _) => parts.iter().map(|&part| self.id(part)).collect(),
            (_, Some(count)) => {
                (0..count).map(|index| self.build_constant(None, self.pool.types.part(ty, index))).collect()
            }
            (_, None) => {
                let address = self.build_constant(None, Type::U64);
                return self.emit(Code::ConvertUToPtr, ty, &[address]);
            }
        };
        self.emit(Code::CompositeConstruct, ty, &parts)
    }

    pub(super) fn ids_of(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.id(value)).collect()
    }

    #[inline]
    pub(super) fn emit_typed(&mut self, code: Code, ty: Id, operands: &[u32]) -> Id {
        let id = self.out.binary.new_id();
        self.code.push(code, &[ty, id], operands);
        id
    }

    #[inline]
    pub(super) fn emit(&mut self, code: Code, ty: Type, operands: &[u32]) -> Id {
        let ty = self.out.type_id(ty);
        self.emit_typed(code, ty, operands)
    }

    /// An instruction whose operands are these values.
    pub(super) fn emit_on(&mut self, code: Code, ty: Type, args: &[Value]) -> Id {
        let operands = self.ids_of(args);
        if ty == Type::VOID { self.emit_void(code, &operands) } else { self.emit(code, ty, &operands) }
    }

    pub(super) fn emit_void(&mut self, code: Code, operands: &[u32]) -> Id {
        self.code.push(code, operands, &[]);
        0
    }

    /// Ends the current block.
    pub(super) fn terminate(&mut self, code: Code, operands: &[u32]) -> Id {
        self.block = 0;
        self.emit_void(code, operands)
    }

    pub(super) fn local_typed(&mut self, ty: Id) -> Id {
        let class = StorageClass::Function as u32;
        let (pointer, id) = (self.out.pointer_type(class, ty), self.out.binary.new_id());
        self.locals.push(Code::Variable, &[pointer, id, class], &[]);
        id
    }

    pub(super) fn local(&mut self, ty: Type) -> Id {
        let type_id = self.out.type_id(ty);
        let id = self.local_typed(type_id);
        self.out.decorate_for_type(id, ty);
        id
    }

    /// A pointer argument must be a whole local variable, so anything else is copied in and out.
    fn call(&mut self, callee: FunctionId, ty: Type, args: &[Value]) -> Id {
        let mut operands = Words::from_slice(&[self.out.function_id(callee)]);
        let mut copies = Vec::new();
        for &arg in args {
            let Some((space, pointee)) = self.pool.types.as_pointer(self.type_of(arg)) else {
                operands.push(self.operand(arg));
                continue;
            };
            let mut place = self.place(arg);
            if place.is_whole_variable() || space != hlslc_ir::Space::Function {
                operands.push(self.pointer(&mut place));
                continue;
            }
            let (copy, value) = (self.local(pointee), self.load(&mut place));
            self.emit_void(Code::Store, &[copy, value]);
            operands.push(copy);
            copies.push((place, copy, pointee));
        }
        let result = self.emit(Code::FunctionCall, ty, &operands);
        for (mut place, copy, pointee) in copies {
            let value = self.emit(Code::Load, pointee, &[copy]);
            self.store(&mut place, value);
        }
        result
    }

    /// The id of any value, pointers and resources included.
    pub(super) fn operand(&mut self, value: Value) -> Id {
        match self.pool.types.kind(self.type_of(value)) {
            TypeKind::Resource(_) => self.descriptor(value),
            TypeKind::Pointer(_, pointee) if self.is_descriptor(pointee) => self.descriptor_pointer(value),
            TypeKind::Pointer(..) => {
                let mut place = self.place(value);
                self.pointer(&mut place)
            }
            _ => self.id(value),
        }
    }
}
