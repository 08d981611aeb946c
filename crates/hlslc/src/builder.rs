//! Options from typed values.

use crate::{Error, Options, Stage, Target};

/// Makes [`Options`] without spelling flags.
///
/// ```
/// use hlslc::{Options, Stage, Target};
///
/// let typed = Options::builder(Target::Spirv, Stage::Compute, 6).entry("blur").optimize(false).build()?;
/// assert_eq!(typed, Options::from_args(["-spirv", "-T", "cs_6_6", "-E", "blur", "-Od"])?);
/// # Ok::<(), hlslc::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct OptionsBuilder {
    arguments: Vec<String>,
}

impl Options {
    /// For Shader Model 6.`minor`. A ray-tracing or node stage stands for the library that holds it.
    pub fn builder(target: Target, stage: Stage, minor: u8) -> OptionsBuilder {
        let profile = format!("-T{}_6_{minor}", stage.profile_prefix().unwrap_or("lib"));
        OptionsBuilder { arguments: vec![profile] }.switch("-spirv", target == Target::Spirv)
    }
}

impl OptionsBuilder {
    fn switch(mut self, flag: &str, is_on: bool) -> Self {
        self.arguments.retain(|argument| argument != flag);
        self.arguments.extend(is_on.then(|| flag.to_owned()));
        self
    }

    /// `-E`. The default is `main`.
    pub fn entry(self, name: &str) -> Self {
        self.flags(["-E", name])
    }

    /// `-D`.
    pub fn define(self, name: &str, value: &str) -> Self {
        self.flags(["-D", &format!("{name}={value}")])
    }

    /// `-I`.
    pub fn include_directory(self, path: &str) -> Self {
        self.flags(["-I", path])
    }

    /// False is `-Od`.
    pub fn optimize(self, is_on: bool) -> Self {
        self.switch("-Od", !is_on)
    }

    /// `-Zi`.
    pub fn debug_info(self, is_on: bool) -> Self {
        self.switch("-Zi", is_on)
    }

    /// `-enable-16bit-types`.
    pub fn native_16_bit_types(self, is_on: bool) -> Self {
        self.switch("-enable-16bit-types", is_on)
    }

    /// `-Zpr`.
    pub fn row_major(self, is_on: bool) -> Self {
        self.switch("-Zpr", is_on)
    }

    /// `-WX`.
    pub fn warnings_as_errors(self, is_on: bool) -> Self {
        self.switch("-WX", is_on)
    }

    /// Any others, as [`Options::from_args`] takes them.
    pub fn flags(mut self, flags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.arguments.extend(flags.into_iter().map(|flag| flag.as_ref().to_owned()));
        self
    }

    /// Checks the choices against each other.
    pub fn build(&self) -> Result<Options, Error> {
        Options::from_args(&self.arguments)
    }
}
