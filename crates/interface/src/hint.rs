//! Attributes on control flow.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BranchHint {
    #[default]
    None,
    /// `[branch]`, and `[forcecase]` and `[call]` on a switch.
    Branch,
    Flatten,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LoopHint {
    #[default]
    None,
    /// `[loop]` and `[fastopt]`.
    Keep,
    Unroll,
    /// `[unroll(n)]`.
    UnrollAtMost(u16),
}
