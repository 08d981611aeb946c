//! What the source says that the tree leaves out, and that only warnings need.

use crate::ast::Modifiers;
use hlslc_source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The semicolon of `if (x);`, or of a loop that a block follows.
    EmptyBody,
    /// The `else` of an `if` that is the unbraced body of another.
    DanglingElse,
    /// A technique, an annotation, a state block or a `sampler_state`.
    EffectSyntax,
    Using,
    /// `typename` or `template` before a name, outside any template.
    NeedlessKeyword,
    Final,
    Repeated(Modifiers),
}

#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub list: Vec<(Mark, Span)>,
    /// The positions among all expressions of those that may be grouped, or that may overflow, other than was meant.
    pub doubtful: Vec<u32>,
    /// The operators of the expressions that fill a pair of parentheses. Sorted whenever parsing stops.
    pub(crate) parenthesized: Vec<Span>,
}

impl Marks {
    pub fn is_parenthesized(&self, operator: Span) -> bool {
        self.parenthesized.binary_search(&operator).is_ok()
    }
}
