//! Expressions.

use super::names::{TYPE, VALUE};
use super::types::PathContext;
use super::{CHAIN_COST, Parsed, Parser};
use crate::ast::{BinaryOperator, Expression, ExpressionKind as Kind, UnaryOperator};
use crate::keyword::Keyword;
use crate::literal;
use crate::pool::{Holds, Id};
use hlslc_preprocess::TokenKind::{self, *};
use hlslc_source::{Span, Symbol};

/// An expression that has just been parsed, which makes it the last of its pool.
type Node = Id<Expression>;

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
    #[inline(always)]
    fn node(&mut self, kind: Kind, span: Span) -> Node {
        self.add(Expression { kind, span })
    }

    /// Takes an expression back out of the pool, since the items of a list must lie side by side.
    #[inline(always)]
    pub(super) fn item(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<Node>) -> Parsed<Expression> {
        let node = parse(self)?;
        let item = self.ast[node];
        Holds::<Expression>::pool(&mut self.ast).truncate(node.index());
        Ok(item)
    }

    #[inline(always)]
    pub(super) fn argument(&mut self) -> Parsed<Expression> {
        self.item(Self::assignment)
    }

    #[inline]
    pub(super) fn expression(&mut self) -> Parsed<Node> {
        let first = self.assignment()?;
        if self.at(Comma) { self.commas(first) } else { Ok(first) }
    }

    #[inline(never)]
    fn commas(&mut self, mut left: Node) -> Parsed<Node> {
        let depth = self.depth;
        while self.at(Comma) {
            self.deepen(CHAIN_COST)?;
            let span = self.advance();
            let right = self.assignment()?;
            left = self.node(Kind::Comma(left, right), span);
        }
        self.depth = depth;
        Ok(left)
    }

    pub(super) fn initializer(&mut self) -> Parsed<Node> {
        if !self.at(LeftBrace) {
            return self.assignment();
        }
        let span = self.advance();
        let items = self.nested(|parser| parser.comma_list(RightBrace, |parser| parser.item(Self::initializer)))?;
        Ok(self.node(Kind::InitializerList(items), span))
    }

    fn assignment(&mut self) -> Parsed<Node> {
        let first = self.unary()?;
        // Most arguments are one operand, and need not be tried against every operator.
        if matches!(self.token.kind, Comma | RightParen | Semicolon | RightBracket) {
            return Ok(first);
        }
        let target = self.binary_operators(first, 0)?;
        let Some(operator) = assignment_operator(self.token.kind) else { return self.branches(target) };
        let span = self.advance();
        let value = self.nested(Self::assignment)?;
        Ok(self.node(Kind::Assign(operator, target, value), span))
    }

    pub(super) fn conditional(&mut self) -> Parsed<Node> {
        let first = self.unary()?;
        let condition = self.binary_operators(first, 0)?;
        self.branches(condition)
    }

    /// The rest of `?:`, if one follows.
    #[inline]
    fn branches(&mut self, condition: Node) -> Parsed<Node> {
        if !self.at(Question) {
            return Ok(condition);
        }
        let span = self.advance();
        let then = self.nested(Self::expression)?;
        self.expect(Colon)?;
        let otherwise = self.nested(Self::assignment)?;
        Ok(self.node(Kind::Conditional(condition, then, otherwise), span))
    }

    /// Applies the operators after `left` that bind more tightly than `floor`.
    #[inline(always)]
    fn binary_operators(&mut self, left: Node, floor: u8) -> Parsed<Node> {
        if self.operator_above(floor).is_some() { self.operator_chain(left, floor) } else { Ok(left) }
    }

    #[inline(always)]
    fn operator_above(&self, floor: u8) -> Option<(BinaryOperator, u8)> {
        let closes_list = self.in_template_arguments && matches!(self.token.kind, Greater | GreaterGreater);
        binary_operator(self.token.kind).filter(|&(_, tightness)| tightness > floor && !closes_list)
    }

    fn operator_chain(&mut self, mut left: Node, floor: u8) -> Parsed<Node> {
        let depth = self.depth;
        while let Some((operator, tightness)) = self.operator_above(floor) {
            self.deepen(CHAIN_COST)?;
            let span = self.advance();
            let next = self.unary()?;
            let right = self.binary_operators(next, tightness)?;
            left = self.node(Kind::Binary(operator, left, right), span);
        }
        self.depth = depth;
        Ok(left)
    }

    #[inline(always)]
    fn unary(&mut self) -> Parsed<Node> {
        if !self.at_plain_name() {
            return self.other_unary();
        }
        let name = self.take_word();
        let name = self.node(Kind::Name(name.symbol), name.span);
        self.postfix(name)
    }

    #[inline(never)]
    fn other_unary(&mut self) -> Parsed<Node> {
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
            _ => return self.primary().and_then(|base| self.postfix(base)),
        };
        let span = self.advance();
        let operand = self.nested(Self::other_unary)?;
        Ok(self.node(Kind::Unary(operator, operand), span))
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

    fn cast(&mut self) -> Parsed<Node> {
        let span = self.advance();
        let target = self.type_name()?;
        let target = self.add(target);
        self.expect(RightParen)?;
        let operand = self.other_unary()?;
        Ok(self.node(Kind::Cast(target, operand), span))
    }

    fn size_of(&mut self) -> Parsed<Node> {
        let span = self.advance();
        let is_type = self.at(LeftParen)
            && (self.is_type_keyword(self.position + 1)
                || self.scan_path(self.position + 1).is_some_and(|(_, meaning)| meaning & TYPE != 0));
        let operand = if is_type { self.parenthesized()? } else { self.other_unary()? };
        Ok(self.node(Kind::SizeOf(operand), span))
    }

    #[inline(always)]
    fn postfix(&mut self, base: Node) -> Parsed<Node> {
        let has_suffix = matches!(self.token.kind, LeftParen | LeftBracket | Dot | PlusPlus | MinusMinus | Arrow);
        if has_suffix { self.suffixes(base) } else { Ok(base) }
    }

    #[inline(never)]
    fn suffixes(&mut self, mut base: Node) -> Parsed<Node> {
        let depth = self.depth;
        loop {
            let mut span = self.token.span;
            let kind = match self.token.kind {
                LeftParen => {
                    self.advance();
                    span = self.ast[base].span;
                    let arguments = self.nested(|parser| parser.comma_list(RightParen, Self::argument))?;
                    Kind::Call(base, arguments)
                }
                LeftBracket => {
                    let index = self.bracketed()?;
                    Kind::Index(base, index)
                }
                Dot => {
                    self.advance();
                    span = self.token.span;
                    match self.plain_name(true) {
                        Some(member) => Kind::Member(base, member),
                        None => Kind::MemberPath(base, self.path(PathContext::Member)?),
                    }
                }
                PlusPlus | MinusMinus => {
                    let operator =
                        if self.at(PlusPlus) { UnaryOperator::PostIncrement } else { UnaryOperator::PostDecrement };
                    self.advance();
                    Kind::Unary(operator, base)
                }
                Arrow => return Err(self.refuse("the operator '->' is not supported in HLSL")),
                _ => break,
            };
            self.deepen(2 * CHAIN_COST)?;
            base = self.node(kind, span);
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

    fn primary(&mut self) -> Parsed<Node> {
        let span = self.token.span;
        let kind = match self.token.kind {
            Number => return self.number(),
            LeftParen => return self.parenthesized().inspect(|&inner| self.mark_parentheses(inner)),
            String => Kind::String(self.string()?),
            Character => self.character()?,
            Identifier | ColonColon => self.word_expression()?,
            _ => return Err(self.expected("an expression")),
        };
        Ok(self.node(kind, span))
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

    pub(super) fn parenthesized(&mut self) -> Parsed<Node> {
        self.expect(LeftParen)?;
        self.enclosed(RightParen)
    }

    pub(super) fn bracketed(&mut self) -> Parsed<Node> {
        let span = self.advance();
        if self.eat(RightBracket) { Ok(self.node(Kind::Omitted, span)) } else { self.enclosed(RightBracket) }
    }

    fn enclosed(&mut self, close: TokenKind) -> Parsed<Node> {
        let outer = std::mem::replace(&mut self.in_template_arguments, false);
        let inner = self.nested(Self::expression)?;
        self.in_template_arguments = outer;
        self.expect(close)?;
        Ok(inner)
    }

    fn number(&mut self) -> Parsed<Node> {
        let symbol = self.token.text;
        let slot = symbol.index() % self.recent_numbers.len();
        if self.recent_numbers[slot].0 != symbol {
            let kind = literal::number(self.interner.text(symbol));
            self.recent_numbers[slot] = (symbol, kind.map_err(|message| self.fail(self.token.span, message))?);
        }
        let span = self.advance();
        Ok(self.node(self.recent_numbers[slot].1, span))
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
