//! A command line whose source comes from memory and whose outputs stay there.

use std::io;
use std::sync::LazyLock;
use std::sync::mpsc::{Sender, channel};

use hlslc::driver::{self, Encoding, Extras, Input, Kept, Product, Request, Search, Snapshot};
use hlslc::{Error, ErrorKind, FileSystem, Includes, Options, Output};

use crate::ffi::{Status, Unknown};
use crate::result::{Artifact, Kind};
use crate::{blob, path, utils, workers};

/// One for the process, because many engines make a compiler object for each shader.
static KEPT: LazyLock<Kept> = LazyLock::new(Kept::default);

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
    pub options: Options,
    request: Request,
}

/// A status, and the messages that explain it.
pub type Failure = (Status, String);

fn bad_arguments(reason: String) -> Failure {
    (Status::INVALID_ARGUMENT, format!("error: {reason}"))
}

pub fn failure(error: Error) -> Failure {
    (if error.kind() == ErrorKind::Options { Status::INVALID_ARGUMENT } else { Status::FAILED }, error.to_string())
}

impl Invocation {
    /// The last word that is no flag names the source, or else `name` does.
    pub fn parse(name: Option<String>, arguments: &[String]) -> Result<Invocation, Failure> {
        let (options, mut request) = driver::parse_command(arguments).map_err(bad_arguments)?;
        if let Some(flag) = request.flag_for_the_command() {
            return Err(bad_arguments(format!("'{flag}' is for the command, and the library does not take it")));
        }
        request.inputs.splice(..0, name.filter(|name| !name.is_empty()));
        Ok(Invocation { options, request })
    }

    pub fn encoding(&self) -> Encoding {
        driver::encoding(&self.options)
    }

    /// The main artifact is first.
    pub fn run(&self, source: &str, handler: Option<&Unknown>) -> Result<Vec<Artifact>, Failure> {
        let request = &self.request;
        let product = match request.preprocess {
            true => Product::Text,
            false if request.wants_rule() => Product::Dependencies,
            false => Product::Shader,
        };
        let path = request.inputs.last().map_or("hlsl.hlsl", String::as_str);
        let output = self.compile(path, source, product, handler)?;
        let mut artifacts = match product {
            Product::Shader => self.shader_artifacts(&output)?,
            Product::Text => vec![Artifact::new(Kind::Preprocessed, output.bytes).named(&request.preprocessed)],
            _ => {
                let rule = driver::make_rule(request.object.as_deref().unwrap_or(path), &output.dependencies);
                let rule = rule.map_err(bad_arguments)?;
                vec![Artifact::new(Kind::MakeRule, rule.clone()), Artifact::new(Kind::Object, rule)]
            }
        };
        let included = output.dependencies.iter().skip(1).filter(|_| request.show_includes);
        artifacts.push(Artifact::new(Kind::Messages, output.messages).named(&request.messages));
        artifacts.push(Artifact::new(Kind::Remarks, String::from_iter(included.flat_map(|path| [path, "\n"]))));
        Ok(artifacts)
    }

    pub fn link(&self, libraries: &[&hlslc::Library]) -> Result<Vec<Artifact>, Failure> {
        let mut artifacts = self.shader_artifacts(&hlslc::link(libraries, &self.options).map_err(failure)?)?;
        artifacts.push(Artifact::new(Kind::Messages, ""));
        Ok(artifacts)
    }

    fn compile(
        &self,
        path: &str,
        source: &str,
        product: Product,
        handler: Option<&Unknown>,
    ) -> Result<Output, Failure> {
        // As in DXC, the handler gets these paths as they were written.
        let options = driver::with_part_files(&self.options, |path| {
            let handler = handler.ok_or_else(|| io::Error::other("there is no include handler"))?;
            Ok(handler.load_source(path).ok_or(io::ErrorKind::NotFound)?.blob_bytes().to_vec())
        });
        let options = options.map_err(failure)?.into_owned();
        let (reads, asked) = channel();
        // Searching the disk ourselves forgives the wrong letter case, which asking for one path at a time cannot.
        let includes: Box<dyn Includes> = match handler.is_some_and(Unknown::is::<utils::IncludeHandler>) {
            true => Box::new(FileSystem),
            false => Box::new(Caller(reads.clone())),
        };
        drop(reads);
        let load = |path: &str| Some(blob::text_of(&handler?.load_source(&path::normalized(path))?).into_bytes());
        let (path, text) = (path.to_owned(), driver::decode(source.as_bytes()));
        let work = move || {
            let input = Input { path: &path, text: Some(text) };
            driver::run(&mut Search::new(&Snapshot::new(&*includes).reusing(&KEPT)), input, &options, product)
        };
        let answer_reads = || asked.into_iter().for_each(|(path, reply)| drop(reply.send(load(&path))));
        workers::run(work, answer_reads)
            .map_err(|reason| (Status::FAILED, format!("error: {reason}")))?
            .map_err(failure)
    }

    fn shader_artifacts(&self, output: &Output) -> Result<Vec<Artifact>, Failure> {
        let (request, extras) = (&self.request, Extras::of(output));
        let mut artifacts = vec![Artifact::new(Kind::Object, output.bytes.clone()).named(&request.object)];
        if request.disassembly.is_some() {
            let listing = hlslc::disassemble(extras.whole).map_err(failure)?;
            artifacts.push(Artifact::new(Kind::Disassembly, listing).named(&request.disassembly));
        }
        let Some(hash) = extras.hash() else { return Ok(artifacts) };
        let parts = [
            (Kind::Hash, Some(hash), &request.hash),
            (Kind::Reflection, extras.reflection_parts(), &request.reflection_parts),
            (Kind::RootSignature, extras.root_signature(), &request.root_signature),
        ];
        artifacts
            .extend(parts.into_iter().filter_map(|(kind, bytes, name)| Some(Artifact::new(kind, bytes?).named(name))));
        artifacts.extend(driver::pending_pdb(output).cloned().map(Artifact::pdb));
        Ok(artifacts)
    }
}
