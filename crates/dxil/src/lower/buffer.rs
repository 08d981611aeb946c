//! Constant, structured and byte-address buffers.

use hlslc_interface::{ResourceKind, Scalar};
use hlslc_ir::{Atomic, Binary, Op, Packing, TargetOp, Type, TypeKind, Value};
use smallvec::{SmallVec, smallvec};

use super::place::{Base, Offset, Place, stored_scalar};
use super::{Leaves, Lowering};
use crate::layout::ROW_BYTES;
use crate::operation::Operation;

/// Signed and unsigned integers are the same to DXIL. Using one of them lets loads of both merge.
fn signless(scalar: Scalar) -> Scalar {
    if scalar.is_float() { scalar } else { scalar.unsigned() }
}

impl Lowering<'_, '_> {
    pub fn resource_kind(&self, handle: Value) -> Option<ResourceKind> {
        self.out.pool.types.as_resource(self.out.type_of(handle)).map(|resource| resource.kind)
    }

    pub fn contents(&mut self, buffer: Value, ty: Type) -> Place {
        let handle = self.handle(buffer);
        if !matches!(self.out.pool.types.kind(ty), TypeKind::UnboundedArray(_)) {
            return Place::new(ty, Base::Rows { handle, offset: Offset::ZERO });
        }
        let matrix = self.declared_matrix(buffer);
        Place { ty, matrix, base: Base::Elements { handle } }
    }

    /// The matrix in the declaration that a source value comes from or, where it has passed through other hands, the first
    /// declaration of the same type.
    fn declared_matrix(&mut self, resource: Value) -> Option<hlslc_interface::MatrixLayout> {
        let (source, ty) = (self.one(resource), self.source_type(resource));
        match crate::target::HandleSource::from_value(self.out.pool, source) {
            Some(crate::target::HandleSource::Global(id)) => self.context.globals[id.index()].resource()?.matrix,
            Some(crate::target::HandleSource::Heap(view)) => view.matrix,
            _ => {
                let alike = self.context.globals.iter().filter(|it| self.out.pool.types.innermost(it.ty) == ty);
                alike.filter_map(|global| global.resource()).next()?.matrix
            }
        }
    }

    pub fn raw_place(&mut self, ty: Type, buffer: Value, address: Value) -> Place {
        let (handle, address) = (self.handle(buffer), self.index(address));
        Place::new(ty, Base::Bytes { handle, element: Value::NONE, offset: self.advance(Offset::ZERO, address, 1) })
    }

    pub fn buffer_operation(&mut self, op: Op, ty: Type, args: &[Value]) -> Leaves {
        match op {
            Op::LoadWithStatus => {
                let place = self.place(args[0]);
                self.load_with_status(place)
            }
            Op::RawLoad { status: true } => {
                let place = self.raw_place(self.out.pool.types.part(ty, 0), args[0], args[1]);
                self.load_with_status(place)
            }
            Op::RawLoad { status: false } => {
                let place = self.raw_place(ty, args[0], args[1]);
                self.load(place)
            }
            Op::RawStore => {
                let (place, leaves) = (self.raw_place(self.source_type(args[2]), args[0], args[1]), self.get(args[2]));
                self.store(place, &leaves);
                Leaves::new()
            }
            Op::UpdateCounter(step) => {
                let args = [self.handle(args[0]), self.u32(step as u32)];
                smallvec![self.call(Operation::BufferUpdateCounter, Type::U32, &args)]
            }
            _ => {
                let handle = self.handle(args[0]);
                let count = self.call_for_parts(Operation::GetDimensions, Scalar::U32, 4, &[handle, Value::NONE])[0];
                let types = &self.out.pool.types;
                let structured = types.as_resource(self.source_type(args[0])).filter(|it| it.kind.is_structured());
                let stride = structured.map_or(1, |it| self.context.layouts.tight_size(types, it.element));
                smallvec![count, self.u32(stride)]
            }
        }
    }

    /// Calls an operation that gives a `ResRet`.
    pub fn call_for_texel(&mut self, operation: Operation, scalar: Scalar, args: &[Value]) -> Value {
        let field = Type::scalar(scalar);
        let ty = self.out.pool.types.tuple(&[field, field, field, field, Type::U32]);
        let is_load = operation.effect() == hlslc_ir::Effect::Read;
        let effect = if is_load { self.read_effect(args[0]) } else { operation.effect() };
        self.out.emit(operation.to_op(effect), ty, args)
    }

    /// The validator lets a status go nowhere but straight to its check, so the program gets the check's answer.
    pub fn status_of(&mut self, texel: Value) -> Value {
        let fields = self.out.pool.types.part_count(self.out.type_of(texel)).unwrap_or(1);
        let status = self.out.extract(texel, fields - 1);
        let is_mapped = self.call(Operation::CheckAccessFullyMapped, Type::BOOL, &[status]);
        self.out.convert(is_mapped, Scalar::U32)
    }

    fn load_with_status(&mut self, place: Place) -> Leaves {
        let (mut leaves, mut texels) = (Leaves::new(), Some(Leaves::new()));
        let mut pending = if self.is_manageable(place.ty) { vec![place] } else { Vec::new() };
        while let Some(place) = pending.pop() {
            match self.out.pool.types.component_of(place.ty) {
                Some(scalar) => leaves.extend(self.load_bytes(place, scalar, &mut texels)),
                None => {
                    let count = self.out.pool.types.part_count(place.ty).unwrap_or(0);
                    pending.extend((0..count).rev().map(|index| self.access_at(place, index)));
                }
            }
        }
        let statuses: Leaves = texels.into_iter().flatten().map(|texel| self.status_of(texel)).collect();
        let all_mapped = statuses.into_iter().reduce(|a, b| self.out.binary(Binary::And, a, b));
        leaves.push(all_mapped.unwrap_or_else(|| self.u32(1)));
        leaves
    }

    /// A 64-bit scalar from its halves.
    pub fn join_words(&mut self, low: Value, high: Value, scalar: Scalar) -> Value {
        if scalar == Scalar::F64 {
            return self.out.emit(Op::Packing(Packing::MakeDouble), Type::scalar(scalar), &[low, high]);
        }
        let [low, high] = [low, high].map(|word| self.out.convert(word, Scalar::U64));
        let high = self.out.binary_with(Binary::ShiftLeft, high, 32.0);
        let joined = self.out.binary(Binary::Or, low, high);
        self.out.bitcast(joined, scalar)
    }

    /// The low and high halves of a 64-bit scalar.
    pub fn split_words(&mut self, value: Value) -> Leaves {
        if self.out.scalar_of(value) == Some(Scalar::F64) {
            return self.call_for_parts(Operation::SplitDouble, Scalar::U32, 2, &[value]);
        }
        let bits = self.out.bitcast(value, Scalar::U64);
        let high = self.out.binary_with(Binary::ShiftRight, bits, 32.0);
        [bits, high].into_iter().map(|half| self.out.convert(half, Scalar::U32)).collect()
    }

    /// Turns what was read into the scalar that was asked for.
    fn restore(&mut self, stored: Value, scalar: Scalar) -> Value {
        let from = self.out.scalar_of(stored).unwrap_or(scalar);
        if from.unsigned() == scalar.unsigned() && scalar != Scalar::Bool {
            self.out.bitcast(stored, scalar)
        } else {
            self.out.convert(stored, scalar)
        }
    }

    pub fn load_rows(&mut self, place: Place, scalar: Scalar) -> Leaves {
        let mut rows: SmallVec<[(u32, Value); 4]> = SmallVec::new();
        let components = self.components(place).into_iter().map(|component| {
            let Base::Rows { handle, offset } = component.base else { return self.out.pool.zero(component.ty) };
            let (number, byte) = (offset.constant / ROW_BYTES, offset.constant % ROW_BYTES);
            let is_texture = self.resource_kind(handle) == Some(ResourceKind::TextureBuffer);
            let row = rows.iter().find(|row| row.0 == number).map(|row| row.1).unwrap_or_else(|| {
                let (index, _) = self.row_and_column(offset, ROW_BYTES);
                let row = match is_texture {
                    true => self.call_for_texel(Operation::BufferLoad, Scalar::U32, &[handle, index, Value::NONE]),
                    false => self.load_constant_row(handle, index, number, signless(scalar)),
                };
                rows.push((number, row));
                row
            });
            if is_texture {
                return self.unpack_words(row, byte, scalar);
            }
            let stored = self.out.extract(row, byte / scalar.bytes());
            self.restore(stored, scalar)
        });
        components.collect()
    }

    fn load_constant_row(&mut self, handle: Value, row: Value, first_row: u32, scalar: Scalar) -> Value {
        let fields = [Type::scalar(scalar); 8];
        let ty = self.out.pool.types.tuple(&fields[..(ROW_BYTES / scalar.bytes()) as usize]);
        let (operation, detail) = (Operation::CBufferLoadLegacy, if row.is_constant() { 0 } else { first_row as u16 });
        self.out.emit(
            Op::Target(TargetOp { code: operation as u16, detail, effect: operation.effect() }),
            ty,
            &[handle, row],
        )
    }

    /// The scalar at one byte of a row that was read as four words.
    fn unpack_words(&mut self, row: Value, byte: u32, scalar: Scalar) -> Value {
        let word = self.out.extract(row, byte / 4);
        match scalar.bytes() {
            8 => {
                let high = self.out.extract(row, byte / 4 + 1);
                self.join_words(word, high, scalar)
            }
            2 => {
                let shifted = self.out.binary_with(Binary::ShiftRight, word, (8 * (byte % 4)).into());
                let bits = self.out.convert(shifted, Scalar::U16);
                self.out.bitcast(bits, scalar)
            }
            _ => {
                let full = self.out.bitcast(word, stored_scalar(scalar.full_precision()));
                self.out.convert(full, scalar)
            }
        }
    }

    pub fn buffer_coordinates(&mut self, element: Value, offset: Offset) -> [Value; 2] {
        let offset = self.offset_value(offset);
        if element == Value::NONE { [offset, Value::NONE] } else { [element, offset] }
    }

    /// The scalar that a buffer operation moves. Before Shader Model 6.3, none is wider than 32 bits.
    fn transfer_scalar(&self, scalar: Scalar) -> Scalar {
        if scalar.bytes() == 8 && self.model() < 3 { Scalar::U32 } else { signless(scalar.full_precision()) }
    }

    /// Each component's offset and position among the leaves, in memory order, in runs that are adjacent and that one
    /// operation can move.
    fn runs(&mut self, place: Place, scalar: Scalar) -> SmallVec<[(Offset, SmallVec<[usize; 4]>); 1]> {
        let offset_of = |place: Place| if let Base::Bytes { offset, .. } = place.base { Some(offset) } else { None };
        let mut components: SmallVec<[(usize, Offset); 4]> =
            self.components(place).into_iter().filter_map(offset_of).enumerate().collect();
        components.sort_by_key(|(_, offset)| offset.constant);
        let longest = if self.model() >= 9 {
            usize::MAX
        } else {
            (4 * self.transfer_scalar(scalar).bytes() / scalar.bytes()) as usize
        };
        let adjacent = components.chunk_by(|a, b| a.1.constant.wrapping_add(scalar.bytes()) == b.1.constant);
        let runs = adjacent.flat_map(|run| run.chunks(longest));
        runs.map(|run| (run[0].1, run.iter().map(|component| component.0).collect())).collect()
    }

    /// The operands that only `rawBufferLoad` and `rawBufferStore` have: a byte address is only known to be whole words.
    fn alignment(&mut self, element: Value, transfer: Scalar) -> Value {
        self.u32(if element == Value::NONE { transfer.bytes().min(4) } else { transfer.bytes() })
    }

    /// Loads a scalar, a vector or a matrix. Each operation's result is added to `texels`, if that is given.
    pub fn load_bytes(&mut self, place: Place, scalar: Scalar, texels: &mut Option<Leaves>) -> Leaves {
        let mut leaves: Leaves =
            smallvec![self.out.pool.undefined(Type::scalar(scalar)); self.leaf_count(place.ty) as usize];
        let Base::Bytes { handle, element, .. } = place.base else { return leaves };
        let transfer = self.transfer_scalar(scalar);
        let fields_each = scalar.bytes() / transfer.bytes();
        for (offset, positions) in self.runs(place, scalar) {
            let [first, second] = self.buffer_coordinates(element, offset);
            let is_vector = self.model() >= 9 && positions.len() > 1;
            let texel = if is_vector {
                let vector = self.out.pool.types.long_vector(transfer, positions.len() as u32);
                let ty = self.out.pool.types.tuple(&[vector, Type::U32]);
                let args = [handle, first, second, self.alignment(element, transfer)];
                self.out.emit(Operation::RawBufferVectorLoad.to_op(self.read_effect(handle)), ty, &args)
            } else if self.model() < 2 {
                self.call_for_texel(Operation::BufferLoad, transfer, &[handle, first, second])
            } else {
                // The writer gives the mask, from the fields that are still used then.
                let alignment = self.alignment(element, transfer);
                self.call_for_texel(
                    Operation::RawBufferLoad,
                    transfer,
                    &[handle, first, second, Value::NONE, alignment],
                )
            };
            texels.iter_mut().for_each(|texels| texels.push(texel));
            let fields = if is_vector { self.out.extract(texel, 0) } else { texel };
            for (index, position) in (0..).zip(positions) {
                let stored = self.out.extract(fields, index * fields_each);
                leaves[position] = if fields_each == 1 {
                    self.restore(stored, scalar)
                } else {
                    let high = self.out.extract(texel, index * fields_each + 1);
                    self.join_words(stored, high, scalar)
                };
            }
        }
        leaves
    }

    pub fn store_bytes(&mut self, place: Place, scalar: Scalar, leaves: &[Value]) {
        let Base::Bytes { handle, element, .. } = place.base else { return };
        if !self.resource_kind(handle).is_some_and(ResourceKind::is_writable) {
            return self.error("this buffer is read-only");
        }
        let transfer = self.transfer_scalar(scalar);
        for (offset, positions) in self.runs(place, scalar) {
            let mut values = Leaves::new();
            for position in positions {
                match transfer.bytes() < scalar.bytes() {
                    true => values.extend(self.split_words(leaves[position])),
                    false => values.push(self.out.convert(leaves[position], stored_scalar(scalar.full_precision()))),
                }
            }
            let ([first, second], alignment) =
                (self.buffer_coordinates(element, offset), self.alignment(element, transfer));
            if self.model() >= 9 && values.len() > 1 {
                let stored = self.out.scalar(values[0]);
                let ty = self.out.pool.types.long_vector(stored, values.len() as u32);
                let vector = self.out.construct(ty, &values);
                self.call_void(Operation::RawBufferVectorStore, &[handle, first, second, vector, alignment]);
                continue;
            }
            let mask = self.u32((1 << values.len()) - 1);
            values.resize(4, Value::NONE);
            let args = [handle, first, second, values[0], values[1], values[2], values[3], mask, alignment];
            match self.model() < 2 {
                true => self.call_void(Operation::BufferStore, &args[..8]),
                false => self.call_void(Operation::RawBufferStore, &args),
            };
        }
    }

    pub fn atomic_on_resource(
        &mut self,
        atomic: Atomic,
        ty: Type,
        handle: Value,
        [x, y, z]: [Value; 3],
        operands: &[Value],
    ) -> Leaves {
        if !self.resource_kind(handle).is_some_and(ResourceKind::is_writable) {
            return self.refuse(ty, "an atomic operation needs groupshared memory or a writable resource");
        }
        let scalar = self.out.scalar_of(operands[0]).unwrap_or(Scalar::U32);
        let bits: Leaves = operands.iter().map(|&operand| self.out.bitcast(operand, scalar.unsigned())).collect();
        let code = match (atomic, scalar.is_signed()) {
            (Atomic::Add, _) => 0,
            (Atomic::And, _) => 1,
            (Atomic::Or, _) => 2,
            (Atomic::Xor, _) => 3,
            (Atomic::Min, true) => 4,
            (Atomic::Max, true) => 5,
            (Atomic::Min, false) => 6,
            (Atomic::Max, false) => 7,
            (Atomic::Exchange | Atomic::CompareExchange, _) => 8,
        };
        let (code, word) = (self.u32(code), Type::scalar(scalar.unsigned()));
        let old = match atomic {
            Atomic::CompareExchange => {
                self.call(Operation::AtomicCompareExchange, word, &[handle, x, y, z, bits[1], bits[0]])
            }
            _ => self.call(Operation::AtomicBinOp, word, &[handle, code, x, y, z, bits[0]]),
        };
        smallvec![self.out.bitcast(old, ty.as_scalar().unwrap_or(scalar))]
    }
}
