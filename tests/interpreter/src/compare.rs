//! Runs two builds of a shader in the same seeded worlds, and compares what they leave behind.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use crate::machine::{self, Fault, Launch, Outcome};
use crate::program::{Program, label};
use crate::scalar::{MARGIN, Scalar, Type, decode, epsilon};
use crate::world::{Pointer, Region, World};
use crate::{NON_UNIFORM, translate};

const USUAL_SEEDS: u64 = 4;
/// More seeds are tried for as long as none has given a result.
const MOST_SEEDS: u64 = 24;
/// Seeded counts can make any loop endless. After so many such runs, an entry point is given up.
const MOST_UNFINISHED: usize = 6;
/// Two quads, unless the threads work together.
const FEW_THREADS: u32 = 8;
const WAVE_SIZE: u32 = 32;
const THREAD_STEPS: u64 = 400_000;
const TOTAL_STEPS: u64 = 6_000_000;
/// A build that runs out of steps is taken to hang if the other needs under one in so many of them.
const HANG_FACTOR: u64 = 50;
/// What compilers may lose in folding constants, in units in the last place.
const FOLDING_ERROR: f64 = 2.0;
/// A float counts as compared if a change by this part of it, or of one if that is more, would have been noticed.
const USEFUL_PRECISION: f64 = 0.01;

/// Results are counted over all entry points and seeds.
#[derive(Debug, Default)]
pub struct Comparison {
    /// Defined results on which the builds agree: outputs, stores, and what each event was given.
    pub values: usize,
    /// Results that rest on an undefined value, or on rounding so much that they say little.
    pub left_out: usize,
    /// Resources and barriers that both builds used, and declared alike.
    pub declarations: usize,
    /// Runs that were stopped because seeded inputs made them too long.
    pub unfinished: usize,
    /// A line for each result that differs, from the first seed that shows any in each entry point.
    pub differences: Vec<String>,
    /// The same, where the reference's unoptimised build has the subject's result. Either the source leaves the result
    /// open, or the reference's optimiser is at fault.
    pub contradictions: Vec<String>,
}

#[derive(PartialEq, Eq)]
enum Verdict {
    Agree,
    LeftOut,
    Differ,
    Contradiction,
}

fn judge(reference: Scalar, subject: Scalar, bits: u8) -> Verdict {
    let (a, b) = (reference.as_width(bits), subject.as_width(bits));
    if a.unknown == 0 && b.is_undefined {
        return Verdict::Differ;
    }
    if a.unknown | b.unknown != 0 || a.float_bits | b.float_bits == 0 {
        let (a, b) = (a.as_integer(bits), b.as_integer(bits));
        return match ((a.bits ^ b.bits) & !(a.unknown | b.unknown), a.unknown | b.unknown) {
            (0, 0) => Verdict::Agree,
            (0, _) => Verdict::LeftOut,
            _ => Verdict::Differ,
        };
    }
    let (x, y) = (decode(a.bits, bits), decode(b.bits, bits));
    let size = if x.is_finite() { x.abs() } else { 0.0 };
    let tolerance = MARGIN * f64::from(a.error + b.error) + FOLDING_ERROR * epsilon(bits) * size;
    match x == y || (x - y).abs() <= tolerance || (x.is_nan() && y.is_nan()) {
        true if tolerance <= USEFUL_PRECISION * size.max(1.0) => Verdict::Agree,
        true => Verdict::LeftOut,
        false => Verdict::Differ,
    }
}

/// One world, and what each build did in it.
struct Trial<'a> {
    world: World,
    labels: &'a FxHashMap<u64, String>,
    reference: Outcome,
    subject: Outcome,
    unoptimised: Option<Outcome>,
}

impl Trial<'_> {
    /// How one place compares, and its two values. An event that did not happen has none.
    fn result(&mut self, pointer: Pointer, bits: u8) -> (Verdict, [Option<Scalar>; 2]) {
        let runs = [&self.reference, &self.subject];
        let is_event = self.world.root(pointer.region()) == Region::EVENTS;
        let stores = runs.map(|run| run.memory.last_store(pointer));
        let values = [0, 1].map(|side| {
            (stores[side].is_some() || !is_event)
                .then(|| runs[side].memory.read(&mut self.world, pointer, Type::Int(bits)))
        });
        let verdict = match values {
            [Some(reference), Some(subject)] => judge(reference, subject, bits),
            [Some(only), None] | [None, Some(only)] if only.unknown == 0 => Verdict::Differ,
            _ => Verdict::LeftOut,
        };
        // A thread that went astray in one run may have skipped a store there, or made one more.
        let writers = stores.map(|store| store.map(|it| it.thread));
        let is_excused =
            writers.into_iter().flatten().any(|thread| match runs.map(|run| run.astray.contains(&thread)) {
                [true, true] => writers[0] != writers[1],
                [first, second] => first || second,
            });
        if verdict != Verdict::Differ || is_excused {
            return (if verdict == Verdict::Differ { Verdict::LeftOut } else { verdict }, values);
        }
        let Some(run) = &self.unoptimised else { return (verdict, values) };
        let is_written = run.memory.last_store(pointer).is_some();
        let third = (is_written || !is_event).then(|| run.memory.read(&mut self.world, pointer, Type::Int(bits)));
        let verdict = match (third, values[1]) {
            _ if !is_written && writers.into_iter().flatten().any(|thread| run.astray.contains(&thread)) => {
                Verdict::LeftOut
            }
            (Some(third), _) if third.unknown != 0 => Verdict::LeftOut,
            (Some(third), Some(subject)) if judge(third, subject, bits) != Verdict::Differ => Verdict::Contradiction,
            (None, None) => Verdict::Contradiction,
            _ => Verdict::Differ,
        };
        (verdict, values)
    }

    fn compare_memory(&mut self, comparison: &mut Comparison, context: &str) {
        let stores = self.reference.memory.stores().chain(self.subject.memory.stores());
        let places: BTreeSet<_> = stores.map(|store| (store.start, 8 * store.bytes as u8)).collect();
        for (pointer, bits) in places {
            match self.result(pointer, bits) {
                (Verdict::Agree, _) => comparison.values += 1,
                (Verdict::LeftOut, _) => comparison.left_out += 1,
                (verdict, values) => {
                    let [expected, found] = values.map(|value| value.map_or("absent".into(), |it| it.to_string()));
                    let (place, offset) = (self.world.describe(pointer.region(), self.labels), pointer.offset());
                    let list = if verdict == Verdict::Differ {
                        &mut comparison.differences
                    } else {
                        &mut comparison.contradictions
                    };
                    list.push(format!("{context}: {place} +{offset} is {found}, not {expected}"));
                }
            }
        }
    }

    /// One build may read a resource in a way that the other has found to be needless, so either may have more to say.
    fn compare_declarations(&self, comparison: &mut Comparison, context: &str) {
        for (pointer, expected) in &self.reference.declarations {
            let Some(found) = self.subject.declarations.get(pointer) else { continue };
            let non_uniform = label(NON_UNIFORM);
            let has_more = |a: &BTreeSet<u64>, b| a.difference(b).any(|&it| it != non_uniform);
            let loses_mark = expected.contains(&non_uniform) && !found.contains(&non_uniform);
            if loses_mark || (has_more(expected, found) && has_more(found, expected)) {
                let [expected, found] =
                    [expected, found].map(|set| Vec::from_iter(set.iter().filter_map(|it| self.labels.get(it))));
                let place = self.world.describe(pointer.region(), self.labels);
                comparison.differences.push(format!("{context}: {place} is declared {found:?}, not {expected:?}"));
            } else {
                comparison.declarations += 1;
            }
        }
    }
}

fn compare_entry(name: &str, [reference, subject]: [&Program; 2], unoptimised: Option<&Program>, all: &mut Comparison) {
    if reference.group_size != subject.group_size {
        return all
            .differences
            .push(format!("{name}: the group is {:?}, not {:?}", subject.group_size, reference.group_size));
    }
    let mut labels = reference.labels.clone();
    labels.extend(subject.labels.clone().into_iter().chain([(label("discard"), "discard".into())]));
    let whole = reference.group_size.map_or(FEW_THREADS, |size| size.iter().product());
    let threads =
        if reference.needs_whole_group() || subject.needs_whole_group() { whole } else { whole.min(FEW_THREADS) };
    let (values, differences, unfinished) = (all.values, all.differences.len(), all.unfinished);
    for seed in 0..MOST_SEEDS {
        let is_settled = (seed >= USUAL_SEEDS && all.values > values) || all.differences.len() > differences;
        if is_settled || all.unfinished - unfinished >= MOST_UNFINISHED {
            break;
        }
        let group = [[0, 0, 0], [1, 0, 0], [0, 0, 0], [2, 1, 0], [0, 0, 0]][seed as usize % 5];
        let launch =
            Launch { group, threads, wave_size: WAVE_SIZE, thread_steps: THREAD_STEPS, total_steps: TOTAL_STEPS };
        let (mut world, context) = (World::new(Some(seed)), format!("{name}, seed {seed}"));
        let mut run = |program| {
            let mut outcome = Outcome::default();
            let ending = machine::run(program, launch, &mut world, &mut outcome);
            (outcome, ending)
        };
        let (reference, Ok(())) = run(reference) else {
            all.unfinished += 1;
            continue;
        };
        let (subject, ending) = run(subject);
        if let Err(fault) = ending {
            let is_quick =
                reference.steps < TOTAL_STEPS / HANG_FACTOR && reference.longest_thread < THREAD_STEPS / HANG_FACTOR;
            match fault {
                _ if !reference.astray.is_empty() || !subject.astray.is_empty() => all.unfinished += 1,
                Fault::Unreachable => all.differences.push(format!("{context}: unreachable code is reached")),
                // An optimiser can do away with a loop whose count is huge.
                Fault::OutOfSteps if is_quick && !world.has_huge_integers() => {
                    all.differences.push(format!("{context}: it does not finish"))
                }
                Fault::OutOfSteps => all.unfinished += 1,
            }
            continue;
        }
        let unoptimised = unoptimised.map(run).filter(|(_, ending)| ending.is_ok()).map(|(outcome, _)| outcome);
        let mut trial = Trial { world, labels: &labels, reference, subject, unoptimised };
        trial.compare_memory(all, &context);
        trial.compare_declarations(all, &context);
    }
}

/// Compares each entry point and exported function that two DXIL containers, or two SPIR-V modules, both have.
///
/// An optimiser may put any value in the place of an undefined one, and leave no trace. `unoptimised`, the reference
/// compiler's build with `-Od`, shows which results those are. An error says what the interpreters cannot run.
pub fn compare(reference: &[u8], subject: &[u8], unoptimised: Option<&[u8]>) -> Result<Comparison> {
    let (references, subjects) = (translate(reference)?, translate(subject)?);
    let unoptimised = unoptimised.and_then(|binary| translate(binary).ok()).unwrap_or_default();
    let (mut comparison, mut refusal) = (Comparison::default(), None);
    for (name, reference) in references {
        match (reference, subjects.get(&name)) {
            (Ok(reference), Some(Ok(subject))) => {
                let unoptimised = unoptimised.get(&name).and_then(|program| program.as_ref().ok());
                compare_entry(&name, [&reference, subject], unoptimised, &mut comparison);
            }
            (Ok(_), None) => comparison.differences.push(format!("{name} is missing")),
            (Ok(_), Some(Err(error))) => refusal = Some(format!("{error:#}")),
            (Err(error), _) => refusal = Some(format!("{error:#}")),
        }
    }
    match refusal {
        Some(reason) if comparison.values == 0 && comparison.differences.is_empty() => None.context(reason),
        _ => Ok(comparison),
    }
}
