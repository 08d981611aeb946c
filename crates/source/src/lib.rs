//! Files, spans, interned names and diagnostics.

mod diagnostic;
mod span;
mod symbol;

pub use diagnostic::{Diagnostic, Diagnostics, Note, Severity};
pub use span::Span;
pub use symbol::{Interner, Symbol};
