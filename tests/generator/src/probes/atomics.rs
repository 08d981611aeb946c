//! Whether an atomic on bytes compares with or without a sign, which only its operand's type can say.

use super::*;
use crate::types::Scalar;

pub fn probe(random: &mut Rng, version: Version) -> Probe {
    let mut probe = Probe { header: "// u14: 0*8\n", least_model: 6, ..Probe::default() };
    probe.declare("RWByteAddressBuffer Cells : register(u14);");
    for index in 0..3 {
        let (bits, is_max) = (random.pick(&[32, 64]), random.bool());
        let (first, operand) = (random.i128(-9..3), random.i128(-3..9));
        let (signed, unsigned) = if bits == 32 { ("int", "uint") } else { ("int64_t", "uint64_t") };
        let (text, is_signed) = match random.usize(..4) {
            0 => (format!("({signed}){operand}"), true),
            1 => (format!("({unsigned}){operand}"), false),
            _ => (operand.to_string(), bits == 64 || operand < 0 || version == Version::V202x),
        };
        let name = format!("Interlocked{}{}", if is_max { "Max" } else { "Min" }, if bits == 64 { "64" } else { "" });
        probe.declare(&format!(
            "uint atomic{index}() {{ Cells.Store2(v0_ * 8, uint2({first}, {})); Cells.{name}(v0_ * 8, {text}); \
             return Cells.Load(v0_ * 8); }}",
            first >> 32
        ));
        let scalar = if is_signed { Scalar::Signed(bits) } else { Scalar::Unsigned(bits) };
        let [first, operand] = [first, operand].map(|number| scalar.wrap(number));
        probe.read(format!("atomic{index}()"), if is_max { first.max(operand) } else { first.min(operand) } as u32);
    }
    probe
}
