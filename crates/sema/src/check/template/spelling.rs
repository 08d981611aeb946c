//! How a template's types and expressions are written, with its parameters numbered. This is all that can be compared
//! where they depend on a parameter.

use super::term::Term;
use super::*;
use ast::{ExpressionKind as Syntax, TemplateParameterKind};
use std::mem::{Discriminant, discriminant};

#[derive(PartialEq)]
pub(super) enum Word {
    Parameter(usize),
    Name(Symbol),
    Node(Discriminant<Syntax>),
    Operator(&'static str),
    Number(u64),
}

struct Speller<'a> {
    ast: &'a Ast,
    parameters: &'a [TemplateParameter],
    words: Vec<Word>,
}

impl Speller<'_> {
    fn name(&mut self, symbol: Symbol) {
        let position = self.parameters.iter().position(|it| it.name.symbol == symbol && symbol != Symbol::EMPTY);
        self.words.push(position.map_or(Word::Name(symbol), Word::Parameter));
    }

    fn list(&mut self, list: List<ast::Expression>) {
        self.words.push(Word::Number(list.len() as u64));
        self.ast[list].iter().for_each(|item| self.expression(item));
    }

    /// Leading namespaces are left out, since two declarations may reach one name by different paths.
    fn path(&mut self, path: &[ast::Segment]) {
        let start = self.words.len();
        for (index, segment) in path.iter().enumerate() {
            if let [Word::Name(_)] = self.words[start..] {
                self.words.pop();
            }
            if index == 0 {
                self.name(segment.name.symbol)
            } else {
                self.words.push(Word::Name(segment.name.symbol))
            }
            segment.arguments.into_iter().for_each(|arguments| self.list(arguments));
        }
    }

    fn specifiers(&mut self, specifiers: &ast::Specifiers) {
        match specifiers.base {
            ast::BaseType::Name(symbol) => self.name(symbol),
            ast::BaseType::Path(path) => self.path(&self.ast[path]),
            ast::BaseType::Struct(id) => self.path(&self.ast[self.ast[id].path]),
            ast::BaseType::DeclType(operand) => self.expression(&self.ast[operand]),
            ast::BaseType::ImplicitInt | ast::BaseType::Enum(_) => {}
        }
    }

    fn type_name(&mut self, id: Id<ast::TypeName>) {
        let ast::TypeName { specifiers, dimensions } = &self.ast[id];
        if specifiers.modifiers.has(Modifiers::CONST) {
            self.words.push(Word::Operator("const"));
        }
        self.specifiers(specifiers);
        self.ast[*dimensions].iter().for_each(|size| self.expression(size));
    }

    fn expression(&mut self, syntax: &ast::Expression) {
        let word = match syntax.kind {
            Syntax::Name(symbol) => return self.name(symbol),
            Syntax::Path(path) => return self.path(&self.ast[path]),
            Syntax::Type(name) => return self.type_name(name),
            Syntax::Bool(value) => Word::Number(value.into()),
            Syntax::Integer { value, .. } => Word::Number(value),
            Syntax::Float(value, _) => Word::Number(value.to_bits()),
            Syntax::Unary(operator, _) => Word::Operator(operator.spelling()),
            Syntax::Binary(operator, ..) => Word::Operator(operator.spelling()),
            Syntax::Member(_, symbol) => Word::Name(symbol),
            ref other => Word::Node(discriminant(other)),
        };
        self.words.push(word);
        match syntax.kind {
            Syntax::Cast(target, _) => self.type_name(target),
            Syntax::MemberPath(_, path) => self.path(&self.ast[path]),
            _ => {}
        }
        self.ast.operands(syntax).for_each(|operand| self.expression(operand));
    }
}

impl Checker<'_> {
    fn spell(&self, parameters: &[TemplateParameter], write: impl FnOnce(&mut Speller)) -> Vec<Word> {
        let mut speller = Speller { ast: self.ast, parameters, words: Vec::new() };
        write(&mut speller);
        speller.words
    }

    fn spells_parameter(&self, parameters: &[TemplateParameter], write: impl FnOnce(&mut Speller)) -> bool {
        self.spell(parameters, write).iter().any(|word| matches!(word, Word::Parameter(_)))
    }

    pub(super) fn mentions(&self, syntax: &ast::Expression, parameters: &[TemplateParameter]) -> bool {
        self.spells_parameter(parameters, |speller| speller.expression(syntax))
    }

    pub(super) fn path_mentions(&self, path: &[ast::Segment], parameters: &[TemplateParameter]) -> bool {
        self.spells_parameter(parameters, |speller| speller.path(path))
    }

    pub(super) fn specifiers_mention(&self, specifiers: &ast::Specifiers, parameters: &[TemplateParameter]) -> bool {
        self.spells_parameter(parameters, |speller| speller.specifiers(specifiers))
    }

    pub(super) fn spell_arguments(&self, list: List<ast::Expression>, parameters: &[TemplateParameter]) -> Vec<Word> {
        self.spell(parameters, |speller| speller.list(list))
    }

    /// Whether two declarations are of one function template.
    pub(super) fn declares_same_function(&mut self, first: Pattern, second: Pattern) -> bool {
        let (TemplateKind::Function(one), TemplateKind::Function(other)) = (first.kind, second.kind) else {
            return false;
        };
        let (ast, one, other) = (self.ast, &self.ast[one], &self.ast[other]);
        let is_output = |parameter: &ast::Parameter| parameter.specifiers.modifiers.has(Modifiers::OUT);
        if one.is_const != other.is_const
            || !ast[one.parameters].iter().map(is_output).eq(ast[other.parameters].iter().map(is_output))
            || self.spell_header(first) != self.spell_header(second)
        {
            return false;
        }
        let (ones, others) = (self.pattern_terms(first), self.pattern_terms(second));
        let specifiers = |function: &ast::Function| -> Vec<_> {
            ast[function.parameters].iter().map(|it| it.specifiers).chain([function.specifiers]).collect()
        };
        let spell = |pattern: Pattern, it| self.spell(&ast[pattern.parameters], |speller| speller.specifiers(it));
        let (written, rewritten) = (specifiers(one), specifiers(other));
        ones.iter().zip(&*others).zip(written.iter().zip(&rewritten)).all(|((term, again), (one, other))| {
            let is_transparent = *term != Term::Opaque && *again != Term::Opaque;
            if is_transparent { term == again } else { spell(first, one) == spell(second, other) }
        })
    }

    /// The kinds of a template's parameters, and the types of those values whose types depend on another.
    fn spell_header(&self, pattern: Pattern) -> Vec<Word> {
        let parameters = &self.ast[pattern.parameters];
        self.spell(parameters, |speller| {
            for parameter in parameters {
                match parameter.kind {
                    TemplateParameterKind::Type => speller.words.push(Word::Operator("typename")),
                    TemplateParameterKind::Template => speller.words.push(Word::Operator("template")),
                    TemplateParameterKind::Value(ty) if self.specifiers_mention(&self.ast[ty], parameters) => {
                        speller.specifiers(&self.ast[ty]);
                    }
                    TemplateParameterKind::Value(_) => speller.words.push(Word::Operator("value")),
                }
            }
        })
    }
}
