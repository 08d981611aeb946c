//! What the optimiser needs to know about the target.

/// Each back end describes its own.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    /// Vectors stay whole, so a shuffle is one instruction. Otherwise each component ends up as a scalar.
    pub keeps_vectors: bool,
    /// One instruction can store a whole array.
    pub stores_arrays_whole: bool,
    pub unrolling: Unrolling,
    /// How many of its instructions may run needlessly to save a branch that has no attribute.
    pub most_speculated: usize,
    /// A large array that a loop changes is better as a `Phi` for each element than in memory.
    pub carries_large_arrays: bool,
    /// Stores to `groupshared` memory that nothing reads may go, and with them the resources that only they use.
    pub drops_unread_shared_stores: bool,
    /// The host sees which components of an output are written, so an unset one stays unwritten instead of being zero.
    pub lists_written_outputs: bool,
    /// Minimum-precision integers are 16-bit types, not 32-bit ones with a hint.
    pub narrows_minimum_precision: bool,
    /// Integer arithmetic that only passes through another width is done in the width that it came from.
    pub resizes_arithmetic: bool,
    /// An operand of `|` or `^` whose bits are all masked away goes, and with it the resources that only it uses.
    pub drops_masked_operands: bool,
    /// A division by any float constant is a multiplication, and not only when the reciprocal is exact.
    pub multiplies_by_reciprocals: bool,
}

/// What `[unroll]` and `[unroll(n)]` mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unrolling {
    /// The loop must be unrolled, and `n` bounds how often it runs.
    Required,
    /// The output carries the hint, so the driver can do what the optimiser doesn't. `n` means nothing.
    Hinted,
}
