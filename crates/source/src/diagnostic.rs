//! Errors and warnings, before they are filtered by flags and printed.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    /// A warning that DXC gives too. Carries the name that `-W` and `-Wno-` use, such as `conversion`.
    Warning(&'static str),
    /// A warning that DXC lacks or never promotes. `-WX` leaves it alone, so that what passes with DXC still passes.
    Advice(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub notes: Vec<Note>,
    /// Text that probably belongs in place of the span's.
    pub replacement: Option<String>,
    /// Whether it is dropped if its place is in a macro or in a macro's arguments.
    pub spares_macros: bool,
}

impl Diagnostic {
    fn new(severity: Severity, span: Span, message: String) -> Self {
        Diagnostic { severity, span, message, notes: Vec::new(), replacement: None, spares_macros: false }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Error, span, message.into())
    }

    pub fn warning(name: &'static str, span: Span, message: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Warning(name), span, message.into())
    }

    pub fn advice(name: &'static str, span: Span, message: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Advice(name), span, message.into())
    }

    pub fn outside_macros(self) -> Self {
        Diagnostic { spares_macros: true, ..self }
    }

    pub fn with_replacement(self, text: impl Into<String>) -> Self {
        Diagnostic { replacement: Some(text.into()), ..self }
    }

    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span, message: message.into() });
        self
    }
}

/// Everything reported in one compilation, in order. A phase runs only if those before it reported no error.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    errors: usize,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        self.list.push(diagnostic);
    }

    pub fn extend(&mut self, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|diagnostic| self.push(diagnostic.clone()));
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.push(Diagnostic::error(span, message));
    }

    pub fn warning(&mut self, name: &'static str, span: Span, message: impl Into<String>) {
        self.push(Diagnostic::warning(name, span, message));
    }

    pub fn advice(&mut self, name: &'static str, span: Span, message: impl Into<String>) {
        self.push(Diagnostic::advice(name, span, message));
    }

    pub fn map_spans(&mut self, map: impl Fn(Span) -> Span) {
        for diagnostic in &mut self.list {
            diagnostic.span = map(diagnostic.span);
            diagnostic.notes.iter_mut().for_each(|note| note.span = map(note.span));
        }
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn list(&self) -> &[Diagnostic] {
        &self.list
    }
}
