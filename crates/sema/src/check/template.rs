//! Declaring and instantiating templates.

use super::call::Overload;
use super::scope::Wanted;
use super::structure::Progress;
use super::variable::Declared;
use super::*;
use crate::builtin::names::Generic;
use crate::fold;
use ast::{Declaration, TemplateParameter, TemplateParameterKind};
use std::collections::VecDeque;

const MAX_INSTANCES: usize = 100_000;
/// How long a chain of instances, each requested by the one before, may grow.
const MAX_CHAIN: u32 = 1024;
/// What instantiating a type or variable in the middle of a check costs against [`MAX_DEPTH`].
const INSTANCE_COST: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TemplateId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TemplateArgument {
    Type(TypeId),
    Value(TypeId, i64),
    Template(TemplateId),
    Generic(Generic),
}

pub(super) type TemplateArguments = SmallVec<[TemplateArgument; 3]>;

#[derive(Clone, Copy)]
pub(super) enum TemplateKind {
    Struct(Id<ast::Struct>),
    Alias(List<ast::Attribute>, Id<ast::TypeName>),
    Variable(Id<ast::Specifiers>, ast::Declarator),
    Function(Id<ast::Function>),
}

/// One declaration under a `template<...>` header.
#[derive(Clone, Copy)]
pub(super) struct Pattern {
    pub kind: TemplateKind,
    pub parameters: List<TemplateParameter>,
    pub scope: ScopeId,
    pub horizon: u32,
}

pub(super) struct Template {
    pub name: ast::Name,
    /// The first declaration, which has the default arguments.
    pub kind: TemplateKind,
    pub parameters: List<TemplateParameter>,
    pub scope: ScopeId,
    pub sequence: u32,
    pub definition: Option<Pattern>,
    /// Partial and full specialisations of a struct or variable, with the arguments that each is for.
    pub specializations: Vec<(Pattern, List<ast::Expression>)>,
}

/// A member defined outside its struct template.
#[derive(Clone, Copy)]
struct OutOfLine {
    parameters: List<TemplateParameter>,
    arguments: List<ast::Expression>,
    declaration: Id<Declaration>,
    scope: ScopeId,
}

/// One step of a template backtrace.
pub(super) struct Request {
    pub name: Symbol,
    pub arguments: TemplateArguments,
    pub span: Span,
    pub parent: Option<u32>,
    length: u32,
}

#[derive(Default)]
pub(super) struct Templates {
    list: Vec<Template>,

    instances: FxHashMap<(TemplateId, TemplateArguments), Entity>,
    pub functions: FxHashMap<(TemplateId, TemplateArguments), FunctionId>,
    /// The template and arguments of each function instance.
    pub origins: FxHashMap<FunctionId, (TemplateId, TemplateArguments)>,
    out_of_line: FxHashMap<TemplateId, Vec<OutOfLine>>,
    /// Complete instances of struct templates, and how many out-of-line members each has taken in.
    completed: Vec<(StructId, usize)>,
    /// Functions whose bodies are wanted, each with its step of the backtrace.
    requested: VecDeque<(FunctionId, u32)>,
    pub trail: Vec<Request>,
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

impl Checker<'_> {
    pub(super) fn template_declaration(
        &mut self,
        parameters: List<TemplateParameter>,
        inner: Id<Declaration>,
        span: Span,
    ) -> Checked<()> {
        let ast = self.ast;
        let (kind, qualifier, last) = match ast[inner] {
            Declaration::Function(id) => {
                let declarator = ast[id].declarator;
                (
                    TemplateKind::Function(id),
                    &ast[declarator.qualifier],
                    ast::Segment { name: declarator.name, arguments: declarator.template_arguments },
                )
            }
            Declaration::Alias(name, attributes, target) => {
                (TemplateKind::Alias(attributes, target), &[][..], ast::Segment { name, arguments: None })
            }
            Declaration::Variables(specifiers, declarators) => match (ast[specifiers].base, &ast[declarators]) {
                (ast::BaseType::Struct(id), []) if !ast[id].path.is_empty() => {
                    let (last, qualifier) = ast[ast[id].path].split_last().ok_or(Failed)?;
                    (TemplateKind::Struct(id), qualifier, *last)
                }
                (_, &[only]) if !ast[specifiers].modifiers.has(Modifiers::TYPEDEF) => (
                    TemplateKind::Variable(specifiers, only),
                    &ast[only.qualifier],
                    ast::Segment { name: only.name, arguments: only.template_arguments },
                ),
                _ => return self.fail(span, "a template must declare one struct, function, alias or variable"),
            },
            Declaration::Template(_, innermost, _) => match ast[innermost] {
                Declaration::Function(id) if !parameters.is_empty() => {
                    return self.defer_member(parameters, &ast[ast[id].declarator.qualifier], inner, span);
                }
                _ => return self.declaration(&ast[inner]),
            },
            _ => return self.fail(span, "a template must declare one struct, function, alias or variable"),
        };
        let is_member_of_template = qualifier.last().is_some_and(|owner| owner.arguments.is_some());
        if is_member_of_template
            && self.context.instantiation.is_none()
            && last.arguments.is_none()
            && !self.names_member_template(qualifier, last.name)
        {
            return if parameters.is_empty() {
                self.declaration(&ast[inner])
            } else {
                self.defer_member(parameters, qualifier, inner, span)
            };
        }
        let home = self.resolve_qualifier(qualifier)?;
        let scope = home.map_or(self.context.scope, |home| self.definition_scope(home));
        let pattern = Pattern { kind, parameters, scope, horizon: self.sequence.min(self.context.horizon) };
        match kind {
            TemplateKind::Function(id) if parameters.is_empty() => self.specialize_function(id, home, scope),
            TemplateKind::Function(_) if last.arguments.is_some() => {
                self.fail(last.name.span, "a function template cannot be partially specialised")
            }
            TemplateKind::Function(id) => self.function_template(pattern, id, home),
            _ => self.named_template(pattern, last, home),
        }
    }

    fn names_member_template(&mut self, qualifier: &[ast::Segment], name: ast::Name) -> bool {
        let Ok(Some(scope)) = self.on_trial(|this| this.resolve_qualifier(qualifier)) else { return false };
        matches!(self.scopes.own(scope, name.symbol), Some(Entity::Functions(set))
            if self.overloads[set as usize].iter().all(|overload| matches!(overload, Overload::Template(_))))
    }

    fn defer_member(
        &mut self,
        parameters: List<TemplateParameter>,
        qualifier: &[ast::Segment],
        declaration: Id<Declaration>,
        span: Span,
    ) -> Checked<()> {
        let position = qualifier.iter().position(|segment| segment.arguments.is_some());
        let Some((position, arguments)) =
            position.and_then(|position| Some((position, qualifier[position].arguments?)))
        else {
            return self.fail(span, "too many template headers");
        };
        let name = qualifier[position].name;
        let owner = match self.resolve_qualifier(&qualifier[..position])? {
            Some(scope) => self.resolve_member(scope, name, Wanted::TypeOrNamespace)?,
            None => self.resolve_name(name, Wanted::TypeOrNamespace, "type")?,
        };
        let Entity::Template(template) = owner else { return self.fail_on_name(name, "{} is not a template") };
        self.templates.out_of_line.entry(template).or_default().push(OutOfLine {
            parameters,
            arguments,
            declaration,
            scope: self.context.scope,
        });
        self.take_in_members();
        Ok(())
    }

    /// Gives every complete instance the members that were defined outside its template.
    fn take_in_members(&mut self) {
        let mut index = 0;
        while index < self.templates.completed.len() && !self.templates.out_of_line.is_empty() {
            self.take_in_members_of(index);
            index += 1;
        }
    }

    fn take_in_members_of(&mut self, index: usize) {
        let id = self.templates.completed[index].0;
        let Some((template, arguments)) = self.structs[id.index()].instance_of.clone() else { return };
        while let Some(&member) =
            self.templates.out_of_line.get(&template).and_then(|all| all.get(self.templates.completed[index].1))
        {
            self.templates.completed[index].1 += 1;
            if let Some(scope) = self.match_arguments(member.parameters, member.scope, member.arguments, &arguments) {
                let (name, declaration) = (self.templates[template].name, &self.ast[member.declaration]);
                let result =
                    self.instantiating(name, &arguments, scope, u32::MAX, |this| this.declaration(declaration));
                self.account_for(result);
            }
        }
    }

    fn add_template(&mut self, name: ast::Name, pattern: Pattern) -> TemplateId {
        let Pattern { kind, parameters, scope, horizon } = pattern;
        self.templates.list.push(Template {
            name,
            kind,
            parameters,
            scope,
            sequence: horizon,
            definition: None,
            specializations: Vec::new(),
        });
        TemplateId(self.templates.list.len() as u32 - 1)
    }

    fn named_template(&mut self, pattern: Pattern, segment: ast::Segment, home: Option<ScopeId>) -> Checked<()> {
        let name = segment.name;
        let is_definition = !matches!(pattern.kind, TemplateKind::Struct(id) if self.ast[id].members.is_none());
        let earlier = match (home, segment.arguments) {
            (Some(home), _) => Some(self.resolve_member(home, name, Wanted::Anything)?),
            (None, Some(_)) => Some(self.resolve_name(name, Wanted::Anything, "template")?),
            (None, None) => self.declared_here(name.symbol),
        };
        let template = match (earlier, segment.arguments) {
            (Some(Entity::Template(template)), Some(arguments)) => {
                self.templates[template].specializations.extend(is_definition.then_some((pattern, arguments)));
                return Ok(());
            }
            (_, Some(_)) => return self.fail_on_name(name, "{} is not a template that can be specialised"),
            (Some(Entity::Template(template)), None)
                if !is_definition || self.templates[template].definition.is_none() =>
            {
                template
            }
            _ => {
                let template = self.add_template(name, pattern);
                self.declare(name, Entity::Template(template))?;
                template
            }
        };
        if self.ast[pattern.parameters].iter().any(|parameter| parameter.default.is_some()) {
            self.templates[template].parameters = pattern.parameters;
        }
        if is_definition {
            self.templates[template].definition = Some(pattern);
        }
        Ok(())
    }

    fn function_template(&mut self, pattern: Pattern, id: Id<ast::Function>, home: Option<ScopeId>) -> Checked<()> {
        let syntax = &self.ast[id];
        let name = syntax.declarator.name;
        let set = match home.map(|home| self.scopes.own(home, name.symbol)) {
            None => self
                .check_operator(name, self.scopes.get(pattern.scope).owner.is_some())
                .and_then(|()| self.overload_set(name))?,
            Some(Some(Entity::Functions(set))) => set,
            Some(_) => return self.fail_on_name(name, "this definition of {} matches no declaration"),
        };
        let earlier = self.overloads[set as usize].iter().find_map(|&overload| match overload {
            Overload::Template(template) if self.templates[template].definition.is_none() || syntax.body.is_none() => {
                self.declares_same_function(template, pattern.parameters, syntax).then_some(template)
            }
            _ => None,
        });
        let template = match earlier {
            Some(template) => template,
            None if home.is_some() => return self.fail_on_name(name, "this definition of {} matches no declaration"),
            None => {
                let template = self.add_template(name, pattern);
                self.overloads[set as usize].push(Overload::Template(template));
                template
            }
        };
        if syntax.body.is_some() {
            self.templates[template].definition = Some(pattern);
        }
        Ok(())
    }

    /// `template<> float f<float>(float x) { ... }`
    fn specialize_function(&mut self, id: Id<ast::Function>, home: Option<ScopeId>, scope: ScopeId) -> Checked<()> {
        let syntax = &self.ast[id];
        let name = syntax.declarator.name;
        let entity = match home {
            Some(home) => self.resolve_member(home, name, Wanted::Anything)?,
            None => self.resolve_name(name, Wanted::Anything, "template")?,
        };
        let overloads =
            if let Entity::Functions(set) = entity { self.overloads[set as usize].to_vec() } else { Vec::new() };
        self.within(scope, |this| {
            let signature = this.signature(syntax)?;
            let explicit = syntax
                .declarator
                .template_arguments
                .map_or(Ok(TemplateArguments::new()), |list| this.template_arguments(&this.ast[list]))?;
            let matching = overloads.into_iter().filter_map(|overload| {
                let Overload::Template(template) = overload else { return None };
                let function = this.deduce_specialization(template, &explicit, &signature, name.span).ok()?;
                let is_same = this.same_parameters(&this.functions[function.index()].parameters, &signature.parameters)
                    && this.types.same(this.program[function].result, signature.result);
                is_same.then(|| (this.function_specificity(template), function))
            });
            let Some((_, function)) = matching.max() else {
                return this.fail_on_name(name, "this specialises no template named {}");
            };
            this.templates.origins.remove(&function);
            this.functions[function.index()].is_lazy = this.context.instantiation.is_some();
            this.redeclare(function, id, signature)
        })
    }

    pub(super) fn template_arguments(&mut self, syntax: &[ast::Expression]) -> Checked<TemplateArguments> {
        syntax.iter().map(|argument| self.template_argument(argument)).collect()
    }

    pub(super) fn template_argument(&mut self, syntax: &ast::Expression) -> Checked<TemplateArgument> {
        if let ast::ExpressionKind::Name(_) | ast::ExpressionKind::Path(_) = syntax.kind {
            match self.named_entity(syntax)? {
                (Entity::Template(template), ast::Segment { arguments: None, .. }) => {
                    return Ok(TemplateArgument::Template(template));
                }
                (entity, segment) if !self.is_type(entity) => {
                    let value = self.entity_value(entity, &segment)?;
                    return self.value_as_argument(value);
                }
                (entity @ Entity::Generic(generic), segment @ ast::Segment { arguments: None, .. }) => {
                    let defaulted = self.on_trial(|this| this.entity_type(entity, &segment));
                    return Ok(
                        defaulted.map_or(TemplateArgument::Generic(generic), |(ty, _)| TemplateArgument::Type(ty))
                    );
                }
                (entity, segment) => {
                    let (ty, _) = self.entity_type(entity, &segment)?;
                    return Ok(TemplateArgument::Type(self.with_default_orientation(ty)));
                }
            }
        }
        match self.as_type(syntax)? {
            Some(ty) => Ok(TemplateArgument::Type(ty)),
            None => self.expression(syntax).and_then(|value| self.value_as_argument(value)),
        }
    }

    fn value_as_argument(&mut self, value: ExpressionId) -> Checked<TemplateArgument> {
        match self.integer(value) {
            Some(number) => Ok(TemplateArgument::Value(self.type_of(value), number)),
            None => self.fail(self.span_of(value), "a template argument must be a type or an integer constant"),
        }
    }

    /// Makes a scope in which the parameters mean the arguments. Those not given take their defaults.
    pub(super) fn bind_arguments(
        &mut self,
        parameters: List<TemplateParameter>,
        parent: ScopeId,
        given: &[Option<TemplateArgument>],
        name: ast::Name,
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
                    (None, Some(default)) => this.template_argument(&ast[default])?,
                    (None, None) => {
                        return this.fail(
                            name.span,
                            format!(
                                "'{}' has no argument for its parameter '{}'",
                                this.text(name.symbol),
                                this.text(parameter.name.symbol)
                            ),
                        );
                    }
                };
                let (argument, entity) = this.fit_argument(parameter, argument, name.span)?;
                this.bind(parameter.name.symbol, entity);
                arguments.push(argument);
            }
            Ok((scope, arguments))
        })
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
            (TemplateParameterKind::Template, TemplateArgument::Type(ty)) => match self.generic_parts(ty) {
                Some((generic, _)) => Ok((TemplateArgument::Generic(generic), Entity::Generic(generic))),
                None => self.fail_on_type(span, "expected a template as an argument, not {}", ty),
            },
            (TemplateParameterKind::Value(specifiers), TemplateArgument::Value(_, number)) => {
                let (ty, _) = self.specifiers(&self.ast[specifiers])?;
                let Some(numeric) =
                    self.types.numeric(ty).filter(|it| it.shape == Shape::Scalar && !it.element.is_float())
                else {
                    return self.fail_on_type(
                        parameter.name.span,
                        "a template's value parameter must be an integer, not {}",
                        ty,
                    );
                };
                let value = fold::convert(Constant::Integer(number), Element::Int64, numeric.element).ok_or(Failed)?;
                let number = if let Constant::Integer(wrapped) = value { wrapped } else { (number != 0).into() };
                Ok((TemplateArgument::Value(ty, number), Entity::Constant(ty, value)))
            }
            (kind, _) => {
                let wanted = match kind {
                    TemplateParameterKind::Type => "a type",
                    TemplateParameterKind::Value(_) => "a value",
                    TemplateParameterKind::Template => "a template",
                };
                self.fail(
                    span,
                    format!("the template argument for '{}' must be {wanted}", self.text(parameter.name.symbol)),
                )
            }
        }
    }

    fn add_request(&mut self, name: ast::Name, arguments: &[TemplateArgument]) -> Checked<u32> {
        let parent = self.context.instantiation;
        let length = parent.map_or(1, |parent| self.templates.trail[parent as usize].length + 1);
        if length > MAX_CHAIN || self.templates.trail.len() >= MAX_INSTANCES {
            return Err(self.fatal(name.span, "templates are instantiated too deeply or too often"));
        }
        self.templates.trail.push(Request {
            name: name.symbol,
            arguments: arguments.into(),
            span: name.span,
            parent,
            length,
        });
        Ok(self.templates.trail.len() as u32 - 1)
    }

    /// Runs `check` in `scope` as one step of the backtrace. `name` is placed where the instance is wanted.
    pub(super) fn instantiating<T>(
        &mut self,
        name: ast::Name,
        arguments: &[TemplateArgument],
        scope: ScopeId,
        horizon: u32,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.has_given_up() {
            return Err(Failed);
        }
        let request = self.add_request(name, arguments)?;
        self.deeper(INSTANCE_COST, name.span, |this| {
            this.within(scope, |this| {
                (this.context.instantiation, this.context.horizon) = (Some(request), horizon);
                check(this)
            })
        })
    }

    /// The struct, alias or variable that a template and the segment's arguments name.
    pub(super) fn instance(&mut self, template: TemplateId, segment: &ast::Segment) -> Checked<Entity> {
        let (name, syntax) = (segment.name, segment.arguments.unwrap_or(List::EMPTY));
        let written = (template, self.template_arguments(&self.ast[syntax])?);
        if let Some(&known) = self.templates.instances.get(&written) {
            return Ok(known);
        }
        let entity = self.new_instance(template, &written.1, name)?;
        self.templates.instances.insert(written, entity);
        Ok(entity)
    }

    fn new_instance(&mut self, template: TemplateId, written: &[TemplateArgument], name: ast::Name) -> Checked<Entity> {
        let Template { kind, parameters, scope: parent, sequence, name: declared, .. } = self.templates[template];
        let given: SmallVec<[_; 4]> = written.iter().copied().map(Some).collect();
        let (scope, arguments) = self.bind_arguments(parameters, parent, &given, name)?;
        let key = (template, arguments);
        if let Some(&known) = self.templates.instances.get(&key) {
            return Ok(known);
        }
        let entity = match kind {
            TemplateKind::Alias(attributes, target) => {
                self.instantiating(name, &key.1, scope, sequence, |this| this.alias(attributes, &this.ast[target]))?
            }
            TemplateKind::Variable(..) => self.variable_instance(template, &key.1, name)?,
            TemplateKind::Struct(_) | TemplateKind::Function(_) => {
                let id = self.new_struct(declared, parent);
                self.structs[id.index()].instance_of = Some(key.clone());
                Entity::of_type(self.structs[id.index()].ty)
            }
        };
        self.templates.instances.insert(key, entity);
        Ok(entity)
    }

    fn variable_instance(
        &mut self,
        template: TemplateId,
        arguments: &[TemplateArgument],
        name: ast::Name,
    ) -> Checked<Entity> {
        let Some((Pattern { kind: TemplateKind::Variable(specifiers, syntax), horizon, .. }, scope)) =
            self.choose_pattern(template, arguments, name)?
        else {
            return self.fail_on_name(name, "{} has no definition for these arguments");
        };
        // A scope of its own, so that the variable's name still means the template in its initialiser.
        let own = self.scopes.add(scope, Symbol::EMPTY);
        self.instantiating(name, arguments, own, horizon, |this| {
            let specifiers = &this.ast[specifiers];
            let (element, modifiers) = this.specifiers(specifiers)?;
            let ty = this.with_dimensions(element, syntax.dimensions)?;
            let syntax = ast::Declarator { qualifier: List::EMPTY, ..syntax };
            this.variable(&Declared { ty, modifiers, attributes: specifiers.attributes, syntax: &syntax })?;
            this.declared_here(syntax.name.symbol).ok_or(Failed)
        })
    }

    /// Defines a struct template's instance, if it is not yet and can be.
    #[inline]
    pub(super) fn instantiate_if_pending(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        match self.types.as_struct(self.types.innermost(ty)) {
            Some(id) if self.structs[id.index()].progress == Progress::Declared => self.instantiate_struct(id, span),
            _ => Ok(()),
        }
    }

    fn instantiate_struct(&mut self, id: StructId, span: Span) -> Checked<()> {
        let Some((template, arguments)) = self.structs[id.index()].instance_of.clone() else { return Ok(()) };
        let name = ast::Name { span, ..self.templates[template].name };
        let Some((Pattern { kind: TemplateKind::Struct(syntax), horizon, .. }, scope)) =
            self.choose_pattern(template, &arguments, name)?
        else {
            return Ok(());
        };
        self.scopes.get_mut(self.structs[id.index()].scope).parent = Some(scope);
        // An error inside a struct's body is not a failed substitution.
        let trials = std::mem::take(&mut self.trials);
        let result =
            self.instantiating(name, &arguments, scope, horizon, |this| this.define_struct(id, &this.ast[syntax]));
        self.templates.completed.push((id, 0));
        self.take_in_members_of(self.templates.completed.len() - 1);
        self.trials = trials;
        result
    }

    /// Notes that a function is called, so that its body is checked even if it belongs to a template.
    pub(super) fn request_body(&mut self, function: FunctionId, span: Span) {
        let info = &mut self.functions[function.index()];
        if !info.is_lazy || self.trials > 0 || std::mem::replace(&mut info.is_requested, true) {
            return;
        }
        let arguments = self.templates.origins.get(&function).map(|origin| origin.1.clone()).unwrap_or_default();
        if let Ok(request) = self.add_request(ast::Name { symbol: self.program[function].name, span }, &arguments) {
            self.templates.requested.push_back((function, request));
        }
    }

    /// Checks the bodies that were called for, which may call for more.
    pub(super) fn finish_instances(&mut self) {
        while let Some((function, request)) = self.templates.requested.pop_front().filter(|_| !self.has_given_up()) {
            self.context.instantiation = Some(request);
            let defined = self.define_function_instance(function);
            self.account_for(defined);
            self.check_body(function);
        }
        self.context.instantiation = None;
    }

    fn define_function_instance(&mut self, function: FunctionId) -> Checked<()> {
        let Some((template, arguments)) = self.templates.origins.get(&function).cloned() else { return Ok(()) };
        let Some(Pattern { kind: TemplateKind::Function(id), parameters, scope, horizon }) =
            self.templates[template].definition
        else {
            return Ok(());
        };
        let given: SmallVec<[_; 4]> = arguments.into_iter().map(Some).collect();
        let (scope, _) = self.bind_arguments(parameters, scope, &given, self.templates[template].name)?;
        self.within(scope, |this| {
            this.context.horizon = horizon;
            let signature = this.signature(&this.ast[id])?;
            this.redeclare(function, id, signature)
        })
    }
}
