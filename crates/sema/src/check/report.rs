//! Errors and warnings, and the trials that swallow them.

use super::*;

const MAX_ERRORS: usize = 100;
const MAX_BACKTRACE: usize = 10;

#[derive(Clone, Default)]
pub(super) struct Reports {
    pub list: Journal<Diagnostic>,
    pub errors: usize,
    pub candidates: Option<Vec<crate::Candidate>>,
    /// While positive, a substitution is on trial and its errors are not reported.
    pub trials: u32,
    /// The last error that a trial swallowed.
    pub swallowed: Option<Diagnostic>,
    /// Undeclared names that have been reported. A template would report them again in each instance.
    pub undeclared_names: FxHashSet<Span>,
    /// How many of the tree's syntax errors are in the list.
    syntax_errors: usize,
}

/// There is no mark after an error.
impl Rewind for Reports {
    fn mark(&mut self) {
        self.list.mark();
    }

    fn rewind(&mut self, mark: usize) {
        self.list.rewind(mark);
        *self = Reports { list: std::mem::take(&mut self.list), ..Reports::default() };
    }
}

impl Checker<'_> {
    /// Runs `check` without reporting its errors.
    pub(super) fn on_trial<T>(&mut self, check: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.reports.trials += 1;
        let result = check(self);
        self.reports.trials -= 1;
        result
    }

    /// Runs `check` and reports its errors, even in the middle of a trial: an error in a definition is not a failed
    /// substitution.
    pub(super) fn in_earnest<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let trials = std::mem::take(&mut self.reports.trials);
        let result = check(self);
        self.reports.trials = trials;
        result
    }

    /// Reports that a limit was passed, even on trial, and gives up on the program.
    #[cold]
    pub(super) fn fatal(&mut self, span: Span, message: &str) -> Failed {
        self.in_earnest(|this| this.error(span, message));
        self.reports.errors = MAX_ERRORS;
        Failed
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.reports.errors >= MAX_ERRORS
    }

    #[cold]
    pub(super) fn report(&mut self, mut diagnostic: Diagnostic) -> Failed {
        if self.reports.trials > 0 {
            self.reports.swallowed = Some(diagnostic);
        } else if !self.has_given_up() {
            self.add_backtrace(&mut diagnostic);
            self.reports.errors += 1;
            self.reports.list.push(diagnostic);
        }
        Failed
    }

    #[cold]
    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) -> Failed {
        self.report(Diagnostic::error(span, message))
    }

    #[cold]
    pub(super) fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        Err(self.error(span, message))
    }

    /// Fails with a message in which `{}` stands for the type.
    #[cold]
    pub(super) fn fail_on_type<T>(&mut self, span: Span, message: &str, ty: TypeId) -> Checked<T> {
        self.fail(span, message.replacen("{}", &format!("'{}'", self.describe(ty)), 1))
    }

    /// Fails with a message in which `{}` stands for the name.
    #[cold]
    pub(super) fn fail_on_name<T>(&mut self, name: ast::Name, message: &str) -> Checked<T> {
        self.fail(name.span, message.replacen("{}", &format!("'{}'", self.text(name.symbol)), 1))
    }

    #[cold]
    pub(super) fn warn(&mut self, flag: &'static str, span: Span, message: impl Into<String>) {
        if self.reports.trials == 0 && !self.has_given_up() {
            let mut diagnostic = Diagnostic::warning(flag, span, message);
            self.add_backtrace(&mut diagnostic);
            self.reports.list.push(diagnostic);
        }
    }

    pub(super) fn add_backtrace(&self, diagnostic: &mut Diagnostic) {
        let step = |index: Option<u32>| index.map(|index| &self.templates.trail[index as usize]);
        for request in
            std::iter::successors(step(self.context.instantiation), |request| step(request.parent)).take(MAX_BACKTRACE)
        {
            let message = format!("in the instantiation of '{}' requested here", self.describe_request(request));
            diagnostic.notes.push(hlslc_source::Note { span: request.span, message });
        }
    }

    /// Reports the syntax errors before index `end` that are not yet reported.
    pub(super) fn report_syntax_errors(&mut self, end: usize) {
        while self.reports.syntax_errors < end && !self.has_given_up() {
            self.reports.list.push(self.ast.errors[self.reports.syntax_errors].clone());
            self.reports.syntax_errors += 1;
            self.reports.errors += 1;
        }
    }
}
