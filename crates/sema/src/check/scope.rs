//! Scopes and the lookup of names.

use super::template::TemplateId;
use super::*;
use crate::builtin::names::{self, Generic};
use crate::tree::{Intrinsic, Qualifier};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ScopeId(u32);

impl ScopeId {
    pub const GLOBAL: ScopeId = ScopeId(0);
    pub const VULKAN: ScopeId = ScopeId(1);
    pub const STD: ScopeId = ScopeId(2);
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entity {
    Local(LocalId),
    Global(GlobalId),
    Constant(TypeId, Constant),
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
}

impl Entity {
    pub fn of_type(ty: TypeId) -> Entity {
        Entity::Type(ty, Modifiers::NONE)
    }

    fn can_qualify(self) -> bool {
        use Entity::*;
        matches!(self, Type(..) | Generic(_) | Template(_) | Namespace(_) | Unsupported(_) | Poisoned)
    }
}

/// A scope outside any function: a namespace, a struct, an enum or a template's parameters.
pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    /// Empty for a scope that does not qualify the names in it.
    pub name: Symbol,
    /// Searched when a name is not here: base classes and `using` directives.
    pub imports: Vec<ScopeId>,
    pub owner: Option<StructId>,
    pub is_namespace: bool,
}

struct BlockName {
    symbol: Symbol,
    entity: Entity,
    /// One more than the index of the name that this hides, or zero.
    hidden: u32,
}

/// A name that a scope declares.
struct Member {
    scope: ScopeId,
    symbol: Symbol,
    entity: Entity,
}

#[derive(Clone, Copy, Default)]
struct SymbolState {
    /// One more than the index of the innermost block-level name, or zero.
    innermost: u32,
    /// One more than the index of its built-in meaning, or zero if that has not been looked up.
    builtin: u32,
    /// One more than the index of the first member with this name, or zero. Most names have no other.
    first_member: u32,
    has_later_members: bool,
}

pub(super) struct Scopes {
    scopes: Vec<Scope>,
    members: Vec<Member>,
    /// The index of each member that is not the first with its name.
    later_members: FxHashMap<(ScopeId, Symbol), u32>,
    /// Structs and enums hidden by a variable or function of the same name.
    hidden_types: FxHashMap<(ScopeId, Symbol), Entity>,
    block_names: Vec<BlockName>,
    symbols: Vec<SymbolState>,
    builtins: Vec<Option<Entity>>,
}

impl Scopes {
    pub fn new(symbols: usize) -> Scopes {
        let root = || Scope { parent: None, name: Symbol::EMPTY, imports: Vec::new(), owner: None, is_namespace: true };
        let inner = || Scope { parent: Some(ScopeId::GLOBAL), ..root() };
        Scopes {
            scopes: vec![root(), inner(), inner()],
            members: Vec::with_capacity(symbols / 2),
            later_members: FxHashMap::default(),
            hidden_types: FxHashMap::default(),
            block_names: Vec::new(),
            symbols: vec![SymbolState::default(); symbols],
            builtins: Vec::new(),
        }
    }

    pub fn add(&mut self, parent: ScopeId, name: Symbol) -> ScopeId {
        self.scopes.push(Scope { parent: Some(parent), name, imports: Vec::new(), owner: None, is_namespace: false });
        ScopeId(self.scopes.len() as u32 - 1)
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
            self.symbols.resize(symbol.index() + 1, SymbolState::default());
        }
        &mut self.symbols[symbol.index()]
    }

    pub fn insert(&mut self, scope: ScopeId, symbol: Symbol, entity: Entity) {
        if let Some(index) = self.member_index(scope, symbol) {
            self.members[index].entity = entity;
            return;
        }
        let index = self.members.len() as u32;
        self.members.push(Member { scope, symbol, entity });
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

    /// The scope and all that it imports, however indirectly, nearest first.
    pub fn with_imports(&self, scope: ScopeId) -> SmallVec<[ScopeId; 8]> {
        let mut all: SmallVec<[ScopeId; 8]> = smallvec::smallvec![scope];
        let mut next = 0;
        while let Some(&scope) = all.get(next) {
            for import in &self.get(scope).imports {
                if !all.contains(import) {
                    all.push(*import);
                }
            }
            next += 1;
        }
        all
    }

    pub fn block_mark(&self) -> u32 {
        self.block_names.len() as u32
    }

    pub fn close_block(&mut self, mark: u32) {
        while self.block_names.len() > mark as usize {
            if let Some(name) = self.block_names.pop() {
                self.symbols[name.symbol.index()].innermost = name.hidden;
            }
        }
    }

    pub fn push_block_name(&mut self, symbol: Symbol, entity: Entity) {
        let position = self.block_mark() + 1;
        let hidden = std::mem::replace(&mut self.state(symbol).innermost, position);
        self.block_names.push(BlockName { symbol, entity, hidden });
    }

    /// Changes what the innermost block-level `symbol` means.
    pub fn replace_block_name(&mut self, symbol: Symbol, entity: Entity) {
        let position = self.state(symbol).innermost;
        self.block_names[position as usize - 1].entity = entity;
    }

    /// The innermost block-level meaning, if it was declared at or after `mark`.
    #[inline(always)]
    pub fn in_blocks(&self, symbol: Symbol, mark: u32) -> Option<Entity> {
        let position = self.symbols.get(symbol.index())?.innermost;
        (position > mark).then(|| self.block_names[position as usize - 1].entity)
    }

    /// The type that `symbol` means everywhere, if it has only one meaning and that is a type. This needs no search.
    #[inline(always)]
    pub fn unhidden_type(&self, symbol: Symbol) -> Option<(TypeId, Modifiers)> {
        let entity = match *self.symbols.get(symbol.index())? {
            SymbolState { innermost: 0, first_member: 0, builtin: builtin @ 1.., .. } => {
                self.builtins[builtin as usize - 1].as_ref()?
            }
            SymbolState { innermost: 0, first_member: first @ 1.., has_later_members: false, .. } => {
                &self.members.get(first as usize - 1).filter(|member| member.scope == ScopeId::GLOBAL)?.entity
            }
            _ => return None,
        };
        if let Entity::Type(ty, modifiers) = *entity { Some((ty, modifiers)) } else { None }
    }

    pub fn block_names(&self, mark: u32) -> impl Iterator<Item = (Symbol, Entity)> + '_ {
        self.block_names[mark as usize..].iter().map(|name| (name.symbol, name.entity))
    }

    pub fn names_in(&self, scopes: &[ScopeId]) -> Vec<Symbol> {
        self.members.iter().filter(|member| scopes.contains(&member.scope)).map(|member| member.symbol).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Anything,
    /// A type, template or namespace: variables and functions are passed over.
    TypeOrNamespace,
}

impl<'a> Checker<'a> {
    pub(super) fn lookup(&mut self, symbol: Symbol, wanted: Wanted) -> Option<Entity> {
        let state = *self.scopes.state(symbol);
        let mut position = state.innermost;
        while position > self.context.frame {
            let name = &self.scopes.block_names[position as usize - 1];
            if wanted == Wanted::Anything || name.entity.can_qualify() {
                return Some(name.entity);
            }
            position = name.hidden;
        }
        let mut scope = (state.first_member != 0).then_some(self.context.scope);
        while let Some(current) = scope {
            if let Some(entity) = self.declared_member(current, symbol, wanted) {
                return Some(entity);
            }
            scope = self.scopes.get(current).parent;
        }
        self.builtin(symbol).or_else(|| self.imported_vulkan_builtin(symbol))
    }

    fn declared_member(&self, scope: ScopeId, symbol: Symbol, wanted: Wanted) -> Option<Entity> {
        let find = |scope| match self.scopes.own(scope, symbol)? {
            entity if wanted == Wanted::Anything || entity.can_qualify() => Some(entity),
            _ => self.scopes.hidden_types.get(&(scope, symbol)).copied(),
        };
        match find(scope) {
            None if !self.scopes.get(scope).imports.is_empty() => {
                self.scopes.with_imports(scope).into_iter().find_map(find)
            }
            found => found,
        }
    }

    pub(super) fn member(&mut self, scope: ScopeId, symbol: Symbol, wanted: Wanted) -> Option<Entity> {
        self.declared_member(scope, symbol, wanted).or_else(|| match scope {
            ScopeId::GLOBAL => self.builtin(symbol),
            ScopeId::VULKAN => self.vulkan_builtin(symbol),
            ScopeId::STD if self.text(symbol) == "is_same" => Some(Entity::Generic(Generic::IsSame)),
            _ => None,
        })
    }

    #[inline]
    pub(super) fn builtin(&mut self, symbol: Symbol) -> Option<Entity> {
        if self.scopes.state(symbol).builtin == 0 {
            let entity = self.global_builtin(symbol);
            self.scopes.builtins.push(entity);
            self.scopes.state(symbol).builtin = self.scopes.builtins.len() as u32;
        }
        self.scopes.builtins[self.scopes.symbols[symbol.index()].builtin as usize - 1]
    }

    fn global_builtin(&mut self, symbol: Symbol) -> Option<Entity> {
        let name = self.text(symbol);
        if let Some(builtin) = names::global_type(name) {
            return self.builtin_type(builtin, symbol);
        }
        match name {
            "vk" if self.is_vulkan() => Some(Entity::Namespace(ScopeId::VULKAN)),
            "SubpassInput" | "SubpassInputMS" if self.is_vulkan() => self.vulkan_builtin(symbol),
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

    #[cold]
    fn imported_vulkan_builtin(&mut self, symbol: Symbol) -> Option<Entity> {
        let imports = |scope| self.scopes.with_imports(scope).contains(&ScopeId::VULKAN);
        if self.scopes.chain(self.context.scope).any(imports) { self.vulkan_builtin(symbol) } else { None }
    }

    /// Looks a name up and reports its absence. `noun` says what was expected.
    #[inline]
    pub(super) fn resolve_name(&mut self, name: ast::Name, wanted: Wanted, noun: &str) -> Checked<Entity> {
        match self.lookup(name.symbol, wanted) {
            Some(entity) => self.usable(entity, name),
            None => Err(self.undeclared(name, None, noun)),
        }
    }

    #[inline]
    pub(super) fn usable(&mut self, entity: Entity, name: ast::Name) -> Checked<Entity> {
        match entity {
            Entity::Poisoned => Err(Failed),
            Entity::Unsupported(feature) => {
                self.fail_on_name(name, &format!("{{}} is not supported: it belongs to {feature}"))
            }
            _ => Ok(entity),
        }
    }

    pub(super) fn resolve_member(&mut self, scope: ScopeId, name: ast::Name, wanted: Wanted) -> Checked<Entity> {
        match self.member(scope, name.symbol, wanted) {
            Some(entity) => self.usable(entity, name),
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

    fn resolve_in(&mut self, scope: Option<ScopeId>, name: ast::Name, wanted: Wanted, noun: &str) -> Checked<Entity> {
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

    /// Gives `symbol` a meaning in the innermost block or scope, whatever it meant there before.
    pub(super) fn bind(&mut self, symbol: Symbol, entity: Entity) {
        match self.in_function() {
            _ if symbol == Symbol::EMPTY => {}
            true => self.scopes.push_block_name(symbol, entity),
            false => self.scopes.insert(self.context.scope, symbol, entity),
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
        self.bind(name.symbol, entity);
        Ok(())
    }

    /// After a failed declaration, keeps the name's uses from being reported too.
    pub(super) fn poison(&mut self, symbol: Symbol) {
        if self.declared_here(symbol).is_none() {
            self.bind(symbol, Entity::Poisoned);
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

    /// A scope that shows the current function's types and constants to a struct declared in it.
    pub(super) fn enclosing_scope(&mut self) -> ScopeId {
        if !self.in_function() {
            return self.context.scope;
        }
        let scope = self.scopes.add(self.context.scope, Symbol::EMPTY);
        let visible: Vec<_> = self.scopes.block_names(self.context.frame).collect();
        for (symbol, entity) in visible.into_iter().filter(|(_, entity)| !matches!(entity, Entity::Local(_))) {
            self.scopes.insert(scope, symbol, entity);
        }
        scope
    }
}

fn uint_constant(value: u32) -> Entity {
    Entity::Constant(types::UINT, Constant::Integer(value.into()))
}
