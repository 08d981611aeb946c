//! Name resolution and type checking.

mod builtin;
mod element;
mod options;
pub mod tree;

pub use options::{LanguageVersion, Options};

use hlslc_preprocess::Token;
use hlslc_source::{Diagnostics, Interner, Span};

/// Parses and checks a preprocessed program. `None` if it has errors.
pub fn check(
    tokens: &[Token],
    interner: &mut Interner,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<tree::Program> {
    let _ = (tokens, interner, options);
    diagnostics.error(Span::NONE, "type checking is not implemented");
    None
}
