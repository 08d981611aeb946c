//! Where each leaf of a value lies in a buffer, under each set of rules.

use crate::dialect::{DefaultOrientation, Orientation, Target};
use crate::tree::{Program, Storage, Variable};
use crate::types::{Member, Numeric, Role, Scalar, Type};

/// The flag that is given for Vulkan. Only Direct3D's rules can be checked on both targets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rules {
    Direct3d,
    Relaxed,
    Gl,
    Scalar,
}

#[derive(Clone, Copy)]
enum Packing {
    /// As in C.
    Tight,
    /// Direct3D's constant buffers: nothing straddles a 16-byte row, and aggregates start one.
    Rows,
    /// GLSL's `std430` or, where aggregates are aligned to at least 16, `std140`. A relaxed vector needs only its
    /// component's alignment, unless it would straddle 16 bytes or is longer.
    Standard { least: usize, relaxed: bool },
}

/// The bits that hold a leaf.
#[derive(Clone, Copy)]
struct Cell {
    first: usize,
    width: usize,
}

impl Cell {
    fn moved(self, bytes: usize) -> Cell {
        Cell { first: self.first + 8 * bytes, ..self }
    }
}

struct Laid {
    cells: Vec<Cell>,
    size: usize,
    alignment: usize,
}

impl Packing {
    fn vector(self, scalar: Scalar, length: usize) -> Laid {
        let bytes = scalar.bits() as usize / 8;
        let alignment = if let Packing::Standard { .. } = self { bytes * length.next_power_of_two() } else { bytes };
        let cells = (0..length).map(|index| Cell { first: 0, width: 8 * bytes }.moved(index * bytes)).collect();
        Laid { cells, size: bytes * length, alignment }
    }

    fn aggregate_alignment(self, of_parts: usize) -> usize {
        match self {
            Packing::Tight => of_parts,
            Packing::Rows => 16,
            Packing::Standard { least, .. } => of_parts.max(least),
        }
    }

    fn array(self, element: Laid, length: usize) -> Laid {
        let alignment = self.aggregate_alignment(element.alignment);
        let stride = element.size.next_multiple_of(alignment);
        let cells = (0..length).flat_map(|index| element.cells.iter().map(move |cell| cell.moved(index * stride)));
        let last = if let Packing::Rows = self { element.size } else { stride };
        Laid { cells: cells.collect(), size: stride * (length - 1) + last, alignment }
    }

    fn matrix(self, Numeric { scalar, rows, columns }: Numeric, orientation: Orientation) -> Laid {
        if orientation == Orientation::Rows {
            return self.array(self.vector(scalar, columns), rows);
        }
        let stored = self.array(self.vector(scalar, rows), columns);
        let cells = (0..rows * columns).map(|leaf| stored.cells[leaf % columns * rows + leaf / columns]).collect();
        Laid { cells, ..stored }
    }

    /// Where a member starts, if the one before it ends at `end`.
    fn start(self, end: usize, ty: &Type, member: &Laid) -> usize {
        match (self, ty) {
            (Packing::Standard { .. }, _) if member.size > 16 => end.next_multiple_of(member.alignment),
            (Packing::Rows | Packing::Standard { relaxed: true, .. }, Type::Numeric(numeric)) if numeric.rows == 0 => {
                let start = end.next_multiple_of(numeric.scalar.bits() as usize / 8);
                if start % 16 + member.size > 16 { start.next_multiple_of(16) } else { start }
            }
            _ => end.next_multiple_of(member.alignment),
        }
    }
}

struct Layout<'a> {
    program: &'a Program,
    target: Target,
    packing: Packing,
}

/// The storage unit of the last bit field.
#[derive(Clone, Copy)]
struct Unit {
    scalar: Scalar,
    start: usize,
    bits_taken: u32,
}

impl Layout<'_> {
    /// What holds a scalar or an enum.
    fn stored(&self, ty: &Type) -> Scalar {
        let scalar = self.program.leaves(ty)[0].scalar;
        let is_int = matches!(ty, Type::Enum(_)) && self.target == Target::Spirv && scalar.bits() <= 32;
        if is_int { Scalar::Signed(32) } else { scalar }
    }

    fn lay_out(&self, ty: &Type, orientation: Option<Orientation>) -> Laid {
        let usual = match self.program.orientation {
            DefaultOrientation::Columns => Orientation::Columns,
            DefaultOrientation::RowsByFlag | DefaultOrientation::RowsByPragma => Orientation::Rows,
        };
        match ty {
            Type::Numeric(numeric) if numeric.rows > 0 => self.packing.matrix(*numeric, orientation.unwrap_or(usual)),
            Type::Numeric(numeric) => self.packing.vector(numeric.scalar, numeric.columns),
            Type::Enum(_) => self.packing.vector(self.stored(ty), 1),
            Type::Array(element, length) => self.packing.array(self.lay_out(element, orientation), *length),
            Type::Struct(id) => self.structure(&self.program.structs[*id].members),
        }
    }

    fn structure(&self, members: &[Member]) -> Laid {
        let mut whole = Laid { cells: Vec::new(), size: 0, alignment: self.packing.aggregate_alignment(1) };
        let mut open: Option<Unit> = None;
        for member in members {
            let laid = self.lay_out(&member.ty, member.orientation);
            let ty = if let Type::Enum(_) = member.ty { &Type::scalar(self.stored(&member.ty)) } else { &member.ty };
            let mut start = self.packing.start(whole.size, ty, &laid);
            if let Role::BitField(width) = member.role {
                let scalar = self.stored(ty);
                let has_room = |unit: &Unit| {
                    let mixes_signs = self.target == Target::Dxil && unit.scalar.bits() == scalar.bits();
                    (unit.scalar == scalar || mixes_signs) && unit.bits_taken + width <= scalar.bits()
                };
                let unit = open.filter(has_room).unwrap_or(Unit { scalar, start, bits_taken: 0 });
                whole.cells.push(Cell { first: unit.bits_taken as usize, width: width as usize }.moved(unit.start));
                (start, open) = (unit.start, Some(Unit { bits_taken: unit.bits_taken + width, ..unit }));
            } else {
                whole.cells.extend(laid.cells.iter().map(|cell| cell.moved(start)));
                open = None;
            }
            (whole.size, whole.alignment) = (start + laid.size, whole.alignment.max(laid.alignment));
        }
        if !matches!(self.packing, Packing::Rows) {
            whole.size = whole.size.next_multiple_of(whole.alignment);
        }
        whole
    }
}

/// The bits of a whole number, which is at most 7 if it is a float.
fn encode(scalar: Scalar, number: i128) -> u64 {
    match scalar {
        Scalar::Float(64) => (number as f64).to_bits(),
        Scalar::Float(32) => (number as f32).to_bits().into(),
        Scalar::Float(_) => {
            const HALVES: [u64; 8] = [0, 0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x4700];
            HALVES[number.unsigned_abs() as usize] | u64::from(number < 0) << 15
        }
        _ => number as u64,
    }
}

/// Where a byte-address buffer holds its variable.
pub const RAW_OFFSET: usize = 24;

/// The words of the buffer that holds a variable. A structured buffer has it as its second element, after one of
/// padding.
pub fn buffer_words(program: &Program, variable: &Variable, target: Target) -> Vec<u32> {
    let is_constant = matches!(variable.storage, Storage::ConstantBuffer | Storage::Uniform);
    let packing = match program.rules {
        _ if variable.storage == Storage::ByteAddressBuffer => Packing::Tight,
        Rules::Direct3d if is_constant => Packing::Rows,
        Rules::Direct3d | Rules::Scalar => Packing::Tight,
        rules => Packing::Standard { least: if is_constant { 16 } else { 1 }, relaxed: rules == Rules::Relaxed },
    };
    // For Direct3D a keyword means nothing in a buffer's template argument.
    let by_flag =
        if program.orientation == DefaultOrientation::RowsByFlag { Orientation::Rows } else { Orientation::Columns };
    let orientation = if target == Target::Spirv { variable.orientation } else { Some(by_flag) };
    let laid = Layout { program, target, packing }.lay_out(&variable.ty, orientation);
    let start = match variable.storage {
        _ if is_constant => 0,
        Storage::ByteAddressBuffer => RAW_OFFSET,
        _ => laid.size,
    };
    let mut bytes = vec![0xcd; (start + laid.size).next_multiple_of(16)];
    for ((cell, leaf), &number) in laid.cells.iter().zip(program.leaves(&variable.ty)).zip(&variable.initial) {
        let encoded = encode(leaf.scalar, number);
        for (from, to) in (0..cell.width).zip(cell.moved(start).first..) {
            bytes[to / 8] = bytes[to / 8] & !(1 << (to % 8)) | ((encoded >> from & 1) as u8) << (to % 8);
        }
    }
    bytes.chunks(4).map(|word| u32::from_le_bytes([word[0], word[1], word[2], word[3]])).collect()
}
