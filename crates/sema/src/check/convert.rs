//! Implicit conversions and casts.

use super::*;
use crate::element::cost;
use crate::fold;
use crate::tree::CastKind;
use hlslc_interface::ResourceKind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conversion {
    Identity,
    Numeric(Numeric, Numeric),
    /// To a base class, this many steps up.
    Base(u32),
    /// From a constant buffer to what it holds.
    Contents,
    Heap,
    Cast(CastKind),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    Implicit,
    Explicit,
}

impl Checker<'_> {
    #[inline]
    pub(super) fn conversion(&self, from: TypeId, to: TypeId, manner: Manner) -> Option<Conversion> {
        match (self.types.kind(from), self.types.kind(to)) {
            _ if self.types.same(from, to) => Some(Conversion::Identity),
            (Kind::Numeric(from, _), Kind::Numeric(to, _)) => {
                from.shape.converts_to(to.shape).then_some(Conversion::Numeric(from, to))
            }
            _ => self.other_conversion(from, to, manner),
        }
    }

    fn other_conversion(&self, from: TypeId, to: TypeId, manner: Manner) -> Option<Conversion> {
        let is_explicit = manner == Manner::Explicit;
        let when = |allowed: bool, conversion| allowed.then_some(conversion);
        match (self.types.kind(from), self.types.kind(to)) {
            (_, Kind::Void) => when(is_explicit, Conversion::Cast(CastKind::Discard)),
            (Kind::Void, _) => None,
            (Kind::Enum(index, _), Kind::Numeric(to, _)) => when(
                is_explicit || !self.enums[index as usize].is_scoped,
                Conversion::Numeric(self.types.numeric(from)?, to),
            ),
            (Kind::Numeric(..) | Kind::Enum(..), Kind::Enum(..)) => {
                when(is_explicit, Conversion::Numeric(self.types.numeric(from)?, self.types.numeric(to)?))
            }
            (Kind::HeapEntry { is_sampler }, Kind::Resource { kind, .. }) => when(
                is_sampler == matches!(kind, ResourceKind::Sampler | ResourceKind::ComparisonSampler)
                    || self.target().has_untyped_heaps,
                Conversion::Heap,
            ),
            (
                Kind::Resource { kind: ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, element, .. },
                Kind::Struct(_),
            ) => when(self.types.same(element, to), Conversion::Contents),
            (Kind::Array(source, _), Kind::Array(target, None))
            | (Kind::Array(source, None), Kind::Array(target, _)) => {
                when(self.types.same(source, target) && self.leaves(source).has_objects, Conversion::Identity)
            }
            (Kind::BufferPointer { .. }, Kind::Numeric(..)) => when(
                is_explicit && self.types.same(to, types::scalar(Element::Uint64)),
                Conversion::Cast(CastKind::Pointer),
            ),
            _ => match self.steps_to_base(from, to) {
                Some(steps) => Some(Conversion::Base(steps)),
                None => when(self.converts_flatly(from, to, manner), Conversion::Cast(CastKind::Flat)),
            },
        }
    }

    pub(super) fn base_of(&self, ty: TypeId) -> Option<TypeId> {
        self.program[self.types.as_struct(ty)?].fields.first().filter(|field| field.is_base).map(|field| field.ty)
    }

    pub(super) fn steps_to_base(&self, derived: TypeId, base: TypeId) -> Option<u32> {
        std::iter::successors(Some(derived), |&ty| self.base_of(ty)).position(|ty| ty == base).map(|steps| steps as u32)
    }

    fn converts_flatly(&self, from: TypeId, to: TypeId, manner: Manner) -> bool {
        let (source, target) = (self.leaves(from), self.leaves(to));
        let is_unbounded = |ty| matches!(self.types.kind(ty), Kind::Array(_, None));
        if !self.types.is_aggregate(from) && !self.types.is_aggregate(to) || is_unbounded(from) || is_unbounded(to) {
            return false;
        }
        if manner == Manner::Explicit {
            if source.count == 1 && !self.types.is_aggregate(from) && !source.has_objects {
                return !target.has_objects;
            }
            if !source.has_objects && !target.has_objects {
                return source.count >= target.count;
            }
        } else {
            let is_named_struct =
                |ty| self.types.as_struct(ty).is_some_and(|id| self.program[id].name != Symbol::EMPTY);
            let is_strict =
                is_named_struct(to) || self.types.as_struct(from).is_some() && self.types.as_struct(to).is_none();
            if !self.types.is_aggregate(from)
                || !self.types.is_aggregate(to)
                || is_strict && self.since(LanguageVersion::V2021)
            {
                return false;
            }
        }
        let (mut sources, mut targets) = (Vec::new(), Vec::new());
        self.leaf_runs(from, &mut sources)
            && self.leaf_runs(to, &mut targets)
            && if manner == Manner::Explicit { self.leaves_convert(&sources, &targets) } else { sources == targets }
    }

    /// How bad a match `from` is for a parameter of type `to`.
    #[inline]
    pub(super) fn conversion_cost(&self, from: TypeId, to: TypeId) -> Option<u64> {
        Some(match self.conversion(from, to, Manner::Implicit)? {
            Conversion::Identity | Conversion::Contents | Conversion::Heap => 0,
            Conversion::Numeric(source, target) => {
                let resizing = match source.shape.count().cmp(&target.shape.count()) {
                    std::cmp::Ordering::Less => cost(0),
                    std::cmp::Ordering::Equal => 0,
                    std::cmp::Ordering::Greater => cost(7),
                };
                let leaving_enum = if matches!(self.types.kind(from), Kind::Enum(..)) { cost(6) } else { 0 };
                resizing + leaving_enum + source.element.conversion_cost(target.element)
            }
            Conversion::Base(steps) => cost(0) * u64::from(steps),
            Conversion::Cast(_) => cost(1),
        })
    }

    #[inline]
    pub(super) fn convert(&mut self, value: ExpressionId, to: TypeId) -> Checked<ExpressionId> {
        if self.type_of(value) == to {
            Ok(value)
        } else {
            self.convert_at(value, to, Manner::Implicit, self.span_of(value))
        }
    }

    pub(super) fn convert_at(
        &mut self,
        value: ExpressionId,
        to: TypeId,
        manner: Manner,
        span: Span,
    ) -> Checked<ExpressionId> {
        let from = self.type_of(value);
        let Some(conversion) = self.conversion(from, to, manner) else {
            return Err(self.cannot_convert(from, to, manner, span));
        };
        Ok(match conversion {
            Conversion::Identity => value,
            Conversion::Numeric(source, target) => {
                if manner == Manner::Implicit {
                    self.lint_conversion(value, source, target, span);
                }
                let converted = self.convert_numeric(value, source, target);
                self.relabel(converted, to)
            }
            Conversion::Base(steps) => self.upcast(value, steps),
            Conversion::Contents => self.add(ExpressionKind::Contents(value), to, span),
            Conversion::Heap => {
                self.type_heap_entry(value, to);
                value
            }
            Conversion::Cast(kind) => {
                match self.numeric_of(value) {
                    Some(Numeric { element: Element::LiteralFloat, .. })
                        if self.leaf_type(to, 0) == types::scalar(Element::Double) =>
                    {
                        self.settle(value, Element::LiteralFloat, Element::Double);
                    }
                    _ => self.make_concrete(value),
                }
                self.add(ExpressionKind::Cast(kind, value), to, span)
            }
        })
    }

    /// Moves a value into or out of an enum whose scalar it has already.
    fn relabel(&mut self, value: ExpressionId, to: TypeId) -> ExpressionId {
        if self.types.same(self.type_of(value), to) {
            return value;
        }
        let kind = self.folded(value).map_or(ExpressionKind::Cast(CastKind::Convert, value), ExpressionKind::Constant);
        self.add(kind, to, self.span_of(value))
    }

    fn type_heap_entry(&mut self, entry: ExpressionId, ty: TypeId) {
        self.program[entry].ty = ty;
        match self.program[entry].kind {
            ExpressionKind::Conditional(_, then, otherwise) => {
                self.type_heap_entry(then, ty);
                self.type_heap_entry(otherwise, ty);
            }
            ExpressionKind::Comma(_, last) => self.type_heap_entry(last, ty),
            _ => {}
        }
    }

    pub(super) fn upcast(&mut self, mut value: ExpressionId, steps: u32) -> ExpressionId {
        for _ in 0..steps {
            let base = self.base_of(self.type_of(value)).unwrap_or(types::VOID);
            value = self.add(ExpressionKind::Field(value, 0), base, self.span_of(value));
        }
        value
    }

    #[cold]
    fn cannot_convert(&mut self, from: TypeId, to: TypeId, manner: Manner, span: Span) -> Failed {
        let needs_cast =
            manner == Manner::Implicit && to != types::VOID && self.conversion(from, to, Manner::Explicit).is_some();
        let ending = if needs_cast { " without a cast" } else { "" };
        self.error(span, format!("cannot convert from '{}' to '{}'{ending}", self.describe(from), self.describe(to)))
    }

    /// Converts between shapes that are known to allow it, in as few components as possible.
    #[inline]
    pub(super) fn convert_numeric(
        &mut self,
        mut value: ExpressionId,
        source: Numeric,
        target: Numeric,
    ) -> ExpressionId {
        if source.shape == target.shape {
            return self.convert_element(value, source, target.element);
        }
        let spreads = source.shape.count() == 1 && target.shape != Shape::Scalar;
        let shape = if spreads { Shape::Scalar } else { target.shape };
        let span = self.span_of(value);
        if source.shape != shape {
            value =
                self.add(ExpressionKind::Cast(CastKind::Reshape, value), types::numeric(source.element, shape), span);
        }
        value = self.convert_element(value, Numeric { shape, ..source }, target.element);
        if spreads {
            self.add(ExpressionKind::Cast(CastKind::Splat, value), types::numeric(target.element, target.shape), span)
        } else {
            value
        }
    }

    #[inline]
    fn convert_element(&mut self, value: ExpressionId, source: Numeric, to: Element) -> ExpressionId {
        if source.element == to { value } else { self.change_element(value, source, to) }
    }

    fn change_element(&mut self, value: ExpressionId, source: Numeric, to: Element) -> ExpressionId {
        let ty = types::numeric(to, source.shape);
        // A constant has one user, so it is converted where it stands.
        if let Some(converted) =
            self.folded(value).and_then(|constant| fold::convert(constant, source.element, self.stored(to)))
        {
            self.program[value].kind = ExpressionKind::Constant(converted);
            self.program[value].ty = ty;
            return value;
        }
        if source.element.is_literal() {
            self.settle(value, source.element, to);
            if self.type_of(value) == ty {
                return value;
            }
        }
        self.add(ExpressionKind::Cast(CastKind::Convert, value), ty, self.span_of(value))
    }

    /// Converts the condition of a branch or a loop to a scalar `bool`.
    pub(super) fn condition(&mut self, value: ExpressionId) -> Checked<ExpressionId> {
        match self.numeric_of(value) {
            Some(numeric) if numeric.shape.count() == 1 => {
                self.lint_scalar_conversion(value, numeric, Numeric { element: Element::Bool, shape: Shape::Scalar });
                self.convert_at(value, types::BOOL, Manner::Explicit, self.span_of(value))
            }
            Some(_) => self.fail_on_type(
                self.span_of(value),
                "a condition must be a scalar, not {}; use any() or all()",
                self.type_of(value),
            ),
            None => self.fail_on_type(self.span_of(value), "a condition must be a scalar, not {}", self.type_of(value)),
        }
    }
}
