//! Direct3D 12 root signatures: their text form, their rules, their bytes, and what they let a shader bind.

mod check;
mod lexer;
mod names;
mod parse;
mod read;
mod write;

use hlslc_interface::RegisterClass;

pub use check::ShaderBinding;

/// The discriminants are the serialised ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Version {
    V1_0 = 1,
    #[default]
    V1_1 = 2,
}

impl Version {
    /// Reads `rootsig_1_0` or `rootsig_1_1`.
    pub fn from_profile(name: &str) -> Option<Version> {
        match name {
            "rootsig_1_0" => Some(Version::V1_0),
            "rootsig_1_1" => Some(Version::V1_1),
            _ => None,
        }
    }
}

/// Whether the signature may be, or must be, a local one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// As its flags say: the scope of `-T rootsig_1_x`.
    Either,
    Global,
    Local,
}

/// A root signature that keeps Direct3D's rules.
#[derive(Clone, Debug, PartialEq)]
pub struct RootSignature {
    version: Version,
    flags: u32,
    parameters: Vec<Parameter>,
    samplers: Vec<StaticSampler>,
}

impl RootSignature {
    /// Parses and validates the text. An error is a whole message, ready to report at the attribute or macro.
    pub fn parse(text: &str, version: Version, scope: Scope) -> Result<RootSignature, String> {
        let parsed = parse::parse(text, version, scope).and_then(|signature| signature.validate().map(|()| signature));
        parsed.map_err(|reason| format!("invalid root signature: {reason}"))
    }
}

/// A count that has no end, and an offset that follows the previous range.
const UNBOUNDED: u32 = u32::MAX;
const APPEND: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq)]
struct Parameter {
    visibility: u32,
    kind: ParameterKind,
}

#[derive(Clone, Debug, PartialEq)]
enum ParameterKind {
    Table(Vec<Range>),
    Constants { slot: Slot, count: u32 },
    Descriptor { slot: Slot, flags: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot {
    class: RegisterClass,
    register: u32,
    space: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Range {
    first: Slot,
    count: u32,
    flags: u32,
    offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct StaticSampler {
    filter: u32,
    address: [u32; 3],
    mip_bias: f32,
    max_anisotropy: u32,
    comparison: u32,
    border_color: u32,
    min_lod: f32,
    max_lod: f32,
    slot: Slot,
    visibility: u32,
}
