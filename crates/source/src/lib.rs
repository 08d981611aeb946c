//! Files, spans, interned names and diagnostics.

mod diagnostic;
mod map;
mod render;
mod span;
mod symbol;

pub use diagnostic::*;
pub use map::{Location, SourceMap};
pub use render::*;
pub use span::Span;
pub use symbol::{Interner, Symbol};
