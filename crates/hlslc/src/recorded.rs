//! What a PDB or a shader records of its own compilation, and compiling it again from that.

use std::io;

use hlslc_container::debug::{self, Argument, CompilerVersion, Sources};
use hlslc_container::{Container, Tag, program_bitcode};
use hlslc_reflect::ModuleSources;

use crate::{Includes, Options, args};

#[derive(Clone, Debug, Default)]
pub struct Recorded {
    pub sources: Sources,
    /// `None` for a library, and where nothing is recorded.
    pub entry: Option<String>,
    pub profile: Option<String>,
    /// The name of the PDB.
    pub name: Option<String>,
    /// The contents of the `HASH` part.
    pub hash: Option<Vec<u8>>,
    pub version: Option<CompilerVersion>,
    pub has_debug_module: bool,
}

impl Recorded {
    /// Reads a PDB, a container, the contents of an `ILDB` part or its bare bitcode, whichever compiler made it.
    pub fn read(bytes: &[u8]) -> Result<Recorded, String> {
        let container = Container::read_or_unwrap(bytes);
        let part = |tag| container.as_ref().and_then(|container| container.part(tag));
        let module = match container {
            Some(_) => part(Tag::DEBUG_MODULE),
            None if bytes.starts_with(b"BC") || program_bitcode(bytes).is_some() => Some(bytes),
            None => return Err("it is neither a shader's PDB nor a DXIL container".into()),
        };
        let mut recorded = Recorded {
            name: part(Tag::DEBUG_NAME).and_then(debug::read_name),
            hash: part(Tag::SHADER_HASH).map(<[u8]>::to_vec),
            version: part(Tag::COMPILER_VERSION).and_then(CompilerVersion::read),
            has_debug_module: module.is_some(),
            ..Recorded::default()
        };
        if let Some(part) = part(Tag::SOURCES) {
            recorded.sources = Sources::read(part).ok_or("its sources are damaged")?;
        } else if let Some(module) = module {
            let read = ModuleSources::read(program_bitcode(module).unwrap_or(module));
            let ModuleSources { files, words, entry, profile } = read.ok_or("its debug module is damaged")?;
            recorded.sources = Sources { files, arguments: args::pair_up(&words) };
            (recorded.entry, recorded.profile) = (Some(entry).filter(|name| !name.is_empty()), Some(profile));
        } else if debug::Pdb::is_one(bytes) {
            return Err("it has no sources in a form that can be read".into());
        }
        let last = |flag| recorded.sources.values(flag).filter(|value| !value.is_empty()).last().map(String::from);
        recorded.profile = last("T").or(recorded.profile);
        let is_shader = recorded.profile.as_ref().is_some_and(|profile| !profile.starts_with("lib"));
        recorded.entry = last("E").or(recorded.entry).or(is_shader.then(|| "main".into()));
        Ok(recorded)
    }

    /// The recorded options, followed by those of a new command line.
    pub fn options(&self, added: &Options) -> Result<Options, String> {
        let arguments = self.sources.arguments.iter().chain(&added.arguments);
        // A flag whose value was empty would take the next word for it.
        let words =
            arguments.flat_map(|argument| Argument::words(argument).chain(argument.value.is_empty().then(String::new)));
        args::parse_command(&Vec::from_iter(words)).map(|(options, _)| options)
    }
}

/// The same for every spelling of a path that can be told without a disk.
fn components(path: &str) -> Vec<&str> {
    let mut components = Vec::from_iter(path.starts_with(['/', '\\']).then_some("/"));
    for component in path.split(['/', '\\']).filter(|component| !["", "."].contains(component)) {
        if component == ".." && components.last().is_some_and(|&last| last != "..") {
            components.pop();
        } else {
            components.push(component);
        }
    }
    components
}

/// The recorded files, and no others.
impl Includes for Recorded {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let wanted = components(path);
        let file = self.sources.files.iter().find(|file| components(&file.0) == wanted);
        file.map(|file| file.1.clone().into_bytes()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&self, directory: &str) -> Vec<String> {
        let directory = components(directory);
        let inside = |path| Some(components(path).strip_prefix(&*directory)?.first()?.to_string());
        let mut names: Vec<_> = self.sources.files.iter().filter_map(|file| inside(&file.0)).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}
