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

/// The checker reads those that `Questions` names only through `ask`.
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

/// A set of the options that most declarations do not depend on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Questions(u8);

impl Questions {
    pub const TARGET: Questions = Questions(1);
    pub const PROFILE: Questions = Questions(2);
    pub const HEAPS: Questions = Questions(4);
    pub const PAYLOADS: Questions = Questions(8);

    pub fn with(self, more: Questions) -> Questions {
        Questions(self.0 | more.0)
    }

    pub fn overlap(self, other: Questions) -> bool {
        self.0 & other.0 != 0
    }
}

impl Options {
    /// What the two answer differently. `None` if they differ in something that any declaration may depend on.
    pub(crate) fn differences(&self, other: &Options) -> Option<Questions> {
        let Options { target, profile, has_descriptor_heaps, payload_qualifiers, .. } = *self;
        let answers = [
            (Questions::TARGET, target == other.target),
            (Questions::PROFILE, profile == other.profile),
            (Questions::HEAPS, has_descriptor_heaps == other.has_descriptor_heaps),
            (Questions::PAYLOADS, payload_qualifiers == other.payload_qualifiers),
        ];
        let differing =
            answers.into_iter().filter(|answer| !answer.1).fold(Questions::default(), |all, answer| all.with(answer.0));
        (*self == Options { target, profile, has_descriptor_heaps, payload_qualifiers, ..other.clone() })
            .then_some(differing)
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
