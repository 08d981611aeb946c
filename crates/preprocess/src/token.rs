//! What the preprocessor hands to the parser.

use hlslc_source::{Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// The spelling, quotes included. Empty for the kinds whose spelling is fixed.
    pub text: Symbol,
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// Keywords too: the parser tells them apart.
    Identifier,
    /// C's preprocessing number. It may have a swizzle attached, as in `1.xxx` and `0.5f.xx`, or be `1.#INF`.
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
