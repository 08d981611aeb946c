//! The preprocessor's state and main loop.

use std::sync::Arc;

use hlslc_source::{Diagnostics, Interner, SourceMap, Span, Symbol};
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::builtin::{self, Words};
use crate::directive::Conditional;
use crate::include::Guard;
use crate::lexed::Lexed;
use crate::lexer::Lexer;
use crate::macros::Macros;
use crate::memory::{Log, Recording};
use crate::{File, Includer, Memory, Options, Preprocessed, Token, TokenKind, limits, plain_define};

/// The two texts that differ from job to job take this many offsets, or a multiple, so that what follows them gets the
/// same spans in every job, and what was made of it can be shared.
const COMMAND_LINE_ROOM: u32 = 16 << 10;
const MAIN_FILE_ROOM: u32 = 256 << 10;

/// A file that is being read.
pub(crate) struct OpenFile {
    pub lexer: Lexer,
    pub path: Arc<str>,
    /// Where the first token is, which an include guard's `#ifndef` must be.
    pub first_token: u32,
    pub conditionals: Vec<Conditional>,
    pub recording: Option<Box<Recording>>,
    /// How deep its includes have been nested so far.
    pub depth_below: usize,
}

impl OpenFile {
    pub fn new(file: File, base: u32, lexed: Option<Arc<Lexed>>) -> OpenFile {
        let mut lexer = Lexer::new(file.text, base, lexed);
        lexer.peek();
        OpenFile {
            first_token: lexer.span().offset(),
            lexer,
            path: file.path,
            conditionals: Vec::new(),
            recording: None,
            depth_below: 0,
        }
    }
}

pub(crate) struct Preprocessor<'a> {
    pub options: &'a Options,
    pub includer: &'a mut dyn Includer,
    pub map: &'a mut SourceMap,
    pub names: &'a mut Interner,
    pub diagnostics: &'a mut Diagnostics,
    pub memory: Option<&'a mut Memory>,
    pub log: Log,
    pub words: Words,
    pub output: Preprocessed,

    pub file: OpenFile,
    /// The files that wait for an `#include` to end, outermost first.
    pub includers: Vec<OpenFile>,
    pub guards: FxHashMap<Arc<str>, Guard>,

    pub macros: Macros,
    /// Tokens to read before the file's, last first.
    pub pending: Vec<Token>,
    /// The macros being rescanned, each with the length that `pending` has once its tokens are read.
    pub active: Vec<(Symbol, usize)>,
    /// Emptied buffers, kept so that a macro call allocates nothing.
    pub spare: Vec<Vec<Token>>,
    /// The same for the paths that an `#include` tries.
    pub paths: Vec<String>,
    /// The same for `##`.
    pub pasted: String,
    /// Where the outermost macro call ends, which is what `__LINE__` means within it.
    pub call_end: Span,
    pub in_condition: bool,
    pub nesting: usize,
    /// How many macro calls are reading their arguments.
    pub open_calls: usize,
    pub budget: Budget,
    pub counter: u32,
    /// How many `#pragma dxc diagnostic push` have not been popped.
    pub pushed_warnings: usize,
    /// Set by an error after which more would only be noise.
    pub halted: bool,
}

impl<'a> Preprocessor<'a> {
    pub fn new(
        options: &'a Options,
        includer: &'a mut dyn Includer,
        map: &'a mut SourceMap,
        names: &'a mut Interner,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let file = File { path: "<command line>".into(), text: builtin::predefined_text(options).into() };
        let base = map.add_file(file.path.clone(), file.text.clone(), Span::NONE);
        Preprocessor {
            words: Words::new(names),
            macros: builtin::builtin_macros(names),
            options,
            includer,
            map,
            names,
            diagnostics,
            memory: None,
            log: Log::default(),
            output: Preprocessed::default(),
            file: OpenFile::new(file, base, None),
            includers: Vec::new(),
            guards: FxHashMap::default(),
            pending: Vec::new(),
            active: Vec::new(),
            spare: Vec::new(),
            pasted: String::new(),
            paths: Vec::new(),
            call_end: Span::NONE,
            in_condition: false,
            nesting: 0,
            open_calls: 0,
            budget: Budget::default(),
            counter: 0,
            pushed_warnings: 0,
            halted: false,
        }
    }

    pub fn run(mut self, main: File) -> Preprocessed {
        self.macros.begin_command_line();
        self.read_to_end();
        self.macros.end_command_line();
        self.map.skip_to_multiple(COMMAND_LINE_ROOM);
        if let Some(file) = self.open(main, Span::NONE) {
            self.map.skip_to_multiple(MAIN_FILE_ROOM);
            self.file = file;
            self.read_to_end();
        }
        let end = self.file.lexer.span();
        self.output.tokens.push(Token::new(TokenKind::End, Symbol::EMPTY, end));
        if let Some(name) = &self.options.string_macro {
            self.output.string_macro = self.macro_as_string(name);
        }
        if self.memory.is_some() {
            let is_unread = |define: &String| {
                plain_define(define).is_some_and(|name| !self.macros.has_been_read(self.names.intern(name)))
            };
            self.output.unread_defines = self.options.defines.iter().map(is_unread).collect();
        }
        self.output
    }

    fn read_to_end(&mut self) {
        loop {
            if self.pending.is_empty() && self.active.is_empty() && !self.halted {
                self.copy_plain_tokens();
            }
            let token = self.next_expanded();
            if let Some(message) = token.missing_quote(self.names) {
                self.error(token.span, message);
                continue;
            }
            match token.kind {
                TokenKind::End => return,
                _ if self.output.token_count() >= limits::TOKENS => {
                    self.halt(token.span, format!("the source has more than {} tokens", limits::TOKENS));
                }
                _ => self.output.tokens.push(token),
            }
        }
    }

    /// The fast path: moves tokens from the file to the output until one needs more, which it leaves to be read next.
    fn copy_plain_tokens(&mut self) {
        let most = limits::TOKENS.saturating_sub(self.output.tokens_in_pieces);
        while self.output.tokens.len() < most {
            let is_macro = |token: &Token| self.macros.lookup(token.text).is_some();
            let token = self.file.lexer.next_after_plain(self.names, &mut self.output.tokens, most, is_macro);
            match token.kind {
                TokenKind::Hash if token.starts_line => return self.directive(token.span),
                TokenKind::End => return,
                TokenKind::Unknown => return self.pending.push(token),
                _ if is_macro(&token) => return self.pending.push(token),
                _ => self.output.tokens.push(token),
            }
        }
    }

    /// The next token before macro expansion, with directives obeyed.
    #[inline]
    pub fn next_raw(&mut self) -> Token {
        if !self.active.is_empty() {
            self.finish_expansions();
        }
        loop {
            if self.halted {
                return Token::new(TokenKind::End, Symbol::EMPTY, Span::NONE);
            }
            if let Some(token) = self.pending.pop() {
                return token;
            }
            let token = self.file.lexer.next(self.names);
            match token.kind {
                TokenKind::Hash if token.starts_line => self.directive(token.span),
                TokenKind::End if self.close_file() => {}
                _ => return token,
            }
        }
    }

    /// Lets the macros whose tokens have all been read expand again.
    #[inline]
    fn finish_expansions(&mut self) {
        while let Some((name, _)) = self.active.pop_if(|&mut (_, height)| height >= self.pending.len()) {
            self.macros.set_active(name, false);
        }
    }

    /// Notes what a name means if it is a macro's.
    #[inline]
    pub fn index_macro(&mut self, name: Token) {
        if self.options.is_for_editor
            && let Some(id) = self.macros.lookup(name.text)
        {
            self.output.index.macros.push((name.span, self.macros[id].defined_at));
        }
    }

    pub fn buffer(&mut self) -> Vec<Token> {
        self.spare.pop().unwrap_or_default()
    }

    pub fn recycle(&mut self, mut buffer: Vec<Token>) {
        buffer.clear();
        self.spare.push(buffer);
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        if self.may_report(span) {
            self.diagnostics.error(span, message);
        }
    }

    pub fn warning(&mut self, name: &'static str, span: Span, message: impl Into<String>) {
        if self.may_report(span) {
            self.diagnostics.warning(name, span, message);
        }
    }

    /// A warning that DXC does not give.
    pub fn advice(&mut self, name: &'static str, span: Span, message: impl Into<String>) {
        if self.may_report(span) {
            self.diagnostics.advice(name, span, message);
        }
    }

    pub fn may_report(&mut self, span: Span) -> bool {
        if self.diagnostics.list().len() >= limits::DIAGNOSTICS {
            self.halt(span, "too many diagnostics");
        }
        !self.halted
    }

    /// Reports an error and ends preprocessing.
    pub fn halt(&mut self, span: Span, message: impl Into<String>) {
        if !std::mem::replace(&mut self.halted, true) {
            self.diagnostics.error(span, message);
        }
    }
}
