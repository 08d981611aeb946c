//! The shape of a type or value that mentions a template's parameters, with names resolved and aliases expanded.

use super::*;
use crate::check::scope::Wanted;
use ast::ExpressionKind as Syntax;
use std::sync::Arc;

/// Aliases can double a term at each step. A larger one deduces nothing.
const MAX_TERM_SIZE: usize = 1024;
/// What expanding an alias costs against [`MAX_DEPTH`].
const ALIAS_COST: u32 = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Parameter(usize),
    /// Mentions no parameter.
    Known(TemplateArgument),
    /// Never directly inside an array: a `const` array and an array of `const` are one type.
    Const(Arc<Term>),
    /// The element, and then the length if there is one.
    Array(Terms),
    /// The template, and then its arguments.
    Instance(Terms),
    /// Mentions a parameter where it cannot be deduced, as in `N + 1` or `typename T::type`.
    Opaque,
}

pub(super) type Terms = Arc<[Term]>;

impl Term {
    pub fn constant(self) -> Term {
        match self {
            Term::Known(TemplateArgument::Type(ty)) => Term::Known(TemplateArgument::Qualified(ty, Modifiers::CONST)),
            Term::Const(_) | Term::Known(_) | Term::Opaque => self,
            _ => Term::Const(Arc::new(self)),
        }
    }

    /// The type under `const`, if this is one.
    pub fn under_const(&self) -> Option<Term> {
        match *self {
            Term::Const(ref inner) => Some(Term::clone(inner)),
            Term::Known(TemplateArgument::Qualified(ty, Modifiers::CONST)) => {
                Some(Term::Known(TemplateArgument::Type(ty)))
            }
            _ => None,
        }
    }

    fn array(element: Term, length: Option<Term>) -> Term {
        match element.under_const() {
            Some(plain) => Term::array(plain, length).constant(),
            None => Term::Array([element].into_iter().chain(length).collect()),
        }
    }

    /// Whether matching it could deduce a parameter at or after `first`.
    pub fn deduces_from(&self, first: usize) -> bool {
        match self {
            Term::Parameter(index) => *index >= first,
            Term::Known(_) | Term::Opaque => false,
            Term::Const(inner) => inner.deduces_from(first),
            Term::Array(parts) | Term::Instance(parts) => parts.iter().any(|part| part.deduces_from(first)),
        }
    }

    fn substitute(&self, arguments: &[Term]) -> Term {
        match self {
            Term::Parameter(index) => arguments.get(*index).cloned().unwrap_or(Term::Opaque),
            Term::Known(_) | Term::Opaque => self.clone(),
            Term::Const(inner) => inner.substitute(arguments).constant(),
            Term::Array(parts) => {
                Term::array(parts[0].substitute(arguments), parts.get(1).map(|length| length.substitute(arguments)))
            }
            Term::Instance(parts) => Term::Instance(parts.iter().map(|part| part.substitute(arguments)).collect()),
        }
    }

    fn size(&self) -> usize {
        match self {
            Term::Const(inner) => 1 + inner.size(),
            Term::Array(parts) | Term::Instance(parts) => 1 + parts.iter().map(Term::size).sum::<usize>(),
            _ => 1,
        }
    }
}

fn position(parameters: &[TemplateParameter], symbol: Symbol) -> Option<usize> {
    parameters.iter().position(|parameter| parameter.name.symbol == symbol && symbol != Symbol::EMPTY)
}

impl Checker<'_> {
    /// The terms of a function template's parameters followed by that of its result, or that of an alias's target.
    pub(super) fn terms_of(&mut self, template: TemplateId) -> Terms {
        if let Some(terms) = &self.templates[template].terms {
            return terms.clone();
        }
        let terms = self.pattern_terms(self.templates[template].first);
        self.templates[template].terms = Some(terms.clone());
        terms
    }

    pub(super) fn pattern_terms(&mut self, Pattern { kind, parameters, scope }: Pattern) -> Terms {
        let (ast, parameters) = (self.ast, &self.ast[parameters]);
        self.within(scope, |this| match kind {
            TemplateKind::Alias(_, target) => {
                [this.type_term(&ast[target].specifiers, ast[target].dimensions, parameters)].into()
            }
            TemplateKind::Function(id) => (ast[ast[id].parameters].iter())
                .map(|parameter| (&parameter.specifiers, parameter.declarator.dimensions))
                .chain([(&ast[id].specifiers, ast[id].declarator.dimensions)])
                .map(|(specifiers, dimensions)| {
                    let term = this.type_term(specifiers, dimensions, parameters);
                    term.under_const().unwrap_or(term)
                })
                .collect(),
            _ => Terms::default(),
        })
    }

    pub(super) fn term(&mut self, syntax: &ast::Expression, parameters: &[TemplateParameter]) -> Term {
        let ast = self.ast;
        match syntax.kind {
            _ if !self.mentions(syntax, parameters) => {
                self.on_trial(|this| this.exact_argument(syntax)).map_or(Term::Opaque, Term::Known)
            }
            Syntax::Name(symbol) => position(parameters, symbol).map_or(Term::Opaque, Term::Parameter),
            Syntax::Path(path) => self.path_term(path, parameters),
            Syntax::Type(name) => self.type_term(&ast[name].specifiers, ast[name].dimensions, parameters),
            Syntax::Index(..) => {
                let (element, sizes) = self.split_subscripts(syntax);
                match self.term(element, parameters) {
                    // This indexes a constant array.
                    Term::Opaque => Term::Opaque,
                    element => self.array_term(element, sizes.into_iter(), parameters),
                }
            }
            _ => Term::Opaque,
        }
    }

    /// `sizes` come innermost first.
    fn array_term<'s>(
        &mut self,
        element: Term,
        sizes: impl Iterator<Item = &'s ast::Expression>,
        parameters: &[TemplateParameter],
    ) -> Term {
        sizes.take(MAX_TERM_SIZE).fold(element, |element, size| {
            Term::array(element, (!matches!(size.kind, Syntax::Omitted)).then(|| self.term(size, parameters)))
        })
    }

    fn type_term(
        &mut self,
        specifiers: &ast::Specifiers,
        dimensions: List<ast::Expression>,
        parameters: &[TemplateParameter],
    ) -> Term {
        let ast = self.ast;
        let element = match specifiers.base {
            ast::BaseType::Struct(id) if ast[id].members.is_some() => Term::Opaque,
            _ if !self.specifiers_mention(specifiers, parameters) => {
                match self.on_trial(|this| this.specifiers(specifiers)) {
                    Ok((ty, modifiers)) => Term::Known(TemplateArgument::of_type(ty, modifiers)),
                    Err(Failed) => Term::Opaque,
                }
            }
            ast::BaseType::Name(symbol) => position(parameters, symbol).map_or(Term::Opaque, Term::Parameter),
            ast::BaseType::Path(path) => self.path_term(path, parameters),
            ast::BaseType::Struct(id) => self.path_term(ast[id].path, parameters),
            _ => Term::Opaque,
        };
        let element = if specifiers.modifiers.has(Modifiers::CONST) { element.constant() } else { element };
        self.array_term(element, ast[dimensions].iter().rev(), parameters)
    }

    fn path_term(&mut self, path: ast::Path, parameters: &[TemplateParameter]) -> Term {
        let ast = self.ast;
        let Some((last, qualifier)) = ast[path].split_last() else { return Term::Opaque };
        let Some(arguments) = last.arguments.filter(|_| !self.path_mentions(qualifier, parameters)) else {
            return Term::Opaque;
        };
        let template = match position(parameters, last.name.symbol).filter(|_| qualifier.is_empty()) {
            Some(index) => Term::Parameter(index),
            None => {
                let entity = self.on_trial(|this| this.resolve_path(path, Wanted::Anything, "type"));
                match entity.map(|(entity, _)| self.template_behind(entity)) {
                    Ok(Entity::Generic(Generic::ResultId | Generic::IsSame | Generic::ExtensionType)) => Term::Opaque,
                    Ok(Entity::Generic(generic)) => Term::Known(TemplateArgument::Generic(generic)),
                    Ok(Entity::Template(template)) if self.templates[template].names_type() => {
                        Term::Known(TemplateArgument::Template(template))
                    }
                    _ => Term::Opaque,
                }
            }
        };
        if template == Term::Opaque {
            return Term::Opaque;
        }
        let arguments: Vec<_> = ast[arguments].iter().map(|argument| self.term(argument, parameters)).collect();
        match template {
            Term::Known(TemplateArgument::Template(alias))
                if matches!(self.templates[alias].first.kind, TemplateKind::Alias(..)) =>
            {
                let target = self.deeper(ALIAS_COST, last.name.span, |this| Ok(this.terms_of(alias)));
                let expanded = target.map(|target| target[0].substitute(&arguments));
                expanded.ok().filter(|term| term.size() <= MAX_TERM_SIZE).unwrap_or(Term::Opaque)
            }
            Term::Known(TemplateArgument::Generic(_)) => {
                let plain = arguments.into_iter().map(|argument| argument.under_const().unwrap_or(argument));
                Term::Instance([template].into_iter().chain(plain).collect())
            }
            _ => Term::Instance([template].into_iter().chain(arguments).collect()),
        }
    }
}
