//! Functions and methods: their signatures, redeclarations and bodies.

use super::annotation::INTERPOLATIONS;
use super::attribute::Subject;
use super::overloads::Overload;
use super::scope::Moment;
use super::variable::COMMON_MODIFIERS;
use super::*;
use crate::tree::{Function, MeshRole, Parameter, Passing, Varying};
use hlslc_interface::InputPrimitive;

const PRIMITIVES: [(Modifiers, InputPrimitive); 5] = [
    (Modifiers::POINT, InputPrimitive::Point),
    (Modifiers::LINE, InputPrimitive::Line),
    (Modifiers::TRIANGLE, InputPrimitive::Triangle),
    (Modifiers::LINE_ADJACENT, InputPrimitive::LineAdjacency),
    (Modifiers::TRIANGLE_ADJACENT, InputPrimitive::TriangleAdjacency),
];
const MESH_ROLES: [(Modifiers, MeshRole); 4] = [
    (Modifiers::INDICES, MeshRole::Indices),
    (Modifiers::VERTICES, MeshRole::Vertices),
    (Modifiers::PRIMITIVES, MeshRole::Primitives),
    (Modifiers::PAYLOAD, MeshRole::Payload),
];
const STAGE_ROLES: Modifiers = Modifiers::union(&[
    PRIMITIVES[0].0,
    PRIMITIVES[1].0,
    PRIMITIVES[2].0,
    PRIMITIVES[3].0,
    PRIMITIVES[4].0,
    MESH_ROLES[0].0,
    MESH_ROLES[1].0,
    MESH_ROLES[2].0,
    MESH_ROLES[3].0,
]);
const PARAMETER_MODIFIERS: Modifiers = Modifiers::union(&[
    COMMON_MODIFIERS,
    INTERPOLATIONS,
    STAGE_ROLES,
    Modifiers::IN,
    Modifiers::OUT,
    Modifiers::UNIFORM,
    Modifiers::GROUPSHARED,
    Modifiers::VOLATILE,
]);
const FUNCTION_MODIFIERS: Modifiers = Modifiers::union(&[
    COMMON_MODIFIERS,
    INTERPOLATIONS,
    Modifiers::STATIC,
    Modifiers::INLINE,
    Modifiers::EXPORT,
    Modifiers::EXTERN,
]);

#[derive(Clone, Copy)]
pub(super) enum DefaultArgument {
    Unchecked(Id<ast::Expression>, ScopeId),
    Checked(ExpressionId),
}

#[derive(Clone, Copy)]
pub(super) struct ParameterInfo {
    pub ty: TypeId,
    pub passing: Passing,
    pub modifiers: Modifiers,
    pub default: Option<DefaultArgument>,
}

type Parameters = SmallVec<[ParameterInfo; 3]>;

pub(super) struct Signature {
    pub result: TypeId,
    modifiers: Modifiers,
    pub parameters: Parameters,
}

/// A body that is not yet checked.
#[derive(Clone, Copy)]
pub(super) struct PendingBody {
    pub syntax: Id<ast::Function>,
    pub scope: ScopeId,
}

#[derive(Clone)]
pub(super) struct FunctionInfo {
    /// Without `this`.
    pub parameters: Parameters,
    pub owner: Option<StructId>,
    pub is_const: bool,
    pub returns_const: bool,
    pub pending: Option<PendingBody>,
    /// Part of a template, so its body is checked only if it is called.
    pub is_lazy: bool,
    pub is_requested: bool,
    /// The id in `[[vk::ext_type_def]]`.
    pub defined_type: Option<u32>,
}

impl Checker<'_> {
    pub(super) fn function_declaration(&mut self, id: Id<ast::Function>) -> Checked<()> {
        let syntax = &self.ast[id];
        let name = syntax.declarator.name;
        if self.in_function() {
            // In an instance, the prototype dates from where the template stands.
            let now = *self.scopes.now;
            *self.scopes.now = now.min(self.horizon());
            let result =
                self.within(self.scopes.namespace_of(self.context.scope), |this| this.function_declaration(id));
            *self.scopes.now = now;
            return result;
        }
        if let Some(home) = self.resolve_qualifier(&self.ast[syntax.declarator.qualifier])? {
            let scope = self.definition_scope(home);
            return self.within(scope, |this| this.out_of_line_definition(id, home));
        }
        let owner = self.scopes.get(self.context.scope).owner;
        self.check_operator(name, owner.is_some())?;
        let signature = self.signature(syntax).inspect_err(|_| self.poison(name.symbol))?;
        let set = self.overload_set(name)?;
        let function = self.earlier_declaration(set, &signature, syntax)?.unwrap_or_else(|| {
            let function = self.new_function(syntax, &signature, owner);
            self.add_overload(set, Overload::Function(function));
            function
        });
        self.redeclare(function, id, signature)
    }

    fn out_of_line_definition(&mut self, id: Id<ast::Function>, home: ScopeId) -> Checked<()> {
        let syntax = &self.ast[id];
        let (name, signature) = (syntax.declarator.name, self.signature(syntax)?);
        let earlier = match self.scopes.own(home, name.symbol) {
            Some(Entity::Functions(set)) => self.earlier_declaration(set, &signature, syntax)?,
            _ => None,
        };
        let Some(function) = earlier else {
            return self.fail_on_name(name, "this definition of {} matches no declaration");
        };
        let (is_lazy, is_defined) = (self.functions[function.index()].is_lazy, &mut self.program[function].is_defined);
        // A method of one instance may be specialised, and that wins over the template's own definition.
        if is_lazy && *is_defined && self.context.instantiation.is_some() {
            return Ok(());
        }
        *is_defined &= !is_lazy;
        self.redeclare(function, id, signature)
    }

    pub(super) fn check_operator(&mut self, name: ast::Name, is_member: bool) -> Checked<()> {
        let is_symbol = |rest: &&str| rest.starts_with(|letter: char| letter.is_ascii_punctuation() && letter != '_');
        let Some(spelling) = self.text(name.symbol).strip_prefix("operator").filter(is_symbol) else { return Ok(()) };
        if matches!(
            spelling,
            "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" | "++" | "--" | "->"
        ) {
            return self.fail_on_name(name, "{} cannot be overloaded");
        }
        if is_member { Ok(()) } else { self.fail_on_name(name, "{} can only be overloaded as a member of a struct") }
    }

    fn earlier_declaration(
        &mut self,
        set: u32,
        signature: &Signature,
        syntax: &ast::Function,
    ) -> Checked<Option<FunctionId>> {
        let types = signature.parameters.iter().map(|parameter| parameter.ty);
        let earlier = self.overloads_taking(set, types, Moment::END).into_iter().find_map(|overload| {
            let Overload::Function(function) = overload else { return None };
            let info = &self.functions[function.index()];
            // A method hides one that `using` brought from a base.
            let is_own = self.scopes.get(self.context.scope).owner.is_none_or(|owner| info.owner == Some(owner));
            (is_own
                && info.is_const == syntax.is_const
                && self.same_parameters(&info.parameters, &signature.parameters))
            .then_some(function)
        });
        match earlier {
            Some(function) if !self.types.same(self.program[function].result, signature.result) => {
                let error =
                    Diagnostic::error(syntax.declarator.name.span, "overloads cannot differ only in their result type");
                Err(self.report(error.with_note(self.program[function].span, "the earlier declaration is here")))
            }
            _ => Ok(earlier),
        }
    }

    pub(super) fn same_parameters(&self, first: &[ParameterInfo], second: &[ParameterInfo]) -> bool {
        first.len() == second.len()
            && first
                .iter()
                .zip(second)
                .all(|(one, other)| self.types.same(one.ty, other.ty) && one.passing == other.passing)
    }

    pub(super) fn signature(&mut self, syntax: &ast::Function) -> Checked<Signature> {
        let name = syntax.declarator.name;
        if matches!(syntax.specifiers.base, ast::BaseType::Struct(id) if self.ast[id].members.is_some()) {
            return self.fail(syntax.specifiers.span, "a struct cannot be defined in a function's result type");
        }
        let (element, modifiers) = self.specifiers(&syntax.specifiers)?;
        let result = self.with_dimensions(element, syntax.declarator.dimensions)?;
        self.lint_declarator(result, &syntax.specifiers, &syntax.declarator);
        self.allow_modifiers(modifiers, FUNCTION_MODIFIERS, name, "a function")?;
        self.check_coherence(result, modifiers, name.span)?;
        if matches!(self.types.kind(result), Kind::String | Kind::Array(_, None) | Kind::Subobject(_) | Kind::Effect) {
            return self.fail_on_type(name.span, "a function cannot return {}", result);
        }
        let mut parameters = Parameters::with_capacity(syntax.parameters.len());
        for parameter in &self.ast[syntax.parameters] {
            parameters.push(self.parameter_info(parameter, syntax)?);
        }
        Ok(Signature { result, modifiers, parameters })
    }

    fn has_vk_attribute(&self, specifiers: &ast::Specifiers, name: &str) -> bool {
        let mut attributes = self.ast[specifiers.attributes].iter();
        attributes.any(|attribute| self.text(attribute.name.symbol) == name) && self.target().has_vk_namespace
    }

    fn parameter_info(&mut self, syntax: &ast::Parameter, function: &ast::Function) -> Checked<ParameterInfo> {
        let name = syntax.declarator.name;
        let (element, modifiers) = self.specifiers(&syntax.specifiers)?;
        let ty = self.with_dimensions(element, syntax.declarator.dimensions)?;
        self.lint_declarator(ty, &syntax.specifiers, &syntax.declarator);
        self.allow_modifiers(modifiers, PARAMETER_MODIFIERS, name, "a parameter")?;
        self.check_coherence(ty, modifiers, name.span)?;
        if matches!(self.types.kind(ty), Kind::Void | Kind::Subobject(_) | Kind::Effect)
            || self.types.kind(ty) == Kind::String && !self.target().has_vk_namespace
        {
            return self.fail_on_type(name.span, "a parameter cannot have the type {}", ty);
        }
        // DXC heeds the attribute only where a call is one instruction.
        let is_reference = self.has_vk_attribute(&syntax.specifiers, "ext_reference")
            && ["ext_instruction", "ext_type_def"].iter().any(|it| self.has_vk_attribute(&function.specifiers, it));
        let passing = match (modifiers.has(Modifiers::IN), modifiers.has(Modifiers::OUT)) {
            _ if modifiers.has(Modifiers::GROUPSHARED) || is_reference => Passing::Reference,
            (_, false) => Passing::In,
            (false, true) => Passing::Out,
            (true, true) => Passing::InOut,
        };
        self.check_direction(ty, syntax.specifiers.modifiers, passing, name.span)?;
        let default = syntax
            .declarator
            .initializer
            .map(|value| DefaultArgument::Unchecked(value, self.scopes.freeze(self.context.scope)));
        Ok(ParameterInfo { ty, passing, modifiers, default })
    }

    fn check_direction(&mut self, ty: TypeId, modifiers: Modifiers, passing: Passing, span: Span) -> Checked<()> {
        let roles = modifiers & STAGE_ROLES;
        let message = match passing {
            _ if roles.count() > 1 => "a parameter can have only one primitive type or mesh role".to_owned(),
            Passing::Out | Passing::InOut if modifiers.has(Modifiers::UNIFORM | Modifiers::CONST) => {
                format!("an output cannot be '{}'", (modifiers & (Modifiers::UNIFORM | Modifiers::CONST)).spelling())
            }
            Passing::In | Passing::Out if matches!(self.types.kind(ty), Kind::Stream(..)) => {
                "a stream must be an 'inout' parameter".to_owned()
            }
            Passing::In | Passing::InOut
                if roles.has(Modifiers::INDICES | Modifiers::VERTICES | Modifiers::PRIMITIVES) =>
            {
                format!("'{}' must be an 'out' parameter", roles.spelling())
            }
            Passing::Out | Passing::InOut if roles.has(Modifiers::PAYLOAD) => {
                "'payload' must be an 'in' parameter".to_owned()
            }
            _ => return Ok(()),
        };
        self.fail(span, message)
    }

    pub(super) fn new_function(
        &mut self,
        syntax: &ast::Function,
        signature: &Signature,
        owner: Option<StructId>,
    ) -> FunctionId {
        let is_lazy = self.context.instantiation.is_some();
        let name = syntax.declarator.name;
        self.program.functions.push(Function {
            name: name.symbol,
            qualifier: self.scopes.qualifier(self.context.scope),
            has_this: owner.is_some() && !signature.modifiers.has(Modifiers::STATIC),
            parameters: Vec::new(),
            result: signature.result,
            result_varying: Varying::default(),
            body: None,
            is_defined: false,
            has_errors: false,
            is_member: owner.is_some(),
            is_static: false,
            is_export: false,
            is_precise: false,
            is_inline: false,
            is_no_inline: false,
            is_template_instance: is_lazy || owner.is_some_and(|owner| self.structs[owner.index()].is_specialized),
            result_coherence: super::variable::coherence(signature.modifiers),
            attributes: None,
            span: name.span,
        });
        self.functions.push(FunctionInfo {
            parameters: signature.parameters.clone(),
            owner,
            is_const: syntax.is_const,
            returns_const: signature.modifiers.has(Modifiers::CONST),
            pending: None,
            is_lazy,
            is_requested: false,
            defined_type: None,
        });
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// Declares a template's instance, leaving its body until it is called or specialised.
    pub(super) fn declare_instance(
        &mut self,
        function: FunctionId,
        syntax: &ast::Function,
        signature: Signature,
    ) -> Checked<()> {
        self.describe_interface(function, syntax, signature.modifiers)
    }

    /// Takes in one declaration or definition of `function`.
    pub(super) fn redeclare(
        &mut self,
        function: FunctionId,
        id: Id<ast::Function>,
        mut signature: Signature,
    ) -> Checked<()> {
        let syntax = &self.ast[id];
        let (name, info) = (syntax.declarator.name, &mut self.functions[function.index()]);
        for (new, old) in signature.parameters.iter_mut().zip(&info.parameters) {
            new.default = new.default.or(old.default);
        }
        info.parameters = signature.parameters;
        match (self.program[function].is_defined, syntax.body) {
            (true, Some(_)) => {
                let error = Diagnostic::error(name.span, format!("redefinition of '{}'", self.text(name.symbol)));
                return Err(self.report(error.with_note(self.program[function].span, "the earlier definition is here")));
            }
            (false, Some(_)) => {
                self.program[function].is_defined = true;
                info.pending = Some(PendingBody { syntax: id, scope: self.context.scope });
                (self.program[function].span, self.program[function].result) = (name.span, signature.result);
            }
            _ => {}
        }
        self.record(name.span, Meaning::Function(function), self.program[function].span);
        let node = &mut self.program[function];
        node.is_static |= signature.modifiers.has(Modifiers::STATIC);
        node.is_export |= signature.modifiers.has(Modifiers::EXPORT);
        node.is_inline |= signature.modifiers.has(Modifiers::INLINE);
        node.is_precise |= signature.modifiers.has(Modifiers::PRECISE);
        if node.is_static && node.is_export && self.functions[function.index()].owner.is_none() {
            return self.fail(name.span, "a function cannot be both 'static' and 'export'");
        }
        let described = self.describe_interface(function, syntax, signature.modifiers);
        if syntax.body.is_some() && !self.functions[function.index()].is_lazy && described.is_ok() {
            if self.open_structs > 0 { self.waiting_methods.push(function) } else { self.check_body(function) }
        }
        described
    }

    /// Builds the parameters, semantics and attributes. What a definition leaves out, it keeps from the prototype.
    fn describe_interface(
        &mut self,
        function: FunctionId,
        syntax: &ast::Function,
        modifiers: Modifiers,
    ) -> Checked<()> {
        if self.program[function].body.is_some() {
            return Ok(());
        }
        let (info, ast) = (&self.functions[function.index()], self.ast);
        let mut parameters = Vec::with_capacity(info.parameters.len() + 1);
        if let Some(owner) = info.owner.filter(|_| self.program[function].has_this) {
            let constness = if info.is_const { Modifiers::CONST } else { Modifiers::NONE };
            let name = ast::Name { symbol: self.interner.intern("this"), span: syntax.declarator.name.span };
            parameters.push(plain_parameter(
                self.add_local(name, self.structs[owner.index()].ty, constness),
                Passing::Reference,
            ));
        }
        for (index, written) in ast[syntax.parameters].iter().enumerate() {
            let mut parameter = self.parameter(written, self.functions[function.index()].parameters[index])?;
            if let Some(earlier) = self.program[function]
                .parameters
                .get_mut(parameters.len())
                .filter(|_| parameter.varying.semantic.is_none())
            {
                parameter.varying.semantic = earlier.varying.semantic.take();
            }
            parameters.push(parameter);
        }
        self.program[function].parameters = parameters;
        let mut attributes = self.attributes(syntax.specifiers.attributes, Subject::Function)?;
        let mut varying =
            self.varying(modifiers, syntax.declarator.annotations, attributes.as_deref_mut(), syntax.declarator.name)?;
        let earlier = std::mem::take(&mut self.program[function].result_varying);
        (varying.semantic, varying.vulkan) = (varying.semantic.or(earlier.semantic), varying.vulkan.or(earlier.vulkan));
        self.program[function].result_varying = varying;
        if let Some(attributes) = attributes {
            self.apply_function_attributes(function, *attributes);
        }
        self.check_defaults(function, &ast[syntax.parameters])
    }

    fn parameter(&mut self, syntax: &ast::Parameter, info: ParameterInfo) -> Checked<Parameter> {
        let (name, modifiers) = (syntax.declarator.name, info.modifiers);
        if syntax.specifiers.attributes.is_empty()
            && syntax.declarator.annotations.is_empty()
            && !modifiers.has(INTERPOLATIONS | STAGE_ROLES | Modifiers::UNIFORM)
        {
            return Ok(plain_parameter(self.add_local(name, info.ty, modifiers), info.passing));
        }
        let mut attributes = self.attributes(syntax.specifiers.attributes, Subject::Parameter)?;
        let local = self.add_local(name, info.ty, modifiers);
        if let Some(spirv) = attributes.as_ref().map(|it| &it.spirv).filter(|spirv| spirv.storage_class.is_some()) {
            self.program[local].spirv = Some(Box::new(spirv.clone()));
        }
        Ok(Parameter {
            is_uniform: modifiers.has(Modifiers::UNIFORM),
            is_literal: attributes.as_ref().is_some_and(|attributes| attributes.is_literal),
            primitive: PRIMITIVES.iter().find(|row| modifiers.has(row.0)).map(|row| row.1),
            mesh_role: MESH_ROLES.iter().find(|row| modifiers.has(row.0)).map(|row| row.1),
            port: attributes.as_mut().and_then(|attributes| attributes.port.take()),
            varying: self.varying(modifiers, syntax.declarator.annotations, attributes.as_deref_mut(), name)?,
            ..plain_parameter(local, info.passing)
        })
    }

    fn check_defaults(&mut self, function: FunctionId, written: &[ast::Parameter]) -> Checked<()> {
        let info = &self.functions[function.index()];
        let Some(first) = info.parameters.iter().position(|parameter| parameter.default.is_some()) else {
            return Ok(());
        };
        if let Some(gap) = (first..written.len()).find(|&index| info.parameters[index].default.is_none()) {
            return self.fail(
                written[gap].declarator.name.span,
                "this parameter needs a default value, because an earlier one has one",
            );
        }
        if info.is_lazy || self.open_structs > 0 {
            return Ok(());
        }
        (first..written.len()).try_for_each(|index| self.default_argument(function, index).map(drop))
    }

    pub(super) fn default_argument(&mut self, function: FunctionId, index: usize) -> Checked<ExpressionId> {
        let parameter = self.functions[function.index()].parameters[index];
        let value = match parameter.default.ok_or(Failed)? {
            DefaultArgument::Checked(value) => value,
            DefaultArgument::Unchecked(syntax, scope) => {
                let syntax = &self.ast[syntax];
                self.deeper(16, syntax.span, |this| this.within(scope, |this| this.initializer(parameter.ty, syntax)))?
            }
        };
        self.functions[function.index()].parameters[index].default = Some(DefaultArgument::Checked(value));
        Ok(value)
    }

    pub(super) fn check_body(&mut self, function: FunctionId) {
        let Some(pending) = self.functions[function.index()].pending.take() else { return };
        let Some(body) = self.ast[pending.syntax].body else { return };
        // The stack of statements is shared only to save allocating one for each body.
        let own = Body { statements: std::mem::take(&mut self.body.statements), ..Body::default() };
        let (outer, errors_before) = (std::mem::replace(&mut self.body, own), self.reports.errors);
        self.within(pending.scope, |this| {
            (this.context.function, this.context.flow.is_reachable) = (Some(function), true);
            let entered = this.enter_function(function);
            this.account_for(entered);
            let (mark, errors) = (this.body.statements.len(), this.reports.errors);
            this.statement_list(body.statements);
            this.program[function].body = Some(this.take_block(mark));
            this.lint_body(function, body.end);
            if this.context.flow.is_reachable
                && this.program[function].result != types::VOID
                && this.reports.errors == errors
            {
                this.warn("return-type", body.end, "control reaches the end of a function that must return a value");
            }
        });
        self.settle_conversions();
        self.program[function].has_errors = self.reports.errors != errors_before;
        self.body = Body { statements: std::mem::take(&mut self.body.statements), ..outer };
    }

    fn enter_function(&mut self, function: FunctionId) -> Checked<()> {
        let Function { result, span, has_this, .. } = self.program[function];
        let mut outcome = if result == types::VOID { Ok(()) } else { self.require_complete(result, span) };
        for index in 0..self.program[function].parameters.len() {
            let local = self.program[function].parameters[index].local;
            let crate::tree::Local { name: symbol, ty, span, .. } = self.program[local];
            if has_this && index == 0 {
                self.context.this = Some(local);
                continue;
            }
            let complete = self.require_complete(ty, span);
            let entity = if complete.is_ok() { Entity::Local(local) } else { Entity::Poisoned };
            outcome = outcome.and(complete).and(self.declare(ast::Name { symbol, span }, entity));
        }
        outcome
    }
}

fn plain_parameter(local: LocalId, passing: Passing) -> Parameter {
    Parameter {
        local,
        passing,
        is_uniform: false,
        is_literal: false,
        primitive: None,
        mesh_role: None,
        port: None,
        varying: Varying::default(),
    }
}
