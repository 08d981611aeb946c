//! Rewrites records in terms of scalars, and of the arrays that variables are split into.

use hlslc_ir::{Fact, Holding, Op, Slice, Subject, Type, TypeKind, Value};
use hlslc_source::Span;

use super::leaves::Unit;
use super::place::Base;
use super::{Leaves, Lowering};

/// A larger value is not followed, because a debugger is told of each scalar by itself.
const MOST_FOLLOWED: u32 = 1024;

/// One of the arrays that a variable is split into: its first scalar, and its dimensions as in a [`Slice`].
type Shape = (u32, Vec<(u32, u32)>);

impl Lowering<'_, '_> {
    /// Carries over the records that precede an instruction.
    pub(super) fn lower_records(&mut self, before: Value) {
        for record in self.source.records.before(before) {
            match record.fact {
                Fact::Value(holding) if holding.count > MOST_FOLLOWED => {
                    self.out.function.record(record.span, Fact::Value(holding.unknown()));
                }
                Fact::Value(holding) if !holding.value.is_constant() => self.record_scalars(record.span, holding),
                Fact::Memory(holding) | Fact::Release(holding) if !holding.value.is_constant() => {
                    self.record_memory(record.span, record.fact, holding);
                }
                fact => self.out.function.record(record.span, fact),
            }
        }
    }

    fn record_scalars(&mut self, span: Span, holding: Holding) {
        let (ty, start) = (self.source_type(holding.value), self.mapped[holding.value.index()].clone());
        let leaves = (0..holding.count).map(|offset| {
            let leaf = start.start.saturating_add(self.leaf_of_scalar(ty, holding.from + offset));
            if leaf < start.end { self.leaves[leaf as usize] } else { Value::NONE }
        });
        for (first, value) in (holding.first..).zip(leaves.collect::<Leaves>()) {
            self.out.function.record(span, Fact::Value(Holding { first, count: 1, value, from: 0, ..holding }));
        }
    }

    /// Resources have leaves, but no scalars.
    fn leaf_of_scalar(&mut self, mut ty: Type, mut scalar: u32) -> u32 {
        let mut leaf = 0;
        while let TypeKind::Struct(_) | TypeKind::Array(..) = self.out.pool.types.kind(ty) {
            let part;
            (part, scalar) = self.context.scalars.find(&self.out.pool.types, ty, scalar);
            leaf += self.part_range(ty, part).start;
            ty = self.out.pool.types.part(ty, part);
        }
        leaf + scalar
    }

    fn record_memory(&mut self, span: Span, fact: Fact, mut holding: Holding) {
        while let Some((Op::Access, &[whole, index])) = self.source.definition(holding.value) {
            let (ty, types) = (self.pointee(self.source_type(whole)), &self.out.pool.types);
            let index = self.out.pool.as_bits(index).filter(|&it| it < types.part_count(ty).unwrap_or(0).into());
            let Some(index) = index.filter(|_| !whole.is_constant()) else { return };
            holding = holding.in_whole(whole, self.context.scalars.before(types, ty, index as u32));
        }
        let place = self.place(holding.value);
        match (place.base, holding.subject) {
            (Base::Slots { first, unit, .. }, Subject::Variable(variable)) => {
                let mut shapes = Vec::new();
                self.push_shapes(unit, place.ty, (0, Vec::new()), &mut shapes);
                for (slot, shape) in (first as usize..).zip(shapes) {
                    let part =
                        shape.and_then(|shape| self.slot_holding(variable, holding, shape, self.context.slots[slot]));
                    part.and_then(|part| fact.with(part))
                        .into_iter()
                        .for_each(|fact| self.out.function.record(span, fact));
                }
            }
            (Base::Host { pointer, element: None }, _) => {
                fact.map(|_| pointer).into_iter().for_each(|fact| self.out.function.record(span, fact));
            }
            _ => {}
        }
    }

    /// What one array holds of a variable, if it holds nothing else.
    fn slot_holding(
        &mut self,
        variable: u32,
        whole: Holding,
        (start, dimensions): Shape,
        slot: Value,
    ) -> Option<Holding> {
        let reach: u32 = dimensions.iter().map(|&(stride, length)| stride * (length - 1)).sum();
        let first = whole.in_part(start, reach + 1, slot).filter(|part| part.count == reach + 1)?.first;
        if dimensions.is_empty() {
            return Some(Holding { subject: whole.subject, first, count: 1, value: slot, from: 0 });
        }
        let (count, slice) = (dimensions.iter().map(|it| it.1).product(), Slice { variable, first, dimensions });
        let slices = &mut *self.context.slices;
        let index = *self.context.known_slices.entry(slice).or_insert_with_key(|slice| {
            slices.push(slice.clone());
            slices.len() as u32 - 1
        });
        Some(Holding::whole(Subject::Slice(index), count, slot))
    }

    /// The shape of each array that a variable is split into, or `None` for one that holds part of an object.
    fn push_shapes(&mut self, unit: Unit, ty: Type, (start, mut dimensions): Shape, shapes: &mut Vec<Option<Shape>>) {
        let types = &self.out.pool.types;
        let is_dimension =
            |kind| matches!(kind, TypeKind::Array(..)) || unit == Unit::Fields && types.as_struct(ty).is_none();
        match (types.kind(ty), types.part_count(ty)) {
            (kind, Some(length)) if is_dimension(kind) => {
                let element = types.part(ty, 0);
                if length > 1 {
                    dimensions.insert(0, (self.context.scalars.total(types, element), length));
                }
                self.push_shapes(unit, element, (start, dimensions), shapes);
            }
            (_, Some(count)) => {
                for index in 0..count {
                    let types = &self.out.pool.types;
                    let first = start + self.context.scalars.before(types, ty, index);
                    self.push_shapes(unit, types.part(ty, index), (first, dimensions.clone()), shapes);
                }
            }
            (TypeKind::Scalar(_), None) => shapes.push(Some((start, dimensions))),
            (_, None) => shapes.extend((0..self.context.counts.total(types, unit, ty)).map(|_| None)),
        }
    }
}
