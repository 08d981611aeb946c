//! Name resolution and type checking, in phases. Each gives a value that can be kept and shared between threads.
//!
//! 1. [`parse`] gives an untyped tree, even after errors.
//! 2. [`Declarations`] takes in that tree in source order, and can go back to a mark between two declarations. Each body
//!    is checked in a context of its own, against what was declared before it. [`check`] does all of this at once,
//!    and gives a [`Unit`], even after errors.
//! 3. [`entry_points`] reads a unit, and gives the [`Roots`] for one profile.
//!
//! A template is instantiated by walking its part of the untyped tree again with its parameters bound.

mod builtin;
mod check;
mod element;
mod entry;
mod fold;
mod journal;
mod options;
mod suggest;
pub mod tree;
mod types;
mod unit;

pub use check::Declarations;
pub use entry::{EntryPoint, Roots, entry_points};
pub use options::{LanguageVersion, Options};
pub use unit::{CURSOR, Candidate, Meaning, NameKind, NameUse, Unit};

use hlslc_preprocess::Token;
use hlslc_source::Interner;
use hlslc_syntax::Dialect;
use hlslc_syntax::ast::Ast;

/// What the parser must know of the language.
pub fn dialect(version: LanguageVersion) -> Dialect {
    Dialect { year: version as u16, builtin: builtin::names::classify }
}

pub fn parse(tokens: &[Token], interner: &mut Interner, version: LanguageVersion) -> Ast {
    hlslc_syntax::parse(tokens, interner, dialect(version))
}

/// Checks every declaration and every body, whatever the entry point will be.
pub fn check(ast: &Ast, interner: &mut Interner, options: &Options) -> Unit {
    Declarations::new(ast, interner, options).finish(ast, [], interner)
}
