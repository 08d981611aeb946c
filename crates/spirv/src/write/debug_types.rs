//! Types as a debugger shows them. Values are in registers, so their parts are adjacent.

use hlslc_interface::Scalar;
use hlslc_ir::{Struct, Type, TypeKind};
use hlslc_source::Span;
use spirv::Op as Code;

use super::Writer;
use super::binary::{Id, Words};
use super::debug::{Debug, IS_PUBLIC, Record};

const STRUCTURE: u32 = 1;

impl Writer<'_> {
    /// The type's record, and its size in bits.
    pub(super) fn debug_type(&mut self, ty: Type, debug: &mut Debug) -> (Id, u32) {
        if let Some(&known) = debug.types.get(&ty) {
            return known;
        }
        let types = &self.module.pool.types;
        let declared = match types.kind(ty) {
            TypeKind::Void => (self.type_id(ty), 0),
            TypeKind::Scalar(scalar) => self.basic_type(scalar),
            TypeKind::BufferPointer(_) => self.basic_type(Scalar::U64),
            TypeKind::Pointer(_, pointee) => self.debug_type(pointee, debug),
            TypeKind::Struct(id) => self.composite_type(types.structure(id), debug),
            kind @ (TypeKind::Vector(..) | TypeKind::Matrix { .. } | TypeKind::Array(..)) => {
                let ((part, bits), count) =
                    (self.debug_type(types.part(ty, 0), debug), types.part_count(ty).unwrap_or(1));
                let length = self.u32(count);
                let id = match kind {
                    TypeKind::Vector(..) => self.record(Record::TypeVector, &[part, length]),
                    TypeKind::Matrix { scalar, .. } if scalar.is_float() => {
                        let boolean = self.type_id(Type::BOOL);
                        let by_columns = self.binary.declare_constant(Code::ConstantTrue, boolean, &[]);
                        self.record(Record::TypeMatrix, &[part, length, by_columns])
                    }
                    _ => self.record(Record::TypeArray, &[part, length]),
                };
                (id, bits.saturating_mul(count))
            }
            _ => {
                let (name, [file, line, column]) = (self.binary.text("@object"), self.place(Span::NONE, debug));
                let (tag, size, flags) = (self.u32(STRUCTURE), self.record(Record::None, &[]), self.u32(IS_PUBLIC));
                (self.record(Record::TypeComposite, &[name, tag, file, line, column, debug.unit, name, size, flags]), 0)
            }
        };
        debug.types.insert(ty, declared);
        declared
    }

    fn basic_type(&mut self, scalar: Scalar) -> (Id, u32) {
        const BOOLEAN: u32 = 2;
        const FLOAT: u32 = 3;
        const SIGNED: u32 = 4;
        const UNSIGNED: u32 = 6;
        let encoding = match scalar {
            Scalar::Bool => BOOLEAN,
            _ if scalar.is_float() => FLOAT,
            _ if scalar.is_signed() => SIGNED,
            _ => UNSIGNED,
        };
        let bits = 8 * scalar.bytes();
        let operands = [self.binary.text(scalar.name()), self.u32(bits), self.u32(encoding), self.u32(0)];
        (self.record(Record::TypeBasic, &operands), bits)
    }

    fn composite_type(&mut self, definition: &Struct, debug: &mut Debug) -> (Id, u32) {
        let (mut members, mut end, flags) = (Words::new(), 0_u32, self.u32(IS_PUBLIC));
        for member in &definition.members {
            let name = self.binary.text(if member.is_base { "base" } else { &member.name });
            let ((ty, bits), [file, line, column]) =
                (self.debug_type(member.ty, debug), self.place(member.span, debug));
            let (offset, size) = (self.u32(end), self.u32(bits));
            members.push(self.record(Record::TypeMember, &[name, ty, file, line, column, offset, size, flags]));
            end = end.saturating_add(bits);
        }
        let [file, line, column] = self.place(definition.members.first().map_or(Span::NONE, |first| first.span), debug);
        let (name, tag, size) = (self.binary.text(&definition.name), self.u32(STRUCTURE), self.u32(end));
        members.insert_from_slice(0, &[name, tag, file, line, column, debug.unit, name, size, flags]);
        (self.record(Record::TypeComposite, &members), end)
    }
}
