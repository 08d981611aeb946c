//! The optimiser, and the analyses and splitting that both back ends need.
//!
//! Every pass reads one function and writes the next. [`pipeline`] says in what order they run.

mod calls;
mod dynamic_index;
mod fold;
mod handles;
mod inline;
mod interpolate;
mod liveness;
mod merge_handles;
mod narrow;
mod pipeline;
mod precise;
mod promote;
mod rotate;
mod shape;
mod shared_memory;
mod simplify;
mod split_memory;
mod split_phis;
mod statics;
mod sweep;
mod trip_count;
mod unroll;
mod usage;

use hlslc_interface::Target;

pub use calls::{is_inlined, reachable_functions};
pub use handles::{Handle, Handles};
pub use liveness::Liveness;
pub use pipeline::{clean_up, optimize};
pub use rotate::rotate_loops;
pub use shape::{Lists, holds_resource};
pub use split_memory::{Granularity, split_memory};
pub use usage::{Usage, check_resources, global_usage};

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
