//! Expressions.

use super::names::{TYPE, VALUE};
use super::types::PathContext;
use super::{CHAIN_COST, Parsed, Parser};
use crate::ast::{BinaryOperator, Expression, ExpressionKind as Kind, UnaryOperator};
use crate::keyword::Keyword;
use crate::literal;
use hlslc_preprocess::TokenKind::{self, *};
use hlslc_source::Symbol;

/// An operator and how tightly it binds.
fn binary_operator(token: TokenKind) -> Option<(BinaryOperator, u8)> {
    Some(match token {
        PipePipe => (BinaryOperator::LogicalOr, 1),
        AmpAmp => (BinaryOperator::LogicalAnd, 2),
        Pipe => (BinaryOperator::BitOr, 3),
        Caret => (BinaryOperator::BitXor, 4),
        Amp => (BinaryOperator::BitAnd, 5),
        EqualEqual => (BinaryOperator::Equal, 6),
        BangEqual => (BinaryOperator::NotEqual, 6),
        Less => (BinaryOperator::Less, 7),
        Greater => (BinaryOperator::Greater, 7),
        LessEqual => (BinaryOperator::LessEqual, 7),
        GreaterEqual => (BinaryOperator::GreaterEqual, 7),
        LessLess => (BinaryOperator::ShiftLeft, 8),
        GreaterGreater => (BinaryOperator::ShiftRight, 8),
        Plus => (BinaryOperator::Add, 9),
        Minus => (BinaryOperator::Subtract, 9),
        Star => (BinaryOperator::Multiply, 10),
        Slash => (BinaryOperator::Divide, 10),
        Percent => (BinaryOperator::Remainder, 10),
        _ => return None,
    })
}

fn assignment_operator(token: TokenKind) -> Option<Option<BinaryOperator>> {
    Some(Some(match token {
        Equal => return Some(None),
        PlusEqual => BinaryOperator::Add,
        MinusEqual => BinaryOperator::Subtract,
        StarEqual => BinaryOperator::Multiply,
        SlashEqual => BinaryOperator::Divide,
        PercentEqual => BinaryOperator::Remainder,
        AmpEqual => BinaryOperator::BitAnd,
        PipeEqual => BinaryOperator::BitOr,
        CaretEqual => BinaryOperator::BitXor,
        LessLessEqual => BinaryOperator::ShiftLeft,
        GreaterGreaterEqual => BinaryOperator::ShiftRight,
        _ => return None,
    }))
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        let depth = self.depth;
        let mut left = self.assignment()?;
        while self.at(Comma) {
            self.deepen(CHAIN_COST)?;
            let span = self.advance();
            let right = self.assignment()?;
            left = Expression { kind: Kind::Comma(self.add(left), self.add(right)), span };
        }
        self.depth = depth;
        Ok(left)
    }

    pub(super) fn initializer(&mut self) -> Parsed<Expression> {
        if !self.at(LeftBrace) {
            return self.assignment();
        }
        let span = self.advance();
        let items = self.nested(|parser| parser.comma_list(RightBrace, Self::initializer))?;
        Ok(Expression { kind: Kind::InitializerList(items), span })
    }

    pub(super) fn assignment(&mut self) -> Parsed<Expression> {
        // Most arguments and operands are one name or number, and need not descend through every precedence.
        if matches!(self.peek(1), Comma | RightParen | Semicolon | RightBracket) && (self.at(Number) || self.at_name())
        {
            return self.primary();
        }
        let target = self.conditional()?;
        let Some(operator) = assignment_operator(self.token.kind) else { return Ok(target) };
        let span = self.advance();
        let value = self.nested(Self::assignment)?;
        Ok(Expression { kind: Kind::Assign(operator, self.add(target), self.add(value)), span })
    }

    pub(super) fn conditional(&mut self) -> Parsed<Expression> {
        let condition = self.binary(0)?;
        if !self.at(Question) {
            return Ok(condition);
        }
        let span = self.advance();
        let then = self.nested(Self::expression)?;
        self.expect(Colon)?;
        let otherwise = self.nested(Self::assignment)?;
        Ok(Expression { kind: Kind::Conditional(self.add(condition), self.add(then), self.add(otherwise)), span })
    }

    /// Operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Parsed<Expression> {
        let depth = self.depth;
        let mut left = self.unary()?;
        while let Some((operator, tightness)) = binary_operator(self.token.kind) {
            if tightness <= floor || self.in_template_arguments && matches!(self.token.kind, Greater | GreaterGreater) {
                break;
            }
            self.deepen(CHAIN_COST)?;
            let span = self.advance();
            let right = self.binary(tightness)?;
            left = Expression { kind: Kind::Binary(operator, self.add(left), self.add(right)), span };
        }
        self.depth = depth;
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expression> {
        let token = self.token.kind;
        let operator = match token {
            Plus => UnaryOperator::Plus,
            Minus => UnaryOperator::Negate,
            Bang => UnaryOperator::Not,
            Tilde => UnaryOperator::Complement,
            PlusPlus => UnaryOperator::PreIncrement,
            MinusMinus => UnaryOperator::PreDecrement,
            Star | Amp => return Err(self.refuse("pointers are not supported in HLSL")),
            LeftParen if self.at_cast() => return self.nested(Self::cast),
            Identifier if self.keyword == Keyword::SizeOf => return self.nested(Self::size_of),
            _ => return self.postfix(),
        };
        let span = self.advance();
        let operand = self.nested(Self::unary)?;
        Ok(Expression { kind: Kind::Unary(operator, self.add(operand)), span })
    }

    fn at_cast(&mut self) -> bool {
        if self.is_type_keyword(self.position + 1) {
            return true;
        }
        let Some((mut end, meaning)) = self.scan_path(self.position + 1) else { return false };
        if meaning == VALUE {
            return false;
        }
        let mut brackets = 0;
        while brackets > 0 || self.token_at(end).kind == LeftBracket {
            match self.token_at(end).kind {
                LeftBracket => brackets += 1,
                RightBracket => brackets -= 1,
                End => return false,
                _ => {}
            }
            end += 1;
        }
        let is_signed = matches!(self.token_at(end + 1).kind, Plus | Minus | PlusPlus | MinusMinus);
        self.token_at(end).kind == RightParen
            && (self.starts_operand(end + 1) && (meaning & TYPE != 0 || self.token_at(end + 1).kind != LeftParen)
                || is_signed && meaning & (TYPE | VALUE) == TYPE)
    }

    fn cast(&mut self) -> Parsed<Expression> {
        let span = self.advance();
        let target = self.type_name()?;
        let target = self.add(target);
        self.expect(RightParen)?;
        let operand = self.unary()?;
        Ok(Expression { kind: Kind::Cast(target, self.add(operand)), span })
    }

    fn size_of(&mut self) -> Parsed<Expression> {
        let span = self.advance();
        let is_type = self.at(LeftParen)
            && (self.is_type_keyword(self.position + 1)
                || self.scan_path(self.position + 1).is_some_and(|(_, meaning)| meaning & TYPE != 0));
        let operand = if is_type { self.parenthesized()? } else { self.unary()? };
        Ok(Expression { kind: Kind::SizeOf(self.add(operand)), span })
    }

    fn postfix(&mut self) -> Parsed<Expression> {
        let depth = self.depth;
        let mut base = self.primary()?;
        loop {
            let mut span = self.token.span;
            let kind = match self.token.kind {
                LeftParen => {
                    self.advance();
                    span = base.span;
                    let arguments = self.nested(|parser| parser.comma_list(RightParen, Self::assignment))?;
                    Kind::Call(self.add(base), arguments)
                }
                LeftBracket => {
                    let index = self.bracketed()?;
                    Kind::Index(self.add(base), self.add(index))
                }
                Dot => {
                    self.advance();
                    span = self.token.span;
                    match self.plain_name(true) {
                        Some(member) => Kind::Member(self.add(base), member),
                        None => Kind::MemberPath(self.add(base), self.path(PathContext::Member)?),
                    }
                }
                PlusPlus | MinusMinus => {
                    let operator =
                        if self.at(PlusPlus) { UnaryOperator::PostIncrement } else { UnaryOperator::PostDecrement };
                    self.advance();
                    Kind::Unary(operator, self.add(base))
                }
                Arrow => return Err(self.refuse("the operator '->' is not supported in HLSL")),
                _ => break,
            };
            self.deepen(2 * CHAIN_COST)?;
            base = Expression { kind, span };
        }
        self.depth = depth;
        Ok(base)
    }

    /// Takes a name that has no qualifier and no template arguments.
    #[inline]
    fn plain_name(&mut self, is_member: bool) -> Option<Symbol> {
        let is_plain = self.at_name()
            && match self.peek(1) {
                ColonColon => false,
                Less => self.arguments_end(self.position + 1, is_member).is_none(),
                _ => true,
            };
        is_plain.then(|| self.take_word().symbol)
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let span = self.token.span;
        let kind = match self.token.kind {
            Number => return self.number(),
            LeftParen => return self.parenthesized(),
            String => Kind::String(self.string()?),
            Character => self.character()?,
            Identifier | ColonColon => self.word_expression()?,
            _ => return Err(self.expected("an expression")),
        };
        Ok(Expression { kind, span })
    }

    fn word_expression(&mut self) -> Parsed<Kind> {
        let keyword = self.keyword;
        let kind = match keyword {
            Keyword::True => Kind::Bool(true),
            Keyword::False => Kind::Bool(false),
            Keyword::This => Kind::This,
            Keyword::None => return self.name_or_path(),
            _ if self.is_type_keyword(self.position) => return self.nested(Self::type_expression),
            Keyword::SoftModifier | Keyword::Operator => return self.name_or_path(),
            _ => return Err(self.expected("an expression")),
        };
        self.advance();
        Ok(kind)
    }

    fn name_or_path(&mut self) -> Parsed<Kind> {
        Ok(match self.plain_name(false) {
            Some(symbol) => Kind::Name(symbol),
            None => Kind::Path(self.path(PathContext::Expression)?),
        })
    }

    fn type_expression(&mut self) -> Parsed<Kind> {
        let name = self.type_name()?;
        Ok(Kind::Type(self.add(name)))
    }

    pub(super) fn parenthesized(&mut self) -> Parsed<Expression> {
        self.expect(LeftParen)?;
        self.enclosed(RightParen)
    }

    pub(super) fn bracketed(&mut self) -> Parsed<Expression> {
        let span = self.advance();
        if self.eat(RightBracket) { Ok(Expression { kind: Kind::Omitted, span }) } else { self.enclosed(RightBracket) }
    }

    fn enclosed(&mut self, close: TokenKind) -> Parsed<Expression> {
        let outer = std::mem::replace(&mut self.in_template_arguments, false);
        let inner = self.nested(Self::expression)?;
        self.in_template_arguments = outer;
        self.expect(close)?;
        Ok(inner)
    }

    fn number(&mut self) -> Parsed<Expression> {
        match literal::number(self.interner.text(self.token.text)) {
            Ok(kind) => Ok(Expression { kind, span: self.advance() }),
            Err(message) => Err(self.fail(self.token.span, message)),
        }
    }

    pub(super) fn string(&mut self) -> Parsed<Symbol> {
        if !self.at(String) {
            return Err(self.expected("a string"));
        }
        let mut text = std::string::String::new();
        while self.at(String) {
            literal::unquote(self.interner.text(self.token.text), &mut text);
            self.advance();
        }
        Ok(self.interner.intern(&text))
    }

    fn character(&mut self) -> Parsed<Kind> {
        let mut text = std::string::String::new();
        literal::unquote(self.interner.text(self.token.text), &mut text);
        let mut letters = text.chars().map(u8::try_from);
        let (Some(Ok(letter)), None) = (letters.next(), letters.next()) else {
            return Err(self.refuse("a character constant must hold one ASCII character"));
        };
        self.advance();
        Ok(Kind::Character(letter))
    }
}
