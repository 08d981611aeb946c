//! Deducing template arguments, by matching the syntax of a pattern against a type.

use super::function::Signature;
use super::scope::Wanted;
use super::template::{Pattern, Template, TemplateArgument, TemplateArguments, TemplateId, TemplateKind};
use super::*;
use ast::{ExpressionKind as Syntax, TemplateParameter, TemplateParameterKind};

struct Deduction<'a> {
    parameters: &'a [TemplateParameter],
    found: SmallVec<[Option<TemplateArgument>; 4]>,
    /// How many were given outright, and so are not deduced.
    explicit: usize,
    /// Whether the type being matched is a literal's, which yields to any other argument's.
    is_weak: bool,
    /// A parameter that two arguments disagree on.
    conflict: Option<usize>,
}

impl<'a> Deduction<'a> {
    fn new(parameters: &'a [TemplateParameter], explicit: &[TemplateArgument]) -> Self {
        let mut found: SmallVec<_> = explicit.iter().copied().map(Some).collect();
        found.resize(parameters.len().max(explicit.len()), None);
        Deduction { parameters, found, explicit: explicit.len(), is_weak: false, conflict: None }
    }

    fn position(&self, symbol: Symbol) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name.symbol == symbol)
    }

    fn record(&mut self, symbol: Symbol, argument: TemplateArgument) {
        let Some(index) = self.position(symbol).filter(|&index| index >= self.explicit) else { return };
        match self.found[index] {
            None => self.found[index] = Some(argument),
            Some(known) if !self.is_weak && !agree(known, argument) => self.conflict = Some(index),
            Some(_) => {}
        }
    }
}

fn agree(first: TemplateArgument, second: TemplateArgument) -> bool {
    matches!((first, second), (TemplateArgument::Value(_, one), TemplateArgument::Value(_, other)) if one == other)
        || first == second
}

impl<'a> Checker<'a> {
    // Matching only gathers candidates. Whether they fit is seen by substituting them.

    fn deduce_type(
        &mut self,
        base: ast::BaseType,
        dimensions: List<ast::Expression>,
        mut ty: TypeId,
        deduction: &mut Deduction,
    ) {
        let ast = self.ast;
        for size in &ast[dimensions] {
            let Kind::Array(element, length) = self.types.kind(ty) else { return };
            if let Some(length) = length {
                self.deduce_argument(size, TemplateArgument::Value(types::UINT, length.into()), deduction);
            }
            ty = element;
        }
        match base {
            ast::BaseType::Name(symbol) => {
                deduction.record(symbol, TemplateArgument::Type(self.types.plain(self.concrete_type(ty))))
            }
            ast::BaseType::Path(path) => self.deduce_path(path, ty, deduction),
            _ => {}
        }
    }

    fn deduce_argument(&mut self, pattern: &ast::Expression, argument: TemplateArgument, deduction: &mut Deduction) {
        let ast = self.ast;
        match (pattern.kind, argument) {
            (Syntax::Name(symbol), TemplateArgument::Type(ty)) => {
                self.deduce_type(ast::BaseType::Name(symbol), List::EMPTY, ty, deduction)
            }
            (Syntax::Name(symbol), _) => deduction.record(symbol, argument),
            (Syntax::Path(path), TemplateArgument::Type(ty)) => self.deduce_path(path, ty, deduction),
            // Types carry no `const`, so a pattern with it matches nothing.
            (Syntax::Type(name), TemplateArgument::Type(ty))
                if !ast[name].specifiers.modifiers.has(Modifiers::CONST | Modifiers::VOLATILE) =>
            {
                self.deduce_type(ast[name].specifiers.base, ast[name].dimensions, ty, deduction);
            }
            (Syntax::Index(..), TemplateArgument::Type(ty)) => {
                if let Some(element) = self.deduce_sizes(pattern, ty, deduction) {
                    self.deduce_argument(element.0, TemplateArgument::Type(element.1), deduction);
                }
            }
            _ => {}
        }
    }

    /// Matches the sizes of `T[N][M]`, and returns `T` with the type left for it.
    fn deduce_sizes<'p>(
        &mut self,
        pattern: &'p ast::Expression,
        ty: TypeId,
        deduction: &mut Deduction,
    ) -> Option<(&'p ast::Expression, TypeId)>
    where
        'a: 'p,
    {
        let ast = self.ast;
        let Syntax::Index(base, size) = pattern.kind else { return Some((pattern, ty)) };
        let (innermost, ty) = self.deduce_sizes(&ast[base], ty, deduction)?;
        let Kind::Array(element, length) = self.types.kind(ty) else { return None };
        self.deduce_argument(&ast[size], TemplateArgument::Value(types::UINT, length.unwrap_or(0).into()), deduction);
        Some((innermost, element))
    }

    fn deduce_path(&mut self, path: ast::Path, ty: TypeId, deduction: &mut Deduction) {
        let ast = self.ast;
        let Some((last, qualifier)) = ast[path].split_last() else { return };
        let is_dependent =
            |segment: &ast::Segment| segment.arguments.is_some() || deduction.position(segment.name.symbol).is_some();
        let Some(patterns) = last.arguments.filter(|_| !qualifier.iter().any(is_dependent)) else { return };
        let wanted = match deduction.position(last.name.symbol) {
            Some(_) => None,
            None => match self.on_trial(|this| this.resolve_path(path, Wanted::TypeOrNamespace, "type")) {
                Ok((entity, _)) => Some(self.template_behind(entity)),
                Err(_) => return,
            },
        };
        let arguments = match wanted {
            Some(Entity::Template(alias)) if matches!(self.templates[alias].kind, TemplateKind::Alias(..)) => {
                self.deduce_alias(alias, ty)
            }
            _ => {
                let Some((template, arguments)) = self.decompose(ty, wanted) else { return };
                deduction.record(last.name.symbol, template);
                arguments.into_iter().map(Some).collect()
            }
        };
        for (pattern, argument) in ast[patterns].iter().zip(arguments) {
            if let Some(argument) = argument {
                self.deduce_argument(pattern, argument, deduction);
            }
        }
    }

    /// The template and arguments that make `ty` or one of its bases. With `wanted`, only that template will do.
    fn decompose(&mut self, ty: TypeId, wanted: Option<Entity>) -> Option<(TemplateArgument, TemplateArguments)> {
        if let Some((generic, arguments)) = self.generic_parts(ty) {
            return wanted
                .is_none_or(|wanted| wanted == Entity::Generic(generic))
                .then_some((TemplateArgument::Generic(generic), arguments));
        }
        std::iter::successors(Some(ty), |&ty| self.base_of(ty)).find_map(|ty| {
            let (template, arguments) = self.structs[self.types.as_struct(ty)?.index()].instance_of.clone()?;
            wanted
                .is_none_or(|wanted| wanted == Entity::Template(template))
                .then_some((TemplateArgument::Template(template), arguments))
        })
    }

    fn deduce_alias(&mut self, alias: TemplateId, ty: TypeId) -> SmallVec<[Option<TemplateArgument>; 4]> {
        let (Template { kind, parameters, scope, name, .. }, ast) = (&self.templates[alias], self.ast);
        let (mut inner, scope, span) = (Deduction::new(&ast[*parameters], &[]), *scope, name.span);
        if let TemplateKind::Alias(_, target) = *kind {
            let _ = self.deeper(8, span, |this| {
                this.within(scope, |this| {
                    this.deduce_type(ast[target].specifiers.base, ast[target].dimensions, ty, &mut inner)
                });
                Ok(())
            });
        }
        inner.found
    }

    /// If a specialisation's arguments match, the scope in which its parameters are bound.
    pub(super) fn match_arguments(
        &mut self,
        parameters: List<TemplateParameter>,
        parent: ScopeId,
        patterns: List<ast::Expression>,
        arguments: &[TemplateArgument],
    ) -> Option<ScopeId> {
        let ast = self.ast;
        let mut deduction = Deduction::new(&ast[parameters], &[]);
        self.within(parent, |this| {
            ast[patterns]
                .iter()
                .zip(arguments)
                .for_each(|(pattern, &argument)| this.deduce_argument(pattern, argument, &mut deduction));
        });
        if deduction.conflict.is_some() || deduction.found.contains(&None) {
            return None;
        }
        let name = ast::Name { symbol: Symbol::EMPTY, span: Span::NONE };
        let substituted = self.on_trial(|this| {
            let (scope, _) = this.bind_arguments(parameters, parent, &deduction.found, name)?;
            Ok((scope, this.within(scope, |this| this.template_arguments(&ast[patterns]))?))
        });
        let (scope, written) = substituted.ok()?;
        let matches = |(&written, &actual)| match (written, actual) {
            (TemplateArgument::Type(one), TemplateArgument::Type(other)) => self.types.same(one, other),
            (TemplateArgument::Value(_, one), TemplateArgument::Value(ty, other)) => {
                one == other
                    || self.types.numeric(ty).is_some_and(|it| {
                        crate::fold::convert(Constant::Integer(one), Element::Int64, it.element)
                            == Some(Constant::Integer(other))
                    })
            }
            _ => written == actual,
        };
        (written.len() <= arguments.len() && written.iter().zip(arguments).all(matches)).then_some(scope)
    }

    /// The most specialised definition that fits, and the scope in which its parameters are bound.
    pub(super) fn choose_pattern(
        &mut self,
        template: TemplateId,
        arguments: &[TemplateArgument],
        name: ast::Name,
    ) -> Checked<Option<(Pattern, ScopeId)>> {
        let mut best: Option<(i64, Pattern, ScopeId)> = None;
        for index in 0..self.templates[template].specializations.len() {
            let (pattern, written) = self.templates[template].specializations[index];
            let Some(scope) = self.match_arguments(pattern.parameters, pattern.scope, written, arguments) else {
                continue;
            };
            if written.len() < arguments.len()
                && !self.defaults_agree(template, &arguments[..written.len()], arguments, name)
            {
                continue;
            }
            let parameters = &self.ast[pattern.parameters];
            let detail: i64 = self.ast[written].iter().map(|argument| self.detail(argument, parameters)).sum();
            let specificity = if parameters.is_empty() { i64::MAX } else { 64 * detail - parameters.len() as i64 };
            if best.is_none_or(|(most, ..)| specificity > most) {
                best = Some((specificity, pattern, scope));
            }
        }
        if let Some((_, pattern, scope)) = best {
            return Ok(Some((pattern, scope)));
        }
        let Some(pattern) = self.templates[template].definition else { return Ok(None) };
        let given: SmallVec<[_; 4]> = arguments.iter().copied().map(Some).collect();
        Ok(Some((pattern, self.bind_arguments(pattern.parameters, pattern.scope, &given, name)?.0)))
    }

    fn defaults_agree(
        &mut self,
        template: TemplateId,
        prefix: &[TemplateArgument],
        arguments: &[TemplateArgument],
        name: ast::Name,
    ) -> bool {
        let Template { parameters, scope, .. } = self.templates[template];
        let given: SmallVec<[_; 4]> = prefix.iter().copied().map(Some).collect();
        self.on_trial(|this| this.bind_arguments(parameters, scope, &given, name))
            .is_ok_and(|(_, all)| all[..] == *arguments)
    }

    /// How much a pattern fixes: the more, the more specialised it is.
    fn detail(&self, pattern: &ast::Expression, parameters: &[TemplateParameter]) -> i64 {
        match pattern.kind {
            Syntax::Name(symbol) => self.base_detail(ast::BaseType::Name(symbol), parameters),
            Syntax::Path(path) => self.base_detail(ast::BaseType::Path(path), parameters),
            Syntax::Index(base, size) => {
                1 + self.detail(&self.ast[base], parameters) + self.detail(&self.ast[size], parameters)
            }
            _ => 2,
        }
    }

    fn base_detail(&self, base: ast::BaseType, parameters: &[TemplateParameter]) -> i64 {
        /// A name such as `float4` fixes as much as `vector<float, 4>` does.
        const FIXED: i64 = 16;
        match base {
            ast::BaseType::Name(symbol) if parameters.iter().any(|parameter| parameter.name.symbol == symbol) => 0,
            ast::BaseType::Path(path) => match self.ast[path].last().and_then(|last| last.arguments) {
                Some(arguments) => {
                    1 + self.ast[arguments].iter().map(|argument| self.detail(argument, parameters).min(3)).sum::<i64>()
                }
                None => 2,
            },
            _ => FIXED,
        }
    }

    pub(super) fn function_specificity(&self, template: TemplateId) -> i64 {
        let Template { kind: TemplateKind::Function(id), parameters, .. } = self.templates[template] else { return 0 };
        let parameters = &self.ast[parameters];
        let detail = |it: &ast::Parameter| {
            self.base_detail(it.specifiers.base, parameters) + it.declarator.dimensions.len() as i64
        };
        let types = parameters.iter().filter(|parameter| matches!(parameter.kind, TemplateParameterKind::Type)).count();
        64 * self.ast[self.ast[id].parameters].iter().map(detail).sum::<i64>() - types as i64
    }

    /// The instance that a call with arguments of these types means. Its error is swallowed.
    pub(super) fn deduce_function(
        &mut self,
        template: TemplateId,
        explicit: &[TemplateArgument],
        given: &[TypeId],
        span: Span,
    ) -> Checked<FunctionId> {
        self.on_trial(|this| this.deduce_instance(template, explicit, given, None, span))
    }

    pub(super) fn deduce_specialization(
        &mut self,
        template: TemplateId,
        explicit: &[TemplateArgument],
        signature: &Signature,
        span: Span,
    ) -> Checked<FunctionId> {
        let given: Vec<_> = signature.parameters.iter().map(|parameter| parameter.ty).collect();
        self.on_trial(|this| this.deduce_instance(template, explicit, &given, Some(signature.result), span))
    }

    fn deduce_instance(
        &mut self,
        template: TemplateId,
        explicit: &[TemplateArgument],
        given: &[TypeId],
        result: Option<TypeId>,
        span: Span,
    ) -> Checked<FunctionId> {
        let Template { kind: TemplateKind::Function(id), parameters, scope, name, .. } = self.templates[template]
        else {
            return Err(Failed);
        };
        let (ast, name) = (self.ast, ast::Name { span, ..name });
        let written = &ast[ast[id].parameters];
        if written
            .get(given.len()..)
            .is_none_or(|omitted| omitted.iter().any(|parameter| parameter.declarator.initializer.is_none()))
        {
            return self.fail(span, "it takes another number of arguments");
        }
        let mut deduction = Deduction::new(&ast[parameters], explicit);
        self.within(scope, |this| {
            for is_weak in [false, true] {
                deduction.is_weak = is_weak;
                for (parameter, &ty) in written.iter().zip(given) {
                    if is_weak == (this.concrete_type(ty) != ty) {
                        this.deduce_type(
                            parameter.specifiers.base,
                            parameter.declarator.dimensions,
                            ty,
                            &mut deduction,
                        );
                    }
                }
            }
            if let Some(result) = result {
                this.deduce_type(ast[id].specifiers.base, ast[id].declarator.dimensions, result, &mut deduction);
            }
        });
        if let Some(index) = deduction.conflict {
            return self.fail_on_name(deduction.parameters[index].name, "the arguments disagree on what {} is");
        }
        let complete: Option<TemplateArguments> = deduction.found.iter().copied().collect();
        match complete.and_then(|arguments| self.templates.functions.get(&(template, arguments))) {
            Some(&known) => Ok(known),
            None => self.function_instance(template, &deduction.found, name),
        }
    }

    fn function_instance(
        &mut self,
        template: TemplateId,
        given: &[Option<TemplateArgument>],
        name: ast::Name,
    ) -> Checked<FunctionId> {
        let Template { kind: TemplateKind::Function(id), parameters, scope: parent, sequence, .. } =
            self.templates[template]
        else {
            return Err(Failed);
        };
        let (scope, arguments) = self.bind_arguments(parameters, parent, given, name)?;
        let key = (template, arguments);
        if let Some(&known) = self.templates.functions.get(&key) {
            return Ok(known);
        }
        let owner = self.scopes.get(parent).owner;
        let function = self.instantiating(name, &key.1, scope, sequence, |this| {
            let syntax = &this.ast[id];
            let signature = this.signature(syntax)?;
            let function = this.new_function(syntax, &signature, owner);
            this.declare_instance(function, syntax, signature).map(|()| function)
        })?;
        self.templates.origins.insert(function, key.clone());
        self.templates.functions.insert(key, function);
        Ok(function)
    }

    /// Whether two declarations of function templates are spelt alike, apart from the names of their parameters.
    pub(super) fn declares_same_function(
        &self,
        template: TemplateId,
        parameters: List<TemplateParameter>,
        syntax: &ast::Function,
    ) -> bool {
        let Template { kind: TemplateKind::Function(id), parameters: earlier, .. } = self.templates[template] else {
            return false;
        };
        self.spelling(&self.ast[id], &self.ast[earlier]) == self.spelling(syntax, &self.ast[parameters])
    }

    fn spelling(&self, function: &ast::Function, parameters: &[TemplateParameter]) -> Vec<u64> {
        let mut words = vec![parameters.len() as u64, function.is_const.into()];
        for parameter in &self.ast[function.parameters] {
            self.spell_type(parameter.specifiers.base, parameters, &mut words);
            words.extend([
                parameter.declarator.dimensions.len() as u64,
                parameter.specifiers.modifiers.has(Modifiers::OUT).into(),
            ]);
        }
        words
    }

    fn spell_type(&self, base: ast::BaseType, parameters: &[TemplateParameter], words: &mut Vec<u64>) {
        let word = |symbol: Symbol| match parameters.iter().position(|parameter| parameter.name.symbol == symbol) {
            Some(position) => u64::MAX - position as u64,
            None => symbol.index() as u64,
        };
        let last = match base {
            ast::BaseType::Name(symbol) => return words.push(word(symbol)),
            ast::BaseType::Path(path) => self.ast[path].last(),
            _ => None,
        };
        words.extend(last.map(|last| word(last.name.symbol)));
        for argument in &self.ast[last.and_then(|last| last.arguments).unwrap_or(List::EMPTY)] {
            match argument.kind {
                Syntax::Name(symbol) => words.push(word(symbol)),
                Syntax::Path(path) => self.spell_type(ast::BaseType::Path(path), parameters, words),
                Syntax::Integer { value, .. } => words.push(value),
                _ => {}
            }
        }
    }
}
