//! Looking names up, and declaring them.

use super::scope::{Moment, Wanted};
use super::*;
use crate::builtin::names::{self, Generic};
use crate::tree::Intrinsic;

/// All that a name means at the level where it is found. Only `using namespace` can make that several things.
pub(super) type Meanings = SmallVec<[Entity; 2]>;

impl<'a> Checker<'a> {
    pub(super) fn horizon(&self) -> Moment {
        self.scopes.get(self.context.scope).horizon
    }

    pub(super) fn lookup(&mut self, symbol: Symbol, wanted: Wanted) -> Option<Entity> {
        let meanings = self.meanings(symbol, wanted);
        self.as_one(&meanings)
    }

    /// Functions overload each other. Other meanings must agree.
    #[inline]
    pub(super) fn as_one(&self, meanings: &[Entity]) -> Option<Entity> {
        let (&first, rest) = meanings.split_first()?;
        let agrees = |&other: &Entity| match (first, other) {
            (Entity::Functions(_), Entity::Functions(_)) => true,
            (Entity::Type(one, _), Entity::Type(other, _)) => self.types.same(one, other),
            _ => first == other,
        };
        Some(if rest.iter().all(agrees) { first } else { Entity::Ambiguous })
    }

    /// What a name without a qualifier means here.
    pub(super) fn meanings(&mut self, symbol: Symbol, wanted: Wanted) -> Meanings {
        let mut found = Meanings::new();
        if let Some(entity) = self.scopes.wanted_in_blocks(symbol, wanted, self.context.frame) {
            found.push(entity);
        } else if self.scopes.is_member_anywhere(symbol) {
            self.search_scopes(symbol, wanted, &mut found);
        }
        if found.is_empty() {
            found.extend(self.builtin(symbol).or_else(|| self.imported_builtin(symbol)));
        }
        found
    }

    fn search_scopes(&mut self, symbol: Symbol, wanted: Wanted, found: &mut Meanings) {
        let (horizon, mut next) = (self.horizon(), Some(self.context.scope));
        let mut offered = SmallVec::<[ScopeId; 8]>::new();
        while let Some(current) = next.filter(|_| found.is_empty()) {
            if self.scopes.get(current).has_directives && self.scopes.is_in_inner_namespace(symbol) {
                offered.extend(self.scopes.used_declarers(current, symbol, horizon));
            }
            let scope = self.scopes.get(current);
            let visible = |scope| self.scopes.visible(scope, symbol, wanted, horizon);
            let inherited = || {
                let searched = scope.bases.iter().filter(|base| !base.is_dependent || horizon == Moment::END);
                searched.flat_map(|base| self.scopes.with_bases(base.scope)).find_map(visible)
            };
            found.extend(visible(current).or_else(inherited));
            // A used namespace's names appear in the nearest namespace that holds both it and the directive.
            if scope.is_namespace {
                found.extend(
                    offered.iter().filter(|&&used| self.scopes.encloses(current, used)).filter_map(|&it| visible(it)),
                );
            }
            next = scope.parent;
        }
    }

    pub(super) fn member(&mut self, scope: ScopeId, symbol: Symbol, wanted: Wanted) -> Option<Entity> {
        let meanings = self.member_meanings(scope, symbol, wanted);
        self.as_one(&meanings)
    }

    /// What `scope::symbol` means here.
    pub(super) fn member_meanings(&mut self, scope: ScopeId, symbol: Symbol, wanted: Wanted) -> Meanings {
        let horizon = self.horizon();
        let mut found: Meanings = self.scopes.visible(scope, symbol, wanted, horizon).into_iter().collect();
        if !found.is_empty() {
            return found;
        }
        let others = match self.scopes.get(scope).has_directives {
            true => match self.scopes.used_declarers(scope, symbol, horizon) {
                mut declarers if declarers.len() > 1 => {
                    // One that declares the name only later hides nothing.
                    declarers.retain(|&mut other| self.scopes.visible(other, symbol, wanted, horizon).is_some());
                    self.scopes.nearest_declarers(scope, &declarers, horizon)
                }
                declarers => declarers,
            },
            false => self.scopes.with_bases(scope),
        };
        let most = if self.scopes.get(scope).is_namespace { usize::MAX } else { 1 };
        found.extend(
            others.into_iter().filter_map(|other| self.scopes.visible(other, symbol, wanted, horizon)).take(most),
        );
        if found.is_empty() {
            found.extend(match scope {
                ScopeId::GLOBAL => self.builtin(symbol),
                ScopeId::DIRECTX => self.directx_builtin(symbol),
                ScopeId::HIT_OBJECT => {
                    Intrinsic::from_name(&format!("dx::HitObject::{}", self.text(symbol))).map(Entity::Intrinsic)
                }
                ScopeId::STD if self.text(symbol) == "is_same" => Some(Entity::Generic(Generic::IsSame)),
                _ if scope == ScopeId::VULKAN || self.scopes.uses_namespace(scope, ScopeId::VULKAN, horizon) => {
                    self.vulkan_builtin(symbol)
                }
                _ => None,
            });
        }
        found
    }

    #[inline]
    pub(super) fn builtin(&mut self, symbol: Symbol) -> Option<Entity> {
        self.scopes.known_builtin(symbol).unwrap_or_else(|| {
            let entity = self.global_builtin(symbol);
            self.scopes.set_builtin(symbol, entity);
            entity
        })
    }

    fn global_builtin(&mut self, symbol: Symbol) -> Option<Entity> {
        let name = self.text(symbol);
        if let Some(builtin) = names::global_type(name) {
            return self.builtin_type(builtin, symbol);
        }
        match name {
            "vk" if self.target().has_vk_namespace => Some(Entity::Namespace(ScopeId::VULKAN)),
            "SubpassInput" | "SubpassInputMS" if self.target().has_vk_namespace => self.vulkan_builtin(symbol),
            "dx" => Some(Entity::Namespace(ScopeId::DIRECTX)),
            "std" => Some(Entity::Namespace(ScopeId::STD)),
            "ResourceDescriptorHeap" => Some(Entity::Heap { is_sampler: false }),
            "SamplerDescriptorHeap" => Some(Entity::Heap { is_sampler: true }),
            _ => (Intrinsic::from_name(name).map(Entity::Intrinsic))
                .or_else(|| names::constant(name).map(uint_constant))
                .or_else(|| names::unsupported_value(name).map(Entity::Unsupported)),
        }
    }

    fn vulkan_builtin(&mut self, symbol: Symbol) -> Option<Entity> {
        let name = self.text(symbol);
        if let Some(builtin) = names::vulkan_type(name) {
            return self.builtin_type(builtin, symbol);
        }
        match name {
            "static_pointer_cast" => Some(Entity::PointerCast { is_static: true }),
            "reinterpret_pointer_cast" => Some(Entity::PointerCast { is_static: false }),
            _ => (Intrinsic::from_name(&format!("vk::{name}")).map(Entity::Intrinsic))
                .or_else(|| names::vulkan_constant(name).map(uint_constant)),
        }
    }

    fn directx_builtin(&mut self, symbol: Symbol) -> Option<Entity> {
        match self.text(symbol) {
            "HitObject" => self.builtin_type(names::BuiltinType::HitObject, symbol),
            "IsDebuggingEnabled" | "linalg" => Some(Entity::Unsupported(names::LATER_MODELS)),
            name => Intrinsic::from_name(&format!("dx::{name}")).map(Entity::Intrinsic),
        }
    }

    #[cold]
    fn imported_builtin(&mut self, symbol: Symbol) -> Option<Entity> {
        let (chain, horizon): (SmallVec<[_; 8]>, _) = (self.scopes.chain(self.context.scope).collect(), self.horizon());
        let mut sees =
            |used| chain.iter().any(|&scope| scope == used || self.scopes.uses_namespace(scope, used, horizon));
        let (sees_vulkan, sees_directx) = (sees(ScopeId::VULKAN), sees(ScopeId::DIRECTX));
        let vulkan = sees_vulkan.then(|| self.vulkan_builtin(symbol)).flatten();
        vulkan.or_else(|| sees_directx.then(|| self.directx_builtin(symbol)).flatten())
    }

    /// Looks a name up and reports its absence. `noun` says what was expected.
    #[inline]
    pub(super) fn resolve_name(&mut self, name: ast::Name, wanted: Wanted, noun: &str) -> Checked<Entity> {
        match self.lookup(name.symbol, wanted) {
            Some(entity) => self.usable(entity, name, None),
            None => Err(self.undeclared(name, None, noun)),
        }
    }

    /// Takes what a lookup found. `scope` is the name's qualifier.
    #[inline]
    pub(super) fn usable(&mut self, entity: Entity, name: ast::Name, scope: Option<ScopeId>) -> Checked<Entity> {
        self.record_use(name, scope, entity);
        match entity {
            Entity::Poisoned => Err(Failed),
            Entity::Ambiguous => self.fail_on_name(name, "{} is ambiguous: several namespaces in use declare it"),
            Entity::Unsupported(feature) => {
                self.fail_on_name(name, &format!("{{}} is not supported: it belongs to {feature}"))
            }
            _ => Ok(entity),
        }
    }

    pub(super) fn resolve_member(&mut self, scope: ScopeId, name: ast::Name, wanted: Wanted) -> Checked<Entity> {
        match self.member(scope, name.symbol, wanted) {
            Some(entity) => self.usable(entity, name, Some(scope)),
            None => Err(self.undeclared(name, Some(scope), "member")),
        }
    }

    /// The scope that `a::b::` names, or `None` for no qualifier.
    pub(super) fn resolve_qualifier(&mut self, segments: &[ast::Segment]) -> Checked<Option<ScopeId>> {
        let mut scope = None;
        for segment in segments {
            if segment.name.symbol == Symbol::EMPTY {
                scope = Some(ScopeId::GLOBAL);
                continue;
            }
            let entity = self.resolve_in(scope, segment.name, Wanted::TypeOrNamespace, "type or namespace")?;
            scope = Some(match entity {
                Entity::Namespace(inner) => inner,
                _ => {
                    let ty = self.entity_type(entity, segment)?.0;
                    self.scope_of_type(ty, segment.name.span)?
                }
            });
        }
        Ok(scope)
    }

    pub(super) fn resolve_in(
        &mut self,
        scope: Option<ScopeId>,
        name: ast::Name,
        wanted: Wanted,
        noun: &str,
    ) -> Checked<Entity> {
        match scope {
            Some(scope) => self.resolve_member(scope, name, wanted),
            None => self.resolve_name(name, wanted, noun),
        }
    }

    /// What a path names, before any template arguments on its last segment are applied.
    pub(super) fn resolve_path(
        &mut self,
        path: ast::Path,
        wanted: Wanted,
        noun: &str,
    ) -> Checked<(Entity, &'a ast::Segment)> {
        let (last, qualifier) = self.ast[path].split_last().ok_or(Failed)?;
        let scope = self.resolve_qualifier(qualifier)?;
        Ok((self.resolve_in(scope, last.name, wanted, noun)?, last))
    }

    fn scope_of_type(&mut self, ty: TypeId, span: Span) -> Checked<ScopeId> {
        match self.types.kind(ty) {
            Kind::Struct(id) => self.members_of(id, span),
            Kind::HitObject => Ok(ScopeId::HIT_OBJECT),
            Kind::Enum(index, _) => Ok(self.enums[index as usize].scope),
            _ => self.fail_on_type(span, "{} has no members to name with '::'", ty),
        }
    }

    pub(super) fn in_function(&self) -> bool {
        self.context.function.is_some()
    }

    /// What the innermost block or scope itself says of `symbol`.
    pub(super) fn declared_here(&self, symbol: Symbol) -> Option<Entity> {
        match self.in_function() {
            true => self.scopes.in_blocks(symbol, self.context.block),
            false => self.scopes.own(self.context.scope, symbol),
        }
    }

    /// Gives a name a meaning in the innermost block or scope, whatever it meant there before.
    pub(super) fn bind(&mut self, name: ast::Name, entity: Entity) {
        self.record_declaration(name, entity);
        if self.options.optional_warnings && matches!(entity, Entity::Local(_)) && name.symbol != Symbol::EMPTY {
            self.lint_shadowing(name);
        }
        match self.in_function() {
            _ if name.symbol == Symbol::EMPTY => {}
            true => self.scopes.push_block_name(name, entity),
            false => self.scopes.insert(self.context.scope, name, entity),
        }
    }

    /// Declares a name, and reports it if the innermost block or scope has it already.
    pub(super) fn declare(&mut self, name: ast::Name, entity: Entity) -> Checked<()> {
        match (self.declared_here(name.symbol), entity) {
            (None | Some(Entity::Poisoned), _) => {}
            (Some(Entity::Type(old, _)), Entity::Type(new, _)) if self.types.same(old, new) => {}
            (Some(old @ Entity::Type(ty, _)), _)
                if !entity.can_qualify() && matches!(self.types.kind(ty), Kind::Struct(_) | Kind::Enum(..)) =>
            {
                self.scopes.hidden_types.insert((self.context.scope, name.symbol), old);
            }
            (Some(old), _) => return Err(self.redefinition(name, old)),
        }
        self.bind(name, entity);
        Ok(())
    }

    /// After a failed declaration, keeps the name's uses from being reported too.
    pub(super) fn poison(&mut self, symbol: Symbol) {
        if self.declared_here(symbol).is_none() {
            self.bind(ast::Name { symbol, span: Span::NONE }, Entity::Poisoned);
        }
    }

    #[cold]
    pub(super) fn redefinition(&mut self, name: ast::Name, old: Entity) -> Failed {
        let earlier = match old {
            Entity::Local(local) => Some(self.program[local].span),
            Entity::Global(global) => Some(self.program[global].span),
            Entity::Field(owner, index) => Some(self.program[owner].fields[index as usize].span),
            Entity::Type(ty, _) => self.types.as_struct(ty).map(|id| self.program[id].span),
            _ => None,
        };
        let error = Diagnostic::error(name.span, format!("redefinition of '{}'", self.text(name.symbol)));
        self.report(
            earlier.into_iter().fold(error, |error, span| error.with_note(span, "the earlier definition is here")),
        )
    }

    /// Where an out-of-line definition looks names up: its own template parameters, then its struct or namespace.
    pub(super) fn definition_scope(&mut self, home: ScopeId) -> ScopeId {
        let (here, scope) = (self.context.scope, self.scopes.add(home, Symbol::EMPTY));
        self.scopes.get_mut(scope).horizon = self.horizon();
        if !self.scopes.get(here).is_namespace {
            self.scopes.get_mut(scope).bases.push(scope::Base { scope: here, is_dependent: false });
        }
        scope
    }

    /// A scope that shows the current function's types and constants to a struct declared in it.
    pub(super) fn enclosing_scope(&mut self) -> ScopeId {
        if !self.in_function() {
            return self.context.scope;
        }
        let scope = self.scopes.add(self.context.scope, Symbol::EMPTY);
        let visible: Vec<_> = self.scopes.block_names(self.context.frame).collect();
        for (name, entity) in visible.into_iter().filter(|(_, entity)| !matches!(entity, Entity::Local(_))) {
            self.scopes.insert(scope, name, entity);
        }
        scope
    }
}

fn uint_constant(value: u32) -> Entity {
    Entity::Constant(types::UINT, Constant::Integer(value.into()))
}
