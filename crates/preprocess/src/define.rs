//! `#define` and `#undef`.

use std::ops::Range;

use hlslc_source::{Diagnostic, Span, Symbol};

use crate::macros::{BodyToken, Form};
use crate::state::Preprocessor;
use crate::{Token, TokenKind};

/// C asks for 127.
const MAX_PARAMETERS: usize = 1024;

type Parameters = smallvec::SmallVec<[Symbol; 8]>;
type Fault = (Span, String);

impl Preprocessor<'_> {
    /// Reads the name after `#define`, `#undef` or `#ifdef`.
    pub fn macro_name(&mut self, directive: Span) -> Option<Token> {
        match self.next_in_line() {
            Some(token) if token.kind == TokenKind::Identifier => return Some(token),
            Some(token) => self.error(token.span, "macro name must be an identifier"),
            None => self.error(directive, "macro name missing"),
        }
        None
    }

    pub fn define(&mut self, directive: Span) {
        let Some(name) = self.macro_name(directive) else { return };
        let (form, body) = match self.read_definition(name) {
            Ok(definition) => definition,
            Err((span, message)) => return self.error(span, message),
        };
        if self.macros.is_builtin(name.text) {
            self.warn_of_builtin(name, "redefined");
        } else if let Some(old) = self.macros.lookup(name.text)
            && !self.macros.has_definition(old, form, body.clone())
            && self.may_report(name.span)
        {
            let message = format!("'{}' macro redefined", self.names.text(name.text));
            let warning = Diagnostic::warning("macro-redefined", name.span, message);
            self.diagnostics.push(warning.with_note(self.macros[old].defined_at, "previous definition is here"));
        }
        self.macros.define(name.text, form, name.span, body);
        self.index_macro(name);
    }

    pub fn undefine(&mut self, directive: Span) {
        if let Some(name) = self.macro_name(directive) {
            if self.macros.is_builtin(name.text) {
                self.warn_of_builtin(name, "undefined");
            }
            self.index_macro(name);
            self.macros.bind(name.text, None);
            self.expect_line_end("undef");
        }
    }

    fn warn_of_builtin(&mut self, name: Token, change: &str) {
        let message = format!("the built-in macro '{}' is {change}", self.names.text(name.text));
        self.warning("builtin-macro-redefined", name.span, message);
    }

    fn read_definition(&mut self, name: Token) -> Result<(Form, Range<usize>), Fault> {
        if name.text == self.words.defined {
            return Err((name.span, "'defined' cannot be used as a macro name".into()));
        }
        let (mut form, mut parameters) = (Form::Object, Parameters::new());
        let mut next = self.next_in_line();
        if let Some(open) = next.filter(|token| token.kind == TokenKind::LeftParen && !token.follows_space) {
            let is_variadic = self.read_parameters(open.span, &mut parameters)?;
            form = Form::Function { parameters: parameters.len() as u16, is_variadic };
            next = self.next_in_line();
        } else if let Some(first) = next.filter(|token| !token.follows_space) {
            self.warning("", first.span, "no space separates the macro's name from its text");
        }
        let start = self.macros.bodies.len();
        while let Some(mut token) = next {
            if let Some(message) = token.missing_quote(self.names) {
                self.warning("invalid-pp-token", token.span, message);
            }
            token.follows_space &= self.macros.bodies.len() > start;
            let parameter = parameters.iter().position(|&name| name == token.text).map(|index| index as u16);
            self.macros.bodies.push(BodyToken { token, parameter });
            next = self.next_in_line();
        }
        self.check_body(form, &self.macros.bodies[start..])?;
        Ok((form, start..self.macros.bodies.len()))
    }

    /// Returns whether the list ends in `...`.
    fn read_parameters(&mut self, open: Span, parameters: &mut Parameters) -> Result<bool, Fault> {
        let unclosed = || (open, "missing ')' in macro parameter list".to_owned());
        loop {
            let token = self.next_in_line().ok_or_else(unclosed)?;
            let mut is_variadic = token.kind == TokenKind::Ellipsis;
            match token.kind {
                TokenKind::RightParen if parameters.is_empty() => return Ok(false),
                _ if parameters.len() == MAX_PARAMETERS => {
                    return Err((token.span, format!("a macro can have at most {MAX_PARAMETERS} parameters")));
                }
                TokenKind::Ellipsis => parameters.push(self.words.va_args),
                TokenKind::Identifier if parameters.contains(&token.text) => {
                    return Err((token.span, format!("duplicate macro parameter '{}'", self.names.text(token.text))));
                }
                TokenKind::Identifier => parameters.push(token.text),
                _ => return Err((token.span, "expected a parameter name in macro parameter list".into())),
            }
            let mut separator = self.next_in_line().ok_or_else(unclosed)?;
            if separator.kind == TokenKind::Ellipsis && !is_variadic {
                is_variadic = true;
                separator = self.next_in_line().ok_or_else(unclosed)?;
            }
            match separator.kind {
                TokenKind::RightParen => return Ok(is_variadic),
                TokenKind::Comma if !is_variadic => {}
                _ => return Err((separator.span, "expected ',' or ')' in macro parameter list".into())),
            }
        }
    }

    fn check_body(&self, form: Form, body: &[BodyToken]) -> Result<(), Fault> {
        if let Some(paste) =
            body.first().into_iter().chain(body.last()).find(|end| end.token.kind == TokenKind::HashHash)
        {
            return Err((paste.token.span, "'##' cannot appear at either end of a macro".into()));
        }
        let Form::Function { is_variadic, .. } = form else { return Ok(()) };
        let is_option = |item: &BodyToken| is_variadic && item.token.text == self.words.va_opt;
        for (index, item) in body.iter().enumerate() {
            let rest = &body[index + 1..];
            if item.token.kind == TokenKind::Hash
                && !rest.first().is_some_and(|next| next.parameter.is_some() || is_option(next))
            {
                return Err((item.token.span, "'#' is not followed by a macro parameter".into()));
            }
            if is_option(item) {
                let Some(length) = parenthesised_length(rest) else {
                    return Err((item.token.span, "__VA_OPT__ must be followed by balanced parentheses".into()));
                };
                if rest[..length].iter().any(is_option) {
                    return Err((item.token.span, "__VA_OPT__ cannot be nested".into()));
                }
            }
        }
        Ok(())
    }
}

/// The number of tokens from the `(` that `body` starts with to its `)`, both included.
pub(crate) fn parenthesised_length(body: &[BodyToken]) -> Option<usize> {
    let mut depth = 0;
    for (index, item) in body.iter().enumerate() {
        match item.token.kind {
            TokenKind::LeftParen => depth += 1,
            _ if depth == 0 => break,
            TokenKind::RightParen if depth == 1 => return Some(index + 1),
            TokenKind::RightParen => depth -= 1,
            _ => {}
        }
    }
    None
}
