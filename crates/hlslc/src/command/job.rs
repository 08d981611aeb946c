//! One command line: compiling its input and writing its outputs.

use std::path::Path;

use hlslc_container::{Container, Tag};
use hlslc_interface::Target;

use super::Transcript;
use super::formats::{c_header, make_rule};
use super::write::write_all;
use crate::args::outputs::Request;
use crate::pipeline::{self, Input, Product, root_signature_container};
use crate::{Compiler, Options, Output};

pub fn run(compiler: &Compiler, options: &Options, request: Request) -> Transcript {
    let mut job = Job { options, request, files: Vec::new(), transcript: Transcript::default() };
    let outcome = job.compile(compiler).and_then(|()| write_all(&job.files));
    let mut transcript = job.transcript;
    if let Err(message) = outcome {
        transcript.stderr += &Transcript::error(&message).stderr;
        transcript.failed = true;
    }
    if let Some(path) = job.request.messages {
        match write_all(&[(path, transcript.stderr.clone().into_bytes())]) {
            // A failed build must say why on the console too.
            Ok(()) if transcript.failed => {}
            Ok(()) => transcript.stderr.clear(),
            Err(message) => {
                return Transcript {
                    stderr: format!("{}error: {message}\n", transcript.stderr),
                    failed: true,
                    ..transcript
                };
            }
        }
    }
    transcript
}

struct Job<'a> {
    options: &'a Options,
    request: Request,
    files: Vec<(String, Vec<u8>)>,
    transcript: Transcript,
}

fn with_extension(path: &str, extension: &str) -> String {
    Path::new(path).with_extension(extension).to_string_lossy().into_owned()
}

impl Job<'_> {
    fn input(&mut self) -> Result<String, String> {
        let request = &mut self.request;
        // Older versions of dxc, like fxc, take `-P output input`.
        if request.preprocess && request.preprocessed.is_none() && request.inputs.len() == 2 {
            let output = request.inputs.iter().position(|path| !Path::new(path).exists() || path.ends_with(".i"));
            request.preprocessed = output.map(|index| request.inputs.remove(index));
        }
        match &request.inputs[..] {
            [] => Err("no input file; --help lists the flags".into()),
            [input] => Ok(input.clone()),
            [first, second, ..] => {
                Err(format!("'{first}' and '{second}' are both input files, and only one is compiled"))
            }
        }
    }

    fn compile(&mut self, compiler: &Compiler) -> Result<(), String> {
        let input = self.input()?;
        if self.request.variable.is_some() && self.request.header.is_none() {
            return Err("-Vn needs -Fh".into());
        }
        let wants_rule = self.request.dependencies_beside_output || self.request.dependencies.is_some();
        let has_no_output =
            [&self.request.object, &self.request.header, &self.request.root_signature, &self.request.hash]
                .iter()
                .all(|path| path.is_none());
        let product = match self.request.dump {
            Some(dump) => dump,
            None if self.request.preprocess => Product::Text,
            None if self.request.only_dependencies || (wants_rule && has_no_output) => Product::Dependencies,
            None => Product::Shader,
        };
        let output = match pipeline::run(&compiler.files, Input { path: &input, text: None }, self.options, product) {
            Ok(output) => output,
            Err(error) => {
                self.transcript = Transcript { stdout: Vec::new(), stderr: format!("{error}\n"), failed: true };
                return Ok(());
            }
        };
        let Output { bytes, messages, dependencies } = output;
        self.transcript.stderr = messages;
        self.list_dependencies(&input, &dependencies)?;
        match product {
            Product::Shader if has_no_output => {
                self.transcript.stderr += "note: the shader compiles, but without -Fo it is not written\n";
            }
            Product::Shader => self.shader_outputs(bytes)?,
            Product::Text => {
                let path = self.request.preprocessed.clone().unwrap_or_else(|| with_extension(&input, "i"));
                self.files.push((path, bytes));
            }
            Product::LoweredIr | Product::OptimizedIr => self.transcript.stdout.extend(bytes),
            Product::Dependencies => {}
        }
        match self.files.iter().find(|(path, _)| dependencies.contains(path)) {
            Some((path, _)) => Err(format!("'{path}' is a source file, and would be overwritten")),
            None => Ok(()),
        }
    }

    fn list_dependencies(&mut self, input: &str, dependencies: &[String]) -> Result<(), String> {
        let request = &self.request;
        if request.show_includes {
            self.transcript.stdout.extend(dependencies[1..].iter().flat_map(|path| format!("{path}\n").into_bytes()));
        }
        let target = request.object.as_deref().or(request.header.as_deref()).unwrap_or(input);
        let beside_output = request.dependencies_beside_output.then(|| with_extension(target, "d"));
        match request.dependencies.clone().or(beside_output) {
            Some(path) => self.files.push((path, make_rule(target, dependencies)?.into_bytes())),
            None if request.only_dependencies => {
                self.transcript.stdout.extend(make_rule(target, dependencies)?.bytes())
            }
            None => {}
        }
        Ok(())
    }

    fn shader_outputs(&mut self, mut bytes: Vec<u8>) -> Result<(), String> {
        let request = &self.request;
        if request.root_signature.is_some() || request.hash.is_some() || request.strip_root_signature {
            let mut container = Container::read(&bytes).unwrap_or_default();
            if let Some(path) = &request.root_signature {
                let part =
                    container.part(Tag::ROOT_SIGNATURE).ok_or("-Frs needs a DXIL shader with a root signature")?;
                self.files.push((path.clone(), root_signature_container(part.to_vec())));
            }
            if let Some(path) = &request.hash {
                let part = container.part(Tag::SHADER_HASH).ok_or("-Fsh needs a DXIL shader")?;
                self.files.push((path.clone(), part.to_vec()));
            }
            if request.strip_root_signature && self.options.target == Target::Dxil && self.options.profile().is_some() {
                container.remove(Tag::ROOT_SIGNATURE);
                bytes = container.signed();
            }
        }
        if let Some(path) = &request.debug_file {
            self.transcript.stderr +=
                &format!("note: debug information is not supported, so '{path}' is not written\n");
        }
        if let Some(path) = &request.header {
            let entry = self.options.entry.replace(|c: char| !c.is_alphanumeric(), "_");
            let variable = request.variable.clone().unwrap_or_else(|| format!("g_{entry}"));
            self.files.push((path.clone(), c_header(&variable, &bytes).into_bytes()));
        }
        self.files.extend(request.object.clone().map(|path| (path, bytes)));
        Ok(())
    }
}
