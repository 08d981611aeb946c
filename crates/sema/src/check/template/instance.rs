//! Instantiating templates.

use super::*;
use crate::check::structure::Progress;
use crate::check::variable::Declared;

const MAX_INSTANCES: usize = 1_000_000;
/// How long a chain of instances, each requested by the one before, may grow.
const MAX_CHAIN: u32 = 1024;
/// What instantiating a type or variable in the middle of a check costs against [`MAX_DEPTH`].
const INSTANCE_COST: u32 = 6;

/// The definition that some arguments select.
struct Choice {
    kind: TemplateKind,
    /// Where its parameters are bound.
    scope: ScopeId,
    specialization: Option<usize>,
}

impl Checker<'_> {
    fn add_request(&mut self, name: ast::Name, arguments: &[TemplateArgument]) -> Checked<u32> {
        let parent = self.context.instantiation;
        let length = parent.map_or(1, |parent| self.templates.trail[parent as usize].length + 1);
        if length > MAX_CHAIN || self.templates.trail.len() >= MAX_INSTANCES {
            return Err(self.fatal(name.span, "templates are instantiated too deeply or too often"));
        }
        let request = Request { name: name.symbol, arguments: arguments.into(), span: name.span, parent, length };
        self.templates.trail.push(request);
        Ok(self.templates.trail.len() as u32 - 1)
    }

    /// Runs `check` in `scope` as one step of the backtrace. `name` is placed where the instance is wanted.
    pub(super) fn instantiating<T>(
        &mut self,
        name: ast::Name,
        arguments: &[TemplateArgument],
        scope: ScopeId,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.has_given_up() {
            return Err(Failed);
        }
        let request = self.add_request(name, arguments)?;
        self.deeper(INSTANCE_COST, name.span, |this| {
            this.within(scope, |this| {
                this.context.instantiation = Some(request);
                check(this)
            })
        })
    }

    /// The struct, alias or variable that a template and the segment's arguments name.
    pub(in crate::check) fn instance(&mut self, template: TemplateId, segment: &ast::Segment) -> Checked<Entity> {
        let written = self.exact_arguments(&self.ast[segment.arguments.unwrap_or(List::EMPTY)])?;
        self.instance_with(template, written, segment.name)
    }

    pub(super) fn instance_with(
        &mut self,
        template: TemplateId,
        written: TemplateArguments,
        name: ast::Name,
    ) -> Checked<Entity> {
        let key = (template, written);
        if let Some(&known) = self.templates.instances.get(&key) {
            return Ok(known);
        }
        let entity = self.new_instance(template, &key.1, name)?;
        self.templates.instances.insert(key, entity);
        Ok(entity)
    }

    fn new_instance(&mut self, template: TemplateId, written: &[TemplateArgument], name: ast::Name) -> Checked<Entity> {
        let Template { first, name: declared, .. } = self.templates[template];
        let (scope, arguments) = self.bind_template(template, &complete(written), name)?;
        let key = (template, arguments);
        if let Some(&known) = self.templates.instances.get(&key) {
            return Ok(known);
        }
        let entity = match first.kind {
            TemplateKind::Alias(attributes, target) => {
                self.instantiating(name, &key.1, scope, |this| this.alias(attributes, &this.ast[target]))?
            }
            TemplateKind::Variable(..) => self.variable_instance(template, &key.1, name)?,
            TemplateKind::Struct(_) | TemplateKind::Function(_) => {
                let id = self.new_struct(declared, first.scope);
                self.structs[id.index()].instance_of = Some(key.clone());
                let shown = key.1.iter().filter_map(|argument| match *argument {
                    TemplateArgument::Type(ty) | TemplateArgument::Qualified(ty, _) => {
                        Some(crate::tree::StructArgument::Type(ty))
                    }
                    TemplateArgument::Value(_, value) => Some(crate::tree::StructArgument::Value(value)),
                    TemplateArgument::Template(_) | TemplateArgument::Generic(_) => None,
                });
                self.program[id].arguments = shown.collect();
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
        let Some(Choice { kind: TemplateKind::Variable(specifiers, syntax), scope, .. }) =
            self.choose_definition(template, arguments, name)?
        else {
            return self.fail_on_name(name, "{} has no definition for these arguments");
        };
        // A scope of its own, so that the variable's name still means the template in its initialiser.
        let own = self.scopes.add(scope, Symbol::EMPTY);
        self.instantiating(name, arguments, own, |this| this.template_variable(specifiers, syntax))
    }

    pub(super) fn template_variable(
        &mut self,
        specifiers: Id<ast::Specifiers>,
        syntax: ast::Declarator,
    ) -> Checked<Entity> {
        let specifiers = &self.ast[specifiers];
        let (element, modifiers) = self.specifiers(specifiers)?;
        let ty = self.with_dimensions(element, syntax.dimensions)?;
        let syntax = ast::Declarator { qualifier: List::EMPTY, ..syntax };
        self.variable(&Declared { ty, modifiers, attributes: specifiers.attributes, syntax: &syntax })?;
        self.declared_here(syntax.name.symbol).ok_or(Failed)
    }

    /// The most specialised definition that fits.
    fn choose_definition(
        &mut self,
        template: TemplateId,
        arguments: &[TemplateArgument],
        name: ast::Name,
    ) -> Checked<Option<Choice>> {
        let (mut choices, mut terms) = (Vec::new(), Vec::new());
        for index in 0..self.templates[template].partial_specializations.len() {
            let (selector, kind) = self.templates[template].partial_specializations[index].clone();
            let Some(scope) = self.match_selector(&selector, arguments) else { continue };
            let written = selector.arguments.len();
            if written == arguments.len() || self.defaults_agree(template, &arguments[..written], arguments, name) {
                choices.push(Choice { kind, scope, specialization: Some(index) });
                terms.push(selector.terms);
            }
        }
        if let Some(best) = self.most_specialized(&terms) {
            return Ok(Some(choices.swap_remove(best)));
        }
        if !choices.is_empty() {
            return self.fail_on_name(name, "several partial specialisations of {} fit, and none is the most specific");
        }
        let Some(Pattern { kind, parameters, scope }) = self.templates[template].definition else { return Ok(None) };
        let scope = self.bind_arguments(parameters, scope, &complete(arguments), name)?;
        Ok(Some(Choice { kind, scope, specialization: None }))
    }

    fn defaults_agree(
        &mut self,
        template: TemplateId,
        prefix: &[TemplateArgument],
        arguments: &[TemplateArgument],
        name: ast::Name,
    ) -> bool {
        self.on_trial(|this| this.bind_template(template, &complete(prefix), name))
            .is_ok_and(|(_, all)| all[..] == *arguments)
    }

    /// Defines a struct template's instance, or a struct inside one, if it is not yet and can be.
    #[inline]
    pub(in crate::check) fn instantiate_if_pending(&mut self, ty: TypeId, span: Span) -> Checked<()> {
        match self.types.as_struct(self.types.innermost(ty)) {
            Some(id) if self.structs[id.index()].progress == Progress::Declared => {
                self.in_earnest(|this| this.instantiate_struct(id, span))
            }
            _ => Ok(()),
        }
    }

    fn instantiate_struct(&mut self, id: StructId, span: Span) -> Checked<()> {
        let info = &mut self.structs[id.index()];
        if let Some(syntax) = info.pending.take() {
            let (name, scope) = (ast::Name { symbol: self.program[id].name, span }, info.scope);
            return self.instantiating(name, &[], scope, |this| this.define_struct(id, syntax));
        }
        let Some((template, arguments)) = info.instance_of.clone().filter(|_| !info.is_specialized) else {
            return Ok(());
        };
        let name = ast::Name { span, ..self.templates[template].name };
        let Some(Choice { kind: TemplateKind::Struct(syntax), scope, specialization }) =
            self.deeper(INSTANCE_COST, span, |this| this.choose_definition(template, &arguments, name))?
        else {
            return Ok(());
        };
        // Trying the specialisations may have needed this very instance.
        if self.structs[id.index()].progress != Progress::Declared {
            return Ok(());
        }
        self.scopes.reparent(self.structs[id.index()].scope, scope);
        let result = self.instantiating(name, &arguments, scope, |this| this.define_struct(id, syntax));
        let index = self.templates.completed.len();
        self.templates.completed.push(Completed { id, specialization, offered: 0 });
        self.templates.completed_of.push(template, index);
        self.take_in_members(template, index);
        result
    }

    pub(super) fn function_instance(
        &mut self,
        template: TemplateId,
        given: PartialArguments,
        name: ast::Name,
    ) -> Checked<FunctionId> {
        let written = (template, given);
        if let Some(&known) = self.templates.functions.get(&written) {
            return Ok(known);
        }
        let Template { first: Pattern { kind: TemplateKind::Function(id), .. }, owner, .. } = self.templates[template]
        else {
            return Err(Failed);
        };
        let (scope, arguments) = self.bind_template(template, &written.1, name)?;
        let key = (template, complete(&arguments));
        let function = match self.templates.functions.get(&key) {
            Some(&known) => known,
            None => {
                let function = self.instantiating(name, &arguments, scope, |this| {
                    let syntax = &this.ast[id];
                    let signature = this.signature(syntax)?;
                    let function = this.new_function(syntax, &signature, owner);
                    this.declare_instance(function, syntax, signature).map(|()| function)
                })?;
                self.templates.origins.insert(function, (template, arguments));
                function
            }
        };
        [key, written].into_iter().for_each(|key| _ = self.templates.functions.insert(key, function));
        Ok(function)
    }

    /// Notes that a function is called, so that its body is checked even if it belongs to a template.
    pub(in crate::check) fn request_body(&mut self, function: FunctionId, span: Span) {
        let info = &mut self.functions[function.index()];
        if !info.is_lazy || !self.context.is_evaluated || std::mem::replace(&mut info.is_requested, true) {
            return;
        }
        let arguments = self.templates.origins.get(&function).map(|origin| origin.1.clone()).unwrap_or_default();
        if let Ok(request) = self.add_request(ast::Name { symbol: self.program[function].name, span }, &arguments) {
            self.templates.requested.push((function, request));
        }
    }

    /// Checks the bodies that were called for, which may call for more.
    pub(in crate::check) fn finish_instances(&mut self) {
        for next in 0.. {
            let Some(&(function, request)) = self.templates.requested.get(next).filter(|_| !self.has_given_up()) else {
                break;
            };
            self.context.instantiation = Some(request);
            let defined = self.define_function_instance(function);
            self.account_for(defined);
            self.check_body(function);
        }
        self.context.instantiation = None;
    }

    fn define_function_instance(&mut self, function: FunctionId) -> Checked<()> {
        let Some((template, arguments)) = self.templates.origins.get(&function).cloned() else { return Ok(()) };
        let Template {
            definition: Some(Pattern { kind: TemplateKind::Function(id), parameters, scope }), name, ..
        } = self.templates[template]
        else {
            return Ok(());
        };
        let scope = self.bind_arguments(parameters, scope, &complete(&arguments), name)?;
        self.within(scope, |this| {
            let signature = this.signature(&this.ast[id])?;
            this.redeclare(function, id, signature)
        })
    }
}
