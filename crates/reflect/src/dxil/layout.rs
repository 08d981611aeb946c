//! Buffer layouts, from LLVM types and their annotations. The annotations give only the offsets for constant buffers.

use hlslc_bitcode as llvm;
use hlslc_bitcode::{Node, TypeKind};
use hlslc_container::metadata::Matrix;
use hlslc_container::metadata::annotation::*;
use hlslc_container::signature::ComponentType;

use super::Reader;
use crate::{BitField, Member, Shape, Type};

const ROW_BYTES: u32 = 16;
const DEEPEST: usize = 64;

#[derive(Clone, Copy)]
struct Context {
    in_rows: bool,
    depth: usize,
}

impl Context {
    fn stride(self, size: u32) -> Option<u32> {
        size.checked_next_multiple_of(if self.in_rows { ROW_BYTES } else { 1 })
    }
}

fn plain_name(symbol: &str) -> &str {
    ["dx.alignment.legacy.", "hostlayout.", "struct.", "class."]
        .iter()
        .fold(symbol, |name, prefix| name.strip_prefix(prefix).unwrap_or(name))
}

impl Reader<'_> {
    pub fn peel_arrays(&self, mut ty: llvm::Type) -> Option<(Vec<u32>, llvm::Type)> {
        let mut dimensions = Vec::new();
        while let TypeKind::Array { element, length } = *self.module.kind(ty) {
            (dimensions.len() < DEEPEST).then(|| dimensions.push(length))?;
            ty = element;
        }
        Some((dimensions, ty))
    }

    pub fn first_field(&self, ty: llvm::Type) -> Option<llvm::Type> {
        if let TypeKind::Struct { fields, .. } = self.module.kind(ty) { fields.first().copied() } else { None }
    }

    /// The inner `None` is a struct without annotations, which is what stripping leaves.
    pub fn block_layout(&mut self, ty: llvm::Type) -> Option<Option<Type>> {
        let Some(&annotation) = self.annotations.get(&ty) else { return Some(None) };
        let (mut shape, size, _) = self.structure(ty, Context { in_rows: true, depth: 0 })?;
        if let Shape::Struct { members, .. } = &mut shape
            && members.len() > 1
        {
            let flags = annotation.operands().skip(1).map(|field| !field.tagged(IS_USED).is_null());
            members.iter_mut().zip(flags).for_each(|(member, is_used)| member.is_used = is_used);
        }
        Some(Some(Type { shape, dimensions: Vec::new(), array_stride: 0, size }))
    }

    /// As [`Self::block_layout`], for the struct around a structured buffer's element.
    pub fn element_layout(&mut self, ty: llvm::Type) -> Option<Option<Type>> {
        let Some(&annotation) = self.annotations.get(&ty) else { return Some(None) };
        Some(Some(self.field(self.first_field(ty)?, annotation.at(1), Context { in_rows: false, depth: 0 })?.0))
    }

    /// A field's type, and its alignment outside constant buffers.
    fn field(&mut self, ty: llvm::Type, annotation: Node, context: Context) -> Option<(Type, u32)> {
        let (mut dimensions, leaf) = self.peel_arrays(ty)?;
        let component = annotation.tagged(COMPONENT_TYPE).word().and_then(ComponentType::from_code);
        let (matrix, scalar) =
            (annotation.tagged(MATRIX), component.map(|component| component.scalar(self.has_native_16_bits).0));
        let (shape, size, alignment) = match (scalar, self.module.kind(leaf)) {
            (Some(scalar), kind) if !matrix.is_null() => {
                let matrix = Matrix::read(matrix.reader());
                let extent = |node: Node| u8::try_from(node.word()?).ok().filter(|count| (1..=4).contains(count));
                let (rows, columns) = (extent(matrix.rows)?, extent(matrix.columns)?);
                let row_major = matrix.orientation.word()? == ROW_MAJOR;
                let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                if count > 1 && matches!(kind, TypeKind::Vector { .. }) {
                    dimensions.pop();
                }
                let vector = u32::from(length) * scalar.bytes();
                let stride = context.stride(vector)?;
                (
                    Shape::Matrix { scalar, rows, columns, row_major, stride },
                    u32::from(count - 1) * stride + vector,
                    scalar.bytes(),
                )
            }
            (_, TypeKind::Struct { .. }) => self.structure(leaf, context)?,
            (Some(scalar), &TypeKind::Vector { length, .. }) => {
                (Shape::Vector(scalar, length.try_into().ok()?), length * scalar.bytes(), scalar.bytes())
            }
            (scalar, _) => (Shape::Scalar(scalar?), scalar?.bytes(), scalar?.bytes()),
        };
        let count = dimensions.iter().try_fold(1u32, |count, &length| count.checked_mul(length))?;
        let array_stride = if dimensions.is_empty() { 0 } else { context.stride(size)? };
        let size = if count == 0 { 0 } else { array_stride.checked_mul(count - 1)?.checked_add(size)? };
        Some((Type { shape, dimensions, array_stride, size }, alignment))
    }

    /// A struct's shape, size and alignment.
    fn structure(&mut self, ty: llvm::Type, context: Context) -> Option<(Shape, u32, u32)> {
        let TypeKind::Struct { name, fields } = self.module.kind(ty) else { return None };
        let symbol = name.as_deref().unwrap_or_default();
        self.budget.spend(2 * symbol.len()).filter(|()| context.depth < DEEPEST)?;
        let annotations = self.annotations.get(&ty).copied().into_iter().flat_map(|node| node.operands().skip(1));
        let (mut members, mut end, mut alignment) = (Vec::new(), 0u32, 1);
        for (&field, annotation) in fields.iter().zip(annotations) {
            let (ty, own_alignment) = self.field(field, annotation, Context { depth: context.depth + 1, ..context })?;
            let offset = match context.in_rows {
                true => annotation.tagged(OFFSET).word().unwrap_or(0),
                false => end.checked_next_multiple_of(own_alignment)?,
            };
            (end, alignment) = (end.max(offset.checked_add(ty.size)?), alignment.max(own_alignment));
            let bit_fields =
                annotation.tagged(BIT_FIELDS).operands().map(|it| self.bit_field(it)).collect::<Option<_>>()?;
            members.push(Member { name: self.name(annotation.tagged(NAME))?, offset, ty, is_used: true, bit_fields });
        }
        let size = if context.in_rows { end } else { end.checked_next_multiple_of(alignment)? };
        Some((Shape::Struct { name: plain_name(symbol).into(), symbol: symbol.into(), members }, size, alignment))
    }

    fn bit_field(&mut self, annotation: Node) -> Option<BitField> {
        let (first_bit, bits) = (annotation.tagged(OFFSET).word()?, annotation.tagged(BIT_WIDTH).word()?);
        Some(BitField { name: self.name(annotation.tagged(NAME))?, first_bit, bits })
    }
}
