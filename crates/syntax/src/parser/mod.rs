//! The parser's state, its view of the tokens, and error recovery.

mod attribute;
mod declaration;
mod expression;
mod marks;
mod names;
mod progress;
mod statement;
mod types;

use crate::ast::{Ast, Declaration, ExpressionKind, Name, Statement};
use crate::keyword::Keyword;
use crate::pool::{Holds, Id, List};
use hlslc_preprocess::{Token, TokenKind};
use hlslc_source::{Diagnostic, Interner, Span, Symbol};
pub use names::BuiltinName;
use names::Names;
pub use progress::Parsing;
use smallvec::SmallVec;
use std::borrow::Cow;

/// How deep brackets, blocks and types may nest. A chain of operators or of `else if` may be four times as long.
pub const MAX_NESTING: u32 = 256;
const NESTING_COST: u32 = 4;
const CHAIN_COST: u32 = 1;
const MAX_ERRORS: usize = 100;
const RECENT_NUMBERS: usize = 64;

#[derive(Clone, Copy)]
pub struct Dialect {
    /// The `-HV` year; anything above 2021 is 202x.
    pub year: u16,
    /// Tells what a name means before the program declares it.
    pub builtin: fn(&str) -> BuiltinName,
}

/// Parses tokens that end in [`TokenKind::End`].
pub fn parse(tokens: &[Token], interner: &mut Interner, dialect: Dialect) -> Ast {
    Parsing::new(tokens.len(), dialect).finish(tokens, usize::MAX, interner).into_ast()
}

/// A `#pragma pack_matrix`, and the position of the token after it.
struct PackPragma {
    position: usize,
    packs_rows: bool,
}

fn split_pragmas(tokens: &[Token]) -> (Cow<'_, [Token]>, Vec<PackPragma>) {
    let is_pragma = |token: &Token| matches!(token.kind, TokenKind::PragmaRowMajor | TokenKind::PragmaColumnMajor);
    if !tokens.iter().any(is_pragma) {
        return (Cow::Borrowed(tokens), Vec::new());
    }
    let (mut rest, mut pragmas) = (Vec::with_capacity(tokens.len()), Vec::new());
    for token in tokens {
        if is_pragma(token) {
            pragmas.push(PackPragma { position: rest.len(), packs_rows: token.kind == TokenKind::PragmaRowMajor });
        } else {
            rest.push(*token);
        }
    }
    (Cow::Owned(rest), pragmas)
}

/// The error is the last of [`Ast::errors`].
struct Failed;

type Parsed<T> = Result<T, Failed>;

struct Parser<'a> {
    tokens: &'a [Token],
    position: usize,
    token: Token,
    /// What the current token is, if it is an identifier.
    keyword: Keyword,
    pragmas: Vec<PackPragma>,
    /// What holds before the first of them.
    first_packs_rows: Option<bool>,
    names: Names,
    interner: &'a mut Interner,
    year: u16,
    ast: Ast,
    /// The statements so far of each block that is still open.
    open_statements: Vec<Statement>,
    /// A few spellings make up most numbers, and are converted once.
    recent_numbers: [(Symbol, ExpressionKind); RECENT_NUMBERS],
    depth: u32,
    /// Whether `>` closes a list instead of comparing.
    in_template_arguments: bool,
    open_templates: u32,
    /// The name most recently declared, so that its uses after a syntax error are not reported too.
    declaring: Symbol,
}

impl Parser<'_> {
    #[inline(always)]
    fn seek(&mut self, position: usize) {
        self.position = position.min(self.tokens.len() - 1);
        self.token = self.tokens[self.position];
        self.keyword = self.keyword_of(self.token);
    }

    /// Only a name can spell a keyword, so the token's kind needs no test, which would often be mispredicted.
    #[inline(always)]
    fn keyword_of(&mut self, token: Token) -> Keyword {
        self.names.keyword(token.text, self.interner)
    }

    #[inline(always)]
    fn advance(&mut self) -> Span {
        let span = self.token.span;
        self.seek(self.position + 1);
        span
    }

    fn token_at(&self, position: usize) -> Token {
        self.tokens[position.min(self.tokens.len() - 1)]
    }

    fn peek(&self, ahead: usize) -> TokenKind {
        self.token_at(self.position + ahead).kind
    }

    fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    fn at_name(&self) -> bool {
        self.at(TokenKind::Identifier) && matches!(self.keyword, Keyword::None | Keyword::SoftModifier)
    }

    /// Whether this is an ordinary name that surely has no qualifier and no template arguments.
    #[inline(always)]
    fn at_plain_name(&self) -> bool {
        self.at(TokenKind::Identifier)
            && self.keyword == Keyword::None
            && !matches!(self.peek(1), TokenKind::ColonColon | TokenKind::Less)
    }

    fn at_word(&self, word: &str) -> bool {
        self.at(TokenKind::Identifier) && self.interner.text(self.token.text) == word
    }

    #[inline(always)]
    fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = self.keyword == keyword;
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, kind: TokenKind) -> Parsed<Span> {
        if self.at(kind) { Ok(self.advance()) } else { Err(self.missing(kind)) }
    }

    #[cold]
    fn missing(&mut self, kind: TokenKind) -> Failed {
        let wanted = format!("'{}'", kind.spelling().unwrap_or_default());
        if kind == TokenKind::Semicolon && self.token.starts_line && self.position > 0 {
            let span = self.tokens[self.position - 1].span;
            let (last, count) = (self.tokens[self.position - 1], self.ast.errors.len());
            let failed = self.fail(span, "expected ';' at the end of this line".to_owned());
            if let Some(error) = self.ast.errors.get_mut(count) {
                error.replacement = Some(format!("{};", last.spelling(self.interner)));
            }
            return failed;
        }
        self.expected(&wanted)
    }

    fn name(&mut self) -> Parsed<Name> {
        if self.at_name() { Ok(self.take_word()) } else { Err(self.expected("a name")) }
    }

    /// An identifier or a keyword.
    fn word(&mut self) -> Parsed<Name> {
        if self.at(TokenKind::Identifier) { Ok(self.take_word()) } else { Err(self.expected("a name")) }
    }

    #[inline(always)]
    fn take_word(&mut self) -> Name {
        Name { symbol: self.token.text, span: self.advance() }
    }

    fn optional_name(&mut self) -> Name {
        if self.at_name() { self.take_word() } else { Name { symbol: Symbol::EMPTY, span: self.token.span } }
    }

    #[cold]
    fn expected(&mut self, wanted: &str) -> Failed {
        let text = self.token.kind.spelling().unwrap_or_else(|| self.interner.text(self.token.text));
        let message = match self.token.kind {
            TokenKind::End => format!("expected {wanted}, found the end of the file"),
            _ if self.keyword == Keyword::Reserved => format!("'{text}' is a reserved keyword in HLSL"),
            _ => format!("expected {wanted}, found '{text}'"),
        };
        self.fail(self.token.span, message)
    }

    #[cold]
    fn fail(&mut self, span: Span, message: String) -> Failed {
        self.ast.errors.push(Diagnostic::error(span, message));
        Failed
    }

    #[cold]
    fn refuse(&mut self, message: &str) -> Failed {
        self.fail(self.token.span, message.to_owned())
    }

    #[inline(always)]
    fn add<T>(&mut self, node: T) -> Id<T>
    where
        Ast: Holds<T>,
    {
        let pool = self.ast.pool();
        pool.push(node);
        Id::new(pool.len() - 1)
    }

    fn add_list<T: Copy>(&mut self, nodes: &[T]) -> List<T>
    where
        Ast: Holds<T>,
    {
        let pool = self.ast.pool();
        pool.extend_from_slice(nodes);
        List::new(pool.len() - nodes.len(), nodes.len())
    }

    /// Items with commas between them, up to and including `close`.
    fn comma_list<T: Copy>(&mut self, close: TokenKind, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<List<T>>
    where
        Ast: Holds<T>,
    {
        let mut items = SmallVec::<[T; 4]>::new();
        let outer = std::mem::replace(&mut self.in_template_arguments, false);
        let mut more = !self.at(close);
        while more {
            items.push(item(self)?);
            more = self.eat(TokenKind::Comma) && !(close == TokenKind::RightBrace && self.at(close));
        }
        self.in_template_arguments = outer;
        self.expect(close)?;
        Ok(self.add_list(&items))
    }

    /// Every later phase recurses over the tree, so its depth is bounded here.
    #[inline(always)]
    fn deepen(&mut self, cost: u32) -> Parsed<()> {
        self.depth += cost;
        if self.depth <= MAX_NESTING * NESTING_COST { Ok(()) } else { Err(self.too_deep()) }
    }

    #[cold]
    fn too_deep(&mut self) -> Failed {
        let failed = self.refuse("nesting is too deep, or a chain of operators is too long");
        self.seek(usize::MAX);
        failed
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.deepen(NESTING_COST)?;
        let result = parse(self);
        self.depth = depth;
        result
    }

    fn pragmas_passed(&self) -> usize {
        self.pragmas.partition_point(|pragma| pragma.position <= self.position)
    }

    fn packs_rows(&self) -> Option<bool> {
        self.pragmas[..self.pragmas_passed()].last().map(|pragma| pragma.packs_rows).or(self.first_packs_rows)
    }

    /// Skips the rest of the statement or declaration that began at `start`, and stands in for it.
    #[cold]
    fn recover(&mut self, start: usize) -> Declaration {
        let failed_at = self.position;
        let missing_semicolon = self.ast.errors.last().is_some_and(|error| error.span != self.token.span)
            && self.token.starts_line
            && self.at(TokenKind::Identifier);
        self.in_template_arguments = false;
        self.seek(start);
        let (mut braces, mut parentheses) = (0, 0);
        loop {
            let past_error = self.position >= failed_at;
            match self.token.kind {
                TokenKind::End => break,
                _ if missing_semicolon && past_error && braces == 0 && parentheses == 0 && self.position > start => {
                    break;
                }
                TokenKind::RightBrace if braces == 0 && self.position > start => break,
                TokenKind::LeftParen => parentheses += 1,
                TokenKind::RightParen => parentheses -= 1,
                TokenKind::LeftBrace => braces += 1,
                TokenKind::RightBrace => braces -= 1,
                _ => {}
            }
            let in_for_header = parentheses > 0 && self.keyword_of(self.tokens[start]) == Keyword::For;
            let ends = self.at(TokenKind::RightBrace) || self.at(TokenKind::Semicolon) && !in_for_header;
            self.advance();
            if ends && past_error && braces <= 0 && self.keyword != Keyword::Else {
                break;
            }
        }
        if self.ast.errors.len() >= MAX_ERRORS {
            self.seek(usize::MAX);
        }
        Declaration::Error(self.ast.errors.len() as u32 - 1, std::mem::replace(&mut self.declaring, Symbol::EMPTY))
    }

    /// Takes the `}` of a block. After an error that ran to the end of the file, its absence is not news.
    fn close_brace(&mut self) -> Parsed<Span> {
        if self.at(TokenKind::End) && !self.ast.errors.is_empty() {
            return Err(Failed);
        }
        self.expect(TokenKind::RightBrace)
    }

    /// Skips from an opening bracket past the one that closes it.
    fn skip_group(&mut self, open: TokenKind, close: TokenKind) -> Parsed<()> {
        self.expect(open)?;
        let mut depth = 1;
        while depth > 0 {
            if self.at(TokenKind::End) {
                return Err(self.missing(close));
            }
            depth += i32::from(self.at(open)) - i32::from(self.at(close));
            self.advance();
        }
        Ok(())
    }
}
