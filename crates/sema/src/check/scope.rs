//! Scopes, and the names that each declares.

use super::directives::Directives;
use super::template::TemplateId;
use super::*;
use crate::builtin::names::Generic;
use crate::journal::ListMap;
use crate::tree::{Intrinsic, Qualifier};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ScopeId(u32);

impl ScopeId {
    pub const GLOBAL: ScopeId = ScopeId(0);
    pub const VULKAN: ScopeId = ScopeId(1);
    pub const STD: ScopeId = ScopeId(2);
    pub const DIRECTX: ScopeId = ScopeId(3);
    /// The static methods of `dx::HitObject`.
    pub const HIT_OBJECT: ScopeId = ScopeId(4);
}

/// A point in the source, counted in namespace-level declarations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(u32);

impl Moment {
    pub const START: Moment = Moment(0);
    pub const END: Moment = Moment(u32::MAX);

    pub fn next(self) -> Moment {
        Moment(self.0 + 1)
    }
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entity {
    Local(LocalId),
    Global(GlobalId),
    /// A `const` scalar variable whose value is known.
    Constant(TypeId, Constant),
    /// An enumerator or a template's value parameter.
    Number(TypeId, Constant),
    String(Symbol),
    Field(StructId, u32),
    /// An index into the checker's overload sets.
    Functions(u32),
    Intrinsic(Intrinsic),
    PointerCast {
        is_static: bool,
    },
    Heap {
        is_sampler: bool,
    },
    /// With the modifiers, such as `const`, that a typedef carries.
    Type(TypeId, Modifiers),
    Generic(Generic),
    Template(TemplateId),
    Namespace(ScopeId),
    /// Belongs to this feature, which is not supported.
    Unsupported(&'static str),
    /// Its declaration had an error, so its uses fail silently.
    Poisoned,
    /// Several namespaces offer different meanings.
    Ambiguous,
}

impl Entity {
    pub fn of_type(ty: TypeId) -> Entity {
        Entity::Type(ty, Modifiers::NONE)
    }

    pub fn can_qualify(self) -> bool {
        use Entity::*;
        matches!(self, Type(..) | Generic(_) | Template(_) | Namespace(_) | Unsupported(_) | Poisoned)
    }
}

/// A scope outside any function: a namespace, a struct, an enum or a template's parameters.
#[derive(Clone)]
pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    /// Empty for a scope that does not qualify the names in it.
    pub name: Symbol,
    /// Searched when a name is not here.
    pub bases: SmallVec<[Base; 2]>,
    /// From here, what namespaces declare later cannot be seen.
    pub horizon: Moment,
    pub has_directives: bool,
    pub owner: Option<StructId>,
    pub is_namespace: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Base {
    pub scope: ScopeId,
    /// A template's own text cannot see into a base that depends on its parameters.
    pub is_dependent: bool,
}

impl Scope {
    fn new(parent: Option<ScopeId>, name: Symbol, horizon: Moment) -> Scope {
        Scope { parent, name, bases: SmallVec::new(), horizon, has_directives: false, owner: None, is_namespace: false }
    }
}

#[derive(Clone, Copy)]
struct BlockName {
    name: ast::Name,
    entity: Entity,
    /// One more than the index of the name that this hides, or zero.
    hidden: u32,
}

/// A name that a scope declares.
#[derive(Clone, Copy)]
struct Member {
    scope: ScopeId,
    name: ast::Name,
    entity: Entity,
    since: Moment,
}

#[derive(Clone, Copy, Default)]
struct SymbolState {
    /// One more than the index of its built-in meaning, or zero if that has not been looked up.
    builtin: u32,
    /// One more than the index of the first member with this name, or zero. Most names have no other.
    first_member: u32,
    has_later_members: bool,
    is_in_inner_namespace: bool,
}

#[derive(Clone)]
pub(super) struct Scopes {
    pub now: Copied<Moment>,
    directives: Directives,
    /// The namespaces, other than the global one, that declare each name.
    declarers: ListMap<Symbol, ScopeId>,
    scopes: Journal<Scope>,
    members: Journal<Member>,
    /// The index of each member that is not the first with its name.
    later_members: JournalMap<(ScopeId, Symbol), u32>,
    /// Structs and enums hidden by a variable or function of the same name.
    pub hidden_types: JournalMap<(ScopeId, Symbol), Entity>,
    block_names: Vec<BlockName>,
    /// For each symbol, one more than the index of its innermost block-level name, or zero.
    innermost: Vec<u32>,
    symbols: Journal<SymbolState>,
    builtins: Journal<Option<Entity>>,
}

rewinds!(Scopes: now, directives, declarers, scopes, members, later_members, hidden_types, symbols, builtins; except block_names, innermost);

impl Scopes {
    pub fn new(symbols: usize) -> Scopes {
        let root = || Scope { is_namespace: true, ..Scope::new(None, Symbol::EMPTY, Moment::END) };
        let inner = || Scope { parent: Some(ScopeId::GLOBAL), ..root() };
        Scopes {
            now: Copied::new(Moment::START),
            directives: Directives::default(),
            declarers: ListMap::default(),
            scopes: vec![root(), inner(), inner(), inner(), inner()].into(),
            members: Vec::with_capacity(symbols / 2).into(),
            later_members: JournalMap::default(),
            hidden_types: JournalMap::default(),
            block_names: Vec::new(),
            innermost: vec![0; symbols],
            symbols: vec![SymbolState::default(); symbols].into(),
            builtins: Journal::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.scopes.bytes() + self.members.bytes() + self.symbols.bytes() + size_of_val(&*self.innermost)
    }

    pub fn add(&mut self, parent: ScopeId, name: Symbol) -> ScopeId {
        self.scopes.push(Scope::new(Some(parent), name, self.get(parent).horizon));
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// A scope that will always see what `scope` sees now.
    pub fn freeze(&mut self, scope: ScopeId) -> ScopeId {
        let frozen = self.add(scope, Symbol::EMPTY);
        self.get_mut(frozen).horizon = self.get(scope).horizon.min(*self.now);
        frozen
    }

    pub fn reparent(&mut self, scope: ScopeId, parent: ScopeId) {
        let horizon = self.get(parent).horizon;
        let scope = self.get_mut(scope);
        (scope.parent, scope.horizon) = (Some(parent), horizon);
    }

    /// Only a namespace can gain names that an earlier template must not see.
    pub fn visible_since(&self, scope: ScopeId) -> Moment {
        if self.get(scope).is_namespace { *self.now } else { Moment::START }
    }

    pub fn get(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope.0 as usize]
    }

    pub fn get_mut(&mut self, scope: ScopeId) -> &mut Scope {
        &mut self.scopes[scope.0 as usize]
    }

    /// The scope and those around it, innermost first.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        std::iter::successors(Some(scope), |&scope| self.get(scope).parent)
    }

    pub fn namespace_of(&self, scope: ScopeId) -> ScopeId {
        self.chain(scope).find(|&scope| self.get(scope).is_namespace).unwrap_or(ScopeId::GLOBAL)
    }

    pub fn qualifier(&self, scope: ScopeId) -> Qualifier {
        let mut names: Qualifier =
            self.chain(scope).map(|scope| self.get(scope).name).filter(|&name| name != Symbol::EMPTY).collect();
        names.reverse();
        names
    }

    #[inline]
    fn state(&mut self, symbol: Symbol) -> &mut SymbolState {
        if symbol.index() >= self.symbols.len() {
            self.symbols.extend((self.symbols.len()..=symbol.index()).map(|_| SymbolState::default()));
        }
        &mut self.symbols[symbol.index()]
    }

    pub fn insert(&mut self, scope: ScopeId, name: ast::Name, entity: Entity) {
        let symbol = name.symbol;
        if let Some(index) = self.member_index(scope, symbol) {
            self.members[index].entity = entity;
            return;
        }
        let index = self.members.len() as u32;
        self.members.push(Member { scope, name, entity, since: self.visible_since(scope) });
        if scope != ScopeId::GLOBAL && self.get(scope).is_namespace {
            self.declarers.push(symbol, scope);
            self.state(symbol).is_in_inner_namespace = true;
        }
        let state = self.state(symbol);
        if state.first_member == 0 {
            state.first_member = index + 1;
        } else {
            state.has_later_members = true;
            self.later_members.insert((scope, symbol), index);
        }
    }

    #[inline]
    fn member_index(&self, scope: ScopeId, symbol: Symbol) -> Option<usize> {
        let state = self.symbols.get(symbol.index())?;
        let first = state.first_member.checked_sub(1)? as usize;
        match state.has_later_members {
            _ if self.members[first].scope == scope => Some(first),
            true => self.later_members.get(&(scope, symbol)).map(|&index| index as usize),
            false => None,
        }
    }

    /// What the scope itself declares.
    #[inline]
    pub fn own(&self, scope: ScopeId, symbol: Symbol) -> Option<Entity> {
        self.member_index(scope, symbol).map(|index| self.members[index].entity)
    }

    /// What the scope itself had declared by `horizon`.
    #[inline]
    pub fn visible(&self, scope: ScopeId, symbol: Symbol, wanted: Wanted, horizon: Moment) -> Option<Entity> {
        let member =
            self.member_index(scope, symbol).map(|index| &self.members[index]).filter(|it| it.since <= horizon)?;
        match wanted == Wanted::Anything || member.entity.can_qualify() {
            true => Some(member.entity),
            false => self.hidden_types.get(&(scope, symbol)).copied(),
        }
    }

    /// Whether any scope outside functions declares it.
    #[inline]
    pub fn is_member_anywhere(&self, symbol: Symbol) -> bool {
        self.symbols.get(symbol.index()).is_some_and(|state| state.first_member != 0)
    }

    #[inline]
    pub fn is_in_inner_namespace(&self, symbol: Symbol) -> bool {
        self.symbols.get(symbol.index()).is_some_and(|state| state.is_in_inner_namespace)
    }

    pub fn is_in_some_namespace(&self, symbol: Symbol) -> bool {
        self.is_in_inner_namespace(symbol) || self.own(ScopeId::GLOBAL, symbol).is_some()
    }

    /// The scope and its bases, however indirect, nearest first.
    pub fn with_bases(&self, scope: ScopeId) -> SmallVec<[ScopeId; 8]> {
        let mut all: SmallVec<[ScopeId; 8]> = smallvec::smallvec![scope];
        let mut next = 0;
        while let Some(&scope) = all.get(next) {
            for base in &self.get(scope).bases {
                if !all.contains(&base.scope) {
                    all.push(base.scope);
                }
            }
            next += 1;
        }
        all
    }

    /// `using namespace used;` in `user`.
    pub fn add_directive(&mut self, user: ScopeId, used: ScopeId) {
        self.get_mut(user).has_directives = true;
        self.directives.add(user, used, self.visible_since(user));
    }

    pub fn uses_namespace(&mut self, user: ScopeId, used: ScopeId, horizon: Moment) -> bool {
        self.get(user).has_directives && self.directives.reaches(user, used, horizon)
    }

    pub fn used_namespaces(&mut self, user: ScopeId, horizon: Moment) -> SmallVec<[ScopeId; 8]> {
        self.directives.used_from(user, horizon, usize::MAX, |_| false).unwrap_or_default()
    }

    /// The namespaces that declare `symbol` and that `user` uses, however indirectly.
    pub fn used_declarers(&mut self, user: ScopeId, symbol: Symbol, horizon: Moment) -> SmallVec<[ScopeId; 8]> {
        /// Following this many directives costs about as much as asking after one namespace.
        const STEPS_PER_DECLARER: usize = 8;
        let declarers = self.declarers.of(symbol);
        if declarers.is_empty() {
            return SmallVec::new();
        }
        match self.directives.used_from(user, horizon, STEPS_PER_DECLARER * declarers.len(), |_| false) {
            Some(used) => used.into_iter().filter(|&scope| self.own(scope, symbol).is_some()).collect(),
            None => declarers.iter().copied().filter(|&scope| self.directives.reaches(user, scope, horizon)).collect(),
        }
    }

    /// Those of `declarers` that `user` reaches without going through another.
    pub fn nearest_declarers(
        &mut self,
        user: ScopeId,
        declarers: &[ScopeId],
        horizon: Moment,
    ) -> SmallVec<[ScopeId; 8]> {
        let declarers: FxHashSet<_> = declarers.iter().copied().collect();
        let used = self.directives.used_from(user, horizon, usize::MAX, |scope| declarers.contains(&scope));
        used.into_iter().flatten().filter(|scope| declarers.contains(scope)).collect()
    }

    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        self.chain(inner).any(|scope| scope == outer)
    }

    /// The innermost block-level meaning at or after `mark` that is wanted.
    #[inline]
    pub fn wanted_in_blocks(&self, symbol: Symbol, wanted: Wanted, mark: u32) -> Option<Entity> {
        let mut position = *self.innermost.get(symbol.index())?;
        while position > mark {
            let name = &self.block_names[position as usize - 1];
            if wanted == Wanted::Anything || name.entity.can_qualify() {
                return Some(name.entity);
            }
            position = name.hidden;
        }
        None
    }

    /// The built-in meaning, if it has been looked up.
    #[inline]
    pub fn known_builtin(&self, symbol: Symbol) -> Option<Option<Entity>> {
        Some(self.builtins[self.symbols.get(symbol.index())?.builtin.checked_sub(1)? as usize])
    }

    pub fn set_builtin(&mut self, symbol: Symbol, entity: Option<Entity>) {
        self.builtins.push(entity);
        self.state(symbol).builtin = self.builtins.len() as u32;
    }

    pub fn block_mark(&self) -> u32 {
        self.block_names.len() as u32
    }

    pub fn close_block(&mut self, mark: u32) {
        while self.block_names.len() > mark as usize {
            if let Some(name) = self.block_names.pop() {
                self.innermost[name.name.symbol.index()] = name.hidden;
            }
        }
    }

    pub fn push_block_name(&mut self, name: ast::Name, entity: Entity) {
        let position = self.block_mark() + 1;
        if name.symbol.index() >= self.innermost.len() {
            self.innermost.resize(name.symbol.index() + 1, 0);
        }
        let hidden = std::mem::replace(&mut self.innermost[name.symbol.index()], position);
        self.block_names.push(BlockName { name, entity, hidden });
    }

    /// Changes what the innermost block-level `symbol` means.
    pub fn replace_block_name(&mut self, symbol: Symbol, entity: Entity) {
        let position = self.innermost[symbol.index()];
        self.block_names[position as usize - 1].entity = entity;
    }

    /// The innermost block-level meaning, if it was declared at or after `mark`.
    #[inline(always)]
    pub fn in_blocks(&self, symbol: Symbol, mark: u32) -> Option<Entity> {
        let position = *self.innermost.get(symbol.index())?;
        (position > mark).then(|| self.block_names[position as usize - 1].entity)
    }

    /// The type that `symbol` means everywhere, if it has only one meaning and that is a type. This needs no search.
    #[inline(always)]
    pub fn unhidden_type(&self, symbol: Symbol) -> Option<(TypeId, Modifiers)> {
        let entity = match *self.symbols.get(symbol.index())? {
            _ if self.innermost.get(symbol.index()).is_some_and(|&position| position != 0) => return None,
            SymbolState { first_member: 0, builtin: builtin @ 1.., .. } => {
                self.builtins[builtin as usize - 1].as_ref()?
            }
            SymbolState { first_member: first @ 1.., has_later_members: false, .. } => {
                &self.members.get(first as usize - 1).filter(|member| member.scope == ScopeId::GLOBAL)?.entity
            }
            _ => return None,
        };
        if let Entity::Type(ty, modifiers) = *entity { Some((ty, modifiers)) } else { None }
    }

    pub fn block_names(&self, mark: u32) -> impl Iterator<Item = (ast::Name, Entity)> + '_ {
        self.block_names[mark as usize..].iter().map(|it| (it.name, it.entity))
    }

    /// Where a block at or after `mark` declares `symbol` to mean `entity`.
    pub fn declaration_in_blocks(&self, symbol: Symbol, entity: Entity, mark: u32) -> Option<Span> {
        let name = |position: u32| (position > mark).then(|| &self.block_names[position as usize - 1]);
        let mut all = std::iter::successors(name(*self.innermost.get(symbol.index())?), |it| name(it.hidden));
        all.find(|it| it.entity == entity).map(|it| it.name.span)
    }

    pub fn declaration_in(&self, scope: ScopeId, symbol: Symbol, entity: Entity) -> Option<Span> {
        let member = &self.members[self.member_index(scope, symbol)?];
        (member.entity == entity).then_some(member.name.span)
    }

    pub fn names_in(&self, scopes: &[ScopeId]) -> Vec<Symbol> {
        let scopes: FxHashSet<_> = scopes.iter().collect();
        self.members.iter().filter(|member| scopes.contains(&member.scope)).map(|member| member.name.symbol).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Anything,
    /// A type, template or namespace: variables and functions are passed over.
    TypeOrNamespace,
}
