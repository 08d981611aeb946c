//! Name resolution and type checking.
//!
//! [`check`] walks the untyped tree once, in order, and builds the typed [`tree`]. A template is instantiated by
//! walking its part of the untyped tree again with its parameters bound.

mod builtin;
mod check;
mod element;
mod fold;
mod options;
pub mod tree;
mod types;

pub use options::{LanguageVersion, Options};

use hlslc_preprocess::Token;
use hlslc_source::{Diagnostics, Interner};
use hlslc_syntax::Dialect;

/// Parses and checks a preprocessed program. `None` if it has errors.
pub fn check(
    tokens: Vec<Token>,
    interner: &mut Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<tree::Program> {
    let dialect = Dialect { year: options.version as u16, builtin: builtin::names::classify };
    let ast = hlslc_syntax::parse(&tokens, interner, dialect);
    // Memory that has been touched is cheaper than new memory.
    drop(tokens);
    check::program(&ast, interner, options, diagnostics)
}
