//! Putting arguments into a macro's body: `#`, `##` and `__VA_OPT__`.

use std::ops::Range;

use hlslc_source::Span;
use smallvec::SmallVec;

use crate::define::parenthesised_length;
use crate::lexer::{scan, symbol};
use crate::state::Preprocessor;
use crate::{Token, TokenKind, limits};

/// One use of a macro.
pub(crate) struct Call {
    pub name: Token,
    pub expansion: u32,
    pub is_variadic: bool,
    /// The arguments as written, then the expansions of those that have been needed.
    pub tokens: Vec<Token>,
    pub arguments: SmallVec<[Range<usize>; 8]>,
    expanded: SmallVec<[Option<Range<usize>>; 8]>,
}

impl Call {
    pub fn new(name: Token) -> Call {
        let (arguments, expanded) = (SmallVec::new(), SmallVec::new());
        Call { name, expansion: 0, is_variadic: false, tokens: Vec::new(), arguments, expanded }
    }

    fn is_variadic_parameter(&self, parameter: Option<u16>) -> bool {
        self.is_variadic && parameter.is_some_and(|index| usize::from(index) + 1 == self.arguments.len())
    }
}

impl Preprocessor<'_> {
    /// Appends a range of the macro bodies to `result`.
    pub fn substitute(&mut self, call: &mut Call, body: Range<usize>, is_function: bool, result: &mut Vec<Token>) {
        // Where the operand that a `##` would extend starts. If it is empty, there is nothing to paste onto.
        let mut left = result.len();
        let mut paste = None;
        let mut index = body.start;
        while index < body.end && !self.halted {
            let item = self.macros.bodies[index];
            let token = Token { span: item.token.span.in_expansion(call.expansion), ..item.token };
            if token.kind == TokenKind::HashHash {
                paste = Some(token.span);
                index += 1;
                continue;
            }
            let start = result.len();
            if token.kind == TokenKind::Hash && is_function && index + 1 < body.end {
                index = self.operand(call, index + 1..body.end, true, result);
                let literal = self.stringify(&result[start..], token);
                result.truncate(start);
                result.push(literal);
            } else if item.parameter.is_some() || (call.is_variadic && token.text == self.words.va_opt) {
                let pasted_next =
                    index + 1 < body.end && self.macros.bodies[index + 1].token.kind == TokenKind::HashHash;
                let as_written = (paste.is_some() || pasted_next) && !self.options.legacy_macro_expansion;
                index = self.operand(call, index..body.end, as_written, result);
                if let Some(first) = result.get_mut(start) {
                    first.follows_space = token.follows_space;
                }
            } else {
                result.push(token);
                index += 1;
            }
            match paste.take() {
                None => left = start,
                Some(_) if left == start => {}
                // GNU's `, ## __VA_ARGS__` drops the comma when there are no arguments.
                Some(_) if result[start - 1].kind == TokenKind::Comma && call.is_variadic_parameter(item.parameter) => {
                    if start == result.len() {
                        result.pop();
                    }
                }
                Some(span) if start < result.len() => self.paste(result, start, span),
                Some(_) => {}
            }
        }
    }

    /// Appends the parameter or `__VA_OPT__` that `body` starts with, and returns the index after it.
    fn operand(&mut self, call: &mut Call, body: Range<usize>, as_written: bool, result: &mut Vec<Token>) -> usize {
        let next = body.start + 1;
        if let Some(parameter) = self.macros.bodies[body.start].parameter.map(usize::from) {
            let range = if as_written {
                call.arguments[parameter].clone()
            } else {
                self.expanded_argument(call, parameter, result.len())
            };
            result.extend_from_slice(&call.tokens[range]);
            self.check_held_tokens(result.len() + call.tokens.len(), call.name.span);
            return next;
        }
        let Some(length) = parenthesised_length(&self.macros.bodies[next..body.end]) else { return next };
        if !self.expanded_argument(call, call.arguments.len() - 1, result.len()).is_empty() {
            self.substitute(call, next + 1..next + length - 1, true, result);
        }
        next + length
    }

    /// `substituted` is the length of the call's result so far.
    fn expanded_argument(&mut self, call: &mut Call, parameter: usize, substituted: usize) -> Range<usize> {
        call.expanded.resize(call.arguments.len(), None);
        if let Some(range) = &call.expanded[parameter] {
            return range.clone();
        }
        let mut range = call.arguments[parameter].clone();
        if self.holds_call(&call.tokens[range.clone()]) {
            let mut expanded = self.buffer();
            self.count_copies(range.len(), call.name.span);
            let waiting = call.tokens.len() + substituted;
            self.budget.waiting_tokens += waiting;
            self.expand_tokens(&call.tokens[range], &mut expanded);
            self.budget.waiting_tokens -= waiting;
            range = call.tokens.len()..call.tokens.len() + expanded.len();
            call.tokens.extend_from_slice(&expanded);
            self.recycle(expanded);
        }
        call.expanded[parameter] = Some(range.clone());
        range
    }

    fn stringify(&mut self, tokens: &[Token], hash: Token) -> Token {
        let mut text = String::from('"');
        for (index, token) in tokens.iter().enumerate() {
            if token.follows_space && index > 0 {
                text.push(' ');
            }
            let is_literal = matches!(token.kind, TokenKind::String | TokenKind::Character);
            for character in token.spelling(self.names).chars() {
                if character == '"' || (is_literal && character == '\\') {
                    text.push('\\');
                }
                text.push(character);
            }
            if text.len() > limits::MADE_BYTES {
                break;
            }
        }
        text.push('"');
        self.count_made_bytes(text.len(), hash.span);
        Token { kind: TokenKind::String, text: self.names.intern(&text), ..hash }
    }

    /// Joins `tokens[right]` onto the token before it.
    fn paste(&mut self, tokens: &mut Vec<Token>, right: usize, span: Span) {
        let mut text = std::mem::take(&mut self.pasted);
        text.clear();
        text.extend([tokens[right - 1].spelling(self.names), tokens[right].spelling(self.names)]);
        self.count_made_bytes(text.len(), span);
        let (kind, end) = scan(&text, 0);
        if end < text.len() || kind == TokenKind::Unknown {
            return self.error(span, format!("pasting formed '{text}', which is not a token"));
        }
        tokens.remove(right);
        let left = &mut tokens[right - 1];
        *left = Token { kind, text: symbol(kind, &text, self.names), span, no_expand: false, ..*left };
        self.pasted = text;
    }
}
