//! One command line: compiling its input and writing its outputs.

use std::path::Path;

use hlslc_container::{Container, Tag};

use super::Transcript;
use super::formats::{c_header, make_rule};
use super::write::write_all;
use crate::args::outputs::Request;
use crate::pipeline::{self, Input, Product, root_signature_container};
use crate::{Compiler, Error, FileSystem, Includes, Options, Output, disassemble, reflect};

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
        let has_no_output = self.request.shader_files().next().is_none();
        let product = match self.request.dump {
            _ if self.request.input_is_compiled => Product::Shader,
            Some(dump) => dump,
            None if self.request.preprocess => Product::Text,
            None if self.request.only_dependencies || (wants_rule && has_no_output) => Product::Dependencies,
            None => Product::Shader,
        };
        let output = match self.request.input_is_compiled {
            true => pipeline::strip(read_compiled(&input)?, self.options),
            false => match pipeline::run(&compiler.files, Input { path: &input, text: None }, self.options, product) {
                Ok(output) => output,
                Err(error) => {
                    self.transcript = Transcript { stdout: Vec::new(), stderr: format!("{error}\n"), failed: true };
                    return Ok(());
                }
            },
        };
        self.transcript.stderr.clone_from(&output.messages);
        self.list_dependencies(&input, &output.dependencies)?;
        match product {
            Product::Shader if has_no_output => {
                self.transcript.stdout.extend(disassemble(output.whole()).map_err(reason)?.bytes())
            }
            Product::Shader => self.shader_outputs(&output)?,
            Product::Text => {
                let path = self.request.preprocessed.clone().unwrap_or_else(|| with_extension(&input, "i"));
                self.files.push((path, output.bytes));
            }
            Product::LoweredIr | Product::OptimizedIr => self.transcript.stdout.extend(output.bytes),
            Product::Dependencies => {}
        }
        match self.files.iter().find(|(path, _)| !self.request.input_is_compiled && output.dependencies.contains(path))
        {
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

    fn shader_outputs(&mut self, output: &Output) -> Result<(), String> {
        let (request, files) = (&self.request, &mut self.files);
        let mut add = |path: &Option<String>, make: &dyn Fn() -> Result<Vec<u8>, String>| match path {
            Some(path) => make().map(|contents| files.push((path.clone(), contents))),
            None => Ok(()),
        };
        let container = || Container::read_unsigned(output.whole()).unwrap_or_default();
        add(&request.root_signature, &|| {
            let part = container().part(Tag::ROOT_SIGNATURE).map(<[u8]>::to_vec);
            Ok(root_signature_container(part.ok_or("-Frs needs a DXIL shader with a root signature")?))
        })?;
        add(&request.hash, &|| Ok(container().part(Tag::SHADER_HASH).ok_or("-Fsh needs a DXIL shader")?.to_vec()))?;
        add(&request.reflection_parts, &|| {
            Ok(Some(container().reflection_parts())
                .filter(|parts| !parts.is_empty())
                .ok_or("-Fre needs a DXIL shader with reflection data")?)
        })?;
        add(&request.reflection_json, &|| reflect(output.whole()).map(String::into_bytes).map_err(reason))?;
        add(&request.disassembly, &|| disassemble(output.whole()).map(String::into_bytes).map_err(reason))?;
        // A build system may wait for this file. One in a directory would be named by a hash, so none can.
        add(&request.debug_file.clone().filter(|path| !path.ends_with(['/', '\\'])), &|| Ok(Vec::new()))?;
        add(&request.header, &|| {
            let entry = self.options.entry.replace(|c: char| !c.is_alphanumeric(), "_");
            let variable = request.variable.clone().unwrap_or_else(|| format!("g_{entry}"));
            Ok(c_header(&variable, &output.bytes).into_bytes())
        })?;
        add(&request.object, &|| Ok(output.bytes.clone()))
    }
}

fn reason(error: Error) -> String {
    error.to_string().trim_start_matches("error: ").into()
}

fn read_compiled(path: &str) -> Result<Output, String> {
    let bytes = FileSystem.read(path).map_err(|error| format!("cannot read '{path}': {error}"))?;
    if Container::read_unsigned(&bytes).is_none() && !bytes.starts_with(&rspirv::spirv::MAGIC_NUMBER.to_le_bytes()) {
        return Err(format!("'{path}' is neither a DXIL container nor a SPIR-V module"));
    }
    Ok(Output { bytes, messages: String::new(), dependencies: vec![path.into()], unstripped: None })
}
