//! Random declarations, and expressions whose values a model of one part of the language works out.

mod arguments;
mod atomics;
mod literals;
mod long_vectors;
mod members;
mod names;
mod specializations;
mod statics;
mod waves;

use fastrand::Rng;

use crate::dialect::{Target, Version};
use crate::random::Choose;
use crate::tree::LANES;

/// A `uint` expression, in which `v0_` is the thread's number. It does not depend on which others were read before.
#[derive(Clone)]
pub struct Reading {
    pub text: String,
    values: [[u32; LANES]; 2],
}

impl Reading {
    pub fn value(&self, target: Target, lane: usize) -> u32 {
        self.values[target as usize][lane]
    }
}

#[derive(Clone, Default)]
pub struct Probe {
    /// Lines for the test's header.
    pub header: &'static str,
    pub declarations: String,
    pub readings: Vec<Reading>,
    /// The minor number of the least shader model that it needs.
    pub least_model: u8,
}

impl Probe {
    fn declare(&mut self, line: &str) {
        self.declarations.extend([line, "\n"]);
    }

    fn read(&mut self, text: String, value: u32) {
        self.read_each(text, |_, _| value);
    }

    /// `value` takes the thread's number.
    fn read_each(&mut self, text: String, value: impl Fn(Target, usize) -> u32) {
        let values = [Target::Spirv, Target::Dxil].map(|target| std::array::from_fn(|lane| value(target, lane)));
        self.readings.push(Reading { text, values });
    }
}

type Model = fn(&mut Rng, Version) -> Probe;

/// Each with the first version that it is for.
const MODELS: [(Version, Model); 9] = [
    (Version::V2016, arguments::probe),
    (Version::V2016, atomics::probe),
    (Version::V2016, literals::probe),
    (Version::V2016, statics::probe),
    (Version::V2016, waves::probe),
    (Version::V2021, members::probe),
    (Version::V2021, names::probe),
    (Version::V2021, specializations::probe),
    (Version::V202x, long_vectors::probe),
];

/// About a third of the kinds.
pub fn some(random: &mut Rng, version: Version) -> Vec<Probe> {
    let chosen: Vec<_> = MODELS.iter().filter(|(first, _)| *first <= version && random.one_in(3)).collect();
    chosen.into_iter().map(|(_, model)| model(random, version)).collect()
}
