//! Types, with the offsets and strides that decorate them.

use hlslc_interface::Scalar;
use spirv::{Decoration, Op};

use super::Reader;
use super::module::WHOLE;
use crate::{Member, Shape, Type};

const DEEPEST: usize = 64;

impl Reader<'_> {
    pub fn scalar(&self, id: u32) -> Option<Scalar> {
        Some(match self.module.definition(id)? {
            (Op::TypeBool, _) => Scalar::Bool,
            (Op::TypeInt, [16, 0]) => Scalar::U16,
            (Op::TypeInt, [16, _]) => Scalar::I16,
            (Op::TypeInt, [32, 0]) => Scalar::U32,
            (Op::TypeInt, [32, _]) => Scalar::I32,
            (Op::TypeInt, [64, 0]) | (Op::TypePointer, _) => Scalar::U64,
            (Op::TypeInt, [64, _]) => Scalar::I64,
            (Op::TypeFloat, [16]) => Scalar::F16,
            (Op::TypeFloat, [32]) => Scalar::F32,
            (Op::TypeFloat, [64]) => Scalar::F64,
            _ => return None,
        })
    }

    fn vector(&self, id: u32) -> Option<(Scalar, u8)> {
        match self.module.definition(id)? {
            (Op::TypeVector, &[component, length @ 2..=4]) => Some((self.scalar(component)?, length as u8)),
            _ => Some((self.scalar(id)?, 1)),
        }
    }

    /// The lengths of the arrays around a type, the innermost one's stride, and the type.
    pub fn peel_arrays(&self, mut id: u32) -> Option<(Vec<u32>, u32, u32)> {
        let (mut dimensions, mut stride) = (Vec::new(), 0);
        while dimensions.len() < DEEPEST {
            let (element, length) = match self.module.definition(id)? {
                (Op::TypeArray, &[element, length]) => (element, self.module.constant(length)?),
                (Op::TypeRuntimeArray, &[element]) => (element, 0),
                _ => return Some((dimensions, stride, id)),
            };
            dimensions.push(length);
            (stride, id) = (self.module.number(id, WHOLE, Decoration::ArrayStride).unwrap_or(0), element);
        }
        None
    }

    /// `owner` is the struct and the member that hold it, which say how a matrix is stored. Outside buffers it is none.
    pub fn layout(&mut self, id: u32, owner: Option<(u32, u32)>, depth: usize) -> Option<Type> {
        let (dimensions, array_stride, leaf) = self.peel_arrays(id).filter(|_| depth < DEEPEST)?;
        let (shape, size) = match self.module.definition(leaf)? {
            (Op::TypeStruct, members) => self.structure(leaf, members, owner.is_some(), depth)?,
            // A SPIR-V column is an HLSL row.
            (Op::TypeMatrix, &[row, rows @ 2..=4]) => {
                let ((scalar, columns), rows) = (self.vector(row)?, rows as u8);
                let row_major = owner.is_none_or(|(id, member)| !self.module.has(id, member, Decoration::RowMajor));
                let stride = owner
                    .and_then(|(id, member)| self.module.number(id, member, Decoration::MatrixStride))
                    .unwrap_or(0);
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                let size = stride.checked_mul(u32::from(count - 1))?.checked_add(u32::from(length) * scalar.bytes())?;
                (Shape::Matrix { scalar, rows, columns, row_major, stride }, size)
            }
            _ => {
                let (scalar, length) = self.vector(leaf)?;
                (Type::vector(scalar, length).shape, u32::from(length) * scalar.bytes())
            }
        };
        let count = dimensions.iter().try_fold(1_u32, |count, &length| count.checked_mul(length))?;
        let size =
            if count == 0 || owner.is_none() { 0 } else { array_stride.checked_mul(count - 1)?.checked_add(size)? };
        Some(Type { shape, dimensions, array_stride, size })
    }

    fn structure(&mut self, id: u32, types: &[u32], in_buffer: bool, depth: usize) -> Option<(Shape, u32)> {
        let (mut members, mut end) = (Vec::new(), 0);
        for (index, &ty) in (0..).zip(types) {
            let ty = self.layout(ty, in_buffer.then_some((id, index)), depth + 1)?;
            let offset = self.module.number(id, index, Decoration::Offset).unwrap_or(0);
            end = offset.checked_add(ty.size)?.max(end);
            members.push(Member { name: self.name(id, index)?, offset, ty, is_used: true, bit_fields: Vec::new() });
        }
        let symbol = self.name(id, WHOLE)?;
        let prefixes = ["type.", "ConstantBuffer.", "TextureBuffer.", "PushConstant."];
        let name = prefixes.iter().fold(symbol.as_str(), |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
        Some((Shape::Struct { name: name.into(), symbol, members }, end))
    }
}
