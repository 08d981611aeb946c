//! Declarations: the dispatch, namespaces, `using` and `cbuffer` blocks.

use super::attribute::Subject;
use super::scope::Wanted;
use super::*;
use crate::fold;
use crate::tree::Storage;
use ast::Declaration;
use hlslc_interface::ResourceKind;

impl Checker<'_> {
    pub(super) fn namespace_members(&mut self, members: &[Declaration]) {
        for member in members {
            if self.has_given_up() {
                return;
            }
            *self.scopes.now = self.scopes.now.next();
            let result = self.declaration(member);
            self.account_for(result);
            self.settle_conversions();
            self.body.modifications = 0;
        }
    }

    /// An error ends only its own statement or declaration, but must never drop one unnoticed.
    #[inline]
    pub(super) fn account_for(&mut self, result: Checked<()>) {
        if result.is_err() && self.reports.errors == 0 && self.reports.trials == 0 {
            let reason = self.reports.swallowed.take().unwrap_or_else(|| {
                Diagnostic::error(Span::NONE, "internal compiler error: a check failed without a message")
            });
            self.report(reason);
        }
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Checked<()> {
        let ast = self.ast;
        match *declaration {
            Declaration::Variables(specifiers, declarators) => self.variables(&ast[specifiers], &ast[declarators]),
            Declaration::Function(function) => self.function_declaration(function),
            Declaration::Buffer(buffer) => self.buffer(&ast[buffer]),
            Declaration::Namespace(name, members) => self.namespace(name, &ast[members]),
            Declaration::NamespaceAlias(name, path) => {
                let namespace = self.named_namespace(path)?;
                self.declare(name, Entity::Namespace(namespace))
            }
            Declaration::UsingNamespace(path) => self.using_namespace(path),
            Declaration::Using(path) => self.using_declaration(path),
            Declaration::Alias(name, attributes, target) => {
                let entity = self.alias(attributes, &ast[target]).inspect_err(|_| self.poison(name.symbol))?;
                self.declare(name, entity)
            }
            Declaration::Template(parameters, inner, span) => self.template_declaration(parameters, inner, span),
            Declaration::StaticAssert(condition, message, span) => self.static_assert(&ast[condition], message, span),
            Declaration::Empty => Ok(()),
            Declaration::Error(index, symbol) => {
                self.report_syntax_errors(index as usize + 1);
                self.poison(symbol);
                // The statement may have been a `return`.
                self.context.flow.is_reachable = false;
                Err(Failed)
            }
        }
    }

    fn namespace(&mut self, name: ast::Name, members: &[Declaration]) -> Checked<()> {
        let outer = self.context.scope;
        let scope = match self.scopes.own(outer, name.symbol) {
            Some(Entity::Namespace(scope)) => scope,
            _ if outer == ScopeId::GLOBAL && self.text(name.symbol) == "vk" && self.target().has_vk_namespace => {
                ScopeId::VULKAN
            }
            _ if outer == ScopeId::GLOBAL && self.text(name.symbol) == "std" => ScopeId::STD,
            Some(old) => return Err(self.redefinition(name, old)),
            None => self.scopes.add(outer, name.symbol),
        };
        self.scopes.insert(outer, name, Entity::Namespace(scope));
        self.record_use(name, Some(outer), Entity::Namespace(scope));
        let namespace = self.scopes.get_mut(scope);
        (namespace.name, namespace.is_namespace) = (name.symbol, true);
        if name.symbol == Symbol::EMPTY {
            self.scopes.add_directive(outer, scope);
        }
        self.context.scope = scope;
        self.namespace_members(members);
        self.context.scope = outer;
        Ok(())
    }

    pub(super) fn named_namespace(&mut self, path: ast::Path) -> Checked<ScopeId> {
        match self.resolve_path(path, Wanted::TypeOrNamespace, "namespace")? {
            (Entity::Namespace(scope), _) => Ok(scope),
            (_, last) => self.fail_on_name(last.name, "{} is not a namespace"),
        }
    }

    fn using_namespace(&mut self, path: ast::Path) -> Checked<()> {
        let namespace = self.named_namespace(path)?;
        if self.in_function() {
            self.context.scope = self.scopes.add(self.context.scope, Symbol::EMPTY);
        }
        self.scopes.add_directive(self.context.scope, namespace);
        Ok(())
    }

    fn using_declaration(&mut self, path: ast::Path) -> Checked<()> {
        let (last, qualifier) = self.ast[path].split_last().ok_or(Failed)?;
        let (scope, name) = (self.resolve_qualifier(qualifier)?, last.name);
        let meanings = match (self.resolve_in(scope, name, Wanted::Anything, "identifier")?, scope) {
            (Entity::Functions(_), Some(scope)) => self.member_meanings(scope, name.symbol, Wanted::Anything),
            (entity, _) if self.declared_here(name.symbol) == Some(entity) => return Ok(()),
            (entity, _) => return self.declare(name, entity),
        };
        let set = self.overload_set(name)?;
        let mut present: FxHashSet<_> = self.overloads.all(set).collect();
        for meaning in meanings {
            let Entity::Functions(source) = meaning else { continue };
            for overload in self.overloads.declared_by(source, self.horizon()).collect::<Vec<_>>() {
                if present.insert(overload) {
                    self.add_overload(set, overload);
                }
            }
        }
        Ok(())
    }

    pub(super) fn alias(&mut self, attributes: List<ast::Attribute>, target: &ast::TypeName) -> Checked<Entity> {
        let (element, modifiers) = self.specifiers(&target.specifiers)?;
        let ty = self.with_dimensions(element, target.dimensions)?;
        self.alias_of(ty, modifiers, attributes)
    }

    pub(super) fn alias_of(
        &mut self,
        ty: TypeId,
        modifiers: Modifiers,
        attributes: List<ast::Attribute>,
    ) -> Checked<Entity> {
        if let (Some(attributes), Kind::Spirv(id)) = (self.attributes(attributes, Subject::Type)?, self.types.kind(ty))
        {
            let own = &mut self.program[id].attributes;
            own.capabilities.extend(attributes.spirv.capabilities);
            own.extensions.extend(attributes.spirv.extensions);
        }
        Ok(Entity::Type(ty, modifiers & (template::QUALIFIERS | Modifiers::PRECISE | super::variable::COHERENCES)))
    }

    fn static_assert(&mut self, condition: &ast::Expression, message: Symbol, span: Span) -> Checked<()> {
        let value = self.expression(condition)?;
        match self.constant(value).map(fold::is_true) {
            Some(true) => Ok(()),
            Some(false) if message == Symbol::EMPTY => self.fail(span, "static assertion failed"),
            Some(false) => self.fail(span, format!("static assertion failed: {}", self.text(message))),
            None => self.fail(condition.span, "a static assertion needs a constant"),
        }
    }

    fn buffer(&mut self, buffer: &ast::Buffer) -> Checked<()> {
        let storage = Storage::Buffer { is_texture_buffer: buffer.is_texture_buffer, members: Vec::new() };
        let mut global = self.new_global(buffer.name, types::VOID, storage);
        let kind = if buffer.is_texture_buffer { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
        let attributes = self.attributes(buffer.attributes, Subject::Buffer);
        let result = attributes.and_then(|attributes| {
            self.bind_global(&mut global, Some(kind), attributes.as_deref(), buffer.annotations)
        });
        let id = self.add_global(global);
        let outer = self.context.buffer.replace(id);
        self.namespace_members(&self.ast[buffer.members]);
        self.context.buffer = outer;
        self.lint_buffer(id, buffer);
        result
    }
}
