//! Warnings about code that is legal, but unlikely to mean what it says.
//!
//! `-WX` makes each an error, so one that has a name of DXC's must stay quiet wherever DXC does.

mod conversion;
mod declaration;
mod entry;
mod flow;
mod outputs;
mod payload;
mod sequence;
mod statement;
mod syntax;
mod walk;

use super::*;

#[derive(Default)]
pub(super) struct Lints {
    precedence: syntax::Precedence,
    /// Warnings about the current statement's conversions, which a comparison around them withdraws.
    pending: Vec<Diagnostic>,
    /// The spans of floating-point literals and their signs, once one is asked about.
    float_literals: Option<FxHashSet<Span>>,
    /// How many assignments and increments the current statement has.
    pub modifications: u32,
    /// Where the initialiser of the latest variable starts among the expressions.
    initializer_start: usize,
    /// The parameters that have `[maybe_unused]`.
    maybe_unused: FxHashSet<Span>,
    /// Attributes that mean something only on an entry point.
    pub entry_attributes: FxHashMap<FunctionId, Vec<ast::Name>>,
}

impl Checker<'_> {
    fn wants_warnings(&self) -> bool {
        self.trials == 0 && !self.has_given_up()
    }

    #[cold]
    pub(super) fn give(&mut self, mut warning: Diagnostic) {
        if self.wants_warnings() {
            self.add_backtrace(&mut warning);
            self.diagnostics.push(warning);
        }
    }

    /// A warning that `-WX` leaves alone.
    #[cold]
    pub(super) fn advise(&mut self, flag: &'static str, span: Span, message: impl Into<String>) {
        self.give(Diagnostic::advice(flag, span, message));
    }

    /// Whether the code that is being checked can run.
    fn is_live(&self) -> bool {
        self.context.is_evaluated && (!self.in_function() || self.context.flow.is_reachable)
    }

    /// `end` is the closing brace.
    pub(super) fn lint_body(&mut self, function: FunctionId, end: Span) {
        if self.errors == 0 {
            self.lint_outputs(function, end);
        }
    }

    pub(super) fn lint_program(&mut self) {
        self.settle_conversions();
        self.lint_syntax();
        self.lint_library();
        if self.errors == 0 {
            self.lint_payloads();
        }
    }
}
