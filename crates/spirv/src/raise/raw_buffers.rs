//! A byte-address buffer is an array of 32-bit words.

use hlslc_interface::{ResourceKind, Scalar};
use hlslc_ir::{
    Atomic, Binary, Builder, Function, Module, Op, Packing, ResourceType, Space, Type, TypeKind, Value, expand,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{follow, source_of_handle};
use crate::descriptors::{Descriptors, resource_type, with_element};

/// Runs before the optimiser, which then shares the address arithmetic and drops the words that nothing reads.
pub fn expand_loads_and_stores(module: &mut Module) {
    let is_raw = |op| matches!(op, Op::RawLoad { status: false } | Op::RawStore);
    expand(module, is_raw, |builder, inst, args| {
        if !is_raw(inst.op) {
            return None;
        }
        let access = Access::new(builder, args[0], args[1]);
        if matches!(inst.op, Op::RawStore) {
            for (index, component) in (0..).zip(builder.parts(args[2])) {
                access.store(builder, index, component);
            }
            return Some(Value::NONE);
        }
        let (scalar, length) = inst.ty.as_vector()?;
        let components: SmallVec<[Value; 4]> =
            (0..length.into()).map(|index| access.load(builder, index, scalar)).collect();
        Some(builder.vector(&components))
    });
}

/// Runs after the optimiser, when each atomic operation sees its pointer.
pub fn expand_atomics(module: &mut Module, descriptors: &mut Descriptors) -> bool {
    let wide_views = declare_wide_views(module, descriptors);
    let is_pointer = |op| op == Op::RawPointer;
    expand(module, is_pointer, |builder, inst, args| {
        let (buffer, offset) = atomic_target(&builder.function, inst.op, args)?;
        let scalar = inst.ty.as_scalar()?;
        let mut operands: SmallVec<[Value; 3]> = SmallVec::from_slice(args);
        operands[0] = if scalar.bytes() == 8 {
            let (root, path) = source_of_handle(&builder.function, buffer)?;
            let view = follow(builder, *wide_views.get(&root)?, &path);
            let view = builder.load(view);
            let (words, index) = (builder.contents(view), builder.binary_with(Binary::ShiftRight, offset, 3.0));
            builder.access(words, index)
        } else {
            Access::new(builder, buffer, offset).word(builder, 0)
        };
        // `Min` and `Max` read their signedness from the value.
        if !matches!(inst.op, Op::Atomic(Atomic::Min | Atomic::Max)) {
            operands[1..].iter_mut().for_each(|value| *value = builder.bitcast(*value, scalar.unsigned()));
        }
        let old = builder.emit(inst.op, Type::scalar(scalar.unsigned()), &operands);
        Some(builder.bitcast(old, scalar))
    })
}

/// The buffer and the offset, if this is an atomic operation on a byte-address buffer.
fn atomic_target(function: &Function, op: Op, args: &[Value]) -> Option<(Value, Value)> {
    match (op, function.definition(*args.first()?)?) {
        (Op::Atomic(_), (Op::RawPointer, &[buffer, offset])) => Some((buffer, offset)),
        _ => None,
    }
}

/// A 64-bit atomic operation goes through a second variable at the same binding, whose words are that wide.
/// Maps the address of each such buffer to that of its view.
fn declare_wide_views(module: &mut Module, descriptors: &mut Descriptors) -> FxHashMap<Value, Value> {
    let mut buffers = Vec::new();
    for function in &module.functions {
        let is_wide = |&value: &Value| function.inst(value).ty.as_scalar().is_some_and(|scalar| scalar.bytes() == 8);
        buffers.extend(function.values().filter(is_wide).filter_map(|value| {
            let (buffer, _) = atomic_target(function, function.inst(value).op, function.args(value))?;
            module.pool.as_global(source_of_handle(function, buffer)?.0)
        }));
    }
    buffers.sort_unstable();
    buffers.dedup();
    let declare = |id| {
        let mut view = module.global(id).clone();
        let kind = ResourceKind::StructuredBuffer(resource_type(module, id)?.kind.writability());
        let element = module.pool.types.intern(TypeKind::Resource(ResourceType { kind, element: Type::U64 }));
        view.ty = with_element(&mut module.pool, view.ty, element);
        let view = module.add_global(view);
        descriptors.order.push(view);
        descriptors.slots.insert(view, *descriptors.slots.get(&id)?);
        descriptors.aliased.extend([id, view]);
        Some((module.address_of(id), module.address_of(view)))
    };
    buffers.into_iter().filter_map(declare).collect()
}

struct Access {
    words: Value,
    offset: Value,
    first_word: Value,
}

impl Access {
    fn new(builder: &mut Builder, buffer: Value, offset: Value) -> Access {
        let resource = builder.pool.types.as_resource(builder.type_of(buffer));
        let is_writable = resource.is_some_and(|resource| resource.kind.is_writable());
        let array = builder.pool.types.intern(TypeKind::UnboundedArray(Type::U32));
        let ty = builder.pool.types.pointer(if is_writable { Space::Storage } else { Space::ReadOnlyStorage }, array);
        let words = builder.emit(Op::Contents, ty, &[buffer]);
        Access { words, offset, first_word: builder.binary_with(Binary::ShiftRight, offset, 2.0) }
    }

    fn word(&self, builder: &mut Builder, index: u32) -> Value {
        let index =
            if index == 0 { self.first_word } else { builder.binary_with(Binary::Add, self.first_word, index.into()) };
        builder.access(self.words, index)
    }

    /// The word that holds a 16-bit component, and the component's place in it in bits.
    fn half_word(&self, builder: &mut Builder, index: u32) -> (Value, Value) {
        let offset = builder.binary_with(Binary::Add, self.offset, (2 * index).into());
        let word = builder.binary_with(Binary::ShiftRight, offset, 2.0);
        let byte = builder.binary_with(Binary::And, offset, 2.0);
        (builder.access(self.words, word), builder.binary_with(Binary::ShiftLeft, byte, 3.0))
    }

    fn load_word(&self, builder: &mut Builder, index: u32) -> Value {
        let pointer = self.word(builder, index);
        builder.load(pointer)
    }

    fn load(&self, builder: &mut Builder, index: u32, scalar: Scalar) -> Value {
        let bits = match scalar.bytes() {
            2 => {
                let (pointer, shift) = self.half_word(builder, index);
                let word = builder.load(pointer);
                let bits = builder.binary(Binary::ShiftRight, word, shift);
                builder.convert(bits, Scalar::U16)
            }
            4 => {
                let word = self.load_word(builder, index);
                builder.bitcast(word, scalar.full_precision())
            }
            _ => {
                let halves = [0, 1].map(|half| self.load_word(builder, 2 * index + half));
                if scalar == Scalar::F64 {
                    return builder.emit(Op::Packing(Packing::MakeDouble), Type::scalar(scalar), &halves);
                }
                let [low, high] = halves.map(|half| builder.convert(half, Scalar::U64));
                let high = builder.binary_with(Binary::ShiftLeft, high, 32.0);
                builder.binary(Binary::Or, low, high)
            }
        };
        let value = builder.bitcast(bits, scalar.full_precision());
        builder.convert(value, scalar)
    }

    fn store(&self, builder: &mut Builder, index: u32, value: Value) {
        let scalar = builder.scalar_of(value).unwrap_or(Scalar::U32).full_precision();
        let value = builder.convert(value, scalar);
        let words: SmallVec<[Value; 4]> = match scalar {
            Scalar::F16 | Scalar::I16 | Scalar::U16 => return self.store_half_word(builder, index, value),
            Scalar::F64 => {
                let halves = builder.emit(Op::Packing(Packing::SplitDouble), Type::vector(Scalar::U32, 2), &[value]);
                builder.parts(halves)
            }
            Scalar::I64 | Scalar::U64 => {
                let high = builder.binary_with(Binary::ShiftRight, value, 32.0);
                [value, high].map(|half| builder.convert(half, Scalar::U32)).into_iter().collect()
            }
            _ => SmallVec::from_slice(&[builder.bitcast(value, Scalar::U32)]),
        };
        for (position, word) in (index * words.len() as u32..).zip(words) {
            let pointer = self.word(builder, position);
            builder.store(pointer, word);
        }
    }

    /// Atomically, because another thread may be writing the other half of the word.
    fn store_half_word(&self, builder: &mut Builder, index: u32, value: Value) {
        let (pointer, shift) = self.half_word(builder, index);
        let bits = builder.bitcast(value, Scalar::U16);
        let bits = builder.convert(bits, Scalar::U32);
        let bits = builder.binary(Binary::ShiftLeft, bits, shift);
        let high_half = builder.pool.u32(0xffff_0000);
        let other_half = builder.binary(Binary::ShiftRight, high_half, shift);
        builder.emit(Op::Atomic(Atomic::And), Type::U32, &[pointer, other_half]);
        builder.emit(Op::Atomic(Atomic::Or), Type::U32, &[pointer, bits]);
    }
}
