//! Turns a choice among the resources of one array, or of the heap, into a choice of index.

use hlslc_interface::{HeapView, Scalar};
use hlslc_ir::{Binary, Builder, Function, Op, Pool, Space, Type, TypeKind, Value};

use crate::shape::{Lists, access_path, end_of, for_each_incoming, is_resource, pointee};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// No resource, or an undefined one.
    Unknown,
    /// An element of the global with this address.
    Global(Value),
    Heap(HeapView),
    /// It may come from several places.
    Mixed,
}

impl Origin {
    /// The origin of a choice. Being coherent does a handle no harm.
    fn or(self, other: Origin) -> Origin {
        let coherent = |view| HeapView { coherence: hlslc_interface::Coherence::Global, ..view };
        match (self, other) {
            (Origin::Unknown, _) => other,
            _ if self == other => self,
            (Origin::Heap(a), Origin::Heap(b)) if coherent(a) == coherent(b) => Origin::Heap(coherent(a)),
            _ => Origin::Mixed,
        }
    }
}

/// The origin of every value, if any resource passes through a `Phi` or a `Select`.
pub fn origins(function: &Function, pool: &Pool) -> Option<Vec<Origin>> {
    let is_choice = |op| matches!(op, Op::Phi | Op::Select);
    if !function.insts.iter().any(|inst| is_choice(inst.op) && is_resource(&pool.types, inst.ty)) {
        return None;
    }
    let mut origins = vec![Origin::Unknown; function.insts.len()];
    let (mut users, mut pending) = (Lists::new(origins.len()), Vec::new());
    let mut link = |user: Value, used: Value| {
        if !used.is_constant() {
            users.push(used, user);
        }
    };
    for_each_incoming(function, &function.brackets(), &mut link);
    for value in function.values().filter(|&value| is_resource(&pool.types, function.inst(value).ty)) {
        let args = function.args(value);
        origins[value.index()] = match function.inst(value).op {
            Op::Phi => continue,
            Op::Select => {
                args[1..].iter().for_each(|&arg| link(value, arg));
                continue;
            }
            Op::HeapHandle(view) => Origin::Heap(view),
            Op::Load if is_binding(pool, function.pointer_root(args[0])) => {
                Origin::Global(function.pointer_root(args[0]))
            }
            _ => Origin::Mixed,
        };
        pending.push(value);
    }
    while let Some(value) = pending.pop() {
        for user in users.of(value) {
            let either = origins[user.index()].or(origins[value.index()]);
            if std::mem::replace(&mut origins[user.index()], either) != either {
                pending.push(user);
            }
        }
    }
    Some(origins)
}

fn is_binding(pool: &Pool, root: Value) -> bool {
    root.is_constant() && pool.types.as_pointer(pool.constant_type(root)).is_some_and(|p| p.0 == Space::Resource)
}

/// Says whether anything changed.
pub fn merge_handles(function: &mut Function, pool: &mut Pool) -> bool {
    let Some(origins) = origins(function, pool) else { return false };
    let is_merged = |value: Value| matches!(origins[value.index()], Origin::Global(_) | Origin::Heap(_));
    let brackets = function.brackets();
    let mut out = Builder::new(pool, function.without_body());
    let mut map: Vec<Value> = Vec::with_capacity(function.insts.len());
    // Each handle's index is worked out where the handle is made, so that it is visible wherever the handle is.
    let mut indices = vec![Value::NONE; function.insts.len()];
    let zero = out.pool.u32(0);
    let mut phis: Vec<Value> = Vec::new();
    for value in function.values() {
        let (inst, source_args) = (function.inst(value), function.args(value));
        if !matches!(inst.op, Op::Phi) {
            for phi in phis.drain(..) {
                map[phi.index()] =
                    handle_at(&mut out, origins[phi.index()], function.inst(phi).ty, indices[phi.index()]);
            }
        }
        out.function.copy_records(function, value, &map);
        (out.span, out.precise) = (inst.span, inst.precise);
        let index_of = |handle: Value| if handle.is_constant() { None } else { indices[handle.index()].present() };
        let index_of = |handle: Value| index_of(handle).unwrap_or(zero);
        let mut args: Vec<Value> = source_args.iter().map(|&arg| arg.mapped(&map)).collect();
        let marker = match inst.op {
            Op::Exit if args.len() > 1 => Some(end_of(function, &brackets, source_args[0].index())),
            Op::Repeat => Some(source_args[0].index()),
            Op::Fallthrough => Some(value.index() + 1),
            _ => None,
        };
        for slot in (1..args.len()).filter(|slot| marker.is_some_and(|marker| is_merged(Value::at(marker + slot)))) {
            args[slot] = index_of(source_args[slot]);
        }
        let (copy, index) = match inst.op {
            _ if !is_merged(value) => (out.emit(inst.op, inst.ty, &args), Value::NONE),
            Op::Phi => {
                phis.push(value);
                (Value::NONE, out.emit(Op::Phi, Type::U32, source_args.first().map(|&arg| index_of(arg)).as_slice()))
            }
            Op::Select => {
                let index = out.select(args[0], index_of(source_args[1]), index_of(source_args[2]));
                (handle_at(&mut out, origins[value.index()], inst.ty, index), index)
            }
            Op::Load => (out.emit(inst.op, inst.ty, &args), flat_index(&mut out, args[0])),
            _ => (out.emit(inst.op, inst.ty, &args), out.bitcast(args[0], Scalar::U32)),
        };
        indices[value.index()] = index;
        map.push(copy);
    }
    *function = out.function;
    true
}

/// The length of each dimension of the array at `address`, outermost first; zero if it is unbounded.
fn dimensions(pool: &Pool, address: Value) -> Vec<u32> {
    let mut ty = pointee(&pool.types, pool.constant_type(address));
    std::iter::from_fn(|| {
        let length;
        (ty, length) = match pool.types.kind(ty) {
            TypeKind::Array(element, length) => (element, length),
            TypeKind::UnboundedArray(element) => (element, 0),
            _ => return None,
        };
        Some(length)
    })
    .collect()
}

fn flat_index(out: &mut Builder, pointer: Value) -> Value {
    let (root, path) = access_path(&out.function, pointer);
    let mut flat = out.pool.u32(0);
    for (index, length) in path.into_iter().zip(dimensions(out.pool, root)) {
        let (scaled, index) = (out.binary_with(Binary::Multiply, flat, length.into()), out.bitcast(index, Scalar::U32));
        flat = out.binary(Binary::Add, scaled, index);
    }
    flat
}

fn handle_at(out: &mut Builder, origin: Origin, ty: Type, mut flat: Value) -> Value {
    let Origin::Global(address) = origin else {
        let view = if let Origin::Heap(view) = origin { view } else { HeapView::default() };
        return out.emit(Op::HeapHandle(view), ty, &[flat]);
    };
    let mut path = Vec::new();
    for (depth, &length) in dimensions(out.pool, address).iter().enumerate().rev() {
        if depth == 0 {
            path.push(flat);
        } else {
            path.push(out.binary_with(Binary::Remainder, flat, length.into()));
            flat = out.binary_with(Binary::Divide, flat, length.into());
        }
    }
    let pointer = path.into_iter().rfold(address, |pointer, index| out.access(pointer, index));
    out.load(pointer)
}
