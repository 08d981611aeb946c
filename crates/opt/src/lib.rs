//! The optimiser, and the analyses and splitting that both back ends need.

use hlslc_interface::Target;
use hlslc_ir::{Function, FunctionId, GlobalId, Module, Space, Value};
use hlslc_source::{Diagnostic, Diagnostics, Span};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub target: Target,
    /// False for `-Od` and `-O0`, which do only what validity needs.
    pub full: bool,
    /// `-Gis`: everything is `precise`.
    pub ieee_strict: bool,
    /// An `[unroll]` that cannot be done is a warning, as under `-HV 2016`. For SPIR-V it is never reported.
    pub lenient_unroll: bool,
}

impl Options {
    pub fn new(target: Target) -> Options {
        Options { target, full: true, ieee_strict: false, lenient_unroll: false }
    }
}

/// Optimises a module as lowering made it. Unless it reports an error, afterwards:
///
/// - Internal and unreachable functions have no instructions. Only `NoInline`, `Import` and `no_inline` exports are called.
/// - A `Variable` is left only if it is indexed dynamically or its address is an operand. It may stand in any region.
/// - A `Private` global is left only as a constant table, or if a function other than an entry's uses it.
/// - There is no `Precise`, and `ExtractDynamic` takes only vectors. The value of `Interpolate` is a `Load` of an input.
/// - Every instruction is used and reachable. `Unreachable` follows a construct that nothing exits.
/// - Division by a constant zero, a constant index out of range and undefined operands are left for the back end.
pub fn optimize(_module: &mut Module, _options: &Options, _diagnostics: &mut Diagnostics) {}

/// Folds, numbers values, prunes and removes dead code after a back end's own rewrites. Scalar code stays scalar.
pub fn clean_up(_module: &mut Module, _options: &Options) {}

/// Splits arithmetic, `Phi`, `Select`, `Insert`, `Shuffle`, `ExtractDynamic`, derivatives and per-component wave
/// operations into scalars. After [`clean_up`], every other operation is fed by `Construct`s, constants or whole results
/// of its own kind, and is read by `Extract`s.
pub fn scalarize(_module: &mut Module) {}

/// The largest thing that one `Load` or `Store` may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Granularity {
    Whole,
    /// Structs and arrays are split.
    Matrices,
    /// Matrices are split into rows too.
    Vectors,
    Scalars,
}

/// Splits loads and stores into an `Access` and a `Load` or `Store` for each part.
pub fn split_memory(_module: &mut Module, _granularity: impl Fn(Space) -> Granularity) {}

/// `root` and every function that it calls, directly or not, callees first.
pub fn reachable_functions(_module: &Module, root: FunctionId) -> Vec<FunctionId> {
    vec![root]
}

/// Where a resource value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Handle {
    /// One index for each array dimension, outermost first.
    Bound {
        global: GlobalId,
        indices: SmallVec<[Value; 2]>,
        non_uniform: bool,
    },
    Heap {
        index: Value,
        globally_coherent: bool,
        non_uniform: bool,
    },
    /// It comes from a parameter or a call, in a library.
    Opaque,
}

/// Resolves the resource values of one optimised function.
pub struct Handles<'a> {
    function: &'a Function,
}

impl<'a> Handles<'a> {
    pub fn new(_module: &'a Module, function: &'a Function) -> Handles<'a> {
        Handles { function }
    }

    /// The error, which is at `used_at`, is for a resource that is unset or may be one of several.
    pub fn resolve(&self, _handle: Value, used_at: Span) -> Result<Handle, Diagnostic> {
        Err(Diagnostic::error(used_at, self.function.name.clone()))
    }

    /// Whether a value is computed from `NonUniform`: an index, a handle, or a pointer into one.
    pub fn is_non_uniform(&self, _value: Value) -> bool {
        false
    }
}

/// What the code does with a global. An atomic operation also reads and writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// It is referred to at all.
    pub used: bool,
    pub read: bool,
    pub written: bool,
    pub atomic: bool,
    pub counter: bool,
}

/// The usage of every global, by its index, in these functions.
pub fn global_usage(module: &Module, _functions: &[FunctionId]) -> Vec<Usage> {
    vec![Usage::default(); module.globals.len()]
}

/// Reports every use of a resource that does not resolve, and every access that `[[hlslc::access]]` forbids.
pub fn check_resources(_module: &Module, _diagnostics: &mut Diagnostics) {}
