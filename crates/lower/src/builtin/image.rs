//! Textures and typed buffers.

use hlslc_interface::{Dimension, Scalar};
use hlslc_ir::{ImageOp, ImageOperands, Op, Type, Value, transposed};
use hlslc_sema::tree::{self, ExpressionId, Method, Role, TypeId};

use super::Arguments;
use crate::cast::Leaves;
use crate::emit::Values;
use crate::lowerer::Lowerer;
use crate::place::Place;

fn image_operation(method: Method) -> Option<ImageOp> {
    use Method::*;
    Some(match method {
        CalculateLevelOfDetail => ImageOp::LevelOfDetail { clamped: true },
        CalculateLevelOfDetailUnclamped => ImageOp::LevelOfDetail { clamped: false },
        Sample | SampleBias | SampleCmp | SampleCmpBias => ImageOp::Sample,
        SampleGrad | SampleLevel | SampleCmpGrad | SampleCmpLevel => ImageOp::SampleExplicit,
        SampleCmpLevelZero => ImageOp::SampleLevelZero,
        Gather | GatherRed | GatherCmp | GatherCmpRed => ImageOp::Gather(0),
        GatherGreen | GatherCmpGreen => ImageOp::Gather(1),
        GatherBlue | GatherCmpBlue => ImageOp::Gather(2),
        GatherAlpha | GatherCmpAlpha => ImageOp::Gather(3),
        GatherRaw => ImageOp::GatherRaw,
        GetSamplePosition => ImageOp::SamplePosition,
        Load | SubpassLoad => ImageOp::Load,
        WriteSamplerFeedback | WriteSamplerFeedbackBias | WriteSamplerFeedbackGrad | WriteSamplerFeedbackLevel => {
            ImageOp::Feedback
        }
        _ => return None,
    })
}

impl Lowerer<'_> {
    /// `resource[coordinate]`.
    pub fn element(
        &mut self,
        resource: ExpressionId,
        coordinate: ExpressionId,
        level_or_sample: Option<ExpressionId>,
        element: TypeId,
    ) -> Place {
        let handle = self.value(resource);
        let extra = level_or_sample.map(|extra| self.value(extra));
        let coordinate = self.value(coordinate);

        let Some(dimension) = self.resource_kind(handle).dimension() else {
            return Place::Pointer(self.buffer_element(handle, coordinate));
        };
        let mut operands = ImageOperands { coordinate, ..ImageOperands::new(handle) };
        let extra = extra.unwrap_or_else(|| self.ir.pool.u32(0));
        if dimension.is_multisampled() {
            operands.sample = extra;
        } else if self.has_levels(handle) {
            operands.level = extra;
        }
        Place::Texel { operands: Box::new(operands), element }
    }

    fn has_levels(&self, image: Value) -> bool {
        let kind = self.resource_kind(image);
        !kind.is_writable() && kind.dimension().is_some_and(Dimension::has_levels)
    }

    /// The scalar or vector that the IR knows as the image's element.
    fn stored_element(&self, image: Value) -> (Scalar, u8) {
        let resource = self.ir.pool.types.as_resource(self.ir.type_of(image));
        resource.and_then(|resource| resource.element.as_vector()).unwrap_or((Scalar::U32, 1))
    }

    fn texel_type(&self, image: Value) -> Type {
        Type::vector(self.stored_element(image).0, 4)
    }

    pub fn load_texel(&mut self, operands: ImageOperands, element: TypeId) -> Value {
        let ty = self.texel_type(operands.image);
        let texel = self.ir.emit(Op::Image { op: ImageOp::Load, status: false }, ty, &operands.to_args());
        self.texel_as(texel, element)
    }

    /// Four components as a value of the source's type.
    fn texel_as(&mut self, texel: Value, id: TypeId) -> Value {
        if let Some((scalar, length)) = self.ty(id).as_vector() {
            let used = self.ir.truncate(texel, length);
            return self.ir.convert(used, scalar);
        }
        let value = self.assemble(id, &mut Leaves::of(vec![(texel, None)]));
        self.in_stored_order(value, id)
    }

    /// Fills a matrix's rows with its components as they lie in memory.
    ///
    /// The only matrix that fits in a texel and has an order is a 2 by 2 one, for which this undoes itself.
    pub(super) fn in_stored_order(&mut self, value: Value, id: TypeId) -> Value {
        match self.program[id] {
            tree::Type::Matrix(_, layout) if !layout.row_major => {
                let (ty, components) = (self.ir.type_of(value), self.ir.components(value));
                self.ir.unflatten(ty, &transposed(&components, layout.columns))
            }
            _ => value,
        }
    }

    pub fn store_texel(&mut self, mut operands: ImageOperands, element: TypeId, value: Value) {
        if !self.resource_kind(operands.image).is_writable() {
            return self.error("this resource is read-only, and cannot be modified");
        }
        let (scalar, length) = self.stored_element(operands.image);
        operands.value = if self.ir.type_of(value).as_vector().is_some() {
            self.ir.convert(value, scalar)
        } else {
            let mut leaves = Leaves::of(vec![(self.in_stored_order(value, element), Some(element))]);
            let mut components = Values::new();
            for _ in 0..length {
                let leaf = self.next_leaf(&mut leaves);
                components.push(self.ir.convert(leaf, scalar));
            }
            self.ir.vector(&components)
        };
        self.ir.emit_void(Op::Image { op: ImageOp::Store, status: false }, &operands.to_args());
    }

    pub(super) fn image_method(
        &mut self,
        method: Method,
        image: Value,
        arguments: &Arguments,
        result: TypeId,
    ) -> Option<Value> {
        if method == Method::GetDimensions {
            self.image_dimensions(image, arguments);
            return Some(Value::NONE);
        }
        let mut op = image_operation(method)?;
        let mut operands = image_operands(image, arguments);
        let offsets: Values = (arguments.declared.iter().zip(&arguments.values))
            .filter_map(|(argument, &value)| (argument.role == Role::Offset).then_some(value))
            .collect();
        match op {
            ImageOp::GatherRaw if !self.ir.target.has_raw_gather => return None,
            ImageOp::Feedback if !self.ir.target.has_sampler_feedback => return None,
            ImageOp::Gather(channel) if offsets.len() == 4 => {
                let ty = self.ir.pool.types.array(Type::vector(Scalar::I32, 2), 4);
                (op, operands.offset) = (ImageOp::GatherOffsets(channel), self.ir.construct(ty, &offsets));
            }
            ImageOp::Load if self.has_levels(image) => {
                let last = self.ir.lanes(operands.coordinate) - 1;
                operands.level = self.ir.extract(operands.coordinate, last.into());
                operands.coordinate = self.ir.truncate(operands.coordinate, last);
            }
            _ => {}
        }
        let gives_texel = match op {
            ImageOp::Sample | ImageOp::SampleExplicit => operands.compare == Value::NONE,
            ImageOp::Load | ImageOp::Gather(_) | ImageOp::GatherOffsets(_) | ImageOp::GatherRaw => true,
            _ => false,
        };
        let ty = if gives_texel { self.texel_type(image) } else { self.ty(result) };
        let value = match arguments.position(Role::Status) {
            Some(position) => {
                let ty = self.ir.pool.types.tuple(&[ty, Type::U32]);
                let tuple = self.ir.emit(Op::Image { op, status: true }, ty, &operands.to_args());
                self.split_status(tuple, arguments, position)
            }
            None => self.ir.emit(Op::Image { op, status: false }, ty, &operands.to_args()),
        };
        Some(if gives_texel { self.texel_as(value, result) } else { value })
    }

    fn image_dimensions(&mut self, image: Value, arguments: &Arguments) {
        let dimension = self.resource_kind(image).dimension().unwrap_or(Dimension::D2);
        let level = arguments.get(Role::Level).present();
        let mut operands = ImageOperands::new(image);
        if self.has_levels(image) {
            operands.level = level.unwrap_or_else(|| self.ir.pool.u32(0));
        }
        let ty = Type::vector(Scalar::U32, dimension.sizes());
        let size = self.ir.emit(Op::Image { op: ImageOp::Size, status: false }, ty, &operands.to_args());
        let mut results = self.ir.parts(size);
        if arguments.places.len() > results.len() {
            let op = Op::Image { op: ImageOp::LevelOrSampleCount, status: false };
            results.push(self.ir.emit(op, Type::U32, &ImageOperands::new(image).to_args()));
        }
        self.set_outputs(arguments, level.iter().count(), &results);
    }
}

fn image_operands(image: Value, arguments: &Arguments) -> ImageOperands {
    ImageOperands {
        image,
        sampler: arguments.get(Role::Sampler),
        coordinate: arguments.get(Role::Coordinate),
        offset: arguments.get(Role::Offset),
        compare: arguments.get(Role::Compare),
        bias: arguments.get(Role::Bias),
        level: arguments.get(Role::Level),
        gradient_x: arguments.get(Role::GradientX),
        gradient_y: arguments.get(Role::GradientY),
        clamp: arguments.get(Role::Clamp),
        sample: arguments.get(Role::SampleIndex),
        value: arguments.get(Role::Texture),
    }
}
