//! From the serialised form back to a root signature.

use hlslc_interface::RegisterClass;

use crate::{Parameter, ParameterKind, Range, RootSignature, Slot, StaticSampler, Version, names};

/// The words from some offset on.
struct Words<'a>(&'a [u8]);

impl Words<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u32; N]> {
        let (words, rest) = self.0.split_at_checked(4 * N)?;
        self.0 = rest;
        Some(std::array::from_fn(|index| u32::from_le_bytes(words.as_chunks().0[index])))
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    version: Version,
    /// Tables may share their ranges, so a small file could otherwise stand for very many.
    ranges_left: usize,
}

impl RootSignature {
    /// Reads and validates the contents of an `RTS0` part.
    pub fn from_bytes(bytes: &[u8]) -> Result<RootSignature, String> {
        let version = match Words(bytes).take() {
            Some([1]) => Some(Version::V1_0),
            Some([2]) => Some(Version::V1_1),
            _ => None,
        };
        let signature = version.ok_or("its version is neither 1.0 nor 1.1".into()).and_then(|version| {
            let signature = Reader { bytes, version, ranges_left: bytes.len() }.signature();
            let signature = signature.ok_or("it is damaged, or has a value that Direct3D does not know")?;
            signature.validate().map(|()| signature)
        });
        signature.map_err(|reason| format!("invalid root signature: {reason}"))
    }
}

impl<'a> Reader<'a> {
    fn at(&self, offset: u32) -> Option<Words<'a>> {
        self.bytes.get(offset as usize..).map(Words)
    }

    fn signature(&mut self) -> Option<RootSignature> {
        let [_, parameter_count, parameters, sampler_count, samplers, flags] = self.at(0)?.take()?;
        // The offset of an empty list means nothing.
        let [mut parameters, mut samplers] = [parameters, samplers].map(|it| self.at(it).unwrap_or(Words(&[])));
        Some(RootSignature {
            version: self.version,
            flags: names::ROOT_FLAGS.known_bits(flags)?,
            parameters: (0..parameter_count).map(|_| self.parameter(parameters.take()?)).collect::<Option<_>>()?,
            samplers: (0..sampler_count).map(|_| sampler(samplers.take()?)).collect::<Option<_>>()?,
        })
    }

    fn flags(&self, words: &mut Words, known: &names::Names) -> Option<u32> {
        if self.version == Version::V1_0 { Some(0) } else { known.known_bits(words.take::<1>()?[0]) }
    }

    fn parameter(&mut self, [kind, visibility, payload]: [u32; 3]) -> Option<Parameter> {
        use RegisterClass::*;
        let mut words = self.at(payload)?;
        let kind = match kind {
            0 => {
                let [count, offset] = words.take()?;
                self.ranges_left = self.ranges_left.checked_sub(count as usize)?;
                let mut ranges = self.at(offset)?;
                ParameterKind::Table((0..count).map(|_| self.range(&mut ranges)).collect::<Option<_>>()?)
            }
            1 => {
                let [register, space, count] = words.take()?;
                ParameterKind::Constants { slot: Slot { class: ConstantBuffer, register, space }, count }
            }
            _ => {
                let class = *[ConstantBuffer, ShaderResource, UnorderedAccess].get(kind as usize - 2)?;
                let [register, space] = words.take()?;
                let flags = self.flags(&mut words, &names::DESCRIPTOR_FLAGS)?;
                ParameterKind::Descriptor { slot: Slot { class, register, space }, flags }
            }
        };
        Some(Parameter { visibility: names::VISIBILITY.known_value(visibility)?, kind })
    }

    fn range(&self, words: &mut Words) -> Option<Range> {
        let [class, count, register, space] = words.take()?;
        let class = RegisterClass::ALL.into_iter().find(|&known| known as u32 == class)?;
        let flags = self.flags(words, &names::RANGE_FLAGS)?;
        Some(Range { first: Slot { class, register, space }, count, flags, offset: words.take::<1>()?[0] })
    }
}

fn sampler(words: [u32; 13]) -> Option<StaticSampler> {
    let [filter, u, v, w, bias, max_anisotropy, comparison, border_color, min, max, register, space, visibility] =
        words;
    let [u, v, w] = [u, v, w].map(|mode| names::ADDRESS_MODE.known_value(mode));
    let level = |bits| Some(f32::from_bits(bits)).filter(|level| !level.is_nan());
    Some(StaticSampler {
        filter: names::is_filter(filter).then_some(filter)?,
        address: [u?, v?, w?],
        mip_bias: f32::from_bits(bias),
        max_anisotropy,
        comparison: if comparison == 0 { 0 } else { names::COMPARISON.known_value(comparison)? },
        border_color,
        min_lod: level(min)?,
        max_lod: level(max)?,
        slot: Slot { class: RegisterClass::Sampler, register, space },
        visibility: names::VISIBILITY.known_value(visibility)?,
    })
}
