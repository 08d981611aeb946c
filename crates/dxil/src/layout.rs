//! Where data lies in buffers: in 16-byte rows for constant buffers, and as in C for everything else.
//!
//! Sizes saturate, so that a type too large to address fails the limits that are checked later.

use hlslc_interface::{MatrixLayout, ResourceKind, Scalar};
use hlslc_ir::{Member, Module, Type, TypeKind, Types};
use rustc_hash::{FxHashMap, FxHashSet};

pub const ROW_BYTES: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Rows,
    Tight,
}

impl Rule {
    pub fn of(kind: ResourceKind) -> Rule {
        if kind.is_structured() { Rule::Tight } else { Rule::Rows }
    }
}

struct StructLayout {
    offsets: Vec<u32>,
    size: u32,
    alignment: u32,
}

#[derive(Default)]
pub struct Layouts {
    structs: FxHashMap<(Rule, Type), StructLayout>,
    /// The contents of `cbuffer` blocks, where minimum-precision members do not share a row with others.
    blocks: FxHashSet<Type>,
}

fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

/// The declared shape of a matrix, or the default one where the declaration is not known.
pub fn matrix_shape(types: &Types, ty: Type, declared: Option<MatrixLayout>) -> Option<MatrixLayout> {
    match types.kind(ty) {
        TypeKind::Matrix { rows, columns, .. } => declared.or(Some(MatrixLayout { rows, columns, row_major: false })),
        TypeKind::Scalar(_) | TypeKind::Vector(..) => declared,
        _ => None,
    }
}

/// The bytes from one stored vector of a matrix to the next.
pub fn vector_stride(rule: Rule, scalar: Scalar, shape: MatrixLayout) -> u32 {
    let bytes = u32::from(shape.stored_vectors().1) * scalar.bytes();
    if rule == Rule::Rows { round_up(bytes, ROW_BYTES) } else { bytes }
}

impl Layouts {
    pub fn new(module: &Module) -> Layouts {
        let blocks = module.resources().filter(|(_, _, resource)| resource.is_block);
        let blocks = blocks.filter_map(|(_, global, _)| Some(module.pool.types.as_resource(global.ty)?.element));
        Layouts { structs: FxHashMap::default(), blocks: blocks.collect() }
    }

    pub fn size(&mut self, types: &Types, rule: Rule, ty: Type, matrix: Option<MatrixLayout>) -> u32 {
        match (types.kind(ty), types.scalar_of(ty), matrix_shape(types, ty, matrix)) {
            (_, Some(scalar), Some(shape)) => {
                let (count, length) = shape.stored_vectors();
                u32::from(count - 1) * vector_stride(rule, scalar, shape) + u32::from(length) * scalar.bytes()
            }
            (_, Some(scalar), None) => u32::from(ty.lanes()) * scalar.bytes(),
            (TypeKind::Array(element, length @ 1..), ..) => {
                let last = self.size(types, rule, element, matrix);
                stride_for(rule, last).saturating_mul(length - 1).saturating_add(last)
            }
            (TypeKind::Struct(_), ..) => self.of_struct(types, rule, ty).size,
            _ => 0,
        }
    }

    /// The size of something that is laid out as in C, where a matrix's orientation makes no difference.
    pub fn tight_size(&mut self, types: &Types, ty: Type) -> u32 {
        self.size(types, Rule::Tight, ty, None)
    }

    /// The bytes from one element of an array to the next.
    pub fn stride(&mut self, types: &Types, rule: Rule, element: Type, matrix: Option<MatrixLayout>) -> u32 {
        stride_for(rule, self.size(types, rule, element, matrix))
    }

    pub fn member_offset(&mut self, types: &Types, rule: Rule, ty: Type, member: u32) -> u32 {
        self.of_struct(types, rule, ty).offsets[member as usize]
    }

    /// The alignment under [`Rule::Tight`].
    pub fn alignment(&mut self, types: &Types, ty: Type) -> u32 {
        let ty = types.innermost(ty);
        match types.kind(ty) {
            TypeKind::Struct(_) => self.of_struct(types, Rule::Tight, ty).alignment,
            _ => types.scalar_of(ty).map_or(1, Scalar::bytes),
        }
    }

    fn of_struct(&mut self, types: &Types, rule: Rule, ty: Type) -> &StructLayout {
        if !self.structs.contains_key(&(rule, ty)) {
            let members = types.as_struct(ty).map_or(&[][..], |definition| &definition.members);
            let layout = match rule {
                Rule::Rows => self.in_rows(types, members, self.blocks.contains(&ty)),
                Rule::Tight => self.tightly(types, members),
            };
            self.structs.insert((rule, ty), layout);
        }
        &self.structs[&(rule, ty)]
    }

    fn tightly(&mut self, types: &Types, members: &[Member]) -> StructLayout {
        let (mut offsets, mut end, mut alignment) = (Vec::new(), 0, 1);
        for member in members {
            let own = self.alignment(types, member.ty);
            let offset = round_up(end, own);
            offsets.push(offset);
            end = offset.saturating_add(self.tight_size(types, member.ty));
            alignment = alignment.max(own);
        }
        StructLayout { offsets, size: round_up(end, alignment), alignment }
    }

    fn in_rows(&mut self, types: &Types, members: &[Member], is_block: bool) -> StructLayout {
        let sizes: Vec<_> =
            members.iter().map(|member| self.size(types, Rule::Rows, member.ty, member.matrix)).collect();
        // Members without `packoffset` come after all those that have it.
        let placed_ends =
            members.iter().zip(&sizes).filter_map(|(it, size)| Some(it.pack_offset?.saturating_add(*size)));
        let mut end = placed_ends.max().unwrap_or(0);
        let mut row_is_reduced = false;
        let offsets = members.iter().zip(sizes).map(|(member, size)| {
            if member.pack_offset.is_some() || size == 0 {
                return member.pack_offset.unwrap_or(end);
            }
            let scalar = types.scalar_of(member.ty);
            let spans_rows = matrix_shape(types, member.ty, member.matrix).is_some_and(|it| it.stored_vectors().0 > 1);
            let mut starts_row = scalar.is_none() || spans_rows || size > ROW_BYTES - end % ROW_BYTES;
            if is_block && !matches!(types.kind(member.ty), TypeKind::Array(..)) {
                let reduced = scalar.is_some_and(Scalar::is_minimum_precision);
                starts_row |= std::mem::replace(&mut row_is_reduced, reduced) != reduced;
            }
            let offset = round_up(end, scalar.filter(|_| !starts_row).map_or(ROW_BYTES, Scalar::bytes));
            end = offset.saturating_add(size);
            offset
        });
        StructLayout { offsets: offsets.collect(), size: end, alignment: ROW_BYTES }
    }
}

fn stride_for(rule: Rule, size: u32) -> u32 {
    if rule == Rule::Rows { round_up(size, ROW_BYTES) } else { size }
}

#[cfg(test)]
mod tests {
    use hlslc_ir::Struct;

    use super::*;

    fn lay_out(types: &mut Types, rule: Rule, members: Vec<Member>) -> (Vec<u32>, u32) {
        let ty = types.add_struct(Struct { members, ..Struct::default() });
        let mut layouts = Layouts::default();
        let layout = layouts.of_struct(types, rule, ty);
        (layout.offsets.clone(), layout.size)
    }

    fn members(types: &[Type]) -> Vec<Member> {
        types.iter().map(|&ty| Member::new("", ty)).collect()
    }

    const FLOAT3: Type = Type::vector(Scalar::F32, 3);

    #[test]
    fn vectors_do_not_straddle_rows() {
        let list = members(&[Type::F32, FLOAT3, FLOAT3, FLOAT3]);
        assert_eq!(lay_out(&mut Types::default(), Rule::Rows, list.clone()), (vec![0, 4, 16, 32], 44));
        assert_eq!(lay_out(&mut Types::default(), Rule::Tight, list), (vec![0, 4, 16, 28], 40));
    }

    #[test]
    fn the_last_row_of_an_array_or_a_matrix_can_be_shared() {
        let mut types = Types::default();
        let list =
            members(&[Type::F32, types.array(Type::F32, 2), Type::F32, types.matrix(Scalar::F32, 2, 3), Type::F32]);
        assert_eq!(lay_out(&mut types, Rule::Rows, list), (vec![0, 16, 36, 48, 88], 92));
    }

    #[test]
    fn a_column_major_row_takes_a_row_for_each_component() {
        let mut list = members(&[FLOAT3, Type::F32]);
        list[0].matrix = Some(MatrixLayout { rows: 1, columns: 3, row_major: false });
        assert_eq!(lay_out(&mut Types::default(), Rule::Rows, list), (vec![0, 36], 40));
    }

    #[test]
    fn unplaced_members_follow_placed_ones() {
        let mut list = members(&[Type::F32, Type::F32]);
        list[1].pack_offset = Some(20);
        assert_eq!(lay_out(&mut Types::default(), Rule::Rows, list), (vec![24, 20], 28));
    }

    #[test]
    fn tight_structs_are_padded_to_their_widest_scalar() {
        let list = members(&[Type::scalar(Scalar::F16), Type::U64, Type::BOOL]);
        assert_eq!(lay_out(&mut Types::default(), Rule::Tight, list), (vec![0, 8, 16], 24));
    }
}
