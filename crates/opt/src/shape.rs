//! Small questions about types and instructions that several passes ask.

use hlslc_ir::{Effect, Formula, Function, Math, Op, Pool, Type, TypeKind, Types, Value};
use smallvec::SmallVec;

pub type Values = SmallVec<[Value; 8]>;

/// What an instruction's operands became in the copy of its function.
#[inline]
pub fn mapped_args(function: &Function, map: &[Value], value: Value) -> Values {
    function.args(value).iter().map(|arg| arg.mapped(map)).collect()
}

/// Appends an instruction of `source` to its copy, without its records, and notes what it became.
#[inline]
pub fn copy_instruction(out: &mut Function, source: &Function, map: &mut [Value], value: Value) {
    map[value.index()] = out.push_copy(source, source.inst(value), map);
}

/// Whether it is a struct or an array.
#[inline]
pub fn is_aggregate(types: &Types, ty: Type) -> bool {
    ty.as_vector().is_none() && matches!(types.kind(ty), TypeKind::Struct(_) | TypeKind::Array(..))
}

pub fn is_resource(types: &Types, ty: Type) -> bool {
    matches!(types.kind(ty), TypeKind::Resource(_))
}

pub fn holds_resource(types: &Types, ty: Type) -> bool {
    types.contains(ty, &|kind| matches!(kind, TypeKind::Resource(_)))
}

pub fn pointee(types: &Types, pointer: Type) -> Type {
    types.as_pointer(pointer).map_or(Type::VOID, |(_, pointee)| pointee)
}

/// The part of a `whole` that `index` names, if it is a constant in range.
pub fn constant_index(pool: &Pool, whole: Type, index: Value) -> Option<u32> {
    let (bits, count) = (pool.as_bits(index)?, pool.types.part_count(whole)?);
    (bits < count.into()).then_some(bits as u32)
}

/// The root of a pointer, and the indices that lead from there to it.
pub fn access_path(function: &Function, mut pointer: Value) -> (Value, Values) {
    let mut path = Values::new();
    while let Some((Op::Access, &[base, index])) = function.definition(pointer) {
        path.push(index);
        pointer = base;
    }
    path.reverse();
    (pointer, path)
}

/// The position of the `End` of a construct, given [`Function::brackets`].
pub fn end_of(function: &Function, brackets: &[u32], construct: usize) -> usize {
    let mut at = brackets[construct] as usize;
    while !matches!(function.insts[at].op, Op::End) {
        at = brackets[at] as usize;
    }
    at
}

/// Whether each component of the result depends only on the same component of the vector operands.
pub fn is_per_component(op: Op) -> bool {
    use Formula::*;
    match op {
        Op::Binary(_) | Op::Compare(_) | Op::Negate | Op::Not | Op::Convert | Op::Bitcast | Op::Select => true,
        Op::Math(math) => math != Math::Dot,
        Op::Formula(math) => {
            matches!(math, Clamp | Sign | IntegerSign | Modulo | Exp | Log | Atan2 | Lerp | SmoothStep)
        }
        _ => false,
    }
}

/// Calls `visit` with each `Phi` that an instruction gives a value to, and that value. A `Phi` gives itself its own
/// operand.
pub fn for_each_incoming(function: &Function, brackets: &[u32], mut visit: impl FnMut(Value, Value)) {
    let mut ends = vec![0; function.insts.len()];
    for value in function.values() {
        let op = function.inst(value).op;
        if op.effect() != Effect::Control {
            continue;
        }
        let args = function.args(value);
        let marker = match op {
            Op::Exit => ends[args[0].index()] as usize,
            Op::Repeat => args[0].index(),
            Op::Fallthrough => value.index() + 1,
            Op::Phi => {
                args.iter().for_each(|&first| visit(value, first));
                continue;
            }
            _ => {
                if op.opens_construct() {
                    ends[value.index()] = end_of(function, brackets, value.index()) as u32;
                }
                continue;
            }
        };
        for (phi, &given) in (marker + 1..).zip(&args[1..]) {
            visit(Value::at(phi), given);
        }
    }
}

/// Lists of positions, one list for each instruction, in two allocations.
pub struct Lists {
    heads: Vec<u32>,
    /// Each is an item, and one more than the position here of the next.
    links: Vec<(Value, u32)>,
}

impl Lists {
    pub fn new(count: usize) -> Lists {
        Lists { heads: vec![0; count], links: Vec::new() }
    }

    pub fn push(&mut self, owner: Value, item: Value) {
        self.links.push((item, self.heads[owner.index()]));
        self.heads[owner.index()] = self.links.len() as u32;
    }

    /// The latest first.
    pub fn of(&self, owner: Value) -> impl Iterator<Item = Value> {
        let mut next = self.heads[owner.index()];
        std::iter::from_fn(move || {
            let item;
            (item, next) = self.links[next.checked_sub(1)? as usize];
            Some(item)
        })
    }
}

/// Marks everything computed from the values in `pending`, through `Phi`s and the operations that `passes`.
pub fn spread_forward(function: &Function, mut pending: Vec<Value>, passes: impl Fn(Value) -> bool) -> Vec<bool> {
    let mut users = Lists::new(function.insts.len());
    let mut add = |user: Value, used: Value| {
        if !used.is_constant() {
            users.push(used, user);
        }
    };
    for_each_incoming(function, &function.brackets(), &mut add);
    for user in function.values().filter(|&user| passes(user)) {
        function.args(user).iter().for_each(|&used| add(user, used));
    }
    let mut marked = vec![false; function.insts.len()];
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut marked[value.index()], true) {
            pending.extend(users.of(value));
        }
    }
    marked
}

/// How many scalars a type is made of, or `u32::MAX` if more.
pub fn scalar_count(types: &Types, ty: Type) -> u32 {
    match (types.kind(ty), types.part_count(ty)) {
        (TypeKind::Struct(id), _) => {
            types.structure(id).members.iter().fold(0, |sum, member| sum.saturating_add(scalar_count(types, member.ty)))
        }
        (_, Some(count)) if ty.as_scalar().is_none() => count.saturating_mul(scalar_count(types, types.part(ty, 0))),
        _ => 1,
    }
}

/// How often each instruction is an operand. A construct is one of each of its exits.
pub fn use_counts(function: &Function) -> Vec<u32> {
    // Constants are counted in one more place, which takes no branch.
    let count = function.insts.len();
    let mut uses = vec![0; count + 1];
    for inst in &function.insts {
        function.visit_args(inst, |arg| uses[arg.slot().min(count)] += 1);
    }
    uses.truncate(count);
    uses
}
