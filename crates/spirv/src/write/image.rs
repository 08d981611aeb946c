//! Sampling, fetching, writing and querying images.

use hlslc_interface::{Dimension, ResourceKind, Scalar};
use hlslc_ir::{ImageOp, ImageOperands, Type, Value};
use spirv::{Capability, ImageFormat, ImageOperands as Mask, Op as Code, StorageClass};

use super::Writer;
use super::binary::{Id, Words};
use super::body::Body;
use super::descriptor::is_storage_image;
use super::handles::Binding;
use super::memory::Place;
use crate::image_format;

impl Body<'_, '_> {
    pub(super) fn image(&mut self, op: ImageOp, status: bool, ty: Type, args: &[Value]) -> Id {
        let operands = ImageOperands::from_args(args);
        let Some(binding) = self.binding(operands.image) else { return 0 };
        self.check_format(&binding);
        match op {
            ImageOp::Store => self.write_texel(&binding, &operands),
            ImageOp::Size | ImageOp::LevelOrSampleCount | ImageOp::LevelOfDetail { .. } => {
                self.query_image(op, ty, &binding, &operands)
            }
            ImageOp::GatherRaw | ImageOp::Feedback | ImageOp::SamplePosition => {
                self.out.error("this texture method is not supported for Vulkan")
            }
            _ => self.read_texel(op, status, ty, &binding, &operands),
        }
    }

    /// An array of images may be declared with a format of the other sign, but not used.
    fn check_format(&mut self, binding: &Binding) {
        let scalar = self.out.sampled_scalar(binding.ty);
        if binding.resource.binding.image_format.is_some_and(|format| !image_format::holds(format, scalar)) {
            self.out.error("this image's format and its element type differ in sign");
        }
    }

    /// The image without any sampler.
    fn bare_image(&mut self, handle: Value, binding: &Binding) -> Id {
        let loaded = self.load_descriptor(handle, binding);
        if !Writer::is_combined(binding.ty, Some(binding.resource)) {
            return loaded;
        }
        let ty = self.out.image_type(binding.ty, Some(binding.resource));
        self.emit_derived(Code::Image, ty, &[loaded], binding.place.is_non_uniform)
    }

    fn sampled_image(&mut self, image: &Binding, operands: &ImageOperands) -> Id {
        let key = (operands.image, operands.sampler);
        if let Some(&id) = self.loaded.get(&key) {
            return id;
        }
        let slots = &self.out.descriptors.slots;
        let is_own_sampler = |sampler| match self.handles.resolve(sampler, self.out.span) {
            Ok(hlslc_opt::Handle::Bound { global, .. }) => slots.get(&global) == slots.get(&image.global),
            _ => false,
        };
        if Writer::is_combined(image.ty, Some(image.resource)) && operands.sampler.present().is_none_or(is_own_sampler)
        {
            return self.load_descriptor(operands.image, image);
        }
        let Some(sampler) = self.binding(operands.sampler) else { return 0 };
        let halves = [self.bare_image(operands.image, image), self.load_descriptor(operands.sampler, &sampler)];
        let image_type = self.out.image_type(image.ty, Some(image.resource));
        let ty = self.out.binary.declare_type(Code::TypeSampledImage, &[image_type]);
        let id = self.emit_derived(
            Code::SampledImage,
            ty,
            &halves,
            image.place.is_non_uniform || sampler.place.is_non_uniform,
        );
        self.loaded.insert(key, id);
        id
    }

    /// The mask of optional operands and their ids; empty if there are none.
    fn image_operands(&mut self, op: ImageOp, binding: &Binding, operands: &ImageOperands) -> Words {
        let (mut mask, mut words) = (Mask::NONE, Words::from_slice(&[0]));
        let is_fetch_with_levels = op == ImageOp::Load
            && !is_storage_image(binding.ty.kind)
            && binding.ty.kind.dimension().is_some_and(Dimension::has_levels);
        let offset = if self.pool.is_zero(operands.offset) && !matches!(op, ImageOp::GatherOffsets(_)) {
            Value::NONE
        } else {
            operands.offset
        };
        let offset_bit = match op {
            ImageOp::GatherOffsets(_) => Mask::CONST_OFFSETS,
            _ if offset.is_constant() => Mask::CONST_OFFSET,
            ImageOp::Gather(_) => Mask::OFFSET,
            _ => Mask::from_bits_truncate(self.out.error("the offset must be a constant")),
        };
        let level = if op == ImageOp::Load && !is_fetch_with_levels { Value::NONE } else { operands.level };
        let in_order = [
            (Mask::BIAS, operands.bias),
            (Mask::LOD, level),
            (Mask::GRAD, operands.gradient_x),
            (Mask::GRAD, operands.gradient_y),
            (offset_bit, offset),
            (Mask::SAMPLE, operands.sample),
            (Mask::MIN_LOD, operands.clamp),
        ];
        if op == ImageOp::SampleLevelZero && level == Value::NONE {
            mask |= Mask::LOD;
            words.push(self.out.splat(Type::F32, 0));
        }
        for (bit, value) in in_order.into_iter().filter(|row| row.1 != Value::NONE) {
            mask |= bit;
            words.push(self.id(value));
        }
        if mask.intersects(Mask::OFFSET | Mask::CONST_OFFSETS) {
            self.out.require(Capability::ImageGatherExtended);
        }
        if mask.contains(Mask::MIN_LOD) {
            self.out.require(Capability::MinLod);
        }
        if binding.place.is_coherent && self.out.has_vulkan_memory_model {
            mask |= Mask::NON_PRIVATE_TEXEL
                | if op == ImageOp::Store { Mask::MAKE_TEXEL_AVAILABLE } else { Mask::MAKE_TEXEL_VISIBLE };
            words.push(self.device_scope());
        }
        words[0] = mask.bits();
        if mask.is_empty() { Words::new() } else { words }
    }

    fn read_texel(&mut self, op: ImageOp, status: bool, ty: Type, binding: &Binding, operands: &ImageOperands) -> Id {
        let compare = operands.compare.present();
        let is_storage = is_storage_image(binding.ty.kind);
        let is_gather = matches!(op, ImageOp::Gather(_) | ImageOp::GatherOffsets(_));
        let [plain, sparse] = match (op, compare) {
            (ImageOp::Load, _) if is_storage => [Code::ImageRead, Code::ImageSparseRead],
            (ImageOp::Load, _) => [Code::ImageFetch, Code::ImageSparseFetch],
            (ImageOp::Sample, None) => [Code::ImageSampleImplicitLod, Code::ImageSparseSampleImplicitLod],
            (ImageOp::Sample, _) => [Code::ImageSampleDrefImplicitLod, Code::ImageSparseSampleDrefImplicitLod],
            (_, None) if is_gather => [Code::ImageGather, Code::ImageSparseGather],
            _ if is_gather => [Code::ImageDrefGather, Code::ImageSparseDrefGather],
            (_, None) => [Code::ImageSampleExplicitLod, Code::ImageSparseSampleExplicitLod],
            _ => [Code::ImageSampleDrefExplicitLod, Code::ImageSparseSampleDrefExplicitLod],
        };
        let is_subpass = matches!(binding.ty.kind, ResourceKind::SubpassInput { .. });
        if is_storage
            && !is_subpass
            && self.out.image_format(binding.ty, Some(binding.resource)) == ImageFormat::Unknown
        {
            self.out.require(Capability::StorageImageReadWithoutFormat);
        }
        let mut words = Words::new();
        words.push(if op == ImageOp::Load {
            self.bare_image(operands.image, binding)
        } else {
            self.sampled_image(binding, operands)
        });
        words.push(if is_subpass {
            self.out.splat(Type::vector(Scalar::I32, 2), 0)
        } else {
            self.id(operands.coordinate)
        });
        match (op, compare) {
            (ImageOp::Gather(1..) | ImageOp::GatherOffsets(1..), Some(_)) => {
                return self.out.error("Vulkan can compare only the red channel in a gather");
            }
            (_, Some(reference)) => words.push(self.id(reference)),
            (ImageOp::Gather(channel) | ImageOp::GatherOffsets(channel), _) => words.push(self.out.u32(channel.into())),
            _ => {}
        }
        let mut operands = *operands;
        if is_storage && let Some(offset) = std::mem::replace(&mut operands.offset, Value::NONE).present() {
            words[1] = self.shifted(operands.coordinate, offset);
        }
        words.extend(self.image_operands(op, binding, &operands));

        let texel = if status { self.pool.types.part(ty, 0) } else { ty };
        let sampled = texel.with_scalar(self.out.sampled_scalar(binding.ty));
        if !status {
            let read = self.emit(plain, sampled, &words);
            return self.convert(read, sampled, texel);
        }
        self.out.require(Capability::SparseResidency);
        let members = [Type::U32, sampled].map(|ty| self.out.type_id(ty));
        let pair = self.out.binary.declare_type(Code::TypeStruct, &members);
        let pair = self.emit_typed(sparse, pair, &words);
        let [code, read] =
            [0, 1].map(|index| self.emit_typed(Code::CompositeExtract, members[index], &[pair, index as u32]));
        let read = self.convert(read, sampled, texel);
        self.emit(Code::CompositeConstruct, ty, &[read, code])
    }

    /// A coordinate plus an offset, which has no array layer.
    fn shifted(&mut self, coordinate: Value, offset: Value) -> Id {
        let (ty, mut step) = (self.type_of(coordinate), self.id(offset));
        if self.type_of(offset).lanes() < ty.lanes() {
            let layer = self.out.splat(Type::I32, 0);
            step = self.emit(Code::CompositeConstruct, ty.with_scalar(Scalar::I32), &[step, layer]);
        }
        let coordinate = self.id(coordinate);
        self.emit(Code::IAdd, ty, &[coordinate, step])
    }

    fn write_texel(&mut self, binding: &Binding, operands: &ImageOperands) -> Id {
        let format = self.out.image_format(binding.ty, Some(binding.resource));
        if format == ImageFormat::Unknown {
            self.out.require(Capability::StorageImageWriteWithoutFormat);
        }
        let (given, scalar) = (self.type_of(operands.value), self.out.sampled_scalar(binding.ty));
        let value = self.id(operands.value);
        let mut texel = self.convert(value, given, given.with_scalar(scalar));
        // A texel needs at least as many components as the format has.
        let channels = image_format::channels(format);
        if given.lanes() < channels {
            let component = self.out.type_id(Type::scalar(scalar));
            let mut parts = Words::from_slice(&[texel]);
            parts.resize(
                usize::from(1 + channels - given.lanes()),
                self.out.binary.declare_constant(Code::ConstantNull, component, &[]),
            );
            texel = self.emit(Code::CompositeConstruct, Type::vector(scalar, channels), &parts);
        }
        let mut words =
            Words::from_slice(&[self.bare_image(operands.image, binding), self.id(operands.coordinate), texel]);
        words.extend(self.image_operands(ImageOp::Store, binding, operands));
        self.emit_void(Code::ImageWrite, &words)
    }

    fn query_image(&mut self, op: ImageOp, ty: Type, binding: &Binding, operands: &ImageOperands) -> Id {
        self.out.require(Capability::ImageQuery);
        if let ImageOp::LevelOfDetail { clamped } = op {
            let words = [self.sampled_image(binding, operands), self.id(operands.coordinate)];
            let levels = self.emit(Code::ImageQueryLod, Type::vector(Scalar::F32, 2), &words);
            return self.emit(Code::CompositeExtract, ty, &[levels, u32::from(!clamped)]);
        }
        let dimension = binding.ty.kind.dimension().unwrap_or(Dimension::D2);
        let has_levels = dimension.has_levels() && !is_storage_image(binding.ty.kind);
        let image = self.bare_image(operands.image, binding);
        match op {
            ImageOp::Size if has_levels => {
                let level = if operands.level == Value::NONE { self.out.u32(0) } else { self.id(operands.level) };
                self.emit(Code::ImageQuerySizeLod, ty, &[image, level])
            }
            ImageOp::Size => self.emit(Code::ImageQuerySize, ty, &[image]),
            _ if dimension.is_multisampled() => self.emit(Code::ImageQuerySamples, ty, &[image]),
            _ if has_levels => self.emit(Code::ImageQueryLevels, ty, &[image]),
            _ => self.out.u32(1),
        }
    }

    pub(super) fn texel_pointer(&mut self, ty: Type, args: &[Value]) -> Place {
        let class = StorageClass::Image as u32;
        let Some(binding) = self.binding(args[0]) else { return Place::logical(0, class, ty) };
        self.check_format(&binding);
        use ImageFormat::*;
        if !matches!(self.out.image_format(binding.ty, Some(binding.resource)), R32i | R32ui | R32f | R64i | R64ui) {
            self.out.error("an atomic operation needs an image whose format has one 32- or 64-bit channel");
        }
        let image = self.access_chain(&binding.place, binding.variable.element);
        let sample = match args.get(2).and_then(|sample| sample.present()) {
            Some(sample) => self.id(sample),
            None => self.out.u32(0),
        };
        let operands = [image, self.id(args[1]), sample];
        let ty = Type::scalar(self.out.sampled_scalar(binding.ty));
        if self.out.variables.heaps.contains(&binding.place.root) {
            let (pointer, operands) =
                (self.out.untyped_pointer(class), [&[binding.variable.element][..], &operands].concat());
            let texel =
                self.emit_derived(Code::UntypedImageTexelPointerEXT, pointer, &operands, binding.place.is_non_uniform);
            return Place::logical(texel, class, ty);
        }
        let pointee = self.out.type_id(ty);
        let pointer = self.out.pointer_type(class, pointee);
        Place::logical(
            self.emit_derived(Code::ImageTexelPointer, pointer, &operands, binding.place.is_non_uniform),
            class,
            ty,
        )
    }
}
