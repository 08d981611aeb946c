//! Variables and typedefs.

use super::attribute::{Attributes, Subject};
use super::type_syntax::TYPE_MODIFIERS;
use super::*;
use crate::tree::{Global, Local, StatementKind, Storage};
use hlslc_interface::{Coherence, NodeObject, ResourceKind};

/// What any variable, field or parameter may be declared with.
pub(super) const COMMON_MODIFIERS: Modifiers =
    Modifiers::union(&[TYPE_MODIFIERS, template::QUALIFIERS, Modifiers::PRECISE, COHERENCES]);
pub(super) const COHERENCES: Modifiers = Modifiers::union(&[Modifiers::GLOBALLY_COHERENT, Modifiers::REORDER_COHERENT]);
const LOCAL_MODIFIERS: Modifiers = Modifiers::union(&[COMMON_MODIFIERS, Modifiers::STATIC, Modifiers::VOLATILE]);
const GLOBAL_MODIFIERS: Modifiers = Modifiers::union(&[
    LOCAL_MODIFIERS,
    Modifiers::EXTERN,
    Modifiers::UNIFORM,
    Modifiers::GROUPSHARED,
    Modifiers::SHARED,
]);
const TYPEDEF_MODIFIERS: Modifiers = Modifiers::union(&[COMMON_MODIFIERS, Modifiers::TYPEDEF, Modifiers::VOLATILE]);

pub(super) fn coherence(modifiers: Modifiers) -> Coherence {
    match modifiers & COHERENCES {
        Modifiers::NONE => Coherence::None,
        Modifiers::REORDER_COHERENT => Coherence::Reorder,
        _ => Coherence::Global,
    }
}

/// One declarator, with what its specifiers came to.
pub(super) struct Declared<'a> {
    pub ty: TypeId,
    pub modifiers: Modifiers,
    pub attributes: List<ast::Attribute>,
    pub syntax: &'a ast::Declarator,
}

impl Checker<'_> {
    pub(super) fn variables(&mut self, specifiers: &ast::Specifiers, declarators: &[ast::Declarator]) -> Checked<()> {
        self.lint_variables(specifiers, declarators);
        if let ([only], true) = (declarators, self.is_auto(specifiers)) {
            return self.deduced_variable(specifiers, only).inspect_err(|_| self.poison(only.name.symbol));
        }
        let base = match (specifiers.base, declarators) {
            (ast::BaseType::Struct(id), []) => {
                let ty = self.struct_declaration(id, specifiers.attributes)?;
                return match self.scopes.get(self.context.scope).owner.filter(|_| !self.in_function()) {
                    _ if !self.ast[id].path.is_empty() || specifiers.modifiers.has(Modifiers::TYPEDEF) => Ok(()),
                    Some(owner) => self.anonymous_member(owner, ty, specifiers),
                    None => {
                        self.fail(specifiers.span, "a struct with no name and no variable must be a member of another")
                    }
                };
            }
            _ => self.specifiers(specifiers),
        };
        let mut result = base.map(drop);
        for syntax in declarators {
            let declared = base.and_then(|(element, modifiers)| {
                let element = if modifiers.has(Modifiers::TYPEDEF) { element } else { self.concrete_type(element) };
                let ty = self.declarator_type(element, syntax)?;
                self.lint_declarator(ty, specifiers, syntax);
                self.variable(&Declared { ty, modifiers, attributes: specifiers.attributes, syntax })
            });
            if declared.is_err() {
                self.poison(syntax.name.symbol);
                result = declared;
            }
        }
        result
    }

    /// After `S::` in `const int S::list[SIZE]`, names are looked up in `S`.
    fn declarator_type(&mut self, element: TypeId, syntax: &ast::Declarator) -> Checked<TypeId> {
        if syntax.qualifier.is_empty() || self.in_function() {
            return self.with_dimensions(element, syntax.dimensions);
        }
        let home = self.resolve_qualifier(&self.ast[syntax.qualifier])?.ok_or(Failed)?;
        let scope = self.definition_scope(home);
        self.within(scope, |this| this.with_dimensions(element, syntax.dimensions))
    }

    fn is_auto(&mut self, specifiers: &ast::Specifiers) -> bool {
        matches!(specifiers.base, ast::BaseType::Name(symbol) if symbol == self.specials.auto)
    }

    fn deduced_variable(&mut self, specifiers: &ast::Specifiers, syntax: &ast::Declarator) -> Checked<()> {
        let Some(initializer) = syntax.initializer else {
            return self.fail_on_name(syntax.name, "{} needs an initialiser to take its type from");
        };
        let ty = self
            .on_trial(|this| this.unevaluated(&this.ast[initializer]))
            .or_else(|_| self.operand(initializer))
            .map(|value| self.type_of(value))?;
        self.variable(&Declared {
            ty: self.concrete_type(ty),
            modifiers: specifiers.modifiers,
            attributes: specifiers.attributes,
            syntax,
        })
    }

    #[inline]
    pub(super) fn allow_modifiers(
        &mut self,
        written: Modifiers,
        allowed: Modifiers,
        name: ast::Name,
        what: &str,
    ) -> Checked<()> {
        match written.without(allowed) {
            Modifiers::NONE => Ok(()),
            extra => self.fail(name.span, format!("'{}' is not a valid modifier for {what}", extra.spelling())),
        }
    }

    pub(super) fn check_coherence(&mut self, ty: TypeId, modifiers: Modifiers, span: Span) -> Checked<()> {
        let written = modifiers & COHERENCES;
        match self.types.kind(self.types.innermost(ty)) {
            _ if written == Modifiers::NONE => {}
            Kind::Resource { kind, .. } if kind.is_writable() => {}
            Kind::Node(NodeObject::RWDispatchNodeInputRecord, _) if written == Modifiers::GLOBALLY_COHERENT => {}
            _ => {
                return self.fail_on_type(
                    span,
                    &format!("'{}' needs a writable resource, not {{}}", written.spelling()),
                    ty,
                );
            }
        }
        if written == COHERENCES {
            self.warn("ignored-attributes", span, "'globallycoherent' implies 'reordercoherent'");
        }
        Ok(())
    }

    pub(super) fn variable(&mut self, declared: &Declared) -> Checked<()> {
        let &Declared { ty, modifiers, syntax, .. } = declared;
        self.check_coherence(ty, modifiers, syntax.name.span)?;
        if modifiers.has(Modifiers::TYPEDEF) {
            return self.typedef(declared);
        }
        let owner = self.scopes.get(self.context.scope).owner.filter(|_| !self.in_function());
        if let Some(owner) = owner.filter(|_| !modifiers.has(Modifiers::STATIC)) {
            return self.field_declaration(owner, declared);
        }
        match self.types.kind(self.types.innermost(ty)) {
            Kind::String => return self.string_variable(declared),
            Kind::Subobject(subobject) => return self.subobject(subobject, declared),
            Kind::Effect => {
                self.warn("effects-syntax", syntax.name.span, "this effect object is ignored");
                return self.declare(syntax.name, Entity::Unsupported("the effects framework"));
            }
            _ => self.require_complete(ty, syntax.name.span)?,
        }
        match self.in_function() {
            true => self.local_variable(declared),
            false if !syntax.qualifier.is_empty() => self.static_member_definition(declared),
            false => self.global_variable(declared),
        }
    }

    fn typedef(&mut self, &Declared { ty, modifiers, attributes, syntax }: &Declared) -> Checked<()> {
        self.allow_modifiers(modifiers, TYPEDEF_MODIFIERS, syntax.name, "a typedef")?;
        if !syntax.annotations.is_empty() || syntax.initializer.is_some() {
            return self.fail(syntax.name.span, "a typedef cannot have a semantic, a register or an initialiser");
        }
        if self.scopes.get(self.context.scope).owner.is_some() && !self.in_function() {
            return self.fail(syntax.name.span, "a struct cannot hold a typedef; write 'using name = type;'");
        }
        if let Some(id) = self.types.as_struct(ty).filter(|&id| self.program[id].name == Symbol::EMPTY) {
            self.program[id].name = syntax.name.symbol;
        }
        let entity = self.alias_of(ty, modifiers, attributes)?;
        self.declare(syntax.name, entity)
    }

    fn string_variable(&mut self, declared: &Declared) -> Checked<()> {
        let name = declared.syntax.name;
        match declared.syntax.initializer.filter(|_| !self.types.is_aggregate(declared.ty)) {
            Some(initializer) => {
                let text = self.string_constant(&self.ast[initializer], "a string's initialiser")?;
                let text = self.interner.intern(&text);
                self.declare(name, Entity::String(text))
            }
            None => self.fail_on_name(name, "the string {} must be initialised with one literal"),
        }
    }

    /// The value that stands for a `const` scalar with this initialiser.
    fn constant_entity(&self, declared: &Declared, initializer: Option<ExpressionId>) -> Option<Entity> {
        let is_scalar = self.types.numeric(declared.ty)?.shape == Shape::Scalar;
        (is_scalar && declared.modifiers.has(Modifiers::CONST))
            .then(|| self.constant(initializer?))?
            .map(|value| Entity::Constant(declared.ty, value))
    }

    fn checked_initializer(&mut self, declared: &Declared) -> Checked<Option<ExpressionId>> {
        declared.syntax.initializer.map(|syntax| self.initializer(declared.ty, &self.ast[syntax])).transpose()
    }

    /// The declared type, with the length that an initialiser gives it.
    fn completed_type(&mut self, ty: TypeId, initializer: Option<ExpressionId>) -> TypeId {
        match (self.types.kind(ty), initializer.map(|value| self.types.kind(self.type_of(value)))) {
            (Kind::Array(element, None), Some(Kind::Array(_, length))) => {
                self.types.intern(Kind::Array(element, length))
            }
            _ => ty,
        }
    }

    fn require_length(&mut self, ty: TypeId, name: ast::Name) -> Checked<()> {
        match self.types.kind(ty) {
            Kind::Array(_, None) if !self.leaves(ty).has_objects => {
                self.fail_on_name(name, "the array {} needs a length or an initialiser")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn add_local(&mut self, name: ast::Name, ty: TypeId, modifiers: Modifiers) -> LocalId {
        let (is_const, is_precise) = (modifiers.has(Modifiers::CONST), modifiers.has(Modifiers::PRECISE));
        self.program.locals.push(Local {
            usage: Usage::Read,
            name: name.symbol,
            ty,
            is_const,
            is_precise,
            coherence: coherence(modifiers),
            spirv: None,
            span: name.span,
        });
        LocalId(self.program.locals.len() as u32 - 1)
    }

    /// A variable that is declared just before the current statement.
    pub(super) fn temporary(
        &mut self,
        ty: TypeId,
        initializer: Option<ExpressionId>,
        span: Span,
    ) -> Checked<ExpressionId> {
        if !self.in_function() {
            return self.fail_on_type(span, "a temporary {} can exist only in a function", ty);
        }
        let local = self.add_local(ast::Name { symbol: Symbol::EMPTY, span }, ty, Modifiers::NONE);
        self.emit(StatementKind::Declare(local, initializer), span);
        Ok(self.add(ExpressionKind::Local(local), ty, span))
    }

    fn declare_in_block(&mut self, name: ast::Name, entity: Entity) -> Checked<()> {
        if matches!(self.declared_here(name.symbol), Some(Entity::Local(old)) if self.body.leaked.contains(&old)) {
            self.warn(
                "for-redefinition",
                name.span,
                format!("this hides the '{}' of an earlier loop", self.text(name.symbol)),
            );
            self.bind(name, entity);
            return Ok(());
        }
        self.declare(name, entity)
    }

    fn local_variable(&mut self, declared: &Declared) -> Checked<()> {
        let &Declared { ty, modifiers, attributes, syntax } = declared;
        self.allow_modifiers(modifiers, LOCAL_MODIFIERS, syntax.name, "a local variable")?;
        if !syntax.annotations.is_empty() {
            return self.fail(syntax.name.span, "a local variable cannot have a semantic, a register or a packoffset");
        }
        if modifiers.has(Modifiers::STATIC) {
            return self.static_local(declared);
        }
        let local = self.add_local(syntax.name, ty, modifiers);
        if let Some(attributes) = self.attributes(attributes, Subject::Local)? {
            self.program[local].is_precise |= attributes.is_precise;
            self.program[local].spirv = (!attributes.spirv.is_empty()).then(|| Box::new(attributes.spirv));
        }
        self.declare_in_block(syntax.name, Entity::Local(local))?;
        let initializer = self.checked_initializer(declared)?;
        if let Some(value) = initializer.filter(|_| modifiers.has(Modifiers::CONST)) {
            if let Some(constant) =
                self.constant_entity(declared, initializer).filter(|_| self.program[local].spirv.is_none())
            {
                self.scopes.replace_block_name(syntax.name.symbol, constant);
                self.record_declaration(syntax.name, constant);
                return Ok(());
            }
            if self.is_invariant(value) {
                self.body.constants.insert(local, value);
            }
        }
        self.program[local].ty = self.completed_type(ty, initializer);
        self.require_length(self.program[local].ty, syntax.name)?;
        self.emit(StatementKind::Declare(local, initializer), syntax.name.span);
        Ok(())
    }

    fn static_local(&mut self, declared: &Declared) -> Checked<()> {
        let name = declared.syntax.name;
        let initializer = self.checked_initializer(declared)?;
        if let Some(constant) = self.constant_entity(declared, initializer) {
            return self.declare_in_block(name, constant);
        }
        let is_lazy = initializer.is_some_and(|value| !self.is_invariant(value));
        let id = self.define_global(declared, Storage::StaticLocal { is_lazy }, initializer)?;
        if is_lazy {
            self.emit(StatementKind::InitializeStatic(id), name.span);
        }
        self.declare_in_block(name, Entity::Global(id))
    }

    pub(super) fn new_global(&self, name: ast::Name, ty: TypeId, storage: Storage) -> Global {
        Global {
            usage: Usage::Read,
            name: name.symbol,
            qualifier: self.scopes.qualifier(self.context.scope),
            ty,
            storage,
            initializer: None,
            is_const: false,
            is_precise: false,
            binding: None,
            pack_offset: None,
            vulkan_offset: None,
            span: name.span,
        }
    }

    pub(super) fn add_global(&mut self, global: Global) -> GlobalId {
        let id = GlobalId(self.program.globals.len() as u32);
        if let Storage::BufferMember(buffer) = global.storage
            && let Storage::Buffer { members, .. } = &mut self.program[buffer].storage
        {
            members.push(id);
        }
        self.program.globals.push(global);
        id
    }

    fn global_variable(&mut self, declared: &Declared) -> Checked<()> {
        let &Declared { modifiers, syntax, .. } = declared;
        self.allow_modifiers(modifiers, GLOBAL_MODIFIERS, syntax.name, "a global variable")?;
        let is_internal = modifiers.has(Modifiers::STATIC | Modifiers::GROUPSHARED);
        if is_internal && modifiers.has(Modifiers::EXTERN | Modifiers::UNIFORM) && modifiers.has(Modifiers::STATIC) {
            return self.fail(syntax.name.span, "a variable cannot be both 'static' and 'extern' or 'uniform'");
        }
        let storage = match self.context.buffer {
            _ if modifiers.has(Modifiers::GROUPSHARED) => Storage::GroupShared,
            _ if is_internal => Storage::Static,
            Some(buffer) => Storage::BufferMember(buffer),
            None => Storage::Uniform,
        };
        let initializer = self.checked_initializer(declared)?;
        let is_plain_static = storage == Storage::Static && declared.attributes.is_empty();
        if let Some(constant) = self.constant_entity(declared, initializer).filter(|_| is_plain_static) {
            return self.declare(syntax.name, constant);
        }
        if let Some(Entity::Global(old)) = self.declared_here(syntax.name.symbol)
            && modifiers.has(Modifiers::EXTERN)
            && self.types.same(self.program[old].ty, declared.ty)
        {
            return Ok(());
        }
        let id = self.define_global(declared, storage, initializer)?;
        self.declare(syntax.name, Entity::Global(id))
    }

    fn define_global(
        &mut self,
        declared: &Declared,
        storage: Storage,
        initializer: Option<ExpressionId>,
    ) -> Checked<GlobalId> {
        let &Declared { ty, modifiers, attributes, syntax } = declared;
        let ty = self.completed_type(ty, initializer);
        self.require_length(ty, syntax.name)?;
        let attributes = self.attributes(attributes, Subject::Global)?;
        initializer
            .into_iter()
            .for_each(|value| self.lint_coherence(value, Some(coherence(modifiers)), syntax.name.span));
        let mut global = self.new_global(syntax.name, ty, storage);
        (global.is_const, global.is_precise) = (modifiers.has(Modifiers::CONST), modifiers.has(Modifiers::PRECISE));
        global.initializer = initializer;
        if let Some(attributes) = &attributes {
            self.vulkan_storage(&mut global, attributes)?;
        }
        if !matches!(global.storage, Storage::Static | Storage::StaticLocal { .. } | Storage::SpecConstant(_))
            && global.initializer.take().is_some()
        {
            self.advise(
                "ignored-initializer",
                syntax.name.span,
                "this initialiser is ignored, because the variable is not 'static'",
            );
        }
        let kind = self.types.as_resource(self.types.innermost(ty));
        self.check_placement(&global)?;
        self.check_resource(&global)?;
        self.bind_global(&mut global, kind, attributes.as_deref(), syntax.annotations)?;
        if modifiers.has(COHERENCES) {
            global.binding.get_or_insert_default().coherence = coherence(modifiers);
        }
        Ok(self.add_global(global))
    }

    fn check_resource(&mut self, global: &Global) -> Checked<()> {
        let kind = self.types.kind(self.types.innermost(global.ty));
        let message = match kind {
            Kind::Resource { kind: ResourceKind::SubpassInput { .. }, .. } if global.storage == Storage::Static => {
                "a subpass input cannot be 'static'"
            }
            Kind::Resource { element, .. }
                if self.types.is_aggregate(global.ty)
                    && self.leaves(global.ty).count != 1
                    && self.leaves(element).has_objects
                    && self.target().binds_nested_resources_last =>
            {
                "an array of constant or texture buffers cannot hold resources"
            }
            _ if self.context.scope == ScopeId::GLOBAL
                && !self.in_function()
                && matches!(self.builtin(global.name), Some(Entity::Heap { .. }))
                && self.ask(Questions::HEAPS).has_descriptor_heaps =>
            {
                "from Shader Model 6.6, this name is a descriptor heap and cannot be declared"
            }
            _ => return Ok(()),
        };
        self.fail(global.span, message)
    }

    /// Applies the attributes that make a global something else: a specialisation constant or a built-in.
    fn vulkan_storage(&mut self, global: &mut Global, attributes: &Attributes) -> Checked<()> {
        let span = global.span;
        if let Some(id) = attributes.constant_id {
            if global.storage != Storage::Uniform {
                return self.fail(span, "a specialisation constant cannot be 'static' or stand in a buffer");
            }
            let Some(Numeric { element, shape: Shape::Scalar }) = self.types.numeric(global.ty) else {
                return self.fail_on_type(span, "a specialisation constant must be a scalar, not {}", global.ty);
            };
            let Some(value) = global.initializer.and_then(|initializer| self.constant(initializer)) else {
                return self.fail(span, "a specialisation constant needs a constant default value");
            };
            (global.storage, global.is_const) = (Storage::SpecConstant(id), true);
            global.initializer = Some(self.add_constant(value, element, span));
        }
        global.storage = match (attributes.builtin_input, attributes.builtin_output) {
            (None, None) => return Ok(()),
            (Some(_), Some(_)) => {
                return self.fail(span, "a variable cannot be both a built-in input and a built-in output");
            }
            _ if !matches!(global.storage, Storage::Static | Storage::StaticLocal { .. }) => {
                return self.fail(span, "a built-in input or output must be 'static'");
            }
            (Some(_), _) if !global.is_const => return self.fail(span, "a built-in input must be 'const'"),
            (Some(builtin), _) => Storage::BuiltinInput(builtin),
            (_, Some(builtin)) => Storage::BuiltinOutput(builtin),
        };
        let clashes = |other: &Global| match (&other.storage, &global.storage) {
            (Storage::BuiltinInput(first), Storage::BuiltinOutput(second))
            | (Storage::BuiltinOutput(first), Storage::BuiltinInput(second)) => first == second,
            _ => false,
        };
        if self.program.globals.iter().any(clashes) {
            self.fail(attributes.span, "this built-in is already declared in the other direction")
        } else {
            Ok(())
        }
    }

    /// `const float S::x = 1;`
    fn static_member_definition(&mut self, declared: &Declared) -> Checked<()> {
        let name = declared.syntax.name;
        let home = self.resolve_qualifier(&self.ast[declared.syntax.qualifier])?.ok_or(Failed)?;
        let id = match self.scopes.own(home, name.symbol) {
            Some(Entity::Global(id)) => id,
            Some(Entity::Constant(..)) if declared.syntax.initializer.is_none() => return Ok(()),
            _ => return self.fail_on_name(name, "{} is not a static member that awaits its definition"),
        };
        let scope = self.definition_scope(home);
        let initializer = self.within(scope, |this| this.checked_initializer(declared))?;
        if initializer.is_some() {
            (self.program[id].ty, self.program[id].initializer) =
                (self.completed_type(declared.ty, initializer), initializer);
        }
        if let Some(constant) = self.constant_entity(declared, initializer) {
            self.scopes.insert(home, name, constant);
        }
        Ok(())
    }

    /// Under `-Gec`, a uniform that is assigned to becomes a static copy of itself.
    pub(super) fn shadow_written_uniforms(&mut self) {
        let mut copies = FxHashMap::default();
        for index in 0..self.specials.written_uniforms.len() {
            let uniform = self.specials.written_uniforms[index];
            let original = &self.program[uniform];
            let copy = Global {
                storage: Storage::Static,
                is_const: false,
                binding: None,
                pack_offset: None,
                ..original.clone()
            };
            copies.entry(uniform).or_insert_with(|| self.add_global(copy));
        }
        if copies.is_empty() {
            return;
        }
        for index in 0..self.program.expressions.len() {
            if let ExpressionKind::Global(global) = self.program.expressions[index].kind
                && let Some(&copy) = copies.get(&global)
            {
                self.program.expressions[index].kind = ExpressionKind::Global(copy);
            }
        }
        for (uniform, copy) in copies {
            let value = self.add(ExpressionKind::Global(uniform), self.program[uniform].ty, self.program[uniform].span);
            self.program[copy].initializer = Some(value);
            self.program[uniform].usage = Usage::Read;
        }
    }
}
