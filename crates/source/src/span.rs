//! Positions in the source.

/// Where a token starts, and the macro expansion that put it there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// A byte offset into the compilation's files, laid end to end. Zero is nowhere.
    pub offset: u32,
    /// Zero outside macros.
    pub expansion: u32,
}

impl Span {
    /// For what has no place in the source, such as a command-line flag.
    pub const NONE: Span = Span { offset: 0, expansion: 0 };
}
