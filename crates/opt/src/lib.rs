//! The optimiser, and the analyses and splitting that both back ends need.
//!
//! Every pass reads one function and writes the next. [`pipeline`] says in what order they run.

mod calls;
mod debug;
mod dynamic_index;
mod fill;
mod fold;
mod handles;
mod implied;
mod inline;
mod interpolate;
mod liveness;
mod loop_bounds;
mod machine;
mod merge_handles;
mod mistakes;
mod narrow;
mod nest;
mod pipeline;
mod precise;
mod promote;
mod records;
mod regroup;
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
mod unset;
mod usage;

pub use calls::{is_inlined, reachable_functions};
pub use debug::{describe_calls, describe_variables};
pub use handles::{Handle, Handles};
pub use implied::nest_implied_branches;
pub use liveness::Liveness;
pub use machine::{Machine, Unrolling};
pub use nest::nest_conditions;
pub use pipeline::{Finish, clean_up, optimize};
pub use regroup::regroup;
pub use rotate::rotate_loops;
pub use shape::{Lists, holds_resource};
pub use split_memory::{Granularity, split_memory};
pub use usage::{Usage, check_resources, global_usage};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub machine: Machine,
    /// False for `-Od` and `-O0`, which do only what validity needs.
    pub full: bool,
    /// `-Gis`: everything is `precise`.
    pub ieee_strict: bool,
    /// An `[unroll]` that cannot be done is a warning, as under `-HV 2016`.
    pub lenient_unroll: bool,
    /// The code has been compiled before, so nothing reads a variable that it has not set.
    pub sets_what_it_reads: bool,
}

impl Options {
    pub fn new(machine: Machine) -> Options {
        Options { machine, full: true, ieee_strict: false, lenient_unroll: false, sets_what_it_reads: false }
    }
}
