//! How to compile: everything that a flag can say, other than which files to read and write.

use hlslc_container::Tag;
use hlslc_container::debug::Argument;
use hlslc_dxil::Denormals;
use hlslc_interface::{BranchHint, LoopHint, Profile, Stage, Target};
use hlslc_rootsig::Version;

use crate::Error;
use crate::args::{self, language::Language};
use crate::encoding::Encoding;
use crate::package::Packaging;
use crate::report::ReportOptions;

/// How to compile a shader.
///
/// ```
/// let base = hlslc::Options::from_args(["-T", "cs_6_6", "-E", "blur", "-enable-16bit-types"])?;
/// let wide = base.clone().define("RADIUS", "8").include_directory("shaders/common");
/// # Ok::<(), hlslc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub(crate) target: Target,
    /// `None` if there was no `-T`, which only preprocessing can do without.
    pub(crate) goal: Option<Goal>,
    pub(crate) entry: String,
    /// False for `-Od` and `-O0`.
    pub(crate) optimize: bool,
    pub(crate) ieee_strict: bool,
    /// `-precise-output`.
    pub(crate) precise_semantics: Vec<String>,
    /// `-Gfa` and `-Gfp`.
    pub(crate) default_hints: (BranchHint, LoopHint),
    pub(crate) denormals: Option<Denormals>,
    pub(crate) auto_binding_space: Option<u32>,
    pub(crate) pack_optimized: bool,
    pub(crate) debug_info: bool,
    /// `-Zs`, which asks for a PDB without a debug module.
    pub(crate) slim_debug_data: bool,
    pub(crate) stripped_parts: Vec<Tag>,
    pub(crate) packaging: Packaging,
    /// The flags, as a PDB records them. Empty where there can be none, so that their spelling makes no difference.
    pub(crate) arguments: Vec<Argument>,
    /// Of the text outputs of the command and of `libdxcompiler`.
    pub(crate) encoding: Encoding,
    pub(crate) library: Library,
    pub(crate) preprocess: hlslc_preprocess::Options,
    pub(crate) language: Language,
    pub(crate) vulkan: hlslc_spirv::Options,
    pub(crate) direct3d: hlslc_dxil::Options,
    pub(crate) report: ReportOptions,
    pub(crate) time_report: bool,
}

/// What `-T` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Shader(Profile),
    RootSignature(Version),
}

/// The flags that only a `lib_6_x` profile takes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Library {
    pub exports: Vec<String>,
    pub export_shaders_only: bool,
    pub external_by_default: Option<bool>,
}

impl Options {
    /// Reads `dxc`'s flags, in any of their spellings. The input and the flags that name outputs are refused, but for `-Fd`,
    /// which gives the [`Pdb`](crate::Pdb) its name.
    pub fn from_args<I>(arguments: I) -> Result<Options, Error>
    where
        I: IntoIterator,
        I::Item: AsRef<str>,
    {
        let arguments: Vec<String> = arguments.into_iter().map(|argument| argument.as_ref().to_owned()).collect();
        args::parse_options(&arguments).map_err(Error::options)
    }

    /// Defines a macro, as `-D name=value` does.
    #[must_use]
    pub fn define(mut self, name: &str, value: &str) -> Options {
        self.preprocess.defines.push(format!("{name}={value}"));
        self.recording("D", &format!("{name}={value}"))
    }

    /// Adds a directory to search for included files, as `-I` does.
    #[must_use]
    pub fn include_directory(mut self, path: &str) -> Options {
        self.preprocess.include_directories.push(path.to_owned());
        self.recording("I", path)
    }

    fn recording(mut self, flag: &str, value: &str) -> Options {
        if self.makes_pdb() {
            self.arguments.push(Argument::new(flag, value));
        }
        self
    }

    /// Whether the output depends on the whole text of every file, and on how the flags are spelled.
    pub(crate) fn makes_pdb(&self) -> bool {
        (self.debug_info || self.slim_debug_data) && self.target == Target::Dxil
    }

    pub(crate) fn without_preprocessing(&self) -> Options {
        Options {
            preprocess: Default::default(),
            entry: self.entry.clone(),
            precise_semantics: self.precise_semantics.clone(),
            stripped_parts: self.stripped_parts.clone(),
            packaging: self.packaging.clone(),
            arguments: self.arguments.clone(),
            library: self.library.clone(),
            language: self.language.clone(),
            vulkan: self.vulkan.clone(),
            direct3d: self.direct3d.clone(),
            report: self.report.clone(),
            ..*self
        }
    }

    pub(crate) fn is_same_apart_from_defines(&self, other: &Options) -> bool {
        let rest = |options: &Options| {
            let preprocess = options.preprocess.without_defines();
            Options { preprocess, ..options.without_preprocessing() }
        };
        rest(self) == rest(other)
    }

    pub(crate) fn without_flags() -> Options {
        Options {
            target: Target::Dxil,
            goal: None,
            entry: "main".into(),
            optimize: true,
            ieee_strict: false,
            precise_semantics: Vec::new(),
            default_hints: Default::default(),
            denormals: None,
            auto_binding_space: None,
            pack_optimized: false,
            debug_info: false,
            slim_debug_data: false,
            stripped_parts: Vec::new(),
            packaging: Packaging::default(),
            arguments: Vec::new(),
            encoding: Encoding::default(),
            library: Library::default(),
            preprocess: hlslc_preprocess::Options::default(),
            language: Language::default(),
            vulkan: hlslc_spirv::Options::default(),
            direct3d: hlslc_dxil::Options::default(),
            report: ReportOptions::default(),
            time_report: false,
        }
    }

    /// Whether the output tells of the source's files and lines, and not only of its tokens.
    pub(crate) fn describes_source(&self) -> bool {
        self.debug_info || self.slim_debug_data || self.vulkan.debug_info != Default::default()
    }

    pub(crate) fn profile(&self) -> Option<Profile> {
        match self.goal? {
            Goal::Shader(profile) => Some(profile),
            Goal::RootSignature(_) => None,
        }
    }

    /// Whether the profile is for Shader Model 6.`minor` or later.
    pub(crate) fn has_model(&self, minor: u8) -> bool {
        self.profile().is_some_and(|profile| profile.model.minor >= minor)
    }

    pub(crate) fn is_library(&self) -> bool {
        self.profile().is_some_and(|profile| profile.stage == Stage::Library)
    }
}
