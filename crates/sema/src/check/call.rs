//! Calls, and the choice among overloads.

use super::overloads::{Candidates, Overload};
use super::scope::{Moment, Wanted};
use super::template::{TemplateArgument, TemplateArguments};
use super::*;
use crate::tree::{Argument, CastKind, Passing, Role, SpirvOperand, Storage};

const MAX_CANDIDATE_NOTES: usize = 12;

/// Which candidates count as able to take a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    /// Those that DXC takes.
    Strict,
    /// A literal yields to another argument for the same template parameter, and an output need not be writable.
    /// These serve only a call that nothing takes strictly, to accept it or to say exactly what is wrong.
    Lenient,
}

/// How well a candidate fits: the lower the better, field by field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    cost: u64,
    inexactness: u32,
    is_template: bool,
}

impl Fit {
    const PERFECT: Fit = Fit { cost: 0, inexactness: 0, is_template: false };
}

/// Overload sets, each with how much of it can be seen.
type Sets = SmallVec<[(u32, Moment); 2]>;

/// The candidates that fit best, with the function that each comes to.
type Winners = SmallVec<[(Overload, FunctionId); 2]>;

struct Call<'a> {
    segment: &'a ast::Segment,
    object: Option<ExpressionId>,
    operands: &'a [ExpressionId],
}

fn add_set(entity: Entity, horizon: Moment, sets: &mut Sets) {
    let Entity::Functions(set) = entity else { return };
    match sets.iter_mut().find(|known| known.0 == set) {
        Some(known) => known.1 = known.1.max(horizon),
        None => sets.push((set, horizon)),
    }
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        callee: Id<ast::Expression>,
        arguments: List<ast::Expression>,
    ) -> Checked<ExpressionId> {
        let object = match self.ast[callee].kind {
            ast::ExpressionKind::Member(object, _) | ast::ExpressionKind::MemberPath(object, _) => {
                Some(self.operand(object))
            }
            ast::ExpressionKind::Name(_) | ast::ExpressionKind::Path(_) | ast::ExpressionKind::Type(_) => None,
            _ => Some(self.operand(callee)),
        };
        let operands = self.operands(arguments);
        self.resolve_call(callee, object.transpose()?, &operands?)
    }

    #[inline(never)]
    fn resolve_call(
        &mut self,
        callee: Id<ast::Expression>,
        object: Option<ExpressionId>,
        operands: &[ExpressionId],
    ) -> Checked<ExpressionId> {
        let (ast, span) = (self.ast, self.ast[callee].span);
        let plain = |symbol| [ast::Segment { name: ast::Name { symbol, span }, arguments: None }];
        match (ast[callee].kind, object) {
            (ast::ExpressionKind::Name(symbol), _) => match self.scopes.unhidden_type(symbol) {
                Some((ty, modifiers)) => {
                    self.record_use(ast::Name { symbol, span }, None, Entity::Type(ty, modifiers));
                    self.construct(ty, operands, span)
                }
                None => self.call_by_name(callee, &plain(symbol), operands),
            },
            (ast::ExpressionKind::Path(path), _) => self.call_by_name(callee, &ast[path], operands),
            (ast::ExpressionKind::Member(_, symbol), Some(object)) => {
                self.call_member(object, &plain(symbol), operands)
            }
            (ast::ExpressionKind::MemberPath(_, path), Some(object)) => self.call_member(object, &ast[path], operands),
            (ast::ExpressionKind::Type(name), _) => {
                let ty = self.type_name(&ast[name])?;
                self.construct(ty, operands, span)
            }
            (_, object) => self.call_value(object.ok_or(Failed)?, operands, span),
        }
    }

    fn call_value(&mut self, value: ExpressionId, operands: &[ExpressionId], span: Span) -> Checked<ExpressionId> {
        let call = self.overloaded_operator("()", value, operands, span);
        call.unwrap_or_else(|| self.fail_on_type(span, "a value of type {} cannot be called", self.type_of(value)))
    }

    fn call_by_name(
        &mut self,
        callee: Id<ast::Expression>,
        path: &[ast::Segment],
        operands: &[ExpressionId],
    ) -> Checked<ExpressionId> {
        let (segment, qualifier) = path.split_last().ok_or(Failed)?;
        let name = segment.name;
        let scope = self.resolve_qualifier(qualifier)?;
        let meanings = match scope {
            Some(scope) => self.member_meanings(scope, name.symbol, Wanted::Anything),
            None => self.meanings(name.symbol, Wanted::Anything),
        };
        let (mut sets, mut intrinsic, found) = (Sets::new(), None, self.as_one(&meanings));
        match found {
            Some(Entity::Functions(_)) => meanings.iter().for_each(|&it| add_set(it, self.horizon(), &mut sets)),
            Some(Entity::Intrinsic(found)) => intrinsic = Some(found),
            None => {}
            Some(_)
                if scope.is_none() && segment.arguments.is_none() && self.is_call_past_variable(found, name.symbol) => {
            }
            Some(entity) => {
                return self.usable(entity, name, scope).and_then(|it| self.call_entity(it, segment, operands));
            }
        }
        let is_method = sets.first().is_some_and(|&(set, _)| self.holds_methods(set));
        if scope.is_none() && !is_method {
            self.add_associated_sets(callee, name.symbol, operands, &mut sets);
        }
        if !is_method
            && scope.is_none_or(|scope| scope == ScopeId::GLOBAL)
            && let Some(Entity::Intrinsic(hidden)) = self.builtin(name.symbol)
        {
            intrinsic = Some(hidden);
        }
        match intrinsic {
            Some(intrinsic) if sets.is_empty() => self.call_intrinsic(intrinsic, segment, operands),
            // As in DXC, an intrinsic that can take the arguments wins over any function of the same name.
            Some(intrinsic)
                if self
                    .on_trial(|this| this.match_intrinsic(intrinsic, segment, operands))
                    .is_ok_and(|matched| matched.is_some()) =>
            {
                let call = Call { segment, object: None, operands };
                if self.options.optional_warnings && self.on_trial(|this| this.call_overloaded(&sets, &call)).is_ok() {
                    let message = format!(
                        "this calls the intrinsic '{}', and not the program's function of that name",
                        self.text(name.symbol)
                    );
                    self.advise("hidden-function", name.span, message);
                }
                self.call_intrinsic(intrinsic, segment, operands)
            }
            None if sets.is_empty() => Err(self.undeclared(name, scope, "function")),
            _ => self.call_overloaded(&sets, &Call { segment, object: None, operands }),
        }
    }

    /// A field may share its name with an intrinsic that the struct's methods call.
    fn is_call_past_variable(&mut self, found: Option<Entity>, symbol: Symbol) -> bool {
        let is_number = match found {
            Some(Entity::Field(owner, index)) => {
                self.types.numeric(self.program[owner].fields[index as usize].ty).is_some()
            }
            _ => false,
        };
        is_number && matches!(self.builtin(symbol), Some(Entity::Intrinsic(_)))
    }

    fn call_entity(
        &mut self,
        entity: Entity,
        segment: &ast::Segment,
        operands: &[ExpressionId],
    ) -> Checked<ExpressionId> {
        let span = segment.name.span;
        match entity {
            Entity::PointerCast { is_static } => self.pointer_cast(is_static, segment, operands),
            _ if self.is_type(entity) => {
                let (ty, _) = self.entity_type(entity, segment)?;
                self.construct(ty, operands, span)
            }
            _ => {
                let value = self.entity_value(entity, segment)?;
                self.call_value(value, operands, span)
            }
        }
    }

    fn holds_methods(&self, set: u32) -> bool {
        self.overloads.all(set).next().is_some_and(|overload| match overload {
            Overload::Function(function) => self.functions[function.index()].owner.is_some(),
            Overload::Template(template) => self.templates[template].owner.is_some(),
        })
    }

    /// Argument-dependent lookup: the overloads in the namespaces of the arguments' types. It alone can find what was
    /// declared after a template, and only for arguments that depend on the template's parameters.
    fn add_associated_sets(
        &mut self,
        callee: Id<ast::Expression>,
        symbol: Symbol,
        operands: &[ExpressionId],
        sets: &mut Sets,
    ) {
        if !self.scopes.is_in_some_namespace(symbol) {
            return;
        }
        let is_frozen = self.horizon() != Moment::END && !self.templates.is_dependent_call(callee);
        let horizon = if is_frozen { self.horizon() } else { Moment::END };
        let mut add = |this: &Self, namespace| {
            let entity = this.scopes.visible(namespace, symbol, Wanted::Anything, horizon);
            entity.into_iter().for_each(|entity| add_set(entity, horizon, sets));
        };
        let mut types: SmallVec<[TypeId; 8]> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        let mut next = 0;
        while let Some(&ty) = types.get(next) {
            next += 1;
            let ty = self.types.innermost(ty);
            let namespace = match self.types.kind(ty) {
                Kind::Void | Kind::String | Kind::Numeric(Numeric { shape: Shape::Scalar, .. }, _) => continue,
                // Vectors, matrices and resources are structs of the global namespace in DXC.
                Kind::Numeric(..) => {
                    add(self, ScopeId::GLOBAL);
                    continue;
                }
                Kind::Struct(id) => self.scopes.namespace_of(self.structs[id.index()].scope),
                Kind::Enum(index, _) => self.scopes.namespace_of(self.enums[index as usize].scope),
                Kind::BufferPointer { .. } | Kind::Spirv(_) | Kind::SpirvConstant { .. } => ScopeId::VULKAN,
                _ => ScopeId::GLOBAL,
            };
            add(self, namespace);
            let arguments = self.template_parts(ty).into_iter().flat_map(|(_, arguments)| arguments);
            let arguments = arguments.filter_map(|argument| match argument {
                TemplateArgument::Type(ty) | TemplateArgument::Qualified(ty, _) => Some(ty),
                _ => None,
            });
            for related in arguments.chain(self.base_of(ty)) {
                if !types.contains(&related) {
                    types.push(related);
                }
            }
        }
    }

    fn call_member(
        &mut self,
        object: ExpressionId,
        path: &[ast::Segment],
        operands: &[ExpressionId],
    ) -> Checked<ExpressionId> {
        let segment = path.last().ok_or(Failed)?;
        let object = self.look_through_buffer(object);
        let Some(owner) = self.types.as_struct(self.type_of(object)) else {
            return self.call_builtin_method(object, segment, operands);
        };
        match self.member_by_path(owner, path)? {
            Entity::Functions(set) => self.call_method(set, segment, object, operands),
            Entity::Field(owner, index) => {
                let field = self.field(object, owner, index, segment.name)?;
                self.call_value(field, operands, segment.name.span)
            }
            _ => self.fail_on_name(segment.name, "{} is not a method"),
        }
    }

    pub(super) fn call_method(
        &mut self,
        set: u32,
        segment: &ast::Segment,
        object: ExpressionId,
        operands: &[ExpressionId],
    ) -> Checked<ExpressionId> {
        self.call_overloaded(&[(set, Moment::END)], &Call { segment, object: Some(object), operands })
    }

    fn call_overloaded(&mut self, sets: &[(u32, Moment)], call: &Call) -> Checked<ExpressionId> {
        let explicit =
            call.segment.arguments.map(|arguments| self.exact_arguments(&self.ast[arguments])).transpose()?;
        let mut winners = if explicit.is_none() { self.perfect_matches(sets, call) } else { Winners::new() };
        if winners.is_empty() {
            let mut candidates = Candidates::new();
            for &(set, horizon) in sets {
                self.add_viable_overloads(set, call.operands, horizon, &mut candidates);
            }
            if candidates.iter().all(|candidate| matches!(candidate, Overload::Template(_)))
                && let Some(operands) = self.strings_as_characters(call.operands)
            {
                return self.call_overloaded(sets, &Call { operands: &operands, ..*call });
            }
            winners = self.best_fits(&candidates, explicit.as_ref(), call, Rules::Strict);
            // DXC gives up here, so a trial must too, or it would choose another specialisation.
            if winners.is_empty() && self.reports.trials == 0 {
                winners = self.best_fits(&candidates, explicit.as_ref(), call, Rules::Lenient);
            }
        }
        match winners[..] {
            [] => Err(self.no_match(sets, explicit.as_ref(), call)),
            [(_, function)] => self.finish_call(function, call),
            [(_, first), (_, second), ..] => match self.break_tie(&winners, call) {
                Some(function) => self.finish_call(function, call),
                None => Err(self.ambiguous_call([first, second], call)),
            },
        }
    }

    /// Plain functions that convert nothing. No other can win or tie, and working out its costs is most of a call.
    fn perfect_matches(&mut self, sets: &[(u32, Moment)], call: &Call) -> Winners {
        let mut winners = Winners::new();
        for &(set, horizon) in sets {
            let types = call.operands.iter().map(|&operand| self.type_of(operand));
            for candidate in self.overloads_taking(set, types, horizon) {
                if self.converts_nothing(candidate, call)
                    && let Some((Fit::PERFECT, function)) = self.try_candidate(candidate, None, call, Rules::Strict)
                    && !winners.contains(&(candidate, function))
                {
                    winners.push((candidate, function));
                }
            }
        }
        winners
    }

    fn best_fits(
        &mut self,
        candidates: &[Overload],
        explicit: Option<&TemplateArguments>,
        call: &Call,
        rules: Rules,
    ) -> Winners {
        let (mut least, mut winners) = (None, Winners::new());
        for &candidate in candidates {
            let Some((fit, function)) = self.try_candidate(candidate, explicit, call, rules) else { continue };
            if least.is_none_or(|least| fit < least) {
                least = Some(fit);
                winners.clear();
            }
            if least == Some(fit) && !winners.contains(&(candidate, function)) {
                winners.push((candidate, function));
            }
        }
        winners
    }

    /// The most specialised of several templates, or the method of the most derived struct.
    fn break_tie(&mut self, winners: &Winners, call: &Call) -> Option<FunctionId> {
        let template = |winner: &(Overload, _)| if let Overload::Template(id) = winner.0 { Some(id) } else { None };
        if let Some(templates) = winners.iter().map(template).collect::<Option<Vec<_>>>() {
            return self.most_specialized_function(&templates, call.operands.len()).map(|index| winners[index].1);
        }
        let owner = |function: FunctionId| self.functions[function.index()].owner.map(|id| self.structs[id.index()].ty);
        let hides =
            |one, other| owner(one).zip(owner(other)).and_then(|(one, other)| self.steps_to_base(one, other)) > Some(0);
        let functions = || winners.iter().map(|winner| winner.1);
        functions().find(|&one| functions().all(|other| other == one || hides(one, other)))
    }

    /// Whether this is a plain function whose parameters have the types of the arguments.
    #[inline]
    fn converts_nothing(&self, candidate: Overload, call: &Call) -> bool {
        let Overload::Function(function) = candidate else { return false };
        call.operands.iter().zip(&self.functions[function.index()].parameters).all(|(&operand, parameter)| {
            let given = self.type_of(operand);
            given == parameter.ty || self.types.same(self.concrete_type(given), parameter.ty)
        })
    }

    fn try_candidate(
        &mut self,
        candidate: Overload,
        explicit: Option<&TemplateArguments>,
        call: &Call,
        rules: Rules,
    ) -> Option<(Fit, FunctionId)> {
        let function = match candidate {
            Overload::Function(_) if explicit.is_some() => return None,
            Overload::Function(function) => function,
            Overload::Template(template) => {
                let types: SmallVec<[TypeId; 8]> = call.operands.iter().map(|&operand| self.type_of(operand)).collect();
                let explicit = explicit.map_or(&[][..], |explicit| explicit);
                self.deduce_function(template, explicit, &types, rules, call.segment.name.span).ok()?
            }
        };
        let info = &self.functions[function.index()];
        if info.parameters.get(call.operands.len()..)?.iter().any(|omitted| omitted.default.is_none()) {
            return None;
        }
        let is_unwritable_output = |(&operand, parameter): (&ExpressionId, &function::ParameterInfo)| {
            matches!(parameter.passing, Passing::Out | Passing::InOut) && self.is_read_only(operand)
        };
        if rules == Rules::Strict
            && info.owner.is_none()
            && call.operands.iter().zip(&info.parameters).any(is_unwritable_output)
        {
            return None;
        }
        let mut fit =
            self.fit(call.operands, info.parameters.iter().map(|parameter| (parameter.ty, parameter.passing)))?;
        if info.is_const
            != call.object.map_or(self.context.this.is_some_and(|this| self.program[this].is_const), |object| {
                self.is_const(object)
            })
        {
            fit.inexactness += u32::from(info.owner.is_some());
        }
        Some((Fit { is_template: matches!(candidate, Overload::Template(_)), ..fit }, function))
    }

    pub(super) fn is_const(&self, object: ExpressionId) -> bool {
        match self.program[object].kind {
            ExpressionKind::Local(local) => self.program[local].is_const,
            ExpressionKind::Global(global) => self.program[global].is_const,
            ExpressionKind::Field(base, _) | ExpressionKind::Index(base, _) => self.is_const(base),
            _ => false,
        }
    }

    /// Whether this is a constant, a uniform or the result of a computation.
    fn is_read_only(&self, operand: ExpressionId) -> bool {
        use ExpressionKind::*;
        match self.program[operand].kind {
            Local(local) => self.program[local].is_const,
            Global(global) => self.is_const_global(global),
            Field(base, _) | Swizzle(base, _) | MatrixSwizzle(base, _) | Index(base, _) => self.is_read_only(base),
            Constant(_) | Unary(..) | Binary(..) | Construct(_) | Call(..) | Intrinsic(..) => true,
            _ => false,
        }
    }

    /// DXC lets a method's output be anything. What cannot be written is copied, but a `const` local really changes.
    fn method_output(&mut self, operand: ExpressionId, parameter: TypeId) -> Checked<Argument> {
        let mut root = operand;
        while let ExpressionKind::Field(base, _) | ExpressionKind::Index(base, _) = self.program[root].kind {
            root = base;
        }
        let mut value = self.convert(operand, parameter)?;
        if !matches!(self.program[root].kind, ExpressionKind::Local(_)) {
            let copied = Run::append(&mut self.program.operands, [value]);
            value = self.add(ExpressionKind::Construct(copied), parameter, self.span_of(operand));
        }
        Ok(Argument { value, parameter, passing: Passing::Reference, role: Role::Operand })
    }

    fn fit(&self, operands: &[ExpressionId], parameters: impl Iterator<Item = (TypeId, Passing)>) -> Option<Fit> {
        let mut fit = Fit::PERFECT;
        for (&operand, (parameter, passing)) in operands.iter().zip(parameters) {
            let given = self.type_of(operand);
            if given != parameter {
                fit.cost = fit.cost.saturating_add(self.argument_cost(given, parameter, passing)?);
                fit.inexactness += self.inexactness(self.concrete_type(given), parameter);
            }
        }
        Some(fit)
    }

    /// Among equally costly conversions, the nearer width wins.
    fn inexactness(&self, given: TypeId, parameter: TypeId) -> u32 {
        let ranks = self.types.numeric(given).zip(self.types.numeric(parameter));
        u32::from(!self.types.same(given, parameter))
            + ranks.map_or(0, |(from, to)| from.element.rank().abs_diff(to.element.rank()))
    }

    #[inline]
    pub(super) fn argument_cost(&self, given: TypeId, parameter: TypeId, passing: Passing) -> Option<u64> {
        match passing {
            _ if given == parameter => Some(0),
            Passing::In => self.conversion_cost(given, parameter),
            _ if self.steps_to_base(given, parameter).is_some() => self.conversion_cost(given, parameter),
            Passing::Out => self.conversion_cost(parameter, given),
            Passing::InOut => {
                Some(self.conversion_cost(given, parameter)?.saturating_add(self.conversion_cost(parameter, given)?))
            }
            Passing::Reference => self.types.same(given, parameter).then_some(0),
        }
    }

    pub(super) fn argument(&mut self, operand: ExpressionId, parameter: TypeId, passing: Passing) -> Checked<Argument> {
        let value = match passing {
            Passing::In => self.convert(operand, parameter)?,
            Passing::Out | Passing::InOut if self.is_bound_resource(operand) => {
                self.temporary(parameter, Some(operand), self.span_of(operand))?
            }
            _ => {
                if self
                    .numeric_of(operand)
                    .zip(self.types.numeric(parameter))
                    .is_some_and(|(given, taken)| given.shape.count() > taken.shape.count())
                {
                    return self.fail_on_type(
                        self.span_of(operand),
                        "an output of type {} cannot fill this larger argument",
                        parameter,
                    );
                }
                if passing != Passing::Reference {
                    self.require_writable(operand, self.span_of(operand))?;
                }
                self.upcast(operand, self.steps_to_base(self.type_of(operand), parameter).unwrap_or(0))
            }
        };
        Ok(Argument { value, parameter, passing, role: Role::Operand })
    }

    /// Code passes bound resources as `inout` without meaning to replace them.
    fn is_bound_resource(&self, operand: ExpressionId) -> bool {
        matches!(self.program[operand].kind, ExpressionKind::Global(global) if self.program[global].storage == Storage::Uniform)
            && self.leaves(self.type_of(operand)).has_objects
    }

    fn finish_call(&mut self, function: FunctionId, call: &Call) -> Checked<ExpressionId> {
        let name = call.segment.name;
        self.record(name.span, Meaning::Function(function), self.program[function].span);
        let mut arguments = SmallVec::<[Argument; 8]>::new();
        if let Some(owner) = self.functions[function.index()].owner.filter(|_| self.program[function].has_this) {
            let object = match call.object {
                Some(object) => object,
                None if self.context.this.is_some() => self.this(name.span)?,
                None => return self.fail_on_name(name, "the method {} needs an object"),
            };
            let value = self.as_owner(object, owner, name)?;
            arguments.push(Argument {
                value,
                parameter: self.type_of(value),
                passing: Passing::Reference,
                role: Role::Operand,
            });
        }
        for index in 0..self.functions[function.index()].parameters.len() {
            let function::ParameterInfo { ty, passing, .. } = self.functions[function.index()].parameters[index];
            let operand = call
                .operands
                .get(index)
                .map_or_else(|| self.default_argument(function, index), |&operand| Ok(operand))?;
            if passing == Passing::Reference && !self.is_place(operand) {
                return self
                    .fail(self.span_of(operand), "this argument is passed by reference, so it must be a variable");
            }
            self.lint_argument(function, arguments.len(), operand, name.span);
            let is_method_output =
                matches!(passing, Passing::Out | Passing::InOut) && self.functions[function.index()].owner.is_some();
            arguments.push(match is_method_output && self.is_read_only(operand) {
                true => self.method_output(operand, ty)?,
                false => self.argument(operand, ty, passing)?,
            });
        }
        if self.program[function].attributes.is_some() {
            self.fold_literal_arguments(function, &arguments, name.span)?;
        }
        if let Some(id) = self.functions[function.index()].defined_type {
            return self.define_extension_type(id, &arguments, name.span);
        }
        self.request_body(function, name.span);
        let arguments = Run::append(&mut self.program.arguments, arguments);
        let result = self.add(ExpressionKind::Call(function, arguments), self.program[function].result, name.span);
        self.instantiate_if_pending(self.type_of(result), name.span)?;
        Ok(match call.object.filter(|&object| !self.program[function].has_this && !self.is_place(object)) {
            Some(object) => self.add(ExpressionKind::Comma(object, result), self.type_of(result), name.span),
            None => result,
        })
    }

    fn fold_literal_arguments(&mut self, function: FunctionId, arguments: &[Argument], span: Span) -> Checked<()> {
        for (index, argument) in arguments.iter().enumerate() {
            if self.program[function].parameters.get(index).is_some_and(|parameter| parameter.is_literal)
                && self.types.kind(argument.parameter) != Kind::String
            {
                let Some(value) = self.constant(argument.value) else {
                    return self
                        .fail(span, format!("argument {} is a vk::ext_literal, so it must be a constant", index + 1));
                };
                self.program[argument.value].kind = ExpressionKind::Constant(value);
            }
        }
        Ok(())
    }

    pub(super) fn is_place(&self, expression: ExpressionId) -> bool {
        use ExpressionKind::*;
        match self.program[expression].kind {
            Local(_) | Global(_) | Element { .. } | Contents(_) => true,
            Field(base, _) | Swizzle(base, _) | MatrixSwizzle(base, _) | Index(base, _) => self.is_place(base),
            _ => false,
        }
    }

    /// A call to a `[[vk::ext_type_def]]` function gives the type its operands, and does nothing when run.
    fn define_extension_type(&mut self, id: u32, arguments: &[Argument], span: Span) -> Checked<ExpressionId> {
        let operand = |argument: &Argument| match self.constant(argument.value).zip(self.numeric_of(argument.value)) {
            Some((value, numeric)) => SpirvOperand::Literal(numeric.element.scalar(), value),
            None => SpirvOperand::Type(argument.parameter),
        };
        let operands = arguments.iter().map(operand).collect();
        let defined = self.extension_type(id);
        self.program[defined].operands = operands;
        let nothing = self.add_constant(Constant::Bool(false), Element::Bool, span);
        Ok(self.add(ExpressionKind::Cast(CastKind::Discard, nothing), types::VOID, span))
    }

    #[cold]
    fn ambiguous_call(&mut self, functions: [FunctionId; 2], call: &Call) -> Failed {
        let name = call.segment.name;
        let message = format!(
            "the call to '{}' with ({}) is ambiguous",
            self.text(name.symbol),
            self.describe_operands(call.operands)
        );
        let note = |error: Diagnostic, function: FunctionId| {
            error.with_note(self.program[function].span, format!("candidate: {}", self.describe_function(function)))
        };
        self.report(functions.into_iter().fold(Diagnostic::error(name.span, message), note))
    }

    #[cold]
    fn no_match(&mut self, sets: &[(u32, Moment)], explicit: Option<&TemplateArguments>, call: &Call) -> Failed {
        let name = call.segment.name;
        let message =
            format!("no overload of '{}' takes ({})", self.text(name.symbol), self.describe_operands(call.operands));
        let mut error = Diagnostic::error(name.span, message);
        let types: Vec<_> = call.operands.iter().map(|&operand| self.type_of(operand)).collect();
        let candidates = sets.iter().flat_map(|&(set, horizon)| self.overloads.declared_by(set, horizon));
        for candidate in
            candidates.take(if self.reports.trials == 0 { MAX_CANDIDATE_NOTES } else { 0 }).collect::<Candidates>()
        {
            let function = match candidate {
                Overload::Function(function) => function,
                Overload::Template(template) => {
                    match self.deduce_function(
                        template,
                        explicit.map_or(&[], |it| it),
                        &types,
                        Rules::Lenient,
                        name.span,
                    ) {
                        Ok(function) => function,
                        Err(Failed) => {
                            let reason = self
                                .reports
                                .swallowed
                                .take()
                                .map_or("substitution failed".to_owned(), |error| error.message);
                            error = error.with_note(
                                self.templates[template].name.span,
                                format!("candidate template ignored: {reason}"),
                            );
                            continue;
                        }
                    }
                }
            };
            let note = format!("candidate '{}': {}", self.describe_function(function), self.mismatch(function, &types));
            error = error.with_note(self.program[function].span, note);
        }
        self.report(error)
    }

    fn mismatch(&self, function: FunctionId, given: &[TypeId]) -> String {
        let parameters = &self.functions[function.index()].parameters;
        let required = parameters.iter().filter(|parameter| parameter.default.is_none()).count();
        if !(required..=parameters.len()).contains(&given.len()) {
            return format!("too {} arguments", if given.len() < required { "few" } else { "many" });
        }
        match given
            .iter()
            .zip(parameters)
            .position(|(&ty, parameter)| self.argument_cost(ty, parameter.ty, parameter.passing).is_none())
        {
            Some(index) => format!("argument {} cannot be a '{}'", index + 1, self.describe(given[index])),
            None => "it is not a template".to_owned(),
        }
    }
}
