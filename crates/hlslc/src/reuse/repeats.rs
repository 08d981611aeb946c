//! Jobs that differ from an earlier one only in the values of macros that it never read, and so need no preprocessing.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use hlslc_preprocess::plain_define;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::files::Findings;
use crate::pipeline::Input;
use crate::{Diagnostic, Options};

/// Each is tried in turn.
const MASKS_OF_A_FILE: usize = 16;
const JOBS_OF_A_KEY: usize = 16;

#[derive(Default)]
pub(crate) struct Repeats {
    /// For each main file, the choices of defines that its jobs have left unread. The latest is first.
    masks: FxHashMap<String, Vec<Vec<bool>>>,
    /// By the hash of the main file and of the defines that were read.
    jobs: FxHashMap<u64, Vec<Arc<Done>>>,
    /// The addresses of the files' texts that have been counted.
    texts: FxHashSet<usize>,
    bytes: usize,
}

/// A job that succeeded.
pub(crate) struct Done {
    pub path: String,
    pub text: Option<Arc<str>>,
    pub options: Options,
    pub unread_defines: Vec<bool>,
    pub findings: Findings,
    pub bytes: Vec<u8>,
    pub messages: String,
    pub diagnostics: Vec<Diagnostic>,
}

/// Each define, or only its name if nothing reads its value.
fn significant<'a>(options: &'a Options, unread: &'a [bool]) -> impl Iterator<Item = Option<&'a str>> {
    let defines = options.preprocess.defines.iter().zip(unread);
    defines.map(|(define, &is_unread)| if is_unread { plain_define(define) } else { Some(&**define) })
}

fn key(path: &str, options: &Options, unread: &[bool]) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    (path, &options.entry, unread).hash(&mut hasher);
    significant(options, unread).for_each(|define| define.hash(&mut hasher));
    hasher.finish()
}

impl Repeats {
    /// The earlier jobs that are the same as this one if their findings still hold.
    pub fn alike(&self, input: &Input, options: &Options) -> Vec<Arc<Done>> {
        let masks = self.masks.get(input.path).into_iter().flatten();
        let masks = masks.filter(|unread| unread.len() == options.preprocess.defines.len());
        let jobs = masks.filter_map(|unread| self.jobs.get(&key(input.path, options, unread))).flatten();
        let is_alike = |done: &&Arc<Done>| {
            done.path == input.path
                && done.options.preprocess.defines.len() == options.preprocess.defines.len()
                && significant(&done.options, &done.unread_defines).eq(significant(options, &done.unread_defines))
                && done.options.is_same_apart_from_defines(options)
                && done.text == input.text
        };
        jobs.filter(is_alike).cloned().collect()
    }

    pub fn keep(&mut self, done: Done) {
        if self.bytes > super::OUTPUT_BYTES {
            *self = Repeats::default();
        }
        let texts = done.findings.texts().chain(&done.text).filter(|text| self.texts.insert(text.as_ptr().addr()));
        self.bytes += texts.map(|text| text.len()).sum::<usize>()
            + size_of::<Done>()
            + done.options.preprocess.defines.iter().map(|define| size_of::<String>() + define.len()).sum::<usize>()
            + done.findings.bytes()
            + done.bytes.len()
            // The diagnostics say as much again.
            + 2 * done.messages.len()
            + size_of_val(&*done.diagnostics);
        let masks = self.masks.entry(done.path.clone()).or_default();
        if !masks.contains(&done.unread_defines) {
            masks.truncate(MASKS_OF_A_FILE - 1);
            masks.insert(0, done.unread_defines.clone());
        }
        let jobs = self.jobs.entry(key(&done.path, &done.options, &done.unread_defines)).or_default();
        jobs.truncate(JOBS_OF_A_KEY - 1);
        jobs.insert(0, Arc::new(done));
    }
}
