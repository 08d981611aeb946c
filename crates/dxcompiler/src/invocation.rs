//! A command line whose source comes from memory and whose outputs stay there.

use std::io;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use hlslc::driver::{self, Extras, Input, Product, Request, Search, Snapshot};
use hlslc::{Error, ErrorKind, FileSystem, Includes, Options, Output};

use crate::ffi::Status;

/// The discriminants are `DXC_OUT_KIND`'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Artifact {
    Object = 1,
    Messages = 2,
    DebugData = 3,
    Hash = 4,
    Disassembly = 5,
    Preprocessed = 6,
    MakeRule = 7,
    Reflection = 8,
    RootSignature = 9,
}

/// Gives an included file's bytes, if there is such a file.
pub type Loader<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// Each artifact with the file name that the flags give it. The main one is first.
type Artifacts = Vec<(Artifact, Vec<u8>, Option<String>)>;

/// Passes each read to the thread that called, where a program expects its include handler to run.
struct Caller(Sender<(String, Sender<Option<Vec<u8>>>)>);

impl Includes for Caller {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (reply, answer) = channel();
        let _ = self.0.send((path.into(), reply));
        answer.recv().ok().flatten().ok_or(io::ErrorKind::NotFound.into())
    }
}

pub struct Invocation {
    options: Options,
    request: Request,
}

/// A status, and the messages that explain it.
type Failure = (Status, String);

fn bad_arguments(reason: String) -> Failure {
    (Status::INVALID_ARGUMENT, format!("error: {reason}"))
}

fn failure(error: Error) -> Failure {
    (if error.kind() == ErrorKind::Options { Status::INVALID_ARGUMENT } else { Status::FAILED }, error.to_string())
}

impl Invocation {
    pub fn parse(arguments: &[String]) -> Result<Invocation, Failure> {
        let (options, request) = driver::parse_command(arguments).map_err(bad_arguments)?;
        Ok(Invocation { options, request })
    }

    /// Without a loader, includes come from the file system.
    pub fn run(&self, source: &str, loader: Option<Loader>) -> Result<Artifacts, Failure> {
        let request = &self.request;
        let product = match request.preprocess {
            true => Product::Text,
            false if request.wants_rule() => Product::Dependencies,
            false => Product::Shader,
        };
        let path = request.inputs.first().map_or("hlsl.hlsl", String::as_str);
        let output = self.compile(Input { path, text: Some(driver::decode(source.as_bytes())) }, product, loader)?;
        let mut artifacts = match product {
            Product::Shader => self.shader_artifacts(&output)?,
            Product::Text => vec![(Artifact::Preprocessed, output.bytes, request.preprocessed.clone())],
            _ => {
                let rule = driver::make_rule(request.object.as_deref().unwrap_or(path), &output.dependencies);
                let rule = rule.map_err(bad_arguments)?.into_bytes();
                vec![(Artifact::MakeRule, rule.clone(), None), (Artifact::Object, rule, None)]
            }
        };
        artifacts.push((Artifact::Messages, output.messages.into(), request.messages.clone()));
        Ok(artifacts)
    }

    fn compile(&self, input: Input, product: Product, loader: Option<Loader>) -> Result<Output, Failure> {
        let (reads, asked) = channel();
        let includes: Box<dyn Includes> = if loader.is_some() { Box::new(Caller(reads)) } else { Box::new(FileSystem) };
        let internal = |reason: &str| (Status::FAILED, format!("error: {reason}"));
        thread::scope(|scope| {
            let work = move || driver::run(&mut Search::new(&Snapshot::new(&*includes)), input, &self.options, product);
            let worker = driver::spawn_worker(scope, work).map_err(|reason| internal(&reason))?;
            if let Some(loader) = loader {
                asked.into_iter().for_each(|(path, reply)| drop(reply.send(loader(&path))));
            }
            worker.join().map_err(|_| internal("internal compiler error"))?.map_err(failure)
        })
    }

    fn shader_artifacts(&self, output: &Output) -> Result<Artifacts, Failure> {
        let (request, extras) = (&self.request, Extras::of(output));
        let mut artifacts = vec![(Artifact::Object, output.bytes.clone(), request.object.clone())];
        if request.disassembly.is_some() {
            let listing = hlslc::disassemble(extras.whole).map_err(failure)?;
            artifacts.push((Artifact::Disassembly, listing.into(), request.disassembly.clone()));
        }
        let Some(hash) = extras.hash() else { return Ok(artifacts) };
        let digest = hash.last_chunk().map_or(0, |&bytes| u128::from_be_bytes(bytes));
        artifacts.push((Artifact::Hash, hash, request.hash.clone()));
        artifacts.push((
            Artifact::Reflection,
            extras.reflection_parts().unwrap_or_default(),
            request.reflection_parts.clone(),
        ));
        artifacts
            .extend(extras.root_signature().map(|it| (Artifact::RootSignature, it, request.root_signature.clone())));
        // Programs that pass -Zi go on to save this without asking whether it is there.
        if driver::wants_debug_data(&self.options) {
            let name = request.debug_file.clone().filter(|path| !path.ends_with(['/', '\\']));
            artifacts.push((
                Artifact::DebugData,
                Vec::new(),
                Some(name.unwrap_or_else(|| format!("{digest:032x}.pdb"))),
            ));
        }
        Ok(artifacts)
    }
}
