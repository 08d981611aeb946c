//! A command line whose source comes from memory and whose outputs stay there, as `libdxcompiler` runs it.

use std::io;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use hlslc_container::{Container, Tag};
use hlslc_interface::Target;

use super::formats::make_rule;
use crate::args::{self, outputs::Request};
use crate::files::FileCache;
use crate::pipeline::{self, Input, Product, root_signature_container};
use crate::stack::large_stack;
use crate::{Error, ErrorKind, FileSystem, Includes, Options, Output};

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

impl Invocation {
    pub fn parse(arguments: &[String]) -> Result<Invocation, Error> {
        let (options, request) = args::parse_command(arguments).map_err(Error::options)?;
        Ok(Invocation { options, request })
    }

    /// Without a loader, includes come from the file system.
    pub fn run(&self, source: &str, loader: Option<Loader>) -> Result<Artifacts, Error> {
        let request = &self.request;
        let wants_rule =
            request.only_dependencies || request.dependencies_beside_output || request.dependencies.is_some();
        let product = match request.preprocess {
            true => Product::Text,
            false if wants_rule => Product::Dependencies,
            false => Product::Shader,
        };
        let path = request.inputs.first().map_or("hlsl.hlsl", String::as_str);
        let output = self.compile(Input { path, text: Some(crate::decode(source.as_bytes())) }, product, loader)?;
        let mut artifacts = match product {
            Product::Shader => self.shader_artifacts(&output)?,
            Product::Text => vec![(Artifact::Preprocessed, output.bytes, request.preprocessed.clone())],
            _ => {
                let rule = make_rule(request.object.as_deref().unwrap_or(path), &output.dependencies);
                let rule = rule.map_err(Error::options)?.into_bytes();
                vec![(Artifact::MakeRule, rule.clone(), None), (Artifact::Object, rule, None)]
            }
        };
        artifacts.push((Artifact::Messages, output.messages.into(), request.messages.clone()));
        Ok(artifacts)
    }

    fn compile(&self, input: Input, product: Product, loader: Option<Loader>) -> Result<Output, Error> {
        let (reads, asked) = channel();
        let includes: Box<dyn Includes> = if loader.is_some() { Box::new(Caller(reads)) } else { Box::new(FileSystem) };
        let failure = |reason: &str| Error { kind: ErrorKind::Internal, messages: format!("error: {reason}") };
        thread::scope(|scope| {
            let work = move || pipeline::run(&FileCache::new(includes), input, &self.options, product);
            let worker = large_stack().spawn_scoped(scope, work).map_err(|_| failure("cannot start a thread"))?;
            if let Some(loader) = loader {
                asked.into_iter().for_each(|(path, reply)| drop(reply.send(loader(&path))));
            }
            worker.join().map_err(|_| failure("internal compiler error"))?
        })
    }

    fn shader_artifacts(&self, output: &Output) -> Result<Artifacts, Error> {
        let request = &self.request;
        let mut artifacts = vec![(Artifact::Object, output.bytes.clone(), request.object.clone())];
        if request.disassembly.is_some() {
            artifacts.push((
                Artifact::Disassembly,
                crate::disassemble(output.whole())?.into(),
                request.disassembly.clone(),
            ));
        }
        let container = Container::read_unsigned(output.whole()).unwrap_or_default();
        let Some(hash) = container.part(Tag::SHADER_HASH) else { return Ok(artifacts) };
        artifacts.push((Artifact::Hash, hash.into(), request.hash.clone()));
        artifacts.push((Artifact::Reflection, container.reflection_parts(), request.reflection_parts.clone()));
        if let Some(part) = container.part(Tag::ROOT_SIGNATURE) {
            artifacts.push((
                Artifact::RootSignature,
                root_signature_container(part.into()),
                request.root_signature.clone(),
            ));
        }
        // Programs that pass -Zi go on to save this without asking whether it is there.
        if self.options.debug_info && self.options.target == Target::Dxil {
            let by_hash = || format!("{:032x}.pdb", hash.last_chunk().map_or(0, |&bytes| u128::from_be_bytes(bytes)));
            let name = request.debug_file.clone().filter(|path| !path.ends_with(['/', '\\']));
            artifacts.push((Artifact::DebugData, Vec::new(), Some(name.unwrap_or_else(by_hash))));
        }
        Ok(artifacts)
    }
}
