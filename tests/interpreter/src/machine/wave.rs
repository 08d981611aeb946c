//! Operations across the lanes of a wave.

use super::{State, Thread, combine};
use crate::program::{Combine, Float, Instruction, Integer, Op, Program, Wave};
use crate::scalar::{Scalar, Type, encode, mask};

/// How far a thread has come: for each call, the start and the iteration of each loop around it, and then its place.
/// Running the hindmost lanes first joins lanes as soon as their paths meet.
fn progress(program: &Program, thread: &Thread) -> Vec<u32> {
    let mut path = Vec::new();
    for &place in thread.calls.iter().chain([&thread.place]) {
        let around = program.loops.iter().zip(&thread.iterations).filter(|(code, _)| code.contains(&place));
        path.extend(around.flat_map(|(code, &iteration)| [*code.start(), iteration]));
        path.push(place);
    }
    path
}

fn identity(op: Combine, ty: Type) -> Scalar {
    let all = mask(ty.bits());
    Scalar::exact(match op {
        Combine::Integer(Integer::Multiply) => 1,
        Combine::Integer(Integer::And | Integer::UnsignedMin) => all,
        Combine::Integer(Integer::SignedMin) => all >> 1,
        Combine::Integer(Integer::SignedMax) => all ^ all >> 1,
        Combine::Float(Float::Multiply) => encode(1.0, ty.bits()),
        Combine::Float(Float::Min) => encode(f64::INFINITY, ty.bits()),
        Combine::Float(Float::Max) => encode(f64::NEG_INFINITY, ty.bits()),
        _ => 0,
    })
}

fn result(op: Wave, instruction: &Instruction, wave: &[Thread], present: &[usize], own: usize) -> Scalar {
    let ty = instruction.ty;
    let operand = |lane: usize, index: usize| wave[lane].registers[instruction.operands[index] as usize];
    let only_helpers = present.iter().all(|&lane| wave[lane].is_helper);
    let active = || present.iter().copied().filter(|&lane| only_helpers || !wave[lane].is_helper);
    let read = |lane: usize, is_there: bool| if is_there { operand(lane, 0) } else { Scalar::unsure(0) };
    let gather = |bit: &dyn Fn(usize) -> Scalar| {
        active().fold(Scalar::default(), |all, lane| {
            let bit = bit(lane).as_integer(1);
            Scalar { bits: all.bits | bit.bits << lane, ..all }.blurred(bit.unknown << lane, &[bit])
        })
    };
    let argument = || operand(own, 1).as_integer(32);
    let value = match op {
        Wave::Reduce(op) => {
            let values = active().filter(|lane| argument().bits >> lane & 1 != 0).map(|lane| operand(lane, 0));
            values.reduce(|a, b| combine(op, ty, a, b)).unwrap_or(identity(op, ty)).resting_on(&[argument()])
        }
        Wave::Ballot => gather(&|lane| operand(lane, 0)),
        Wave::Match => {
            gather(&|lane| super::integer::apply(Integer::Equal, ty.bits(), operand(lane, 0), operand(own, 0)))
        }
        Wave::ReadFirst => operand(active().next().unwrap_or(own), 0),
        Wave::ReadLane => {
            let lane = argument().bits as usize;
            read(lane, active().any(|it| it == lane)).resting_on(&[argument()])
        }
        Wave::ReadQuad => {
            let lane = (own & !3) + argument().bits as usize;
            let is_there = argument().bits < 4 && present.contains(&lane) && !wave[lane].is_astray;
            return read(lane, is_there).resting_on(&[argument()]);
        }
    };
    // A lane that may have gone another way might have been here too, or not.
    if wave.iter().any(|thread| thread.is_astray) { value.blurred(u64::MAX, &[]) } else { value }
}

/// Carries out the operation that the hindmost lanes wait at. Returns false if none waits.
pub(super) fn advance(program: &Program, wave: &mut [Thread]) -> bool {
    let waiting = wave.iter().enumerate().filter(|(_, thread)| thread.state == State::AtWaveOperation);
    let waiting: Vec<_> = waiting.map(|(lane, thread)| (progress(program, thread), lane)).collect();
    let Some((hindmost, first)) = waiting.iter().min() else { return false };
    let present: Vec<usize> = waiting.iter().filter(|(path, _)| path == hindmost).map(|&(_, lane)| lane).collect();
    let instruction = &program.code[wave[*first].place as usize];
    let Op::Wave(op) = instruction.op else { return false };
    let results: Vec<Scalar> = present.iter().map(|&lane| result(op, instruction, wave, &present, lane)).collect();
    for (&lane, result) in present.iter().zip(results) {
        wave[lane].registers[instruction.result as usize] = result;
        wave[lane].place += 1;
        wave[lane].state = State::Running;
    }
    true
}
