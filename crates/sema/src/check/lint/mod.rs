//! Warnings about code that is legal, but unlikely to mean what it says.
//!
//! `-WX` makes each an error, so one that has a name of DXC's must stay quiet wherever DXC does.

mod conversion;
mod declaration;
mod flow;
mod outputs;
mod payload;
mod sequence;
mod statement;
mod syntax;
mod unused;
mod walk;

use super::*;

#[derive(Clone, Default)]
pub(super) struct Lints {
    precedence: syntax::Precedence,
    /// The parameters that have `[maybe_unused]`.
    maybe_unused: JournalMap<Span, ()>,
}

rewinds!(Lints: precedence, maybe_unused);

impl Checker<'_> {
    fn wants_warnings(&self) -> bool {
        self.reports.trials == 0 && !self.has_given_up()
    }

    #[cold]
    pub(super) fn give(&mut self, mut warning: Diagnostic) {
        if self.wants_warnings() {
            self.add_backtrace(&mut warning);
            self.reports.list.push(warning);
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
        if self.reports.errors == 0 {
            self.lint_outputs(function, end);
        }
    }

    pub(super) fn lint_program(&mut self) {
        self.settle_conversions();
        self.lint_syntax();
        if self.options.optional_warnings && self.reports.errors == 0 {
            self.lint_unused_names();
        }
    }

    /// What DXC looks for only in a library.
    pub(super) fn lint_library(&mut self) {
        if self.reports.errors == 0 {
            self.lint_payloads();
        }
    }
}
