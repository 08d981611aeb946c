//! Values of any type at a byte offset or a device address.
//!
//! A byte-address buffer holds them as C would: each scalar is aligned to its size, and nothing else is padded.

use hlslc_interface::{MatrixLayout, Scalar};
use hlslc_ir::{Binary, Member, Op, Space, Type, TypeKind, Types, Value, transposed};
use hlslc_sema::tree::TypeId;

use crate::emit::PIECE;
use crate::lowerer::Lowerer;

/// Larger values would take an instruction for every few bytes.
const MOST_BYTES: u64 = 1 << 20;

/// The size and the alignment of a type.
fn layout(types: &Types, ty: Type) -> (u64, u64) {
    match types.kind(ty) {
        TypeKind::Scalar(scalar) => (scalar.bytes().into(), scalar.bytes().into()),
        TypeKind::Struct(id) => {
            let (mut size, mut alignment) = (0u64, 1);
            for member in &types.structure(id).members {
                let (member_size, member_alignment) = layout(types, member.ty);
                size = (size.next_multiple_of(member_alignment) + member_size).min(u32::MAX.into());
                alignment = alignment.max(member_alignment);
            }
            (size.next_multiple_of(alignment), alignment)
        }
        TypeKind::Spirv(index) => {
            types.spirv_type(index).layout.map_or((4, 4), |(size, alignment)| (size.into(), alignment.max(1).into()))
        }
        _ => types.part_count(ty).map_or((8, 8), |count| {
            let (size, alignment) = layout(types, types.part(ty, 0));
            (size.saturating_mul(count.into()).min(u32::MAX.into()), alignment)
        }),
    }
}

/// A scalar or a vector inside a larger value.
struct Piece {
    ty: Type,
    offset: u64,
}

impl Lowerer<'_> {
    pub fn natural_alignment(&mut self, ty: TypeId) -> u32 {
        let ty = self.ty(ty);
        layout(&self.ir.pool.types, ty).1 as u32
    }

    pub(super) fn device_address(&mut self, address: Value, ty: TypeId, alignment: Option<&Value>) -> Value {
        let given = alignment.map_or(Some(4), |&alignment| self.ir.pool.as_bits(alignment));
        let alignment = given.filter(|alignment| alignment.is_power_of_two()).unwrap_or_else(|| {
            self.error("the alignment must be a constant power of two");
            4
        });
        self.dereference(address, ty, alignment as u32)
    }

    pub fn dereference(&mut self, address: Value, pointee: TypeId, alignment: u32) -> Value {
        let row_major = self.matrix_layout(pointee).is_some_and(|layout| layout.row_major);
        let pointee = self.ty(pointee);
        let ty = self.ir.pool.types.pointer(Space::Device, pointee);
        self.ir.emit(Op::Dereference { alignment, row_major }, ty, &[address])
    }

    /// The value, and the status of its first piece if that is asked for.
    pub(super) fn load_bytes(
        &mut self,
        buffer: Value,
        address: Value,
        id: TypeId,
        wants_status: bool,
    ) -> (Value, Value) {
        let (ty, mut status) = (self.ty(id), self.ir.pool.undefined(Type::U32));
        if !self.fits_in_bytes(ty) {
            return (self.ir.pool.undefined(ty), status);
        }
        let mut is_first = true;
        let value = self.read_pieces(ty, self.bare_matrix_layout(id), 0, &mut |this, piece| {
            let (scalar, stored) = stored_type(&mut this.ir.pool.types, piece.ty);
            let args = [buffer, this.offset_by(address, piece.offset)];
            let value = if wants_status && std::mem::take(&mut is_first) {
                let tuple = this.ir.pool.types.tuple(&[stored, Type::U32]);
                let loaded = this.ir.emit(Op::RawLoad { status: true }, tuple, &args);
                status = this.ir.extract(loaded, 1);
                this.ir.extract(loaded, 0)
            } else {
                this.ir.emit(Op::RawLoad { status: false }, stored, &args)
            };
            this.ir.convert_all(value, scalar)
        });
        (value, status)
    }

    pub(super) fn store_bytes(&mut self, buffer: Value, address: Value, id: TypeId, value: Value) {
        if self.fits_in_bytes(self.ir.type_of(value)) {
            let layout = self.matrix_layout(id).filter(|_| self.ir.target.loads_bare_matrices_by_row);
            self.write_pieces(value, layout, 0, &mut |this, value, offset| {
                let stored = stored_scalar(this.ir.scalar(value));
                let args = [buffer, this.offset_by(address, offset), this.ir.convert_all(value, stored)];
                this.ir.emit_void(Op::RawStore, &args);
            });
        }
    }

    fn fits_in_bytes(&mut self, ty: Type) -> bool {
        let types = &self.ir.pool.types;
        if types.contains(ty, &|kind| {
            matches!(
                kind,
                TypeKind::Resource(_) | TypeKind::RayQuery(_) | TypeKind::Spirv(_) | TypeKind::BufferPointer(_)
            )
        }) {
            self.error("only numbers can be kept in a byte-address buffer");
        } else if layout(types, ty).0 > MOST_BYTES {
            self.error(format!("one load or store can move at most {MOST_BYTES} bytes"));
        } else {
            return true;
        }
        false
    }

    /// DXC ignores the declared order of a matrix that is in no struct, and users' data depends on the one it uses.
    fn bare_matrix_layout(&self, id: TypeId) -> Option<MatrixLayout> {
        self.matrix_layout(id)
            .map(|layout| MatrixLayout { row_major: self.ir.target.loads_bare_matrices_by_row, ..layout })
    }

    fn is_stored_by_row(&self, layout: Option<MatrixLayout>) -> bool {
        let is_legacy = self.options.legacy_raw_matrix_order && !self.ir.target.loads_bare_matrices_by_row;
        is_legacy || layout.is_some_and(|layout| layout.row_major)
    }

    fn offset_by(&mut self, address: Value, offset: u64) -> Value {
        if offset == 0 { address } else { self.ir.binary_with(Binary::Add, address, offset as f64) }
    }

    /// The type, the matrix layout and the offset of each part of an array or a struct.
    fn part_offsets(
        &self,
        ty: Type,
        matrix: Option<MatrixLayout>,
        mut offset: u64,
    ) -> Vec<(Type, Option<MatrixLayout>, u64)> {
        let types = &self.ir.pool.types;
        let members: Option<&[Member]> = types.as_struct(ty).map(|definition| &definition.members[..]);
        let parts = (0..types.part_count(ty).unwrap_or(0)).map(|index| {
            let part = types.part(ty, index);
            let (size, alignment) = layout(types, part);
            let start = offset.next_multiple_of(alignment);
            offset = start + size;
            (part, members.map_or(matrix, |members| members[index as usize].matrix), start)
        });
        parts.collect()
    }

    fn is_one_piece(&self, ty: Type) -> bool {
        ty.as_vector().is_some()
            || self.ir.target.moves_long_vectors_whole && self.ir.pool.types.as_long_vector(ty).is_some()
    }

    fn read_pieces(
        &mut self,
        ty: Type,
        matrix: Option<MatrixLayout>,
        offset: u64,
        read: &mut impl FnMut(&mut Self, Piece) -> Value,
    ) -> Value {
        match self.ir.pool.types.kind(ty) {
            _ if self.is_one_piece(ty) => read(self, Piece { ty, offset }),
            TypeKind::Array(_, length) if self.ir.pool.types.as_long_vector(ty).is_some() => {
                let scalar = self.ir.pool.types.component_of(ty).unwrap_or(Scalar::U32);
                let mut components = Vec::new();
                for first in (0..length).step_by(PIECE as usize) {
                    let ty = Type::vector(scalar, (length - first).min(PIECE) as u8);
                    let piece = read(self, Piece { ty, offset: offset + u64::from(first * scalar.bytes()) });
                    components.extend(self.ir.parts(piece));
                }
                self.ir.construct(ty, &components)
            }
            TypeKind::Matrix { scalar, rows, columns } => {
                let mut components = Vec::new();
                for first in (0..rows * columns).step_by(4) {
                    let ty = Type::vector(scalar, (rows * columns - first).min(4));
                    let piece = read(self, Piece { ty, offset: offset + u64::from(first) * u64::from(scalar.bytes()) });
                    components.extend(self.ir.parts(piece));
                }
                let components = if self.is_stored_by_row(matrix) { components } else { transposed(&components, rows) };
                self.ir.unflatten(ty, &components)
            }
            _ => {
                let parts = self.part_offsets(ty, matrix, offset).into_iter();
                let parts: Vec<Value> =
                    parts.map(|(ty, matrix, offset)| self.read_pieces(ty, matrix, offset, read)).collect();
                self.ir.construct(ty, &parts)
            }
        }
    }

    fn write_pieces(
        &mut self,
        value: Value,
        matrix: Option<MatrixLayout>,
        offset: u64,
        write: &mut impl FnMut(&mut Self, Value, u64),
    ) {
        let ty = self.ir.type_of(value);
        match self.ir.pool.types.kind(ty) {
            _ if self.is_one_piece(ty) => write(self, value, offset),
            TypeKind::Array(_, length) if self.ir.pool.types.as_long_vector(ty).is_some() => {
                for index in 0..length.div_ceil(PIECE) {
                    let piece = self.ir.piece(value, index);
                    write(self, piece, offset + u64::from(index * PIECE * self.ir.scalar(value).bytes()));
                }
            }
            TypeKind::Matrix { scalar, columns, .. } => {
                let components = self.ir.components(value);
                let components =
                    if self.is_stored_by_row(matrix) { components } else { transposed(&components, columns) };
                for (index, chunk) in (0..).zip(components.chunks(4)) {
                    let piece = self.ir.vector(chunk);
                    write(self, piece, offset + index * 4 * u64::from(scalar.bytes()));
                }
            }
            _ => {
                for (index, (_, matrix, offset)) in (0..).zip(self.part_offsets(ty, matrix, offset)) {
                    let part = self.ir.extract(value, index);
                    self.write_pieces(part, matrix, offset, write);
                }
            }
        }
    }
}

fn stored_scalar(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar.full_precision() }
}

/// The component type of a scalar or a vector, and the type that stands for it in a buffer.
fn stored_type(types: &mut Types, ty: Type) -> (Scalar, Type) {
    let scalar = types.component_of(ty).unwrap_or(Scalar::U32);
    let stored = match types.as_long_vector(ty) {
        Some((_, length)) => types.long_vector(stored_scalar(scalar), length),
        None => ty.with_scalar(stored_scalar(scalar)),
    };
    (scalar, stored)
}
