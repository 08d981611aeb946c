//! Local, static and groupshared variables, and payloads.
//!
//! DXIL's memory is one-dimensional arrays of scalars, so a variable is split into an array for each of its fields, or
//! for each component of them. Only what is handed to other code keeps its structure, as a *host* type.

use hlslc_interface::{Scalar, ShaderModel};
use hlslc_ir::{
    Atomic, Function, Global, GlobalId, GlobalKind, Member, Module, Op, Pool, Space, Struct, Type, TypeKind, Types,
    Value,
};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use super::leaves::{Unit, push_constant_leaves};
use super::place::{Base, Offset, Place, stored_scalar};
use super::{Context, Leaves, Lowering};
use crate::operation::Operation;
use crate::target::{HandleSource, LOAD_WHOLE, STORE_WHOLE};

/// What the code does with variables that decides how they are stored.
pub struct Roots {
    /// Globals whose vectors or matrices are indexed dynamically.
    interleaved_globals: FxHashSet<Value>,
    /// The same for the variables of the current function.
    interleaved_locals: FxHashSet<Value>,
    /// The globals that are handed to other code whole, and the same among the current function's variables.
    payloads: FxHashSet<Value>,
    local_payloads: FxHashSet<Value>,
}

fn payload_roots<'a>(function: &'a Function, pool: &'a Pool) -> impl Iterator<Item = Value> + 'a {
    let calls = function.values().filter(|&value| matches!(function.inst(value).op, Op::DispatchMesh | Op::Target(_)));
    let last = calls.filter_map(|value| function.args(value).last().copied());
    last.filter(|&arg| pool.types.as_pointer(function.type_of(pool, arg)).is_some())
        .map(|arg| function.pointer_root(arg))
}

fn interleaved_roots<'a>(function: &'a Function, pool: &'a Pool) -> impl Iterator<Item = Value> + 'a {
    function.values().filter_map(|value| {
        let Some((Op::Access, &[base, index])) = function.definition(value) else { return None };
        let (_, whole) = pool.types.as_pointer(function.type_of(pool, base)).filter(|_| !index.is_constant())?;
        pool.types.scalar_of(whole).map(|_| function.pointer_root(base))
    })
}

impl Roots {
    pub fn new(module: &Module) -> Roots {
        let functions = || module.functions.iter();
        let interleaved = functions().flat_map(|function| interleaved_roots(function, &module.pool));
        let payloads = functions().flat_map(|function| payload_roots(function, &module.pool));
        Roots {
            interleaved_globals: interleaved.filter(|root| root.is_constant()).collect(),
            interleaved_locals: FxHashSet::default(),
            local_payloads: FxHashSet::default(),
            payloads: payloads.filter(|root| root.is_constant()).collect(),
        }
    }

    pub fn enter(&mut self, function: &Function, pool: &Pool) {
        self.interleaved_locals = interleaved_roots(function, pool).collect();
        self.local_payloads = payload_roots(function, pool).collect();
    }
}

/// The type of each array that a variable is split into. Where there is one element, it is a scalar.
fn push_slot_types(types: &mut Types, unit: Unit, ty: Type, length: u32, slots: &mut Vec<Type>) {
    match (types.kind(ty), types.part_count(ty)) {
        (TypeKind::Array(element, count), _) => push_slot_types(types, unit, element, length * count, slots),
        (TypeKind::Vector(..) | TypeKind::Matrix { .. }, Some(count)) if unit == Unit::Fields => {
            push_slot_types(types, unit, types.part(ty, 0), length * count, slots);
        }
        (_, Some(count)) => (0..count).for_each(|i| push_slot_types(types, unit, types.part(ty, i), length, slots)),
        (TypeKind::Void | TypeKind::UnboundedArray(_), _) => {}
        (kind, None) => {
            let scalar = match kind {
                TypeKind::HitObject | TypeKind::Node(..) => ty,
                _ => Type::scalar(ty.as_scalar().map_or(Scalar::U32, stored_scalar)),
            };
            let slot = if length <= 1 { scalar } else { types.array(scalar, length) };
            slots.extend(std::iter::repeat_n(slot, if let TypeKind::Resource(_) = kind { 2 } else { 1 }));
        }
    }
}

/// What a host type makes of a vector.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Vectors {
    Kept,
    Arrays,
}

impl Context<'_> {
    /// The type as other code sees it: with no `bool`, with flat matrices and, outside libraries, with no vectors.
    pub fn host_type(&mut self, types: &mut Types, ty: Type) -> Type {
        let is_library = self.profile.stage == hlslc_interface::Stage::Library;
        self.host_type_with(types, ty, if is_library { Vectors::Kept } else { Vectors::Arrays })
    }

    pub fn host_type_with(&mut self, types: &mut Types, ty: Type, vectors: Vectors) -> Type {
        if let Some((scalar, length)) = types.as_long_vector(ty).filter(|_| vectors == Vectors::Kept) {
            return types.long_vector(stored_scalar(scalar), length);
        }
        match types.kind(ty) {
            TypeKind::Scalar(scalar) => Type::scalar(stored_scalar(scalar)),
            TypeKind::Vector(scalar, length) if vectors == Vectors::Kept => Type::vector(stored_scalar(scalar), length),
            TypeKind::Vector(scalar, length) => types.array(Type::scalar(stored_scalar(scalar)), length.into()),
            TypeKind::Matrix { scalar, rows, columns } => {
                types.array(Type::scalar(stored_scalar(scalar)), (rows * columns).into())
            }
            TypeKind::Array(element, length) => {
                let element = self.host_type_with(types, element, vectors);
                types.array(element, length)
            }
            TypeKind::Struct(_) if self.host_structs.contains_key(&(ty, vectors)) => self.host_structs[&(ty, vectors)],
            TypeKind::Struct(id) => {
                let original = types.structure(id).clone();
                let convert =
                    |it: Member| Member { ty: self.host_type_with(types, it.ty, vectors), matrix: None, ..it };
                let members = original.members.into_iter().map(convert).collect();
                let host = types.add_struct(Struct { members, ..original });
                self.host_structs.insert((ty, vectors), host);
                host
            }
            _ => ty,
        }
    }

    fn add_global(&mut self, pool: &mut Pool, global: Global) -> Value {
        let address = pool.global(GlobalId(self.globals.len() as u32), global.space, global.ty);
        self.globals.push(global);
        address
    }

    fn host_place(&mut self, pool: &mut Pool, id: GlobalId) -> Place {
        if let Some(&place) = self.global_places.get(&id) {
            return place;
        }
        let Global { ref name, space, ty, span, .. } = self.globals[id.index()];
        let host = Global::variable(name.clone(), space, self.host_type(&mut pool.types, ty), span);
        let place = Place::new(ty, Base::Host { pointer: self.add_global(pool, host), element: None });
        self.global_places.insert(id, place);
        place
    }

    /// The global of host type that stands for a payload.
    pub fn host_global(&mut self, pool: &mut Pool, id: GlobalId) -> GlobalId {
        match self.host_place(pool, id).base {
            Base::Host { pointer, .. } => pool.as_global(pointer).unwrap_or(id),
            _ => id,
        }
    }
}

impl Lowering<'_, '_> {
    /// Splits a variable, making each array with `make`.
    fn split(&mut self, ty: Type, unit: Unit, mut make: impl FnMut(&mut Self, usize, Type) -> Value) -> Place {
        if !self.is_manageable(ty) {
            return Place::new(ty, Base::Nowhere);
        }
        let mut slot_types = Vec::new();
        push_slot_types(&mut self.out.pool.types, unit, ty, 1, &mut slot_types);
        let first = self.context.slots.len() as u32;
        for (index, slot_type) in slot_types.into_iter().enumerate() {
            let pointer = make(self, index, slot_type);
            self.context.slots.push(pointer);
        }
        Place::new(ty, Base::Slots { first, unit, index: Offset::ZERO })
    }

    pub fn local_variable(&mut self, variable: Value, ty: Type) -> Place {
        if self.context.roots.local_payloads.contains(&variable) {
            let host = self.context.host_type(&mut self.out.pool.types, ty);
            return Place::new(ty, Base::Host { pointer: self.out.variable(host), element: None });
        }
        let interleaved = self.context.roots.interleaved_locals.contains(&variable);
        let unit = if interleaved { Unit::Fields } else { Unit::FieldComponents };
        self.split(ty, unit, |this, _, slot_type| this.out.variable(slot_type))
    }

    pub fn global_variable(&mut self, id: GlobalId) -> Place {
        if let Some(&place) = self.context.global_places.get(&id) {
            return place;
        }
        let Global { name, space, ty, kind, span } = self.context.globals[id.index()].clone();
        let address = self.out.pool.global(id, space, ty);
        if !matches!(space, Space::Private | Space::Workgroup) || self.context.roots.payloads.contains(&address) {
            return self.context.host_place(self.out.pool, id);
        }
        // Groupshared vectors stay together as in DXC, because programs choose their banks by that layout.
        let interleaved = space == Space::Workgroup || self.context.roots.interleaved_globals.contains(&address);
        let unit = if interleaved { Unit::Fields } else { Unit::FieldComponents };
        let first_global = self.context.globals.len();
        let place = self.split(ty, unit, |this, index, slot_type| {
            let name = if index == 0 { name.clone() } else { format!("{name}.{index}").into() };
            this.context.add_global(this.out.pool, Global::variable(name, space, slot_type, span))
        });
        if let (GlobalKind::Variable { initializer: Some(initializer) }, Base::Slots { .. }) = (kind, place.base) {
            self.initialize(first_global, unit, initializer);
        }
        self.context.global_places.insert(id, place);
        place
    }

    /// Deals an initialiser out to the arrays that its variable has just been split into.
    fn initialize(&mut self, first_global: usize, unit: Unit, initializer: Value) {
        let mut contents = vec![Leaves::new(); self.context.globals.len() - first_global];
        self.deal(unit, initializer, &mut contents);
        for (global, elements) in self.context.globals[first_global..].iter_mut().zip(contents) {
            let initializer = match elements[..] {
                [] => None,
                [only] => Some(only),
                _ => Some(self.out.pool.composite(global.ty, &elements)),
            };
            global.kind = GlobalKind::Variable { initializer };
        }
    }

    fn deal(&mut self, unit: Unit, constant: Value, slots: &mut [Leaves]) {
        let ty = self.out.pool.constant_type(constant);
        let kind = self.out.pool.types.kind(ty);
        if let TypeKind::Struct(_) | TypeKind::Array(..) = kind {
            for index in 0..self.out.pool.types.part_count(ty).unwrap_or(0) {
                let first = match kind {
                    TypeKind::Struct(_) => self.context.counts.before(&self.out.pool.types, unit, ty, index),
                    _ => 0,
                };
                let part = self.out.pool.constant_part(constant, index).unwrap_or(Value::NONE);
                self.deal(unit, part, &mut slots[first as usize..]);
            }
            return;
        }
        let mut leaves = Leaves::new();
        push_constant_leaves(self.out.pool, constant, &mut leaves);
        let together = unit == Unit::Fields && !matches!(kind, TypeKind::Resource(_));
        for (index, leaf) in leaves.into_iter().enumerate() {
            let is_bool = self.out.pool.constant_type(leaf) == Type::BOOL;
            slots[if together { 0 } else { index }].push(if is_bool {
                self.u32((leaf == Value::TRUE).into())
            } else {
                leaf
            });
        }
    }

    /// A pointer to one leaf of a place that has no parts. Only a resource has a second leaf.
    fn leaf_pointer(&mut self, base: Base, leaf: u32) -> Value {
        let (pointer, index) = match base {
            Base::Slots { first, index, .. } => (self.context.slots[(first + leaf) as usize], Some(index)),
            Base::Host { pointer, element } => (pointer, element),
            _ => return Value::NONE,
        };
        match index.filter(|_| self.out.pool.types.part_count(self.out.pointer_type(pointer).1).is_some()) {
            Some(index) => {
                let index = self.offset_value(index);
                self.out.access(pointer, index)
            }
            None => pointer,
        }
    }

    fn holds_passed_resource(&self, place: Place) -> bool {
        self.context.profile.model == ShaderModel::OFFLINE
            && matches!(place.base, Base::Host { .. })
            && self.out.pool.types.as_resource(place.ty).is_some()
    }

    fn check_host_leaf(&mut self, place: Place) -> bool {
        let is_opaque = matches!(place.base, Base::Host { .. })
            && !matches!(self.out.pool.types.kind(place.ty), TypeKind::Scalar(_) | TypeKind::HitObject);
        if is_opaque {
            self.error(
                "a resource or a ray query cannot be passed to another shader, or to a function that is not inlined",
            );
        }
        !is_opaque
    }

    pub fn load_memory(&mut self, place: Place, leaves: &mut Leaves) {
        if self.holds_passed_resource(place) {
            let (pointer, source) = (self.leaf_pointer(place.base, 0), HandleSource::Passed.to_value(self.out.pool));
            return leaves.extend([source, self.out.emit(LOAD_WHOLE, Type::U32, &[pointer])]);
        }
        let is_readable = self.check_host_leaf(place);
        for (leaf, ty) in (0..).zip(self.leaf_types(place.ty)) {
            if !is_readable {
                leaves.push(self.out.pool.undefined(ty));
                continue;
            }
            let pointer = self.leaf_pointer(place.base, leaf);
            let stored = self.out.load(pointer);
            leaves.push(if ty == Type::BOOL { self.out.convert(stored, Scalar::Bool) } else { stored });
        }
    }

    pub fn store_memory(&mut self, place: Place, leaves: &[Value]) {
        if self.holds_passed_resource(place) {
            let args = [self.leaf_pointer(place.base, 0), self.call(Operation::CreateHandle, place.ty, leaves)];
            self.out.emit_void(STORE_WHOLE, &args);
        } else if self.check_host_leaf(place) {
            for (leaf, &value) in (0..).zip(leaves) {
                let (pointer, stored) = (self.leaf_pointer(place.base, leaf), self.for_storage(value));
                self.out.store(pointer, stored);
            }
        }
    }

    pub fn for_storage(&mut self, value: Value) -> Value {
        if self.out.type_of(value) == Type::BOOL { self.out.convert(value, Scalar::U32) } else { value }
    }

    pub fn atomic(&mut self, atomic: Atomic, ty: Type, args: &[Value]) -> Leaves {
        let (place, operands) = (self.place(args[0]), self.get_all(&args[1..]));
        let Some(scalar) = place.ty.as_scalar().filter(|scalar| scalar.bits() >= 32 && !scalar.is_minimum_precision())
        else {
            return self.refuse(ty, "an atomic operation needs a 32- or 64-bit scalar");
        };
        if scalar.bits() == 64 && self.model() < 6 {
            return self.refuse(ty, "64-bit atomic operations need Shader Model 6.6");
        }
        let space = self.out.pool.types.as_pointer(self.source_type(args[0])).map(|(space, _)| space);
        match (place.base, space) {
            (Base::Slots { .. } | Base::Host { .. }, Some(Space::Workgroup | Space::Record)) => {
                let mut args = operands;
                args.insert(0, self.leaf_pointer(place.base, 0));
                smallvec![self.out.emit(Op::Atomic(atomic), ty, &args)]
            }
            (Base::Bytes { handle, element, offset }, Some(Space::Storage)) => {
                let [first, second] = self.buffer_coordinates(element, offset);
                self.atomic_on_resource(atomic, ty, handle, [first, second, Value::NONE], &operands)
            }
            (Base::Texel { handle, coordinate }, _) => {
                self.atomic_on_resource(atomic, ty, handle, coordinate, &operands)
            }
            _ => self.refuse(ty, "an atomic operation needs groupshared memory or a writable resource"),
        }
    }
}
