//! Textures and typed buffers.

use hlslc_interface::{Dimension, Scalar};
use hlslc_ir::{ImageOp, ImageOperands, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::{Leaves, Lowering};
use crate::operation::Operation;

type Arguments = SmallVec<[Value; 20]>;

/// One image operation, with what all its forms need.
struct Request {
    handle: Value,
    dimension: Dimension,
    is_writable: bool,
    /// The component type of the result or, for a store, of the image.
    scalar: Scalar,
    operands: ImageOperands,
}

fn is_given(operand: Value) -> bool {
    operand != Value::NONE
}

impl Lowering<'_, '_> {
    pub fn image(&mut self, op: ImageOp, status: bool, ty: Type, args: &[Value]) -> Leaves {
        let operands = ImageOperands::from_args(args);
        let types = &self.out.pool.types;
        let image = types.as_resource(self.source_type(operands.image));
        let Some((image, dimension)) = image.and_then(|image| Some((image, image.kind.dimension()?))) else {
            return self.refuse(ty, super::VULKAN_ONLY);
        };
        let result = if status { types.part(ty, 0) } else { ty };
        let scalar = types.scalar_of(result).or(types.scalar_of(image.element)).unwrap_or(Scalar::F32);
        let stored = types.scalar_of(image.element).unwrap_or(Scalar::F32);
        let handle = self.handle(operands.image);
        let request = Request { handle, dimension, is_writable: image.kind.is_writable(), scalar, operands };
        let texel = match op {
            ImageOp::Load => self.load_texel(&request),
            ImageOp::Sample | ImageOp::SampleExplicit | ImageOp::SampleLevelZero => {
                let integers_allowed = self.model() >= 7 && !is_given(operands.compare);
                if stored.bytes() == 8 || !(stored.is_float() || integers_allowed) {
                    let when = if stored.bytes() < 8 && self.model() < 7 { " before Shader Model 6.7" } else { "" };
                    return self.refuse(ty, format!("a texture of '{}' cannot be sampled{when}", stored.name()));
                }
                self.sample(op, &request)
            }
            ImageOp::Gather(_) | ImageOp::GatherOffsets(_) if scalar.bytes() == 8 => {
                return self.refuse(ty, format!("a texture of '{}' cannot be gathered", scalar.name()));
            }
            ImageOp::Gather(channel) => {
                let offset = self.get(operands.offset);
                self.gather(&request, Some(channel), &offset)
            }
            ImageOp::GatherRaw => {
                let offset = self.get(operands.offset);
                self.gather(&request, None, &offset)
            }
            ImageOp::GatherOffsets(channel) => return self.gather_four(&request, channel, status),
            ImageOp::Store => return self.store_texel(&request),
            ImageOp::Feedback => return self.write_feedback(&request),
            ImageOp::LevelOfDetail { .. } | ImageOp::Size | ImageOp::LevelOrSampleCount | ImageOp::SamplePosition => {
                return self.query_image(op, &request);
            }
        };
        let is_split = scalar.bytes() == 8 && op == ImageOp::Load;
        let lanes = (0..u32::from(result.lanes())).map(|lane| match lane {
            _ if !is_split => self.out.extract(texel, lane),
            0 | 1 => {
                let [low, high] = [0, 1].map(|half| self.out.extract(texel, 2 * lane + half));
                self.join_words(low, high, scalar)
            }
            _ => self.out.pool.undefined(Type::scalar(scalar)),
        });
        let mut leaves: Leaves = lanes.collect();
        leaves.extend(status.then(|| self.status_of(texel)));
        leaves
    }

    fn or_zero(&mut self, operand: Value) -> Value {
        if is_given(operand) { self.one(operand) } else { self.u32(0) }
    }

    fn load_texel(&mut self, request: &Request) -> Value {
        let &Request { handle, dimension, operands, .. } = request;
        let scalar = if request.scalar.bytes() == 8 { Scalar::U32 } else { request.scalar };
        let [x, y, z] = self.padded(operands.coordinate);
        if dimension == Dimension::Buffer {
            return self.call_for_texel(Operation::BufferLoad, scalar, &[handle, x, Value::NONE]);
        }
        let level = match dimension.is_multisampled() {
            true => self.or_zero(operands.sample),
            false if request.is_writable => Value::NONE,
            false => self.or_zero(operands.level),
        };
        if request.is_writable && is_given(operands.offset) {
            self.error("a load from a writable texture cannot have an offset");
        }
        let [u, v, w] = self.padded(operands.offset);
        self.call_for_texel(Operation::TextureLoad, scalar, &[handle, level, x, y, z, u, v, w])
    }

    fn store_texel(&mut self, request: &Request) -> Leaves {
        let &Request { handle, dimension, operands, .. } = request;
        let mut values = self.get(operands.value);
        if request.scalar.bytes() == 8 {
            values = values.into_iter().flat_map(|value| self.split_words(value)).collect();
        }
        // All four components must be written, so those that the image lacks repeat its first.
        let period = (request.scalar.bytes() as usize / 4).max(1);
        let [r, g, b, a] = std::array::from_fn(|lane| *values.get(lane).unwrap_or(&values[lane % period]));
        let ([x, y, z], mask) = (self.padded(operands.coordinate), self.u32(0xf));
        if dimension == Dimension::Buffer {
            self.call_void(Operation::BufferStore, &[handle, x, Value::NONE, r, g, b, a, mask])
        } else if dimension.is_multisampled() {
            let sample = self.or_zero(operands.sample);
            self.call_void(Operation::TextureStoreSample, &[handle, x, y, z, r, g, b, a, mask, sample])
        } else {
            self.call_void(Operation::TextureStore, &[handle, x, y, z, r, g, b, a, mask])
        }
    }

    /// The image, the sampler, four coordinates and `offset_slots` offsets, which are zero if none are given.
    fn sampling_arguments(&mut self, request: &Request, offset: &[Value], offset_slots: usize) -> Arguments {
        let mut args: Arguments = smallvec![request.handle, self.handle(request.operands.sampler)];
        args.extend(self.padded::<4>(request.operands.coordinate));
        let axes = if request.dimension.is_cube() { 0 } else { request.dimension.axes().into() };
        let zero = self.out.pool.i32(0);
        args.extend(
            (0..offset_slots).map(|axis| if axis < axes { *offset.get(axis).unwrap_or(&zero) } else { Value::NONE }),
        );
        args
    }

    /// The operands that choose a level: a bias, a level or gradients, and then a clamp where there can be one.
    fn push_level_operands(&mut self, operands: &ImageOperands, args: &mut Arguments) {
        args.extend(self.get_all(&[operands.bias, operands.level]));
        if is_given(operands.gradient_x) {
            args.extend(self.padded::<3>(operands.gradient_x));
            args.extend(self.padded::<3>(operands.gradient_y));
        }
        if !is_given(operands.level) {
            args.push(self.one(operands.clamp));
        }
    }

    fn sample(&mut self, op: ImageOp, request: &Request) -> Value {
        use Operation::*;
        let operands = &request.operands;
        let offset = self.get(operands.offset);
        let mut args = self.sampling_arguments(request, &offset, 3);
        args.extend(self.get(operands.compare));
        if op == ImageOp::SampleLevelZero {
            return self.call_for_texel(SampleCmpLevelZero, request.scalar, &args);
        }
        self.push_level_operands(operands, &mut args);
        let (plain, comparing) = match [operands.bias, operands.level, operands.gradient_x].map(is_given) {
            [true, ..] => (SampleBias, SampleCmpBias),
            [_, true, _] => (SampleLevel, SampleCmpLevel),
            [.., true] => (SampleGrad, SampleCmpGrad),
            _ => (Sample, SampleCmp),
        };
        self.call_for_texel(if is_given(operands.compare) { comparing } else { plain }, request.scalar, &args)
    }

    /// With no channel, gathers raw texels.
    fn gather(&mut self, request: &Request, channel: Option<u8>, offset: &[Value]) -> Value {
        let mut args = self.sampling_arguments(request, offset, 2);
        args.extend(channel.map(|channel| self.u32(channel.into())));
        args.extend(self.get(request.operands.compare));
        let operation = match channel {
            None => Operation::TextureGatherRaw,
            Some(_) if is_given(request.operands.compare) => Operation::TextureGatherCmp,
            Some(_) => Operation::TextureGather,
        };
        self.call_for_texel(operation, request.scalar, &args)
    }

    /// DXIL has no gather with four offsets, so each component comes from a gather of its own.
    fn gather_four(&mut self, request: &Request, channel: u8, status: bool) -> Leaves {
        let offsets = self.get(request.operands.offset);
        let texels: Leaves = offsets.chunks(2).map(|offset| self.gather(request, Some(channel), offset)).collect();
        let mut leaves: Leaves = (0..).zip(&texels).map(|(lane, &texel)| self.out.extract(texel, lane)).collect();
        leaves.extend(status.then(|| self.status_of(texels[0])));
        leaves
    }

    fn write_feedback(&mut self, request: &Request) -> Leaves {
        let operands = &request.operands;
        let mut args = self.sampling_arguments(request, &[], 0);
        args.insert(1, self.handle(operands.value));
        self.push_level_operands(operands, &mut args);
        let operation = match [operands.bias, operands.level, operands.gradient_x].map(is_given) {
            [true, ..] => Operation::WriteSamplerFeedbackBias,
            [_, true, _] => Operation::WriteSamplerFeedbackLevel,
            [.., true] => Operation::WriteSamplerFeedbackGrad,
            _ => Operation::WriteSamplerFeedback,
        };
        self.call_void(operation, &args)
    }

    fn query_image(&mut self, op: ImageOp, request: &Request) -> Leaves {
        let &Request { handle, dimension, operands, .. } = request;
        match op {
            ImageOp::LevelOfDetail { clamped } => {
                let (sampler, [x, y, z]) = (self.handle(operands.sampler), self.padded(operands.coordinate));
                let args = [handle, sampler, x, y, z, Value::from_bool(clamped)];
                smallvec![self.call(Operation::CalculateLod, Type::F32, &args)]
            }
            ImageOp::SamplePosition => {
                let sample = self.one(operands.sample);
                self.call_for_parts(Operation::Texture2DMSGetSamplePosition, Scalar::F32, 2, &[handle, sample])
            }
            _ => {
                let level = match (dimension.has_levels(), is_given(operands.level)) {
                    (true, true) => self.index(operands.level),
                    (true, false) => self.u32(0),
                    (false, _) => Value::NONE,
                };
                let sizes = self.call_for_parts(Operation::GetDimensions, Scalar::U32, 4, &[handle, level]);
                if op == ImageOp::Size { sizes[..dimension.sizes().into()].into() } else { smallvec![sizes[3]] }
            }
        }
    }
}
