//! Values that the source never set: which components they are, and making them zero.

use hlslc_interface::Scalar;
use hlslc_ir::{Binary, Builder, Constant, Function, Op, Pool, Space, Type, TypeKind, Types, Value, rewrite};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Machine;
use crate::liveness::ALL;
use crate::shape::{Lists, Values, constant_index, for_each_incoming, is_per_component, pointee};

/// Each pass carries what is known once more round the loops.
const MOST_PASSES: u32 = 8;

/// A bit for each component of a vector. What is no vector has all or none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Lanes {
    /// Unset on every path.
    pub unset: u8,
    /// On every path unset, or computed from something unset.
    pub derived: u8,
}

impl Lanes {
    const UNSET: Lanes = Lanes { unset: ALL, derived: ALL };

    fn and(self, other: Lanes) -> Lanes {
        Lanes { unset: self.unset & other.unset, derived: self.derived & other.derived }
    }

    /// One component, as a scalar.
    fn at(self, lane: u8) -> Lanes {
        Lanes { unset: (self.unset >> lane & 1) * ALL, derived: (self.derived >> lane & 1) * ALL }
    }

    fn gather(scalars: impl Iterator<Item = Lanes>) -> Lanes {
        (0..).zip(scalars).fold(Lanes::default(), |all, (lane, scalar)| Lanes {
            unset: all.unset | scalar.unset & 1 << lane,
            derived: all.derived | scalar.derived & 1 << lane,
        })
    }
}

pub struct UnsetValues<'a> {
    function: &'a Function,
    pool: &'a Pool,
    lanes: Vec<Lanes>,
}

/// The parts of a value that were never set.
pub enum UnsetParts {
    None,
    All,
    Some(Vec<UnsetParts>),
}

impl<'a> UnsetValues<'a> {
    /// `None` if the function mentions nothing unset.
    pub fn find(function: &'a Function, pool: &'a Pool) -> Option<UnsetValues<'a>> {
        function.all_args().find(|&operand| pool.holds_unset(operand))?;
        let mut incoming = Lists::new(function.insts.len());
        for_each_incoming(function, &function.brackets(), |phi, given| incoming.push(phi, given));
        let mut found = UnsetValues { function, pool, lanes: vec![Lanes::UNSET; function.insts.len()] };
        // What is known only shrinks, so after the first pass few values are left to look at.
        let mut in_doubt = Vec::from_iter(function.values());
        for _ in 0..MOST_PASSES {
            let mut changed = false;
            in_doubt.retain(|&value| {
                let lanes = match function.inst(value).op {
                    Op::Phi => incoming.of(value).fold(Lanes::UNSET, |all, given| all.and(found.of(given))),
                    _ if !found.touches(value) => Lanes::default(),
                    _ => found.computed(value),
                };
                changed |= std::mem::replace(&mut found.lanes[value.index()], lanes) != lanes;
                lanes != Lanes::default()
            });
            if !changed {
                return Some(found);
            }
        }
        found.lanes.fill(Lanes::default());
        Some(found)
    }

    /// Whether any operand of an instruction may be, in part, unset or computed from something unset.
    #[inline]
    pub fn touches(&self, value: Value) -> bool {
        let is_suspect = |&arg: &Value| {
            self.lanes.get(arg.slot()).map_or_else(|| self.pool.holds_unset(arg), |lanes| lanes.derived != 0)
        };
        self.function.args(value).iter().any(is_suspect)
    }

    /// Whether making them zero may settle a branch, an index or a loop's count. It does not where an unset value is only
    /// one of the things that a choice may give.
    pub fn may_decide(&self) -> bool {
        let function = self.function;
        let mut is_choice_of_constants = vec![true; function.insts.len()];
        let mut may_be_unset = Vec::new();
        for_each_incoming(function, &function.brackets(), |phi, given| {
            is_choice_of_constants[phi.index()] &= given.is_constant();
            may_be_unset.extend(self.pool.holds_unset(given).then_some(phi));
        });
        let decides = |value| match function.definition(value) {
            Some((Op::Select, &[condition, a, b])) => {
                self.of(condition).derived != 0 || a.is_constant() && b.is_constant()
            }
            Some((Op::Phi | Op::Exit | Op::Repeat | Op::Fallthrough | Op::Construct | Op::Insert(_), _)) => false,
            Some((Op::Store, &[pointer, _])) => {
                self.of(pointer).derived != 0 || !function.pointer_root(pointer).is_constant()
            }
            _ => true,
        };
        // A float can settle those only by way of a comparison or a conversion.
        let is_no_float = |value| !self.pool.types.component_of(function.inst(value).ty).is_some_and(Scalar::is_float);
        may_be_unset.iter().any(|&phi| is_choice_of_constants[phi.index()] && is_no_float(phi))
            || function.values().any(|value| self.touches(value) && is_no_float(value) && decides(value))
    }

    pub fn of(&self, value: Value) -> Lanes {
        match self.pool.constant(value) {
            None => self.lanes[value.index()],
            Some(Constant::Unset) => Lanes::UNSET,
            Some(Constant::Composite(parts)) if self.pool.constant_type(value).lanes() > 1 => {
                Lanes::gather(parts.iter().map(|&part| self.of(part)))
            }
            Some(_) => Lanes::default(),
        }
    }

    fn computed(&self, value: Value) -> Lanes {
        let (inst, args) = (self.function.inst(value), self.function.args(value));
        let (lanes, of) = (inst.ty.lanes(), |index: usize| self.of(args[index]));
        let first_lanes = || self.function.type_of(self.pool, args[0]).lanes();
        match inst.op {
            Op::Construct if lanes > 1 => Lanes::gather(args.iter().map(|&part| self.of(part))),
            Op::Extract(lane) if first_lanes() > 1 => of(0).at(lane as u8),
            Op::Extract(_) | Op::NonUniform | Op::Bitcast => of(0),
            Op::Insert(at) if lanes > 1 => {
                Lanes::gather((0..lanes).map(|lane| if u32::from(lane) == at { of(1) } else { of(0).at(lane) }))
            }
            Op::Shuffle(pattern) => Lanes::gather(
                pattern[..lanes.into()]
                    .iter()
                    .map(|&at| at.checked_sub(first_lanes()).map_or_else(|| of(0).at(at), |lane| of(1).at(lane))),
            ),
            Op::Select => of(1).and(of(2)),
            // Setting a bit field clears its bits in the word and puts new ones in, whatever the word held.
            Op::Binary(Binary::And) => Lanes::default(),
            op if is_per_component(op) => {
                Lanes { unset: 0, derived: args.iter().fold(0, |all, &arg| all | self.of(arg).derived) }
            }
            _ => Lanes::default(),
        }
    }

    pub fn parts(&self, value: Value) -> UnsetParts {
        let (lanes, unset) = (self.function.type_of(self.pool, value).lanes(), self.of(value).unset);
        let parts: Vec<UnsetParts> = match (self.pool.constant(value), self.function.definition(value)) {
            _ if unset.trailing_ones() >= lanes.into() => return UnsetParts::All,
            _ if lanes > 1 && unset != 0 => {
                (0..lanes).map(|lane| if unset >> lane & 1 == 0 { UnsetParts::None } else { UnsetParts::All }).collect()
            }
            _ if lanes > 1 => return UnsetParts::None,
            (Some(Constant::Composite(parts)), _) if self.pool.holds_unset(value) => {
                parts.iter().map(|&part| self.parts(part)).collect()
            }
            (_, Some((Op::Construct, parts))) => parts.iter().map(|&part| self.parts(part)).collect(),
            _ => return UnsetParts::None,
        };
        if parts.iter().all(|part| matches!(part, UnsetParts::None)) {
            UnsetParts::None
        } else {
            UnsetParts::Some(parts)
        }
    }

    /// The stores to outputs that leave some part unwritten.
    pub fn unwritten_outputs(&self, machine: &Machine) -> FxHashMap<Value, UnsetParts> {
        let (function, pool) = (self.function, self.pool);
        let unwritten = |store| {
            let (Op::Store, &[pointer, value]) = function.definition(store)? else { return None };
            pool.types.as_pointer(function.type_of(pool, pointer)).filter(|(space, _)| *space == Space::Output)?;
            Some((store, self.parts(value))).filter(|(_, parts)| !matches!(parts, UnsetParts::None))
        };
        if machine.lists_written_outputs {
            function.values().filter_map(unwritten).collect()
        } else {
            FxHashMap::default()
        }
    }
}

/// Whether a type is made only of numbers, and so has a zero.
fn is_plain(types: &Types, ty: Type) -> bool {
    use TypeKind::*;
    !types.contains(ty, &|kind| {
        matches!(kind, Resource(_) | RayQuery(_) | HitObject | Node(..) | BufferPointer(_) | Spirv(_))
    })
}

/// The variables that may be read before all of their parts are stored.
pub fn unfilled_variables(function: &Function, pool: &Pool) -> FxHashSet<Value> {
    let mut unfilled = FxHashSet::default();
    // For each variable that is still in doubt, how deep it is declared and which of its parts have been stored there.
    let mut filling: FxHashMap<Value, (u32, FxHashSet<u32>)> = FxHashMap::default();
    let mut depth = 0;
    for value in function.values() {
        let (inst, args) = (function.inst(value), function.args(value));
        match inst.op {
            Op::Variable if is_plain(&pool.types, pointee(&pool.types, inst.ty)) => {
                filling.insert(value, (depth, FxHashSet::default()));
            }
            Op::Block | Op::If(_) | Op::Switch(_) | Op::Loop(_) => depth += 1,
            Op::End => depth -= 1,
            _ if filling.is_empty() => {}
            Op::Access => {}
            Op::Store => {
                let variable = function.pointer_root(args[0]);
                let Some((_, stored)) = filling.get_mut(&variable).filter(|it| it.0 == depth) else { continue };
                let ty = pointee(&pool.types, function.inst(variable).ty);
                if let Some((Op::Access, &[whole, index])) = function.definition(args[0]) {
                    stored.extend(constant_index(pool, ty, index).filter(|_| whole == variable));
                }
                if args[0] == variable || Some(stored.len() as u32) == pool.types.part_count(ty) {
                    filling.remove(&variable);
                }
            }
            _ => {
                let roots = args.iter().map(|&arg| function.pointer_root(arg));
                unfilled.extend(roots.filter(|root| filling.remove(root).is_some()));
            }
        }
    }
    unfilled
}

/// Makes every unset constant zero, except for the `unwritten` parts of outputs, and stores zero in each of `variables`.
pub fn zero_unset(
    function: &mut Function,
    pool: &mut Pool,
    unwritten: &FxHashMap<Value, UnsetParts>,
    variables: &FxHashSet<Value>,
) {
    let mut zeroed = FxHashMap::default();
    function.map_args(|operand| match pool.holds_unset(operand) {
        true => *zeroed.entry(operand).or_insert_with(|| with_zeros(pool, operand)),
        false => operand,
    });
    if unwritten.is_empty() && variables.is_empty() {
        return;
    }
    let mut values = function.values();
    rewrite(function, pool, |out, inst, args| match (inst.op, values.next()?) {
        (Op::Variable, value) if variables.contains(&value) => {
            let variable = out.emit(inst.op, inst.ty, args);
            let zero = out.pool.zero(out.pointer_type(variable).1);
            out.store(variable, zero);
            Some(variable)
        }
        (Op::Store, value) => {
            let written = without(out, args[1], unwritten.get(&value)?);
            Some(out.emit_void(Op::Store, &[args[0], written]))
        }
        _ => None,
    });
}

pub fn with_zeros(pool: &mut Pool, constant: Value) -> Value {
    let ty = pool.constant_type(constant);
    match pool.constant(constant) {
        Some(Constant::Unset) if is_plain(&pool.types, ty) => pool.zero(ty),
        Some(Constant::Unset) => pool.undefined(ty),
        Some(Constant::Composite(parts)) if pool.holds_unset(constant) => {
            let mut parts = Values::from_slice(parts);
            parts.iter_mut().for_each(|part| *part = with_zeros(pool, *part));
            pool.composite(ty, &parts)
        }
        _ => constant,
    }
}

/// `value`, with the `unset` parts undefined.
fn without(out: &mut Builder, value: Value, unset: &UnsetParts) -> Value {
    let ty = out.type_of(value);
    match unset {
        UnsetParts::None => value,
        UnsetParts::All => out.pool.undefined(ty),
        UnsetParts::Some(unset) => {
            let parts: Values =
                out.parts(value).into_iter().zip(unset).map(|(it, unset)| without(out, it, unset)).collect();
            out.construct(ty, &parts)
        }
    }
}
