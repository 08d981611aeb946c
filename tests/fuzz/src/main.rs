//! A mutation fuzzer. A run is decided by its seed numbers alone. See docs/correctness.md.

mod mutate;
mod seeds;

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{env, fs, panic, thread};

use fastrand::Rng;
use hlslc::{Compiler, ErrorKind, Library, Options, driver};
use seeds::Seed;

const USAGE: &str = "usage: hlslc-fuzz <preprocessor|compiler|root-signature|container|assembly> <first>..<end> [--validate] <seeds>...";
const SMALL_STACK: usize = 1 << 20;
const TOO_SLOW: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Preprocessor,
    Compiler,
    RootSignature,
    Container,
    Assembly,
}

const SUBJECTS: [(&str, Subject); 5] = [
    ("preprocessor", Subject::Preprocessor),
    ("compiler", Subject::Compiler),
    ("root-signature", Subject::RootSignature),
    ("container", Subject::Container),
    ("assembly", Subject::Assembly),
];

/// Where the last panic was, which tells one fault from another.
static PANIC: Mutex<String> = Mutex::new(String::new());

struct Fuzzer {
    subject: Subject,
    /// Whether `spirv-val` and `dxv` check what compiles.
    validates: bool,
    compiler: Compiler,
    validated: HashSet<u64>,
    hasher: RandomState,
}

impl Fuzzer {
    fn validate(&mut self, bytes: &[u8], arguments: &[String]) -> Result<(), String> {
        if !self.validates || !self.validated.insert(self.hasher.hash_one(bytes)) {
            return Ok(());
        }
        let path = env::temp_dir().join(format!("hlslc-fuzz-{}", std::process::id()));
        fs::write(&path, bytes).map_err(|error| error.to_string())?;
        let mut command = Command::new(if bytes.starts_with(b"DXBC") { "dxv" } else { "spirv-val" });
        if !bytes.starts_with(b"DXBC") {
            let environment =
                arguments.iter().rev().find_map(|word| word.strip_prefix("-fspv-target-env=")).unwrap_or("vulkan1.0");
            command.args([
                "--scalar-block-layout",
                "--target-env",
                &environment.replace("spirv", "spv").replace("universal", "spv"),
            ]);
        }
        let output = command.arg(&path).output().map_err(|error| format!("cannot run the validator: {error}"))?;
        let _ = fs::remove_file(path);
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        if output.status.success() { Ok(()) } else { Err(format!("invalid: {}", printed.trim())) }
    }

    /// An error is a fault. Otherwise, whether the input was accepted.
    fn feed(&mut self, seed: &Seed, input: &[u8], arguments: &[String]) -> Result<bool, String> {
        let Ok(options) = Options::from_args(arguments) else { return Ok(false) };
        let outcome = match self.subject {
            Subject::Container => {
                let read = || hlslc::disassemble(input).is_ok() | hlslc::reflect(input).is_ok();
                let is_read = panic::catch_unwind(read).map_err(|_| last_panic())?;
                let library = panic::catch_unwind(|| Library::new("library", input)).map_err(|_| last_panic())?;
                match library {
                    Ok(library) => hlslc::link(&[&library], &options),
                    Err(_) => return Ok(is_read),
                }
            }
            Subject::Assembly => {
                return match driver::on_worker(|| driver::assemble("assembly", input)).map_err(|_| last_panic())? {
                    Err(error) if error.kind() == ErrorKind::Internal => Err(last_panic()),
                    Err(_) => Ok(false),
                    // Only what is signed is vouched for.
                    Ok(container) if container[4..20].iter().all(|&byte| byte == 0) => Ok(true),
                    Ok(container) => self.validate(&container, arguments).map(|()| true),
                };
            }
            Subject::Preprocessor => self.compiler.preprocess(&seed.path, input, &options),
            _ => self.compiler.compile(&seed.path, input, &options),
        };
        // Inline SPIR-V is the source's to get right, and Vulkan takes no module that is meant for linking.
        let is_inline = ["vk::ext_", "Spirv", "#include <vk/"].iter().any(|word| seed.text.contains(word));
        let mentions = |word| String::from_utf8_lossy(input).contains(word);
        let is_for_linking = arguments.iter().any(|word| word == "-spirv")
            && arguments.iter().any(|word| word.contains("lib_6"))
            && (mentions("export") || !mentions("[shader("));
        let is_checked = self.subject == Subject::Compiler && !is_inline && !is_for_linking
            || self.subject == Subject::Container && input.starts_with(b"DXBC");
        match outcome {
            Ok(output) if is_checked => self.validate(&output.bytes, arguments).map(|()| true),
            Err(error) if error.kind() == ErrorKind::Internal => Err(last_panic()),
            outcome => Ok(outcome.is_ok()),
        }
    }

    fn suits(&self, seed: &Seed) -> bool {
        match self.subject {
            Subject::Preprocessor => seed.text.contains("#define") || seed.text.contains("#if"),
            Subject::RootSignature => seed.text.contains("DescriptorTable") || seed.text.contains("RootFlags"),
            _ => true,
        }
    }

    /// Returns the first input to show each fault, after a comment that says what it is.
    fn run(&mut self, seeds: &[Seed], numbers: Range<u64>) -> Vec<(u64, String, Vec<u8>)> {
        let seeds: Vec<_> =
            seeds.iter().filter(|seed| self.suits(seed)).map(|seed| (seed, mutate::tokens(&seed.text))).collect();
        let (mut faults, mut kinds, mut accepted) = (Vec::new(), BTreeSet::new(), 0);
        for number in numbers.clone() {
            let random = &mut Rng::with_seed(number);
            let [(seed, tokens), (_, donor)] = [(); 2].map(|()| &seeds[random.usize(..seeds.len())]);
            let targets = if self.subject == Subject::Assembly { 1 } else { 2 };
            let flags = [["", "-spirv"][random.usize(..targets)], ["", "-O3", "-O3", "-Od", "-Zi"][random.usize(..5)]];
            let arguments: Vec<String> = seed.arguments.iter().cloned().chain(flags.map(String::from)).collect();
            let input = match self.subject {
                Subject::Container | Subject::Assembly => match Options::from_args(&arguments)
                    .and_then(|it| self.compiler.compile(&seed.path, &seed.text, &it))
                {
                    Ok(output) if self.subject == Subject::Container => mutate::bytes(random, &output.bytes),
                    Ok(output) => {
                        let listing = hlslc::disassemble(&output.bytes).unwrap_or_default();
                        let code: String = listing
                            .split_inclusive('\n')
                            .filter(|line| !line.starts_with(';') || line.starts_with("; code"))
                            .collect();
                        let tokens = mutate::tokens(&code);
                        mutate::text(random, &tokens, &tokens).into()
                    }
                    Err(_) => continue,
                },
                _ => mutate::text(random, tokens, donor).into(),
            };
            let start = Instant::now();
            let fault = match self.feed(seed, &input, &arguments) {
                Err(fault) => fault,
                // A debug build is slow, and tests do not measure time.
                Ok(_) if !cfg!(debug_assertions) && start.elapsed() > TOO_SLOW => format!("slow: {}", seed.path),
                Ok(is_accepted) => {
                    accepted += u64::from(is_accepted);
                    continue;
                }
            };
            let kind: String =
                fault.chars().filter(|c| !fault.starts_with("invalid") || c.is_alphabetic()).take(90).collect();
            if kinds.insert(kind) {
                println!("{number}: {} {}\n    {}", arguments.join(" "), seed.path, fault.replace('\n', "\n    "));
                faults.push((number, fault, input));
            }
        }
        println!("{} inputs, {accepted} accepted, {} kinds of fault", numbers.count(), faults.len());
        faults
    }
}

fn last_panic() -> String {
    PANIC.lock().map(|message| message.clone()).unwrap_or_default()
}

fn fuzz(subject: Subject, validates: bool, seeds: &[Seed], numbers: Range<u64>) -> Vec<(u64, String, Vec<u8>)> {
    let mut fuzzer =
        Fuzzer { subject, validates, compiler: Compiler::new(), validated: HashSet::new(), hasher: RandomState::new() };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(SMALL_STACK).spawn_scoped(scope, || fuzzer.run(seeds, numbers));
        worker.expect("a thread starts").join().expect("the fuzzer itself does not panic")
    })
}

fn run(arguments: &[String]) -> Result<bool, Box<dyn std::error::Error>> {
    let [subject, numbers, paths @ ..] = arguments else { return Err(USAGE.into()) };
    let subject = SUBJECTS.iter().find(|known| known.0 == subject).ok_or(USAGE)?.1;
    let (first, end) = numbers.split_once("..").ok_or(USAGE)?;
    let (validates, mut seeds) = (paths.first().is_some_and(|path| path == "--validate"), Vec::new());
    paths[validates.into()..].iter().try_for_each(|path| seeds::gather(Path::new(path), &mut seeds))?;
    if seeds.is_empty() {
        return Err(USAGE.into());
    }
    panic::set_hook(Box::new(|panic| drop(PANIC.lock().map(|mut message| *message = panic.to_string()))));
    let faults = fuzz(subject, validates, &seeds, first.parse()?..end.parse()?);
    faults.iter().try_for_each(|(number, _, input)| fs::write(format!("fault-{number}"), input))?;
    Ok(faults.is_empty())
}

fn main() -> ExitCode {
    let is_clean = run(&env::args().skip(1).collect::<Vec<_>>()).inspect_err(|error| eprintln!("{error}"));
    if is_clean.unwrap_or(false) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[test]
fn a_short_run_finds_no_fault() {
    let mut seeds = Vec::new();
    for folder in ["errors", "execution", "output"] {
        seeds::gather(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder), &mut seeds).unwrap();
    }
    for (name, subject) in SUBJECTS {
        assert!(fuzz(subject, false, &seeds, 0..1000).is_empty(), "in the {name}");
    }
}
