//! Matching arguments against one signature of an intrinsic or a method.

use super::*;
use crate::builtin::signature::{Class, ElementRule, Pattern, ShapeRule, Signature, Slot, slot};
use crate::tree::{Passing, Role};
use hlslc_interface::{Dimension, ResourceKind, Writability};

/// The object whose method is called, and the call's template argument.
#[derive(Clone, Copy, Default)]
pub(super) struct Receiver {
    pub contents: Option<TypeId>,
    pub dimension: Option<Dimension>,
    pub has_levels: bool,
    pub has_sampler: bool,
    pub template: Option<TypeId>,
}

pub(super) struct Match {
    pub parameters: SmallVec<[(Slot, TypeId); 4]>,
    pub result: TypeId,
}

/// What the arguments have decided.
#[derive(Clone, Copy)]
struct Shared {
    element: Element,
    shape: Shape,
}

impl Receiver {
    fn omits(&self, slot: &Slot) -> bool {
        slot.role == Role::Offset && self.dimension.is_some_and(Dimension::is_cube)
            || slot.role == Role::Sampler && self.has_sampler
    }
}

impl Checker<'_> {
    pub(super) fn match_signature(
        &mut self,
        signature: &Signature,
        receiver: &Receiver,
        operands: &[ExpressionId],
    ) -> Option<Match> {
        let mut parameters = SmallVec::<[(Slot, TypeId); 4]>::new();
        let mut slots = signature.parameters.iter().filter(|slot| !receiver.omits(slot)).peekable();
        for _ in operands {
            let slot = slots.next_if(|slot| slot.pattern != Pattern::Rest).or_else(|| slots.peek().copied())?;
            parameters.push((*slot, types::VOID));
        }
        if slots.next().is_some_and(|slot| !slot.is_optional) {
            return None;
        }
        let shared = Shared {
            element: self.shared_element(signature, &parameters, operands)?,
            shape: self.shared_shape(&parameters, operands)?,
        };
        for ((slot, ty), &operand) in parameters.iter_mut().zip(operands) {
            *ty = self.slot_type(slot, shared, receiver, Some(operand))?;
            self.argument_cost(self.type_of(operand), *ty, slot.passing)?;
        }
        Some(Match { result: self.slot_type(&signature.result, shared, receiver, None)?, parameters })
    }

    fn shared_element(
        &self,
        signature: &Signature,
        parameters: &[(Slot, TypeId)],
        operands: &[ExpressionId],
    ) -> Option<Element> {
        let Class { members, is_strict } = signature.class;
        let mut combined: Option<(Element, ExpressionId)> = None;
        for ((slot, _), &operand) in parameters.iter().zip(operands) {
            if let Pattern::Numeric(ElementRule::Shared, _) = slot.pattern {
                let written = self.numeric_of(operand)?.element;
                let element = if members.contains(&written) { written } else { self.stored(written) };
                if is_strict && !element.is_literal() && !members.contains(&element) {
                    return None;
                }
                combined = Some((combined.map_or(element, |(other, _)| other.combine(element)), operand));
            }
        }
        let Some((element, last)) = combined else { return Some(members[0]) };
        let result_follows = matches!(signature.result.pattern, Pattern::Numeric(ElementRule::Shared, _));
        if members.contains(&element) && (result_follows || !element.is_literal()) {
            return Some(element);
        }
        if !element.is_literal() {
            return Some(members[0]);
        }
        let natural = match self.literal_range(last) {
            _ if element == Element::LiteralFloat => Element::Float,
            (0, ..=0xffff_ffff) => Element::Uint,
            (0, _) => Element::Uint64,
            _ => self.natural_element(last, element),
        };
        Some(if members.contains(&natural) { natural } else { members[0] })
    }

    fn shared_shape(&self, parameters: &[(Slot, TypeId)], operands: &[ExpressionId]) -> Option<Shape> {
        use ShapeRule::{Shared, SharedMatrix, SharedVector, Square};
        let (mut shared, mut last_rule) = (Shape::Scalar, Shared);
        for ((slot, _), &operand) in parameters.iter().zip(operands) {
            if let Pattern::Numeric(_, rule @ (Shared | SharedVector | SharedMatrix | Square)) = slot.pattern {
                last_rule = rule;
                shared = match (shared, self.numeric_of(operand)?.shape) {
                    (Shape::Scalar, other) | (other, Shape::Scalar) => other,
                    (Shape::Vector(first), Shape::Vector(second)) => Shape::Vector(first.min(second)),
                    (Shape::Matrix(rows, columns), Shape::Matrix(more, others)) => {
                        Shape::Matrix(rows.min(more), columns.min(others))
                    }
                    _ => return None,
                };
            }
        }
        match (last_rule, shared) {
            (Shared, _) | (SharedVector, Shape::Scalar | Shape::Vector(_)) | (SharedMatrix, Shape::Matrix(..)) => {
                Some(shared)
            }
            (SharedMatrix | Square, Shape::Scalar) => Some(Shape::Matrix(1, 1)),
            (Square, Shape::Matrix(rows, columns)) => Some(Shape::Matrix(rows.min(columns), rows.min(columns))),
            _ => None,
        }
    }

    /// The type of a parameter, or with no operand of the result.
    #[inline]
    fn slot_type(
        &mut self,
        slot: &Slot,
        shared: Shared,
        receiver: &Receiver,
        operand: Option<ExpressionId>,
    ) -> Option<TypeId> {
        let Pattern::Numeric(element, shape) = slot.pattern else {
            return self.object_slot_type(slot.pattern, receiver, operand);
        };
        let element = match element {
            ElementRule::Shared | ElementRule::Follows => shared.element,
            ElementRule::Fixed(Element::Float16) => self.available(Element::Half)?,
            ElementRule::Fixed(element) => self.available(element)?,
            ElementRule::Narrow(native, minimum) => self.available(native).unwrap_or(minimum),
            ElementRule::Texel => self.types.numeric(receiver.contents?)?.element,
        };
        let dimension = receiver.dimension.unwrap_or(Dimension::Buffer);
        let shape = match (shape, shared.shape) {
            (ShapeRule::Scalar, _) if slot.passing == Passing::Reference => {
                self.numeric_of(operand?).filter(|it| it.shape.count() == 1)?.shape
            }
            (ShapeRule::Scalar, _) => Shape::Scalar,
            (ShapeRule::Vector(size), _) => Shape::Vector(size.into()),
            (ShapeRule::Matrix(rows, columns), _) | (ShapeRule::Transposed, Shape::Matrix(columns, rows)) => {
                Shape::Matrix(rows, columns)
            }
            (ShapeRule::Coordinate, _) => Shape::of_length(dimension.coordinates()),
            (ShapeRule::Spatial, _) => Shape::of_length(dimension.axes()),
            (ShapeRule::Location, _) => Shape::of_length(dimension.coordinates() + u8::from(receiver.has_levels)),
            (_, shape) => shape,
        };
        Some(types::numeric(element, shape))
    }

    fn object_slot_type(
        &mut self,
        pattern: Pattern,
        receiver: &Receiver,
        operand: Option<ExpressionId>,
    ) -> Option<TypeId> {
        let given = operand.map(|operand| self.type_of(operand));
        let kind = given.and_then(|ty| self.types.as_resource(ty));
        let resource = match pattern {
            Pattern::Void | Pattern::Numeric(..) => return Some(types::VOID),
            Pattern::Contents => return receiver.contents,
            Pattern::Template => {
                let stored = given.map(|ty| {
                    if ty == types::scalar(Element::LiteralInt) { types::UINT } else { self.concrete_type(ty) }
                });
                return Some(receiver.template.or(stored).unwrap_or(types::UINT));
            }
            Pattern::Rest => return Some(self.concrete_type(given.filter(|&ty| ty != types::VOID)?)),
            Pattern::Struct => return given.filter(|&ty| self.types.as_struct(ty).is_some()),
            Pattern::String => return Some(self.types.intern(Kind::String)),
            Pattern::WritableResource => {
                let holds_records = |ty| matches!(self.types.kind(ty), Kind::Node(object, _) if object.holds_records());
                return given.filter(|&ty| kind.is_some_and(ResourceKind::is_writable) || holds_records(ty));
            }
            Pattern::HitObject => return Some(self.types.intern(Kind::HitObject)),
            Pattern::Query => return given.filter(|&ty| matches!(self.types.kind(ty), Kind::RayQuery(_))),
            Pattern::Node(object) => return Some(self.types.intern(Kind::Node(object, receiver.contents?))),
            Pattern::PairedTexture => {
                return given
                    .filter(|_| kind == receiver.dimension.map(|it| ResourceKind::Image(it, Writability::ReadOnly)));
            }
            Pattern::Ray => {
                let symbol = self.interner.intern("RayDesc");
                return if let Entity::Type(ty, _) = self.builtin(symbol)? { Some(ty) } else { None };
            }
            Pattern::AnySampler if kind == Some(ResourceKind::ComparisonSampler) => ResourceKind::ComparisonSampler,
            Pattern::Sampler | Pattern::AnySampler => ResourceKind::Sampler,
            Pattern::ComparisonSampler => ResourceKind::ComparisonSampler,
            Pattern::AccelerationStructure => ResourceKind::AccelerationStructure,
        };
        Some(self.types.intern(Kind::Resource { kind: resource, element: types::VOID, samples: 0 }))
    }

    /// `mul` truncates the inner sizes to the smaller.
    pub(super) fn match_multiplication(&self, operands: &[ExpressionId]) -> Option<Match> {
        use Shape::{Matrix, Scalar, Vector};
        let &[left, right] = operands else { return None };
        let (left, right) = (self.numeric_of(left)?, self.numeric_of(right)?);
        let element = match left.element.combine(right.element) {
            Element::Bool => Element::Float,
            element => element.concrete(),
        };
        let (first, second, result) = match (left.shape, right.shape) {
            (Scalar, other) | (other, Scalar) => (left.shape, right.shape, other),
            (Vector(size), Vector(other)) => (Vector(size.min(other)), Vector(size.min(other)), Scalar),
            (Vector(size), Matrix(rows, columns)) => {
                let inner = size.min(rows.into());
                (Vector(inner), Matrix(inner as u8, columns), Vector(columns.into()))
            }
            (Matrix(rows, columns), Vector(size)) => {
                let inner = size.min(columns.into());
                (Matrix(rows, inner as u8), Vector(inner), Vector(rows.into()))
            }
            (Matrix(rows, inner), Matrix(other, columns)) => {
                (Matrix(rows, inner.min(other)), Matrix(inner.min(other), columns), Matrix(rows, columns))
            }
        };
        let parameters = [first, second].map(|shape| (slot(Pattern::Void), types::numeric(element, shape)));
        Some(Match { parameters: parameters.into_iter().collect(), result: types::numeric(element, result) })
    }
}
