//! Which threads run a wave operation together: those in the same iteration of each loop, on the same side of each `if`.

use super::*;
use crate::print::join;

/// A bit for each thread.
type Threads = u32;

const ROUNDS: u32 = 3;
const DEEPEST: usize = 4;

enum Statement {
    /// Mixes the set of active threads into the result.
    Count,
    /// Each round of the innermost loop has its own set of threads that take the first side.
    If(u32, [Vec<Statement>; 2]),
    Loop(Vec<Statement>),
    Break,
    Continue,
    Return,
}

fn block(random: &mut Rng, depth: usize) -> Vec<Statement> {
    let statement = |random: &mut Rng| match random.usize(..if depth < DEEPEST { 7 } else { 1 }) {
        0..3 => Statement::Count,
        3 if depth < DEEPEST - 1 => Statement::Loop(block(random, depth + 1)),
        _ => {
            let otherwise = if random.one_in(3) { block(random, depth + 2) } else { Vec::new() };
            Statement::If(random.u32(..1 << (ROUNDS * LANES as u32)), [block(random, depth + 2), otherwise])
        }
    };
    let mut statements: Vec<Statement> =
        (0..random.usize(if depth < 2 { 2..4 } else { 0..3 })).map(|_| statement(random)).collect();
    if !random.one_in(3) {
        let jumps = [Statement::Break, Statement::Continue, Statement::Return];
        statements.extend(jumps.into_iter().nth(random.usize(..3)));
    }
    statements
}

/// `loops` is how many are around it.
fn text(block: &[Statement], loops: usize) -> String {
    let statement = |statement: &Statement| match statement {
        Statement::Count => "seen = seen * 17 + WaveActiveSum(1u << v0_);".to_owned(),
        Statement::If(bits, [taken, otherwise]) => {
            format!(
                "if ({bits:#x}u >> (i{loops} * {LANES} + v0_) & 1) {} else {}",
                text(taken, loops),
                text(otherwise, loops)
            )
        }
        Statement::Loop(body) => {
            format!("[loop] for (uint i{0} = 0; i{0} < {ROUNDS}; i{0}++) {1}", loops + 1, text(body, loops + 1))
        }
        Statement::Break => "break;".to_owned(),
        Statement::Continue => "continue;".to_owned(),
        Statement::Return => "return seen;".to_owned(),
    };
    format!("{{ {} }}", join(block.iter().map(statement), " "))
}

/// The threads that have left by each jump.
#[derive(Default)]
struct Jumps {
    broken: Threads,
    continued: Threads,
}

/// Gives the threads that reach the end of the block.
fn run(block: &[Statement], mut active: Threads, round: u32, jumps: &mut Jumps, seen: &mut [u32; LANES]) -> Threads {
    for statement in block {
        match statement {
            Statement::Count => {
                let threads = seen.iter_mut().enumerate().filter(|(lane, _)| active >> lane & 1 != 0);
                threads.for_each(|(_, seen)| *seen = seen.wrapping_mul(17).wrapping_add(active));
            }
            Statement::If(bits, [taken, otherwise]) => {
                let chosen = bits >> (round * LANES as u32);
                active = run(taken, active & chosen, round, jumps, seen)
                    | run(otherwise, active & !chosen, round, jumps, seen);
            }
            Statement::Loop(body) => {
                let mut inner = Jumps::default();
                for round in 0..ROUNDS {
                    active = run(body, active, round, &mut inner, seen) | std::mem::take(&mut inner.continued);
                }
                active |= inner.broken;
            }
            Statement::Break => jumps.broken |= std::mem::take(&mut active),
            Statement::Continue => jumps.continued |= std::mem::take(&mut active),
            Statement::Return => active = 0,
        }
    }
    active
}

pub fn probe(random: &mut Rng, _: Version) -> Probe {
    let (mut probe, mut seen) = (Probe::default(), [0; LANES]);
    let body = [Statement::Loop(block(random, 0)), Statement::Count, Statement::Return];
    probe.declare(&format!("uint census() {{ uint seen = 0; {} }}", text(&body, 0)));
    run(&body, (1 << LANES) - 1, 0, &mut Jumps::default(), &mut seen);
    probe.read_each("census()".to_owned(), |_, lane| seen[lane]);
    probe
}
