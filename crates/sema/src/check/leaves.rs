//! A type as a flat sequence of scalars and objects, which is how casts and initialiser lists see it.

use super::*;
use crate::tree::CastKind;

/// How many runs of unlike leaves a type may have for a conversion that must compare them.
const MAX_RUNS: usize = 1 << 16;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leaves {
    pub count: u64,
    pub has_objects: bool,
}

/// Leaves of one plain type, and how many follow each other.
pub(super) type LeafRuns = Vec<(TypeId, u64)>;

impl Checker<'_> {
    pub(super) fn leaves(&self, ty: TypeId) -> Leaves {
        match self.types.kind(ty) {
            Kind::Void => Leaves::default(),
            Kind::Numeric(numeric, _) => Leaves { count: numeric.shape.count().into(), has_objects: false },
            Kind::Enum(..) | Kind::BufferPointer { .. } => Leaves { count: 1, has_objects: false },
            Kind::Spirv(id) => Leaves { count: 1, has_objects: self.program[id].layout.is_none() },
            Kind::Array(element, length) => {
                let leaves = self.leaves(element);
                Leaves { count: leaves.count.saturating_mul(length.unwrap_or(0).into()), ..leaves }
            }
            Kind::Struct(id) => self.structs[id.index()].leaves,
            _ => Leaves { count: 1, has_objects: true },
        }
    }

    pub(super) fn type_depth(&self, ty: TypeId) -> u32 {
        match self.types.kind(ty) {
            Kind::Array(element, _) | Kind::Resource { element, .. } => 1 + self.type_depth(element),
            Kind::Struct(id) => self.structs[id.index()].depth,
            _ => 0,
        }
    }

    /// The type of one leaf. An array counts as endless.
    pub(super) fn leaf_type(&self, ty: TypeId, index: u64) -> TypeId {
        match self.types.kind(ty) {
            Kind::Numeric(numeric, _) => types::scalar(numeric.element),
            Kind::Enum(_, element) => types::scalar(element),
            Kind::Array(element, _) => self.leaf_type(element, index % self.leaves(element).count.max(1)),
            Kind::Struct(id) => {
                let starts = &self.structs[id.index()].first_leaves;
                match starts.partition_point(|&start| start <= index).checked_sub(1) {
                    Some(field) => self.leaf_type(self.program[id].fields[field].ty, index - starts[field]),
                    None => types::VOID,
                }
            }
            _ => self.types.plain(ty),
        }
    }

    /// Appends the type's leaves to `runs`. False if there are too many to list.
    pub(super) fn leaf_runs(&self, ty: TypeId, runs: &mut LeafRuns) -> bool {
        let count = self.leaves(ty).count;
        match self.types.kind(ty) {
            _ if count == 0 => true,
            _ if count > MAX_RUNS as u64 && self.types.as_struct(self.types.innermost(ty)).is_some() => false,
            Kind::Struct(id) => self.program[id].fields.iter().all(|field| self.leaf_runs(field.ty, runs)),
            Kind::Array(element, length) if self.types.as_struct(self.types.innermost(element)).is_some() => {
                (0..length.unwrap_or(0)).all(|_| self.leaf_runs(element, runs))
            }
            _ => {
                let leaf = self.leaf_type(ty, 0);
                match runs.last_mut() {
                    Some(last) if last.0 == leaf => last.1 = last.1.saturating_add(count),
                    _ => runs.push((leaf, count)),
                }
                runs.len() <= MAX_RUNS
            }
        }
    }

    /// Whether each of the target's leaves can be made from the source's leaf in the same position.
    pub(super) fn leaves_convert(&self, source: &LeafRuns, target: &LeafRuns) -> bool {
        let mut sources = source.iter().copied();
        let mut current = (types::VOID, 0);
        for &(leaf, mut wanted) in target {
            while wanted > 0 {
                if current.1 == 0 {
                    let Some(next) = sources.next() else { return false };
                    current = next;
                }
                if leaf != current.0 && (self.types.numeric(leaf).is_none() || self.types.numeric(current.0).is_none())
                {
                    return false;
                }
                let taken = wanted.min(current.1);
                (wanted, current.1) = (wanted - taken, current.1 - taken);
            }
        }
        true
    }

    /// Makes a cast a place, if it only keeps some of its operand's numbers as they are.
    pub(super) fn cast_as_place(&mut self, cast: ExpressionId, operand: ExpressionId) -> bool {
        let (from, to) = (self.type_of(operand), self.type_of(cast));
        let (mut sources, mut targets) = (LeafRuns::new(), LeafRuns::new());
        let is_plain = |ty| !self.leaves(ty).has_objects && !self.holds_bit_fields(ty);
        let is_place = is_plain(from)
            && is_plain(to)
            && self.leaf_runs(from, &mut sources)
            && self.leaf_runs(to, &mut targets)
            && targets.split_last().is_some_and(|(last, others)| {
                sources.starts_with(others)
                    && sources.get(others.len()).is_some_and(|run| run.0 == last.0 && run.1 >= last.1)
            });
        if is_place {
            self.program[cast].kind = ExpressionKind::Cast(CastKind::Place, operand);
        }
        is_place
    }

    /// The size and alignment in a structured buffer, which is what `sizeof` gives.
    pub(super) fn size_and_alignment(&self, ty: TypeId) -> Option<(u64, u64)> {
        match self.types.kind(ty) {
            Kind::Array(element, length) => {
                let (size, alignment) = self.size_and_alignment(element)?;
                Some((size.checked_mul(length?.into())?, alignment))
            }
            Kind::Struct(id) => self.structs[id.index()].layout,
            Kind::BufferPointer { .. } => Some((8, 8)),
            Kind::Spirv(id) => self.program[id].layout.map(|(size, alignment)| (size.into(), alignment.max(1).into())),
            _ => {
                let Numeric { element, shape } =
                    self.types.numeric(ty).filter(|numeric| !numeric.element.is_literal())?;
                let bytes = u64::from(self.stored(element).scalar().bytes());
                Some((bytes * u64::from(shape.count()), bytes))
            }
        }
    }

    pub(super) fn struct_layout(&self, id: StructId) -> Option<(u64, u64)> {
        let (mut size, mut alignment) = (0u64, 1);
        for field in self.program[id].fields.iter().filter(|field| field.bits.is_none_or(|bits| bits.offset == 0)) {
            let (field_size, field_alignment) = self.size_and_alignment(field.ty)?;
            size = size.checked_next_multiple_of(field_alignment)?.checked_add(field_size)?;
            alignment = alignment.max(field_alignment);
        }
        Some((size.checked_next_multiple_of(alignment)?, alignment))
    }
}
