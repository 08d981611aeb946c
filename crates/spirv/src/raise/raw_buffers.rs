//! A byte-address buffer is an array of 32-bit words.

use hlslc_interface::Scalar;
use hlslc_ir::{Atomic, Binary, Builder, Module, Op, Packing, Space, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::rewrite_where;

/// Runs before the optimiser, which then shares the address arithmetic and drops the words that nothing reads.
pub fn expand_loads_and_stores(module: &mut Module) {
    let is_raw = |op| matches!(op, Op::RawLoad { status: false } | Op::RawStore);
    rewrite_where(module, is_raw, |builder, inst, args| {
        if !is_raw(inst.op) {
            return None;
        }
        let access = Access::new(builder, args[0], args[1]);
        if inst.op == Op::RawStore {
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
pub fn expand_atomics(module: &mut Module) -> bool {
    let is_pointer = |op| op == Op::RawPointer;
    rewrite_where(module, is_pointer, |builder, inst, args| {
        let (Op::Atomic(_), Some((Op::RawPointer, &[buffer, offset]))) =
            (inst.op, builder.function.definition(*args.first()?))
        else {
            return None;
        };
        let scalar = inst.ty.as_scalar().filter(|scalar| scalar.bytes() == 4)?;
        let mut operands: SmallVec<[Value; 3]> = SmallVec::from_slice(args);
        operands[0] = Access::new(builder, buffer, offset).word(builder, 0);
        // `Min` and `Max` read their signedness from the value.
        if !matches!(inst.op, Op::Atomic(Atomic::Min | Atomic::Max)) {
            operands[1..].iter_mut().for_each(|value| *value = builder.bitcast(*value, Scalar::U32));
        }
        let old = builder.emit(inst.op, Type::U32, &operands);
        Some(builder.bitcast(old, scalar))
    })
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
