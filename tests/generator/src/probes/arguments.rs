//! The order in which arguments are evaluated: from the right for DXIL, from the left for SPIR-V and in constructors.

use super::*;
use crate::print::join;

const DECLARATIONS: &str = "static uint ticks;
uint tick() { return ++ticks; }
uint weigh(uint a, uint b, uint c) { return a * 25 + b * 5 + c; }
struct Scale { uint unit; uint weigh(uint a, uint b, uint c) { return (a * 25 + b * 5 + c) * unit; } };
static Scale scale = { 1 };";

#[derive(Clone, Copy, PartialEq)]
enum Callee {
    Function,
    Method,
    Intrinsic,
    Constructor,
}

enum Term {
    Tick,
    Number(u32),
    Call(Callee, Vec<Term>),
}

impl Term {
    fn new(random: &mut Rng, depth: usize) -> Term {
        match random.usize(if depth == 2 { 4..5 } else { 0..4 + depth }) {
            0 => Term::Number(random.u32(1..5)),
            1..4 => Term::Tick,
            _ => {
                let callee = random.pick(&[Callee::Function, Callee::Method, Callee::Intrinsic, Callee::Constructor]);
                Term::Call(callee, (0..3).map(|_| Term::new(random, depth - 1)).collect())
            }
        }
    }

    fn text(&self) -> String {
        match self {
            Term::Tick => "tick()".to_owned(),
            Term::Number(number) => format!("{number}u"),
            Term::Call(callee, arguments) => {
                let arguments = join(arguments.iter().map(Term::text), ", ");
                match callee {
                    Callee::Function => format!("weigh({arguments})"),
                    Callee::Method => format!("scale.weigh({arguments})"),
                    Callee::Intrinsic => format!("mad({arguments})"),
                    Callee::Constructor => format!("dot(uint3({arguments}), uint3(25, 5, 1))"),
                }
            }
        }
    }

    fn value(&self, target: Target, ticks: &mut u32) -> u32 {
        match self {
            Term::Tick => {
                *ticks += 1;
                *ticks
            }
            Term::Number(number) => *number,
            Term::Call(callee, arguments) => {
                let order =
                    if target == Target::Dxil && *callee != Callee::Constructor { [2, 1, 0] } else { [0, 1, 2] };
                let mut values = [0; 3];
                order.into_iter().for_each(|at| values[at] = arguments[at].value(target, ticks));
                let [a, b, c] = values;
                if *callee == Callee::Intrinsic { a * b + c } else { a * 25 + b * 5 + c }
            }
        }
    }
}

pub fn probe(random: &mut Rng, _: Version) -> Probe {
    let mut probe = Probe::default();
    probe.declare(DECLARATIONS);
    for _ in 0..2 {
        let term = Term::new(random, 2);
        probe.read_each(format!("(ticks = v0_, {})", term.text()), |target, lane| {
            term.value(target, &mut (lane as u32))
        });
    }
    probe
}
