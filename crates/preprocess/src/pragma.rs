//! `#pragma` and `_Pragma`.

use hlslc_source::{Span, Symbol};

use crate::include::Guard;
use crate::lexer::Lexer;
use crate::state::Preprocessor;
use crate::token::{spell, unquote};
use crate::{Token, TokenKind, WarningPragma};

impl Preprocessor<'_> {
    pub fn pragma(&mut self, span: Span, tokens: &[Token]) {
        let words: Vec<String> = tokens.iter().map(|token| token.spelling(self.names).to_owned()).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let is_string = |index: usize| tokens[index].kind == TokenKind::String;
        match words[..] {
            ["once", ..] => {
                if self.includers.is_empty() {
                    self.warning("", tokens[0].span, "#pragma once is in the main file");
                }
                self.guards.insert(self.file.path.clone(), Guard::Once);
            }
            ["pack_matrix", ..] => self.pack_matrix(span, &tokens[1..]),
            ["message", ..] => self.message(span, &tokens[1..]),
            ["push_macro", "(", name, ")"] if is_string(2) => {
                let name = self.names.intern(&unquote(name));
                self.log.unrepeatable += 1;
                self.macros.saved.push((name, self.macros.lookup(name)));
            }
            ["pop_macro", "(", name, ")"] if is_string(2) => {
                let name = self.names.intern(&unquote(name));
                self.log.unrepeatable += 1;
                if let Some(index) = self.macros.saved.iter().rposition(|saved| saved.0 == name) {
                    let (_, definition) = self.macros.saved.remove(index);
                    self.macros.bind(name, definition);
                } else {
                    self.advice("ignored-pragmas", span, "this pop_macro has no push_macro before it");
                }
            }
            _ => {
                if let ["dxc", "diagnostic", ref request @ ..] = words[..] {
                    match warning_pragma(request) {
                        Some(pragma) => self.obey_warning_pragma(span, pragma),
                        None => self.warning("unknown-pragmas", span, WARNING_PRAGMA_USAGE),
                    }
                }
                self.output.pragmas.push((self.output.token_count(), spell(tokens, self.names)));
            }
        }
    }

    fn obey_warning_pragma(&mut self, span: Span, pragma: WarningPragma) {
        match pragma {
            WarningPragma::Push => self.pushed_warnings += 1,
            WarningPragma::Pop if self.pushed_warnings > 0 => self.pushed_warnings -= 1,
            WarningPragma::Pop => return self.warning("unknown-pragmas", span, "this 'pop' has no 'push' before it"),
            _ => {}
        }
        self.output.warning_pragmas.push((span, pragma));
    }

    pub fn pragma_operator(&mut self, span: Span, operand: &[Token]) {
        let mut expanded = Vec::new();
        self.expand_tokens(operand, &mut expanded);
        let [Token { kind: TokenKind::String, text, .. }] = expanded[..] else {
            return self.error(span, "_Pragma takes one string");
        };
        let text = unquote(self.names.text(text));
        self.count_made_bytes(text.len(), span);
        let mut lexer = Lexer::new(text.into(), 0, None);
        let tokens: Vec<_> =
            std::iter::from_fn(|| lexer.next_in_line(self.names)).map(|token| Token { span, ..token }).collect();
        self.pragma(span, &tokens);
    }

    fn pack_matrix(&mut self, span: Span, operand: &[Token]) {
        let mut expanded = Vec::new();
        self.expand_tokens(operand, &mut expanded);
        let words: Vec<&str> = expanded.iter().map(|token| token.spelling(self.names)).collect();
        let kind = match words[..] {
            ["(", "row_major", ")"] => TokenKind::PragmaRowMajor,
            ["(", "column_major", ")"] => TokenKind::PragmaColumnMajor,
            ["(", "row_major" | "column_major", ")", ..] => {
                return self.warning(
                    "ignored-pragmas",
                    span,
                    "extra tokens after '#pragma pack_matrix', which is ignored",
                );
            }
            _ => return self.error(span, "expected '(row_major)' or '(column_major)' after '#pragma pack_matrix'"),
        };
        self.output.tokens.push(Token::new(kind, Symbol::EMPTY, span));
    }

    fn message(&mut self, span: Span, operand: &[Token]) {
        let mut expanded = Vec::new();
        self.expand_tokens(operand, &mut expanded);
        let strings = expanded.iter().filter(|token| token.kind == TokenKind::String);
        let message: String = strings.map(|token| unquote(self.names.text(token.text))).collect();
        self.warning("#pragma-messages", span, message);
    }
}

const WARNING_PRAGMA_USAGE: &str = "'#pragma dxc diagnostic' takes 'push', 'pop', or 'ignored', 'warning' or 'error' and a flag such as \"-Wconversion\"";

fn warning_pragma(words: &[&str]) -> Option<WarningPragma> {
    let name = || Some(words.get(1)?.strip_prefix("\"-W")?.strip_suffix('"')?.to_owned());
    Some(match *words.first()? {
        "push" => WarningPragma::Push,
        "pop" => WarningPragma::Pop,
        "ignored" => WarningPragma::Ignore(name()?),
        "warning" => WarningPragma::Warn(name()?),
        "error" | "fatal" => WarningPragma::Error(name()?),
        _ => return None,
    })
}
