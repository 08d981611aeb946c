//! Template arguments: reading them, and binding parameters to them.

use super::*;
use crate::fold;
use ast::TemplateParameterKind;

impl TemplateArgument {
    pub(super) fn of_type(ty: TypeId, modifiers: Modifiers) -> TemplateArgument {
        match modifiers & QUALIFIERS {
            Modifiers::NONE => TemplateArgument::Type(ty),
            qualifiers => TemplateArgument::Qualified(ty, qualifiers),
        }
    }

    fn unqualified(self) -> TemplateArgument {
        if let TemplateArgument::Qualified(ty, _) = self { TemplateArgument::Type(ty) } else { self }
    }
}

impl Checker<'_> {
    /// The arguments of a built-in template, to which `const` means nothing.
    pub(in crate::check) fn template_arguments(&mut self, syntax: &[ast::Expression]) -> Checked<TemplateArguments> {
        syntax.iter().map(|argument| self.exact_argument(argument).map(TemplateArgument::unqualified)).collect()
    }

    pub(in crate::check) fn exact_arguments(&mut self, syntax: &[ast::Expression]) -> Checked<TemplateArguments> {
        syntax.iter().map(|argument| self.exact_argument(argument)).collect()
    }

    pub(super) fn exact_argument(&mut self, syntax: &ast::Expression) -> Checked<TemplateArgument> {
        if let ast::ExpressionKind::Name(_) | ast::ExpressionKind::Path(_) = syntax.kind {
            return match self.named_entity(syntax)? {
                (Entity::Template(template), ast::Segment { arguments: None, .. }) => {
                    Ok(TemplateArgument::Template(template))
                }
                (entity, segment) if !self.is_type(entity) => {
                    let value = self.entity_value(entity, &segment)?;
                    self.value_as_argument(value)
                }
                (entity @ Entity::Generic(generic), segment @ ast::Segment { arguments: None, .. }) => {
                    let defaulted = self.on_trial(|this| this.entity_type(entity, &segment));
                    Ok(defaulted.map_or(TemplateArgument::Generic(generic), |(ty, _)| TemplateArgument::Type(ty)))
                }
                (entity, segment) => {
                    let (ty, modifiers) = self.entity_type(entity, &segment)?;
                    Ok(TemplateArgument::of_type(self.with_default_orientation(ty), modifiers))
                }
            };
        }
        match self.as_type(syntax)? {
            Some((ty, modifiers)) => Ok(TemplateArgument::of_type(ty, modifiers)),
            None => self.expression(syntax).and_then(|value| self.value_as_argument(value)),
        }
    }

    fn value_as_argument(&mut self, value: ExpressionId) -> Checked<TemplateArgument> {
        match self.integer(value) {
            Some(number) => Ok(TemplateArgument::Value(self.type_of(value), number)),
            None => self.fail(self.span_of(value), "a template argument must be a type or an integer constant"),
        }
    }

    /// Whether `written` means `actual`, which is in the form that its parameter gave it.
    pub(super) fn same_argument(&mut self, written: TemplateArgument, actual: TemplateArgument) -> bool {
        use TemplateArgument::*;
        match (written, actual) {
            (Type(one), Type(other)) => self.types.same(one, other),
            (Qualified(one, these), Qualified(other, those)) => these == those && self.types.same(one, other),
            (Value(_, one), Value(ty, other)) => one == other || self.as_number_of(ty, one) == Some(other),
            // Without arguments, a name such as `Texture2D` is both a type and a template.
            (Type(ty), Generic(generic)) => self.generic_parts(ty).is_some_and(|(own, _)| own == generic),
            _ => written == actual,
        }
    }

    fn as_number_of(&self, ty: TypeId, number: i64) -> Option<i64> {
        match fold::convert(Constant::Integer(number), Element::Int64, self.types.numeric(ty)?.element)? {
            Constant::Integer(wrapped) => Some(wrapped),
            other => Some(fold::is_true(other).into()),
        }
    }

    /// Binds a template's parameters. Those not given take their defaults.
    pub(super) fn bind_template(
        &mut self,
        template: TemplateId,
        given: &[Option<TemplateArgument>],
        name: ast::Name,
    ) -> Checked<(ScopeId, TemplateArguments)> {
        let Pattern { parameters, scope, .. } = self.templates[template].first;
        self.bind_with_defaults(parameters, scope, given, name, Some(template))
    }

    /// Makes a scope in which the parameters mean the arguments.
    pub(super) fn bind_arguments(
        &mut self,
        parameters: List<TemplateParameter>,
        parent: ScopeId,
        given: &[Option<TemplateArgument>],
        name: ast::Name,
    ) -> Checked<ScopeId> {
        self.bind_with_defaults(parameters, parent, given, name, None).map(|(scope, _)| scope)
    }

    fn bind_with_defaults(
        &mut self,
        parameters: List<TemplateParameter>,
        parent: ScopeId,
        given: &[Option<TemplateArgument>],
        name: ast::Name,
        template: Option<TemplateId>,
    ) -> Checked<(ScopeId, TemplateArguments)> {
        if given.len() > parameters.len() {
            return self.fail_on_name(name, "too many template arguments for {}");
        }
        let (scope, ast) = (self.scopes.add(parent, Symbol::EMPTY), self.ast);
        self.within(scope, |this| {
            let mut arguments = TemplateArguments::new();
            for (index, parameter) in ast[parameters].iter().enumerate() {
                let argument = match (given.get(index).copied().flatten(), parameter.default) {
                    (Some(argument), _) => argument,
                    (None, Some(default)) => this.exact_argument(&ast[default])?,
                    (None, None) => this.later_default(template, &arguments, parameter, name)?,
                };
                let (argument, entity) = this.fit_argument(parameter, argument, name.span)?;
                this.bind(parameter.name, entity);
                arguments.push(argument);
            }
            Ok((scope, arguments))
        })
    }

    /// The default that a redeclaration gives to the parameter after `earlier`.
    fn later_default(
        &mut self,
        template: Option<TemplateId>,
        earlier: &[TemplateArgument],
        parameter: &TemplateParameter,
        name: ast::Name,
    ) -> Checked<TemplateArgument> {
        let sources = template.map_or(&[][..], |template| &self.templates[template].more_defaults);
        let found =
            sources.iter().find_map(|&source| Some((source, self.ast[source.parameters].get(earlier.len())?.default?)));
        let Some((source, default)) = found else {
            let message = format!("{{}} has no argument for its parameter '{}'", self.text(parameter.name.symbol));
            return self.fail_on_name(name, &message);
        };
        let scope =
            self.bind_arguments(source.parameters.first(earlier.len()), source.scope, &complete(earlier), name)?;
        self.within(scope, |this| this.exact_argument(&this.ast[default]))
    }

    /// An argument in its canonical form, and what its parameter then means.
    fn fit_argument(
        &mut self,
        parameter: &TemplateParameter,
        argument: TemplateArgument,
        span: Span,
    ) -> Checked<(TemplateArgument, Entity)> {
        match (parameter.kind, argument) {
            (TemplateParameterKind::Type, TemplateArgument::Type(ty)) => {
                let ty = self.types.plain(ty);
                Ok((TemplateArgument::Type(ty), Entity::of_type(ty)))
            }
            (TemplateParameterKind::Type, TemplateArgument::Qualified(ty, qualifiers)) => {
                let ty = self.types.plain(ty);
                Ok((TemplateArgument::Qualified(ty, qualifiers), Entity::Type(ty, qualifiers)))
            }
            (TemplateParameterKind::Type, TemplateArgument::Template(template)) => {
                let name = ast::Name { span, ..self.templates[template].name };
                let (ty, _) = self.entity_type(Entity::Template(template), &ast::Segment { name, arguments: None })?;
                self.fit_argument(parameter, TemplateArgument::Type(ty), span)
            }
            (TemplateParameterKind::Template, TemplateArgument::Template(template)) => {
                Ok((argument, Entity::Template(template)))
            }
            (TemplateParameterKind::Template, TemplateArgument::Generic(generic)) => {
                Ok((argument, Entity::Generic(generic)))
            }
            (TemplateParameterKind::Template, TemplateArgument::Type(ty)) => match self.template_parts(ty) {
                Some((template, _)) => self.fit_argument(parameter, template, span),
                None => self.fail_on_type(span, "expected a template as an argument, not {}", ty),
            },
            (TemplateParameterKind::Value(specifiers), TemplateArgument::Value(_, number)) => {
                let (ty, _) = self.specifiers(&self.ast[specifiers])?;
                let Some(numeric) =
                    self.types.numeric(ty).filter(|it| it.shape == Shape::Scalar && !it.element.is_float())
                else {
                    let message = "a template's value parameter must be an integer, not {}";
                    return self.fail_on_type(parameter.name.span, message, ty);
                };
                let value = fold::convert(Constant::Integer(number), Element::Int64, numeric.element).ok_or(Failed)?;
                let number = self.as_number_of(ty, number).ok_or(Failed)?;
                Ok((TemplateArgument::Value(ty, number), Entity::Number(ty, value)))
            }
            (kind, _) => {
                let wanted = match kind {
                    TemplateParameterKind::Type => "a type",
                    TemplateParameterKind::Value(_) => "a value",
                    TemplateParameterKind::Template => "a template",
                };
                let name = self.text(parameter.name.symbol);
                self.fail(span, format!("the template argument for '{name}' must be {wanted}"))
            }
        }
    }

    /// The template, built in or not, and the arguments that make `ty`.
    pub(in crate::check) fn template_parts(&mut self, ty: TypeId) -> Option<(TemplateArgument, TemplateArguments)> {
        match self.types.as_struct(ty) {
            Some(id) => {
                let (template, arguments) = self.structs[id.index()].instance_of.clone()?;
                Some((TemplateArgument::Template(template), arguments))
            }
            None => self.generic_parts(ty).map(|(generic, arguments)| (TemplateArgument::Generic(generic), arguments)),
        }
    }
}
