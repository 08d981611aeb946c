//! Where each leaf of a value lies in a buffer, under each set of rules.

use crate::tree::{Numeric, Program, Scalar, Storage, Type, Variable};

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

struct Laid {
    offsets: Vec<usize>,
    size: usize,
    alignment: usize,
}

impl Packing {
    fn vector(self, scalar: Scalar, length: usize) -> Laid {
        let bytes = scalar.bits() as usize / 8;
        let alignment = if let Packing::Standard { .. } = self { bytes * length.next_power_of_two() } else { bytes };
        Laid { offsets: (0..length).map(|index| index * bytes).collect(), size: bytes * length, alignment }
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
        let offsets = (0..length).flat_map(|index| element.offsets.iter().map(move |offset| index * stride + offset));
        let last = if let Packing::Rows = self { element.size } else { stride };
        Laid { offsets: offsets.collect(), size: stride * (length - 1) + last, alignment }
    }

    fn matrix(self, Numeric { scalar, rows, columns }: Numeric, row_major: bool) -> Laid {
        if row_major {
            return self.array(self.vector(scalar, columns), rows);
        }
        let stored = self.array(self.vector(scalar, rows), columns);
        let offsets = (0..rows * columns).map(|leaf| stored.offsets[leaf % columns * rows + leaf / columns]).collect();
        Laid { offsets, ..stored }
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

    fn lay_out(self, program: &Program, ty: &Type, row_major: bool) -> Laid {
        match ty {
            Type::Numeric(numeric) if numeric.rows > 0 => self.matrix(*numeric, row_major),
            Type::Numeric(numeric) => self.vector(numeric.scalar, numeric.columns),
            Type::Array(element, length) => self.array(self.lay_out(program, element, row_major), *length),
            Type::Struct(id) => {
                let mut whole = Laid { offsets: Vec::new(), size: 0, alignment: self.aggregate_alignment(1) };
                for member in &program.structs[*id] {
                    let laid = self.lay_out(program, &member.ty, member.row_major);
                    let start = self.start(whole.size, &member.ty, &laid);
                    whole.offsets.extend(laid.offsets.iter().map(|offset| start + offset));
                    (whole.size, whole.alignment) = (start + laid.size, whole.alignment.max(laid.alignment));
                }
                if !matches!(self, Packing::Rows) {
                    whole.size = whole.size.next_multiple_of(whole.alignment);
                }
                whole
            }
        }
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

/// The words of the buffer that holds a variable. A structured buffer has it as its second element, after one of
/// padding, and a byte-address buffer has it at the same place.
pub fn buffer_words(program: &Program, variable: &Variable) -> Vec<u32> {
    let is_constant = variable.storage == Storage::ConstantBuffer;
    let packing = match program.rules {
        _ if variable.storage == Storage::ByteAddressBuffer => Packing::Tight,
        Rules::Direct3d if is_constant => Packing::Rows,
        Rules::Direct3d | Rules::Scalar => Packing::Tight,
        rules => Packing::Standard { least: if is_constant { 16 } else { 1 }, relaxed: rules == Rules::Relaxed },
    };
    let laid = packing.lay_out(program, &variable.ty, false);
    let start = if is_constant { 0 } else { laid.size };
    let mut bytes = vec![0xcd; (start + laid.size).next_multiple_of(16)];
    for ((offset, scalar), &number) in laid.offsets.iter().zip(program.scalars(&variable.ty)).zip(&variable.initial) {
        let width = scalar.bits() as usize / 8;
        bytes[start + offset..][..width].copy_from_slice(&encode(scalar, number).to_le_bytes()[..width]);
    }
    bytes.chunks(4).map(|word| u32::from_le_bytes([word[0], word[1], word[2], word[3]])).collect()
}
