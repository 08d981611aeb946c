//! The record of what each name meant, for editors.

use super::*;
use crate::{Meaning, NameUse};

impl Checker<'_> {
    #[inline]
    pub(super) fn record(&mut self, span: Span, meaning: Meaning, declared_at: Span) {
        if self.options.records_names {
            self.names.push(NameUse { span, meaning, declared_at });
        }
    }

    #[inline]
    pub(super) fn record_declaration(&mut self, name: ast::Name, entity: Entity) {
        if self.options.records_names && name.symbol != Symbol::EMPTY {
            meaning_of(entity).into_iter().for_each(|meaning| self.record(name.span, meaning, name.span));
        }
    }

    /// `scope` is the qualifier, if the name has one.
    #[inline(always)]
    pub(super) fn record_use(&mut self, name: ast::Name, scope: Option<ScopeId>, entity: Entity) {
        if self.options.records_names {
            self.record_found(name, scope, entity);
        }
    }

    /// Lookups give only an entity, so that they stay fast. This searches again, for its declaration.
    #[cold]
    fn record_found(&mut self, name: ast::Name, scope: Option<ScopeId>, entity: Entity) {
        let Some(meaning) = meaning_of(entity) else { return };
        let in_blocks = self.scopes.declaration_in_blocks(name.symbol, entity, self.context.frame);
        let declared_at = in_blocks.filter(|_| scope.is_none()).or_else(|| {
            self.searched_scopes(scope).into_iter().find_map(|it| self.scopes.declaration_in(it, name.symbol, entity))
        });
        self.record(name.span, meaning, declared_at.unwrap_or(Span::NONE));
    }
}

/// A set of overloads has none: the call or declaration records which function it is.
pub(super) fn meaning_of(entity: Entity) -> Option<Meaning> {
    Some(match entity {
        Entity::Local(local) => Meaning::Local(local),
        Entity::Global(global) => Meaning::Global(global),
        Entity::Constant(ty, value) | Entity::Number(ty, value) => Meaning::Constant(ty, value),
        Entity::String(_) => Meaning::String,
        Entity::Field(owner, index) => Meaning::Field(owner, index),
        Entity::Type(ty, _) => Meaning::Type(ty),
        Entity::Generic(_) | Entity::Template(_) => Meaning::Template,
        Entity::Namespace(_) => Meaning::Namespace,
        _ => return None,
    })
}
