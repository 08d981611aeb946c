//! Conversions, constructors and initialiser lists.

use hlslc_interface::Scalar;
use hlslc_ir::{Op, Type, TypeKind, Value};
use hlslc_sema::tree::{self, BitField, TypeId};

use crate::emit::Values;
use crate::lowerer::Lowerer;
use crate::types::{member_index, opens_member};

/// A conversion takes an instruction for each.
pub const MOST_LEAVES: u64 = 1 << 18;

/// Values whose leaves are yet to be used, the next one last. Structs and arrays have their source types, which know
/// their bit fields.
pub struct Leaves {
    pending: Vec<(Value, Option<TypeId>)>,
    bit_fields: BitFields,
}

/// How a conversion sees bit fields.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BitFields {
    /// Each is a number of its own, as in an initialiser list.
    Separate,
    /// Each stands for its whole storage unit, so a unit is read once for each and keeps what its last one is given.
    Aliases,
    /// A storage unit is one leaf.
    Merged,
}

impl Leaves {
    pub fn of(mut values: Vec<(Value, Option<TypeId>)>) -> Leaves {
        values.reverse();
        Leaves { pending: values, bit_fields: BitFields::Separate }
    }
}

impl Lowerer<'_> {
    /// An enum as the scalar that it is based on, which may not be the one that stores it.
    pub fn as_number(&mut self, value: Value, ty: TypeId) -> Value {
        if let tree::Type::Enum(scalar) = self.program[ty] { self.ir.convert(value, scalar) } else { value }
    }

    /// The reverse of [`Self::as_number`].
    pub fn as_stored(&mut self, value: Value, ty: TypeId) -> Value {
        let tree::Type::Enum(scalar) = self.program[ty] else { return value };
        let (number, stored) = (self.ir.convert(value, scalar), self.ir.target.enum_storage(scalar));
        self.ir.convert(number, stored)
    }

    /// Any conversion that sema has allowed.
    pub fn cast(&mut self, value: Value, from: TypeId, to: TypeId) -> Value {
        let value = self.as_number(value, from);
        let (source, ty) = (self.ir.type_of(value), self.ty(to));
        if let (Some(_), tree::Type::Enum(_)) = (source.as_scalar(), self.program[to]) {
            return self.as_stored(value, to);
        }
        if source == ty {
            return value;
        }
        if let (Some(_), Some(scalar)) = (self.ir.scalar_of(value), self.ir.pool.types.scalar_of(ty)) {
            return self.numeric_cast(value, from, to, scalar);
        }
        if self.leaf_count(to) > MOST_LEAVES && !self.ir.pool.is_zero(value) {
            return self
                .failed(ty, format!("the value is too large to convert: it has more than {MOST_LEAVES} components"));
        }
        let mut leaves = Leaves { pending: vec![(value, Some(from))], bit_fields: self.bit_fields_in_cast(from) };
        if self.leaf_count(from) == 1 {
            let leaf = self.next_leaf(&mut leaves);
            return self.fill(to, leaf);
        }
        self.assemble(to, &mut leaves)
    }

    fn bit_fields_in_cast(&self, from: TypeId) -> BitFields {
        match self.array_shape(from) {
            _ if !self.ir.target.casts_to_storage_units || self.holds_bit_fields(from) => BitFields::Aliases,
            Some(_) => BitFields::Separate,
            None => BitFields::Merged,
        }
    }

    fn holds_bit_fields(&self, ty: TypeId) -> bool {
        self.fields(self.innermost(ty)).iter().any(|field| field.bits.is_some() || self.holds_bit_fields(field.ty))
    }

    fn numeric_cast(&mut self, value: Value, from: TypeId, to: TypeId, scalar: Scalar) -> Value {
        let ty = self.ty(to);
        if self.ir.type_of(value).as_scalar().is_some() {
            let converted = self.ir.convert(value, scalar);
            return self.ir.splat_to(converted, ty);
        }
        let reshaped = match (self.program[from], self.program[to]) {
            (tree::Type::Matrix(_, source), tree::Type::Matrix(_, wanted))
                if wanted.rows <= source.rows && wanted.columns <= source.columns =>
            {
                self.top_left(value, wanted.rows, wanted.columns)
            }
            _ if self.ir.matrix_shape(value).is_none() && ty.as_vector().is_some() => {
                self.ir.truncate(value, ty.lanes())
            }
            _ => return self.assemble(to, &mut Leaves::of(vec![(value, None)])),
        };
        self.ir.convert_all(reshaped, scalar)
    }

    fn top_left(&mut self, matrix: Value, rows: u8, columns: u8) -> Value {
        match self.ir.matrix_shape(matrix) {
            None => self.ir.truncate(matrix, rows * columns),
            Some(shape) if shape == (rows, columns) => matrix,
            Some(_) => {
                let mut kept = Values::new();
                for index in 0..rows {
                    let row = self.ir.extract(matrix, index.into());
                    kept.push(self.ir.truncate(row, columns));
                }
                match (rows, columns) {
                    (1, _) => kept[0],
                    (_, 1) => self.ir.vector(&kept),
                    _ => self.ir.matrix_of_rows(&kept),
                }
            }
        }
    }

    pub fn leaf_count(&self, ty: TypeId) -> u64 {
        match (self.program[ty], self.array_shape(ty)) {
            (_, Some((element, length))) => self.leaf_count(element).saturating_mul(length.into()),
            (tree::Type::Vector(_, length, _), _) => length.into(),
            (tree::Type::Matrix(_, layout), _) => (layout.rows * layout.columns).into(),
            (tree::Type::Struct(_), _) => {
                self.fields(ty).iter().fold(0, |count, field| count.saturating_add(self.leaf_count(field.ty)))
            }
            _ => 1,
        }
    }

    /// The field of a struct that holds a leaf, and the leaf's position in the field.
    pub fn field_of_leaf(&self, ty: TypeId, mut position: u64) -> Option<(usize, u64)> {
        let holds_it = |field: &tree::Field| {
            position.checked_sub(self.leaf_count(field.ty)).map(|beyond| position = beyond).is_none()
        };
        Some((self.fields(ty).iter().position(holds_it)?, position))
    }

    /// A value with one scalar in every leaf.
    fn fill(&mut self, id: TypeId, leaf: Value) -> Value {
        let ty = self.ty(id);
        if self.ir.pool.is_zero(leaf) && !self.needs_making(id) {
            return self.ir.pool.zero(ty);
        }
        if let Some(scalar) = self.ir.pool.types.scalar_of(ty) {
            let converted = self.leaf_as_number(leaf, scalar);
            return self.ir.splat_to(converted, ty);
        }
        match (self.program[id], self.array_shape(id)) {
            (_, Some((element, length))) => {
                let element = self.fill(element, leaf);
                self.ir.construct(ty, &vec![element; length as usize])
            }
            (tree::Type::Struct(_), _) => self.struct_of(id, BitFields::Merged, |this, field| this.fill(field, leaf)),
            (tree::Type::BufferPointer { .. }, _) => self.leaf_as_pointer(leaf, ty),
            _ if self.ir.type_of(leaf) == ty => leaf,
            _ => self.fresh_value(id, false),
        }
    }

    fn is_buffer_pointer(&self, value: Value) -> bool {
        matches!(self.ir.pool.types.kind(self.ir.type_of(value)), TypeKind::BufferPointer(_))
    }

    fn leaf_as_number(&mut self, leaf: Value, scalar: Scalar) -> Value {
        let number = if self.is_buffer_pointer(leaf) { self.ir.emit(Op::Bitcast, Type::U64, &[leaf]) } else { leaf };
        self.ir.convert(number, scalar)
    }

    fn leaf_as_pointer(&mut self, leaf: Value, ty: Type) -> Value {
        let address = if self.is_buffer_pointer(leaf) { leaf } else { self.ir.convert(leaf, Scalar::U64) };
        if self.ir.type_of(address) == ty { address } else { self.ir.emit(Op::Bitcast, ty, &[address]) }
    }

    /// A value made of the next leaves. A source that has the wanted type is taken whole.
    pub fn assemble(&mut self, id: TypeId, leaves: &mut Leaves) -> Value {
        let ty = self.ty(id);
        if let Some((value, _)) = leaves.pending.pop_if(|(value, _)| self.ir.type_of(*value) == ty) {
            return value;
        }
        if let Some(scalar) = self.ir.pool.types.scalar_of(ty) {
            let mut components = Vec::new();
            for _ in 0..self.leaf_count(id) {
                let leaf = self.next_leaf(leaves);
                components.push(self.leaf_as_number(leaf, scalar));
            }
            return self.ir.unflatten(ty, &components);
        }
        match (self.program[id], self.array_shape(id)) {
            (_, Some((element, length))) => {
                let elements: Vec<Value> = (0..length).map(|_| self.assemble(element, leaves)).collect();
                self.ir.construct(ty, &elements)
            }
            (tree::Type::Struct(_), _) => {
                self.struct_of(id, leaves.bit_fields, |this, field| this.assemble(field, leaves))
            }
            _ => match self.next_leaf(leaves) {
                leaf if self.ir.type_of(leaf) == ty => leaf,
                leaf if matches!(self.program[id], tree::Type::BufferPointer { .. }) => self.leaf_as_pointer(leaf, ty),
                _ => self.failed(ty, "an object can only be initialized with an object of its own type"),
            },
        }
    }

    /// The next scalar or object.
    pub fn next_leaf(&mut self, leaves: &mut Leaves) -> Value {
        while let Some((value, id)) = leaves.pending.pop() {
            let ty = self.ir.type_of(value);
            let Some(count) = self.ir.pool.types.part_count(ty) else {
                return id.map_or(value, |id| self.as_number(value, id));
            };
            if u64::from(count) > MOST_LEAVES {
                return self.failed(
                    Type::U32,
                    format!("the array is too large to take apart: it has more than {MOST_LEAVES} elements"),
                );
            }
            let first = leaves.pending.len();
            match (id, self.ir.pool.types.kind(ty)) {
                (Some(id), TypeKind::Struct(_)) => {
                    let fields = self.fields(id);
                    for (index, field) in fields.iter().enumerate() {
                        let member = self.ir.extract(value, member_index(fields, index));
                        leaves.pending.push(match field.bits {
                            Some(_) if leaves.bit_fields != BitFields::Separate => (member, None),
                            Some(bits) => (self.read_bit_field(member, bits, field.ty), Some(field.ty)),
                            None => (member, Some(field.ty)),
                        });
                    }
                }
                _ => {
                    let element = id.and_then(|id| self.array_shape(id)).map(|(element, _)| element);
                    leaves.pending.extend((0..count).map(|index| (self.ir.extract(value, index), element)));
                }
            }
            leaves.pending[first..].reverse();
        }
        self.ir.pool.undefined(Type::U32)
    }

    /// A struct with a value from `field_value` for each field's type in turn.
    pub fn build_struct(&mut self, id: TypeId, field_value: impl FnMut(&mut Self, TypeId) -> Value) -> Value {
        self.struct_of(id, BitFields::Separate, field_value)
    }

    fn struct_of(
        &mut self,
        id: TypeId,
        bit_fields: BitFields,
        mut field_value: impl FnMut(&mut Self, TypeId) -> Value,
    ) -> Value {
        let ty = self.ty(id);
        let mut members: Vec<Value> = Vec::new();
        for field in self.fields(id).iter().filter(|field| opens_member(field) || bit_fields != BitFields::Merged) {
            let value = field_value(self, field.ty);
            if opens_member(field) {
                let member = self.ir.pool.types.part(ty, members.len() as u32);
                members.push(if field.bits.is_some() { self.ir.pool.zero(member) } else { value });
            }
            if let (Some(bits), Some(unit)) = (field.bits, members.last_mut()) {
                let scalar = self.ir.scalar(*unit);
                *unit = match bit_fields {
                    BitFields::Separate => self.ir.write_bits(*unit, bits.offset.into(), bits.width.into(), value),
                    BitFields::Aliases | BitFields::Merged => self.ir.convert(value, scalar),
                };
            }
        }
        self.ir.construct(ty, &members)
    }

    pub fn read_bit_field(&mut self, unit: Value, bits: BitField, ty: TypeId) -> Value {
        let scalar = self.ty(ty).as_scalar().unwrap_or(Scalar::U32);
        let field = self.ir.read_bits(unit, bits.offset.into(), bits.width.into(), bits.is_signed);
        self.ir.convert(field, scalar)
    }
}
