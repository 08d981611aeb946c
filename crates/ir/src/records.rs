//! What a debugger is told between instructions.
//!
//! Records lie beside a function's instructions, and not among them. No pass decides anything by them, so a function
//! is optimised to the same code with and without them. A pass only has to carry them into the copy that it writes.
//!
//! A record names part of a variable or of a value by counting scalars, in order: members, then elements, then rows,
//! then components. Resources and ray queries count as none.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use hlslc_source::{Scope, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Function, Name, Type, TypeKind, Types, Value};

/// Inlining and unrolling can multiply the records of code that folds to nothing. A function with more has none.
const MOST_RECORDS: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Subject {
    /// A position in [`Module::source_variables`](crate::Module::source_variables).
    Variable(u32),
    /// A position in [`DebugTables::slices`].
    Slice(u32),
}

/// `count` scalars of the subject, from `first` on, are those of `value` from `from` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Holding {
    pub subject: Subject,
    pub first: u32,
    pub count: u32,
    pub value: Value,
    pub from: u32,
}

impl Holding {
    pub fn whole(subject: Subject, count: u32, value: Value) -> Holding {
        Holding { subject, first: 0, count, value, from: 0 }
    }

    /// What it says of `length` scalars of its value from `start` on, given that `part` is just those.
    pub fn in_part(self, start: u32, length: u32, part: Value) -> Option<Holding> {
        let (low, high) =
            (self.from.max(start), self.from.saturating_add(self.count).min(start.saturating_add(length)));
        let first = self.first.saturating_add(low - self.from);
        (low < high).then(|| Holding { first, count: high - low, value: part, from: low - start, ..self })
    }

    /// The same, given that its value is the part of `whole` that begins at `start`.
    pub fn in_whole(self, whole: Value, start: u32) -> Holding {
        Holding { value: whole, from: self.from.saturating_add(start), ..self }
    }

    pub fn unknown(self) -> Holding {
        Holding { value: Value::NONE, from: 0, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The program has come to the record's line, whether or not any code is left of it.
    Step,
    /// The body of a branch, a loop or the function has run to its end, and the span is that of its last statement.
    /// Only lowering makes these, and a back end turns them into steps.
    EndOfBody,
    /// It holds from here on. With [`Value::NONE`], what the subject holds is not known.
    Value(Holding),
    /// The value is a pointer, and the subject is whatever that memory holds.
    Memory(Holding),
    /// Ends an earlier `Memory`: the call that was given the pointer has returned.
    Release(Holding),
}

impl Fact {
    pub fn holding(self) -> Option<Holding> {
        match self {
            Fact::Step | Fact::EndOfBody => None,
            Fact::Value(holding) | Fact::Memory(holding) | Fact::Release(holding) => Some(holding),
        }
    }

    /// The same kind of fact about another holding. Nothing can be said of memory that is not known.
    pub fn with(self, holding: Holding) -> Option<Fact> {
        match self {
            Fact::Step | Fact::EndOfBody => Some(self),
            Fact::Value(_) => Some(Fact::Value(holding)),
            Fact::Memory(_) => holding.value.present().map(|_| Fact::Memory(holding)),
            Fact::Release(_) => holding.value.present().map(|_| Fact::Release(holding)),
        }
    }

    pub fn map(self, map: impl FnOnce(Value) -> Value) -> Option<Fact> {
        self.holding().map_or(Some(self), |holding| self.with(Holding { value: map(holding.value), ..holding }))
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Record {
    /// The instruction that it precedes, which is no `Parameter`, `Phi`, `Else`, `Case` or `End`.
    pub before: Value,
    /// For a variable, a place in its scope and its frame.
    pub span: Span,
    pub fact: Fact,
}

#[derive(Clone, Debug, Default)]
pub struct Records {
    /// In the order of their instructions.
    pub list: Vec<Record>,
    has_overflowed: bool,
    /// Where the last search ended. A pass mostly asks about each instruction in turn.
    last_found: Cell<usize>,
}

/// The other fields only make searches faster.
impl Hash for Records {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Records { list, has_overflowed, last_found: _ } = self;
        (list, has_overflowed).hash(state);
    }
}

impl Records {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Those that precede one instruction.
    #[inline]
    pub fn before(&self, instruction: Value) -> &[Record] {
        if self.list.is_empty() {
            return &[];
        }
        let is_earlier = |record: &Record| record.before < instruction;
        let start = match self.list.split_at_checked(self.last_found.get()) {
            Some((passed, later)) if passed.last().is_none_or(is_earlier) && !later.first().is_some_and(is_earlier) => {
                passed.len()
            }
            _ => self.list.partition_point(is_earlier),
        };
        let count = self.list[start..].iter().take_while(|record| record.before == instruction).count();
        self.last_found.set(start + count);
        &self.list[start..start + count]
    }

    /// Makes each value that is recorded after an instruction unknown.
    pub fn forget_after(&mut self, instruction: Value) {
        for record in self.list.iter_mut().rev().take_while(|record| record.before > instruction) {
            if let Fact::Value(holding) = record.fact {
                record.fact = Fact::Value(holding.unknown());
            }
        }
    }
}

impl Function {
    /// Adds a record before the next instruction to be pushed.
    pub fn record(&mut self, span: Span, fact: Fact) {
        let records = &mut self.records;
        if records.list.len() == MOST_RECORDS {
            (records.list, records.has_overflowed) = (Vec::new(), true);
        }
        if !records.has_overflowed {
            records.list.push(Record { before: Value::at(self.insts.len()), span, fact });
        }
    }

    /// Removes what says that source variables are in these `Variable`s, from which stores have been left out.
    pub fn forget_memory(&mut self, variables: &FxHashSet<Value>) {
        let mut records = std::mem::take(&mut self.records.list);
        records.retain(|record| match record.fact {
            Fact::Memory(holding) | Fact::Release(holding) => !variables.contains(&self.pointer_root(holding.value)),
            _ => true,
        });
        self.records.list = records;
    }

    /// Adds the records that precede an instruction of `source`. `copies` has what each of its values has become.
    #[inline]
    pub fn copy_records(&mut self, source: &Function, before: Value, copies: &[Value]) {
        if !source.records.is_empty() {
            self.map_records(source, before, |value| value.mapped(copies));
        }
    }

    /// As [`Function::copy_records`], for a pass that may replace constants too.
    pub fn map_records(&mut self, source: &Function, before: Value, map: impl Fn(Value) -> Value) {
        for record in source.records.before(before) {
            record.fact.map(&map).into_iter().for_each(|fact| self.record(record.span, fact));
        }
    }
}

/// Counts scalars as records do.
#[derive(Default)]
pub struct ScalarCounts {
    /// For each struct, the count before each member and then the total.
    structs: FxHashMap<Type, Box<[u32]>>,
}

impl ScalarCounts {
    pub fn total(&mut self, types: &Types, ty: Type) -> u32 {
        match types.part_count(ty) {
            Some(parts) => self.before(types, ty, parts),
            None => ty.as_scalar().is_some().into(),
        }
    }

    /// How many are in the parts of a composite that come before one.
    pub fn before(&mut self, types: &Types, ty: Type, part: u32) -> u32 {
        let TypeKind::Struct(id) = types.kind(ty) else {
            return self.total(types, types.part(ty, 0)).saturating_mul(part);
        };
        if let Some(sums) = self.structs.get(&ty) {
            return sums[part as usize];
        }
        let mut sums = Vec::with_capacity(types.structure(id).members.len() + 1);
        sums.push(0u32);
        for member in &types.structure(id).members {
            sums.push(sums[sums.len() - 1].saturating_add(self.total(types, member.ty)));
        }
        self.structs.entry(ty).or_insert(sums.into())[part as usize]
    }

    /// The part of a composite that holds a scalar, and the scalar's position in that part.
    pub fn find(&mut self, types: &Types, ty: Type, scalar: u32) -> (u32, u32) {
        let part = match types.kind(ty) {
            TypeKind::Struct(_) => {
                self.total(types, ty);
                self.structs[&ty].partition_point(|&before| before <= scalar) as u32 - 1
            }
            _ => scalar / self.total(types, types.part(ty, 0)).max(1),
        };
        (part, scalar - self.before(types, ty, part))
    }
}

/// A variable outside any function, or a `static` one inside.
#[derive(Clone, Debug, Hash)]
pub struct SourceGlobal {
    pub name: Name,
    pub ty: Type,
    pub span: Span,
    pub is_static: bool,
    /// The bits of a scalar that never changes.
    pub constant: Option<u64>,
}

/// Scalars of a variable that a back end keeps in an array of their own, such as the `y` of each element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    pub variable: u32,
    /// The scalar of the variable that is the first element.
    pub first: u32,
    /// For each dimension from the innermost, the distance between its scalars in the variable, and its length.
    pub dimensions: Vec<(u32, u32)>,
}

impl Slice {
    /// The scalar of the variable that an element is.
    pub fn scalar(&self, mut element: u32) -> u32 {
        let mut scalar = self.first;
        for &(stride, length) in &self.dimensions {
            scalar += element % length * stride;
            element /= length;
        }
        scalar
    }
}

/// What a module's records go with. All of it is empty unless lowering was asked for records.
#[derive(Clone, Debug, Default, Hash)]
pub struct DebugTables {
    /// In the order in which they end.
    pub scopes: Vec<Scope>,
    pub globals: Vec<SourceGlobal>,
    pub slices: Vec<Slice>,
}
