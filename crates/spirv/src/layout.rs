//! Where the parts of a type lie in a buffer.

use hlslc_interface::{Binding, MatrixLayout, ResourceKind, Scalar};
use hlslc_ir::{Member, Pool, SpirvOperand, Struct, Type, TypeKind, Types};
use hlslc_source::Diagnostics;
use rustc_hash::FxHashMap;

use crate::BufferLayout;

/// The bytes of one register of a constant buffer.
const ROW: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Std140 {
        relaxed: bool,
    },
    Std430 {
        relaxed: bool,
    },
    /// Direct3D's constant buffers.
    Rows,
    /// Everything is aligned as its widest scalar.
    Scalar,
}

impl BufferLayout {
    /// For a resource's own contents.
    pub(crate) fn buffer_rule(self, kind: ResourceKind, binding: &Binding) -> Rule {
        match kind {
            _ if binding.push_constant || binding.shader_record => self.storage_rule(),
            ResourceKind::ConstantBuffer => self.constant_rule(),
            ResourceKind::TextureBuffer if self == BufferLayout::DirectX => Rule::Rows,
            _ => self.storage_rule(),
        }
    }

    fn constant_rule(self) -> Rule {
        match self {
            BufferLayout::Relaxed => Rule::Std140 { relaxed: true },
            BufferLayout::OpenGl => Rule::Std140 { relaxed: false },
            BufferLayout::DirectX => Rule::Rows,
            BufferLayout::Scalar => Rule::Scalar,
        }
    }

    /// For storage buffers, push constants, shader records and device memory.
    pub(crate) fn storage_rule(self) -> Rule {
        match self {
            BufferLayout::Relaxed => Rule::Std430 { relaxed: true },
            BufferLayout::OpenGl => Rule::Std430 { relaxed: false },
            BufferLayout::DirectX | BufferLayout::Scalar => Rule::Scalar,
        }
    }
}

impl Rule {
    /// The alignment of an array, a matrix or a struct whose parts have this one.
    fn aggregate_alignment(self, alignment: u32) -> u32 {
        if matches!(self, Rule::Std140 { .. } | Rule::Rows) { round_up(alignment, ROW) } else { alignment }
    }

    fn vector_alignment(self, scalar: Scalar, length: u8) -> u32 {
        match self {
            Rule::Rows | Rule::Scalar => scalar.bytes(),
            _ => scalar.bytes() * u32::from(length.next_power_of_two()),
        }
    }

    /// The first offset from `end` at which a member may start.
    fn place(self, end: u32, ty: Type, layout: Layout) -> u32 {
        let packs_vectors =
            matches!(self, Rule::Std140 { relaxed: true } | Rule::Std430 { relaxed: true } | Rule::Rows);
        let Some((scalar, 2..)) = ty.as_vector().filter(|_| packs_vectors) else {
            return round_up(end, layout.alignment);
        };
        let offset = round_up(end, if scalar.bytes() <= 4 { scalar.bytes() } else { layout.alignment });
        if offset % ROW + layout.size > ROW { round_up(offset, ROW) } else { offset }
    }
}

/// Sizes saturate, and whoever declares a buffer refuses one that reached the limit.
fn round_up(value: u32, multiple: u32) -> u32 {
    value.checked_next_multiple_of(multiple.max(1)).unwrap_or(u32::MAX)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeId(u32);

impl ShapeId {
    pub const LOGICAL: ShapeId = ShapeId(0);
    pub const PLAIN: ShapeId = ShapeId(1);
}

/// How a type is stored. It means something only beside that type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// In memory that the host cannot see, where there are no offsets.
    Logical,
    /// A scalar, a vector or a pointer. A `bool` is stored as a `uint`.
    Plain,
    /// A matrix of floats. `row_major` is in HLSL's terms.
    Matrix {
        stride: u32,
        row_major: bool,
    },
    /// Also a row-major matrix of integers, and a one-row matrix whose components each have a register.
    Array {
        element: ShapeId,
        stride: u32,
    },
    /// A column-major matrix of integers: an array of its columns.
    Columns {
        stride: u32,
    },
    Struct(Box<[Field]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub shape: ShapeId,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub shape: ShapeId,
    pub size: u32,
    pub alignment: u32,
    /// Bit `n` says that a vector within would straddle 16 bytes if the whole began `n` bytes into a row. The relaxed
    /// rule places vectors from the start of their own struct, which need not start a row.
    bad_starts: u16,
}

impl Layout {
    /// Whether it cannot start a buffer.
    pub fn straddles(self) -> bool {
        self.bad_starts & 1 != 0
    }

    /// What it adds to the `bad_starts` of a type that holds it at this offset.
    fn bad_starts_at(self, offset: u32) -> u16 {
        self.bad_starts.rotate_right(offset % ROW)
    }
}

pub const STRADDLE: &str = "a vector in a nested struct here would straddle 16 bytes, which Vulkan's relaxed layout \
    forbids; reorder the members, or use -fvk-use-scalar-layout or -fvk-use-gl-layout";

pub struct Layouts<'a> {
    pool: &'a Pool,
    types: &'a Types,
    shapes: Vec<Shape>,
    interned: FxHashMap<Shape, ShapeId>,
    structs: FxHashMap<(Type, Rule), Layout>,
}

impl<'a> Layouts<'a> {
    pub fn new(pool: &'a Pool) -> Layouts<'a> {
        let shapes = vec![Shape::Logical, Shape::Plain];
        Layouts { pool, types: &pool.types, shapes, interned: FxHashMap::default(), structs: FxHashMap::default() }
    }

    pub fn shape(&self, id: ShapeId) -> &Shape {
        &self.shapes[id.0 as usize]
    }

    /// The shape of one part. The index matters only for a struct.
    pub fn part(&self, id: ShapeId, index: u32) -> ShapeId {
        match self.shape(id) {
            Shape::Logical => ShapeId::LOGICAL,
            Shape::Array { element, .. } => *element,
            Shape::Struct(fields) => fields[index as usize].shape,
            _ => ShapeId::PLAIN,
        }
    }

    /// The stride and order of the float matrix inside any number of arrays.
    pub fn matrix(&self, id: ShapeId) -> Option<(u32, bool)> {
        match *self.shape(id) {
            Shape::Matrix { stride, row_major } => Some((stride, row_major)),
            Shape::Array { element, .. } => self.matrix(element),
            _ => None,
        }
    }

    fn intern(&mut self, shape: Shape) -> ShapeId {
        *self.interned.entry(shape).or_insert_with_key(|shape| {
            self.shapes.push(shape.clone());
            ShapeId(self.shapes.len() as u32 - 1)
        })
    }

    /// `matrix` is how the type, or the element of its arrays, was declared.
    pub fn of(&mut self, ty: Type, matrix: Option<MatrixLayout>, rule: Rule, diagnostics: &mut Diagnostics) -> Layout {
        let plain = |size, alignment| Layout { shape: ShapeId::PLAIN, size, alignment, bad_starts: 0 };
        match self.types.kind(ty) {
            TypeKind::Scalar(scalar) => plain(scalar.bytes(), scalar.bytes()),
            TypeKind::Vector(scalar, length) => {
                if rule == Rule::Rows && matrix.is_some_and(|matrix| matrix.stored_vectors().0 > 1) {
                    self.array(plain(scalar.bytes(), scalar.bytes()), length.into(), rule)
                } else {
                    let size = scalar.bytes() * u32::from(length);
                    let may_straddle = rule == Rule::Std430 { relaxed: true } && size <= ROW;
                    let bad_starts = if may_straddle { (u32::MAX << (ROW + 1 - size)) as u16 } else { 0 };
                    Layout { bad_starts, ..plain(size, rule.vector_alignment(scalar, length)) }
                }
            }
            TypeKind::Matrix { scalar, rows, columns } => {
                let row_major = matrix.is_some_and(|matrix| matrix.row_major);
                self.of_matrix(scalar, MatrixLayout { rows, columns, row_major }, rule)
            }
            TypeKind::Array(element, length) => {
                let element = self.of(element, matrix, rule, diagnostics);
                self.array(element, length, rule)
            }
            TypeKind::UnboundedArray(element) => {
                let element = self.of(element, matrix, rule, diagnostics);
                self.array(element, 1, rule)
            }
            TypeKind::Struct(id) => self.structs.get(&(ty, rule)).copied().unwrap_or_else(|| {
                let layout = self.of_struct(self.types.structure(id), rule, diagnostics);
                self.structs.insert((ty, rule), layout);
                layout
            }),
            TypeKind::Spirv(index) => {
                let (size, alignment) = self.inline_layout(index).unwrap_or((0, 1));
                plain(size, alignment.max(1))
            }
            _ => plain(8, 8),
        }
    }

    /// The size and alignment of an inline SPIR-V type: as declared, or else those of a number or a vector.
    fn inline_layout(&self, index: u32) -> Option<(u32, u32)> {
        let definition = self.types.spirv_type(index);
        let literal = |value| self.pool.as_bits(value).map(|bits| u32::from(bits as u8));
        definition.layout.or_else(|| match (spirv::Op::from_u32(definition.opcode)?, &definition.operands[..]) {
            (spirv::Op::TypeInt | spirv::Op::TypeFloat, &[SpirvOperand::Literal(bits), ..]) => {
                literal(bits).map(|bits| (bits / 8, bits / 8))
            }
            (spirv::Op::TypeVector, &[SpirvOperand::Type(component), SpirvOperand::Literal(length)]) => {
                let size = match self.types.kind(component) {
                    TypeKind::Spirv(inner) => self.inline_layout(inner)?.0,
                    _ => component.as_scalar()?.bytes(),
                };
                literal(length)
                    .map(|length| (size.saturating_mul(length), size.saturating_mul(length.next_power_of_two())))
            }
            _ => None,
        })
    }

    pub fn array(&mut self, element: Layout, length: u32, rule: Rule) -> Layout {
        let alignment = rule.aggregate_alignment(element.alignment);
        let stride = round_up(element.size.max(1), alignment);
        let last = if rule == Rule::Rows && element.size > 0 { element.size } else { stride };
        let size = stride.saturating_mul(length.saturating_sub(1)).saturating_add(last);
        let bad_starts = (0..length.min(ROW)).fold(0, |all, index| all | element.bad_starts_at(stride % ROW * index));
        Layout { shape: self.intern(Shape::Array { element: element.shape, stride }), size, alignment, bad_starts }
    }

    fn of_matrix(&mut self, scalar: Scalar, matrix: MatrixLayout, rule: Rule) -> Layout {
        let (count, length) = matrix.stored_vectors();
        let size = scalar.bytes() * u32::from(length);
        let vector =
            Layout { shape: ShapeId::PLAIN, size, alignment: rule.vector_alignment(scalar, length), bad_starts: 0 };
        let array = self.array(vector, count.into(), rule);
        let stride = round_up(size, array.alignment);
        let shape = match (scalar.is_float(), matrix.row_major) {
            (true, row_major) => self.intern(Shape::Matrix { stride, row_major }),
            (false, true) => array.shape,
            (false, false) => self.intern(Shape::Columns { stride }),
        };
        Layout { shape, ..array }
    }

    /// `spirv-val` counts the padding after a row-major matrix's last row as part of it, though not an array's. So
    /// where Direct3D's rules put a member in that padding, the matrix that ends a type is stored as an array of rows.
    fn without_final_matrix(&mut self, id: ShapeId) -> ShapeId {
        let shape = match self.shape(id).clone() {
            Shape::Matrix { stride, row_major: true } => Shape::Array { element: ShapeId::PLAIN, stride },
            Shape::Array { element, stride } => Shape::Array { element: self.without_final_matrix(element), stride },
            Shape::Struct(mut fields) => {
                fields.last_mut().into_iter().for_each(|last| last.shape = self.without_final_matrix(last.shape));
                Shape::Struct(fields)
            }
            _ => return id,
        };
        self.intern(shape)
    }

    fn of_struct(&mut self, definition: &Struct, rule: Rule, diagnostics: &mut Diagnostics) -> Layout {
        let members = &definition.members;
        let layouts: Vec<Layout> =
            members.iter().map(|member| self.of(member.ty, member.matrix, rule, diagnostics)).collect();
        let mut order: Vec<usize> = (0..members.len()).collect();
        if definition.name.ends_with("$Globals") {
            // Variables without a register follow the last one that has one.
            order.sort_by_key(|&index| members[index].pack_offset.unwrap_or(u32::MAX));
        }
        let mut fields: Vec<Field> = layouts.iter().map(|layout| Field { shape: layout.shape, offset: 0 }).collect();
        let (mut end, mut size) = (0, 0);
        for &index in &order {
            let (member, layout) = (&members[index], layouts[index]);
            let offset = explicit_offset(member).unwrap_or_else(|| rule.place(end, member.ty, layout));
            fields[index].offset = offset;
            end = offset.saturating_add(layout.size);
            size = end.max(size);
        }
        if rule == Rule::Rows {
            order.sort_by_key(|&index| fields[index].offset);
            for pair in order.windows(2) {
                let end = fields[pair[0]].offset.saturating_add(layouts[pair[0]].size);
                if fields[pair[1]].offset < round_up(end, ROW) {
                    fields[pair[0]].shape = self.without_final_matrix(fields[pair[0]].shape);
                }
            }
        }
        if members.iter().any(|member| explicit_offset(member).is_some()) {
            self.check_offsets(members, &fields, &layouts, rule, diagnostics);
        }
        let alignment = rule.aggregate_alignment(layouts.iter().map(|layout| layout.alignment).max().unwrap_or(1));
        let size = if rule == Rule::Rows { size } else { round_up(size, alignment) };
        let bad_starts = layouts.iter().zip(&fields).fold(0, |all, (it, field)| all | it.bad_starts_at(field.offset));
        Layout { shape: self.intern(Shape::Struct(fields.into())), size, alignment, bad_starts }
    }

    fn check_offsets(
        &mut self,
        members: &[Member],
        fields: &[Field],
        layouts: &[Layout],
        rule: Rule,
        diagnostics: &mut Diagnostics,
    ) {
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by_key(|&index| (fields[index].offset, std::cmp::Reverse(index)));
        let mut end = 0;
        for index in order {
            let (member, offset) = (&members[index], fields[index].offset);
            // Direct3D's layout is read under Vulkan's scalar rule, which asks for less.
            let nearest = if rule == Rule::Rows {
                round_up(offset, self.of(member.ty, member.matrix, Rule::Scalar, &mut Diagnostics::default()).alignment)
            } else {
                rule.place(offset, member.ty, layouts[index])
            };
            if offset < end {
                diagnostics.error(member.span, format!("'{}' at offset {offset} overlaps another member", member.name));
            } else if nearest != offset {
                let message = format!("'{}' is misaligned at offset {offset}; it could be at {nearest}", member.name);
                diagnostics.error(member.span, message);
            }
            end = offset.saturating_add(layouts[index].size).max(end);
        }
    }
}

fn explicit_offset(member: &Member) -> Option<u32> {
    member.vulkan_offset.or(member.pack_offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FLOAT3: Type = Type::vector(Scalar::F32, 3);

    fn offsets(pool: &mut Pool, members: Vec<Member>, rule: Rule) -> Result<(Vec<u32>, u32), String> {
        let ty = pool.types.add_struct(Struct { name: "$Globals".into(), members, ..Struct::default() });
        let (mut layouts, mut diagnostics) = (Layouts::new(pool), Diagnostics::default());
        let layout = layouts.of(ty, None, rule, &mut diagnostics);
        match (layouts.shape(layout.shape), diagnostics.list().first()) {
            (Shape::Struct(fields), None) => Ok((fields.iter().map(|field| field.offset).collect(), layout.size)),
            (_, error) => Err(error.map(|error| error.message.clone()).unwrap_or_default()),
        }
    }

    #[test]
    fn each_rule_places_vectors_arrays_and_matrices() {
        let mut pool = Pool::default();
        let parts = [
            Type::F32,
            FLOAT3,
            pool.types.array(Type::F32, 2),
            Type::F32,
            pool.types.matrix(Scalar::F32, 2, 3),
            Type::F32,
        ];
        let expected = [
            (Rule::Std140 { relaxed: true }, [0, 4, 16, 48, 64, 112], 128),
            (Rule::Std140 { relaxed: false }, [0, 16, 32, 64, 80, 128], 144),
            (Rule::Std430 { relaxed: true }, [0, 4, 16, 24, 32, 56], 64),
            (Rule::Rows, [0, 4, 16, 36, 48, 88], 92),
            (Rule::Scalar, [0, 4, 16, 24, 28, 52], 56),
        ];
        for (rule, places, size) in expected {
            let members = parts.iter().map(|&ty| Member::new("m", ty)).collect();
            assert_eq!(offsets(&mut pool, members, rule), Ok((places.to_vec(), size)), "{rule:?}");
        }
    }

    #[test]
    fn a_one_row_matrix_takes_a_register_for_each_column() {
        let matrix = Some(MatrixLayout { rows: 1, columns: 3, row_major: false });
        let members = vec![Member { matrix, ..Member::new("m", FLOAT3) }, Member::new("end", Type::F32)];
        assert_eq!(offsets(&mut Pool::default(), members, Rule::Rows), Ok((vec![0, 36], 40)));
    }

    #[test]
    fn globals_follow_the_last_register_and_may_not_overlap() {
        let at = |pack_offset| Member { pack_offset, ..Member::new("m", FLOAT3) };
        let mut pool = Pool::default();
        let placed = offsets(&mut pool, vec![at(None), at(Some(32)), at(Some(0))], Rule::Rows);
        assert_eq!(placed, Ok((vec![48, 32, 0], 60)));
        let refused = offsets(&mut pool, vec![at(Some(16)), at(Some(20))], Rule::Rows);
        assert_eq!(refused, Err("'m' at offset 20 overlaps another member".into()));
    }
}
