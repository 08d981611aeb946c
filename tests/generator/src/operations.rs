//! The operations on single components, each with its HLSL and its meaning.
//!
//! Whatever keeps an operation defined is part of its text, so any operands of the right type will do.

use crate::types::Scalar;

pub const BOOL: u8 = 1;
pub const SIGNED: u8 = 2;
pub const UNSIGNED: u8 = 4;
pub const FLOAT: u8 = 8;
/// Doubles lack most functions.
const SINGLE: u8 = 16;
/// 32-bit integers only.
const WORD: u8 = 32;
const INTEGER: u8 = SIGNED | UNSIGNED;
const NUMBER: u8 = INTEGER | FLOAT;

pub struct Operation {
    /// `A`, `B` and `C` are the operands, and `?` a `bool` operand after them. `T` is the type, and `H` is one more than
    /// half its width.
    pub text: &'static str,
    kinds: u8,
    pub gives_bool: bool,
    /// The result is wrapped to its type afterwards.
    pub meaning: fn(&[i128], u32) -> i128,
    /// The operator of its assignment form, if it has one.
    pub assignment: Option<&'static str>,
}

impl Operation {
    pub fn takes(&self, scalar: Scalar) -> bool {
        let kinds = match scalar {
            Scalar::Bool => BOOL,
            Scalar::Signed(bits) => SIGNED | if bits == 32 { WORD } else { 0 },
            Scalar::Unsigned(bits) => UNSIGNED | if bits == 32 { WORD } else { 0 },
            Scalar::Float(bits) => FLOAT | if bits < 64 { SINGLE } else { 0 },
        };
        self.kinds & kinds != 0
    }

    /// These take only scalars.
    pub fn short_circuits(&self) -> bool {
        self.text.contains("&&") || self.text.contains("||")
    }

    pub fn arity(&self) -> usize {
        ['A', 'B', 'C'].iter().filter(|&&letter| self.text.contains(letter)).count()
    }
}

const fn plain(text: &'static str, kinds: u8, meaning: fn(&[i128], u32) -> i128) -> Operation {
    Operation { text, kinds, gives_bool: false, meaning, assignment: None }
}

const fn test(text: &'static str, kinds: u8, meaning: fn(&[i128], u32) -> i128) -> Operation {
    Operation { gives_bool: true, ..plain(text, kinds, meaning) }
}

const fn assigning(operator: &'static str, operation: Operation) -> Operation {
    Operation { assignment: Some(operator), ..operation }
}

/// A signed number made so small that products of two cannot overflow.
fn small(number: i128, bits: u32) -> i128 {
    number >> (bits / 2 + 1)
}

fn count(number: i128, bits: u32) -> u32 {
    number as u32 & (bits - 1)
}

fn highest_bit(number: i128) -> i128 {
    127 - i128::from((if number < 0 { !number } else { number }).leading_zeros())
}

pub static OPERATIONS: &[Operation] = &[
    assigning("+=", plain("A + B", UNSIGNED, |x, _| x[0] + x[1])),
    assigning("-=", plain("A - B", UNSIGNED, |x, _| x[0] - x[1])),
    assigning("*=", plain("A * B", UNSIGNED, |x, _| x[0].wrapping_mul(x[1]))),
    assigning("&=", plain("A & B", INTEGER, |x, _| x[0] & x[1])),
    assigning("|=", plain("A | B", INTEGER, |x, _| x[0] | x[1])),
    assigning("^=", plain("A ^ B", INTEGER, |x, _| x[0] ^ x[1])),
    assigning("<<=", plain("A << B", UNSIGNED, |x, bits| x[0] << count(x[1], bits))),
    assigning(">>=", plain("A >> B", INTEGER, |x, bits| x[0] >> count(x[1], bits))),
    plain("~A", INTEGER, |x, _| !x[0]),
    plain("-A", UNSIGNED | FLOAT, |x, _| -x[0]),
    plain("-(A >> 1)", SIGNED, |x, _| -(x[0] >> 1)),
    plain("(A >> 1) + (B >> 1)", SIGNED, |x, _| (x[0] >> 1) + (x[1] >> 1)),
    plain("(A >> 1) - (B >> 1)", SIGNED, |x, _| (x[0] >> 1) - (x[1] >> 1)),
    plain("(A >> H) * (B >> H)", SIGNED, |x, bits| small(x[0], bits) * small(x[1], bits)),
    plain("A / ((B & 63) + 1)", INTEGER, |x, _| x[0] / ((x[1] & 63) + 1)),
    plain("A % ((B & 63) + 1)", INTEGER, |x, _| x[0] % ((x[1] & 63) + 1)),
    plain("A / (-2 - (B & 7))", SIGNED, |x, _| x[0] / (-2 - (x[1] & 7))),
    plain("A % (-2 - (B & 7))", SIGNED, |x, _| x[0] % (-2 - (x[1] & 7))),
    plain("A / (T)8", INTEGER, |x, _| x[0] / 8),
    plain("A % (T)4", INTEGER, |x, _| x[0] % 4),
    plain("(A << 5) >> 3", UNSIGNED, |x, bits| (x[0] << 5 & ((1 << bits) - 1)) >> 3),
    plain("(A >> 4) & 255", INTEGER, |x, _| x[0] >> 4 & 255),
    plain("(A >> 9) & (T)(-1 - 255)", INTEGER, |x, _| x[0] >> 9 & !255),
    plain("(A >> H) % (T)8", INTEGER, |x, bits| small(x[0], bits) % 8),
    plain("(A + (T)3) * (T)4 - B", UNSIGNED, |x, _| (x[0] + 3) * 4 - x[1]),
    plain("mad(A, B, C)", UNSIGNED | FLOAT, |x, _| x[0].wrapping_mul(x[1]).wrapping_add(x[2])),
    plain("min(A, B)", NUMBER, |x, _| x[0].min(x[1])),
    plain("max(A, B)", NUMBER, |x, _| x[0].max(x[1])),
    plain("clamp(A, (T)1, (T)6)", NUMBER, |x, _| x[0].clamp(1, 6)),
    plain("abs(A >> 1)", SIGNED, |x, _| (x[0] >> 1).abs()),
    plain("(T)sign(A)", NUMBER, |x, _| x[0].signum()),
    plain("(T)countbits(A)", INTEGER, |x, bits| (x[0] & ((1 << bits) - 1)).count_ones().into()),
    plain("(T)firstbitlow(A)", WORD, |x, _| if x[0] == 0 { -1 } else { x[0].trailing_zeros().into() }),
    plain("(T)firstbithigh(A)", WORD, |x, _| highest_bit(x[0])),
    plain("reversebits(A)", UNSIGNED, |x, bits| ((x[0] as u64).reverse_bits() >> (64 - bits)).into()),
    plain("A + B", FLOAT, |x, _| x[0] + x[1]),
    plain("A - B", FLOAT, |x, _| x[0] - x[1]),
    plain("A * B - C", FLOAT, |x, _| x[0] * x[1] - x[2]),
    plain("(A + (T)2) * (B - C) * (T)-1", FLOAT, |x, _| -(x[0] + 2) * (x[1] - x[2])),
    plain("(A * (T)4 + B * (T)8) / (T)4", FLOAT, |x, _| x[0] + x[1] * 2),
    plain("abs(A)", FLOAT, |x, _| x[0].abs()),
    plain("saturate(A)", FLOAT, |x, _| x[0].clamp(0, 1)),
    plain("floor(A * (T)0.5)", SINGLE, |x, _| x[0] >> 1),
    plain("ceil(A * (T)0.25)", SINGLE, |x, _| (x[0] + 3) >> 2),
    plain("trunc(A * (T)0.5)", SINGLE, |x, _| x[0] / 2),
    plain("round(A * abs((T)0.5))", SINGLE, |x, _| (x[0] as f64 / 2.0).round_ties_even() as i128),
    plain("frac(A * (T)0.25) * (T)4", SINGLE, |x, _| x[0] & 3),
    plain("lerp(A, B, C)", SINGLE, |x, _| x[0] + (x[1] - x[0]) * x[2]),
    plain("step(A, B)", SINGLE, |x, _| (x[1] >= x[0]).into()),
    plain("select(?, A, B)", NUMBER | BOOL, |x, _| if x[2] != 0 { x[0] } else { x[1] }),
    test("A == B", NUMBER | BOOL, |x, _| (x[0] == x[1]).into()),
    test("A != B", NUMBER | BOOL, |x, _| (x[0] != x[1]).into()),
    test("A < B", NUMBER, |x, _| (x[0] < x[1]).into()),
    test("A <= B", NUMBER, |x, _| (x[0] <= x[1]).into()),
    test("A > B", NUMBER, |x, _| (x[0] > x[1]).into()),
    test("A >= B", NUMBER, |x, _| (x[0] >= x[1]).into()),
    test("(A & 1) == 0", INTEGER, |x, _| (x[0] & 1 == 0).into()),
    test("!A", NUMBER | BOOL, |x, _| (x[0] == 0).into()),
    test("and(A, B)", BOOL, |x, _| x[0] & x[1]),
    test("or(A, B)", BOOL, |x, _| x[0] | x[1]),
    test("A && B", BOOL, |x, _| x[0] & x[1]),
    test("A || B", BOOL, |x, _| x[0] | x[1]),
];

/// `from` as a `to`. An integer is masked on its way to a float, and a float to an unsigned integer loses its sign.
pub fn convert(number: i128, from: Scalar, to: Scalar) -> i128 {
    match (from, to) {
        (Scalar::Signed(_) | Scalar::Unsigned(_), Scalar::Float(_)) => number & 7,
        (Scalar::Float(_), Scalar::Unsigned(_)) => number.abs(),
        _ => to.wrap(number),
    }
}
