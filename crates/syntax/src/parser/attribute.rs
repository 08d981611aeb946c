//! Attributes in brackets, and the annotations that follow a colon.

use super::declaration::Place;
use super::{Parsed, Parser};
use crate::ast::{Annotation, Attribute, Name};
use crate::keyword::Keyword;
use crate::pool::List;
use hlslc_preprocess::TokenKind::*;
use hlslc_source::Symbol;
use smallvec::SmallVec;

impl Parser<'_> {
    /// Any attributes here, after those in `earlier`.
    #[inline]
    pub(super) fn attributes(&mut self, earlier: List<Attribute>) -> Parsed<List<Attribute>> {
        if self.at(LeftBracket) { self.attribute_groups(earlier) } else { Ok(earlier) }
    }

    fn attribute_groups(&mut self, earlier: List<Attribute>) -> Parsed<List<Attribute>> {
        let mut all = self.ast[earlier].to_vec();
        while self.eat(LeftBracket) {
            let doubled = self.eat(LeftBracket);
            let group = self.comma_list(RightBracket, Self::attribute)?;
            all.extend_from_slice(&self.ast[group]);
            if doubled {
                self.expect(RightBracket)?;
            }
        }
        Ok(self.add_list(&all))
    }

    fn attribute(&mut self) -> Parsed<Attribute> {
        let (mut namespace, mut name) = (Symbol::EMPTY, self.word()?);
        if self.eat(ColonColon) {
            (namespace, name) = (name.symbol, self.word()?);
        }
        let arguments = if self.eat(LeftParen) { self.comma_list(RightParen, Self::argument)? } else { List::EMPTY };
        Ok(Attribute { namespace, name, arguments })
    }

    pub(super) fn annotations(&mut self, place: Place) -> Parsed<List<Annotation>> {
        if !self.at(Colon) {
            return Ok(List::EMPTY);
        }
        let mut all = SmallVec::<[Annotation; 2]>::new();
        while self.eat(Colon) {
            all.push(self.annotation(place)?);
        }
        Ok(self.add_list(&all))
    }

    fn annotation(&mut self, place: Place) -> Parsed<Annotation> {
        if self.keyword == Keyword::Register {
            return self.register();
        }
        if self.eat_keyword(Keyword::PackOffset) {
            self.expect(LeftParen)?;
            let slot = self.word()?;
            let component = if self.eat(Dot) { Some(self.word()?) } else { None };
            self.expect(RightParen)?;
            return Ok(Annotation::PackOffset { slot, component });
        }
        if self.peek(1) == LeftParen && (self.at_word("read") || self.at_word("write")) {
            let (writes, span) = (self.at_word("write"), self.advance());
            self.advance();
            return Ok(Annotation::PayloadAccess { writes, stages: self.comma_list(RightParen, Self::word)?, span });
        }
        let is_lone_word = self.at(Identifier) && matches!(self.peek(1), Semicolon | Comma | Colon | Equal | LeftBrace);
        if place == Place::Struct && !is_lone_word {
            return Ok(Annotation::BitWidth(self.conditional()?));
        }
        if !self.at(Identifier) {
            return Err(self.expected("a semantic"));
        }
        Ok(Annotation::Semantic(self.take_word()))
    }

    /// `register([profile,] [slot[[offset]]] [, space])`
    fn register(&mut self) -> Parsed<Annotation> {
        let span = self.advance();
        self.expect(LeftParen)?;
        let (mut profile, mut slot, mut offset, mut space) = (None, None, None, None);
        loop {
            let word = self.word()?;
            if self.interner.text(word.symbol).starts_with("space") && space.is_none() {
                space = Some(word);
            } else if slot.is_none() && profile.is_none() && self.is_profile(word) {
                profile = Some(word);
            } else if slot.is_none() && space.is_none() {
                slot = Some(word);
                if self.at(LeftBracket) {
                    offset = Some(self.bracketed()?);
                }
            } else {
                return Err(self.fail(word.span, "expected a register space, such as 'space1'".to_owned()));
            }
            if !self.eat(Comma) {
                break;
            }
        }
        self.expect(RightParen)?;
        Ok(Annotation::Register { profile, slot, offset, space, span })
    }

    fn is_profile(&self, word: Name) -> bool {
        self.at(Comma) && matches!(self.interner.text(word.symbol).as_bytes(), [_, b's'] | [_, b's', b'_', ..])
    }
}
