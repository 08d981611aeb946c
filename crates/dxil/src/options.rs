//! The settings that only Direct3D has.

use hlslc_container::ValidatorVersion;
use hlslc_opt::{Machine, Unrolling};
use hlslc_source::Span;

/// The default is what `dxc` does when given no flags.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// `-Od`.
    pub disable_optimizations: bool,
    /// `-Zi`.
    pub debug_info: bool,
    /// The minor number in `-validator-version`, from 4 to 10.
    pub validator_version: Option<u8>,
    /// `-all-resources-bound`.
    pub all_resources_bound: bool,
    /// `-res-may-alias`.
    pub resources_may_alias: bool,
    /// `-auto-binding-space`. Without it, a library's resources keep only the registers that the source gives.
    pub auto_binding_space: Option<u32>,
    /// `-flegacy-resource-reservation`: an unused resource keeps others out of its register.
    pub legacy_resource_reservation: bool,
    /// The profile was that of Shader Model 5.0 or earlier, which reserve registers in the same way.
    pub legacy_profile: bool,
    /// `-Qkeep_reflect_in_dxil`: the code keeps the names and layouts of its resources.
    pub keep_reflection: bool,
    /// `-pack-optimized`.
    pub pack_optimized: bool,
    /// `-denorm`.
    pub denormals: Option<Denormals>,
    /// `-Gec`: `POSITION`, `VPOS`, `COLOR` and `DEPTH` are system values.
    pub legacy_semantics: bool,
    /// `-enable-payload-qualifiers` or `-disable-payload-qualifiers`. They are on from Shader Model 6.7.
    pub payload_qualifiers: Option<bool>,
    /// The text of the macro that `-rootsig-define` names. It overrides `[RootSignature]`.
    pub root_signature: Option<(String, Span)>,
    /// `-force-rootsig-ver`.
    pub root_signature_version: hlslc_rootsig::Version,
    /// `-Gis`.
    pub ieee_strict: bool,
    /// An `[unroll]` that cannot be done is only a warning, as under `-HV 2016`.
    pub lenient_unroll: bool,
    /// The code comes from libraries. [`link`](crate::link()) sets this.
    pub is_linking: bool,
    /// The caller will change the container, and sign it then.
    pub leaves_unsigned: bool,
}

/// What 32-bit float arithmetic does with denormal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denormals {
    Any,
    Preserve,
    FlushToZero,
}

impl Denormals {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Denormals::Any => "any",
            Denormals::Preserve => "preserve",
            Denormals::FlushToZero => "ftz",
        }
    }
}

/// What the optimiser knows of DXIL.
pub const MACHINE: Machine = Machine {
    keeps_vectors: false,
    stores_arrays_whole: false,
    unrolling: Unrolling::Required,
    carries_large_arrays: true,
    drops_unread_shared_stores: false,
    lists_written_outputs: true,
    narrows_minimum_precision: true,
    resizes_arithmetic: true,
    drops_masked_operands: true,
    most_speculated: 4,
    multiplies_by_reciprocals: true,
};

/// The newest that has been released.
const DEFAULT_VALIDATOR: u8 = 9;

impl Options {
    pub(crate) fn validator(&self) -> ValidatorVersion {
        ValidatorVersion(self.validator_version.unwrap_or(DEFAULT_VALIDATOR))
    }

    /// Without optimisation every line gets an instruction to stop at, with or without debug information.
    pub fn needs_records(&self) -> bool {
        self.debug_info || self.disable_optimizations
    }

    /// How the optimiser is run.
    pub fn optimizer(&self) -> hlslc_opt::Options {
        hlslc_opt::Options {
            full: !self.disable_optimizations,
            ieee_strict: self.ieee_strict,
            lenient_unroll: self.lenient_unroll,
            sets_what_it_reads: self.is_linking,
            ..hlslc_opt::Options::new(MACHINE)
        }
    }
}
