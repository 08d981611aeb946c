//! What can be told of a template where it is written: which names are undeclared, and which calls and bases depend on
//! its parameters.

use super::*;
use crate::check::scope::Wanted;
use ast::{ExpressionKind as Syntax, StatementKind, TemplateParameterKind};

/// The most that a type or an expression needs in order to be understood.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Needs {
    OuterNames,
    /// Names that the template declares, but that are the same in every instance.
    OwnNames,
    Parameters,
}

struct Look<'c, 'a> {
    checker: &'c mut Checker<'a>,
    ast: &'a Ast,
    names: FxHashMap<Symbol, Needs>,
    /// What each declaration replaced in `names`.
    hidden: Vec<(Symbol, Option<Needs>)>,
    /// Bases that depend on nothing, and namespaces that a block uses.
    also_searched: Vec<ScopeId>,
    /// Whether names may come from somewhere that cannot be searched yet, so that none counts as undeclared.
    is_open: bool,
}

impl Checker<'_> {
    pub(super) fn take_first_look(
        &mut self,
        parameters: List<TemplateParameter>,
        inner: Id<Declaration>,
        scope: ScopeId,
    ) {
        // A member template was seen together with the template around it.
        if self.context.instantiation.is_some() {
            return;
        }
        if self.open_structs > 0 && matches!(self.ast[inner], Declaration::Function(_)) {
            return self.templates.waiting.push((parameters, inner, scope));
        }
        self.within(scope, |checker| {
            let (ast, is_open) = (checker.ast, checker.open_structs > 0 || !checker.ast.errors.is_empty());
            let (names, hidden, also_searched) = Default::default();
            Look { checker, ast, names, hidden, also_searched, is_open }.template(parameters, inner);
        });
    }

    pub(in crate::check) fn look_at_waiting_templates(&mut self) {
        let instantiation = self.context.instantiation.take();
        for (parameters, inner, scope) in std::mem::take(&mut self.templates.waiting) {
            self.take_first_look(parameters, inner, scope);
        }
        self.context.instantiation = instantiation;
    }
}

impl Look<'_, '_> {
    fn declare(&mut self, symbol: Symbol, needs: Needs) {
        if symbol != Symbol::EMPTY {
            self.hidden.push((symbol, self.names.insert(symbol, needs.max(Needs::OwnNames))));
        }
    }

    fn scoped(&mut self, look: impl FnOnce(&mut Self)) {
        let (hidden, searched, is_open) = (self.hidden.len(), self.also_searched.len(), self.is_open);
        look(self);
        for (symbol, needs) in self.hidden.drain(hidden..).rev() {
            match needs {
                Some(needs) => self.names.insert(symbol, needs),
                None => self.names.remove(&symbol),
            };
        }
        self.also_searched.truncate(searched);
        self.is_open = is_open;
    }

    fn outer_meaning(&mut self, symbol: Symbol) -> Option<Entity> {
        let nearer = self.also_searched.iter().find_map(|&scope| self.checker.member(scope, symbol, Wanted::Anything));
        nearer.or_else(|| self.checker.lookup(symbol, Wanted::Anything))
    }

    fn undeclared(&mut self, name: ast::Name, scope: Option<ScopeId>, noun: &str) -> Needs {
        if !self.is_open && name.symbol != self.checker.specials.auto {
            self.checker.undeclared(name, scope, noun);
        }
        Needs::Parameters
    }

    fn name(&mut self, name: ast::Name, noun: &str) -> Needs {
        match self.names.get(&name.symbol).copied() {
            Some(needs) => needs,
            None if self.outer_meaning(name.symbol).is_some() => Needs::OuterNames,
            None => self.undeclared(name, None, noun),
        }
    }

    fn path_arguments(&mut self, path: &[ast::Segment]) -> Needs {
        path.iter().filter_map(|segment| segment.arguments).fold(Needs::OuterNames, |most, it| most.max(self.list(it)))
    }

    fn path(&mut self, path: &[ast::Segment], noun: &str) -> Needs {
        let arguments = self.path_arguments(path);
        let Some((first, rest)) = path.split_first() else { return arguments };
        let (mut entity, mut needs) = (Some(Entity::Namespace(ScopeId::GLOBAL)), arguments);
        if first.name.symbol != Symbol::EMPTY {
            needs = needs.max(self.name(first.name, if rest.is_empty() { noun } else { "type or namespace" }));
            entity =
                if self.names.contains_key(&first.name.symbol) { None } else { self.outer_meaning(first.name.symbol) };
        }
        for segment in rest {
            let Some(Entity::Namespace(scope)) = entity else { break };
            entity = self.checker.member(scope, segment.name.symbol, Wanted::Anything);
            if entity.is_none() {
                return self.undeclared(segment.name, Some(scope), "member");
            }
        }
        needs
    }

    fn list(&mut self, list: List<ast::Expression>) -> Needs {
        self.ast[list].iter().fold(Needs::OuterNames, |most, item| most.max(self.expression(item)))
    }

    fn optional(&mut self, expression: Option<Id<ast::Expression>>) -> Needs {
        expression.map_or(Needs::OuterNames, |id| self.expression(&self.ast[id]))
    }

    fn expression(&mut self, syntax: &ast::Expression) -> Needs {
        let ast = self.ast;
        let own = match syntax.kind {
            Syntax::Call(callee, arguments) => return self.call(callee, arguments),
            Syntax::This => Needs::Parameters,
            Syntax::Name(symbol) => self.name(ast::Name { symbol, span: syntax.span }, "identifier"),
            Syntax::Path(path) => self.path(&ast[path], "identifier"),
            Syntax::Type(name) | Syntax::Cast(name, _) => self.type_name(&ast[name]),
            Syntax::MemberPath(_, path) => self.path_arguments(&ast[path]),
            _ => Needs::OuterNames,
        };
        ast.operands(syntax).fold(own, |most, operand| most.max(self.expression(operand)))
    }

    fn call(&mut self, callee: Id<ast::Expression>, arguments: List<ast::Expression>) -> Needs {
        let (ast, mut needs) = (self.ast, self.list(arguments));
        let name = match ast[callee].kind {
            Syntax::Name(symbol) => ast::Name { symbol, span: ast[callee].span },
            Syntax::Path(path) if path.len() == 1 => {
                needs = needs.max(self.path_arguments(&ast[path]));
                ast[path][0].name
            }
            _ => return needs.max(self.expression(&ast[callee])),
        };
        if needs == Needs::Parameters || self.is_open {
            self.checker.templates.dependent_calls.insert(callee.index(), ());
            return Needs::Parameters;
        }
        // The arguments' namespaces may hold it.
        let may_be_associated = !arguments.is_empty() && self.checker.scopes.is_in_some_namespace(name.symbol);
        if may_be_associated && !self.names.contains_key(&name.symbol) {
            return needs;
        }
        needs.max(self.name(name, "function"))
    }

    fn type_name(&mut self, name: &ast::TypeName) -> Needs {
        self.specifiers(&name.specifiers).max(self.list(name.dimensions))
    }

    fn specifiers(&mut self, specifiers: &ast::Specifiers) -> Needs {
        match specifiers.base {
            ast::BaseType::Name(symbol) => self.name(ast::Name { symbol, span: specifiers.span }, "type"),
            ast::BaseType::Path(path) => self.path(&self.ast[path], "type"),
            ast::BaseType::ImplicitInt => Needs::OuterNames,
            ast::BaseType::Struct(id) => self.structure(id),
            ast::BaseType::Enum(id) => self.enumeration(&self.ast[id]),
            ast::BaseType::DeclType(operand) => self.expression(&self.ast[operand]),
        }
    }

    fn enumeration(&mut self, syntax: &ast::Enum) -> Needs {
        if syntax.is_reference() {
            return self.name(syntax.name, "enum");
        }
        self.declare(syntax.name.symbol, Needs::Parameters);
        if let Some(underlying) = syntax.underlying {
            self.type_name(&self.ast[underlying]);
        }
        for enumerator in &self.ast[syntax.enumerators.unwrap_or(List::EMPTY)] {
            self.optional(enumerator.value);
            self.declare(enumerator.name.symbol, Needs::Parameters);
        }
        Needs::Parameters
    }

    fn structure(&mut self, id: Id<ast::Struct>) -> Needs {
        let (ast, syntax) = (self.ast, &self.ast[id]);
        self.path_arguments(&ast[syntax.path]);
        // The bases come before the struct's name means the instance.
        let bases: Vec<_> = ast[syntax.bases].iter().map(|base| self.type_name(base)).collect();
        if let Some(last) = ast[syntax.path].last() {
            self.declare(last.name.symbol, Needs::Parameters);
        }
        let Some(members) = syntax.members else { return Needs::Parameters };
        self.scoped(|this| {
            this.enter_qualifier(ast[syntax.path].split_last().map_or(&[], |(_, qualifier)| qualifier));
            for (position, (base, needs)) in ast[syntax.bases].iter().zip(bases).enumerate() {
                if needs == Needs::Parameters {
                    this.checker.templates.dependent_bases.insert((id.index(), position), ());
                    continue;
                }
                match this.members_of_base(base).filter(|_| needs == Needs::OuterNames) {
                    Some(scope) => this.also_searched.push(scope),
                    None => this.is_open = true,
                }
            }
            ast[members].iter().for_each(|member| this.announce(member));
            ast[members].iter().for_each(|member| this.declaration(member));
        });
        Needs::Parameters
    }

    fn members_of_base(&mut self, base: &ast::TypeName) -> Option<ScopeId> {
        let scope = self.checker.on_trial(|checker| {
            let ty = checker.type_name(base)?;
            checker.members_of(checker.types.as_struct(ty).ok_or(Failed)?, base.specifiers.span)
        });
        scope.ok()
    }

    /// The members of a template are not at hand where one of them is defined outside it.
    fn enter_qualifier(&mut self, qualifier: &[ast::Segment]) {
        self.is_open |= qualifier.iter().any(|segment| segment.arguments.is_some());
    }

    /// Declares a member ahead of its turn, since a method's body sees them all.
    fn announce(&mut self, member: &Declaration) {
        let ast = self.ast;
        let mut names = SmallVec::<[ast::Name; 4]>::new();
        match *member {
            Declaration::Variables(specifiers, declarators) => {
                names.extend(ast[declarators].iter().map(|declarator| declarator.name));
                match ast[specifiers].base {
                    ast::BaseType::Struct(id) if ast[id].path.is_empty() => {
                        ast[ast[id].members.unwrap_or(List::EMPTY)].iter().for_each(|inner| self.announce(inner));
                    }
                    ast::BaseType::Struct(id) => names.extend(ast[ast[id].path].last().map(|last| last.name)),
                    ast::BaseType::Enum(id) if !ast[id].is_reference() => {
                        names.push(ast[id].name);
                        names.extend(ast[ast[id].enumerators.unwrap_or(List::EMPTY)].iter().map(|it| it.name));
                    }
                    _ => {}
                }
            }
            Declaration::Function(id) => names.push(ast[id].declarator.name),
            Declaration::Alias(name, ..) => names.push(name),
            Declaration::Using(path) => names.extend(ast[path].last().map(|last| last.name)),
            Declaration::Template(_, inner, _) => self.announce(&ast[inner]),
            _ => {}
        }
        names.into_iter().for_each(|name| self.declare(name.symbol, Needs::Parameters));
    }

    fn template(&mut self, parameters: List<TemplateParameter>, inner: Id<Declaration>) {
        self.scoped(|this| {
            for parameter in &this.ast[parameters] {
                if let TemplateParameterKind::Value(specifiers) = parameter.kind {
                    this.specifiers(&this.ast[specifiers]);
                }
                this.optional(parameter.default);
                this.declare(parameter.name.symbol, Needs::Parameters);
            }
            this.declaration(&this.ast[inner]);
        });
    }

    fn declaration(&mut self, declaration: &Declaration) {
        let ast = self.ast;
        match *declaration {
            Declaration::Variables(specifiers, declarators) => {
                let ty = self.specifiers(&ast[specifiers]);
                ast[declarators].iter().for_each(|declarator| self.variable(&ast[specifiers], ty, declarator));
            }
            Declaration::Function(id) => self.function(&ast[id]),
            Declaration::Alias(name, _, target) => {
                let needs = self.type_name(&ast[target]);
                self.declare(name.symbol, needs);
            }
            Declaration::Using(path) => {
                let needs = self.path(&ast[path], "identifier");
                ast[path].last().into_iter().for_each(|last| self.declare(last.name.symbol, needs));
            }
            Declaration::UsingNamespace(path) => match self.checker.on_trial(|checker| checker.named_namespace(path)) {
                Ok(scope) => self.also_searched.push(scope),
                Err(Failed) => self.is_open = true,
            },
            Declaration::Template(parameters, inner, _) => self.template(parameters, inner),
            Declaration::StaticAssert(condition, ..) => _ = self.expression(&ast[condition]),
            _ => {}
        }
    }

    fn variable(&mut self, specifiers: &ast::Specifiers, ty: Needs, declarator: &ast::Declarator) {
        self.enter_qualifier(&self.ast[declarator.qualifier]);
        self.list(declarator.template_arguments.unwrap_or(List::EMPTY));
        if let Ok(Some(access)) = self.checker.payload_access(declarator.annotations) {
            let _ = self.checker.check_payload_access(declarator.name, access);
        }
        let ty = ty.max(self.list(declarator.dimensions));
        self.declare(declarator.name.symbol, ty);
        let value = self.optional(declarator.initializer);
        // A constant's value can reach a type through a template argument.
        if specifiers.modifiers.has(Modifiers::CONST) && value > ty {
            self.declare(declarator.name.symbol, value);
        }
    }

    fn function(&mut self, syntax: &ast::Function) {
        let ast = self.ast;
        self.specifiers(&syntax.specifiers);
        self.scoped(|this| {
            this.enter_qualifier(&ast[syntax.declarator.qualifier]);
            for parameter in &ast[syntax.parameters] {
                let ty = this.specifiers(&parameter.specifiers);
                this.variable(&parameter.specifiers, ty, &parameter.declarator);
            }
            this.statements(syntax.body.map_or(List::EMPTY, |body| body.statements));
        });
        if syntax.body.is_none() {
            self.declare(syntax.declarator.name.symbol, Needs::Parameters);
        }
    }

    fn statements(&mut self, list: List<ast::Statement>) {
        self.ast[list].iter().for_each(|statement| self.statement(statement));
    }

    fn condition(&mut self, condition: ast::Condition) {
        match condition {
            ast::Condition::Expression(value) => _ = self.expression(&self.ast[value]),
            ast::Condition::Declaration(declaration) => self.declaration(&self.ast[declaration]),
        }
    }

    fn statement(&mut self, statement: &ast::Statement) {
        let ast = self.ast;
        match statement.kind {
            StatementKind::Expression(value) | StatementKind::Case(value) => _ = self.expression(&ast[value]),
            StatementKind::Return(value) => _ = self.optional(value),
            StatementKind::Declaration(declaration) => self.declaration(&ast[declaration]),
            StatementKind::Block(list) => self.scoped(|this| this.statements(list)),
            StatementKind::If(condition, then, otherwise) => self.scoped(|this| {
                this.condition(condition);
                for branch in [then].into_iter().chain(otherwise) {
                    this.scoped(|this| this.statement(&ast[branch]));
                }
            }),
            StatementKind::Switch(condition, body) => self.scoped(|this| {
                this.condition(condition);
                this.statement(&ast[body]);
            }),
            StatementKind::Loop(id) => self.scoped(|this| {
                let ast::Loop { start, condition, step, body, .. } = ast[id];
                start.into_iter().for_each(|start| this.statement(&ast[start]));
                condition.into_iter().for_each(|condition| this.condition(condition));
                this.optional(step);
                this.statement(&ast[body]);
            }),
            _ => {}
        }
    }
}
