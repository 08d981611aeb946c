//! The sets of functions that share a name, with an index for the large ones.

use super::function::ParameterInfo;
use super::scope::Moment;
use super::template::TemplateId;
use super::*;
use crate::journal::{ListMap, Lists};
use crate::tree::Passing;
use std::hash::{Hash, Hasher};

/// A smaller set is faster to scan than to index.
const INDEXED_FROM: usize = 32;
/// How many leading parameters may give a function its [`Key::Nominal`].
const KEYED_POSITIONS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// A hash of the types of all the parameters.
    Signature(u64),
    /// The first parameter that only its own type, or one derived from it, converts to.
    Nominal(usize, TypeId),
    NominalAt(usize),
    Unkeyed,
    Template,
}

pub(super) type Candidates = SmallVec<[Overload; 8]>;

#[derive(Clone, Default)]
pub(super) struct Overloads {
    sets: Lists<(Overload, Moment)>,
    /// Positions in the large sets.
    index: ListMap<(u32, Key), u32>,
}

rewinds!(Overloads: sets, index);

impl Overloads {
    pub fn new_set(&mut self) -> u32 {
        self.sets.add_list()
    }

    pub fn all(&self, set: u32) -> impl Iterator<Item = Overload> + '_ {
        self.declared_by(set, Moment::END)
    }

    pub fn declared_by(&self, set: u32, horizon: Moment) -> impl Iterator<Item = Overload> + '_ {
        self.sets[set].iter().filter(move |entry| entry.1 <= horizon).map(|entry| entry.0)
    }

    pub fn is_indexed(&self, set: u32) -> bool {
        self.sets[set].len() >= INDEXED_FROM
    }

    fn under(&self, set: u32, key: Key, horizon: Moment) -> impl Iterator<Item = Overload> + '_ {
        let entries = self.index.of((set, key)).iter();
        let entries = entries.map(move |&position| self.sets[set][position as usize]);
        entries.filter(move |entry| entry.1 <= horizon).map(|entry| entry.0)
    }

    pub fn templates(&self, set: u32) -> impl Iterator<Item = TemplateId> {
        let all: Candidates = match self.is_indexed(set) {
            true => self.under(set, Key::Template, Moment::END).collect(),
            false => self.all(set).collect(),
        };
        all.into_iter().filter_map(|overload| if let Overload::Template(id) = overload { Some(id) } else { None })
    }
}

impl Checker<'_> {
    /// The set that the innermost scope has under this name, which is made if need be.
    pub(super) fn overload_set(&mut self, name: ast::Name) -> Checked<u32> {
        if let Some(Entity::Functions(set)) = self.declared_here(name.symbol) {
            return Ok(set);
        }
        let set = self.overloads.new_set();
        self.declare(name, Entity::Functions(set)).map(|()| set)
    }

    /// Adds to a set of the innermost scope. A function must have its parameters.
    pub(super) fn add_overload(&mut self, set: u32, overload: Overload) {
        let since = if self.in_function() { Moment::START } else { self.scopes.visible_since(self.context.scope) };
        self.overloads.sets.push(set, (overload, since));
        let count = self.overloads.sets[set].len();
        let first_unindexed = if count == INDEXED_FROM { 0 } else { count - 1 };
        for position in (first_unindexed..count).filter(|_| count >= INDEXED_FROM) {
            for key in self.keys(self.overloads.sets[set][position].0) {
                self.overloads.index.push((set, key), position as u32);
            }
        }
    }

    fn signature_key(&self, types: impl Iterator<Item = TypeId>) -> Key {
        let mut hasher = rustc_hash::FxHasher::default();
        types.for_each(|ty| self.types.plain(self.concrete_type(ty)).hash(&mut hasher));
        Key::Signature(hasher.finish())
    }

    fn keys(&self, overload: Overload) -> SmallVec<[Key; 3]> {
        let Overload::Function(function) = overload else { return smallvec::smallvec![Key::Template] };
        let parameters = &self.functions[function.index()].parameters;
        let is_nominal = |parameter: &ParameterInfo| match self.types.kind(parameter.ty) {
            _ if parameter.passing == Passing::Out => false,
            Kind::Struct(id) => self.since(LanguageVersion::V2021) && self.program[id].name != Symbol::EMPTY,
            kind => matches!(kind, Kind::Enum(..)),
        };
        let signature = self.signature_key(parameters.iter().map(|parameter| parameter.ty));
        match parameters.iter().take(KEYED_POSITIONS).position(is_nominal) {
            Some(at) => smallvec::smallvec![signature, Key::Nominal(at, parameters[at].ty), Key::NominalAt(at)],
            None => smallvec::smallvec![signature, Key::Unkeyed],
        }
    }

    /// Part of a set, which holds every plain function whose parameters have these types.
    pub(super) fn overloads_taking(
        &self,
        set: u32,
        types: impl Iterator<Item = TypeId>,
        horizon: Moment,
    ) -> Candidates {
        match self.overloads.is_indexed(set) {
            true => self.overloads.under(set, self.signature_key(types), horizon).collect(),
            false => self.overloads.declared_by(set, horizon).collect(),
        }
    }

    /// Adds part of a set, which holds every overload that the operands can be converted for.
    pub(super) fn add_viable_overloads(
        &self,
        set: u32,
        operands: &[ExpressionId],
        horizon: Moment,
        all: &mut Candidates,
    ) {
        if !self.overloads.is_indexed(set) {
            return all.extend(self.overloads.declared_by(set, horizon));
        }
        let mut add = |key| all.extend(self.overloads.under(set, key, horizon));
        add(Key::Unkeyed);
        add(Key::Template);
        for position in 0..KEYED_POSITIONS {
            match operands.get(position).map(|&operand| self.type_of(operand)) {
                Some(ty) => {
                    let ty = if let Kind::Resource { element, .. } = self.types.kind(ty) { element } else { ty };
                    std::iter::successors(Some(ty), |&ty| self.base_of(ty))
                        .for_each(|ty| add(Key::Nominal(position, ty)));
                }
                None => add(Key::NominalAt(position)),
            }
        }
    }
}
