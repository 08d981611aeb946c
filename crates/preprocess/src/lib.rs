//! The HLSL lexer and preprocessor.

mod budget;
mod builtin;
mod condition;
mod define;
mod directive;
mod expand;
mod include;
mod lexed;
mod lexer;
mod macros;
mod memory;
mod oddity;
mod piece;
mod plain;
mod pragma;
mod print;
mod state;
mod substitute;
mod token;

use std::sync::Arc;

use hlslc_source::{Diagnostics, Interner, SourceMap, Span};

pub use builtin::Target;

pub use memory::Memory;
pub use piece::Piece;
pub use print::print;
pub use token::{Token, TokenKind};

/// Bounds that turn runaway input into an error. All are far above real use.
pub mod limits {
    /// Files open at once.
    pub const INCLUDE_DEPTH: usize = 200;
    /// Files read, counting each time that one is.
    pub const INCLUDES: usize = 1 << 18;
    /// Bytes of source, counting each time that a file is read.
    pub const SOURCE_BYTES: usize = 256 << 20;
    /// Operators within a `#if`.
    pub const CONDITION_DEPTH: usize = 1024;
    /// Macro calls within the arguments of macro calls. Boost.Preprocessor counts up to 1,024.
    pub const CALL_DEPTH: usize = 2048;
    /// Macro calls in all. Each stays in the source map.
    pub const CALLS: usize = 32_000_000;
    /// Tokens that macros copy in all, which bounds their time.
    pub const COPIED_TOKENS: usize = 1 << 30;
    /// Tokens in the arguments and results of unfinished macro calls, which bounds their memory.
    pub const HELD_TOKENS: usize = 1 << 23;
    /// Bytes that `#` and `##` make in all.
    pub const MADE_BYTES: usize = 1 << 27;
    /// Tokens handed to the parser.
    pub const TOKENS: usize = 1 << 23;
    /// Warnings about the spaces and comments between two directives. Any more are dropped.
    pub const ODDITIES: usize = 100;
    /// Diagnostics, after which preprocessing stops.
    pub const DIAGNOSTICS: usize = 100_000;
}

/// A file's name and contents.
#[derive(Clone)]
pub struct File {
    pub path: Arc<str>,
    pub text: Arc<str>,
}

/// Where included files come from.
pub trait Includer {
    /// Returns the first of `paths` that exists, or the reason why it cannot be read.
    ///
    /// The paths use `/`. A file must come back under the same path each time, which `#pragma once` relies on.
    fn find(&mut self, paths: &[String]) -> Result<Option<File>, String>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub target: Target,
    /// `NAME`, `NAME=value` or `NAME(a)=value`, as after `-D`.
    pub defines: Vec<String>,
    pub include_directories: Vec<String>,
    /// Expand the operands of `##` first, as FXC does.
    pub legacy_macro_expansion: bool,
    pub ignore_line_directives: bool,
    /// A macro to expand once the source ends, for [`Preprocessed::string_macro`].
    pub string_macro: Option<String>,
    /// `-Wundef`.
    pub warns_of_undefined: bool,
    /// Fill in [`Preprocessed::index`], and go on after a file that is not found. It does not work with a [`Memory`].
    pub is_for_editor: bool,
}

impl Options {
    pub fn without_defines(&self) -> Options {
        Options {
            target: self.target.clone(),
            defines: Vec::new(),
            include_directories: self.include_directories.clone(),
            string_macro: self.string_macro.clone(),
            ..*self
        }
    }
}

/// The name in a `NAME` or `NAME=value` whose value is so simple that it matters only where the macro is read.
pub fn plain_define(define: &str) -> Option<&str> {
    let (name, value) = define.split_once('=').unwrap_or((define, ""));
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let is_name = name.bytes().all(is_in_word) && name.starts_with(|first: char| !first.is_ascii_digit());
    (is_name && value.bytes().all(|byte| is_in_word(byte) || matches!(byte, b'.' | b'-'))).then_some(name)
}

/// What `#pragma dxc diagnostic` asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WarningPragma {
    Push,
    Pop,
    /// These carry the warning's name, without `-W`.
    Ignore(String),
    Warn(String),
    Error(String),
}

/// What an editor shows of the preprocessor's work.
#[derive(Debug, Default)]
pub struct Index {
    /// Each name of a macro, with the name in its definition.
    pub macros: Vec<(Span, Span)>,
    /// The directives before and after each group that is skipped.
    pub skipped: Vec<(Span, Span)>,
    /// Each header's name, and the file that it led to.
    pub includes: Vec<(Span, Arc<str>)>,
}

#[derive(Debug, Default)]
pub struct Preprocessed {
    /// The tokens before `tokens`. There are none without a [`Memory`].
    pieces: Vec<Piece>,
    tokens_in_pieces: usize,
    /// Ends with [`TokenKind::End`].
    pub tokens: Vec<Token>,
    /// In reading order.
    pub warning_pragmas: Vec<(Span, WarningPragma)>,
    /// The joined contents of the strings in [`Options::string_macro`] and the place of its definition, if it has one.
    pub string_macro: Option<(String, Span)>,
    pub index: Index,
    /// With a [`Memory`], whether each of [`Options::defines`] could be any other [`plain_define`] of the same name.
    pub unread_defines: Vec<bool>,
    /// The text of each pragma that `-P` passes on, with the index of the token that follows it.
    pragmas: Vec<(usize, String)>,
}

impl Preprocessed {
    fn token_count(&self) -> usize {
        self.tokens_in_pieces + self.tokens.len()
    }

    /// All the tokens, in pieces of which none is empty.
    pub fn into_pieces(mut self) -> Vec<Piece> {
        self.pieces.push(Piece::new(self.tokens));
        self.pieces
    }
}

/// Does what [`preprocess`] does, taking headers from `memory` and leaving them there. Take the tokens with
/// [`Preprocessed::into_pieces`].
pub fn preprocess_with(
    memory: &mut Memory,
    main: File,
    options: &Options,
    includer: &mut dyn Includer,
    map: &mut SourceMap,
    names: &mut Interner,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    let mut preprocessor = state::Preprocessor::new(options, includer, map, names, diagnostics);
    preprocessor.memory = Some(memory);
    preprocessor.run(main)
}

/// Preprocesses `main` and all that it includes.
pub fn preprocess(
    main: File,
    options: &Options,
    includer: &mut dyn Includer,
    map: &mut SourceMap,
    names: &mut Interner,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    state::Preprocessor::new(options, includer, map, names, diagnostics).run(main)
}
