//! What the source says that the tree leaves out, and that only warnings need.

use crate::ast::Modifiers;
use hlslc_source::Span;
use rustc_hash::FxHashSet;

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
    /// The operators of the expressions that fill a pair of parentheses, and the same in the order of their coming.
    parenthesized: FxHashSet<Span>,
    in_order: Vec<Span>,
}

impl Marks {
    pub fn is_parenthesized(&self, operator: Span) -> bool {
        self.parenthesized.contains(&operator)
    }

    pub(crate) fn add_parenthesized(&mut self, operator: Span) {
        self.in_order.extend(self.parenthesized.insert(operator).then_some(operator));
    }

    pub(crate) fn extent(&self) -> [usize; 3] {
        [self.list.len(), self.doubtful.len(), self.in_order.len()]
    }

    pub(crate) fn truncate(&mut self, [marks, doubtful, parenthesized]: [usize; 3]) {
        self.list.truncate(marks);
        self.doubtful.truncate(doubtful);
        self.in_order.drain(parenthesized..).for_each(|operator| _ = self.parenthesized.remove(&operator));
    }
}
