//! Bit fields: their widths, their signs and the storage units that they share.

use super::scope::Wanted;
use super::*;
use crate::tree::{BitField, Field};
use hlslc_interface::Scalar;

impl Checker<'_> {
    /// What follows the colon is a width if it is a number, or the name of a constant.
    pub(super) fn bit_width(&mut self, field: &mut Field, annotations: List<ast::Annotation>) -> Checked<Option<i64>> {
        for annotation in &self.ast[annotations] {
            match *annotation {
                ast::Annotation::BitWidth(width) => {
                    return self.integer_constant(&self.ast[width], "a bit field's width").map(Some);
                }
                ast::Annotation::Semantic(name)
                    if self.since(LanguageVersion::V2021) && self.may_be_bit_field(field.ty) =>
                {
                    if let Some(
                        Entity::Constant(_, Constant::Integer(width)) | Entity::Number(_, Constant::Integer(width)),
                    ) = self.lookup(name.symbol, Wanted::Anything)
                    {
                        field.varying.semantic = None;
                        return Ok(Some(width));
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    pub(super) fn may_be_bit_field(&self, ty: TypeId) -> bool {
        self.types.numeric(ty).is_some_and(|numeric| numeric.shape == Shape::Scalar && !numeric.element.is_float())
    }

    pub(super) fn place_bit_field(
        &mut self,
        owner: StructId,
        field: &Field,
        width: i64,
        open_unit: Option<(Scalar, u32)>,
    ) -> Checked<Option<BitField>> {
        if !self.since(LanguageVersion::V2021) {
            return self.fail(field.span, "bit fields need -HV 2021");
        }
        let Some(numeric) = self.types.numeric(field.ty).filter(|_| self.may_be_bit_field(field.ty)) else {
            return self.fail_on_type(field.span, "a bit field must be an integer, not {}", field.ty);
        };
        let (target, declared) = (self.target(), self.stored(numeric.element).scalar());
        let scalar =
            if matches!(self.types.kind(field.ty), Kind::Enum(..)) { target.enum_storage(declared) } else { declared };
        let unit = scalar.bytes() * 8;
        let width = match u32::try_from(width) {
            Ok(0) if field.name == Symbol::EMPTY => return Ok(None),
            Ok(width) if (1..=unit).contains(&width) => width,
            _ => return self.fail(field.span, format!("this bit field's width must be between 1 and {unit}")),
        };
        let is_shared =
            |last: Scalar| last == scalar || target.mixes_signs_in_bit_fields && last.bytes() == scalar.bytes();
        let offset =
            open_unit.filter(|&(last, taken)| is_shared(last) && taken + width <= unit).map_or(0, |(_, taken)| taken);
        self.structs[owner.index()].open_unit = Some((scalar, offset + width));
        Ok(Some(BitField {
            offset: offset as u8,
            width: width as u8,
            is_signed: self.is_signed_field(field.ty, declared),
        }))
    }

    /// As in C++, an enum with no fixed type and no negative value is unsigned.
    fn is_signed_field(&self, ty: TypeId, scalar: Scalar) -> bool {
        let Kind::Enum(index, _) = self.types.kind(ty) else { return scalar.is_signed() };
        let info = &self.enums[index as usize];
        scalar.is_signed() && (info.is_fixed || info.values.iter().any(|&value| value < 0))
    }

    pub(super) fn holds_bit_fields(&self, ty: TypeId) -> bool {
        self.types.as_struct(self.types.innermost(ty)).is_some_and(|id| {
            self.program[id].fields.iter().any(|field| field.bits.is_some() || self.holds_bit_fields(field.ty))
        })
    }
}
