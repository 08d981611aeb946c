//! Linking compiled libraries.

mod spirv;

use std::panic::{AssertUnwindSafe, catch_unwind};

use hlslc_interface::{Profile, Target};
use hlslc_source::{Diagnostics, Severity, SourceMap};

use crate::worker::on_worker;
use crate::{Error, ErrorKind, Options, Output, package};

/// A compiled library that is ready to be linked, any number of times and on any thread.
pub struct Library {
    name: String,
    code: Code,
}

enum Code {
    Dxil(Box<hlslc_dxil::Library>),
    Spirv(Box<rspirv::dr::Module>),
}

impl Library {
    /// Reads what a `lib` profile gave, with hlslc or with DXC. `name` stands for it in messages.
    pub fn new(name: &str, bytes: &[u8]) -> Result<Library, Error> {
        let code = match crate::inspect::is_spirv(bytes) {
            true => crate::inspect::load_spirv(bytes)
                .map(|module| Code::Spirv(Box::new(module)))
                .map_err(|reason| format!("cannot link '{name}': {reason}")),
            false => hlslc_dxil::Library::read(name, bytes).map(|library| Code::Dxil(Box::new(library))),
        };
        Ok(Library { name: name.into(), code: code.map_err(Error::source)? })
    }
}

impl std::fmt::Debug for Library {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Library").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Links libraries into one shader, or into another library, as `-link` does. The options name the profile and the entry point.
///
/// ```
/// use hlslc::{Compiler, Library, Options};
///
/// let options = Options::from_args(["-T", "lib_6_3"])?;
/// let compile = |name, source| Library::new(name, &Compiler::new().compile(name, source, &options)?.bytes);
/// let shader = compile("shader", r#"float4 tint(); [shader("pixel")] float4 main() : SV_Target { return tint(); }"#)?;
/// let red = compile("red", "export float4 tint() { return float4(1, 0, 0, 1); }")?;
/// let output = hlslc::link(&[&shader, &red], &Options::from_args(["-T", "ps_6_0"])?)?;
/// assert!(output.bytes.starts_with(b"DXBC"));
/// # Ok::<(), hlslc::Error>(())
/// ```
pub fn link(libraries: &[&Library], options: &Options) -> Result<Output, Error> {
    let options = &*package::with_part_files(options, |path| crate::Includes::read(&crate::FileSystem, path))?;
    on_worker(|| link_here(libraries, options)).map_err(Error::internal)?
}

/// As [`link`], on a worker thread and with the part files read.
pub fn link_here(libraries: &[&Library], options: &Options) -> Result<Output, Error> {
    let profile =
        options.profile().ok_or_else(|| Error::options("no profile; name one with -T, such as -T ps_6_0".into()))?;
    if options.describes_source() && options.target == Target::Dxil {
        return Err(Error::options("a linked shader cannot have debug information".into()));
    }
    let is_spirv = libraries.first().is_some_and(|library| matches!(library.code, Code::Spirv(_)));
    let run = || match is_spirv || options.target == Target::Spirv {
        true => link_spirv(libraries, profile, options),
        false => link_dxil(libraries, profile, options),
    };
    let bytes = guarded(run)?;
    let dependencies = libraries.iter().map(|library| library.name.clone()).collect();
    let output = Output::new(bytes, dependencies);
    package::finish(output, options, &SourceMap::default(), None)
}

fn link_spirv(libraries: &[&Library], profile: Profile, options: &Options) -> Result<Vec<u8>, Error> {
    let modules = libraries.iter().map(|library| match &library.code {
        Code::Spirv(module) => Ok((&*library.name, &**module)),
        Code::Dxil(_) => Err(format!("cannot link '{}': it is DXIL, and the output is SPIR-V", library.name)),
    });
    let modules: Vec<_> = modules.collect::<Result<_, _>>().map_err(Error::source)?;
    spirv::link(&modules, profile, &options.entry, &options.library.exports).map_err(Error::source)
}

fn link_dxil(libraries: &[&Library], profile: Profile, options: &Options) -> Result<Vec<u8>, Error> {
    let modules = libraries.iter().map(|library| match &library.code {
        Code::Dxil(module) => Ok(&**module),
        Code::Spirv(_) => Err(format!("cannot link '{}': it is SPIR-V, and the output is DXIL", library.name)),
    });
    let modules: Vec<_> = modules.collect::<Result<_, _>>().map_err(Error::source)?;
    let (exports, exports_shaders_only) = (&options.library.exports[..], options.library.export_shaders_only);
    let goal = hlslc_dxil::Goal { profile, entry: &options.entry, exports, exports_shaders_only };
    let mut diagnostics = Diagnostics::default();
    hlslc_dxil::link(&modules, &goal, &options.direct3d, &mut diagnostics).ok_or_else(|| errors(&diagnostics))
}

/// Makes a signed container of DXIL's assembly or bare bitcode. It must run on a worker thread.
pub fn assemble(name: &str, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let mut diagnostics = Diagnostics::default();
    guarded(|| hlslc_dxil::assemble(name, bytes, &mut diagnostics).ok_or_else(|| errors(&diagnostics)))
}

fn guarded(work: impl FnOnce() -> Result<Vec<u8>, Error>) -> Result<Vec<u8>, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::internal("internal compiler error in the linker".into()))?
}

/// Compiled code has no source lines, and what could be warned about was when it was compiled.
fn errors(diagnostics: &Diagnostics) -> Error {
    let errors = diagnostics.list().iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    let diagnostics = Vec::from_iter(errors.map(|error| crate::Diagnostic::unplaced(error.message.clone())));
    Error {
        kind: ErrorKind::Source,
        messages: diagnostics.iter().map(|error| format!("error: {}\n", error.message)).collect(),
        diagnostics,
    }
}
