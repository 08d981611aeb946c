//! Sends the loads and stores of varyings through their adapters.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Builder, Compare, Direction, GlobalId, Interpolate, Module, Op, Type, TypeKind, Value, expand};
use hlslc_source::Diagnostics;
use rustc_hash::FxHashMap;
use spirv::Decoration;

use super::{Path, follow, path_of};
use crate::varyings::{Adapter, Adjustment, Mapping, Varyings, scalar_count};

/// An adapter with the addresses that it needs.
struct Route {
    /// The varying's own type.
    ty: Type,
    target: Value,
    /// The variables of a [`Mapping::Rows`].
    rows: Vec<Value>,
    mapping: Mapping,
    adjustment: Option<Adjustment>,
    subtrahend: Value,
}

pub fn run(module: &mut Module, varyings: &mut Varyings, diagnostics: &mut Diagnostics) -> bool {
    declare_per_vertex_inputs(module, varyings, diagnostics);
    let mut adapters: Vec<(GlobalId, Adapter)> =
        varyings.adapters.iter().map(|(&id, &adapter)| (id, adapter)).collect();
    adapters.sort_by_key(|(id, _)| *id);
    let mut routes: FxHashMap<Value, Route> = FxHashMap::default();
    for (id, Adapter { target, mapping, adjustment }) in adapters {
        let subtrahend =
            if let Some(Adjustment::Subtract(base)) = adjustment { module.address_of(base) } else { Value::NONE };
        let count = if let Mapping::Rows { count, .. } = mapping { count } else { 0 };
        let rows = (0..count).map(|row| module.address_of(GlobalId(target.0 + row))).collect();
        let (ty, target) = (module.global(id).ty, module.address_of(target));
        let route = Route { ty, target, rows, mapping, adjustment, subtrahend };
        routes.insert(module.address_of(id), route);
    }
    let is_routed = |value: &Value| value.is_constant() && routes.contains_key(value);
    if routes.is_empty() || !module.functions.iter().any(|function| function.all_args().any(|arg| is_routed(&arg))) {
        return false;
    }
    expand(
        module,
        |_| true,
        |builder, inst, args| {
            if let Op::Interpolate(op) = inst.op {
                return interpolate(builder, op, args, &routes);
            }
            if !matches!(inst.op, Op::Load | Op::Store) {
                return None;
            }
            let route = routes.get(&builder.function.pointer_root(args[0]))?;
            let (_, mut path) = path_of(&builder.function, args[0]);
            if matches!(inst.op, Op::Load) {
                return Some(route.load(builder, &mut path, inst.ty));
            }
            route.store(builder, &mut path, args[1]);
            Some(Value::NONE)
        },
    )
}

/// As in DXC, once `GetAttributeAtVertex` is used, every `nointerpolation` input becomes an array of three.
fn declare_per_vertex_inputs(module: &mut Module, varyings: &mut Varyings, diagnostics: &mut Diagnostics) {
    let mut inputs = Vec::new();
    for function in &module.functions {
        for value in function.values().filter(|&value| function.inst(value).op == Op::Interpolate(Interpolate::Vertex))
        {
            let input = match function.definition(function.args(value)[0]) {
                Some((Op::Load, &[pointer])) => module.pool.as_global(function.pointer_root(pointer)),
                _ => None,
            };
            match input.filter(|id| varyings.variables.get(id).is_some_and(|variable| variable.builtin.is_none())) {
                Some(id) if varyings.variables[&id].decorations.contains(&(Decoration::Flat, None)) => inputs.push(id),
                Some(id) => {
                    let message =
                        format!("'{}' must be 'nointerpolation' to be read at a vertex", module.global(id).name);
                    diagnostics.error(function.inst(value).span, message)
                }
                None => {
                    diagnostics.error(function.inst(value).span, "this is not a numeric input with a user's semantic")
                }
            }
        }
    }
    let is_flat_input = |&id: &GlobalId| {
        let varying = module.global(id).varying();
        varying.is_some_and(|varying| varying.direction == Direction::Input && varying.interpolation.flat)
            && varyings.variables.get(&id).is_some_and(|variable| variable.builtin.is_none())
    };
    let entries = varyings.by_entry.iter().filter(|listed| listed.iter().any(|id| inputs.contains(id)));
    let others: Vec<GlobalId> = entries.flatten().copied().filter(is_flat_input).collect();
    for id in inputs.into_iter().chain(others) {
        let Some(mut variable) = varyings.variables.remove(&id) else { continue };
        let mut global = module.global(id).clone();
        // Nothing is interpolated here, so DXC's omission of the decoration changes no value.
        let is_float = module.pool.types.scalar_of(global.ty) == Some(Scalar::F32);
        if is_float && global.varying().is_some_and(|varying| varying.inherits_interpolation) {
            variable.decorations.retain(|&(decoration, _)| decoration != Decoration::Flat);
        }
        global.ty = module.pool.types.array(global.ty, 3);
        let target = module.add_global(global);
        variable.decorations.push((Decoration::PerVertexKHR, None));
        varyings.variables.insert(target, variable);
        varyings.by_entry.iter_mut().flatten().filter(|listed| **listed == id).for_each(|listed| *listed = target);
        varyings.adapters.insert(id, Adapter { target, mapping: Mapping::FirstVertex, adjustment: None });
    }
}

/// The operand has already been through its adapter.
fn interpolate(
    builder: &mut Builder,
    op: Interpolate,
    args: &[Value],
    routes: &FxHashMap<Value, Route>,
) -> Option<Value> {
    let (Op::Load, &[pointer]) = builder.function.definition(args[0])? else { return None };
    let (root, mut path) = path_of(&builder.function, pointer);
    routes.values().find(|route| route.target == root && route.mapping == Mapping::FirstVertex)?;
    if op != Interpolate::Vertex {
        return Some(args[0]);
    }
    path[0] = args[1];
    let pointer = follow(builder, root, &path);
    Some(builder.load(pointer))
}

impl Route {
    /// Whether a part of this type is moved by one load or store.
    fn is_leaf(&self, builder: &Builder, ty: Type) -> bool {
        match self.mapping {
            Mapping::Parallel | Mapping::Rows { .. } => ty.as_vector().is_some(),
            Mapping::FirstVertex => true,
            Mapping::Packed { .. } => builder.pool.types.part_count(ty).is_none(),
        }
    }

    /// The pointer to a leaf and, if that is one component of a vector, the component's number.
    fn locate(&self, builder: &mut Builder, path: &[Value]) -> (Value, Option<Value>) {
        let mut steps = Path::from_slice(path);
        match self.mapping {
            Mapping::Parallel | Mapping::Rows { .. } => {}
            Mapping::FirstVertex => steps.insert(0, builder.pool.u32(0)),
            Mapping::Packed { offset, per_vertex } => {
                let shared = usize::from(per_vertex);
                let ty = if per_vertex { builder.pool.types.part(self.ty, 0) } else { self.ty };
                let index = flat_index(builder, ty, &path[shared..], offset);
                steps.truncate(shared);
                let whole = follow(builder, self.target, &steps);
                if builder.pointer_type(whole).1.as_scalar().is_none() {
                    steps.push(index);
                }
            }
        }
        let Some((&last, before)) = steps.split_last() else { return (self.target, None) };
        let parent = follow(builder, self.target, before);
        let is_component = builder.pointer_type(parent).1.lanes() > 1;
        (builder.access(parent, last), is_component.then_some(last))
    }

    /// For a [`Mapping::Rows`], each pointer that a leaf may be at, with the condition on which it is. There is at least one.
    fn row_choices(&self, builder: &mut Builder, path: &[Value]) -> Option<Vec<(Value, Value)>> {
        let Mapping::Rows { per_vertex, .. } = self.mapping else { return None };
        let (vertex, mut rest) = path.split_at(per_vertex.into());
        let mut ty = if per_vertex { builder.pool.types.part(self.ty, 0) } else { self.ty };
        let mut choices = vec![(Value::TRUE, 0)];
        while ty.as_vector().is_none() {
            let (index, length) = (*rest.split_off_first()?, builder.pool.types.part_count(ty)?);
            let known = builder.pool.as_bits(index).map(|known| known.min(u64::from(length) - 1) as u32);
            let mut longer = Vec::new();
            for part in known.map_or(0..length, |known| known..known + 1) {
                let is_part = known.is_none().then(|| builder.compare_with(Compare::Equal, index, part.into()));
                for &(holds, row) in &choices {
                    let holds = is_part.map_or(holds, |is_part| builder.binary(Binary::And, holds, is_part));
                    longer.push((holds, row * length + part));
                }
            }
            (choices, ty) = (longer, builder.pool.types.part(ty, 0));
        }
        let steps: Path = vertex.iter().chain(rest).copied().collect();
        Some(
            choices.into_iter().map(|(holds, row)| (holds, follow(builder, self.rows[row as usize], &steps))).collect(),
        )
    }

    fn load(&self, builder: &mut Builder, path: &mut Path, ty: Type) -> Value {
        if !self.is_leaf(builder, ty) {
            let count = builder.pool.types.part_count(ty).unwrap_or(0);
            let load_part = |index| {
                path.push(builder.pool.u32(index));
                let part = self.load(builder, path, builder.pool.types.part(ty, index));
                path.pop();
                part
            };
            let parts: Vec<Value> = (0..count).map(load_part).collect();
            return builder.construct(ty, &parts);
        }
        if let Some(choices) = self.row_choices(builder, path) {
            let values: Vec<_> = choices.into_iter().map(|(holds, pointer)| (holds, builder.load(pointer))).collect();
            let chosen =
                values[1..].iter().fold(values[0].1, |other, &(holds, value)| builder.select(holds, value, other));
            return builder.convert(chosen, ty.as_vector().map_or(Scalar::U32, |(scalar, _)| scalar));
        }
        let (pointer, component) = self.locate(builder, path);
        let stored = builder.load(pointer);
        let value = self.adjust(builder, stored, component);
        let Some((scalar, length)) = ty.as_vector() else { return value };
        let value = builder.truncate(value, length);
        builder.convert(value, scalar)
    }

    fn store(&self, builder: &mut Builder, path: &mut Path, value: Value) {
        if !self.is_leaf(builder, builder.type_of(value)) {
            for (index, part) in (0..).zip(builder.parts(value)) {
                path.push(builder.pool.u32(index));
                self.store(builder, path, part);
                path.pop();
            }
            return;
        }
        if let Some(choices) = self.row_choices(builder, path) {
            for (holds, pointer) in choices {
                let stored = builder.pointer_type(pointer).1.as_vector().map_or(Scalar::U32, |(scalar, _)| scalar);
                let value = builder.convert(value, stored);
                builder.if_then(holds, |builder| builder.store(pointer, value));
            }
            return;
        }
        let (pointer, component) = self.locate(builder, path);
        let stored = builder.pointer_type(pointer).1.as_vector().map_or(Scalar::U32, |(scalar, _)| scalar);
        let value = builder.convert(value, stored);
        let value = self.adjust(builder, value, component);
        builder.store(pointer, value);
    }

    /// Each adjustment of an output undoes itself, so this serves loads and stores alike.
    fn adjust(&self, builder: &mut Builder, value: Value, component: Option<Value>) -> Value {
        let (changed, change): (u32, fn(&mut Builder, Value) -> Value) = match self.adjustment {
            None => return value,
            Some(Adjustment::Subtract(_)) => {
                let base = builder.load(self.subtrahend);
                let base = builder.convert(base, builder.scalar_of(value).unwrap_or(Scalar::U32));
                return builder.binary(Binary::Subtract, value, base);
            }
            Some(Adjustment::NegateY) => (1, |builder, y| builder.emit_like(Op::Negate, &[y])),
            Some(Adjustment::InvertW) => (3, |builder, w| {
                let one = builder.number_like(w, 1.0);
                builder.binary(Binary::Divide, one, w)
            }),
        };
        let Some(component) = component else {
            let old = builder.extract(value, changed);
            let new = change(builder, old);
            return builder.insert(value, changed, new);
        };
        let is_changed = builder.compare_with(Compare::Equal, component, changed.into());
        let new = change(builder, value);
        builder.select(is_changed, new, value)
    }
}

/// `offset` plus the number of scalars that come before the part at `path`.
fn flat_index(builder: &mut Builder, mut ty: Type, path: &[Value], offset: u32) -> Value {
    let mut total = builder.pool.u32(offset);
    for &index in path {
        let types = &builder.pool.types;
        let number = builder.pool.as_bits(index).unwrap_or(0) as u32;
        let part = types.part(ty, number);
        let before = if let TypeKind::Struct(_) = types.kind(ty) {
            let count = (0..number).map(|member| scalar_count(types, types.part(ty, member))).sum();
            builder.pool.u32(count)
        } else {
            let stride = scalar_count(types, part);
            let index = builder.convert(index, Scalar::U32);
            builder.binary_with(Binary::Multiply, index, stride.into())
        };
        total = builder.binary(Binary::Add, total, before);
        ty = part;
    }
    total
}
