//! Rewrites of the operations that take composites apart and put them together.

use hlslc_ir::{Op, Space, Type, Value};

use super::Simplifier;
use crate::fold::{fold, splat_of};
use crate::shape::{Values, constant_index, holds_resource, is_per_component};

/// A longer array is not rebuilt to change one element.
const LONGEST_REBUILD: usize = 64;

/// Where one component of a vector comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lane {
    Undefined,
    Scalar(Value),
    Of(Value, u8),
}

type Lanes = smallvec::SmallVec<[Lane; 4]>;

impl Simplifier<'_> {
    pub(super) fn simplify_extract(&mut self, index: u32, ty: Type, whole: Value) -> Option<Value> {
        let whole_type = self.type_of(whole);
        match self.definition(whole)? {
            (Op::Construct, parts) => Some(parts[index as usize]),
            (Op::Insert(at), &[_, part]) if at == index => Some(part),
            (Op::Insert(_), &[older, _]) => Some(self.extract(older, index)),
            (Op::Shuffle(_), _) => {
                let lane = self.lane(whole, index as u8);
                Some(self.scalar_in(lane, ty))
            }
            // A structured buffer is read where the source reads it, which may be outside a loop.
            (Op::Load, &[pointer]) if self.pool.types.scalar_of(whole_type).is_none() => {
                let (space, _) = self.pool.types.as_pointer(self.type_of(pointer))?;
                (space != Space::ReadOnlyStorage && self.is_constant_memory(pointer)).then(|| {
                    let index = self.pool.u32(index);
                    self.load_part(pointer, index, ty)
                })
            }
            (op, _) if is_per_component(op) && whole_type.lanes() > 1 => self.constant_lane(whole, index, ty, 0),
            _ => None,
        }
    }

    /// The scalar in every component of a vector.
    pub(super) fn splatted(&self, vector: Value) -> Option<Value> {
        match self.definition(vector) {
            None => splat_of(self.pool, vector),
            Some((Op::Construct, [first, rest @ ..])) => rest.iter().all(|part| part == first).then_some(*first),
            Some(_) => None,
        }
    }

    pub(super) fn splat(&mut self, ty: Type, scalar: Value) -> Value {
        self.make(Op::Construct, ty, &[scalar; 4][..ty.lanes().into()])
    }

    /// Arithmetic that is the same in every component is done once.
    pub(super) fn on_splats(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        let mut scalars = Values::new();
        for &arg in args {
            scalars.push(self.splatted(arg)?);
        }
        let result = self.make(op, Type::scalar(ty.as_vector()?.0), &scalars);
        Some(self.splat(ty, result))
    }

    /// One component of arithmetic on vectors, if it is a constant though the others are not.
    fn constant_lane(&mut self, vector: Value, index: u32, ty: Type, depth: u32) -> Option<Value> {
        if let Lane::Scalar(scalar) = self.lane(vector, index as u8) {
            return scalar.is_constant().then_some(scalar);
        }
        let (op, args) = self.definition(vector).filter(|&(op, _)| is_per_component(op) && depth < 3)?;
        let mut args = Values::from_slice(args);
        for arg in &mut args {
            let (scalar, _) = self.type_of(*arg).as_vector().filter(|&(_, lanes)| lanes > 1)?;
            *arg = self.constant_lane(*arg, index, Type::scalar(scalar), depth + 1)?;
        }
        fold(self.pool, op, ty, &args)
    }

    pub(super) fn simplify_dynamic_extract(&mut self, ty: Type, whole: Value, index: Value) -> Option<Value> {
        let whole_type = self.type_of(whole);
        if let Some(index) = constant_index(self.pool, whole_type, index) {
            return Some(self.extract(whole, index));
        }
        match self.definition(whole) {
            Some((Op::Load, &[pointer])) if whole_type.as_vector().is_none() && self.is_unchanged_since(whole) => {
                Some(self.load_part(pointer, index, ty))
            }
            Some((Op::Extract(_), _)) if whole_type.as_vector().is_none() => {
                let pointer = self.address_of(whole)?;
                Some(self.load_part(pointer, index, ty))
            }
            Some((Op::Construct, parts)) if !index.is_constant() && parts.iter().all(|&part| part == parts[0]) => {
                parts.first().copied()
            }
            None if !index.is_constant() && !holds_resource(&self.pool.types, ty) => {
                let is_uniform = match self.pool.constant(whole)? {
                    hlslc_ir::Constant::Composite(parts) => parts.iter().all(|&part| part == parts[0]),
                    _ => true,
                };
                if is_uniform { self.pool.constant_part(whole, 0) } else { None }
            }
            _ => None,
        }
    }

    /// Where a part of a loaded value can still be read.
    fn address_of(&mut self, value: Value) -> Option<Value> {
        match self.definition(value)? {
            (Op::Load, &[pointer]) => self.is_unchanged_since(value).then_some(pointer),
            (Op::Extract(index), &[whole]) => {
                let pointer = self.address_of(whole)?;
                let (space, _) = self.pool.types.as_pointer(self.type_of(pointer))?;
                let (ty, index) = (self.pool.types.pointer(space, self.type_of(value)), self.pool.u32(index));
                Some(self.make(Op::Access, ty, &[pointer, index]))
            }
            _ => None,
        }
    }

    pub(super) fn simplify_composite(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        if ty.lanes() > 1 {
            return self.simplify_vector(op, ty, args);
        }
        if let Op::Insert(index) = op {
            if self.definition(args[1]) == Some((Op::Extract(index), &args[..1])) {
                return Some(args[0]);
            }
            let is_known = args[0].is_constant() || matches!(self.out.inst(args[0]).op, Op::Construct);
            let count =
                self.pool.types.part_count(ty).filter(|&count| is_known && count as usize <= LONGEST_REBUILD)?;
            let parts: Values =
                (0..count).map(|at| if at == index { args[1] } else { self.extract(args[0], at) }).collect();
            return Some(self.make(Op::Construct, ty, &parts));
        }
        let (Op::Extract(0), &[whole]) = self.definition(*args.first()?)? else { return None };
        let is_part = |(index, &part)| self.definition(part) == Some((Op::Extract(index), &[whole]));
        (self.type_of(whole) == ty && (0..).zip(args).all(is_part)).then_some(whole)
    }

    /// Looks through the instructions that only move components.
    fn lane(&mut self, mut vector: Value, mut index: u8) -> Lane {
        for _ in 0..8 {
            let scalar = match self.definition(vector) {
                None => self.pool.constant_part(vector, index.into()),
                Some((Op::Construct, parts)) => Some(parts[usize::from(index)]),
                Some((Op::Insert(at), &[_, part])) if at == u32::from(index) => Some(part),
                Some((Op::Insert(_), &[older, _])) => {
                    vector = older;
                    continue;
                }
                Some((Op::Shuffle(pattern), args)) => {
                    (vector, index) = self.shuffled(args, pattern[usize::from(index)]);
                    continue;
                }
                Some(_) => None,
            };
            return scalar.map_or(Lane::Of(vector, index), |scalar| self.scalar_lane(scalar));
        }
        Lane::Of(vector, index)
    }

    fn shuffled(&self, args: &[Value], position: u8) -> (Value, u8) {
        let first = self.type_of(args[0]).lanes();
        if position < first { (args[0], position) } else { (args[1], position - first) }
    }

    fn scalar_lane(&self, scalar: Value) -> Lane {
        if self.pool.is_undefined(scalar) { Lane::Undefined } else { Lane::Scalar(scalar) }
    }

    fn scalar_in(&mut self, lane: Lane, ty: Type) -> Value {
        match lane {
            Lane::Undefined => self.pool.undefined(ty),
            Lane::Scalar(scalar) => scalar,
            Lane::Of(vector, index) => self.extract(vector, index.into()),
        }
    }

    /// The lane, as a component of a vector if its scalar was extracted from one.
    fn traced(&self, lane: Lane) -> Lane {
        match lane {
            Lane::Scalar(scalar) => match self.definition(scalar) {
                Some((Op::Extract(index), &[whole])) if self.type_of(whole).lanes() > 1 => Lane::Of(whole, index as u8),
                _ => lane,
            },
            _ => lane,
        }
    }

    fn simplify_vector(&mut self, op: Op, ty: Type, args: &[Value]) -> Option<Value> {
        let lane_at = |index: u8| match op {
            Op::Insert(at) if at == u32::from(index) => self.scalar_lane(args[1]),
            Op::Insert(_) => self.lane(args[0], index),
            Op::Shuffle(pattern) => {
                let (vector, index) = self.shuffled(args, pattern[usize::from(index)]);
                self.lane(vector, index)
            }
            _ => self.scalar_lane(args[usize::from(index)]),
        };
        let lanes: Lanes = (0..ty.lanes()).map(lane_at).collect();
        let traced: Lanes = lanes.iter().map(|&lane| self.traced(lane)).collect();
        let is_free = |lane: Lane| lane == Lane::Undefined && !self.settings.machine.lists_written_outputs;
        let source = traced.iter().find_map(|&lane| if let Lane::Of(vector, _) = lane { Some(vector) } else { None });
        let differing = |vector: Value| {
            (0..).zip(&traced).filter(move |&(at, &lane)| lane != Lane::Of(vector, at) && !is_free(lane))
        };
        let source = source.filter(|&vector| self.type_of(vector) == ty);
        if let Some(vector) = source.filter(|&vector| differing(vector).next().is_none()) {
            return Some(vector);
        }
        let changed: Option<smallvec::SmallVec<[u8; 4]>> =
            source.map(|vector| differing(vector).map(|(at, _)| at).collect());
        let is_splat = lanes.iter().all(|&lane| lane == lanes[0] && matches!(lane, Lane::Scalar(_)));
        let component = Type::scalar(ty.as_vector()?.0);
        if self.settings.machine.keeps_vectors && !is_splat {
            if let Some(shuffle) = self.shuffle_of(ty, &traced) {
                return Some(shuffle);
            }
            if let (Some(vector), Some(&[at])) = (source, changed.as_deref()) {
                let part = self.scalar_in(lanes[usize::from(at)], component);
                return Some(self.number(Op::Insert(at.into()), ty, &[vector, part], 0));
            }
            if lanes.iter().any(|lane| matches!(lane, Lane::Of(..))) {
                return None;
            }
        }
        (!matches!(op, Op::Construct)).then(|| {
            let parts: Values = lanes.iter().map(|&lane| self.scalar_in(lane, component)).collect();
            self.make(Op::Construct, ty, &parts)
        })
    }

    /// One shuffle of at most two vectors, of which one may be made of the constant components.
    fn shuffle_of(&mut self, ty: Type, lanes: &[Lane]) -> Option<Value> {
        let (mut sources, mut constants) = (Values::new(), Values::new());
        for &lane in lanes {
            match lane {
                Lane::Of(vector, _) if !sources.contains(&vector) => sources.push(vector),
                Lane::Scalar(scalar) if !scalar.is_constant() => return None,
                Lane::Scalar(scalar) if !constants.contains(&scalar) => constants.push(scalar),
                _ => {}
            }
        }
        if sources.is_empty() || sources.len() + usize::from(!constants.is_empty()) > 2 {
            return None;
        }
        if let [only] = constants[..] {
            constants.push(only);
        }
        if !constants.is_empty() {
            sources.push(self.pool.composite(Type::vector(ty.as_vector()?.0, constants.len() as u8), &constants));
        }
        let first = self.type_of(sources[0]).lanes();
        let mut pattern = [0; 4];
        for (position, &lane) in pattern.iter_mut().zip(lanes) {
            *position = match lane {
                Lane::Undefined => 0,
                Lane::Of(vector, index) => index + if vector == sources[0] { 0 } else { first },
                Lane::Scalar(scalar) => first + constants.iter().position(|&known| known == scalar)? as u8,
            };
        }
        Some(self.number(Op::Shuffle(pattern), ty, &[sources[0], sources[sources.len() - 1]], 0))
    }
}
