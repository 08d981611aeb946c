//! `-fspv-flatten-resource-arrays`: each element of an array of resources is a descriptor of its own.

use hlslc_interface::{BranchHint, Scalar};
use hlslc_ir::{Binary, Builder, Global, GlobalId, Module, Op, Type, TypeKind, Types, Value, expand};
use hlslc_source::Diagnostics;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::source_of_handle;
use crate::Slot;
use crate::bindings::element_count;
use crate::descriptors::Descriptors;

/// A varying index copies an operation for each element, so the arrays must be of a sane length.
const MAX_ELEMENTS: u32 = 4096;

struct Array {
    ty: Type,
    elements: Vec<Value>,
}

pub fn flatten(module: &mut Module, descriptors: &mut Descriptors, diagnostics: &mut Diagnostics) -> bool {
    let mut arrays: FxHashMap<Value, Array> = FxHashMap::default();
    for id in descriptors.order.clone() {
        let Global { ty, span, .. } = *module.global(id);
        let is_array = matches!(module.pool.types.kind(ty), TypeKind::Array(..));
        match element_count(&module.pool.types, ty).filter(|_| is_array && !descriptors.owners.contains_key(&id)) {
            Some(count @ ..=MAX_ELEMENTS) => {
                let elements = (0..count).map(|index| declare_element(module, descriptors, id, index)).collect();
                arrays.insert(module.address_of(id), Array { ty, elements });
                descriptors.flattened.insert(id);
            }
            Some(_) => diagnostics.error(span, format!("cannot flatten an array of over {MAX_ELEMENTS} resources")),
            None => {}
        }
    }
    !arrays.is_empty()
        && expand(
            module,
            |_| true,
            |builder, inst, args| {
                let passes_on = matches!(inst.op, Op::Contents | Op::Access | Op::TexelPointer | Op::RawPointer);
                (!passes_on).then(|| choose_elements(builder, &arrays, inst.op, inst.ty, args))?
            },
        )
}

fn subscripts(types: &Types, ty: Type, index: u32) -> String {
    let TypeKind::Array(element, _) = types.kind(ty) else { return String::new() };
    let stride = element_count(types, element).unwrap_or(1).max(1);
    format!("[{}]{}", index / stride, subscripts(types, element, index % stride))
}

fn declare_element(module: &mut Module, descriptors: &mut Descriptors, array: GlobalId, index: u32) -> Value {
    let mut element = module.global(array).clone();
    element.name += &subscripts(&module.pool.types, element.ty, index);
    element.ty = module.pool.types.innermost(element.ty);
    let id = module.add_global(element);
    if let Some(&Slot { set, binding }) = descriptors.slots.get(&array) {
        descriptors.slots.insert(id, Slot { set, binding: binding.saturating_add(index) });
    }
    module.address_of(id)
}

/// The resource that a value is, or that it points into.
fn handle_behind(builder: &Builder, value: Value) -> Value {
    match builder.function.definition(builder.function.pointer_root(value)) {
        Some((Op::Contents | Op::TexelPointer | Op::RawPointer, args)) => args[0],
        _ => value,
    }
}

/// Computes `value` again from `new` instead of from `handle`.
fn redirect(builder: &mut Builder, value: Value, handle: Value, new: Value) -> Value {
    if value == handle {
        return new;
    }
    let inst = *builder.function.inst(value);
    let mut args: SmallVec<[Value; 3]> = builder.function.args(value).into();
    args[0] = redirect(builder, args[0], handle, new);
    builder.emit(inst.op, inst.ty, &args)
}

/// Emits the operation with no operand from a flattened array. `None` if it has none to begin with.
fn choose_elements(
    builder: &mut Builder,
    arrays: &FxHashMap<Value, Array>,
    op: Op,
    ty: Type,
    args: &[Value],
) -> Option<Value> {
    let (position, handle, array, path) = args.iter().enumerate().find_map(|(position, &arg)| {
        let handle = handle_behind(builder, arg);
        let (root, path) = source_of_handle(&builder.function, handle)?;
        builder.pool.types.as_resource(builder.type_of(handle))?;
        Some((position, handle, arrays.get(&root)?, path))
    })?;
    let with_element = |builder: &mut Builder, element: Value| {
        let element = builder.load(element);
        let mut args: SmallVec<[Value; 12]> = args.into();
        args[position] = redirect(builder, args[position], handle, element);
        choose_elements(builder, arrays, op, ty, &args).unwrap_or_else(|| builder.emit(op, ty, &args))
    };
    let index = flat_index(builder, array.ty, &path);
    let last = array.elements.len().checked_sub(1)?;
    if let Some(index) = builder.pool.as_bits(index) {
        return Some(with_element(builder, array.elements[last.min(index as usize)]));
    }
    let switch = builder.emit_void(Op::Switch(BranchHint::None), &[index]);
    for (number, &element) in array.elements.iter().enumerate() {
        let label = builder.pool.u32(number as u32);
        builder.emit_void(Op::Case { default: number == last }, &[label]);
        let result = with_element(builder, element);
        builder.exit(switch, &[result][..usize::from(ty != Type::VOID)]);
    }
    builder.emit_void(Op::End, &[]);
    Some(if ty == Type::VOID { Value::NONE } else { builder.emit(Op::Phi, ty, &[]) })
}

fn flat_index(builder: &mut Builder, mut ty: Type, path: &[Value]) -> Value {
    let (mut known, mut varying) = (0u32, None);
    for &index in path {
        ty = builder.pool.types.part(ty, 0);
        let stride = element_count(&builder.pool.types, ty).unwrap_or(1);
        if let Some(index) = builder.pool.as_bits(index) {
            known = known.wrapping_add(stride.wrapping_mul(index as u32));
        } else {
            let index = builder.convert(index, Scalar::U32);
            let term = builder.binary_with(Binary::Multiply, index, stride.into());
            varying = Some(varying.map_or(term, |sum| builder.binary(Binary::Add, sum, term)));
        }
    }
    let known = builder.pool.u32(known);
    varying.map_or(known, |sum| builder.binary(Binary::Add, sum, known))
}
