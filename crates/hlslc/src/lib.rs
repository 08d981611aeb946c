//! An HLSL compiler that writes SPIR-V for Vulkan and signed DXIL for Direct3D 12, and takes `dxc`'s flags.
//!
//! ```
//! use hlslc::{Compiler, Options};
//!
//! let source = "float4 main() : SV_Target { return float4(RED, 0, 0, 1); }";
//! let options = Options::from_args(["-T", "ps_6_0", "-spirv", "-D", "RED=0.5"])?;
//! let output = Compiler::new().compile("red.hlsl", source, &options)?;
//! assert_eq!(output.bytes[..4], 0x0723_0203_u32.to_le_bytes());
//! # Ok::<(), hlslc::Error>(())
//! ```
//!
//! A [`Compiler`] can be shared between threads. It reads included files through [`Includes`].

#![warn(missing_docs)]

#[allow(missing_docs)]
mod analysis;
#[allow(missing_docs)]
mod args;
mod braces;
mod builder;
mod depfile;
mod diagnostic;
#[doc(hidden)]
pub mod driver;
#[allow(missing_docs)]
mod encoding;
mod files;
mod inspect;
mod link;
mod options;
mod package;
#[allow(missing_docs)]
mod pipeline;
#[allow(missing_docs)]
mod recorded;
pub mod reflection;
mod report;
mod reuse;
mod root_signature;
mod worker;

use std::fmt;

pub use builder::OptionsBuilder;
pub use diagnostic::{Diagnostic, Location, Note, Severity};
pub use files::{FileSystem, Includes};
use files::{Search, Snapshot, decode};
#[doc(inline)]
pub use hlslc_interface::{Stage, Target};
pub use inspect::{disassemble, reflect};
pub use link::{Library, link};
pub use options::Options;
use pipeline::{Input, Product};
use reuse::Kept;

/// Compiles shaders, on any number of threads at once.
///
/// Each compilation sees the files as they are then. Work on those that have not changed is reused.
pub struct Compiler {
    includes: Box<dyn Includes>,
    kept: Kept,
}

impl Compiler {
    /// A compiler that reads from the file system.
    pub fn new() -> Compiler {
        Compiler::with_includes(FileSystem)
    }

    /// A compiler that reads files through `includes` alone.
    pub fn with_includes(includes: impl Includes + 'static) -> Compiler {
        Compiler { includes: Box::new(includes), kept: Kept::default() }
    }

    /// Compiles `source`, which is UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// `path` names it in messages, and `#include` looks beside it.
    ///
    /// ```
    /// let options = hlslc::Options::from_args(["-T", "ps_6_0"])?;
    /// let error = hlslc::Compiler::new().compile("a.hlsl", "\n#error no", &options).unwrap_err();
    /// assert!(error.to_string().starts_with("a.hlsl:2:2: error: no"));
    /// # Ok::<(), hlslc::Error>(())
    /// ```
    pub fn compile(&self, path: &str, source: impl AsRef<[u8]>, options: &Options) -> Result<Output, Error> {
        self.run(Input { path, text: Some(decode(source.as_ref())) }, options, Product::Shader)
    }

    /// Reads the file at `path` and compiles it.
    pub fn compile_file(&self, path: &str, options: &Options) -> Result<Output, Error> {
        self.run(Input { path, text: None }, options, Product::Shader)
    }

    /// Runs only the preprocessor, as `-P` does. The output's bytes are UTF-8 text.
    ///
    /// ```
    /// let options = hlslc::Options::from_args(["-D", "SIZE=4"])?;
    /// let output = hlslc::Compiler::new().preprocess("a.hlsl", "int a[SIZE];", &options)?;
    /// assert!(output.bytes.ends_with(b"int a[4];\n"));
    /// # Ok::<(), hlslc::Error>(())
    /// ```
    pub fn preprocess(&self, path: &str, source: impl AsRef<[u8]>, options: &Options) -> Result<Output, Error> {
        self.run(Input { path, text: Some(decode(source.as_ref())) }, options, Product::Text)
    }

    fn run(&self, input: Input, options: &Options, product: Product) -> Result<Output, Error> {
        let options = &*package::with_part_files(options, |path| self.includes.read(path))?;
        let files = Snapshot::new(&*self.includes).reusing(&self.kept);
        worker::on_worker(|| pipeline::run(&mut Search::new(&files), input, options, product).map(Output::with_pdb))
            .map_err(Error::internal)?
    }
}

impl Default for Compiler {
    fn default() -> Compiler {
        Compiler::new()
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").finish_non_exhaustive()
    }
}

/// What a compilation made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// A signed DXIL container, or with `-spirv` a SPIR-V module in little-endian words.
    pub bytes: Vec<u8>,
    /// Warnings as the command prints them. Empty if there are none.
    pub messages: String,
    /// The same warnings, as data.
    pub diagnostics: Vec<Diagnostic>,
    /// The main file and every file that it included, each once.
    pub dependencies: Vec<String>,
    /// For DXIL with `-Zi` or `-Zs`.
    pub pdb: Option<Pdb>,
    /// The container with every part, if a flag has stripped some from `bytes`.
    unstripped: Option<Vec<u8>>,
    /// What `pdb` is made from, once it is wanted.
    pending_pdb: Option<std::sync::Arc<package::PendingPdb>>,
}

impl Output {
    fn new(bytes: Vec<u8>, dependencies: Vec<String>) -> Output {
        Output {
            bytes,
            messages: String::new(),
            diagnostics: Vec::new(),
            dependencies,
            pdb: None,
            unstripped: None,
            pending_pdb: None,
        }
    }

    fn with_pdb(mut self) -> Output {
        self.pdb = self.pending_pdb.take().map(|pdb| Pdb { name: pdb.name.clone(), bytes: pdb.bytes() });
        self
    }
}

/// The file from which a debugger takes a DXIL shader's sources, arguments and debug information.
///
/// ```
/// let options = hlslc::Options::from_args(["-T", "ps_6_0", "-Zi", "-Fd", "empty.pdb"])?;
/// let pdb = hlslc::Compiler::new().compile("a.hlsl", "void main() {}", &options)?.pdb.unwrap();
/// assert_eq!(pdb.name, "empty.pdb");
/// assert!(pdb.bytes.starts_with(b"Microsoft C/C++ MSF 7.00"));
/// # Ok::<(), hlslc::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pdb {
    /// The name by which the shader asks for it: the file after `-Fd`, or else the shader's hash and `.pdb`.
    pub name: String,
    /// The file's contents.
    pub bytes: Vec<u8>,
}

/// Why there is no output. It displays as the command prints it, warnings included.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    messages: String,
    diagnostics: Vec<Diagnostic>,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A flag is unknown, unsupported, malformed or at odds with another.
    Options,
    /// The source is wrong or cannot be read, or a compiled shader is damaged.
    Source,
    /// A bug in the compiler, or a thread that could not be started.
    Internal,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What it displays, as data. One at least is an error.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn new(kind: ErrorKind, message: String) -> Error {
        Error { kind, messages: format!("error: {message}"), diagnostics: vec![Diagnostic::unplaced(message)] }
    }

    fn internal(message: String) -> Error {
        Error::new(ErrorKind::Internal, message)
    }

    fn source(message: String) -> Error {
        Error::new(ErrorKind::Source, message)
    }

    fn options(message: String) -> Error {
        Error::new(ErrorKind::Options, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.messages.trim_end())
    }
}

/// The same as `Display`, so that `unwrap` in a build script shows readable diagnostics.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
