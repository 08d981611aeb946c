//! Directives: dispatch, conditional groups and `#line`.

use hlslc_source::{Diagnostic, Span, Symbol};

use crate::state::Preprocessor;
use crate::token::unquote;
use crate::{Token, TokenKind};

/// A `#if` whose `#endif` is still to come.
pub(crate) struct Conditional {
    pub opened_at: Span,
    was_taken: bool,
    else_at: Option<Span>,
    /// The macro, as long as this may be the file's include guard.
    guard: Option<Symbol>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Test {
    Expression,
    Defined,
    Undefined,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    If(Test),
    ElseIf(Test),
    Else,
    End,
}

fn branch(name: &str) -> Option<Branch> {
    Some(match name {
        "if" => Branch::If(Test::Expression),
        "ifdef" => Branch::If(Test::Defined),
        "ifndef" => Branch::If(Test::Undefined),
        "elif" => Branch::ElseIf(Test::Expression),
        "elifdef" => Branch::ElseIf(Test::Defined),
        "elifndef" => Branch::ElseIf(Test::Undefined),
        "else" => Branch::Else,
        "endif" => Branch::End,
        _ => return None,
    })
}

impl Preprocessor<'_> {
    /// Obeys the directive whose `#` was just read.
    #[inline(never)]
    pub fn directive(&mut self, hash: Span) {
        let Some(name) = self.next_in_line() else { return };
        self.report_oddities();
        self.call_end = name.span;
        match self.names.text(name.text) {
            "define" => self.define(name.span),
            "undef" => self.undefine(name.span),
            "include" => return self.include(name.span),
            "pragma" => {
                let tokens = self.read_line();
                self.pragma(name.span, &tokens);
            }
            "line" => self.line(name.span, None),
            "error" => {
                let message = self.file.lexer.rest_of_line();
                self.error(name.span, message);
            }
            "warning" => {
                let message = self.file.lexer.rest_of_line();
                self.warning("#warnings", name.span, message);
            }
            _ if name.kind == TokenKind::Number => self.line(name.span, Some(name)),
            other => match branch(other) {
                Some(branch) => self.conditional(branch, hash, name.span),
                None => {
                    self.error(name.span, format!("invalid preprocessing directive '#{}'", name.spelling(self.names)))
                }
            },
        }
        self.file.lexer.skip_line_of_directive();
    }

    pub fn next_in_line(&mut self) -> Option<Token> {
        self.file.lexer.next_in_line(self.names)
    }

    pub fn read_line(&mut self) -> Vec<Token> {
        let mut tokens = self.buffer();
        while let Some(token) = self.next_in_line() {
            tokens.push(token);
        }
        tokens
    }

    pub fn read_expanded_line(&mut self) -> Vec<Token> {
        let (line, mut expanded) = (self.read_line(), self.buffer());
        self.expand_tokens(&line, &mut expanded);
        self.recycle(line);
        expanded
    }

    pub fn expect_line_end(&mut self, directive: &str) {
        if let Some(extra) = self.next_in_line() {
            self.warning("extra-tokens", extra.span, format!("extra tokens at end of #{directive} directive"));
            self.file.lexer.skip_line();
        }
    }

    /// Obeys a conditional directive, and those that end the groups it skips.
    fn conditional(&mut self, mut branch: Branch, hash: Span, mut span: Span) {
        while !self.enter_branch(branch, hash, span) {
            self.report_oddities();
            let next = self.skip_group();
            self.file.lexer.oddities.clear();
            if self.options.is_for_editor {
                self.output.index.skipped.push((span, next.map_or(self.file.lexer.span(), |next| next.1)));
            }
            let Some(next) = next else { return };
            (branch, span) = next;
        }
    }

    /// Returns whether the text after the directive is active.
    fn enter_branch(&mut self, branch: Branch, hash: Span, span: Span) -> bool {
        if let Branch::If(test) = branch {
            let (holds, name) = self.test(test, span);
            let guard = name.filter(|_| test == Test::Undefined && hash.offset() == self.file.first_token);
            self.file.conditionals.push(Conditional { opened_at: span, was_taken: holds, else_at: None, guard });
            return holds;
        }
        let Some(mut open) = self.file.conditionals.pop() else {
            self.error(span, "this directive has no matching #if");
            return true;
        };
        if branch == Branch::End {
            self.expect_line_end("endif");
            if let Some(name) = open.guard.filter(|_| self.file.lexer.peek().is_none()) {
                self.note_guard(name);
            }
            return true;
        }
        if let Some(earlier) = open.else_at.filter(|_| self.may_report(span)) {
            let error = Diagnostic::error(span, "only #endif may follow #else");
            self.diagnostics.push(error.with_note(earlier, "the #else is here"));
        }
        let holds = match branch {
            Branch::ElseIf(test) => !open.was_taken && self.test(test, span).0,
            _ => {
                open.else_at = Some(span);
                self.expect_line_end("else");
                !open.was_taken
            }
        };
        self.file.conditionals.push(Conditional { was_taken: open.was_taken || holds, guard: None, ..open });
        holds
    }

    /// Returns the outcome, and the macro that was asked about.
    fn test(&mut self, test: Test, span: Span) -> (bool, Option<Symbol>) {
        if test == Test::Expression {
            return (self.condition(span), None);
        }
        let Some(name) = self.macro_name(span) else { return (false, None) };
        self.index_macro(name);
        self.expect_line_end(if test == Test::Defined { "ifdef" } else { "ifndef" });
        (self.macros.lookup(name.text).is_some() == (test == Test::Defined), Some(name.text))
    }

    /// Skips to the directive that ends an inactive group.
    fn skip_group(&mut self) -> Option<(Branch, Span)> {
        let mut depth = 0_usize;
        loop {
            let name = self.file.lexer.next_directive(self.names)?;
            match branch(self.names.text(name.text)) {
                Some(Branch::If(_)) => depth += 1,
                Some(branch) if depth == 0 => return Some((branch, name.span)),
                Some(Branch::End) => depth -= 1,
                _ => {}
            }
        }
    }

    /// `#line 7 "file"`, or, given its number, the `# 7 "file"` that other preprocessors write.
    fn line(&mut self, span: Span, number: Option<Token>) {
        if self.options.ignore_line_directives {
            return;
        }
        let tokens: Vec<_> = number.into_iter().chain(self.read_expanded_line()).collect();
        let line = tokens.first().and_then(|token| self.names.text(token.text).parse::<u32>().ok());
        let Some(line) = line else { return self.error(span, "#line needs a decimal line number") };
        if line != 0 && self.names.text(tokens[0].text).starts_with('0') {
            self.warning("", tokens[0].span, "this line number is decimal, despite its leading zero");
        }
        let file = match tokens.get(1) {
            Some(token) if token.kind == TokenKind::String => Some(unquote(self.names.text(token.text))),
            Some(token) => return self.error(token.span, "the file name after #line must be a string"),
            None => None,
        };
        self.map.renumber(self.file.lexer.span().offset(), line, file.as_deref());
    }
}
