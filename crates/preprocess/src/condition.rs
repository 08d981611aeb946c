//! The expressions of `#if` and `#elif`.

use hlslc_source::{Interner, Span};

use crate::state::Preprocessor;
use crate::{Token, TokenKind, limits};

impl Preprocessor<'_> {
    /// Evaluates the rest of the line.
    pub fn condition(&mut self, directive: Span) -> bool {
        let (mark, diagnostics) = (self.map.mark(), self.diagnostics.list().len());
        self.in_condition = true;
        let tokens = self.read_expanded_line();
        self.in_condition = false;
        for token in
            tokens.iter().filter(|token| self.options.warns_of_undefined && token.kind == TokenKind::Identifier)
        {
            let name = self.names.text(token.text);
            if !matches!(name, "true" | "false") {
                self.diagnostics.advice("undef", token.span, format!("'{name}' is not a macro, so it counts as 0"));
            }
        }
        let mut parser = Parser { tokens: &tokens, names: self.names, directive, depth: 0, warnings: Vec::new() };
        let outcome = parser.whole();
        for (span, message) in parser.warnings {
            self.warning("", span, message);
        }
        self.recycle(tokens);
        let holds = outcome.map_err(|(span, message)| self.error(span, message)).unwrap_or(false);
        // Later tokens then have the same spans, however the condition came to its answer.
        if self.diagnostics.list().len() == diagnostics {
            self.map.forget_expansions(mark);
        }
        holds
    }

    /// Reads the operand of `defined`, unexpanded, and returns the answer as a number.
    pub fn defined_operator(&mut self, keyword: Token) -> Token {
        let is_parenthesised = self.take_pending(TokenKind::LeftParen).is_some();
        let name = self.take_pending(TokenKind::Identifier);
        if name.is_none() {
            self.error(keyword.span, "'defined' needs a macro name");
        } else if is_parenthesised && self.take_pending(TokenKind::RightParen).is_none() {
            self.error(keyword.span, "missing ')' after 'defined'");
        }
        name.into_iter().for_each(|name| self.index_macro(name));
        let is_defined = name.is_some_and(|name| self.macros.lookup(name.text).is_some());
        Token::new(TokenKind::Number, self.names.intern(if is_defined { "1" } else { "0" }), keyword.span)
    }

    fn take_pending(&mut self, kind: TokenKind) -> Option<Token> {
        self.pending.pop_if(|token| token.kind == kind)
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value { bits: i64::from(truth), is_unsigned: false }
    }
}

type Outcome<T> = Result<T, (Span, String)>;

/// Throughout, `is_live` is false in an operand that `&&`, `||` or `?:` does not evaluate.
struct Parser<'a> {
    tokens: &'a [Token],
    names: &'a Interner,
    directive: Span,
    depth: usize,
    warnings: Vec<(Span, String)>,
}

const CONDITIONAL: u8 = 1;
const UNARY: u8 = 12;

fn precedence(kind: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match kind {
        Comma => 0,
        Question => CONDITIONAL,
        PipePipe => 2,
        AmpAmp => 3,
        Pipe => 4,
        Caret => 5,
        Amp => 6,
        EqualEqual | BangEqual => 7,
        Less | Greater | LessEqual | GreaterEqual => 8,
        LessLess | GreaterGreater => 9,
        Plus | Minus => 10,
        Star | Slash | Percent => 11,
        _ => return None,
    })
}

impl Parser<'_> {
    fn whole(&mut self) -> Outcome<bool> {
        let value = self.expression(0, true)?;
        if self.tokens.is_empty() { Ok(value.bits != 0) } else { Err(self.expected("an operator")) }
    }

    fn expected(&self, what: &str) -> (Span, String) {
        let span = self.tokens.first().map_or(self.directive, |token| token.span);
        (span, format!("expected {what} in preprocessor expression"))
    }

    fn expect(&mut self, kind: TokenKind, what: &str) -> Outcome<()> {
        match self.tokens {
            [first, rest @ ..] if first.kind == kind => self.tokens = rest,
            _ => return Err(self.expected(what)),
        }
        Ok(())
    }

    fn expression(&mut self, weakest: u8, is_live: bool) -> Outcome<Value> {
        self.depth += 1;
        if self.depth > limits::CONDITION_DEPTH {
            return Err((
                self.directive,
                format!("this expression is nested more than {} deep", limits::CONDITION_DEPTH),
            ));
        }
        let mut left = self.operand(is_live)?;
        while let [operator, rest @ ..] = self.tokens
            && let Some(strength) = precedence(operator.kind).filter(|&strength| strength >= weakest)
        {
            self.tokens = rest;
            let holds = left.bits != 0;
            left = match operator.kind {
                TokenKind::Question => {
                    let first = self.expression(0, is_live && holds)?;
                    self.expect(TokenKind::Colon, "':'")?;
                    let second = self.expression(CONDITIONAL, is_live && !holds)?;
                    let bits = if holds { first.bits } else { second.bits };
                    Value { bits, is_unsigned: first.is_unsigned || second.is_unsigned }
                }
                TokenKind::AmpAmp => (self.expression(strength + 1, is_live && holds)?.bits != 0 && holds).into(),
                TokenKind::PipePipe => (self.expression(strength + 1, is_live && !holds)?.bits != 0 || holds).into(),
                kind => match binary(kind, left, self.expression(strength + 1, is_live)?) {
                    Some((value, surprise)) => {
                        self.warnings.extend(surprise.filter(|_| is_live).map(|text| (operator.span, text.into())));
                        value
                    }
                    None if is_live => {
                        return Err((operator.span, "division by zero in preprocessor expression".into()));
                    }
                    None => left,
                },
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self, is_live: bool) -> Outcome<Value> {
        use TokenKind::*;
        let token = match self.tokens {
            [token, rest @ ..]
                if matches!(token.kind, Number | Character | Identifier | LeftParen | Plus | Minus | Tilde | Bang) =>
            {
                self.tokens = rest;
                token
            }
            _ => return Err(self.expected("a value")),
        };
        let text = self.names.text(token.text);
        let invalid = || (token.span, format!("{text} is not an integer that a preprocessor expression can use"));
        Ok(match token.kind {
            Number => integer(text).ok_or_else(invalid)?,
            Character => Value { bits: character(text).ok_or_else(invalid)?, is_unsigned: false },
            Identifier => (text == "true").into(),
            LeftParen => {
                let value = self.expression(0, is_live)?;
                self.expect(RightParen, "')'")?;
                value
            }
            operator => {
                let value = self.expression(UNARY, is_live)?;
                match operator {
                    Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    Tilde => Value { bits: !value.bits, ..value },
                    Bang => (value.bits == 0).into(),
                    _ => value,
                }
            }
        })
    }
}

/// The value, and what may surprise about it. `None` for a division by zero.
fn binary(operator: TokenKind, left: Value, right: Value) -> Option<(Value, Option<&'static str>)> {
    use TokenKind::*;
    let is_shift = matches!(operator, LessLess | GreaterGreater);
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
    let widen = |value: Value| if is_unsigned { i128::from(value.bits as u64) } else { i128::from(value.bits) };
    let (a, b, shift) = (widen(left), widen(right), (right.bits as u64).min(64));
    let loses_sign = is_unsigned && !is_shift && [left, right].iter().any(|value| !value.is_unsigned && value.bits < 0);
    let surprise = loses_sign.then_some("a negative operand becomes unsigned in this preprocessor expression");
    let truth = |holds: bool| Some((holds.into(), surprise));
    let result = match operator {
        Less => return truth(a < b),
        Greater => return truth(a > b),
        LessEqual => return truth(a <= b),
        GreaterEqual => return truth(a >= b),
        EqualEqual => return truth(a == b),
        BangEqual => return truth(a != b),
        Plus => a + b,
        Minus => a - b,
        Star => a.wrapping_mul(b),
        Slash => a.checked_div(b)?,
        Percent => a.checked_rem(b)?,
        LessLess => a << shift,
        GreaterGreater => a >> shift,
        Amp => a & b,
        Pipe => a | b,
        Caret => a ^ b,
        _ => return Some((right, None)),
    };
    let overflows = !is_unsigned && i64::try_from(result).is_err();
    Some((
        Value { bits: result as i64, is_unsigned },
        overflows.then_some("this preprocessor expression overflows").or(surprise),
    ))
}

fn integer(text: &str) -> Option<Value> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, start) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', ..] => (8, 0),
        _ => (10, 0),
    };
    let bits = u64::from_str_radix(&digits[start..], radix).ok()? as i64;
    Some(Value { bits, is_unsigned: bits < 0 || text[digits.len()..].contains(['u', 'U']) })
}

fn character(literal: &str) -> Option<i64> {
    let inside = &literal[1..literal.len() - 1];
    let byte = match inside.as_bytes() {
        &[byte] | &[b'\\', byte @ (b'\\' | b'\'' | b'"' | b'?')] => byte,
        [b'\\', b'x', ..] => u8::from_str_radix(&inside[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&inside[1..], 8).ok()?,
        // These escapes stand for the codes from 7, in order.
        &[b'\\', letter] => 7 + b"abtnvfr".iter().position(|&escape| escape == letter)? as u8,
        _ => return None,
    };
    Some(i64::from(byte as i8))
}
