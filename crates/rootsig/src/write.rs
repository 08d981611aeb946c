//! The serialised form, which is the contents of an `RTS0` part and of a root-signature subobject.

use hlslc_interface::RegisterClass;

use crate::{ParameterKind, RootSignature, StaticSampler, Version};

const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;

fn byte_offset(words: usize) -> u32 {
    words as u32 * 4
}

impl RootSignature {
    /// The bytes that `CreateRootSignature` takes once they are in a container.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = vec![0; HEADER_WORDS + PARAMETER_WORDS * self.parameters.len()];
        for (index, parameter) in self.parameters.iter().enumerate() {
            let payload = byte_offset(words.len());
            let kind = self.write_payload(&parameter.kind, &mut words);
            let record = HEADER_WORDS + PARAMETER_WORDS * index;
            words[record..][..PARAMETER_WORDS].copy_from_slice(&[kind, parameter.visibility, payload]);
        }
        let header = [
            self.version as u32,
            self.parameters.len() as u32,
            byte_offset(HEADER_WORDS),
            self.samplers.len() as u32,
            byte_offset(words.len()),
            self.flags,
        ];
        words[..HEADER_WORDS].copy_from_slice(&header);
        words.extend(self.samplers.iter().flat_map(sampler_words));
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// Returns Direct3D's number for the kind of parameter.
    fn write_payload(&self, kind: &ParameterKind, words: &mut Vec<u32>) -> u32 {
        let if_versioned = |flags: u32| (self.version != Version::V1_0).then_some(flags);
        match kind {
            ParameterKind::Table(ranges) => {
                words.extend([ranges.len() as u32, byte_offset(words.len() + 2)]);
                for range in ranges {
                    words.extend([range.first.class as u32, range.count, range.first.register, range.first.space]);
                    words.extend(if_versioned(range.flags));
                    words.push(range.offset);
                }
                0
            }
            ParameterKind::Constants { slot, count } => {
                words.extend([slot.register, slot.space, *count]);
                1
            }
            ParameterKind::Descriptor { slot, flags } => {
                words.extend([slot.register, slot.space]);
                words.extend(if_versioned(*flags));
                match slot.class {
                    RegisterClass::ConstantBuffer => 2,
                    RegisterClass::ShaderResource => 3,
                    _ => 4,
                }
            }
        }
    }
}

fn sampler_words(sampler: &StaticSampler) -> [u32; 13] {
    let [u, v, w] = sampler.address;
    [
        sampler.filter,
        u,
        v,
        w,
        sampler.mip_bias.to_bits(),
        sampler.max_anisotropy,
        sampler.comparison,
        sampler.border_color,
        sampler.min_lod.to_bits(),
        sampler.max_lod.to_bits(),
        sampler.slot.register,
        sampler.slot.space,
        sampler.visibility,
    ]
}
