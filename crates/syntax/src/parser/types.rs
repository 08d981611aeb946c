//! Paths, template arguments, type specifiers, structs and enums.

use super::declaration::Place;
use super::names::{TEMPLATE, TYPE, VALUE};
use super::{Parsed, Parser};
use crate::Mark;
use crate::ast::*;
use crate::keyword::Keyword;
use crate::pool::List;
use hlslc_preprocess::TokenKind::{self, *};
use hlslc_source::Symbol;
use smallvec::SmallVec;

/// How far to look for the `>` of a list before deciding that `<` compares.
const MAX_LOOKAHEAD: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PathContext {
    /// `<` always opens a list.
    Type,
    Expression,
    /// After a dot.
    Member,
}

impl Parser<'_> {
    pub(super) fn path(&mut self, context: PathContext) -> Parsed<Path> {
        let mut segments = SmallVec::<[Segment; 4]>::new();
        if self.at(ColonColon) {
            segments.push(Segment { name: Name { symbol: Symbol::EMPTY, span: self.advance() }, arguments: None });
        }
        loop {
            let is_qualified = !segments.is_empty() || context == PathContext::Member;
            let is_template = is_qualified && self.eat_disambiguator(Keyword::Template) || context == PathContext::Type;
            let name = if self.keyword == Keyword::Operator { self.operator_name()? } else { self.name()? };
            let opens = self.at(Less) && (is_template || self.arguments_end(self.position, is_qualified).is_some());
            let arguments = if opens { Some(self.nested(Self::template_arguments)?) } else { None };
            segments.push(Segment { name, arguments });
            if !self.eat(ColonColon) {
                return Ok(self.add_list(&segments));
            }
        }
    }

    fn operator_name(&mut self) -> Parsed<Name> {
        let span = self.advance();
        let spelling = match (self.token.kind, self.peek(1)) {
            (LeftParen, RightParen) => "()",
            (LeftBracket, RightBracket) => "[]",
            (Identifier, _) if self.keyword == Keyword::Reserved => {
                return Err(self.refuse("this operator cannot be overloaded"));
            }
            (Identifier, _) => return Err(self.refuse("conversion operators are not supported in HLSL")),
            (kind, _) => kind.spelling().ok_or_else(|| self.expected("an operator"))?,
        };
        self.seek(self.position + if matches!(spelling, "()" | "[]") { 2 } else { 1 });
        Ok(Name { symbol: self.interner.intern(&format!("operator{spelling}")), span })
    }

    /// If the `<` at `open` starts template arguments for the name before it, the position after their `>`.
    pub(super) fn arguments_end(&mut self, open: usize, is_qualified: bool) -> Option<usize> {
        let symbol = self.token_at(open - 1).text;
        let meaning = if is_qualified { self.names.qualified(symbol) } else { self.names.unqualified(symbol) };
        if meaning == VALUE && !self.is_lone_type(open + 1) {
            return None;
        }
        let end = self.matching_angle(open)?;
        let is_certain = meaning & (TEMPLATE | VALUE) == TEMPLATE && (!is_qualified || meaning & TYPE != 0);
        let is_likely = match self.token_at(end).kind {
            LeftParen | ColonColon => true,
            Identifier => meaning & TYPE != 0,
            _ => meaning & TEMPLATE != 0 && !self.starts_operand(end),
        };
        (is_certain || is_likely).then_some(end)
    }

    fn is_lone_type(&mut self, position: usize) -> bool {
        let token = self.token_at(position);
        self.keyword_of(token);
        token.kind == Identifier
            && self.names.unqualified(token.text) == TYPE
            && matches!(self.token_at(position + 1).kind, Greater | Comma)
    }

    pub(super) fn starts_operand(&self, position: usize) -> bool {
        matches!(
            self.token_at(position).kind,
            Identifier | Number | Character | String | LeftParen | Bang | Tilde | ColonColon
        )
    }

    fn matching_angle(&mut self, open: usize) -> Option<usize> {
        let (mut angles, mut brackets) = (1, 0);
        for position in open + 1..open + MAX_LOOKAHEAD {
            match self.token_at(position).kind {
                Semicolon | LeftBrace | RightBrace | End => return None,
                LeftParen | LeftBracket => brackets += 1,
                RightParen | RightBracket if brackets == 0 => return None,
                RightParen | RightBracket => brackets -= 1,
                _ if brackets > 0 => {}
                Less => {
                    let before = self.token_at(position - 1);
                    self.keyword_of(before);
                    angles += i32::from(before.kind == Identifier && self.names.unqualified(before.text) != VALUE);
                }
                Greater => angles -= 1,
                GreaterGreater => angles -= 2,
                Equal => return None,
                _ => {}
            }
            if angles <= 0 {
                return Some(position + usize::from(angles == 0));
            }
        }
        None
    }

    /// The position after the path that starts at `position`, and what its last name may mean.
    pub(super) fn scan_path(&mut self, mut position: usize) -> Option<(usize, u8)> {
        let mut is_qualified = self.token_at(position).kind == ColonColon;
        position += usize::from(is_qualified);
        loop {
            position += usize::from(self.keyword_of(self.token_at(position)) == Keyword::Template);
            let token = self.token_at(position);
            if token.kind != Identifier || !matches!(self.keyword_of(token), Keyword::None | Keyword::SoftModifier) {
                return None;
            }
            let meaning =
                if is_qualified { self.names.qualified(token.text) } else { self.names.unqualified(token.text) };
            position += 1;
            if self.token_at(position).kind == Less {
                position = self.arguments_end(position, is_qualified)?;
            }
            if self.token_at(position).kind != ColonColon {
                return Some((position, meaning));
            }
            (position, is_qualified) = (position + 1, true);
        }
    }

    fn template_arguments(&mut self) -> Parsed<List<Expression>> {
        self.advance();
        let outer = std::mem::replace(&mut self.in_template_arguments, true);
        let mut arguments = SmallVec::<[Expression; 4]>::new();
        let mut more = !matches!(self.token.kind, Greater | GreaterGreater);
        while more {
            arguments.push(self.item(Self::conditional)?);
            more = self.eat(Comma);
        }
        self.in_template_arguments = outer;
        self.close_angle()?;
        Ok(self.add_list(&arguments))
    }

    pub(super) fn close_angle(&mut self) -> Parsed<()> {
        match self.token.kind {
            GreaterGreater => self.token.kind = Greater,
            GreaterEqual => self.token.kind = Equal,
            _ => _ = self.expect(Greater)?,
        }
        Ok(())
    }

    /// Whether the token at `position` is a keyword that only a type or a declaration starts with.
    pub(super) fn is_type_keyword(&mut self, position: usize) -> bool {
        use Keyword::*;
        match self.keyword_of(self.token_at(position)) {
            Modifier | Struct | Class | Interface | Enum | TypeName | DeclType => true,
            SoftModifier => self.token_at(position + 1).kind == Identifier,
            _ => false,
        }
    }

    fn modifiers(&mut self, modifiers: &mut Modifiers) {
        while self.keyword == Keyword::Modifier || self.keyword == Keyword::SoftModifier && self.peek(1) == Identifier {
            let modifier = Modifiers::from_spelling(self.interner.text(self.token.text)).unwrap_or_default();
            if modifiers.has(modifier) {
                self.mark(Mark::Repeated(modifier));
            }
            *modifiers = *modifiers | modifier;
            self.advance();
        }
    }

    #[inline(always)]
    pub(super) fn specifiers(&mut self, attributes: List<Attribute>) -> Parsed<Specifiers> {
        let next = self.token_at(self.position + 1);
        // Most are one name, before the name that is declared.
        if self.at_plain_name() && next.kind == Identifier && self.keyword_of(next) == Keyword::None {
            let packs_rows = self.packs_rows();
            let Name { symbol, span } = self.take_word();
            let base = BaseType::Name(symbol);
            return Ok(Specifiers { attributes, modifiers: Modifiers::NONE, base, packs_rows, span });
        }
        self.any_specifiers(attributes)
    }

    fn any_specifiers(&mut self, attributes: List<Attribute>) -> Parsed<Specifiers> {
        let mut modifiers = Modifiers::NONE;
        self.modifiers(&mut modifiers);
        let attributes = self.attributes(attributes)?;
        self.modifiers(&mut modifiers);
        let (span, packs_rows) = (self.token.span, self.packs_rows());
        let base = self.base_type(modifiers)?;
        // A pragma among the arguments of `matrix<...>` counts too.
        let packs_rows =
            if self.token_at(self.position.saturating_sub(1)).kind == Greater { self.packs_rows() } else { packs_rows };
        self.modifiers(&mut modifiers);
        if matches!(self.token.kind, Star | Amp | AmpAmp) {
            return Err(self.refuse("pointers and references are not supported in HLSL"));
        }
        Ok(Specifiers { attributes, modifiers, base, packs_rows, span })
    }

    fn base_type(&mut self, modifiers: Modifiers) -> Parsed<BaseType> {
        match self.keyword {
            Keyword::Struct | Keyword::Class | Keyword::Interface => return self.nested(Self::struct_specifier),
            Keyword::Enum => return self.nested(Self::enum_specifier),
            Keyword::DeclType => {
                self.advance();
                return Ok(BaseType::DeclType(self.parenthesized()?));
            }
            Keyword::TypeName => _ = self.eat_disambiguator(Keyword::TypeName),
            Keyword::Operator => _ = self.operator_name()?,
            _ => {}
        }
        if modifiers.has(Modifiers::UNSIGNED)
            && !(self.at_name() && self.names.unqualified(self.token.text) & TYPE != 0)
        {
            return Ok(BaseType::ImplicitInt);
        }
        let is_path = self.peek(1) == Less || self.peek(1) == ColonColon;
        if self.at_name() && !is_path {
            return Ok(BaseType::Name(self.take_word().symbol));
        }
        if !self.at_name() && !self.at(ColonColon) {
            return Err(self.expected("a type"));
        }
        Ok(BaseType::Path(self.path(PathContext::Type)?))
    }

    pub(super) fn type_name(&mut self) -> Parsed<TypeName> {
        Ok(TypeName { specifiers: self.specifiers(List::EMPTY)?, dimensions: self.dimensions()? })
    }

    pub(super) fn dimensions(&mut self) -> Parsed<List<Expression>> {
        if !self.at(LeftBracket) {
            return Ok(List::EMPTY);
        }
        let mut sizes = SmallVec::<[Expression; 2]>::new();
        while self.at(LeftBracket) && self.peek(1) != LeftBracket {
            sizes.push(self.item(Self::bracketed)?);
        }
        Ok(self.add_list(&sizes))
    }

    fn struct_specifier(&mut self) -> Parsed<BaseType> {
        let (is_interface, is_class) = (self.keyword == Keyword::Interface, self.keyword == Keyword::Class);
        let mut span = self.advance();
        let attributes = self.attributes(List::EMPTY)?;
        let path = if self.at_name() || self.at(ColonColon) { self.path(PathContext::Type)? } else { List::EMPTY };
        if let Some(last) = self.ast[path].last() {
            span = last.name.span;
            self.names.declare_shared(last.name.symbol, TYPE);
        }
        let is_final = self.at_word("final") && matches!(self.peek(1), Colon | LeftBrace);
        if is_final {
            self.mark(Mark::Final);
            self.advance();
        }
        let mut bases = Vec::new();
        if self.eat(Colon) {
            while bases.is_empty() || self.eat(Comma) {
                bases.push(self.type_name()?);
            }
        }
        let has_body = self.at(LeftBrace) || path.is_empty() || !bases.is_empty();
        let members = if has_body { Some(self.declaration_block(Place::Struct)?) } else { None };
        let bases = self.add_list(&bases);
        Ok(BaseType::Struct(self.add(Struct {
            attributes,
            is_interface,
            is_class,
            is_final,
            path,
            bases,
            members,
            span,
        })))
    }

    fn enum_specifier(&mut self) -> Parsed<BaseType> {
        self.advance();
        let is_scoped = self.eat_keyword(Keyword::Class) || self.eat_keyword(Keyword::Struct);
        let name = self.optional_name();
        self.names.declare_shared(name.symbol, TYPE);
        let underlying = if self.eat(Colon) { Some(self.type_name()?) } else { None };
        let underlying = underlying.map(|underlying| self.add(underlying));
        let enumerators = match self.eat(LeftBrace) {
            true => Some(self.comma_list(TokenKind::RightBrace, Self::enumerator)?),
            false => None,
        };
        Ok(BaseType::Enum(self.add(Enum { name, is_scoped, underlying, enumerators })))
    }

    fn enumerator(&mut self) -> Parsed<Enumerator> {
        let name = self.name()?;
        self.names.declare_shared(name.symbol, VALUE);
        let value = if self.eat(Equal) { Some(self.conditional()?) } else { None };
        Ok(Enumerator { name, value })
    }
}
