//! The macro table, and which macros a header read and set.

use std::cell::Cell;
use std::num::NonZeroU32;
use std::ops::{Index, Range};

use hlslc_source::{Span, Symbol};
use rustc_hash::FxHashMap;

use crate::Token;
use crate::builtin::Builtin;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MacroId(NonZeroU32);

impl MacroId {
    fn at(index: usize) -> MacroId {
        MacroId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Object,
    /// The count includes the variadic parameter, which is last.
    Function {
        parameters: u16,
        is_variadic: bool,
    },
    Builtin(Builtin),
}

pub(crate) struct Macro {
    pub form: Form,
    pub defined_at: Span,
    /// A range of [`Macros::bodies`].
    pub body: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BodyToken {
    pub token: Token,
    pub parameter: Option<u16>,
}

fn is_spelt_alike(one: &[BodyToken], other: &[BodyToken]) -> bool {
    let key = |item: &BodyToken| (item.token.kind, item.token.text, item.token.follows_space, item.parameter);
    one.iter().map(key).eq(other.iter().map(key))
}

/// The time on [`Macros::clock`] at which the main file is opened.
const MAIN_FILE: u32 = 2;

#[derive(Clone, Default)]
struct Slot {
    id: Option<MacroId>,
    read_at: Cell<u32>,
}

#[derive(Default)]
pub(crate) struct Macros {
    by_symbol: Vec<Slot>,
    /// Whether each name's macro is being rescanned. It is as long as `by_symbol`.
    active: Vec<bool>,
    /// Never shrinks, since a macro can be undefined while its arguments are being read.
    list: Vec<Macro>,
    pub bodies: Vec<BodyToken>,
    /// What `#pragma push_macro` saved.
    pub saved: Vec<(Symbol, Option<MacroId>)>,

    /// Counts the command line, the main file and each header whose recording has begun.
    clock: u32,
    /// When each name's macro was last expanded outside `#if`. It is as long as `by_symbol`.
    emitted_at: Vec<u32>,
    /// When a name beyond `by_symbol` was last looked up.
    missed_at: Cell<u32>,
    /// Each change since the clock started, with what the name meant before it.
    rebound: Vec<(Symbol, Option<MacroId>)>,
}

impl Macros {
    #[inline]
    pub fn lookup(&self, name: Symbol) -> Option<MacroId> {
        let slot = self.by_symbol.get(name.index());
        slot.map_or(&self.missed_at, |slot| &slot.read_at).set(self.clock);
        slot?.id
    }

    #[inline]
    pub fn is_active(&self, name: Symbol) -> bool {
        self.active.get(name.index()).is_some_and(|&is_active| is_active)
    }

    /// The name has been bound.
    pub fn set_active(&mut self, name: Symbol, is_active: bool) {
        self.active[name.index()] = is_active;
    }

    /// A name that is read during its own expansion stays unexpanded, even once that expansion is over.
    #[inline]
    pub fn as_argument(&self, token: Token) -> Token {
        Token { starts_line: false, no_expand: token.no_expand | self.is_active(token.text), ..token }
    }

    pub fn is_builtin(&self, name: Symbol) -> bool {
        self.lookup(name).is_some_and(|id| matches!(self[id].form, Form::Builtin(_)))
    }

    fn cover(&mut self, names: usize) {
        if self.by_symbol.len() < names {
            self.by_symbol.resize(names, Slot::default());
            self.active.resize(names, false);
            self.emitted_at.resize(names, 0);
        }
    }

    pub fn bind(&mut self, name: Symbol, id: Option<MacroId>) {
        self.cover(name.index() + 1);
        let old = std::mem::replace(&mut self.by_symbol[name.index()].id, id);
        self.rebound.extend((self.clock > 0).then_some((name, old)));
    }

    pub fn define(&mut self, name: Symbol, form: Form, defined_at: Span, body: Range<usize>) {
        self.bind(name, Some(MacroId::at(self.list.len())));
        self.list.push(Macro { form, defined_at, body });
    }

    pub fn has_definition(&self, id: MacroId, form: Form, body: Range<usize>) -> bool {
        self[id].form == form && is_spelt_alike(&self.bodies[self[id].body.clone()], &self.bodies[body])
    }
}

impl Index<MacroId> for Macros {
    type Output = Macro;

    fn index(&self, id: MacroId) -> &Macro {
        &self.list[id.index()]
    }
}

/// How far the table had come when a header was opened.
#[derive(Clone, Copy)]
pub(crate) struct MacroMark {
    clock: u32,
    list: usize,
    bodies: usize,
    rebound: usize,
}

/// The macros that a header looked at, as they were before it.
pub(crate) struct Assumptions {
    defined: Vec<Assumed>,
    undefined: Vec<Symbol>,
}

struct Assumed {
    name: Symbol,
    form: Form,
    body: Box<[BodyToken]>,
    /// Whether it was expanded outside `#if`, so that the place of its body shows in the output too.
    is_emitted: bool,
}

/// The macros that a header defined and undefined. Ids and ranges count from the header's first.
pub(crate) struct Changes {
    list: Vec<Macro>,
    bodies: Vec<BodyToken>,
    bound: Vec<(Symbol, Option<u32>)>,
}

impl Assumptions {
    pub fn bytes(&self) -> usize {
        let defined = self.defined.iter().map(|it| size_of::<Assumed>() + size_of_val(&*it.body));
        defined.sum::<usize>() + size_of_val(&*self.undefined)
    }
}

impl Changes {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.list) + size_of_val(&*self.bodies) + size_of_val(&*self.bound)
    }
}

impl Macros {
    /// Starts to tell reads and changes from those before. There are `names` names so far.
    pub fn mark(&mut self, names: usize) -> MacroMark {
        /// Room for the names that the header is the first to use.
        const NEW_NAMES: usize = 1024;
        self.cover(names + NEW_NAMES);
        self.clock += 1;
        MacroMark { clock: self.clock, list: self.list.len(), bodies: self.bodies.len(), rebound: self.rebound.len() }
    }

    pub fn begin_command_line(&mut self) {
        self.clock = MAIN_FILE - 1;
    }

    pub fn end_command_line(&mut self) {
        self.clock = MAIN_FILE;
        // Defining a macro again compares its values.
        self.rebound.iter().filter(|(_, old)| old.is_some()).for_each(|&(name, _)| _ = self.lookup(name));
        self.rebound.clear();
    }

    /// Whether anything has looked at a macro of the command line.
    pub fn has_been_read(&self, name: Symbol) -> bool {
        self.by_symbol.get(name.index()).is_none_or(|slot| slot.read_at.get() >= MAIN_FILE)
    }

    pub fn note_emitted(&mut self, name: Symbol) {
        self.emitted_at[name.index()] = self.clock;
    }

    /// `None` if a read may have gone unrecorded.
    pub fn since(&self, mark: MacroMark) -> Option<(Assumptions, Changes)> {
        if self.missed_at.get() >= mark.clock {
            return None;
        }
        // Going backwards leaves each name with what it meant first.
        let before: FxHashMap<_, _> = self.rebound[mark.rebound..].iter().rev().copied().collect();
        let (mut defined, mut undefined) = (Vec::new(), Vec::new());
        for (index, slot) in self.by_symbol.iter().enumerate().filter(|(_, slot)| slot.read_at.get() >= mark.clock) {
            let name = Symbol::at(index);
            match before.get(&name).copied().unwrap_or(slot.id) {
                Some(id) => defined.push((id.index(), name)),
                None => undefined.push(name),
            }
        }
        // Those of the command line come first, and are the likeliest to differ.
        defined.sort_unstable();
        let assume = |(index, name): (usize, Symbol)| {
            let Macro { form, body, .. } = &self.list[index];
            let is_emitted = self.emitted_at[name.index()] >= mark.clock;
            Assumed { name, form: *form, body: self.bodies[body.clone()].into(), is_emitted }
        };
        let relative = |it: &Macro| Macro { body: it.body.start - mark.bodies..it.body.end - mark.bodies, ..*it };
        let now = |name: Symbol| self.by_symbol[name.index()].id.map(|id| (id.index() - mark.list) as u32);
        let changes = Changes {
            list: self.list[mark.list..].iter().map(relative).collect(),
            bodies: self.bodies[mark.bodies..].to_vec(),
            bound: before.into_keys().map(|name| (name, now(name))).collect(),
        };
        Some((Assumptions { defined: defined.into_iter().map(assume).collect(), undefined }, changes))
    }

    pub fn satisfy(&self, assumptions: &Assumptions) -> bool {
        let peek = |name: Symbol| self.by_symbol.get(name.index())?.id;
        let holds = |assumed: &Assumed| {
            peek(assumed.name).is_some_and(|id| {
                let body = &self.bodies[self[id].body.clone()];
                self[id].form == assumed.form
                    && if assumed.is_emitted { *body == *assumed.body } else { is_spelt_alike(body, &assumed.body) }
            })
        };
        assumptions.defined.iter().all(holds) && assumptions.undefined.iter().all(|&name| peek(name).is_none())
    }

    /// Counts the names that a replayed header found undefined as looked at by the headers around it.
    pub fn note_misses(&mut self, assumptions: &Assumptions) {
        assumptions.undefined.iter().for_each(|&name| _ = self.lookup(name));
    }

    /// The same for the macros that it found.
    pub fn note_reads(&mut self, assumptions: &Assumptions) {
        for assumed in &assumptions.defined {
            self.lookup(assumed.name);
            if assumed.is_emitted {
                self.note_emitted(assumed.name);
            }
        }
    }

    pub fn apply(&mut self, changes: &Changes) {
        let (first, shift) = (self.list.len(), self.bodies.len());
        self.bodies.extend_from_slice(&changes.bodies);
        self.list
            .extend(changes.list.iter().map(|it| Macro { body: it.body.start + shift..it.body.end + shift, ..*it }));
        for &(name, index) in &changes.bound {
            self.bind(name, index.map(|index| MacroId::at(first + index as usize)));
        }
    }
}
