//! Templates. An instance is made by checking the untyped tree again, in a scope that binds the parameters and that
//! sees only what was declared before the template.

mod argument;
mod declare;
mod deduce;
mod first_look;
mod instance;
mod spelling;
mod term;

use super::*;
use crate::builtin::names::Generic;
use crate::journal::ListMap;
use ast::{Declaration, TemplateParameter};

use term::Terms;

/// What makes another type only for templates. Elsewhere it belongs to a declaration.
pub(super) const QUALIFIERS: Modifiers = Modifiers::union(&[Modifiers::CONST, Modifiers::REFERENCE]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TemplateId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TemplateArgument {
    Type(TypeId),
    /// With some of [`QUALIFIERS`].
    Qualified(TypeId, Modifiers),
    Value(TypeId, i64),
    Template(TemplateId),
    Generic(Generic),
}

pub(super) type TemplateArguments = SmallVec<[TemplateArgument; 3]>;

/// Arguments with gaps where nothing was given or deduced.
type PartialArguments = SmallVec<[Option<TemplateArgument>; 4]>;

#[derive(Clone, Copy)]
pub(super) enum TemplateKind {
    Struct(Id<ast::Struct>),
    Alias(List<ast::Attribute>, Id<ast::TypeName>),
    Variable(Id<ast::Specifiers>, ast::Declarator),
    Function(Id<ast::Function>),
}

/// One declaration under a `template<...>` header.
#[derive(Clone, Copy)]
struct Pattern {
    kind: TemplateKind,
    parameters: List<TemplateParameter>,
    /// Frozen where the declaration stands.
    scope: ScopeId,
}

/// The arguments that a partial specialisation, or a member defined outside its template, is for.
#[derive(Clone)]
struct Selector {
    parameters: List<TemplateParameter>,
    scope: ScopeId,
    arguments: List<ast::Expression>,
    terms: Terms,
}

/// A default argument, with the declaration that gives it: each may name the parameters differently.
#[derive(Clone, Copy)]
struct DefaultSource {
    parameters: List<TemplateParameter>,
    scope: ScopeId,
}

#[derive(Clone)]
pub(super) struct Template {
    pub name: ast::Name,
    /// The struct that it is a member of.
    pub owner: Option<StructId>,
    first: Pattern,
    definition: Option<Pattern>,
    /// The later declarations that give default arguments.
    more_defaults: Vec<DefaultSource>,
    partial_specializations: Vec<(Selector, TemplateKind)>,
    /// A function's parameters followed by its result, or an alias's target. Worked out on first use.
    terms: Option<Terms>,
    out_of_line: Vec<OutOfLine>,
}

impl Template {
    pub fn names_type(&self) -> bool {
        matches!(self.first.kind, TemplateKind::Struct(_) | TemplateKind::Alias(..))
    }
}

/// A member defined outside its struct template.
#[derive(Clone)]
struct OutOfLine {
    selector: Selector,
    /// The partial specialisation that it is a member of.
    specialization: Option<usize>,
    declaration: Id<Declaration>,
}

/// An instance of a struct template that has its members.
#[derive(Clone)]
struct Completed {
    id: StructId,
    specialization: Option<usize>,
    /// How many of the template's out-of-line members it has been offered.
    offered: usize,
}

/// One step of a template backtrace.
#[derive(Clone)]
pub(super) struct Request {
    pub name: Symbol,
    pub arguments: TemplateArguments,
    pub span: Span,
    pub parent: Option<u32>,
    length: u32,
}

#[derive(Clone, Default)]
pub(super) struct Templates {
    list: Journal<Template>,
    completed: Journal<Completed>,
    /// For each template, its positions in `completed`.
    completed_of: ListMap<TemplateId, usize>,
    instances: JournalMap<(TemplateId, TemplateArguments), Entity>,
    functions: JournalMap<(TemplateId, PartialArguments), FunctionId>,
    /// The template and arguments of each function instance that is not specialised.
    origins: JournalMap<FunctionId, (TemplateId, TemplateArguments)>,
    /// Functions whose bodies are wanted, each with its step of the backtrace.
    requested: Journal<(FunctionId, u32)>,
    pub trail: Journal<Request>,
    /// The callees of calls whose arguments depend on a template's parameters.
    dependent_calls: JournalMap<usize, ()>,
    /// The bases that depend on a template's parameters, by their struct and position.
    dependent_bases: JournalMap<(usize, usize), ()>,
    /// Method templates, whose first look waits for the outermost struct to close.
    waiting: Vec<(List<TemplateParameter>, Id<Declaration>, ScopeId)>,
}

rewinds!(Templates: list, completed, completed_of, instances, functions, origins, requested, trail, dependent_calls, dependent_bases; except waiting);

impl Templates {
    pub fn is_dependent_call(&self, callee: Id<ast::Expression>) -> bool {
        self.dependent_calls.contains_key(&callee.index())
    }

    pub fn is_dependent_base(&self, owner: Id<ast::Struct>, position: usize) -> bool {
        self.dependent_bases.contains_key(&(owner.index(), position))
    }
}

impl std::ops::Index<TemplateId> for Templates {
    type Output = Template;

    fn index(&self, id: TemplateId) -> &Template {
        &self.list[id.0 as usize]
    }
}

impl std::ops::IndexMut<TemplateId> for Templates {
    fn index_mut(&mut self, id: TemplateId) -> &mut Template {
        &mut self.list[id.0 as usize]
    }
}

fn complete(arguments: &[TemplateArgument]) -> PartialArguments {
    arguments.iter().copied().map(Some).collect()
}
