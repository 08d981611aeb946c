//! What the preprocessor hands to the parser.

use hlslc_source::{Interner, Span, Symbol};

#[derive(Clone, Copy, Debug, Eq)]
#[repr(C)]
pub struct Token {
    /// The spelling, quotes included. Empty for the kinds whose spelling is fixed.
    pub text: Symbol,
    pub span: Span,
    pub kind: TokenKind,
    pub starts_line: bool,
    pub follows_space: bool,
    /// A macro's name met within its own expansion, which C never expands afterwards.
    pub no_expand: bool,
}

/// Long runs of tokens are compared, which goes far faster without a branch for each field.
impl PartialEq for Token {
    #[inline(always)]
    fn eq(&self, other: &Token) -> bool {
        let small = |&Token { kind, text: _, span: _, starts_line, follows_space, no_expand }: &Token| {
            u32::from_le_bytes([kind as u8, starts_line.into(), follows_space.into(), no_expand.into()])
        };
        (self.span == other.span) & (self.text == other.text) & (small(self) == small(other))
    }
}

impl Token {
    pub fn new(kind: TokenKind, text: Symbol, span: Span) -> Token {
        Token { kind, text, span, starts_line: false, follows_space: false, no_expand: false }
    }

    /// What to say if this is a string or a character that its line ends in the middle of.
    #[inline]
    pub(crate) fn missing_quote(&self, names: &Interner) -> Option<String> {
        let first = (self.kind == TokenKind::Unknown).then(|| names.text(self.text).chars().next())??;
        matches!(first, '"' | '\'').then(|| format!("missing terminating {first} character"))
    }

    pub fn spelling<'a>(&self, names: &'a Interner) -> &'a str {
        self.kind.spelling().unwrap_or_else(|| names.text(self.text))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// Keywords too: the parser tells them apart.
    Identifier,
    /// C's preprocessing number. It may be `1.#INF`. It ends before a swizzle, as in `1.xxx` and `0.5f.xx`.
    Number,
    String,
    Character,
    /// `#pragma pack_matrix(row_major)`, which may stand between any two tokens.
    PragmaRowMajor,
    /// `#pragma pack_matrix(column_major)`.
    PragmaColumnMajor,
    /// A character that starts no token.
    Unknown,
    /// The last token of every stream.
    End,
    LeftParen,
    RightParen,
    LeftBracket,
    RightBracket,
    LeftBrace,
    RightBrace,
    Dot,
    Ellipsis,
    Arrow,
    Comma,
    Semicolon,
    Colon,
    ColonColon,
    Question,
    Tilde,
    Bang,
    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    Amp,
    Pipe,
    Caret,
    AmpAmp,
    PipePipe,
    PlusPlus,
    MinusMinus,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    EqualEqual,
    BangEqual,
    LessLess,
    GreaterGreater,
    Equal,
    PlusEqual,
    MinusEqual,
    StarEqual,
    SlashEqual,
    PercentEqual,
    AmpEqual,
    PipeEqual,
    CaretEqual,
    LessLessEqual,
    GreaterGreaterEqual,
    Hash,
    HashHash,
}

impl TokenKind {
    /// The spelling of a punctuator.
    pub fn spelling(self) -> Option<&'static str> {
        use TokenKind::*;
        Some(match self {
            Identifier | Number | String | Character | PragmaRowMajor | PragmaColumnMajor | Unknown | End => {
                return None;
            }
            LeftParen => "(",
            RightParen => ")",
            LeftBracket => "[",
            RightBracket => "]",
            LeftBrace => "{",
            RightBrace => "}",
            Dot => ".",
            Ellipsis => "...",
            Arrow => "->",
            Comma => ",",
            Semicolon => ";",
            Colon => ":",
            ColonColon => "::",
            Question => "?",
            Tilde => "~",
            Bang => "!",
            Plus => "+",
            Minus => "-",
            Star => "*",
            Slash => "/",
            Percent => "%",
            Amp => "&",
            Pipe => "|",
            Caret => "^",
            AmpAmp => "&&",
            PipePipe => "||",
            PlusPlus => "++",
            MinusMinus => "--",
            Less => "<",
            Greater => ">",
            LessEqual => "<=",
            GreaterEqual => ">=",
            EqualEqual => "==",
            BangEqual => "!=",
            LessLess => "<<",
            GreaterGreater => ">>",
            Equal => "=",
            PlusEqual => "+=",
            MinusEqual => "-=",
            StarEqual => "*=",
            SlashEqual => "/=",
            PercentEqual => "%=",
            AmpEqual => "&=",
            PipeEqual => "|=",
            CaretEqual => "^=",
            LessLessEqual => "<<=",
            GreaterGreaterEqual => ">>=",
            Hash => "#",
            HashHash => "##",
        })
    }
}

/// The tokens as they were written, with one space wherever there was any.
pub(crate) fn spell(tokens: &[Token], names: &Interner) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.spelling(names));
    }
    text
}

/// The inside of a string literal, with `\\` and `\"` undone.
pub(crate) fn unquote(literal: &str) -> String {
    let mut text = String::with_capacity(literal.len());
    let mut characters = literal[1..literal.len() - 1].chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|&next| character == '\\' && matches!(next, '\\' | '"'));
        text.push(escaped.unwrap_or(character));
    }
    text
}

/// A string literal that holds `text`.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
