//! Arithmetic on vectors of more than four lanes, folded to one number that depends on every lane and on their order.

use super::*;

type Lanes = Vec<u32>;
type Rule = fn(u32, u32) -> u32;

/// `#` is the left operand and `@` the right.
const OPERATIONS: [(&str, Rule); 9] = [
    ("# + @", u32::wrapping_add),
    ("# - @", u32::wrapping_sub),
    ("# * @", u32::wrapping_mul),
    ("# ^ ~@", |a, b| a ^ !b),
    ("# >> (@ & 7)", |a, b| a >> (b & 7)),
    ("min(#, @)", u32::min),
    ("select((# & 4) != 0, #, @)", |a, b| if a & 4 != 0 { a } else { b }),
    ("mad(#, @, @)", |a, b| a.wrapping_mul(b).wrapping_add(b)),
    ("countbits(#) + @", |a, b| a.count_ones().wrapping_add(b)),
];

pub fn probe(random: &mut Rng, _: Version) -> Probe {
    let mut probe = Probe { least_model: 9, ..Probe::default() };
    let length = random.pick(&[5, 5, 5, 5, 8, 8, 17, 17, 17, 17, 17, 1024]);
    let (step, position) = (random.u32(1..), random.usize(..length));
    let (first, second) = (random.pick(&OPERATIONS), random.pick(&OPERATIONS));
    let spell = |(text, _): (&str, Rule), left, right| text.replace('#', left).replace('@', right);
    probe.declare(&format!(
        "uint longVector() {{ vector<uint, {length}> a, b = v0_ + 3; \
         for (uint i = 0; i < {length}; i++) a[i] = i * {step}u + v0_; \
         b[{position}] = 77; a = {}; b = {}; \
         uint sum = dot(a, b); for (uint j = 0; j < {length}; j++) sum = sum * 3 + b[j]; return sum; }}",
        spell(first, "a", "b"),
        spell(second, "b", "a"),
    ));
    probe.read_each("longVector()".into(), |_, thread| {
        let thread = thread as u32;
        let b = Lanes::from_iter((0..length).map(|lane| if lane == position { 77 } else { thread + 3 }));
        let a = Lanes::from_iter(
            (0u32..).zip(&b).map(|(lane, &b)| first.1(lane.wrapping_mul(step).wrapping_add(thread), b)),
        );
        let b = Lanes::from_iter(b.iter().zip(&a).map(|(&b, &a)| second.1(b, a)));
        let dot = a.iter().zip(&b).fold(0u32, |sum, (&a, &b)| sum.wrapping_add(a.wrapping_mul(b)));
        b.iter().fold(dot, |sum, &lane| sum.wrapping_mul(3).wrapping_add(lane))
    });
    probe
}
