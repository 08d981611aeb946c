//! What an editor asks of the checker: how a name is declared, and what could be written at the cursor.

use super::overloads::Overload;
use super::scope::Wanted;
use super::*;
use crate::builtin::names;
use crate::tree::{Intrinsic, Passing, Storage};
use crate::{CURSOR, Candidate, Meaning, NameKind};

fn forms(name: &str, signatures: impl Iterator<Item = impl std::fmt::Display>) -> Vec<String> {
    let mut forms = Vec::from_iter(signatures.map(|signature| format!("{name}{signature}")));
    forms.dedup();
    forms
}

fn intrinsic_candidate(intrinsic: Intrinsic) -> Candidate {
    let name = intrinsic.name().rsplit("::").next().unwrap_or_default();
    Candidate { name: name.into(), kind: NameKind::Function, details: forms(name, intrinsic.signatures().iter()) }
}

fn swizzles(shape: Shape) -> Vec<String> {
    match shape {
        Shape::Matrix(rows, columns) => {
            (0..rows * columns).map(|at| format!("_m{}{}", at / columns, at % columns)).collect()
        }
        _ if shape.is_long() => Vec::new(),
        _ => {
            let count = shape.count() as usize;
            let runs = |letters: &'static str| {
                (0..count).flat_map(move |first| (first..count).map(move |last| letters[first..=last].to_owned()))
            };
            runs("xyzw").chain(runs("rgba")).collect()
        }
    }
}

impl Checker<'_> {
    fn declarator(&self, ty: TypeId, name: &str) -> String {
        let text = self.describe(ty);
        let (element, sizes) = text.split_at(self.describe(self.types.innermost(ty)).len().min(text.len()));
        format!("{element} {name}{sizes}")
    }

    fn heading(&self, id: FunctionId) -> String {
        let function = &self.program[id];
        let named =
            function.parameters.iter().skip(function.has_this.into()).map(|it| self.text(self.program[it.local].name));
        let parameters = self.functions[id.index()].parameters.iter().zip(named.chain(std::iter::repeat(""))).map(
            |(parameter, name)| {
                let direction = match parameter.passing {
                    Passing::Out => "out ",
                    Passing::InOut => "inout ",
                    Passing::In | Passing::Reference => "",
                };
                format!("{direction}{}", self.declarator(parameter.ty, name).trim_end())
            },
        );
        let name = self.qualified(&function.qualifier, function.name);
        format!("{} {name}({})", self.describe(function.result), Vec::from_iter(parameters).join(", "))
    }

    /// `None` where the name's own line says more.
    fn describe_meaning(&self, meaning: Meaning) -> Option<String> {
        Some(match meaning {
            Meaning::Local(id) => self.declarator(self.program[id].ty, self.text(self.program[id].name)),
            Meaning::Global(id) => {
                let global = &self.program[id];
                let name = self.qualified(&global.qualifier, global.name);
                match global.storage {
                    Storage::Buffer { is_texture_buffer, .. } => {
                        format!("{}buffer {name}", if is_texture_buffer { 't' } else { 'c' })
                    }
                    Storage::Static | Storage::StaticLocal { .. } => {
                        format!("static {}", self.declarator(global.ty, &name))
                    }
                    Storage::GroupShared => format!("groupshared {}", self.declarator(global.ty, &name)),
                    _ => self.declarator(global.ty, &name),
                }
            }
            Meaning::Constant(ty, Constant::Bool(value)) => format!("({}) {value}", self.describe(ty)),
            Meaning::Constant(ty, Constant::Integer(value)) => format!("({}) {value}", self.describe(ty)),
            Meaning::Constant(ty, Constant::Float(value)) => format!("({}) {value:?}", self.describe(ty)),
            Meaning::Field(owner, index) => {
                let (owner, field) = (&self.program[owner], self.program[owner].fields.get(index as usize)?);
                self.declarator(field.ty, &self.qualified(&[&owner.qualifier[..], &[owner.name]].concat(), field.name))
            }
            Meaning::Function(id) => self.heading(id),
            Meaning::Intrinsic(intrinsic) => intrinsic_candidate(intrinsic).details.join("\n"),
            Meaning::Method(method) => forms(method.name(), method.signatures().iter().map(|row| &row.1)).join("\n"),
            Meaning::Type(ty) => self.describe(ty),
            Meaning::String | Meaning::Template | Meaning::Namespace => return None,
        })
    }

    pub(super) fn describe_names(&self) -> FxHashMap<u32, String> {
        let mut descriptions = FxHashMap::default();
        for name in self
            .names
            .iter()
            .filter(|name| self.options.described.iter().any(|range| range.contains(&name.span.offset())))
        {
            if let std::collections::hash_map::Entry::Vacant(place) = descriptions.entry(name.span.offset()) {
                self.describe_meaning(name.meaning).map(|text| place.insert(text));
            }
        }
        descriptions
    }

    fn is_cursor(&self, name: ast::Name) -> bool {
        self.options.records_names && self.reports.candidates.is_none() && self.text(name.symbol) == CURSOR
    }

    fn candidate(&self, symbol: Symbol, entity: Entity) -> Option<Candidate> {
        let name = self.text(symbol);
        let (kind, details) = match entity {
            Entity::Functions(set) => {
                let heading = |overload| match overload {
                    Overload::Function(function) => self.heading(function),
                    Overload::Template(_) => format!("template {name}(...)"),
                };
                (NameKind::Function, self.overloads.all(set).map(heading).collect())
            }
            _ => super::names::meaning_of(entity)
                .map(|meaning| (meaning.kind(), Vec::from_iter(self.describe_meaning(meaning))))?,
        };
        let is_name =
            name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') && !name.starts_with("operator");
        is_name.then(|| Candidate { name: name.into(), kind, details })
    }

    /// `scope` is the name's qualifier, or the struct that it is a member of.
    pub(super) fn offer_names(&mut self, name: ast::Name, scope: Option<ScopeId>) {
        if !self.is_cursor(name) {
            return;
        }
        let searched = self.searched_scopes(scope);
        let mut symbols = Vec::from_iter(
            self.scopes.block_names(self.context.frame).filter(|_| scope.is_none()).map(|it| it.0.symbol),
        );
        symbols.reverse();
        symbols.extend(self.scopes.names_in(&searched));
        let (mut seen, mut candidates) = (FxHashSet::default(), Vec::new());
        for symbol in symbols.into_iter().filter(|&symbol| seen.insert(symbol)) {
            let entity = match scope {
                Some(scope) => self.member(scope, symbol, Wanted::Anything),
                None => self.lookup(symbol, Wanted::Anything),
            };
            candidates.extend(entity.and_then(|entity| self.candidate(symbol, entity)));
        }
        let home = match scope {
            None | Some(ScopeId::GLOBAL) => Some(""),
            Some(ScopeId::VULKAN) => Some("vk"),
            Some(ScopeId::DIRECTX) => Some("dx"),
            Some(ScopeId::HIT_OBJECT) => Some("dx::HitObject"),
            Some(_) => None,
        };
        let is_at_home =
            |intrinsic: &&Intrinsic| Some(intrinsic.name().rsplit_once("::").map_or("", |it| it.0)) == home;
        candidates.extend(Intrinsic::ALL.iter().filter(is_at_home).map(|&intrinsic| intrinsic_candidate(intrinsic)));
        let types = names::COMMON_TYPES.split(' ').filter(|_| scope.is_none());
        candidates.extend(types.map(|name| Candidate { name: name.into(), kind: NameKind::Type, details: Vec::new() }));
        self.reports.candidates = Some(candidates);
    }

    /// Swizzles and methods.
    pub(super) fn offer_builtin_members(&mut self, name: ast::Name, ty: TypeId) {
        if !self.is_cursor(name) {
            return;
        }
        self.reports.candidates = Some(match self.types.kind(ty) {
            Kind::Struct(_) => return,
            Kind::Numeric(numeric, _) => {
                let candidate = |name| Candidate { name, kind: NameKind::Field, details: Vec::new() };
                swizzles(numeric.shape).into_iter().map(candidate).collect()
            }
            kind => {
                let methods = builtin_call::methods_of(kind);
                methods
                    .map(|(method, signatures)| Candidate {
                        name: method.name().into(),
                        kind: NameKind::Method,
                        details: forms(method.name(), signatures.into_iter()),
                    })
                    .collect()
            }
        });
    }
}
