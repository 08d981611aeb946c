//! Statements.

use super::{ExpressionId, GlobalId, LocalId, Run};
use hlslc_interface::{BranchHint, LoopHint};
use hlslc_source::Span;

/// Names are resolved, so a block is only a sequence: nested braces are flattened into it.
pub type Block = Run<Statement>;

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Expression(ExpressionId),
    /// With an initialiser of its type. A variable declared in one case of a switch may be used in a later one, and
    /// an initialiser may mention its own variable.
    Declare(LocalId, Option<ExpressionId>),
    /// Runs a static local's initialiser, the first time that control passes here.
    InitializeStatic(GlobalId),
    /// Conditions are scalar `bool`s.
    If {
        condition: ExpressionId,
        then: Block,
        otherwise: Block,
        hint: BranchHint,
    },
    /// What a `for` loop starts with precedes it as statements of its own. `tests_first` is false for `do`.
    Loop {
        condition: Option<ExpressionId>,
        step: Option<ExpressionId>,
        body: Block,
        tests_first: bool,
        hint: LoopHint,
    },
    /// The selector is a scalar integer of 32 or 64 bits.
    Switch {
        selector: ExpressionId,
        cases: Run<Case>,
        hint: BranchHint,
    },
    Break,
    Continue,
    Discard,
    /// With a value of the function's result type, unless that is void.
    Return(Option<ExpressionId>),
}

/// A run of labels and the statements after them, in source order. Control falls through to the next case.
#[derive(Clone, Debug)]
pub struct Case {
    /// Distinct across the switch; cut each to the selector's width.
    pub values: Vec<i64>,
    pub is_default: bool,
    pub body: Block,
    /// The first label.
    pub span: Span,
}
