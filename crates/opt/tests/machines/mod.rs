//! Two machines that differ in every field.

use hlslc_opt::{Machine, Unrolling};

pub const SCALAR: Machine = Machine {
    keeps_vectors: false,
    stores_arrays_whole: false,
    unrolling: Unrolling::Required,
    carries_large_arrays: true,
    drops_unread_shared_stores: false,
    lists_written_outputs: true,
    narrows_minimum_precision: true,
    resizes_arithmetic: true,
    drops_masked_operands: true,
    most_speculated: 8,
    multiplies_by_reciprocals: true,
};

pub const VECTOR: Machine = Machine {
    keeps_vectors: true,
    stores_arrays_whole: true,
    unrolling: Unrolling::Hinted,
    carries_large_arrays: false,
    drops_unread_shared_stores: true,
    lists_written_outputs: false,
    narrows_minimum_precision: false,
    resizes_arithmetic: false,
    drops_masked_operands: true,
    most_speculated: 8,
    multiplies_by_reciprocals: false,
};
