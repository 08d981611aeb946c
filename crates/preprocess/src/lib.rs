//! The HLSL lexer and preprocessor.

mod token;

pub use token::{Token, TokenKind};
