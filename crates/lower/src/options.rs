//! What lowering needs to know besides the program.

use hlslc_interface::{BranchHint, LoopHint, Profile, TargetDescription};

#[derive(Clone, Debug)]
pub struct Options {
    pub target: &'static TargetDescription,
    pub profile: Profile,
    /// `-E`. A library ignores it.
    pub entry: String,
    /// `-enable-16bit-types`.
    pub native_16bit_types: bool,
    /// `-default-linkage external`: a library exports every function that is not `static`.
    pub export_by_default: bool,
    /// `-export-shaders-only`.
    pub export_shaders_only: bool,
    /// Each argument of `-exports`, as written: `name` or `new1,new2=name`, joined by `;`.
    pub exports: Vec<String>,
    /// `-fspv-use-legacy-buffer-matrix-order`.
    pub legacy_raw_matrix_order: bool,
    /// `-Gis`: everything is `precise`.
    pub ieee_strict: bool,
    /// `-precise-output`: the semantics, in any letter case, whose variables are `precise`.
    pub precise_semantics: Vec<String>,
    /// `-Gfa` and `-Gfp`: the hints of statements that have no attribute.
    pub default_hints: (BranchHint, LoopHint),
    pub debug_variables: DebugVariables,
}

/// How a debugger is told of local variables and parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugVariables {
    None,
    /// By `Op::Declare`, which lets a back end keep values alive for the debugger's sake.
    Instructions,
    /// By [`hlslc_ir::Record`]s, which have no effect on the code.
    Records,
}

impl Options {
    /// What no further flag gives.
    pub fn new(target: &'static TargetDescription, profile: Profile, entry: &str) -> Options {
        Options {
            target,
            profile,
            entry: entry.to_owned(),
            native_16bit_types: false,
            export_by_default: false,
            export_shaders_only: false,
            exports: Vec::new(),
            legacy_raw_matrix_order: false,
            ieee_strict: false,
            precise_semantics: Vec::new(),
            default_hints: Default::default(),
            debug_variables: DebugVariables::None,
        }
    }
}
