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

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub target: Target,
    /// Chooses among registers such as `register(ps, t0)`, and does nothing else.
    pub profile: Profile,
    /// From Shader Model 6.6.
    pub has_descriptor_heaps: bool,
    /// Long vectors, query flags and `REORDER_SCOPE`.
    pub is_from_model_6_9: bool,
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
    /// Whether to fill in [`crate::Unit::names`].
    pub records_names: bool,
    /// The offsets whose names get [`crate::Unit::descriptions`].
    pub described: Vec<std::ops::Range<u32>>,
}

impl Options {
    pub fn differs_only_in_profile(&self, other: &Options) -> bool {
        *self == Options { profile: self.profile, ..other.clone() }
    }

    /// What no further flag gives.
    pub fn new(target: Target, profile: Profile) -> Options {
        Options {
            target,
            profile,
            has_descriptor_heaps: profile.model.minor >= 6,
            is_from_model_6_9: profile.model.minor >= 9,
            version: LanguageVersion::default(),
            native_16bit_types: false,
            row_major: false,
            backwards_compatible: false,
            payload_qualifiers: profile.model.minor >= 7,
            optional_warnings: false,
            records_names: false,
            described: Vec::new(),
        }
    }
}
