//! Declaring templates, their specialisations and their out-of-line members.

use super::*;
use crate::check::overloads::Overload;
use crate::check::scope::Wanted;
use crate::check::structure::Progress;

const NOT_ONE_DECLARATION: &str = "a template must declare one struct, function, alias or variable";

impl<'a> Checker<'a> {
    pub(in crate::check) fn template_declaration(
        &mut self,
        parameters: List<TemplateParameter>,
        inner: Id<Declaration>,
        span: Span,
    ) -> Checked<()> {
        if let Declaration::Template(_, innermost, _) = self.ast[inner] {
            if parameters.is_empty() {
                return self.declaration(&self.ast[inner]);
            }
            let (_, qualifier, _) = self.declared_by(innermost, span)?;
            return self.defer_member(parameters, qualifier, inner, span);
        }
        let (kind, qualifier, last) = self.declared_by(inner, span)?;
        if qualifier.iter().any(|owner| owner.arguments.is_some())
            && self.context.instantiation.is_none()
            && !self.names_member_template(parameters, qualifier, last)
        {
            return match parameters.is_empty() {
                true => self.declaration(&self.ast[inner]),
                false => self.defer_member(parameters, qualifier, inner, span),
            };
        }
        let home = self.resolve_qualifier(qualifier)?;
        let scope = home.map_or(self.context.scope, |home| self.definition_scope(home));
        if parameters.is_empty() {
            return match kind {
                TemplateKind::Function(id) => self.specialize_function(id, home, scope),
                _ => self.specialize_fully(kind, last, home, scope),
            };
        }
        let pattern = Pattern { kind, parameters, scope: self.scopes.freeze(scope) };
        let declared = match (kind, last.arguments) {
            (TemplateKind::Function(_), Some(_)) => {
                self.fail(last.name.span, "a function template cannot be partially specialised")
            }
            (TemplateKind::Function(id), None) => self.function_template(pattern, id, home),
            (_, Some(arguments)) => self.specialize_partially(pattern, last.name, arguments, home),
            (_, None) => self.named_template(pattern, last.name, home),
        };
        declared.map(|()| self.take_first_look(parameters, inner, pattern.scope))
    }

    /// What stands under a template's header, with the qualifier and the name that it declares.
    fn declared_by(
        &mut self,
        declaration: Id<Declaration>,
        span: Span,
    ) -> Checked<(TemplateKind, &'a [ast::Segment], ast::Segment)> {
        let ast = self.ast;
        let named = |kind, declarator: ast::Declarator| {
            let last = ast::Segment { name: declarator.name, arguments: declarator.template_arguments };
            Ok((kind, &ast[declarator.qualifier], last))
        };
        match ast[declaration] {
            Declaration::Function(id) => named(TemplateKind::Function(id), ast[id].declarator),
            Declaration::Alias(name, attributes, target) => {
                Ok((TemplateKind::Alias(attributes, target), &[], ast::Segment { name, arguments: None }))
            }
            Declaration::Variables(specifiers, declarators) => match (ast[specifiers].base, &ast[declarators]) {
                (ast::BaseType::Struct(id), []) if !ast[id].path.is_empty() => {
                    let (last, qualifier) = ast[ast[id].path].split_last().ok_or(Failed)?;
                    Ok((TemplateKind::Struct(id), qualifier, *last))
                }
                (_, &[only]) if !ast[specifiers].modifiers.has(Modifiers::TYPEDEF) => {
                    named(TemplateKind::Variable(specifiers, only), only)
                }
                _ => self.fail(span, NOT_ONE_DECLARATION),
            },
            _ => self.fail(span, NOT_ONE_DECLARATION),
        }
    }

    /// Whether the header belongs to a member template of one instance, and not to the struct around it.
    fn names_member_template(
        &mut self,
        parameters: List<TemplateParameter>,
        qualifier: &[ast::Segment],
        last: ast::Segment,
    ) -> bool {
        if self.path_mentions(qualifier, &self.ast[parameters]) {
            return false;
        }
        let Ok(Some(scope)) = self.on_trial(|this| this.resolve_qualifier(qualifier)) else { return false };
        match self.scopes.own(scope, last.name.symbol) {
            Some(Entity::Functions(set)) => {
                !parameters.is_empty()
                    || last.arguments.is_some()
                    || self.overloads.all(set).all(|overload| matches!(overload, Overload::Template(_)))
            }
            entity => matches!(entity, Some(Entity::Template(_))),
        }
    }

    fn new_selector(
        &mut self,
        parameters: List<TemplateParameter>,
        scope: ScopeId,
        list: List<ast::Expression>,
    ) -> Selector {
        let ast = self.ast;
        let terms = self.within(scope, |this| ast[list].iter().map(|it| this.term(it, &ast[parameters])).collect());
        Selector { parameters, scope, arguments: list, terms }
    }

    fn defer_member(
        &mut self,
        parameters: List<TemplateParameter>,
        qualifier: &[ast::Segment],
        declaration: Id<Declaration>,
        span: Span,
    ) -> Checked<()> {
        let owner = qualifier.iter().enumerate().find_map(|(position, segment)| Some((position, segment.arguments?)));
        let Some((position, arguments)) = owner else { return self.fail(span, "too many template headers") };
        let home = self.resolve_qualifier(&qualifier[..position])?;
        let template = self.specialized_template(qualifier[position].name, home)?;
        let scope = self.scopes.freeze(self.context.scope);
        let selector = self.new_selector(parameters, scope, arguments);
        let specialization = self.specialization_named_by(template, &selector);
        self.take_first_look(parameters, declaration, scope);
        self.templates[template].out_of_line.push(OutOfLine { selector, specialization, declaration });
        for index in self.templates.completed_of.of(template).to_vec() {
            self.take_in_members(template, index);
        }
        Ok(())
    }

    fn specialization_named_by(&mut self, template: TemplateId, selector: &Selector) -> Option<usize> {
        let alike: Vec<_> = (0..self.templates[template].partial_specializations.len())
            .filter(|&index| {
                let other = self.templates[template].partial_specializations[index].0.terms.clone();
                self.are_equivalent(&selector.terms, &other)
            })
            .collect();
        // Those that differ only in an `enable_if` are told apart by its text.
        let spelling = |selector: &Selector| self.spell_arguments(selector.arguments, &self.ast[selector.parameters]);
        let is_spelt_alike =
            |&index: &usize| spelling(&self.templates[template].partial_specializations[index].0) == spelling(selector);
        alike.iter().copied().find(is_spelt_alike).or(alike.first().copied())
    }

    /// Gives a complete instance the members that have been defined outside its template.
    pub(super) fn take_in_members(&mut self, template: TemplateId, index: usize) {
        loop {
            let Template { ref out_of_line, name, .. } = self.templates[template];
            let Some(member) = out_of_line.get(self.templates.completed[index].offered).cloned() else { return };
            let instance = &mut self.templates.completed[index];
            instance.offered += 1;
            if member.specialization != instance.specialization {
                continue;
            }
            let Some((_, arguments)) = self.structs[instance.id.index()].instance_of.clone() else { return };
            if let Some(scope) = self.match_selector(&member.selector, &arguments) {
                let declaration = &self.ast[member.declaration];
                let result = self.instantiating(name, &arguments, scope, |this| this.declaration(declaration));
                self.account_for(result);
            }
        }
    }

    fn add_template(&mut self, name: ast::Name, first: Pattern) -> TemplateId {
        self.templates.list.push(Template {
            name,
            owner: self.scopes.get(self.context.scope).owner,
            first,
            definition: None,
            more_defaults: Vec::new(),
            partial_specializations: Vec::new(),
            terms: None,
            out_of_line: Vec::new(),
        });
        TemplateId(self.templates.list.len() as u32 - 1)
    }

    fn add_defaults(&mut self, template: TemplateId, Pattern { parameters, scope, .. }: Pattern) {
        if self.ast[parameters].iter().any(|parameter| parameter.default.is_some()) {
            self.templates[template].more_defaults.push(DefaultSource { parameters, scope });
        }
    }

    fn is_definition(&self, kind: TemplateKind) -> bool {
        !matches!(kind, TemplateKind::Struct(id) if self.ast[id].members.is_none())
    }

    fn named_template(&mut self, pattern: Pattern, name: ast::Name, home: Option<ScopeId>) -> Checked<()> {
        let is_definition = self.is_definition(pattern.kind);
        let earlier = match home {
            Some(home) => Some(self.resolve_member(home, name, Wanted::Anything)?),
            None => self.declared_here(name.symbol),
        };
        let template = match earlier {
            Some(Entity::Template(template)) if !is_definition || self.templates[template].definition.is_none() => {
                if self.templates[template].first.parameters.len() != pattern.parameters.len() {
                    return self.fail_on_name(name, "{} was declared with another number of template parameters");
                }
                self.add_defaults(template, pattern);
                template
            }
            _ => {
                let template = self.add_template(name, pattern);
                self.declare(name, Entity::Template(template))?;
                template
            }
        };
        if is_definition {
            self.templates[template].definition = Some(pattern);
        }
        Ok(())
    }

    fn specialized_template(&mut self, name: ast::Name, home: Option<ScopeId>) -> Checked<TemplateId> {
        let entity = self.resolve_in(home, name, Wanted::Anything, "template")?;
        match self.template_behind(entity) {
            Entity::Template(template) if !matches!(self.templates[template].first.kind, TemplateKind::Alias(..)) => {
                Ok(template)
            }
            _ => self.fail_on_name(name, "{} is not a template that can be specialised"),
        }
    }

    fn specialize_partially(
        &mut self,
        pattern: Pattern,
        name: ast::Name,
        arguments: List<ast::Expression>,
        home: Option<ScopeId>,
    ) -> Checked<()> {
        let template = self.specialized_template(name, home)?;
        if self.is_definition(pattern.kind) {
            let selector = self.new_selector(pattern.parameters, pattern.scope, arguments);
            self.templates[template].partial_specializations.push((selector, pattern.kind));
        }
        Ok(())
    }

    /// `template<> struct S<int> { ... };` is an ordinary struct that stands in for an instance. So for a variable.
    fn specialize_fully(
        &mut self,
        kind: TemplateKind,
        segment: ast::Segment,
        home: Option<ScopeId>,
        scope: ScopeId,
    ) -> Checked<()> {
        let name = segment.name;
        let Some(syntax) = segment.arguments else {
            return self.fail_on_name(name, "this specialisation of {} needs template arguments");
        };
        let template = self.specialized_template(name, home)?;
        let written = self.exact_arguments(&self.ast[syntax])?;
        match (kind, self.templates[template].first.kind) {
            (TemplateKind::Struct(syntax), TemplateKind::Struct(_)) => {
                let Entity::Type(ty, _) = self.instance_with(template, written, name)? else { return Err(Failed) };
                let id = self.types.as_struct(ty).ok_or(Failed)?;
                self.structs[id.index()].is_specialized = true;
                if !self.is_definition(kind) {
                    return Ok(());
                }
                if self.structs[id.index()].progress != Progress::Declared {
                    return self.fail_on_type(name.span, "{} has been used or defined before this specialisation", ty);
                }
                self.scopes.reparent(self.structs[id.index()].scope, scope);
                self.deeper(4, name.span, |this| this.define_struct(id, syntax))
            }
            (TemplateKind::Variable(specifiers, declarator), TemplateKind::Variable(..)) => {
                let key = (template, self.bind_template(template, &complete(&written), name)?.1);
                if self.templates.instances.contains_key(&key) {
                    return self.fail_on_name(name, "{} has been used or defined before this specialisation");
                }
                let own = self.scopes.add(scope, Symbol::EMPTY);
                let entity = self.within(own, |this| this.template_variable(specifiers, declarator))?;
                self.templates.instances.insert(key, entity);
                Ok(())
            }
            _ => self.fail_on_name(name, "{} is another kind of template"),
        }
    }

    fn function_template(&mut self, pattern: Pattern, id: Id<ast::Function>, home: Option<ScopeId>) -> Checked<()> {
        let syntax = &self.ast[id];
        let name = syntax.declarator.name;
        let set = match home.map(|home| self.scopes.own(home, name.symbol)) {
            None => self
                .check_operator(name, self.scopes.get(self.context.scope).owner.is_some())
                .and_then(|()| self.overload_set(name))?,
            Some(Some(Entity::Functions(set))) => set,
            Some(_) => return self.fail_on_name(name, "this definition of {} matches no declaration"),
        };
        let template = match self.earlier_function_template(set, pattern, syntax) {
            Some(template) => {
                self.add_defaults(template, pattern);
                template
            }
            None if home.is_some() => return self.fail_on_name(name, "this definition of {} matches no declaration"),
            None => {
                let template = self.add_template(name, pattern);
                self.add_overload(set, Overload::Template(template));
                template
            }
        };
        if syntax.body.is_some() {
            self.templates[template].definition = Some(pattern);
        }
        Ok(())
    }

    fn earlier_function_template(&mut self, set: u32, pattern: Pattern, syntax: &ast::Function) -> Option<TemplateId> {
        let is_open = |template: &TemplateId| self.templates[*template].definition.is_none() || syntax.body.is_none();
        let open: Vec<_> = self.overloads.templates(set).filter(is_open).collect();
        open.into_iter().find(|&template| self.declares_same_function(self.templates[template].first, pattern))
    }

    /// `template<> float f<float>(float x) { ... }`
    fn specialize_function(&mut self, id: Id<ast::Function>, home: Option<ScopeId>, scope: ScopeId) -> Checked<()> {
        let syntax = &self.ast[id];
        let name = syntax.declarator.name;
        let templates: Vec<_> = match self.resolve_in(home, name, Wanted::Anything, "template")? {
            Entity::Functions(set) => self.overloads.templates(set).collect(),
            _ => Vec::new(),
        };
        self.within(scope, |this| {
            let signature = this.signature(syntax)?;
            let explicit =
                this.exact_arguments(&this.ast[syntax.declarator.template_arguments.unwrap_or(List::EMPTY)])?;
            let matching = templates.into_iter().filter_map(|template| {
                let function = this.deduce_specialization(template, &explicit, &signature, name.span).ok()?;
                let is_same = this.same_parameters(&this.functions[function.index()].parameters, &signature.parameters)
                    && this.types.same(this.program[function].result, signature.result);
                is_same.then_some((template, function))
            });
            let (templates, functions): (Vec<_>, Vec<_>) = matching.unzip();
            let function = match this.most_specialized_function(&templates, signature.parameters.len()) {
                Some(index) => functions[index],
                None if functions.is_empty() => {
                    return this.fail_on_name(name, "this specialises no template named {}");
                }
                None => return this.fail_on_name(name, "this could specialise several templates named {}"),
            };
            this.templates.origins.remove(function);
            this.functions[function.index()].is_lazy = this.context.instantiation.is_some();
            this.redeclare(function, id, signature)
        })
    }
}
