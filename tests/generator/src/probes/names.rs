//! Name lookup as in C++: nested namespaces, `using`, the namespaces of arguments, and the two phases of a template.

use std::collections::BTreeSet;

use super::*;

const GLOBAL: usize = 0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Parameter {
    Uint,
    Float,
    Vector,
    /// The struct that was declared in this namespace.
    Tag(usize),
}

/// A function `meaning` or, with no parameter, a constant `level`. Each has a value of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entity {
    parameter: Option<Parameter>,
    value: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Name {
    Constant,
    Function,
}

impl Name {
    fn text(self) -> &'static str {
        if self == Name::Constant { "level" } else { "meaning" }
    }
}

#[derive(Default)]
struct Namespace {
    parent: Option<usize>,
    entities: BTreeSet<Entity>,
    directives: Vec<usize>,
}

/// A call in a template, which is resolved once everything has been declared.
struct Pending {
    caller: String,
    seen: BTreeSet<Entity>,
    is_qualified: bool,
}

struct Model<'a> {
    random: &'a mut Rng,
    probe: Probe,
    namespaces: Vec<Namespace>,
    pending: Vec<Pending>,
    /// Counts what has been declared.
    serial: u32,
}

pub fn probe(random: &mut Rng, _: Version) -> Probe {
    let mut model = Model { random, probe: Probe::default(), namespaces: Vec::new(), pending: Vec::new(), serial: 0 };
    for id in 0..5 {
        model.namespaces.push(Namespace { parent: model.random.choice(0..id), ..Namespace::default() });
        model.declare(id, &format!("struct Tag{id} {{ uint held[{}]; }};", id + 1));
    }
    for _ in 0..30 {
        let scope = model.any_namespace();
        model.serial += 1;
        match model.random.usize(..10) {
            0..4 => model.add_entity(scope),
            4 => model.add_directive(scope),
            5 => model.add_using_declaration(scope),
            _ => model.add_use(scope),
        }
    }
    model.instantiate();
    model.probe
}

/// The one function that fits best. Where that would take a ranking of conversions, there is none.
fn resolve(candidates: &BTreeSet<Entity>, argument: Parameter) -> Option<u32> {
    let only = |fits: &dyn Fn(Parameter) -> bool| {
        let fitting: Vec<&Entity> = candidates.iter().filter(|it| it.parameter.is_some_and(fits)).collect();
        if let [entity] = fitting[..] { Some(entity.value) } else { None }
    };
    let is_number = |ty: Parameter| !matches!(ty, Parameter::Tag(_));
    only(&|parameter| parameter == argument).or(only(&|parameter| is_number(parameter) && is_number(argument)))
}

impl Model<'_> {
    fn any_namespace(&mut self) -> usize {
        self.random.usize(..self.namespaces.len())
    }

    fn any_parameter(&mut self) -> Parameter {
        let tag = Parameter::Tag(self.random.usize(1..3));
        self.random.pick(&[Parameter::Uint, Parameter::Float, Parameter::Vector, tag, tag])
    }

    /// From the namespace itself out to the global one.
    fn chain(&self, scope: usize) -> Vec<usize> {
        std::iter::successors(Some(scope), |&id| self.namespaces[id].parent).collect()
    }

    fn path(&self, scope: usize) -> String {
        self.chain(scope).iter().rev().skip(1).map(|id| format!("::space{id}")).collect()
    }

    fn type_name(&self, ty: Parameter) -> String {
        match ty {
            Parameter::Uint => "uint".to_owned(),
            Parameter::Float => "float".to_owned(),
            Parameter::Vector => "uint2".to_owned(),
            Parameter::Tag(id) => format!("{}::Tag{id}", self.path(id)).split_off(2),
        }
    }

    fn declare(&mut self, scope: usize, declaration: &str) {
        let around = self.chain(scope).into_iter().filter(|&id| id != GLOBAL);
        self.probe
            .declare(&around.fold(declaration.to_owned(), |inner, id| format!("namespace space{id} {{ {inner} }}")));
    }

    fn own(&self, scope: usize, name: Name) -> BTreeSet<Entity> {
        let entities = self.namespaces[scope].entities.iter().copied();
        entities.filter(|entity| entity.parameter.is_none() == (name == Name::Constant)).collect()
    }

    fn clashes(&self, scope: usize, entity: Entity) -> bool {
        self.namespaces[scope].entities.iter().any(|other| other.parameter == entity.parameter)
    }

    fn add_entity(&mut self, scope: usize) {
        let entity = Entity { parameter: (!self.random.one_in(3)).then(|| self.any_parameter()), value: self.serial };
        if !self.clashes(scope, entity) {
            self.namespaces[scope].entities.insert(entity);
            let declaration = match entity.parameter {
                Some(ty) => format!("uint meaning({} x) {{ return {}; }}", self.type_name(ty), entity.value),
                None => format!("static const uint level = {};", entity.value),
            };
            self.declare(scope, &declaration);
        }
    }

    fn add_directive(&mut self, scope: usize) {
        let used = self.random.usize(1..self.namespaces.len());
        self.namespaces[scope].directives.push(used);
        self.declare(scope, &format!("using namespace {};", self.path(used)));
    }

    fn add_using_declaration(&mut self, scope: usize) {
        let (source, name) = (self.any_namespace(), self.random.pick(&[Name::Constant, Name::Function]));
        let found = self.own(source, name);
        if !found.is_empty() && !found.iter().any(|&entity| self.clashes(scope, entity)) {
            self.namespaces[scope].entities.extend(found);
            self.declare(scope, &format!("using {}::{};", self.path(source), name.text()));
        }
    }

    /// The namespaces that these directives name, and those that they use in turn.
    fn nominated(&self, mut work: Vec<usize>) -> BTreeSet<usize> {
        let mut all = BTreeSet::new();
        while let Some(id) = work.pop() {
            if all.insert(id) {
                work.extend(&self.namespaces[id].directives);
            }
        }
        all
    }

    /// A used namespace's names appear in the nearest namespace that holds both it and the directive.
    fn unqualified(&self, scope: usize, local_directive: Option<usize>, name: Name) -> BTreeSet<Entity> {
        let mut appearances = Vec::new();
        for user in self.chain(scope) {
            let local = local_directive.filter(|_| user == scope);
            for used in self.nominated(self.namespaces[user].directives.iter().copied().chain(local).collect()) {
                let common = self.chain(used).into_iter().find(|outer| self.chain(user).contains(outer));
                appearances.push((common.unwrap_or(GLOBAL), used));
            }
        }
        let found_in = |level: usize| {
            let guests = appearances.iter().filter(|(host, _)| *host == level).map(|&(_, guest)| guest);
            guests.chain([level]).flat_map(|id| self.own(id, name)).collect::<BTreeSet<_>>()
        };
        self.chain(scope).into_iter().map(found_in).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// Directives only count in a namespace that lacks the name.
    fn qualified(&self, scope: usize, name: Name) -> BTreeSet<Entity> {
        let (mut found, mut visited, mut work) = (BTreeSet::new(), BTreeSet::new(), vec![scope]);
        while let Some(id) = work.pop() {
            let own = self.own(id, name);
            if visited.insert(id) && own.is_empty() {
                work.extend(&self.namespaces[id].directives);
            }
            found.extend(own);
        }
        found
    }

    /// What an argument's namespace adds. A vector is a struct of the global one.
    fn associated(&self, argument: Parameter) -> BTreeSet<Entity> {
        match argument {
            Parameter::Tag(id) => self.own(id, Name::Function),
            Parameter::Vector => self.own(GLOBAL, Name::Function),
            Parameter::Uint | Parameter::Float => BTreeSet::new(),
        }
    }

    fn add_use(&mut self, scope: usize) {
        let name = self.random.pick(&[Name::Constant, Name::Function, Name::Function]);
        let qualifier = self.random.one_in(4).then(|| self.any_namespace());
        let directive = self.random.one_in(5).then(|| self.random.usize(1..self.namespaces.len()));
        let (mut seen, spelled) = match qualifier {
            Some(id) => (self.qualified(id, name), format!("{}::{}", self.path(id), name.text())),
            None => (self.unqualified(scope, directive, name), name.text().to_owned()),
        };
        let (user, is_template) = (format!("user{}", self.serial), !self.random.one_in(3));
        let caller = format!("{}::{user}", self.path(scope));
        let head = if is_template {
            format!("template <typename T> uint {user}(T x)")
        } else {
            format!("uint {user}(uint x)")
        };
        let (expression, value) = match name {
            Name::Constant => (spelled, seen.first().filter(|_| seen.len() == 1).map(|entity| entity.value)),
            Name::Function if is_template && self.random.bool() && (qualifier.is_none() || !seen.is_empty()) => {
                self.pending.push(Pending { caller: caller.clone(), seen, is_qualified: qualifier.is_some() });
                return self.declare(scope, &format!("{head} {{ {}return {spelled}(x); }}", self.local(directive)));
            }
            Name::Function => {
                let argument = self.any_parameter();
                seen.extend(self.associated(argument).into_iter().filter(|_| qualifier.is_none()));
                (format!("{spelled}(({})0)", self.type_name(argument)), resolve(&seen, argument))
            }
        };
        if let Some(value) = value {
            self.declare(scope, &format!("{head} {{ {}return {expression}; }}", self.local(directive)));
            self.probe.read(format!("{caller}(v0_)"), value);
        }
    }

    fn local(&self, directive: Option<usize>) -> String {
        directive.map_or(String::new(), |id| format!("using namespace {}; ", self.path(id)))
    }

    fn instantiate(&mut self) {
        for Pending { caller, seen, is_qualified } in std::mem::take(&mut self.pending) {
            for _ in 0..3 {
                let argument = self.any_parameter();
                let candidates = if is_qualified { seen.clone() } else { &seen | &self.associated(argument) };
                if let Some(value) = resolve(&candidates, argument) {
                    self.probe.read(format!("{caller}(({})0)", self.type_name(argument)), value);
                }
            }
        }
    }
}
