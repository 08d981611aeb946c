//! Files, spans, interned names and diagnostics.

mod diagnostic;
mod map;
mod render;
mod span;
mod symbol;

pub use diagnostic::{Diagnostic, Diagnostics, Note, Severity};
pub use map::{Location, SourceMap};
pub use render::{Style, render};
pub use span::Span;
pub use symbol::{Interner, Symbol};
