//! Arithmetic that both formats have, in terms of the machine's instructions.

use crate::builder::Builder;
use crate::program::{Combine, Float, Integer, Op, Register, Sign, Wave, ordering, system};
use crate::scalar::{Type, mask};

#[derive(Clone, Copy)]
pub enum Axis {
    X = 1,
    Y = 2,
}

#[derive(Clone, Copy)]
pub enum Grain {
    Coarse,
    Fine,
}

impl Builder {
    pub fn not(&self, condition: Register) -> Register {
        self.integer_by(Integer::Xor, Type::BOOL, condition, 1)
    }

    pub fn convert(&self, value: Register, from: Type, to: Type, sign: Sign) -> Register {
        if from == to { value } else { self.emit(Op::Convert(to, sign), from, &[value]) }
    }

    pub fn compare(&self, accepted: u8, ty: Type, left: Register, right: Register) -> Register {
        self.emit(Op::Compare(accepted), ty, &[left, right])
    }

    pub fn is_nan(&self, ty: Type, value: Register) -> Register {
        self.compare(ordering::UNORDERED, ty, value, self.number(ty, 0.0))
    }

    /// Compares the magnitude of a float with a number.
    pub fn magnitude_is(&self, accepted: u8, ty: Type, value: Register, limit: f64) -> Register {
        self.compare(accepted, ty, self.float(Float::Abs, ty, &[value]), self.number(ty, limit))
    }

    pub fn add(&self, ty: Type, left: Register, right: Register) -> Register {
        self.float(Float::Add, ty, &[left, right])
    }

    pub fn subtract(&self, ty: Type, left: Register, right: Register) -> Register {
        self.float(Float::Subtract, ty, &[left, right])
    }

    pub fn multiply(&self, ty: Type, left: Register, right: Register) -> Register {
        self.float(Float::Multiply, ty, &[left, right])
    }

    pub fn divide(&self, ty: Type, left: Register, right: Register) -> Register {
        self.float(Float::Divide, ty, &[left, right])
    }

    pub fn clamp(&self, ty: Type, value: Register, low: f64, high: f64) -> Register {
        let raised = self.float(Float::Max, ty, &[value, self.number(ty, low)]);
        self.float(Float::Min, ty, &[raised, self.number(ty, high)])
    }

    /// Of floats or of integers.
    pub fn dot(&self, ty: Type, left: &[Register], right: &[Register]) -> Register {
        let apply = |float, integer, a, b| match ty {
            Type::Float(_) => self.float(float, ty, &[a, b]),
            Type::Int(_) => self.integer(integer, ty, a, b),
        };
        let products = left.iter().zip(right).map(|(&a, &b)| apply(Float::Multiply, Integer::Multiply, a, b));
        products.reduce(|a, b| apply(Float::Add, Integer::Add, a, b)).unwrap_or(self.undefined())
    }

    /// The same bits as integers of another width, the lowest first.
    pub fn regroup(&self, values: &[Register], from: u8, to: u8) -> Vec<Register> {
        let wide = Type::Int(from.max(to));
        if from == to {
            values.to_vec()
        } else if from > to {
            let part = |value, shift: u8| {
                let moved = self.integer_by(Integer::ShiftRight, wide, value, shift.into());
                self.integer_by(Integer::And, wide, moved, mask(to))
            };
            values.iter().flat_map(|&value| (0..from / to).map(move |index| part(value, index * to))).collect()
        } else {
            let join = |whole, &part| {
                let moved = self.integer_by(Integer::ShiftLeft, wide, whole, from.into());
                self.integer(Integer::Or, wide, moved, self.integer_by(Integer::And, wide, part, mask(from)))
            };
            values.chunks((to / from).into()).map(|parts| parts.iter().rev().fold(self.int(0), join)).collect()
        }
    }

    pub fn bytes_of(&self, word: Register, to: Type, sign: Sign) -> Vec<Register> {
        self.regroup(&[word], 32, 8).into_iter().map(|byte| self.convert(byte, Type::Int(8), to, sign)).collect()
    }

    /// So many low bits, up to all of them.
    pub fn low_bits(&self, count: Register) -> Register {
        let power = self.integer(Integer::ShiftLeft, Type::POINTER, self.int(1), count);
        self.integer_by(Integer::Subtract, Type::POINTER, power, 1)
    }

    pub fn extract_field(&self, ty: Type, value: Register, offset: Register, count: Register, sign: Sign) -> Register {
        let spare = self.integer(Integer::Subtract, ty, self.int(ty.bits().into()), count);
        let raised = self.integer(Integer::ShiftLeft, ty, value, self.integer(Integer::Subtract, ty, spare, offset));
        let shift = if sign == Sign::Signed { Integer::SignedShiftRight } else { Integer::ShiftRight };
        self.select(self.integer_by(Integer::Equal, ty, count, 0), self.int(0), self.integer(shift, ty, raised, spare))
    }

    pub fn insert_field(
        &self,
        ty: Type,
        base: Register,
        part: Register,
        offset: Register,
        count: Register,
    ) -> Register {
        let field = self.integer(Integer::ShiftLeft, ty, self.low_bits(count), offset);
        let kept = self.integer(Integer::And, ty, base, self.integer_by(Integer::Xor, ty, field, u64::MAX));
        let moved = self.integer(Integer::ShiftLeft, ty, part, offset);
        self.integer(Integer::Or, ty, kept, self.integer(Integer::And, ty, moved, field))
    }

    /// The highest bit that differs from the sign.
    pub fn highest_signed_bit(&self, ty: Type, value: Register) -> Register {
        let sign = self.integer_by(Integer::SignedShiftRight, ty, value, u64::from(ty.bits()) - 1);
        self.integer_by(Integer::HighestBit, ty, self.integer(Integer::Xor, ty, value, sign), 0)
    }

    pub fn pick(&self, choices: &[Register], index: Register) -> Register {
        if let Some(&choice) = self.known(index).and_then(|index| choices.get(index as usize)) {
            return choice;
        }
        // A division by zero gives a value that is not known.
        let outside = self.integer_by(Integer::UnsignedDivide, Type::WORD, index, 0);
        (0..).zip(choices).fold(outside, |otherwise, (position, &choice)| {
            self.select(self.integer_by(Integer::Equal, Type::WORD, index, position), choice, otherwise)
        })
    }

    pub fn replace(&self, vector: &[Register], element: Register, index: Register) -> Vec<Register> {
        if let Some(index) = self.known(index) {
            return (0..).zip(vector).map(|(position, &old)| if position == index { element } else { old }).collect();
        }
        let is_at = |position| self.integer_by(Integer::Equal, Type::WORD, index, position);
        (0..).zip(vector).map(|(position, &old)| self.select(is_at(position), element, old)).collect()
    }

    pub fn wave(&self, op: Wave, ty: Type, operands: &[Register]) -> Register {
        self.emit(Op::Wave(op), ty, operands)
    }

    pub fn all_lanes(&self) -> Register {
        self.int(u32::MAX.into())
    }

    pub fn lower_lanes(&self) -> Register {
        self.low_bits(system::LANE)
    }

    pub fn reduce(&self, op: Integer, ty: Type, value: Register) -> Register {
        self.wave(Wave::Reduce(Combine::Integer(op)), ty, &[value, self.all_lanes()])
    }

    pub fn is_first_lane(&self) -> Register {
        let first = self.wave(Wave::ReadFirst, Type::WORD, &[system::LANE]);
        self.integer(Integer::Equal, Type::WORD, first, system::LANE)
    }

    pub fn all_equal(&self, ty: Type, value: Register) -> Register {
        let active = self.wave(Wave::Ballot, Type::BOOL, &[self.int(1)]);
        self.integer(Integer::Equal, Type::WORD, self.wave(Wave::Match, ty, &[value]), active)
    }

    /// A mask of lanes as HLSL's four words. No wave here has more than 32.
    pub fn lane_mask(&self, lanes: Register) -> Vec<Register> {
        vec![lanes, self.int(0), self.int(0), self.int(0)]
    }

    /// Reads the lane of the quad whose number differs in the bits of `flip`.
    pub fn read_across(&self, ty: Type, value: Register, flip: u64) -> Register {
        let lane = self.integer_by(Integer::Xor, Type::WORD, system::LANE, flip);
        self.wave(Wave::ReadQuad, ty, &[value, self.integer_by(Integer::And, Type::WORD, lane, 3)])
    }

    pub fn quad_vote(&self, op: Integer, condition: Register) -> Register {
        let others = (1..4).map(|flip| self.read_across(Type::BOOL, condition, flip));
        others.fold(condition, |a, b| self.integer(op, Type::BOOL, a, b))
    }

    pub fn derivative(&self, ty: Type, value: Register, axis: Axis, grain: Grain) -> Register {
        let near = match grain {
            Grain::Coarse => self.int(0),
            Grain::Fine => self.integer_by(Integer::And, Type::WORD, system::LANE, 3 ^ axis as u64),
        };
        let far = self.integer_by(Integer::Or, Type::WORD, near, axis as u64);
        self.subtract(ty, self.wave(Wave::ReadQuad, ty, &[value, far]), self.wave(Wave::ReadQuad, ty, &[value, near]))
    }
}
