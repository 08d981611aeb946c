//! The record of a batch's last build, by which a job whose inputs and outputs are unchanged is skipped.
//!
//! It holds digests of contents and never an output, and each is compared with the file as it is now. So a record that is
//! stale, or that another build wrote meanwhile, can only cost time.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use hlslc::driver::{Probe, Snapshot};
use hlslc::{FileSystem, Includes};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Transcript;
use crate::job::Finished;
use crate::write::stage;

pub type Digest = u128;

pub fn digest(bytes: &[u8]) -> Digest {
    xxhash_rust::xxh3::xxh3_128(bytes)
}

/// It starts every version of the file. Any other file is not ours to replace.
const MAGIC: &[u8] = b"hlslc state ";
const VERSION: &[u8] = b"1\n";
/// Jobs beyond this are not recorded, and so are compiled each time.
const MOST_BYTES: usize = 48 << 20;

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    inputs: Digest,
    outputs: Vec<(String, Digest)>,
    messages: Digest,
    shared_text: Vec<(usize, Digest)>,
}

#[derive(Default, Serialize, Deserialize)]
struct Records {
    /// Whether each asks for the path's other spellings, and the path.
    probes: Vec<(bool, String)>,
    /// By the digest of what they found.
    inputs: FxHashMap<Digest, Vec<usize>>,
    texts: FxHashMap<Digest, Vec<u8>>,
    /// By the digest of the command line.
    jobs: FxHashMap<Digest, Entry>,
}

#[derive(Default)]
struct Growing {
    records: Records,
    positions: FxHashMap<Probe, usize>,
    bytes: usize,
    is_changed: bool,
}

pub struct Ledger<'a> {
    path: String,
    /// The magic, the version, and a digest of the compiler and the working folder.
    header: Vec<u8>,
    snapshot: &'a Snapshot<'a>,
    old: Records,
    new: Mutex<Growing>,
    findings: Mutex<FxHashMap<Probe, Digest>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn decode(file: &[u8], header: &[u8]) -> Option<Records> {
    let (sum, body) = file.strip_prefix(header)?.split_first_chunk()?;
    (digest(body).to_le_bytes() == *sum).then(|| postcard::from_bytes(body).ok())?
}

impl<'a> Ledger<'a> {
    /// `None` if there can be none.
    pub fn open(path: String, snapshot: &'a Snapshot<'a>) -> Option<Ledger<'a>> {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        std::io::copy(&mut fs::File::open(env::current_exe().ok()?).ok()?, &mut hasher).ok()?;
        hasher.update(env::current_dir().ok()?.as_os_str().as_encoded_bytes());
        let header = [MAGIC, VERSION, &hasher.digest128().to_le_bytes()].concat();
        let old = FileSystem.read(&path).ok().and_then(|file| decode(&file, &header)).unwrap_or_default();
        Some(Ledger { path, header, snapshot, old, new: Mutex::default(), findings: Mutex::default() })
    }

    /// Whether a file may be replaced by a ledger.
    pub fn may_replace(path: &str) -> bool {
        fs::read(path).map_or(true, |file| file.starts_with(&MAGIC[..file.len().min(MAGIC.len())]))
    }

    /// `None` if a file cannot be read.
    fn finding(&self, probe: &Probe) -> Option<Digest> {
        if let Some(&known) = lock(&self.findings).get(probe) {
            return Some(known);
        }
        let found = match probe {
            Probe::File(path) => self.snapshot.text(path).ok()?.map_or(0, |text| digest(text.as_bytes())),
            Probe::Spellings(path) => digest(self.snapshot.spellings(path).join("\0").as_bytes()),
        };
        let finding = digest(format!("{probe:?} {found}").as_bytes());
        lock(&self.findings).insert(probe.clone(), finding);
        Some(finding)
    }

    /// Their order does not count.
    fn findings(&self, probes: &[Probe]) -> Option<Digest> {
        probes.iter().try_fold(0, |sum: Digest, probe| Some(sum.wrapping_add(self.finding(probe)?)))
    }

    fn old_probes(&self, inputs: Digest) -> Option<Vec<Probe>> {
        let probe = |&position: &usize| {
            let (is_spellings, path) = self.old.probes.get(position)?;
            Some(if *is_spellings { Probe::Spellings(path.as_str().into()) } else { Probe::File(path.as_str().into()) })
        };
        self.old.inputs.get(&inputs)?.iter().map(probe).collect()
    }

    /// What the job would give, if it need not run.
    pub fn recall(&self, job: Digest) -> Option<Finished> {
        let entry = self.old.jobs.get(&job)?;
        // Inputs that the new records have were checked for an earlier job.
        let is_checked = lock(&self.new).records.inputs.contains_key(&entry.inputs);
        let probes = if is_checked { Vec::new() } else { self.old_probes(entry.inputs)? };
        let is_intact = |(path, old): &(String, Digest)| fs::read(path).is_ok_and(|bytes| digest(&bytes) == *old);
        if !(is_checked || self.findings(&probes)? == entry.inputs) || !entry.outputs.iter().all(is_intact) {
            return None;
        }
        let text = |key| self.old.texts.get(key).cloned();
        let finished = Finished {
            transcript: Transcript { stderr: String::from_utf8(text(&entry.messages)?).ok()?, ..Transcript::default() },
            shared_text: entry
                .shared_text
                .iter()
                .map(|(number, key)| Some((*number, text(key)?)))
                .collect::<Option<_>>()?,
            written: entry.outputs.clone(),
            probes: Some(probes),
            held: Vec::new(),
        };
        lock(&self.new).add(job, entry.inputs, &finished);
        Some(finished)
    }

    pub fn record(&self, job: Digest, finished: &Finished) {
        if let Some(inputs) = finished.probes.as_ref().and_then(|probes| self.findings(probes)) {
            let mut new = lock(&self.new);
            new.is_changed = true;
            new.add(job, inputs, finished);
        }
    }

    /// A build in a folder that cannot be written is still a build, so a failure is no error.
    pub fn save(self) {
        let new = lock(&self.new);
        if new.is_changed
            && let Ok(body) = postcard::to_allocvec(&new.records)
        {
            let file = [&self.header[..], &digest(&body).to_le_bytes(), &body].concat();
            stage([(&*self.path, &file[..])]).into_iter().flatten().for_each(|staged| _ = staged.commit());
        }
    }
}

impl Growing {
    fn add_text(&mut self, text: &[u8]) -> Digest {
        let key = digest(text);
        self.records.texts.entry(key).or_insert_with(|| {
            self.bytes += text.len() + size_of::<Entry>();
            text.to_vec()
        });
        key
    }

    fn add_probe(&mut self, probe: &Probe) -> usize {
        self.bytes += size_of::<u32>();
        self.positions.get(probe).copied().unwrap_or_else(|| {
            let (Probe::File(path) | Probe::Spellings(path)) = probe;
            self.bytes += path.len();
            self.positions.insert(probe.clone(), self.records.probes.len());
            self.records.probes.push((matches!(probe, Probe::Spellings(_)), path.to_string()));
            self.records.probes.len() - 1
        })
    }

    fn add(&mut self, job: Digest, inputs: Digest, finished: &Finished) {
        if self.bytes > MOST_BYTES {
            return;
        }
        if !self.records.inputs.contains_key(&inputs) {
            let positions = finished.probes.iter().flatten().map(|probe| self.add_probe(probe)).collect();
            self.records.inputs.insert(inputs, positions);
        }
        self.bytes += size_of::<Entry>()
            + finished.written.iter().map(|output| output.0.len() + size_of::<Digest>()).sum::<usize>();
        let entry = Entry {
            inputs,
            outputs: finished.written.clone(),
            messages: self.add_text(finished.transcript.stderr.as_bytes()),
            shared_text: finished.shared_text.iter().map(|(number, text)| (*number, self.add_text(text))).collect(),
        };
        self.records.jobs.insert(job, entry);
    }
}
