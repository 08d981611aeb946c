//! SPIR-V's images.

use anyhow::{Context, Result};
use spirv::{Dim, ImageOperands, Op as Code};

use super::Shader;
use super::function::Operation;
use super::module::{Id, Kind};
use crate::host::{LEVELS, Sampling};
use crate::program::{CELL, Integer, Op, Register};
use crate::scalar::Type;

/// What an image type's `Sampled` operand is for an image that can be written.
pub const STORAGE: u32 = 2;

struct Image {
    region: Register,
    /// The region again, unless it has a sampler.
    sampler: Register,
    /// The number of coordinates, with the layer.
    axes: usize,
}

/// The optional operands of an instruction.
#[derive(Default)]
struct Options {
    sampling: Sampling,
    sample: Option<Register>,
    /// A pair for each texel of a gather.
    offsets: Vec<Register>,
}

impl Shader<'_> {
    /// Its type becomes a result.
    fn used_image(&mut self, ty: Id, registers: &[Register]) -> Result<Image> {
        match *self.module.kind(ty)? {
            Kind::SampledImage(image) => self.used_image(image, registers),
            Kind::Image(&[sampled_type, dimension, _, is_arrayed, has_samples, sampled, format, ..]) => {
                let (region, texel) = (registers[0], self.module.scalars(sampled_type)?);
                self.b.declare(region, &format!("{texel:?} {dimension} {is_arrayed} {has_samples} {sampled} {format}"));
                let axes = match Dim::from_u32(dimension) {
                    Some(Dim::Dim1D | Dim::DimBuffer) => 1,
                    Some(Dim::Dim3D | Dim::DimCube) => 3,
                    _ => 2,
                };
                Ok(Image { region, sampler: registers[registers.len() - 1], axes: axes + is_arrayed as usize })
            }
            _ => None.context("an image is expected"),
        }
    }

    fn image_and_coordinates(&mut self, image: Id, coordinates: Id) -> Result<(Image, Vec<Register>)> {
        let (value, mut coordinates) = (self.value(image)?, self.get(coordinates)?);
        value.registers.iter().for_each(|&region| self.declare_uniformity(image, region));
        let image = self.used_image(value.ty, &value.registers)?;
        coordinates.truncate(image.axes);
        Ok((image, coordinates))
    }

    fn options(&mut self, words: &[u32]) -> Result<Options> {
        let (mut options, mut ids) = (Options::default(), words.iter().skip(1));
        let sampling = &mut options.sampling;
        for flag in ImageOperands::from_bits_truncate(words.first().copied().unwrap_or(0)) {
            let mut next = || self.get(*ids.next().context("an image operand is missing")?);
            match flag {
                ImageOperands::BIAS => sampling.bias = next()?.pop(),
                ImageOperands::LOD => sampling.level = next()?.pop(),
                ImageOperands::GRAD => sampling.gradients = [next()?, next()?],
                ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => sampling.offsets = next()?,
                ImageOperands::CONST_OFFSETS => options.offsets = next()?,
                ImageOperands::SAMPLE => options.sample = next()?.pop(),
                ImageOperands::MIN_LOD => sampling.clamp = next()?.pop(),
                _ => {}
            }
        }
        Ok(options)
    }

    fn texel(&mut self, image: Id, coordinates: Id, options: &[u32]) -> Result<Register> {
        let ((image, at), Options { sampling, sample, .. }) =
            (self.image_and_coordinates(image, coordinates)?, self.options(options)?);
        Ok(self.b.texel(image.region, &at, &sampling.offsets, sample.or(sampling.level)))
    }

    pub(super) fn write_image(&mut self, x: &[u32]) -> Result<()> {
        let (texel, ty) = (self.texel(x[0], x[1], &x[3..])?, self.scalar_type(x[2])?);
        (0..).zip(self.get(x[2])?).for_each(|(channel, value)| self.b.store_widened(ty, texel, channel * CELL, value));
        Ok(())
    }

    /// Sampling or gathering, by the name of the instruction, which spells out its operands.
    fn filter(&mut self, name: &str, x: &[u32], types: &[Type]) -> Result<Vec<Register>> {
        let (b, (image, coordinates)) = (self.b, self.image_and_coordinates(x[0], x[1])?);
        let (compares, gathers) = (name.contains("Dref"), name.contains("Gather"));
        let Options { mut sampling, offsets, .. } = self.options(&x[2 + usize::from(compares || gathers)..])?;
        let kind = name.replace("Sparse", "") + if sampling.gradients[0].is_empty() { "" } else { " by gradients" };
        let mut source = b.named(b.emit(Op::Child, Type::POINTER, &[image.region, image.sampler]), &kind);
        sampling.coordinates = coordinates;
        if compares {
            sampling.reference = Some(self.one(x[2])?);
        } else if gathers {
            source = b.child(source, self.one(x[2])?);
        }
        if offsets.is_empty() {
            return Ok(b.sample(types[0], source, &sampling, types.len() as u32));
        }
        let texel = |(index, pair): (usize, &[Register])| {
            sampling.offsets = pair.to_vec();
            b.sample(types[0], source, &sampling, 4)[index]
        };
        Ok(offsets.chunks(2).enumerate().take(4).map(texel).collect())
    }

    pub(super) fn image(&mut self, operation: &Operation) -> Result<Option<Vec<Register>>> {
        let (b, x, name) = (self.b, operation.operands, format!("{:?}", operation.code));
        let is_sparse = name.starts_with("ImageSparse") && operation.code != Code::ImageSparseTexelsResident;
        let types = &operation.types[usize::from(is_sparse)..];
        let mut values = match operation.code {
            Code::SampledImage => vec![self.one(x[0])?, self.one(x[1])?],
            Code::Image => vec![self.one(x[0])?],
            Code::ImageFetch | Code::ImageRead | Code::ImageSparseFetch | Code::ImageSparseRead => {
                b.read_texel(types[0], self.texel(x[0], x[1], &x[2..])?, types.len() as u32)
            }
            Code::ImageTexelPointer => {
                let pointer = self.value(x[0])?;
                let image = self.used_image(self.module.pointee(pointer.ty)?.1, &pointer.registers)?;
                vec![b.texel(image.region, &self.get(x[1])?, &[], Some(self.one(x[2])?))]
            }
            Code::ImageQuerySize | Code::ImageQuerySizeLod => {
                let (image, level) = (self.one(x[0])?, self.all(&x[1..])?.pop().unwrap_or(b.int(0)));
                (0..types.len() as u32).map(|axis| b.size(image, level, axis)).collect()
            }
            Code::ImageQueryLevels | Code::ImageQuerySamples => vec![b.size(self.one(x[0])?, b.int(0), LEVELS)],
            Code::ImageSparseTexelsResident => vec![b.integer_by(Integer::And, Type::BOOL, self.one(x[0])?, 1)],
            Code::ImageQueryLod => self.filter(&name, x, types)?,
            _ if name.starts_with("Image") && (name.contains("Sample") || name.contains("Gather")) => {
                self.filter(&name, x, types)?
            }
            _ => return Ok(None),
        };
        if is_sparse {
            values.insert(0, b.load(Type::WORD, b.named(self.one(x[0])?, "status"), 0));
        }
        Ok(Some(values))
    }
}
