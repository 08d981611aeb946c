//! What the back ends made of earlier modules. Jobs that differ only in code that nothing calls lower to the same one.

use std::hash::{Hash, Hasher};

use hlslc_ir::Module;
use hlslc_source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::Options;

/// Each is compared in turn.
const JOBS_OF_A_FILE: usize = 32;
/// A guess at what a message or a job's options take.
const SMALL_PART: usize = 1024;

/// All that a back end's output depends on, apart from the module.
#[derive(PartialEq)]
pub(crate) struct Job {
    /// Without those that only the preprocessor reads.
    pub options: Options,
    pub root_signature: Option<(String, Span)>,
}

#[derive(Default)]
pub(crate) struct Modules {
    /// For each main file, the latest jobs, and their numbers.
    jobs: FxHashMap<String, Vec<(Job, u64)>>,
    job_count: u64,
    /// How often an output has been used again.
    reuses: u64,
    compiled: FxHashMap<u128, Compiled>,
    bytes: usize,
}

#[derive(Clone)]
pub(crate) struct Compiled {
    pub bytes: Vec<u8>,
    pub warnings: Vec<Diagnostic>,
}

/// The same for modules that differ only in how macro expansions are numbered.
pub(crate) struct Fingerprint {
    digest: u128,
    /// In the order in which the module first mentions them.
    expansions: Vec<u32>,
    positions: FxHashMap<u32, u32>,
}

impl Fingerprint {
    /// The optimiser keeps quiet where an earlier phase has spoken, so the places of `earlier` count too.
    pub fn new(job_number: u64, module: &Module, earlier: &[Diagnostic]) -> Fingerprint {
        let mut recorder = Recorder::default();
        recorder.position(0);
        (job_number, module, Vec::from_iter(earlier.iter().map(|it| it.span.in_expansion(0)))).hash(&mut recorder);
        recorder.flush();
        let Recorder { digest, expansions, positions, .. } = recorder;
        Fingerprint { digest: digest.digest128(), expansions, positions }
    }
}

impl Modules {
    /// A number for jobs with this main file and these options. `None` for the first of its kind, whose module is not
    /// worth a digest unless outputs have often been used again.
    pub fn number(&mut self, path: &str, job: Job) -> Option<u64> {
        if self.bytes > super::OUTPUT_BYTES {
            // A job that is still running may have an old number.
            *self = Modules { job_count: self.job_count, reuses: self.reuses, ..Modules::default() };
        }
        let jobs = self.jobs.entry(path.to_owned()).or_default();
        let known = jobs.iter().find(|known| known.0 == job).map(|known| known.1);
        if known.is_none() {
            self.job_count += 1;
            self.bytes += path.len() + 2 * SMALL_PART + job.root_signature.as_ref().map_or(0, |it| it.0.len());
            jobs.truncate(JOBS_OF_A_FILE - 1);
            jobs.reserve_exact(1);
            jobs.insert(0, (job, self.job_count));
        }
        known.or((self.reuses > self.job_count / 2).then_some(self.job_count))
    }

    pub fn find(&mut self, fingerprint: &Fingerprint) -> Option<Compiled> {
        let compiled = self.compiled.get(&fingerprint.digest)?.clone();
        self.reuses += 1;
        renumbered(compiled, |it| fingerprint.expansions.get(it as usize).copied())
    }

    pub fn keep(&mut self, fingerprint: &Fingerprint, compiled: Compiled) {
        if let Some(compiled) = renumbered(compiled, |it| fingerprint.positions.get(&it).copied()) {
            self.bytes += compiled.bytes.len() + SMALL_PART * (1 + compiled.warnings.len());
            self.compiled.insert(fingerprint.digest, compiled);
        }
    }
}

fn renumbered(mut compiled: Compiled, number: impl Fn(u32) -> Option<u32>) -> Option<Compiled> {
    for warning in &mut compiled.warnings {
        for span in warning.notes.iter_mut().map(|note| &mut note.span).chain([&mut warning.span]) {
            *span = span.in_expansion(number(span.expansion())?);
        }
    }
    Some(compiled)
}

/// Digests all that is hashed, with each expansion replaced by its position among them.
#[derive(Default)]
struct Recorder {
    digest: xxhash_rust::xxh3::Xxh3Default,
    /// A digest takes long runs far faster than single words.
    pending: Vec<u8>,
    expansions: Vec<u32>,
    positions: FxHashMap<u32, u32>,
}

impl Recorder {
    fn position(&mut self, expansion: u32) -> u32 {
        *self.positions.entry(expansion).or_insert_with(|| {
            self.expansions.push(expansion);
            self.expansions.len() as u32 - 1
        })
    }

    fn flush(&mut self) {
        self.digest.update(&self.pending);
        self.pending.clear();
    }
}

impl Hasher for Recorder {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
    }

    /// A [`Span`].
    #[inline]
    fn write_u128(&mut self, span: u128) {
        const LONG_RUN: usize = 8 << 10;
        let expansion = (span >> u64::BITS) as u32;
        let position = if expansion == 0 { 0 } else { self.position(expansion) };
        self.write_u64(span as u64);
        self.write_u32(position);
        if self.pending.len() > LONG_RUN {
            self.flush();
        }
    }

    fn finish(&self) -> u64 {
        let mut digest = self.digest.clone();
        digest.update(&self.pending);
        digest.digest()
    }
}
