//! Finding macro calls, reading their arguments and rescanning their results.

use std::ops::Range;

use hlslc_source::{Diagnostic, Span, Symbol};
use smallvec::SmallVec;

use crate::macros::{Form, MacroId};
use crate::state::Preprocessor;
use crate::substitute::Call;
use crate::token::unquote;
use crate::{Token, TokenKind, limits};

impl Preprocessor<'_> {
    /// The next token that is not a macro call.
    #[inline]
    pub fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_raw();
            if token.kind != TokenKind::Identifier || token.no_expand {
                return token;
            }
            match self.macros.lookup(token.text) {
                Some(_) if self.macros.is_active(token.text) => token.no_expand = true,
                Some(id) if self.expand(id, token) => continue,
                None if self.in_condition && token.text == self.words.defined => return self.defined_operator(token),
                _ => {}
            }
            return token;
        }
    }

    /// Appends the expansion of `tokens` to `output`, as if nothing followed them.
    pub fn expand_tokens(&mut self, tokens: &[Token], output: &mut Vec<Token>) {
        let Some(first) = tokens.first() else { return };
        if self.nesting >= limits::CALL_DEPTH {
            return self.halt(first.span, format!("macro calls are nested more than {} deep", limits::CALL_DEPTH));
        }
        self.nesting += 1;
        self.pending.push(Token::new(TokenKind::End, Symbol::EMPTY, first.span));
        self.pending.extend(tokens.iter().rev());
        let waiting = self.budget.waiting_tokens;
        loop {
            self.move_plain_tokens(output);
            self.budget.waiting_tokens = waiting + output.len();
            let token = self.next_expanded();
            if token.kind == TokenKind::End {
                break;
            }
            output.push(token);
        }
        self.budget.waiting_tokens = waiting;
        self.nesting -= 1;
    }

    /// Moves pending tokens to `output` at once, up to the first that expansion must look at.
    #[inline]
    fn move_plain_tokens(&mut self, output: &mut Vec<Token>) {
        let needs_a_look = |token: &Token| {
            self.macros.lookup(token.text).is_some()
                | (token.kind == TokenKind::End)
                | (token.text == self.words.defined)
        };
        let plain = self.pending.iter().rposition(needs_a_look).map_or(0, |index| index + 1);
        output.extend(self.pending.drain(plain..).rev());
    }

    /// Whether expansion could change the tokens. Macro libraries pass the names of macros around without calling them.
    pub fn holds_call(&self, tokens: &[Token]) -> bool {
        tokens.iter().enumerate().any(|(index, token)| match self.macros.lookup(token.text) {
            None => false,
            Some(_) if token.no_expand => false,
            Some(id) if matches!(self.macros[id].form, Form::Function { .. }) => {
                tokens.get(index + 1).is_some_and(|next| next.kind == TokenKind::LeftParen)
            }
            Some(_) => true,
        })
    }

    /// Replaces a use of a macro. Returns false, having read nothing, if the name turns out not to be one.
    fn expand(&mut self, id: MacroId, name: Token) -> bool {
        let is_outermost = self.active.is_empty() && self.nesting == 0;
        if is_outermost {
            self.call_end = name.span;
        }
        let form = self.macros[id].form;
        let mut call = Call::new(name);
        match form {
            Form::Builtin(builtin) => return self.expand_builtin(builtin, name),
            Form::Object => {}
            Form::Function { .. } if !self.next_is_left_paren() => return false,
            Form::Function { parameters, is_variadic } => {
                call.is_variadic = is_variadic;
                let Some(end) = self.read_arguments(&mut call, id, usize::from(parameters)) else { return true };
                if is_outermost {
                    self.call_end = end;
                }
                if self.pending.is_empty() && end.expansion() == 0 {
                    self.map.add_macro_call(name.span, end);
                }
            }
        }
        if !self.in_condition {
            self.macros.note_emitted(name.text);
        }
        self.index_macro(name);
        call.expansion = self.map.add_expansion(name.text, name.span);
        let mut result = self.buffer();
        self.substitute(&mut call, self.macros[id].body.clone(), form != Form::Object, &mut result);
        self.count_call(name.span);
        self.count_copies(result.len() + call.tokens.len(), name.span);
        self.check_held_tokens(result.len(), name.span);
        if let Some(first) = result.first_mut() {
            (first.starts_line, first.follows_space) = (name.starts_line, name.follows_space);
        } else if let Some(next) = self.pending.last_mut() {
            next.follows_space |= name.follows_space;
        }
        self.macros.set_active(name.text, true);
        self.active.push((name.text, self.pending.len()));
        self.pending.extend(result.iter().rev());
        self.recycle(result);
        if form != Form::Object {
            self.recycle(call.tokens);
        }
        true
    }

    pub fn next_is_left_paren(&mut self) -> bool {
        match self.pending.last() {
            Some(token) => token.kind == TokenKind::LeftParen,
            None => self.file.lexer.peek() == Some(b'('),
        }
    }

    /// Reads from `(` to `)` and returns the place of the latter.
    fn read_arguments(&mut self, call: &mut Call, id: MacroId, expected: usize) -> Option<Span> {
        call.tokens = self.buffer();
        let separators = if call.is_variadic { expected - 1 } else { usize::MAX };
        let end = self.read_parenthesised(call.name, separators, &mut call.tokens, &mut call.arguments)?;
        if expected == 0 && call.tokens.is_empty() && call.arguments.len() == 1 {
            call.arguments.clear();
        } else if call.is_variadic && call.arguments.len() == expected - 1 {
            call.arguments.push(0..0);
        }
        if call.arguments.len() == expected {
            return Some(end);
        }
        if self.may_report(end) {
            let (name, given) = (self.names.text(call.name.text), call.arguments.len());
            let (amount, needed) =
                (if given < expected { "few" } else { "many" }, expected - usize::from(call.is_variadic));
            let message = format!("too {amount} arguments to macro '{name}': expected {needed}, found {given}");
            let note = format!("macro '{name}' is defined here");
            self.diagnostics.push(Diagnostic::error(end, message).with_note(self.macros[id].defined_at, note));
        }
        None
    }

    /// Splits what is between the coming parentheses at its first `separators` commas.
    pub fn read_parenthesised(
        &mut self,
        name: Token,
        separators: usize,
        tokens: &mut Vec<Token>,
        arguments: &mut SmallVec<[Range<usize>; 8]>,
    ) -> Option<Span> {
        self.open_calls += 1;
        let end = self.split_parenthesised(name, separators, tokens, arguments);
        self.open_calls -= 1;
        end
    }

    fn split_parenthesised(
        &mut self,
        name: Token,
        separators: usize,
        tokens: &mut Vec<Token>,
        arguments: &mut SmallVec<[Range<usize>; 8]>,
    ) -> Option<Span> {
        self.next_raw();
        let (mut depth, mut start) = (0_usize, 0);
        loop {
            self.move_argument_tokens(&mut depth, tokens);
            let token = self.next_raw();
            match token.kind {
                TokenKind::End => {
                    self.pending.push(token);
                    self.error(name.span, format!("unterminated call of macro '{}'", self.names.text(name.text)));
                    return None;
                }
                TokenKind::RightParen if depth == 0 => {
                    arguments.push(start..tokens.len());
                    return Some(token.span);
                }
                TokenKind::Comma if depth == 0 && arguments.len() < separators => {
                    arguments.push(start..tokens.len());
                    start = tokens.len();
                    continue;
                }
                TokenKind::LeftParen => depth += 1,
                TokenKind::RightParen => depth -= 1,
                _ => {}
            }
            tokens.push(self.macros.as_argument(token));
            self.check_held_tokens(tokens.len(), name.span);
        }
    }

    /// The fast path: moves pending tokens into an argument, up to one that may end it or the innermost expansion.
    #[inline]
    fn move_argument_tokens(&mut self, depth: &mut usize, tokens: &mut Vec<Token>) {
        let floor = self.active.last().map_or(0, |&(_, height)| height).min(self.pending.len());
        // Branches on the kind of each token would be mispredicted.
        let ends_run = |token: &Token| {
            let (opens, closes) = (token.kind == TokenKind::LeftParen, token.kind == TokenKind::RightParen);
            if (token.kind == TokenKind::End) | ((*depth == 0) & (closes | (token.kind == TokenKind::Comma))) {
                return true;
            }
            *depth = *depth + usize::from(opens) - usize::from(closes);
            false
        };
        let run = floor + self.pending[floor..].iter().rposition(ends_run).map_or(0, |index| index + 1);
        tokens.extend(self.pending[run..].iter().rev().map(|&token| self.macros.as_argument(token)));
        self.pending.truncate(run);
    }

    /// What a macro expands to, with the quotes taken off its strings, and where it is defined.
    pub fn macro_as_string(&mut self, name: &str) -> Option<(String, Span)> {
        let name = self.names.lookup(name)?;
        let defined_at = self.macros[self.macros.lookup(name)?].defined_at;
        let mut tokens = Vec::new();
        self.expand_tokens(&[Token::new(TokenKind::Identifier, name, defined_at)], &mut tokens);
        let mut text = String::new();
        for token in tokens {
            match (token.kind, token.spelling(self.names)) {
                (TokenKind::String, literal) => text.push_str(&unquote(literal)),
                (_, spelling) => text.extend([if token.follows_space { " " } else { "" }, spelling]),
            }
        }
        Some((text, defined_at))
    }
}
