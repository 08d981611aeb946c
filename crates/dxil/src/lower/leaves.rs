//! Values as lists of scalars.
//!
//! A matrix's leaves go row by row. A resource has two, its source and its index, and any other object has one.

use std::ops::Range;

use hlslc_interface::Scalar;
use hlslc_ir::{Compare, Constant, Op, Pool, Type, TypeKind, Types, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::{Leaves, Lowering};

/// The most scalars that one value or variable may have.
pub const MOST_LEAVES: u32 = 1 << 22;
pub const TOO_LARGE: &str = "this is too large for DXIL: it has more than 4194304 components";

/// What is counted in a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Leaves,
    /// One array for each scalar, vector or matrix member, whatever arrays lie around it.
    Fields,
    /// One array for each component of those members.
    FieldComponents,
}

#[derive(Default)]
pub struct Counts {
    /// For each struct, the count before each member and then the total.
    structs: FxHashMap<(Unit, Type), Box<[u32]>>,
}

impl Counts {
    pub fn total(&mut self, types: &Types, unit: Unit, ty: Type) -> u32 {
        match types.kind(ty) {
            TypeKind::Vector(..) | TypeKind::Matrix { .. } if unit == Unit::Fields => 1,
            TypeKind::Vector(_, length) => length.into(),
            TypeKind::Matrix { rows, columns, .. } => (rows * columns).into(),
            TypeKind::Array(element, length) => {
                self.total(types, unit, element).saturating_mul(if unit == Unit::Leaves { length } else { 1 })
            }
            TypeKind::Struct(id) => self.before(types, unit, ty, types.structure(id).members.len() as u32),
            TypeKind::Resource(_) => 2,
            TypeKind::Void | TypeKind::UnboundedArray(_) => 0,
            _ => 1,
        }
    }

    /// The count in the members of a struct that come before one.
    pub fn before(&mut self, types: &Types, unit: Unit, ty: Type, member: u32) -> u32 {
        if let Some(sums) = self.structs.get(&(unit, ty)) {
            return sums[member as usize];
        }
        let mut sums = vec![0u32];
        for member in types.as_struct(ty).iter().flat_map(|definition| &definition.members) {
            sums.push(sums[sums.len() - 1].saturating_add(self.total(types, unit, member.ty)));
        }
        self.structs.entry((unit, ty)).or_insert(sums.into())[member as usize]
    }
}

fn push_leaf_types(types: &Types, ty: Type, leaves: &mut SmallVec<[Type; 4]>) {
    match (types.kind(ty), types.part_count(ty)) {
        (_, Some(count)) => (0..count).for_each(|index| push_leaf_types(types, types.part(ty, index), leaves)),
        (TypeKind::Scalar(_) | TypeKind::HitObject | TypeKind::Node(..), _) => leaves.push(ty),
        (TypeKind::Resource(_), _) => leaves.extend([Type::U32; 2]),
        (TypeKind::Void | TypeKind::UnboundedArray(_), _) => {}
        _ => leaves.push(Type::U32),
    }
}

pub fn push_constant_leaves(pool: &mut Pool, constant: Value, leaves: &mut Leaves) {
    let ty = pool.constant_type(constant);
    if let Some(count) = pool.types.part_count(ty) {
        for index in 0..count {
            let part = pool.constant_part(constant, index).unwrap_or(Value::NONE);
            push_constant_leaves(pool, part, leaves);
        }
    } else if let Some(Constant::Scalar(_)) = pool.constant(constant) {
        leaves.push(constant);
    } else {
        let mut types = SmallVec::new();
        push_leaf_types(&pool.types, ty, &mut types);
        leaves.extend(types.into_iter().map(|leaf| pool.undefined(leaf)));
    }
}

impl Lowering<'_, '_> {
    #[inline]
    pub fn leaf_count(&mut self, ty: Type) -> u32 {
        ty.as_vector().map_or_else(
            || self.context.counts.total(&self.out.pool.types, Unit::Leaves, ty),
            |(_, lanes)| lanes.into(),
        )
    }

    /// Whether a type is small enough to take apart. If not, that has been reported, and its values have no leaves.
    pub fn is_manageable(&mut self, ty: Type) -> bool {
        let fits = self.leaf_count(ty) <= MOST_LEAVES;
        if !fits {
            self.error(TOO_LARGE);
        }
        fits
    }

    pub fn leaf_types(&mut self, ty: Type) -> SmallVec<[Type; 4]> {
        let mut leaves = SmallVec::new();
        if self.is_manageable(ty) {
            push_leaf_types(&self.out.pool.types, ty, &mut leaves);
        }
        leaves
    }

    /// The leaves of one part of a composite.
    pub fn part_range(&mut self, ty: Type, index: u32) -> Range<u32> {
        let length = self.leaf_count(self.out.pool.types.part(ty, index)).min(MOST_LEAVES);
        let start = match self.out.pool.types.kind(ty) {
            TypeKind::Struct(_) => self.context.counts.before(&self.out.pool.types, Unit::Leaves, ty, index),
            _ => length.saturating_mul(index),
        };
        start.min(MOST_LEAVES)..start.min(MOST_LEAVES) + length
    }

    /// The leaves of a source value. An absent operand has none.
    pub fn get(&mut self, value: Value) -> Leaves {
        self.get_all(&[value])
    }

    pub fn get_all(&mut self, values: &[Value]) -> Leaves {
        let mut leaves = Leaves::new();
        for &value in values {
            if !value.is_constant() {
                let range = &self.mapped[value.index()];
                self.leaves[range.start as usize..range.end as usize].iter().for_each(|&leaf| leaves.push(leaf));
            } else if self.out.pool.as_bits(value).is_some() {
                leaves.push(value);
            } else if self.is_manageable(self.source_type(value)) {
                push_constant_leaves(self.out.pool, value, &mut leaves);
            }
        }
        leaves
    }

    /// The only leaf of a scalar, or [`Value::NONE`] for an absent operand.
    #[inline]
    pub fn one(&mut self, value: Value) -> Value {
        match self.mapped.get(value.slot()) {
            Some(range) if !range.is_empty() => self.leaves[range.start as usize],
            None if self.out.pool.as_bits(value).is_some() => value,
            _ => self.padded::<1>(value)[0],
        }
    }

    /// The leaves of a vector, and then absent operands.
    pub fn padded<const N: usize>(&mut self, value: Value) -> [Value; N] {
        let leaves = self.get(value);
        std::array::from_fn(|index| leaves.get(index).copied().unwrap_or(Value::NONE))
    }

    /// A source integer as a `U32`.
    pub fn index(&mut self, value: Value) -> Value {
        let index = self.one(value);
        match self.out.pool.as_integer(index) {
            Some(constant) => self.u32(constant as u32),
            None if self.out.pool.is_undefined(index) => self.u32(0),
            None if self.out.type_of(index) == Type::I32 => self.out.bitcast(index, Scalar::U32),
            None => self.out.convert(index, Scalar::U32),
        }
    }

    /// Applies `operation` to each component of some scalars or vectors. A scalar serves for every component.
    pub fn for_each_lane(
        &mut self,
        ty: Type,
        args: &[Value],
        mut operation: impl FnMut(&mut Self, Type, &[Value]) -> Value,
    ) -> Leaves {
        let component = ty.as_vector().map_or(ty, |(scalar, _)| Type::scalar(scalar));
        let (mut results, mut operands) = (Leaves::new(), Leaves::from_slice(args));
        for lane in 0..u32::from(ty.lanes()) {
            operands.iter_mut().zip(args).for_each(|(operand, &arg)| *operand = self.lane(arg, lane));
            results.push(operation(self, component, &operands));
        }
        results
    }

    #[inline]
    fn lane(&mut self, value: Value, lane: u32) -> Value {
        match self.mapped.get(value.slot()) {
            Some(range) if lane < range.end - range.start => self.leaves[(range.start + lane) as usize],
            Some(_) => self.one(value),
            None => {
                let part = self.out.pool.constant_part(value, lane).unwrap_or(value);
                self.one(part)
            }
        }
    }

    /// The option at a dynamic index, or the first if the index is out of range.
    pub fn choose(&mut self, index: Value, options: impl IntoIterator<Item = Leaves>) -> Leaves {
        let mut options = options.into_iter();
        let mut chosen = options.next().unwrap_or_default();
        for (position, option) in (1..).zip(options) {
            let is_this = self.out.compare_with(Compare::Equal, index, f64::from(position));
            chosen.iter_mut().zip(option).for_each(|(leaf, other)| *leaf = self.out.select(is_this, other, *leaf));
        }
        chosen
    }

    pub fn rearrange(&mut self, op: Op, args: &[Value]) -> Leaves {
        match op {
            Op::Extract(index) => {
                let part = self.out.pool.constant_part(args[0], index).unwrap_or(Value::NONE);
                self.get(part)
            }
            Op::Insert(index) => {
                let start = self.part_range(self.source_type(args[0]), index).start as usize;
                let mut whole = self.get(args[0]);
                whole.iter_mut().skip(start).zip(self.get(args[1])).for_each(|(leaf, new)| *leaf = new);
                whole
            }
            Op::Shuffle(pattern) => {
                let both = self.get_all(args);
                let lanes = self.source.insts[self.mapped.len()].ty.lanes();
                pattern[..lanes.into()].iter().map(|&lane| both[usize::from(lane)]).collect()
            }
            Op::ExtractDynamic => {
                let (vector, index) = (self.get(args[0]), self.index(args[1]));
                self.choose(index, vector.into_iter().map(|leaf| smallvec![leaf]))
            }
            _ => {
                let conditions = self.get(args[0]).into_iter().cycle();
                let pairs = self.get(args[1]).into_iter().zip(self.get(args[2]));
                let select = |(condition, (a, b))| if a == b { a } else { self.out.select(condition, a, b) };
                conditions.zip(pairs).map(select).collect()
            }
        }
    }
}
