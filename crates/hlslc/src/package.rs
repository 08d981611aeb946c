//! From the back end's container to what is shipped: debug parts, the PDB, and the parts that flags set or strip.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, io};

use hlslc_container::debug::{self, Argument, CompilerVersion, Sources};
use hlslc_container::{Container, Tag, program_part_like};
use hlslc_dxil::DebugModule;
use hlslc_source::SourceMap;

use crate::args::NEWEST_MODEL;
use crate::{Error, Options, Output, root_signature};

/// The flags that say what goes with the code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Packaging {
    pub embedding: Embedding,
    /// `-Qsource_in_debug_module`.
    pub source_in_module: bool,
    /// `-Qpdb_in_private`.
    pub pdb_in_private: bool,
    pub hashed: Option<Hashed>,
    /// `-Fd`.
    pub pdb_path: Option<String>,
    pub private_data: Option<PartFile>,
    pub root_signature: Option<PartFile>,
}

/// Whether the debug module, and with it the source, goes into the shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Embedding {
    #[default]
    No,
    Asked,
    /// The caller has given it no other place to go.
    LastResort,
}

/// What the shader's hash is taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Hashed {
    Code,
    CodeAndSources,
}

/// A file that a flag puts into the container.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PartFile {
    pub path: String,
    /// Empty until [`with_part_files`] has read it.
    pub contents: Arc<[u8]>,
}

/// The first validator that allows a `HASH` part.
const FIRST_VALIDATOR_WITH_HASH: u8 = 5;

/// What the library and its PDBs say that they are.
pub fn compiler_version() -> CompilerVersion {
    CompilerVersion {
        major: 1,
        // Programs take DXC 1.n to compile Shader Model 6.n, and ask for the newest that the device has too.
        minor: NEWEST_MODEL.into(),
        // Programs put the commit in the keys of their shader caches, so it is our own version.
        commit: concat!("hlslc-", env!("CARGO_PKG_VERSION")).into(),
        description: concat!("hlslc ", env!("CARGO_PKG_VERSION")).into(),
        ..CompilerVersion::default()
    }
}

/// The files that `-setprivate` and `-setrootsignature` name.
pub fn part_files(options: &Options) -> impl Iterator<Item = &str> {
    let Packaging { private_data, root_signature, .. } = &options.packaging;
    private_data.iter().chain(root_signature).map(|file| &*file.path)
}

/// The options, with the contents of those files.
pub fn with_part_files(
    options: &Options,
    read: impl Fn(&str) -> io::Result<Vec<u8>>,
) -> Result<Cow<'_, Options>, Error> {
    if part_files(options).next().is_none() {
        return Ok(Cow::Borrowed(options));
    }
    let mut options = options.clone();
    for file in options.packaging.private_data.iter_mut().chain(&mut options.packaging.root_signature) {
        let contents =
            read(&file.path).map_err(|error| Error::source(format!("cannot read '{}': {error}", file.path)))?;
        file.contents = contents.into();
    }
    Ok(Cow::Owned(options))
}

/// For a caller that will not save the PDB: as in DXC, `-Zi` then embeds what it makes, unless a flag says otherwise.
pub fn embed_as_last_resort(options: &mut Options) {
    let is_settled =
        options.packaging.embedding != Embedding::No || options.stripped_parts.contains(&Tag::DEBUG_MODULE);
    if options.debug_info && options.makes_pdb() && !is_settled {
        options.packaging.embedding = Embedding::LastResort;
        options.arguments.push(Argument::new("Qembed_debug", ""));
    }
}

/// For the command, which saves a PDB only under `-Fd`, and always has one to save there.
pub fn settle_debug_output(options: &mut Options) {
    match options.packaging.pdb_path {
        Some(_) => options.slim_debug_data = true,
        None => embed_as_last_resort(options),
    }
}

/// All that a PDB is made from. Making one takes as long as compiling does, and most callers that embed it never ask.
pub struct PendingPdb {
    /// The name by which the shader asks for it.
    pub name: String,
    shader: Container,
    sources: Sources,
    module: Option<DebugModule>,
    source_in_module: bool,
}

impl fmt::Debug for PendingPdb {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("PendingPdb").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Whether [`finish`] has anything to do. If so it signs the container, and the back end need not.
pub(crate) fn is_repackaged(options: &Options) -> bool {
    options.packaging != Packaging::default()
        || !options.stripped_parts.is_empty()
        || options.makes_pdb()
        || predates_hashes(options)
}

fn predates_hashes(options: &Options) -> bool {
    options.direct3d.validator_version.is_some_and(|minor| minor < FIRST_VALIDATOR_WITH_HASH)
}

/// Completes a shader that has just been compiled. Any other output is left as it is.
pub(crate) fn finish(
    mut output: Output,
    options: &Options,
    map: &SourceMap,
    debug_module: Option<DebugModule>,
) -> Result<Output, Error> {
    let packaging = &options.packaging;
    if !is_repackaged(options) {
        return Ok(output);
    }
    let Some(mut container) = read_shader(&output.bytes) else { return Ok(output) };
    let sources = options.makes_pdb().then(|| sources(map, options));
    if let Some(sources) = sources.as_ref().filter(|_| packaging.hashed == Some(Hashed::CodeAndSources)) {
        container.set(Tag::SHADER_HASH, sources.hash_part(container.part(Tag::PROGRAM).unwrap_or_default()));
    }
    let name = pdb_name(&container, packaging);
    if sources.is_some() || packaging.hashed.is_some() || packaging.pdb_path.is_some() {
        let part = debug::name_part(&name).ok_or_else(|| Error::options("the name after -Fd is too long".into()))?;
        container.set(Tag::DEBUG_NAME, part);
    }
    let source_in_module = packaging.source_in_module;
    let pdb = sources.map(|sources| PendingPdb {
        name,
        shader: container.clone(),
        sources,
        module: debug_module,
        source_in_module,
    });
    if let Some(pdb) = pdb.as_ref().filter(|_| packaging.pdb_in_private) {
        container.set(Tag::PRIVATE_DATA, pdb.bytes());
    }
    let embeds = packaging.embedding != Embedding::No && !options.stripped_parts.contains(&Tag::DEBUG_MODULE);
    if let Some(PendingPdb { module: Some(module), sources, .. }) = pdb.as_ref().filter(|_| embeds) {
        container.set(Tag::DEBUG_MODULE, module_part(&container, &module.bitcode(Some(sources))));
        if packaging.embedding == Embedding::LastResort && !options.report.no_warnings {
            const WARNING: &str = "warning: without -Fd, the debug information and the source are embedded in the \
                                   shader; -Qembed_debug or -Qstrip_debug settles it\n";
            output.messages.insert_str(0, WARNING);
        }
    }
    output.pending_pdb = pdb.map(Arc::new);
    set_parts(&mut container, packaging)?;
    let stripped = options.stripped_parts.iter().copied().chain(predates_hashes(options).then_some(Tag::SHADER_HASH));
    Ok(strip(output, container, stripped, Container::signed))
}

/// Sets and strips the parts of a shader that was compiled earlier. One that was not signed stays so.
pub(crate) fn edit(output: Output, options: &Options) -> Result<Output, Error> {
    let sets_parts = part_files(options).next().is_some();
    match read_shader(&output.bytes) {
        None if sets_parts => Err(Error::source("-setprivate and -setrootsignature need a DXIL shader".into())),
        Some(mut container) if sets_parts || !options.stripped_parts.is_empty() => {
            set_parts(&mut container, &options.packaging)?;
            let write = if Container::is_signed(&output.bytes) { Container::signed } else { Container::unsigned };
            Ok(strip(output, container, options.stripped_parts.iter().copied(), write))
        }
        _ => Ok(output),
    }
}

fn read_shader(bytes: &[u8]) -> Option<Container> {
    Container::read_unsigned(bytes).filter(|container| container.part(Tag::PROGRAM).is_some())
}

fn set_parts(container: &mut Container, packaging: &Packaging) -> Result<(), Error> {
    if let Some(PartFile { path, contents }) = &packaging.root_signature {
        root_signature::attach(container, path, contents)?;
    }
    if let Some(file) = &packaging.private_data {
        container.set(Tag::PRIVATE_DATA, file.contents.to_vec());
    }
    Ok(())
}

fn strip(
    mut output: Output,
    mut container: Container,
    stripped: impl Iterator<Item = Tag>,
    write: fn(&Container) -> Vec<u8>,
) -> Output {
    for tag in stripped {
        if container.part(tag).is_some() {
            output.unstripped.get_or_insert_with(|| write(&container));
            container.remove(tag);
        }
    }
    Output { bytes: write(&container), ..output }
}

/// The main file, then the others by name.
fn sources(map: &SourceMap, options: &Options) -> Sources {
    // The first holds the predefined macros.
    let mut files = map.files().skip(1);
    let main = files.next();
    let others: BTreeMap<_, _> = files.filter(|file| Some(file.0) != main.map(|main| main.0)).collect();
    let files = main.into_iter().chain(others).map(|(name, text)| (name.into(), text.into()));
    Sources { files: files.collect(), arguments: options.arguments.clone() }
}

fn digest(container: &Container) -> [u8; 16] {
    container.part(Tag::SHADER_HASH).and_then(<[u8]>::last_chunk).copied().unwrap_or_default()
}

/// Whether `-Fd` names a folder, in which the PDB has a name made from the hash.
pub fn is_folder(pdb_path: &str) -> bool {
    pdb_path.ends_with(['/', '\\'])
}

fn pdb_name(container: &Container, packaging: &Packaging) -> String {
    let given = packaging.pdb_path.clone().filter(|path| !is_folder(path));
    given.unwrap_or_else(|| format!("{:032x}.pdb", u128::from_be_bytes(digest(container))))
}

fn module_part(shader: &Container, bitcode: &[u8]) -> Vec<u8> {
    program_part_like(shader.part(Tag::PROGRAM).unwrap_or_default(), bitcode)
}

impl PendingPdb {
    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        let PendingPdb { shader, sources, module, source_in_module, .. } = self;
        let mut container = Container::default();
        let copy = |container: &mut Container, tag| container.add(tag, shader.part(tag).unwrap_or_default().to_vec());
        copy(&mut container, Tag::DEBUG_NAME);
        copy(&mut container, Tag::SHADER_HASH);
        let in_module = module.is_some() && *source_in_module;
        if !in_module {
            container.add(Tag::SOURCES, sources.part());
        }
        if module.is_none() {
            // Reflection reads the debug module where there is one.
            copy(&mut container, Tag::STATISTICS);
        }
        container.add(Tag::COMPILER_VERSION, compiler_version().part());
        if let Some(module) = module {
            container.add(Tag::DEBUG_MODULE, module_part(shader, &module.bitcode(in_module.then_some(sources))));
        }
        debug::Pdb { identity: digest(shader), container: container.unsigned() }.to_bytes()
    }
}
