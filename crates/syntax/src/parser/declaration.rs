//! Declarations in namespaces, structs and blocks.

use super::names::{TEMPLATE, TYPE, VALUE};
use super::types::PathContext;
use super::{Parsed, Parser};
use crate::Mark;
use crate::ast::*;
use crate::keyword::Keyword;
use crate::pool::List;
use hlslc_preprocess::TokenKind::*;
use hlslc_source::Symbol;
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Namespace,
    Struct,
    Block,
}

impl Parser<'_> {
    pub(super) fn recovering_declaration(&mut self, place: Place) -> Declaration {
        let (start, depth, scope) = (self.position, self.depth, self.names.open_scope());
        self.declaring = Symbol::EMPTY;
        self.declaration(place, List::EMPTY, 0).unwrap_or_else(|_| {
            self.depth = depth;
            self.names.close_scope(scope);
            self.recover(start)
        })
    }

    pub(super) fn declaration_block(&mut self, place: Place) -> Parsed<List<Declaration>> {
        self.expect(LeftBrace)?;
        let scope = self.names.open_scope();
        let mut members = Vec::new();
        while !self.at(RightBrace) && !self.at(End) {
            members.push(self.recovering_declaration(place));
        }
        self.names.close_scope(scope);
        self.close_brace()?;
        Ok(self.add_list(&members))
    }

    /// `template` is [`TEMPLATE`] under a template's header, and otherwise zero.
    pub(super) fn declaration(
        &mut self,
        place: Place,
        attributes: List<Attribute>,
        template: u8,
    ) -> Parsed<Declaration> {
        let attributes = self.attributes(attributes)?;
        match self.keyword {
            Keyword::Namespace if place == Place::Namespace => self.nested(Self::namespace),
            Keyword::Cbuffer | Keyword::Tbuffer if place == Place::Namespace => {
                self.nested(|parser| parser.buffer(attributes))
            }
            Keyword::Template if place != Place::Block => self.nested(|parser| parser.template(place, attributes)),
            Keyword::Using => self.using(template),
            Keyword::StaticAssert => self.static_assert(),
            Keyword::Technique => self.technique(),
            _ if self.at(Semicolon) => self.expect(Semicolon).map(|_| Declaration::Empty),
            _ => self.variables_or_function(place, attributes, template),
        }
    }

    fn namespace(&mut self) -> Parsed<Declaration> {
        self.advance();
        let name = self.optional_name();
        if self.eat(Equal) {
            let target = self.path(PathContext::Type)?;
            self.expect(Semicolon)?;
            return Ok(Declaration::NamespaceAlias(name, target));
        }
        if self.at(ColonColon) {
            let inner = self.nested(Self::namespace)?;
            return Ok(Declaration::Namespace(name, self.add_list(&[inner])));
        }
        Ok(Declaration::Namespace(name, self.declaration_block(Place::Namespace)?))
    }

    fn buffer(&mut self, attributes: List<Attribute>) -> Parsed<Declaration> {
        let is_texture_buffer = self.keyword == Keyword::Tbuffer;
        self.advance();
        let name = self.name()?;
        let annotations = self.annotations(Place::Namespace)?;
        self.skip_effect_annotations()?;
        let members = self.declaration_block(Place::Namespace)?;
        Ok(Declaration::Buffer(self.add(Buffer { attributes, is_texture_buffer, name, annotations, members })))
    }

    fn technique(&mut self) -> Parsed<Declaration> {
        self.mark(Mark::EffectSyntax);
        self.advance();
        self.optional_name();
        self.skip_effect_annotations()?;
        self.skip_group(LeftBrace, RightBrace)?;
        Ok(Declaration::Empty)
    }

    fn skip_effect_annotations(&mut self) -> Parsed<()> {
        if !self.at(Less) {
            return Ok(());
        }
        self.mark(Mark::EffectSyntax);
        self.advance();
        while !self.eat(Greater) {
            while !self.eat(Semicolon) {
                if self.at(End) {
                    return Err(self.missing(Greater));
                }
                self.advance();
            }
        }
        Ok(())
    }

    fn using(&mut self, template: u8) -> Parsed<Declaration> {
        self.mark(Mark::Using);
        self.advance();
        let declaration = if self.eat_keyword(Keyword::Namespace) {
            Declaration::UsingNamespace(self.path(PathContext::Type)?)
        } else if matches!(self.peek(1), Equal | LeftBracket) {
            let name = self.name()?;
            self.declaring = name.symbol;
            let attributes = self.attributes(List::EMPTY)?;
            self.expect(Equal)?;
            let target = self.type_name()?;
            self.names.declare_shared(name.symbol, TYPE | template);
            Declaration::Alias(name, attributes, self.add(target))
        } else {
            self.eat_keyword(Keyword::TypeName);
            Declaration::Using(self.path(PathContext::Type)?)
        };
        self.expect(Semicolon)?;
        Ok(declaration)
    }

    fn static_assert(&mut self) -> Parsed<Declaration> {
        let span = self.advance();
        self.expect(LeftParen)?;
        let condition = self.conditional()?;
        let message = if self.eat(Comma) { self.string()? } else { Symbol::EMPTY };
        self.expect(RightParen)?;
        self.expect(Semicolon)?;
        Ok(Declaration::StaticAssert(condition, message, span))
    }

    fn template(&mut self, place: Place, attributes: List<Attribute>) -> Parsed<Declaration> {
        let span = self.advance();
        if !self.at(Less) {
            // An explicit instantiation adds nothing: whatever is used is instantiated anyway.
            self.declaration(place, attributes, 0)?;
            return Ok(Declaration::Empty);
        }
        let scope = self.names.open_scope();
        self.open_templates += 1;
        let parameters = self.template_parameters()?;
        let next = self.token_at(self.position + 1);
        if matches!(self.keyword, Keyword::Struct | Keyword::Class) && next.kind == Identifier {
            self.names.declare_shared(next.text, TYPE | TEMPLATE);
        }
        let inner = self.declaration(place, attributes, TEMPLATE)?;
        self.open_templates -= 1;
        self.names.close_scope(scope);
        Ok(Declaration::Template(parameters, self.add(inner), span))
    }

    fn template_parameters(&mut self) -> Parsed<List<TemplateParameter>> {
        self.expect(Less)?;
        let mut parameters = Vec::new();
        let outer = std::mem::replace(&mut self.in_template_arguments, true);
        let mut more = !self.at(Greater);
        while more {
            parameters.push(self.template_parameter()?);
            more = self.eat(Comma);
        }
        self.in_template_arguments = outer;
        self.close_angle()?;
        Ok(self.add_list(&parameters))
    }

    fn template_parameter(&mut self) -> Parsed<TemplateParameter> {
        let names_a_type =
            matches!(self.peek(2), Less | ColonColon) && self.peek(1) == Identifier || self.peek(1) == ColonColon;
        let (kind, meaning) = if self.eat_keyword(Keyword::Template) {
            let scope = self.names.open_scope();
            self.nested(Self::template_parameters)?;
            self.names.close_scope(scope);
            self.word()?;
            (TemplateParameterKind::Template, TYPE | TEMPLATE)
        } else if matches!(self.keyword, Keyword::TypeName | Keyword::Class) && !names_a_type {
            self.advance();
            (TemplateParameterKind::Type, TYPE)
        } else {
            let specifiers = self.specifiers(List::EMPTY)?;
            (TemplateParameterKind::Value(self.add(specifiers)), VALUE)
        };
        if self.at(Ellipsis) {
            return Err(self.refuse("variadic templates are not supported in HLSL"));
        }
        let name = self.optional_name();
        let default = if self.eat(Equal) { Some(self.conditional()?) } else { None };
        self.names.declare_local(name.symbol, meaning);
        Ok(TemplateParameter { name, kind, default })
    }

    fn variables_or_function(
        &mut self,
        place: Place,
        attributes: List<Attribute>,
        template: u8,
    ) -> Parsed<Declaration> {
        let specifiers = self.specifiers(attributes)?;
        let is_typedef = specifiers.modifiers.has(Modifiers::TYPEDEF);
        let mut declarators = SmallVec::<[Declarator; 1]>::new();
        let mut more = !self.at(Semicolon);
        while more {
            if self.at(LeftParen) && place == Place::Struct && self.year >= 2021 {
                return Err(self.refuse("constructors are not supported in HLSL"));
            }
            let mut declarator = self.declared_name(place, template != 0)?;
            let symbol = declarator.name.symbol;
            self.declaring = symbol;
            if self.at(LeftParen) && declarators.is_empty() && !is_typedef {
                self.names.declare_shared(symbol, VALUE | template);
                return self.function(specifiers, declarator, place);
            }
            let meaning = template | if is_typedef { TYPE } else { VALUE };
            if place != Place::Block {
                self.names.declare_shared(symbol, meaning);
            }
            if place != Place::Namespace {
                self.names.declare_local(symbol, meaning);
            }
            let is_object = |parser: &Self| matches!(specifiers.base, BaseType::Name(name) if parser.names.has_state(parser.interner.text(name)));
            self.declarator_rest(&mut declarator, place)?;
            if self.at(LeftBrace) && (place == Place::Namespace || is_object(self)) {
                self.mark(Mark::EffectSyntax);
                self.skip_group(LeftBrace, RightBrace)?;
            }
            declarators.push(declarator);
            more = self.eat(Comma);
        }
        self.expect(Semicolon)?;
        Ok(Declaration::Variables(self.add(specifiers), self.add_list(&declarators)))
    }

    fn declared_name(&mut self, place: Place, is_template: bool) -> Parsed<Declarator> {
        if place == Place::Struct && self.at(Colon) {
            return Ok(Declarator::plain(self.optional_name()));
        }
        let is_path = self.keyword == Keyword::Operator
            || self.peek(1) == ColonColon
            || self.peek(1) == Less && (is_template || self.names.unqualified(self.token.text) & TEMPLATE != 0);
        if !is_path {
            return Ok(Declarator::plain(self.name()?));
        }
        let path = self.path(PathContext::Type)?;
        let last = self.ast[path][path.len() - 1];
        let qualifier = path.first(path.len() - 1);
        Ok(Declarator { qualifier, template_arguments: last.arguments, ..Declarator::plain(last.name) })
    }

    #[inline(always)]
    fn declarator_rest(&mut self, declarator: &mut Declarator, place: Place) -> Parsed<()> {
        if matches!(self.token.kind, Comma | RightParen | Semicolon) {
            return Ok(());
        }
        declarator.dimensions = self.dimensions()?;
        declarator.annotations = self.annotations(place)?;
        if place == Place::Namespace {
            self.skip_effect_annotations()?;
        }

        if self.eat(Equal) {
            if self.keyword == Keyword::SamplerState {
                self.mark(Mark::EffectSyntax);
                self.advance();
                return self.skip_group(LeftBrace, RightBrace);
            }
            declarator.initializer = Some(self.initializer()?);
        }
        Ok(())
    }

    /// The variable that a condition declares.
    pub(super) fn condition_declaration(&mut self) -> Parsed<Declaration> {
        let Parameter { specifiers, declarator } = self.parameter()?;
        if declarator.initializer.is_none() {
            return Err(self.missing(Equal));
        }
        Ok(Declaration::Variables(self.add(specifiers), self.add_list(&[declarator])))
    }

    fn function(&mut self, specifiers: Specifiers, mut declarator: Declarator, place: Place) -> Parsed<Declaration> {
        self.advance();
        if self.peek(1) == RightParen && self.at_word("void") {
            self.advance();
        }
        let scope = self.names.open_scope();
        let parameters = self.comma_list(RightParen, Self::parameter)?;
        let is_const = self.at_word("const");
        self.seek(self.position + usize::from(is_const));
        declarator.dimensions = self.dimensions()?;
        declarator.annotations = self.annotations(Place::Namespace)?;
        let body = if self.at(LeftBrace) && place != Place::Block {
            Some(self.body()?)
        } else {
            self.expect(Semicolon)?;
            None
        };
        self.names.close_scope(scope);
        let function = Function { specifiers, declarator, parameters, is_const, body };
        Ok(Declaration::Function(self.add(function)))
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        if self.at(Ellipsis) {
            return Err(self.refuse("variadic functions are not supported in HLSL"));
        }
        let specifiers = self.specifiers(List::EMPTY)?;
        let mut declarator = Declarator::plain(self.optional_name());
        self.names.declare_local(declarator.name.symbol, VALUE);
        self.declarator_rest(&mut declarator, Place::Block)?;
        Ok(Parameter { specifiers, declarator })
    }
}
