//! One command line: compiling its input and writing its outputs.

use std::fs::File;
use std::io::Read;

use hlslc::driver::{self, Encoding, Extras, Probe, Product, Search, Snapshot, make_rule};
use hlslc::{Error, Output, disassemble, reflect};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Transcript;
use crate::batch::{Digest, digest};
use crate::header::c_header;
use crate::identity::Identity;
use crate::obtain::obtain;
use crate::plan::{Destination, Kind, Plan};
use crate::write::{Staged, stage};

/// The files that hold the text of several of a batch's jobs: a number for each way in which one is spelled.
pub type SharedFiles = FxHashMap<String, usize>;

#[derive(Default)]
pub struct Finished {
    pub transcript: Transcript,
    /// What a batch is to add to its shared files.
    pub shared_text: Vec<(usize, Vec<u8>)>,
    /// Outputs that would replace what may be another job's source. A batch knows only when all its jobs have run.
    pub held: Vec<Staged>,
    /// A batch's job's own outputs.
    pub written: Vec<(String, Digest)>,
    /// All that it asked of the file system. Present if the same answers would give the same outputs, and nothing else.
    pub probes: Option<Vec<Probe>>,
}

type Files<'a> = Vec<(&'a Destination, Vec<u8>)>;

pub fn run(plan: &Plan, snapshot: &Snapshot, batch: Option<&SharedFiles>) -> Finished {
    let mut job = Job { plan, batch, finished: Finished::default() };
    let mut search = Search::new(snapshot);

    let output = job.compile(&mut search);
    let mut log = plan.destination(Kind::Messages);
    if let Some(source) = job.source_among_outputs(&search) {
        job.finished.transcript.fail(&overwrites_source(&source.path));
        return job.finished;
    }
    match output {
        Some(output) => {
            if let Err(message) = job.save(&output) {
                job.finished.transcript.fail(&message);
            }
        }
        // A compilation that stopped early has not met all of its includes.
        None => log = log.filter(|log| !(log.exists() && driver::has_source_extension(&log.path))),
    }
    if let Some(log) = log {
        match job.write(vec![(log, job.finished.transcript.stderr.clone().into_bytes())]) {
            // A failed build must say why on the console too.
            Ok(()) if job.finished.transcript.failed => {}
            Ok(()) => job.finished.transcript.stderr.clear(),
            Err(message) => job.finished.transcript.fail(&message),
        }
    }
    let Transcript { failed, stdout, .. } = &job.finished.transcript;
    let only_makes_files =
        !failed && stdout.is_empty() && plan.destinations.iter().all(|output| output.identity.is_some());
    if only_makes_files && plan.other_inputs().next().is_none() && !driver::reports_time(&plan.options) {
        job.finished.probes = Some(search.into_probes());
    }
    job.finished
}

pub fn overwrites_source(path: &str) -> String {
    format!("'{path}' is an input, and would be overwritten")
}

struct Job<'a> {
    plan: &'a Plan,
    batch: Option<&'a SharedFiles>,
    finished: Finished,
}

impl<'a> Job<'a> {
    /// Reports why if it gives nothing.
    fn compile(&mut self, search: &mut Search) -> Option<Output> {
        let outcome = obtain(self.plan, search);
        let transcript = &mut self.finished.transcript;
        match &outcome {
            Ok(output) => transcript.stderr.clone_from(&output.messages),
            Err(messages) => (transcript.stderr, transcript.failed) = (format!("{messages}\n"), true),
        }
        outcome.ok()
    }

    fn source_among_outputs(&self, search: &Search) -> Option<&'a Destination> {
        let Plan { input, argument_files, destinations, request, .. } = self.plan;
        // A compiled shader may be stripped in place.
        let is_at_risk = |output: &&Destination| {
            output.exists()
                && !(request.input_is_compiled
                    && output.kind == Kind::Object
                    && output.identity == Identity::of_source(input))
        };
        let mut at_risk = destinations.iter().filter(is_at_risk).peekable();
        at_risk.peek()?;
        let sources = search
            .dependencies()
            .chain(argument_files.iter().chain([input]).map(String::as_str))
            .chain(self.plan.other_inputs());
        let sources: FxHashSet<_> = sources.map(Identity::of_source).collect();
        at_risk.find(|output| sources.contains(&output.identity))
    }

    fn save(&mut self, output: &Output) -> Result<(), String> {
        let mut files = self.make_files(output)?;
        let folder = self.plan.pdb_folder.as_ref().filter(|_| self.plan.product == Product::Shader);
        // `-dumpbin` finds the name in its input, which must not lead out of the folder.
        let path = folder.zip(Extras::of(output).debug_name());
        let path = path.map(|(folder, name)| format!("{folder}{}", name.rsplit(['/', '\\', ':']).next().unwrap_or("")));
        let in_folder = path.map(|path| Destination { kind: Kind::DebugData, identity: Identity::of(&path), path });
        if let Some(destination) = &in_folder {
            if destination.identity.is_some() && destination.identity == Identity::of_source(&self.plan.input) {
                return Err(overwrites_source(&destination.path));
            }
            files.push((destination, contents(self.plan, Kind::DebugData, output)?));
        }
        self.write(files)
    }

    /// Also adds what goes to standard output.
    fn make_files(&mut self, output: &Output) -> Result<Files<'a>, String> {
        let (plan, stdout) = (self.plan, &mut self.finished.transcript.stdout);
        if plan.request.show_includes {
            stdout.extend(output.dependencies[1..].iter().flat_map(|path| format!("{path}\n").into_bytes()));
        }
        if plan.request.only_dependencies && plan.destination(Kind::Rule).is_none() {
            stdout.extend(contents(plan, Kind::Rule, output)?);
        }
        if plan.request.root_signature_to_verify.is_some() && plan.product == Product::Shader {
            stdout.extend(b"root signature verification succeeded.\n");
        }
        match plan.product {
            Product::Shader if plan.prints_shader => stdout.extend(contents(plan, Kind::Disassembly, output)?),
            Product::LoweredIr | Product::OptimizedIr => stdout.extend(&output.bytes),
            _ => {}
        }
        let files = plan.destinations.iter().filter(|destination| destination.kind != Kind::Messages);
        files.map(|destination| Ok((destination, contents(plan, destination.kind, output)?))).collect()
    }

    /// Replaces no file until all have been written in full.
    fn write<'b>(&mut self, files: Files<'b>) -> Result<(), String> {
        let number = |destination: &Destination| self.batch?.get(&destination.path).copied();
        let encoding = driver::encoding(&self.plan.options);
        let encoded = |(destination, contents): (&'b Destination, Vec<u8>)| {
            let is_text = matches!(destination.kind, Kind::Messages | Kind::Disassembly | Kind::Preprocessed);
            // The mark cannot start each job's share of a file.
            let mark = if number(destination).is_some() { "" } else { "\u{feff}" };
            match is_text && encoding != Encoding::Utf8 {
                true => (destination, encoding.encode(&format!("{mark}{}", String::from_utf8_lossy(&contents)))),
                false => (destination, contents),
            }
        };
        let (shared, own): (Files, Files) = files.into_iter().map(encoded).partition(|file| number(file.0).is_some());
        if self.batch.is_some() {
            self.finished
                .written
                .extend(own.iter().map(|(destination, contents)| (destination.path.clone(), digest(contents))));
        }
        for staged in stage(own.iter().map(|(destination, contents)| (&*destination.path, &contents[..])))? {
            let mut file = own.iter().filter(|(destination, _)| destination.path == staged.path);
            if self.batch.is_some() && file.any(|(destination, contents)| may_destroy_source(destination, contents)) {
                self.finished.held.push(staged);
            } else {
                staged.commit()?;
            }
        }
        let texts = shared.into_iter().filter_map(|(destination, text)| Some((number(destination)?, text)));
        self.finished.shared_text.extend(texts);
        Ok(())
    }
}

/// Nothing is lost by replacing a compiled shader, or a file with the same contents.
fn may_destroy_source(destination: &Destination, contents: &[u8]) -> bool {
    const MAGIC_LENGTH: usize = 32;
    if !destination.exists() {
        return false;
    }
    let length = if driver::is_compiled(contents) { MAGIC_LENGTH } else { contents.len().max(MAGIC_LENGTH) + 1 };
    let mut start = Vec::new();
    let read = File::open(&destination.path).and_then(|file| file.take(length as u64).read_to_end(&mut start));
    read.is_err() || !(driver::is_compiled(&start) || start == contents)
}

fn contents(plan: &Plan, kind: Kind, output: &Output) -> Result<Vec<u8>, String> {
    let extras = Extras::of(output);
    let reason = |error: Error| error.to_string().trim_start_matches("error: ").to_owned();
    Ok(match kind {
        Kind::Object | Kind::Preprocessed => output.bytes.clone(),
        Kind::Header => {
            let entry = driver::entry(&plan.options).replace(|c: char| !c.is_alphanumeric(), "_");
            let variable = plan.request.variable.clone().unwrap_or_else(|| format!("g_{entry}"));
            c_header(&variable, &output.bytes).into_bytes()
        }
        Kind::RootSignature => {
            extras.root_signature().ok_or("-Frs and -extractrootsignature need a DXIL shader with a root signature")?
        }
        Kind::Hash => extras.hash().ok_or("-Fsh needs a DXIL shader")?,
        Kind::Disassembly => disassemble(extras.whole).map_err(reason)?.into_bytes(),
        Kind::ReflectionParts => extras.reflection_parts().ok_or("-Fre needs a DXIL shader with reflection data")?,
        Kind::ReflectionJson => reflect(extras.whole).map_err(reason)?.into_bytes(),
        Kind::DebugData if plan.request.input_is_compiled => {
            extras.debug_module().ok_or("-Fd with -dumpbin needs a shader that was compiled with -Qembed_debug")?
        }
        // SPIR-V has no PDB, but a build system may wait for the file.
        Kind::DebugData => driver::pending_pdb(output).map(|pdb| pdb.bytes()).unwrap_or_default(),
        Kind::PrivateData => extras.private_data().ok_or("-getprivate needs a DXIL shader with private data")?,
        Kind::Rule => {
            let files = output.dependencies.iter().cloned().chain(driver::part_files(&plan.options).map(String::from));
            make_rule(&plan.rule_target, &Vec::from_iter(files))?.into_bytes()
        }
        Kind::Messages => output.messages.clone().into_bytes(),
    })
}
