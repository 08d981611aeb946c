//! What a command line reads and writes, known before it runs.

use std::path::Path;

use hlslc::Options;
use hlslc::driver::{self, Product, Request};

use crate::identity::Identity;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Object,
    Header,
    RootSignature,
    Hash,
    Disassembly,
    ReflectionParts,
    ReflectionJson,
    DebugData,
    PrivateData,
    Preprocessed,
    Rule,
    Messages,
}

/// A file to write.
pub struct Destination {
    pub kind: Kind,
    pub path: String,
    pub identity: Option<Identity>,
}

impl Destination {
    pub fn exists(&self) -> bool {
        matches!(self.identity, Some(Identity::Existing(_)))
    }
}

pub struct Plan {
    pub options: Options,
    pub request: Request,
    pub input: String,
    /// The response files and the batch file that the command line came from.
    pub argument_files: Vec<String>,
    pub product: Product,
    pub destinations: Vec<Destination>,
    /// Where the PDB goes, if it is to be named by the shader's hash.
    pub pdb_folder: Option<String>,
    /// What the make rule says is made.
    pub rule_target: String,
    /// Whether no flag names a file for the shader, so that its disassembly is printed.
    pub prints_shader: bool,
}

fn with_extension(path: &str, extension: &str) -> String {
    Path::new(path).with_extension(extension).to_string_lossy().into_owned()
}

fn take_input(request: &mut Request) -> Result<String, String> {
    // Older versions of dxc, like fxc, take `-P output input`.
    if request.preprocess && request.preprocessed.is_none() && request.inputs.len() == 2 {
        let inputs = &request.inputs;
        let output = inputs.iter().position(|path| path.ends_with(".i"));
        let output = output.or_else(|| inputs.iter().position(|path| !Path::new(&path.replace('\\', "/")).exists()));
        request.preprocessed = output.map(|index| request.inputs.remove(index));
    }
    match &request.inputs[..] {
        [_, _, ..] if request.links => Ok(request.inputs.join(";")),
        [] => Err("no input file; --help lists the flags".into()),
        [input] => Ok(input.clone()),
        [first, second, ..] => Err(format!("'{first}' and '{second}' are both input files, and only one is compiled")),
    }
}

impl Plan {
    pub fn new(mut options: Options, mut request: Request, argument_files: Vec<String>) -> Result<Plan, String> {
        // A file of arguments may have been written on Windows. A shell's own paths are left as they are.
        let native = |path: &str| match cfg!(windows) || argument_files.is_empty() {
            true => path.to_owned(),
            false => path.replace('\\', "/"),
        };
        let input = take_input(&mut request)?;
        let input = if Path::new(&input).exists() { input } else { native(&input) };
        if request.variable.is_some() && request.header.is_none() {
            return Err("-Vn needs -Fh".into());
        }
        if request.extracts_root_signature && request.object.is_none() {
            return Err("-extractrootsignature needs -Fo".into());
        }
        if [request.recompiles, request.input_is_compiled, request.links, request.assembles]
            .into_iter()
            .filter(|&is_given| is_given)
            .count()
            > 1
        {
            return Err("only one of -recompile, -dumpbin, -link and --assemble can be used".into());
        }
        if !request.recompiles {
            driver::settle_debug_output(&mut options);
        }
        let pdb_folder = request.debug_file.as_deref().filter(|path| driver::is_folder(path)).map(native);
        let mut files = vec![
            (if request.extracts_root_signature { Kind::RootSignature } else { Kind::Object }, request.object.clone()),
            (Kind::DebugData, request.debug_file.clone().filter(|_| pdb_folder.is_none())),
            (Kind::PrivateData, request.private_data.clone()),
            (Kind::Header, request.header.clone()),
            (Kind::RootSignature, request.root_signature.clone()),
            (Kind::Hash, request.hash.clone()),
            (Kind::Disassembly, request.disassembly.clone()),
            (Kind::ReflectionParts, request.reflection_parts.clone()),
            (Kind::ReflectionJson, request.reflection_json.clone()),
        ];
        let prints_shader = files.iter().all(|(_, path)| path.is_none())
            && pdb_folder.is_none()
            && request.root_signature_to_verify.is_none();
        let product = match request.dump {
            _ if request.input_is_compiled || request.links || request.assembles => Product::Shader,
            Some(dump) => dump,
            None if request.preprocess => Product::Text,
            None if request.only_dependencies || (request.wants_rule() && prints_shader) => Product::Dependencies,
            None => Product::Shader,
        };
        if product != Product::Shader {
            files.clear();
        }
        if product == Product::Text {
            files
                .push((Kind::Preprocessed, request.preprocessed.clone().or_else(|| Some(with_extension(&input, "i")))));
        }
        let rule_target = request.object.as_deref().or(request.header.as_deref()).map_or_else(|| input.clone(), native);
        let beside_output = request.dependencies_beside_output.then(|| with_extension(&rule_target, "d"));
        files.push((Kind::Rule, request.dependencies.clone().or(beside_output)));
        files.push((Kind::Messages, request.messages.clone()));

        let mut destinations = Vec::<Destination>::new();
        for (kind, path) in files.into_iter().filter_map(|(kind, path)| Some((kind, native(&path?)))) {
            let identity = Identity::of(&path);
            if let Some(other) = destinations.iter().find(|other| identity.is_some() && other.identity == identity) {
                return Err(format!("the outputs '{}' and '{path}' are the same file", other.path));
            }
            destinations.push(Destination { kind, path, identity });
        }
        Ok(Plan {
            options,
            request,
            input,
            argument_files,
            product,
            destinations,
            pdb_folder,
            rule_target,
            prints_shader,
        })
    }

    /// The inputs of `-link`.
    pub fn libraries(&self) -> impl Iterator<Item = &str> {
        self.input.split(';').filter(|path| self.request.links && !path.is_empty())
    }

    /// What it reads other than as source.
    pub fn other_inputs(&self) -> impl Iterator<Item = &str> {
        let Request { recompiles, input_is_compiled, assembles, root_signature_to_verify, .. } = &self.request;
        let input = (recompiles | input_is_compiled | assembles).then_some(&*self.input);
        self.libraries()
            .chain(input)
            .chain(root_signature_to_verify.as_deref())
            .chain(driver::part_files(&self.options))
    }

    pub fn destination(&self, kind: Kind) -> Option<&Destination> {
        self.destinations.iter().find(|destination| destination.kind == kind)
    }
}
