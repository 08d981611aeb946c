//! The types of literals, and of operands that differ.
//!
//! Before HLSL 202x, a literal with no suffix computes in 64 bits until it meets a type, which it then takes. From then on
//! it is an `int` or a `float`.

use super::*;
use crate::types::Scalar;

const DECLARATIONS: &str = "uint fold_wide(int64_t x) { return (uint)x ^ (uint)(x >> 32) * 3; }
uint fold_double(double x) { uint low, high; asuint(x, low, high); return high ^ low >> 12; }
uint type_of(int x) { return 1; }
uint type_of(uint x) { return 2; }
uint type_of(int64_t x) { return 3; }
uint type_of(uint64_t x) { return 4; }
uint type_of(float x) { return 5; }
uint type_of(double x) { return 6; }";

fn fold_wide(number: i128) -> u32 {
    number as u32 ^ ((number >> 32) as u32).wrapping_mul(3)
}

/// Leaves out the last bits, in which libraries may differ, and keeps more than a `float` has.
fn fold_double(number: f64) -> u32 {
    (number.to_bits() >> 32) as u32 ^ number.to_bits() as u32 >> 12
}

pub fn probe(random: &mut Rng, version: Version) -> Probe {
    let mut probe = Probe::default();
    probe.declare(DECLARATIONS);
    for _ in 0..6 {
        let kind = random.pick(&[mixed_integers, mixed_integers, large_integers, reals, powers, suffixes]);
        kind(&mut probe, random, version);
    }
    probe
}

/// A value that depends on the thread, with a literal or a value of another type.
fn mixed_integers(probe: &mut Probe, random: &mut Rng, version: Version) {
    use Scalar::*;
    let types = [
        (Signed(32), "int"),
        (Unsigned(32), "uint"),
        (Signed(64), "int64_t"),
        (Unsigned(64), "uint64_t"),
        (Signed(16), "int16_t"),
        (Unsigned(16), "uint16_t"),
    ];
    let types = &types[..if version.has_16_bit_types() { 6 } else { 4 }];
    let ((left, left_name), (right, right_name)) = (random.pick(types), random.pick(types));
    let (offset, number) = (random.i128(1..9), random.i128(2..9));
    let (right, right_text) = match random.bool() {
        true => (right, format!("({right_name}){number}")),
        false => (if version == Version::V202x { Signed(32) } else { left }, number.to_string()),
    };
    // Unlike in C, either operand makes the result unsigned, even the narrower.
    let bits = left.bits().max(right.bits());
    let common = if matches!((left, right), (Signed(_), Signed(_))) { Signed(bits) } else { Unsigned(bits) };
    let operator = random.pick(&["+", "-", "*", "/", "<"]);
    probe.read_each(format!("fold_wide(({left_name})((int)v0_ * 3 - {offset}) {operator} {right_text})"), |_, lane| {
        let value = common.wrap(left.wrap(lane as i128 * 3 - offset));
        fold_wide(common.wrap(match operator {
            "+" => value + number,
            "-" => value - number,
            "*" => value * number,
            "/" => value / number,
            _ => (value < number).into(),
        }))
    });
}

/// Literals alone, whose result needs more than 32 bits.
fn large_integers(probe: &mut Probe, random: &mut Rng, version: Version) {
    let (large, small) = (random.i128(1 << 31..1 << 32), random.i128(2..30));
    let (operator, result) = random.pick(&[("*", large * small), ("+", large + small), ("<<", large << small)]);
    let result = if version == Version::V202x { Scalar::Unsigned(32).wrap(result) } else { result };
    probe.read(format!("fold_wide({large:#x} {operator} {small})"), fold_wide(result));
}

fn reals(probe: &mut Probe, random: &mut Rng, version: Version) {
    let [a, b] = [(); 2].map(|()| f64::from(random.u32(1..60)) / 10.0);
    let suffix = random.pick(&["", "", "", "f"]);
    let is_single = suffix == "f" || version == Version::V202x;
    let round = |number: f64| if is_single { f64::from(number as f32) } else { number };
    let (x, y, a, b) = (round(a), round(b), format!("{a:?}{suffix}"), format!("{b:?}{suffix}"));
    let (text, value) = match random.usize(..if is_single { 4 } else { 7 }) {
        0 => (format!("{a} + {b}"), x + y),
        1 => (format!("{a} * {b}"), x * y),
        2 => (format!("max({a}, {b})"), x.max(y)),
        3 => (format!("sqrt({a})"), x.sqrt()),
        4 => (format!("{a} / {b}"), x / y),
        5 => (format!("sin({a})"), x.sin()),
        _ => (format!("exp({a}) * {b}"), x.exp() * y),
    };
    probe.read(format!("fold_double({text})"), fold_double(round(value)));
}

/// A negative base keeps its sign if it is a constant, or under `-HV 2016`.
fn powers(probe: &mut Probe, random: &mut Rng, version: Version) {
    let (base, exponent) = (random.i32(-6..-1), random.u32(2..6));
    let varies = version == Version::V2016 && random.bool();
    let text = if varies { format!("{base}.0f - v0_") } else { format!("{base}.0{}", random.pick(&["", "f"])) };
    probe.read_each(format!("(int)round(pow({text}, {exponent}))"), |_, lane| {
        (base - if varies { lane as i32 } else { 0 }).pow(exponent) as u32
    });
}

/// Which overload a literal chooses.
fn suffixes(probe: &mut Probe, random: &mut Rng, version: Version) {
    let always =
        [("7u", 2), ("7ll", 3), ("7ull", 4), ("0x7U", 2), ("7.f", 5), ("7.0l", 6), ("7u + 1", 2), ("7.f * 2", 5)];
    let of_202x = [("7", 1), ("7l", 3), ("0x80000000", 2), ("2147483648", 3), ("7.0", 5), ("7 + 1.5", 5)];
    let (text, ty) =
        if version == Version::V202x && random.bool() { random.pick(&of_202x) } else { random.pick(&always) };
    probe.read(format!("type_of({text})"), ty);
}
