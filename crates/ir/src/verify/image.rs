//! The rules for images: which operands an operation has, their types, and its result.

use hlslc_interface::{Dimension, ResourceKind, Scalar};

use super::operation::{Typed, is_index};
use crate::{ImageOp, ImageOperands, ResourceType, Space, Type, TypeKind, Value};

fn is_texel_address(ty: Type, dimension: Dimension) -> bool {
    matches!(ty.as_vector(), Some((Scalar::I32 | Scalar::U32, lanes)) if lanes == dimension.coordinates())
}

/// Operands are taken as they are checked, so that one which the operation has no use for is left over.
struct Unchecked<'a> {
    typed: &'a Typed<'a>,
    resource: ResourceType,
    dimension: Dimension,
    operands: ImageOperands,
}

impl Typed<'_> {
    pub fn fits_texel_pointer(&self) -> bool {
        let &[image, coordinate, sample] = self.args else { return false };
        let Some(ResourceType { kind: kind @ ResourceKind::Image(dimension, _), element }) =
            self.types.as_resource(image)
        else {
            return false;
        };
        kind.is_writable()
            && element.as_scalar().is_some()
            && self.types.as_pointer(self.ty) == Some((Space::Texel, element))
            && is_texel_address(coordinate, dimension)
            && if dimension.is_multisampled() { is_index(sample) } else { sample == Type::VOID }
    }

    pub fn fits_image(&self, op: ImageOp, status: bool) -> bool {
        let Some(resource) = self.args.first().and_then(|&image| self.types.as_resource(image)) else { return false };
        let dimension = match resource.kind {
            ResourceKind::SubpassInput { multisampled: true } => Some(Dimension::D2Multisampled),
            ResourceKind::SubpassInput { multisampled: false } => Some(Dimension::D2),
            kind => kind.dimension(),
        };
        let Some(dimension) = dimension else { return false };
        let operands = ImageOperands { image: Value::NONE, ..ImageOperands::from_args(self.values) };
        let mut unchecked = Unchecked { typed: self, resource, dimension, operands };
        unchecked.result(op).is_some_and(|result| self.without_status(status) == Some(result))
            && unchecked.operands.to_args().iter().all(|&operand| operand == Value::NONE)
    }
}

type Slot = fn(&mut ImageOperands) -> &mut Value;

impl Unchecked<'_> {
    /// Takes an operand if it passes the test. One that fails is left over, so an optional one needs no other check.
    fn take(&mut self, slot: Slot, test: impl FnOnce(Type) -> bool) -> Option<()> {
        let operand = slot(&mut self.operands);
        let ty = self.typed.function.type_of(&self.typed.module.pool, operand.present()?);
        test(ty).then(|| *operand = Value::NONE)
    }

    fn take_floats(&mut self, slot: Slot, count: u8) -> Option<()> {
        self.take(slot, |ty| ty == Type::vector(Scalar::F32, count))
    }

    fn take_offset(&mut self) {
        let offset = Type::vector(Scalar::I32, self.dimension.axes());
        self.take(|it| &mut it.offset, |ty| ty == offset);
    }

    /// The sampler, and a coordinate of this many floats.
    fn take_sampling(&mut self, count: u8) -> Option<()> {
        let typed = self.typed;
        if !matches!(self.resource.kind, ResourceKind::SampledImage(_)) {
            let is_sampler =
                |ty| matches!(typed.resource_kind(ty), Some(ResourceKind::Sampler | ResourceKind::ComparisonSampler));
            self.take(|it| &mut it.sampler, is_sampler)?;
        }
        self.take_floats(|it| &mut it.coordinate, count)
    }

    /// A level, or gradients and perhaps a clamp.
    fn take_explicit_level(&mut self) -> Option<()> {
        self.take_floats(|it| &mut it.level, 1).or_else(|| {
            self.take_floats(|it| &mut it.clamp, 1);
            self.take_floats(|it| &mut it.gradient_x, self.dimension.axes())?;
            self.take_floats(|it| &mut it.gradient_y, self.dimension.axes())
        })
    }

    fn take_implicit_level(&mut self) {
        self.take_floats(|it| &mut it.bias, 1);
        self.take_floats(|it| &mut it.clamp, 1);
    }

    fn is_subpass(&self) -> bool {
        matches!(self.resource.kind, ResourceKind::SubpassInput { .. })
    }

    fn take_level_if_it_has_any(&mut self) -> Option<()> {
        let has_levels = self.dimension.has_levels() && !self.resource.kind.is_writable() && !self.is_subpass();
        if has_levels { self.take(|it| &mut it.level, is_index) } else { Some(()) }
    }

    fn take_texel_address(&mut self) -> Option<()> {
        let dimension = self.dimension;
        if !self.is_subpass() {
            self.take(|it| &mut it.coordinate, |ty| is_texel_address(ty, dimension))?;
        }
        if dimension.is_multisampled() {
            self.take(|it| &mut it.sample, is_index)
        } else {
            self.take_level_if_it_has_any()
        }
    }

    /// `None` if an operand that the operation needs is absent, or has another type.
    fn result(&mut self, op: ImageOp) -> Option<Type> {
        let Unchecked { typed, resource, dimension, .. } = *self;
        let texel = resource.element.as_vector().map(|(scalar, _)| Type::vector(scalar, 4));
        match op {
            ImageOp::Load => {
                self.take_offset();
                self.take_texel_address().and(texel)
            }
            ImageOp::Store => {
                self.take_texel_address()?;
                self.take(|it| &mut it.value, |ty| ty == resource.element)?;
                resource.kind.is_writable().then_some(Type::VOID)
            }
            ImageOp::Sample | ImageOp::SampleExplicit | ImageOp::SampleLevelZero => {
                self.take_sampling(dimension.coordinates())?;
                self.take_offset();
                let compared = self.take_floats(|it| &mut it.compare, 1).map(|()| Type::F32);
                match op {
                    ImageOp::Sample => self.take_implicit_level(),
                    ImageOp::SampleExplicit => self.take_explicit_level()?,
                    _ => return compared,
                }
                compared.or(texel)
            }
            ImageOp::Gather(channel) | ImageOp::GatherOffsets(channel) => {
                self.take_sampling(dimension.coordinates())?;
                self.take_floats(|it| &mut it.compare, 1);
                if matches!(op, ImageOp::Gather(_)) {
                    self.take_offset();
                } else {
                    let offsets = TypeKind::Array(Type::vector(Scalar::I32, 2), 4);
                    self.take(|it| &mut it.offset, |ty| typed.types.kind(ty) == offsets)?;
                }
                texel.filter(|_| channel < 4)
            }
            ImageOp::GatherRaw => {
                self.take_offset();
                self.take_sampling(dimension.coordinates()).and(texel)
            }
            ImageOp::LevelOfDetail { .. } => self.take_sampling(dimension.axes()).map(|()| Type::F32),
            ImageOp::Size => self.take_level_if_it_has_any().map(|()| Type::vector(Scalar::U32, dimension.sizes())),
            ImageOp::LevelOrSampleCount => (dimension != Dimension::Buffer).then_some(Type::U32),
            ImageOp::SamplePosition => {
                self.take(|it| &mut it.sample, is_index)?;
                dimension.is_multisampled().then_some(Type::vector(Scalar::F32, 2))
            }
            ImageOp::Feedback => {
                self.take_sampling(dimension.coordinates())?;
                self.take(|it| &mut it.value, |ty| matches!(typed.resource_kind(ty), Some(ResourceKind::Image(..))))?;
                if self.operands.level == Value::NONE && self.operands.gradient_x == Value::NONE {
                    self.take_implicit_level();
                } else {
                    self.take_explicit_level()?;
                }
                matches!(resource.kind, ResourceKind::Feedback { .. }).then_some(Type::VOID)
            }
        }
    }
}
