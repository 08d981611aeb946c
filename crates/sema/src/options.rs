//! What the flags say about the language.

use hlslc_interface::{Profile, Target};

/// `-HV`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LanguageVersion {
    V2016 = 2016,
    V2017 = 2017,
    V2018 = 2018,
    #[default]
    V2021 = 2021,
    /// The discriminant is the value of `__HLSL_VERSION`.
    V202x = 2029,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub target: Target,
    pub profile: Profile,
    /// `-E`. A library ignores it.
    pub entry: String,
    pub version: LanguageVersion,
    /// `-enable-16bit-types`.
    pub native_16bit_types: bool,
    /// `-Zpr`.
    pub row_major: bool,
    /// `-Gec`: uniforms may be written to.
    pub backwards_compatible: bool,
    /// On by default from Shader Model 6.7; `-enable-payload-qualifiers` and `-disable-payload-qualifiers`.
    pub payload_qualifiers: bool,
    /// Whether to look for the warnings that are off by default, which are many.
    pub optional_warnings: bool,
}

impl Options {
    /// What no further flag gives.
    pub fn new(target: Target, profile: Profile) -> Options {
        Options {
            target,
            profile,
            entry: "main".to_owned(),
            version: LanguageVersion::default(),
            native_16bit_types: false,
            row_major: false,
            backwards_compatible: false,
            payload_qualifiers: profile.model.minor >= 7,
            optional_warnings: false,
        }
    }
}
