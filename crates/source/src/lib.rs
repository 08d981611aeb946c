//! Files, spans, interned names and diagnostics.

mod diagnostic;
mod map;
mod notes;
mod places;
mod render;
mod scope;
mod span;
mod symbol;

pub use diagnostic::*;
pub use map::{Location, MapMark, MapPart, SourceMap};
pub use render::*;
pub use scope::{Scope, ScopeId, ScopeKind, ScopeTree};
pub use span::Span;
pub use symbol::{Interner, Symbol};
